"""An h that students design: is it consistent, and how much work does it save A*?

The student's search plays no part. A consistent h makes A* expand every state whose g + h is below
the cheapest cost, and the golden file has each state's g.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.student import Student
from autograder.probes.designed import SECOND_COST
from autograder.problems import Problem
from autograder.problems.base import side_by_side
from autograder.sandbox.job import Job
from autograder.shared_mistakes import H_INCLUDES_G

NOT_ZERO = Mistake("h_not_zero_at_goal", "h does not give 0 where the problem is solved.")
INCONSISTENT = Mistake(
    "h_inconsistent",
    "in one move, h falls by more than the move costs, so A* could miss the cheapest path.",
)
CHANGES = Mistake(
    "h_changes", "h depends on chance, on the cost so far, or on what it was asked before."
)
WEAK = Mistake("h_below_top_tier", "h follows the rules, but it is too low for the next tier.")

TOLERANCE = 1e-9  # For the rounding of floats. It is too small to move a state past a tier.


class BelowTopTier(Failure):
    """The answer keeps the rules, and earns this `share` of its test."""

    share = 0.0


class _Answers(msgspec.Struct):
    """The student's h for each state, asked twice; or what was returned `instead` of an h."""

    first: list[float | str] = []
    again: list[float | str] = []
    instead: str = ""


@dataclass(frozen=True)
class HeuristicJudge:
    """Asks for a student's h in the states of one problem."""

    student: Student
    name: str  # Of the case.
    problem: Problem
    job: Callable[[Sequence[str]], Job]  # For these states. Its probe returns `ask_twice`.
    called: str = "h"  # In messages.

    def values(self, states: Sequence[str], zero_at_goal: bool = True) -> dict[str, float]:
        """h of each state, if it is a number that stays the same. It is infinite at a dead end."""
        job = self.job(states)
        reply, asked = self.student.ask(job), [self.problem.start_identity, *states, *states[::-1]]
        last = self._drawn(asked[min(reply.steps, len(asked) - 1)])
        answers = self.student.read(job, reply, _Answers, last)
        if answers.instead or not len(answers.first) == len(answers.again) == len(states):
            reason = f"{job.subject} returned {answers.instead or 'something that cannot be read'}."
            raise Failure(reason, signature=reason)
        h: dict[str, float] = {}
        for state, *both in zip(states, answers.first, answers.again, strict=True):
            first, again = (math.inf if value == "inf" else value for value in both)
            if isinstance(first, str):
                raise self._failure(f"gave {first}; it should give a number.", state)
            if isinstance(again, str) or abs(first - again) > TOLERANCE:
                did = f"gave {show_number(first)} for a state, and later {show_number(again)}."
                adds_g = not isinstance(again, str) and math.isclose(again - first, SECOND_COST)
                raise self._failure(did, state, mistake=H_INCLUDES_G if adds_g else CHANGES)
            if zero_at_goal and abs(first) > TOLERANCE and self.problem.is_goal(state):
                did = f"is {show_number(first)} where the problem is solved; it should be 0."
                raise self._failure(did, state, mistake=NOT_ZERO)
            h[state] = first
        return h

    def consistent(self, states: Sequence[str]) -> dict[str, float]:
        """The same, if no move between two of these states lowers h by more than it costs."""
        h = self.values(states)
        for state in (state for state in states if not self.problem.is_goal(state)):
            for after, cost in (self.problem.moves(state) or {}).items():
                if after in h and h[state] - h[after] > cost + TOLERANCE:
                    high, low, paid = map(show_number, (h[state], h[after], cost))
                    fall = f"from {high} to {low} in one move, which costs {paid}"
                    did = f"is not consistent: it falls {fall}."
                    raise self._failure(did, state, after, mistake=INCONSISTENT)
        return h

    def _failure(self, did: str, *shown: str, mistake: Mistake | None = None) -> Failure:
        # The probe asks about its states forwards and then backwards, and the last calls are shown.
        alone = self.job(shown[::-1])
        self.student.show_lines_of(None if mistake is CHANGES else alone, calls=len(shown))
        signature = f"{alone.subject} {mistake.id if mistake else did}"
        reason = f"{self.called} {did}"
        return Failure(reason, self._drawn(*shown), mistake=mistake, signature=signature)

    def _drawn(self, *states: str) -> str:
        drawings = [self.problem.draw_state(state) or state for state in states]
        captions = ["before", "after"] if len(states) == 2 else []
        return f"Case: {self.name}\n{side_by_side(drawings, captions, in_a_row=2)}"


def must_expand(costs: Mapping[str, float], h: Mapping[str, float], cheapest: float) -> int:
    """How many of these states A* expands with a consistent h, however it breaks ties."""
    return sum(cost + h[state] < cheapest - TOLERANCE for state, cost in costs.items())


def is_only_below_top_tier(failure: Failure | None) -> bool:
    """If so, nothing is wrong, and a debugger has no mistake to find."""
    return isinstance(failure, BelowTopTier) and not failure.also


def expect_top_tier(
    student: Student,
    count: int,
    limits: Sequence[int | None],
    summary: str,
    below_top: Mistake = WEAK,
) -> None:
    """Each limit that the count keeps is a tier, and each tier an equal share of the test."""
    reached = sum(limit is None or count <= limit for limit in limits)
    standing = f"{summary} That reaches {reached} of the {len(limits)} tiers."
    if reached < len(limits):
        needs = ", ".join("any number" if limit is None else f"{limit:,}" for limit in limits)
        student.show_lines_of(None)  # No line is wrong.
        failure = BelowTopTier(standing, f"The tiers allow at most: {needs}.", mistake=below_top)
        failure.share = reached / len(limits)
        raise failure
    student.remarks.append(standing)
