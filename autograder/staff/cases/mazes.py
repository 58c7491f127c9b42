"""Mazes, listed and drawn."""

from typing import TypeVar

from autograder.errors import KitError
from autograder.problems.grid import GOAL, START, WALL, GridProblem, SingleGoalMaze
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.faulty_searches import is_fair
from autograder.staff.models import Model

Kind = TypeVar("Kind", bound=GridProblem)
_WALL_SHARE = 0.24  # Scattered walls leave rooms and loops as well as dead ends.


def listed_mazes(builder: Builder, kind: type[Kind]) -> list[tuple[str, Kind]]:
    read = builder.assignment.provided("maze").Maze
    mazes = builder.listed(lambda path: [kind(read(path).rows)])
    for name, maze in mazes:
        if kind is SingleGoalMaze and len(maze.goals) != 1:
            raise KitError(f"{name}: has {len(maze.goals)} goals, but {builder.part.id} takes one.")
    return mazes


def drawn_maze(
    builder: Builder, kind: type[Kind], size: tuple[int, int], goals: int, expansions: range
) -> Kind:
    height, width = size

    def make() -> Kind:
        rng = builder.random
        inside = [
            [WALL if rng.random() < _WALL_SHARE else " " for _ in range(width)]
            for _ in range(height)
        ]
        cells = rng.sample([(row, col) for row in range(height) for col in range(width)], goals + 1)
        for (row, col), mark in zip(cells, START + GOAL * goals, strict=True):
            inside[row][col] = mark
        border = WALL * (width + 2)
        return kind([border, *(WALL + "".join(row) + WALL for row in inside), border])

    return builder.draw(make, lambda maze: is_fair(Model(maze), expansions.start, expansions.stop))
