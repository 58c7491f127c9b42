"""Canvas's "Download Submissions": loose files named NAME[_LATE]_USER_FILE_ORIGINAL."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.staff.batch.submissions import Student, Submission, one_line

_NAMED = re.compile(
    r"(?P<name>.+?)(?P<late>_(?:LATE|late))?_(?P<user>\d+)_"
    r"(?:(?P<file>\d+)_|(?=(?:text|link)\.html$))"
    # In "team_1_42_9001_search.py", the 1 belongs to the name.
    r"(?!\d+_(?:search|state)\b)(?P<original>.+)"
)
_ANONYMOUS = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?P<name>anon_[^_]+)(?P<user>)_(?:(?P<file>\d+)_)?(?P<original>.+)"
)
# Canvas calls a file that is handed in again "search-1.py", then "search-2.py".
_RESUBMITTED = re.compile(r"(?P<stem>.*?)(?:-(?P<round>\d{1,3}))?(?P<suffix>\.[^.]*)?")


@dataclass(frozen=True)
class _File:
    path: Path
    owner: Student
    is_late: bool
    file_id: int  # Higher is later.
    original: str


def is_canvas_file(path: Path) -> bool:
    return _parsed(path) is not None and path.is_file()


def read_download(paths: Iterable[Path]) -> list[Submission]:
    by_owner: defaultdict[str, list[_File]] = defaultdict(list)
    for file in filter(None, map(_parsed, paths)):
        by_owner[file.owner.canvas_id or file.owner.name].append(file)
    submissions = []
    for files in by_owner.values():
        current = [file for file in files if not any(_replaces(other, file) for other in files)]
        owner = files[0].owner
        submissions.append(
            Submission(
                label=f"{owner.name}_{owner.canvas_id}".rstrip("_"),
                students=(owner,),
                paths=tuple(file.path for file in current),
                is_loose=True,
                note="Canvas marks it late." if any(file.is_late for file in current) else "",
            )
        )
    return submissions


def gather(paths: Iterable[Path], folder: Path) -> None:
    """Copy one student's files into `folder`, under the names that the student gave them."""
    for file in filter(None, map(_parsed, paths)):
        is_taken = (folder / file.original).exists()
        target = folder / (file.path.name if is_taken else file.original)
        shutil.copyfile(file.path, target, follow_symlinks=False)


def _parsed(path: Path) -> _File | None:
    found = _ANONYMOUS.fullmatch(path.name) or _NAMED.fullmatch(path.name)
    if found is None:
        return None
    owner = Student(one_line(found["name"]), canvas_id=found["user"])
    return _File(path, owner, bool(found["late"]), int(found["file"] or 0), found["original"])


def _replaces(later: _File, earlier: _File) -> bool:
    later_name, later_round = _name_and_round(later)
    earlier_name, earlier_round = _name_and_round(earlier)
    return (
        later_name == earlier_name
        and later_round >= earlier_round
        and later.file_id > earlier.file_id
    )


def _name_and_round(file: _File) -> tuple[str, int]:
    found = _RESUBMITTED.fullmatch(file.original)
    assert found is not None  # Every part of the pattern is optional.
    return found["stem"] + (found["suffix"] or ""), int(found["round"] or 0)
