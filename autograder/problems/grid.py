"""Mazes. A position is a cell, written "(row, col)"."""

import copy
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import compress
from typing import Any

from autograder.mistake import Mistake
from autograder.problems.base import Cell, spanning_cost, steps_between, whole_number
from autograder.problems.course_data import provided
from autograder.problems.islands import Islands
from autograder.problems.maze_mistakes import (
    MANY_GOALS_ESTIMATES,
    MANY_GOALS_TESTS,
    ONE_GOAL_ESTIMATES,
    ONE_GOAL_TESTS,
    ROW_COL,
    Formula,
)
from autograder.problems.search_problem import MovesSeen, SearchProblem, WrongFormulas

WALL, START, GOAL, TRAIL, HERE = "%", "P", ".", "o", "@"
_LEGEND = {WALL: "wall", START: "start", GOAL: "goal", HERE: "this state", TRAIL: "path"}
_DIRECTIONS = (1, 0), (-1, 0), (0, 1), (0, -1)  # As in maze.py.


class GridProblem(SearchProblem):
    """What mazes with one goal and with many have in common."""

    kind = "maze"  # Any but "own".
    has_unit_costs = has_replay_script = True
    WALL, START, GOAL, TRAIL = WALL, START, GOAL, TRAIL  # For a part that draws or makes mazes.

    def __init__(self, rows: Sequence[str]) -> None:
        super().__init__("\n".join(rows))

    def read(self, text: str) -> str:
        self.rows = text.split("\n")
        self.goals = tuple(self._find(GOAL))
        return str(self._find(START)[0])

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "rows": self.rows}

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """The cells that are not walls, by position."""
        return {str(cell): cell for cell in self._find(" " + START + GOAL)}

    @cached_property
    def maze(self) -> Any:
        """The provided `maze.Maze`."""
        return provided("maze").Maze.from_text("\n".join(self.rows))

    def step_cost(self, origin: str, target: str) -> float | None:
        if target not in self.cells:
            return None
        (row, col), (new_row, new_col) = self.cells[origin], self.cells[target]
        is_beside = {new_row - row, new_col - col} in ({0, 1}, {0, -1})
        return self.move_cost(origin, target) if is_beside else None

    def moves(self, identity: str) -> dict[str, float]:
        targets = map(str, self.beside(self.cells[identity]))
        return {target: self.move_cost(identity, target) for target in targets}

    def beside(self, cell: Sequence[int]) -> list[Cell]:
        around = ((cell[0] + down, cell[1] + right) for down, right in _DIRECTIONS)
        return [near for near in around if near in self._free]

    @cached_property
    def _free(self) -> set[Cell]:
        return set(self.cells.values())

    def draw(self, path: Sequence[str] = ()) -> str:
        return self._draw({self.cells[step]: TRAIL for step in path if step in self.cells}, " ")

    def draw_trail(self, path: Sequence[str]) -> str:
        return f"Your path, marked {TRAIL}:\n{self.draw(path)}"

    def draw_positions(self, positions: Sequence[str], captions: Sequence[str] = ()) -> str:
        return ""  # A list of cells is easier to compare than a maze for each.

    def draw_position(self, position: str) -> str:
        if position not in self.cells:
            return ""
        marks = {self.cells[self.start]: " ", self.cells[position]: HERE}
        return self._draw(marks, " " + START + GOAL)

    def position(self, value: Any) -> str:
        row, col = value
        return f"({whole_number(row)}, {whole_number(col)})"

    def cells_to_reach(self, identity: str) -> list[Cell]:
        """The goals that this state's `.goal` holds."""
        return list(self.goals)

    def diagnose_moves(self, seen: Sequence[MovesSeen]) -> Mistake | None:
        """Are the cells turned round before the maze is asked for neighbours, after, or both?"""
        if any(moves.error for moves in seen) or all(moves.is_right for moves in seen):
            return None
        for before, after in (-1, 1), (1, -1), (-1, -1):
            turned = (self.beside(cell_of(moves.position)[::before]) for moves in seen)
            if all(
                set(moves.yours) == {str(cell[::after]) for cell in cells}
                for moves, cells in zip(seen, turned, strict=True)
            ):
                return ROW_COL
        return None

    def why_unsolvable(self) -> str | None:
        islands = Islands((cell, near) for cell in self._free for near in self.beside(cell))
        for goal in self.goals:
            if islands.name_of(goal) != islands.name_of(self.cells[self.start]):
                return f"the goal at {goal} is unreachable: walls separate it from the start"
        return None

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


