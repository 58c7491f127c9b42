"""Proving or refuting that an h is consistent, replaying a tour, and the tiers of both.

No search runs here. A consistent h makes A* expand every state whose g + h is below the cheapest
cost, and the golden file has each state's g.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, TypedDict

import msgspec

from autograder.api import (
    Case,
    Expected,
    Failure,
    Job,
    Mistake,
    MultiGoalMaze,
    Student,
    show_number,
)
from autograder.parts.contest import PART, Options
from autograder.parts.contest.problems import tour_fault

NOT_ZERO = Mistake("h_not_zero_at_goal", "h does not give 0 for a state with no goals left.")
INCONSISTENT = Mistake(
    "h_inconsistent", "h falls faster than the cost is paid, so A* could miss the cheapest path."
)
CHANGES = Mistake("h_changes", "h depends on chance, or on what it was asked before.")
WEAK = Mistake("h_below_top_tier", "h keeps the rules, but it is too low for the next tier.")
ILLEGAL_STEP = Mistake("tour_step_illegal", "the tour jumps, stands still, or enters a wall.")
GOAL_MISSED = Mistake("tour_misses_goal", "the tour ends while a goal is left.")
WRONG_START = Mistake("tour_wrong_start", "the first cell of the list is not maze.start.")
LONG = Mistake("tour_below_top_tier", "the tour is legal, but too long for the next tier.")

_PROBES = "autograder.parts.contest.probes"
_TOLERANCE = 1e-9  # For the rounding of floats. It is too small to move a state past a tier.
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


class Answers(msgspec.Struct):
    """The student's h for each state, asked twice; or what was returned `instead` of an h."""

    first: list[float | str] = []
    again: list[float | str] = []
    instead: str = ""


class Tour(TypedDict, total=False):
    """The cells that short_tour returned, or what it returned `instead`."""

    cells: list[str]
    instead: str


def must_expand(costs: dict[str, int], h: dict[str, float], cheapest: int) -> int:
    return sum(cost + h[state] < cheapest - _TOLERANCE for state, cost in costs.items())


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
        h = _consistent_h(student, case.name, maze, list(costs))
        yours += must_expand(costs, h, expect.cost)
        baseline += expect.baseline
    limits = [int(round(tier * baseline, 6)) for tier in _options(student).heuristic_tiers]
    summary = f"h is consistent, and A* must expand {yours:,} states with it."
    _award(student, set_score, yours, limits, summary, WEAK)


def _consistent_h(
    student: Student, name: str, maze: MultiGoalMaze, states: list[str]
) -> dict[str, float]:
    """h of each state, if it keeps the rules. The states with the fewest goals come first."""

    def drawn(*shown: str) -> str:
        drawings = (maze.draw_state(state).splitlines() for state in shown)
        rows = list(zip_longest(*drawings, fillvalue=""))
        width = max(len(row[0]) for row in rows) + 4
        lines = ("".join(f"{line:{width}}" for line in row).rstrip() for row in rows)
        return "\n".join([f"Case: {name}", *lines])

    def failure(reason: str, *shown: str, mistake: Mistake | None = None) -> Failure:
        # The probe asks about its states forwards and then backwards, and the last calls are shown.
        alone = _job(student, "ask_heuristic", "make_heuristic", rows=maze.rows, states=shown[::-1])
        student.show_lines_of(None if mistake is CHANGES else alone, calls=len(shown))
        return Failure(reason, drawn(*shown), mistake=mistake)

    job = _job(student, "ask_heuristic", "make_heuristic", rows=maze.rows, states=states)
    reply, asked = student.ask(job), [maze.start_identity, *states, *states[::-1]]
    answers = student.read(job, reply, Answers, drawn(asked[min(reply.steps, len(asked) - 1)]))
    if answers.instead or not len(answers.first) == len(answers.again) == len(states):
        gave = answers.instead or "something that cannot be read"
        reason = f"make_heuristic returned {gave}; it should return a function h(cell, goals)."
        raise Failure(reason, signature=reason)
    h: dict[str, float] = {}
    for state, first, again in zip(states, answers.first, answers.again, strict=True):
        if isinstance(first, str):
            raise failure(f"h gave {first}; it should give a finite number.", state)
        if isinstance(again, str) or abs(first - again) > _TOLERANCE:
            reason = f"h gave {show_number(first)} for a state, and later {show_number(again)}."
            raise failure(reason, state, mistake=CHANGES)
        if maze.is_goal(state) and abs(first) > _TOLERANCE:
            reason = f"h is {show_number(first)} where no goal is left; it should be 0."
            raise failure(reason, state, mistake=NOT_ZERO)
        h[state] = first
    for state in (state for state in states if not maze.is_goal(state)):
        for after in maze.moves(state):
            if h[state] - h[after] > 1 + _TOLERANCE:
                fall = f"from {show_number(h[state])} (left) to {show_number(h[after])} (right)"
                reason = f"h is not consistent: it falls {fall} in one move, which costs 1."
                raise failure(reason, state, after, mistake=INCONSISTENT)
    return h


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
    _award(student, set_score, yours, [None, *limits], summary, LONG)


def _award(
    student: Student,
    set_score: SetScore,
    count: int,
    limits: Sequence[int | None],
    summary: str,
    below_top: Mistake,
) -> None:
    reached = sum(limit is None or count <= limit for limit in limits)
    set_score(reached / len(limits))
    standing = f"{summary} That reaches {reached} of the {len(limits)} tiers."
    if reached < len(limits):
        needs = ", ".join("any number" if limit is None else f"{limit:,}" for limit in limits)
        student.show_lines_of(None)  # No line is wrong.
        raise Failure(standing, f"The tiers allow at most: {needs}.", mistake=below_top)
    student.remarks.append(standing)


def _options(student: Student) -> Options:
    options: Options = student.assignment.options(PART)
    return options


def _job(student: Student, probe: str, subject: str, **arguments: Any) -> Job:
    seconds = _options(student).seconds
    return Job(f"{_PROBES}:{probe}", ("contest",), subject, arguments, quiet_seconds=seconds)
