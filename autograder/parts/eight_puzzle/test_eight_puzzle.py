"""Part IV: the 8-puzzle."""

from autograder.golden import Golden
from autograder.judging.search.checks import expect_optimal_path_and_effort, expect_optimal_paths
from autograder.judging.search.diagnosis import best_first_search
from autograder.judging.search.tie_order import expect_tie_order
from autograder.judging.states.comparing import expect_equality, expect_order
from autograder.judging.states.goal import expect_goal_test
from autograder.judging.states.heuristic import expect_heuristic, expect_heuristic_passed_on
from autograder.judging.states.samples import expect_all, expect_each
from autograder.judging.student import Student
from autograder.parts.eight_puzzle.checks import (
    expect_manhattan,
    expect_slide_order,
    expect_slides,
)
from autograder.parts.eight_puzzle.mistakes import WRONG_HEURISTICS
from autograder.rubric import HIDDEN, QUICK, graded


@graded("IV.1", 2, QUICK, covers="manhattan")
def test_manhattan(student: Student, golden: Golden) -> None:
    """manhattan gives the number of steps between two cells."""
    for case in golden["manhattan"]:
        expect_manhattan(student, case)


@graded("IV.2", 3, QUICK, covers="EightPuzzleState.get_neighbors, EightPuzzleState.is_goal")
def test_neighbors(student: Student, golden: Golden) -> None:
    """get_neighbors makes each legal move on a new board; is_goal still works."""
    expect_each(student, golden["states"], expect_slides, expect_goal_test)


@graded("IV.3", 1, QUICK, covers="EightPuzzleState.get_neighbors")
def test_move_order(student: Student, golden: Golden) -> None:
    """Neighbours are created in the order below, left, above, right."""
    for case in golden["states"]:
        expect_slide_order(student, case)


@graded("IV.4", 3, QUICK, covers="EightPuzzleState.compute_heuristic")
def test_heuristic(student: Student, golden: Golden) -> None:
    """h is the sum of the tiles' Manhattan distances."""
    for case in golden["states"]:
        expect_heuristic(student, case, WRONG_HEURISTICS)
        expect_heuristic_passed_on(student, case, WRONG_HEURISTICS)


@graded("IV.5", 2, QUICK, covers="EightPuzzleState.__lt__, EightPuzzleState.__eq__")
def test_order(student: Student, golden: Golden) -> None:
    """__lt__ puts lower f first, then lower tiebreak_idx; == and hash still work."""
    expect_all(student, (expect_order, golden["order"]), (expect_equality, golden["equality"]))


@graded("IV.6", 3)
def test_paths(student: Student, golden: Golden) -> None:
    """Solves puzzles in the fewest moves."""
    expect_optimal_paths([best_first_search(student, case) for case in golden["problems"]])


@graded("IV.7", 2)
def test_effort(student: Student, golden: Golden) -> None:
    """Solves puzzles within the limit on expansions."""
    for case in golden["problems"]:
        expect_optimal_path_and_effort(best_first_search(student, case))


@graded("IV.8", 3)
def test_tie_order(student: Student, golden: Golden) -> None:
    """Breaks ties as the handout says, and so expands states in one exact order."""
    for case in golden["tie_order"]:
        expect_tie_order(best_first_search(student, case))


@graded("IV.9", 1, HIDDEN, QUICK)
def test_hidden_states(student: Student, golden: Golden) -> None:
    """Gives the right neighbours and h for hidden boards."""
    for case in golden["states"]:
        expect_slides(student, case)
        expect_heuristic(student, case, WRONG_HEURISTICS)


@graded("IV.10", 3, HIDDEN)
def test_hidden_puzzles(student: Student, golden: Golden) -> None:
    """Solves hidden puzzles in the fewest moves, within the limit."""
    for case in golden["problems"]:
        expect_optimal_path_and_effort(best_first_search(student, case))


@graded("IV.11", 2, HIDDEN)
def test_hidden_tie_order(student: Student, golden: Golden) -> None:
    """Breaks ties as the handout says on hidden puzzles."""
    for case in golden["tie_order"]:
        expect_tie_order(best_first_search(student, case))
