"""The contest: a heuristic of your own, and a short tour through a maze with many goals.

cell    (row, col)
goals   the goals that are still to be reached, as a frozenset of cells
tour    a list of cells: it begins at the start, moves one cell at a time, and reaches every goal
"""

import random
from collections import deque
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from maze import Maze
from utils import compute_mst_cost

Cell = tuple[int, int]
Heuristic = Callable[[Cell, frozenset[Cell]], float]


def make_heuristic(maze: Maze) -> Heuristic:
    """Return a function h(cell, goals) for this maze: consistent, and 0 if no goal is left."""
    # BEGIN SOLUTION(C): Work out here what you need to know of the maze. Then define h inside
    #   this function, and return it without calling it.
    apart = {goal: distances_from(maze, goal) for goal in maze.waypoints}

    @cache
    def tree(goals: frozenset[Cell]) -> int:
        return compute_mst_cost(goals, lambda one, other: apart[one][other])

    def h(cell: Cell, goals: frozenset[Cell]) -> float:
        if not goals:
            return 0
        return min(apart[goal][cell] for goal in goals) + tree(goals)

    return h


def distances_from(maze: Maze, source: Cell) -> dict[Cell, int]:
    """The number of moves from `source` to each cell."""
    distances, frontier = {source: 0}, deque([source])
    while frontier:
        cell = frontier.popleft()
        for neighbor in maze.neighbors(*cell):
            if neighbor not in distances:
                distances[neighbor] = distances[cell] + 1
                frontier.append(neighbor)
    return distances
    # END SOLUTION


def short_tour(maze: Maze) -> list[Cell]:
    """Return a tour, as short as you can find. It need not come back to the start."""
    # BEGIN SOLUTION(C): First make any legal tour. Then look for a better order of the goals.
    stops = [maze.start, *maze.waypoints]
    apart = [distances_from(maze, stop) for stop in stops]
    # A last stop that is no distance from any other lets the tour end anywhere.
    end = len(stops)
    gap = [[distances[stop] for stop in stops] + [0] for distances in apart] + [[0] * (end + 1)]

    def length(order: list[int]) -> int:
        return sum(gap[one][other] for one, other in pairwise(order))

    def untangled(order: list[int]) -> list[int]:
        """Reverse stretches of the order for as long as that shortens it (2-opt)."""
        before = None
        while before != order:
            before = list(order)
            for first in range(1, end - 1):
                for last in range(first + 1, end):
                    a, b, c, d = order[first - 1], order[first], order[last], order[last + 1]
                    if gap[a][c] + gap[b][d] < gap[a][b] + gap[c][d]:
                        order[first : last + 1] = order[last : first - 1 : -1]
        return order

    order, left = [0], list(range(1, end))
    while left:
        order.append(min(left, key=gap[order[-1]].__getitem__))
        left.remove(order[-1])
    order = untangled([*order, end])

    # Swap two stretches, untangle the result, and keep it unless it is longer.
    chance = random.Random(0).random
    for _ in range(150):
        one, two, three = sorted(1 + int(chance() * end) for _ in range(3))
        other = untangled(order[:one] + order[two:three] + order[one:two] + order[three:])
        order = min(other, order, key=length)

    tour = [maze.start]
    for stop in order[1:-1]:
        while tour[-1] != stops[stop]:
            tour.append(min(maze.neighbors(*tour[-1]), key=apart[stop].__getitem__))
    return tour
    # END SOLUTION
