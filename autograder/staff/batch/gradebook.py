"""A Canvas gradebook export: who is in the course, and which of them each student is."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import KitError
from autograder.staff.batch.spreadsheet import cell_of, read_table
from autograder.staff.batch.submissions import Student

# Canvas imports only a file whose columns come in this order.
IDENTITY_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")

_NOT_STUDENTS = ("points possible", "student, test", "test student")


@dataclass(frozen=True, slots=True)
class Member:
    """One student's line in the gradebook."""

    name: str
    canvas_id: str
    sid: str
    login: str
    section: str
    score: str  # What the assignment's column holds: a number, "EX" or nothing.

    @property
    def is_excused(self) -> bool:
        return self.score.upper() == "EX"


class Gradebook:
    def __init__(self, path: Path, title: str) -> None:
        """`title` is the assignment's in Canvas, with or without the id that follows it there."""
        rows = read_table(path, IDENTITY_COLUMNS[:2], "a Canvas gradebook export")
        rows = [row for row in rows if row["ID"] and row["Student"].lower() not in _NOT_STUDENTS]
        if not rows:
            raise KitError(f"{path}: lists no students.")
        columns = [column for column in rows[0] if _is_column_for(title, column)]
        if len(columns) > 1:
            raise KitError(f"{path}: has {' and '.join(columns)}. Name one with --column.")
        self.has_column = bool(columns)
        self.column = columns[0] if columns else title
        lines = (
            Member(*(cell_of(row, column) for column in (*IDENTITY_COLUMNS, self.column)))
            for row in rows
            if row["ID"].casefold() != "id"  # Exports pasted together repeat the header.
        )
        self.members = list({member.canvas_id: member for member in lines}.values())
        self._index: defaultdict[tuple[str, str], set[Member]] = defaultdict(set)
        for member in self.members:
            last, _, first = member.name.partition(",")
            for clue in (
                ("canvas_id", member.canvas_id),
                ("sid", _bare(member.sid)),
                ("login", member.login.casefold()),
                ("user", member.login.casefold().partition("@")[0]),
                ("name", _letters(last + first)),
                ("name", _letters(first + last)),
            ):
                self._index[clue].add(member)

    def candidates(self, student: Student) -> set[Member]:
        """Whom the surest clue points to. Only a set of one is a match."""
        if student.canvas_id:
            return self._find("canvas_id", student.canvas_id)
        email = student.email.casefold()
        if sure := self._find("sid", _bare(student.sid)) or self._find("login", email):
            return sure
        if not student.sid and not email:  # A folder may be named after any of these.
            label = student.name.casefold()
            by_id = self._find("sid", _bare(label)) | self._find("canvas_id", label)
            if found := by_id or self._find("login", label) or self._find("user", label):
                return found
        likely = self._find("user", email.partition("@")[0])
        likely = likely or self._find("name", _letters(student.name))
        # Two different ids are two different people, whatever they are called.
        return {member for member in likely if not (student.sid and member.sid)}

    def _find(self, kind: str, value: str) -> set[Member]:
        return self._index.get((kind, value), set()) if value else set()


def _is_column_for(title: str, column: str) -> bool:
    return title.casefold() in (column.casefold(), re.sub(r" \(\d+\)$", "", column).casefold())


def _bare(sid: str) -> str:
    """A trip through a spreadsheet takes the leading zeros off an id."""
    return sid.casefold().lstrip("0")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
