"""The problem types that this unit adds to main.py."""

import json
import sys
import textwrap
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import redirect_stdout
from typing import Any

from autograder.errors import KitError
from autograder.parts.backtracking.probes import LONGEST, run_search
from autograder.parts.backtracking.problems import MODULE, Puzzle, Queens, SubsetSum
from autograder.parts.backtracking.sudoku_file import read_sudokus
from autograder.sandbox.meter import MissingName
from autograder.student.failures import explain, todo_in
from autograder.student.workspace import Workspace

PROBLEM_TYPES = ("Queens", "SubsetSum", "Sudoku")
_FLAGS_OF = {"size": "Queens", "numbers": "SubsetSum", "target": "SubsetSum"}
_FLAGS_OF |= {"sudoku_file": "Sudoku", "number": "Sudoku"}
_UNUSED_FLAGS = "human", "compare", "replay", "show_maze_vis", "save_maze"


class _Tally:
    """The meter of a run in this process."""

    def __init__(self) -> None:
        self.steps = 0

    def step(self) -> None:
        self.steps += 1

    def pulse(self) -> None:
        """Nothing is timed here."""

    def note(self, event: Any) -> None:
        """Only the grader's own problems are traced."""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("backtracking").add_argument
    add("--size", type=_positive, metavar="N", help="Queens: the side of the board (default: 8)")
    add("--numbers", type=_positive, nargs="+", metavar="N", help="SubsetSum: what to take from")
    add("--target", type=int, metavar="N", help="SubsetSum: the sum to reach")
    add("--sudoku_file", metavar="FILE", help="Sudoku: 81 cells a puzzle; --number picks one")
    add("--most", type=_positive, default=1000, metavar="N", help="stop at N solutions (1000)")
    add("--show", type=_positive, default=2, metavar="N", help="draw N solutions (default: 2)")


def run(options: Namespace) -> int:
    """Returns 0 if all that the search gave was legal, even if that was nothing."""
    workspace = Workspace.find(options.root, options.code)
    puzzles = _choose(workspace, options)
    workspace.require(f"{MODULE}.py")
    for name, puzzle in puzzles:
        record, solutions = _solve(name, puzzle, options)
        print(json.dumps(record) if options.json else _as_text(record, puzzle, solutions, options))
        if record["message"]:
            print(record["message"], file=sys.stderr)
            return 1
    return 0


def _choose(workspace: Workspace, options: Namespace) -> list[tuple[str, Puzzle]]:
    kind = options.problem_type
    for flag in [*_UNUSED_FLAGS, *_FLAGS_OF]:
        value = getattr(options, flag)
        if value is not None and value is not False and _FLAGS_OF.get(flag) != kind:
            raise KitError(f"--{flag} does not go with --problem_type={kind}")
    if max(options.size or 0, len(options.numbers or ())) >= LONGEST:
        raise KitError(f"a problem must have fewer than {LONGEST} queens or numbers")
    if kind == "Queens":
        return [(f"{options.size or 8} queens", Queens(options.size or 8))]
    if kind == "SubsetSum":
        if (options.numbers is None) != (options.target is None):
            raise KitError("--numbers and --target go together")
        numbers, target = (options.numbers, options.target) if options.numbers else ([5, 3, 2], 5)
        return [(f"{' '.join(map(str, numbers))} to make {target}", SubsetSum(numbers, target))]
    path = options.sudoku_file or "data/backtracking/sudoku.txt"
    sudokus = read_sudokus(workspace.provided("utils"), path)
    if (options.number or 0) > len(sudokus):
        raise KitError(f"--number {options.number}: {path} has puzzles 1 to {len(sudokus)}")
    return [
        (f"{path}:{number}", sudoku)
        for number, sudoku in enumerate(sudokus, 1)
        if options.number in (None, number)
    ]


def _solve(name: str, puzzle: Puzzle, options: Namespace) -> tuple[dict[str, Any], list[list[str]]]:
    tally, answer = _Tally(), {}
    try:
        with redirect_stdout(sys.stderr if options.json else sys.stdout):
            answer = run_search(tally, puzzle.to_json(), options.most)
        status, message = "wrong", _fault(puzzle, answer)
    except MissingName as missing:
        raise KitError(f"{MODULE}.py: does not define {missing}") from None
    except BrokenPipeError:
        raise
    except (Exception, SystemExit) as error:
        status, message = "todo" if todo_in(error) else "crashed", explain(error)
    solutions = answer.get("solutions", [])
    if not message:
        status = {0: "none_found", options.most: "stopped"}.get(len(solutions), "solved")
    record = {"format": 1, "problem": name, "status": status, "count": len(solutions)}
    shown = [puzzle.show(solution) for solution in solutions]
    return {**record, "tried": tally.steps, "message": message, "solutions": shown}, solutions


def _fault(puzzle: Puzzle, answer: dict[str, Any]) -> str:
    if "solutions" not in answer:
        gave = answer.get("instead") or answer["stranger"]
        return f"all_solutions gave {gave}; it should yield lists of choices."
    seen = set()
    for number, solution in enumerate(answer["solutions"], 1):
        if fault := puzzle.fault(solution):
            return f"Solution {number} is illegal: {fault}.\n{puzzle.draw(solution)}"
        if puzzle.show(solution) in seen:
            return f"Solution {number} was given before."
        seen.add(puzzle.show(solution))
    if answer["afterwards"] != answer["solutions"]:
        return "all_solutions changed a solution after giving it."
    return ""


def _as_text(
    record: dict[str, Any], puzzle: Puzzle, solutions: list[list[str]], options: Namespace
) -> str:
    if record["status"] in ("todo", "crashed"):
        return str(record["problem"])
    drawings = [puzzle.draw(solution) for solution in solutions[: options.show]]
    count = f"{len(solutions):,} solution{'' if len(solutions) == 1 else 's'}"
    ending = " (stopped there by --most)" if record["status"] == "stopped" else ""
    summary = f"{count}{ending}, {record['tried']:,} partial solutions tried"
    body = "\n\n".join([*(drawings or [puzzle.draw()]), summary])
    return f"{record['problem']}\n{textwrap.indent(body, '  ')}\n"


def _positive(text: str) -> int:
    if not text.rstrip(",").isdecimal() or int(text.rstrip(",")) == 0:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text.rstrip(","))
