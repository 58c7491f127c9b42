"""Reading a road map: its towns, its roads and the trips to be made on it."""

import math
import re
from pathlib import Path
from typing import Any

from autograder.parts.explore.problems import Record

FORMAT = "1"
_FORMS = {
    "format": (FORMAT, f"format {FORMAT}"),
    "town": (r"\S{1,40} -?\d{1,9} -?\d{1,9}", "town NAME X Y"),
    "road": (r"\S+ \S+ \d{1,9}", "road TOWN TOWN LENGTH"),
    "trip": (r"\S+ \S+", "trip FROM TO"),
}
Towns = dict[str, tuple[int, int]]
Roads = dict[tuple[str, str], int]


def read_trips(path: str | Path, utils: Any) -> list[Record]:
    """A graph for each trip in the file. Raises the ProblemFileError of the provided `utils`."""
    entries: dict[str, list[tuple[str, list[str]]]] = {keyword: [] for keyword in _FORMS}
    for where, line in utils.problem_lines(path, "trips"):
        keyword, *fields = re.findall(r'[^\s,;"]+', line) or [""]
        pattern, form = _FORMS.get(keyword.lower(), ("(?!)", "town ...`, `road ...` or `trip ..."))
        if not re.fullmatch(pattern, " ".join(fields)):
            if not keyword:
                continue  # A spreadsheet's empty row.
            raise utils.ProblemFileError(
                f"{where}: expected `{form}`, with one-word names and whole numbers"
            )
        entries[keyword.lower()].append((where, fields))

    towns: Towns = {}
    for where, (name, east, north) in entries["town"]:
        if name in towns:
            raise utils.ProblemFileError(f"{where}: the town {name} is listed twice")
        towns[name] = (int(east), int(north))
    for where, fields in entries["road"] + entries["trip"]:
        for name in (name for name in fields[:2] if name not in towns):
            raise utils.ProblemFileError(f"{where}: no `town` line names {name}")
    roads: Roads = {}
    for where, (first, second, length) in entries["road"]:
        if first == second or (first, second) in roads or (second, first) in roads:
            raise utils.ProblemFileError(f"{where}: {first} and {second} are already joined")
        roads[first, second] = int(length)
    if not entries["trip"]:
        raise utils.ProblemFileError(f"{path}: holds no trips; add a line `trip FROM TO`")
    return [trip(towns, roads, start, goal) for _, (start, goal) in entries["trip"]]


def trip(towns: Towns, roads: Roads, start: str, goal: str) -> Record:
    joined = {name for road in roads for name in road}
    lines = [f"{first} -{length}- {second}" for (first, second), length in roads.items()]
    return {
        "kind": "Drawn",
        "lines": lines + [name for name in towns if name not in joined],
        "start": start,
        "goals": [goal],
        "estimates": {name: straight_line(place, towns[goal]) for name, place in towns.items()},
    }


def straight_line(here: tuple[int, int], there: tuple[int, int]) -> int:
    return math.isqrt((here[0] - there[0]) ** 2 + (here[1] - there[1]) ** 2)
