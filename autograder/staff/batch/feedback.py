"""The text file that each student gets."""

import re
from collections import Counter

from autograder.report.text import render
from autograder.results import Report
from autograder.staff.batch.roster import Seat
from autograder.staff.batch.rows import Row
from autograder.uploads.finder import Upload

FOLDER = "feedback"

_LONGEST_NAME_BYTES = 150


def file_names(seats: list[Seat]) -> dict[str, str]:
    """By seat key: names that any file system takes, and that differ in more than case."""
    names, taken = {}, Counter[str]()
    for seat in seats:
        student = seat.student
        words = f"{student.name} {student.sid or student.canvas_id or student.email}"
        plain = re.sub(r"[\W_]+", "_", words).strip("_").encode()[:_LONGEST_NAME_BYTES]
        stem = plain.decode(errors="ignore") or "student"
        taken[stem.casefold()] += 1
        count = taken[stem.casefold()]
        names[seat.key] = f"{stem}.txt" if count == 1 else f"{stem}-{count}.txt"
    return names


def feedback_text(
    row: Row, upload: Upload, verdict: Report | Exception | None, show_hidden: bool
) -> str:
    """No line added to the report gives away the score of the hidden tests."""
    lines = [f"Feedback for {row.seat.student.name}"]
    lines += [
        f"Your {name} was found as {origin}."
        for name, origin in upload.origins.items()
        if origin != name
    ]
    if percent := row.seat.submission.late_percent:
        lines.append(f"Late penalty: {percent:g}% of your score. The scores below are before it.")
    if row.is_kept:
        lines.append("You keep your earlier grade: this regrade does not lower it.")
    if isinstance(verdict, Report):
        report = render(verdict, show_hidden=show_hidden)
    elif verdict is None:
        report = "No submission was received."
    else:
        report = "Your submission could not be graded. That is not your fault: ask the staff."
    return "\n".join([*lines, "", report.rstrip(), ""])
