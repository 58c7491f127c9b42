"""Asking for the trace of a job, and reading it. `probes/tracing.py` describes a trace."""

from dataclasses import replace
from typing import Any

import msgspec

from autograder.probes.tracing import Trace
from autograder.sandbox.job import Job, Reply

TRACING = "autograder.probes.tracing"
_STOP_AFTER_LINES = 200_000


def traced(job: Job, **limits: Any) -> Job:
    """The job under a `Tracer` with these limits. Put any stand-ins into the job first.

    The tracer stops the run itself, so that even an endless one gives its trace.
    """
    limits = {"stop_after_steps": job.stop_after, "stop_after_lines": _STOP_AFTER_LINES, **limits}
    arguments = {"probe": job.probe, "arguments": job.arguments, "modules": job.modules, **limits}
    probe = f"{TRACING}:trace_probe"
    return replace(job, probe=probe, arguments=arguments, stop_after=None)


def read_trace(reply: Reply) -> Trace | None:
    """None if there is none. Its texts are untrusted, but each of its numbers leads somewhere."""
    try:
        trace = msgspec.convert(reply.value, Trace)
    except msgspec.ValidationError:
        return None
    statements = [line.statement for line in trace.lines]
    for step in trace.steps:
        statements += [*step.statements, *(scope.statement for scope in step.scopes)]
    if not all(number in range(len(trace.statements)) for number in statements):
        return None
    for at, line in enumerate(trace.lines):
        if line.call not in range(len(trace.calls)):
            return None
        if (caller := trace.calls[line.call].caller) is not None and caller not in range(at):
            return None
    return trace if len({line.call for line in trace.lines}) == len(trace.calls) else None
