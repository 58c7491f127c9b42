"""Word ladders."""

from collections.abc import Collection, Sequence
from functools import cache
from string import ascii_lowercase
from typing import Any

from autograder.problems.base import plain_text, with_arrows
from autograder.problems.islands import Islands
from autograder.problems.search_problem import SearchProblem


class Ladder(SearchProblem):
    """A position is a word. A move changes one letter, and must give a word of the dictionary."""

    kind = "ladder"
    state_class = "WordLadderState"
    has_unit_costs = has_replay_script = True
    may_repeat_neighbors = True  # No rule of the handout forbids it.

    def __init__(self, start: str, goal: str, words: Collection[str] = ()) -> None:
        """`words` is the dictionary, which only the rules of a move need."""
        super().__init__(f"{start} {goal}")
        self.words = words

    def read(self, text: str) -> str:
        start, _, self.goal = text.partition(" ")
        return start

    def use_utils(self, utils: Any) -> None:
        self.words = utils.english_words()

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "start": self.start, "goal": self.goal}

    def step_cost(self, origin: str, target: str) -> float | None:
        if len(origin) != len(target) or target not in self.words:
            return None
        changes = sum(old != new for old, new in zip(origin, target, strict=True))
        return 1 if changes == 1 else None

    def is_goal(self, identity: str) -> bool:
        return identity == self.goal

    def moves(self, identity: str) -> dict[str, float] | None:  # type: ignore[override]
        """None until it has its dictionary, which takes time to load."""
        if not self.words:
            return None
        ends = ((identity[:at], identity[at + 1 :]) for at in range(len(identity)))
        changed = (start + letter + end for start, end in ends for letter in ascii_lowercase)
        return {word: 1 for word in changed if word != identity and word in self.words}

    def estimate(self, identity: str) -> float:
        return _edit_distance(identity, self.goal)

    def draw(self, path: Sequence[str] = ()) -> str:
        return f"The ladder from {self.start} to {self.goal}"

    def draw_position(self, position: str) -> str:
        return ""  # A word needs no drawing.

    def draw_positions(self, positions: Sequence[str], captions: Sequence[str] = ()) -> str:
        return ""

    def draw_answer(self, path: Sequence[str]) -> str:
        return with_arrows(path)

    def why_unsolvable(self) -> str | None:
        islands = Islands(
            (word, f"{word[:index]}_{word[index + 1 :]}")
            for word in self.words
            if len(word) == len(self.start)
            for index in range(len(word))
        )
        if islands.name_of(self.start) == islands.name_of(self.goal):
            return None
        return f"no ladder of dictionary words joins '{self.start}' to '{self.goal}'"

    def position(self, value: Any) -> str:
        return plain_text(value)

    def arguments(self, position: str) -> tuple[Any, ...]:
        return position, self.goal


@cache
def _edit_distance(first: str, second: str) -> int:
    if not first or not second:
        return len(first) + len(second)
    return min(
        _edit_distance(first[1:], second[1:]) + (first[0] != second[0]),
        _edit_distance(first[1:], second) + 1,
        _edit_distance(first, second[1:]) + 1,
    )
