"""Cases for the state checks: sample states, and what a model says is true of them."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence

from autograder.golden import Case
from autograder.judging.failure import Mistake
from autograder.judging.states import heuristic
from autograder.judging.states.samples import ExpectedStates, Facts, Sample
from autograder.problems import Problem
from autograder.problems.grid import Cell
from autograder.staff.models import MultiGoalModel, Node, model_of
from autograder.staff.solver import solve

Distance = Callable[[Cell, Cell], float]
WrongHeuristics = Mapping[Mistake, Callable[[Node], float]]

SAMPLE_COST = 7  # Not 0 or 1, so that a cost which starts again or stands still shows.
WRONG_DISTANCES: dict[Mistake, Distance] = {
    heuristic.STRAIGHT_LINE: lambda a, b: math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2),
    heuristic.NO_ABS: lambda a, b: a[0] - b[0] + a[1] - b[1],
    heuristic.LARGER_AXIS: lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1])),
}


class Samples:
    """Makes the state cases for one problem."""

    def __init__(self, name: str, problem: Problem, wrong: WrongHeuristics | None = None) -> None:
        self.name, self.problem, self.model = name, problem, model_of(problem)
        self.wrong = wrong or {}

    def states(self, nodes: Sequence[Node], walks: Sequence[Sequence[Node]] = ()) -> list[Case]:
        """Each node constructed; then each walk, from its first node through get_neighbors."""
        samples = [self.sample([node]) for node in nodes] + [self.sample(walk) for walk in walks]
        for sample, node in zip(samples, nodes, strict=False):
            sample.facts.mistaken = {
                mistake.id: _tidy(wrong(node)) for mistake, wrong in self.wrong.items()
            }
            from_here = copy.copy(self.model)
            from_here.start = node
            sample.facts.distance = solve(from_here).cost
        return self.case(samples)

    def order(self, nodes: Sequence[Node]) -> list[Case]:
        """From three nodes of different h: ties in f both ways round, and near misses."""
        low, middle, high = sorted(nodes, key=self.model.h)
        tie = int(self.model.h(high)) + 2
        f_values = [(middle, tie), (low, tie), (high, tie), (high, tie - 1), (low, tie + 1)]
        f_values += [(low, tie - 1), (middle, tie), (low, int(self.model.h(low))), (high, 2 * tie)]
        f_values += [(low, 300), (high, 300)]  # Past 256, equal ints are no longer the same object.
        return self.case(
            [self._bare(node, f_value - int(self.model.h(node))) for node, f_value in f_values]
        )

    def equality(self, nodes: Sequence[Node]) -> list[Case]:
        """The first node at two costs, and the others, which all differ."""
        return self.case([self._bare(nodes[0], 3), *(self._bare(node, 5) for node in nodes)])

    def sample(self, walk: Sequence[Node]) -> Sample:
        model, facts = self.model, self.facts(walk[-1])
        if not facts.is_goal:
            facts.neighbors = [self.facts(node) for node, _ in model.moves(walk[-1])]
        steps = [model.position(node) for node in walk[1:]]
        return Sample(model.position(walk[0]), SAMPLE_COST, facts, self.facts(walk[0]).goals, steps)

    def facts(self, node: Node) -> Facts:
        model = self.model
        goals = sorted(map(str, node[1])) if isinstance(model, MultiGoalModel) else []
        return Facts(model.position(node), model.h(node), goals, model.is_goal(node))

    def case(self, samples: list[Sample], goal_sets: int = 0) -> list[Case]:
        expect = ExpectedStates(goal_sets=goal_sets, samples=samples)
        return [expect.case(self.name, self.problem.to_json())]

    def walk(self, start: Node, positions: Sequence[object]) -> list[Node]:
        nodes = [start]
        for position in positions:
            moves = {self.model.position(node): node for node, _ in self.model.moves(nodes[-1])}
            nodes.append(moves[str(position)])
        return nodes

    def _bare(self, node: Node, cost: int) -> Sample:
        facts = self.facts(node)
        return Sample(facts.position, cost, facts, facts.goals)


def _tidy(value: float) -> float:
    return int(value) if value % 1 == 0 else round(value, 12)
