"""What both zips hold. Nothing goes in unless it is named here or by a part that is on."""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec
import tomlkit

from autograder.assignment import (
    GIVEN_FILE,
    GRADER_FOLDERS,
    GRADESCOPE_FOLDER,
    HANDOUT_FOLDER,
    KIT,
    SETTINGS_FILE,
    TODOS_FILE,
    VERSION_FILE,
    Assignment,
    grader_code,
)
from autograder.errors import KitError
from autograder.golden import read_golden, scenarios_of, split_problem_entry
from autograder.grading import PROVIDED_FILES
from autograder.part import CHANGES_FILE
from autograder.rubric import default_weights, read_rubric
from autograder.staff.folders import Files, files_in, read_file

_PRIVATE = ("data/hidden", "data/golden/hidden", "solution", "archive", SETTINGS_FILE)


def common_files(assignment: Assignment, *, hidden: bool) -> Files:
    """Raises KitError if a golden file is stale: nothing checks that once it is in a zip."""
    read_rubric(assignment)
    folder = GRADESCOPE_FOLDER if hidden else HANDOUT_FOLDER
    files = {
        SETTINGS_FILE if hidden else f"{folder}/{SETTINGS_FILE}": _settings(assignment, hidden),
        f"{folder}/{VERSION_FILE}": as_lines([assignment.version]),
        f"{folder}/{GIVEN_FILE}": as_lines(sorted(assignment.given)),
        f"{folder}/{TODOS_FILE}": as_lines(map(" ".join, assignment.todos)),
        **_grader(assignment),
        **_public_data(assignment),
    }
    for name in PROVIDED_FILES:
        files[f"{folder}/{name}"] = read_file(assignment.provided_folder / name)
    for part in assignment.parts:
        for is_hidden in False, True:
            read_golden(assignment, part, is_hidden)
            if hidden or not is_hidden:
                path = assignment.golden_file(part, is_hidden)
                files[path.relative_to(assignment.root).as_posix()] = read_file(path)
    return files


def kit_code(folder: str) -> Files:
    """One folder of the `autograder` package."""
    return _code(KIT / folder, f"autograder/{folder}")


def as_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _settings(assignment: Assignment, hidden: bool) -> bytes:
    """Written afresh, so that neither the seed nor a comment of the staff's comes along."""
    table = msgspec.to_builtins(assignment.settings)
    del table["seed"]
    tests = default_weights(assignment)
    table["weights"] = {test: weight for test, weight in table["weights"].items() if test in tests}
    table["parts"] = {
        part_id: table["parts"][part_id]
        | {"enabled": part_id not in assignment.brought, "provided": False, "points": points}
        for part_id, points in assignment.points.items()
    }
    if not hidden:
        for part in table["parts"].values():
            del part["hidden_problems"]
    return tomlkit.dumps(table).encode()


def _grader(assignment: Assignment) -> Files:
    modules = [*KIT.glob("[!.]*.py"), KIT / "parts/__init__.py"]
    files = {path.relative_to(KIT.parent).as_posix(): read_file(path) for path in modules}
    for folder in GRADER_FOLDERS:
        files |= kit_code(folder)
    if (changes := assignment.root / CHANGES_FILE).is_file():
        files[f"autograder/{CHANGES_FILE}"] = read_file(changes)
    for part in assignment.parts:
        files |= _code(part.folder, f"autograder/parts/{part.id}")
        for path in part.additions(assignment.root):
            files[f"autograder/parts/{part.id}/{path.name}"] = read_file(path)
    return files


def _code(folder: Path, name_in_zip: str) -> Files:
    return {
        f"{name_in_zip}/{path.relative_to(folder).as_posix()}": read_file(path)
        for path in grader_code(folder)
    }


def _public_data(assignment: Assignment) -> Files:
    root, files = assignment.root, {}
    for part in assignment.parts:
        problems = assignment.settings.parts[part.id].problems
        for entry in (*part.data, *problems):
            named = root / split_problem_entry(entry)[0]
            if not named.exists():
                raise KitError(f"{named}: is missing, and the part {part.id} needs it.")
            licence = named.with_name(f"{named.stem}_licence.txt")  # The dictionary has one.
            for path in files_in(named) + files_in(scenarios_of(named)) + files_in(licence):
                name = Path(os.path.relpath(path, root))
                if ".." in name.parts or _is_private(path, root):
                    raise KitError(
                        f"{assignment.settings_file}: parts.{part.id}: {name} would be handed "
                        "out, but it is private or outside the course. Copy it to a public "
                        "folder under data/, or name it in hidden_problems."
                    )
                files[name.as_posix()] = read_file(path)
    return files


def _is_private(path: Path, root: Path) -> bool:
    return any(path.resolve().is_relative_to((root / name).resolve()) for name in _PRIVATE)
