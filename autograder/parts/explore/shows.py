"""For main.py: calling a student's function, checking that its answer is legal, and drawing it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from textwrap import fill
from typing import Any

from autograder.parts.explore.probes import call
from autograder.parts.explore.problems import Cave, Drawn, Graph, Node, Tiles, draw_boards

_MOST_NODES = 2_000_000
_LONGEST_BAR = 50
_MOST_FARTHEST = 4


@dataclass
class Shown:
    status: str
    message: str
    picture: str = ""
    facts: dict[str, Any] = field(default_factory=dict)  # For --json.


@dataclass
class Task:
    name: str
    function: str
    graph: Graph
    show: Callable[["Task"], Shown]
    expanded: int = 0

    def answer(self) -> Any:
        return call(self.function, self.graph, self._count, _MOST_NODES)

    def _count(self, node: Node) -> None:
        self.expanded += 1


def path(task: Task) -> Shown:
    graph, nodes = task.graph, task.answer()
    if not nodes:
        return Shown("unsolvable", "it found no path")
    if fault := graph.path_fault(nodes):
        return Shown("wrong", f"the path is illegal: {fault}")
    moves, cost = len(nodes) - 1, graph.path_cost(nodes)
    is_weighted = isinstance(graph, Drawn) or (isinstance(graph, Cave) and graph.digging)
    facts = {"moves": moves, "path": nodes} | ({"cost": cost} if is_weighted else {})
    message = f"{moves} moves" + (f", cost {cost}" if is_weighted else "")
    return Shown("solved", message, _drawn_path(graph, nodes), facts)


def flood(task: Task) -> Shown:
    cave, cells = task.graph, set(task.answer())
    assert isinstance(cave, Cave)
    picture = cave.draw(list(cells))
    for cell in sorted(cells, key=repr):
        if cave.marks.get(cell, "%") == "%":
            return Shown("wrong", f"{cell} is not an open cell", picture)
    for cell in [cave.start, *(way for wet in sorted(cells) for way, _ in cave.edges(wet))]:
        if cell not in cells:
            return Shown("wrong", f"{cell} can be reached, but is left out", picture)
    return Shown("solved", f"{len(cells):,} cells", picture, {"cells": len(cells)})


def space(task: Task) -> Shown:
    layers, start = task.answer(), task.graph.start
    boards = [board for layer in layers for board in layer]
    if layers[:1] != [[start]] or not all(layers) or len(set(boards)) < len(boards):
        return Shown("wrong", "layer 0 must be the start, no layer empty, and no board in two")
    if not all(isinstance(board, tuple) and sorted(board) == sorted(start) for board in boards):
        return Shown("wrong", "a layer holds something that is not a board")
    bipartite = call("is_bipartite", task.graph, lambda board: None, 0, nodes=list(boards))
    sizes = [len(layer) for layer in layers]
    mean = sum(depth * size for depth, size in enumerate(sizes)) / len(boards)
    farthest = sorted("".join(map(str, board)) for board in layers[-1])
    lines = [
        f"{depth:3} {size:7,} {'#' * -(-size * _LONGEST_BAR // max(sizes))}"
        for depth, size in enumerate(sizes)
    ]
    lines += [f"Farthest: {' '.join(farthest[:_MOST_FARTHEST])}", f"is_bipartite: {bipartite}"]
    facts = {"positions": len(boards), "layers": sizes, "mean": mean, "farthest": farthest}
    message = f"{len(boards):,} positions, mean distance {mean:.2f}"
    return Shown("solved", message, "\n".join(lines), facts | {"bipartite": bipartite})


def _drawn_path(graph: Graph, nodes: list[Node]) -> str:
    if isinstance(graph, Cave):
        return graph.draw(nodes)
    if isinstance(graph, Tiles):
        slid = " ".join(str(after[before.index(0)]) for before, after in pairwise(nodes))
        return draw_boards({"start": nodes[0], "goal": nodes[-1]}) + "\n" + fill(f"Slide: {slid}")
    if isinstance(graph, Drawn):
        legs = [f"{town} -{graph.step_cost(town, onward)}-" for town, onward in pairwise(nodes)]
        return " ".join([*legs, nodes[-1]])
    return fill(" ".join(nodes))
