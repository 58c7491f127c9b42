"""The clock of every deadline. It stands still while the grader itself is paused."""

import signal
import time
from types import FrameType

# Whatever waits for student code reads the clock far more often than this. So in a longer gap,
# the grader was stopped, or the laptop was asleep, or the grader was busy with its own work.
_LONGEST_GAP = 0.5
_COUNTED_OF_A_GAP = 0.01  # So that even a grader that is always held up comes to an end.
_ALARM_TICK = 0.2

_last_reading = (time.monotonic(), time.monotonic())  # When it was, and what it gave.


def clock() -> float:
    """Like `time.monotonic()`, but it falls behind that by the length of each gap."""
    global _last_reading
    then, seconds = _last_reading
    now = time.monotonic()
    seconds += now - then if now - then <= _LONGEST_GAP else _COUNTED_OF_A_GAP
    _last_reading = now, seconds
    return seconds


def put_alarm_on_clock() -> None:
    """Make the SIGALRM that has just been set go by `clock`, so that no pause sets it off."""
    if not hasattr(signal, "SIGALRM"):
        return
    ring, seconds = signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)[0]
    if not seconds or not callable(ring):
        return
    due = clock() + seconds

    def tick(number: int, frame: FrameType | None) -> None:
        if clock() >= due:
            signal.setitimer(signal.ITIMER_REAL, 0)
            ring(number, frame)

    signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, _ALARM_TICK, _ALARM_TICK)
