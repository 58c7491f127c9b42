"""What the rows of the benchmark share."""

import os
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SEARCHLAB = Path(sysconfig.get_path("scripts"), "searchlab")

Timers = Mapping[str, Callable[[], float]]


class Figure(NamedTuple):
    """A value, and the bar that it must not exceed. One with no bar is a plain measurement."""

    measure: str
    value: float
    bar: float | None
    detail: str = ""
    unit: str = "x"

    @property
    def is_met(self) -> bool:
        return self.bar is None or self.value <= self.bar


def medians(timers: Timers, rounds: int) -> dict[str, float]:
    """The timers take turns, so that a slow spell hits all alike. A first round is not counted."""
    laps = [{name: timer() for name, timer in timers.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(lap[name] for lap in laps[1:]) for name in timers}


def run(
    *command: object, cwd: Path = ROOT, stdin: str = "", status: int = 0, plugins: bool = False
) -> str:
    """What the command prints. Only with `plugins` does pytest load those of this venv."""
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "" if plugins else "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Most machines keep their bytecode.
    words = list(map(str, command))
    ended = subprocess.run(
        words, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True, check=False
    )
    if ended.returncode != status:
        sys.exit(f"{' '.join(words)} failed:\n{ended.stdout[-2000:]}{ended.stderr[-2000:]}")
    return ended.stdout


def seconds_to_run(*command: object, **options: Any) -> float:
    started = time.perf_counter()
    run(*command, **options)
    return time.perf_counter() - started
