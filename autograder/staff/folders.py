"""Reading a course's files, writing many as one step, and keeping generated ones up to date."""

import glob
import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from itertools import count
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
    # A digest of what each file was to become, by which a later edit is told. Format 1 has none,
    # so there every change counts as an edit.
    new: dict[str, str] = {}
    format: int = 2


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
    new = {name: _digest(content) for name, content in changes.items()}
    write_atomically(root / _JOURNAL, msgspec.json.encode(_Journal(old, made, new)))
    try:
        for name, content in changes.items():
            _put(root / name, content)
    except BaseException:
        roll_back(root)
        raise
    (root / _JOURNAL).unlink()


def roll_back(root: Path) -> list[str]:
    """Undo a `write_all` that did not finish, but no later edit. Returns what to tell the user."""
    if not (root / _JOURNAL).is_file():
        return []
    try:
        journal = msgspec.json.decode(read_file(root / _JOURNAL), type=_Journal)
    except msgspec.DecodeError as error:
        raise KitError(f"{root / _JOURNAL}: is damaged: {error}. Delete it to go on.") from error
    told = ["An earlier command was stopped while it was writing. Its changes have been undone."]
    for name, content in journal.old.items():
        path = root / name
        for draft in path.parent.glob(f".{glob.escape(path.name)}.*{DRAFT_SUFFIX}"):
            draft.unlink()
        now = read_file(path) if path.is_file() else None
        if now == content:
            continue
        if _digest(now) == journal.new.get(name):
            _put(path, content)
            continue
        told.append(f"{name} has been changed since then, so it is kept as it is.")
        if content is not None:
            told.append(f"What it held before that command is in {keep_copy(path, content).name}.")
    (root / _JOURNAL).unlink()
    for folder in sorted(journal.folders, key=lambda name: -len((root / name).resolve().parts)):
        with suppress(OSError):  # It may never have been made.
            (root / folder).resolve().rmdir()
    return told


def keep_copy(path: Path, content: bytes) -> Path:
    """Write it beside `path`, under a name that is free and that no zip or archive takes."""
    names = (f"{path.name}{f'.{number}' if number > 1 else ''}.orig" for number in count(1))
    copy = next(at for at in map(path.with_name, names) if not os.path.lexists(at))
    write_atomically(copy, content)
    return copy


def _digest(content: bytes | None) -> str:
    return "absent" if content is None else hashlib.sha256(content).hexdigest()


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
    keep_old: bool = False,
) -> int:
    """Write the stale files, or with `check` only list them. Returns the exit status.

    `keep_old` is for files that a person may have edited by hand.
    """
    stale = stale_files(files)
    for path, text in stale.items():
        print(f"{'Stale' if check else 'Writing'}: {path.relative_to(root)}")
        for change in describe(path, text):
            print(f"    {change}")
        if keep_old and not check and path.is_file():
            print(f"    What it held is in {keep_copy(path, read_file(path)).name}.")
        if not check:
            write_atomically(path, text)
    if not stale:
        print(f"All {len(files)} files are up to date.")
    elif check:
        print(f"Run `searchlab {command}`.")
    return 1 if check and stale else 0


def keep_out_of_git(out: Path, ours: Sequence[str], why: str) -> None:
    """Ignore the whole folder, unless it has other uses: `--out .` must not hide a whole course.

    `ours` are the patterns of what a command writes there.
    """
    path = out / ".gitignore"
    rules = read_file(path).splitlines() if path.exists() else []
    if b"*" in rules:
        return
    is_all_ours = all(any(map(entry.match, ours)) for entry in out.glob("*"))
    needed = [b"*"] if is_all_ours else [f"/{name}".encode() for name in ours]
    if missing := [rule for rule in needed if rule not in rules]:
        write_atomically(path, b"\n".join([*rules, f"# {why}".encode(), *missing, b""]))
