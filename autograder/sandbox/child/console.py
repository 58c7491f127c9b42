"""What the student's code has in place of a keyboard, a screen and a folder to write in."""

import builtins
import io
import os
import site
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

_LINES_SENT_SINGLY = 200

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


class _OutputPipe(io.FileIO):
    """Takes output line by line, so that it survives even a crash, until there is a lot of it."""

    def __init__(self) -> None:
        super().__init__(1, "w", closefd=False)
        self.writes = 0
        self.screen = io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", line_buffering=True)

    def write(self, data: Any, /) -> int:
        self.writes += 1
        if self.writes == _LINES_SENT_SINGLY:
            self.screen.reconfigure(line_buffering=False)
        return super().write(data)


class Console:
    """Takes over the standard streams and `open`."""

    def __init__(self) -> None:
        self.null = os.open(os.devnull, os.O_RDWR)
        self._home = Path.cwd()
        os.dup2(self.null, 0)
        os.dup2(2, 1)
        self._pipe = _OutputPipe()
        self._screen = self._pipe.screen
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
        with suppress(OSError, ValueError):  # The student's code may have closed it.
            self._screen.flush()

    def is_unused(self) -> bool:
        return not self._pipe.writes

    def _open(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        """`open`, except that a forgotten debug log is discarded instead of refused."""
        if isinstance(file, str | os.PathLike) and "r" not in mode and self._is_discarded(file):
            file = os.dup(self.null)
        return _real_open(file, mode, *args, **kwargs)

    def _is_discarded(self, file: Any) -> bool:
        path = Path(os.path.normpath(self._home / os.fsdecode(file)))
        return file == os.devnull or (path.is_relative_to(self._home) and not path.exists())
