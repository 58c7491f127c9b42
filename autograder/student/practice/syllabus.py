"""What a course teaches. The practice page and the quiz ask about nothing else."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import KitError
from autograder.rules import TieBreak

if TYPE_CHECKING:
    from autograder.assignment import Assignment

# A handout has this beside its settings, which the standard library of Python 3.10 cannot read.
SYLLABUS_FILE = "autograder/syllabus.json"


@dataclass(frozen=True)
class Syllabus:
    parts: list[str]  # The ids of those that are on.
    has_a_star: bool  # Students write it, or use it in a later part.
    tie_break: TieBreak

    @classmethod
    def of(cls, assignment: "Assignment") -> "Syllabus":
        has_a_star = any(part.follows_rules for part in assignment.parts)
        return cls([part.id for part in assignment.parts], has_a_star, assignment.rules.tie_break)

    @classmethod
    def read(cls, root: Path) -> "Syllabus":
        """That of a handout, or of the staff's own folder."""
        file = root / SYLLABUS_FILE
        if file.with_name("VERSION").is_file():
            try:
                return cls(**json.loads(file.read_bytes()))
            except (OSError, ValueError, TypeError) as error:
                raise KitError(
                    f"{file}: is missing or damaged. Put back the one from the download."
                ) from error
        try:
            from autograder.assignment import load_assignment
        except ModuleNotFoundError as error:
            raise KitError(
                f"{root}: is not a handout, so --practice needs {error.name} to read its "
                "settings. Use the Python in which searchlab is installed."
            ) from error
        return cls.of(load_assignment(root))

    @property
    def has_bfs(self) -> bool:
        return "bfs" in self.parts

    def to_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()
