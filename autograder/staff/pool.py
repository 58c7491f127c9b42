"""Grading many uploads at once, in worker processes that stay warm."""

import contextlib
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Generator, Iterable
from multiprocessing.connection import Connection, wait
from types import FrameType
from typing import Generic, TypeVar

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.results import Report
from autograder.uploads.finder import Upload

Key = TypeVar("Key")

_TRIES = 2  # A worker's death may have nothing to do with the upload that it held.
_UPLOADS_PER_WORKER = 200  # Each pytest session leaves a little memory behind.
_SECONDS_TO_STOP = 5


def grade_many(
    assignment: Assignment, uploads: Iterable[tuple[Key, Upload]], jobs: int | None = None
) -> Generator[tuple[Key, Report | Exception], None, None]:
    """Yield each key with its report, or with why there is none, in the order that they finish.

    An upload is drawn only when one of the `jobs` workers (by default, one a core) is free.
    Workers are spawned, so a script that calls this needs its `if __name__ == "__main__"`.
    """
    workers: list[_Worker[Key]] = [_Worker(assignment) for _ in range(jobs or _usable_cores())]
    waiting = iter(uploads)
    finished: list[tuple[Key, Report | Exception]] = []
    try:
        while True:
            # Hand out work first, so that nobody idles while the caller deals with a report.
            idle = [worker for worker in workers if not worker.is_busy]
            for worker, (key, upload) in zip(idle, waiting, strict=False):
                worker.assign(key, upload)
            yield from finished
            busy = [worker for worker in workers if worker.is_busy]
            if not busy:
                return
            ready = wait([worker.connection for worker in busy])
            answers = [worker.collect() for worker in busy if worker.connection in ready]
            finished = [answer for answer in answers if answer is not None]
    finally:
        for worker in workers:
            worker.ask_to_stop()
        for worker in workers:
            worker.wait_until_stopped()


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Worker(Generic[Key]):
    """The parent's end of one worker, whose process starts when needed and again if it dies."""

    connection: Connection

    def __init__(self, assignment: Assignment) -> None:
        self.is_busy = False
        self._assignment = assignment
        self._process: multiprocessing.process.BaseProcess | None = None

    def assign(self, key: Key, upload: Upload) -> None:
        self._key, self._upload, self._tries_left = key, upload, _TRIES
        self._send()

    def collect(self) -> tuple[Key, Report | Exception] | None:
        """The answer that is ready, or None if the upload is being tried again."""
        self.is_busy = False
        try:
            answer: Report | Exception = self.connection.recv()
        except (EOFError, OSError):
            status = self._retire()
            if self._tries_left:
                self._send()
                return None
            return self._key, RuntimeError(f"The grading process died (exit status {status}).")
        self._uploads_left -= 1
        if not self._uploads_left:
            self._retire()
        return self._key, answer

    def ask_to_stop(self) -> None:
        if self._process is not None:
            self.connection.close()
            if self.is_busy:
                self._process.terminate()

    def wait_until_stopped(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        process.join(_SECONDS_TO_STOP)
        process.kill()
        process.join()
        return process.exitcode

    def _retire(self) -> int | None:
        self.ask_to_stop()
        return self.wait_until_stopped()

    def _send(self) -> None:
        if self._process is None:
            # A fork would inherit the parent's threads, and other students' work.
            context = multiprocessing.get_context("spawn")
            self.connection, far_end = context.Pipe()
            process = context.Process(target=_serve, args=(self._assignment, far_end), daemon=True)
            process.start()
            far_end.close()
            self._process, self._uploads_left = process, _UPLOADS_PER_WORKER
        self._tries_left -= 1
        self.is_busy = True
        with contextlib.suppress(OSError):  # A dead worker is noticed in `collect`.
            self.connection.send(self._upload)


def _serve(assignment: Assignment, connection: Connection) -> None:
    """The life of a worker process: grade what arrives until the parent hangs up."""

    def interrupt(signal_number: int, frame: FrameType | None) -> None:
        connection.close()  # pytest survives an interrupt; its half-done report must not be sent.
        raise KeyboardInterrupt

    with contextlib.suppress(KeyboardInterrupt, EOFError, OSError):
        # Ctrl-C is the parent's to act on. Unlike SIG_IGN, a handler is not handed down.
        signal.signal(signal.SIGINT, lambda signal_number, frame: None)
        signal.signal(signal.SIGTERM, interrupt)
        threading.Thread(target=_stop_when_orphaned, daemon=True).start()
        while True:
            connection.send(_grade_or_explain(assignment, connection.recv()))


def _grade_or_explain(assignment: Assignment, upload: Upload) -> Report | Exception:
    from autograder.grading import grade  # It brings in pytest, which the parent can do without.

    try:
        return grade(assignment, upload)
    except KitError as error:
        return error
    except Exception as error:  # Not every exception can be pickled.
        return RuntimeError(f"{type(error).__name__}: {error}")


def _stop_when_orphaned() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_SECONDS_TO_STOP)
    os._exit(1)
