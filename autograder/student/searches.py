"""The problem types that the student's A* and BFS solve, from the flags to the drawing."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.part import discover_parts
from autograder.probes.counting import watching_expansions
from autograder.probes.expansions import noting_expansions
from autograder.probes.plain import read_path
from autograder.problems import (
    Ladder,
    MultiGoalMaze,
    Problem,
    Puzzle,
    SearchProblem,
    SingleGoalMaze,
)
from autograder.problems.grid import GridProblem
from autograder.student import gui, runner
from autograder.student.replay.expansions import Expansions, picture_of_search
from autograder.student.replay.live import ReplayedTask
from autograder.student.replay.page import Picture
from autograder.student.runner import NoSolution, Progress, Result, WrongAnswer, count_of

Named = tuple[str, SearchProblem]

_MAZES = "GridSingle", "GridMulti"
SOURCES = {
    **dict.fromkeys(("ladder", "ladder_file"), ("WordLadder",)),
    **dict.fromkeys(("puzzle", "puzzle_file", "puzzle_len"), ("EightPuzzle",)),
    "maze_file": _MAZES,
}
_MAZE_VIEWS = "human", "show_maze_vis", "save_maze"
COMPARED = ("bfs", False), ("best_first", False), ("best_first", True)
_COMPARE_LIMIT, _OPTIMUM_LIMIT = 500_000, 300_000


def run(options: Namespace) -> int:
    names_nothing = all(getattr(options, flag) is None for flag in ("problem_type", *SOURCES))
    if not names_nothing or any(getattr(options, flag) for flag in _MAZE_VIEWS):
        options.problem_type, problems = _choose(options)
        return solve_problems(options, problems)
    # A bare `python main.py` is the first thing that a student runs.
    if not _has_ladders(options):
        raise KitError(
            "Name a problem to solve: `python main.py --help` shows how. "
            "To see your next step, run: python main.py --check"
        )
    options.problem_type, problems = _choose(options)
    return solve_problems(options, problems, may_try_bfs=True)


def _has_ladders(options: Namespace) -> bool:
    """Where students bring their A* from an earlier week, its part is here without its class."""
    state = options.workspace.code / "state.py"
    if state.is_file() and Ladder.in_force().state_class.encode() not in state.read_bytes():
        return False
    parts = discover_parts(options.root).values()
    return any(part.problem and issubclass(part.problem, Ladder) for part in parts)


def solve_problems(options: Namespace, problems: Sequence[Named], may_try_bfs: bool = False) -> int:
    """Run the student's search on problems of any one kind. Returns the exit status."""
    problem = problems[0][1]
    views = ["compare"]
    if isinstance(problem, GridProblem):
        views += runner.VIEW_FLAGS
    else:
        views += ["replay", "human"] if isinstance(problem, Puzzle) else ["replay"]
    runner.check_flags(options, dict.fromkeys(views, (options.problem_type,)))
    gui.check_requirements(options)
    problems = runner.pick(options, problems)
    name, problem = problems[0]
    algorithm = options.algorithm or "best_first"
    if options.human:
        task = SearchTask(options, name, problem, algorithm, True, _OPTIMUM_LIMIT)
        return gui.play(
            options, name, problem, lambda: runner.attempt(task, quiet=True).facts["moves"]
        )
    if options.compare:
        tasks = [SearchTask(options, name, problem, *how, _COMPARE_LIMIT) for how in COMPARED]
    else:
        tasks = [SearchTask(options, *each, algorithm, options.use_heuristic) for each in problems]
    if may_try_bfs:
        return solve_or_try_bfs(options, tasks, SearchTask(options, name, problem, "bfs", False))
    return runner.solve(options, tasks, as_table=options.compare)


def solve_or_try_bfs(options: Namespace, tasks: Sequence[runner.Task], bfs: runner.Task) -> int:
    """Students write BFS before A*, so a gap in A* is their next step only once BFS works."""
    is_a_star_by_default = options.algorithm is None and tasks[0].algorithm == "best_first"

    def earlier() -> runner.Task | None:
        has_bfs = hasattr(sys.modules.get("search"), "breadth_first_search")
        return bfs if has_bfs and is_a_star_by_default and not options.json else None

    if options.compare:
        return runner.solve(options, tasks, as_table=True)
    return runner.solve(options, tasks, earlier=earlier)


