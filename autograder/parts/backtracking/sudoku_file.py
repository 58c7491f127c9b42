"""Reading Sudoku puzzles: each is a line of 81 cells, or nine lines of nine."""

import re
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.parts.backtracking.problems import Sudoku


def read_sudokus(utils: Any, path: str | Path) -> list[Sudoku]:
    """`utils` is the provided module, whose reader copes with however the file was saved."""
    puzzles, squares, began = [], "", ""
    for where, line in utils.problem_lines(path, "puzzles"):
        cells = re.sub("[0_]", ".", re.sub(r"""[-+=\s,;|\[\]"']""", "", line))
        if stray := re.search("[^1-9.]", cells):
            raise KitError(f"{where}: {stray[0]!r} is not a cell; write 1 to 9, or . if empty")
        if len(cells) not in (0, 9, 81):
            raise KitError(f"{where}: has {len(cells)} cells; a line needs 9, or all 81")
        if squares and len(cells) == 81:
            break
        began, squares = began if squares else where, squares + cells
        if len(squares) == 81:
            if clash := Sudoku(squares).clash():
                raise KitError(f"{began}: {clash} (rows and columns count from 0)")
            puzzles.append(Sudoku(squares))
            squares = ""
    if squares:
        raise KitError(f"{began}: this puzzle ends after {len(squares) // 9} of its 9 rows")
    if not puzzles:
        raise KitError(f"{path}: holds no puzzles")
    return puzzles
