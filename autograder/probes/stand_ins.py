"""Right pieces that take the place of the student's, so that the rest can be judged.

None of them could fill a TODO. The search only follows a recording, and the methods only look up
the rules that a `Problem` states for its own form of a state.
"""

import importlib
import math
import zlib
from collections.abc import Callable
from typing import Any

from autograder.probes.plain import read_position
from autograder.problems import Problem, problem_from_json
from autograder.problems.base import steps_between
from autograder.rules import current_rules
from autograder.sandbox.meter import Meter, load_function, load_student_object

_TOLERANCE = 1e-9
_STEPS_WITH_ALL_COMPARED = 50  # Enough to show a wrong order, and quick.
SAME_INDEX = "two neighbours have the same tiebreak_idx"


class Derailed(Exception):
    """The student's states can mislead a correct search. The message says how."""


def with_stand_ins(meter: Meter, pieces: list[str], probe: str, arguments: dict[str, Any]) -> Any:
    """Replace these pieces of state.py, then call the probe."""
    for piece in pieces:
        if piece == "manhattan":
            vars(importlib.import_module("state"))[piece] = steps_between
        else:
            class_name, _, method = piece.partition(".")
            state_class = load_student_object("state", class_name)
            problem = problem_from_json(arguments["problem"])
            for name, function in _methods(problem, state_class)[method].items():
                setattr(state_class, name, function)
    return load_function(probe)(meter, **arguments)


def _methods(problem: Problem, state_class: type) -> dict[str, dict[str, Callable[..., Any]]]:
    identity = problem.identity

    def expand(state: Any) -> list[Any]:
        return [
            problem.state_at(state_class, near, state.dist_from_start + cost, state.use_heuristic)
            for near, cost in (problem.moves(identity(state)) or {}).items()
        ]

    return {
        "get_neighbors": {"get_neighbors": expand},
        "is_goal": {"is_goal": lambda state: problem.is_goal(identity(state))},
        "compute_heuristic": {"compute_heuristic": lambda state: problem.estimate(identity(state))},
        "__lt__": {"__lt__": lambda one, other: _rank(one) < _rank(other)},
        "__eq__": {
            "__eq__": lambda one, other: identity(one) == identity(other),
            "__hash__": lambda state: hash(identity(state)),
        },
    }


def record_steps(steps: list[tuple[int, str]]) -> str:
    """Each step is the number of an earlier step (the start is 0), and a position next to it."""
    return " ".join(f"{number - parent:x}{_tag(at)}" for number, (parent, at) in enumerate(steps))


def follow_recording(
    meter: Meter,
    problem: Problem,
    start: Any,
    steps: str,
    cost: float | None,
    is_whole: bool,
    check_ties: bool,
) -> list[Any]:
    """Take the student's states in the order in which a right search took the problem's.

    `cost` is that of a cheapest path. A* would also expand each state of a lower f that the
    recording lacks, so those are counted as work if the recording `is_whole`. A problem with no
    path has no cost and no recording.
    """
    if cost is None:
        return [start] if start.is_goal() else []
    routes, taken, offered = [[start]], {start}, list[dict[str, Any]]()
    f_when_taken: dict[int, float] = {}  # By id. Expanding a state may change it, harmlessly.
    first_offers: dict[Any, Any] = {}  # A later copy of a state need not be on the frontier.
    for step in steps.split():
        state = routes[-1][-1]
        f_when_taken[id(state)] = _rank(state)[0]
        if state.is_goal():
            break
        offered.append(_neighbors_by_tag(problem, state))
        serials = [neighbor.tiebreak_idx for neighbor in offered[-1].values()]
        if check_ties and len(set(serials)) < len(serials):
            raise Derailed(SAME_INDEX)
        parent = len(offered) - 1 - int(step[:-4], 16)
        if (following := offered[parent].get(step[-4:])) is None:
            raise Derailed(f"a legal move from {_place(problem, routes[parent][-1])} is missing")
        if following in taken:
            raise Derailed(f"{_place(problem, following)} is equal to a state that differs from it")
        if parent != len(offered) - 1:
            _check_order(problem, state, following, check_ties)
        if check_ties:
            for neighbor in offered[-1].values():
                first_offers.setdefault(neighbor, neighbor)
            # A wrong order of moves may favour a sibling that the recording never comes to.
            for sibling in offered[parent].values():
                is_waiting = first_offers.get(sibling) is sibling and sibling not in taken
                if is_waiting and sibling is not following:
                    _check_order(problem, following, sibling, check_ties)
        if len(offered) <= _STEPS_WITH_ALL_COMPARED:
            for rival in offered[-1].values():
                _check_order(problem, following, rival, check_ties=False)
        routes.append([*routes[parent], following])
        taken.add(following)
    if not routes[-1][-1].is_goal():
        raise Derailed(f"is_goal is false at {_place(problem, routes[-1][-1])}, where it ends")
    f_when_taken[id(routes[-1][-1])] = _rank(routes[-1][-1])[0]
    if too_high := [state for state in routes[-1] if f_when_taken[id(state)] >= cost + 1]:
        raise Derailed(f"g + h at {_place(problem, too_high[0])} is more than the cheapest cost")
    for state in {state for states in offered for state in states.values() if is_whole} - taken:
        # A step seldom raises f by more than 2, so the search would go this much further.
        for _ in range(math.ceil(max(cost - _rank(state)[0] - _TOLERANCE, 0) / 2)):
            meter.step()
    return routes[-1]


def _neighbors_by_tag(problem: Problem, state: Any) -> dict[str, Any]:
    here, cost, neighbors = _place(problem, state), state.dist_from_start, {}
    offered = state.get_neighbors()
    for neighbor in offered:
        there = _place(problem, neighbor)
        step = problem.step_cost(here, there)
        if there != here and (
            step is None or not math.isclose(neighbor.dist_from_start, cost + step)
        ):
            raise Derailed(f"the move from {here} to {there} is illegal, or has the wrong cost")
        neighbors[_tag(there)] = neighbor
    return neighbors


def _check_order(problem: Problem, first: Any, second: Any, check_ties: bool) -> None:
    """The two were waiting at the same time, and the recording took `first` first."""
    if not check_ties:
        if math.isclose(_rank(first)[0], _rank(second)[0]):
            return
        first, second = sorted([first, second], key=_rank)
    if second < first or not first < second:
        raise Derailed(f"{_place(problem, first)} does not come before {_place(problem, second)}")


def _rank(state: Any) -> tuple[float, ...]:
    return current_rules().rank(sum((state.dist_from_start, state.h)), state.h, state.tiebreak_idx)


def _place(problem: Problem, state: Any) -> str:
    return read_position(problem, getattr(state, "state", None))


def _tag(position: str) -> str:
    """Four characters, which is enough to tell the neighbours of one state apart."""
    return f"{zlib.crc32(position.encode()) & 0xFFFF:04x}"
