"""Mistakes that are particular to mazes with one goal."""

from functools import partial

from autograder.judging.states.distances import WRONG_DISTANCES, Distance
from autograder.judging.states.heuristic import WrongHeuristics
from autograder.judging.states.samples import Facts
from autograder.problems.grid import GridProblem, cell_of


def _to_goal(distance: Distance, facts: Facts) -> float:
    assert isinstance(facts.rules, GridProblem)
    return distance(cell_of(facts.position), facts.rules.goals[0])


WRONG_HEURISTICS: WrongHeuristics = [
    (mistake, partial(_to_goal, distance)) for mistake, distance in WRONG_DISTANCES
]
