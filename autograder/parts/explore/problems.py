"""The graphs that the student's functions are given: their edges, their rules and their drawing."""

import math
import string
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from autograder.api import PathRules

Node = Any
Record = dict[str, Any]  # A graph as JSON: its "kind", and the arguments of that class.
_MOST_LINES_DRAWN = 45


class NodeGraph(PathRules):
    start: Node
    goals: Sequence[Node] = ()

    def edges(self, node: Node) -> list[tuple[Node, int]]:
        raise NotImplementedError

    def draw(self, marked: Sequence[Node] = ()) -> str:
        raise NotImplementedError

    def is_goal(self, node: Node) -> bool:
        return node in self.goals

    def step_cost(self, node: Node, onward: Node) -> int | None:
        return next((cost for other, cost in self.edges(node) if other == onward), None)

    def is_solved_by(self, path: Sequence[Node]) -> bool:
        return self.is_goal(path[-1])


class Drawn(NodeGraph):
    """Made from lines such as "S -> A -- B -3-> C -4- G". An edge with no head runs both ways."""

    def __init__(
        self,
        lines: Sequence[str],
        start: Node = None,
        goals: Sequence[Node] = (),
        estimates: dict[str, int] | None = None,
    ) -> None:
        self.lines, self.start, self.goals, self.estimates = lines, start, goals, estimates or {}
        self.leaving: dict[Node, list[tuple[Node, int]]] = {}
        for line in lines:
            words = line.split()
            nodes = [int(name) if isinstance(start, int) else name for name in words[::2]]
            for node in nodes:
                self.leaving.setdefault(node, [])
            for (node, onward), arrow in zip(pairwise(nodes), words[1::2], strict=True):
                cost = int(arrow.strip("->") or 1)
                self.leaving[node].append((onward, cost))
                if not arrow.endswith(">"):
                    self.leaving[onward].append((node, cost))

    def edges(self, node: Node) -> list[tuple[Node, int]]:
        if node not in self.leaving:
            raise ValueError(f"{node!r} is not a node of this graph")
        return list(self.leaving[node])

    def estimate(self, node: Node) -> int:
        return self.estimates.get(str(node), 0)

    def draw(self, marked: Sequence[Node] = ()) -> str:
        ends = [] if self.start is None else [f"start {self.start}"]
        ends += [f"goal {goal}" for goal in self.goals]
        if len(self.lines) > _MOST_LINES_DRAWN:
            return ", ".join([f"{len(self.leaving):,} nodes", *ends])
        estimates = " ".join(f"{node}={value}" for node, value in self.estimates.items())
        if 0 < len(self.estimates) < len(self.leaving):
            estimates += ", and 0 elsewhere"
        lines = [*self.lines, ", ".join(ends), estimates and f"heuristic: {estimates}"]
        return "\n".join(line for line in lines if line)


class Corridor(NodeGraph):
    def __init__(self, start: int, length: int) -> None:
        self.start, self.goals = start, [start + length]

    def edges(self, node: int) -> list[tuple[Node, int]]:
        return [(way, 1) for way in (node - 1, node + 1) if self.start <= way <= self.goals[0]]

    def draw(self, marked: Sequence[Node] = ()) -> str:
        return f"{self.start} -- {self.start + 1} -- ... -- {self.goals[0]}, from end to end"


class WideTree(NodeGraph):
    def __init__(self, depth: int) -> None:
        self.start, self.depth = "S", depth

    def edges(self, node: str) -> list[tuple[Node, int]]:
        return [] if self.is_goal(node) else [(node + branch, 1) for branch in "abc"]

    def is_goal(self, node: Node) -> bool:
        return isinstance(node, str) and len(node) > self.depth

    def draw(self, marked: Sequence[Node] = ()) -> str:
        return f"S -> Sa Sb Sc, Sa -> Saa Sab Sac, ...; every node at depth {self.depth} is a goal"


