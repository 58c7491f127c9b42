"""Mistakes that are particular to the 8-puzzle."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, product
from typing import Any

from autograder import shared_mistakes
from autograder.mistake import Mistake
from autograder.problems.base import steps_between
from autograder.problems.distance_mistakes import WRONG_DISTANCES, Distance
from autograder.problems.search_problem import MovesSeen, WrongFormulas
from autograder.rules import BLANK_SHIFTS, current_rules, direction_of

COUNTS_BLANK = shared_mistakes.H_COUNTS_BLANK
MISPLACED = shared_mistakes.H_MISPLACED_TILES
OTHER_GOAL = shared_mistakes.H_WRONG_GOAL
MIRRORED = Mistake(
    shared_mistakes.ROW_AND_COL_SWAPPED.id, "the row and the column of a tile's place are swapped."
)
TRUE_DIVISION = shared_mistakes.TRUE_DIVISION
FLAT = Mistake("h_flat_index", "distance is measured along the nine squares as if in one line.")
ONLY_BLANK = Mistake("h_only_blank", "only the blank is counted, and none of the tiles.")
SKIPS_SQUARE = Mistake(
    "h_skips_a_square", "the top left square is left out, where it is the blank that should be."
)
SHORT_RANGE = Mistake(
    "h_skips_squares", "a row or a column of the board is left out; does a range end too early?"
)
STOPS_EARLY = Mistake(
    "h_returns_early",
    "only the first tile or the first row is counted, as when `return` is inside a loop.",
)
STOPS_AT_BLANK = Mistake(
    "h_stops_at_blank",
    "the tiles after the blank are left out, as when `break` or `return` is used in place of "
    "`continue`.",
)
KEEPS_LAST = Mistake(
    "h_keeps_last",
    "only the last tile, row or column is counted. The sum is started again or overwritten "
    "inside a loop, or the line that adds to it is outside the loop.",
)

_Pick = Callable[[str], str]  # From nine digits, those that are counted.


def _summed(
    _puzzle: Any,
    board: str,
    distance: Distance = steps_between,
    pick: _Pick = str,
    blank: bool = False,
) -> float:
    """The distances of the tiles that are picked. The blank is "_" unless it counts as a tile."""
    tiles = pick(board if blank else board.replace("0", "_")).replace("_", "")
    squares = ((board.index(tile), int(tile)) for tile in tiles)
    return sum(distance(divmod(here, 3), divmod(home, 3)) for here, home in squares)


def _with_fraction(cell: Sequence[float]) -> tuple[float, float]:
    return cell[0] + cell[1] / 3, cell[1]


def _blank_last(cell: Sequence[float]) -> tuple[float, float]:
    return divmod((3 * cell[0] + cell[1] - 1) % 9, 3)


_DISTANCES: list[tuple[Mistake, Distance]] = [
    (COUNTS_BLANK, steps_between),
    (MISPLACED, lambda here, home: here != home),
    (OTHER_GOAL, lambda here, home: steps_between(here, _blank_last(home))),
    (MIRRORED, lambda here, home: steps_between(here, home[::-1])),
    (TRUE_DIVISION, lambda here, home: steps_between(here, _with_fraction(home))),
    (TRUE_DIVISION, lambda here, home: steps_between(_with_fraction(here), home)),
    (TRUE_DIVISION, lambda here, home: steps_between(_with_fraction(here), _with_fraction(home))),
    (FLAT, lambda here, home: abs(3 * (here[0] - home[0]) + here[1] - home[1])),
    *WRONG_DISTANCES,
]
_PICKS: list[tuple[Mistake, _Pick]] = [
    (ONLY_BLANK, lambda board: "0"),
    (SKIPS_SQUARE, lambda board: board[1:]),
    (SHORT_RANGE, lambda board: board[:2] + board[3:5]),
    (SHORT_RANGE, lambda board: board[4:6] + board[7:]),
    (SHORT_RANGE, lambda board: board[:6]),
    (SHORT_RANGE, lambda board: board[3:]),
    (SHORT_RANGE, lambda board: board[0::3] + board[1::3]),
    (SHORT_RANGE, lambda board: board[1::3] + board[2::3]),
    (SHORT_RANGE, lambda board: board[:8]),
    (STOPS_EARLY, lambda board: board[:3]),
    (STOPS_EARLY, lambda board: board[:1]),
    (STOPS_EARLY, lambda board: board.strip("_")[:1]),
    (STOPS_EARLY, lambda board: "1"),
    (STOPS_AT_BLANK, lambda board: board.partition("_")[0]),
    (STOPS_AT_BLANK, lambda board: "".join(board[at : at + 3].split("_")[0] for at in (0, 3, 6))),
    (KEEPS_LAST, lambda board: board[6:]),
    (KEEPS_LAST, lambda board: board[2::3]),
    (KEEPS_LAST, lambda board: board[8:]),
    (KEEPS_LAST, lambda board: board.strip("_")[-1:]),
    (KEEPS_LAST, lambda board: "8"),
    (
        Mistake("h_skips_a_tile", "tile 8 is left out; does a range end too early?"),
        lambda board: board.replace("8", ""),
    ),
    (
        Mistake("h_skips_a_tile", "tile 1 is left out; does a range start too late?"),
        lambda board: board.replace("1", ""),
    ),
]
WRONG_ESTIMATES: WrongFormulas = [
    (mistake, partial(formula, blank=blank))
    for blank in (False, True)
    for mistake, formula in [
        *((mistake, partial(_summed, distance=distance)) for mistake, distance in _DISTANCES),
        *((mistake, partial(_summed, pick=pick)) for mistake, pick in _PICKS),
    ]
]

OFF_BOARD = Mistake(
    "moves_off_the_board",
    "a move that would leave the board is not left out. In Python, index 3 raises IndexError, "
    "and index -1 means the last item.",
)
BLANK_MIRRORED = Mistake(
    shared_mistakes.ROW_AND_COL_SWAPPED.id, "zero_loc is read as [col, row]; it is [row, col]."
)
NOT_SWAPPED = Mistake(
    "tiles_not_swapped",
    "the blank and the tile are not swapped: one is overwritten, so a board holds a number twice.",
)
BOARD_REUSED = Mistake(
    "board_reused",
    "only the first neighbour is right. Each later move is made on the board that the move before "
    "it left, not on a fresh copy of the parent's.",
)
TILE_ORDER = Mistake(
    "move_order_of_tile", "the order is applied to where the tile goes; it is about the blank."
)


def diagnose_slides(seen: Sequence[MovesSeen]) -> Mistake | None:
    """By the squares that the blank is on when get_neighbors goes wrong."""
    wrong = [moves for moves in seen if not moves.is_right]
    if not wrong:
        return TILE_ORDER if all(map(_is_in_order_of_tile, seen)) else None
    if all(map(_leaves_the_board, wrong)):
        return OFF_BOARD
    if any(moves.error for moves in seen):
        return None
    # On the diagonal, squares 0, 4 and 8, it makes no difference which is the row.
    if wrong == [moves for moves in seen if moves.position.index("0") % 4]:
        return BLANK_MIRRORED
    if all(len(set(board)) == 8 == len(board) - 1 for moves in wrong for board in moves.yours):
        return NOT_SWAPPED if all(moves.yours for moves in wrong) else None
    if all(
        len(moves.yours) == len(moves.right)
        and [board in moves.right for board in moves.yours[:2]] == [True, False]
        for moves in seen
    ):
        return BOARD_REUSED
    if all(set(moves.yours) <= set(moves.right) for moves in seen):
        cause = _line_never_reached(seen) or _directions_left_out(seen)
        return Mistake(shared_mistakes.MISSING_MOVE.id, cause) if cause else None
    return None


def _is_in_order_of_tile(moves: MovesSeen) -> bool:
    blank = moves.position.index("0")
    shifts = [blank - board.index("0") for board in moves.yours]
    in_order = (BLANK_SHIFTS[move] for move in current_rules().move_order)
    return shifts == [shift for shift in in_order if shift in shifts]


def _leaves_the_board(moves: MovesSeen) -> bool:
    """Past the last row or column it raises. Before the first, index -1 gives one move more."""
    if moves.error:
        return moves.error == "IndexError" and 2 in _blank(moves.position)
    has_more = len(moves.right) < len(moves.yours) <= len(BLANK_SHIFTS)
    return has_more and set(moves.yours) >= set(moves.right)


def _line_never_reached(seen: Sequence[MovesSeen]) -> str:
    for (axis, line), number in product(enumerate(("row", "column")), (0, 2)):
        if all(
            (board in moves.yours) == (_blank(board)[axis] != number)
            for moves in seen
            for board in moves.right
        ):
            return f"the edge test is too strict: no move takes the blank to {line} {number}."
    return ""


def _directions_left_out(seen: Sequence[MovesSeen]) -> str:
    """Which moves are missing, if there is a rule for when they are."""
    legal = [_directions(moves.position, moves.right) for moves in seen]
    made = [_directions(moves.position, moves.yours) for moves in seen]
    missed = [its - mine for its, mine in zip(legal, made, strict=True)]
    names = [name for name in BLANK_SHIFTS if any(name in each for each in missed)]
    if not names:
        return ""
    listed = " or ".join(names)
    if not any(name in each for name in names for each in made):
        return f"the move {listed} is never made."

    def is_missed_just_when(name: str, holds: Callable[[str, set[str]], bool]) -> bool:
        """`holds` is given a position, and the directions of the moves that were made there."""
        return all(
            (name not in mine) == holds(moves.position, mine)
            for moves, its, mine in zip(seen, legal, made, strict=True)
            if name in its
        )

    def is_missed_after(name: str, others: Sequence[str]) -> bool:
        return is_missed_just_when(name, lambda _, mine: not mine.isdisjoint(others))

    def is_missed_at_the_edge(name: str) -> bool:
        axis = 1 if name in ("left", "right") else 0
        return is_missed_just_when(name, lambda position, _: _blank(position)[axis] == 1)

    if all(map(is_missed_at_the_edge, names)):
        return f"the edge test is too strict: the move {listed} to an edge square is left out."
    groups = [each for count in (1, 2, 3) for each in combinations(BLANK_SHIFTS, count)]
    if all(any(is_missed_after(name, others) for others in groups) for name in names):
        return f"the move {listed} is made only when another is not, as with `elif` for `if`."
    return ""


def _blank(board: str) -> tuple[int, int]:
    return divmod(board.index("0"), 3)


def _directions(position: str, boards: Sequence[str]) -> set[str]:
    return {direction_of(position, board) for board in boards}
