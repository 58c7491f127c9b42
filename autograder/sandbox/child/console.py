"""What the student's code has in place of a keyboard, a screen and a folder to write in."""

import builtins
import io
import os
import site
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

_real_open = open


class KeyboardRead(EOFError):
    """The student's code asked for input."""


class _Keyboard(io.TextIOBase):
    def read(self, _size: int | None = -1, /) -> NoReturn:
        raise KeyboardRead("there is no keyboard here")

    readline = read

    @property
    def buffer(self) -> "_Keyboard":
        return self


class Console:
    """Takes over the standard streams and `open`."""

    def __init__(self) -> None:
        self.null = os.open(os.devnull, os.O_RDWR)
        self._home = Path.cwd()
        os.dup2(self.null, 0)
        os.dup2(2, 1)
        self._screen = io.TextIOWrapper(
            _real_open(1, "wb", closefd=False), "utf-8", "backslashreplace", "\n", True
        )
        self._flushes = 0
        streams = {"stdin": _Keyboard(), "stdout": self._screen, "stderr": self._screen}
        for name, stream in streams.items():
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)
        builtins.open = self._open
        Path.open = lambda *args, **kwargs: self._open(*args, **kwargs)  # type: ignore[method-assign]
        # Python was started without `site`, which defines exit(), quit() and help().
        site.setquit()
        site.sethelper()

    def flush(self) -> None:
        """Called at each heartbeat."""
        self._flushes += 1
        with suppress(OSError, ValueError, RuntimeError):  # Closed, detached or in use.
            self._screen.flush()
            # Line by line, output survives even a crash; but a long search prints too much for it.
            if self._flushes == 2:
                self._screen.reconfigure(line_buffering=False)

    def _open(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        """`open`, except that a forgotten debug log is discarded instead of refused."""
        if isinstance(file, str | os.PathLike) and "r" not in mode and self._is_discarded(file):
            file = os.dup(self.null)
        return _real_open(file, mode, *args, **kwargs)

    def _is_discarded(self, file: Any) -> bool:
        path = Path(os.path.normpath(self._home / os.fsdecode(file)))
        return file == os.devnull or (path.is_relative_to(self._home) and not path.exists())
