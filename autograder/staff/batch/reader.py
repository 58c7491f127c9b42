"""Reading a class in whichever form it comes, and accounting for every file of it."""

import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

from autograder.errors import KitError
from autograder.settings import Limits, Settings
from autograder.staff.batch.download_names import CANVAS, is_named_by_a_site
from autograder.staff.batch.downloads import read_download
from autograder.staff.batch.gradescope import metadata_in, read_export
from autograder.staff.batch.ledger import is_results_folder
from autograder.staff.batch.records import Classwork, StudentDetails, Submission, one_line, some_of
from autograder.staff.batch.roster import Gradebook
from autograder.uploads.archive import (
    MEGABYTE,
    PASSED_OVER,
    is_folder,
    is_link,
    leaves_its_folder,
    location_of,
)
from autograder.uploads.names import archive_stem, is_archive, is_copy_of, is_debris, shown
from autograder.uploads.survey import LARGEST_SOURCE

_LEFT_OUT = "left out: not a submission"


def read_class(
    path: Path, scratch: Path, settings: Settings, gradebook: Gradebook | None = None
) -> Classwork:
    """Read a folder or a zip of one. A zip is unpacked into `scratch`."""
    root = path if path.is_dir() else scratch
    failures = [] if path.is_dir() else _unpack(path, scratch, settings.limits)
    try:
        classwork = _read_folder(root, settings, gradebook)
    except OSError as error:
        raise KitError(f"{error.filename}: cannot be read: {error.strerror}") from error
    except KitError as error:  # Name the zip, not the place where it was unpacked.
        causes = [str(error).replace(str(scratch), str(path)), *(why for _, why in failures[:1])]
        raise KitError(" ".join(causes)) from error

    def named(entry: Path) -> str:
        return one_line(entry.relative_to(root).as_posix())

    faults = {place: why for lost, why in failures for place in (lost, *lost.parents)}
    for index, submission in enumerate(classwork.submissions):
        classwork.files += [(named(entry), submission.label, "read") for entry in submission.paths]
        if found := [faults[entry] for entry in submission.paths if entry in faults]:
            classwork.submissions[index] = replace(submission, fault=found[0])
    classwork.files += [(named(entry), "", use) for entry, use in classwork.set_aside.items()]
    if unused := sorted(name for name, _, use in classwork.files if use == _LEFT_OUT):
        classwork.warnings.append(f"Not a submission, and left out: {some_of(unused)}.")
    classwork.warnings += [why for _, why in failures]
    return classwork


def _read_folder(folder: Path, settings: Settings, gradebook: Gradebook | None) -> Classwork:
    entries = _entries_of(folder)
    if metadata := metadata_in(folder):
        classwork = read_export(metadata, entries, settings.late_penalty)
    else:
        classwork = read_download(entries, gradebook)
    used = {*classwork.set_aside, *(path for work in classwork.submissions for path in work.paths)}
    packed = [entry for entry in entries if entry not in used and _is_packed(entry)]

    if not used and len(packed) == 1 and _holds_a_class(packed[0]):
        classwork = _read_folder(packed[0], settings, gradebook)
    elif not used and (not packed or _is_one_submission(entries, packed)):
        raise KitError(
            f"{folder}: is not a class. Give a folder with a folder or zip for each student, a "
            "Gradescope export, or a download from Canvas, Blackboard, Moodle or Brightspace. "
            "For one submission, use `searchlab grade`."
        )
    else:
        doubt = f"It was added to {classwork.form}. Check whose it is."
        if len(packed) >= len(classwork.submissions) and not metadata:
            classwork.form, doubt = "a folder of submissions", ""
        if settings.late_penalty.percent_per_day and not metadata and CANVAS not in classwork.form:
            classwork.warnings.append(
                f"This is {classwork.form}, which does not say who was late. So nobody has a "
                "late penalty. Give them with --adjust."
            )
        for entry in packed:
            owner = StudentDetails(
                one_line((entry.is_file() and archive_stem(entry.name)) or entry.name)
            )
            work = Submission(one_line(entry.name), (owner,), (entry,), doubt=doubt)
            classwork.submissions.append(work)

    for entry in set(folder.iterdir()) - used - set(packed):
        classwork.set_aside[entry] = (
            _LEFT_OUT if entry in entries else "left out: hidden, or made by a program"
        )
    return classwork


def _entries_of(folder: Path) -> list[Path]:
    entries = (entry for entry in folder.iterdir() if not is_debris(entry.name))
    return sorted(entry for entry in entries if not is_results_folder(entry))


def _is_packed(path: Path) -> bool:
    return path.is_dir() or is_archive(path.name)


def _holds_a_class(path: Path) -> bool:
    """Is this lone folder a wrapper round the class, rather than its only student?"""
    if not path.is_dir():
        return False
    entries = _entries_of(path)
    if metadata_in(path) or any(map(is_named_by_a_site, entries)):
        return True
    packed = list(filter(_is_packed, entries))
    if not packed or any(entry.suffix.lower() == ".py" for entry in entries):
        return False
    return len(packed) > 1 or _holds_a_class(packed[0])


def _is_one_submission(entries: list[Path], packed: list[Path]) -> bool:
    """A stray file beside the students' folders does not make the class one student's work."""
    has_own_code = any(is_copy_of(entry.name, "search.py") for entry in entries)
    return has_own_code and {entry.name for entry in packed} <= {"autograder", "data", "template"}


def _unpack(path: Path, folder: Path, limits: Limits) -> list[tuple[Path, str]]:
    """Unpack a class in which any one student's files may be hostile.

    Return why, for each member that could not be unpacked.
    """
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}") from error
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise KitError(f"{path}: is neither a folder nor a whole zip file.") from error
    failures = []
    folder.mkdir(exist_ok=True)
    with archive:
        for member in archive.infolist():
            location = location_of(member)
            if leaves_its_folder(member) or any(":" in name[:2] for name in location):
                failures.append(
                    (folder, f"{shown(location)} leads outside the zip, and was left out.")
                )
            elif is_link(member):
                if len(location) <= 2:  # Deeper down, it is within a student's work.
                    failures.append((folder, f"{shown(location)} is a link, and was left out."))
            else:
                # An empty folder stands for debris, as the folder above may be a student's.
                kept = next((at for at, name in enumerate(location, 1) if is_debris(name)), None)
                target = folder.joinpath(*location[:kept])
                try:
                    if is_folder(member) or kept is not None:
                        target.mkdir(parents=True, exist_ok=True)
                    else:
                        _write(archive, member, target, limits)
                except Exception as error:  # Damage surfaces as many kinds of exception.
                    if _size_worth_reading(target, limits):
                        cause = getattr(error, "strerror", None) or "it is damaged or encrypted"
                        failures.append(
                            (target, f"{shown(location)} could not be unpacked: {cause}.")
                        )
    return failures


def _write(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path, limits: Limits) -> None:
    """What the grader would not read gets a stand-in, which takes no room on the disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    most = _size_worth_reading(target, limits)
    with target.open("wb") as copy:
        if member.file_size <= most:
            with archive.open(member) as original:
                shutil.copyfileobj(original, copy)
        elif most:
            copy.truncate(int(most) + 1)


def _size_worth_reading(target: Path, limits: Limits) -> float:
    name = target.name.lower()
    if name.startswith("submission_metadata."):
        return 4096 * MEGABYTE
    if is_archive(name):
        return PASSED_OVER * limits.upload_mb * MEGABYTE
    return LARGEST_SOURCE if ".py" in name else 0
