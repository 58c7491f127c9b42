"""Which grade counts, and what a run leaves for later ones so that it goes on counting."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.staff.batch.adjustments import Adjustment
from autograder.staff.batch.records import Marks, make_marks
from autograder.staff.batch.roster import Seat
from autograder.staff.batch.spreadsheet import as_number

FORMAT = 2  # Format 1 lacks the fields that have a default, from `Entry.adjusted` on.
LEDGER = "ledger.jsonl"

Status = Literal["graded", "file problem", "no submission", "not graded"]


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    key: str  # Identifies the student from run to run.
    grade: Marks | None = None  # What counted in the last run, before any adjustment.
    best: Marks | None = None  # The highest of all runs into this folder, if higher than that.
    kept: Marks | None = None  # What --keep-higher has kept, which no later run takes away.
    adjusted: tuple[float, ...] = ()  # Each total that an adjustment has led to.


class _Header(msgspec.Struct, omit_defaults=True):
    format: int
    adjustments: list[Adjustment] | None = None
    written: dict[str, str] = {}


@dataclass
class Ledger:
    entries: dict[str, Entry] = field(default_factory=dict)
    adjustments: list[Adjustment] | None = None  # None until a file has given some.
    written: dict[str, str] = field(default_factory=dict)  # A digest of each output, by its path.


def is_results_folder(folder: Path) -> bool:
    return (folder / LEDGER).is_file()


def read_ledger(folder: Path) -> Ledger:
    path = folder / LEDGER
    try:
        with path.open("rb") as lines:
            header = msgspec.json.decode(lines.readline(), type=_Header)
            if header.format not in (1, FORMAT):
                raise KitError(
                    f"{path}: this searchlab reads formats 1 and {FORMAT}, not {header.format}."
                )
            entries = (msgspec.json.decode(line, type=Entry) for line in lines if line.strip())
            by_key = {entry.key: _compact(entry) for entry in entries}
    except OSError as error:
        raise KitError(
            f"{folder}: is not the --out folder of a `searchlab batch`: {LEDGER}: {error.strerror}"
        ) from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise KitError(
            f"{path}: is damaged ({error}). It holds the earlier grades: restore it, "
            "or give a new --out folder."
        ) from error
    return Ledger(by_key, header.adjustments, header.written)


def write_ledger(folder: Path, ledger: Ledger) -> None:
    lines = [_Header(FORMAT, ledger.adjustments, ledger.written), *ledger.entries.values()]
    write_atomically(folder / LEDGER, msgspec.json.Encoder().encode_lines(lines))


def _compact(entry: Entry) -> Entry:
    every = (entry.grade, entry.best, entry.kept)
    grade, best, kept = (marks and make_marks(marks.total, marks.tests) for marks in every)
    return Entry(entry.key, grade, best, kept, entry.adjusted)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What this run made of one submission."""

    status: Status
    marks: Marks | None = None
    parts: tuple[float, ...] = ()  # The score of each part, before any late penalty.
    extra_credit: float | None = None  # How much of that is outside the total.
    # The id of each, its cause in words, and the first test that found it.
    mistakes: tuple[tuple[str, str, str], ...] = ()
    doubts: tuple[str, ...] = ()  # What a person has to check.


@dataclass(frozen=True, slots=True)
class Row:
    """One student's new grade, set beside the earlier ones."""

    seat: Seat
    outcome: Outcome
    before: Marks | None  # What the new grade is compared with.
    grade: Marks | None  # The new one, or an earlier one that is kept.
    adjustment: Adjustment | None
    total: float | None  # What counts.
    entry: Entry

    @property
    def is_kept(self) -> bool:
        return self.grade is not self.outcome.marks

    @property
    def late_percent(self) -> float:
        if self.adjustment and self.adjustment.late_percent is not None:
            return self.adjustment.late_percent
        return self.seat.submission.late_percent

    @property
    def change(self) -> float:
        """How far the regrade is from the earlier grade, whether or not that one is kept."""
        if self.before is None or self.outcome.marks is None:
            return 0
        return round(self.outcome.marks.total - self.before.total, 2)

    @property
    def changed_tests(self) -> list[str]:
        """Each test whose score differs, such as "III.4: 0 to 3", greatest change first."""
        old, new = (
            dict(marks.tests if marks else ()) for marks in (self.before, self.outcome.marks)
        )
        if old.keys().isdisjoint(new):  # Only a total is known, or another grader gave it.
            return []
        change = {test: abs(new.get(test, 0) - old.get(test, 0)) for test in new | old}
        return [
            f"{test}: {_worded(old.get(test))} to {_worded(new.get(test))}"
            for test in sorted(change, key=lambda test: -change[test])
            if change[test]
        ]


def _worded(score: float | None) -> str:
    return "absent" if score is None else f"{score:g}"


@dataclass(frozen=True)
class History:
    """All that bears on a grade besides the work itself."""

    own: Ledger  # From earlier runs into the same folder.
    against: Ledger | None
    keep_higher: bool
    adjustments: dict[str, Adjustment]  # By seat key.
    # The gradebook's points for each of ours. None if its total differs, and is not scaled to.
    scale: float | None

    def settle(self, seat: Seat, outcome: Outcome) -> Row:
        own = self.own.entries.get(seat.key, Entry(seat.key))
        other = (self.against or Ledger()).entries.get(seat.key, Entry(seat.key))
        exported = seat.submission.earlier
        in_gradebook = self._in_gradebook(seat, own.adjusted + other.adjusted)
        before = other.grade if self.against is not None else exported or own.grade or in_gradebook

        floor = own.kept
        if self.keep_higher:
            floor = _highest(floor, other.grade, exported, own.grade, own.best)
        lasting = _highest(outcome.marks, floor)
        grade = _highest(lasting, in_gradebook) if self.keep_higher else lasting
        if self.scale is not None:  # A grade out of another total must not be kept for good.
            lasting = grade

        adjustment, adjusted = self.adjustments.get(seat.key), own.adjusted
        total = grade.total if grade else None
        if adjustment and (grade or (adjustment.points and outcome.status == "no submission")):
            total = adjustment.apply(outcome.marks, grade)
            adjusted = tuple(sorted({*adjusted, total}))
        kept = own.kept if lasting is outcome.marks else lasting
        best = _highest(lasting, own.grade, own.best)
        entry = Entry(seat.key, lasting, None if best is lasting else best, kept, adjusted)
        return Row(seat, outcome, before, grade, adjustment, total, entry)

    def _in_gradebook(self, seat: Seat, adjusted: tuple[float, ...]) -> Marks | None:
        """None for an adjusted total of ours that was imported, or it would be adjusted twice."""
        score, scale = as_number(seat.member.score) if seat.member else None, self.scale or 1
        if score is None or any(score in (total, round(total * scale, 2)) for total in adjusted):
            return None
        return Marks(round(score / scale, 6))


def _highest(*candidates: Marks | None) -> Marks | None:
    """The one with the highest total; on a tie, the first."""
    return max(filter(None, candidates), key=lambda marks: marks.total, default=None)
