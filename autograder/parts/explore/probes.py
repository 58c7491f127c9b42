"""Calling the student's functions, and turning what they return into plain data."""

import importlib
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from numbers import Integral
from typing import Any

from autograder.parts.explore.problems import Drawn, Graph, Ladder, Node, Record, Tiles, graph_from
from autograder.probes.plain import kind_of, read_number
from autograder.sandbox.meter import Meter, load_student_object

TRACED = 120  # How many of the first expansions are reported.
_MOST_ITEMS = 20_000
_LONGEST_NODE = 60
_PARAMETERS = {
    "depth_first_search": "start neighbors is_goal",
    "flood_fill": "start neighbors",
    "distance_layers": "start neighbors",
    "is_bipartite": "nodes neighbors",
    "uniform_cost_search": "start edges is_goal",
    "greedy_search": "start edges is_goal heuristic",
    "zero_one_bfs": "start edges is_goal",
    "bidirectional_search": "start goal neighbors",
    "ida_star": "start neighbors is_goal heuristic",
}


class WrongKind(Exception):
    """Says what was returned instead of what was asked for."""


def run(meter: Meter, function: str, problem: Record, calls: int) -> dict[str, Any]:
    """{"value": what the last of the calls returned}, or {"instead": what kind of thing it was}."""
    graph = graph_from(problem, importlib.import_module("utils"))
    expansions = 0

    def count(node: Node) -> None:
        nonlocal expansions
        meter.step()
        expansions += 1
        if expansions <= TRACED or (isinstance(graph, Ladder) and graph.is_goal(node)):
            meter.note(plain_node(node))

    for _ in range(calls):
        try:
            answer = {"value": call(function, graph, count, _MOST_ITEMS)}
        except WrongKind as wrong:
            answer = {"instead": str(wrong)}
    return answer


def call(
    function: str, graph: Graph, on_expand: Callable[[Node], None], most: int, **given: Any
) -> Any:
    """The function's answer, of up to `most` plain nodes. Raises WrongKind."""
    student_function = load_student_object("explore", function)
    arguments = _arguments(graph, on_expand) | given
    answer = student_function(*(arguments[name] for name in _PARAMETERS[function].split()))
    if function == "is_bipartite":
        return _truth(answer)
    if function == "distance_layers":
        return _layers(answer, most)
    return [plain_node(item) for item in _items(answer, most, ordered=function != "flood_fill")]


def moves(meter: Meter, boards: list[list[int]]) -> list[dict[str, Any]]:
    tile_moves = load_student_object("explore", "tile_moves")
    answers: list[dict[str, Any]] = []
    for board in boards:
        meter.note(board)
        try:
            found = _items(tile_moves(tuple(board)), 20, ordered=False)
            for stranger in (item for item in found if not isinstance(item, tuple)):
                raise WrongKind(f"{kind_of(stranger)} as a board")
            answers.append({"value": [plain_node(item) for item in found]})
        except WrongKind as wrong:
            answers.append({"instead": str(wrong)})
    return answers


def distances(meter: Meter, pairs: list[list[list[int]]]) -> list[float | str]:
    tile_distance = load_student_object("explore", "tile_distance")
    answers = []
    for board, goal in pairs:
        meter.note(board)
        answers.append(read_number(tile_distance(tuple(board), tuple(goal))))
    return answers


def plain_node(value: Any) -> Node:
    """A string, an int or a tuple of ints; anything else becomes words that are no node."""
    if isinstance(value, str):
        return str(value)[:_LONGEST_NODE]
    if _is_whole(value):
        return int(value)
    is_short_row = isinstance(value, tuple | list) and len(value) <= _LONGEST_NODE
    if is_short_row and all(map(_is_whole, value)):
        return tuple(map(int, value))
    return "<None>" if value is None else f"<{type(value).__name__[:_LONGEST_NODE]}>"


def _is_whole(value: Any) -> bool:
    return isinstance(value, int | Integral) and abs(int(value)) < 10**18


def _arguments(graph: Graph, on_expand: Callable[[Node], None]) -> dict[str, Any]:
    def edges(node: Node) -> list[tuple[Node, int]]:
        on_expand(node)
        return graph.edges(node)

    def neighbors(node: Node) -> list[Node]:
        if isinstance(graph, Tiles):
            on_expand(node)
            return list(islice(tile_moves(node), 20))
        return [neighbor for neighbor, _ in edges(node)]

    arguments = {"start": graph.start, "edges": edges, "neighbors": neighbors}
    arguments |= {"is_goal": graph.is_goal, "goal": next(iter(graph.goals), None)}
    if isinstance(graph, Drawn):
        arguments |= {"nodes": list(graph.leaving), "heuristic": graph.estimate}
    if isinstance(graph, Tiles):
        tile_moves = load_student_object("explore", "tile_moves")
        tile_distance = load_student_object("explore", "tile_distance")
        arguments["heuristic"] = lambda board: tile_distance(board, graph.goals[0])
    return arguments


def _items(value: Any, most: int, ordered: bool) -> list[Any]:
    unordered = isinstance(value, set | frozenset | Mapping)
    if not isinstance(value, Iterable) or isinstance(value, str | bytes) or (ordered and unordered):
        raise WrongKind(kind_of(value))
    items = list(islice(value, most + 1))
    if len(items) > most:
        raise WrongKind("far too many items")
    return items


def _layers(value: Any, most: int) -> list[list[Node]]:
    layers = []
    for layer in _items(value, most, ordered=True):
        if not isinstance(layer, Iterable) or isinstance(layer, str):
            raise WrongKind(f"{kind_of(layer)} as a layer")
        layers.append([plain_node(node) for node in _items(layer, most, ordered=False)])
        most -= len(layers[-1])
    return layers


def _truth(value: Any) -> bool:
    is_numpy_bool = type(value).__name__ in ("bool", "bool_")
    if is_numpy_bool or (isinstance(value, int) and value in (0, 1)):
        return bool(value)
    raise WrongKind(kind_of(value))
