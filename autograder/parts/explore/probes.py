"""Calling the student's functions, and turning what they return into plain data."""

import importlib
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from itertools import count, islice
from numbers import Integral
from operator import getitem
from types import FrameType
from typing import Any

from autograder.api import Meter, kind_of, load_student_object, read_number
from autograder.parts.explore.problems import (
    Drawn,
    Node,
    NodeGraph,
    Record,
    Tiles,
    WordGraph,
    graph_from,
)

TRACED = 120  # How many of the first expansions are reported.
_MOST_ITEMS = 20_000
_LINES_PER_EXPANSION = 1000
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
    "tile_moves": "start",
    "tile_distance": "start goal",
}


class WrongKind(Exception):
    """Says what was returned instead of what was asked for."""


class _OverCap(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class _Arrived(BaseException):
    """Carries the goal that a search has found out of it."""


def run(
    meter: Meter, function: str, problem: Record, calls: int, stand_ins: Record, cap: int | None
) -> Record:
    """What the last call returned, or what kind of thing it gave instead, and what it expanded.

    With a `cap` on its expansions, a call that crashes or goes on leaves the job running.
    """
    graph = graph_from(problem, importlib.import_module("utils"))
    expanded: list[Node] = []  # The first few, as plain data.
    all_expanded: list[Node] = []
    _put_in_place(stand_ins, all_expanded)
    turns, lines = count(1), count()

    def on_expand(node: Node) -> None:
        meter.step()
        if "path_to" in stand_ins:
            all_expanded.append(node)
        if (turn := next(turns)) <= TRACED or (
            isinstance(graph, WordGraph) and graph.is_goal(node)
        ):
            expanded.append(plain_node(node))
            meter.note(expanded[-1])
        if cap is not None and turn > cap:
            raise _OverCap

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        """A wrong search can loop without expanding anything, as in following a ring of parents."""
        if event == "line" and next(lines) > _LINES_PER_EXPANSION * (cap or 0):
            raise _OverCap
        return trace if frame.f_globals.get("__name__") == "explore" else None

    for _ in range(calls):
        try:
            if cap is not None:
                sys.settrace(trace)
            answer = {"value": call(function, graph, on_expand, _MOST_ITEMS)}
        except WrongKind as wrong:
            answer = {"instead": str(wrong)}
        except (Exception, _OverCap) as error:
            if cap is None or isinstance(error, MemoryError):
                raise
            answer = {"instead": type(error).__name__}
        finally:
            if cap is not None:
                sys.settrace(None)
    return answer | {"expanded": expanded}


def first_goal(meter: Meter, function: str, problem: Record) -> Record | None:
    """End the search when it first finds a goal. Give that goal, and all that it had expanded."""
    graph, expanded = graph_from(problem, importlib.import_module("utils")), []

    def on_expand(node: Node) -> None:
        meter.step()
        expanded.append(plain_node(node))

    def is_goal(node: Node) -> bool:
        if graph.is_goal(node):
            raise _Arrived(plain_node(node))
        return False

    try:
        call(function, graph, on_expand, _MOST_ITEMS, is_goal=is_goal)
    except _Arrived as arrived:
        return {"value": arrived.args[0], "expanded": expanded}
    return None


def _put_in_place(stand_ins: Record, expanded: list[Node]) -> None:
    """Those for the tile functions look their answers up, so that no zip holds the code."""
    explore = vars(importlib.import_module("explore"))
    if orders := stand_ins.get("tile_moves"):
        explore["tile_moves"] = lambda board: [
            tuple(board[place] for place in order) for order in orders[board.index(0)]
        ]
    if rows := stand_ins.get("tile_distance"):
        explore["tile_distance"] = lambda board, goal: sum(map(getitem, rows, board))
    if "path_to" in stand_ins:
        explore["path_to"] = partial(_expanded_on_the_way, expanded)


def _expanded_on_the_way(expanded: list[Node], node: Node, parents: dict[Node, Node]) -> list[Node]:
    """The stand-in for path_to. It picks the path out of the probe's record of the expansions."""
    path = [node]
    for earlier in reversed(expanded):
        if earlier == parents.get(path[0]) != path[0]:
            path.insert(0, earlier)
    return path


def call(
    function: str, graph: NodeGraph, on_expand: Callable[[Node], None], most: int, **given: Any
) -> Any:
    """The function's answer, of up to `most` plain nodes. Raises WrongKind."""
    student_function = load_student_object("explore", function)
    arguments = _arguments(graph, on_expand) | given
    answer = student_function(*(arguments[name] for name in _PARAMETERS[function].split()))
    if function == "is_bipartite":
        return _truth(answer)
    if function == "distance_layers":
        return _layers(answer, most)
    if function == "tile_distance":
        return read_number(answer)
    items = _items(answer, most, ordered=function not in ("flood_fill", "tile_moves"))
    for item in items:
        if function == "tile_moves" and not isinstance(item, tuple):
            raise WrongKind(f"{kind_of(item)} as a board")
    return list(map(plain_node, items))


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


def _arguments(graph: NodeGraph, on_expand: Callable[[Node], None]) -> dict[str, Any]:
    own = cache(partial(load_student_object, "explore"))

    def edges(node: Node) -> list[tuple[Node, int]]:
        on_expand(node)
        return graph.edges(node)

    def neighbors(node: Node) -> list[Node]:
        if isinstance(graph, Tiles):
            on_expand(node)
            return list(islice(own("tile_moves")(node), 20))
        return [neighbor for neighbor, _ in edges(node)]

    arguments = {"start": graph.start, "edges": edges, "neighbors": neighbors}
    arguments |= {"is_goal": graph.is_goal, "goal": next(iter(graph.goals), None)}
    if isinstance(graph, Drawn):
        arguments |= {"nodes": list(graph.leaving), "heuristic": graph.estimate}
    if isinstance(graph, Tiles):
        arguments["heuristic"] = lambda board: own("tile_distance")(board, graph.goals[0])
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
