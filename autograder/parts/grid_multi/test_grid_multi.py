"""Part VI: mazes with many goals."""

from autograder.golden import Golden
from autograder.judging.search.checks import expect_optimal_path_and_effort, expect_optimal_paths
from autograder.judging.search.diagnosis import best_first_search
from autograder.judging.states.comparing import expect_equality, expect_order
from autograder.judging.states.goal import expect_goal_test
from autograder.judging.states.heuristic import expect_heuristic, expect_heuristic_passed_on
from autograder.judging.states.moves import expect_neighbors
from autograder.judging.student import Student
from autograder.parts.grid_multi.checks import expect_cached_mst, expect_goals_left
from autograder.parts.grid_multi.mistakes import WRONG_HEURISTICS
from autograder.rubric import HIDDEN, QUICK, graded


@graded("VI.1", 2, QUICK, covers="GridState.get_neighbors")
def test_neighbors(student: Student, golden: Golden) -> None:
    """get_neighbors gives a state for each free cell beside this one."""
    for case in golden["states"]:
        expect_neighbors(student, case)


@graded("VI.2", 2, QUICK, covers="GridState.get_neighbors")
def test_goals_left(student: Student, golden: Golden) -> None:
    """Each neighbour has the goals that are left, without its own cell."""
    for case in golden["states"]:
        expect_goals_left(student, case)


@graded("VI.3", 1, QUICK, covers="GridState.is_goal")
def test_goal_test(student: Student, golden: Golden) -> None:
    """is_goal holds once every goal has been reached, and not before."""
    for case in golden["states"]:
        expect_goal_test(student, case)


@graded("VI.4", 2, QUICK, covers="GridState.__eq__")
def test_equality(student: Student, golden: Golden) -> None:
    """States are equal, and hash alike, when their cell and goals are the same."""
    for case in golden["equality"]:
        expect_equality(student, case)


@graded("VI.5", 3, QUICK, covers="GridState.compute_heuristic")
def test_heuristic(student: Student, golden: Golden) -> None:
    """h is the distance to the nearest goal plus the MST of the goals left."""
    for case in golden["states"]:
        expect_heuristic(student, case, WRONG_HEURISTICS)
        expect_heuristic_passed_on(student, case, WRONG_HEURISTICS)


@graded("VI.6", 2, QUICK)
def test_cache(student: Student, golden: Golden) -> None:
    """The MST is computed once for each set of goals."""
    for case in golden["cache"]:
        expect_cached_mst(student, case)


@graded("VI.7", 1, QUICK, covers="GridState.__lt__")
def test_order(student: Student, golden: Golden) -> None:
    """__lt__ puts lower f first, then lower tiebreak_idx."""
    for case in golden["order"]:
        expect_order(student, case)


@graded("VI.8", 3)
def test_paths(student: Student, golden: Golden) -> None:
    """Finds shortest paths that reach every goal."""
    expect_optimal_paths([best_first_search(student, case) for case in golden["problems"]])


@graded("VI.9", 3)
def test_effort(student: Student, golden: Golden) -> None:
    """Reaches every goal within the limit on expansions."""
    for case in golden["problems"]:
        expect_optimal_path_and_effort(best_first_search(student, case))


@graded("VI.10", 1, HIDDEN, QUICK)
def test_hidden_states(student: Student, golden: Golden) -> None:
    """Gives the right neighbours and h in a hidden maze."""
    for case in golden["states"]:
        expect_neighbors(student, case)
        expect_heuristic(student, case, WRONG_HEURISTICS)


@graded("VI.11", 5, HIDDEN)
def test_hidden_mazes(student: Student, golden: Golden) -> None:
    """Finds shortest paths through hidden mazes, within the limit."""
    for case in golden["problems"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
