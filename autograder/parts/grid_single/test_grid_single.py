"""Part V: mazes with one goal."""

from autograder.golden import Golden
from autograder.judging.search.checks import expect_optimal_path_and_effort, expect_optimal_paths
from autograder.judging.search.diagnosis import best_first_search
from autograder.judging.states.comparing import expect_equality, expect_order
from autograder.judging.states.goal import expect_goal_test
from autograder.judging.states.heuristic import expect_heuristic, expect_heuristic_passed_on
from autograder.judging.states.moves import expect_neighbors
from autograder.judging.states.samples import expect_all
from autograder.judging.student import Student
from autograder.parts.grid_single.mistakes import WRONG_HEURISTICS
from autograder.rubric import HIDDEN, QUICK, graded


@graded("V.1", 2, QUICK, covers="SingleGoalGridState.get_neighbors")
def test_neighbors(student: Student, golden: Golden) -> None:
    """get_neighbors gives a state for each free cell beside this one."""
    for case in golden["states"]:
        expect_neighbors(student, case)


@graded("V.2", 1, QUICK, covers="SingleGoalGridState.is_goal")
def test_goal_test(student: Student, golden: Golden) -> None:
    """is_goal holds on the goal and nowhere else."""
    for case in golden["states"]:
        expect_goal_test(student, case)


@graded("V.3", 2, QUICK, covers="SingleGoalGridState.compute_heuristic")
def test_heuristic(student: Student, golden: Golden) -> None:
    """h is the Manhattan distance to the goal."""
    for case in golden["states"]:
        expect_heuristic(student, case, WRONG_HEURISTICS)
        expect_heuristic_passed_on(student, case, WRONG_HEURISTICS)


@graded("V.4", 2, QUICK, covers="SingleGoalGridState.__lt__, SingleGoalGridState.__eq__")
def test_order(student: Student, golden: Golden) -> None:
    """__lt__ puts lower f first, then lower tiebreak_idx; == and hash still work."""
    expect_all(student, (expect_order, golden["order"]), (expect_equality, golden["equality"]))


@graded("V.5", 2)
def test_paths(student: Student, golden: Golden) -> None:
    """Finds shortest paths through mazes."""
    expect_optimal_paths([best_first_search(student, case) for case in golden["problems"]])


@graded("V.6", 2)
def test_effort(student: Student, golden: Golden) -> None:
    """Solves mazes within the limit on expansions."""
    for case in golden["problems"]:
        expect_optimal_path_and_effort(best_first_search(student, case))


@graded("V.7", 1, HIDDEN, QUICK)
def test_hidden_states(student: Student, golden: Golden) -> None:
    """Gives the right neighbours and h in a hidden maze."""
    for case in golden["states"]:
        expect_neighbors(student, case)
        expect_heuristic(student, case, WRONG_HEURISTICS)


@graded("V.8", 3, HIDDEN)
def test_hidden_mazes(student: Student, golden: Golden) -> None:
    """Finds shortest paths through hidden mazes, within the limit."""
    for case in golden["problems"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
