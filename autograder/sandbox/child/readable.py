"""What a child may read: the standard library and shared libraries, but no site-packages."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_SYSTEM_FILES = ("/dev/urandom", "/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo")
_INSTALL_FOLDERS = ("site-packages", "dist-packages")


def readable_paths(standard_path: list[str]) -> Iterator[str]:
    yield from _SYSTEM_FILES
    for folder in standard_path:
        yield from _without_installed_packages(folder)
    for folder in _library_folders():
        yield from _shared_libraries(folder)


def _without_installed_packages(folder: str) -> list[str]:
    """Landlock can only allow, so a folder with something to hide is allowed entry by entry."""
    names = _names_in(folder)
    if any(name in _INSTALL_FOLDERS for name in names):
        return [f"{folder}/{name}" for name in names if name not in _INSTALL_FOLDERS]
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
