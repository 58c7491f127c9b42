"""Annotations and unused imports cost nothing, however the student's file is run."""

import pytest

from autograder.assignment import load_assignment
from autograder.grading import Grading
from autograder.rubric import read_rubric
from autograder.sandbox.job import Frame
from autograder.staff.catalogue import append, swap
from autograder.uploads.finder import Upload
from tests.support import ROOT
from tests.support.courses import Graded, submission
from tests.support.main_runner import run_main
from tests.support.sandbox_support import call, on_both_paths, sandbox

SOLVE = "\ndef solve(meter): return 1\n"
SKIPPED = {
    "absent module": ("import cv2", "cv2"),
    "absent name": ("from heapq import NULL", "NULL"),
    "installed, but not offered": ("import pytest as p", "p"),
    "the grader's own": ("from autograder.sandbox import job", "job"),
    "relative": ("from .state import State", "State"),
    "raises something else": ("import state", "state"),
    "one name of several": (
        "from heapq import heappop, NULL, heapify\nheapify([]), heappop",
        "NULL",
    ),
    "one module of several": ("import os, cv2, sys\nos.sep, sys.path", "cv2"),
    "a local variable's name": ("from cv2 import path\ndef f(path): return path.sort()", "path"),
    "defined again": ("from cv2 import solve\ndef f(): solve()", "solve"),
    "only in annotations": ("from cv2 import Mat\ndef f(a: Mat) -> Mat: b: Mat\nc: Mat", "Mat"),
    "in a function": ("def f():\n    import cv2\nf(), f()\ndef g(cv2): cv2.x", "cv2"),
    "in a function's annotation": ("def f():\n    import cv2\n    a: cv2.Mat = 1\nf()", "cv2"),
    "in a class": ("class A:\n    import cv2", "cv2"),
    "beside another handler": ("try:\n    import cv2\nexcept KeyError:\n    pass", "cv2"),
    "star": ("from cv2 import *\nfrom heapq import *\ndef f(): heappop(list())", "nothing from"),
}
USED = {
    "in a function that is never called": "import cv2\ndef f(): cv2.imshow()",
    "in a nested function": "def f():\n    import cv2\n    return lambda: cv2\nf()",
    "through global": "def f():\n    global cv2\n    import cv2\nf()",
    "in place of a builtin": "from cv2 import sum\ndef f(): sum([])",
    "in place of a definition": "def g(): pass\nfrom cv2 import g\ndef f(): g()",
    "wrapped": "from cv2 import g\ng = staticmethod(g)",
    "as an attribute": "class A:\n    import cv2\ndef f(): A.cv2",
    "star, at once": "from cv2 import *\nimshow()",
    "star, later": "from cv2 import *\ndef f(): imshow()",
}


@pytest.mark.parametrize("kind", SKIPPED)
def test_an_unused_import_that_fails_is_skipped_with_a_note(kind):
    source, name = SKIPPED[kind]
    with sandbox(source + SOLVE, "1 / 0") as opened:
        assert call(opened).value == 1
        (note,) = opened.notes()
    assert note.startswith("Note: search.py, line ") and f" {name}" in note


@pytest.mark.parametrize("kind", USED)
def test_a_used_import_that_fails_is_the_fault(kind):
    with sandbox(USED[kind] + SOLVE) as opened:
        fault = call(opened).fault
        assert opened.notes() == []
    assert (fault.kind, fault.name) == ("import", "cv2")
    assert "cv2" in fault.frames[-1].text


@pytest.mark.parametrize("name", ["solve", "*"])
def test_a_name_that_a_test_needs_is_used(name):
    with sandbox(f"from helper import {name}") as opened:
        fault = call(opened).fault
    assert (fault.kind, fault.name) == ("import", "helper")


@pytest.mark.parametrize(
    "attempt",
    [
        "try:\n    import cv2; HAS = True\nexcept (OSError, ImportError):\n    pass",
        "try:\n    import cv2; HAS = True\nexcept:\n    pass",
        "with contextlib.suppress(ImportError):\n    import cv2; HAS = True",
    ],
)
def test_the_students_own_handler_sees_the_failure(attempt):
    with sandbox(f"import contextlib\nHAS = False\n{attempt}\ndef solve(m): return HAS") as opened:
        assert (call(opened).value, opened.notes()) == (False, [])


def test_a_later_fault_keeps_its_file_and_line():
    with sandbox("import state, os\n\n[][0]", "1 / 0") as opened:
        fault = call(opened).fault
    assert (fault.importing, fault.frames) == (
        "search.py",
        (Frame("search.py", 3, "<module>", "[][0]"),),
    )


def test_annotations_are_never_evaluated():
    source = """
        from dataclasses import dataclass
        from typing import ClassVar
        @dataclass
        class Node:
            made: ClassVar[int] = 0
            parent: Node | None
        def solve(meter: 1 / 0) -> Absent: return repr(Node(None))
    """
    with sandbox(source) as opened:
        assert call(opened).value == "Node(parent=None)"


def test_code_that_is_too_deep_to_rewrite_still_runs():
    with sandbox(f"import os\ndef solve(meter): return {'+'.join(['len([0])'] * 1500)}") as opened:
        assert call(opened).value == 1500


@on_both_paths
def test_a_module_is_the_same_under_the_students_spelling(portable):
    search = "import State, state\ndef solve(meter): return State is state and State.count()"
    state = "import search\nSEEN = []\ndef count(): SEEN.append(0); return len(SEEN)"
    with sandbox(search, state, portable=portable, aliases={"State": "state"}) as opened:
        assert [call(opened, same_test=True).value for _ in range(2)] == [1, 1]


@pytest.mark.slow
def test_every_way_of_running_agrees(tmp_path):
    work = submission(
        tmp_path / "work",
        swap("search.py", "from __future__ import annotations", "import State; State.manhattan"),
        append("state.py", "from asyncio.windows_events import NULL\nimport winsound"),
    )
    (work / "state.py").rename(work / "State.py")
    graded = Graded(work)
    assert graded.score == 100
    assert "does not use NULL, so it was skipped" in graded.results["output"]
    for arguments in (
        ["--problem_type", "WordLadder"],
        ["--check", "IV.1", "--debug"],
        ["--check", "IV"],
    ):
        done = run_main(*arguments, code=work)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "does not use NULL, so it was skipped" in done.stdout + done.stderr


@pytest.mark.parametrize(("hidden", "notes"), [(False, 1), (True, 0)])
def test_only_a_visible_test_adds_a_note(hidden, notes):
    assignment = load_assignment(ROOT, "bfs")
    upload = Upload(
        {"search.py": b"def breadth_first_search(start):\n    import cv2"},
        {"search.py": "search.py"},
        {},
    )
    tests = [test for test in read_rubric(assignment) if test.hidden == hidden]
    report = Grading(assignment, upload, tests).run()
    assert sum("cv2" in note for note in report.notes) == notes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("from .state import manhattan", "Write `from state import ...`"),
        ("from extra import manhattan", "but your extra.py is ignored"),
    ],
)
def test_says_why_an_import_of_the_students_own_code_fails(tmp_path, line, words):
    work = submission(tmp_path / "work", append("search.py", f"{line}\nmanhattan"))
    (work / "extra.py").write_text("manhattan = None")
    assert words in Graded(work, "--parts", "bfs").tests["II.1"]["output"]
