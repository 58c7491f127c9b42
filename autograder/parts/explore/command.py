"""The problem types that this part adds to main.py."""

import json
import re
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from itertools import combinations
from typing import Any

from autograder.errors import KitError
from autograder.parts.explore import shows
from autograder.parts.explore.probes import WrongKind
from autograder.parts.explore.problems import Cave, Ladder, Tiles, graph_from
from autograder.parts.explore.roads import read_trips
from autograder.parts.explore.shows import Task
from autograder.sandbox.meter import MissingName
from autograder.student.failures import explain, todo_in
from autograder.student.workspace import Workspace

PROBLEM_TYPES = (
    "DepthFirst",
    "FloodFill",
    "PuzzleSpace",
    "RoadMap",
    "Digging",
    "LongLadder",
    "FifteenPuzzle",
)
_FORMAT = 1
_IN_CAVES = {
    "DepthFirst": "depth_first_search",
    "FloodFill": "flood_fill",
    "Digging": "zero_one_bfs",
}
_POSITIONS = {
    28: "2 4 0 12 1 8 3 15 5 9 10 6 13 11 7 14",
    41: "2 6 3 15 11 9 4 5 1 8 12 0 13 14 10 7",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("exploring graphs (explore.py)").add_argument
    add("--roads_file", default="data/explore/roads.txt", metavar="FILE", help="for RoadMap")
    add("--maze_file", metavar="FILE", help="for DepthFirst, FloodFill and Digging")
    add("--ladder", nargs=2, default=["patties", "foaming"], metavar="WORD", help="for LongLadder")
    add("--puzzle", nargs="+", metavar="TILES", help="row by row; 0 is the blank")
    add("--puzzle_len", type=int, choices=list(_POSITIONS), default=28, help="for FifteenPuzzle")


def run(options: Namespace) -> int:
    for flag in (
        "compare",
        "replay",
        "human",
        "show_maze_vis",
        "save_maze",
        "ladder_file",
        "puzzle_file",
    ):
        if getattr(options, flag):
            raise KitError(f"--{flag} does not go with --problem_type={options.problem_type}")
    workspace = Workspace.find(options.root, options.code)
    workspace.require("explore.py")
    all_solved = True
    for task in _tasks(options, workspace.provided):
        with redirect_stdout(sys.stderr if options.json else sys.stdout):
            record, picture = _attempt(task)
        if options.json:
            print(json.dumps(record))
        else:
            print(f"{task.name}, by {task.function}: {record['message']}")
            print(f"{picture}\n" if picture else "")
        all_solved &= record["status"] == "solved"
    return 0 if all_solved else 1


def _attempt(task: Task) -> tuple[dict[str, Any], str]:
    started = time.perf_counter()
    try:
        shown = task.show(task)
    except WrongKind as wrong:
        shown = shows.Shown("wrong", f"it returned {wrong}; see its docstring")
    except MissingName as missing:
        raise KitError(f"explore.py: does not define {missing}") from None
    except (Exception, SystemExit) as error:
        shown = shows.Shown("todo" if todo_in(error) else "crashed", explain(error))
    seconds = round(time.perf_counter() - started, 3)
    work = f" ({task.expanded:,} expanded, {seconds:.2f} s)" if shown.status == "solved" else ""
    record = {"format": _FORMAT, "problem": task.name, "algorithm": task.function}
    record |= {"status": shown.status, "moves": None, **shown.facts, "expanded": task.expanded}
    return record | {"seconds": seconds, "message": shown.message + work}, shown.picture


def _tasks(options: Namespace, provided: Callable[[str], Any]) -> Iterator[Task]:
    kind, utils = options.problem_type, provided("utils")
    if kind == "RoadMap":
        trips = read_trips(options.roads_file, utils)
        if options.number and options.number > len(trips):
            raise KitError(
                f"--number {options.number}: {options.roads_file} has {len(trips)} trips"
            )
        for trip in [trips[options.number - 1]] if options.number else trips:
            for function in "uniform_cost_search", "greedy_search":
                name = f"{trip['start']} to {trip['goals'][0]}"
                yield Task(name, function, graph_from(trip, utils), shows.path)
    elif kind == "LongLadder":
        start, goal = utils.parse_ladder(" ".join(options.ladder), "--ladder")
        for word in (word for word in (start, goal) if not utils.is_english_word(word)):
            raise KitError(f"--ladder: '{word}' is not in the dictionary")
        ladder = Ladder(start, goal, utils.english_words())
        yield Task(f"{start} to {goal}", "bidirectional_search", ladder, shows.path)
    elif kind == "PuzzleSpace":
        rows = utils.parse_puzzle(" ".join(options.puzzle or ["012345678"]), "--puzzle")[0]
        board = [tile for row in rows for tile in row]
        name = f"The 8-puzzle from {''.join(map(str, board))}"
        yield Task(name, "distance_layers", Tiles(board, board), shows.space)
    elif kind == "FifteenPuzzle":
        puzzle = _fifteen_puzzle(" ".join(options.puzzle or [_POSITIONS[options.puzzle_len]]))
        yield Task(" ".join(map(str, puzzle.start)), "ida_star", puzzle, shows.path)
    else:
        digging = kind == "Digging"
        file = options.maze_file or f"data/explore/{'sealed_cave' if digging else 'cave'}.txt"
        cave = Cave(provided("maze").Maze(file).rows, digging)
        show = shows.flood if kind == "FloodFill" else shows.path
        yield Task(file, _IN_CAVES[kind], cave, show)


def _fifteen_puzzle(text: str) -> Tiles:
    words = re.findall(r"""[^\s,;/|()\[\]"']+""", text)
    if sorted(words) != sorted(map(str, range(16))):
        raise KitError(f"--puzzle: {text!r} is not a 15-puzzle: it needs each of 0 to 15 once")
    board = list(map(int, words))
    # Every slide keeps this sum even or keeps it odd, and at the goal it is odd.
    inversions = sum(early > late > 0 for early, late in combinations(board, 2))
    if (inversions + board.index(0) // 4) % 2 == 0:
        raise KitError(
            f"--puzzle: no slides lead from {text!r} to the goal, so IDA* would never end; "
            "swap two tiles"
        )
    return Tiles(board, [*range(1, 16), 0])
