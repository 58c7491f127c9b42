"""Which grade counts: this run's, set beside the earlier ones and the staff's adjustments."""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from autograder.errors import KitError
from autograder.staff.batch.adjustments import Adjustment
from autograder.staff.batch.changes import Grade, explain
from autograder.staff.batch.doubts import Doubt
from autograder.staff.batch.identity import could_be
from autograder.staff.batch.ledger import Ledger, LedgerEntry
from autograder.staff.batch.records import Marks, StudentDetails, highest, some_of
from autograder.staff.batch.roster import Seat
from autograder.staff.batch.spreadsheet import as_number

Status = Literal["graded", "file problem", "no submission", "not graded", "over the limit"]


@dataclass(frozen=True, slots=True)
class SubmissionOutcome:
    """What this run made of one submission."""

    status: Status
    marks: Marks | None = None
    parts: tuple[float, ...] = ()  # The score of each part, before any late penalty.
    extra_credit: float | None = None  # How much of that is outside the total.
    # The id of each, its cause in words, and the first test that found it.
    mistakes: tuple[tuple[str, str, str], ...] = ()
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True, slots=True)
class GradeRow:
    """One student's new grade, set beside the earlier ones."""

    seat: Seat
    outcome: SubmissionOutcome
    before: Grade | None  # What the total is compared with.
    why: tuple[str, ...]  # How the total came from that, and what a kept grade stands in for.
    is_news: bool  # The comparison is this run's, and not one that an earlier run made.
    grade: Marks | None  # The new one, or an earlier one that is kept.
    adjustment: Adjustment | None
    total: float | None  # What counts.
    entry: LedgerEntry
    is_held_back: bool  # From canvas.csv, because to import it could lower their grade there.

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
        if self.before is None or self.total is None:
            return 0
        return round(self.total - self.before.total, 2)

    @property
    def changed_tests(self) -> list[str]:
        """Each test whose score differs, such as "III.4: 0 to 3", greatest change first."""
        earlier = self.before.marks if self.before else None
        old, new = (dict(marks.tests if marks else ()) for marks in (earlier, self.outcome.marks))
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
    full_marks: float  # With any extra credit. Canvas's grade is taken to be no higher.
    voided: tuple[str, ...] = ()  # The ids of the tests.
    now: str = ""  # The time of this run.

    def absent(self, seats: list[Seat]) -> list[StudentDetails]:
        """Those with a grade to keep or an adjustment who are not in this run.

        Raises KitError if one of them could be here, under ids that nothing links to theirs.
        """
        ledgers = [self.own, *([self.against] if self.against and self.keep_higher else [])]
        owed = {key: one.student for key, one in self.adjustments.items()}
        for ledger in ledgers:
            for key, entry in ledger.entries.items():
                if entry.kept or (self.keep_higher and (entry.grade or entry.best)):
                    owed[key] = entry.student
        present = {seat.key for seat in seats}
        absent = {key: student for key, student in owed.items() if key not in present}
        submitters = {
            seat.key: self._with_every_id(seat) for seat in seats if seat.submission.paths
        }
        for key, student in absent.items():
            ledger = next((one for one in ledgers if key in one.entries), self.own)
            last_run = ledger.entry(key).last_run
            newcomers = (
                who for at, who in submitters.items() if ledger.entry(at).first_run > last_run
            )
            if alike := [other for other in newcomers if could_be(student, other)]:
                raise KitError(
                    f"No grade was changed. {student} has an earlier grade to keep or an "
                    f"adjustment, and this run cannot tell whether that is {some_of(alike, 3)}. "
                    "Give a --gradebook that lists these students with their SIDs or emails, or "
                    "the class in the same form as before. To start afresh, use another --out."
                )
        return list(absent.values())

    def _with_every_id(self, seat: Seat) -> StudentDetails:
        own, other = self.own.entry(seat.key), (self.against or Ledger()).entry(seat.key)
        return seat.all_ids.completed_by(own.student).completed_by(other.student)

    def settle(self, seat: Seat, outcome: SubmissionOutcome) -> GradeRow:
        work = seat.submission
        own, other = self.own.entry(seat.key), (self.against or Ledger()).entry(seat.key)
        is_late = work.is_late_in_canvas or own.is_late_in_canvas or other.is_late_in_canvas
        in_gradebook = self._in_gradebook(seat, own.adjusted + other.adjusted)
        # Canvas exports a score after its own late deduction, and does not say how much that was.
        is_deducted = is_late or bool(
            work.late_percent and in_gradebook and not _is_same(in_gradebook, work.earlier)
        )

        floor = highest(own.kept, work.earlier) if work.is_over_the_limit else own.kept
        if self.keep_higher:
            floor = highest(floor, other.grade, other.kept, work.earlier, own.grade, own.best)
        lasting = highest(outcome.marks, floor)
        grade = highest(lasting, in_gradebook) if self.keep_higher else lasting
        if self.scale is not None:  # A grade out of another total must not be kept for good.
            lasting = grade

        adjustment, adjusted = self.adjustments.get(seat.key), own.adjusted
        total = grade.total if grade else None
        if adjustment and (grade or (adjustment.points and outcome.status == "no submission")):
            total = adjustment.apply(outcome.marks, grade)
            adjusted = tuple(sorted({*adjusted, total}))

        # The grade from elsewhere that this run is compared with, after any that led to it.
        outside: tuple[Grade, ...] = ()
        if self.against is not None:
            outside = other.history
        elif work.earlier:
            outside = (Grade(work.earlier.total, work.earlier, when="On Gradescope"),)
        elif in_gradebook and not is_deducted and not own.history:
            outside = (Grade(in_gradebook.total, in_gradebook, when="In the gradebook"),)
        history = own.history or outside
        before, why, is_news = outside[-1] if outside else None, tuple[str, ...](), True
        if total is not None:
            now = self._grade(total, outcome.marks, grade, adjustment)
            before, why, is_news = self._compare(now, own.history, before)
            why += self._without_keeping(now, outcome.marks)
            history = self._extended(history, now)

        keeps_canvas = self.keep_higher or own.is_kept_in_canvas
        is_held_back = keeps_canvas and self._could_lower(seat, total, is_deducted)
        # What stands in for a refused submission must not outlast it, unless it is to be kept.
        is_kept = lasting is not outcome.marks and (self.keep_higher or not work.is_over_the_limit)
        best = highest(lasting, own.grade, own.best)
        entry = LedgerEntry(
            seat.key,
            lasting,
            None if best is lasting else best,
            lasting if is_kept else own.kept,
            adjusted,
            self._with_every_id(seat),
            is_late,
            is_kept_in_canvas=is_held_back or own.is_kept_in_canvas,
            first_run=own.first_run,
            last_run=self.own.next_run,
            history=history,
        )
        return GradeRow(
            seat, outcome, before, why, is_news, grade, adjustment, total, entry, is_held_back
        )

    def _grade(
        self, total: float, regrade: Marks | None, marks: Marks | None, change: Adjustment | None
    ) -> Grade:
        if change and regrade and change.apply(regrade) > change.apply(marks):
            marks = regrade  # An extension has lifted it above the grade that was kept.
        return Grade(total, marks, change, self.now, is_kept=marks is not regrade)

    def _compare(
        self, now: Grade, history: tuple[Grade, ...], outside: Grade | None
    ) -> tuple[Grade | None, tuple[str, ...], bool]:
        """The grade before, the reasons for the change, and whether this run has made it.

        A run that changes nothing goes on showing the student's last change.
        """
        if self.against is not None or not history or (outside and outside.total != now.total):
            before = outside
        elif history[-1].total == now.total and history[1:]:
            return history[-2], history[-1].why, False
        else:
            before = history[-1]
        if before is None or before.total == now.total:
            return before, (), True
        return before, explain(before, now, self.voided), True

    def _without_keeping(self, now: Grade, regrade: Marks | None) -> tuple[str, ...]:
        if not now.is_kept or regrade is None:
            return ()
        total = now.adjustment.apply(regrade) if now.adjustment else regrade.total
        reasons = explain(now, Grade(total, regrade, now.adjustment), self.voided)
        return (" ".join([f"Keeps {now.total:g}. The regrade would give {total:g}.", *reasons]),)

    def _extended(self, history: tuple[Grade, ...], now: Grade) -> tuple[Grade, ...]:
        if not history:
            return (now,)
        if history[-1].total != now.total:
            return (*history, replace(now, why=explain(history[-1], now, self.voided)))
        # The total is the same, but the next change is to be explained from what it is made of now.
        return (*history[:-1], replace(now, when=history[-1].when, why=history[-1].why))

    def _could_lower(self, seat: Seat, total: float | None, is_deducted: bool) -> bool:
        """Is their grade in Canvas one that this total cannot be compared with?

        Canvas deducts again from what is imported, so for late work only full marks are safe.
        """
        if total is None or not seat.member or not seat.member.has_grade:
            return False
        if as_number(seat.member.score) is None:  # A letter, or "complete".
            return True
        return is_deducted and (self.scale is None or total < self.full_marks)

    def _in_gradebook(self, seat: Seat, adjusted: tuple[float, ...]) -> Marks | None:
        """None for an adjusted total of ours that was imported, or it would be adjusted twice."""
        score, scale = as_number(seat.member.score) if seat.member else None, self.scale or 1
        if score is None or any(score in (total, round(total * scale, 2)) for total in adjusted):
            return None
        return Marks(round(score / scale, 6))


def _is_same(one: Marks, other: Marks | None) -> bool:
    return other is not None and round(one.total, 2) == other.total
