"""A search problem of a course's own, which `parts/<id>/rules.py` describes."""

import importlib
import re
from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise, takewhile
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from autograder.errors import KitError
from autograder.problems.base import Problem, side_by_side

_MOST_DRAWN = 24


class SearchProblem(Problem):
    """The rules of one problem for A*. docs/customising.md shows how to write them.

    They are stated on *positions*: short texts, one for each state that differs from the others.
    """

    kind = "own"
    numeral: ClassVar[str]
    title: ClassVar[str]
    state_class: ClassVar[str]
    is_known_solvable = False

    def __init__(self, text: str) -> None:
        self.text = text
        self.start = self.read(text)

    @abstractmethod
    def read(self, text: str) -> str:
        """Take in a problem, as a file holds it, and return its start. May raise ValueError."""

    @staticmethod
    @abstractmethod
    def random(rng: Random, size: int) -> str:
        """The text of a random problem. `size` is 1 or more, and a larger one is harder."""

    @abstractmethod
    def moves(self, position: str) -> dict[str, float]:
        """The positions that are one move away, in the handout's order, with each move's cost."""

    @abstractmethod
    def is_goal(self, position: str) -> bool: ...

    @abstractmethod
    def estimate(self, position: str) -> float:
        """The handout's h."""

    @abstractmethod
    def draw_position(self, position: str) -> str:
        """The position as a few lines of text."""

    @abstractmethod
    def arguments(self, position: str) -> tuple[Any, ...]:
        """The constructor's `state` and `goal`, then any that it takes after `use_heuristic`."""

    def draw_path(self, path: Sequence[str]) -> str:
        """A legal path from the start."""
        captions = ["start", *(f"move {number}" for number in range(1, len(path)))]
        more = f"\n... and {len(path) - _MOST_DRAWN:,} more" if len(path) > _MOST_DRAWN else ""
        return self.draw_positions(path[:_MOST_DRAWN], captions) + more

    # All the rest follows from those.

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "part": self.__module__.split(".")[-2], "text": self.text}

    def step_cost(self, origin: str, target: str) -> float | None:
        return self.moves(origin).get(target)

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return self.is_goal(path[-1])

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        state, goal, *more = self.arguments(position)
        return state_class(state, goal, cost, use_heuristic, *more)

    def draw(self, path: Sequence[str] = ()) -> str:
        if not path or path[0] != self.start:
            return self.draw_position(self.start)
        legal = takewhile(lambda step: self.step_cost(*step) is not None, pairwise(path))
        return self.draw_path([self.start, *(target for _, target in legal)])

    def draw_positions(self, positions: Sequence[str], captions: Sequence[str] = ()) -> str:
        try:
            drawings = [self.draw_position(position) for position in positions[:_MOST_DRAWN]]
        except Exception:  # A student's state may hold anything.
            return ""
        return side_by_side(drawings, captions)


def rules_of(part_id: str) -> type[SearchProblem]:
    """The class that a part's rules.py defines."""
    module = importlib.import_module(f"autograder.parts.{part_id}.rules")
    classes = (member for member in vars(module).values() if isinstance(member, type))
    own = [each for each in classes if each.__module__ == module.__name__]
    found = [each for each in own if issubclass(each, SearchProblem)]
    if len(found) != 1:
        raise KitError(f"{module.__file__}: must define one subclass of SearchProblem.")
    names = "numeral", "title", "state_class"
    lacking = [name for name in names if not isinstance(getattr(found[0], name, None), str)]
    if lacking := lacking + sorted(found[0].__abstractmethods__):
        raise KitError(f"{module.__file__}: {found[0].__name__} needs {', '.join(lacking)}.")
    return found[0]


def read_problems(rules: type[SearchProblem], file: Path, utils: Any) -> list[SearchProblem]:
    """The problems in a file, which has a blank line between two. `utils` is the provided one."""
    lines = [line.rstrip() for line in utils._read_text(file).splitlines()]
    problems = []
    for number, text in enumerate(re.findall(r"(?:.+\n)+", "\n".join(lines) + "\n"), 1):
        try:
            problems.append(rules(text.rstrip("\n")))
        except ValueError as error:
            raise KitError(f"{file}: problem {number}: {error}") from None
    if not problems:
        raise KitError(f"{file}: holds no problem.")
    return problems