class Numbers(NodeGraph):
    def __init__(self, goal: int, doubling: int) -> None:
        self.start, self.goals, self.doubling = 1, [goal], doubling

    def edges(self, node: int) -> list[tuple[Node, int]]:
        return [(node + 1, 1), (2 * node + 1, self.doubling)]

    def draw(self, marked: Sequence[Node] = ()) -> str:
        return f"n -1-> n+1 and n -{self.doubling}-> 2n+1 for every n; from 1 to {self.goals[0]}"


class Cave(NodeGraph):
    """Rows with % for rock, P for the start and . for a goal. To dig into rock costs 1."""

    def __init__(self, rows: Sequence[str], digging: bool) -> None:
        self.rows, self.digging = rows, digging
        self.marks = {
            (row, column): mark for row, text in enumerate(rows) for column, mark in enumerate(text)
        }
        self.start = next(cell for cell, mark in self.marks.items() if mark == "P")
        self.goals = [cell for cell, mark in self.marks.items() if mark == "."]

    def edges(self, node: tuple[int, int]) -> list[tuple[Node, int]]:
        row, column = node
        beside = (row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)
        steps = [(cell, int(self.marks[cell] == "%")) for cell in beside if cell in self.marks]
        return [(cell, cost) for cell, cost in steps if self.digging or cost == 0]

    @property
    def key(self) -> str:
        steps = "No step goes into rock."
        if self.digging:
            steps = "A step into rock costs 1; any other step costs 0."
        return f"P is the start, . the goal and % rock. A node is (row, column), from 0.\n{steps}"

    def draw(self, marked: Sequence[Node] = ()) -> str:
        canvas = [list(text) for text in self.rows]
        for row, column in self.marks.keys() & marked:
            mark = self.marks[row, column]
            canvas[row][column] = {" ": "o", "%": "X"}.get(mark, mark)
        return "\n".join(map("".join, canvas))


class WordGraph(NodeGraph):
    def __init__(self, start: str, goal: str, words: frozenset[str]) -> None:
        self.start, self.goals, self.words = start, [goal], words

    def edges(self, node: str) -> list[tuple[Node, int]]:
        cuts = [(node[:place], node[place + 1 :]) for place in range(len(node))]
        return [
            (word, 1)
            for head, tail in cuts
            for letter in string.ascii_lowercase
            if (word := head + letter + tail) in self.words and word != node
        ]

    def draw(self, marked: Sequence[Node] = ()) -> str:
        return f"the word ladder from {self.start} to {self.goals[0]}"


class Tiles(NodeGraph):
    """A sliding puzzle. It checks a move, but to list the moves is the student's work."""

    def __init__(self, start: Sequence[int], goal: Sequence[int]) -> None:
        self.start, self.goals = tuple(start), [tuple(goal)]

    def step_cost(self, node: Node, onward: Node) -> int | None:
        if not isinstance(onward, tuple) or sorted(onward) != sorted(node):
            return None
        changed = [place for place, tile in enumerate(node) if tile != onward[place]]
        if len(changed) != 2 or node.index(0) not in changed:
            return None
        side, gap = math.isqrt(len(node)), changed[1] - changed[0]
        return 1 if gap == side or (gap == 1 and changed[1] % side) else None

    def draw(self, marked: Sequence[Node] = ()) -> str:
        return draw_boards({"start": self.start, "goal": self.goals[0]})


def draw_boards(boards: dict[str, Sequence[int]]) -> str:
    """Boards of one size side by side, each under its title."""
    columns = []
    for title, board in boards.items():
        side, cells = math.isqrt(len(board)), [f"{tile or '_':>2}" for tile in board]
        rows = [" ".join(cells[first : first + side]) for first in range(0, len(cells), side)]
        columns.append([title, *rows])
    lines = ("".join(text.ljust(17) for text in row) for row in zip(*columns, strict=True))
    return "\n".join(line.rstrip() for line in lines)


def graph_from(record: Record, utils: Any) -> NodeGraph:
    """`utils` is the provided module, which holds the dictionary."""
    fields = dict(record)
    kind = fields.pop("kind")
    if kind == "Ladder":
        return WordGraph(**fields, words=utils.english_words())
    kinds = {graph.__name__: graph for graph in NodeGraph.__subclasses__()}
    return kinds[kind](**fields)
