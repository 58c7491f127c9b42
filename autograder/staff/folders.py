"""Reading a course's files, and writing many files as one step."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from fnmatch import fnmatch
from pathlib import Path

from autograder.errors import KitError
from autograder.files import write_atomically

Files = dict[str, bytes]  # Contents by relative path, with / between folders.

_DEBRIS = (".*", "__pycache__", "__MACOSX", "*~", "#*#", "*.bak", "*.orig", "Thumbs.db")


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


def write_all(root: Path, files: Mapping[str, bytes]) -> None:
    """Write them in order. If one fails or is interrupted, put everything back as it was."""
    with ExitStack() as undo:
        for name, content in files.items():
            path = root / name
            for folder in reversed(path.parents):
                if not folder.exists():
                    undo.callback(_remove, folder)
            if path.is_file():
                undo.callback(_restore, path, read_file(path))
            elif not path.exists():
                undo.callback(_remove, path)
            write_atomically(path, content)
        undo.pop_all()


def _restore(path: Path, content: bytes) -> None:
    if read_file(path) != content:
        write_atomically(path, content)


def _remove(path: Path) -> None:
    with suppress(OSError):  # It may never have been made.
        path.rmdir() if path.is_dir() else path.unlink()
