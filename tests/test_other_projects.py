"""The installed kit leaves pytest alone in other projects, and `searchlab` finds its course."""

import sys

import pytest

from autograder.assignment import course_around
from tests.support import ROOT
from tests.support.courses import copy_course, edit_settings, run, searchlab, write_files

OTHER_PROJECT = {
    "assignment.toml": "format = 2\n[parts.essay]\npoints = 3\n",
    "conftest.py": "def pytest_addoption(parser): parser.addoption('--submission')\n",
    "parts/essay/test_essay.py": """\
import sys

def test_nothing_of_the_kit_is_here(request):
    assert request.config.pluginmanager.has_plugin("searchlab"), "Run `make install`."
    assert not [name for name in sys.modules if name.startswith("autograder")]
    assert request.config.getoption("submission") == "mine"
    import autograder
    assert autograder.OWNER == "another course"
""",
    "autograder.py": "OWNER = 'another course'\n",
}


def test_pytest_in_another_project_is_as_it_was(tmp_path):
    write_files(tmp_path, OTHER_PROJECT)
    assert "1 passed" in run([sys.executable, "-m", "pytest", "--submission=mine"], tmp_path)


def test_the_nearest_course_is_found_past_settings_that_are_not_ours(tmp_path):
    course = {"assignment.toml": "a typo", "template/maze.py": ""}
    for folder in tmp_path / "course", tmp_path / "course/archive/term-1":
        write_files(folder, course)
    write_files(tmp_path / "course/essays", OTHER_PROJECT)
    assert course_around(tmp_path / "course/essays/parts") == tmp_path / "course"
    assert course_around(tmp_path / "course/archive/term-1/x") == tmp_path / "course/archive/term-1"
    assert course_around(tmp_path) is None


@pytest.mark.slow
def test_a_command_uses_the_course_above_it_and_says_so(tmp_path):
    course = copy_course(tmp_path / "course", "bfs", parts__bfs__points=7)
    edit_settings(course, weights={"II.1": 0})
    for said in (
        searchlab(course / "data/mazes", "grade", "../../solution"),
        searchlab(tmp_path, "grade", "course/solution", "--course", "course"),
    ):
        assert f"using the course in {course}\n" in said
        assert "Voided by the course staff: II.1" in said and said.endswith("Total: 7/7\n")
    outside = searchlab(tmp_path, "grade", ROOT / "solution", "--parts", "bfs")
    assert "using the kit's own assignment" in outside
