"""One bounded pass over an upload, which reads only the files that may be wanted."""

import io
import os
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO

from autograder.settings import Limits
from autograder.uploads.archive import MEGABYTE, Budget, Refused, members_of
from autograder.uploads.names import Location, is_archive, is_debris, shown

LARGEST_SOURCE = MEGABYTE

_TOO_LARGE = f"is larger than the {LARGEST_SOURCE // MEGABYTE} MB that a source file may be"
_NOT_A_FILE = "is a link or a device, not an ordinary file"


class Survey:
    """What an upload holds, debris aside. Links are never followed."""

    def __init__(self, is_wanted: Callable[[str], bool], limits: Limits) -> None:
        self.contents: list[tuple[Location, bytes]] = []  # Files with a wanted name.
        self.unreadable: list[tuple[Location, str]] = []  # The same, with why they were not read.
        self.others: list[Location] = []
        self.refusals: list[str] = []
        self._is_wanted = is_wanted
        self._budget = Budget(limits)

    def visit(self, path: Path, *, top_level_only: bool) -> None:
        """Take in a folder, an archive or a single file."""
        try:
            if path.is_dir():
                self._visit_folder(path, top_level_only)
            elif not path.is_file():
                raise Refused(f"it {_NOT_A_FILE}")
            elif self._is_wanted(path.name) or path.suffix.lower() == ".py":
                self._visit_file(path, (path.name,))
            else:
                with path.open("rb") as stream:
                    self._visit_archive(stream, (), depth=1)
        except Refused as refusal:
            self._refuse((), refusal)
        except OSError as error:
            self._refuse((), f"it cannot be read ({error.strerror})")

    def _visit_folder(self, root: Path, top_level_only: bool) -> None:
        # Outer files come first and archives last, so that clutter cannot use up their budget.
        folders: deque[Location] = deque([()])
        archives: list[Location] = []
        while folders:
            folder = folders.popleft()
            for entry in self._entries(root, folder):
                location = (*folder, entry.name)
                self._budget.spend(files=1)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(location)
                elif not entry.is_file(follow_symlinks=False):
                    self._pass_over(location, _NOT_A_FILE)
                elif is_archive(entry.name):
                    archives.append(location)
                else:
                    self._visit_file(Path(entry), location)
            if top_level_only:
                return
        for location in archives:
            self._visit_inner_archive(
                partial(io.FileIO, root.joinpath(*location)), location, depth=1
            )

    def _entries(self, root: Path, folder: Location) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(root.joinpath(*folder)) as entries:
                kept = [entry for entry in entries if not is_debris(entry.name)]
        except OSError as error:
            self._refuse(folder, f"it cannot be read ({error.strerror})")
            return []
        return sorted(kept, key=lambda entry: (not self._is_wanted(entry.name), entry.name))

    def _visit_file(self, path: Path, location: Location) -> None:
        try:
            if not self._is_wanted(path.name) or (size := path.stat().st_size) > LARGEST_SOURCE:
                self._pass_over(location, _TOO_LARGE)
            else:
                self._budget.spend(size=size)
                self.contents.append((location, path.read_bytes()))
        except OSError as error:
            self._pass_over(location, f"cannot be read ({error.strerror})")

    def _visit_inner_archive(
        self, open_stream: Callable[[], IO[bytes]], location: Location, depth: int
    ) -> None:
        """A refused archive does not cost the files that lie beside it."""
        try:
            self._budget.check(depth=depth)
            with open_stream() as stream:
                self._visit_archive(stream, location, depth)
        except Refused as refusal:
            self._refuse(location, refusal)
        except OSError as error:
            self._refuse(location, f"it cannot be read ({error.strerror})")

    def _visit_archive(self, stream: IO[bytes], outer: Location, depth: int) -> None:
        members = members_of(stream, self._budget)
        members = [member for member in members if not any(map(is_debris, member.location))]
        self._budget.spend(files=len(members))
        for member in members:
            location, name = outer + member.location, member.location[-1]
            if not member.is_file:
                self._pass_over(location, _NOT_A_FILE)
            elif is_archive(name):
                self._visit_inner_archive(partial(_in_memory, member.read), location, depth + 1)
            elif not self._is_wanted(name) or member.size > LARGEST_SOURCE:
                self._pass_over(location, _TOO_LARGE)
            else:
                self.contents.append((location, member.read()))

    def _pass_over(self, location: Location, reason_if_wanted: str) -> None:
        if self._is_wanted(location[-1]):
            self.unreadable.append((location, reason_if_wanted))
        else:
            self.others.append(location)

    def _refuse(self, location: Location, reason: object) -> None:
        self.refusals.append(f"{shown(location) or 'The upload'} was refused: {reason}.")


def _in_memory(read: Callable[[], bytes]) -> IO[bytes]:
    return io.BytesIO(read())
