"""Noting each expansion of BFS or A*, for the reports and for the replay."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from autograder.probes.counting import watching_expansions
from autograder.probes.plain import read_number, read_position
from autograder.probes.recorder import Recorder
from autograder.problems import Problem
from autograder.sandbox.meter import Meter


def snapshot(problem: Problem, state: Any) -> list[Any]:
    """A state's identity, g, h and tiebreak_idx, whatever the student has made of it."""
    try:
        identity = problem.identity(state)
    except (AttributeError, TypeError, ValueError, OverflowError):
        identity = read_position(problem, getattr(state, "state", state))
    numbers = [getattr(state, name, None) for name in ("dist_from_start", "h", "tiebreak_idx")]
    return [identity, *map(read_number, numbers)]


def _form(state: Any) -> list[type]:
    """States of two forms are not equal, as when one holds its goals in a list."""
    return [type(state), *(type(getattr(state, name, None)) for name in ("state", "goal"))]


@contextmanager
def noting_expansions(meter: Meter, problem: Problem, start: Any) -> Iterator[None]:
    """Count each call of `get_neighbors`, and note ["expand", state, neighbours] after it.

    The state is as it was before the call. If the call changed it, or it is not of the start's
    form, its snapshot goes on with its identity afterwards and whether the form differs.
    """
    recorder = meter if isinstance(meter, Recorder) else None
    begun: dict[int, list[Any]] = {}

    def before(state: Any) -> None:
        if recorder and recorder.is_full:
            return
        begun[id(state)] = snapshot(problem, state)
        if recorder:  # So that an expansion which never ends is a step too.
            recorder.begin_expansion(begun[id(state)])

    def after(state: Any, neighbors: list[Any]) -> None:
        if (seen := begun.pop(id(state), None)) is None:
            return
        became, is_of_other_form = snapshot(problem, state)[0], _form(state) != _form(start)
        if became != seen[0] or is_of_other_form:
            seen = [*seen, became, is_of_other_form]
        meter.note(["expand", seen, [snapshot(problem, neighbor) for neighbor in neighbors]])

    if recorder:
        recorder.note(["start", snapshot(problem, start)])
    with watching_expansions(type(start), meter.step, after, before):
        yield
