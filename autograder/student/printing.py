"""Runs, as text for a terminal or as JSON."""

import json
import textwrap
from collections.abc import Sequence

from autograder.problems import Problem, Puzzle
from autograder.problems.grid import GridProblem
from autograder.problems.puzzle import draw_boards, is_board
from autograder.student.running import Run, Status

_WIDTH = 76
_BOARDS_IN_A_ROW = 7
_LONGEST_LISTED = 200


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def summary(run: Run) -> str:
    """Such as "5 moves, 36 states expanded, 0.004 s"."""
    moves = "" if run.moves is None else f"{count_of(run.moves, 'move')}, "
    return f"{moves}{count_of(run.expanded, 'state')} expanded, {run.seconds:.3f} s"


def as_text(run: Run) -> str:
    """The path, drawn, and the figures. The run's message is not part of it."""
    lines = [_draw_path(run.task.problem, run.path)] if run.path else []
    if run.expanded or run.path:
        lines.append(summary(run))
    return textwrap.indent("\n".join(lines), "  ")


def as_json(run: Run) -> str:
    return json.dumps(
        {
            "format": 1,
            "problem": run.task.name,
            "algorithm": run.method.algorithm,
            "use_heuristic": run.method.use_heuristic,
            "status": run.status.value,
            "moves": run.moves,
            "expanded": run.expanded,
            "seconds": round(run.seconds, 6),
            "message": run.message,
            "path": run.path,
        }
    )


def side_by_side(runs: Sequence[Run]) -> str:
    """A table with a column for each run."""
    columns = [["", "Moves", "States expanded", "Seconds"]]
    for run in runs:
        moves = run.status.value if run.moves is None else f"{run.moves:,}"
        at_least = "over " if run.status is Status.STOPPED else ""
        columns.append(
            [run.method.title, moves, f"{at_least}{run.expanded:,}", f"{run.seconds:.3f}"]
        )
    widths = [max(map(len, column)) for column in columns]
    return "\n".join(
        f"  {label:<{widths[0]}}"
        + "".join(cell.rjust(width + 3) for cell, width in zip(cells, widths[1:], strict=True))
        for label, *cells in zip(*columns, strict=True)
    )


def _draw_path(problem: Problem, path: Sequence[str]) -> str:
    if isinstance(problem, GridProblem):
        return problem.draw(path)
    shown, more = path[:_LONGEST_LISTED], len(path) - _LONGEST_LISTED
    ending = f"\n... and {more:,} more" if more > 0 else ""
    if not (isinstance(problem, Puzzle) and all(map(is_board, shown))):
        return textwrap.fill(" -> ".join(shown), _WIDTH, break_on_hyphens=False) + ending
    captions = ["start", *(f"move {number}" for number in range(1, len(shown)))]
    rows = [
        slice(first, first + _BOARDS_IN_A_ROW) for first in range(0, len(shown), _BOARDS_IN_A_ROW)
    ]
    return "\n\n".join(draw_boards(shown[row], captions[row]) for row in rows) + ending
