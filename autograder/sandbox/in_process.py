"""Running a job with no sandbox at all, so that a student can use a debugger on it."""

import importlib
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder.sandbox.importing import StudentImporter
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
    original_path, original_finders = sys.path[:], sys.meta_path[:]
    sys.path[:0] = map(str, code_dirs)
    importers = [StudentImporter.for_folder(folder, lambda *_: None) for folder in code_dirs]
    for importer in reversed(importers):
        importer.install()
        importer.forget(*job.modules)  # As in a child process, each job imports them afresh.
    try:
        for module in job.modules:
            if not any(module in importer.paths for importer in importers):
                raise MissingName(f"{module}.py")
            importlib.import_module(module)
        started = time.perf_counter()
        value = probe(tally, **_as_sent(job.arguments))
        seconds = time.perf_counter() - started
    except MissingName as missing:
        return Reply(fault=Fault("missing", str(missing)))
    finally:
        sys.path[:], sys.meta_path[:] = original_path, original_finders
    return Reply(_as_sent(value), steps=tally.steps, events=tuple(tally.events), seconds=seconds)


def _as_sent(value: Any) -> Any:
    return json.loads(json.dumps(value))