def _on_states(table: Iterable[tuple[Mistake, Formula]]) -> WrongFormulas:
    """Formulas on a cell and its goals, as formulas on a state of a maze."""

    def apply(formula: Formula, maze: GridProblem, identity: str) -> float:
        return formula(cell_of(maze.position_of(identity)), maze.cells_to_reach(identity))

    return [(mistake, partial(apply, formula)) for mistake, formula in table]


class SingleGoalMaze(GridProblem):
    """A maze that is solved on its one goal."""

    kind = "single_goal_maze"
    state_class = "SingleGoalGridState"
    wrong_estimates = _on_states(ONE_GOAL_ESTIMATES)
    wrong_goal_tests = _on_states(ONE_GOAL_TESTS)

    @property
    def has_goal_in_tuple(self) -> bool:
        return bool(self.arguments(self.start)[1] == self.goals)

    def is_goal(self, identity: str) -> bool:
        return self.cells[identity] in self.goals

    def estimate(self, identity: str) -> float:
        return steps_between(self.cells[identity], self.goals[0])

    def explain_estimate(self, identity: str) -> str:
        rows, cols = (abs(a - b) for a, b in zip(self.cells[identity], self.goals[0], strict=True))
        return f"To the goal at {self.goals[0]}: rows {rows} + columns {cols}"

    def arguments(self, position: str) -> tuple[Any, ...]:
        return cell_of(position), self.goals, self.maze.neighbors


class MultiGoalMaze(GridProblem):
    """A maze that is solved once every goal has been reached. See `identity_of`."""

    kind = "multi_goal_maze"
    state_class = "GridState"
    wrong_estimates = _on_states(MANY_GOALS_ESTIMATES)
    wrong_goal_tests = _on_states(MANY_GOALS_TESTS)
    has_goals_left = is_checked_before_search = True
    _cache_to_hand_on: dict[Any, Any] | None = None  # Without one, a state gets an empty cache.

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
            left = digits if at is None else f"{digits[:at]}0{digits[at + 1 :]}"
            moves[f"{cell} {left}"] = self.move_cost(position, str(cell))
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
        return list(map(str, self.cells_to_reach(identity)))

    def cells_to_reach(self, identity: str) -> list[Cell]:
        return list(compress(self.goals, map("1".__eq__, identity.rpartition(" ")[2])))

    def locate(self, position: str, goals: Sequence[str]) -> tuple["MultiGoalMaze", str]:
        maze = self.with_goals(goals)
        return maze, maze.identity_of(maze.cells[position], maze.goals)

    def with_goals(self, goals: Iterable[str]) -> "MultiGoalMaze":
        """The same walls, with these goals in this order."""
        maze = copy.copy(self)
        maze.cells, maze.goals = self.cells, tuple(map(cell_of, goals))
        return maze

    def is_goal(self, identity: str) -> bool:
        return "1" not in identity.rpartition(" ")[2]

    def state_at(self, state_class: Any, identity: str, cost: float, use_heuristic: bool) -> Any:
        position, left = self.split(identity)
        maze = self._seeking(sorted(left))
        maze._cache_to_hand_on = self._mst_cache
        return maze.new_state(state_class, position, cost, use_heuristic)

    def _seeking(self, goals: Iterable[Cell]) -> "MultiGoalMaze":
        """A copy whose `arguments` are those of a state with only these goals left."""
        maze = copy.copy(self)
        maze.maze, maze.goals = self.maze, tuple(goals)
        return maze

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

    def arguments(self, position: str) -> tuple[Any, ...]:
        cache = {} if self._cache_to_hand_on is None else self._cache_to_hand_on
        return cell_of(position), self.goals, self.maze.neighbors, cache

    def new_sample(
        self,
        state_class: Any,
        position: str,
        goals: Sequence[str],
        cost: float,
        use_heuristic: bool,
    ) -> Any:
        maze = self._seeking(map(cell_of, goals))
        return maze.new_state(state_class, position, cost, use_heuristic)


def with_numbers(rows: Sequence[str]) -> str:
    """A grid with the number of each row beside it, and of each column written downwards above."""
    width, margin = max(map(len, rows)), len(str(len(rows) - 1))
    numbers = [str(col).rjust(len(str(width - 1))) for col in range(width)]
    lines = [f"{'':{margin}} {''.join(digits)}" for digits in zip(*numbers, strict=True)]
    return "\n".join([*lines, *(f"{row:{margin}} {line}" for row, line in enumerate(rows))])


def cell_of(position: str) -> Cell:
    row, col = position.strip("()").split(",")
    return int(row), int(col)
