"""Reading a zip that nobody vouches for, within a budget. Nothing is written to disk."""

from __future__ import annotations

import contextlib
import io
import re
import stat
from typing import IO, TYPE_CHECKING

from autograder.settings import Limits
from autograder.uploads.names import Location, shown

if TYPE_CHECKING:
    import zipfile

MEGABYTE = 1024 * 1024

_DIRECTORY_RECORD = b"PK\x01\x02"
_STORED, _DEFLATED = 0, 8
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_DAMAGED = "it is damaged, or is not a zip"


class Refused(Exception):
    """Why a zip or folder is not read, worded to follow "... was refused: "."""


class Budget:
    """What is left of the limits. All the zips in an upload draw on the same one."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._files = limits.upload_files
        self._size = int(limits.upload_mb * MEGABYTE)

    def check(self, *, files: int = 0, size: int = 0, depth: int = 0) -> None:
        limits = self._limits
        if files > self._files:
            raise Refused(f"it is past the limit of {limits.upload_files} files in an upload")
        if size > self._size:
            raise Refused(f"it is past the limit of {limits.upload_mb:g} MB, unpacked")
        if depth > limits.upload_depth:
            raise Refused(f"it is past the limit of {limits.upload_depth} zips inside one another")

    def spend(self, *, files: int = 0, size: int = 0) -> None:
        self.check(files=files, size=size)
        self._files -= files
        self._size -= size


def open_zip(stream: IO[bytes], budget: Budget) -> zipfile.ZipFile:
    """Open a zip and charge all that it holds to `budget`, or raise `Refused`."""
    import zipfile  # Most uploads need none.

    budget.check(size=stream.seek(0, io.SEEK_END))
    # zipfile loads every record before it can be asked how many there are.
    stream.seek(0)
    chunks = iter(lambda: stream.read(MEGABYTE), b"")
    budget.check(files=sum(chunk.count(_DIRECTORY_RECORD) for chunk in chunks))
    try:
        archive = zipfile.ZipFile(stream)
    except Exception as error:  # Damage surfaces as many kinds of exception.
        raise Refused(_DAMAGED) from error
    members = archive.infolist()
    budget.spend(files=len(members), size=sum(member.file_size for member in members))
    for member in members:
        if leaves_its_folder(member):
            raise Refused(f"the path {shown((member.filename,))} leads outside its folder")
    return archive


def location_of(member: zipfile.ZipInfo) -> Location:
    path = member.filename
    if not member.flag_bits & _UTF8_FLAG:  # macOS writes UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            path = path.encode("cp437").decode("utf-8")
    # Some Windows tools write backslashes where the format asks for slashes.
    return tuple(name for name in re.split(r"[/\\]", path) if name not in ("", "."))


def leaves_its_folder(member: zipfile.ZipInfo) -> bool:
    location = location_of(member)
    is_absolute = re.match(r"[/\\]|[A-Za-z]:", member.filename) is not None
    return ".." in location or (is_absolute and bool(location))


def is_folder(member: zipfile.ZipInfo) -> bool:
    return member.filename.endswith(("/", "\\")) or not location_of(member)


def is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Unpack no more than the size that the member declares, or raise `Refused`."""
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise Refused("it needs a password")
    # zipfile unpacks the other methods without bound, whatever size is asked for.
    if member.compress_type not in (_STORED, _DEFLATED):
        raise Refused("it is not compressed in the usual way (Deflate)")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # Reaching the end verifies the checksum.
    except Exception as error:
        raise Refused(_DAMAGED) from error
