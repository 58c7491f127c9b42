"""What makes a tour legal, and how one is drawn."""

from collections.abc import Sequence
from typing import Any

from autograder.api import MultiGoalMaze


class ContestMaze(MultiGoalMaze):
    """It keeps the kit's rules, also where a course has changed those of Part VI."""


def tour_fault(maze: ContestMaze, answer: dict[str, Any]) -> str:
    """What short_tour did wrong, given what its probe returned; empty if the tour is legal."""
    if not answer.get("cells"):
        gave = answer.get("instead") or "an empty list"
        return f"returned {gave}; it should return a list of cells, from the start on."
    why = maze.path_fault(answer["cells"])
    return f"returned an illegal tour: {why}." if why else ""


def draw_tour(maze: ContestMaze, cells: Sequence[str]) -> str:
    goals = set(map(str, maze.goals))
    reached = [cell for cell in dict.fromkeys(cells) if cell in goals]
    marks = dict.fromkeys(cells, maze.TRAIL) | {maze.start: maze.START}
    marks |= {goal: str(number) for number, goal in enumerate(reached, 1)}
    width = len(str(len(goals))) + 1
    lines = [
        "".join(
            maze.WALL * width
            if mark == maze.WALL
            else marks.get(str((row, col)), mark).center(width)
            for col, mark in enumerate(line)
        )
        for row, line in enumerate(maze.rows)
    ]
    return "\n".join(
        [*lines, f"{maze.START} start   {maze.TRAIL} tour   1, 2 ... the goals, as reached"]
    )
