"""Landlock: a process may read the paths that it is given, write nothing, and reach no one."""

import os
import stat
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.child.guard import INSTALL_FOLDERS, SYSTEM_FILES
from autograder.sandbox.child.kernel import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_FILE_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}  # How many rights each one knows.
_TCP_BIND_AND_CONNECT = _ABSTRACT_SOCKETS_AND_SIGNALS = 0b11

TRUNCATION_VERSION, TCP_VERSION, SIGNALS_VERSION = 3, 4, 6


def version() -> int:
    """0 if the kernel has no Landlock."""
    try:
        return syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError:
        return 0


class Ruleset:
    """Built once by the warm process; each child then puts itself under it."""

    def __init__(self, abi: int) -> None:
        forbidden = struct.pack(
            "QQQ",
            (1 << _FILE_RIGHTS_BY_VERSION[min(abi, 5)]) - 1,
            _TCP_BIND_AND_CONNECT if abi >= TCP_VERSION else 0,
            _ABSTRACT_SOCKETS_AND_SIGNALS if abi >= SIGNALS_VERSION else 0,
        )
        self._descriptor = syscall(_CREATE_RULESET, forbidden, len(forbidden), 0)
        self._allow(os.devnull, _READ_FILE | _WRITE_FILE)

    def allow_reading(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._allow(path, _READ_FILE | _READ_DIR)

    def allow_listing(self, folder: str) -> None:
        self._allow(folder, _READ_DIR)

    def enter(self) -> None:
        syscall(_RESTRICT_SELF, self._descriptor, 0)

    def _allow(self, path: str, rights: int) -> None:
        with suppress(FileNotFoundError, PermissionError):
            target = os.open(path, os.O_PATH)
            try:
                if not stat.S_ISDIR(os.fstat(target).st_mode):
                    rights &= ~_READ_DIR
                rule = struct.pack("=Qi", rights, target)
                syscall(_ADD_RULE, self._descriptor, _PATH_BENEATH, rule, 0)
            finally:
                os.close(target)


def readable_paths(standard_path: list[str]) -> Iterator[str]:
    """The standard library and shared libraries, but no site-packages."""
    yield from SYSTEM_FILES
    for folder in standard_path:
        yield from _without_installed_packages(folder)
    for folder in _library_folders():
        yield from _shared_libraries(folder)


def _without_installed_packages(folder: str) -> list[str]:
    """Landlock can only allow, so a folder with something to hide is allowed entry by entry."""
    names = _names_in(folder)
    if any(name in INSTALL_FOLDERS for name in names):
        return [f"{folder}/{name}" for name in names if name not in INSTALL_FOLDERS]
    return [folder]


def _library_folders() -> set[str]:
    """Where the C library is, and where a Python such as conda's keeps its own libraries."""
    folders = {f"{sys.base_prefix}/lib"}
    with suppress(OSError), Path("/proc/self/maps").open() as maps:
        paths = (line.split(maxsplit=5)[-1].strip() for line in maps if "/libc." in line)
        folders.update(map(os.path.dirname, paths))
    return folders


def _shared_libraries(folder: str) -> list[str]:
    if folder.endswith("-linux-gnu"):  # Debian keeps nothing else there.
        return [folder]
    return [f"{folder}/{name}" for name in _names_in(folder) if ".so" in name]


def _names_in(folder: str) -> list[str]:
    try:
        return [entry.name for entry in os.scandir(folder)]
    except OSError:
        return []
