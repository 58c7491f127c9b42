"""Mazes. A position is a cell, written "(row, col)"."""

import copy
import importlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import combinations, compress
from typing import Any

from autograder.problems.base import Problem, steps_between, whole_number

Cell = tuple[int, int]
WALL, START, GOAL, TRAIL, HERE = "%", "P", ".", "o", "@"
_LEGEND = {WALL: "wall", START: "start", GOAL: "goal", HERE: "this state", TRAIL: "path"}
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
        return dict.fromkeys(map(str, self.beside(self.cells[identity])), 1)

    def beside(self, cell: Sequence[int]) -> list[Cell]:
        around = ((cell[0] + down, cell[1] + right) for down, right in _DIRECTIONS)
        return [near for near in around if near in self._free]

    @cached_property
    def _free(self) -> set[Cell]:
        return set(self.cells.values())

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
        rows = ["".join(line) for line in canvas]
        legend = (f"{mark} {name}" for mark, name in _LEGEND.items() if mark in "".join(rows))
        return f"{with_numbers(rows)}\n{'   '.join(legend)}"


class SingleGoalMaze(GridProblem):
    kind = "single_goal_maze"
    state_class = "SingleGoalGridState"

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return self.cells[path[-1]] in self.goals

    def estimate(self, identity: str) -> float:
        return steps_between(self.cells[identity], self.goals[0])

    def explain_estimate(self, identity: str) -> str:
        rows, cols = (abs(a - b) for a, b in zip(self.cells[identity], self.goals[0], strict=True))
        return f"To the goal at {self.goals[0]}: rows {rows} + columns {cols}"

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        return state_class(cell_of(position), self.goals, cost, use_heuristic, self.maze.neighbors)


class MultiGoalMaze(GridProblem):
    kind = "multi_goal_maze"
    state_class = "GridState"

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return all(str(goal) in path for goal in self.goals)

    def what_is_left(self, path: Sequence[str]) -> str:
        missed = [str(goal) for goal in self.goals if str(goal) not in path]
        return f"it never reaches the goal at {missed[0]}"

    def moves(self, identity: str) -> dict[str, float]:
        position, _, digits = identity.rpartition(" ")
        moves: dict[str, float] = {}
        for cell in self.beside(self.cells[position]):
            at = self.goals.index(cell) if cell in self.goals else None
            moves[f"{cell} {digits if at is None else f'{digits[:at]}0{digits[at + 1 :]}'}"] = 1
        return moves

    def estimate(self, identity: str) -> float:
        position, left = self.split(identity)
        cell = cell_of(position)
        return min((steps_between(cell, goal) for goal in left), default=0) + spanning_cost(left)

    def explain_estimate(self, identity: str) -> str:
        position, left = self.split(identity)
        if not left:
            return ""
        gap, nearest = min((steps_between(cell_of(position), goal), goal) for goal in left)
        tree = spanning_cost(left)
        return f"To the nearest goal, {nearest}: {gap:g}. The MST of the goals left: {tree:g}."

    @property
    def start_identity(self) -> str:
        return f"{self.start} {'1' * len(self.goals)}"

    def position_of(self, identity: str) -> str:
        return identity.rpartition(" ")[0]

    def goals_left(self, identity: str) -> list[str]:
        return list(map(str, compress(self.goals, map("1".__eq__, identity.rpartition(" ")[2]))))

    def with_goals(self, goals: Iterable[str]) -> "MultiGoalMaze":
        """The same walls, with these goals in this order."""
        maze = copy.copy(self)
        maze.cells, maze.goals = self.cells, tuple(map(cell_of, goals))
        return maze

    def is_goal(self, identity: str) -> bool:
        return "1" not in identity.rpartition(" ")[2]

    def state_at(self, state_class: Any, identity: str, cost: float, use_heuristic: bool) -> Any:
        position, left = self.split(identity)
        arguments = cell_of(position), tuple(sorted(left)), cost, use_heuristic
        return state_class(*arguments, self.maze.neighbors, self._mst_cache)

    @cached_property
    def _mst_cache(self) -> dict[Any, Any]:
        return {}

    def split(self, identity: str) -> tuple[str, frozenset[Cell]]:
        """The position, and the goals that are left."""
        position, _, digits = identity.rpartition(" ")
        return position, frozenset(compress(self.goals, map(int, digits)))

    def draw_state(self, identity: str) -> str:
        position, left = self.split(identity)
        marks = dict.fromkeys(self._find(START + GOAL), " ")
        marks |= dict.fromkeys(left, GOAL) | {cell_of(position): HERE}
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
        left = self.goals if goals is None else tuple(map(cell_of, goals))
        return state_class(cell_of(position), left, cost, use_heuristic, self.maze.neighbors, {})


def with_numbers(rows: Sequence[str]) -> str:
    """A grid with the number of each row beside it, and of each column written downwards above."""
    width, margin = max(map(len, rows)), len(str(len(rows) - 1))
    numbers = [str(col).rjust(len(str(width - 1))) for col in range(width)]
    lines = [f"{'':{margin}} {''.join(digits)}" for digits in zip(*numbers, strict=True)]
    return "\n".join([*lines, *(f"{row:{margin}} {line}" for row, line in enumerate(rows))])


def cell_of(position: str) -> Cell:
    row, col = position.strip("()").split(",")
    return int(row), int(col)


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
