"""The grader's own directed graphs, on which a search is tested without state.py."""

from collections.abc import Mapping, Sequence
from typing import Any

from autograder.problems.base import Problem, plain_text

_ROUTES_WIDTH = 76


class Graph(Problem):
    """A graph whose every edge is written out."""

    kind = "graph"
    state_class = None
    is_tiny = True  # So every run on it is traced, and a failure can show each step.

    def __init__(
        self, routes: Sequence[str], start: str, goals: Sequence[str], h: Mapping[str, float]
    ) -> None:
        """Each route reads "S -1-> A -2-> G". Neighbours come in the order written."""
        self.routes, self.start, self.goals, self.h = list(routes), start, list(goals), dict(h)
        self.edges: dict[str, dict[str, float]] = {}
        for route in routes:
            words = route.split()
            for origin, arrow, target in zip(words[:-1:2], words[1::2], words[2::2], strict=True):
                cost = float(arrow[1:-2])
                self.edges.setdefault(origin, {})[target] = int(cost) if cost % 1 == 0 else cost

    def to_json(self) -> dict[str, Any]:
        ends = {"start": self.start, "goals": self.goals}
        return {"kind": self.kind, "routes": self.routes, **ends, "h": self.h}

    def step_cost(self, origin: str, target: str) -> float | None:
        return self.moves(origin).get(target)

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return path[-1] in self.goals

    def moves(self, identity: str) -> dict[str, float]:
        return self.edges.get(identity, {})

    def estimate(self, identity: str) -> float:
        return self.h.get(identity, 0)

    def draw(self, path: Sequence[str] = ()) -> str:
        lines = [self.routes[0]]
        for route in self.routes[1:]:
            if len(lines[-1]) + len(route) < _ROUTES_WIDTH:
                lines[-1] += " " * 6 + route
            else:
                lines.append(route)
        estimates = ", ".join(f"h({node}) = {value:g}" for node, value in self.h.items() if value)
        estimates = f"{estimates}; elsewhere h = 0" if estimates else "h = 0 everywhere"
        return "\n".join(
            [*lines, f"Start {self.start}, goal {' or '.join(self.goals)}; {estimates}"]
        )

    def replay_stage(self, identities: Sequence[str]) -> dict[str, Any]:
        """One that is too large to draw is shown state by state, as a word ladder is."""
        if not self.is_tiny:
            return {"kind": "ladder"}
        return self.to_json() | {"kind": Graph.kind, "edges": self.edges}

    def position(self, value: Any) -> str:
        return plain_text(value)

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        return state_class(position, tuple(self.goals), cost, use_heuristic)


class _Board(list[list[str]]):
    """A `.state` as the 8-puzzle has: a list of lists, which cannot be hashed."""

    node: str


class BoardGraph(Graph):
    """Its states hide their names, as those of real problems do.

    The `.state` of A is [["A"]], and so is that of A2. The two differ only in their `.goal`, as
    two states on one cell of a maze do.
    """

    kind = "board graph"

    def draw(self, path: Sequence[str] = ()) -> str:
        note = "Here .state is a list. A and A2 both have [['A']], but they are different states."
        return f"{super().draw(path)}\n{note}"

    def position(self, value: Any) -> str:
        return plain_text(value.node)

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        board = _Board([[position[0]]])
        board.node = position
        return state_class(board, (*self.goals, *position[1:]), cost, use_heuristic)


class LargeGraph(Graph):
    """A tree of the states 0 to `size` - 1, in which each has up to `branches` children.

    Each step costs 1. The goal is two steps below the last state, so a
    right search expands the whole tree.
    """

    kind = "large graph"
    is_tiny = False

    def __init__(self, size: int, branches: int) -> None:
        super().__init__([], "0", ["G"], {})
        self.size, self.branches = size, branches

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "size": self.size, "branches": self.branches}

    def moves(self, identity: str) -> dict[str, float]:
        if not identity.isdecimal():
            # X keeps the frontier from being empty when the goal is taken.
            return {"G": 1, "X": 1} if identity == "F" else {}
        number = int(identity)
        first = number * self.branches + 1
        nearby = [str(child) for child in range(first, min(first + self.branches, self.size))]
        if number == self.size - 1:
            nearby.append("F")
        return dict.fromkeys(nearby, 1)

    @property
    def best_path(self) -> list[str]:
        numbers = [self.size - 1]
        while numbers[0]:
            numbers.insert(0, (numbers[0] - 1) // self.branches)
        return [*map(str, numbers), "F", "G"]

    def draw(self, path: Sequence[str] = ()) -> str:
        children = "the next" if self.branches == 1 else f"up to {self.branches} new ones"
        return (
            f"The states are numbered 0 to {self.size - 1:,}. Each leads to {children}.\n"
            f"The last leads to F, and F to G. Start 0, goal G; each step costs 1, and h = 0."
        )
