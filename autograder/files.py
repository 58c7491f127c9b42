"""Writing files so that a reader sees the old content or the new, never half."""

import os
from pathlib import Path

from autograder.errors import KitError


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content` (text as UTF-8, line ends untouched), making its folder."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise KitError(f"{path}: cannot be written: {error.strerror}") from error
