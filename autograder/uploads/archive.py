"""Reading a zip or tar file that nobody vouches for, within a budget, and all in memory."""

from __future__ import annotations

import contextlib
import io
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from autograder.settings import Limits
from autograder.uploads.names import Location, shown

if TYPE_CHECKING:
    import zipfile

MEGABYTE = 1024 * 1024

# Passing over a file, as in a .venv, costs little. So there may be this many times as much of that.
PASSED_OVER = 10
_DIRECTORY_RECORD = b"PK\x01\x02"
_STORED, _DEFLATED = 0, 8
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_GZIP_START = b"\x1f\x8b"
_TAR_MARK, _TAR_MARK_AT = b"ustar", 257
_DAMAGED = "it is damaged, or is not a zip or tar file"


class Refused(Exception):
    """Why an archive or folder is not read, worded to follow "... was refused: "."""


class Budget:
    """What is left of the limits. All the archives in an upload draw on the same one."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._files = limits.upload_files
        self._size = int(limits.upload_mb * MEGABYTE)
        self._passable_files, self._passable = PASSED_OVER * self._files, PASSED_OVER * self._size

    def check(self, *, files: int = 0, size: int = 0, depth: int = 0) -> None:
        limits = self._limits
        if files > self._files:
            raise Refused(f"it is over the limit of {limits.upload_files} files in an upload")
        if size > self._size:
            raise Refused(f"it is over the limit of {limits.upload_mb:g} MB, unpacked")
        if depth > limits.upload_depth:
            raise Refused(f"it is over the limit of {limits.upload_depth} zips inside one another")

    def spend(self, *, files: int = 0, size: int = 0) -> None:
        self.check(files=files, size=size)
        self._files -= files
        self._size -= size

    def pass_over(self, *, files: int = 0, size: int = 0) -> None:
        if files > self._passable_files or size > self._passable:
            raise Refused("it holds far too much besides your code")
        self._passable_files -= files
        self._passable -= size


@dataclass(frozen=True)
class Member:
    """Anything in an archive but a folder."""

    location: Location
    is_file: bool  # And not a link or a device.
    size: int
    read: Callable[[], bytes]  # Charges the budget, or raises `Refused`.


def members_of(stream: IO[bytes], budget: Budget) -> list[Member]:
    """They can be read while `stream` is open. Its first bytes tell what kind it is."""
    start = stream.read(_TAR_MARK_AT + len(_TAR_MARK))
    stream.seek(0)
    is_packed = start.startswith(_GZIP_START)
    with _refusing_damage():
        if is_packed or (start[_TAR_MARK_AT:] == _TAR_MARK and not start.startswith(b"PK\x03\x04")):
            return list(_tar_members(stream, budget, is_packed))
        return list(_zip_members(stream, budget))


@contextlib.contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    except Exception as error:  # Damage surfaces as many kinds of exception.
        raise Refused(_DAMAGED) from error


class _Watched:
    """A stream that asks before each read. An archive may declare a list or a name of any size."""

    def __init__(self, stream: Any, before_read: Callable[..., None]) -> None:
        self._stream, self._before_read = stream, before_read

    def read(self, size: int = -1) -> bytes:
        self._before_read(size=max(size, 0))
        return bytes(self._stream.read(size))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _zip_members(stream: IO[bytes], budget: Budget) -> Iterator[Member]:
    import zipfile  # Most uploads need none.

    # zipfile loads every record before it can be asked how many there are.
    for chunk in iter(lambda: stream.read(MEGABYTE), b""):
        budget.pass_over(files=chunk.count(_DIRECTORY_RECORD), size=len(chunk))
    watched: Any = _Watched(stream, budget.check)
    archive = zipfile.ZipFile(watched)

    def read(member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise Refused("it needs a password")
        # zipfile unpacks the other methods without bound, whatever size is asked for.
        if member.compress_type not in (_STORED, _DEFLATED):
            raise Refused("it is not compressed in the usual way (Deflate)")
        size = max(member.file_size, member.compress_size)
        budget.check(size=size)
        with _refusing_damage(), archive.open(member) as unpacked:
            try:
                return unpacked.read(member.file_size + 1)  # Its end verifies the checksum.
            finally:
                budget.spend(size=size)

    for member in archive.infolist():
        _refuse_escape(member.filename)
        if not is_folder(member):
            is_file = not is_link(member)
            yield Member(location_of(member), is_file, member.file_size, partial(read, member))


class _TarStream(_Watched):
    """To pass over compressed data is to unpack it, and to go back is to start again."""

    def __init__(self, stream: Any, budget: Budget) -> None:
        super().__init__(stream, budget.spend)
        self._budget = budget

    def seek(self, position: int) -> None:
        now = self._stream.tell()
        self._budget.pass_over(size=position - now if position >= now else abs(position))
        self._stream.seek(position)


def _tar_members(stream: IO[bytes], budget: Budget, is_packed: bool) -> Iterator[Member]:
    import gzip
    import tarfile

    plain = gzip.GzipFile(fileobj=stream, mode="rb") if is_packed else stream
    watched: Any = _TarStream(plain, budget)
    archive = tarfile.TarFile(fileobj=watched, encoding="utf-8", errors="replace")

    def read(member: tarfile.TarInfo) -> bytes:
        if member.issparse():  # Its holes take memory, though nothing is read for them.
            budget.spend(size=member.size)
        with _refusing_damage():
            return (archive.extractfile(member) or io.BytesIO()).read(member.size)

    for member in archive:
        budget.pass_over(files=1)
        _refuse_escape(member.name)
        if member.size < 0:
            raise Refused(_DAMAGED)
        if (location := _split(member.name)) and not member.isdir():
            yield Member(location, member.isreg(), member.size, partial(read, member))
    while chunk := plain.read(MEGABYTE):  # Reaching the end verifies gzip's checksum.
        budget.pass_over(size=len(chunk))


def _refuse_escape(path: str) -> None:
    if _escapes(path):
        raise Refused(f"the path {shown((path,))} leads outside its folder")


def _escapes(path: str) -> bool:
    location = _split(path)
    return ".." in location or (re.match(r"[/\\]|[A-Za-z]:", path) is not None and bool(location))


def _split(path: str) -> Location:
    # Some Windows tools write backslashes where the format asks for slashes.
    return tuple(name for name in re.split(r"[/\\]", path) if name not in ("", "."))


def location_of(member: zipfile.ZipInfo) -> Location:
    path = member.filename
    if not member.flag_bits & _UTF8_FLAG:  # macOS writes UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            path = path.encode("cp437").decode("utf-8")
    return _split(path)


def leaves_its_folder(member: zipfile.ZipInfo) -> bool:
    return _escapes(member.filename)


def is_folder(member: zipfile.ZipInfo) -> bool:
    return member.filename.endswith(("/", "\\")) or not location_of(member)


def is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)
