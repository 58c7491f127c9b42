"""Calling the student's code, and turning what it gives into plain data."""

from ast import literal_eval
from collections import deque
from collections.abc import Iterable
from copy import deepcopy
from importlib import import_module
from itertools import islice
from typing import Any

from autograder.api import Meter, kind_of, load_student_object, read_number
from autograder.parts.backtracking.problems import (
    MODULE,
    ChoicePuzzle,
    Sudoku,
    Words,
    puzzle_from_json,
)

LONGEST = 200  # No partial solution has this many choices.
_SEQUENCES = list, tuple, deque


def run_search(
    meter: Meter, problem: dict[str, Any], most: int, after: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Up to `most` solutions. With `after`, first take one solution of that problem."""
    search = load_student_object(MODULE, "all_solutions")
    if after is not None:
        earlier = search(_watched(meter, puzzle_from_json(after).build(), traced=False))
        next(iter(earlier or ()), None)
    return solutions_of(meter, search, puzzle_from_json(problem), most)


def solutions_of(meter: Meter, search: Any, puzzle: ChoicePuzzle, most: int) -> dict[str, Any]:
    answer = search(_watched(meter, puzzle.build(), traced=isinstance(puzzle, Words)))
    if not isinstance(answer, Iterable):
        return {"instead": kind_of(answer)}
    kept, solutions = [], []
    for solution in islice(answer, most):
        if not isinstance(solution, _SEQUENCES):
            return {"stranger": kind_of(solution)}
        meter.pulse()
        kept.append(solution)
        solutions.append(as_texts(solution))
    return {"solutions": solutions, "afterwards": [as_texts(solution) for solution in kept]}


def run_search_on_recording(meter: Meter, most: int, solutions: list[list[Any]]) -> dict[str, Any]:
    """The student's search, on a stand-in that offers only the way to these solutions."""
    ways = [[literal_eval(choice) for choice in solution] for solution in solutions]

    class Recorded(Words):
        def choices(self, partial: Any) -> list[Any]:
            made = len(partial)
            return list({way[made]: 0 for way in ways if way[made:] and way[:made] == [*partial]})

        def is_complete(self, partial: Any) -> bool:
            return [*partial] in ways

    search = load_student_object(MODULE, "all_solutions")
    return solutions_of(meter, search, Recorded("", 0, []), most)


def ask(
    _meter: Meter,
    subject: str,
    problem: dict[str, Any],
    argument: list[Any],
    digits: dict[str, str] | None,
) -> dict[str, Any]:
    """Call one of the problems' own functions.

    `digits` has the board's candidates by square, and stands in for the student's `candidates`.
    """
    puzzle = puzzle_from_json(problem)
    if digits is not None and isinstance(puzzle, Sudoku):
        _replace_candidates(puzzle.board(), argument, digits)
    if isinstance(puzzle, Sudoku) and subject == "candidates":
        function, arguments = load_student_object(MODULE, subject), [puzzle.board(), *argument]
    else:
        function = getattr(puzzle.build(), subject.partition(".")[2])
        arguments = [[tuple(item) if isinstance(item, list) else item for item in argument]]
    before = deepcopy(arguments)
    value = function(*arguments)
    if subject.endswith("is_viable"):
        answer: dict[str, Any] = {"value": bool(value), "is_none": value is None}
    elif isinstance(value, Iterable):
        answer = {"value": sorted(as_texts(value))}
    else:
        answer = {"value": kind_of(value)}
    return {**answer, "changed": arguments != before}


def _replace_candidates(
    recorded: list[list[int]], partial: list[Any], digits: dict[str, str]
) -> None:
    """The digits are true of one board only. On any other, the student's own function answers."""
    for row, col, digit in partial:
        recorded[row][col] = digit
    names = vars(import_module(MODULE))
    current = names.get("candidates")
    own = getattr(current, "own", current)  # A battery makes many calls in one process.

    def candidates(board: Any, row: int, col: int) -> Any:
        if own and [list(line) for line in board] != recorded:
            return own(board, row, col)
        return set(map(int, digits.get(str(9 * row + col), "")))

    vars(candidates)["own"] = own
    names["candidates"] = candidates


def _watched(meter: Meter, problem: Any, traced: bool) -> Any:
    """The problem, with a step for each partial solution when it is first shown to a method."""
    tried: set[int] = set()

    def watch(name: str) -> Any:
        method = getattr(problem, name)

        # A repeat is not progress, so a loop that asks the same for ever is seen to be stuck.
        def watched(_: object, partial: Any) -> Any:
            key = hash(repr(list(islice(partial, LONGEST))))
            if key not in tried and len(partial):
                tried.add(key)
                if traced:
                    meter.note(as_texts(partial))
                meter.step()
            return method(partial)

        return watched

    methods = {name: watch(name) for name in ("choices", "is_viable", "is_complete")}
    return type("Problem", (), methods)()


def as_texts(choices: Iterable[Any]) -> list[str]:
    return [
        ",".join(map(_text, islice(choice, 4))) if isinstance(choice, _SEQUENCES) else _text(choice)
        for choice in islice(choices, LONGEST)
    ]


def _text(value: Any) -> str:
    if isinstance(value, str):
        return str.__str__(value)[:12] if value.isalpha() else ascii(str.__str__(value)[:12])
    number = read_number(value)
    return f"<{type(value).__name__[:20]}>" if isinstance(number, str) else f"{number:g}"
