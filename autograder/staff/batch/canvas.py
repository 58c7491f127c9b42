"""Canvas's "Download Submissions": loose files named NAME[_LATE]_USER_FILE_ORIGINAL.

A group's name may end in digits and a file's may begin with them, so a name can have several
readings. The gradebook and the other names of the download decide between them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.staff.batch.records import Classwork, Student, Submission, one_line
from autograder.staff.batch.roster import DATE, Gradebook
from autograder.uploads.names import is_archive

_AFTER_THE_NAME = re.compile(
    r"(?P<late>_(?:LATE|late))?_(?P<user>[1-9]\d*)_"
    r"(?:(?P<file>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<original>.+)"
)
_ANONYMOUS = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?P<name>anon_[^_]+)(?P<user>)_(?:(?P<file>\d+)_)?(?P<original>.+)"
)
# Canvas calls a file that is handed in again "search-1.py", then "search-2.py".
_RESUBMITTED = re.compile(r"(?P<stem>.*?)(?:-(?P<round>\d{1,3}))?(?P<suffix>\.[^.]*)?")


@dataclass(frozen=True)
class _Reading:
    path: Path
    owner: Student
    is_late: bool
    file_id: int  # Higher is later. Text that was typed into Canvas has 0.
    original: str
    is_date: bool = False  # Its ids may be a date, as in "ada_2030_11_12.zip".

    @property
    def lengths(self) -> tuple[int, int]:
        return len(self.owner.canvas_id), len(str(self.file_id))


def is_canvas_file(path: Path) -> bool:
    return any(not reading.is_date for reading in _readings(path))


def read_download(paths: Iterable[Path], gradebook: Gradebook | None) -> Classwork:
    """Those of the files that Canvas named."""
    possible = _possible_readings(paths, gradebook)
    likeliest = _likeliest(possible)
    by_owner = defaultdict(list)
    for file in likeliest:
        by_owner[file.owner].append(file)
    names_of_an_id = Counter(owner.canvas_id for owner in by_owner if owner.canvas_id)

    download = Classwork("a Canvas download", [])
    for owner, files in by_owner.items():
        is_no_id = names_of_an_id[owner.canvas_id] > 1 and not _standing(owner, gradebook)[1]
        if is_no_id and all(is_archive(file.path.name) for file in files):
            continue  # Two people have this number, so the archive is read as any other is.
        current = []
        for file in files:
            if later := next((other for other in files if _replaces(other, file)), None):
                download.set_aside[file.path] = f"replaced by {one_line(later.path.name)}"
            else:
                current.append(file)
        download.submissions.append(
            Submission(
                label=f"{owner.name}_{owner.canvas_id}".rstrip("_"),
                students=(owner,),
                paths=tuple(file.path for file in current),
                names=tuple(file.original for file in current),
                note="Canvas marks it late." if any(file.is_late for file in current) else "",
                doubt=_doubt(owner, [possible[file.path] for file in files]),
            )
        )
    return download


def _readings(path: Path) -> Iterator[_Reading]:
    if not path.is_file():
        return
    anonymous = _ANONYMOUS.fullmatch(path.name)
    cuts = (_AFTER_THE_NAME.fullmatch(path.name, at) for at in range(1, len(path.name)))
    for found in [anonymous] if anonymous else filter(None, cuts):
        name = found["name"] if anonymous else path.name[: found.start()]
        # A file's id of eight digits can look like a date by chance.
        ids = ["user"] if len(found["file"] or "") == 8 else ["user", "file"]
        is_date = is_archive(path.name) and any(
            found.start(id) in range(*date.span())
            for date in DATE.finditer(path.name)
            for id in ids
        )
        owner = Student(one_line(name), canvas_id=found["user"])
        file_id = int(found["file"] or 0)
        yield _Reading(path, owner, bool(found["late"]), file_id, found["original"], is_date)


def _standing(owner: Student, gradebook: Gradebook | None) -> tuple[bool, bool]:
    """Is the id in the gradebook, and is it there under this name?"""
    if gradebook is None:
        return False, False
    with_id = gradebook.directory.by_id(owner)
    return bool(with_id), bool(with_id & gradebook.directory.called(owner.name))


def _possible_readings(
    paths: Iterable[Path], gradebook: Gradebook | None
) -> dict[Path, list[_Reading]]:
    """For each file, the readings that no firm evidence speaks against."""
    every = [reading for path in paths for reading in _readings(path)]
    every = [one for one in every if not one.is_date or _standing(one.owner, gradebook)[1]]
    by_file = defaultdict(list)
    for reading in every:
        by_file[reading.path].append(reading)
    files_with_id = Counter(reading.file_id for reading in every)
    certain = {readings[0].owner for readings in by_file.values() if len(readings) == 1}

    def evidence(reading: _Reading) -> tuple[bool, ...]:
        return (
            reading.is_late,  # The mark stands just before the id.
            *_standing(reading.owner, gradebook),
            reading.owner in certain,
            # An id is one file's. The same number in "team_1_42_9001_..." can be no file's id.
            files_with_id[reading.file_id] == 1 or not reading.file_id,
        )

    strongest = {path: max(map(evidence, readings)) for path, readings in by_file.items()}
    return {
        path: [reading for reading in readings if evidence(reading) == strongest[path]]
        for path, readings in by_file.items()
    }


def _likeliest(possible: dict[Path, list[_Reading]]) -> list[_Reading]:
    usual = {readings[0].lengths for readings in possible.values() if len(readings) == 1}
    owners = {reading.owner for readings in possible.values() for reading in readings}
    ids_of_a_name = Counter(owner.name for owner in owners)

    def likelihood(reading: _Reading) -> tuple[int, ...]:
        """On a tie the first reading wins, as few names end in a long number."""
        user_digits, file_digits = reading.lengths
        is_long = user_digits > 1 and (file_digits > 2 or not reading.file_id)
        return reading.lengths in usual, -ids_of_a_name[reading.owner.name], is_long

    return [max(readings, key=likelihood) for readings in possible.values()]


def _doubt(owner: Student, readings_of_each_file: list[list[_Reading]]) -> str:
    fewest = min(readings_of_each_file, key=len)
    if others := [reading.owner.canvas_id for reading in fewest if reading.owner != owner]:
        return (
            f"The Canvas ID {owner.canvas_id} is a guess: in {one_line(fewest[0].path.name)} "
            f"it could also be {' or '.join(others)}."
        )
    return ""


def _replaces(later: _Reading, earlier: _Reading) -> bool:
    later_name, later_round = _name_and_round(later)
    earlier_name, earlier_round = _name_and_round(earlier)
    return (
        later_name == earlier_name
        and later_round >= earlier_round
        and later.file_id > earlier.file_id
    )


def _name_and_round(file: _Reading) -> tuple[str, int]:
    found = _RESUBMITTED.fullmatch(file.original)
    assert found is not None  # Every part of the pattern is optional.
    return found["stem"] + (found["suffix"] or ""), int(found["round"] or 0)
