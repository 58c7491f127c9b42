"""One module for each kind of problem: its rules, the replay of a path, and its drawing.

These ship to students, so they check moves and never generate them.
"""

from typing import Any

from autograder.problems.base import Problem
from autograder.problems.graph import Graph
from autograder.problems.grid import MultiGoalMaze, SingleGoalMaze
from autograder.problems.ladder import Ladder
from autograder.problems.puzzle import Puzzle

__all__ = [
    "Graph",
    "Ladder",
    "MultiGoalMaze",
    "Problem",
    "Puzzle",
    "SingleGoalMaze",
    "problem_from_json",
]

_KINDS: dict[str, type[Problem]] = {
    kind.kind: kind for kind in (Graph, Ladder, Puzzle, SingleGoalMaze, MultiGoalMaze)
}


def problem_from_json(record: dict[str, Any]) -> Problem:
    """The inverse of `Problem.to_json`."""
    fields = dict(record)
    return _KINDS[fields.pop("kind")](**fields)
