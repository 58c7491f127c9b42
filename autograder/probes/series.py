"""Calling one probe on many inputs in one job, since starting a job costs more than a tiny case."""

from typing import Any

from autograder.sandbox.meter import Meter, load_function


class _OneCall:
    """A meter that counts the steps of one call, and drops its notes."""

    def __init__(self, meter: Meter) -> None:
        self._step, self.pulse, self.steps = meter.step, meter.pulse, 0

    def step(self) -> None:
        self.steps += 1
        self._step()

    def note(self, event: Any) -> None:
        self.pulse()


def call_on_each(meter: Meter, probe: str, calls: list[dict[str, Any]]) -> None:
    """Each answer is noted at once, so that a fault takes no earlier answer with it."""
    function = load_function(probe)
    for arguments in calls:
        counter = _OneCall(meter)
        meter.note([function(counter, **arguments), counter.steps])
