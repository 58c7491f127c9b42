"""Asking the student's states about themselves, with no search involved.

A *sample* says how to come by a state: construct it at `start` (with `cost` and, for many goals,
`goals`), then follow get_neighbors along `walk`. Each probe notes the number of the sample that
it is on, so that a fault can be shown with its state.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from types import FrameType
from typing import Any

from autograder.probes.plain import kind_of, read_number, read_position
from autograder.problems import Puzzle, search_problem_from_json
from autograder.sandbox.meter import Meter, load_student_object

Sample = dict[str, Any]
_MOST_NEIGHBORS = 200
_LONGEST_TEXT = 80


class _Lost(Exception):
    """A walk came to a state whose neighbours lack the next position."""


class _Builder:
    """Makes the student's states from samples, and reads them back as plain data."""

    def __init__(self, meter: Meter, problem: dict[str, Any], heuristic: bool) -> None:
        self.meter, self.heuristic = meter, heuristic
        self.problem = search_problem_from_json(problem)
        self.state_class = load_student_object("state", self.problem.state_class)

    def build(self, number: int, sample: Sample) -> Any:
        self.meter.note(number)
        start, goals, cost = sample["start"], sample.get("goals", []), sample["cost"]
        state = self.problem.new_sample(self.state_class, start, goals, cost, self.heuristic)
        for position in sample.get("walk", ()):
            _test_goal(state)
            reached = {self.position(near): near for near in state.get_neighbors() or ()}
            if position not in reached:
                raise _Lost
            state = reached[position]
        return state

    def position(self, state: Any) -> str:
        return read_position(self.problem, getattr(state, "state", None))

    def view(self, state: Any) -> list[Any]:
        numbers = (getattr(state, name, None) for name in ("dist_from_start", "h", "tiebreak_idx"))
        goals = self._goals(state) if self.problem.has_goals_left else []
        return [self.position(state), goals, *map(read_number, numbers)]

    def _goals(self, state: Any) -> list[str]:
        goals = getattr(state, "goal", None)
        if goals is None or not hasattr(goals, "__len__"):
            return [f"<{kind_of(goals)}>"]
        return sorted({read_position(self.problem, goal) for goal in goals})


def describe(
    meter: Meter,
    problem: dict[str, Any],
    samples: list[Sample],
    heuristic: bool,
    ask: str,
    catching: bool = True,
    bare_goal: bool = False,
) -> list[dict[str, Any]]:
    """Each state before and after a call of the method `ask`, and what that returned.

    When `catching`, an exception is one more answer, so that its pattern over the samples shows.
    With `bare_goal`, a state is handed its one goal without the tuple around it.
    """
    builder = _Builder(meter, problem, heuristic)
    if bare_goal:
        construct = builder.state_class
        builder.state_class = lambda state, goal, *rest: construct(state, goal[0], *rest)
    answers: list[dict[str, Any]] = []
    for number, sample in enumerate(samples):
        answer: dict[str, Any] = {}
        answers.append(answer)
        try:
            state = builder.build(number, sample)
            if ask == "get_neighbors":
                _test_goal(state)
            answer["before"] = builder.view(state)
            returned = getattr(state, ask)()
            if ask == "get_neighbors":
                answer |= _read_neighbors(builder, returned)
            elif ask == "is_goal":
                answer["is_goal"] = None if returned is None else bool(returned)
            answer["after"] = builder.view(state)
        except _Lost:
            pass
        except Exception as error:
            if not catching or isinstance(error, MemoryError):
                raise
            answer["error"] = type(error).__name__[:_LONGEST_TEXT]
    return answers


def list_attributes(
    meter: Meter, problem: dict[str, Any], samples: list[Sample], heuristic: bool, expand: bool
) -> list[list[tuple[str, dict[str, str]]]]:
    """The class and the attributes of each state or, with `expand`, of each of its neighbours."""
    builder = _Builder(meter, problem, heuristic)
    answers = []
    for number, sample in enumerate(samples):
        state = builder.build(number, sample)
        states = islice(state.get_neighbors(), _MOST_NEIGHBORS) if expand else [state]
        answers.append([(type(each).__name__[:_LONGEST_TEXT], _texts(each)) for each in states])
    return answers


