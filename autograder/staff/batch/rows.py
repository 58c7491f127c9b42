"""One student's row: the new grade, set beside the earlier ones."""

from dataclasses import dataclass
from typing import Literal

from autograder.staff.batch.ledger import Entry
from autograder.staff.batch.marks import Marks, as_number, highest
from autograder.staff.batch.roster import Seat

Status = Literal["graded", "file problem", "no submission", "not graded"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What this run made of one submission."""

    status: Status
    marks: Marks | None = None
    parts: tuple[float, ...] = ()  # The score of each part, before any late penalty.
    failed: tuple[str, ...] = ()  # Test ids.
    mistakes: tuple[str, ...] = ()  # Diagnosis ids.
    note: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    seat: Seat
    outcome: Outcome
    before: Marks | None  # What the new grade is compared with.
    grade: Marks | None  # What counts.
    entry: Entry

    @property
    def is_kept(self) -> bool:
        return self.grade is not self.outcome.marks

    @property
    def change(self) -> float:
        """How far the regrade is from the earlier grade, whether or not that one is kept."""
        if self.before is None or self.outcome.marks is None:
            return 0
        return round(self.outcome.marks.total - self.before.total, 2)


@dataclass(frozen=True)
class History:
    """The grades from before this run."""

    own: dict[str, Entry]  # From earlier runs into the same folder.
    against: dict[str, Entry] | None
    keep_higher: bool

    def settle(self, seat: Seat, outcome: Outcome) -> Row:
        own = self.own.get(seat.key, Entry(seat.key))
        other = (self.against or {}).get(seat.key, Entry(seat.key))
        exported, in_gradebook = seat.submission.earlier, _in_gradebook(seat)
        before = other.grade if self.against is not None else exported or own.grade or in_gradebook

        floor = own.kept
        if self.keep_higher:
            floor = highest(floor, other.grade, exported, own.grade, own.best, in_gradebook)
        grade = highest(outcome.marks, floor)
        kept = own.kept if grade is outcome.marks else grade
        best = highest(grade, own.grade, own.best)
        entry = Entry(seat.key, grade, None if best is grade else best, kept)
        return Row(seat, outcome, before, grade, entry)

    def entries(self, rows: list[Row]) -> list[Entry]:
        """The new ledger. It still holds the students whom this run left out."""
        return list((self.own | {row.seat.key: row.entry for row in rows}).values())


def _in_gradebook(seat: Seat) -> Marks | None:
    total = as_number(seat.member.score) if seat.member else None
    return None if total is None else Marks(total)
