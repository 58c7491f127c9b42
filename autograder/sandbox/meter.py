"""What a probe, `def probe(meter, **arguments)`, may use of the sandbox."""

import importlib
from typing import Any, Protocol

from autograder.sandbox.importing import raise_if_skipped


class Meter(Protocol):
    """A probe's line to the grader. Each call also shows that the job is not stuck."""

    def step(self) -> None:
        """Count one unit of work. Past `Job.stop_after`, the process ends here."""

    def pulse(self) -> None:
        """Show progress without counting it."""

    def note(self, event: Any) -> None:
        """Report plain data at once, so that it survives a hang or a crash."""


class MissingName(BaseException):
    """Ends the job with a "missing" fault. Not an Exception, so that no probe catches it."""


def load_student_object(module: str, name: str) -> Any:
    """The function or class that the student's `module` calls `name`."""
    imported = importlib.import_module(module)
    if not hasattr(imported, name):
        raise_if_skipped(imported, name)
        raise MissingName(name)
    return getattr(imported, name)


def load_function(reference: str) -> Any:
    """The function that "package.module:function" names."""
    module, _, name = reference.partition(":")
    return getattr(importlib.import_module(module), name)
