"""pytest as its users run it, and tests written the usual way."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest

from autograder import api
from autograder.assignment import load_assignment
from autograder.staff.packaging.handout import handout_files
from tests.support import ROOT
from tests.support.courses import doubling_course, searchlab, write_files

pytestmark = pytest.mark.slow

USUAL_TESTS = '''
import unittest

import pytest
from gradescope_utils.autograder_utils.decorators import (
    hide_errors, leaderboard, number, partial_credit, tags, visibility, weight,
)

from autograder.api import Job
from autograder.judging import student as engine


def double(student, value):
    job = Job("autograder.parts.doubling.probe:ask", ("doubling",), "double", {"number": value})
    return student.answer(job, int)


@number("XX.3")
@weight(4)
@tags("small")
@pytest.mark.parametrize("value, twice", [(1, 3), (2, 4)])
def test_first_case_fails(student, value, twice):
    """Parametrized."""
    assert double(student, value) == twice, f"double({value}) should be {twice}."


SECRET = 314159


def is_secret(value):
    return value == SECRET


@number("XX.4")
@weight(4)
@visibility("hidden")
@pytest.mark.parametrize("value", [271828])
def test_hidden(student, value):
    assert is_secret(double(student, value)), f"It should be {SECRET}."


@number("XX.5")
@weight(4)
@hide_errors("Try again.")
def test_quiet(student):
    assert double(student, 3) == 7, "the secret is 7"


@number("XX.6")
@partial_credit(4)
@pytest.mark.parametrize("score", [1, None, 50])
def test_partial(score, set_score):
    if score:
        set_score(score)


@number("XX.7")
@leaderboard("Size", "asc")
@partial_credit(4)
def test_stacked(student, set_score=None, set_leaderboard_value=None):
    set_score(3)
    set_leaderboard_value(double(student, 21))


@number("XX.8")
@weight(4)
def test_grader_fault():
    {}["oops"]


@number("XX.9")
@partial_credit(4)
def test_not_a_number(set_score=None):
    set_score(float("nan"))


@number("XX.10")
@partial_credit(4)
def test_fails_after_claiming_all(set_score=None):
    set_score(4)
    pytest.fail("It broke afterwards.")


class Classic(unittest.TestCase):
    @number("XX.11")
    @weight(4)
    def test_subtests(self):
        for value in 1, 2:
            with self.subTest(value):
                self.assertEqual(double(self.student, value), 4)

    @weight(4)
    def test_unnumbered(self):
        self.assertTrue(self.golden["numbers"])


@pytest.fixture
def broken():
    raise OSError


@number("XX.13")
@weight(4)
def test_broken_fixture(broken):
    pass


@number("XX.14")
@weight(4)
def test_assertion_in_the_engine():
    exec("assert False", vars(engine))


@number("XX.15")
@visibility("after_due_date")
@leaderboard("Secret")
def test_hidden_leaderboard(set_leaderboard_value):
    set_leaderboard_value(1)
'''


def run_pytest(folder, *arguments, status=0):
    command = [sys.executable, "-m", "pytest", "-W", "error", *map(str, arguments)]
    environment = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, env=environment)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def graded(course, status=0):
    searchlab(course, "grade", "solution", "--json", "results.json", status=status)
    results = json.loads((course / "results.json").read_text())
    return results, {test["number"]: test for test in results["tests"]}


@pytest.fixture(scope="module")
def plain_course(tmp_path_factory):
    return doubling_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def course(plain_course, tmp_path):
    return shutil.copytree(plain_course, tmp_path / "course")


@pytest.fixture(scope="module")
def usual(plain_course, tmp_path_factory):
    """Its weights add up to 52, as its points do."""
    course = shutil.copytree(plain_course, tmp_path_factory.mktemp("usual") / "course")
    settings = course / "assignment.toml"
    settings.write_text(settings.read_text().replace("points = 8", "points = 52"))
    write_files(course, {"parts/doubling/test_usual.py": USUAL_TESTS})
    return course, *graded(course, status=1)


def test_a_parametrized_test_needs_every_case(usual):
    test = usual[2]["XX.3"]
    assert (test["score"], test["max_score"], test["tags"]) == (0, 4, ["doubling", "small"])
    assert test["output"].startswith("double(1) should be 3.\nParameters: 1-3")


def test_a_hidden_test_is_neither_published_nor_handed_out(usual):
    course, results, tests = usual
    assert tests["XX.4"]["visibility"] == "hidden" and "314159" in tests["XX.4"]["output"]
    assert tests["XX.15"]["visibility"] == "after_due_date"
    assert "XX.4" not in results["output"]
    code = handout_files(load_assignment(course))["autograder/parts/doubling/test_usual.py"]
    assert b"def double" in code and b"is_secret" not in code
    assert b"XX.4" in code and b"314159" not in code and b"271828" not in code


def test_hide_errors_replaces_the_message(usual):
    assert usual[2]["XX.5"]["output"] == "Try again."


def test_partial_credit_is_clamped_and_does_not_leak_between_cases(usual):
    scores = [usual[2][id]["score"] for id in ("XX.6", "XX.7", "XX.10")]
    assert scores == [3, 3, 0]  # XX.6: the mean of 1, 4 and 4.


def test_the_leaderboard_holds_only_what_is_visible(usual):
    assert usual[1]["leaderboard"] == [{"name": "Size", "value": 42, "order": "asc"}]


def test_a_fault_of_the_grader_is_never_called_the_students(usual):
    _, results, tests = usual
    faults = [id for id, test in tests.items() if test["extra_data"]["outcome"] == "grader_error"]
    assert faults == ["XX.8", "XX.9", "XX.13", "XX.14"]
    assert results["extra_data"]["grader_error"]


def test_a_unittest_class_is_graded(usual):
    assert usual[2]["XX.11"]["score"] == 0 and usual[2]["XX.11"]["output"].startswith("2 != 4")
    assert usual[2]["XX.12"]["score"] == 4


@pytest.mark.parametrize("skip", ["@pytest.mark.skip\ndef test_a(): 1/0", "def test_a(): skip()"])
def test_a_skipped_test_neither_earns_nor_costs(course, skip):
    code = (
        f"import pytest\nfrom pytest import skip\nfrom autograder.api import graded\n{{}}\n{skip}"
    )
    write_files(course, {"parts/doubling/test_more.py": code.format('@graded("XX.3", 4)')})
    results, tests = graded(course)
    assert [test["max_score"] for test in tests.values()] == [7, 1, 0]
    assert (results["score"], tests["XX.3"]["extra_data"]["outcome"]) == (8, "skipped")


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("weight", "lacks its brackets"),
        ("weight('2')", "must be a number"),
        ("visibility('secret')", "must be one of"),
        ("number('XX.1')", "already the id of test_public"),
    ],
)
def test_a_bad_label_is_refused(course, label, words):
    code = f"from gradescope_utils.autograder_utils.decorators import *\n@{label}\ndef test_a(): 0"
    write_files(course, {"parts/doubling/test_more.py": code})
    output = searchlab(course, "grade", "solution", status=2)
    assert "test_more.py: test_a" in output and words in output


def test_in_a_clone_it_tests_the_reference_or_a_submission(tmp_path):
    cache = "-o", f"cache_dir={tmp_path / 'cache'}"
    assert "8 passed" in run_pytest(ROOT, "autograder/parts/bfs", *cache)
    source = (ROOT / "solution/search.py").read_text().replace("return []", "return None", 1)
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr("hw/search.py", source)
        archive.write(ROOT / "solution/state.py", "hw/state.py")
    command = "autograder/parts/bfs", f"--submission={tmp_path / 'work.zip'}", *cache
    output = run_pytest(ROOT, *command, f"--junitxml={tmp_path / 'junit.xml'}", status=1)
    assert "2 failed, 6 passed" in output and "Likely cause" in output
    assert "plugin.py" not in output and "judging" not in output
    failure = ElementTree.parse(tmp_path / "junit.xml").find(".//failure")
    assert "breadth_first_search returned None" in failure.get("message")
    assert "= 2 failed in" in run_pytest(ROOT, *command, "--lf", status=1)
    assert "= 1 failed, 3 passed in" in run_pytest(ROOT, *command, "-x", status=1)
    assert "1 passed, 7 deselected" in run_pytest(ROOT, *command, "-k", "second_call")
    assert "1 passed" in run_pytest(ROOT, "autograder/parts/bfs/test_bfs.py::test_path", *cache)


def test_a_unit_that_is_off_runs_only_when_it_is_named():
    options = "--collect-only", "-q", "-p", "no:cacheprovider"
    assert "test_games.py" not in run_pytest(ROOT, "autograder/parts", *options)
    assert "test_games.py" in run_pytest(ROOT, "autograder/parts/games", *options)


def test_in_a_course_every_part_is_under_parts(course):
    assert "2 passed" in run_pytest(course, "parts/doubling")
    with (course / "assignment.toml").open("a") as settings:
        settings.write("[parts.bfs]\npoints = 1\n")
        settings.write('problems = ["data/word_ladder/ladder_problems.txt:1-2"]\n')
    listed = run_pytest(course, "--collect-only", "-q")
    assert "parts/bfs/test_bfs.py::test_path" in listed and listed.count("::") == 10
    assert "1 passed" in run_pytest(course, "parts/bfs/test_bfs.py::test_path")


def test_in_the_handout_it_runs_the_public_tests_on_the_students_files(tmp_path):
    searchlab(ROOT, "handout", "--parts", "bfs", "--out", tmp_path / "handout.zip")
    zipfile.ZipFile(tmp_path / "handout.zip").extractall(tmp_path / "hw")
    assert "6 failed" in run_pytest(
        tmp_path / "hw", "--disable-plugin-autoload", "-ptimeout", status=1
    )
    shutil.copy(ROOT / "solution/search.py", tmp_path / "hw")
    assert "6 passed" in run_pytest(tmp_path / "hw")


def test_every_name_of_the_api_loads():
    assert all(getattr(api, name) for name in api.__all__)
