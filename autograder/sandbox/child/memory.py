"""The limit on memory where the kernel is not asked to keep it, as on macOS and Windows.

It counts the memory that is in use, which is less than the address space that Linux counts. So
code that is stopped here would be stopped on Gradescope too.
"""

import _thread
import sys
from collections.abc import Callable
from contextlib import suppress
from time import sleep

_LOOK_SECONDS = 0.02


class MemoryLimit:
    """Calls `on_excess`, from a thread of its own, once this process has used too much."""

    def __init__(self, megabytes: int, on_excess: Callable[[], None]) -> None:
        self._peak_bytes, self._on_excess = _meter(), on_excess
        # Some systems start a process's peak at that of its parent.
        self._limit = max(megabytes << 20, self._peak_bytes())
        self.own_thread = _thread.start_new_thread(self._keep_watch, ())

    def check(self) -> None:
        if self._peak_bytes() > self._limit:
            self._on_excess()

    def _keep_watch(self) -> None:
        with suppress(MemoryError):  # The job itself will report that.
            while True:
                sleep(_LOOK_SECONDS)
                self.check()


def _meter() -> Callable[[], int]:
    """A function that gives the most memory that this process has had in use."""
    if sys.platform == "win32":
        import ctypes

        ask = ctypes.WinDLL("kernel32").K32GetProcessMemoryInfo
        this_process = ctypes.c_void_p(-1)

        class Counters(ctypes.Structure):  # PROCESS_MEMORY_COUNTERS
            _fields_ = (
                ("size_and_faults", ctypes.c_uint32 * 2),
                ("peak", ctypes.c_size_t),
                ("others", ctypes.c_size_t * 7),
            )

        def peak() -> int:
            counters = Counters()
            ask(this_process, ctypes.byref(counters), ctypes.sizeof(counters))
            return int(counters.peak)

        return peak
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
