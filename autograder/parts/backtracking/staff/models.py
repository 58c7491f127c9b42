"""The right answers, and the most work that a right method needs, found without the reference."""

import random
from collections.abc import Callable, Iterator
from itertools import compress, islice, permutations, product

from autograder.parts.backtracking.problems import GROUPS, SubsetSum, Sudoku, Words

DIGITS = "123456789"
_PEERS = [
    sorted({peer for group in GROUPS.values() if square in group for peer in group} - {square})
    for square in range(81)
]
Options = dict[int, str]  # The digits that each empty square allows.


class _TooHard(Exception):
    """The puzzle has too many branches to bound."""


def _every_word(words: Words) -> list[str]:
    sizes = range(words.length + 1)
    return ["".join(word) for size in sizes for word in product(words.letters, repeat=size)]


def word_solutions(words: Words) -> list[str]:
    return [word for word in _every_word(words) if words.fault(word) is None]


def words_tried(words: Words) -> int:
    """A word is tried if each of its beginnings is open, and offers the letter that comes next."""

    def leads_to(before: str, letter: str) -> bool:
        is_open = words.is_viable(before) and not words.is_complete(before)
        return is_open and letter in words.choices(before)

    tried = (
        all(leads_to(word[:at], word[at]) for at in range(len(word))) for word in _every_word(words)
    )
    return sum(tried) - 1  # The empty one does not count.


def queens_solutions(size: int) -> list[tuple[int, ...]]:
    return [
        columns
        for columns in permutations(range(size))
        if len({col + row for row, col in enumerate(columns)}) == size
        and len({col - row for row, col in enumerate(columns)}) == size
    ]


def sum_solutions(puzzle: SubsetSum) -> list[tuple[int, ...]]:
    every = product((0, 1), repeat=len(puzzle.numbers))
    return [takes for takes in every if sum(compress(puzzle.numbers, takes)) == puzzle.target]


def options_of(squares: str) -> Options:
    return {
        square: "".join(sorted(set(DIGITS).difference(squares[peer] for peer in _PEERS[square])))
        for square in range(81)
        if squares[square] == "."
    }


def placed(options: Options, square: int, digit: str) -> Options:
    left = dict(options)
    del left[square]
    for peer in _PEERS[square]:
        if peer in left:
            left[peer] = left[peer].replace(digit, "")
    return left


def written(squares: str, square: int, digit: str) -> str:
    return squares[:square] + digit + squares[square + 1 :]


def _boards(squares: str, options: Options, pick: Callable[[Options], int]) -> Iterator[str]:
    """This board, and each that a search tries from it if `pick` chooses its squares."""
    yield squares
    for digit in options[square := pick(options)] if options else "":
        yield from _boards(written(squares, square, digit), placed(options, square, digit), pick)


def sudoku_solutions(squares: str, most: int) -> list[str]:
    boards = _boards(squares, options_of(squares), tightest)
    return sorted(islice((board for board in boards if "." not in board), most))


def tightest(options: Options) -> int:
    return min(options, key=lambda square: len(options[square]))


def most_tried(squares: str, most_boards: int) -> int | None:
    """No fewer than a most-constrained-first search tries, however it breaks its ties.

    Forced cells lead to the same board in any order. If they lead to a dead end they do so in any
    order too, at worst once all the other cells are filled. None if there are more than
    `most_boards` boards at which it could have to guess.
    """
    known: dict[tuple[tuple[int, str], ...], int] = {}

    def worst(options: Options) -> int:
        empty = len(options)
        while options and len(digits := options[square := tightest(options)]) < 2:
            if not digits:
                return empty - 1
            options = placed(options, square, digits)
        if options and (key := tuple(options.items())) not in known:
            if len(known) > most_boards:
                raise _TooHard
            known[key] = 0  # Counts towards the budget from now on.
            known[key] = max(
                sum(1 + worst(placed(options, tied, digit)) for digit in allowed)
                for tied, allowed in options.items()
                if len(allowed) == len(digits)
            )
        return empty - len(options) + (known[key] if options else 0)

    try:
        return worst(options_of(squares))
    except _TooHard:
        return None


def tried_in_order(squares: str, most: int) -> int:
    """What a search tries if it always fills the first empty cell, counted up to `most`."""
    return len(list(islice(_boards(squares, options_of(squares), min), 1, most + 1)))


def random_sudoku(rng: random.Random, empty: int) -> Sudoku:
    """A random full grid with some cells rubbed out. It may have any number of solutions."""
    squares = "." * 81
    for corner in 0, 30, 60:  # These three boxes do not constrain one another.
        for index, digit in enumerate(rng.sample(DIGITS, 9)):
            squares = written(squares, corner + 9 * (index // 3) + index % 3, digit)
    [squares] = sudoku_solutions(squares, 1)
    for square in rng.sample(range(81), empty):
        squares = written(squares, square, ".")
    return Sudoku(squares)
