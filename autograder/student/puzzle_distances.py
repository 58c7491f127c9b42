"""The table behind the 8-puzzle's hints. A search that made it would give a TODO away."""

import json
from pathlib import Path

FORMAT = 1
FILE = Path("data", "golden", "public", "extras", "puzzle_distances.json")
DIGITS = "0123456789abcdefghijklmnopqrstuv"


class PuzzleDistances:
    """The fewest moves from any solvable board to the goal."""

    def __init__(self, root: Path) -> None:
        """It only adds hints, so a table that is missing or unreadable counts as empty."""
        try:
            table = json.loads((root / FILE).read_bytes())
            self._digits = "".join(table["digits"]) if table["format"] == FORMAT else ""
        except (OSError, ValueError, LookupError, TypeError):
            self._digits = ""

    def get(self, board: str) -> int | None:
        """None if the table is missing."""
        # Of boards number 2n and 2n + 1, exactly one is solvable.
        return int(self._digits[_board_number(board) // 2], 32) if self._digits else None


def _board_number(board: str) -> int:
    """The board's place when all are sorted by where the blank is, then by the order of tiles."""
    number, unused = board.index("0"), list("12345678")
    for tile in board.replace("0", ""):
        number = number * len(unused) + unused.index(tile)
        unused.remove(tile)
    return number
