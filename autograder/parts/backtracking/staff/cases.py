"""The cases of Part VIII: whole searches, and samples for the problems' own functions."""

from collections.abc import Iterable
from dataclasses import astuple, replace
from functools import partial
from itertools import islice, product

from autograder.api import Builder, Case, Golden, KitError
from autograder.parts.backtracking import checks
from autograder.parts.backtracking.checks import ExpectedSolutions
from autograder.parts.backtracking.command import read_sudokus
from autograder.parts.backtracking.problems import ChoicePuzzle, Queens, SubsetSum, Sudoku, Words
from autograder.parts.backtracking.staff import models, samples
from autograder.parts.backtracking.staff.samples import cases_of

Named = Iterable[tuple[str, ChoicePuzzle]]
_MOST_SOLUTIONS = 100
_BATTERY = {"plain": 80, "dead end": 20, "edge case": 50}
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
        "queens_samples": cases_of(samples.queens_samples(5, models.queens_solutions(5)[:2])),
        "sum_samples": cases_of(samples.sum_samples(SubsetSum([6, 2, 5, 1, 3], 9))),
        "cells": cases_of(samples.cell_samples(models.random_sudoku(builder.random, 45))),
        "boards": cases_of(samples.board_samples(builder)),
        "queens": cases((f"{size} queens", Queens(size)) for size in (3, 4, 6, 8)),
        "sums": cases(SUMS),
        "sudokus": cases(_listed(builder)),
    } | _battery(builder)


def hidden(builder: Builder) -> Golden:
    cases, rng = partial(_cases, builder), builder.random
    words = _drawn_words(builder), replace(_drawn_words(builder), offers_more=True)
    return {
        "words": cases(zip(("words 1", "words 2"), words, strict=True)),
        "queens_samples": cases_of(
            samples.queens_samples(7, rng.sample(models.queens_solutions(7), 1))
        ),
        "sums": cases((name, _drawn_sum(builder, share)) for name, share in _TARGETS.items()),
        "sudokus": cases([("several solutions", _drawn_sudoku(builder)), *_listed(builder)]),
    } | _battery(builder)


def _listed(builder: Builder) -> list[tuple[str, Sudoku]]:
    return builder.listed(partial(read_sudokus, builder.assignment.provided("utils")))


def _cases(builder: Builder, puzzles: Named) -> list[Case]:
    return [_case(builder, name, puzzle) for name, puzzle in puzzles]


def _case(builder: Builder, name: str, puzzle: ChoicePuzzle) -> Case:
    solutions = _solutions(puzzle)
    if len(solutions) > _MOST_SOLUTIONS:
        raise KitError(f"{name}: has over {_MOST_SOLUTIONS} solutions. Give it more digits.")
    trial = ExpectedSolutions(solutions, tried=1000, may=None)
    run = checks.AllSolutions(builder.reference).run(trial.case(name, puzzle.to_json()))
    with builder.checking(name):
        checks.expect_solutions(run)
    may: int | None = run.work
    if isinstance(puzzle, Sudoku):  # Only here does a tie-break change the count.
        may = models.most_tried(puzzle.squares, _MOST_BOARDS)
    return ExpectedSolutions(solutions, run.work, may).case(name, puzzle.to_json())


def _solutions(puzzle: ChoicePuzzle) -> list[str]:
    """By brute force, or for Sudoku by a solver that shares nothing with the reference."""
    every: Iterable[Iterable[object]]
    match puzzle:
        case Sudoku(squares):
            return models.sudoku_solutions(squares, _MOST_SOLUTIONS + 1)
        case Words():
            every = models.word_solutions(puzzle)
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


def _battery(builder: Builder) -> Golden:
    """The word problems, and the samples for the problems' own functions."""
    rng = builder.random

    def make() -> Words:
        letters = "".join(rng.sample("abcdefg", rng.choice([1, 2, 2, 3, 3])))
        runs = ("".join(rng.choices(letters, k=rng.choice([1, 2, 2, 2, 3]))) for _ in range(3))
        banned = sorted(set(islice(runs, rng.randint(0, 3))))
        last = rng.choice(letters) if rng.random() < 0.25 else ""
        return Words(
            letters, rng.randint(0, 4), banned, rng.random() < 0.2, last, rng.random() < 0.25
        )

    def suits(kind: str, words: Words) -> bool:
        solutions = models.word_solutions(words)
        if words in found or len(solutions) > 8:
            return False
        if words.offers_more or len(solutions) < 2:
            return kind == "edge case"
        dead = (one for one in words.letters if all(word[0] != one for word in solutions))
        return kind == ("dead end" if any(map(words.is_viable, dead)) else "plain")

    found: list[Words] = []
    for kind, count in _BATTERY.items():
        for _ in range(count):
            found.append(builder.draw(make, partial(suits, kind)))
    rows = [(words, models.words_tried(words), models.word_solutions(words)) for words in found]
    rows.sort(key=lambda row: row[1])
    expect = checks.ExpectedWords([row[1:] for row in rows])
    problem = {"words": [astuple(row[0]) for row in rows]}
    return {"words_battery": [expect.case("battery", problem)]} | samples.batteries(builder)
