"""Part C: the contest."""
# mypy: allow-untyped-decorators

from collections.abc import Callable

from gradescope_utils.autograder_utils.decorators import leaderboard, number, partial_credit, tags

from autograder.api import HIDDEN, Golden, Student
from autograder.parts.contest.checks import ExpectedTour, judge_heuristic, judge_tours, tour_length

Setter = Callable[[float], None]


@number("C.1")
@partial_credit(1)
def test_heuristic(student: Student, golden: Golden, set_score: Setter) -> None:
    """Your h is consistent, is 0 at the goal, and leaves A* little to expand."""
    judge_heuristic(student, golden["small"], set_score)


@number("C.2")
@partial_credit(1)
@leaderboard("Tour length", "asc")
def test_tour(
    student: Student, golden: Golden, set_score: Setter, set_leaderboard_value: Setter
) -> None:
    """Your tour is legal and short."""
    set_leaderboard_value(tour_length(student, golden["large"][0]))
    judge_tours(student, golden["large"], set_score)


@number("C.3")
@leaderboard("Proven lower bound", "asc")
def test_lower_bound(student: Student, golden: Golden, set_leaderboard_value: Setter) -> None:
    """A legal tour goes on the leaderboard, beside a proven lower bound."""
    case = golden["large"][0]
    length, bound = tour_length(student, case), ExpectedTour.of(case).bound
    set_leaderboard_value(bound)
    student.remarks.append(f"{case.name}: {length} moves, and the lower bound is {bound}.")


@number("C.4")
@tags(HIDDEN)
@partial_credit(1)
def test_hidden_heuristic(student: Student, golden: Golden, set_score: Setter) -> None:
    """Your h does the same in hidden mazes."""
    judge_heuristic(student, golden["small"], set_score)


@number("C.5")
@tags(HIDDEN)
@partial_credit(1)
def test_hidden_tours(student: Student, golden: Golden, set_score: Setter) -> None:
    """Your tours of hidden mazes are legal and short."""
    judge_tours(student, golden["large"], set_score)
