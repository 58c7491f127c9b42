"""Many graded runs in one job, and the fingerprint of how they went."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from autograder.judging.failure import Failure, show_number
from autograder.judging.runs import STATE_KEPT, AnyRun, depends_on_chance
from autograder.judging.student import events_of
from autograder.sandbox.job import Fault, Job, Reply


def expect_each(
    runs: Sequence[AnyRun],
    check: Callable[[AnyRun], None],
    *,
    stop_after: int | None = None,
    afresh: bool = True,
) -> None:
    """Check the runs in their order. The first that fails is run again alone, and shown.

    With `afresh`, it is also a failure if a run goes wrong only after earlier calls. Without, that
    is left to some other test. The job is stopped as the runs would be, or at `stop_after` in all.
    """
    if not runs:
        return
    student, job = runs[0].student, _joined(runs, stop_after)
    reply = student.ask(job)
    for turn, shared in enumerate(_answered(runs, reply)):
        try:
            check(shared)
        except Failure as failure:
            if failure.stands_alone:
                raise
            for run in runs[turn : turn + 1] if afresh else runs[turn:]:
                check(run)
            if not afresh:
                return
            student.ask(job)  # It is the one that --debug should run again.
            ran_out = shared.reply.fault and shared.reply.fault.kind in ("stopped", "deadline")
            if ran_out or depends_on_chance(student, job):
                raise
            raise Failure(
                f"{job.subject} is right on this case alone, but not after earlier calls.",
                f"After earlier calls: {failure.reason}",
                *failure.details,
                mistake=STATE_KEPT,
            ) from failure


def observe(runs: Sequence[AnyRun], stop_after: int | None = None) -> list[AnyRun]:
    """The runs with their answers, to explain a failure with. Empty unless all have one."""
    if not runs:
        return []
    answered = _answered(runs, runs[0].student.investigate(_joined(runs, stop_after)))
    return answered if all(run.reply.fault is None for run in answered) else []


def fingerprint(observations: Iterable[Any]) -> str:
    """Equal for equal behaviour, be its numbers ints or floats, and its zeros 0 or -0.0."""

    def plain(seen: Any) -> Any:
        if isinstance(seen, list | tuple):
            return [plain(item) for item in seen]
        return show_number(seen + 0.0) if isinstance(seen, int | float) else seen

    return f"{zlib.crc32(ascii(plain(list(observations))).encode()):08x}"


def _joined(runs: Sequence[AnyRun], stop_after: int | None) -> Job:
    first = runs[0].job
    return replace(
        first,
        probe="autograder.probes.series:call_on_each",
        arguments={"probe": first.probe, "calls": [run.job.arguments for run in runs]},
        stop_after=stop_after or sum(run.job.stop_after or 0 for run in runs),
    )


def _answered(runs: Sequence[AnyRun], reply: Reply) -> list[AnyRun]:
    """Copies of the runs, each with its share of the reply."""
    shares = [Reply(value, steps=steps) for value, steps in events_of(reply, tuple[Any, int])]
    shares += [Reply(fault=reply.fault or Fault("malformed"))] * (len(runs) - len(shares))
    copies = [replace(run) for run in runs]
    for copy, run, share in zip(copies, runs, shares, strict=False):
        vars(copy).update(reply=share, job=run.job)  # Where `cached_property` looks first.
    return copies
