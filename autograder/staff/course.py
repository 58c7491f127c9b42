"""A course's own copy of the assignment: `searchlab init`, and drawing from a new seed."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tomlkit

from autograder.assignment import SETTINGS_FILE, load_assignment, packaged_root
from autograder.errors import KitError
from autograder.staff.folders import Files, read_files, write_all
from autograder.staff.golden import graded_files

PUBLIC_SEED = "searchlab-public-seed"
# The settings come last: a folder is not a course until it has them.
_CONTENTS = ("main.py", "solution", "template", "parts", "data", SETTINGS_FILE)


def init(folder: Path) -> None:
    """`folder` may hold other things, such as a git repository, but none of a course's."""
    _refuse_to_overwrite(folder)
    print("Drawing hidden problems from a new secret seed. This can take a minute.", flush=True)
    with redrawn(packaged_root(), fresh_seed()) as draft:
        _refuse_to_overwrite(folder)
        write_all(folder, course_files(draft))
    print(
        f"Made {folder}. It holds the reference and the seed: keep it private.\n"
        "Next, in that folder: edit assignment.toml, then run\n"
        "  searchlab handout --out handout.zip\n"
        "  searchlab gradescope --out gradescope.zip"
    )


def fresh_seed() -> str:
    return secrets.token_hex(16)


def course_files(root: Path) -> Files:
    return read_files(root, _CONTENTS)


@contextmanager
def redrawn(root: Path, seed: str, parts: str | None = "all") -> Iterator[Path]:
    """A scratch copy of the course with this seed, and these parts' golden files made for it."""
    files = course_files(root)
    settings = tomlkit.parse(files[SETTINGS_FILE].decode("utf-8-sig"))
    settings["seed"] = seed
    files[SETTINGS_FILE] = settings.as_string().encode()
    with tempfile.TemporaryDirectory(prefix="searchlab-course-") as scratch:
        draft = Path(scratch).resolve()
        write_all(draft, files)
        try:
            golden = graded_files(load_assignment(draft, parts))
        except KitError as error:  # Its reader can mend only the original.
            raise KitError(str(error).replace(str(draft), str(root))) from error
        write_all(draft, {str(path): text.encode() for path, text in golden.items()})
        yield draft


def _refuse_to_overwrite(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise KitError(f"{folder}: is not a folder.")
    if taken := [name for name in _CONTENTS if os.path.lexists(folder / name)]:
        raise KitError(
            f"{folder}: already has {', '.join(taken)}, and init never overwrites. "
            "Name a new folder."
        )
