"""The states that a search is given on the grader's own graphs."""

import abc
import importlib
import sys
from collections.abc import Callable
from functools import cache, total_ordering
from itertools import count
from typing import Any

from autograder.problems import Graph
from autograder.rules import current_rules


@total_ordering
class GraphState:
    """Has the interface of `state.AbstractState`, yet works when state.py does not."""

    graph: Graph
    on_goal_test: Callable[["GraphState"], None]
    _serial_numbers = count()

    def __init__(self, state: Any, goal: Any, dist_from_start: float, use_heuristic: bool) -> None:
        self.state, self.goal = state, goal
        self._node: str = getattr(state, "node", state)  # See `BoardGraph`.
        self.dist_from_start, self.use_heuristic = dist_from_start, use_heuristic
        self.tiebreak_idx = next(self._serial_numbers)
        self.h = self.compute_heuristic()
        self._turn = current_rules().rank(0, self.h, self.tiebreak_idx)  # Among those of one f.

    def get_neighbors(self) -> list["GraphState"]:
        new_state, kind = self.graph.new_state, type(self)
        return [
            new_state(kind, node, self.dist_from_start + cost, self.use_heuristic)
            for node, cost in self.graph.moves(self._node).items()
        ]

    def is_goal(self) -> bool:
        type(self).on_goal_test(self)
        return self._node in self.graph.goals

    def compute_heuristic(self) -> float:
        return self.graph.h.get(self._node, 0)

    def __lt__(self, other: "GraphState") -> bool:
        mine = self.dist_from_start + self.h, self._turn
        return mine < (other.dist_from_start + other.h, other._turn)

    def __hash__(self) -> int:
        return hash(("node", self._node))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GraphState) and self._node == other._node

    def __repr__(self) -> str:
        return f"GraphState({self.state!r}, g={self.dist_from_start}, h={self.h})"

    def __getattr__(self, name: str) -> Any:
        """Borrow what a student has added to their own AbstractState, such as `parent` or `f`."""
        if not name.startswith("__") and (twin := _twin_of(self)) is not None:
            added: Any = vars(type(twin).__base__).get(name)
            if hasattr(added, "__get__"):  # A method or property, which must act on this state.
                return added.__get__(self, type(self))
            if hasattr(twin, name):
                return vars(self).setdefault(name, getattr(twin, name))
        raise AttributeError(f"a state has no attribute {name!r}")


def graph_state_class(graph: Graph, on_goal_test: Callable[[GraphState], None]) -> type[GraphState]:
    state_class = type("GraphState", (GraphState,), {"graph": graph, "on_goal_test": on_goal_test})
    base = getattr(sys.modules.get("state"), "AbstractState", None)
    if isinstance(base, abc.ABCMeta):
        base.register(state_class)  # For a search that asserts isinstance.
    return state_class


def _twin_of(state: GraphState) -> Any:
    """The same state built by the student's AbstractState; None if that cannot be done."""
    try:
        twin_class = _twin_class(importlib.import_module("state").AbstractState)
        twin = object.__new__(twin_class)
        twin.given_h = state.h
        twin.__init__(state.state, state.goal, state.dist_from_start, state.use_heuristic)
        twin.tiebreak_idx = state.tiebreak_idx
    except Exception:
        return None
    return twin


@cache
def _twin_class(base: type) -> Any:
    twin_class: Any = type("Twin", (base,), {"compute_heuristic": lambda twin: twin.given_h})
    twin_class.__abstractmethods__ = frozenset()
    return twin_class
