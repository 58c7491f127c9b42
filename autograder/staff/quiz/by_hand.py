"""BFS and A* as a student works them on paper, rightly or with one mistake.

`cases/faulty_searches.py` has the slips of programs, with their heaps and stale entries. On paper a
state has one entry, and one that has been taken never comes back.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

from autograder.rules import Rules
from autograder.student.practice.graphs import GOAL, START, DrawnGraph

BY_H = "Orders the frontier by h alone."
BY_G = "Orders the frontier by g alone."
BY_COST = "Takes the cheapest state, though BFS counts only steps."
STACK = "Takes the newest state, not the oldest."
GOAL_TOO_SOON = "Takes G as soon as it is on the frontier."


class Waiting(NamedTuple):
    """A state on the frontier."""

    name: str
    g: float
    h: float
    serial: int  # Counts up as states join.
    path: tuple[str, ...]


class Step(NamedTuple):
    taken: Waiting
    frontier: list[Waiting]  # Afterwards.


@dataclass(frozen=True)
class Method:
    rank: Callable[[Waiting], Any]  # The lowest is taken.
    # What stays on the frontier when a waiting state is reached again, from the old and new entry.
    keeps: Callable[[Waiting, Waiting], list[Waiting]]

    def run(self, graph: DrawnGraph) -> list[Step]:
        serials = count()
        frontier = [Waiting(START, 0, graph.h[START], next(serials), (START,))]
        steps: list[Step] = []
        seen = {START}
        while not steps or steps[-1].taken.name != GOAL:
            taken = min(frontier, key=self.rank)
            frontier.remove(taken)
            for name, cost in graph.moves(taken.name).items():
                new = Waiting(
                    name, taken.g + cost, graph.h[name], next(serials), (*taken.path, name)
                )
                if name not in seen:
                    seen.add(name)
                    frontier.append(new)
                elif old := next((entry for entry in frontier if entry.name == name), None):
                    frontier.remove(old)
                    frontier += self.keeps(old, new)
            steps.append(Step(taken, list(frontier)))
        return steps


@dataclass(frozen=True)
class Algorithm:
    name: str
    right: Method
    mistakes: dict[str, Method]  # By the sentence that the key has for each.
    uses_f: bool


def bfs() -> Algorithm:
    right = Method(lambda entry: entry.serial, _first_route)
    mistakes = {
        STACK: replace(right, rank=lambda entry: -entry.serial),
        BY_COST: Method(lambda entry: (entry.g, entry.serial), _cheaper_route),
        "Takes each level in alphabetical order, not in the order of joining.": replace(
            right, rank=lambda entry: (len(entry.path), entry.name)
        ),
        GOAL_TOO_SOON: _with_goal_first(right),
        "Lets a waiting state join the frontier a second time.": replace(
            right, keeps=lambda old, new: [old, new]
        ),
        "Gives a waiting state a new parent when another route reaches it.": replace(
            right, keeps=lambda old, new: [old._replace(path=new.path)]
        ),
    }
    return Algorithm("BFS", right, mistakes, uses_f=False)


def a_star(rules: Rules) -> Algorithm:
    def ranked_by(rules: Rules, key: Callable[[Waiting], float]) -> Method:
        return Method(lambda entry: rules.rank(key(entry), entry.h, entry.serial), _cheaper_route)

    def f(entry: Waiting) -> float:
        return entry.g + entry.h

    right = ranked_by(rules, f)
    other_tie_break = Rules(tie_break="newer" if rules.tie_break == "older" else "older")
    mistakes = {
        BY_H: ranked_by(rules, lambda entry: entry.h),
        BY_G: ranked_by(rules, lambda entry: entry.g),
        f"On a tie in f, takes the {other_tie_break.tie_break} state.": ranked_by(
            other_tie_break, f
        ),
        GOAL_TOO_SOON: _with_goal_first(right),
        "Ignores a cheaper route to a waiting state.": replace(right, keeps=_first_route),
        "Lowers the cost of a waiting state, but keeps its old parent.": replace(
            right, keeps=lambda old, new: [new._replace(path=old.path) if new.g < old.g else old]
        ),
        "Lets a more expensive route replace a cheaper one.": replace(
            right, keeps=lambda old, new: [old if new.g == old.g else new]
        ),
    }
    return Algorithm("A*", right, mistakes, uses_f=True)


def _first_route(old: Waiting, new: Waiting) -> list[Waiting]:
    return [old]


def _cheaper_route(old: Waiting, new: Waiting) -> list[Waiting]:
    return [new if new.g < old.g else old]


def _with_goal_first(method: Method) -> Method:
    return replace(method, rank=lambda entry: (entry.name != GOAL, method.rank(entry)))
