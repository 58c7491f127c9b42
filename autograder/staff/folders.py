"""Reading a course's files, writing many as one step, and keeping generated ones up to date."""

from collections.abc import Callable, Iterable, Mapping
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
