"""Who handed in what: the records that every form of input is read into."""

from dataclasses import dataclass
from pathlib import Path

from autograder.staff.batch.marks import Marks
from autograder.uploads.names import is_archive, is_debris


@dataclass(frozen=True, slots=True)
class Student:
    name: str
    sid: str = ""
    email: str = ""
    canvas_id: str = ""


@dataclass(frozen=True, slots=True)
class Submission:
    label: str  # Its name in the input, such as "submission_1001".
    students: tuple[Student, ...]  # Several for a group.
    paths: tuple[Path, ...]  # Its folder or zip, or its loose files; none if nothing came.
    is_loose: bool = False  # The paths are files under Canvas's names.
    earlier: Marks | None = None  # What the export says that it scored.
    late_percent: float = 0
    note: str = ""
    fault: str = ""  # Why it cannot be graded, through no fault of the student's.


def entries_of(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not is_debris(entry.name))


def is_folder_or_zip(path: Path) -> bool:
    return path.is_dir() or is_archive(path.name)


def one_line(text: object) -> str:
    """A name from a file or a file's name, safe to print and to store."""
    decoded = str(text or "").encode("utf-8", "replace").decode()
    return " ".join("".join(" " if _is_control(letter) else letter for letter in decoded).split())


def _is_control(letter: str) -> bool:
    return letter < " " or "\x7f" <= letter < "\xa0"
