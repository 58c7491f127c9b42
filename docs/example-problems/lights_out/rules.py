"""Lights Out. A position is the rows of lights, 1 for on, with "/" between: "010/111/010"."""

from random import Random
from typing import Any

from autograder.api import SearchProblem


class LightsOut(SearchProblem):
    numeral = "X"
    title = "Lights Out"
    state_class = "LightsOutState"

    def read(self, text: str) -> str:
        rows = text.split()
        if len({len(row) for row in rows}) != 1 or set("".join(rows)) - {"0", "1"}:
            raise ValueError("a board is rows of 0 and 1, all of one length")
        self.height, self.width = len(rows), len(rows[0])
        return "/".join(rows)

    @staticmethod
    def random(rng: Random, size: int) -> str:
        """Pressing buttons of a dark board gives one that can be solved."""
        board = LightsOut("000 000 000" if size < 6 else "0000 0000 0000")
        position = board.start
        for _ in range(size):
            position = rng.choice(list(board.moves(position)))
        return position.replace("/", "\n")

    def moves(self, position: str) -> dict[str, float]:
        line = self.width + 1  # A row and its "/".
        buttons = [at for at, light in enumerate(position) if light != "/"]
        return {_flipped(position, {at - line, at - 1, at, at + 1, at + line}): 1 for at in buttons}

    def is_goal(self, position: str) -> bool:
        return "1" not in position

    def estimate(self, position: str) -> float:
        return -(-position.count("1") // 5)

    def explain_estimate(self, position: str) -> str:
        return f"Lights that are on: {position.count('1')}. One press puts out at most 5."

    def draw_position(self, position: str) -> str:
        return position.translate(str.maketrans("01/", ".#\n"))

    def position(self, value: Any) -> str:
        return "/".join("".join(str(int(light)) for light in row) for row in value)

    def arguments(self, position: str) -> tuple[Any, ...]:
        lights = tuple(tuple(map(int, row)) for row in position.split("/"))
        return lights, ((0,) * self.width,) * self.height


def _flipped(position: str, places: set[int]) -> str:
    other = {"0": "1", "1": "0", "/": "/"}
    return "".join(other[light] if at in places else light for at, light in enumerate(position))