def compare(
    meter: Meter,
    problem: dict[str, Any],
    samples: list[Sample],
    heuristic: bool,
    estimates: list[float],
) -> dict[str, Any]:
    """Whether `first < second`, for every two different states, and whether that computes h.

    Any `estimates`, one for each sample, stand in for compute_heuristic.
    """
    builder = _Builder(meter, problem, heuristic)
    own, calls = builder.state_class.compute_heuristic, []
    given: dict[int, float] = {}
    states: list[Any] = []

    def compute_heuristic(state: Any) -> Any:
        calls.append(state)
        if estimates and id(state) not in given:
            given[id(state)] = estimates[min(len(states), len(estimates) - 1)]
        return given[id(state)] if estimates else own(state)

    builder.state_class.compute_heuristic = compute_heuristic
    for number, sample in enumerate(samples):
        states.append(builder.build(number, sample))
    calls.clear()
    meter.note(-1)  # A fault from here on belongs to no one sample.
    before = [[one is not other and bool(one < other) for other in states] for one in states]
    return {"states": list(map(builder.view, states)), "before": before, "computes_h": bool(calls)}


def equate(
    meter: Meter, problem: dict[str, Any], samples: list[Sample], heuristic: bool, ask: str
) -> dict[str, Any]:
    """For every two states, whether they are equal (`ask` is "__eq__") or hash alike.

    A state that get_neighbors does not lead to is None: that is for another check.
    """
    builder = _Builder(meter, problem, heuristic)
    states, values = [], []
    for number, sample in enumerate(samples):
        try:
            state = builder.build(number, sample)
        except Exception:
            if not sample.get("walk"):
                raise
            state = None
        states.append(state)
        values.append(state if ask == "__eq__" else hash(state))
    meter.note(-1)
    return {
        "states": [None if state is None else builder.view(state) for state in states],
        "same": [
            [one is not None and other is not None and bool(one == other) for other in values]
            for one in values
        ],
    }


def count_mst_calls(
    meter: Meter, problem: dict[str, Any], samples: list[Sample], heuristic: bool
) -> dict[str, Any] | None:
    """How often compute_mst_cost runs along one walk, and what becomes of the cache."""
    watched, calls = sys.modules["utils"].compute_mst_cost.__code__, []

    # A profiler sees every call, under whatever name or wrapper the student keeps the function.
    def note_call(frame: FrameType, event: str, _argument: object) -> None:
        if event == "call" and frame.f_code is watched:
            calls.append(event)

    sys.setprofile(note_call)
    try:
        state = _Builder(meter, problem, heuristic).build(0, samples[0])
    except _Lost:
        return None
    finally:
        sys.setprofile(None)
    cache = getattr(state, "mst_cache", None)
    answer = {"calls": len(calls), "entries": len(cache) if isinstance(cache, dict) else 0}
    with suppress(Exception):
        answer["is_shared"] = all(near.mst_cache is cache for near in state.get_neighbors())
    return answer


def measure(meter: Meter, pairs: list[list[list[int]]]) -> list[float | str]:
    """`manhattan` of each pair of cells."""
    manhattan: Callable[..., Any] = load_student_object("state", "manhattan")
    return [read_number(manhattan(tuple(first), tuple(second))) for first, second in pairs]


def _test_goal(state: Any) -> None:
    """A search tests a state before it expands it. If that fails, another check will say so."""
    with suppress(Exception):
        state.is_goal()


def _read_neighbors(builder: _Builder, returned: Any) -> dict[str, Any]:
    if not hasattr(returned, "__iter__"):
        return {"instead": kind_of(returned)}
    neighbors = list(islice(returned, _MOST_NEIGHBORS))
    for state in neighbors:
        if not hasattr(state, "state"):
            return {"instead": f"a list that holds {kind_of(state)} where a state belongs"}
    return {"neighbors": [builder.view(state) for state in neighbors]}


def _texts(state: Any) -> dict[str, str]:
    def text(value: Any) -> str:
        if callable(value) or isinstance(value, dict):
            return "a function" if callable(value) else "a dictionary"
        return repr(value)[:_LONGEST_TEXT]

    return {name[:_LONGEST_TEXT]: text(value) for name, value in vars(state).items()}


def show_rules(_meter: Meter, board: str) -> tuple[list[str], list[bool]]:
    """The boards in the order of their creation, and whether an older state wins two ties."""
    puzzle, state_class = Puzzle(board), load_student_object("state", "EightPuzzleState")
    older, twin = (puzzle.start_state(state_class) for _ in range(2))
    solved = puzzle.new_state(state_class, "012345678", older.h, True)
    created = sorted(older.get_neighbors(), key=lambda state: state.tiebreak_idx)
    return [puzzle.identity(state) for state in created], [bool(older < twin), bool(older < solved)]
