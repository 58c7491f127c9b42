"""Small random graphs for the practice page and the quiz, and their drawings.

The states stand in columns, and an edge joins only two that stand next to each other. So no edge
crosses another or runs through a state, and every label has a place of its own.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from random import Random

from autograder.problems import Graph

START, GOAL = "S", "G"
Point = tuple[float, float]
Edges = Mapping[str, Mapping[str, float]]

_NAMES = "ABCDEF"
_HIGHEST_COST = 6
_RADIUS, _MARGIN, _COLUMN_GAP, _ROW_GAP = 20, 25, 104, 84
_GOAL_RADIUS = _RADIUS + 3


class DrawnGraph(Graph):
    """A graph with a place for each state. Neighbours come in alphabetical order."""

    def __init__(self, edges: Edges, h: Mapping[str, float], places: Mapping[str, Point]) -> None:
        routes = [f"{at} -{edges[at][to]}-> {to}" for at in edges for to in sorted(edges[at])]
        super().__init__(routes, START, [GOAL], h)
        self.places = places

    def svg(self, shows_h: bool = True) -> str:
        width, height = (max(axis) + _MARGIN for axis in zip(*self.places.values(), strict=True))
        shapes = [self._arrow(at, to) for at in self.edges for to in self.edges[at]]
        shapes += [self._state(name, shows_h) for name in self.places]
        return f'<svg class="graph" viewBox="0 0 {width:g} {height:g}">{"".join(shapes)}</svg>'

    def _arrow(self, origin: str, target: str) -> str:
        (x1, y1), (x2, y2) = self.places[origin], self.places[target]
        length = math.hypot(x2 - x1, y2 - y1)
        cos, sin = (x2 - x1) / length, (y2 - y1) / length

        def at(along: float, aside: float = 0) -> str:
            return f"{x1 + along * cos - aside * sin:.1f},{y1 + along * sin + aside * cos:.1f}"

        tip = length - (_GOAL_RADIUS if target == GOAL else _RADIUS) - 1
        neck, cost = tip - 9, self.edges[origin][target]
        middle = (_RADIUS + neck) / 2  # The line has a gap here, for the cost.
        return (
            f'<g class="arrow" role="img" aria-label="{origin} to {target} costs {cost}">'
            f'<path d="M{at(_RADIUS)} L{at(middle - 8)} M{at(middle + 8)} L{at(neck)}"/>'
            f'<polygon points="{at(tip)} {at(neck, 4)} {at(neck, -4)}"/>'
            f'<text transform="translate({at(middle)})">{cost}</text></g>'
        )

    def _state(self, name: str, shows_h: bool) -> str:
        x, y = self.places[name]
        rings = [_GOAL_RADIUS, _RADIUS] if name == GOAL else [_RADIUS]
        inside = "".join(f'<circle r="{radius}"/>' for radius in rings)
        if shows_h:
            inside += f'<text y="-8">{name}</text><text class="h" y="7">h={self.h[name]}</text>'
        else:
            inside += f"<text>{name}</text>"
        return (
            f'<g class="node" data-choice="{name}" transform="translate({x:g},{y:g})">{inside}</g>'
        )


def random_graph(
    random: Random, columns: Sequence[int] = (1, 3, 3, 1), edge_count: int = 13
) -> DrawnGraph:
    """It has no cycle, every state is on a route from S to G, and h is consistent.

    `columns` says how many states stand in each.
    """
    inner = random.sample(_NAMES[: sum(columns) - 2], sum(columns) - 2)
    names = iter([START, *inner, GOAL])
    grid = [[next(names) for _ in range(size)] for size in columns]
    while True:
        pairs = random.sample(_possible_edges(grid, random), edge_count)
        origins, targets = map(set, zip(*pairs, strict=True))
        if origins == {START, *inner} and targets == {*inner, GOAL}:
            break
    edges: dict[str, dict[str, float]] = {}
    for origin, target in sorted(pairs):
        edges.setdefault(origin, {})[target] = random.randint(1, _HIGHEST_COST)
    places = {
        name: (
            _MARGIN + _COLUMN_GAP * across,
            _MARGIN + _ROW_GAP * (down + (max(columns) - len(column)) / 2),
        )
        for across, column in enumerate(grid)
        for down, name in enumerate(column)
    }
    return DrawnGraph(edges, consistent_h(edges, lambda: random.randint(0, 3)), places)


def consistent_h(edges: Edges, shortfall: Callable[[], int]) -> dict[str, float]:
    """Each h is `shortfall()` below the most that it may be. With 0, h is the true cost to G."""
    h: dict[str, float] = {GOAL: 0}
    for name in TopologicalSorter(edges).static_order():
        if name != GOAL:
            most = min(cost + h[target] for target, cost in edges[name].items())
            h[name] = max(1, most - shortfall())
    return h


def _possible_edges(grid: list[list[str]], random: Random) -> list[tuple[str, str]]:
    """Edges lead to the right, up or down. Of two diagonals that would cross, one is offered."""
    pairs = []
    for column in grid:
        for upper, lower in pairwise(column):
            pairs.append(random.choice([(upper, lower), (lower, upper)]))
    for left, right in pairwise(grid):
        if len(left) == 1 or len(right) == 1:
            pairs += [(origin, target) for origin in left for target in right]
            continue
        pairs += zip(left, right, strict=True)
        for row in range(len(left) - 1):
            pairs.append(random.choice([(left[row], right[row + 1]), (left[row + 1], right[row])]))
    return pairs
