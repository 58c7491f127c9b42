"""The path checker: is a path legal, is it a cheapest one, and would a small repair mend it?"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple

from autograder.judging.failure import Mistake, show_list, show_number
from autograder.problems.base import PathRules

Path = Sequence[Any]

REVERSED = Mistake("path_reversed", "the path is built from the goal back, and never reversed.")
NO_START = Mistake("path_lacks_start", "following the parents stops one state before the start.")
NO_GOAL = Mistake("path_lacks_goal", "the path begins to be built at the goal's parent.")
END_TWICE = Mistake(
    "path_repeats_an_end", "a state, such as the start or the goal, is added twice in a row."
)


class PathFault(NamedTuple):
    kind: Literal["invented", "missing", "illegal", "costly"]
    did: str  # Follows the name of the function.


class Repair(NamedTuple):
    """A mistake in building a path, and what the path would be without it."""

    mistake: Mistake
    path: Path


@dataclass(frozen=True)
class PathChecker:
    """It sees only plain paths, so a mended one is judged just as the student's own is."""

    rules: PathRules
    best: Path  # Empty if there is no path.
    lowest: Literal["cost", "steps"] | None  # What must be as low as it can be, if anything.

    def cost(self, path: Path) -> float:
        """What a legal path is judged by."""
        return len(path) - 1 if self.lowest == "steps" else self.rules.path_cost(path)

    def fault(self, path: Path) -> PathFault | None:
        """What is wrong with the path; None if it is a right answer."""
        if not self.best:
            return PathFault("invented", "returned a path, but there is none.") if path else None
        if not path:
            return PathFault("missing", "returned [], but there is a path.")
        if why := self.rules.path_fault(path):
            return PathFault("illegal", f"returned an illegal path: {why}.")
        if self.lowest is None or math.isclose(self.cost(path), self.cost(self.best)):
            return None
        yours, least = show_number(self.cost(path)), show_number(self.cost(self.best))
        if self.lowest == "steps":
            did = f"returned a path of {yours} steps; the shortest has {least}."
        else:
            did = f"returned a path of cost {yours}; the cheapest costs {least}."
        return PathFault("costly", did)

    def repairs(self, path: Path) -> list[Repair]:
        """Those that any search may need, for a problem that has a path."""
        return [
            Repair(REVERSED, path[::-1]),
            Repair(END_TWICE, [node for node, _ in groupby(path)]),
            Repair(NO_START, [self.rules.start, *path]),
            Repair(NO_GOAL, [*path, self.best[-1]]),
        ]

    def mend(self, path: Path, repairs: Iterable[Repair] | None = None) -> Repair | None:
        """The first repair that makes an illegal path legal. It may still cost too much."""
        tried = self.repairs(path) if repairs is None else repairs
        return next((repair for repair in tried if not self.rules.path_fault(repair.path)), None)

    def mend_shape(self, path: Path | None) -> Repair | None:
        """For a path that is reversed, lacks an end or repeats one, or is reversed as well."""
        if path is None or not self.best or (path and not self.rules.path_fault(path)):
            return None
        if not path:  # That is what is left of a path of one state.
            return Repair(NO_START, self.best) if len(self.best) == 1 else None
        # Where there are several goals, the path may end at any.
        ends = [Repair(NO_GOAL, [*path, str(goal)]) for goal in getattr(self.rules, "goals", ())]
        both = [
            Repair(Mistake(REVERSED.id, f"{REVERSED.cause} Also, {mistake.cause}"), mended)
            for mistake, mended in self.repairs(path[::-1])[1:]
        ]
        return self.mend(path, [*self.repairs(path), *ends, *both])

    def compare(self, path: Path) -> str:
        """The path above a right one."""
        if not self.best:
            return f"Yours: {show_list(path)}"
        label = {"cost": "Cheapest:", "steps": "Shortest:", None: "Right:"}[self.lowest]
        width = max(len(show_list(path)), len(show_list(self.best))) + 4
        lines = []
        for name, shown in ("Yours:", path), (label, self.best):
            has_cost = self.lowest and shown and not self.rules.path_fault(shown)
            cost = f"{self.lowest} {show_number(self.cost(shown))}" if has_cost else ""
            lines.append(f"{name:11}{show_list(shown):{width}}{cost}".rstrip())
        return "\n".join(lines)
