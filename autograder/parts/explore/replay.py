"""Replaying this part's searches, and recording them for the maze picture."""

import importlib
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any

from autograder.api import (
    Example,
    Expansions,
    Job,
    Picture,
    Recorder,
    Replay,
    TraceJudge,
    load_student_object,
)
from autograder.api import Graph as JudgedGraph
from autograder.parts.explore.probes import WrongKind, call, plain_node
from autograder.parts.explore.problems import (
    Cave,
    Drawn,
    Node,
    NodeGraph,
    Record,
    Tiles,
    graph_from,
)

# Each search, with what it takes the lowest of.
_ORDERS: dict[str, Any] = {
    **dict.fromkeys(("depth_first_search", "flood_fill", "is_bipartite", "ida_star"), ""),
    **dict.fromkeys(("distance_layers", "bidirectional_search"), "depth"),
    **dict.fromkeys(("uniform_cost_search", "zero_one_bfs"), "g"),
    "greedy_search": "h",
}
_JUDGED = "uniform_cost_search", "greedy_search"  # The handout gives the others no order.
_WITHOUT_PATH = "flood_fill", "distance_layers", "is_bipartite"
_MOST_MOVES, _MOST_ITEMS = 20, 20_000


def replay_of(job: Job, utils: Any) -> Replay | None:
    if (function := job.arguments.get("function")) not in _ORDERS:
        return None
    problem, calls = job.arguments["problem"], job.arguments.get("calls", 1)
    arguments = {"function": function, "problem": problem, "calls": calls}
    draw = partial(picture, function, graph_from(problem, utils))
    return Replay(f"{__name__}:record", arguments, draw)


def example_of(
    function: str,
    graph: str,
    h: dict[str, int] | None = None,
    start: str = "S",
    goals: Sequence[str] = ("G",),
) -> Example:
    """A run for the handout, on a graph such as "S -> A -- B, S -3-> G"."""
    if function not in _ORDERS:
        raise ValueError(f"this part can run only {', '.join(_ORDERS)}")
    lines = [line.strip() for line in graph.split(",")]
    ends = {"start": start, "goals": [] if function in _WITHOUT_PATH else list(goals)}
    problem = {"kind": "Drawn", "lines": lines, "estimates": h, **ends}
    drawn = graph_from(problem, None)
    arguments = {"function": function, "problem": problem, "calls": 1}
    replay = Replay(f"{__name__}:record", arguments, partial(picture, function, drawn))
    text = drawn.draw().replace("\n", "      ", len(lines) - 1)
    return Example("explore", replay, text, has_frontier=function != "ida_star")


def record(recorder: Recorder, function: str, problem: Record, calls: int) -> Any:
    """Of several calls, the last is recorded."""
    graph = graph_from(problem, importlib.import_module("utils"))
    try:
        for _ in range(calls - 1):
            call(function, graph, lambda _: recorder.step(), _MOST_ITEMS)
            recorder.forget_lines()
        return call_recorded(recorder, function, graph, _MOST_ITEMS)
    except WrongKind:
        return None


def call_recorded(recorder: Recorder, function: str, graph: NodeGraph, most: int) -> Any:
    """Like `call`."""
    noter = _Noter(recorder, graph, _ORDERS[function])
    given = {"neighbors": noter.slide} if isinstance(graph, Tiles) else {}
    return call(function, graph, noter.expand, most, **given)


def picture(function: str, graph: NodeGraph, notes: Any, answer: Any) -> Picture:
    """`answer` is what `call` returned, or None."""
    nodes = None
    if function not in _WITHOUT_PATH and isinstance(answer, list):
        nodes = list(map(plain_node, answer))
    judge = _judge(graph, _ORDERS[function]) if function in _JUDGED else None
    is_legal = bool(judge) and not (nodes and graph.path_fault(nodes))
    path = None if nodes is None else list(map(name_of, nodes))
    drawn = Expansions(notes).picture(_stage(graph), _ORDERS[function], judge, path, is_legal)
    if function in _WITHOUT_PATH and answer is not None:
        drawn.data["outcome"] = str(answer) if isinstance(answer, bool) else "Finished"
    return drawn


