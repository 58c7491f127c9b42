"""What the warm process is told about a submission: names and limits, no code and no problems."""

import os
import stat
import sys
from pathlib import Path
from typing import TypedDict

# Its only later orders: end the current child, at once or after a moment to end by itself.
END_NOW, END_SOON = b"!", b"?"
GRACE_SECONDS = 0.2
WHERE_ARE_YOU = b"?\n"  # Sent to a child in place of a job, when the last seems stuck.


class Setup(TypedDict):
    scratch: str
    grader_path: list[str]  # The grader's sys.path, on which the listed packages are found.
    student_files: list[str]
    aliases: dict[str, str]  # Such as "state" for "State", if the student spelt the file so.
    provided_modules: list[str]
    preload: list[str]
    warm_up: list[str]
    extra_parts_dir: str | None
    packages: list[str]
    imported: list[str]  # The modules that the student's source seems to import.
    memory_mb: int
    layers: list[str]  # The layers of confinement to use, where the machine has them.


def others_can_reach(folder: str) -> bool:
    """False if we are root on Linux, and the user who runs student code could not enter it."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return True
    path = Path(folder).resolve()
    return all(step.stat().st_mode & stat.S_IXOTH for step in (path, *path.parents))
