"""Writing files so that a reader never sees half of one, and a killed command leaves no litter."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from autograder.errors import KitError

DRAFT_SUFFIX = ".searchlab-draft"
_ABANDONED_SECONDS = 60  # A draft is written and renamed in far less.
_CLEANER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content` (text as UTF-8, line ends untouched), making its folder."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    draft = path.with_name(f".{path.name}.{os.getpid()}{DRAFT_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(path.parent.absolute())
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise KitError(f"{path}: cannot be written: {error.strerror}") from error


@cache  # Once for each folder is enough.
def _remove_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private temporary folder, which is removed even if this process is killed."""
    import shutil  # Solving with main.py needs none of these.
    import subprocess
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="searchlab-")).resolve()
    try:
        # Its input ends when this process does. In a session of its own, no Ctrl-C reaches it.
        cleaner = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _CLEANER, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        with cleaner:
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
