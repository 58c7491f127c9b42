"""The moves that a problem lists are exactly those that its check of a path allows."""

import random
from itertools import combinations

import networkx as nx
import pytest

from autograder.problems import Ladder, MultiGoalMaze, Puzzle, SingleGoalMaze
from autograder.problems.base import spanning_cost

PROBLEMS = [
    Puzzle("724506831"),
    Ladder("cold", "warm", {"cold", "cord", "card", "word", "ward", "warm", "worm"}),
    SingleGoalMaze(["P %  ", "   % ", "%   ."]),
    MultiGoalMaze(["P.% .", "   % ", "%.  ."]),
]


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.kind)
def test_they_agree_along_a_random_walk(problem):
    identity, rng, path = problem.start_identity, random.Random(0), [problem.start]
    for _ in range(200):
        moves = problem.moves(identity)
        listed = {problem.position_of(near): cost for near, cost in moves.items()}
        for position in {*path, *listed}:
            assert problem.step_cost(path[-1], position) == listed.get(position)
        assert problem.is_goal(identity) == problem.is_solved_by(path)
        assert all(problem.estimate(identity) <= problem.estimate(near) + 1 for near in moves)
        identity = rng.choice(list(moves))
        path.append(problem.position_of(identity))


def test_the_spanning_tree_costs_what_networkx_finds():
    rng = random.Random(0)
    for count in range(2, 12):
        cells = frozenset((rng.randrange(20), rng.randrange(20)) for _ in range(count))
        graph = nx.Graph()
        for a, b in combinations(cells, 2):
            graph.add_edge(a, b, weight=abs(a[0] - b[0]) + abs(a[1] - b[1]))
        assert spanning_cost(cells) == nx.minimum_spanning_tree(graph).size(weight="weight")
