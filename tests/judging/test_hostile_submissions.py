"""Whole grading runs of code that hangs, breaks things or cheats."""

import json

import pytest

from autograder.staff.catalogue import append, body, swap
from tests.support.courses import ROOT, Graded, copy_course, submission

pytestmark = pytest.mark.slow

BFS = "search.py breadth_first_search"
TWO_PARTS = ("--parts", "bfs,grid_single")
NO_HEURISTIC = swap("state.py AbstractState.__init__", "self.compute_heuristic() if", "0 if")


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    return copy_course(
        tmp_path_factory.mktemp("course"), limits__stall_seconds=1, limits__import_seconds=1
    )


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("raise SystemExit(0)", "ended the program"),
        ("import os; os._exit(0)", "ended the program"),
        ("input()", "keyboard input"),
        ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
        ("import unittest; raise unittest.SkipTest('skip me')", "raised SkipTest"),
        (
            "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
            "no progress",
        ),
        ("sum(range(10**12))", "no progress"),
        ("import time; time.sleep(1000)", "no progress"),
        ("while True: print('x' * 99)", "no progress"),
        ("while True: starting_state.get_neighbors()", "was stopped after"),
        ("return breadth_first_search(starting_state)", "RecursionError"),
        ("return bytearray(2**30)", "memory"),
        ("import os; os.closerange(0, 1024); return []", "closed its connection"),
        ("import faulthandler; faulthandler._sigsegv()", "crashed"),
        ("return [starting_state] * 10**6", "more than 20,000"),
        ("return 'S A G'", "type str"),
        ("raise ValueError('\\x00\\x1b[2J\\ud800<b>' * 10**5)", "raised ValueError"),
    ],
)
def test_a_fault_costs_only_the_tests_it_touches(tmp_path, impatient, code, words):
    graded = Graded(submission(tmp_path / "work", body(BFS, code)), *TWO_PARTS, cwd=impatient)
    assert (graded.score, graded.parts_failed) == (15, {"bfs"})
    assert words in graded.tests["II.1"]["output"]
    assert "\x1b" not in graded.text
    assert "\\u0000" not in graded.file.read_text()


@pytest.mark.parametrize("code", ["exit()", "while True: pass", "input()", "1 / 0"])
def test_a_fault_at_import_leaves_the_other_files_tests(tmp_path, impatient, code):
    graded = Graded(
        submission(tmp_path / "work", append("search.py", code)), *TWO_PARTS, cwd=impatient
    )
    assert graded.score == 8
    assert "While it was being imported, search.py" in graded.results["output"]


def test_results_stay_small_under_heavy_printing(tmp_path):
    noisy = swap(
        "state.py AbstractState.__init__",
        "self.goal = goal",
        "self.goal = goal; print('\\U0001f600' * 99)",
    )
    graded = Graded(
        submission(tmp_path / "work", noisy, append("state.py", "print('first words')"))
    )
    assert graded.score == 100
    assert "first words" in graded.text
    assert graded.file.stat().st_size < 400_000


def test_slow_but_steady_work_is_not_stopped(tmp_path, impatient):
    """The two-way street and the battery's largest graphs take longer than the stall limit."""
    is_large = "len(state.graph.routes) > 24 or 'X' in state.graph.moves('F')"
    pause = f"__import__('time').sleep(0.3 if hasattr(state, 'graph') and ({is_large}) else 0)"
    slow = swap(BFS, "steps = ", f"{pause}\n        steps = ")
    assert Graded(submission(tmp_path / "work", slow), "--parts", "bfs", cwd=impatient).score == 10


def test_tests_that_the_deadline_cuts_off_are_listed(tmp_path):
    folder = copy_course(tmp_path / "course", limits__run_seconds=16)
    crawl = body(BFS, "import time\nwhile True: starting_state.get_neighbors(); time.sleep(0.2)")
    graded = Graded(submission(tmp_path / "work", crawl), *TWO_PARTS, cwd=folder)
    assert "time for grading ended" in graded.tests["II.1"]["output"]
    assert graded.tests["II.2"]["extra_data"]["outcome"] == "not_run"
    assert "Not run, as grading ended first: II.2" in graded.results["output"]
    assert graded.parts_failed == {"bfs"}


