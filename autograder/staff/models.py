"""A problem as the independent solver and the case generators see it.

The rules are those of `autograder/problems/`, which are written apart from the reference's state
classes, so a slip in the reference cannot confirm itself.
"""

from collections.abc import Sequence

from autograder.problems import Problem

Node = str  # An identity.
Moves = Sequence[tuple[Node, float]]


class Model:
    """It keeps its answers, since a generator runs many searches on one problem."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.start = problem, problem.start_identity
        self.is_goal, self.position = problem.is_goal, problem.position_of
        self._moves: dict[Node, Moves] = {}
        self._estimates: dict[Node, float] = {}

    def moves(self, node: Node) -> Moves:
        """Each successor with the cost of the step, in the order that the handout gives."""
        if node not in self._moves:
            self._moves[node] = list((self.problem.moves(node) or {}).items())
        return self._moves[node]

    def h(self, node: Node) -> float:
        if node not in self._estimates:
            self._estimates[node] = self.problem.estimate(node) or 0
        return self._estimates[node]
