"""A* with one known slip or variation, run on a model.

The generators use it to choose problems that expose a slip in the test meant for it, and that
spare it everywhere else.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import Any, NamedTuple

from autograder.rules import current_rules
from autograder.staff.models import Model, Node

# Slips that Part III charges for. Problems of the other parts are chosen not to charge again.
# "loses_state" is no second push, in a search that then skips the first entry as stale.
SUBTLE = (
    "no_second_push",
    "loses_state",
    "no_update",
    "old_parent",
    "goal_at_generation",
    "empty_at_goal",
)
# Right ways to write A* that change what is expanded.
STYLES = ("expands_stale", "decrease_key")
_TIE_BREAKS = {"older": "oldest_on_tie", "newer": "newest_on_tie", "lower_h": "low_h_on_tie"}

# How a frontier is ordered, from (g, h, serial number).
_KEYS: dict[str, Callable[[float, float, int], Any]] = {
    "": lambda g, h, serial: current_rules().rank(g + h, h, serial),
    "oldest_on_tie": lambda g, h, serial: (g + h, serial),
    "ignores_h": lambda g, h, serial: (g, serial),
    "greedy": lambda g, h, serial: (h, serial),
    "queue": lambda g, h, serial: serial,
    "stack": lambda g, h, serial: -serial,
    "newest_on_tie": lambda g, h, serial: (g + h, -serial),
    "low_h_on_tie": lambda g, h, serial: (g + h, h, serial),
    "high_h_on_tie": lambda g, h, serial: (g + h, g, serial),
    "no_tie_break": lambda g, h, serial: g + h,
}


class Simulated(NamedTuple):
    """How one run went."""

    path: list[Node]  # Empty if it found none, or was stopped.
    expanded: list[Node]

    @property
    def sequence(self) -> list[Node]:
        return list(dict.fromkeys(self.expanded))


@dataclass(order=True)
class _Entry:
    """A state on the frontier. Only its key is compared."""

    key: Any
    node: Node = field(compare=False)
    g: float = field(compare=False)
    serial: int = field(compare=False)


def simulate(model: Model, slip: str = "", most: int = 5000) -> Simulated:
    key, serials = _KEYS.get(slip, _KEYS[""]), count()
    start = _Entry(key(0, model.h(model.start), 0), model.start, 0, next(serials))
    frontier = [start]
    expanded: list[Node] = []
    parents: dict[Node, Any] = {model.start: None}
    best: dict[Node, float] = {model.start: 0}  # In steps, for "counts_steps".

    def ending_at(node: Node) -> Simulated:
        path = [node]
        while parents[path[-1]] is not None:
            path.append(parents[path[-1]])
        return Simulated(path[::-1], expanded)

    while frontier and len(expanded) <= most:
        entry = frontier.pop(0) if slip == "pops_front" else heapq.heappop(frontier)
        if entry.g > best[entry.node] and slip in ("", "decrease_key", "loses_state"):
            continue
        if model.is_goal(entry.node):
            if slip == "empty_at_goal" and not frontier:
                break
            return ending_at(entry.node)
        expanded.append(entry.node)
        for node, step in model.moves(entry.node):
            cost, serial, seen = entry.g + step, next(serials), node in best
            measure = best[entry.node] + 1 if slip == "counts_steps" else cost
            if seen and (measure >= best[node] or slip == "no_update"):
                continue
            best[node] = measure
            if not (seen and slip == "old_parent"):
                parents[node] = entry.node
            if slip == "goal_at_generation" and model.is_goal(node):
                return ending_at(node)
            if seen and slip in ("no_second_push", "loses_state"):
                continue
            if seen and slip == "decrease_key":  # The old entry is changed, and keeps its serial.
                serial = min((old.serial for old in frontier if old.node == node), default=serial)
            new = _Entry(key(cost, model.h(node), serial), node, cost, serial)
            if slip == "appends":
                frontier.append(new)
            else:
                heapq.heappush(frontier, new)
    return Simulated([], expanded)


def other_tie_breaks() -> list[str]:
    """The slips that settle a tie in f otherwise than the course's rules do."""
    others = [slip for name, slip in _TIE_BREAKS.items() if name != current_rules().tie_break]
    return [*others, "high_h_on_tie", "no_tie_break"]


def path_cost(model: Model, path: list[Node]) -> float | None:
    steps = pairwise(path)
    return sum(dict(model.moves(origin))[target] for origin, target in steps) if path else None


def exposes(model: Model, slip: str) -> bool:
    """Does the slip return a path that is not a cheapest one?"""
    return path_cost(model, simulate(model, slip).path) != path_cost(model, simulate(model).path)


def is_fair(model: Model, least: int, most: int) -> bool:
    """Is it solved in that many expansions, and no harder with a subtle slip or another style?"""
    right = simulate(model, most=most)
    if not right.path or len(right.expanded) < least:
        return False
    others = (
        simulate(model, slip, most=int(1.15 * len(right.expanded))) for slip in SUBTLE + STYLES
    )
    return all(len(other.path) == len(right.path) for other in others)
