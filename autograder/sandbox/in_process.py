"""Running a job with no sandbox at all, so that a student can use a debugger on it."""

import importlib
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder.sandbox.job import Fault, Job, Reply
from autograder.sandbox.meter import MissingName, load_function


class _Tally:
    def __init__(self) -> None:
        self.steps = 0
        self.events: list[Any] = []

    def step(self) -> None:
        self.steps += 1

    def pulse(self) -> None:
        """Nothing is timed here."""

    def note(self, event: Any) -> None:
        self.events.append(_as_sent(event))


def run_in_process(job: Job, code_dirs: Sequence[Path]) -> Reply:
    """Run `job` on the code in `code_dirs`, without limits. Its exceptions propagate."""
    probe, tally = load_function(job.probe), _Tally()
    original_path = sys.path[:]
    sys.path[:0] = map(str, code_dirs)
    # As in a child process, each job meets the student's modules freshly imported.
    for module in job.modules:
        sys.modules.pop(module, None)
    try:
        for module in job.modules:
            if not any((folder / f"{module}.py").is_file() for folder in code_dirs):
                raise MissingName(f"{module}.py")
            importlib.import_module(module)
        started = time.perf_counter()
        value = probe(tally, **_as_sent(job.arguments))
        seconds = time.perf_counter() - started
    except MissingName as missing:
        return Reply(fault=Fault("missing", str(missing)))
    finally:
        sys.path[:] = original_path
    return Reply(_as_sent(value), steps=tally.steps, events=tuple(tally.events), seconds=seconds)


def _as_sent(value: Any) -> Any:
    return json.loads(json.dumps(value))
