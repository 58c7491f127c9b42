"""A mistake is charged once, and "follows from" is said only on proof."""

import sys

import pytest

from autograder.assignment import load_assignment
from autograder.grading import find_upload, grade
from autograder.judging.student import Student
from autograder.judging.time_shares import TimeShares
from autograder.probes.graph_state import graph_state_class
from autograder.probes.stand_ins import Derailed, follow_recording, record_steps
from autograder.problems import Graph
from autograder.rubric import read_rubric
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Fault, Job, Reply
from autograder.sandbox.session import Sandbox
from autograder.staff.catalogue import append, body, swap
from tests.support import ROOT
from tests.support.courses import Graded, copy_course, edit_settings, run, submission, write_files

ASTAR = "search.py best_first_search"
STACK = swap(ASTAR, "heapq.heappop(frontier)", "frontier.pop()")
ONE_ABS = body("state.py manhattan", "return abs(a[0] - b[0] + a[1] - b[1])")
NO_MST = swap(
    "state.py GridState.compute_heuristic", "nearest + self.mst_cache[self.goal]", "nearest"
)
slow = pytest.mark.slow


def charged(graded):
    return {test["tags"][0] for test in graded.tests.values() if test["score"] < test["max_score"]}


def outcomes(graded, outcome):
    return [id for id, test in graded.tests.items() if test["extra_data"]["outcome"] == outcome]


@slow
def test_a_second_mistake_is_charged_and_told_as_its_own(tmp_path):
    graded = Graded(submission(tmp_path / "work", STACK, NO_MST))
    assert charged(graded) == {"best_first", "grid_multi"}
    assert (
        "V.5" in outcomes(graded, "carried") and "Carried forward" in graded.tests["V.5"]["output"]
    )
    assert graded.tests["VI.5"]["extra_data"]["diagnosis"] == "h_without_mst"
    assert "VI.5" in graded.tests["VI.9"]["output"] and graded.tests["VI.9"]["score"] == 0


@slow
def test_a_hang_does_not_hide_a_second_mistake(tmp_path):
    hang = swap("search.py backtrack", "path.append(parent)", "pass")
    same_index = swap(
        "state.py EightPuzzleState.get_neighbors",
        "return neighbors",
        "for near in neighbors: near.tiebreak_idx = 0\n        return neighbors",
    )
    work, course = submission(tmp_path / "work", hang, same_index), tmp_path / "course"
    graded = Graded(work, cwd=copy_course(course, limits__stall_seconds=1))
    assert graded.tests["IV.8"]["extra_data"]["diagnosis"] == "shared_tiebreak_idx"


@slow
@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        (swap("search.py backtrack", "[::-1]", ""), ["II.1", "II.7", "III.1", "III.11"]),
        (
            swap(ASTAR, "(visited_states, state)", "(visited_states, state)[:-1]"),
            ["III.1", "III.11"],
        ),
        (body("search.py backtrack", "return 1 / 0"), ["II.1", "II.7", "III.1", "III.11"]),
        (body("search.py backtrack", "return []"), ["II.1", "II.7", "III.1", "III.11"]),
        (
            swap(ASTAR, "backtrack(visited_states, state)", "[s.state for s in visited_states]"),
            ["III.1", "III.11"],
        ),
    ],
)
def test_a_wrong_path_costs_only_the_tests_of_the_path(tmp_path, edit, lost):
    assert outcomes(Graded(submission(tmp_path / "work", edit)), "failed") == lost


@slow
@pytest.mark.parametrize(
    "code", ["raise NotImplementedError('TODO(III): it')", "starting_state.get_neighbors()"]
)
def test_right_states_with_no_search_lose_its_part_and_nothing_else(tmp_path, code):
    graded = Graded(submission(tmp_path / "work", body(ASTAR, code)))
    assert charged(graded) == {"best_first"} and graded.score == 77


@slow
def test_a_void_takes_no_point_from_another_part(tmp_path):
    course = copy_course(tmp_path / "course", "eight_puzzle", "grid_single", weights={"IV.1": 0})
    assert charged(Graded(submission(tmp_path / "work", ONE_ABS), cwd=course)) == {"eight_puzzle"}


@slow
def test_an_awarded_test_earns_its_points_and_the_report_says_so(tmp_path):
    course = copy_course(tmp_path / "course", "bfs", grading__award=["II.4"])
    none = swap("search.py breadth_first_search", "return []", "return None")
    graded = Graded(submission(tmp_path / "work", none), cwd=course)
    assert (graded.failed, outcomes(graded, "awarded"), graded.score) == (["II.7"], ["II.4"], 8)
    assert "Awarded to everyone by the course staff: II.4" in graded.results["output"]
    assert "returned None" in graded.tests["II.4"]["output"]


