"""The problem types that this unit adds to main.py."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from autograder.api import KitError, Picture, ReplayedTask, load_student_object, runner
from autograder.parts.backtracking.probes import LONGEST, solutions_of
from autograder.parts.backtracking.problems import MODULE, ChoicePuzzle, Queens, SubsetSum, Sudoku
from autograder.parts.backtracking.replay import picture, recorded

PROBLEM_TYPES = ("Queens", "SubsetSum", "Sudoku")
_GOES_WITH = {
    "replay": list(PROBLEM_TYPES),
    "size": ["Queens"],
    **{flag: ["SubsetSum"] for flag in ("numbers", "target")},
    **{flag: ["Sudoku"] for flag in ("sudoku_file", "number")},
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("backtracking").add_argument
    add(
        "--size",
        type=runner.positive,
        metavar="N",
        help="Queens: the side of the board (default: 8)",
    )
    add(
        "--numbers",
        type=runner.positive,
        nargs="+",
        metavar="N",
        help="SubsetSum: what to take from",
    )
    add("--target", type=int, metavar="N", help="SubsetSum: the sum to reach")
    add("--sudoku_file", metavar="FILE", help="Sudoku: 81 cells a puzzle; --number picks one")
    add(
        "--most", type=runner.positive, default=1000, metavar="N", help="stop at N solutions (1000)"
    )
    add(
        "--show", type=runner.positive, default=2, metavar="N", help="draw N solutions (default: 2)"
    )


def run(options: Namespace) -> int:
    runner.check_flags(options, _GOES_WITH)
    puzzles = runner.pick(options, _puzzles(options))
    return runner.solve(options, [AllSolutionsTask(options, *named) for named in puzzles])


class AllSolutionsTask(ReplayedTask):
    algorithm, modules, steps_key = "all_solutions", (MODULE,), "tried"

    def __init__(self, options: Namespace, name: str, puzzle: ChoicePuzzle) -> None:
        self.name, self._puzzle, self._most, self._drawn = name, puzzle, options.most, options.show
        self.options, self.facts = options, {"count": 0, "solutions": []}

    def call(self, progress: runner.Progress) -> Any:
        search = load_student_object(MODULE, self.algorithm)
        if self.recorder:  # `solutions_of` does the counting.
            search = recorded(search, self.recorder, self._puzzle, count=lambda: None)
        return solutions_of(progress, search, self._puzzle, self._most)

    def picture(self) -> Picture:
        return picture(self._puzzle, self.notes)

    def check(self, answer: dict[str, Any], result: runner.Result) -> None:
        puzzle, solutions = self._puzzle, answer.get("solutions", [])
        result.facts = {"count": len(solutions), "solutions": list(map(puzzle.show, solutions))}
        drawings = [puzzle.draw(solution) for solution in solutions[: self._drawn]]
        result.drawing = "\n\n".join(drawings or [puzzle.draw()]) + "\n"
        result.found = runner.count_of(len(solutions), "solution")
        if fault := _fault(puzzle, answer):
            raise runner.WrongAnswer(fault)
        result.status = {0: "none_found", self._most: "stopped"}.get(len(solutions), "solved")
        if result.status == "stopped":
            result.found += " (stopped there by --most)"

    def effort(self, steps: int) -> str:
        return f"{runner.count_of(steps, 'partial solution')} tried"


def _puzzles(options: Namespace) -> list[tuple[str, ChoicePuzzle]]:
    kind = options.problem_type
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
    sudokus = read_sudokus(options.workspace.provided("utils"), path)
    return [(f"{path}:{number}", sudoku) for number, sudoku in enumerate(sudokus, 1)]


def read_sudokus(utils: Any, path: str | Path) -> list[Sudoku]:
    """Each puzzle is a line of 81 cells, or nine lines of nine, and may have a title before it.

    `utils` is the provided module.
    """
    puzzles, squares, began = [], "", ""
    for where, line in utils.problem_lines(path, "puzzles"):
        if not squares and _is_title(line):
            continue
        cells = re.sub("[0_]", ".", re.sub(r"""[-+=\s,;|\[\]"']""", "", line))
        if stray := re.search("[^1-9.]", cells):
            raise KitError(f"{where}: {stray[0]!r} is not a cell; write 1 to 9, or . if empty")
        if len(cells) not in (0, 9, 81):
            raise KitError(f"{where}: has {len(cells)} cells; a line needs 9, or all 81")
        if squares and len(cells) == 81:
            break
        began, squares = began if squares else where, squares + cells
        if len(squares) == 81:
            if clash := Sudoku(squares).clash():
                raise KitError(f"{began}: {clash} (rows and columns count from 0)")
            puzzles.append(Sudoku(squares))
            squares = ""
    if squares:
        raise KitError(f"{began}: this puzzle ends after {len(squares) // 9} of its 9 rows")
    if not puzzles:
        raise KitError(f"{path}: holds no puzzles")
    return puzzles


def _is_title(line: str) -> bool:
    """Such as "Grid 01". A row with a stray letter or two in it is a mistake, and is told so."""
    return bool(re.search(r"[^\W\d_]{3}", line)) and len(re.findall(r"[0-9.]", line)) < 6


def _fault(puzzle: ChoicePuzzle, answer: dict[str, Any]) -> str:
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
