"""The life of a child: import the student's code afresh, call the probe, describe any fault."""

import _thread
import importlib
import json
import mmap
import os
import random
import sys
from _queue import SimpleQueue  # `queue` would bring in `threading`, which slows every fork.
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from time import perf_counter
from types import FrameType, TracebackType
from typing import Any, NoReturn

from autograder.errors import quit_debugger
from autograder.sandbox.child.channel import MAX_FRAMES, MAX_MESSAGE, Channel
from autograder.sandbox.child.console import Console, KeyboardRead
from autograder.sandbox.child.guard import Guard
from autograder.sandbox.child.imports import ChildImporter
from autograder.sandbox.child.memory import MemoryLimit
from autograder.sandbox.child.setup import WHERE_ARE_YOU, Setup
from autograder.sandbox.child.warming import seal, warm
from autograder.sandbox.child.watchdog import Suspect, Watchdog
from autograder.sandbox.meter import MissingName, load_function

_RESERVE_BYTES = 8 << 20

# What Python says when it had no memory left even for the MemoryError.
_LOST_ERROR = ("without exception set", "without setting an exception")

Place = tuple[str, int, str]  # File, line and function. The grader looks up the line's text.
Description = tuple[str, str, str, list[Place]]  # Kind, name, message and places.


def main() -> NoReturn:
    """Where there is no warm process, each child warms itself."""
    requests, replies = os.dup(0), os.dup(1)
    console = Console()
    setup: Setup = json.loads(sys.argv.pop())
    guard = seal(setup, warm(setup))
    worker = Worker(replies, console, setup)
    worker.limit_memory(setup["memory_mb"])
    worker.serve(requests, guard)


class Worker:
    def __init__(self, replies: int, console: Console, setup: Setup) -> None:
        files = setup["student_files"]
        self._replies, self._console, self._files = replies, console, files
        self._channel = Channel(replies, console.flush)
        self._importer = ChildImporter(
            files, setup["aliases"], lambda *message: self._channel.send(*message)
        )
        self._jobs: SimpleQueue[bytes] = SimpleQueue()
        self._watchdog = Watchdog(files, lambda frame: self._give_up("stalled", frame))
        self._reserve = mmap.mmap(-1, _RESERVE_BYTES)  # Room to report that memory ran out.
        self._memory_limit: MemoryLimit | None = None

    def limit_memory(self, megabytes: int) -> None:
        """For a process whose memory the kernel does not limit."""
        self._memory_limit = MemoryLimit(
            megabytes, lambda: self._give_up("memory", self._watchdog.current_frame())
        )

    def serve(self, requests: int, guard: Guard | None) -> NoReturn:
        """Do jobs until one faults, or the grader ends this process."""
        if guard:
            guard.install()
        sys.meta_path.insert(0, self._importer)
        _thread.start_new_thread(self._listen, (requests,))
        while True:
            self._do(json.loads(self._jobs.get()))
            self._channel = Channel(self._replies, self._console.flush)

    def _do(self, job: Any) -> None:
        random.seed(job["seed"])
        suspects = [Suspect(*suspect) for suspect in job["suspects"]]
        self._watchdog.watch(suspects, lambda: self._channel.progress())
        channel, threads = self._channel, self._count_threads()
        probe = load_function(job["probe"]) if job["probe"] else None
        channel.start_counting(
            job["stop_after"], lambda: self._give_up("stopped", self._watchdog.current_frame())
        )
        channel.send("ready")
        try:
            self._importer.start_afresh(job["compiled"])
            for module in job["modules"]:
                importlib.import_module(module)
            channel.send("started")
            started = perf_counter()
            value = probe(channel, **job["arguments"]) if probe else None
            seconds = perf_counter() - started
        except BaseException as error:
            self._reserve.close()
            channel.finish("fault", *_describe(error, self._files))
        if self._memory_limit:  # Or a quick job would pass or fail by chance.
            self._memory_limit.check()
        self._console.flush()
        is_tidy = self._console.is_unused() and self._count_threads() == threads
        try:
            channel.send("answer", value, seconds, is_tidy)
        except (TypeError, ValueError, RecursionError, MemoryError):
            self._reserve.close()
            channel.finish("fault", "malformed", "", "the answer is not plain data", [])

    def _count_threads(self) -> int:
        """Our own watching threads may start at any moment, so they are left out."""
        ours = {self._watchdog.own_thread, self._memory_limit and self._memory_limit.own_thread}
        return len(sys._current_frames().keys() - ours)

    def _listen(self, requests: int) -> None:
        """Take in jobs, say where one is stuck when the grader asks, and die with the grader."""
        with suppress(OSError):
            for line in os.fdopen(requests, "rb"):
                if line == WHERE_ARE_YOU:
                    self._give_up("stalled", self._watchdog.looping_frame())
                self._jobs.put(line)
        os._exit(1)

    def _give_up(self, kind: str, frame: FrameType | None) -> NoReturn:
        self._channel.finish("fault", kind, "", "", _where(frame, self._files))


def _describe(error: BaseException, student_files: Collection[str]) -> Description:
    places = _student_places(_unwound(error.__traceback__), student_files)
    name, message = type(error).__name__, _message_of(error)
    if isinstance(error, MemoryError) or (name == "SystemError" and message.endswith(_LOST_ERROR)):
        return "memory", "MemoryError", "", places
    if isinstance(error, MissingName):
        return "missing", message, "", places
    if isinstance(error, ModuleNotFoundError) and isinstance(error.name, str):
        if f"{error.name}.py" in student_files:
            return "missing", f"{error.name}.py", "", places
        return "import", error.name, message, places
    if isinstance(error, SyntaxError) and (file := str(error.filename)) in student_files:
        return "syntax", name, str(error.msg), [*places, (file, error.lineno or 1, "<module>")]
    if isinstance(error, KeyboardRead) or quit_debugger(error):  # With no keyboard, pdb quits.
        return "input", "", "", places
    return "exit" if isinstance(error, SystemExit) else "exception", name, message, places


def _where(frame: FrameType | None, student_files: Collection[str]) -> list[Place]:
    """The student's lines in the calls that led to a frame that is still running."""
    stack = []
    while frame is not None:
        stack.append((frame, frame.f_lineno))
        frame = frame.f_back
    return _student_places(reversed(stack), student_files)


def _unwound(traceback: TracebackType | None) -> Iterator[tuple[FrameType, int]]:
    while traceback is not None:
        yield traceback.tb_frame, traceback.tb_lineno
        traceback = traceback.tb_next


def _student_places(
    stack: Iterable[tuple[FrameType, int]], student_files: Collection[str]
) -> list[Place]:
    """The innermost places, with those that a recursion repeats listed once."""
    places: deque[Place] = deque(maxlen=MAX_FRAMES)
    for frame, line in stack:
        if (file := frame.f_code.co_filename) in student_files:
            place = (file, line or frame.f_code.co_firstlineno, frame.f_code.co_name)
            if place in places:
                places.remove(place)
            places.append(place)
    return list(places)


def _message_of(error: BaseException) -> str:
    try:
        return str(error)[:MAX_MESSAGE]
    except BaseException:  # Its __str__ is the student's code too.
        return ""
