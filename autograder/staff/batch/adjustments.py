"""The staff's own changes to grades, which `--adjust` reads from a spreadsheet."""

import re
from pathlib import Path

import msgspec

from autograder.errors import KitError
from autograder.gradescope.policy import less_percent
from autograder.results import total
from autograder.staff.batch.records import Marks, StudentDetails, some_of
from autograder.staff.batch.roster import Seat, directory_of
from autograder.staff.batch.spreadsheet import TableRow, as_number, is_named, plain_form, read_table

_COLUMNS = ("student", "points", "late_percent", "reason")


class Adjustment(msgspec.Struct, frozen=True, omit_defaults=True):
    key: str  # The seat's.
    student: StudentDetails
    points: float = 0
    late_percent: float | None = None
    reason: str = ""

    def apply(self, *grades: Marks | None) -> float:
        """The highest of these grades once it is adjusted. It is never below 0."""
        totals = [0.0]
        for marks in filter(None, grades):
            if self.late_percent is None:
                totals.append(marks.total)
            else:
                earned = max(total(score for _, score in marks.tests), marks.total)
                totals.append(less_percent(earned, self.late_percent))
        return max(total([max(totals), self.points]), 0)

    def __str__(self) -> str:
        changes = [f"{self.points:+g} point{'s' * (abs(self.points) != 1)}"] if self.points else []
        if self.late_percent is not None:
            changes.append(f"late penalty set to {self.late_percent:g}%")
        return (", ".join(changes) or "0 points") + (f" ({self.reason})" if self.reason else "")


def read_adjustments(path: Path, seats: list[Seat]) -> list[Adjustment]:
    """One for each student who is named. All the faults of the file are told at once."""
    lines = read_table(path, ["student", "points or late_percent"], "a file of adjustments")
    directory = directory_of(seats)
    by_key: dict[str, Adjustment] = {}
    faults, seen = [], set()
    for line in lines:
        try:
            one = _adjustment(line, directory.known_as(line.get("student")))
            if one in seen:
                raise KitError(f"{line.place}: repeats an earlier line. Delete one of the two.")
            seen.add(one)
            by_key[one.key] = _joined(line, by_key[one.key], one) if one.key in by_key else one
        except KitError as error:
            faults.append(str(error))
    if faults:
        raise KitError("\n  ".join(["No grade was changed. Correct the adjustments:", *faults]))
    return list(by_key.values())


def _adjustment(line: TableRow, found: set[Seat]) -> Adjustment:
    who = line.get("student")
    for column, cell in zip([*line.header, *[""] * len(line.cells)], line.cells, strict=False):
        if cell and not column:
            raise KitError(
                f'{line.place}: "{cell}" is in no column. Put quotes round text that has a comma.'
            )
        if re.search("late|point|pts", column, re.IGNORECASE) and not is_named(column, *_COLUMNS):
            raise KitError(f'{line.place}: the column "{column}" is not {" or ".join(_COLUMNS)}.')
    if not who:
        raise KitError(f"{line.place}: names no student.")
    if not found:
        raise KitError(
            f'{line.place}: nobody in this class has the SID, email, Canvas ID or name "{who}".'
        )
    if len(found) > 1:
        people = sorted(f"{seat.student} in {seat.submission.label or 'Canvas'}" for seat in found)
        raise KitError(
            f'{line.place}: "{who}" matches {len(found)} people: {some_of(people)}. '
            "Give an SID, email or Canvas ID that only one of them has."
        )
    points, percent = _number(line, "points"), _number(line, "late_percent", unit="%")
    if points is None and percent is None:
        raise KitError(f"{line.place}: gives neither points nor late_percent.")
    if percent is not None and not 0 <= percent <= 100:
        raise KitError(f"{line.place}: late_percent is {percent:g}, but must be from 0 to 100.")
    (seat,) = found
    return Adjustment(seat.key, seat.student, points or 0, percent, line.get("reason"))


def _number(line: TableRow, column: str, unit: str = "") -> float | None:
    text = line.get(column)
    number = as_number(text.removesuffix(unit).strip())
    # 1,000 is a thousand in one country and 1 in another.
    if text and (number is None or re.search(r"[1-9],\d{3}$", plain_form(text))):
        raise KitError(f'{line.place}: {column} is "{text}". Write a number such as 5 or 2.5.')
    return number


def _joined(line: TableRow, first: Adjustment, second: Adjustment) -> Adjustment:
    percents = {first.late_percent, second.late_percent} - {None}
    if len(percents) > 1:
        raise KitError(f"{line.place}: an earlier line gives {first.student} another late_percent.")
    reason = "; ".join(filter(None, [first.reason, second.reason]))
    points = total([first.points, second.points])
    return Adjustment(first.key, first.student, points, next(iter(percents), None), reason)
