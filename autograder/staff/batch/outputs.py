"""The rows of a run as text: the staff's spreadsheets, and each student's feedback."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from autograder.report.text import render
from autograder.results import Report
from autograder.staff.batch.doubts import Doubt, Kind
from autograder.staff.batch.gradescope import LATENESS_UNKNOWN
from autograder.staff.batch.grading import Tally, Verdict
from autograder.staff.batch.history import GradeRow
from autograder.staff.batch.records import StudentDetails
from autograder.staff.batch.roster import IDENTITY_COLUMNS, Seat
from autograder.staff.batch.similarity import Author, Pair, in_groups
from autograder.staff.batch.spreadsheet import Cell, as_number, table_text
from autograder.uploads.finder import Upload

_WHO = ("name", "sid", "email", "canvas_id", "submission")
_LONGEST_NAME_BYTES = 150


def file_stems(seats: list[Seat]) -> dict[str, str]:
    """By seat key: names that any file system takes, and that differ in more than case."""
    names, taken = {}, Counter[str]()
    for seat in seats:
        student = seat.student
        words = f"{student.name} {student.sid or student.canvas_id or student.email}"
        plain = re.sub(r"[\W_]+", "_", words).strip("_").encode()[:_LONGEST_NAME_BYTES]
        stem = plain.decode(errors="ignore") or "student"
        taken[stem.casefold()] += 1
        count = taken[stem.casefold()]
        names[seat.key] = stem if count == 1 else f"{stem}-{count}"
    return names


def feedback_text(row: GradeRow, upload: Upload, verdict: Verdict, show_hidden: bool) -> str:
    """No line added to the report gives away the score of the hidden tests."""
    lines = [f"Feedback for {row.seat.student.name}"]
    lines += [
        f"Your {name} was found as {origin}."
        for name, origin in upload.origins.items()
        if origin != name
    ]
    if percent := row.late_percent:
        lines.append(f"Late penalty: {percent:g}% of your score. The scores below are before it.")
    if row.adjustment:
        lines.append(f"Adjusted by the staff: {row.adjustment}. The scores below are before that.")
    if row.is_kept:
        lines.append("You keep your earlier grade: this regrade does not lower it.")
    if isinstance(verdict, Report):  # Flags and the host's notes are for the staff alone.
        results = tuple(replace(result, flags=()) for result in verdict.results)
        report = render(replace(verdict, results=results, host_notes=()), show_hidden, width=0)
    elif row.seat.submission.is_over_the_limit:
        report = "Your last submission was over the limit. Your results on Gradescope still count."
    elif verdict is None:
        report = "No submission was received."
    else:
        report = "Your submission could not be graded. That is not your fault: ask the staff."
    return "\n".join([*lines, "", report.rstrip(), ""])


def grades_csv(rows: list[GradeRow], tally: Tally) -> str:
    ending = ("total", "late_percent", "regraded", "status", "note", "adjustment", "reason")
    extra = ["extra_credit"] if tally.extra_credit else []
    lines = (
        (
            *_who(row),
            *(row.outcome.parts or [None] * len(tally.parts)),
            row.total,
            row.late_percent or (row.adjustment.late_percent if row.adjustment else None),
            row.outcome.marks.total if row.is_kept and row.outcome.marks else None,
            row.outcome.status,
            " ".join([*(doubt.text for doubt in doubts_about(row)), *remarks_on(row)]),
            (row.adjustment.points or None) if row.adjustment else None,
            row.adjustment.reason if row.adjustment else "",
            *(row.outcome.extra_credit for _ in extra),
            time_text(row.seat.submission.submitted),
            row.seat.submission.days_late,
        )
        for row in rows
    )
    return table_text((*_WHO, *tally.parts, *ending, *extra, "submitted", "days_late"), lines)


def time_text(time: datetime | None) -> str:
    return time.isoformat(" ", "seconds") if time else ""


def changed(rows: list[GradeRow]) -> list[GradeRow]:
    """This run's changes first, and those who lose most at the top."""
    return sorted(
        (row for row in rows if row.before and row.why),
        key=lambda row: (not row.is_news, row.change),
    )


