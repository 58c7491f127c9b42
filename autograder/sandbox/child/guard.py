"""The guard: an audit hook that keeps ordinary code inside its share, on every platform.

Python tells the hook before it opens a file, starts a process and so on, and the hook refuses by
raising. It lives in the same process as the student's code, so a determined attacker can get round
it. Only the kernel's layers, in `confinement`, hold against one.
"""

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from types import FrameType
from typing import Any, NoReturn

# What any Python may need, besides its own library.
SYSTEM_FILES = ("/dev/urandom", "/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo")
INSTALL_FOLDERS = ("site-packages", "dist-packages")

_OPEN_TO_WRITE = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

# These are the names of audit events: https://docs.python.org/3/library/audit_events.html
_CHANGES_A_FILE = """
    os.chflags os.chmod os.chown os.link os.mkdir os.remove os.removexattr os.rename os.rmdir
    os.setxattr os.symlink os.truncate os.utime _winapi.CopyFile2 _winapi.CreateFile
    _winapi.CreateJunction"""
_ALWAYS_REFUSED = {
    "start another process": """
        os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system pty.spawn
        subprocess.Popen webbrowser.open _winapi.CreateNamedPipe _winapi.CreateProcess""",
    "act on another process": "os.killpg _winapi.OpenProcess _winapi.TerminateProcess",
    "use the network": """
        socket.__new__ socket.getaddrinfo socket.gethostbyaddr socket.gethostbyname
        socket.getnameinfo socket.sethostname""",
    "change the Windows registry": """
        winreg.ConnectRegistry winreg.CreateKey winreg.DeleteKey winreg.DeleteValue
        winreg.LoadKey winreg.SaveKey winreg.SetValue""",
}
# Looking up a C function is refused, but not calling one: `memory` calls one that it already has.
_REACHES_C = """
    ctypes.cdata ctypes.dlopen ctypes.dlsym ctypes.dlsym/handle
    ctypes.memoryview_at ctypes.PyObj_FromPtr ctypes.string_at ctypes.wstring_at"""


class NotAllowed(PermissionError):
    """The kernel's layers give PermissionError too, so a library that copes with them copes."""


class Guard:
    """A child's share is its scratch folder, the standard library and the listed packages.

    It may read those, and write nothing. Make it once sys.path is what the student's code gets.
    """

    def __init__(self, scratch: str, package_paths: Iterable[str]) -> None:
        self._packages = _as_prefixes(package_paths)
        self._standard = _as_prefixes(folder for folder in sys.path if folder != scratch)
        self._others = _as_prefixes([scratch, *SYSTEM_FILES])
        self._null = _as_prefix(os.devnull)
        self._checks: dict[str, Callable[..., None]] = {
            "open": self._check_open,
            "os.listdir": self._check_reading,
            "os.scandir": self._check_reading,
            "sqlite3.connect": _check_database,
            "os.kill": _check_process,
            "resource.prlimit": _check_limits,
            **dict.fromkeys(_CHANGES_A_FILE.split(), _refuse_change),
            **dict.fromkeys(_REACHES_C.split(), self._check_ctypes),
        }
        for action, events in _ALWAYS_REFUSED.items():
            self._checks |= dict.fromkeys(events.split(), partial(_refuse, action))

    def install(self) -> None:
        """Guard this process for good: Python has no way to remove an audit hook."""
        checks = self._checks

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in checks:  # Even id() is an event, so the rest must cost next to nothing.
                checks[event](*arguments)

        if sys.platform != "win32":
            import _posixsubprocess

            # multiprocessing starts its processes with this, which has no event before 3.14.
            vars(_posixsubprocess)["fork_exec"] = partial(_refuse, "start another process")
        sys.addaudithook(hook)

    def _check_open(self, path: Any, _mode: str | None, flags: int) -> None:
        if isinstance(path, int) or _as_prefix(path) == self._null:  # An int is open already.
            return
        if flags & _OPEN_TO_WRITE:
            _refuse(f"write to {_shown(path)}")
        self._check_reading(path)

    def _check_reading(self, path: Any) -> None:
        if isinstance(path, int):
            return
        prefix = _as_prefix(path or os.curdir)
        if self._is_library(prefix) or prefix.startswith(self._others):
            return
        # Code that looks for a file in several places expects FileNotFoundError from the rest.
        if os.access(prefix.rstrip(os.sep) or os.sep, os.F_OK):
            _refuse(f"read {_shown(path)}")

    def _is_library(self, prefix: str) -> bool:
        """Other packages, and the kit itself, may be installed inside the standard library."""
        return prefix.startswith(self._packages) or any(
            set(prefix[len(folder) :].split(os.sep)).isdisjoint(INSTALL_FOLDERS)
            for folder in self._standard
            if prefix.startswith(folder)
        )

    def _check_ctypes(self, *_arguments: object) -> None:
        """A library may use it while it is being imported, as numpy and ctypes itself do."""
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if frame is None or not self._is_library(_as_prefix(frame.f_code.co_filename)):
            _refuse("use ctypes")


def _as_prefix(path: Any) -> str:
    """Spelt so that one path lies inside another if it starts with it.

    Links need not be followed: the share holds none that a student could have made.
    """
    return os.path.normcase(os.path.abspath(os.fsdecode(path))).rstrip(os.sep) + os.sep


def _as_prefixes(paths: Iterable[str]) -> tuple[str, ...]:
    """A library may find its own files by either name, if it lies behind a link."""
    return tuple({_as_prefix(name) for path in paths for name in (path, os.path.realpath(path))})


def _shown(path: Any) -> str:
    return "a file" if isinstance(path, int) else os.fsdecode(path)


def _refuse(action: str, *_arguments: object) -> NoReturn:
    raise NotAllowed(f"the grader does not let your code {action}")


def _refuse_change(path: Any, *_arguments: object) -> NoReturn:
    _refuse(f"create, change or delete {_shown(path)}")


def _check_database(path: Any) -> None:
    """SQLite opens its file by itself, where Python does not see it."""
    if path != ":memory:":
        _refuse(f"open the database {_shown(path)}")


def _check_process(pid: int, *_arguments: object) -> None:
    if pid != os.getpid():
        _refuse("act on another process")


def _check_limits(pid: int, *_arguments: object) -> None:
    _check_process(pid or os.getpid())  # Here, 0 stands for this process.
