"""Samples for the problems' own functions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, groupby, product
from typing import Any, NamedTuple

from autograder.api import Builder, Case, Golden
from autograder.parts.backtracking.problems import ChoicePuzzle, Queens, SubsetSum, Sudoku
from autograder.parts.backtracking.samples import (
    CHOICES,
    ExpectedOnMany,
    ExpectedOnSample,
)
from autograder.parts.backtracking.staff import models


class PuzzleSample(NamedTuple):
    """An argument for one of a puzzle's functions, and the right answer."""

    puzzle: ChoicePuzzle
    argument: Sequence[Any]
    expect: ExpectedOnSample


def cases_of(samples: Iterable[PuzzleSample]) -> list[Case]:
    return [
        expect.case(str(list(argument)), {"puzzle": puzzle.to_json(), "argument": list(argument)})
        for puzzle, argument, expect in samples
    ]


def batteries(builder: Builder) -> Golden:
    rng = builder.random
    queens = [
        queens_samples(size, rng.sample(models.queens_solutions(size), 2)) for size in (4, 6, 7)
    ]
    sums = [[rng.randint(1, 9) for _ in range(1 + count // 3)] for count in range(15)]
    # Some numbers are taken, which gives targets that can be met, 0 and the total among them.
    puzzles = [SubsetSum(row, sum(rng.sample(row, rng.randint(0, len(row))))) for row in sums]
    grids = [models.random_sudoku(rng, empty) for empty in (30, 50, 65)]
    groups: dict[str, Iterable[list[PuzzleSample]]] = {
        "Queens.is_viable": queens,
        "SubsetSum.is_viable": map(sum_samples, puzzles),
        "candidates": map(cell_samples, grids),
        CHOICES: (board_samples(builder) for _ in range(3)),
    }
    return {
        f"{subject} battery": _battery([sample for group in lists for sample in group])
        for subject, lists in groups.items()
    }


def _battery(samples: Sequence[PuzzleSample]) -> list[Case]:
    cases = list[Case]()
    for puzzle, same in groupby(samples, key=lambda sample: sample.puzzle):
        _, arguments, expects = zip(*same, strict=True)
        problem = {"puzzle": puzzle.to_json(), "arguments": arguments}
        expect = ExpectedOnMany(list(expects))
        cases.append(expect.case(f"puzzle {len(cases) + 1}", problem))
    return cases


def queens_samples(size: int, solutions: Iterable[Sequence[int]]) -> list[PuzzleSample]:
    """Each beginning of these solutions, and each queen under attack that could come next."""
    samples = {}
    for solution, row, col in product(solutions, range(size), range(size)):
        sample = _queens_sample(size, partial := (*solution[:row], col))
        if col == solution[row] or not sample.expect.value:
            samples[row, partial] = sample
    return [samples[key] for key in sorted(samples)]


def _queens_sample(size: int, partial: Sequence[int]) -> PuzzleSample:
    newest = len(partial) - 1
    attackers = [
        row
        for row, slope in product(range(newest), (0, 1, -1))
        if partial[-1] - partial[row] == slope * (newest - row)
    ]
    why = "No queen attacks another, and a solution begins this way."
    if attackers:
        why = f"The queen of row {min(attackers)} attacks the newest, in row {newest}."
    return PuzzleSample(Queens(size), partial, ExpectedOnSample(not attackers, why))


def sum_samples(puzzle: SubsetSum) -> list[PuzzleSample]:
    """Each beginning of a solution, and each choice after one that the two bounds rule out."""
    beginnings = {
        tuple(map(bool, solution[:length]))
        for solution in models.sum_solutions(puzzle)
        for length in range(len(solution) + 1)
    }
    samples, numbers, target = [], puzzle.numbers, puzzle.target
    for before, take in product(sorted(beginnings, key=lambda at: (len(at), at)), (True, False)):
        partial = (*before, take)
        low, done = sum(compress(numbers, partial)), len(partial)
        high = low + sum(numbers[done:])
        if done > len(numbers) or (low <= target <= high and partial not in beginnings):
            continue
        why = f"The sum is {low}, and would be {high} with all the rest taken."
        samples.append(PuzzleSample(puzzle, partial, ExpectedOnSample(low <= target <= high, why)))
    return samples


def cell_samples(puzzle: Sudoku) -> list[PuzzleSample]:
    """An empty cell in two, so that every box has some."""
    options = list(models.options_of(puzzle.squares).items())
    return [
        PuzzleSample(puzzle, divmod(square, 9), ExpectedOnSample(list(digits)))
        for square, digits in options[::2]
    ]


def board_samples(builder: Builder) -> list[PuzzleSample]:
    """Boards whose tightest cell has one candidate, two, and none while no cell has one."""

    def met(fewest: int) -> Iterator[PuzzleSample]:
        puzzle = models.random_sudoku(builder.random, 52)
        options, chosen = models.options_of(puzzle.squares), list[tuple[int, ...]]()
        while options and len(chosen) < 12:
            square, counts = models.tightest(options), [len(text) for text in options.values()]
            # The first empty cell is neither the best nor the worst, which tells mistakes apart.
            telling = min(filter(None, counts), default=0) < counts[0] < max(counts)
            if chosen and min(counts) == fewest and telling and (fewest == 1 or 1 not in counts):
                yield _board_sample(puzzle, chosen, options)
            if not options[square]:
                return
            digit = builder.random.choice(options[square])
            chosen = [*chosen, (*divmod(square, 9), int(digit))]
            options = models.placed(options, square, digit)

    def first(fewest: int) -> PuzzleSample:
        return builder.draw(lambda: list(met(fewest)), bool)[0]

    return [first(fewest) for fewest in (1, 2, 0)]


def _board_sample(puzzle: Sudoku, chosen: Sequence[Any], options: models.Options) -> PuzzleSample:
    expect = ExpectedOnSample(digits={str(square): text for square, text in options.items()})
    return PuzzleSample(puzzle, chosen, expect)
