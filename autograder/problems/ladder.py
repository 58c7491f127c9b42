"""Word ladders."""

from collections.abc import Collection, Sequence
from functools import cache
from string import ascii_lowercase
from typing import Any

from autograder.problems.base import Problem, plain_text


class Ladder(Problem):
    kind = "ladder"
    state_class = "WordLadderState"

    def __init__(self, start: str, goal: str, words: Collection[str] = ()) -> None:
        """`words` is the dictionary, which only the rules of a move need."""
        self.start, self.goal, self.words = start, goal, words

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "start": self.start, "goal": self.goal}

    def step_cost(self, origin: str, target: str) -> float | None:
        if len(origin) != len(target) or target not in self.words:
            return None
        changes = sum(old != new for old, new in zip(origin, target, strict=True))
        return 1 if changes == 1 else None

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return path[-1] == self.goal

    def moves(self, identity: str) -> dict[str, float] | None:
        if not self.words:
            return None
        ends = ((identity[:at], identity[at + 1 :]) for at in range(len(identity)))
        changed = (start + letter + end for start, end in ends for letter in ascii_lowercase)
        return {word: 1 for word in changed if word != identity and word in self.words}

    def estimate(self, identity: str) -> float:
        return _edit_distance(identity, self.goal)

    def draw(self, path: Sequence[str] = ()) -> str:
        return f"The ladder from {self.start} to {self.goal}"

    def position(self, value: Any) -> str:
        return plain_text(value)

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        return state_class(position, self.goal, cost, use_heuristic)


@cache
def _edit_distance(first: str, second: str) -> int:
    if not first or not second:
        return len(first) + len(second)
    return min(
        _edit_distance(first[1:], second[1:]) + (first[0] != second[0]),
        _edit_distance(first[1:], second) + 1,
        _edit_distance(first, second[1:]) + 1,
    )
