"""Running a failure's case once more, traced, to find the lines to show with it."""

import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autograder.judging.failure import Failure
from autograder.judging.lines import choosing
from autograder.judging.lines.choosing import Chooser, Focus
from autograder.judging.lines.execution import Execution
from autograder.judging.lines.showing import Excerpt, Listing, excerpt
from autograder.judging.lines.traces import read_trace, traced
from autograder.probes.tracing import MOST_LINES, Trace
from autograder.sandbox.job import Fault, Job, Reply

_QUIET_SECONDS = 1.0  # The tracer ends a loop itself, so only a wait is silent for this long.
_FIRST_LINES = 200  # Of a long run, these are kept beside the last ones.
_LINES_OF_A_HANG = 30_000
# The faults after which the tracer can still answer.
_TRACEABLE = "exception", "stalled", "stopped", "memory"


class LineFinder:
    """Adds "Your code did this" to a failure, if that can be done before the deadline."""

    def __init__(
        self, run: Callable[[Job, float], Reply], listing: Listing, deadline: float
    ) -> None:
        """`run` must leave no mark on the jobs that are scored: see `Sandbox.run_aside`."""
        self._run, self._listing, self._deadline = run, listing, deadline

    def add_lines(self, failure: Failure) -> None:
        for each in failure, *failure.also:
            try:
                if found := self._find(each):
                    each.lines_text, each.lines = found.text, found.places
            except Exception:  # The verdict stands without its lines.
                print(f"No lines could be shown:\n{traceback.format_exc()}", file=sys.stderr)

    def _find(self, failure: Failure) -> Excerpt | None:
        fault = failure.fault
        if not failure.focus or (fault and (failure.stands_alone or fault.kind not in _TRACEABLE)):
            return None
        focus, kind = failure.focus(), fault.kind if fault else ""
        if (trace := self._trace_around_failure(focus, kind)) is None:
            return None
        run = Execution(trace)
        choose: Chooser = focus.choose or choosing.only_call(focus.job.subject)
        # Code that uses chance, or the clock, may do something else this time.
        if fault and kind == "exception":
            is_same, choose = _is_same_crash(run, fault), choosing.crash
        elif kind in ("stalled", "memory"):
            is_same, choose = trace.is_stopped, choosing.last_lines
        elif trace.is_stopped:
            is_same = kind == "stopped" or (
                focus.step is not None and len(trace.steps) > focus.step
            )
        else:
            is_same = not trace.error and focus.answer in (None, trace.value)
        return excerpt(run, choose(run), self._listing) if is_same and trace.lines else None

    def _trace_around_failure(self, focus: Focus, kind: str) -> Trace | None:
        """A long run is traced twice, since only the first shows which lines to keep."""
        limits: dict[str, Any] = {}
        if kind in ("stalled", "memory"):
            limits = {"stop_after_lines": _LINES_OF_A_HANG}
        elif focus.step is not None and kind != "exception":
            limits = {"stop_after_steps": focus.step}
        trace = self._trace(focus.job, limits)
        if trace is None or trace.lines_run <= MOST_LINES:
            return trace
        window = {"skip": trace.lines_run - MOST_LINES, "keep_first": _FIRST_LINES}
        return self._trace(focus.job, limits | window)

    def _trace(self, job: Job, limits: dict[str, Any]) -> Trace | None:
        job = replace(traced(job, **limits), quiet_seconds=_QUIET_SECONDS)
        return read_trace(self._run(job, self._deadline))


def _is_same_crash(run: Execution, fault: Fault) -> bool:
    if run.crash is None or run.trace.error != fault.name:
        return False
    at = run.statement(run.crash)
    places = [frame.line for frame in fault.frames if frame.file == at.file]
    return any(at.line <= line <= at.last_line for line in places)
