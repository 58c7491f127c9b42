"""How each course site names the entries of a class's download, and what such a name says."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.staff.batch.records import StudentDetails, one_line
from autograder.staff.batch.roster import DATE
from autograder.uploads.names import is_archive

CANVAS, BLACKBOARD = "Canvas", "Blackboard"


@dataclass(frozen=True)
class _Naming:
    """One way in which a site names an entry.

    An entry is the student's `name`, and then what `pattern` matches. Its groups are all optional:
    `canvas_id`, or a `number` that only tells namesakes apart; the `late` mark; the `time` of the
    attempt; the `file` id; and the `original` name of the file.
    """

    site: str
    pattern: str
    name: str = r".+"
    is_distinctive: bool = True  # If not, a name that merely holds numbers can fit it too.


_LATE, _ID = r"(?P<late>LATE|late)", r"[1-9]\d*"
# The first that fits an entry counts.
_NAMINGS = (
    # Ada Example_44441_assignsubmission_file_, as a folder or before a file's name.
    _Naming("Moodle", r"_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<original>.*))?"),
    # MP 1_ada_attempt_2030-03-04-09-15-00_search.py
    _Naming(BLACKBOARD, r"_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<original>.+)|\.txt)"),
    # 13394-80551 - Ada Example - Mar 4, 2030 905 AM, as a folder or before a file's name.
    _Naming(
        "Brightspace",
        r" ?- (?P<time>(?:(?! - ).)*20\d\d.*?)(?: - (?P<original>.+))?",
        name=r"(?P<number>\d+)-\d+ - (?P<name>.+)",
    ),
    # exampleada42_question_678_9001_search.py, from a quiz.
    _Naming(
        CANVAS,
        rf"(?P<canvas_id>{_ID})_question_\d+_(?P<file>\d+)_(?P<original>.+)",
        name=r".*\D",
    ),
    # LATE_anon_Xy12z_9001_search.py, under anonymous grading.
    _Naming(
        CANVAS,
        r"_(?:(?P<file>\d+)_)?(?P<original>.+)",
        name=rf"(?:{_LATE}_)?(?P<name>anon_[^_]+)",
    ),
    # exampleada_LATE_42_9001_search.py. The name is in lower case, without spaces.
    _Naming(
        CANVAS,
        rf"(?:_{_LATE})?_(?P<canvas_id>{_ID})_"
        rf"(?:(?P<file>{_ID})_|(?=(?:text|link)\.html$))(?P<original>.+)",
        name=r"[^A-Z\s]+",
        is_distinctive=False,
    ),
)
_TIME_FORMATS = (
    "%Y-%m-%d-%H-%M-%S",
    *(
        f"{day} %Y {clock}"
        for day in ("%b %d", "%B %d", "%d %b", "%d %B")
        for clock in ("%I:%M %p", "%H:%M")
    ),
)


@dataclass(frozen=True)
class Reading:
    """What an entry's name says, if it is read in one of the ways that it can be."""

    path: Path
    site: str
    owner: StudentDetails
    number: str  # The site's own for the student.
    is_late: bool
    time: datetime | None  # Of the attempt, where the download holds every attempt.
    file_id: int  # Canvas's; higher is later. Text that was typed into Canvas has 0.
    original: str  # What the student called it. Empty for a folder that the site made.
    is_distinctive: bool  # No other name looks like this by chance.
    is_date: bool  # Its ids may be a date, as in "ada_2030_11_12.zip".


def is_named_by_a_site(path: Path) -> bool:
    return any(not reading.is_date for reading in _readings_of(path))


def read_names(paths: list[Path]) -> list[Reading]:
    """Every reading of the entries of one site: the one that named most of them."""
    by_path = [readings for readings in map(_readings_of, paths) if readings]
    sites = Counter(readings[0].site for readings in by_path)
    if not sites:
        return []
    ((site, _),) = sites.most_common(1)
    found = [reading for path in paths for reading in _readings_of(path, site)]
    return _without_the_title(found) if site == BLACKBOARD else found


def _readings_of(path: Path, site: str | None = None) -> list[Reading]:
    for naming in _NAMINGS:
        is_possible = site in (None, naming.site) and (naming.site != CANVAS or path.is_file())
        if is_possible and (readings := list(_read_as(naming, path))):
            return readings if not naming.is_distinctive else readings[:1]
    return []


def _read_as(naming: _Naming, path: Path) -> Iterator[Reading]:
    """A name may end in digits and a file's may begin with them, so every cut is tried."""
    pattern, name = re.compile(naming.pattern), re.compile(naming.name)
    for cut in range(1, len(path.name)):
        rest = pattern.fullmatch(path.name, cut)
        if not rest or not (start := name.fullmatch(path.name, 0, cut)):
            continue
        groups = {"name": start[0]} | start.groupdict("") | rest.groupdict("")
        canvas_id = groups.get("canvas_id", "")
        yield Reading(
            path,
            naming.site,
            StudentDetails(one_line(groups["name"]), canvas_id=canvas_id),
            number=groups.get("number", canvas_id),
            is_late=bool(groups.get("late")),
            time=_as_time(groups.get("time", "")),
            file_id=int(groups.get("file") or 0),
            original=groups.get("original", ""),
            is_distinctive=naming.is_distinctive or groups.get("late") == "LATE",
            is_date=not naming.is_distinctive and _ids_are_in_a_date(rest),
        )


def _ids_are_in_a_date(found: re.Match[str]) -> bool:
    # A file's id of eight digits can look like a date by chance.
    ids = ["canvas_id"] if len(found["file"] or "") == 8 else ["canvas_id", "file"]
    return is_archive(found.string) and any(
        found.start(id) in range(*date.span()) for date in DATE.finditer(found.string) for id in ids
    )


def _as_time(text: str) -> datetime | None:
    # Brightspace writes 9:05 as 905, since a file's name cannot hold a colon.
    text = re.sub(r" (\d\d?)[_.:]?(\d\d)( [AP]M)?$", r" \1:\2\3", one_line(text).replace(",", ""))
    for time_format in _TIME_FORMATS if text else ():
        with contextlib.suppress(ValueError):
            return datetime.strptime(text, time_format)
    return None


def _without_the_title(readings: list[Reading]) -> list[Reading]:
    """Blackboard puts TITLE_ before each login. Both may hold "_", but all have the same title."""
    names = [reading.owner.name.split("_") for reading in readings]
    start = 0
    while all(name[start + 1 :] and name[start] == names[0][start] for name in names):
        start += 1
    return [
        replace(reading, owner=StudentDetails("_".join(name[start:])))
        for reading, name in zip(readings, names, strict=True)
    ]
