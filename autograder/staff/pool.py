"""Grading many uploads at once, in worker processes that stay warm.

The processes are the standard library's. This adds what the libraries of pools lack:

- A worker's death costs only its own upload. In `concurrent.futures` and loky it fails the whole
  pool. So it does in Pebble, if no upload has been begun, as when memory runs out between two.
- When the parent is killed, a busy worker stops at once and ends the student's code.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from types import FrameType
from typing import TypeVar

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.results import Report
from autograder.uploads.finder import Upload

Key = TypeVar("Key")

_UPLOADS_PER_WORKER = 200  # Each pytest session leaves a little memory behind.
_SECONDS_TO_STOP = 5
# A fork would inherit the parent's threads, and other students' work.
_SPAWN = multiprocessing.get_context("spawn")


def grade_many(
    assignment: Assignment,
    uploads: Iterable[tuple[Key, Upload]],
    jobs: int | None = None,
    *,
    by_students: bool = True,
) -> Generator[tuple[Key, Report | Exception], None, None]:
    """Yield each key with its report, or with why there is none, in the order that they finish.

    An upload is drawn only when one of the `jobs` workers (by default, one a core) is free.
    Only work `by_students` is also read for what Gradescope's Python lacks.
    Workers are spawned, so a script that calls this needs its `if __name__ == "__main__"`.
    """
    # The workers stop when our end is closed, which it also is if this process is killed.
    lifeline, our_end = _SPAWN.Pipe(duplex=False)
    workers = [_Worker(assignment, lifeline, by_students) for _ in range(jobs or usable_cores())]
    idle, waiting = list(workers), iter(uploads)
    running: dict[Future[Report | Exception], tuple[_Worker, Key, Upload, bool]] = {}
    finished: list[tuple[Key, Report | Exception]] = []
    try:
        while True:
            # Hand out work first, so that nobody idles while the caller deals with a report.
            while idle and (drawn := next(waiting, None)):
                worker = idle.pop()
                running[worker.submit(drawn[1])] = worker, *drawn, False
            yield from finished
            if not running:
                return
            finished = []
            # Without a timeout, Windows would not act on Ctrl-C.
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                worker, key, upload, is_retry = running.pop(future)
                died = isinstance(future.exception(), BrokenProcessPool)
                if died and not is_retry:  # Its death may have nothing to do with this upload.
                    running[worker.submit(upload)] = worker, key, upload, True
                    continue
                idle.append(worker)
                death = RuntimeError("The grading process died twice. Is memory short?")
                finished.append((key, death if died else future.result()))
    finally:
        our_end.close()
        for worker in workers:
            worker.retire()
        lifeline.close()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Worker:
    """A pool of one process. In a larger pool, the death of one would end the work of all."""

    def __init__(self, assignment: Assignment, lifeline: Connection, by_students: bool) -> None:
        self._arguments, self._by_students = (assignment, lifeline), by_students
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, upload: Upload) -> Future[Report | Exception]:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, _SPAWN, _start, self._arguments)
            self._uploads_left = _UPLOADS_PER_WORKER
        if self._uploads_left:
            self._uploads_left -= 1
            with contextlib.suppress(BrokenProcessPool):
                return self._pool.submit(_grade, upload, self._by_students)
        self.retire()
        return self.submit(upload)

    def retire(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None


# All that follows runs in a worker process.

_assignment: Assignment
_is_grading = _is_stopping = False


def _start(assignment: Assignment, lifeline: Connection) -> None:
    global _assignment
    _assignment = assignment

    def watch() -> None:
        with contextlib.suppress(OSError):
            lifeline.poll(None)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_SECONDS_TO_STOP)
        os._exit(1)

    # Ctrl-C is the parent's to act on. Unlike SIG_IGN, a handler is not handed down.
    signal.signal(signal.SIGINT, lambda signal_number, frame: None)
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=watch, daemon=True).start()


def _stop(signal_number: int, frame: FrameType | None) -> None:
    global _is_stopping
    if not _is_grading:
        os._exit(0)
    _is_stopping = True
    raise KeyboardInterrupt  # So that the sandbox ends the student's code.


def _grade(upload: Upload, by_students: bool) -> Report | Exception:
    from autograder.grading import grade  # It brings in pytest, which the parent can do without.
    from autograder.staff.python_version import grade_and_compare

    global _is_grading
    try:
        _is_grading = True
        return (grade_and_compare if by_students else grade)(_assignment, upload)
    except KitError as error:
        return error
    except Exception as error:  # Not every exception can be pickled.
        return RuntimeError(f"{type(error).__name__}: {error}")
    finally:
        _is_grading = False
        if _is_stopping:  # pytest survives an interrupt; its half-done report must not be sent.
            os._exit(1)
