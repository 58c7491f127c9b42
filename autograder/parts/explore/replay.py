"""Recording this part's searches for main.py's replay page and maze picture."""

from itertools import islice
from typing import Any

from autograder.api import Graph as KitGraph
from autograder.api import TraceJudge, load_student_object, replay
from autograder.parts.explore.probes import plain_node
from autograder.parts.explore.problems import Cave, Drawn, Graph, Node, Tiles

_ORDERS: dict[str, replay.Order] = {
    "uniform_cost_search": "g",
    "zero_one_bfs": "g",
    "greedy_search": "h",
    "distance_layers": "depth",
    "bidirectional_search": "depth",
}
_MOST_MOVES = 20


class Recorder:
    """A node carries no g, so each is given the cost of the cheapest route that waits for it."""

    def __init__(self, function: str, graph: Graph) -> None:
        self._graph, self._order = graph, _ORDERS.get(function, "")
        self.trace = replay.Trace(self._order, self._judge())
        self.trace.note_start((name_of(graph.start), 0, self._estimate(graph.start)))
        self._lowest = {graph.start: 0}
        self._waiting: dict[Node, list[int]] = {}  # Each node's costs, the cheapest last.

    @property
    def stage(self) -> dict[str, Any]:
        """The graph, as the page draws it."""
        graph = self._graph
        if isinstance(graph, Cave):
            return {"kind": "maze", "rows": graph.rows, "digging": graph.digging}
        if isinstance(graph, Drawn):
            edges = {town: dict(roads) for town, roads in graph.leaving.items()}
            ends = {"start": graph.start, "goals": graph.goals}
            return {"kind": "graph", "edges": edges, "h": graph.estimates, **ends}
        kind = "puzzle" if isinstance(graph, Tiles) else "ladder"
        return {"kind": kind, "goal": name_of(graph.goals[0])}

    def note(self, expanded: Node) -> None:
        if self.trace.is_cut:
            return
        node = plain_node(expanded)
        cost = (self._waiting.get(node) or [self._lowest.get(node, 0)]).pop()
        neighbors = []
        for near, step in self._edges(expanded):
            new = cost + step if self._order == "g" else 0
            if near not in self._lowest or new < self._lowest[near]:
                self._lowest[near] = new
                self._waiting.setdefault(near, []).append(new)
            neighbors.append((name_of(near), new, self._estimate(near)))
        self.trace.note((name_of(node), cost, self._estimate(node)), neighbors)

    def _edges(self, node: Node) -> list[tuple[Node, int]]:
        if not isinstance(self._graph, Tiles):
            return self._graph.edges(node)
        boards = islice(load_student_object("explore", "tile_moves")(node), _MOST_MOVES)
        return [(plain_node(board), 1) for board in boards]

    def _estimate(self, node: Node) -> int:
        is_greedy = self._order == "h"
        return self._graph.estimate(node) if is_greedy and isinstance(self._graph, Drawn) else 0

    def _judge(self) -> TraceJudge | None:
        """Uniform cost is A* with h = 0, and greedy search is A* where every step is free."""
        graph = self._graph
        if not isinstance(graph, Drawn):
            return None
        routes = [
            f"{town} -{length if self._order == 'g' else 0}-> {onward}"
            for town, roads in graph.leaving.items()
            for onward, length in roads
        ]
        estimates = {town: self._estimate(town) for town in graph.leaving}
        rules = KitGraph(routes, graph.start, graph.goals, estimates)
        return TraceJudge(rules, by_steps=False, key=self._order)


def name_of(node: Node) -> str:
    """A cell is "(1, 2)", a board of the 8-puzzle nine digits, and a larger board has spaces."""
    if isinstance(node, tuple) and len(node) > 2:
        return ("" if len(node) < 10 else " ").join(map(str, node))
    return str(node)
