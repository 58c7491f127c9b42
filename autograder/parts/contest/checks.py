"""Judging the h of a maze with many goals, replaying a tour, and the tiers of both."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypedDict

from autograder.api import (
    BelowTopTier,
    Case,
    Expected,
    Failure,
    HeuristicJudge,
    Job,
    Mistake,
    MultiGoalMaze,
    Student,
    expect_top_tier,
    must_expand,
)
from autograder.parts.contest import PART, Options
from autograder.parts.contest.problems import tour_fault

ILLEGAL_STEP = Mistake("tour_step_illegal", "the tour jumps, stands still, or enters a wall.")
GOAL_MISSED = Mistake("tour_misses_goal", "the tour ends while a goal is left.")
WRONG_START = Mistake("tour_wrong_start", "the first cell of the list is not maze.start.")
LONG = Mistake("tour_below_top_tier", "the tour is legal, but too long for the next tier.")

_PROBES = "autograder.parts.contest.probes"
SetScore = Callable[[float], None]


class ExpectedCosts(Expected):
    """All that it takes to count what A* must expand in a maze, with any h."""

    cost: int  # Of a cheapest path.
    baseline: int  # What A* must expand with the nearest goal plus the MST.
    # By the goals that are left: the g of each free cell, or -1 where no path leads to the state.
    costs: dict[str, list[int]]


class ExpectedTour(Expected):
    """What a tour of a maze is measured against."""

    recorded: int  # The length of the reference's tour.
    bound: int  # No tour is shorter.


class Tour(TypedDict, total=False):
    """The cells that short_tour returned, or what it returned `instead`."""

    cells: list[str]
    instead: str


def judge_heuristic(student: Student, cases: Sequence[Case], set_score: SetScore) -> None:
    """Sets a score from 0 to 1."""
    yours = baseline = 0
    for case in cases:
        maze, expect = MultiGoalMaze(case.problem["rows"]), ExpectedCosts.of(case)
        costs = {
            f"{position} {goals}": cost
            for goals, row in expect.costs.items()
            for position, cost in zip(maze.cells, row, strict=True)
            if cost >= 0
        }
        judge = HeuristicJudge(student, case.name, maze, partial(_heuristic_job, student, maze))
        yours += must_expand(costs, judge.consistent(list(costs)), expect.cost)
        baseline += expect.baseline
    limits = [int(round(tier * baseline, 6)) for tier in _options(student).heuristic_tiers]
    summary = f"h is consistent, and A* must expand {yours:,} states with it."
    with _scoring(set_score):
        expect_top_tier(student, yours, limits, summary)


def _heuristic_job(student: Student, maze: MultiGoalMaze, states: Sequence[str]) -> Job:
    return _job(student, "ask_heuristic", "make_heuristic", rows=maze.rows, states=list(states))


def tour_length(student: Student, case: Case) -> int:
    """The number of moves in the student's tour, if it is legal."""
    maze = MultiGoalMaze(case.problem["rows"])
    job = _job(student, "ask_tour", "short_tour", rows=maze.rows)
    answer = student.answer(job, Tour, f"Case: {case.name}")
    cells = answer.get("cells", [])
    if fault := tour_fault(maze, dict(answer)):
        mistake, drawn = _broken_rule(maze, cells), f"Case: {case.name}\n{maze.draw(cells)}"
        raise Failure(f"short_tour {fault}", drawn, mistake=mistake, signature="illegal tour")
    return len(cells) - 1


def _broken_rule(maze: MultiGoalMaze, cells: Sequence[str]) -> Mistake | None:
    if not cells or any(cell.startswith("<") for cell in cells):  # They are not cells at all.
        return None
    if cells[0] != maze.start:
        return WRONG_START
    return ILLEGAL_STEP if not all(map(maze.step_cost, cells, cells[1:])) else GOAL_MISSED


def judge_tours(student: Student, cases: Sequence[Case], set_score: SetScore) -> None:
    """Sets a score from 0 to 1."""
    yours = sum(tour_length(student, case) for case in cases)
    recorded = sum(ExpectedTour.of(case).recorded for case in cases)
    bound = sum(ExpectedTour.of(case).bound for case in cases)
    limits = [int(round(tier * recorded, 6)) for tier in _options(student).tour_tiers]
    tours = "The tour is legal, and has" if len(cases) == 1 else "The tours are legal, and have"
    summary = f"{tours} {yours:,} moves (proven lower bound: {bound:,})."
    with _scoring(set_score):
        expect_top_tier(student, yours, [None, *limits], summary, LONG)


@contextmanager
def _scoring(set_score: SetScore) -> Iterator[None]:
    """Set the share of the tiers that were reached."""
    try:
        yield
    except BelowTopTier as failure:
        set_score(failure.share)
        raise
    set_score(1)


def _options(student: Student) -> Options:
    options: Options = student.assignment.options(PART)
    return options


def _job(student: Student, probe: str, subject: str, **arguments: Any) -> Job:
    seconds = _options(student).seconds
    return Job(f"{_PROBES}:{probe}", ("contest",), subject, arguments, quiet_seconds=seconds)
