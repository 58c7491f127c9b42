"""Reports, stored under a digest of everything that decides them."""

import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

import autograder
from autograder.assignment import Assignment
from autograder.files import write_atomically
from autograder.results import Report
from autograder.uploads.finder import Upload

FORMAT = 1

_CANNOT_CHANGE_A_GRADE = {"__pycache__", "staff", "packaged"}


class _Stored(msgspec.Struct):
    format: int
    report: Report


class ReportCache:
    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self._folder = folder
        self._grader = _digest_of_grader(assignment)

    def key(self, upload: Upload) -> str:
        content = (self._grader, upload.sources, upload.problems, upload.aliases)
        return hashlib.sha256(msgspec.msgpack.encode(content, order="sorted")).hexdigest()

    def get(self, key: str) -> Report | None:
        try:
            stored = msgspec.json.decode((self._folder / f"{key}.json").read_bytes(), type=_Stored)
        except (OSError, ValueError):  # What cannot be read is graded again.
            return None
        return stored.report if stored.format == FORMAT else None

    def put(self, key: str, report: Report) -> None:
        """A fault of the grader's is not stored, so the next run tries again."""
        if not has_grader_error(report):
            stored = msgspec.json.encode(_Stored(FORMAT, report))
            write_atomically(self._folder / f"{key}.json", stored)


def has_grader_error(report: Report) -> bool:
    return any(result.status == "grader_error" for result in report.results)


def _digest_of_grader(assignment: Assignment) -> str:
    parts = [part.id for part in assignment.parts]
    digest = hashlib.sha256(repr((assignment.version, parts, sys.version)).encode())
    code = [Path(autograder.__file__).parent, assignment.root / "parts"]
    # The version leaves out the dictionary and other data that students' code reads.
    for root in (*code, assignment.root / "data"):
        for path in _files_under(root):
            digest.update(os.fsencode(path.relative_to(root)))
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _files_under(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(set(subfolders) - _CANNOT_CHANGE_A_GRADE)
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, paths)
