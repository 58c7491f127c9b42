"""The CSV files that a run writes."""

from pathlib import Path

from autograder.staff.batch.gradebook import IDENTITY_COLUMNS
from autograder.staff.batch.marks import changed_tests
from autograder.staff.batch.rows import Row
from autograder.staff.batch.spreadsheet import Cell, write_table

GRADES, CHANGES, CANVAS, UNMATCHED = "grades.csv", "changes.csv", "canvas.csv", "unmatched.csv"

_WHO = ("name", "sid", "email", "canvas_id", "submission")


def write_grades(out: Path, rows: list[Row], parts: list[str]) -> None:
    header = (*_WHO, *parts, "total", "late_percent", "regraded", "status", "note")
    lines = (
        (
            *_who(row),
            *(row.outcome.parts or [None] * len(parts)),
            row.grade.total if row.grade else None,
            row.seat.submission.late_percent or None,
            row.outcome.marks.total if row.is_kept and row.outcome.marks else None,
            row.outcome.status,
            note_on(row),
        )
        for row in rows
    )
    write_table(out / GRADES, header, lines)


def write_changes(out: Path, rows: list[Row]) -> None:
    lines = (
        (
            *_who(row),
            row.before.total,
            row.outcome.marks.total,
            row.change,
            row.grade.total if row.grade else None,
            "; ".join(changed_tests(row.before, row.outcome.marks)),
        )
        for row in sorted(rows, key=lambda row: row.change)
        if row.change and row.before and row.outcome.marks
    )
    write_table(out / CHANGES, (*_WHO, "before", "regraded", "change", "total", "tests"), lines)


def write_canvas_import(out: Path, rows: list[Row], column: str) -> None:
    """Canvas leaves alone whoever has no line, so nobody without a grade gets one."""
    lines = (
        (member.name, member.canvas_id, member.sid, member.login, member.section, row.grade.total)
        for row in rows
        if (member := row.seat.member) and row.grade and not member.is_excused
    )
    write_table(out / CANVAS, (*IDENTITY_COLUMNS, column), lines)
    unmatched = (
        (*_who(row), row.grade.total if row.grade else None, row.seat.unmatched)
        for row in rows
        if row.seat.unmatched
    )
    write_table(out / UNMATCHED, (*_WHO, "total", "reason"), unmatched)


def note_on(row: Row) -> str:
    member = row.seat.member
    notes = (
        row.outcome.note,
        row.seat.submission.note,
        "The earlier grade is kept." if row.is_kept else "",
        "Excused in Canvas, so not in the import." if member and member.is_excused else "",
        row.seat.unmatched,
    )
    return " ".join(filter(None, notes))


def _who(row: Row) -> tuple[Cell, ...]:
    student = row.seat.student
    return student.name, student.sid, student.email, student.canvas_id, row.seat.submission.label
