"""What every kind of problem can do.

A *position* is where a state stands, as text: "head", "724506831", "(1, 2)". A path is a list of
positions, so that judging never touches an object that a student made.

An *identity* is the text that two states share exactly when they are equal. It is the position,
except in a maze with many goals, where it also says which goals are left.
"""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, pairwise, zip_longest
from operator import sub
from typing import Any, ClassVar

from autograder.problems.designed import DesignedHeuristic

Cell = tuple[int, int]  # A row and a column.
_LINE_WIDTH = 80
LONGEST_LISTED = 200  # Of the positions on a path that main.py prints.


class PathRules(ABC):
    """What makes a path legal, and what it costs."""

    start: Any

    @abstractmethod
    def step_cost(self, origin: Any, target: Any, /) -> float | None:
        """What it costs to move from a legal position to `target`; None if that is no move."""

    @abstractmethod
    def is_solved_by(self, path: Sequence[Any]) -> bool:
        """Has a legal path done all that the problem asks?"""

    def path_fault(self, path: Sequence[Any]) -> str | None:
        """Why a path that is not empty is no solution, in words; None if it is one."""
        if path[0] != self.start:
            return f"it begins at {path[0]}, not at the start, {self.start}"
        for number, (origin, target) in enumerate(pairwise(path), 1):
            if self.step_cost(origin, target) is None:
                return f"step {number}, from {origin} to {target}, is not a legal move"
        return None if self.is_solved_by(path) else self.what_is_left(path)

    def what_is_left(self, path: Sequence[Any]) -> str:
        return f"it ends at {path[-1]}, which is not the goal"

    def path_cost(self, path: Sequence[Any]) -> float:
        """The cost of a legal path."""
        return sum(self.step_cost(origin, target) or 0 for origin, target in pairwise(path))


class Problem(PathRules):
    """What a search can be run on: one of the grader's graphs, or a `SearchProblem`."""

    kind: ClassVar[str]
    state_class: ClassVar[str | None]  # Its class in state.py; None if the grader brings its own.
    start: str

    # Students design these. With the first, `estimate` is the h to beat, and not the handout's.
    consistent_h: ClassVar[DesignedHeuristic | None] = None
    inadmissible_h: ClassVar[DesignedHeuristic | None] = None

    @classmethod
    def designed_heuristics(cls) -> list[DesignedHeuristic]:
        return [each for each in (cls.consistent_h, cls.inadmissible_h) if each]

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """`kind` and the constructor's arguments."""

    @abstractmethod
    def draw(self, path: Sequence[str] = ()) -> str:
        """The problem in ASCII, with the path on it where that helps."""

    @abstractmethod
    def position(self, value: Any) -> str:
        """The position that a state's `.state` stands for. May raise if it stands for none."""

    @abstractmethod
    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        """Call the constructor. Only for a process that runs the student's code."""

    def use_utils(self, utils: Any) -> None:
        """Take from the provided utils.py whatever the rules need and `to_json` leaves out."""

    def start_state(self, state_class: Any, use_heuristic: bool = True) -> Any:
        return self.new_state(state_class, self.start, 0, use_heuristic)

    def identity(self, state: Any) -> str:
        """Text that two states share exactly when they should be equal."""
        return self.position(state.state)

    # The handout's rules, on identities. A kind that cannot state one gives None.

    @property
    def start_identity(self) -> str:
        return self.start

    def moves(self, identity: str) -> dict[str, float] | None:
        """The states that are one move away, in the handout's order, with what each move costs."""
        return None

    def estimate(self, identity: str) -> float | None:
        """The handout's h."""
        return None

    def is_goal(self, identity: str) -> bool:
        return self.is_solved_by([identity])

    def state_at(self, state_class: Any, identity: str, cost: float, use_heuristic: bool) -> Any:
        """The inverse of `identity`."""
        return self.new_state(state_class, identity, cost, use_heuristic)

    def position_of(self, identity: str) -> str:
        return identity

    def goals_left(self, identity: str) -> list[str]:
        """Only for a kind whose states differ in more than their position."""
        return []

    def name_move(self, origin: str, target: str) -> str:
        """As the handout calls it. `target` may be anything that a student's state holds."""
        return target

    # For messages. Each is empty where it would add nothing.

    def draw_trail(self, path: Sequence[str]) -> str:
        """A student's wrong path, marked on the problem, under a line that says so."""
        return ""

    def draw_position(self, position: str) -> str:
        """One position, drawn."""
        return ""

    def draw_state(self, identity: str) -> str:
        return self.draw_position(identity)

    def draw_positions(self, positions: Sequence[str], captions: Sequence[str] = ()) -> str:
        """Several positions, side by side."""
        return ""

    def explain_estimate(self, identity: str) -> str:
        """How the handout's h comes about."""
        return ""

    def replay_stage(self, identities: Sequence[str]) -> dict[str, Any]:
        """What the replay page needs to draw the problem, and these states of it."""
        return self.to_json()


def side_by_side(drawings: Sequence[str], captions: Sequence[str] = (), in_a_row: int = 0) -> str:
    """Each under its caption, and by default with as many in a row as fit on a line."""
    blocks = [[*captions[at : at + 1], *text.splitlines()] for at, text in enumerate(drawings)]
    width = max((len(line) for block in blocks for line in block), default=0) + 4
    in_a_row = in_a_row or max(_LINE_WIDTH // width, 1)
    rows = (
        zip_longest(*blocks[first : first + in_a_row], fillvalue="")
        for first in range(0, len(blocks), in_a_row)
    )
    return "\n\n".join(
        "\n".join("".join(text.ljust(width) for text in line).rstrip() for line in row)
        for row in rows
    )


def with_arrows(path: Sequence[str]) -> str:
    """A path as lines of text."""
    listed = " -> ".join(path[:LONGEST_LISTED])
    return textwrap.fill(listed, _LINE_WIDTH - 4, break_on_hyphens=False) + and_more(path)


def and_more(path: Sequence[str], shown: int = LONGEST_LISTED) -> str:
    """The last line for a path that is too long to show whole."""
    if len(path) <= shown:
        return ""
    return f"\n... and {len(path) - shown:,} more"


def plain_text(value: Any) -> str:
    """The characters of a string, without whatever a subclass has overridden."""
    return str.__str__(value)


def whole_number(value: Any) -> int:
    """An int of Python's or numpy's, or a float that is one."""
    if type(value) is int:  # Nearly always so, and a trace asks this of every tile.
        return value
    number = int(value)
    if number != float(value):
        raise ValueError(f"{value} is not a whole number")
    return number


def steps_between(first: Sequence[float], second: Sequence[float]) -> float:
    """The Manhattan distance, which the handout spells out."""
    steps: float = sum(map(abs, map(sub, first, second)))
    return steps


@cache
def spanning_cost(
    cells: frozenset[Cell], distance: Callable[[Cell, Cell], float] = steps_between
) -> float:
    """The length of their minimum spanning tree, by Kruskal's method."""
    trees = {cell: {cell} for cell in cells}
    cost: float = 0
    for one, other in sorted(combinations(cells, 2), key=lambda pair: distance(*pair)):
        if other not in trees[one]:
            joined = trees[one] | trees[other]
            trees.update(dict.fromkeys(joined, joined))
            cost += distance(one, other)
    return cost
