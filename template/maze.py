"""Provided: a maze read from a text file. Cells are (row, col), with (0, 0) at the top left.

    %%%%%%     % or # is a wall, P the start, . a goal and a space is free.
    %P % %     A maze may instead mark its start A and its goals B, or its start S and its
    %   .%     goals G or E; there, a dot is a free cell. Nothing can leave the grid, so the
    %%%%%%     border may have openings.

In a Pacman layout, ghosts (G) and capsules (o) are free cells. A MovingAI .map has no start or
goal. They come from the last line of NAME.map.scen, or else are its first and last free cells.

You do not need to change this file, and you do not submit it.
"""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

Cell = tuple[int, int]

WALL, START, GOAL, FREE = "%", "P", ".", " "
MAX_SIDE = 1000
_MAX_BYTES = 10_000_000
_WALL_MARKS = "%#\u2588"
_GOAL_MARKS = {"P": ".", "A": "B", "S": "GE"}  # by the mark of the start
_MAP_HEADER = re.compile(r"\s*type\s+\w+\s+(?:(?:height|width)\s+\d+\s+){2}map[ \t]*\n")
_MAP_MARKS = str.maketrans(dict.fromkeys("@OTW", WALL) | dict.fromkeys(".GS", FREE))
_INVISIBLE = re.compile("[\x1a\u200b-\u200f\u2060\ufeff]")
_WINDOWS_LINE_END = re.compile("\r+\n")


class MazeError(ValueError):
    """A maze that cannot be read. The message names the file, the line and the cause."""


class Size(NamedTuple):
    x: int  # columns
    y: int  # rows


class Maze:
    """A grid of walls and free cells, with a `start` and the goals (`waypoints`) to visit."""

    def __init__(self, path: str | Path) -> None:
        text = _read(path)
        if _MAP_HEADER.match(_tidied(text)):
            scenarios = Path(f"{path}.scen")
            text = _from_map(
                _tidied(text), _read(scenarios) if scenarios.exists() else "", str(path)
            )
        self._load(text, str(path))

    @classmethod
    def from_text(cls, text: str, name: str = "maze") -> "Maze":
        """The maze drawn in `text`. Errors call it `name`."""
        maze = cls.__new__(cls)
        maze._load(text, name)
        return maze

    def _load(self, text: str, name: str) -> None:
        self.name = name
        self.rows = _in_standard_marks(_grid_lines(_tidied(text), name), name)
        self.size = Size(x=len(self.rows[0]), y=len(self.rows))
        self.start = self._cells_marked(START)[0]
        self.waypoints = self._cells_marked(GOAL)
        self.states_explored = 0
        self._neighbors: dict[Cell, tuple[Cell, ...]] = {}

    def _cells_marked(self, wanted: str) -> tuple[Cell, ...]:
        return tuple(
            (row, col)
            for row, marks in enumerate(self.rows)
            if wanted in marks
            for col, mark in enumerate(marks)
            if mark == wanted
        )

    def __deepcopy__(self, memo: object) -> "Maze":
        # States hold `maze.neighbors`; a deep copy of a state must not copy the whole maze.
        return self

    def navigable(self, i: int, j: int) -> bool:
        """Whether row `i`, column `j` is inside the maze and not a wall."""
        return 0 <= i < self.size.y and 0 <= j < self.size.x and self.rows[i][j] != WALL

    def neighbors(self, i: int, j: int) -> tuple[Cell, ...]:
        """The free cells next to row `i`, column `j`, in the order down, up, right, left."""
        self.states_explored += 1
        free = self._neighbors.get((i, j))
        if free is None:
            around = ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1))
            free = self._neighbors[i, j] = tuple(cell for cell in around if self.navigable(*cell))
        return free

    def validate_path(self, path: Iterable[Sequence[int]]) -> str | None:
        """None if `path`, a list of cells, walks from the start to every goal; else why not."""
        cells = []
        for item in path:
            try:
                row, col = item
                if not self.navigable(row, col):
                    return f"({row}, {col}) is a wall or lies outside the maze"
            except (TypeError, ValueError):
                return f"{item!r} is not a (row, col) cell"
            cells.append((row, col))
        if not cells:
            return "the path is empty"
        if cells[0] != self.start:
            return f"the path starts at {cells[0]}, not at {self.start}"
        for (row, col), after in pairwise(cells):
            if after not in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
                return f"the path goes from {(row, col)} to {after}, which is not next to it"
        if missed := set(self.waypoints).difference(cells):
            return f"the path never reaches the goal at {min(missed)}"
        if cells[-1] not in self.waypoints:
            return f"the path ends at {cells[-1]}, which is not a goal"
        return None


def _read(path: str | Path) -> str:
    """A maze file's text. This does not use utils.py, so that each file works without the other."""
    here = Path(__file__).resolve().parent
    places = Path(path), here / path, here.parent / path  # data/... works from any directory.
    try:
        file = next((place for place in places if place.exists()), places[0])
        if file.is_dir():
            raise MazeError(f"{path}: this is a folder; name a maze in it")
        with file.open("rb") as stream:
            data = stream.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise MazeError(f"{path}: too large; the limit is {MAX_SIDE} rows and columns")
        return data.decode(json.detect_encoding(data), errors="backslashreplace")
    except OSError as error:
        raise MazeError(f"{path}: cannot be read: {error.strerror}") from None


