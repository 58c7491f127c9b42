"""What staff recorded about the public problems: "may" sets, and the 8-puzzle's distances.

A problem's "may" set holds the states that a correct search may expand, whatever its tie-break.
To keep the files small, each state is stored as a number, and each number as the gap to the last.
"""

import base64
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from autograder.problems import Ladder, Problem, Puzzle
from autograder.problems.grid import GridProblem
from autograder.problems.puzzle import is_board

FORMAT = 1
FOLDER = Path("data", "golden", "public", "extras")
MAY_SETS, PUZZLE_DISTANCES = "may_sets.json", "puzzle_distances.json"
DISTANCE_DIGITS = "0123456789abcdefghijklmnopqrstuv"


@dataclass(frozen=True)
class MaySet:
    problem: Problem
    fewest_moves: int
    numbers: frozenset[int]

    def __contains__(self, identity: str) -> bool:
        return state_number(self.problem, identity) in self.numbers


def load_may_set(root: Path, problem: Problem, use_heuristic: bool) -> MaySet | None:
    """None if there is no record of exactly this problem."""
    record = _load(root, MAY_SETS).get("problems", {}).get(problem_key(problem), {})
    packed = record.get("heuristic" if use_heuristic else "no_heuristic")
    return None if packed is None else MaySet(problem, record["moves"], _unpack(packed))


class PuzzleDistances:
    """The fewest moves from any solvable board to the goal, looked up in a table."""

    def __init__(self, root: Path) -> None:
        self._digits = "".join(_load(root, PUZZLE_DISTANCES).get("digits", []))

    def get(self, board: str) -> int | None:
        """None if the table is missing."""
        # Of boards number 2n and 2n + 1, exactly one is solvable.
        return int(self._digits[board_number(board) // 2], 32) if self._digits else None


def problem_key(problem: Problem) -> str:
    """Changes with anything that the problem's states depend on."""
    words = problem.words if isinstance(problem, Ladder) else ()
    usable_words = sorted(word for word in words if len(word) == len(problem.start))
    content = json.dumps([problem.to_json(), usable_words], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def state_number(problem: Problem, identity: str) -> int | None:
    """A number that no other state of the problem has; None for what is not a state of it."""
    if isinstance(problem, Puzzle):
        return board_number(identity) if is_board(identity) else None
    if isinstance(problem, GridProblem):
        position, bracket, goals_left = identity.partition(")")
        if (cell := problem.cells.get(position + bracket)) is None:
            return None
        layer = int("0" + goals_left.strip(), 2)
        return (layer * len(problem.rows) + cell[0]) * len(problem.rows[0]) + cell[1]
    return int(identity, 36) if isinstance(problem, Ladder) and identity in problem.words else None


def board_number(board: str) -> int:
    """The board's place when all are sorted by where the blank is, then by the order of tiles."""
    number, unused = board.index("0"), list("12345678")
    for tile in board.replace("0", ""):
        number = number * len(unused) + unused.index(tile)
        unused.remove(tile)
    return number


def pack(numbers: Iterable[int]) -> str:
    """Base64 of the gaps, seven bits to a byte; the top bit says that more follows (LEB128)."""
    packed = bytearray()
    for before, number in pairwise([0, *sorted(numbers)]):
        gap = number - before
        while gap >= 128:
            gap, low_bits = divmod(gap, 128)
            packed.append(128 + low_bits)
        packed.append(gap)
    return base64.b64encode(packed).decode()


def _unpack(text: str) -> frozenset[int]:
    numbers, number, shift = [], 0, 0
    for byte in base64.b64decode(text):
        number += (byte % 128) << shift
        shift += 7
        if byte < 128:
            numbers.append(number)
            shift = 0
    return frozenset(numbers)


def _load(root: Path, name: str) -> dict[str, Any]:
    """These files only add hints, so one that is missing or unreadable counts as empty."""
    try:
        record = json.loads((root / FOLDER / name).read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) and record.get("format") == FORMAT else {}
