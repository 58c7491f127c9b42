"""Calling the student's code, and turning what it gives into plain data."""

from collections import deque
from collections.abc import Iterable
from copy import deepcopy
from itertools import islice
from typing import Any

from autograder.parts.backtracking.problems import MODULE, Sudoku, Words, puzzle_from_json
from autograder.probes.plain import kind_of, read_number
from autograder.sandbox.meter import Meter, load_student_object

LONGEST = 200  # No partial solution has this many choices.
_SEQUENCES = list, tuple, deque


def run_search(
    meter: Meter, problem: dict[str, Any], most: int, after: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Up to `most` solutions. With `after`, first take one solution of that problem."""
    search, puzzle = load_student_object(MODULE, "all_solutions"), puzzle_from_json(problem)
    if after is not None:
        earlier = search(_watched(meter, puzzle_from_json(after).build(), traced=False))
        next(iter(earlier or ()), None)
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


def ask_each(meter: Meter, subject: str, questions: list[list[Any]]) -> list[dict[str, Any]]:
    """Call `subject` on each [problem, argument]. The steps tell which one a fault came in."""
    answers = []
    for problem, argument in questions:
        meter.step()
        puzzle = puzzle_from_json(problem)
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
        answers.append({**answer, "changed": arguments != before})
    return answers


def _watched(meter: Meter, problem: Any, traced: bool) -> Any:
    """The problem, with a step for each partial solution when it is first shown to a method."""
    tried: set[int] = set()
    noted: set[tuple[str, int]] = set()

    def watch(name: str) -> Any:
        method = getattr(problem, name)

        # A repeat is not progress, so a loop that asks the same for ever is seen to be stuck.
        def watched(_: object, partial: Any) -> Any:
            key = hash(repr(list(islice(partial, LONGEST))))
            if traced and (name, key) not in noted:
                noted.add((name, key))
                meter.note([name, as_texts(partial)])
            if key not in tried and len(partial):
                tried.add(key)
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
