"""The rules of a problem that students write a state class for: the kit's, or a course's own."""

import re
import sys
from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from pathlib import Path
from random import Random
from typing import Any, ClassVar, NamedTuple

from autograder.errors import KitError
from autograder.mistake import Mistake
from autograder.problems.base import Problem, and_more, side_by_side

OWN = "own"  # The kind of every problem that a course's rules.py describes.
_MOST_DRAWN = 24
_MOST_IN_REPLAY = 5000  # Later states are shown by their positions.
_OWN_PROBLEMS: dict[str, type["SearchProblem"]] = {}  # By the id of their part.
_CHANGED: dict[type["SearchProblem"], type["SearchProblem"]] = {}  # By the kit's class.
# What the kit's problems say that holds only for their own version of a method.
_RESTS_ON = {
    "moves": ("step_cost", "diagnose_moves", "why_unsolvable", "is_checked_before_search"),
    "is_goal": ("wrong_goal_tests", "why_unsolvable", "is_checked_before_search"),
    "estimate": ("wrong_estimates", "explain_estimate"),
}

# Each mistake, with a function of the problem and a position that gives what the mistake would.
# One mistake may come in several forms. The first form that fits every sample is named.
WrongFormulas = Sequence[tuple[Mistake, Callable[[Any, str], float]]]


class MovesSeen(NamedTuple):
    """What a student's get_neighbors gave at one position, beside what it should give."""

    position: str
    yours: list[str]  # In the order of their creation. They need not be legal positions.
    right: list[str]  # In the handout's order.
    error: str  # The type of the exception that it raised, if it raised one.

    @property
    def is_right(self) -> bool:
        """Are these the right moves, in any order?"""
        return not self.error and sorted(self.yours) == sorted(self.right)


