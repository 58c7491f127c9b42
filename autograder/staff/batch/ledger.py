"""What a run leaves for later ones, so that kept grades and adjustments go on counting."""

import functools
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.gradescope.policy import less_percent
from autograder.staff.batch.adjustments import Adjustment
from autograder.staff.batch.changes import Grade
from autograder.staff.batch.identity import recognise
from autograder.staff.batch.records import Marks, StudentDetails, compacted, highest
from autograder.staff.batch.roster import Seat, key_of
from autograder.staff.batch.spreadsheet import read_table

# Format 2 added `LedgerEntry.adjusted` and the header's fields. Format 3 added the rest of
# `LedgerEntry`, and all of `Marks` but its total and tests.
FORMAT = 3
LEDGER = "ledger.jsonl"


class LedgerEntry(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that is remembered about one student."""

    key: str  # That of their last seat.
    grade: Marks | None = None  # What counted in the last run, before any adjustment.
    best: Marks | None = None  # The highest of all runs into this folder, if higher than that.
    kept: Marks | None = None  # What --keep-higher has kept, which no later run takes away.
    adjusted: tuple[float, ...] = ()  # Each total that an adjustment has led to.
    student: StudentDetails = StudentDetails(
        ""
    )  # With every kind of id that any run has known them by.
    is_late_in_canvas: bool = False  # Only a Canvas download says so.
    is_kept_in_canvas: bool = False  # --keep-higher has left their grade there as it was.
    # The first and the last run that had them. Two who were in one run are two people.
    first_run: int = 0
    last_run: int = 0
    history: tuple[Grade, ...] = ()  # Each total that has counted, oldest first.


class _Header(msgspec.Struct, omit_defaults=True):
    format: int
    adjustments: list[Adjustment] | None = None
    written: dict[str, str] = {}


@dataclass
class Ledger:
    entries: dict[str, LedgerEntry] = field(default_factory=dict)
    adjustments: list[Adjustment] | None = None  # None until a file has given some.
    written: dict[str, str] = field(default_factory=dict)  # A digest of each output, by its path.

    @functools.cached_property
    def next_run(self) -> int:
        return 1 + max((entry.last_run for entry in self.entries.values()), default=0)

    def entry(self, key: str) -> LedgerEntry:
        return self.entries.get(key) or LedgerEntry(key, first_run=self.next_run)

    def seated(self, seats: list[Seat]) -> "Ledger":
        """The same, with each student of this run under their present key."""
        students = {one.key: one.student for one in self.adjustments or []}
        students |= {key: entry.student for key, entry in self.entries.items()}
        keys = {old: seat.key for old, seat in recognise(students, seats).items()}
        by_key = defaultdict(list)
        for old, entry in self.entries.items():
            by_key[keys.get(old, old)].append(entry)
        entries = {key: _merged(key, several) for key, several in by_key.items()}
        adjustments = self.adjustments and [
            replace(one, key=keys.get(one.key, one.key)) for one in self.adjustments
        ]
        return Ledger(entries, adjustments, self.written)


def _merged(key: str, entries: list[LedgerEntry]) -> LedgerEntry:
    """Two entries can turn out to be one student's, once a gradebook links their ids."""
    student = StudentDetails("")
    for entry in entries:
        student = entry.student.completed_by(student)
    grade = entries[-1].grade
    best = highest(grade, *(marks for entry in entries for marks in (entry.grade, entry.best)))
    by_age = sorted(entries, key=lambda entry: entry.last_run)
    return LedgerEntry(
        key,
        grade,
        None if best is grade else best,
        highest(*(entry.kept for entry in entries)),
        tuple(sorted({total for entry in entries for total in entry.adjusted})),
        student,
        any(entry.is_late_in_canvas for entry in entries),
        any(entry.is_kept_in_canvas for entry in entries),
        min(entry.first_run for entry in entries),
        max(entry.last_run for entry in entries),
        tuple(grade for entry in by_age for grade in entry.history),
    )


def is_results_folder(folder: Path) -> bool:
    return (folder / LEDGER).is_file()


def read_ledger(folder: Path) -> Ledger:
    path = folder / LEDGER
    try:
        with path.open("rb") as lines:
            header = msgspec.json.decode(lines.readline(), type=_Header)
            if header.format not in range(1, FORMAT + 1):
                raise KitError(
                    f"{path}: this searchlab reads formats 1 to {FORMAT}, not {header.format}."
                )
            entries = (
                msgspec.json.decode(line, type=LedgerEntry) for line in lines if line.strip()
            )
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
    if header.format < 3:
        adjustments = {one.key: one for one in header.adjustments or []}
        by_key = {
            key: _with_history(entry, adjustments.get(key))
            for key, entry in _with_students(by_key, folder).items()
        }
    return Ledger(by_key, header.adjustments, header.written)


def write_ledger(folder: Path, ledger: Ledger) -> None:
    lines = [_Header(FORMAT, ledger.adjustments, ledger.written), *ledger.entries.values()]
    write_atomically(folder / LEDGER, msgspec.json.Encoder().encode_lines(lines))


def _compact(entry: LedgerEntry) -> LedgerEntry:
    grade, best, kept = map(compacted, (entry.grade, entry.best, entry.kept))
    history = tuple(replace(one, marks=compacted(one.marks)) for one in entry.history)
    return replace(entry, grade=grade, best=best, kept=kept, history=history)


def _with_history(entry: LedgerEntry, adjustment: Adjustment | None) -> LedgerEntry:
    """Formats 1 and 2 have the last grade, but not its final total or its late penalty."""
    grade, best, kept = map(_with_late_percent, (entry.grade, entry.best, entry.kept))
    entry = replace(entry, grade=grade, best=best, kept=kept)
    if adjustment and (grade or entry.adjusted):
        total = adjustment.apply(grade)
    elif grade:
        total = grade.total
    else:
        return entry
    return replace(entry, history=(Grade(total, grade, adjustment, "An earlier run"),))


def _with_late_percent(marks: Marks | None) -> Marks | None:
    earned = round(sum(score for _, score in marks.tests), 2) if marks else 0
    if marks is None or not 0 <= marks.total < earned:
        return marks
    # The total was rounded, so take the plainest percentage that gives it.
    exact = 100 * (1 - marks.total / earned)
    plain = (round(exact, digits) for digits in range(3))
    percent = next((one for one in plain if less_percent(earned, one) == marks.total), exact)
    return replace(marks, late_percent=percent)


def _with_students(entries: dict[str, LedgerEntry], folder: Path) -> dict[str, LedgerEntry]:
    """Formats 1 and 2 hold one id of each student, the key. Their grades.csv has the others."""
    try:
        lines = read_table(folder / "grades.csv", ["name", "submission"], "a batch's grades")
    except KitError:  # It is the staff's to edit or delete.
        lines = []
    students, late = {}, set()
    for line in lines:
        student = StudentDetails(*map(line.get, ("name", "sid", "email", "canvas_id")))
        # A gradebook may have added ids to the one that the key was made of.
        ids = key_of(student), student.email.casefold(), student.sid, student.name
        keys = [key for id in ids for key in (f"{id} {line.get('submission')}", id)]
        if key := next(filter(entries.__contains__, keys), None):
            students[key] = student
            if "Canvas marks it late" in line.get("note"):
                late.add(key)
    return {
        key: replace(
            entry, student=students.get(key) or _student_in(key), is_late_in_canvas=key in late
        )
        for key, entry in entries.items()
    }


def _student_in(key: str) -> StudentDetails:
    if key.startswith("canvas:"):
        return StudentDetails(key, canvas_id=key.removeprefix("canvas:").split()[0])
    return StudentDetails(key, email=key.split()[0] if "@" in key else "")
