"""main.py's problem type for the contest: it runs short_tour, and draws the tour."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.api import cell_of, runner
from autograder.parts.contest.probes import ask_tour
from autograder.parts.contest.problems import ContestMaze, draw_tour, tour_fault

PROBLEM_TYPES = ("Tour",)
_MAZE = "data/contest/large"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the contest (this uses your contest.py)").add_argument
    add("--maze_file", metavar="FILE", default=_MAZE, help=f"default: {_MAZE}")


def run(options: Namespace) -> int:
    runner.check_flags(options, {"number": ()})
    rows = options.workspace.provided("maze").Maze(options.maze_file).rows
    maze = ContestMaze(rows)
    return runner.solve(options, [ShortTour(options.maze_file, maze, _bound(options.root, maze))])


class ShortTour(runner.Task):
    """One call of the student's short_tour, for main.py."""

    algorithm, modules = "short_tour", ("contest",)

    def __init__(self, name: str, maze: ContestMaze, bound: int | None) -> None:
        self.name, self._maze, self._bound = name, maze, bound
        self.facts = {"moves": None, "lower_bound": bound, "path": []}

    def call(self, progress: runner.Progress) -> Any:
        return ask_tour(progress, self._maze.rows)

    def check(self, answer: dict[str, Any], result: runner.Result) -> None:
        cells = answer.get("cells", [])
        result.drawing = draw_tour(self._maze, cells)
        if fault := tour_fault(self._maze, answer):
            raise runner.WrongAnswer(f"short_tour {fault}")
        result.facts |= {"moves": len(cells) - 1, "path": list(map(cell_of, cells))}
        proven = f" (no tour has fewer than {self._bound:,})" if self._bound else ""
        result.found = runner.count_of(len(cells) - 1, "move") + proven

    def effort(self, steps: int) -> str:
        return ""


def _bound(root: Path, maze: ContestMaze) -> int | None:
    """The golden file has one for each public maze that is graded."""
    with suppress(OSError, ValueError, LookupError):
        golden = json.loads((root / "data/golden/public/contest.json").read_bytes())
        for case in golden["groups"]["large"]:
            if case["problem"]["rows"] == maze.rows:
                return int(case["expect"]["bound"])
    return None
