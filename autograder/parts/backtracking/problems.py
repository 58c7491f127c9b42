"""The four kinds of problem: how each is set up, drawn and checked.

Outside the student's process a choice is text: "a", "3", "1" for True, "4,0,7" for a placement.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations, product
from typing import Any

from autograder.api import load_student_object

MODULE = "backtracking"
Choices = Sequence[str]

_BANDS = range(0, 3), range(3, 6), range(6, 9)
# The squares, numbered row by row from 0, in which no digit may stand twice.
GROUPS = {
    **{f"row {row}": range(9 * row, 9 * row + 9) for row in range(9)},
    **{f"column {col}": range(col, 81, 9) for col in range(9)},
    **{
        f"the box at ({rows[0]}, {cols[0]})": [9 * row + col for row, col in product(rows, cols)]
        for rows, cols in product(_BANDS, _BANDS)
    },
}


@dataclass(frozen=True)
class ChoicePuzzle(ABC):
    @abstractmethod
    def build(self) -> Any:
        """What the search is given. Only for a process that runs the student's code."""

    @abstractmethod
    def draw(self, choices: Choices = ()) -> str:
        """The problem in text, with these choices made."""

    @abstractmethod
    def fault(self, solution: Choices) -> str | None:
        """Why this is no solution; None if it is one."""

    def show(self, solution: Choices) -> str:
        """One line that two solutions share exactly when they are the same."""
        return f"[{','.join(solution)}]"

    def choices_of(self, solutions: Sequence[str]) -> list[Any]:
        """The inverse of `show`, for a stand-in to offer."""
        return [text[1:-1].split(",") for text in solutions]

    def to_json(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}


@dataclass(frozen=True)
class Words(ChoicePuzzle):
    """The grader's own problem, on which the search is judged without the student's classes."""

    letters: str
    length: int
    banned: Sequence[str]
    offers_more: bool = False  # A complete word still has choices, which must be left alone.
    last_letter: str = ""  # A word is also complete as soon as it ends in this.
    varies: bool = False  # The newest letter is not among the choices for the next.

    def build(self) -> "Words":
        return self

    def choices(self, partial: Choices) -> list[str]:
        if len(partial) > self.length or (self.is_complete(partial) and not self.offers_more):
            return []
        newest = partial[-1] if self.varies and len(partial) else None
        return [letter for letter in self.letters if letter != newest]

    def is_viable(self, partial: Choices) -> bool:
        word = "".join(map(str, partial))
        return not any(run in word for run in self.banned)

    def is_complete(self, partial: Choices) -> bool:
        return len(partial) >= self.length or (len(partial) > 0 and partial[-1] == self.last_letter)

    def draw(self, choices: Choices = ()) -> str:
        rule = f", without {' or '.join(self.banned)}" if self.banned else ""
        lines = [f"Words of {self.length} letters from {', '.join(self.letters)}{rule}"]
        lines += [f"A word is complete early if it ends in {end}." for end in self.last_letter]
        lines += ["choices leaves out the newest letter."] * self.varies
        lines += ["choices offers letters even for a complete word."] * self.offers_more
        return "\n".join(lines)

    def fault(self, solution: Choices) -> str | None:
        beginnings = [solution[:length] for length in range(len(solution))]
        if any(map(self.is_complete, beginnings)):
            return "it was complete before its last choice"
        if any(solution[len(before)] not in self.choices(before) for before in beginnings):
            return "it holds a choice that was not offered"
        if not self.is_complete(solution):
            return "it is not complete"
        return None if self.is_viable(solution) else "it is not viable"


@dataclass(frozen=True)
class Queens(ChoicePuzzle):
    size: int

    def build(self) -> Any:
        return load_student_object(MODULE, "Queens")(self.size)

    def draw(self, choices: Choices = ()) -> str:
        rows = [*choices, *[""] * self.size][: self.size]
        return "\n".join(
            " ".join("Q" if str(col) == queen else "." for col in range(self.size))
            for queen in rows
        )

    def fault(self, solution: Choices) -> str | None:
        if len(solution) != self.size or not set(solution) <= set(map(str, range(self.size))):
            return f"it is not a column for each of the {self.size} rows"
        points = [complex(row, int(col)) for row, col in enumerate(solution)]
        for first, second in combinations(points, 2):
            if ((first - second) ** 4).imag == 0:  # The angle is a multiple of 45 degrees.
                return f"the queens of rows {first.real:g} and {second.real:g} attack each other"
        return None


