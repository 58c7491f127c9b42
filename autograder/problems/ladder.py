"""Word ladders."""

from collections.abc import Collection, Sequence
from typing import Any

from autograder.problems.base import Problem, plain_text


class Ladder(Problem):
    kind = "ladder"
    state_class = "WordLadderState"

    def __init__(self, start: str, goal: str, words: Collection[str] = ()) -> None:
        """`words` is the dictionary, which only the replay of a path needs."""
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

    def draw(self, path: Sequence[str] = ()) -> str:
        return f"The ladder from {self.start} to {self.goal}"

    def position(self, value: Any) -> str:
        return plain_text(value)

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        return state_class(position, self.goal, cost, use_heuristic)
