"""What grading produces: plain records, which `autograder.report` renders."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "failed", "carried", "awarded", "skipped", "not_run", "grader_error"]

PRINTED = "Your code printed:"  # In an output, this heads the last block.


@dataclass(frozen=True)
class LeaderboardEntry:
    name: str
    value: float | str
    order: str  # "asc" or "desc"


@dataclass(frozen=True)
class GradedResult:
    """The verdict of one test."""

    id: str  # Stable, such as "III.4".
    part: str
    title: str
    points: float
    hidden: bool
    status: Status
    output: str = ""  # Plain text for the student. It may quote what their code printed.
    diagnosis: str | None = None  # The stable id of the likely mistake.
    cause: str | None = None  # That mistake in words.
    follows: str | None = None  # The id of the failure that a stand-in showed it to follow from.
    same_as: str | None = None  # The id of the failure that already tells of the same mistake.
    flags: tuple[str, ...] = ()  # For the staff alone.
    lines: tuple[str, ...] = ()  # The student's own that the output shows, such as "search.py:44".
    credit: float = 0  # The share of its points that it earns although it failed.
    tags: tuple[str, ...] = ()
    visibility: str | None = None  # Its own, which beats grading.hidden_visibility.
    leaderboard: LeaderboardEntry | None = None
    extra_credit: bool = False  # Its points are outside the total.
    follows_all: tuple[str, ...] = ()  # `follows`, and any others that must be fixed with it.
    fault: str | None = None  # What ended the student's code, such as "exception" or "stalled".

    @property
    def is_fine(self) -> bool:
        """Has it cost nothing?"""
        return self.status in ("passed", "carried", "awarded", "skipped")

    @property
    def brief(self) -> str:
        """Its output, or for a test that passed one line of it: a note, else the largest case."""
        if self.status != "passed":
            return self.output
        lines = self.output.partition(PRINTED)[0].splitlines()
        return next((line for line in lines if line.startswith("Note")), "".join(lines[-1:]))

    @property
    def root(self) -> str | None:
        """The test to fix instead of this one."""
        return self.follows or self.same_as

    @property
    def score(self) -> float:
        if self.is_fine:
            return self.points
        # Rounded down, so that rounding never gives a failed test all its points.
        return math.floor(round(self.points * self.credit * 100, 6)) / 100


@dataclass(frozen=True)
class Report:
    """The verdicts on one submission, in the order of the rubric."""

    title: str
    version: str
    part_titles: dict[str, str]  # By part id, such as "Part II: Breadth-first search".
    results: tuple[GradedResult, ...]
    notes: tuple[str, ...] = ()  # For the student, such as which files were graded.
    seconds: float = 0.0
    host_notes: tuple[str, ...] = ()  # For the staff: what this machine does not enforce.
    # How the student's code was stopped, where the machine can be to blame: "deadline", "stalled"
    # or "crash". Another run may then give another score.
    stops: tuple[str, ...] = ()
    may_differ: tuple[str, ...] = ()  # Why Gradescope may give another score than this Python.

    @property
    def score(self) -> float:
        return total(result.score for result in self.results)

    @property
    def points(self) -> float:
        """What the score is out of. With extra credit, the score may be higher."""
        return total(result.points for result in self.results if not result.extra_credit)

    @property
    def extra_points(self) -> float:
        return total(result.points for result in self.results if result.extra_credit)

    def of_part(self, part: str) -> list[GradedResult]:
        return [result for result in self.results if result.part == part]


def total(points: Iterable[float]) -> float:
    """Add up points, which are whole hundredths, without floating-point dust."""
    return round(sum(points, 0.0), 2)
