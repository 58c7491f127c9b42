"""Asking about an h that the student has designed."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from autograder.probes.plain import read_number
from autograder.problems import Problem, search_problem_from_json
from autograder.sandbox.meter import Meter, load_student_object

SECOND_COST = 7  # The dist_from_start of a state when it is asked for the second time.
_MOST_NEIGHBORS = 200


def ask_twice(meter: Meter, states: list[str], h: Callable[[str, float], Any]) -> dict[str, Any]:
    """`h(state, cost)` of each state, then of each again, from last to first. Each is a step."""

    def ask(state: str, cost: float) -> float | str:
        meter.step()
        return read_number(h(state, cost))

    first = [ask(state, 0) for state in states]
    return {"first": first, "again": [ask(state, SECOND_COST) for state in states[::-1]][::-1]}


def ask_states(
    meter: Meter, problem: dict[str, Any], states: list[str], method: str
) -> dict[str, Any]:
    """The h that the constructor keeps, when it is told to take it from this method."""
    rules = search_problem_from_json(problem)
    [keywords] = (each.keywords for each in rules.designed_heuristics() if each.method == method)
    state_class = partial(load_student_object("state", rules.state_class), **keywords)
    return ask_twice(meter, states, lambda at, cost: rules.state_at(state_class, at, cost, True).h)


def hand_on(meter: Meter, problem: dict[str, Any], state: str) -> list[str]:
    """Each thing that a state was told about its h, and that its neighbours are not told.

    Each designed method is made to give a number of its own, so no student's h plays any part.
    """
    rules = search_problem_from_json(problem)
    state_class = load_student_object("state", rules.state_class)
    for number, designed in enumerate(rules.designed_heuristics(), 1):
        setattr(state_class, designed.method, lambda *_, number=number, **__: number)
    lost = []
    choices = [(False, {}), *((True, each.keywords) for each in rules.designed_heuristics())]
    for use_heuristic, keywords in choices:
        parent = rules.state_at(partial(state_class, **keywords), state, 0, use_heuristic)
        values = {near.h for near in islice(parent.get_neighbors(), _MOST_NEIGHBORS)} - {parent.h}
        if values:
            lost += list(keywords) if keywords and 0 not in values else ["use_heuristic"]
    return lost


def use_estimate(problem: Problem, state_class: Any) -> None:
    """Give the class the rules' own h, so that a designed one decides no other test."""

    def compute_heuristic(state: Any) -> float:
        try:
            return problem.estimate(problem.identity(state)) or 0
        except Exception:  # A student's state may hold anything, and other checks tell of that.
            return 0

    state_class.compute_heuristic = compute_heuristic
