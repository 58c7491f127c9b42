"""Opening the right window for a problem. pygame is imported only once it is needed."""

import importlib
import os
import sys
import threading
from argparse import Namespace
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.problems import Puzzle
from autograder.problems.grid import Cell, GridProblem
from autograder.student.choosing import Task
from autograder.student.printing import count_of
from autograder.student.running import Method, Run, Status, run_search
from autograder.student.solvable import why_unsolvable
from autograder.student.trace import Trace
from autograder.student.workspace import Workspace

_PICTURE_SUFFIXES = ".png", ".jpg", ".jpeg", ".bmp"
_OPTIMUM_LIMIT = 300_000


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
        python = Path(sys.executable).stem
        raise KitError(f"This needs pygame-ce. Run: {python} -m pip install pygame-ce") from None
    if needs_display:
        from autograder.student.window import connect_to_display

        connect_to_display()


def play(workspace: Workspace, task: Task, options: Namespace) -> int:
    """Let the student solve the problem by hand. Returns the exit status."""
    if reason := why_unsolvable(task.problem):
        print(f"No solution: {reason}.", file=sys.stderr)
        return 1
    if isinstance(task.problem, Puzzle):
        from autograder.student.puzzle_window import play_puzzle
        from autograder.student.recorded import PuzzleDistances

        distances = PuzzleDistances(workspace.root)
        path = play_puzzle(task.problem, distances, options.altcolor, options.fps)
    else:
        path = _walk_maze(workspace, task, options)
    verdict = "Solved in" if task.problem.is_solved_by(path) else "Left unsolved after"
    print(f"{verdict} {count_of(len(path) - 1, 'move')}.")
    return 0


def show_search(workspace: Workspace, run: Run, trace: Trace, options: Namespace) -> None:
    viewer = _maze_viewer(workspace, run.task, options)
    expanded = _cells(run.task, [identity.partition(")")[0] + ")" for identity in trace.expanded])
    path = _cells(run.task, run.path)
    if options.save_maze:
        viewer.save(options.save_maze, expanded, path)
        print(f"Wrote {options.save_maze}.", file=sys.stderr)
    if options.show_maze_vis and run.status is not Status.INTERRUPTED and (expanded or path):
        result = (
            run.message.splitlines()[-1].strip()
            if run.moves is None
            else count_of(run.moves, "move")
        )
        viewer.animate(expanded, path, f"{count_of(run.expanded, 'state')} expanded. {result}")


def _walk_maze(workspace: Workspace, task: Task, options: Namespace) -> list[str]:
    viewer = _maze_viewer(workspace, task, options)

    def find_optimum() -> None:
        method = Method(options.algorithm, options.algorithm != "bfs")
        run = run_search(workspace, task, method, limit=_OPTIMUM_LIMIT, show_progress=False)
        viewer.optimum = run.moves

    # In the background, so that the window works however slow or unfinished the search is.
    threading.Thread(target=find_optimum, daemon=True).start()
    path = viewer.walk()
    if options.save_maze:
        viewer.save(options.save_maze, [], path)
    return [str(cell) for cell in path]


def _maze_viewer(workspace: Workspace, task: Task, options: Namespace) -> Any:
    assert isinstance(task.problem, GridProblem)
    viewer_class = workspace.provided("viewer").MazeViewer
    return viewer_class(task.problem.maze, task.name, options.scale, options.fps, options.altcolor)


def _cells(task: Task, positions: list[str]) -> list[Cell]:
    assert isinstance(task.problem, GridProblem)
    cells = task.problem.cells
    return [cells[position] for position in positions if position in cells]
