"""Putting an exception from the student's code into words."""

import os
import re
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException, extract_tb

import autograder
from autograder.errors import KitError, quit_debugger

_KIT = Path(autograder.__file__).parent
_LIBRARY = Path(os.__file__).parent


def todo_in(error: BaseException) -> str | None:
    """The TODO, such as "TODO(III)", if `error` comes from a gap that is still to be filled."""
    found = re.match(r"TODO\(\w+\)", str(error)) if isinstance(error, NotImplementedError) else None
    return found[0] if found else None


def explain(error: BaseException, is_stuck: bool = False) -> str:
    """The next TODO, or a traceback of the student's own frames.

    Ctrl-C strikes at any line, so its place means something only if the code `is_stuck`.
    """
    frames = _own(extract_tb(error.__traceback__))
    written = [frame for frame in frames if not Path(frame.filename).is_relative_to(_LIBRARY)]
    last = written[-1] if written else None
    place = f" in {last.name} ({Path(last.filename).name}, line {last.lineno})" if last else ""
    if isinstance(error, KitError):
        return str(error)
    if todo_in(error):
        return f"Your next step is{place}:\n  {error}"
    if isinstance(error, KeyboardInterrupt):
        where = f" It seemed to be stuck{place}." if is_stuck and place else ""
        return f"Stopped by Ctrl-C.{where}"
    if quit_debugger(error):
        return "You left the debugger."
    if isinstance(error, SystemExit):
        return f"Your code ended the program{place}. Return a value instead."
    report = TracebackException.from_exception(error)
    if frames or isinstance(error, SyntaxError):  # Otherwise the kit's frames are all there is.
        link: TracebackException | None = report
        while link is not None:
            link.stack = StackSummary.from_list(_own(link.stack))
            link = link.__cause__ or link.__context__
    return "".join(report.format()).rstrip()


def _own(frames: StackSummary) -> list[FrameSummary]:
    return [
        frame
        for frame in frames
        if not Path(frame.filename).is_relative_to(_KIT)
        and not frame.filename.startswith("<frozen")
        and Path(frame.filename).parent.name != "importlib"
    ]
