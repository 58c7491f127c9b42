"""The cases of Part VIII: whole searches, and samples for the problems' own functions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, product
from typing import Any

from autograder.errors import KitError
from autograder.golden import Case, Golden
from autograder.judging.failure import Mistake
from autograder.parts.backtracking import checks, mistakes
from autograder.parts.backtracking.checks import ExpectedOnSample, ExpectedSolutions
from autograder.parts.backtracking.command import read_sudokus
from autograder.parts.backtracking.problems import Puzzle, Queens, SubsetSum, Sudoku, Words
from autograder.parts.backtracking.staff import models
from autograder.staff.cases.builder import Builder

Named = Iterable[tuple[str, Puzzle]]
_MOST_SOLUTIONS = 100
_MOST_BOARDS = 500  # A Sudoku with more places to guess at is judged by its solutions alone.
_TARGETS = {"a small target": 0.25, "a large target": 0.75}  # As a share of the total.

WORDS: Named = [
    ("a few words", Words("ab", 3, ["aa"])),
    ("dead ends", Words("xyz", 3, ["xx", "xy", "xz", "yy", "zz"])),
]
EDGE_CASES: Named = [
    ("one solution", Words("ab", 2, ["a"])),
    ("no solution", Words("ab", 3, ["aa", "ba", "bb"])),
    ("nothing to choose", Words("ab", 0, [])),
    ("choices left over", Words("ab", 2, ["aa"], offers_more=True)),
]
PRUNING: Named = [
    ("most choices fail at once", Words("abc", 4, ["a", "bb", "cc"])),
    ("longer words", Words("abc", 6, ["aa", "ab", "bb", "bc", "cc"])),
]
SUMS: Named = [
    ("two subsets", SubsetSum([5, 3, 2], 5)),
    ("equal numbers", SubsetSum([4, 1, 4, 3], 8)),
    ("no subset", SubsetSum([8, 6, 4, 10, 2], 15)),
    ("a small target", SubsetSum([23, 19, 17, 14, 12, 11, 9, 7, 6, 4, 3, 1], 27)),
    ("a large target", SubsetSum([23, 19, 17, 14, 12, 11, 9, 7, 6, 4, 3, 1], 102)),
]


def public(builder: Builder) -> Golden:
    cases = partial(_cases, builder)
    return {
        "words": cases(WORDS),
        "edge_cases": cases(EDGE_CASES),
        "pruning": cases(PRUNING),
        "queens_samples": _queens_samples(5, models.queens_solutions(5)[:2]),
        "sum_samples": _sum_samples(SubsetSum([6, 2, 5, 1, 3], 9)),
        "cells": _cell_samples(models.random_sudoku(builder.random, 45)),
        "boards": _board_samples(builder),
        "queens": cases((f"{size} queens", Queens(size)) for size in (3, 4, 6, 8)),
        "sums": cases(SUMS),
        "sudokus": cases(_listed(builder)),
    }


def hidden(builder: Builder) -> Golden:
    cases, rng = partial(_cases, builder), builder.random
    words = _drawn_words(builder), replace(_drawn_words(builder), offers_more=True)
    return {
        "words": cases(zip(("words 1", "words 2"), words, strict=True)),
        "queens_samples": _queens_samples(7, rng.sample(models.queens_solutions(7), 1)),
        "sums": cases((name, _drawn_sum(builder, share)) for name, share in _TARGETS.items()),
        "sudokus": cases([("several solutions", _drawn_sudoku(builder)), *_listed(builder)]),
    }


def _listed(builder: Builder) -> list[tuple[str, Sudoku]]:
    return builder.listed(partial(read_sudokus, builder.assignment.provided("utils")))


def _cases(builder: Builder, puzzles: Named) -> list[Case]:
    return [_case(builder, name, puzzle) for name, puzzle in puzzles]


def _case(builder: Builder, name: str, puzzle: Puzzle) -> Case:
    solutions = _solutions(puzzle)
    if len(solutions) > _MOST_SOLUTIONS:
        raise KitError(f"{name}: has over {_MOST_SOLUTIONS} solutions. Give it more digits.")
    trial = ExpectedSolutions(solutions, tried=1000, may=None)
    run = checks.BacktrackingRun(builder.reference, trial.case(name, puzzle.to_json()))
    with builder.checking(name):
        checks.expect_solutions(run)
    may: int | None = run.work
    if isinstance(puzzle, Sudoku):  # Only here does a tie-break change the count.
        may = models.most_tried(puzzle.squares, _MOST_BOARDS)
    return ExpectedSolutions(solutions, run.work, may).case(name, puzzle.to_json())


def _solutions(puzzle: Puzzle) -> list[str]:
    """By brute force, or for Sudoku by a solver that shares nothing with the reference."""
    every: Iterable[Iterable[object]]
    match puzzle:
        case Sudoku(squares):
            return models.sudoku_solutions(squares, _MOST_SOLUTIONS + 1)
        case Words(letters, length):
            every = (word for word in product(letters, repeat=length) if puzzle.is_viable(word))
        case Queens(size):
            every = models.queens_solutions(size)
        case SubsetSum():
            every = models.sum_solutions(puzzle)
    return sorted(puzzle.show([str(choice) for choice in solution]) for solution in every)


def _drawn_words(builder: Builder) -> Words:
    def make() -> Words:
        letters = "".join(sorted(builder.random.sample("abcdefghjkmnpqrstuvwxyz", 3)))
        pairs = ["".join(pair) for pair in product(letters, repeat=2)]
        return Words(letters, 6, sorted(builder.random.sample(pairs, 5)))

    return builder.draw(make, lambda words: 8 <= len(_solutions(words)) <= 24)


def _drawn_sum(builder: Builder, share: float) -> SubsetSum:
    """Far from half the total, so that one of the two bounds does most of the pruning."""

    def make() -> SubsetSum:
        numbers = sorted(builder.random.sample(range(2, 60), 12), reverse=True)
        return SubsetSum(numbers, int(share * sum(numbers)))

    return builder.draw(make, lambda puzzle: 4 <= len(_solutions(puzzle)) <= 12)


def _drawn_sudoku(builder: Builder) -> Sudoku:
    def suits(puzzle: Sudoku) -> bool:
        if not 2 <= len(models.sudoku_solutions(puzzle.squares, 5)) <= 4:
            return False
        may = models.most_tried(puzzle.squares, 30) or 0
        return 60 <= may <= 150 and models.tried_in_order(puzzle.squares, 4 * may) == 4 * may

    return builder.draw(lambda: models.random_sudoku(builder.random, 48), suits)


Wrong = Sequence[tuple[Mistake, Any]]  # Each with the answer that it gives.


def _queens_samples(size: int, solutions: Iterable[Sequence[int]]) -> list[Case]:
    """Each beginning of these solutions, and each queen under attack that could come next."""
    cases = {}
    for solution, row, col in product(solutions, range(size), range(size)):
        case = _queens_case(size, partial := (*solution[:row], col))
        if col == solution[row] or not case.expect["value"]:
            cases[row, partial] = case
    return [cases[key] for key in sorted(cases)]


def _queens_case(size: int, partial: Sequence[int]) -> Case:
    newest = len(partial) - 1
    # The rows that attack the newest queen, by each of the three lines through it.
    column, falling, rising = (
        {row for row in range(newest) if partial[-1] - partial[row] == slope * (newest - row)}
        for slope in (0, 1, -1)
    )
    attackers = column | falling | rising
    wrong = [
        (mistakes.NO_COLUMNS, not falling | rising),
        (mistakes.NO_DIAGONALS, not column),
        (mistakes.ONE_DIAGONAL, not column | falling),
        (mistakes.ONE_DIAGONAL, not column | rising),
        (mistakes.LAST_ROW_ONLY, newest - 1 not in attackers),
        (mistakes.FIRST_ROW_ONLY, 0 not in attackers),
        (mistakes.ATTACKS_ITSELF, False),
    ]
    why = "No queen attacks another, and a solution begins this way."
    if attackers:
        why = f"The queen of row {min(attackers)} attacks the newest, in row {newest}."
    return _sample(Queens(size), partial, not attackers, wrong, why=why)


def _sum_samples(puzzle: SubsetSum) -> list[Case]:
    """Each beginning of a solution, and each choice after one that the two bounds rule out."""
    beginnings = {
        tuple(map(bool, solution[:length]))
        for solution in models.sum_solutions(puzzle)
        for length in range(len(solution) + 1)
    }
    cases, numbers, target = [], puzzle.numbers, puzzle.target
    for before, take in product(sorted(beginnings, key=lambda at: (len(at), at)), (True, False)):
        partial = (*before, take)
        low, done = sum(compress(numbers, partial)), len(partial)
        high, is_last = low + sum(numbers[done:]), done == len(numbers)
        if done > len(numbers) or (low <= target <= high and partial not in beginnings):
            continue
        wrong = [
            (mistakes.NO_OVERSHOOT, target <= high),
            (mistakes.NO_OVERSHOOT, low == target if is_last else target <= high),
            (mistakes.NO_SHORTFALL, low <= target),
            (mistakes.NO_SHORTFALL, low == target if is_last else low <= target),
            (mistakes.STRICT_BOUND, low < target <= high),
            (mistakes.STRICT_BOUND, low <= target < high),
            (mistakes.STRICT_BOUND, low < target < high),
            (mistakes.NO_SHORTFALL, low <= target <= low + sum(numbers[done - 1 :])),
            (mistakes.REST_OFF_BY_ONE, low <= target <= low + sum(numbers[done + 1 :])),
        ]
        why = f"The sum is {low}, and would be {high} with all the rest taken."
        cases.append(_sample(puzzle, partial, low <= target <= high, wrong, why=why))
    return cases


def _cell_samples(puzzle: Sudoku) -> list[Case]:
    """An empty cell in two, so that every box has some."""
    options = list(models.options_of(puzzle.squares).items())
    return [_cell_case(puzzle, *divmod(square, 9), digits) for square, digits in options[::2]]


def _cell_case(puzzle: Sudoku, row: int, col: int, digits: str) -> Case:
    def box(top: int, left: int) -> str:
        return "".join(puzzle.squares[9 * line :][left : left + 3] for line in range(top, top + 3))

    def without(*used: str) -> list[str]:
        return sorted(set(models.DIGITS).difference(*used))

    across, down = puzzle.squares[9 * row :][:9], puzzle.squares[col::9]
    top, left = row // 3 * 3, col // 3 * 3
    wrong = [
        (mistakes.NO_BOX, without(across, down)),
        (mistakes.NO_LINE, without(across, box(top, left))),
        (mistakes.NO_LINE, without(down, box(top, left))),
        (mistakes.WRONG_BOX, without(across, down, box(row // 3, col // 3))),
        (mistakes.WRONG_BOX, without(across, down, box(row % 3, col % 3))),
        (mistakes.WRONG_BOX, without(across, down, box(left, top))),
        (mistakes.NO_NINE, list(digits.replace("9", ""))),
    ]
    return _sample(puzzle, (row, col), list(digits), wrong, why="")


def _board_samples(builder: Builder) -> list[Case]:
    """Boards whose tightest cell has one candidate, two, and none while no cell has one."""

    def met(fewest: int) -> Iterator[Case]:
        puzzle = models.random_sudoku(builder.random, 52)
        options, chosen = models.options_of(puzzle.squares), list[tuple[int, ...]]()
        while options and len(chosen) < 12:
            square, counts = models.tightest(options), [len(text) for text in options.values()]
            # The first empty cell is neither the best nor the worst, which tells mistakes apart.
            telling = min(filter(None, counts), default=0) < counts[0] < max(counts)
            if chosen and min(counts) == fewest and telling and (fewest == 1 or 1 not in counts):
                expect = ExpectedOnSample(digits={str(key): options[key] for key in options})
                problem = {"puzzle": puzzle.to_json(), "argument": chosen}
                yield expect.case(f"a cell with {fewest} candidates", problem)
            if not options[square]:
                return
            digit = builder.random.choice(options[square])
            chosen = [*chosen, (*divmod(square, 9), int(digit))]
            options = models.placed(options, square, digit)

    def first(fewest: int) -> Case:
        return builder.draw(lambda: list(met(fewest)), bool)[0]

    return [first(fewest) for fewest in (1, 2, 0)]


def _sample(puzzle: Puzzle, argument: Sequence[int], value: Any, wrong: Wrong, why: str) -> Case:
    labelled = ((f"{mistake.id} {index}", answer) for index, (mistake, answer) in enumerate(wrong))
    mistaken = {label: answer for label, answer in labelled if answer != value}
    problem = {"puzzle": puzzle.to_json(), "argument": list(argument)}
    return ExpectedOnSample(value, mistaken, why).case(str(list(argument)), problem)
