"""Asking the student's states about themselves, with no search involved.

A *sample* says how to come by a state: construct it at `position` (with `cost`, `use_heuristic`
and, for many goals, `goals`), then follow get_neighbors along `walk`. Each probe notes the number
of the sample that it is on, so that a fault can be shown with its state.
"""

import sys
from contextlib import suppress
from types import FrameType
from typing import Any

from autograder.probes.plain import kind_of, read_number, read_position
from autograder.problems import MultiGoalMaze, Problem, problem_from_json
from autograder.sandbox.meter import Meter, load_student_object

Sample = dict[str, Any]
_MOST_NEIGHBORS = 200


class _Lost(Exception):
    """A walk came to a state whose neighbours lack the next position."""


class _Builder:
    def __init__(self, meter: Meter, problem: dict[str, Any]) -> None:
        self.meter, self.problem = meter, problem_from_json(problem)
        self.state_class = load_student_object("state", str(self.problem.state_class))

    def build(self, number: int, sample: Sample) -> Any:
        self.meter.note(number)
        arguments = self.state_class, sample["position"], sample["cost"], sample["use_heuristic"]
        if isinstance(self.problem, MultiGoalMaze):
            state = self.problem.new_state(*arguments, sample["goals"])
        else:
            state = self.problem.new_state(*arguments)
        for position in sample["walk"]:
            _test_goal(state)
            reached = {_position(self.problem, near): near for near in state.get_neighbors() or ()}
            if position not in reached:
                raise _Lost
            state = reached[position]
        return state

    def view(self, state: Any) -> dict[str, Any]:
        return {
            "position": _position(self.problem, state),
            "goals": _goals(state, self.problem) if isinstance(self.problem, MultiGoalMaze) else [],
            "cost": read_number(getattr(state, "dist_from_start", None)),
            "h": read_number(getattr(state, "h", None)),
            "serial": read_number(getattr(state, "tiebreak_idx", None)),
        }


def describe(
    meter: Meter, problem: dict[str, Any], samples: list[Sample], ask: str
) -> list[dict[str, Any] | None]:
    """Each state before and after a call of the method `ask`, and what that returned."""
    builder = _Builder(meter, problem)
    answers: list[dict[str, Any] | None] = []
    for number, sample in enumerate(samples):
        try:
            state = builder.build(number, sample)
        except _Lost:
            answers.append(None)
            continue
        if ask == "get_neighbors":
            _test_goal(state)
        answer: dict[str, Any] = {"before": builder.view(state)}
        returned = getattr(state, ask)()
        if ask == "get_neighbors":
            answer |= _read_neighbors(builder, returned)
        elif ask == "is_goal":
            answer["is_goal"] = bool(returned)
        answers.append({**answer, "after": builder.view(state)})
    return answers


def compare(
    meter: Meter, problem: dict[str, Any], samples: list[Sample], estimates: dict[str, float]
) -> dict[str, Any]:
    """Whether `first < second`, for every two different states.

    Any `estimates`, by position, stand in for compute_heuristic.
    """
    builder = _Builder(meter, problem)
    if estimates:
        builder.state_class.compute_heuristic = lambda state: estimates[
            _position(builder.problem, state)
        ]
    states = [builder.build(number, sample) for number, sample in enumerate(samples)]
    before = [[one is not other and bool(one < other) for other in states] for one in states]
    return {"states": [builder.view(state) for state in states], "before": before}


def equate(meter: Meter, problem: dict[str, Any], samples: list[Sample]) -> dict[str, Any]:
    """For every two states, whether they are equal and whether they hash alike."""
    builder = _Builder(meter, problem)
    states = [builder.build(number, sample) for number, sample in enumerate(samples)]
    hashes = [hash(state) for state in states]
    return {
        "equal": [[bool(one == other) for other in states] for one in states],
        "same_hash": [[one == other for other in hashes] for one in hashes],
    }


def count_mst_calls(
    meter: Meter, problem: dict[str, Any], samples: list[Sample]
) -> tuple[int, bool] | None:
    """How often compute_mst_cost runs along one walk, and whether the cache then holds anything."""
    watched, calls = sys.modules["utils"].compute_mst_cost.__code__, []

    # A profiler sees every call, under whatever name or wrapper the student keeps the function.
    def note_call(frame: FrameType, event: str, _argument: object) -> None:
        if event == "call" and frame.f_code is watched:
            calls.append(event)

    sys.setprofile(note_call)
    try:
        state = _Builder(meter, problem).build(0, samples[0])
    except _Lost:
        return None
    finally:
        sys.setprofile(None)
    return len(calls), bool(getattr(state, "mst_cache", None))


def measure(meter: Meter, pairs: list[list[list[int]]]) -> list[float | str]:
    """`manhattan` of each pair of cells."""
    manhattan = load_student_object("state", "manhattan")
    return [read_number(manhattan(tuple(first), tuple(second))) for first, second in pairs]


def _test_goal(state: Any) -> None:
    """A search tests a state before it expands it. If that fails, another check will say so."""
    with suppress(Exception):
        state.is_goal()


def _read_neighbors(builder: _Builder, returned: Any) -> dict[str, Any]:
    if not hasattr(returned, "__iter__"):
        return {"instead": kind_of(returned)}
    neighbors = [state for _, state in zip(range(_MOST_NEIGHBORS), returned, strict=False)]
    for state in neighbors:
        if not hasattr(state, "state"):
            return {"instead": f"a list that holds {kind_of(state)} where a state belongs"}
    return {"neighbors": [builder.view(state) for state in neighbors]}


def _position(problem: Problem, state: Any) -> str:
    return read_position(problem, getattr(state, "state", None))


def _goals(state: Any, problem: Problem) -> list[str]:
    goals = getattr(state, "goal", None)
    if goals is None or not hasattr(goals, "__len__"):
        return [f"<{kind_of(goals)}>"]
    return sorted({read_position(problem, goal) for goal in goals})
