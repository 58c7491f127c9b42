"""One run of `searchlab batch`, from reading the class to writing the results."""

import argparse
import contextlib
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.results import Report
from autograder.staff.batch import feedback, sheets
from autograder.staff.batch.cache import ReportCache
from autograder.staff.batch.gradebook import Gradebook
from autograder.staff.batch.ledger import is_results_folder, read_ledger, write_ledger
from autograder.staff.batch.page import PAGE, write_page
from autograder.staff.batch.reader import read_class
from autograder.staff.batch.regrade import regrade
from autograder.staff.batch.roster import Seat, seat_class
from autograder.staff.batch.rows import History, Row
from autograder.staff.batch.summary import cautions, print_summary, progress
from autograder.staff.batch.tally import Tally
from autograder.uploads.finder import Upload

_OUTPUTS = (sheets.GRADES, sheets.CHANGES, sheets.CANVAS, sheets.UNMATCHED, PAGE, feedback.FOLDER)


def grade_class(assignment: Assignment, options: argparse.Namespace) -> int:
    out, settings = options.out, assignment.settings
    _check_paths(options)
    gradebook = options.gradebook and Gradebook(options.gradebook, options.column or settings.title)
    history = History(
        own=read_ledger(out) if is_results_folder(out) else {},
        against=options.against and read_ledger(options.against),
        keep_higher=options.keep_higher,
    )
    if not is_results_folder(out):
        write_ledger(out, [])  # Marks the folder as ours, even if this run is cut short.

    tally = Tally([part.id for part in assignment.parts])
    with _scratch_folder(out) as scratch:
        classwork = read_class(options.path, scratch, settings.limits)
        seats = seat_class(classwork.submissions, gradebook)
        print(f"Read {classwork.form}. Students: {len(seats)}.", flush=True)
        rows, graded = _grade_seats(assignment, seats, history, tally, options)

    # The ledger goes first: no grade is published that a later run could forget.
    write_ledger(out, history.entries(rows))
    sheets.write_grades(out, rows, tally.parts)
    sheets.write_changes(out, rows)
    if gradebook:
        sheets.write_canvas_import(out, rows, gradebook.column)
    else:  # Left from an earlier run, these would hold old grades.
        (out / sheets.CANVAS).unlink(missing_ok=True)
        (out / sheets.UNMATCHED).unlink(missing_ok=True)
    warnings = classwork.warnings + cautions(rows, tally, history, gradebook)
    write_page(out, settings.title, rows, tally, warnings)
    print_summary(rows, graded, warnings, [out / name for name in _OUTPUTS])
    return int(any(row.outcome.status == "not graded" for row in rows))


def _check_paths(options: argparse.Namespace) -> None:
    path, out = options.path, options.out
    if not path.exists():
        raise KitError(f"{path}: there is no such file or folder.")
    if options.column and not options.gradebook:
        raise KitError("--column names a column of the gradebook, so it needs --gradebook.")
    if out.resolve() == path.resolve():
        raise KitError(f"{out}: holds the submissions. Give --out a folder of its own.")
    for output in (out / name for name in _OUTPUTS if (out / name).exists()):
        is_gradebook = options.gradebook and options.gradebook.resolve() == output.resolve()
        if is_gradebook or not is_results_folder(out):
            raise KitError(f"{output}: would be overwritten. Move it, or give another --out.")


@contextlib.contextmanager
def _scratch_folder(out: Path) -> Iterator[Path]:
    """It has a fixed place, so that what a killed run leaves is cleared by the next."""
    scratch = out / ".unpacked"
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        scratch.mkdir(mode=0o700)
    except OSError as error:
        raise KitError(f"{out}: cannot be written: {error.strerror}") from error
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _grade_seats(
    assignment: Assignment,
    seats: list[Seat],
    history: History,
    tally: Tally,
    options: argparse.Namespace,
) -> tuple[list[Row], int]:
    """Write each student's feedback. Return their rows, and how many gradings it took."""
    by_submission = defaultdict(list)
    for seat in seats:
        by_submission[id(seat.submission)].append(seat)
    groups = list(by_submission.values())
    file_names = feedback.file_names(seats)
    rows = {}

    def deliver(index: int, upload: Upload, verdict: Report | Exception | None) -> None:
        outcome = tally.outcome(upload, verdict, groups[index][0].submission.late_percent)
        for seat in groups[index]:
            row = rows[seat.key] = history.settle(seat, outcome)
            text = feedback.feedback_text(row, upload, verdict, options.show_hidden)
            write_atomically(options.out / feedback.FOLDER / file_names[seat.key], text)
            advance()

    cache = ReportCache(options.out / "cache", assignment)
    submissions = [group[0].submission for group in groups]
    with progress(len(seats)) as advance:
        graded = regrade(assignment, submissions, cache, options.jobs, deliver)
    return [rows[seat.key] for seat in seats], graded
