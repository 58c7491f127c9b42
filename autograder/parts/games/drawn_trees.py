"""Small random game trees for the practice page and the quiz, and their drawings.

A tree is grown from the top, with each state's value chosen before those of its children. So the
values are known without a search, which students could copy.
"""

from dataclasses import dataclass
from random import Random
from typing import Any

Shape = list[Any]  # The shapes of a state's children. A leaf has none.

_NUMBERS = range(1, 31)
_LEAF_GAP, _LEVEL_GAP, _MARGIN, _LABELS_WIDTH = 31, 36, 16, 30


@dataclass(frozen=True)
class Position:
    value: int
    level: int  # MAX moves at the top, which is level 0.
    children: list["Position"]

    @property
    def is_max(self) -> bool:
        return self.level % 2 == 0

    @property
    def leaves(self) -> list["Position"]:
        return [leaf for child in self.children for leaf in child.leaves] or [self]


def random_tree(random: Random, shape: Shape) -> Position:
    """No two leaves are equal. So a leaf is known by its number, and no cut rests on equality."""
    used = {0}

    def worse_than(value: int, level: int) -> int:
        while value in used:
            value += random.randint(1, 1000) * (-1 if level % 2 == 0 else 1)
        used.add(value)
        return value

    def grow(shape: Shape, level: int, value: int) -> Position:
        best = random.randrange(len(shape)) if shape else None
        children = [
            grow(below, level + 1, value if move == best else worse_than(value, level))
            for move, below in enumerate(shape)
        ]
        return Position(value, level, children)

    def renumbered(position: Position) -> Position:
        children = [renumbered(child) for child in position.children]
        return Position(small[position.value], position.level, children)

    tree = grow(shape, 0, 0)
    # Only the order of the values matters, so small numbers in the same order take their place.
    small = dict(zip(sorted(used), sorted(random.sample(_NUMBERS, len(used))), strict=True))
    return renumbered(tree)


def tree_svg(tree: Position) -> str:
    """Each leaf has a column of its own, and a state stands above the middle of its children."""
    leaves = tree.leaves
    branches: list[str] = []
    states: list[str] = []

    def place(position: Position) -> str:
        below = position.children
        x, y = column_of(position), _MARGIN + _LEVEL_GAP * position.level
        branches.extend(f'<path class="branch" d="M{x:g},{y} L{place(child)}"/>' for child in below)
        if below:
            corners = "0,-10 10,7 -10,7" if position.is_max else "0,10 10,-7 -10,-7"
            choice, inside = "", f'<polygon points="{corners}"/>'
        else:
            choice = f' data-choice="{position.value}"'
            inside = f'<rect x="-13" y="-13" width="26" height="26"/><text>{position.value}</text>'
        states.append(f'<g class="node"{choice} transform="translate({x:g},{y})">{inside}</g>')
        return f"{x:g},{y}"

    def column_of(position: Position) -> float:
        if position.children:
            return (column_of(position.children[0]) + column_of(position.children[-1])) / 2
        return _LABELS_WIDTH + _MARGIN + _LEAF_GAP * leaves.index(position)

    place(tree)
    depth = max(leaf.level for leaf in leaves)
    labels = [
        f'<text class="player" y="{_MARGIN + _LEVEL_GAP * level}">{player}</text>'
        for level, player in zip(range(depth), ["MAX", "MIN"] * depth, strict=False)
    ]
    size = f"{column_of(leaves[-1]) + _MARGIN:g} {2 * _MARGIN + _LEVEL_GAP * depth}"
    return f'<svg class="tree" viewBox="0 0 {size}">{"".join(branches + states + labels)}</svg>'
