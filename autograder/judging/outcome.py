"""How a test ended, before it is written up for the student."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from numbers import Real

from autograder.judging.failure import Failure
from autograder.pieces import Piece
from autograder.results import LeaderboardEntry, Status
from autograder.rubric import RubricItem
from autograder.sandbox.job import Job

# A test ends as the worst of its cases does.
_WORST_FIRST: list[Status] = ["grader_error", "failed", "not_run", "carried", "passed", "skipped"]


@dataclass(frozen=True)
class Outcome:
    """Of a test, or of one attempt at it."""

    status: Status
    failure: Failure | None = None
    remarks: Sequence[str] = ()
    printed: str = ""
    job: Job | None = None  # The last one that the test asked for: the one that failed, if any did.
    credit: float | None = None  # From 0 to 1, if the test gave partial credit.
    leaderboard: LeaderboardEntry | None = None
    flags: Sequence[str] = ()
    ran_out_of_time: bool = False
    uses: tuple[Piece, ...] = ()  # The pieces that it came to, and that have a stand-in.
    # Those of them whose stand-in is a right function. That of a search only imitates one.
    replaceable: tuple[Piece, ...] = ()
    doubted: tuple[Piece, ...] = ()  # Its pass may be luck, which the stand-ins for these can tell.
    needed: tuple[Piece, ...] = ()  # It was carried forward because of these.
    # The rest only explains.
    mended_by: tuple[Piece, ...] = ()  # It passes with stand-ins for these.
    makes_up_for: tuple[Piece, ...] = ()  # It passes, but fails with stand-ins for these.
    roots: tuple[str, ...] = ()  # The ids of the tests that those pieces fail.

    @property
    def is_loss(self) -> bool:
        """Has the student's code lost this test?"""
        return self.status in ("failed", "not_run")


Rerun = Callable[[Collection[Piece]], Outcome]  # Runs a test again, with stand-ins for these.


def with_score(test: RubricItem, outcome: Outcome, score: object, value: object) -> Outcome:
    """Apply what the test told `set_score` and `set_leaderboard_value`, and its `hide_errors`."""
    if score is not None:
        credit = min(max(_finite(score) / test.weight, 0), 1) if test.weight else 1
        failure = outcome.failure
        if failure and credit == 1:
            credit = 0  # Its failure takes back the claim that all was right.
        elif not failure and credit < 1:
            failure = Failure(f"It earned {credit:.0%} of the points of this test.")
        status: Status = "failed" if failure else "passed"
        outcome = replace(outcome, status=status, failure=failure, credit=credit)
    if test.leaderboard and value is not None and (outcome.credit or not outcome.failure):
        if test.hidden:  # Gradescope shows a leaderboard to everyone at once.
            remark = "A hidden test puts nothing on the leaderboard."
            outcome = replace(outcome, remarks=[*outcome.remarks, remark])
        else:
            name, order = test.leaderboard
            entry = LeaderboardEntry(
                name, value if isinstance(value, str) else _finite(value), order
            )
            outcome = replace(outcome, leaderboard=entry)
    if test.error_text is not None:
        failure = outcome.failure and Failure(str(test.error_text), stands_alone=True)
        outcome = replace(outcome, failure=failure, remarks=(), printed="")
    return outcome


def _finite(value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"the test gave {value!r} where a finite number belongs")
    return value if isinstance(value, int) else float(value)


def combine(outcomes: Sequence[Outcome], of_one_case: bool = False) -> Outcome:
    """The outcome of a test from those of its cases, or of a case from those of its steps."""
    worst = min(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.status))
    if of_one_case or worst.status == "skipped":
        return worst
    ran = [outcome for outcome in outcomes if outcome.status != "skipped"]
    credit = None
    if any(outcome.credit is not None for outcome in ran):
        credit = sum(
            outcome.credit or outcome.status in ("passed", "carried") for outcome in ran
        ) / len(ran)
    remarks = [remark for outcome in ran for remark in outcome.remarks]
    flags = [flag for outcome in ran for flag in outcome.flags]
    return replace(worst, remarks=remarks, credit=credit, flags=flags)