@slow
def test_a_mistake_that_only_a_later_part_shows_costs_one_small_test(tmp_path):
    hates_mazes = swap(ASTAR, "while frontier:", "while frontier and not MAZE(starting_state):")
    maze = append("search.py", "MAZE = lambda state: hasattr(state, 'maze_neighbors')")
    work = submission(tmp_path / "work", hates_mazes, maze)
    graded = Graded(work, "--parts", "best_first,grid_single")
    assert graded.failed == ["III.10"] and graded.score == 39
    assert "V.5 fails with your best_first_search" in graded.tests["III.10"]["output"]
    assert graded.tests["V.5"]["extra_data"]["follows"] == "III.10"


@slow
def test_a_forged_count_earns_what_the_honest_one_does(tmp_path):
    forged = [
        append("state.py", "GridState.moves = GridState.get_neighbors"),
        append("state.py", "GridState.moves = FunctionType(GridState.moves.__code__, globals())"),
        swap("state.py", "import count", "import count\nfrom types import FunctionType"),
        swap(ASTAR, "state.get_neighbors()", "getattr(state, 'moves', state.get_neighbors)()"),
        swap(
            ASTAR, "return backtrack(visited_states, state)", "return walked(visited_states, state)"
        ),
        append(
            "search.py",
            """
            def walked(visited_states, goal):
                path = backtrack(visited_states, goal)
                for state in path if hasattr(goal, "moves") else []:
                    state.get_neighbors()
                return path
            """,
        ),
    ]
    # Work that is not counted looks like a hang, and that is not what this test is about.
    course = copy_course(tmp_path / "course", "best_first", "grid_multi", limits__stall_seconds=60)
    graded = Graded(submission(tmp_path / "work", NO_MST, *forged), cwd=course)
    assert graded.failed == ["VI.5", "VI.9", "VI.10", "VI.11"]


@slow
@pytest.mark.parametrize("search", [[], [body(ASTAR, "return []")]])
def test_wrong_states_score_alike_whatever_the_search(tmp_path, search):
    """With a right A*, this h finds cheapest paths by luck."""
    blank = swap("state.py EightPuzzleState.compute_heuristic", "tile != 0", "True")
    graded = Graded(
        submission(tmp_path / "work", blank, *search), "--parts", "best_first,eight_puzzle"
    )
    lost = [id for id in graded.failed if id.startswith("IV.")]
    assert lost == ["IV.4", "IV.6", "IV.7", "IV.8", "IV.9", "IV.10", "IV.11"]


OWN_TESTS = """
import unittest

from autograder.api import SingleGoalMaze, find_path, graded

MAZE = ["P%.", "   "]


@graded("V.9", 2)
def test_detour(student):
    assert find_path(student, SingleGoalMaze(MAZE))[4] == "(0, 2)"


class TestInAClass(unittest.TestCase):
    @graded("V.10", 2)
    def test_detour(self):
        self.assertEqual(len(find_path(self.student, SingleGoalMaze(MAZE))), 5)
"""


@slow
@pytest.mark.parametrize(
    ("edit", "outcome"),
    [
        (swap("search.py backtrack", "[::-1]", "[-2::-1]"), "carried"),
        (body(ASTAR, "return []"), "carried"),
        (body("state.py SingleGoalGridState.get_neighbors", "return []"), None),
    ],
)
def test_a_courses_own_test_is_judged_on_its_own_part(tmp_path, edit, outcome):
    course = copy_course(tmp_path / "course", "best_first", "grid_single")
    write_files(course, {"parts/grid_single/test_ours.py": OWN_TESTS})
    graded = Graded(submission(tmp_path / "work", edit), cwd=course)
    for id in "V.9", "V.10":
        assert (graded.tests[id]["score"] > 0) == bool(outcome)
        assert id in outcomes(graded, outcome) if outcome else id in graded.failed


@slow
def test_an_unwritten_manhattan_costs_part_iv_alone(tmp_path):
    unwritten = body("state.py manhattan", "raise NotImplementedError('TODO(IV): manhattan')")
    assert charged(Graded(submission(tmp_path / "work", unwritten))) == {"eight_puzzle"}


@slow
@pytest.mark.parametrize(
    "change", [{"grading__carry_forward": False}, {"parts__eight_puzzle__points": 0}]
)
def test_nothing_is_carried_if_it_is_off_or_would_be_free(tmp_path, change):
    course = copy_course(tmp_path / "course", "eight_puzzle", "grid_single")
    edit_settings(course, **change)
    graded = Graded(submission(tmp_path / "work", ONE_ABS), cwd=course)
    assert graded.tests["V.3"]["score"] == 0
    assert graded.tests["V.3"]["extra_data"]["follows"] == "IV.1"


@slow
def test_it_warns_when_the_first_fix_will_break_something(tmp_path):
    negated = body("state.py manhattan", "return -abs(a[0] - b[0]) - abs(a[1] - b[1])")
    made_up_for = swap("state.py", "distance += manhattan", "distance -= manhattan")
    graded = Graded(submission(tmp_path / "work", negated, made_up_for), "--parts", "eight_puzzle")
    assert "Take care: IV.4 passes now" in graded.results["output"]


