"""What the grader asks of a child process, and what comes back. All of it is plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

FaultKind = Literal[
    "syntax",  # A file does not compile.
    "import",  # It imports something that is not on offer; `name` is the module.
    "missing",  # A file, function or class is not there; `name` is "search.py" or the like.
    "exception",  # Any other BaseException; `name` is its type.
    "input",  # It read from the keyboard.
    "exit",  # sys.exit, os._exit, or the channel to the grader was closed.
    "crash",  # The interpreter died; `name` is the signal, where there is one.
    "memory",
    "stalled",  # No step or pulse for too long.
    "stopped",  # More steps than `Job.stop_after`.
    "deadline",  # Still running when its time was up; `message` is a test's own limit.
    "malformed",  # The reply was too large, or not what the protocol allows.
]


@dataclass(frozen=True)
class Job:
    """Call `probe(meter, **arguments)` in a child that has freshly imported `modules`."""

    probe: str  # "package.module:function"
    modules: tuple[str, ...]  # The student's modules that it needs, such as ("search", "state").
    subject: str  # The student's function or class under test, as messages name it.
    arguments: dict[str, Any] = field(default_factory=dict)
    stop_after: int | None = None
    quiet_seconds: float | None = None  # How long it may go without a step, if not as usual.
    raises: str | None = None  # The type of an exception that these calls are known to raise.
    # What else tells which of the student's code it runs, such as the class of the states. A job
    # that hangs shortens the stall limit only for those with its subject and scope.
    scope: str = ""
    constructs: str = ""  # A class of the student's that its probe makes an object of.
    seed: int = 0  # Of `random`, so that code which uses it does the same each time.


@dataclass(frozen=True)
class Frame:
    """A line of the student's own code."""

    file: str
    line: int
    function: str
    text: str


@dataclass(frozen=True)
class Fault:
    """Why a job gave no answer."""

    kind: FaultKind
    name: str = ""
    message: str = ""
    frames: tuple[Frame, ...] = ()  # Outermost first. For a stall, where it was, if known.
    importing: str | None = None  # The student's file, if it struck while that was imported.


@dataclass(frozen=True)
class Reply:
    """Untrusted: `value` and `events` are valid JSON of bounded size and depth, no more."""

    value: Any = None
    fault: Fault | None = None
    steps: int = 0  # Calls of `meter.step()`.
    events: tuple[Any, ...] = ()  # Arguments of `meter.note()`. They survive a fault.
    printed: str = ""  # The first and last lines of stdout and stderr.
    seconds: float = 0.0  # Inside the probe. For benchmarks; never judged.


class SandboxError(Exception):
    """The sandbox itself failed. This is never the student's fault."""
