"""One backtracking search, and three problems for it to solve.

choice     one step towards a solution, such as the column of the next queen
partial    a partial solution: the list of the choices made so far
viable     not yet ruled out; a partial solution that is not viable is never extended
solution   a partial solution that is viable and complete
"""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

Board = list[list[int]]  # Nine rows of nine digits, with 0 for an empty cell.
Placement = tuple[int, int, int]  # (row, col, digit)


class Problem(Protocol):
    """All that the search knows of a problem. None of these methods changes anything."""

    def choices(self, partial: list[Any]) -> Iterable[Any]:
        """What could be chosen next."""

    def is_viable(self, partial: list[Any]) -> bool:
        """Can the newest choice stay? The choices before it have passed this test already."""

    def is_complete(self, partial: list[Any]) -> bool:
        """Is there nothing left to choose?"""


def all_solutions(problem: Problem) -> Iterator[list[Any]]:
    """Yield every solution once, in any order, each as a list of its own."""
    # BEGIN SOLUTION(VIII): Start from the empty list. Make a choice, explore it if it is viable,
    #   then take it back and make the next. A recursive helper does this well.
    partial: list[Any] = []

    def extend() -> Iterator[list[Any]]:
        if problem.is_complete(partial):
            yield list(partial)
            return
        for choice in problem.choices(partial):
            partial.append(choice)
            if problem.is_viable(partial):
                yield from extend()
            partial.pop()

    yield from extend()
    # END SOLUTION


class Queens:
    """Put a queen in each row of a square board. partial[row] is the column of that row's queen."""

    def __init__(self, size: int) -> None:
        self.size = size

    def choices(self, partial: list[int]) -> list[int]:
        return [] if self.is_complete(partial) else list(range(self.size))

    def is_viable(self, partial: list[int]) -> bool:
        """False if the newest queen shares a column or a diagonal with an earlier one."""
        # BEGIN SOLUTION(VIII): Compare the last queen of partial with each queen before it.
        new_row, new_col = len(partial) - 1, partial[-1]
        for row, col in enumerate(partial[:-1]):
            if col == new_col or abs(col - new_col) == new_row - row:
                return False
        return True
        # END SOLUTION

    def is_complete(self, partial: list[int]) -> bool:
        return len(partial) >= self.size


class SubsetSum:
    """Take positive numbers that add up to the target. partial[index]: is numbers[index] taken?"""

    def __init__(self, numbers: list[int], target: int) -> None:
        self.numbers = numbers
        self.target = target

    def choices(self, partial: list[bool]) -> list[bool]:
        return [] if self.is_complete(partial) else [True, False]

    def is_viable(self, partial: list[bool]) -> bool:
        """False if the sum is over the target, or would be short of it with all the rest taken."""
        # BEGIN SOLUTION(VIII): Add up the numbers that are taken, and those still to be decided.
        taken = sum(self.numbers[index] for index, take in enumerate(partial) if take)
        undecided = sum(self.numbers[len(partial) :])
        return taken <= self.target <= taken + undecided
        # END SOLUTION

    def is_complete(self, partial: list[bool]) -> bool:
        return len(partial) >= len(self.numbers)


def candidates(board: Board, row: int, col: int) -> set[int]:
    """The digits that could go in this empty cell: those not in its row, column or 3x3 box."""
    # BEGIN SOLUTION(VIII): Rows and columns count from 0. Boxes begin at 0, 3 and 6.
    top, left = row - row % 3, col - col % 3
    in_row = board[row]
    in_column = [line[col] for line in board]
    in_box = [digit for line in board[top : top + 3] for digit in line[left : left + 3]]
    return set(range(1, 10)).difference(in_row, in_column, in_box)
    # END SOLUTION


class Sudoku:
    """Fill the empty cells of `givens`. A choice is (row, col, digit)."""

    def __init__(self, givens: Board) -> None:
        self.givens = givens
        self.empty_count = sum(line.count(0) for line in givens)

    def filled(self, partial: list[Placement]) -> Board:
        """A new board that holds the givens and the choices made so far."""
        board = [list(line) for line in self.givens]
        for row, col, digit in partial:
            board[row][col] = digit
        return board

    def choices(self, partial: list[Placement]) -> list[Placement]:
        """A placement for each candidate of one empty cell: one with the fewest candidates."""
        # BEGIN SOLUTION(VIII): Use self.filled and candidates. Break ties as you like.
        #   A cell with no candidates has the fewest of all, and gives no choices.
        board = self.filled(partial)
        empty = [(row, col) for row in range(9) for col in range(9) if board[row][col] == 0]
        row, col = min(empty, key=lambda cell: len(candidates(board, *cell)))
        return [(row, col, digit) for digit in sorted(candidates(board, row, col))]
        # END SOLUTION

    def is_viable(self, partial: list[Placement]) -> bool:
        return True  # choices offers only digits that fit.

    def is_complete(self, partial: list[Placement]) -> bool:
        return len(partial) >= self.empty_count
