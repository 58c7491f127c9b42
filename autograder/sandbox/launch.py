"""What forking and spawning have in common: a child's command, environment and folder."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from autograder.sandbox.child.setup import Setup, others_can_reach
from autograder.sandbox.replies import Printed

# Python itself may need these to start. Nothing else of the grader's environment is passed on.
_INHERITED = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "PATH", "LD_LIBRARY_PATH", "PYTHONHOME")
_FIXED = {
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "PYTHONUTF8": "1",
    # Each further thread or arena would use up address space, which is what the limit counts.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
# The working directory holds the student's files, so it comes off sys.path first.
# Warming up makes no garbage, so the collector stays off until `warming.seal`.
_BOOTSTRAP = """import gc, sys
gc.disable()
sys.path[0] = sys.argv.pop()
import autograder
del sys.path[0]
from autograder.sandbox.child.{module} import main
main()"""


class Child(Protocol):
    """A process that runs jobs, one at a time."""

    printed: Printed

    def send(self, data: bytes) -> None:
        """Write to it, without waiting for it to read. If it is dead, `receive` will tell."""

    def receive(self, timeout: float) -> bytes | None:
        """Its next bytes: None if there are none yet, and b"" if there will be no more."""

    def seconds_waited(self) -> float:
        """How long it has been ready to run but without a CPU, as far as the system tells."""

    def end(self, *, hung_up: bool) -> int | None:
        """Kill it. If it has `hung_up` and then ends by itself, return its exit status."""


class Launcher(Protocol):
    def next_child(self) -> Child: ...

    def not_enforced(self) -> str | None: ...

    def close(self) -> None: ...


def command(module: str, setup: Setup) -> list[str]:
    """Starts `sandbox.child.<module>` with only the standard library on its path."""
    # On Windows a venv's python.exe is a launcher, and killing that would leave Python running.
    python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
    kit = Path(__file__).parents[2]
    return [python, "-S", "-c", _BOOTSTRAP.format(module=module), json.dumps(setup), str(kit)]


def environment(setup: Setup) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return {**inherited, **_FIXED, "HOME": setup["scratch"], "USERPROFILE": setup["scratch"]}


def make_scratch(sources: Mapping[str, bytes], provided: Mapping[str, Path]) -> Path:
    """The folder in which a submission runs: its own files, with the provided ones beside them."""
    # Student code may run as another user, who must be able to get there.
    parent = None if others_can_reach(tempfile.gettempdir()) else "/tmp"
    scratch = Path(tempfile.mkdtemp(prefix="searchlab-", dir=parent)).resolve()
    try:
        for name, source in sources.items():
            (scratch / name).write_bytes(source)
        for name, original in provided.items():
            _copy(original, scratch / name)
        # Whatever the umask. The mode of the folder itself says who may come in.
        for path in scratch.rglob("*"):
            path.chmod(0o755 if path.is_dir() else 0o644)
    except BaseException:
        remove_scratch(scratch)
        raise
    return scratch


def remove_scratch(scratch: Path) -> None:
    shutil.rmtree(scratch, ignore_errors=True)


def _copy(original: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    if original.is_dir():
        shutil.copytree(original, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
    else:
        shutil.copyfile(original, copy)
