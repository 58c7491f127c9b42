"""Opening the right window for a problem. pygame is imported only once it is needed."""

import importlib
import os
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from autograder.errors import KitError
from autograder.problems import Puzzle, SearchProblem
from autograder.problems.grid import GridProblem
from autograder.student.installing import install_advice
from autograder.student.puzzle_distances import PuzzleDistances
from autograder.student.runner import FAILED, Result, count_of

_PICTURE_SUFFIXES = ".png", ".jpg", ".jpeg", ".bmp"


def check_requirements(options: Namespace) -> None:
    """Raise KitError if the flags need pygame or a display that is not there."""
    if options.save_maze and options.save_maze.suffix.lower() not in _PICTURE_SUFFIXES:
        raise KitError(f"--save_maze {options.save_maze}: the name must end in .png, .jpg or .bmp")
    needs_display = options.human or options.show_maze_vis
    if not (needs_display or options.save_maze):
        return
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        importlib.import_module("pygame")
    except ImportError:
        raise KitError(f"This needs pygame-ce. {install_advice('pygame-ce')}") from None
    if needs_display:
        from autograder.student.gui.window import connect_to_display

        connect_to_display()


def play(
    options: Namespace, name: str, problem: SearchProblem, optimum: Callable[[], int | None]
) -> int:
    """Let the student solve a maze or a puzzle by hand. Returns the exit status."""
    from autograder.student.gui.maze import MazeViewer
    from autograder.student.gui.puzzle import play_puzzle

    if reason := problem.why_unsolvable():
        print(f"No solution: {reason}.", file=sys.stderr)
        return FAILED
    if isinstance(problem, Puzzle):
        path = play_puzzle(problem, PuzzleDistances(options.root), options.altcolor, options.fps)
    else:
        assert isinstance(problem, GridProblem)
        viewer = MazeViewer(problem.maze, name, options)
        # The window counts moves, and with other costs a cheapest path need not have the fewest.
        if problem.has_unit_costs:
            # In the background, so that the window works however slow or unfinished the search is.
            threading.Thread(
                target=lambda: setattr(viewer, "optimum", optimum()), daemon=True
            ).start()
        cells = viewer.walk()
        if options.save_maze:
            viewer.save(options.save_maze, [], cells)
        path = list(map(str, cells))
    verdict = "Solved in" if problem.is_solved_by(path) else "Not solved after"
    print(f"{verdict} {count_of(len(path) - 1, 'move')}.")
    return 0


def show_search(
    options: Namespace, maze: Any, result: Result, states: Sequence[str], positions: Sequence[str]
) -> None:
    """Save or animate a search of a provided `maze.Maze`: the states expanded, then the path."""
    from autograder.student.gui.maze import MazeViewer

    viewer = MazeViewer(maze, result.task.name, options)
    cells = {str(cell): cell for cell in product(range(maze.size.y), range(maze.size.x))}
    steps = [identity.partition(")")[0] + ")" for identity in states]
    expanded, path = ([cells[at] for at in some if at in cells] for some in (steps, positions))
    if options.save_maze:
        viewer.save(options.save_maze, expanded, path)
        print(f"Wrote {options.save_maze}.", file=sys.stderr)
    if options.show_maze_vis and result.status != "interrupted" and (expanded or path):
        ending = result.found or result.message.splitlines()[-1].strip()
        viewer.animate(expanded, path, f"{result.task.effort(result.steps)}. {ending}")
