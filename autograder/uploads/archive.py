"""Reading a zip that nobody vouches for. Nothing is written to disk."""

import contextlib
import io
import re
import stat
import zipfile
from typing import IO

from autograder.uploads.budget import MEGABYTE, Budget, Refused
from autograder.uploads.names import Location, shown

_DIRECTORY_RECORD = b"PK\x01\x02"
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_DAMAGED = "it is damaged, or is not a zip"


def open_zip(stream: IO[bytes], budget: Budget) -> zipfile.ZipFile:
    """Open a zip and charge all that it holds to `budget`, or raise `Refused`."""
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
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused("it is not compressed in the usual way (Deflate)")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # Reaching the end verifies the checksum.
    except Exception as error:
        raise Refused(_DAMAGED) from error