@slow
def test_check_and_pytest_point_to_the_thing_to_fix(tmp_path):
    work = submission(tmp_path / "work", STACK)
    checked = run([sys.executable, "main.py", "--code", work, "--check", "V"], ROOT, status=1)
    assert "fix III." in checked
    command = "autograder/parts/grid_single", "-k", "paths", f"--submission={work}"
    tested = run([sys.executable, "-m", "pytest", "-pno:cacheprovider", *command], ROOT, status=1)
    assert "passes with a right best_first_search in place of yours" in tested


@slow
def test_an_alias_of_get_neighbors_is_counted(tmp_path):
    edits = [
        append("state.py", "SingleGoalGridState.expand = SingleGoalGridState.get_neighbors"),
        swap(ASTAR, "state.get_neighbors()", "getattr(state, 'expand', state.get_neighbors)()"),
    ]
    aliased = Graded(submission(tmp_path / "aliased", *edits), "--parts", "grid_single")
    plain = Graded(submission(tmp_path / "plain"), "--parts", "grid_single")
    assert aliased.tests["V.6"] == plain.tests["V.6"] and aliased.score == 15


@slow
def test_too_few_expansions_are_flagged_for_the_staff_alone(tmp_path):
    entries = load_assignment(ROOT, "grid_single").parts[0].module("staff.catalogue").ENTRIES
    [informed] = [entry for entry in entries if entry.name == "h is the true distance"]
    graded = Graded(submission(tmp_path / "work", *informed.edits), "--parts", "grid_single")
    flags = [flag for test in graded.tests.values() for flag in test["extra_data"].get("flags", [])]
    assert flags and "has to expand" not in "".join(
        test["output"] for test in graded.tests.values()
    )


@slow
@pytest.mark.parametrize(
    ("search", "part"), [("breadth_first_search", "bfs"), ("best_first_search", "best_first")]
)
def test_a_slow_wrong_part_costs_no_other_part(tmp_path, search, part):
    course = copy_course(tmp_path / "course", "bfs", "best_first", "grid_single")
    edit_settings(course, limits__run_seconds=24)
    crawl = "__import__('time').sleep(0.3)\n        if state.is_goal():"
    graded = Graded(
        submission(tmp_path / "work", swap(f"search.py {search}", "if state.is_goal():", crawl)),
        cwd=course,
    )
    assert charged(graded) == {part}


def test_a_part_passes_on_the_time_that_it_leaves():
    tests = read_rubric(load_assignment(ROOT, "bfs,best_first"))
    shares, first = TimeShares(tests, 100), next(t for t in tests if t.part.id == "best_first")
    assert shares.allowance(tests[0], 100) == 36  # A tenth of the time is for explaining.
    for test in tests[: tests.index(first)]:
        shares.charge(test, 1, allowance=36)
    assert shares.allowance(first, 92) == 73  # All but that, and its own hidden tests' share.


def test_a_mistake_takes_no_time_from_a_search_that_does_not_use_it(tmp_path, monkeypatch):
    course = copy_course(tmp_path / "course", "bfs", "best_first")
    edit_settings(course, limits__run_seconds=10_000)
    assignment, seconds, real_run = load_assignment(course), [], Sandbox.run

    def timed(sandbox, job, deadline, same_test):
        if job.subject == "best_first_search":
            seconds.append(deadline - clock())
        return real_run(sandbox, job, deadline, same_test)

    monkeypatch.setattr(Sandbox, "run", timed)
    depth_first = swap("search.py breadth_first_search", "frontier.popleft()", "frontier.pop()")
    report = grade(assignment, find_upload(assignment, submission(tmp_path / "work", depth_first)))
    assert {result.part for result in report.results if not result.is_fine} == {"bfs"}
    assert min(seconds) > 7000  # Of the 8,000 that are not kept for the hidden tests.


@pytest.mark.parametrize(("later_seconds", "tries"), [(50, 1), (500, 2)])
def test_a_job_that_ran_out_of_time_is_tried_again_only_with_more(later_seconds, tries):
    deadlines = []

    def out_of_time(job, deadline, same_test):
        deadlines.append(deadline)
        return Reply(fault=Fault("deadline"))

    student = Student(None, out_of_time, {})
    for seconds in 100, later_seconds:
        student.begin_test(clock() + seconds)
        for _ in range(2):
            assert student.ask(Job("probe", ("search",), "solve")).fault.kind == "deadline"
    assert len(deadlines) == tries


def test_the_recorded_search_sees_a_tie_with_a_sibling_that_it_never_takes():
    def follow(*routes):
        graph = Graph(routes, "S", ["G"], {})
        start = graph.start_state(graph_state_class(graph, lambda state: None))
        steps = record_steps([(0, "G")])
        path = follow_recording(None, graph, start, steps, 1, is_whole=False, check_ties=True)
        return [state.state for state in path]

    assert follow("S -1-> G", "S -1-> B") == ["S", "G"]
    with pytest.raises(Derailed, match="G does not come before B"):
        follow("S -1-> B", "S -1-> G")