def changes_csv(rows: list[GradeRow]) -> str:
    lines = (
        (
            *_who(row),
            row.before.total,
            row.outcome.marks.total if row.outcome.marks else None,
            *(row.change, row.total),
            "; ".join(row.changed_tests),
            " ".join(row.why),
        )
        for row in changed(rows)
        if row.before
    )
    return table_text((*_WHO, "before", "regraded", "change", "total", "tests", "why"), lines)


def canvas_csv(rows: list[GradeRow], column: str, scale: float) -> str:
    """Canvas leaves alone whoever has no line, so nobody without a grade gets one."""
    lines = (
        (who.name, who.canvas_id, who.sid, who.login, who.section, round(row.total * scale, 2))
        for row in rows
        if (who := row.seat.member) and row.total is not None
        if not who.is_excused and not row.is_held_back
    )
    return table_text((*IDENTITY_COLUMNS, column), lines)


def unmatched_csv(rows: list[GradeRow]) -> str:
    lines = ((*_who(row), row.total, row.seat.unmatched) for row in rows if row.seat.unmatched)
    return table_text((*_WHO, "total", "reason"), lines)


def similar_csv(pairs: list[Pair], students_of: dict[str, list[StudentDetails]]) -> str:
    def who(author: Author) -> tuple[str, str]:
        label = author.submission.label
        students = students_of[label] if author.is_in_class else author.submission.students
        return "; ".join(map(str, students)), label

    numbers = {pair: number for number, group in enumerate(in_groups(pairs), 1) for pair in group}
    header = ("percent", "identical", "student", "submission", "other_student", "other_submission")
    lines = (
        (
            pair.percent,
            "yes" if pair.is_identical else "",
            *who(pair.first),
            *who(pair.second),
            pair.second.term,
            " ".join(pair.same_failures),
            numbers[pair],
        )
        for pair in pairs
    )
    return table_text((*header, "other_term", "same_failures", "group"), lines)


def doubts_about(row: GradeRow) -> list[Doubt]:
    """What a person has to check before the grade is published."""
    return [*row.outcome.doubts, *_doubts_besides_the_code(row)]


def _doubts_besides_the_code(row: GradeRow) -> Iterator[Doubt]:
    work, adjustment = row.seat.submission, row.adjustment
    if work.doubt == LATENESS_UNKNOWN:
        if not adjustment or adjustment.late_percent is None:
            yield Doubt(Kind.LATENESS, work.doubt)
    elif work.doubt:
        yield Doubt(Kind.IDENTITY, work.doubt)
    if row.seat.unmatched:
        yield Doubt(Kind.IDENTITY, row.seat.unmatched)
    if work.better_attempt and work.earlier:
        score, time = work.better_attempt
        if not adjustment or (row.total or 0) < score:
            yield Doubt(
                Kind.LATE_RESUBMISSION,
                f"This late submission scored {work.earlier.total:g} on Gradescope. "
                f"The one of {time:%Y-%m-%d %H:%M} ({time.tzinfo}) scored {score:g}.",
            )
    if row.is_held_back and (member := row.seat.member):
        is_number = as_number(member.score) is not None
        yield Doubt(
            Kind.CANVAS,
            f"Left out of canvas.csv, as an import could lower it: Canvas shows {member.score}"
            + (" after any late deduction." if is_number else ", which is not a number."),
        )
    if adjustment and row.total is None:
        yield Doubt(Kind.ADJUSTMENT, "There is no grade to adjust.")
    elif adjustment and row.is_kept:
        text = "An earlier grade is kept and adjusted. Check that it was not adjusted before."
        yield Doubt(Kind.ADJUSTMENT, text)


def remarks_on(row: GradeRow) -> list[str]:
    member = row.seat.member
    remarks = (
        row.seat.submission.note,
        "Canvas marks it late." if row.seat.submission.is_late_in_canvas else "",
        "The earlier grade is kept." if row.is_kept else "",
        f"Adjusted: {row.adjustment}." if row.adjustment else "",
        "Excused in Canvas, so not in the import." if member and member.is_excused else "",
    )
    return list(filter(None, remarks))


def _who(row: GradeRow) -> tuple[Cell, ...]:
    student = row.seat.student
    return student.name, student.sid, student.email, student.canvas_id, row.seat.submission.label
