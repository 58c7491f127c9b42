"""Searches on graphs that are given as functions, so that they may be huge or infinite.

node              a string, a number or a tuple; never None
neighbors(node)   a list of the nodes one step away
edges(node)       a list of (neighbor, cost of the step) pairs
expand            call neighbors or edges on a node
path              a list of nodes, start and goal included; [] if there is none
"""

from __future__ import annotations

import heapq
import math
from collections import deque
from collections.abc import Callable
from typing import Any

Node = Any
Path = list[Node]
Neighbors = Callable[[Node], list[Node]]
Edges = Callable[[Node], list[tuple[Node, float]]]
GoalTest = Callable[[Node], bool]
Estimate = Callable[[Node], float]
Board = tuple[int, ...]  # A square sliding puzzle, row by row; 0 is the blank.


def path_to(node: Node, parents: dict[Node, Node]) -> Path:
    """Return the path from the start to node. A helper for you: no test calls it."""
    # BEGIN SOLUTION(VII): Follow parents back from node. The parent of the start is None.
    path = [node]
    while parents[path[-1]] is not None:
        path.append(parents[path[-1]])
    return path[::-1]
    # END SOLUTION


def depth_first_search(start: Node, neighbors: Neighbors, is_goal: GoalTest) -> Path:
    """Return any path from start to a goal, found depth first."""
    # BEGIN SOLUTION(VII): Always go on from the newest node.
    #   A path may be thousands of steps long, which is too deep for recursion.
    parents = {start: None}
    frontier = [start]
    while frontier:
        node = frontier.pop()
        if is_goal(node):
            return path_to(node, parents)
        for neighbor in neighbors(node):
            if neighbor not in parents:
                parents[neighbor] = node
                frontier.append(neighbor)
    return []
    # END SOLUTION


def flood_fill(start: Node, neighbors: Neighbors) -> set[Node]:
    """Return the set of all nodes that can be reached from start, itself included."""
    # BEGIN SOLUTION(VII): Expand each node once, in any order.
    reached = {start}
    frontier = [start]
    while frontier:
        for neighbor in neighbors(frontier.pop()):
            if neighbor not in reached:
                reached.add(neighbor)
                frontier.append(neighbor)
    return reached
    # END SOLUTION


def distance_layers(start: Node, neighbors: Neighbors) -> list[set[Node]]:
    """Return a list whose item d is the set of nodes exactly d steps from start; none is empty."""
    # BEGIN SOLUTION(VII): Make each layer from the one before it.
    layers = []
    layer, seen = {start}, {start}
    while layer:
        layers.append(layer)
        layer = {neighbor for node in layer for neighbor in neighbors(node)} - seen
        seen |= layer
    return layers
    # END SOLUTION


def is_bipartite(nodes: list[Node], neighbors: Neighbors) -> bool:
    """Can two colours be given to the nodes so that no edge joins two of the same colour?"""
    # BEGIN SOLUTION(VII): Every edge runs both ways. The graph may be in several pieces.
    colours: dict[Node, bool] = {}
    for first in nodes:
        if first in colours:
            continue
        colours[first] = True
        frontier = [first]
        while frontier:
            node = frontier.pop()
            for neighbor in neighbors(node):
                if neighbor not in colours:
                    colours[neighbor] = not colours[node]
                    frontier.append(neighbor)
                elif colours[neighbor] == colours[node]:
                    return False
    return True
    # END SOLUTION


def uniform_cost_search(start: Node, edges: Edges, is_goal: GoalTest) -> Path:
    """Return a cheapest path from start to a goal. No cost is negative."""
    # BEGIN SOLUTION(VII): Always expand the node that is cheapest to reach from start.
    #   The first route that you find to a node, even to a goal, may not be its cheapest.
    parents = {start: None}
    costs = {start: 0.0}
    frontier = [(0.0, start)]
    while frontier:
        cost, node = heapq.heappop(frontier)
        if cost > costs[node]:
            continue  # A cheaper copy of this node was pushed after it.
        if is_goal(node):
            return path_to(node, parents)
        for neighbor, step in edges(node):
            if cost + step < costs.get(neighbor, math.inf):
                parents[neighbor] = node
                costs[neighbor] = cost + step
                heapq.heappush(frontier, (cost + step, neighbor))
    return []
    # END SOLUTION


