"""The 8-puzzle. A position is its nine digits, row by row, with 0 for the blank."""

from collections.abc import Sequence
from typing import Any

from autograder.problems.base import Problem, side_by_side, steps_between, whole_number
from autograder.rules import current_rules

GOAL = "012345678"
BLANK_SHIFTS = {"below": 3, "left": -1, "above": -3, "right": 1}  # Of its index in a position.
_BORDERS = {(0, 1), (1, 2), (3, 4), (4, 5), (6, 7), (7, 8)} | {(top, top + 3) for top in range(6)}
_STEPS = [[steps_between(divmod(a, 3), divmod(b, 3)) for b in range(9)] for a in range(9)]


class Puzzle(Problem):
    kind = "puzzle"
    state_class = "EightPuzzleState"

    def __init__(self, start: str) -> None:
        self.start = start

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "start": self.start}

    def step_cost(self, origin: str, target: str) -> float | None:
        if not is_board(target):
            return None
        changed = tuple(square for square in range(9) if origin[square] != target[square])
        return 1 if changed in _BORDERS and origin.index("0") in changed else None

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return path[-1] == GOAL

    def moves(self, identity: str) -> dict[str, float]:
        blank = identity.index("0")
        squares = (blank + BLANK_SHIFTS[move] for move in current_rules().move_order)
        tiles = (identity[at] for at in squares if (min(at, blank), max(at, blank)) in _BORDERS)
        return {identity.translate(str.maketrans("0" + tile, tile + "0")): 1 for tile in tiles}

    def estimate(self, identity: str) -> float:
        return sum(_tile_distances(identity))

    def explain_estimate(self, identity: str) -> str:
        distances = "  ".join(map(str, _tile_distances(identity)))
        return f"tile       {'  '.join(GOAL[1:])}\ndistance   {distances}"

    def draw(self, path: Sequence[str] = ()) -> str:
        return draw_boards([self.start, GOAL], ["start", "goal"])

    def draw_position(self, position: str) -> str:
        return draw_boards([position]) if is_board(position) else ""

    def draw_positions(self, positions: Sequence[str], captions: Sequence[str] = ()) -> str:
        are_boards = positions and all(map(is_board, positions))
        return draw_boards(positions[:8], captions) if are_boards else ""

    def name_move(self, origin: str, target: str) -> str:
        """Where the blank goes."""
        shift = target.find("0") - origin.index("0")
        return next((name for name, its in BLANK_SHIFTS.items() if its == shift), "?")

    def position(self, value: Any) -> str:
        return "".join([str(whole_number(tile)) for row in value for tile in row])

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        blank = list(divmod(position.index("0"), 3))
        return state_class(_rows(position), _rows(GOAL), cost, use_heuristic, blank)


def _tile_distances(position: str) -> list[float]:
    return [_STEPS[position.index(tile)][home] for home, tile in enumerate(GOAL) if home]


def is_board(position: str) -> bool:
    return sorted(position) == list(GOAL)


def draw_boards(positions: Sequence[str], captions: Sequence[str] = ()) -> str:
    """Boards side by side, each under its caption."""
    boards = ("\n".join(" ".join(board[at : at + 3]) for at in (0, 3, 6)) for board in positions)
    return side_by_side([board.replace("0", "_") for board in boards], captions)


def _rows(position: str) -> list[list[int]]:
    return [[int(digit) for digit in position[first : first + 3]] for first in (0, 3, 6)]
