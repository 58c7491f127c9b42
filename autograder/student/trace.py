"""A record of a search's expansions, for the replay page and the maze window."""

from traceback import walk_tb
from typing import Any

from autograder.probes.plain import read_number, read_position
from autograder.problems import Problem

MOST_STEPS = 100_000

Sightings = list[float | str]  # Three items for each state: its number, g and h.


class Trace:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._numbers: dict[str, int] = {}
        self.start: Sightings = []
        self.steps: list[Sightings] = []  # The state expanded, then its neighbours.
        self.ends_midway = False  # Did the last step's get_neighbors never return?

    @property
    def identities(self) -> list[str]:
        """The states seen, by number."""
        return list(self._numbers)

    @property
    def expanded(self) -> list[str]:
        """The identity of the state expanded at each step."""
        identities = self.identities
        return [identities[int(step[0])] for step in self.steps]

    def note_start(self, state: Any) -> None:
        self.start = self._sight(state)

    def note(self, state: Any, neighbors: list[Any]) -> None:
        if len(self.steps) < MOST_STEPS:
            self.steps.append([item for seen in (state, *neighbors) for item in self._sight(seen)])

    def note_unfinished(self, error: BaseException) -> None:
        """Record the expansion, if any, that `error` cut short."""
        for frame, _ in walk_tb(error.__traceback__):
            if frame.f_code.co_name == "get_neighbors" and "self" in frame.f_locals:
                self.ends_midway = len(self.steps) < MOST_STEPS
                self.note(frame.f_locals["self"], [])
                return

    def _sight(self, state: Any) -> Sightings:
        try:
            identity = self._problem.identity(state)
        except (AttributeError, TypeError, ValueError, OverflowError):
            identity = read_position(self._problem, getattr(state, "state", state))
        number = self._numbers.setdefault(identity, len(self._numbers))
        return [number, _number_in(state, "dist_from_start"), _number_in(state, "h")]


def _number_in(state: Any, attribute: str) -> float | str:
    value = getattr(state, attribute, None)
    return value if type(value) is int else read_number(value)
