"""Recording the "may" sets and the 8-puzzle's distances, which `student/recorded.py` reads."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.problems import Ladder, MultiGoalMaze, Problem, Puzzle, SingleGoalMaze
from autograder.problems.puzzle import GOAL
from autograder.staff.models import Model
from autograder.staff.solver import TooLarge, solve
from autograder.student import recorded

# A larger set is left out, and the replay page says that it has none.
_MOST_STATES = {"heuristic": 12_000, "no_heuristic": 4_000}
_DIGITS_IN_A_LINE = 960
_HANDOUT_EXAMPLE = "724506831"


def recorded_files(root: Path) -> dict[str, str]:
    """The text of each file in `recorded.FOLDER`, by name."""
    problems = {
        recorded.problem_key(problem): {"name": name, **record}
        for name, problem in _public_problems(root).items()
        if (record := _may_sets(problem))
    }
    files: dict[str, dict[str, Any]] = {
        recorded.MAY_SETS: {"problems": problems},
        recorded.PUZZLE_DISTANCES: {"digits": _puzzle_distances()},
    }
    return {
        name: json.dumps({"format": recorded.FORMAT, **content}, indent=1) + "\n"
        for name, content in files.items()
    }


def _public_problems(root: Path) -> dict[str, Problem]:
    """Every problem in the handout's data folders, graded or not, by name."""
    assignment = load_assignment(root)
    data = assignment.root / "data"
    utils, maze = assignment.provided("utils"), assignment.provided("maze")
    problems: dict[str, Problem] = {_HANDOUT_EXAMPLE: Puzzle(_HANDOUT_EXAMPLE)}
    try:
        for start, goal in utils.read_word_ladders() if utils.LADDER_PROBLEMS.is_file() else []:
            problems[f"{start} -> {goal}"] = Ladder(start, goal, utils.english_words())
        for file in sorted(data.glob("eight_puzzle/*.txt")):
            for grid, _ in utils.read_puzzle(file):
                board = Puzzle(GOAL).position(grid)
                problems[board] = Puzzle(board)
        for file in sorted(data.glob("mazes/*/[!.]*")):
            with suppress(maze.MazeError):  # Staff may keep notes beside their mazes.
                grid = maze.Maze(file)
                kind = MultiGoalMaze if len(grid.waypoints) > 1 else SingleGoalMaze
                problems[file.relative_to(assignment.root).as_posix()] = kind(grid.rows)
    except utils.ProblemFileError as error:
        raise KitError(str(error)) from None
    return problems


def _may_sets(problem: Problem) -> dict[str, Any]:
    """Every step costs 1, so BFS has the same set as A* without the heuristic."""
    model = Model(problem)
    record: dict[str, Any] = {}
    with suppress(TooLarge):
        for mode, most_states in _MOST_STATES.items():
            solved = solve(model, mode, most_states)
            if solved.cost is None:
                break
            numbers = (recorded.state_number(problem, node) for node in solved.may)
            record["moves"] = int(solved.cost)
            record[mode] = recorded.pack(number for number in numbers if number is not None)
    return record


def _puzzle_distances() -> list[str]:
    """A digit for each solvable board, in the order of `recorded.board_number`."""
    puzzle, digits, layer = Puzzle(GOAL), {}, {GOAL}
    for digit in recorded.DISTANCE_DIGITS:
        digits.update(dict.fromkeys(layer, digit))
        layer = {after for board in layer for after in puzzle.moves(board) if after not in digits}
    in_order = sorted(digits, key=lambda board: (board.index("0"), board))
    text = "".join(digits[board] for board in in_order)
    return [text[at : at + _DIGITS_IN_A_LINE] for at in range(0, len(text), _DIGITS_IN_A_LINE)]
