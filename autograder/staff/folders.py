"""Reading a course's files, writing many as one step, and keeping generated ones up to date."""

import glob
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

import msgspec

from autograder.errors import KitError
from autograder.files import DRAFT_SUFFIX, write_atomically

Files = dict[str, bytes]  # Contents by relative path, with / between folders.
Changes = dict[str, bytes | None]  # The same, with None for a file that is absent.

_DEBRIS = (".*", "__pycache__", "__MACOSX", "*~", "#*#", "*.bak", "*.orig", "Thumbs.db")
_JOURNAL = ".searchlab-undo.json"


class _Journal(msgspec.Struct):
    old: Changes
    folders: list[str]  # Those that are new.
    format: int = 1


def files_in(path: Path) -> list[Path]:
    """The file itself, or those below the folder, less what editors and systems leave about."""
    if not path.is_dir():
        return [path] if path.exists() else []
    return [
        file
        for entry in sorted(path.iterdir())
        if not any(fnmatch(entry.name, pattern) for pattern in _DEBRIS)
        for file in files_in(entry)
    ]


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}") from error


def read_files(root: Path, names: Iterable[str | Path]) -> Files:
    """The files and folders of these names, as far as `root` has them."""
    paths = [path for name in names for path in files_in(root / name)]
    return {path.relative_to(root).as_posix(): read_file(path) for path in paths}


def write_all(root: Path, changes: Mapping[str, bytes | None]) -> None:
    """Make all these changes or none. None removes a file.

    The old contents are saved first. If the process is killed, `roll_back` finds them.
    """
    folders = {at for name in changes for at in (root / name).parents if not at.exists()}
    old = {name: read_file(root / name) if (root / name).is_file() else None for name in changes}
    made = sorted(os.path.relpath(folder, root) for folder in folders)
    write_atomically(root / _JOURNAL, msgspec.json.encode(_Journal(old, made)))
    try:
        for name, content in changes.items():
            _put(root / name, content)
    except BaseException:
        roll_back(root)
        raise
    (root / _JOURNAL).unlink()


def roll_back(root: Path) -> bool:
    """Undo a `write_all` that did not finish. Returns whether there was one."""
    if not (root / _JOURNAL).is_file():
        return False
    journal = msgspec.json.decode(read_file(root / _JOURNAL), type=_Journal)
    for name, content in journal.old.items():
        path = root / name
        for draft in path.parent.glob(f".{glob.escape(path.name)}.*{DRAFT_SUFFIX}"):
            draft.unlink()
        if content != (read_file(path) if path.is_file() else None):
            _put(path, content)
    (root / _JOURNAL).unlink()
    for folder in sorted(journal.folders, key=lambda name: -len((root / name).resolve().parts)):
        with suppress(OSError):  # It may never have been made.
            (root / folder).resolve().rmdir()
    return True


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_atomically(path, content)


def stale_files(files: Mapping[Path, str]) -> dict[Path, str]:
    """Those that are not on disk as they should be, line ends aside."""
    return {
        path: text
        for path, text in files.items()
        if not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != text.encode()
    }


def refresh(
    files: Mapping[Path, str],
    root: Path,
    command: str,
    check: bool,
    describe: Callable[[Path, str], list[str]] = lambda path, text: [],
) -> int:
    """Write the stale files, or with `check` only list them. Returns the exit status."""
    stale = stale_files(files)
    for path, text in stale.items():
        print(f"{'Stale' if check else 'Writing'}: {path.relative_to(root)}")
        for change in describe(path, text):
            print(f"    {change}")
        if not check:
            write_atomically(path, text)
    if not stale:
        print(f"All {len(files)} files are up to date.")
    elif check:
        print(f"Run `searchlab {command}`.")
    return 1 if check and stale else 0