class SearchProblem(Problem):
    """The rules of one problem for A*. docs/customising.md shows how to write them.

    They are stated on *positions*: short texts, one for each state that differs from the others.
    """

    kind = OWN
    state_class: ClassVar[str]
    # For a part that is made from its rules.py alone.
    numeral: ClassVar[str]
    title: ClassVar[str]
    data: ClassVar[Sequence[str]] = ()  # The files or folders under data/ that the rules read.

    # States that the visible tests must ask about: a problem's text for its start, or the text
    # and a position.
    samples: ClassVar[Sequence[str | tuple[str, str]]] = ()

    # Mistakes that only this problem has. The state checks know those that all problems share.
    wrong_estimates: ClassVar[WrongFormulas] = ()
    wrong_goal_tests: ClassVar[WrongFormulas] = ()

    # Ways in which one of the kit's problems differs from the usual.
    has_goals_left: ClassVar[bool] = False  # A state's `.goal` holds the goals still to reach.
    has_unit_costs: ClassVar[bool] = False  # So a path's cost needs no mention.
    has_replay_script: ClassVar[bool] = False  # The replay page draws it from `to_json`.
    may_repeat_neighbors: ClassVar[bool] = False  # Twice in the list, or the state itself.
    # main.py asks `why_unsolvable` first, as a search would take long to run out of states.
    is_checked_before_search: ClassVar[bool] = False

    is_known_solvable = False  # It is from a golden file.

    def __init_subclass__(cls) -> None:
        """Note a course's class, so that a golden case can be read back as one of it."""
        super().__init_subclass__()
        if cls.__module__.endswith(".parts.rules") and (original := cls.original()):
            cls._take_place_of(original)
        elif cls.kind == OWN and cls.__module__.endswith(".rules"):
            _OWN_PROBLEMS[_part_id(cls)] = cls

    def __new__(cls, *arguments: Any, **named: Any) -> Any:
        """Where a course has changed one of the kit's problems, every instance is the course's."""
        return super().__new__(cls.in_force())

    @classmethod
    def in_force(cls) -> type["SearchProblem"]:
        """The course's subclass in parts/rules.py, or else this class."""
        return _CHANGED.get(cls, cls)

    @classmethod
    def original(cls) -> type["SearchProblem"] | None:
        """The kit's problem that this class is, or builds on."""
        kits = (base for base in cls.__mro__ if base.__module__.startswith(f"{__package__}."))
        return next((base for base in kits if "state_class" in vars(base)), None)

    @classmethod
    def changes(cls, *names: str) -> bool:
        """Has a course overridden any of these members of the kit's problem?"""
        original = cls.original()
        return bool(original) and any(getattr(cls, n) != getattr(original, n) for n in names)

    @classmethod
    def _take_place_of(cls, original: type["SearchProblem"]) -> None:
        if not issubclass(cls, rival := original.in_force()):
            raise ValueError(f"{rival.__name__} already changes {original.__name__}")
        if cls.samples:
            raise ValueError(
                f"{cls.__name__} cannot have `samples`, since the kit chooses the states of its "
                "own problems. To ask about another state, add a test that calls state_of"
            )
        for name in filter(cls.changes, _RESTS_ON):
            for member in _RESTS_ON[name]:
                if not cls.changes(member):
                    setattr(cls, member, getattr(SearchProblem, member))
        if cls.changes("moves", "move_cost"):
            cls.has_unit_costs = False
        _CHANGED[original] = cls

    def __init__(self, text: str) -> None:
        self.text = text
        self.start = self.read(text)

    @abstractmethod
    def read(self, text: str) -> str:
        """Take in a problem, as a file holds it, and return its start. May raise ValueError."""

    @staticmethod
    def random(rng: Random, size: int) -> str:
        """The text of a random problem. `size` is 1 or more, and a larger one is harder.

        A part needs it unless it makes its cases in its own staff/cases.py, as the kit's do.
        """
        raise NotImplementedError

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

    def move_cost(self, origin: str, target: str) -> float:
        """What a legal move between two positions costs, in one of the kit's problems."""
        return 1

    @property
    def has_goal_in_tuple(self) -> bool:
        """Is `.goal` a tuple round the one goal?"""
        return False

    def draw_path(self, path: Sequence[str]) -> str:
        """A legal path from the start."""
        captions = ["start", *(f"move {number}" for number in range(1, len(path)))]
        return self.draw_positions(path[:_MOST_DRAWN], captions) + and_more(path, _MOST_DRAWN)

    def diagnose_moves(self, seen: Sequence[MovesSeen]) -> Mistake | None:
        """A mistake in get_neighbors that only this problem has, if it fits all that was seen.

        If every one of them `is_right`, it is the order of the moves that is wrong.
        """
        return None

    def why_unsolvable(self) -> str | None:
        """Why there is no solution, in words; None if there is one. It must not search."""
        if self.is_known_solvable:
            return None
        return "your search found none, and main.py cannot check that for this kind of problem"

    # All the rest follows from those.

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "part": _part_id(type(self)), "text": self.text}

    def step_cost(self, origin: str, target: str) -> float | None:
        if not self.has_goals_left:
            return self.moves(origin).get(target)
        rules, identity = self.locate(origin, ())
        return {rules.position_of(to): cost for to, cost in rules.moves(identity).items()}.get(
            target
        )

    def is_solved_by(self, path: Sequence[str]) -> bool:
        return self.is_goal(path[-1])

    def new_state(self, state_class: Any, position: str, cost: float, use_heuristic: bool) -> Any:
        state, goal, *more = self.arguments(position)
        return state_class(state, goal, cost, use_heuristic, *more)

    def locate(self, position: str, goals: Sequence[str]) -> tuple["SearchProblem", str]:
        """The rules and the identity of a sample state. It has `goals` only if `has_goals_left`."""
        return self, position

    def new_sample(
        self,
        state_class: Any,
        position: str,
        goals: Sequence[str],
        cost: float,
        use_heuristic: bool,
    ) -> Any:
        """Like `new_state`, for a sample state."""
        return self.new_state(state_class, position, cost, use_heuristic)

    def replay_stage(self, identities: Sequence[str]) -> dict[str, Any]:
        if self.has_replay_script:
            return self.to_json()
        drawings = {at: self.draw_positions([at]) for at in identities[:_MOST_IN_REPLAY]}
        return self.to_json() | {"drawings": drawings}

    def draw_answer(self, path: Sequence[str]) -> str:
        """What main.py prints for the path that a search returned, legal or not."""
        return self.draw(path)

    def draw(self, path: Sequence[str] = ()) -> str:
        if not path or path[0] != self.start:
            return self.draw_position(self.start)
        # The rules need not be able to draw what follows an illegal move.
        legal = takewhile(lambda step: self.step_cost(*step) is not None, pairwise(path))
        return self.draw_path([self.start, *(target for _, target in legal)])

    def draw_positions(self, positions: Sequence[str], captions: Sequence[str] = ()) -> str:
        try:
            drawings = [self.draw_position(position) for position in positions[:_MOST_DRAWN]]
        except Exception:  # A student's state may hold anything.
            return ""
        return side_by_side(drawings, captions)


def own_problem(part_id: str, text: str) -> SearchProblem:
    """A problem of a course's own. Finding the parts, or starting a child, imports its rules."""
    return _OWN_PROBLEMS[part_id](text)


def changed_problems() -> list[type[SearchProblem]]:
    """The classes of the course's parts/rules.py that are in force."""
    return list(_CHANGED.values())


def forget_changes() -> None:
    """Go back to the kit's problems, as when another course is opened."""
    for changed in _CHANGED.values():
        sys.modules.pop(changed.__module__, None)
    _CHANGED.clear()


def _part_id(rules: type[SearchProblem]) -> str:
    package = rules.__module__.rpartition(".")[0]
    return package.rpartition(".")[2]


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
