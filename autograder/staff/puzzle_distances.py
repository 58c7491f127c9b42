"""Making the table that `student/puzzle_distances.py` reads."""

import json

from autograder.problems.puzzle import GOAL, Puzzle
from autograder.student.puzzle_distances import DIGITS, FORMAT

_DIGITS_IN_A_LINE = 960


def table_text() -> str:
    """A digit for each solvable board, in the order of their numbers."""
    puzzle, digits, layer = Puzzle(GOAL), {}, {GOAL}
    for digit in DIGITS:
        digits.update(dict.fromkeys(layer, digit))
        layer = {after for board in layer for after in puzzle.moves(board) if after not in digits}
    in_order = sorted(digits, key=lambda board: (board.index("0"), board))
    text = "".join(digits[board] for board in in_order)
    lines = [text[at : at + _DIGITS_IN_A_LINE] for at in range(0, len(text), _DIGITS_IN_A_LINE)]
    return json.dumps({"format": FORMAT, "digits": lines}, indent=1) + "\n"
