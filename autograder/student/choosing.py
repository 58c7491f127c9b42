"""From the flags to the problems that they ask for."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import KitError
from autograder.problems import Ladder, MultiGoalMaze, Problem, Puzzle, SingleGoalMaze
from autograder.student.workspace import Workspace

_MAZES = ("GridSingle", "GridMulti")
_SOURCES = {
    "ladder": ("WordLadder",),
    "ladder_file": ("WordLadder",),
    "puzzle": ("EightPuzzle",),
    "puzzle_file": ("EightPuzzle",),
    "puzzle_len": ("EightPuzzle",),
    "maze_file": _MAZES,
}


@dataclass(frozen=True)
class Task:
    name: str
    problem: Problem


def choose_tasks(workspace: Workspace, options: Namespace) -> list[Task]:
    problem_types = _problem_types(options)
    if problem_types == ("WordLadder",):
        tasks = _ladders(workspace, options)
    elif problem_types == ("EightPuzzle",):
        tasks = _puzzles(workspace, options)
    else:
        tasks = [_maze(workspace, options)]
    if options.number is None:
        return tasks
    if options.number > len(tasks):
        raise KitError(f"--number {options.number}: the last problem is number {len(tasks)}")
    return [tasks[options.number - 1]]


def _problem_types(options: Namespace) -> tuple[str, ...]:
    """The problem types that fit the flags. Of two, the maze itself decides."""
    given = [flag for flag in _SOURCES if getattr(options, flag) is not None]
    if options.problem_type:
        # Scripts often pass --puzzle_len whatever the problem type.
        for flag in given:
            if options.problem_type not in _SOURCES[flag] and flag != "puzzle_len":
                raise KitError(f"--{flag} does not go with --problem_type={options.problem_type}")
        given = [flag for flag in given if options.problem_type in _SOURCES[flag]]
    if len(given) > 1:
        raise KitError(f"--{given[0]} and --{given[1]} name different problems; give only one")
    if options.problem_type:
        return (options.problem_type,)
    if given:
        return _SOURCES[given[0]]
    wants_maze = options.human or options.show_maze_vis or options.save_maze
    return _MAZES if wants_maze else ("WordLadder",)


def _ladders(workspace: Workspace, options: Namespace) -> list[Task]:
    utils = workspace.provided("utils")
    if options.ladder:
        source = "--ladder"
        ladders = [utils.parse_ladder(" ".join(options.ladder), source)]
    else:
        source = options.ladder_file or utils.LADDER_PROBLEMS
        ladders = utils.read_word_ladders(source)
    words = utils.english_words()
    for ladder in ladders:
        for word in ladder:
            if word not in words:
                raise KitError(f"{source}: '{word}' is not in the dictionary")
    return [Task(f"{start} -> {goal}", Ladder(start, goal, words)) for start, goal in ladders]


def _puzzles(workspace: Workspace, options: Namespace) -> list[Task]:
    utils = workspace.provided("utils")
    if options.puzzle:
        puzzles = [utils.parse_puzzle(" ".join(options.puzzle), "--puzzle")]
    else:
        provided = utils.DATA / "eight_puzzle" / f"{options.puzzle_len or 5}_moves.txt"
        puzzles = utils.read_puzzle(options.puzzle_file or provided)
    boards = ["".join(str(tile) for row in grid for tile in row) for grid, _ in puzzles]
    return [Task(board, Puzzle(board)) for board in boards]


def _maze(workspace: Workspace, options: Namespace) -> Task:
    folder = "grid_multi" if options.problem_type == "GridMulti" else "grid_single"
    name = options.maze_file or str(Path("data", "mazes", folder, "tiny"))
    maze = workspace.provided("maze").Maze(name)
    goals = len(maze.waypoints)
    if options.problem_type == "GridSingle" and goals > 1 and not options.human:
        raise KitError(f"{name}: has {goals} goals, so it needs --problem_type=GridMulti")
    is_multi = options.problem_type == "GridMulti" or goals > 1
    return Task(name, MultiGoalMaze(maze.rows) if is_multi else SingleGoalMaze(maze.rows))
