"""The rules of each problem, written a second time, apart from the reference's state classes.

A model's nodes are plain tuples and strings. The independent solver and the case generators
work on models, so a slip in the reference cannot confirm itself.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import Any

import networkx as nx

from autograder.problems import Graph, Ladder, MultiGoalMaze, Problem, Puzzle, SingleGoalMaze
from autograder.problems.grid import Cell, GridProblem
from autograder.problems.puzzle import GOAL

Node = Any
Moves = Iterable[tuple[Node, float]]

BLANK_MOVES = {"below": (1, 0), "left": (0, -1), "above": (-1, 0), "right": (0, 1)}
_MAZE_MOVES = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Model(ABC):
    start: Hashable

    @abstractmethod
    def moves(self, node: Node) -> Moves:
        """Each successor with the cost of the step, in the order that the handout gives."""

    @abstractmethod
    def is_goal(self, node: Node) -> bool: ...

    @abstractmethod
    def h(self, node: Node) -> float: ...

    def position(self, node: Node) -> str:
        return str(node)

    def identity(self, node: Node) -> str:
        """The same text as `Problem.identity` gives for the student's state."""
        return self.position(node)


class GraphModel(Model):
    def __init__(self, graph: Graph) -> None:
        self.graph, self.start = graph, graph.start

    def moves(self, node: str) -> Moves:
        return self.graph.edges.get(node, {}).items()

    def is_goal(self, node: str) -> bool:
        return node in self.graph.goals

    def h(self, node: str) -> float:
        return self.graph.h.get(node, 0)


class LadderModel(Model):
    def __init__(self, ladder: Ladder) -> None:
        self.start, self.goal = ladder.start, ladder.goal
        self.by_pattern = _words_by_pattern(frozenset(ladder.words), len(ladder.start))

    def moves(self, node: str) -> Moves:
        matches = (self.by_pattern.get(pattern, []) for pattern in _patterns(node))
        return [(word, 1) for words in matches for word in words if word != node]

    def is_goal(self, node: str) -> bool:
        return node == self.goal

    def h(self, node: str) -> float:
        return _edit_distance(node, self.goal)


class PuzzleModel(Model):
    def __init__(self, puzzle: Puzzle, order: Sequence[str] = tuple(BLANK_MOVES)) -> None:
        self.start, self.order = puzzle.start, order

    def moves(self, node: str) -> Moves:
        row, col = divmod(node.index("0"), 3)
        for direction in self.order:
            down, right = BLANK_MOVES[direction]
            if row + down in range(3) and col + right in range(3):
                tile = node[3 * (row + down) + col + right]
                yield node.translate({ord("0"): tile, ord(tile): "0"}), 1

    def is_goal(self, node: str) -> bool:
        return node == GOAL

    def h(self, node: str) -> float:
        return sum(
            taxicab(divmod(square, 3), divmod(int(tile), 3))
            for square, tile in enumerate(node)
            if tile != "0"
        )


class SingleGoalModel(Model):
    def __init__(self, maze: SingleGoalMaze) -> None:
        self.start, self.goal = maze.cells[maze.start], maze.goals[0]
        self.beside = _free_cells_beside(maze)

    def moves(self, node: Cell) -> Moves:
        return [(cell, 1) for cell in self.beside[node]]

    def is_goal(self, node: Cell) -> bool:
        return node == self.goal

    def h(self, node: Cell) -> float:
        return taxicab(node, self.goal)


class MultiGoalModel(Model):
    """A node is (cell, the goals that are left)."""

    def __init__(self, maze: MultiGoalMaze) -> None:
        self.maze, self.start = maze, (maze.cells[maze.start], frozenset(maze.goals))
        self.beside = _free_cells_beside(maze)

    def moves(self, node: Node) -> Moves:
        here, goals = node
        return [
            ((cell, goals - {cell} if cell in goals else goals), 1) for cell in self.beside[here]
        ]

    def is_goal(self, node: Node) -> bool:
        return not node[1]

    def h(self, node: Node) -> float:
        here, goals = node
        return min((taxicab(here, goal) for goal in goals), default=0) + spanning_cost(goals)

    def position(self, node: Node) -> str:
        return str(node[0])

    def identity(self, node: Node) -> str:
        return self.maze.identity_of(*node)


def model_of(problem: Problem) -> Model:
    models: dict[type, Any] = {
        Graph: GraphModel,
        Ladder: LadderModel,
        Puzzle: PuzzleModel,
        SingleGoalMaze: SingleGoalModel,
        MultiGoalMaze: MultiGoalModel,
    }
    model: Model = models[type(problem)](problem)
    return model


def taxicab(first: Cell, second: Cell) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


@cache
def spanning_cost(cells: frozenset[Cell]) -> int:
    graph: nx.Graph[Cell] = nx.Graph()
    graph.add_weighted_edges_from((*pair, taxicab(*pair)) for pair in combinations(cells, 2))
    return int(nx.minimum_spanning_tree(graph).size(weight="weight"))


def _free_cells_beside(maze: GridProblem) -> dict[Cell, list[Cell]]:
    free = set(maze.cells.values())
    return {
        (row, col): [
            cell for down, right in _MAZE_MOVES if (cell := (row + down, col + right)) in free
        ]
        for row, col in free
    }


def _patterns(word: str) -> list[str]:
    return [f"{word[:index]}_{word[index + 1 :]}" for index in range(len(word))]


@cache
def _words_by_pattern(words: Collection[str], length: int) -> dict[str, list[str]]:
    by_pattern = defaultdict(list)
    for word in sorted(word for word in words if len(word) == length):
        for pattern in _patterns(word):
            by_pattern[pattern].append(word)
    return by_pattern


@cache
def _edit_distance(first: str, second: str) -> int:
    if not first or not second:
        return len(first) + len(second)
    return min(
        _edit_distance(first[1:], second[1:]) + (first[0] != second[0]),
        _edit_distance(first[1:], second) + 1,
        _edit_distance(first, second[1:]) + 1,
    )
