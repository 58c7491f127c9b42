"""The independent solver: networkx's Dijkstra on a model of the problem.

The heuristic only decides how much of the state space is built. Every distance comes from
networkx, and the heuristic is checked to be consistent on every edge that was built.
"""

import math
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

import networkx as nx

from autograder.errors import KitError
from autograder.staff.models import Model, Node

MOST_STATES = 400_000
_ROUNDING = 1e-9  # Sums of floats that differ by less than this are taken to be equal.


class TooLarge(KitError):
    """The problem needs more states than the solver was allowed."""


@dataclass(frozen=True)
class Solved:
    cost: float | None  # None if there is no path.
    path: list[Node]
    must: int  # How many states any correct search expands.
    may: list[Node]  # The states that a correct search may expand, whatever its tie-break.


def solve(model: Model, mode: str = "heuristic", most_states: int = MOST_STATES) -> Solved:
    """`mode` is "heuristic" (A*), "no_heuristic" (A* with h = 0) or "steps" (BFS)."""
    graph = _explore(model, mode, most_states)
    distances = nx.single_source_dijkstra_path_length(graph, model.start)
    goals = [node for node in distances if model.is_goal(node)]
    if not goals:
        return Solved(None, [], len(distances), list(distances))
    goal = min(goals, key=distances.__getitem__)
    cost = distances[goal]
    f_values = {node: distance + graph.nodes[node]["h"] for node, distance in distances.items()}
    # BFS may test for the goal at generation, which spares it most of the last layer but one.
    sure_below = cost - 1 if mode == "steps" else cost
    return Solved(
        cost,
        nx.dijkstra_path(graph, model.start, goal),
        must=sum(value < sure_below - _ROUNDING for value in f_values.values()),
        may=[node for node, value in f_values.items() if value <= cost + _ROUNDING],
    )


def _explore(model: Model, mode: str, most_states: int) -> "nx.DiGraph[Node]":
    """The edges out of every state whose f is no greater than that of the first goal met."""
    graph: nx.DiGraph[Node] = nx.DiGraph()

    def estimate(node: Node) -> float:
        if node not in graph:
            graph.add_node(node, h=model.h(node) if mode == "heuristic" else 0)
        value: float = graph.nodes[node]["h"]
        return value

    serial, bound, expanded = count(), math.inf, set()
    waiting: list[tuple[float, int, Node]] = [(estimate(model.start), next(serial), model.start)]
    while waiting and waiting[0][0] <= bound + _ROUNDING:
        f_value, _, node = heappop(waiting)
        if node in expanded:
            continue
        expanded.add(node)
        if len(expanded) > most_states:
            raise TooLarge(f"it needs more than {most_states:,} expansions")
        if model.is_goal(node):
            bound = f_value
            continue
        for target, cost in model.moves(node):
            weight = 1 if mode == "steps" else cost
            rise = weight + estimate(target) - estimate(node)
            if rise < -_ROUNDING:
                raise KitError(f"its heuristic is not consistent between {node} and {target}")
            graph.add_edge(node, target, weight=weight)
            heappush(waiting, (f_value + rise, next(serial), target))
    return graph
