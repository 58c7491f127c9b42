"""Finding the function in which a job is stuck, by looking at it from another thread."""

import _thread
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from time import process_time, sleep, thread_time
from types import FrameType
from typing import NamedTuple

_LOOK_SECONDS = 0.001
_LOOKS = 8
# One long step of the interpreter, such as collecting garbage, is not a loop.
_MOST_SECONDS_A_LOOK = 0.005


class Suspect(NamedTuple):
    """A function in which an earlier job was stuck, and how long a call of it may now take."""

    file: str
    line: int  # Any of its lines: methods of several classes share a name.
    function: str
    seconds: float


class _Call(NamedTuple):
    started: float
    progress: int  # The job's, at that time.


class Watchdog:
    """Watches the thread that makes it."""

    def __init__(self, files: Collection[str], on_stuck: Callable[[FrameType], None]) -> None:
        self._files, self._on_stuck = files, on_stuck
        self._thread = _thread.get_ident()
        self._suspects: Sequence[Suspect] = ()
        self.own_thread: int | None = None

    def current_frame(self) -> FrameType | None:
        return sys._current_frames().get(self._thread)

    def looping_frame(self) -> FrameType | None:
        """The innermost of the student's calls that lasts, not one that its loop makes."""
        sys.setswitchinterval(_LOOK_SECONDS / 10)
        lasting = self._stack()
        for _ in range(_LOOKS):
            sleep(_LOOK_SECONDS)
            stack = set(self._stack())
            lasting = [frame for frame in lasting if frame in stack]
        return lasting[0] if lasting else self.current_frame()

    def watch(self, suspects: Sequence[Suspect], progress: Callable[[], int]) -> None:
        """From now on, report a call of a suspect that runs too long and makes no progress."""
        self._suspects = suspects
        if suspects and self.own_thread is None:
            sys.setswitchinterval(_LOOK_SECONDS)
            self.own_thread = _thread.start_new_thread(self._keep_watch, (progress,))

    def _keep_watch(self, progress: Callable[[], int]) -> None:
        with suppress(MemoryError):  # The job itself will report that.
            self._time_calls(progress)

    def _time_calls(self, progress: Callable[[], int]) -> None:
        # Time on the CPU, so that neither a busy machine nor a pause makes a call look long.
        calls: dict[FrameType, _Call] = {}
        now, used = 0.0, process_time()
        while True:
            sleep(_LOOK_SECONDS)
            before, used = used, process_time() - thread_time()
            now += min(max(used - before, 0), _MOST_SECONDS_A_LOOK)
            latest = _Call(now, progress())
            calls = {frame: calls.get(frame, latest) for frame in self._stack()}
            longest_inner = 0.0
            for frame, call in calls.items():
                seconds = now - call.started
                # If one call below it takes most of the time, the time is that function's.
                is_own_time = longest_inner < seconds / 2
                if (
                    is_own_time
                    and call.progress == latest.progress
                    and self._is_over(frame, seconds)
                ):
                    self._on_stuck(frame)
                longest_inner = seconds

    def _is_over(self, frame: FrameType, seconds: float) -> bool:
        code = frame.f_code
        return any(
            seconds > suspect.seconds
            and (suspect.file, suspect.function) == (code.co_filename, code.co_name)
            and any(line == suspect.line for _, _, line in code.co_lines())
            for suspect in self._suspects
        )

    def _stack(self) -> list[FrameType]:
        """The student's calls, innermost first."""
        stack, frame = [], self.current_frame()
        while frame is not None:
            if frame.f_code.co_filename in self._files:
                stack.append(frame)
            frame = frame.f_back
        return stack
