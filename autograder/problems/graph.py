"""The grader's own small directed graphs, on which a search is tested without state.py."""

from collections.abc import Mapping, Sequence
from typing import Any

from autograder.problems.base import Problem, plain_text

_ROUTES_WIDTH = 76


class Graph(Problem):
    kind = "graph"
    state_class = None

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
        return self.edges.get(origin, {}).get(target)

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

    def position(self, value: Any) -> str:
        return plain_text(value)

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        return state_class(position, tuple(self.goals), cost, use_heuristic)
