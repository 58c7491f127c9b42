"""`make course`: a clone's private course, from which `make` builds the zips.

A clone's seed is published, and its files may be pushed anywhere. So the secret seed lives in a
course beside them, which git ignores. Edits can be made in either place: those in the clone are
carried over, and each is named.
"""

import hashlib
import sys
from contextlib import redirect_stdout
from pathlib import Path

import msgspec

from autograder.assignment import SETTINGS_FILE, load_assignment, packaged_root
from autograder.errors import KitError
from autograder.settings import read_settings
from autograder.staff import course
from autograder.staff.folders import Files, read_file, refresh, roll_back, write_all
from autograder.staff.golden import golden_files
from autograder.staff.upgrade import problem_changes, remade_golden

FOLDER = "private-course"
_RECORD = ".from-clone.json"
_GOLDEN = "data/golden/"


class _Record(msgspec.Struct):
    """A digest of each of the clone's files, as it was when the course last took it."""

    files: dict[str, str]
    format: int = 1


def follow(clone: Path, parts: str | None = None) -> None:
    """Make the private course or bring it up to date, with hidden problems for `parts` too."""
    folder = clone / FOLDER
    for sentence in roll_back(folder):
        print(sentence)
    if read_settings(clone / SETTINGS_FILE).seed != course.PUBLIC_SEED:
        if folder.exists():
            raise KitError(
                f"{clone / SETTINGS_FILE}: has a seed of its own, and so has {folder}. Put back "
                f'seed = "{course.PUBLIC_SEED}" to use that course, or move that folder away.'
            )
        return  # The clone is a course itself.
    files = course.course_files(clone)
    if (folder / _RECORD).exists():
        _carry_edits(files, folder)
    else:
        course.make_course(folder, {_RECORD: _record_of(files)})
        print(f"Made {folder}. It holds your secret seed: keep it private, and keep a backup.")
    chosen = load_assignment(folder, parts, whole=True)
    if new := [part.id for part in chosen.parts if not chosen.golden_file(part, True).exists()]:
        refresh(golden_files(load_assignment(folder, ",".join(new))), folder, "golden", check=False)


def _carry_edits(clone: Files, folder: Path) -> None:
    """The seed stays, and so do the hidden problems of each part whose inputs are the same."""
    try:
        taken = msgspec.json.decode(read_file(folder / _RECORD), type=_Record).files
    except msgspec.DecodeError as error:
        raise KitError(f"{folder / _RECORD}: is damaged: {error}. Restore it.") from error
    edited = [name for name in {**taken, **clone} if taken.get(name) != _digest(clone, name)]
    if not edited:
        return
    old, seed = course.course_files(folder), read_settings(folder / SETTINGS_FILE).seed or ""
    new = dict(old)
    for name in edited:
        if name.startswith(_GOLDEN):
            continue  # The course's own are made again below.
        if _digest(old, name) not in (taken.get(name), _digest(clone, name)):
            raise KitError(
                f"{name}: has been edited both in the clone and in {folder}, so nothing was "
                "changed. Make the two the same, apart from the seed, and run this again."
            )
        new.pop(name, None)
        if name in clone:
            new[name] = clone[name]
    new[SETTINGS_FILE] = course.with_seed(new[SETTINGS_FILE], seed)
    new[course.RECEIVED_FILE] = course.kit_record()

    print(f"The clone has changed. Carrying that to {folder}, with the same seed...", flush=True)
    with course.draft_of(folder, new) as draft:
        golden = remade_golden(draft, old)
    new |= {name: text.encode() for name, text in golden.items()}
    changes = {name: new.get(name) for name in {**old, **new} if new.get(name) != old.get(name)}
    course.refuse_if_edited(folder, old)
    write_all(folder, {**changes, _RECORD: _record_of(clone)})
    for name in changes:
        notes = problem_changes(old.get(name), golden[name]) if name in golden else []
        print(f"Changed: {FOLDER}/{name}", *notes, sep="\n    ")
    print("Zips that were built before now lack these changes.")


def _record_of(clone: Files) -> bytes:
    return msgspec.json.encode(_Record({name: _digest(clone, name) or "" for name in clone}))


def _digest(files: Files, name: str) -> str | None:
    """The same for a file in the clone and in the course, whose settings differ in the seed."""
    if name not in files:
        return None
    content = course.with_seed(files[name], "") if name == SETTINGS_FILE else files[name]
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


if __name__ == "__main__":
    try:
        with redirect_stdout(sys.stderr):  # `make grade` keeps its output for the report.
            follow(packaged_root(), "".join(sys.argv[1:]) or None)
    except KitError as error:
        sys.exit(f"searchlab: {error}")
