"""Which lines of a state class to show: those of the call on the last sample."""

from autograder.judging.lines.choosing import Chooser, Passage, nth_call, whole_calls
from autograder.judging.lines.execution import Execution


def last_call(method: str) -> Chooser:
    def choose(run: Execution) -> list[Passage]:
        calls = run.calls_of(method)
        if method == "compute_heuristic":
            # The h that counts is the constructor's. A later call may only read it from a cache.
            calls = [call for call in calls if run.trace.calls[call].caller is not None] or calls
            return whole_calls(run, calls[-1:])
        return nth_call(method)(run)

    return choose