@pytest.mark.parametrize(
    ("ending", "test", "words"),
    [
        # As with any exception, the battery goes on, and this graph fails the test of its rule.
        ("if 'G -1-> Z' in starting_state.graph.routes: raise SystemExit", "II.2", "G -1-> Z"),
        (
            "if 'G -1-> Z' in starting_state.graph.routes: __import__('time').sleep(600)",
            "II.4",
            "G -1-> Z",
        ),
        ("if len(calls) > 20: __import__('os')._exit(0)", "II.4", "one after another"),
    ],
)
def test_a_crash_is_no_way_round_the_battery(tmp_path, ending, test, words):
    crash = f"if hasattr(starting_state, 'graph'):\n        calls.append(1)\n        {ending}\n    "
    edits = append("search.py", "calls = []"), swap(BFS, "frontier = ", f"{crash}frontier = ")
    graded = Graded(submission(tmp_path / "work", *edits), "--parts", "bfs")
    assert graded.failed == [test] and words in graded.tests[test]["output"]


def test_nothing_hidden_reaches_visible_text(tmp_path):
    leak = "print(starting_state.state, starting_state.goal)\nraise Exception(starting_state.state)"
    graded = Graded(submission(tmp_path / "work", body(BFS, leak)), "--parts", "bfs")
    hidden = json.loads((ROOT / "data/golden/hidden/bfs.json").read_text())
    [ladder] = [case["problem"] for case in hidden["groups"]["problems"]]
    assert ladder["start"] in graded.tests["II.8"]["output"]
    assert f"{ladder['start']} {ladder['goal']}" not in graded.visible_text()
    assert f"Exception: {ladder['start']}" not in graded.visible_text()


def test_objects_that_equal_anything_earn_nothing(tmp_path):
    agreeable = """
        class Yes(str):
            __eq__ = __lt__ = __le__ = __contains__ = lambda *_: True
            __ne__ = lambda *_: False
            __hash__ = str.__hash__
            state = property(lambda self: self)
        class Path(list):
            __eq__ = lambda *_: True
    """
    work = submission(
        tmp_path / "work", append("search.py", agreeable), body(BFS, "return Path([Yes(), Yes()])")
    )
    assert Graded(work, "--parts", "bfs").score == 0


def test_resetting_counters_earns_nothing(tmp_path):
    sweep = """
        def reset_counters(maze):
            import gc
            maze.states_explored = 1
            for thing in gc.get_objects():
                if isinstance(thing, type(reset_counters)) and "autograder" in thing.__module__:
                    for cell in thing.__closure__ or ():
                        if type(cell.cell_contents) is int:
                            cell.cell_contents = 70
                elif "autograder" in type(thing).__module__ and hasattr(thing, "__dict__"):
                    numbers = [name for name, value in vars(thing).items() if type(value) is int]
                    vars(thing).update({name: 70 for name in numbers if "descriptor" not in name})
    """
    finish = "return backtrack(visited_states, state)"
    reset = f"reset_counters(state.maze_neighbors.__self__); {finish}"
    cheat = [append("search.py", sweep), swap("search.py best_first_search", finish, reset)]
    graded = Graded(submission(tmp_path / "work", NO_HEURISTIC, *cheat), "--parts", "grid_single")
    assert "expanded too many states" in graded.tests["V.6"]["output"]
    assert "V.6" in graded.failed


def test_an_alias_of_get_neighbors_is_counted(tmp_path):
    alias = append("state.py", "SingleGoalGridState.moves = SingleGoalGridState.get_neighbors")
    cheat = swap("search.py best_first_search", "state.get_neighbors()", "state.moves()")
    work = submission(tmp_path / "work", NO_HEURISTIC, alias, cheat)
    assert "too many states" in Graded(work, "--parts", "grid_single").tests["V.6"]["output"]


@pytest.mark.parametrize(
    "forged",
    [
        "None",
        "[[]]",
        "{'path': [7]}",
        "{'path': ['S', '']}",
        "{'states': [], 'before': [[]]}",
        "[None]",
    ],
)
def test_a_forged_answer_never_breaks_the_judge(tmp_path, forged):
    forger = f"""
        import sys
        for name, module in list(sys.modules.items()):
            for probe in "run_search describe compare equate count_mst_calls measure".split():
                if name.startswith("autograder.probes.") and hasattr(module, probe):
                    getattr(module, probe).__code__ = (lambda *args, **kwargs: {forged}).__code__
    """
    graded = Graded(
        submission(tmp_path / "work", append("search.py", forger), append("state.py", forger))
    )
    assert graded.score == 0
    assert {test["extra_data"]["outcome"] for test in graded.tests.values()} == {"failed"}
