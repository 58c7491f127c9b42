"""The life of a job's process: wait for the job, import the student's code, call the probe."""

import _thread
import importlib
import json
import mmap
import os
import random
import sys
from contextlib import suppress
from time import perf_counter
from typing import Any, NoReturn

from autograder.sandbox.child.channel import Channel
from autograder.sandbox.child.console import Console
from autograder.sandbox.child.faults import describe, where
from autograder.sandbox.child.imports import StudentImporter
from autograder.sandbox.child.setup import Setup
from autograder.sandbox.child.warming import limit_imports, warm
from autograder.sandbox.meter import load_function

_RESERVE_BYTES = 8 << 20


def main() -> NoReturn:
    """Where there is no warm process, each job's process warms itself."""
    requests, replies = os.dup(0), os.dup(1)
    console = Console()
    setup: Setup = json.loads(sys.argv.pop())
    limit_imports(setup, warm(setup))
    work(requests, replies, console, setup["student_files"])


def work(requests: int, replies: int, console: Console, files: list[str]) -> NoReturn:
    channel = Channel(replies, console.flush)
    reserve = mmap.mmap(-1, _RESERVE_BYTES)  # Room in which to report that memory ran out.
    random.seed(0)
    job = _read_job(requests)
    probe = load_function(job["probe"]) if job["probe"] else None
    sys.meta_path.insert(0, StudentImporter(files, job["compiled"], channel))
    channel.start_counting(
        job["stop_after"],
        lambda: channel.finish("fault", "stopped", "", "", where(sys._getframe(), files)),
    )
    _thread.start_new_thread(_stand_by, (requests, channel, _thread.get_ident(), files))
    channel.send("ready")
    try:
        for module in job["modules"]:
            importlib.import_module(module)
        channel.send("started")
        started = perf_counter()
        value = probe(channel, **job["arguments"]) if probe else None
        seconds = perf_counter() - started
    except BaseException as error:
        reserve.close()
        channel.finish("fault", *describe(error, files))
    try:
        channel.finish("answer", value, seconds)
    except (TypeError, ValueError, RecursionError, MemoryError):
        reserve.close()
        channel.finish("fault", "malformed", "", "the answer is not plain data", [])


def _read_job(requests: int) -> Any:
    chunks = [b""]
    while not chunks[-1].endswith(b"\n"):
        chunks.append(os.read(requests, 1 << 16))
        if not chunks[-1]:
            os._exit(0)  # The grader had no job left for this process.
    return json.loads(b"".join(chunks))


def _stand_by(requests: int, channel: Channel, main_thread: int, files: list[str]) -> None:
    """Say where the job is stuck when the grader asks, and end it if the grader dies."""
    with suppress(OSError):
        if os.read(requests, 1):
            places = where(sys._current_frames().get(main_thread), files)
            channel.finish("fault", "stalled", "", "", places)
    os._exit(1)
