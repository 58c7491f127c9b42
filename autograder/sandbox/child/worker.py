"""The life of a child: wait for a job, import the student's code afresh, call the probe."""

import _thread
import importlib
import json
import mmap
import os
import random
import sys
from _queue import SimpleQueue  # `queue` would bring in `threading`, which slows every fork.
from contextlib import suppress
from time import perf_counter
from typing import Any, NoReturn

from autograder.sandbox.child.channel import Channel
from autograder.sandbox.child.console import Console
from autograder.sandbox.child.faults import describe, where
from autograder.sandbox.child.imports import StudentImporter
from autograder.sandbox.child.setup import WHERE_ARE_YOU, Setup
from autograder.sandbox.child.warming import seal, warm
from autograder.sandbox.meter import load_function

_RESERVE_BYTES = 8 << 20


def main() -> NoReturn:
    """Where there is no warm process, each child warms itself."""
    requests, replies = os.dup(0), os.dup(1)
    console = Console()
    setup: Setup = json.loads(sys.argv.pop())
    seal(setup, warm(setup))
    Worker(replies, console, setup["student_files"]).serve(requests)


class Worker:
    def __init__(self, replies: int, console: Console, files: list[str]) -> None:
        self._replies, self._console, self._files = replies, console, files
        self._channel = Channel(replies, console.flush)
        self._importer = StudentImporter(files, lambda *message: self._channel.send(*message))
        self._jobs: SimpleQueue[bytes] = SimpleQueue()
        self._main_thread = _thread.get_ident()
        self._reserve = mmap.mmap(-1, _RESERVE_BYTES)  # Room to report that memory ran out.

    def serve(self, requests: int) -> NoReturn:
        """Do jobs until one faults, or the grader ends this process."""
        sys.meta_path.insert(0, self._importer)
        _thread.start_new_thread(self._listen, (requests,))
        while True:
            random.seed(0)
            self._do(json.loads(self._jobs.get()))
            self._channel = Channel(self._replies, self._console.flush)

    def _do(self, job: Any) -> None:
        channel, threads = self._channel, len(sys._current_frames())
        probe = load_function(job["probe"]) if job["probe"] else None
        channel.start_counting(job["stop_after"], lambda: self._give_up("stopped"))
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
            channel.finish("fault", *describe(error, self._files))
        self._console.flush()
        is_tidy = self._console.is_unused() and len(sys._current_frames()) == threads
        try:
            channel.send("answer", value, seconds, is_tidy)
        except (TypeError, ValueError, RecursionError, MemoryError):
            self._reserve.close()
            channel.finish("fault", "malformed", "", "the answer is not plain data", [])

    def _listen(self, requests: int) -> None:
        """Take in jobs, say where one is stuck when the grader asks, and die with the grader."""
        with suppress(OSError):
            for line in os.fdopen(requests, "rb"):
                if line == WHERE_ARE_YOU:
                    self._give_up("stalled")
                self._jobs.put(line)
        os._exit(1)

    def _give_up(self, kind: str) -> NoReturn:
        places = where(sys._current_frames().get(self._main_thread), self._files)
        self._channel.finish("fault", kind, "", "", places)
