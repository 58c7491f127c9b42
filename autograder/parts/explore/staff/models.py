"""The right answers, and the most work that a right method needs, found without the reference."""

import math
from collections.abc import Sequence
from itertools import count
from typing import Any

import networkx as nx

from autograder.parts.explore.problems import Drawn, Node, NodeGraph, Numbers, Tiles, WideTree

Board = tuple[int, ...]


class TooHard(Exception):
    """IDA* may need more expansions than were allowed."""


def expected(function: str, graph: NodeGraph) -> dict[str, Any]:
    """What is right, with "may": the most expansions that any order or tie-break leads to."""
    if isinstance(graph, WideTree):
        path = ["S" + "a" * depth for depth in range(graph.depth + 1)]
        return {"path": path, "may": len(path)}
    if function == "ida_star":
        return deepening(graph)
    whole = network(graph)
    if function == "is_bipartite":
        return _colouring(whole.to_undirected()) | {"may": len(whole) ** 2}
    costs = nx.single_source_dijkstra_path_length(whole, graph.start)
    if function in ("flood_fill", "distance_layers"):
        return {"layers": list(map(sorted, nx.bfs_layers(whole, graph.start))), "may": len(costs)}
    goal = min(filter(graph.is_goal, costs), key=costs.__getitem__, default=None)
    may = len(costs)
    if function == "zero_one_bfs":
        may *= 2  # A node can join the deque once at each end.
    elif function == "uniform_cost_search":
        # Stale copies may be expanded: one for each cost at which a node can be reached in time.
        offers = {
            (onward, costs[node] + edge["weight"])
            for node in costs
            for onward, edge in whole[node].items()
        }
        may = 1 + sum(cost <= costs.get(goal, math.inf) for _, cost in offers)
    elif function == "bidirectional_search":
        may = len(whole) * 2 if isinstance(graph, Drawn) else two_way_work(whole, graph.start, goal)
    return {"path": [] if goal is None else nx.dijkstra_path(whole, graph.start, goal), "may": may}


def network(graph: NodeGraph) -> "nx.DiGraph[Node]":
    whole: nx.DiGraph[Node] = nx.DiGraph()
    nodes = list(graph.leaving) if isinstance(graph, Drawn) else [graph.start]
    whole.add_nodes_from(nodes)
    # Four more doublings cost more than any saving on the way to the goal.
    horizon = 16 * graph.goals[0] if isinstance(graph, Numbers) else None
    for node in nodes:
        for onward, cost in graph.edges(node):
            if horizon is None or onward <= horizon:
                if onward not in whole:
                    nodes.append(onward)
                whole.add_edge(node, onward, weight=cost)
    return whole


def two_way_work(whole: "nx.DiGraph[Node]", start: Node, goal: Node) -> int:
    """The most that the usual ways of taking turns expand, if they notice the meeting late."""
    sizes = [[len(layer) for layer in nx.bfs_layers(whole, end)] for end in (start, goal)]
    turns = len(nx.bidirectional_shortest_path(whole, start, goal))

    def work(forward: int) -> tuple[int, int]:
        return sum(sizes[0][:forward]), sum(sizes[1][: turns - forward])

    depths = [0, 0]
    for _ in range(turns):
        widths = [[*sizes[side], 0][depths[side]] or math.inf for side in (0, 1)]
        depths[widths[1] < widths[0]] += 1
    smaller_first = sum(work(depths[0]))
    layer_by_layer = max(sum(work(turns // 2)), sum(work(turns - turns // 2)))
    node_by_node = 2 * min(max(work(forward)) for forward in range(turns + 1))
    return max(smaller_first, layer_by_layer, node_by_node)


def deepening(graph: NodeGraph, most: float = math.inf) -> dict[str, Any]:
    """List every path within each whole bound, until one of them reaches a goal."""

    def onward(node: Node) -> list[Node]:
        return slides(node) if isinstance(graph, Tiles) else [way for way, _ in graph.edges(node)]

    def estimate(node: Node) -> int:
        return graph.estimate(node) if isinstance(graph, Drawn) else distance(node, graph.goals[0])

    may = 0
    for bound in count(estimate(graph.start)):
        paths, cut_off = [[graph.start]], False
        for path in paths:
            for node in onward(path[-1]):
                if node not in path:
                    fits = len(path) + estimate(node) <= bound
                    paths += [[*path, node]] * fits
                    cut_off |= not fits
            if may + len(paths) > most:
                raise TooHard
        may += len(paths)
        if (best := next((path for path in paths if graph.is_goal(path[-1])), [])) or not cut_off:
            break
    return {"path": best, "may": may}


def slides(board: Board) -> list[Board]:
    side, blank = math.isqrt(len(board)), board.index(0)
    movers = [tile for place, tile in enumerate(board) if _apart(place, blank, side) == 1]
    return [tuple({0: mover, mover: 0}.get(tile, tile) for tile in board) for mover in movers]


def distance(board: Sequence[int], goal: Sequence[int]) -> int:
    side, tiles = math.isqrt(len(board)), range(1, len(board))
    return sum(_apart(board.index(tile), goal.index(tile), side) for tile in tiles)


def tables(goal: Board) -> dict[str, Any]:
    """For each place: how slides reorder a board whose blank is there, and each tile's distance."""
    places, side = range(len(goal)), math.isqrt(len(goal))
    boards = [(*places[1 : blank + 1], 0, *places[blank + 1 :]) for blank in places]
    return {
        "tile_moves": [[list(map(board.index, to)) for to in slides(board)] for board in boards],
        "tile_distance": [
            [tile and _apart(place, goal.index(tile), side) for tile in places] for place in places
        ],
    }


def _apart(here: int, there: int, side: int) -> int:
    return abs(here // side - there // side) + abs(here % side - there % side)


def _colouring(whole: "nx.Graph[Node]") -> dict[str, Any]:
    if nx.is_bipartite(whole):
        colours = nx.bipartite.color(whole)
        return {"bipartite": True, "proof": sorted(node for node in whole if colours[node])}
    odd = (cycle for cycle in nx.simple_cycles(whole) if len(cycle) % 2)
    shortest = min(odd, key=lambda cycle: (len(cycle), sorted(cycle)))
    # Rebuilt in sorted order, since the order of a subgraph's edges depends on hashing.
    edges = sorted((min(edge), max(edge)) for edge in whole.subgraph(shortest).edges)
    ring: nx.Graph[Node] = nx.Graph(edges)
    return {"bipartite": False, "proof": list(nx.dfs_preorder_nodes(ring, min(shortest)))}
