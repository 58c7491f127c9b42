"""How much of one upload may be read."""

from autograder.settings import Limits

MEGABYTE = 1024 * 1024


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
