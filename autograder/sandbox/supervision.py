"""Seeing one job through: listening to its child, and deciding when to give up on it."""

import signal
from dataclasses import replace

from autograder.sandbox.child.setup import WHERE_ARE_YOU
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Fault, Reply, SandboxError
from autograder.sandbox.launch import Child
from autograder.sandbox.replies import Transcript

_TICK_SECONDS = 0.05
_START_SECONDS = 120.0
_LAST_WORDS_SECONDS = 0.1
# Heartbeats alone, with a count that does not rise, stretch the stall limit this far at most.
_PULSE_FACTOR = 4
# However crowded the CPU, this share of the time counts: the crowd may be the student's.
_LEAST_SHARE = 0.1


class Supervisor:
    def __init__(self, child: Child, transcript: Transcript, stop_after: int | None) -> None:
        self._child, self._transcript, self._stop_after = child, transcript, stop_after
        self._hung_up = False
        self.is_child_free = False  # It is still there, and fit for another job.

    def run(
        self, request: bytes, *, import_seconds: float, stall_seconds: float, deadline: float
    ) -> Reply:
        transcript = self._transcript
        limits = {"starting": _START_SECONDS, "importing": import_seconds, "probing": stall_seconds}
        try:
            self._child.send(request)
            fault = self._listen(limits, deadline)
            self.is_child_free = transcript.is_tidy and not fault and not self._child.printed.text()
        finally:
            status = None if self.is_child_free else self._child.end(hung_up=self._hung_up)
        printed = self._child.printed.text()
        if self._hung_up:
            fault = _fault_from_exit(status)
        if fault and fault.kind != "deadline" and transcript.phase == "starting":
            raise SandboxError(f"A job's process did not start ({fault.kind}).\n{printed}")
        return Reply(
            value=None if fault else transcript.value,
            fault=fault and replace(fault, importing=transcript.importing),
            steps=transcript.steps,
            events=tuple(transcript.events),
            printed=printed,
            seconds=transcript.seconds,
        )

    def _listen(self, limits: dict[str, float], deadline: float) -> Fault | None:
        transcript, running = self._transcript, _RunningClock(self._child)
        last_heard = last_advanced = 0.0
        while True:
            phase, steps, heartbeats = transcript.phase, transcript.steps, transcript.heartbeats
            chunk = self._child.receive(_TICK_SECONDS)
            if chunk:
                transcript.feed(chunk)
            if self._stop_after is not None and transcript.steps > self._stop_after:
                return Fault("stopped", frames=transcript.fault.frames if transcript.fault else ())
            self._hung_up = chunk == b""
            if transcript.finished or self._hung_up:
                return transcript.fault

            now = running.read()
            if transcript.phase != phase or (phase == "probing" and transcript.steps > steps):
                last_heard = last_advanced = now
            elif phase == "probing" and transcript.heartbeats > heartbeats:
                last_heard = now
            limit = limits[transcript.phase]
            if now - last_heard > limit or now - last_advanced > _PULSE_FACTOR * limit:
                return self._interrupt(Fault("stalled", message=f"{limit:g} s"))
            if clock() > deadline:
                return self._interrupt(Fault("deadline"))

    def _interrupt(self, fault: Fault) -> Fault:
        """Ask the child where it is. Inside one long C call, it cannot say."""
        self._child.send(WHERE_ARE_YOU)
        running, transcript = _RunningClock(self._child), self._transcript
        while not transcript.finished and running.read() < _LAST_WORDS_SECONDS:
            if (chunk := self._child.receive(_TICK_SECONDS)) == b"":
                break
            transcript.feed(chunk or b"")
        return replace(fault, frames=transcript.fault.frames) if transcript.fault else fault


class _RunningClock:
    """Seconds that pass for a child, less those that it spends waiting for a CPU."""

    def __init__(self, child: Child) -> None:
        self._child = child
        self._seconds = 0.0
        self._checked = clock()
        self._waited: float | None = None  # Most jobs are over before it is worth looking up.

    def read(self) -> float:
        passed = clock() - self._checked
        if passed >= _TICK_SECONDS:
            waited = self._child.seconds_waited()
            if self._waited is not None:
                # A long gap means that the grader was held up too, and so may the child have been.
                running = min(passed - (waited - self._waited), 4 * _TICK_SECONDS)
                self._seconds += max(running, _LEAST_SHARE * min(passed, 1))
            self._checked, self._waited = self._checked + passed, waited
        return self._seconds


def _fault_from_exit(status: int | None) -> Fault:
    if status is None:
        return Fault("exit", message="it closed the grader's connection")
    if status < 0:
        names = {number.value: number.name for number in signal.Signals}
        return Fault("crash", names.get(-status, f"signal {-status}"))
    if status >= 0xC0000000:  # How Windows reports a crash.
        return Fault("crash", f"0x{status:X}")
    return Fault("exit", message=str(status))
