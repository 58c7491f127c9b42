"""The records that every form of input is read into: who handed in what, and what it scored."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

TestScore = tuple[str, float]


class Marks(msgspec.Struct, frozen=True, omit_defaults=True):
    """A grade in brief. One is held for every student, so it is kept small."""

    total: float  # After any late penalty, and before any adjustment.
    tests: tuple[TestScore, ...] = ()  # By test id; empty where only the total is known.
    late_percent: float = 0
    partial: tuple[str, ...] = ()  # The tests that failed, but earned some of their points.
    awarded: tuple[str, ...] = ()  # The tests that failed, but whose points everyone gets.
    work: str = ""  # A digest of the graded files, where it is known.

    def has_failed(self, test: str) -> bool:
        return test in self.partial or ((test, 0) in self.tests and test not in self.awarded)


def part_number(test_id: str) -> str:
    """Such as "III", of "III.4"."""
    return test_id.partition(".")[0]


def make_marks(total: float, tests: Iterable[TestScore], **details: Any) -> Marks:
    return Marks(total, tuple(map(_shared, tests)), **details)


def compacted(marks: Marks | None) -> Marks | None:
    return marks and msgspec.structs.replace(marks, tests=tuple(map(_shared, marks.tests)))


def highest(*candidates: Marks | None) -> Marks | None:
    """The one with the highest total; on a tie, the first."""
    return max(filter(None, candidates), key=lambda marks: marks.total, default=None)


@functools.cache
def _shared(score: TestScore) -> TestScore:
    """A class has few distinct scores on each test, so its students can share the objects."""
    return score


@dataclass(frozen=True, slots=True)
class StudentDetails:
    name: str
    sid: str = ""
    email: str = ""
    canvas_id: str = ""

    def completed_by(self, older: "StudentDetails") -> "StudentDetails":
        """With the ids that only the older record has."""
        return StudentDetails(
            self.name or older.name,
            self.sid or older.sid,
            # A Canvas login does not take the place of an email.
            self.email if "@" in self.email or not older.email else older.email,
            self.canvas_id or older.canvas_id,
        )

    def __str__(self) -> str:
        known_by = self.sid or self.canvas_id or self.email
        return f"{self.name} ({known_by})" if known_by else self.name


@dataclass(frozen=True, slots=True)
class Submission:
    label: str  # Its name in the input, such as "submission_1001".
    students: tuple[StudentDetails, ...]  # Several for a group.
    paths: tuple[Path, ...] = ()  # Its folder or archive, or its loose files; none if nothing came.
    names: tuple[str, ...] = ()  # In a download: what the student called each.
    earlier: Marks | None = None  # What the export says that it scored.
    earlier_out_of: float | None = None
    submitted: datetime | None = None
    days_late: int | None = None  # None where the input does not say.
    late_percent: float = 0
    # If it is late and an earlier attempt scored more on Gradescope: that score, and its time.
    better_attempt: tuple[float, datetime] | None = None
    is_late_in_canvas: bool = False  # Canvas then applies its own late policy.
    is_over_the_limit: bool = False  # Gradescope refused it, so `earlier` is what counts.
    is_guess: bool = False  # Its name could also be read as another student's.
    note: str = ""
    doubt: str = ""  # What a person has to check about it.
    fault: str = ""  # Why it cannot be graded, through no fault of the student's.


@dataclass
class Classwork:
    form: str  # In words, such as "a Canvas download".
    submissions: list[Submission]
    warnings: list[str] = field(default_factory=list)
    # What became of each entry of the input that is in no submission.
    set_aside: dict[Path, str] = field(default_factory=dict)
    files: list[tuple[str, str, str]] = field(default_factory=list)  # Entry, submission and use.


def one_line(text: object) -> str:
    """A name from a file or a file's name, safe to print and to store."""
    decoded = str(text or "").encode("utf-8", "replace").decode()
    return " ".join("".join(" " if _is_control(letter) else letter for letter in decoded).split())


def _is_control(letter: str) -> bool:
    return letter < " " or "\x7f" <= letter < "\xa0"


def some_of(things: Iterable[object], most: int = 10) -> str:
    """The first few, for a message."""
    texts = list(map(str, things))
    return "; ".join(texts[:most]) + (f" and {len(texts) - most} more" if texts[most:] else "")
