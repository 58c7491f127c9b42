"""`python main.py --check`."""

import os
import shutil
import subprocess
import sys
import textwrap

import pytest

from autograder.staff.catalogue import append, body, swap
from autograder.student.portability import portability_warnings
from tests.support.courses import ROOT, Graded, copy_course, submission

NO_UPDATE = swap("search.py", "known is None or neighbor.dist_from_start < known[1]", "not known")


def check(code, *arguments, root=ROOT, typed="", **environment):
    return subprocess.run(
        [sys.executable, root / "main.py", "--code", code, "--check", *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        input=typed,
        capture_output=True,
        text=True,
        check=False,
    )


def test_right_work_is_told_to_submit():
    finished = check(ROOT / "solution")
    assert finished.returncode == 0
    assert finished.stdout.endswith(
        "Next: every public test passes. Submit search.py and state.py.\n"
    )
    assert "III.11" not in finished.stdout


def test_the_template_is_told_its_next_todo():
    finished = check(ROOT / "template")
    assert finished.returncode == 1
    assert len(finished.stdout.splitlines()) <= 25 and finished.stdout.count("(not begun)") == 5
    step = "Next: TODO(II): breadth_first_search is not written yet. It is in search.py, at line"
    assert finished.stdout.splitlines()[-1].startswith(step)


@pytest.mark.parametrize("portable", ["", "1"])
def test_uses_the_graders_own_words(tmp_path, portable):
    work = submission(tmp_path / "work", NO_UPDATE)
    said = check(work, "III", SEARCHLAB_PORTABLE=portable, PYTHONIOENCODING="ascii").stdout
    for test in Graded(work, "--parts", "best_first").tests.values():
        if test["visibility"] == "visible" and {"follows", "same_as"}.isdisjoint(
            test["extra_data"]
        ):
            assert textwrap.indent(test["output"], " " * 10) in said
    assert "Next: fix III.4" in said and said.count("Likely cause") == 1


def test_one_test_points_back_to_its_root(tmp_path):
    work = submission(tmp_path / "work", swap("search.py backtrack", "[::-1]", ""))
    said = check(work, "5.5").stdout
    assert "it follows from III.1" in said
    assert "Next: fix III.1" in said


def test_an_endless_loop_ends_in_a_report_without_fork_or_signals(tmp_path):
    root = copy_course(tmp_path / "course", limits__stall_seconds=1)
    work = submission(tmp_path / "work", body("search.py breadth_first_search", "while True: pass"))
    said = check(work, "II.1", root=root, SEARCHLAB_PORTABLE="1").stdout
    assert "made no progress" in said


@pytest.mark.parametrize("test", ["III.4", "III.11"])
def test_debug_stops_at_a_breakpoint_in_the_failing_case(tmp_path, test):
    stop = swap("search.py best_first_search", "frontier = [", "breakpoint()\n    frontier = [")
    work = submission(tmp_path / "work", NO_UPDATE, stop)
    said = check(work, test, "--debug", typed="p starting_state\nc\n").stdout
    assert "(Pdb) GraphState('S', g=0, h=" in said


@pytest.mark.parametrize(
    ("test", "place"),
    [("III.4", "best_first_search (search.py, line 39)"), ("V.1", "(state.py, line ")],
)
def test_debug_says_where_to_put_a_breakpoint(test, place):
    assert place in check(ROOT / "solution", test, "--debug").stdout.partition("breakpoint()")[2]


@pytest.mark.parametrize(
    ("test", "target"),
    [
        ("III.4", "search.py best_first_search"),
        ("V.1", "state.py SingleGoalGridState.get_neighbors"),
    ],
)
def test_quitting_the_debugger_is_quiet(tmp_path, test, target):
    work = submission(tmp_path / "work", body(target, "breakpoint()\nreturn []"))
    finished = check(work, test, "--debug", typed="q\ny\n")
    assert (finished.stderr, finished.stdout.count("(Pdb) ")) == ("", 1)


def test_a_replay_needs_a_test_that_failed_or_is_named(tmp_path):
    finished = check(ROOT / "solution", "V", "--replay", tmp_path / "run.html")
    assert finished.returncode == 2 and "no test failed, so name one" in finished.stderr


@pytest.mark.parametrize("arguments", [["nonsense"], ["IV", "--debug"]])
def test_a_bad_selector_says_what_would_do(arguments):
    finished = check(ROOT / "solution", *arguments)
    assert finished.returncode == 2
    assert ".1" in finished.stderr


def test_an_import_that_gradescope_lacks_fails_here_too(tmp_path):
    work = submission(tmp_path / "work", append("search.py", "import networkx; networkx.Graph"))
    assert "imports networkx" in check(work, "II", SEARCHLAB_PORTABLE="1").stdout


def test_an_edited_utils_is_flagged(tmp_path):
    work = submission(tmp_path / "work")
    shutil.copy(ROOT / "template/utils.py", work)
    assert check(work, "V.1").returncode == 0
    (work / "utils.py").write_text("HELPER = 1")
    finished = check(work, "V.1")
    assert finished.returncode == 1
    assert "Next: Warning: you have changed utils.py" in finished.stdout


@pytest.mark.parametrize(
    ("since", "source"),
    [
        ((3, 10), "from typing import Self; Me = Self"),
        ((3, 10), "import itertools; itertools.batched"),
        ((3, 10), "import heapq as hq; hq.heappush_max([], 1)"),
        ((3, 10), "from heapq import heappush_max as push; push([], 1)"),
        ((3, 10), "from heapq import *; heappush_max([], 1)"),
        ((3, 10), "(1).is_integer()"),
        ((3, 10), "state.h.is_integer()"),
        ((3, 10), "word.replace(a, b, count=1)"),
        ((3, 10), "sum(map(lambda x, y: abs(x - y), a, b, strict=True))"),
        ((3, 10), "from winsound import Beep; Beep()"),
        ((3, 11), "d[*p]"),
        ((3, 11), "d[(a), *(p)]"),
        ((3, 11), "d['é', 1:2,\n  *p,]"),
        ((3, 14), "try: pass\nexcept KeyError, ValueError: pass"),
        ((3, 15), "[*row for row in rows]"),
        ((3, 15), "lazy import heapq; heapq.heappush"),
        ((3, 15), "lazy import heapq"),
        ((3, 11), "try: pass\nexcept* ValueError: pass"),
        ((3, 12), "type Cell = tuple[int, int]"),
        ((3, 12), 'f"{row["a"]}"'),
        ((3, 12), "f'{\"\\n\".join(rows)}'"),
    ],
)
def test_newer_python_is_flagged(tmp_path, since, source):
    if sys.version_info < since:
        pytest.skip("This Python rejects it too, and the tests then say so.")
    [warning] = portability_warnings({"search.py": source.encode()}, tmp_path, tmp_path)
    assert "search.py, line" in warning


def test_ordinary_f_strings_are_not_flagged(tmp_path):
    source = b"""f"a\\n{row['b']:>{width}} \\" {f'{1}'}"\nf'''{"x"} {'y'}'''"""
    assert portability_warnings({"search.py": source}, tmp_path, tmp_path) == []


@pytest.mark.parametrize(
    "source",
    [
        "d[(*p, 1)]; d[1, (*p,)]; (1.0).is_integer()",
        "from heapq import *; heappush([], 1)",
        "float(h).is_integer(); (h / 2).is_integer(); zip(a, b, strict=True); replace(a, count=1)",
        "def map(f, strict): pass\nmap(1, strict=True)",
        "from itertools import *\ndef batched(a): pass\nbatched(1)",
        "try: from itertools import batched\nexcept ImportError: batched = None\nbatched",
        "cost: float = unicode(1); [] | {}",
        "1" + " + 1" * 900,
        *(path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("solution/*.py"))),
    ],
    ids=lambda source: repr(source[:20]),
)
def test_what_python_3_10_has_is_not_flagged(tmp_path, source):
    assert portability_warnings({"search.py": source.encode()}, tmp_path, tmp_path) == []


def test_what_gradescope_would_skip_is_not_flagged(tmp_path):
    source = b"import typing, winsound\nfrom typing import Self\ndef f(a: Self) -> typing.Never: 0"
    assert portability_warnings({"search.py": source}, tmp_path, tmp_path) == []
