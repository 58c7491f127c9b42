"""Recording a run for the replay page. It is the same in the sandbox and in `main.py`."""

import json
from typing import Any

from autograder.sandbox.meter import Meter, load_function

MOST_STEPS = 100_000
_MOST_BYTES = 2_600_000  # The sandbox drops notes beyond its own limit without a word.


class Recorder:
    """The meter of a run that is to be replayed. Its notes are lists that begin with their kind.

    "begin" opens a step of the page, and "cut" says that the run went on unrecorded. What the
    other kinds mean is between a probe and its picture.
    """

    def __init__(self, meter: Meter, most_bytes: float = float("inf")) -> None:
        self.step, self.pulse, self._send = meter.step, meter.pulse, meter.note
        self._bytes_left = most_bytes
        self._steps = 0
        self.is_full = False

    def begin(self, *what: Any) -> None:
        if self._steps == MOST_STEPS:
            self._cut()
        self._steps += 1
        self.note(["begin", *what])

    def note(self, event: Any) -> None:
        if self.is_full:
            self.pulse()
            return
        self._bytes_left -= len(json.dumps(event, separators=(",", ":"))) + 16
        if self._bytes_left < 0:
            self._cut()
        else:
            self._send(event)

    def _cut(self) -> None:
        if not self.is_full:
            self.is_full = True
            self._send(["cut"])


def record(meter: Meter, probe: str, arguments: dict[str, Any]) -> Any:
    """Call the probe with a `Recorder` for its meter."""
    return load_function(probe)(Recorder(meter, _MOST_BYTES), **arguments)
