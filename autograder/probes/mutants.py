"""Comparing mutants of a course's reference with the reference. Only staff commands run this."""

from functools import cached_property
from itertools import islice
from typing import Any

from autograder.probes.designed import use_estimate
from autograder.probes.plain import read_number, read_position
from autograder.problems import search_problem_from_json
from autograder.sandbox.meter import Meter

_MOST_NEIGHBORS = 200


class _Trial:
    """Some states of one problem, and a method to call on each of them, or on each pair."""

    def __init__(self, method: str, problem: dict[str, Any], states: list[list[Any]]) -> None:
        self.method, self.states = method, states
        self.problem = search_problem_from_json(problem)
        self.reference: dict[str, Any] = {}

    @cached_property
    def right(self) -> list[Any]:
        return [self.answer(self.reference, *each) for each in self.questions]

    @cached_property
    def questions(self) -> list[tuple[int, ...]]:
        numbers = range(len(self.states))
        if self.method.startswith("__"):
            return [(one, other) for one in numbers for other in numbers if one != other]
        return [(number,) for number in numbers]

    def first_difference(self, mutant: dict[str, Any]) -> tuple[int, ...]:
        pairs = zip(self.questions, self.right, strict=True)
        return next((each for each, right in pairs if self.answer(mutant, *each) != right), ())

    def answer(self, module: dict[str, Any], *numbers: int) -> Any:
        """What the tests of the method would see."""
        state_class = module[self.problem.state_class]
        if self.problem.consistent_h:
            use_estimate(self.problem, state_class)
        try:
            made = {}
            for number in sorted(numbers):  # A test creates its states in their order.
                position, cost = self.states[number]
                made[number] = self.problem.state_at(state_class, position, cost, True)
            state, *others = map(made.get, numbers)
            return self._read(state, *others)
        except Exception as error:
            return type(error).__name__

    def _read(self, state: Any, *others: Any) -> Any:
        if self.method == "get_neighbors":
            near = islice(state.get_neighbors(), _MOST_NEIGHBORS)
            created = sorted(near, key=lambda each: each.tiebreak_idx)
            return [self._view(each) for each in (state, *created)]
        if self.method == "compute_heuristic":
            return self._view(state)
        if self.method == "__hash__":
            return state == others[0] and hash(state) != hash(others[0])
        return bool(getattr(state, self.method)(*others))

    def _view(self, state: Any) -> list[Any]:
        numbers = map(read_number, (state.dist_from_start, state.h))
        rounded = (value if isinstance(value, str) else round(value, 8) for value in numbers)
        return [read_position(self.problem, state.state), *rounded]


def expose(
    meter: Meter, source: str, mutants: list[dict[str, Any]], trials: list[dict[str, Any]]
) -> None:
    """Note, for each mutant, the first trial in which it differs, and on which states; or None."""
    reference, prepared = _run(source), [_Trial(**trial) for trial in trials]
    for trial in prepared:
        trial.reference = reference
    for mutant in mutants:
        changed = _run(source[: mutant["start"]] + mutant["new"] + source[mutant["end"] :])
        found = None
        for number, trial in enumerate(prepared):
            meter.pulse()
            if trial.method in mutant["methods"] and (states := trial.first_difference(changed)):
                found = number, states
                break
        meter.note(found)


def _run(source: str) -> dict[str, Any]:
    module = {"__name__": "state"}
    exec(compile(source, "<mutant>", "exec", dont_inherit=True), module)
    return module
