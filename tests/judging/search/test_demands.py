"""The graphs that are as demanding as the assignment."""

import pytest

from autograder.judging.search.demands import LONG, WIDE, large_case
from autograder.judging.search.diagnosis import best_first_search, breadth_first_search
from autograder.judging.search.run import ExpectedSearch
from autograder.judging.search.trace import TraceJudge
from autograder.problems import MultiGoalMaze, Puzzle
from autograder.staff.catalogue import swap
from autograder.staff.models import Model
from autograder.staff.solver import solve
from tests.support.courses import Graded, copy_course, submission

BFS = "search.py breadth_first_search"


@pytest.mark.parametrize("graph", [LONG, WIDE])
@pytest.mark.parametrize("search", [breadth_first_search, best_first_search])
def test_what_is_expected_on_a_large_graph_is_what_the_solver_finds(graph, search):
    expect = ExpectedSearch.of(large_case(graph, search))
    solved = solve(Model(graph), "steps" if search.counts_steps else "heuristic")
    assert (expect.path, expect.cost) == (solved.path, solved.cost)
    assert (expect.must, expect.may) == (solved.must, len(solved.may))


def test_the_graphs_have_the_sizes_that_the_handout_states():
    assert len(LONG.best_path) - 1 == 500
    seen, widest = {"0"}, 0
    for expanded in range(1, WIDE.size + 1):
        seen |= WIDE.moves(str(expanded - 1)).keys()
        widest = max(widest, len(seen) - expanded)
    assert (WIDE.size, widest) == (12_000, 8_000)


@pytest.mark.parametrize(
    ("problem", "cost"), [(Puzzle("142305678"), 2), (MultiGoalMaze([". P  ."]), 7)]
)
def test_the_judge_of_traces_can_end_a_run_rightly(problem, cost):
    path = TraceJudge(problem, by_steps=False).right_ending(1000)
    assert problem.path_fault(path) is None and problem.path_cost(path) == cost
    assert TraceJudge(problem, by_steps=False).right_ending(1) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("deque([starting_state])", "deque([starting_state], 5000)", ["II.4", "II.7"]),
        ("not in visited_states:", "not in visited_states and steps < 400:", ["II.4", "II.7"]),
        ("not in visited_states:", "not in list(visited_states):", []),
    ],
)
def test_a_limit_fails_but_a_slow_search_does_not(tmp_path, old, new, lost):
    course = copy_course(tmp_path / "course", "bfs", limits__run_seconds=100)
    graded = Graded(submission(tmp_path / "work", swap(BFS, old, new)), cwd=course)
    assert graded.failed == lost
