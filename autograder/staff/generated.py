"""Keeping generated files up to date: the golden files and the template."""

from collections.abc import Callable, Mapping
from pathlib import Path

from autograder.files import write_atomically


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
