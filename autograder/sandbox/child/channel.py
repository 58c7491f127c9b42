"""The child's messages to the grader: one JSON array a line. `sandbox.replies` reads them."""

import json
from _thread import RLock
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from math import inf
from os import _exit, write
from time import monotonic
from typing import Any, NoReturn

MAX_MESSAGE_BYTES = 2_000_000
MAX_NOTE_BYTES = 3_000_000  # For all of a job's notes together.
MAX_FRAMES = 12  # Of a fault's traceback.
MAX_MESSAGE = 1000  # Characters of a fault's message.
_HEARTBEAT_SECONDS = 0.05

_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


class Channel:
    """The `Meter` that a probe is given, and the way out for its answer."""

    step: Callable[[], None]

    def __init__(self, descriptor: int, flush_printed: Callable[[], None]) -> None:
        self._descriptor = descriptor
        self._flush_printed = flush_printed
        self._lock = RLock()
        self._note_bytes = 0
        self._next_pulse = 0.0
        self._signs_of_life = 0
        # A counter that only goes up, where an int could be found and overwritten.
        self._counter = count(1)

    def start_counting(self, stop_after: int | None, on_stop: Callable[[], NoReturn]) -> None:
        advance, beat = self._counter.__next__, self._beat
        limit = inf if stop_after is None else stop_after
        next_beat = 0.0

        def step() -> None:  # A closure, as it is called for every expansion.
            nonlocal next_beat
            if advance() > limit:
                on_stop()
            if monotonic() > next_beat:
                next_beat = beat()

        self.step = step

    def pulse(self) -> None:
        self._signs_of_life += 1
        if monotonic() > self._next_pulse:
            self._next_pulse = self._beat()

    def note(self, event: Any) -> None:
        self._signs_of_life += 1
        if self._note_bytes <= MAX_NOTE_BYTES:
            line = self._encode("note", event)
            self._note_bytes += len(line)
            if self._note_bytes <= MAX_NOTE_BYTES and len(line) <= MAX_MESSAGE_BYTES:
                self._write(line)
                return
        self.pulse()

    def progress(self) -> int:
        """A number that rises with every step, pulse and note."""
        return self._steps() + self._signs_of_life

    def send(self, kind: str, *fields: Any) -> None:
        self._write(self._encode(kind, *fields))

    def finish(self, kind: str, *fields: Any) -> NoReturn:
        """Send the last message and leave at once, whatever threads or exit hooks remain."""
        line = self._encode(kind, *fields)
        self._flush_printed()
        self._write(line)
        _exit(0)

    def _beat(self) -> float:
        """Send a heartbeat, and return the time at which the next is due."""
        self._flush_printed()
        self.send("beat")
        return monotonic() + _HEARTBEAT_SECONDS

    def _steps(self) -> int:
        return int(repr(self._counter)[len("count(") : -1]) - 1

    def _encode(self, kind: str, *fields: Any) -> bytes:
        return _to_json([kind, self._steps(), *fields]).encode(errors="replace") + b"\n"

    def _write(self, line: bytes) -> None:
        with self._lock, suppress(OSError):
            while line:
                line = line[write(self._descriptor, line) :]
            return
        _exit(1)  # The student's code closed the descriptor, or the grader is gone.
