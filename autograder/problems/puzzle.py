"""The 8-puzzle. A position is its nine digits, row by row, with 0 for the blank."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from autograder.mistake import Mistake
from autograder.problems.base import (
    LONGEST_LISTED,
    and_more,
    side_by_side,
    steps_between,
    whole_number,
    with_arrows,
)
from autograder.problems.puzzle_mistakes import WRONG_ESTIMATES, diagnose_slides
from autograder.problems.search_problem import MovesSeen, SearchProblem
from autograder.rules import BLANK_SHIFTS, current_rules, direction_of

GOAL = "012345678"
_BOARDS_IN_A_ROW = 7
_BORDERS = {(0, 1), (1, 2), (3, 4), (4, 5), (6, 7), (7, 8)} | {(top, top + 3) for top in range(6)}
_STEPS = [[steps_between(divmod(a, 3), divmod(b, 3)) for b in range(9)] for a in range(9)]


class Puzzle(SearchProblem):
    """A move slides a tile into the blank. The goal has the blank first."""

    kind = "puzzle"
    state_class = "EightPuzzleState"
    wrong_estimates = WRONG_ESTIMATES
    has_unit_costs = has_replay_script = is_checked_before_search = True

    def __init__(self, start: str) -> None:
        super().__init__(start)

    def read(self, text: str) -> str:
        return text

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "start": self.start}

    def step_cost(self, origin: str, target: str) -> float | None:
        if not is_board(target):
            return None
        changed = tuple(square for square in range(9) if origin[square] != target[square])
        return 1 if changed in _BORDERS and origin.index("0") in changed else None

    def is_goal(self, identity: str) -> bool:
        return identity == GOAL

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

    def draw_answer(self, path: Sequence[str]) -> str:
        shown = path[:LONGEST_LISTED]
        if not all(map(is_board, shown)):
            return with_arrows(path)
        captions = ["start", *(f"move {number}" for number in range(1, len(shown)))]
        rows = [slice(at, at + _BOARDS_IN_A_ROW) for at in range(0, len(shown), _BOARDS_IN_A_ROW)]
        return "\n\n".join(draw_boards(shown[row], captions[row]) for row in rows) + and_more(path)

    def name_move(self, origin: str, target: str) -> str:
        return direction_of(origin, target)

    def diagnose_moves(self, seen: Sequence[MovesSeen]) -> Mistake | None:
        return diagnose_slides(seen)

    def why_unsolvable(self) -> str | None:
        tiles = self.start.replace("0", "")
        if sum(first > second for first, second in combinations(tiles, 2)) % 2 == 0:
            return None
        return (
            "this puzzle is unsolvable: an odd number of pairs of tiles are out of order, "
            "and no move makes it even"
        )

    def position(self, value: Any) -> str:
        return "".join([str(whole_number(tile)) for row in value for tile in row])

    def arguments(self, position: str) -> tuple[Any, ...]:
        return _rows(position), _rows(GOAL), list(divmod(position.index("0"), 3))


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
