"""Making a command work in a poor terminal: an ASCII locale, or a pipe that closes early."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO


def accept_any_text() -> None:
    """Call this first: it may start the command again."""
    # Otherwise Python cannot even open a file whose name has an accent.
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        command = [sys.executable, "-X", "utf8", *sys.orig_argv[1:]]
        os.execve(sys.executable, command, {**os.environ, "PYTHONUTF8": "1"})
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Not every console is UTF-8.


@contextmanager
def ignoring_closed_pipes() -> Iterator[None]:
    """A command that writes files must finish, even if `head` has read enough of its output."""
    output, errors = _Output(sys.stdout), _Output(sys.stderr)
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            yield
        finally:
            output.flush()


class _Output:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except BrokenPipeError:
            discard_output(self._stream)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except BrokenPipeError:
            discard_output(self._stream)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def discard_output(stream: TextIO) -> None:
    """Python flushes once more as it ends, and would complain of a closed pipe."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
