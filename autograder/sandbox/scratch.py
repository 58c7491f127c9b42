"""The folder in which a submission runs: its own files, with the provided ones beside them."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from autograder.sandbox.child.setup import others_can_reach


def make_scratch(sources: Mapping[str, bytes], provided: Mapping[str, Path]) -> Path:
    # Student code may run as another user, who must be able to get there.
    parent = None if others_can_reach(tempfile.gettempdir()) else "/tmp"
    scratch = Path(tempfile.mkdtemp(prefix="searchlab-", dir=parent)).resolve()
    try:
        for name, source in sources.items():
            (scratch / name).write_bytes(source)
        for name, original in provided.items():
            _copy(original, scratch / name)
        # Whatever the umask. The mode of the folder itself says who may come in.
        for path in scratch.rglob("*"):
            path.chmod(0o755 if path.is_dir() else 0o644)
    except BaseException:
        remove_scratch(scratch)
        raise
    return scratch


def remove_scratch(scratch: Path) -> None:
    shutil.rmtree(scratch, ignore_errors=True)


def _copy(original: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    if original.is_dir():
        shutil.copytree(original, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
    else:
        shutil.copyfile(original, copy)
