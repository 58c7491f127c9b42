"""Several agents in one maze. A position is their cells in order, written "1,2 3,0"."""

from itertools import combinations, product
from random import Random
from typing import Any

from autograder.api import Cell, DesignedHeuristic, SearchProblem, whole_number, with_numbers

STARTS, GOALS = "ABC", "abc"
STEPS = (1, 0), (-1, 0), (0, 1), (0, -1)  # As in maze.py.


class ManyAgents(SearchProblem):
    numeral = "VII"
    title = "Mazes with many agents"
    state_class = "MultiAgentGridState"
    consistent_h = DesignedHeuristic("compute_heuristic_admissible")
    inadmissible_h = DesignedHeuristic(
        "compute_heuristic_inadmissible", keywords={"h_type": "inadmissible"}
    )

    def read(self, text: str) -> str:
        self.rows = text.split()
        marks = {(r, c): mark for r, row in enumerate(self.rows) for c, mark in enumerate(row)}
        letters = sorted(mark for mark in marks.values() if mark not in "%.")
        agents = len(letters) // 2
        if not agents or letters != [*STARTS[:agents], *GOALS[:agents]]:
            raise ValueError("a maze is made of % and . with the starts A, B, C and goals a, b, c")
        self.free = {cell for cell, mark in marks.items() if mark != "%"}
        places = {mark: cell for cell, mark in marks.items()}
        self.goal = self.position([places[letter] for letter in GOALS[:agents]])
        return self.position([places[letter] for letter in STARTS[:agents]])

    @staticmethod
    def random(rng: Random, size: int) -> str:
        agents = 3 if size == 2 and rng.random() < 0.5 else 2
        height, width = 2 + size // 2, 3 + (size + 1) // 2
        marks = rng.choices(".%", weights=(7, 1), k=height * width)
        # A wall with a gap at one end, so that an h which ignores walls is weak in every maze.
        wall = range(width // 2, height * width, width)
        for at in wall:
            marks[at] = "%"
        marks[rng.choice([wall[0], wall[-1]])] = "."
        places = [at for at in range(len(marks)) if at not in wall]
        letters = STARTS[:agents] + GOALS[:agents]
        for at, letter in zip(rng.sample(places, len(letters)), letters, strict=True):
            marks[at] = letter
        return "\n".join("".join(marks[at : at + width]) for at in range(0, len(marks), width))

    def beside(self, row: int, col: int) -> list[Cell]:
        around = ((row + down, col + right) for down, right in STEPS)
        return [cell for cell in around if cell in self.free]

    def moves(self, position: str) -> dict[str, float]:
        # A step is its two ends, in either direction, so two agents that swap take the same one.
        options = [
            [(to, {here, to}) for to in (here, *(f"{r},{c}" for r, c in self.beside(*cell(here))))]
            for here in position.split()
        ]
        targets = (
            " ".join(to for to, _ in steps)
            for steps in product(*options)
            if all(a[0] != b[0] and a[1] != b[1] for a, b in combinations(steps, 2))
        )
        return {target: 1 for target in targets if target != position}

    def is_goal(self, position: str) -> bool:
        return position == self.goal

    def estimate(self, position: str) -> float:
        """The h to beat. It knows only that a move is still needed."""
        return int(position != self.goal)

    def draw_position(self, position: str) -> str:
        marks = dict(zip(map(cell, self.goal.split()), GOALS, strict=False))
        marks |= dict(zip(map(cell, position.split()), STARTS, strict=False))
        rows = [
            "".join(marks.get((r, c), "." if (r, c) in self.free else "%") for c in range(len(row)))
            for r, row in enumerate(self.rows)
        ]
        return with_numbers(rows)

    def position(self, value: Any) -> str:
        return " ".join(f"{whole_number(row)},{whole_number(col)}" for row, col in value)

    def arguments(self, position: str) -> tuple[Any, ...]:
        state, goal = (tuple(map(cell, text.split())) for text in (position, self.goal))
        return state, goal, self.beside


def cell(text: str) -> Cell:
    row, col = text.split(",")
    return int(row), int(col)