class SearchTask(ReplayedTask):
    """One call of the student's BFS or A* on one problem."""

    modules: tuple[str, ...] = "search", "state"

    def __init__(
        self,
        options: Namespace,
        name: str,
        problem: Problem,
        algorithm: str,
        use_heuristic: bool,
        limit: int | None = None,
    ) -> None:
        self.name, self.algorithm, self.limit = name, algorithm, limit
        self.options, self._problem = options, problem
        self._function = "breadth_first_search" if algorithm == "bfs" else "best_first_search"
        self._use_heuristic = use_heuristic and algorithm != "bfs"
        self.facts = {"use_heuristic": self._use_heuristic, "moves": None, "path": []}
        self._path: list[str] | None = None

    @property
    def title(self) -> str:
        if self.algorithm == "bfs":
            return "BFS"
        return "A* with heuristic" if self._use_heuristic else "A* without heuristic"

    def call(self, progress: Progress) -> Any:
        problem, workspace = self._problem, self.options.workspace
        assert isinstance(problem, SearchProblem)
        if problem.is_checked_before_search and (reason := problem.why_unsolvable()):
            raise NoSolution(reason)
        search = workspace.student("search", self._function)
        state_class = workspace.student("state", problem.state_class)
        is_second = getattr(self.options, "inadmissible", False)
        designed = problem.inadmissible_h if is_second else problem.consistent_h
        construct = partial(state_class, **designed.keywords) if designed else state_class
        start = problem.start_state(construct, self._use_heuristic)
        if self.recorder:
            watching = noting_expansions(self.recorder, problem, start)
        else:
            watching = watching_expansions(state_class, progress.step)
        with watching:
            return search(start)

    def read_path(self, answer: Any) -> list[str]:
        returned = read_path(self._problem, answer, longest=sys.maxsize)
        if instead := returned.get("instead"):
            raise WrongAnswer(
                f"{self._function} returned {instead}; it must return a list of states."
            )
        path: list[str] = returned["path"]
        self._path = path
        return path

    def check(self, answer: Any, result: Result) -> None:
        assert isinstance(self._problem, SearchProblem)
        path = result.facts["path"] = self.read_path(answer)
        result.drawing = self._problem.draw_answer(path) if path else ""
        runner.check_path(self._function, path, self._problem, type(self._problem).why_unsolvable)
        result.facts["moves"], result.found = len(path) - 1, count_of(len(path) - 1, "move")
        if not self._problem.has_unit_costs:
            cost = result.facts["cost"] = self._problem.path_cost(path)
            result.found += f", cost {cost:.6g}"

    def picture(self) -> Picture:
        is_bfs = self.algorithm == "bfs"
        return picture_of_search(self.notes, self._problem, is_bfs, self._use_heuristic, self._path)

    def show(self, result: Result) -> None:
        super().show(result)
        if self.options.show_maze_vis or self.options.save_maze:
            assert isinstance(self._problem, GridProblem)
            maze, expanded = self._problem.maze, Expansions(self.notes).expanded
            gui.show_search(self.options, maze, result, expanded, result.facts["path"])


def _choose(options: Namespace) -> tuple[str, list[Named]]:
    """The problem type that the flags give or imply, and its problems."""
    kind = options.problem_type
    given = [flag for flag in SOURCES if getattr(options, flag) is not None]
    if kind:
        # Scripts often pass --puzzle_len whatever the problem type.
        for flag in given:
            if kind not in SOURCES[flag] and flag != "puzzle_len":
                raise KitError(f"--{flag} does not go with {kind}")
        given = [flag for flag in given if kind in SOURCES[flag]]
    if len(given) > 1:
        raise KitError(f"--{given[0]} and --{given[1]} name different problems; give only one")
    if not kind:
        wants_maze = any(getattr(options, flag) for flag in _MAZE_VIEWS)
        kind = SOURCES[given[0] if given else "maze_file" if wants_maze else "ladder"][0]
    if kind in _MAZES:
        return kind, [_maze(options)]
    read = ladders if kind == "WordLadder" else _puzzles
    return kind, list(read(options, options.workspace.provided("utils")))


def ladders(options: Namespace, utils: Any) -> list[tuple[str, Ladder]]:
    if options.ladder:
        source = "--ladder"
        pairs = [utils.parse_ladder(" ".join(options.ladder), source)]
    else:
        source = options.ladder_file or utils.LADDER_PROBLEMS
        pairs = utils.read_word_ladders(source)
    words = utils.english_words()
    for word in (word for pair in pairs for word in pair if word not in words):
        raise KitError(f"{source}: '{word}' is not in the dictionary")
    return [(f"{start} -> {goal}", Ladder(start, goal, words)) for start, goal in pairs]


def _puzzles(options: Namespace, utils: Any) -> list[Named]:
    if options.puzzle:
        puzzles = [utils.parse_puzzle(" ".join(options.puzzle), "--puzzle")]
    else:
        provided = utils.DATA / "eight_puzzle" / f"{options.puzzle_len or 5}_moves.txt"
        puzzles = utils.read_puzzle(options.puzzle_file or provided)
    boards = ["".join(str(tile) for row in grid for tile in row) for grid, _ in puzzles]
    return [(board, Puzzle(board)) for board in boards]


def maze_path(root: Path, name: str, folder: str = "grid_single") -> str:
    """A name that is no file of the student's may be short for a provided maze, such as "tiny"."""
    places = (f"data/mazes/{where}{name}" for where in (f"{folder}/", "", "grid_multi/"))
    # Path.is_file raises for some names, such as one that is too long.
    provided = (place for place in places if os.path.isfile(root / place))  # noqa: PTH113
    return name if os.path.isfile(name) else next(provided, name)  # noqa: PTH113


def _maze(options: Namespace) -> Named:
    folder = "grid_multi" if options.problem_type == "GridMulti" else "grid_single"
    name = maze_path(options.root, options.maze_file or f"data/mazes/{folder}/tiny", folder)
    maze = options.workspace.provided("maze").Maze(name)
    goals = len(maze.waypoints)
    if options.problem_type == "GridSingle" and goals > 1 and not options.human:
        raise KitError(f"{name}: has {goals} goals, so it needs --problem_type=GridMulti")
    is_multi = options.problem_type == "GridMulti" or goals > 1
    return name, MultiGoalMaze(maze.rows) if is_multi else SingleGoalMaze(maze.rows)