def _tidied(text: str) -> str:
    """`text` with plain spaces and line ends, less the invisible marks that pasting brings."""
    text = text.replace(r"\xa0", " ").replace(r"\x85", "...")  # as Windows saves them in "ANSI"
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return "\n".join(_WINDOWS_LINE_END.sub("\n", visible).splitlines())


def _from_map(text: str, scenarios: str, name: str) -> str:
    """A MovingAI map in this file's marks. Empty lines stand for its header, for line numbers."""
    header: str = _MAP_HEADER.findall(text)[0]
    grid = [list(line.translate(_MAP_MARKS)) for line in text[len(header) :].split()]
    free = [(y, x) for y, marks in enumerate(grid) for x, mark in enumerate(marks) if mark == FREE]
    ends = free[:1] + free[-1:]
    if scenarios.strip():
        fields = scenarios.split()[-5:-1]  # The start's x and y, then the goal's.
        numbers = [int(field) for field in fields if field.isdecimal()]
        ends = list(zip(numbers[1::2], numbers[::2], strict=False))
    if len(set(ends).intersection(free)) != 2:
        raise MazeError(f"{name}{'.scen' if scenarios else ''}: gives no free start and goal")
    for (row, col), mark in zip(ends, (START, GOAL), strict=True):
        grid[row][col] = mark
    return "\n" * header.count("\n") + "\n".join(map("".join, grid))


def _grid_lines(text: str, name: str) -> dict[int, str]:
    """The maze's rows by line number, all of one length, without the blank space around them."""
    if "\0" in text or text.startswith("{\\rtf"):
        raise MazeError(f"{name}: not plain text; save it as a plain text file")
    lines = _numbered(text)
    drawn = [number for number, line in lines.items() if line.strip()]
    if not drawn:
        raise MazeError(f"{name}: holds no maze")
    top_is_wall, bottom_is_wall = (_has_wall_ends(lines[drawn[end]]) for end in (0, -1))
    is_rectangle = len({len(line) for line in lines.values()}) == 1
    # In a neat rectangle, free space is part of the maze unless it lies beyond a wall's edge.
    last = drawn[-1] if bottom_is_wall or not is_rectangle else max(lines)
    if top_is_wall or not is_rectangle:
        trimmed = _numbered(textwrap.dedent(text)) if top_is_wall else lines
        width = max(len(trimmed[number].rstrip()) for number in drawn)
        # Short rows end in free cells: editors strip the spaces of an opening in the border.
        lines = {
            number: trimmed.get(number, "").rstrip().ljust(width)
            for number, line in lines.items()
            if line.strip() or (drawn[0] < number <= last and len(line) >= width)
        }
    height, width = len(lines), len(lines[drawn[0]])
    if max(height, width) > MAX_SIDE:
        raise MazeError(
            f"{name}: has {height} rows and {width} columns; the limit is {MAX_SIDE} of each"
        )
    return lines


def _has_wall_ends(line: str) -> bool:
    return line.lstrip()[0] in _WALL_MARKS and line.rstrip()[-1] in _WALL_MARKS


def _numbered(text: str) -> dict[int, str]:
    return {number: line for number, line in enumerate(text.split("\n"), start=1) if line}


def _in_standard_marks(lines: dict[int, str], name: str) -> tuple[str, ...]:
    """The rows redrawn with %, P, . and space, once it is sure that they make a maze."""
    starts = [
        (number, mark) for number, line in lines.items() for mark in line if mark in _GOAL_MARKS
    ]
    start_mark = starts[0][1] if starts else START
    goal_marks = _GOAL_MARKS[start_mark] if starts else "".join(_GOAL_MARKS.values())
    meanings = {FREE: FREE, ".": FREE, start_mark: START}
    meanings |= dict.fromkeys("Go" if start_mark == START else "", FREE)
    meanings |= dict.fromkeys(_WALL_MARKS, WALL) | dict.fromkeys(goal_marks, GOAL)
    for number, line in lines.items():
        if unknown := set(line).difference(meanings, _GOAL_MARKS):
            mark = min(unknown, key=line.index)
            raise MazeError(
                f"{name}, line {number}: {'a tab' if mark == chr(9) else ascii(mark)} is not part "
                f"of a maze; use % or # for a wall, {start_mark} for the start, "
                f"{goal_marks[0]} for a goal and a space for a free cell"
            )
    if not starts:
        raise MazeError(f"{name}: has no start; mark one cell P (or A, if the goal is B)")
    if len(starts) > 1:
        raise MazeError(
            f"{name}, line {starts[1][0]}: a second start; the first is on line {starts[0][0]}"
        )
    redraw = str.maketrans(meanings)
    rows = tuple(line.translate(redraw) for line in lines.values())
    if not any(GOAL in row for row in rows):
        raise MazeError(f"{name}: has no goal; mark at least one cell with '{goal_marks[0]}'")
    return rows
