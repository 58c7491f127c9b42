"""main.py's problem type for the contest: it runs short_tour, and draws the tour."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.parts.contest.probes import ask_tour
from autograder.parts.contest.problems import draw_tour, tour_fault
from autograder.problems.grid import MultiGoalMaze, cell_of
from autograder.student import runner
from autograder.student.runner import Progress, Result, Task, WrongAnswer, count_of

PROBLEM_TYPES = ("Tour",)
_MAZE = "data/contest/large"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the contest (this uses your contest.py)").add_argument
    add("--maze_file", metavar="FILE", default=_MAZE, help=f"default: {_MAZE}")


def run(options: Namespace) -> int:
    runner.check_flags(options, {"number": ()})
    rows = options.workspace.provided("maze").Maze(options.maze_file).rows
    maze = MultiGoalMaze(rows)
    return runner.solve(options, [ShortTour(options.maze_file, maze, _bound(options.root, maze))])


class ShortTour(Task):
    algorithm, modules = "short_tour", ("contest",)

    def __init__(self, name: str, maze: MultiGoalMaze, bound: int | None) -> None:
        self.name, self._maze, self._bound = name, maze, bound
        self.facts = {"moves": None, "lower_bound": bound, "path": []}

    def call(self, progress: Progress) -> Any:
        return ask_tour(progress, self._maze.rows)

    def check(self, answer: dict[str, Any], result: Result) -> None:
        cells = answer.get("cells", [])
        result.drawing = draw_tour(self._maze, cells)
        if fault := tour_fault(self._maze, answer):
            raise WrongAnswer(f"short_tour {fault}")
        result.facts |= {"moves": len(cells) - 1, "path": list(map(cell_of, cells))}
        proven = f" (no tour has fewer than {self._bound:,})" if self._bound else ""
        result.found = count_of(len(cells) - 1, "move") + proven

    def effort(self, steps: int) -> str:
        return ""


def _bound(root: Path, maze: MultiGoalMaze) -> int | None:
    """The golden file has one for each public maze that is graded."""
    with suppress(OSError, ValueError, LookupError):
        golden = json.loads((root / "data/golden/public/contest.json").read_bytes())
        for case in golden["groups"]["large"]:
            if case["problem"]["rows"] == maze.rows:
                return int(case["expect"]["bound"])
    return None
