"""Calling the student's two functions, in the process that holds them."""

from collections import deque
from typing import Any

from autograder.api import (
    LONGEST_PATH,
    Meter,
    MultiGoalMaze,
    ask_twice,
    cell_of,
    kind_of,
    load_student_object,
    read_position,
)


def ask_heuristic(meter: Meter, rows: list[str], states: list[str]) -> dict[str, Any]:
    maze = MultiGoalMaze(rows)
    heuristic = load_student_object("contest", "make_heuristic")(maze.maze)
    if not callable(heuristic):
        return {"instead": f"{kind_of(heuristic)}; it should return a function h(cell, goals)"}

    def h(state: str, _cost: float) -> Any:
        position, goals = maze.split(state)
        return heuristic(cell_of(position), goals)

    return ask_twice(meter, states, h)


def ask_tour(meter: Meter, rows: list[str]) -> dict[str, Any]:
    maze = MultiGoalMaze(rows)
    tour = load_student_object("contest", "short_tour")(maze.maze)
    if not isinstance(tour, list | tuple | deque):
        return {"instead": kind_of(tour)}
    if len(tour) > LONGEST_PATH:
        return {"instead": f"a list of more than {LONGEST_PATH:,} cells"}
    return {"cells": [read_position(maze, cell) for cell in tour]}
