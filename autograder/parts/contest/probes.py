"""Calling the student's two functions, in the process that holds them."""

from collections import deque
from typing import Any

from autograder.api import (
    LONGEST_PATH,
    Meter,
    MultiGoalMaze,
    cell_of,
    kind_of,
    load_student_object,
    read_number,
    read_position,
)


def ask_heuristic(meter: Meter, rows: list[str], states: list[str]) -> dict[str, Any]:
    """h of each state, and then of each again, from last to first. A step is one question."""
    maze = MultiGoalMaze(rows)
    heuristic = load_student_object("contest", "make_heuristic")(maze.maze)
    if not callable(heuristic):
        return {"instead": kind_of(heuristic)}

    def ask(state: str) -> float | str:
        meter.step()
        position, goals = maze.split(state)
        return read_number(heuristic(cell_of(position), goals))

    return {"first": list(map(ask, states)), "again": list(map(ask, states[::-1]))[::-1]}


def ask_tour(meter: Meter, rows: list[str]) -> dict[str, Any]:
    maze = MultiGoalMaze(rows)
    tour = load_student_object("contest", "short_tour")(maze.maze)
    if not isinstance(tour, list | tuple | deque):
        return {"instead": kind_of(tour)}
    if len(tour) > LONGEST_PATH:
        return {"instead": f"a list of more than {LONGEST_PATH:,} cells"}
    return {"cells": [read_position(maze, cell) for cell in tour]}