def greedy_search(start: Node, edges: Edges, is_goal: GoalTest, heuristic: Estimate) -> Path:
    """Greedy best-first search. Return a path from start to a goal; it may not be the cheapest."""
    # BEGIN SOLUTION(VII): Of all the nodes that wait, expand the one of lowest heuristic(node).
    parents = {start: None}
    frontier = [(heuristic(start), start)]
    while frontier:
        _, node = heapq.heappop(frontier)
        if is_goal(node):
            return path_to(node, parents)
        for neighbor, _ in edges(node):
            if neighbor not in parents:
                parents[neighbor] = node
                heapq.heappush(frontier, (heuristic(neighbor), neighbor))
    return []
    # END SOLUTION


def zero_one_bfs(start: Node, edges: Edges, is_goal: GoalTest) -> Path:
    """Return a cheapest path from start to a goal, where every step costs 0 or 1."""
    # BEGIN SOLUTION(VII): Keep a deque in order of cost by choosing the end at which a node joins.
    parents = {start: None}
    costs = {start: 0.0}
    frontier = deque([start])
    while frontier:
        node = frontier.popleft()
        if is_goal(node):
            return path_to(node, parents)
        for neighbor, step in edges(node):
            if costs[node] + step < costs.get(neighbor, math.inf):
                parents[neighbor] = node
                costs[neighbor] = costs[node] + step
                if step == 0:
                    frontier.appendleft(neighbor)
                else:
                    frontier.append(neighbor)
    return []
    # END SOLUTION


def bidirectional_search(start: Node, goal: Node, neighbors: Neighbors) -> Path:
    """Return a path from start to goal with the fewest steps. Every edge runs both ways."""
    # BEGIN SOLUTION(VII): Search breadth first from both ends, a whole layer at a time.
    if start == goal:
        return [start]
    parents = [{start: None}, {goal: None}]  # Side 0 is the start's, and side 1 the goal's.
    layers = [[start], [goal]]
    while layers[0] and layers[1]:
        side = 0 if len(layers[0]) <= len(layers[1]) else 1
        layer, layers[side] = layers[side], []
        for node in layer:
            for neighbor in neighbors(node):
                if neighbor not in parents[side]:
                    parents[side][neighbor] = node
                    layers[side].append(neighbor)
                if neighbor in parents[1 - side]:
                    onward = path_to(neighbor, parents[1])[::-1]
                    return path_to(neighbor, parents[0]) + onward[1:]
    return []
    # END SOLUTION


def tile_moves(board: Board) -> list[Board]:
    """Return the boards one slide away, as tuples, in any order. A board is 3 x 3 or 4 x 4."""
    # BEGIN SOLUTION(VII): The blank changes places with a tile above, below or beside it.
    side = math.isqrt(len(board))
    blank = board.index(0)
    row, column = divmod(blank, side)
    boards = []
    for down, right in (-1, 0), (0, -1), (1, 0), (0, 1):
        if 0 <= row + down < side and 0 <= column + right < side:
            tiles, place = list(board), blank + down * side + right
            tiles[blank], tiles[place] = tiles[place], 0
            boards.append(tuple(tiles))
    return boards
    # END SOLUTION


def tile_distance(board: Board, goal: Board) -> int:
    """Return the sum of each tile's Manhattan distance from its place in goal."""
    # BEGIN SOLUTION(VII): The blank is not a tile, and goal may be any board of the same size.
    side = math.isqrt(len(board))
    total = 0
    for place, tile in enumerate(board):
        if tile != 0 and tile != goal[place]:
            home = goal.index(tile)
            total += abs(place // side - home // side) + abs(place % side - home % side)
    return total
    # END SOLUTION


def ida_star(start: Node, neighbors: Neighbors, is_goal: GoalTest, heuristic: Estimate) -> Path:
    """Iterative-deepening A*. Return a path from start to a goal with the fewest steps."""
    # BEGIN SOLUTION(VII): Search depth first in rounds, each with a higher bound on f = steps + h.
    #   Remember only the path that you are on. Recursion is fine here.
    path = [start]

    def search(bound: float) -> float | None:
        """None once path ends at a goal; else the lowest f that was over the bound."""
        node = path[-1]
        estimate = len(path) - 1 + heuristic(node)
        if estimate > bound:
            return estimate
        if is_goal(node):
            return None
        lowest = math.inf
        for neighbor in neighbors(node):
            if neighbor not in path:
                path.append(neighbor)
                if (over := search(bound)) is None:
                    return None
                lowest = min(lowest, over)
                path.pop()
        return lowest

    bound: float | None = heuristic(start)
    while bound is not None and bound < math.inf:
        bound = search(bound)
    return path if bound is None else []
    # END SOLUTION