class _Noter:
    """A node carries no g, so each is given the cost of the cheapest route that waits for it."""

    def __init__(self, recorder: Recorder, graph: NodeGraph, order: str) -> None:
        self._recorder, self._graph, self._order = recorder, graph, order
        self._lowest = {graph.start: 0}
        self._waiting: dict[Node, list[int]] = {}  # Each node's costs, the cheapest last.
        if graph.start is not None:
            recorder.note(["start", self._snapshot(graph.start, 0)])

    def expand(self, node: Node) -> None:
        state = self._begin(node)
        if not self._recorder.is_full:
            self._finish(state, self._graph.edges(node))

    def slide(self, board: Node) -> list[Node]:
        """The neighbours of a board are the student's own `tile_moves`."""
        state = self._begin(board)
        boards = list(islice(load_student_object("explore", "tile_moves")(board), _MOST_MOVES))
        if not self._recorder.is_full:
            self._finish(state, [(plain_node(near), 1) for near in boards])
        return boards

    def _begin(self, expanded: Node) -> list[Any]:
        self._recorder.step()
        if self._recorder.is_full:
            return []
        node = plain_node(expanded)
        state = self._snapshot(node, (self._waiting.get(node) or [self._lowest.get(node, 0)]).pop())
        self._recorder.begin_expansion(state)
        return state

    def _finish(self, state: list[Any], edges: Sequence[tuple[Node, int]]) -> None:
        neighbors = []
        for near, step in _cheapest(edges).items():
            new = state[1] + step if self._order == "g" else 0
            if near not in self._lowest or new < self._lowest[near]:
                self._lowest[near] = new
                self._waiting.setdefault(near, []).append(new)
            neighbors.append(self._snapshot(near, new))
        self._recorder.note(["expand", state, neighbors])

    def _snapshot(self, node: Node, cost: int) -> list[Any]:
        graph = self._graph
        h = graph.estimate(node) if self._order == "h" and isinstance(graph, Drawn) else 0
        return [name_of(node), cost, h]


def _cheapest(edges: Sequence[tuple[Node, int]]) -> dict[Node, int]:
    """Two edges may join the same nodes."""
    costs: dict[Node, int] = {}
    for near, cost in edges:
        costs[near] = min(cost, costs.get(near, cost))
    return costs


def _stage(graph: NodeGraph) -> dict[str, Any]:
    """The graph, as the page draws it."""
    if isinstance(graph, Cave):
        return {"kind": "maze", "rows": graph.rows, "digging": graph.digging}
    if isinstance(graph, Drawn):
        edges = {
            str(node): {str(near): cost for near, cost in _cheapest(leaving).items()}
            for node, leaving in graph.leaving.items()
        }
        start = next(iter(edges), "") if graph.start is None else str(graph.start)
        ends = {"start": start, "goals": list(map(str, graph.goals))}
        return {"kind": "graph", "edges": edges, "h": graph.estimates, **ends}
    kind = "puzzle" if isinstance(graph, Tiles) else "ladder"
    return {"kind": kind, "goal": name_of(graph.goals[0]) if graph.goals else ""}


def _judge(graph: NodeGraph, order: str) -> TraceJudge | None:
    """Uniform cost is A* with h = 0, and greedy search is A* where every step is free."""
    if not isinstance(graph, Drawn):
        return None
    stage = _stage(graph)
    routes = [
        f"{node} -{cost if order == 'g' else 0}-> {near}"
        for node, costs in stage["edges"].items()
        for near, cost in costs.items()
    ]
    estimates = stage["h"] if order == "h" else {}
    rules = JudgedGraph(routes, stage["start"], stage["goals"], estimates)
    return TraceJudge(rules, by_steps=False, key=order)


def name_of(node: Node) -> str:
    """A cell is "(1, 2)", a board of the 8-puzzle nine digits, and a larger board has spaces."""
    if isinstance(node, tuple) and len(node) > 2:
        return ("" if len(node) < 10 else " ").join(map(str, node))
    return str(node)
