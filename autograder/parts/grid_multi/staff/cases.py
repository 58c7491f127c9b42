"""The cases of Part VI."""

from collections.abc import Callable, Iterable, Sequence

from autograder.golden import Golden
from autograder.judging.search.astar import best_first_search
from autograder.judging.states.heuristic import TOO_EARLY
from autograder.judging.states.samples import Sample
from autograder.parts.grid_multi import mistakes
from autograder.problems import MultiGoalMaze
from autograder.problems.grid import Cell
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.mazes import drawn_maze, listed_mazes
from autograder.staff.cases.samples import Samples, WrongHeuristics
from autograder.staff.cases.searches import search_cases, smallest_first
from autograder.staff.models import Node, spanning_cost, taxicab

# Two goals lie beside the start, and the MSTs without the one and without the other differ.
_SAMPLE_MAZE = MultiGoalMaze(
    [
        "%%%%%%%%%",
        "%.   %  %",
        "% %P.  .%",
        "%  .  % %",
        "%%%%%%%%%",
    ]
)
_ONE_GOAL = MultiGoalMaze(["%%%%%%%%", "%  P   %", "% %%%% %", "% .    %", "%%%%%%%%"])


def _with_mst(choose: Callable[[Sequence[int]], float]) -> Callable[[Node], float]:
    """The MST, plus something made of the distances to the goals in the order they are given."""
    return lambda node: spanning_cost(node[1]) + choose(_distances(node))


def _distances(node: Node) -> list[int]:
    return [taxicab(node[0], goal) for goal in sorted(node[1], key=str)] or [0]


_WRONG: WrongHeuristics = {
    mistakes.NO_MST: lambda node: min(_distances(node)),
    mistakes.NO_NEAREST: _with_mst(lambda distances: 0),
    mistakes.FARTHEST: _with_mst(max),
    mistakes.FIRST_GOAL: _with_mst(lambda distances: distances[0]),
    mistakes.SUM_OF_GOALS: _with_mst(sum),
    mistakes.CELL_IN_MST: lambda node: spanning_cost(node[1] | {node[0]}),
}


class _ManyGoalSamples(Samples):
    def sample(self, walk: Sequence[Node]) -> Sample:
        sample = super().sample(walk)
        for facts, (node, _) in zip(
            sample.facts.neighbors, self.model.moves(walk[-1]), strict=False
        ):
            if node[1] != walk[-1][1]:
                facts.mistaken = {TOO_EARLY.id: self.model.h((node[0], walk[-1][1]))}
        return sample


def public(builder: Builder) -> Golden:
    samples = _ManyGoalSamples("the sample maze", _SAMPLE_MAZE, _WRONG)
    far_left, beside, far_right, below = _SAMPLE_MAZE.goals
    start = _node((2, 3), _SAMPLE_MAZE.goals)
    one_left, two_left = _node((2, 6), [far_right]), _node((2, 5), [beside, far_right])
    nodes = [one_left, two_left, start, _node((3, 2), [far_left, far_right, below])]
    nodes += [_node((1, 3), [far_left, far_right]), _node(far_right, [])]
    nodes += [_node((2, 1), [beside]), _node((1, 2), [(2, 1), (2, 3)])]  # A wall is in the way.
    walks = [
        samples.walk(start, [beside]),
        samples.walk(start, [below, (2, 3)]),  # The same cell again, with other goals.
        samples.walk(two_left, [beside, (2, 5), (2, 6), far_right]),
    ]
    unequal = [_node((2, 3), goals) for goals in ([beside, below], [beside, far_left], [beside])]
    unequal += [_node(cell, [beside, below]) for cell in ((3, 2), (2, 5), (1, 3))]
    past_a_goal = samples.walk(_node((1, 3), _SAMPLE_MAZE.goals), [(1, 4), beside, (2, 5), (2, 6)])
    goal_sets = {node[1] for here in past_a_goal[:-1] for node, _ in samples.model.moves(here)}
    mazes = [("one goal", _ONE_GOAL), *listed_mazes(builder, MultiGoalMaze)]
    return {
        "states": samples.states(nodes, walks),
        "order": samples.order([one_left, two_left, start]),
        "equality": samples.equality(unequal),
        "cache": samples.case([samples.sample(past_a_goal)], goal_sets=len(goal_sets)),
        "problems": smallest_first(search_cases(builder, best_first_search, mazes)),
    }


def hidden(builder: Builder) -> Golden:
    small = drawn_maze(builder, MultiGoalMaze, (6, 9), 4, range(60, 90))
    large = drawn_maze(builder, MultiGoalMaze, (11, 15), 7, range(600, 800))
    mazes = [
        ("a small maze", small),
        ("a large maze", large),
        *listed_mazes(builder, MultiGoalMaze),
    ]
    rng, free = builder.random, [cell for cell in small.cells.values() if cell not in small.goals]
    nodes = [
        _node(rng.choice(free), rng.sample(small.goals, left)) for left in (1, 2, 2, 3, 3, 4, 4)
    ]
    return {
        "states": _ManyGoalSamples("a small maze", small, _WRONG).states(nodes),
        "problems": smallest_first(search_cases(builder, best_first_search, mazes)),
    }


def _node(cell: Cell, goals: Iterable[Cell]) -> Node:
    return cell, frozenset(goals)
