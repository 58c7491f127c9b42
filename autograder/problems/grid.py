"""Mazes. A position is a cell, written "(row, col)"."""

import importlib
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import combinations, compress
from typing import Any

from autograder.problems.base import Problem, steps_between, whole_number

Cell = tuple[int, int]
WALL, START, GOAL, TRAIL, HERE = "%", "P", ".", "o", "@"
_DIRECTIONS = (1, 0), (-1, 0), (0, 1), (0, -1)  # As in maze.py.


class GridProblem(Problem):
    def __init__(self, rows: Sequence[str]) -> None:
        self.rows = list(rows)
        self.start = str(self._find(START)[0])
        self.goals = tuple(self._find(GOAL))

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "rows": self.rows}

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """The cells that are not walls, by position."""
        return {str(cell): cell for cell in self._find(" " + START + GOAL)}

    @cached_property
    def maze(self) -> Any:
        """The provided `maze.Maze`. Only for a process that runs the student's code."""
        return importlib.import_module("maze").Maze.from_text("\n".join(self.rows))

    def step_cost(self, origin: str, target: str) -> float | None:
        if target not in self.cells:
            return None
        (row, col), (new_row, new_col) = self.cells[origin], self.cells[target]
        return 1 if {new_row - row, new_col - col} in ({0, 1}, {0, -1}) else None

    def moves(self, identity: str) -> dict[str, float]:
        row, col = self.cells[identity]
        beside = (str((row + down, col + right)) for down, right in _DIRECTIONS)
        return {position: 1 for position in beside if position in self.cells}

    def draw(self, path: Sequence[str] = ()) -> str:
        return self._draw({self.cells[step]: TRAIL for step in path if step in self.cells}, " ")

    def draw_position(self, position: str) -> str:
        if position not in self.cells:
            return ""
        marks = {self.cells[self.start]: " ", self.cells[position]: HERE}
        return self._draw(marks, " " + START + GOAL)

    def position(self, value: Any) -> str:
        row, col = value
        return f"({whole_number(row)}, {whole_number(col)})"

    def _find(self, marks: str) -> list[Cell]:
        return [
            (row, col)
            for row, line in enumerate(self.rows)
            for col, mark in enumerate(line)
            if mark in marks
        ]

    def _draw(self, marks: dict[Cell, str], over: str) -> str:
        canvas = [list(line) for line in self.rows]
        for (row, col), mark in marks.items():
            if canvas[row][col] in over:
                canvas[row][col] = mark
        return "\n".join("".join(line) for line in canvas)


class SingleGoalMaze(GridProblem):
    kind = "single_goal_maze"
    state_class = "SingleGoalGridState"

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return self.cells[path[-1]] in self.goals

    def estimate(self, identity: str) -> float:
        return steps_between(self.cells[identity], self.goals[0])

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        return state_class(_cell(position), self.goals, cost, use_heuristic, self.maze.neighbors)


class MultiGoalMaze(GridProblem):
    kind = "multi_goal_maze"
    state_class = "GridState"

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return all(str(goal) in path for goal in self.goals)

    def what_is_left(self, path: Sequence[str]) -> str:
        missed = [str(goal) for goal in self.goals if str(goal) not in path]
        return f"it never reaches the goal at {missed[0]}"

    def moves(self, identity: str) -> dict[str, float]:
        position, left = self.split(identity)
        cells = map(_cell, super().moves(position))
        return {self.identity_of(cell, left - {cell}): 1 for cell in cells}

    def estimate(self, identity: str) -> float:
        position, left = self.split(identity)
        gaps = (steps_between(_cell(position), goal) for goal in left)
        return min(gaps, default=0) + spanning_cost(left)

    def is_goal(self, identity: str) -> bool:
        return not self.split(identity)[1]

    def state_at(self, state_class: Any, identity: str, cost: float, use_heuristic: bool) -> Any:
        position, left = self.split(identity)
        arguments = _cell(position), tuple(sorted(left)), cost, use_heuristic
        return state_class(*arguments, self.maze.neighbors, self._mst_cache)

    @cached_property
    def _mst_cache(self) -> dict[Any, Any]:
        return {}

    def split(self, identity: str) -> tuple[str, frozenset[Cell]]:
        """The position, and the goals that are left."""
        position, _, digits = identity.rpartition(" ")
        return position, frozenset(compress(self.goals, map(int, digits)))

    def draw_state(self, position: str, goals_left: Sequence[str]) -> str:
        marks = dict.fromkeys([self.cells[self.start], *self.goals], " ")
        marks |= dict.fromkeys(map(_cell, goals_left), GOAL) | {_cell(position): HERE}
        return self._draw(marks, " " + START + GOAL)

    def identity(self, state: Any) -> str:
        return self.identity_of(state.state, state.goal)

    def identity_of(self, cell: Cell, goals_left: Iterable[Cell]) -> str:
        """The position, then a digit for each goal of the maze: 1 while it is left."""
        left = {self.position(goal) for goal in goals_left}
        return f"{self.position(cell)} {''.join('01'[str(goal) in left] for goal in self.goals)}"

    def new_state(
        self,
        state_class: Any,
        position: str,
        cost: float,
        use_heuristic: bool,
        goals: Iterable[str] | None = None,
    ) -> Any:
        left = self.goals if goals is None else tuple(map(_cell, goals))
        return state_class(_cell(position), left, cost, use_heuristic, self.maze.neighbors, {})


def _cell(position: str) -> Cell:
    row, col = position.strip("()").split(",")
    return int(row), int(col)


@cache
def spanning_cost(cells: frozenset[Cell]) -> int:
    """The length of their minimum spanning tree, by Kruskal's method."""
    trees, cost = {cell: {cell} for cell in cells}, 0
    for one, other in sorted(combinations(cells, 2), key=lambda pair: steps_between(*pair)):
        if other not in trees[one]:
            joined = trees[one] | trees[other]
            trees.update(dict.fromkeys(joined, joined))
            cost += steps_between(one, other)
    return cost
