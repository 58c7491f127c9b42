"""One module for each kind of problem: its rules, the replay of a path, and its drawing.

These ship to students, so they state the rules on positions, which are text, and never in the
form that a student's class needs.
"""

from typing import Any

from autograder.problems.base import Problem
from autograder.problems.graph import BoardGraph, Graph, LargeGraph
from autograder.problems.grid import MultiGoalMaze, SingleGoalMaze
from autograder.problems.ladder import Ladder
from autograder.problems.puzzle import Puzzle
from autograder.problems.search_problem import OWN, SearchProblem, own_problem

__all__ = [
    "Graph",
    "Ladder",
    "MultiGoalMaze",
    "Problem",
    "Puzzle",
    "SearchProblem",
    "SingleGoalMaze",
    "problem_from_json",
    "search_problem_from_json",
]

_KINDS: dict[str, type[Problem]] = {
    kind.kind: kind
    for kind in (Graph, BoardGraph, LargeGraph, Ladder, Puzzle, SingleGoalMaze, MultiGoalMaze)
}


def problem_from_json(record: dict[str, Any]) -> Problem:
    """The inverse of `Problem.to_json`."""
    if record["kind"] == OWN:
        return own_problem(record["part"], record["text"])
    fields = dict(record)
    return _KINDS[fields.pop("kind")](**fields)


def search_problem_from_json(record: dict[str, Any]) -> SearchProblem:
    """For the checks of a state class, which a graph does not have."""
    problem = problem_from_json(record)
    assert isinstance(problem, SearchProblem)
    return problem
