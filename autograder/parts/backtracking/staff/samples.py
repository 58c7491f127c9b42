"""Samples for the problems' own functions, with what each known mistake would answer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, groupby, product
from typing import Any, NamedTuple

from autograder.golden import Case, Golden
from autograder.judging.failure import Mistake
from autograder.judging.series import fingerprint
from autograder.parts.backtracking import mistakes
from autograder.parts.backtracking.problems import Puzzle, Queens, SubsetSum, Sudoku
from autograder.parts.backtracking.samples import (
    CHOICES,
    ExpectedOnMany,
    ExpectedOnSample,
    observation,
)
from autograder.parts.backtracking.staff import models
from autograder.staff.cases.builder import Builder

Wrong = list[tuple[Mistake, Any]]  # Each way of making a mistake, with the answer that it gives.


class Sample(NamedTuple):
    puzzle: Puzzle
    argument: Sequence[Any]
    expect: ExpectedOnSample
    wrong: Wrong


def cases_of(samples: Iterable[Sample]) -> list[Case]:
    return [
        expect.case(str(list(argument)), {"puzzle": puzzle.to_json(), "argument": list(argument)})
        for puzzle, argument, expect, _ in samples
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
    groups: dict[str, Iterable[list[Sample]]] = {
        "Queens.is_viable": queens,
        "SubsetSum.is_viable": map(sum_samples, puzzles),
        "candidates": map(cell_samples, grids),
        CHOICES: (board_samples(builder) for _ in range(3)),
    }
    return {
        f"{subject} battery": _battery(subject, [sample for group in lists for sample in group])
        for subject, lists in groups.items()
    }


def _battery(subject: str, samples: Sequence[Sample]) -> list[Case]:
    causes: dict[str, str] = {}
    for way in zip(*(sample.wrong for sample in samples), strict=True):
        mark = fingerprint(observation(subject, answer) for _, answer in way)
        causes.setdefault(mark, way[0][0].id)
    cases = list[Case]()
    for puzzle, same in groupby(samples, key=lambda sample: sample.puzzle):
        _, arguments, expects, _ = zip(*same, strict=True)
        problem = {"puzzle": puzzle.to_json(), "arguments": arguments}
        expect = ExpectedOnMany(list(expects), {} if cases else causes)
        cases.append(expect.case(f"puzzle {len(cases) + 1}", problem))
    return cases


def _viability(
    puzzle: Puzzle, partial: Sequence[int], value: bool, wrong: Wrong, why: str
) -> Sample:
    wrong += [
        (mistakes.NO_RETURN, None if value else False),
        (mistakes.ALWAYS_VIABLE, True),
        (mistakes.STUB, False),  # Where a mistake listed earlier does the same, that one is named.
        (mistakes.INVERTED, not value),
    ]
    return Sample(puzzle, partial, ExpectedOnSample(value, why), wrong)


def queens_samples(size: int, solutions: Iterable[Sequence[int]]) -> list[Sample]:
    """Each beginning of these solutions, and each queen under attack that could come next."""
    samples = {}
    for solution, row, col in product(solutions, range(size), range(size)):
        sample = _queens_sample(size, partial := (*solution[:row], col))
        if col == solution[row] or not sample.expect.value:
            samples[row, partial] = sample
    return [samples[key] for key in sorted(samples)]


def _queens_sample(size: int, partial: Sequence[int]) -> Sample:
    newest = len(partial) - 1
    # The rows that attack the newest queen, by each of the three lines through it.
    column, falling, rising = (
        {row for row in range(newest) if partial[-1] - partial[row] == slope * (newest - row)}
        for slope in (0, 1, -1)
    )
    attackers = column | falling | rising
    wrong: Wrong = [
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
    return _viability(Queens(size), partial, not attackers, wrong, why=why)


def sum_samples(puzzle: SubsetSum) -> list[Sample]:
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
        high, is_last = low + sum(numbers[done:]), done == len(numbers)
        if done > len(numbers) or (low <= target <= high and partial not in beginnings):
            continue
        wrong: Wrong = [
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
        samples.append(_viability(puzzle, partial, low <= target <= high, wrong, why=why))
    return samples


def cell_samples(puzzle: Sudoku) -> list[Sample]:
    """An empty cell in two, so that every box has some."""
    options = list(models.options_of(puzzle.squares).items())
    return [_cell_sample(puzzle, *divmod(square, 9), digits) for square, digits in options[::2]]


def _cell_sample(puzzle: Sudoku, row: int, col: int, digits: str) -> Sample:
    def box(top: int, left: int) -> str:
        return "".join(puzzle.squares[9 * line :][left : left + 3] for line in range(top, top + 3))

    def without(*used: str) -> list[str]:
        return sorted(set(models.DIGITS).difference(*used))

    across, down = puzzle.squares[9 * row :][:9], puzzle.squares[col::9]
    turned = puzzle.squares[9 * col :][:9], puzzle.squares[row::9]
    top, left = row // 3 * 3, col // 3 * 3
    wrong: Wrong = [
        (mistakes.NO_BOX, without(across, down)),
        (mistakes.NO_LINE, without(across, box(top, left))),
        (mistakes.NO_LINE, without(down, box(top, left))),
        (mistakes.WRONG_BOX, without(across, down, box(row // 3, col // 3))),
        (mistakes.WRONG_BOX, without(across, down, box(row % 3, col % 3))),
        (mistakes.WRONG_BOX, without(across, down, box(left, top))),
        (mistakes.CELL_SWAPPED, without(*turned, box(left, top))),
        (mistakes.CELL_SWAPPED, without(*turned, box(top, left))),
        (mistakes.USED_DIGITS, without(digits)),
        (mistakes.STUB, []),
        (mistakes.STUB, without()),
        (mistakes.STUB, "None"),
        (mistakes.NO_NINE, list(digits.replace("9", ""))),
    ]
    return Sample(puzzle, (row, col), ExpectedOnSample(list(digits)), wrong)


def board_samples(builder: Builder) -> list[Sample]:
    """Boards whose tightest cell has one candidate, two, and none while no cell has one."""

    def met(fewest: int) -> Iterator[Sample]:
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

    def first(fewest: int) -> Sample:
        return builder.draw(lambda: list(met(fewest)), bool)[0]

    return [first(fewest) for fewest in (1, 2, 0)]


def _board_sample(puzzle: Sudoku, chosen: Sequence[Any], options: models.Options) -> Sample:
    """Of each mistake's choices, only their number matters."""
    digits = [list(text) for text in options.values()]
    givens = models.options_of(puzzle.squares).values()
    wrong: Wrong = [
        (mistakes.IN_ORDER, digits[0]),
        (mistakes.MOST_CANDIDATES, max(digits, key=len)),
        (mistakes.SKIPS_DEAD_CELL, min(filter(None, digits), key=len)),
        (mistakes.PARTIAL_IGNORED, min(map(list, givens), key=len)),
        (mistakes.MANY_CELLS, list("".join(options.values()))),
        (mistakes.STUB, "None"),
        (mistakes.STUB, []),
    ]
    expect = ExpectedOnSample(digits={str(square): text for square, text in options.items()})
    return Sample(puzzle, chosen, expect, wrong)
