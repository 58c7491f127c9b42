"""Mistakes that are particular to the 8-puzzle."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, product

from autograder.judging.failure import Mistake
from autograder.judging.states import moves
from autograder.judging.states.distances import WRONG_DISTANCES, Distance
from autograder.judging.states.heuristic import WrongHeuristics
from autograder.judging.states.samples import Facts, Trial
from autograder.problems.base import steps_between
from autograder.problems.puzzle import BLANK_SHIFTS
from autograder.rules import current_rules

COUNTS_BLANK = Mistake("h_counts_blank", "the blank is counted as if it were a tile.")
MISPLACED = Mistake("h_misplaced_tiles", "h counts the tiles that are out of place, not how far.")
OTHER_GOAL = Mistake("h_wrong_goal", "distances are measured to a goal with the blank last.")
MIRRORED = Mistake("row_and_col_swapped", "the row and the column of a tile's place are swapped.")
TRUE_DIVISION = Mistake("true_division", "a row is worked out with /, which keeps the fraction.")
FLAT = Mistake("h_flat_index", "distance is measured along the nine squares as if in one line.")
ONLY_BLANK = Mistake("h_only_blank", "only the blank is counted, and none of the tiles.")
SKIPS_SQUARE = Mistake(
    "h_skips_a_square", "the top left square is left out, where it is the blank that should be."
)
SHORT_RANGE = Mistake(
    "h_skips_squares", "a row or a column of the board is left out; is a range one short?"
)
STOPS_EARLY = Mistake(
    "h_returns_early",
    "only the first tile or the first row is counted, as when `return` is inside a loop.",
)
STOPS_AT_BLANK = Mistake(
    "h_stops_at_blank",
    "the tiles after the blank are left out, as when `break` or `return` stands for `continue`.",
)
KEEPS_LAST = Mistake(
    "h_keeps_last",
    "only the last tile, row or column is counted. The sum is started again or overwritten "
    "inside a loop, or the line that adds to it is outside the loop.",
)

_Pick = Callable[[str], str]  # From nine digits, those that are counted.


def _summed(
    facts: Facts, distance: Distance = steps_between, pick: _Pick = str, blank: bool = False
) -> float:
    tiles = pick(facts.position if blank else facts.position.replace("0", "_")).replace("_", "")
    squares = ((facts.position.index(tile), int(tile)) for tile in tiles)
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
        Mistake("h_skips_a_tile", "tile 8 is left out; does a range stop one short?"),
        lambda board: board.replace("8", ""),
    ),
    (
        Mistake("h_skips_a_tile", "tile 1 is left out; does a range start one late?"),
        lambda board: board.replace("1", ""),
    ),
]
WRONG_HEURISTICS: WrongHeuristics = [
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
    "and index -1 wraps round to the far side.",
)
BLANK_MIRRORED = Mistake("row_and_col_swapped", "zero_loc is read as [col, row]; it is [row, col].")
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


def diagnose_moves(trials: Sequence[Trial]) -> Mistake | None:
    """By the squares that the blank is on when get_neighbors goes wrong."""
    wrong = [trial for trial in trials if not moves.has_right_moves(trial)]
    if not wrong:
        return TILE_ORDER if all(map(_is_in_order_of_tile, trials)) else None
    if all(_leaves_the_board(trial) for trial in wrong):
        return OFF_BOARD
    if not all(trial.seen.is_whole for trial in trials):
        return None
    if wrong == [trial for trial in trials if trial.facts.position.index("0") % 4]:
        return BLANK_MIRRORED
    if all(len(set(board)) == 8 == len(board) - 1 for t in wrong for board in moves.yours(t)):
        return NOT_SWAPPED if all(map(moves.yours, wrong)) else None
    if all(
        len(moves.yours(trial)) == len(moves.right(trial))
        and [board in moves.right(trial) for board in moves.yours(trial)[:2]] == [True, False]
        for trial in trials
    ):
        return BOARD_REUSED
    return _missing_direction(trials)


def _is_in_order_of_tile(trial: Trial) -> bool:
    blank = trial.facts.position.index("0")
    shifts = [blank - board.index("0") for board in moves.as_created(trial)]
    in_order = (BLANK_SHIFTS[move] for move in current_rules().move_order)
    return shifts == [shift for shift in in_order if shift in shifts]


def _leaves_the_board(trial: Trial) -> bool:
    yours, right = moves.yours(trial), moves.right(trial)
    if trial.seen.error:
        square = trial.facts.position.index("0")
        return trial.seen.error == "IndexError" and 2 in divmod(square, 3)
    return len(right) < len(yours) <= len(BLANK_SHIFTS) and set(yours) >= set(right)


def _missing_direction(trials: Sequence[Trial]) -> Mistake | None:
    if not all(set(moves.yours(trial)) <= set(moves.right(trial)) for trial in trials):
        return None
    for (axis, line), number in product(enumerate(("row", "column")), (0, 2)):
        if all(
            (board in moves.yours(trial)) == (divmod(board.index("0"), 3)[axis] != number)
            for trial in trials
            for board in moves.right(trial)
        ):
            cause = f"a bound is too tight: no move ever takes the blank to {line} {number}."
            return Mistake(moves.MISSING_MOVE.id, cause)
    legal, made = ([_directions(t, of(t)) for t in trials] for of in (moves.right, moves.yours))
    missed = [its - mine for its, mine in zip(legal, made, strict=True)]
    names = [name for name in BLANK_SHIFTS if any(name in each for each in missed)]
    listed = " or ".join(names)
    if not any(name in each for name in names for each in made):
        return (
            Mistake(moves.MISSING_MOVE.id, f"the move {listed} is never made.") if names else None
        )

    def is_missed_just_when(name: str, holds: Callable[[Trial, set[str]], bool]) -> bool:
        cases = zip(trials, legal, made, strict=True)
        return all((name not in mine) == holds(t, mine) for t, its, mine in cases if name in its)

    def is_crowded_out(name: str, rivals: Sequence[str]) -> bool:
        return is_missed_just_when(name, lambda _, mine: not mine.isdisjoint(rivals))

    def is_short_of_the_edge(name: str) -> bool:
        axis = abs(BLANK_SHIFTS[name]) == 1
        return is_missed_just_when(
            name, lambda t, _: divmod(t.facts.position.index("0"), 3)[axis] == 1
        )

    groups = [each for count in (1, 2, 3) for each in combinations(BLANK_SHIFTS, count)]
    if all(map(is_short_of_the_edge, names)):
        cause = f"a bound is too tight: the move {listed} is left out when it would reach the edge."
    elif all(any(is_crowded_out(name, rivals) for rivals in groups) for name in names):
        cause = f"the move {listed} is made only when another is not, as with `elif` for `if`."
    else:
        return None
    return Mistake(moves.MISSING_MOVE.id, cause)


def _directions(trial: Trial, boards: Sequence[str]) -> set[str]:
    return {trial.facts.rules.name_move(trial.facts.position, board) for board in boards}
