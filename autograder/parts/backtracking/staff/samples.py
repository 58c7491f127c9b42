"""Samples for the problems' own functions, with what each known mistake would answer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, permutations, product
from typing import Any

from autograder.golden import Case
from autograder.judging.failure import Mistake
from autograder.parts.backtracking import mistakes
from autograder.parts.backtracking.problems import Puzzle, Queens, SubsetSum, Sudoku
from autograder.parts.backtracking.staff import sudoku
from autograder.staff.cases.builder import Builder

Wrong = Sequence[tuple[Mistake, Any]]  # Each with the answer that it gives.
Attack = Callable[[int, int], bool]  # From how many rows up and columns across a queen stands.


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


def queens_samples(size: int, solutions: Iterable[Sequence[int]]) -> list[Case]:
    """Each beginning of these solutions, and each queen under attack that could come next."""
    cases = {}
    for solution, row, col in product(solutions, range(size), range(size)):
        partial = (*solution[:row], col)
        if col == solution[row] or not _is_safe(partial, _attacks):
            cases[row, partial] = _queens_case(size, partial)
    return [cases[key] for key in sorted(cases)]


def _attacks(rows: int, cols: int) -> bool:
    return abs(cols) in (0, rows)


def _is_safe(partial: Sequence[int], attacks: Attack) -> bool:
    return not any(
        attacks(rows, partial[-1] - partial[-1 - rows]) for rows in range(1, len(partial))
    )


def _queens_case(size: int, partial: Sequence[int]) -> Case:
    newest = len(partial) - 1
    slips: list[tuple[Mistake, Attack]] = [
        (mistakes.NO_COLUMNS, lambda rows, cols: abs(cols) == rows),
        (mistakes.NO_DIAGONALS, lambda rows, cols: cols == 0),
        (mistakes.ONE_DIAGONAL, lambda rows, cols: cols in (0, rows)),
        (mistakes.ONE_DIAGONAL, lambda rows, cols: cols in (0, -rows)),
        (mistakes.LAST_ROW_ONLY, lambda rows, cols: rows == 1 and _attacks(rows, cols)),
        (mistakes.FIRST_ROW_ONLY, lambda rows, cols: rows == newest and _attacks(rows, cols)),
    ]
    wrong = [(mistake, _is_safe(partial, attacks)) for mistake, attacks in slips]
    attackers = [row for row in range(newest) if _attacks(newest - row, partial[-1] - partial[row])]
    why = "No queen attacks another, and a solution begins this way."
    if attackers:
        why = f"The queen of row {attackers[0]} attacks the newest, in row {newest}."
    wrong.append((mistakes.ATTACKS_ITSELF, False))
    return _case(Queens(size), partial, not attackers, wrong, why=why)


def sum_samples(puzzle: SubsetSum) -> list[Case]:
    """Each beginning of a solution, and each choice after one that the two bounds rule out."""
    beginnings = {
        tuple(map(bool, solution[:length]))
        for solution in sum_solutions(puzzle)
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
        cases.append(_case(puzzle, partial, low <= target <= high, wrong, why=why))
    return cases


def cell_samples(puzzle: Sudoku) -> list[Case]:
    """An empty cell in two, so that every box has some."""
    options = list(sudoku.options_of(puzzle.squares).items())
    return [_cell_case(puzzle, *divmod(square, 9), digits) for square, digits in options[::2]]


def _cell_case(puzzle: Sudoku, row: int, col: int, digits: str) -> Case:
    def box(top: int, left: int) -> str:
        return "".join(puzzle.squares[9 * line :][left : left + 3] for line in range(top, top + 3))

    def without(*used: str) -> list[str]:
        return sorted(set(sudoku.DIGITS).difference(*used))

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
    return _case(puzzle, (row, col), list(digits), wrong)


def board_samples(builder: Builder) -> list[Case]:
    """Boards whose tightest cell has one candidate, two, and none while no cell has one."""

    def draw(fewest: int) -> Iterator[Case]:
        puzzle = sudoku.random_sudoku(builder.random, 52)
        options, partial = sudoku.options_of(puzzle.squares), list[tuple[int, ...]]()
        while options and len(partial) < 12:
            square, counts = sudoku.tightest(options), [len(text) for text in options.values()]
            # The first empty cell is neither the best nor the worst, which tells mistakes apart.
            telling = min(filter(None, counts), default=0) < counts[0] < max(counts)
            if partial and min(counts) == fewest and telling and (fewest == 1 or 1 not in counts):
                problem = {"puzzle": puzzle.to_json(), "argument": partial}
                digits = {str(square): text for square, text in options.items()}
                yield Case(f"a cell with {fewest} candidates", problem, {"digits": digits})
            if not options[square]:
                return
            digit = builder.random.choice(options[square])
            partial = [*partial, (*divmod(square, 9), int(digit))]
            options = sudoku.placed(options, square, digit)

    def first(fewest: int) -> Case:
        return builder.draw(lambda: list(draw(fewest)), bool)[0]

    return [first(fewest) for fewest in (1, 2, 0)]


def _case(puzzle: Puzzle, argument: Sequence[int], value: Any, wrong: Wrong, **more: str) -> Case:
    mistaken = {
        f"{mistake.id} {index}": answer
        for index, (mistake, answer) in enumerate(wrong)
        if answer != value
    }
    problem = {"puzzle": puzzle.to_json(), "argument": list(argument)}
    return Case(str(list(argument)), problem, {"value": value, "mistaken": mistaken, **more})
