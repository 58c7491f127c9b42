"""The rules that the zips carry agree with the staff's models, which networkx solves."""

import random

import pytest

from autograder.problems import MultiGoalMaze, Puzzle, SingleGoalMaze
from autograder.staff.models import model_of

PROBLEMS = [
    Puzzle("724506831"),
    SingleGoalMaze(["P %  ", "   % ", "%   ."]),
    MultiGoalMaze(["P.% .", "   % ", "%.  ."]),
]


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.kind)
def test_they_agree_along_a_random_walk(problem):
    model, rng = model_of(problem), random.Random(0)
    node = model.start
    for _ in range(500):
        moves, identity = dict(model.moves(node)), model.identity(node)
        assert list(problem.moves(identity)) == [model.identity(near) for near in moves]
        assert problem.estimate(identity) == model.h(node)
        assert problem.is_goal(identity) == model.is_goal(node)
        node = rng.choice(list(moves))
