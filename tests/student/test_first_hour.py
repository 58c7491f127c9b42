"""What a student tries in the first hour, with the files of the handout."""

import os
import re
import shutil
import subprocess
import sys
import venv

import pytest

from autograder import graph
from autograder.assignment import load_assignment
from autograder.judging.breakpoints import breakpoints
from autograder.staff.packaging.handout import handout_files
from autograder.student import installing
from tests.support.courses import REFERENCE, ROOT, write_files


@pytest.fixture(scope="module")
def download(tmp_path_factory):
    files = handout_files(load_assignment(ROOT, "all"))
    return write_files(tmp_path_factory.mktemp("download"), files)


@pytest.fixture
def handout(download, tmp_path):
    return shutil.copytree(download, tmp_path / "my work")


def python(folder, *arguments, executable=sys.executable, typed=""):
    """All that it printed."""
    environment = {name: value for name, value in os.environ.items() if name != "UV"}
    done = subprocess.run(
        [executable, *arguments],
        cwd=folder,
        env=environment,
        input=typed,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return done.stdout


def write(handout, *functions, keeps_raise=False):
    """Fill in these TODOs of search.py."""
    text = (handout / "search.py").read_text()
    for name in functions:
        pattern = rf"(?s)def {name}\(.*?( +# BEGIN SOLUTION.*?)    # END SOLUTION"
        stub = re.search(rf'    raise NotImplementedError\("TODO\(\w+\): {name}"\)\n', text)[0]
        code = re.search(pattern, REFERENCE["search.py"])[1]
        text = text.replace(stub, code + stub if keeps_raise else code)
    (handout / "search.py").write_text(text)


@pytest.mark.parametrize(
    ("written", "step"),
    [
        ([], "TODO(II): breadth_first_search"),
        (["breadth_first_search"], "TODO(II): backtrack"),
        (["best_first_search", "backtrack"], "TODO(II): breadth_first_search"),
        (["breadth_first_search", "backtrack"], "TODO(III): best_first_search"),
    ],
)
def test_main_and_check_name_the_same_next_step(handout, written, step):
    write(handout, *written)
    checked = python(handout, "main.py", "--check", "--parts", "bfs,best_first")
    assert checked.splitlines()[-1].startswith(f"Next: {step} ")
    assert ("Breadth-first search (not begun)" in checked) == (not written)
    assert re.findall("TODO.*", python(handout, "-S", "main.py")) == [step]


def test_a_search_above_the_templates_raise_is_begun(handout):
    write(handout, "breadth_first_search", keeps_raise=True)
    assert "not begun" not in python(handout, "main.py", "--check", "II")


def test_a_graph_is_solved_by_bfs_while_a_star_is_not_written(handout):
    write(handout, "breadth_first_search", "backtrack")
    said = python(handout, "-S", "main.py", "--graph", "S -> G")
    assert "BFS runs instead" in said and "Path: S -> G" in said
    assert "BFS" not in python(handout, "main.py", "--graph", "S -> G", "--algorithm=best_first")


def test_only_the_parts_that_are_on_offer_searches(tmp_path):
    write_files(tmp_path, handout_files(load_assignment(ROOT, "explore")))
    assert "python main.py --check" in python(tmp_path, "-S", "main.py")
    assert "TODO(VII): uniform_cost_search" in python(tmp_path, "-S", "main.py", "--graph", "S->G")
    assert "is not one of" in python(tmp_path, "main.py", "--graph=S->G", "--algorithm=bfs")


# Prints the tests that `pytest -k NAME` selects for each name, from one collection.
SELECTING = """
import sys, pytest
from _pytest.mark import KeywordMatcher
from autograder.plugin import rubric_item

class Lister:
    def pytest_collection_finish(self, session):
        for name in sys.argv[1:]:
            ids = [rubric_item(i).id for i in session.items if KeywordMatcher.from_item(i)(name)]
            print("SELECTED", name, *sorted(ids))

pytest.main(["--collect-only", "-q"], [Lister()])
"""


def test_pytest_selects_tests_by_any_name_that_students_write(download):
    stubs = "".join(path.read_text() for path in download.glob("*.py"))
    todos = re.findall(r'NotImplementedError\("TODO\((\w+)\): ([\w.]+)"', stubs)
    assert len(todos) > 35 and sorted(todos) == sorted(load_assignment(download).todos)
    wanted = {(numeral, word) for numeral, name in todos for word in (name, *name.split("."))}
    said = python(download, "-c", SELECTING, *{word for _, word in wanted})
    lines = [line.split() for line in said.splitlines() if line.startswith("SELECTED")]
    selected = {name: ids for _, name, *ids in lines}
    for numeral, word in wanted:
        assert any(id.startswith(f"{numeral}.") for id in selected[word]), word
    assert selected["alpha_beta"] == ["IX.3", "IX.4", "IX.5"]
    assert selected["manhattan"] == ["IV.1", "IV.6", "IV.7", "IV.8"]


def test_pytest_runs_the_tests_of_one_function(handout):
    write(handout, "breadth_first_search", "backtrack")
    assert "\n6 passed, " in python(handout, "-m", "pytest", "-q", "-k", "breadth_first_search")


def test_the_documented_import_works_in_a_students_own_test(handout):
    write(handout, "best_first_search", "backtrack")
    example = [line[4:] for line in graph.__doc__.splitlines() if line.startswith("    ")]
    (handout / "test_mine.py").write_text("\n".join(example))
    assert "\n1 passed" in python(handout, "-m", "pytest", "-q", "test_mine.py")
    alone = "import test_mine; test_mine.test_takes_the_cheaper_route(); print('fine')"
    assert python(handout, "-S", "-c", alone) == "fine\n"


def test_a_skipped_breakpoint_is_told(handout):
    write(handout, "breadth_first_search", "backtrack")
    search = handout / "search.py"
    search.write_text(
        search.read_text().replace("    frontier = d", "    breakpoint(); frontier = d")
    )
    note = "the tests do not stop at your breakpoint() in search.py, line 27"
    assert note in python(handout, "main.py", "--check", "II.1")
    assert note in python(handout, "-m", "pytest", "-k", "II.1 and bfs")
    stopped = python(handout, "main.py", "--check", "II.1", "--debug", typed="c\n" * 9)
    assert "(Pdb)" in stopped and note not in stopped and "never reached" not in stopped
    assert "never reached your" in python(handout, "main.py", "--check", "IV.1", "--debug")


def test_only_a_call_is_taken_for_a_breakpoint():
    words = b'# breakpoint()\n"""\nbreakpoint()\n"""\nprint("breakpoint()"); my.breakpoint()\n'
    assert breakpoints({"search.py": words}) == []
    assert breakpoints({"a.py": words + b"if s == '#': breakpoint ()"}) == ["a.py, line 6"]


# As a notebook's %run does: main.py runs twice in one process, with an edit in between.
TWO_RUNS = """
import contextlib, pathlib, runpy, sys
for word in "first", "second":
    for name in "search", "state", "helper":
        with open(f"{name}.py", "a") as file:
            file.write(f"\\nimport helper\\nsays = '{word} {name}'\\n")
    with contextlib.suppress(SystemExit):
        runpy.run_path("main.py", run_name="__main__")
    print(*(sys.modules[name].says for name in ("search", "state", "helper")))
"""


def test_a_second_run_in_one_process_reads_the_files_again(handout):
    said = python(handout, "-c", TWO_RUNS)
    assert "first search first state first helper" in said
    assert said.endswith("second search second state second helper\n")


def test_an_environment_without_pip_is_told_a_command_that_works_there(download, tmp_path):
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    executable = next(tmp_path.glob("env/*/python" + (".exe" if os.name == "nt" else "")))
    assert "-m ensurepip" in python(download, "main.py", "--check", executable=executable)
    with (tmp_path / "env/pyvenv.cfg").open("a") as settings:
        settings.write("uv = 0.9.0\n")  # As `uv venv` signs it.
    command = f"Run: uv pip install --python {executable} "
    said = python(download, "main.py", "--check", executable=executable)
    assert said.endswith(f"{command}-r requirements.txt\n")
    said = python(download, "main.py", "--save_maze", "maze.png", executable=executable)
    assert said.endswith(f"{command}pygame-ce\n")


def test_a_python_that_takes_no_packages_is_told_to_make_an_environment(tmp_path, monkeypatch):
    (tmp_path / "EXTERNALLY-MANAGED").touch()
    monkeypatch.setattr(installing.sysconfig, "get_path", lambda _: str(tmp_path))
    monkeypatch.setattr(sys, "prefix", sys.base_prefix)
    assert "first make a virtual environment" in installing.install_advice("pygame-ce")
