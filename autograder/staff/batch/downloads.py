"""A class's download from Canvas, Blackboard, Moodle or Brightspace: whose each entry is.

Most names say that plainly. Canvas's usual one, NAME_USER_FILE_ORIGINAL, can have several readings,
and other names can look like it. The gradebook and the other names of the download decide.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from autograder.staff.batch.download_names import Reading, read_names
from autograder.staff.batch.records import Classwork, StudentDetails, Submission, one_line
from autograder.staff.batch.roster import Gradebook
from autograder.uploads.names import UUID, is_archive

# Canvas calls a file that is handed in again "search-1.py", up to 7, and then "search-UUID.py".
_RESUBMITTED = re.compile(
    rf"(?P<stem>.*?)(?:-(?P<round>\d{{1,3}})|-(?P<uuid>{UUID}))?(?P<suffix>\.[^.]*)?"
)
_LAST_ROUND = 1000


def read_download(paths: list[Path], gradebook: Gradebook | None) -> Classwork:
    """Those of the entries that a site named, with a submission for each student."""
    possible = _possible_readings(read_names(paths), gradebook)
    believed = _without_lookalikes(_likeliest(possible), gradebook)
    download = Classwork(f"a {believed[0].site} download" if believed else "", [])
    for files in _by_student(believed):
        current = []
        for file in files:
            if later := next((other for other in files[::-1] if _replaces(other, file)), None):
                download.set_aside[file.path] = f"replaced by {one_line(later.path.name)}"
            else:
                current.append(file)
        owner, attempts = files[0].owner, len({file.time for file in files})
        guess = _guess(owner, [possible[file.path] for file in files])
        download.submissions.append(
            Submission(
                label=f"{owner.name}_{files[0].number}".rstrip("_"),
                students=(owner,),
                paths=tuple(file.path for file in current),
                names=tuple(file.original or file.path.name for file in current),
                submitted=current[0].time,
                is_late_in_canvas=any(file.is_late for file in current),
                is_guess=bool(guess),
                note=f"It is the latest of {attempts} attempts." if attempts > 1 else "",
                doubt=guess,
            )
        )
    return download


def _by_student(files: Iterable[Reading]) -> list[list[Reading]]:
    groups = defaultdict(list)
    for file in files:
        groups[file.owner, file.number].append(file)
    return list(groups.values())


def _standing(owner: StudentDetails, gradebook: Gradebook | None) -> tuple[bool, bool]:
    """Is the id in the gradebook, and is it there under this name?"""
    if gradebook is None:
        return False, False
    with_id = gradebook.directory.by_id(owner)
    return bool(with_id), bool(with_id & gradebook.directory.called(owner.name))


def _possible_readings(
    every: list[Reading], gradebook: Gradebook | None
) -> dict[Path, list[Reading]]:
    """For each file, the readings that no firm evidence speaks against."""
    every = [one for one in every if not one.is_date or _standing(one.owner, gradebook)[1]]
    by_file = defaultdict(list)
    for reading in every:
        by_file[reading.path].append(reading)
    files_with_id = Counter(reading.file_id for reading in every)
    certain = {readings[0].owner for readings in by_file.values() if len(readings) == 1}

    def evidence(reading: Reading) -> tuple[bool, ...]:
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


def _likeliest(possible: dict[Path, list[Reading]]) -> list[Reading]:
    def lengths(reading: Reading) -> tuple[int, int]:
        return len(reading.number), len(str(reading.file_id))

    usual = {lengths(readings[0]) for readings in possible.values() if len(readings) == 1}
    owners = {reading.owner for readings in possible.values() for reading in readings}
    ids_of_a_name = Counter(owner.name for owner in owners)

    def likelihood(reading: Reading) -> tuple[int, ...]:
        """On a tie the first reading wins, as few names end in a long number."""
        user_digits, file_digits = lengths(reading)
        is_long = user_digits > 1 and (file_digits > 2 or not reading.file_id)
        return lengths(reading) in usual, -ids_of_a_name[reading.owner.name], is_long

    return [max(readings, key=likelihood) for readings in possible.values()]


def _without_lookalikes(files: list[Reading], gradebook: Gradebook | None) -> list[Reading]:
    """Leave out the names that merely hold numbers, such as "hw_1_20301234_ada.zip".

    In Canvas an id is one student's or one file's, and a student hands in one piece of work.
    """
    students = _by_student(files)
    students_with_id = Counter(group[0].number for group in students)
    files_with_id = Counter(file.file_id for file in files if file.file_id)
    sure, likely, doubtful, without_id = [], [], [], []
    for group in students:
        archives = [file for file in group if is_archive(file.original)]
        if any(file.is_distinctive for file in group) or _standing(group[0].owner, gradebook)[1]:
            sure += group
        elif students_with_id[group[0].number] > 1 and not _holds_rivals(group):
            # Loose files still belong together. An archive is read as any other is.
            loose = [file for file in group if file not in archives]
            without_id += [replace(file, owner=StudentDetails(file.owner.name)) for file in loose]
        elif _holds_rivals(group) or any(files_with_id[file.file_id] > 1 for file in archives):
            doubtful += group
        else:
            likely += group
    # One student may hand in two zips. Where that is the rule, these are not Canvas's names.
    is_canvas = len(sure) + len(likely) > len(doubtful)
    believed = sure + without_id + (likely + doubtful if is_canvas else [])
    return sorted(believed, key=lambda file: file.path)


def _holds_rivals(files: list[Reading]) -> bool:
    """Could these be the work of several people?"""
    archives = {_name_and_round(file)[0] for file in files if is_archive(file.original)}
    return len(archives) > 1 or len({file.original for file in files}) < len(files)


def _guess(owner: StudentDetails, readings_of_each_file: list[list[Reading]]) -> str:
    fewest = min(readings_of_each_file, key=len)
    others = [reading.number for reading in fewest if reading.owner != owner]
    if not others or not owner.canvas_id:
        return ""
    return (
        f"The Canvas ID {owner.canvas_id} is a guess: in {one_line(fewest[0].path.name)} "
        f"it could also be {' or '.join(others)}."
    )


def _replaces(later: Reading, earlier: Reading) -> bool:
    if later.time and earlier.time:
        return later.time > earlier.time
    later_name, later_round = _name_and_round(later)
    earlier_name, earlier_round = _name_and_round(earlier)
    return (
        later_name == earlier_name
        and later_round >= earlier_round
        and later.file_id > earlier.file_id
    )


def _name_and_round(file: Reading) -> tuple[str, int]:
    found = _RESUBMITTED.fullmatch(file.original)
    assert found is not None  # Every part of the pattern is optional.
    number = _LAST_ROUND if found["uuid"] else int(found["round"] or 0)
    return found["stem"] + (found["suffix"] or ""), number
