"""Gradescope's "Export Submissions": a folder for each submission, and a file that says whose."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.gradescope.metadata import as_table, as_tables
from autograder.gradescope.policy import LATE_PERCENT, NOT_GRADED
from autograder.staff.batch.marks import Marks, as_number, make_marks
from autograder.staff.batch.spreadsheet import cell_of, read_table
from autograder.staff.batch.submissions import Student, Submission, entries_of, one_line

_METADATA_NAMES = ("submission_metadata.yml", "submission_metadata.csv")


def metadata_in(folder: Path) -> Path | None:
    return next((folder / name for name in _METADATA_NAMES if (folder / name).is_file()), None)


def read_export(metadata: Path) -> list[Submission]:
    folders = {entry.name: entry for entry in entries_of(metadata.parent) if entry.is_dir()}
    listed = list(_from_csv(metadata) if metadata.suffix == ".csv" else _from_yaml(metadata))
    if not any(submission.label in folders for submission in listed):
        raise KitError(
            f"{metadata}: names none of the folders beside it. "
            "Use Export Submissions on a programming assignment."
        )
    submissions = []
    for submission in listed:
        if folder := folders.pop(submission.label, None):
            submission = replace(submission, paths=(folder,))
        elif submission.label:
            submission = replace(submission, fault="Its folder is not in the export.")
        submissions.append(submission)
    for name, folder in folders.items():
        label, note = one_line(name), f"{metadata.name} does not say whose this is."
        submissions.append(Submission(label, (Student(label),), (folder,), note=note))
    return submissions


def _from_yaml(path: Path) -> Iterator[Submission]:
    from autograder.staff.batch.yaml_records import read_records

    for key, value in read_records(path):
        label, record = one_line(key), _without_colons(value)
        results = as_table(record.get("results"))
        extra_data = as_table(results.get("extra_data"))
        students = tuple(_student(person, label) for person in as_tables(record.get("submitters")))
        yield Submission(
            label,
            students or (Student(label),),
            paths=(),
            earlier=_marks(record.get("score") or results.get("score"), results),
            late_percent=min(max(as_number(extra_data.get(LATE_PERCENT)) or 0, 0), 100),
            note="Gradescope did not grade it: it was over the submission limit."
            if NOT_GRADED in extra_data
            else "",
        )


def _without_colons(record: object) -> dict[str, Any]:
    """The keys are Ruby's symbols, such as `:name`."""
    return {key.lstrip(":"): value for key, value in as_table(record).items()}


def _student(submitter: object, label: str) -> Student:
    fields = _without_colons(submitter)
    name, sid, email = (one_line(fields.get(key)) for key in ("name", "sid", "email"))
    return Student(name or email or label, sid, email)


def _marks(score: object, results: dict[str, Any]) -> Marks | None:
    if (total := as_number(score)) is None:
        return None
    tests = (
        (one_line(test.get("number") or test.get("name")), as_number(test.get("score")) or 0.0)
        for test in as_tables(results.get("tests"))
    )
    return make_marks(total, tests)


def _from_csv(path: Path) -> Iterator[Submission]:
    groups: dict[str, Submission] = {}
    for row in read_table(path, ["Submission ID"], "a Gradescope export's list of submissions"):
        first_and_last = f"{cell_of(row, 'First Name')} {cell_of(row, 'Last Name')}".strip()
        email = cell_of(row, "Email")
        name = cell_of(row, "Name") or first_and_last or email or row["Submission ID"]
        student = Student(name, cell_of(row, "SID"), email)
        if not row["Submission ID"]:
            if student.sid or student.email:  # Else it is a footer, such as a row of totals.
                yield Submission("", (student,), paths=())
            continue
        label = f"submission_{row['Submission ID']}"
        partners = groups[label].students if label in groups else ()
        earlier = _marks(cell_of(row, "Total Score"), {})
        groups[label] = Submission(label, (*partners, student), paths=(), earlier=earlier)
    yield from groups.values()
