"""Mazes with terrain costs and diagonal moves. A position is a cell, written "(row, col)"."""

from collections.abc import Sequence
from random import Random
from typing import Any

from autograder.api import Mistake, MovesSeen, SearchProblem, cell_of, whole_number, with_numbers

COSTS = {"S": 1, "G": 1, ".": 1, ":": 2, "~": 5, "%": 0}  # A wall has 0.
# A cell is the point col + row * 1j, so a step is a sum, and abs() is its length.
STEPS = -1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j  # Clockwise from up.

MANHATTAN = Mistake("h_without_diagonals", "h counts a diagonal as two straight moves.")
ONLY_STRAIGHT = Mistake("no_diagonal_moves", "the four diagonal moves are never made.")


class Terrain(SearchProblem):
    numeral = "XI"
    title = "Mazes with terrain"
    state_class = "TerrainState"
    wrong_estimates = ((MANHATTAN, lambda maze, position: sum(maze.sides(position))),)

    def read(self, text: str) -> str:
        self.rows = text.split()
        if len({len(row) for row in self.rows}) != 1 or set("".join(self.rows)) - set(COSTS):
            raise ValueError(f"a maze is rows of one length, made of {' '.join(COSTS)}")
        if (text.count("S"), text.count("G")) != (1, 1):
            raise ValueError("a maze needs one S and one G")
        marks = {(r, c): mark for r, row in enumerate(self.rows) for c, mark in enumerate(row)}
        self.points = {str((r, c)): complex(c, r) for r, c in marks}
        self.ground = {self.points[str(at)]: (str(at), COSTS[mark]) for at, mark in marks.items()}
        start, self.goal = (str(at) for end in "SG" for at in marks if marks[at] == end)
        return start

    @staticmethod
    def random(rng: Random, size: int) -> str:
        height, width = size + 2, size + 4
        marks = rng.choices(".:~%", weights=(10, 3, 3, 4), k=height * width)
        start, goal = rng.sample(range(len(marks)), 2)
        marks[start], marks[goal] = "S", "G"
        return "\n".join("".join(marks[at : at + width]) for at in range(0, len(marks), width))

    def moves(self, position: str) -> dict[str, float]:
        here = self.points[position]
        around = ((*self.ground.get(here + step, ("", 0)), step) for step in STEPS)
        return {target: cost * abs(step) for target, cost, step in around if cost}

    def is_goal(self, position: str) -> bool:
        return position == self.goal

    def estimate(self, position: str) -> float:
        sides = self.sides(position)
        return sum(sides) - (2 - abs(1 + 1j)) * min(sides)

    def sides(self, position: str) -> tuple[float, float]:
        gap = self.points[self.goal] - self.points[position]
        return abs(gap.real), abs(gap.imag)

    def diagnose_moves(self, seen: Sequence[MovesSeen]) -> Mistake | None:
        for moves in seen:
            here = self.points[moves.position]
            if set(moves.yours) != {to for to in moves.right if abs(self.points[to] - here) == 1}:
                return None
        return ONLY_STRAIGHT

    def draw_position(self, position: str) -> str:
        return self._marked([position], "@")

    def draw_path(self, path: Sequence[str]) -> str:
        return self._marked(path[1:-1], "o")

    def _marked(self, path: Sequence[str], mark: str) -> str:
        rows = [
            "".join(mark if str((r, c)) in path else ground for c, ground in enumerate(row))
            for r, row in enumerate(self.rows)
        ]
        return with_numbers(rows)

    def position(self, value: Any) -> str:
        row, col = value
        return str((whole_number(row), whole_number(col)))

    def arguments(self, position: str) -> tuple[Any, ...]:
        terrain = tuple(tuple(COSTS[mark] for mark in row) for row in self.rows)
        return cell_of(position), cell_of(self.goal), terrain
