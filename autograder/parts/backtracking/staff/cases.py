"""The cases of Part VIII."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import product

from autograder.errors import KitError
from autograder.golden import Case, Golden
from autograder.judging.failure import Failure
from autograder.parts.backtracking.problems import Puzzle, Queens, SubsetSum, Sudoku, Words
from autograder.parts.backtracking.searches import Run, expect_solutions
from autograder.parts.backtracking.staff import samples, sudoku
from autograder.parts.backtracking.sudoku_file import read_sudokus
from autograder.staff.cases.builder import Builder

Named = Iterable[tuple[str, Puzzle]]
_MOST_SOLUTIONS = 100
_MOST_BOARDS = 500  # A Sudoku with more places to guess at is judged by its solutions alone.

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
        "queens_samples": samples.queens_samples(5, samples.queens_solutions(5)[:2]),
        "sum_samples": samples.sum_samples(SubsetSum([6, 2, 5, 1, 3], 9)),
        "cells": samples.cell_samples(sudoku.random_sudoku(builder.random, 45)),
        "boards": samples.board_samples(builder),
        "queens": cases((f"{size} queens", Queens(size)) for size in (3, 4, 6, 8)),
        "sums": cases(SUMS),
        "sudokus": cases(_listed(builder)),
    }


def hidden(builder: Builder) -> Golden:
    cases, rng = partial(_cases, builder), builder.random
    words = _drawn_words(builder), replace(_drawn_words(builder), offers_more=True)
    return {
        "words": cases(zip(("words 1", "words 2"), words, strict=True)),
        "queens_samples": samples.queens_samples(7, rng.sample(samples.queens_solutions(7), 1)),
        "sums": cases(
            (name, _drawn_sum(builder, share))
            for name, share in [("a small target", 0.25), ("a large target", 0.75)]
        ),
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
    trial = Case(name, puzzle.to_json(), {"solutions": solutions, "may": None, "tried": 1000})
    run = Run(builder.reference, trial)
    try:
        expect_solutions(run)
    except Failure as failure:
        raise builder.disagreement(name, "\n".join([failure.reason, *failure.details])) from None
    # Only in Sudoku does a tie-break change the count.
    may = (
        sudoku.most_tried(puzzle.squares, _MOST_BOARDS) if isinstance(puzzle, Sudoku) else run.tried
    )
    return Case(name, trial.problem, {"solutions": solutions, "tried": run.tried, "may": may})


def _solutions(puzzle: Puzzle) -> list[str]:
    """By brute force, or for Sudoku by a solver that shares nothing with the reference."""
    every: Iterable[Iterable[object]]
    match puzzle:
        case Sudoku(squares):
            return sudoku.solutions(squares, _MOST_SOLUTIONS + 1)
        case Words(letters, length):
            every = (word for word in product(letters, repeat=length) if puzzle.is_viable(word))
        case Queens(size):
            every = samples.queens_solutions(size)
        case SubsetSum():
            every = samples.sum_solutions(puzzle)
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
        if not 2 <= len(sudoku.solutions(puzzle.squares, 5)) <= 4:
            return False
        may = sudoku.most_tried(puzzle.squares, 30) or 0
        return 60 <= may <= 150 and sudoku.tried_in_order(puzzle.squares, 4 * may) == 4 * may

    return builder.draw(lambda: sudoku.random_sudoku(builder.random, 48), suits)
