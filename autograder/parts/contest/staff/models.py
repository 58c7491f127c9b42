"""The contest's mazes, their distances, and a proven lower bound on a tour."""

import math
from collections.abc import Sequence
from itertools import product
from random import Random
from typing import Any

import networkx as nx

from autograder.api import Cell
from autograder.parts.contest.problems import ContestMaze

Distances = dict[Cell, dict[Cell, int]]
_ROUNDS = 150  # Of improving the lower bound. It is a bound after any number.


def random_maze(rng: Random, rooms: tuple[int, int], goals: int, loops: float) -> ContestMaze:
    """Winding corridors, with the share `loops` of the other inner walls knocked out."""
    height, width = rooms
    doors = [
        ((row, col), (row + down, col + right))
        for row, col, (down, right) in product(range(height), range(width), [(0, 1), (1, 0)])
        if row + down < height and col + right < width
    ]
    rng.shuffle(doors)
    canvas = [[ContestMaze.WALL] * (2 * width + 1) for _ in range(2 * height + 1)]
    joined: Any = nx.utils.UnionFind()
    for one, other in doors:
        if joined[one] != joined[other] or rng.random() < loops:
            joined.union(one, other)
            for a, b in (one, one), (one, other), (other, other):
                canvas[a[0] + b[0] + 1][a[1] + b[1] + 1] = " "
    free = [(y, x) for y, line in enumerate(canvas) for x, mark in enumerate(line) if mark == " "]
    for (row, col), mark in zip(
        rng.sample(free, goals + 1), ContestMaze.START + ContestMaze.GOAL * goals, strict=True
    ):
        canvas[row][col] = mark
    return ContestMaze(list(map("".join, canvas)))


def distances_from(maze: ContestMaze, sources: Sequence[Cell]) -> Distances:
    graph: Any = nx.Graph({cell: maze.beside(cell) for cell in maze.cells.values()})
    return {source: nx.single_source_shortest_path_length(graph, source) for source in sources}


def state_costs(maze: ContestMaze) -> dict[str, int]:
    """The g of each state that a search could come to."""
    costs, layer = {maze.start_identity: 0}, [maze.start_identity]
    while layer:
        cost = costs[layer[0]] + 1
        found = (after for state in layer if not maze.is_goal(state) for after in maze.moves(state))
        layer = [state for state in dict.fromkeys(found) if state not in costs]
        costs |= dict.fromkeys(layer, cost)
    return costs


def lower_bound(maze: ContestMaze, some_length: int) -> int:
    """Held and Karp's bound, for a path with one fixed end.

    A tour's order of goals is a spanning tree in which the start and the last goal have one edge,
    and the others two. Add a toll for each end of each edge: every tour then pays the same tolls,
    but for its last goal. So the cheapest tree, less those tolls, is a bound whatever they are.
    The tolls are raised where the tree branches. `some_length` only scales that step.
    """
    stops = [maze.cells[maze.start], *maze.goals]
    apart = distances_from(maze, stops)
    gaps = [[apart[one][other] for other in stops] for one in stops]
    tolls, best, pace = [0.0] * len(stops), 0.0, 2.0
    for _ in range(_ROUNDS):
        last = min(range(1, len(stops)), key=tolls.__getitem__)
        surplus = [(stop in (0, last)) - 2 for stop in range(len(stops))]  # Edges over a tour's.
        length = 0
        for one, other in _spanning_tree(gaps, tolls):
            length += gaps[one][other]
            surplus[one] += 1
            surplus[other] += 1
        bound = length + math.fsum(toll * more for toll, more in zip(tolls, surplus, strict=True))
        best = max(best, bound)
        pace *= 0.97  # A power could round differently on another machine.
        step = pace * (some_length - bound) / max(sum(more**2 for more in surplus), 1)
        tolls = [toll + step * more for toll, more in zip(tolls, surplus, strict=True)]
    return math.ceil(best - 1e-6)


def _spanning_tree(gaps: list[list[int]], tolls: list[float]) -> list[tuple[int, int]]:
    """Prim's method on a table, which is many times quicker here than building a graph."""
    edges, newest = [], 0
    nearest = dict.fromkeys(range(1, len(gaps)), (math.inf, 0))
    while nearest:
        row, toll = gaps[newest], tolls[newest]
        for stop, (cost, _) in nearest.items():
            if (through := row[stop] + toll + tolls[stop]) < cost:
                nearest[stop] = through, newest
        newest = min(nearest, key=nearest.__getitem__)
        edges.append((nearest.pop(newest)[1], newest))
    return edges
