"""Reading a class in whichever form it comes."""

from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import KitError
from autograder.settings import Limits
from autograder.staff.batch.canvas import is_canvas_file, read_download
from autograder.staff.batch.export import metadata_in, read_export
from autograder.staff.batch.ledger import is_results_folder
from autograder.staff.batch.submissions import (
    Student,
    Submission,
    entries_of,
    is_folder_or_zip,
    one_line,
)
from autograder.staff.batch.unpack import unpack
from autograder.uploads.names import archive_stem, is_copy_of


@dataclass(frozen=True)
class Classwork:
    form: str  # In words, such as "a Canvas download".
    submissions: list[Submission]
    warnings: list[str]


def read_class(path: Path, scratch: Path, limits: Limits) -> Classwork:
    """Read a folder or a zip of one. A zip is unpacked into `scratch`."""
    failures = {} if path.is_dir() else unpack(path, scratch, limits)
    try:
        classwork = _read_folder(path if path.is_dir() else scratch)
    except OSError as error:
        raise KitError(f"{error.filename}: cannot be read: {error.strerror}") from error
    except KitError as error:  # Name the zip, not the place where it was unpacked.
        causes = [str(error).replace(str(scratch), str(path)), *list(failures.values())[:1]]
        raise KitError(" ".join(causes)) from error

    faults = {place: why for lost, why in failures.items() for place in (lost, *lost.parents)}
    submissions = [_with_fault(submission, faults) for submission in classwork.submissions]
    return Classwork(classwork.form, submissions, [*classwork.warnings, *failures.values()])


def _with_fault(submission: Submission, faults: dict[Path, str]) -> Submission:
    found = [faults[path] for path in submission.paths if path in faults]
    return replace(submission, fault=found[0]) if found else submission


def _read_folder(folder: Path) -> Classwork:
    if metadata := metadata_in(folder):
        return Classwork("a Gradescope export", read_export(metadata), [])
    entries = [entry for entry in entries_of(folder) if not is_results_folder(entry)]
    packed = list(filter(is_folder_or_zip, entries))
    from_canvas = set(filter(is_canvas_file, entries))
    if len(from_canvas) > len(set(packed) - from_canvas):
        submissions = read_download(sorted(from_canvas))
        return Classwork("a Canvas download", submissions, _left_out(entries, from_canvas))
    if len(packed) == 1 and _holds_a_class(packed[0]):
        return _read_folder(packed[0])
    if not packed or _is_one_submission(entries, packed):
        raise KitError(
            f"{folder}: is not a class. Give a folder with a folder or zip for each student, a "
            "Gradescope export or a Canvas download. For one submission, use `searchlab grade`."
        )
    submissions = [
        Submission(one_line(entry.name), (Student(one_line(_owner_of(entry))),), (entry,))
        for entry in packed
    ]
    return Classwork("a folder of submissions", submissions, _left_out(entries, set(packed)))


def _holds_a_class(path: Path) -> bool:
    """Is this lone folder a wrapper round the class, rather than its only student?"""
    if not path.is_dir():
        return False
    entries = entries_of(path)
    if metadata_in(path) or any(map(is_canvas_file, entries)):
        return True
    packed = list(filter(is_folder_or_zip, entries))
    if not packed or any(entry.suffix.lower() == ".py" for entry in entries):
        return False
    return len(packed) > 1 or _holds_a_class(packed[0])


def _is_one_submission(entries: list[Path], packed: list[Path]) -> bool:
    """A stray file beside the students' folders does not make the class one student's work."""
    has_own_code = any(is_copy_of(entry.name, "search.py") for entry in entries)
    return has_own_code and {entry.name for entry in packed} <= {"autograder", "data", "template"}


def _owner_of(entry: Path) -> str:
    return entry.name if entry.is_dir() else archive_stem(entry.name) or entry.name


def _left_out(entries: list[Path], used: set[Path]) -> list[str]:
    unused = [one_line(entry.name) for entry in entries if entry not in used]
    return [f"Not a submission, and left out: {', '.join(unused)}."] if unused else []