@dataclass(frozen=True)
class SubsetSum(ChoicePuzzle):
    numbers: Sequence[int]
    target: int

    def build(self) -> Any:
        return load_student_object(MODULE, "SubsetSum")(list(self.numbers), self.target)

    def draw(self, choices: Choices = ()) -> str:
        marks = [{"1": "take", "0": "skip"}.get(choice, "?") for choice in choices]
        width = max(4, len(str(max(self.numbers)))) + 1
        numbers, below = (
            "".join(f"{item:>{width}}" for item in line) for line in (self.numbers, marks)
        )
        return f"{numbers}    target {self.target}\n{below}".rstrip()

    def fault(self, solution: Choices) -> str | None:
        if len(solution) != len(self.numbers) or not set(solution) <= {"0", "1"}:
            return f"it is not True or False for each of the {len(self.numbers)} numbers"
        total = sum(map(int.__mul__, self.numbers, map(int, solution)))
        return None if total == self.target else f"it adds up to {total}"


@dataclass(frozen=True)
class Sudoku(ChoicePuzzle):
    squares: str  # 81 characters, row by row, with "." for an empty cell.

    def build(self) -> Any:
        return load_student_object(MODULE, "Sudoku")(self.board())

    def board(self) -> list[list[int]]:
        digits = [int(square) for square in self.squares.replace(".", "0")]
        return [digits[first : first + 9] for first in range(0, 81, 9)]

    def after(self, choices: Choices) -> "Sudoku":
        """With these placements written in. One that names no empty cell is left out."""
        squares = list(self.squares)
        for square, digit in filter(None, map(read_placement, choices)):
            if squares[square] == ".":
                squares[square] = digit
        return Sudoku("".join(squares))

    def draw(self, choices: Choices = ()) -> str:
        squares, lines = self.after(choices).squares, ["   0 1 2   3 4 5   6 7 8"]
        for row in range(9):
            thirds = (" ".join(squares[9 * row + col :][:3]) for col in (0, 3, 6))
            lines += ["   ------+-------+------"] * (row in (3, 6))
            lines.append(f"{row}  {' | '.join(thirds)}")
        return "\n".join(lines)

    def show(self, solution: Choices) -> str:
        return self.after(solution).squares

    def choices_of(self, solutions: Sequence[str]) -> list[Any]:
        # What the solutions share comes first, so that they part as late as they can.
        empty = [square for square, given in enumerate(self.squares) if given == "."]
        empty.sort(key=lambda square: len({solution[square] for solution in solutions}))
        return [[f"{at // 9},{at % 9},{solution[at]}" for at in empty] for solution in solutions]

    def fault(self, solution: Choices) -> str | None:
        result = self.after(solution)
        if "." in result.squares or len(solution) != self.squares.count("."):
            return "it is not one (row, col, digit) for each empty cell"
        return result.clash()

    def clash(self) -> str | None:
        for name, group in GROUPS.items():
            written = [self.squares[square] for square in group if self.squares[square] != "."]
            if len(set(written)) < len(written):
                return f"{name} holds {max(written, key=written.count)} more than once"
        return None


def read_placement(choice: str) -> tuple[int, str] | None:
    """The square and the digit of "row,col,digit"; None for any other text."""
    match choice.split(","):
        case [row, col, digit] if {row, col} <= set("012345678") and digit in set("123456789"):
            return 9 * int(row) + int(col), digit
    return None


def puzzle_from_json(record: dict[str, Any]) -> ChoicePuzzle:
    fields = dict(record)
    kinds: dict[str, type[ChoicePuzzle]] = {
        kind.__name__: kind for kind in (Words, Queens, SubsetSum, Sudoku)
    }
    return kinds[fields.pop("kind")](**fields)
