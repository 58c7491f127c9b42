"""Unpacking a zip of a whole class, in which any one student's files may be hostile."""

import shutil
import zipfile
from pathlib import Path

from autograder.errors import KitError
from autograder.settings import Limits
from autograder.uploads.archive import (
    MEGABYTE,
    PASSED_OVER,
    is_folder,
    is_link,
    leaves_its_folder,
    location_of,
)
from autograder.uploads.names import is_archive, is_debris, shown
from autograder.uploads.survey import LARGEST_SOURCE


def unpack(path: Path, folder: Path, limits: Limits) -> dict[Path, str]:
    """Unpack into `folder`. Return why, for each member that could not be unpacked."""
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}") from error
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise KitError(f"{path}: is neither a folder nor a whole zip file.") from error
    failures = {}
    with archive:
        for member in archive.infolist():
            location = location_of(member)
            if leaves_its_folder(member) or any(":" in name[:2] for name in location):
                failures[folder] = f"{shown(location)} leads outside the zip, and was left out."
            elif not is_link(member):
                # The folders above debris are made, as one of them may be a student's.
                kept = next((at for at, name in enumerate(location) if is_debris(name)), None)
                target = folder.joinpath(*location[:kept])
                try:
                    if is_folder(member) or kept is not None:
                        target.mkdir(parents=True, exist_ok=True)
                    else:
                        _write(archive, member, target, limits)
                except Exception as error:  # Damage surfaces as many kinds of exception.
                    if _size_worth_reading(target, limits):
                        cause = getattr(error, "strerror", None) or "it is damaged or encrypted"
                        failures[target] = f"{shown(location)} could not be unpacked: {cause}."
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
