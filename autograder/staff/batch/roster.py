"""Who is who: the gradebook's students, the submitters, and which of them are one person."""

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from autograder.errors import KitError
from autograder.staff.batch.records import StudentDetails, Submission
from autograder.staff.batch.spreadsheet import TableRow, as_number, plain_form, read_table

Person = TypeVar("Person", bound=Hashable)

# Canvas imports only a file whose columns come in this order.
IDENTITY_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# In a file's name: 2030_03_04, 04-03-2030 or 20300304, with any time of day after it.
DATE = re.compile(
    r"(?<!\d)(20\d\d[_.-]\d\d?[_.-]\d\d?|\d\d?[_.-]\d\d?[_.-]20\d\d"
    r"|20\d\d(0[1-9]|1[0-2])[0-3]\d(?![_.-]\d{7}))([_.-]\d{2,6})*(?!\d)"
)

_TEST_STUDENT = ("student, test", "test student")


class Directory(Generic[Person]):
    """Finds people by their ids and names, however a spreadsheet or a file name spells them."""

    def __init__(self, people: Iterable[tuple[Person, StudentDetails]]) -> None:
        self._index: defaultdict[tuple[str, str], set[Person]] = defaultdict(set)
        self._with_sid = set()
        for person, student in people:
            login = student.email.casefold()
            names = [("name", form) for form in _forms_of(student.name)]
            ids = [("canvas_id", student.canvas_id), ("sid", _bare(student.sid))]
            for clue in (*ids, ("login", login), ("user", login.partition("@")[0]), *names):
                self._index[clue].add(person)
            if student.sid:
                self._with_sid.add(person)

    def by_id(self, student: StudentDetails) -> set[Person]:
        if found := self._find("canvas_id", student.canvas_id):
            return found
        email = student.email.casefold()
        return self._find("sid", _bare(student.sid)) or self._find("login", email)

    def sharing_an_id(self, student: StudentDetails) -> set[Person]:
        login = self._find("login", student.email.casefold())
        return (
            login
            | self._find("canvas_id", student.canvas_id)
            | self._find("sid", _bare(student.sid))
        )

    def candidates(self, student: StudentDetails) -> set[Person]:
        """Whom the surest clue points to. Only a set of one is a match."""
        found = self.by_id(student)
        if found and student.canvas_id and found.isdisjoint(named := self.called(student.name)):
            return found | named  # A number in one student's file may be another's id by chance.
        if found or student.canvas_id:
            return found
        if not student.sid and not student.email:  # A folder may be named after anything.
            undated = DATE.sub("", student.name).strip(" _.-")
            return self._with_id(student.name) or self._with_id(undated) or self.called(undated)
        likely = self._find("user", student.email.casefold().partition("@")[0])
        # Two different ids are two different people, whatever they are called.
        return (likely or self.called(student.name)) - (self._with_sid if student.sid else set())

    def known_as(self, text: str) -> set[Person]:
        """Everyone whose SID, email, Canvas id or name this is."""
        words = re.split(r"[ ,]+", text)
        names = (" ".join(words[at:] + words[:at]) for at in range(len(words)))
        return self._with_id(text).union(*map(self.called, names))

    def called(self, name: str) -> set[Person]:
        return self._find("name", _letters(name))

    def _with_id(self, text: str) -> set[Person]:
        text = plain_form(text)
        by_number = self._find("sid", _bare(text)) | self._find("canvas_id", text)
        return by_number or self._find("login", text) or self._find("user", text)

    def _find(self, kind: str, value: str) -> set[Person]:
        return self._index.get((kind, value), set()) if value else set()


def ids_of(student: StudentDetails) -> dict[str, str]:
    """Those that the student has, by kind, in the form in which they are compared."""
    email = student.email.casefold() if "@" in student.email else ""  # Else it is a login.
    ids = {"canvas_id": student.canvas_id, "sid": _bare(student.sid), "email": email}
    return {kind: value for kind, value in ids.items() if value}


def is_same_name(one: str, other: str) -> bool:
    return bool(_forms_of(one) & _forms_of(other))


@functools.cache
def _forms_of(name: str) -> frozenset[str]:
    """Turned round, "Example, Ada", "Ada Example" and Canvas's "exampleada" are one name."""
    words = list(map(_letters, re.split(r"[ ,_]+", name)))
    return frozenset("".join(words[at:] + words[:at]) for at in range(len(words))) - {""}


def _bare(sid: str) -> str:
    """A trip through a spreadsheet takes the leading zeros off an id."""
    return plain_form(sid).lstrip("0")


def _letters(name: str) -> str:
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
    return _bare(plain)  # A folder's name may be an id.


@dataclass(frozen=True, slots=True)
class RosterLine:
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

    @property
    def has_grade(self) -> bool:
        return self.score.upper() not in ("", "EX", "N/A")

    @property
    def student(self) -> StudentDetails:
        return StudentDetails(self.name, self.sid, self.login, self.canvas_id)


class Gradebook:
    """Canvas's export of a course's grades."""

    def __init__(self, path: Path, title: str) -> None:
        """`title` is the assignment's in Canvas, with or without the id that follows it there."""
        lines = read_table(path, ["Student or LastName", "ID"], "a Canvas gradebook export")
        rows = [line for line in lines if line.get("ID")]
        rows = [line for line in rows if _name_in(line).casefold() not in _TEST_STUDENT]
        if not rows:
            raise KitError(f"{path}: lists no students.")
        columns = [column for column in rows[0].header if _is_column_for(title, column)]
        if len(columns) > 1:
            raise KitError(f"{path}: has {' and '.join(columns)}. Name one with --column.")
        self.has_column = bool(columns)
        self.column = columns[0] if columns else title
        self.points_by_column = {
            column: points
            for line in lines
            if "points possible" in _name_in(line).casefold()
            for column, points in zip(line.header, map(as_number, line.cells), strict=False)
            if points is not None
        }
        self.points = self.points_by_column.get(self.column)
        members = (
            RosterLine(_name_in(line), *map(line.get, (*IDENTITY_COLUMNS[1:], self.column)))
            for line in rows
        )
        self.members = list({member.canvas_id: member for member in members}.values())
        self.directory = Directory((member, member.student) for member in self.members)


def _name_in(line: TableRow) -> str:
    split = filter(None, [line.get("LastName"), line.get("FirstName")])
    return line.get("Student") or ", ".join(split)


def _is_column_for(title: str, column: str) -> bool:
    return plain_form(title) in (plain_form(column), re.sub(r" \(\d+\)$", "", plain_form(column)))


@dataclass(frozen=True, slots=True)
class Seat:
    """Someone who gets a row: a submitter, or a student in the gradebook who handed in nothing."""

    key: str  # Unique in a run, and the same with or without a gradebook.
    student: StudentDetails
    submission: Submission
    member: RosterLine | None = None  # Their line in the gradebook.
    unmatched: str = ""  # Why they have none.

    @property
    def all_ids(self) -> StudentDetails:
        """The student, with their Canvas login if they have no email."""
        login = self.member.login if self.member else ""
        return replace(self.student, email=self.student.email or login)


def seat_class(submissions: list[Submission], gradebook: Gradebook | None) -> list[Seat]:
    people = [(student, work) for work in submissions for student in dict.fromkeys(work.students)]
    namesakes = Counter(key_of(student) for student, _ in people)
    seats = []
    for student, work in people:
        key = key_of(student)
        seats.append(Seat(key if namesakes[key] == 1 else f"{key} {work.label}", student, work))
    if gradebook is not None:
        seats = _matched(seats, gradebook)
    return sorted(seats, key=lambda seat: (seat.student.name.casefold(), seat.key))


def handed_in_twice(seats: list[Seat]) -> list[Seat]:
    return [seat for seat in seats if seat.key.endswith(f" {seat.submission.label}")]


def directory_of(seats: list[Seat]) -> Directory[Seat]:
    in_gradebook = [(seat, seat.member.student) for seat in seats if seat.member]
    return Directory([*((seat, seat.student) for seat in seats), *in_gradebook])


def key_of(student: StudentDetails) -> str:
    if student.canvas_id:
        return f"canvas:{student.canvas_id}"
    return student.email.casefold() or student.sid or student.name


def _matched(seats: list[Seat], gradebook: Gradebook) -> list[Seat]:
    candidates = [gradebook.directory.candidates(seat.student) for seat in seats]
    claims = Counter(member for found in candidates if len(found) == 1 for member in found)
    matched = []
    for seat, found in zip(seats, candidates, strict=True):
        member = next(iter(found), None)
        if member is None:
            seat = replace(seat, unmatched="Not found in the gradebook.")
        elif len(found) > 1:
            ids = " and ".join(sorted(other.canvas_id for other in found))
            seat = replace(seat, unmatched=f"Could be any of the Canvas IDs {ids}.")
        elif seat.submission.is_guess:
            seat = replace(seat, unmatched="A guess is not imported. Enter this grade by hand.")
        elif claims[member] > 1:
            reason = f"One of {claims[member]} submissions that match {member.name}."
            seat = replace(seat, unmatched=reason)
        else:
            seat = replace(seat, member=member, student=_completed(seat.student, member))
        matched.append(seat)

    nothing = Submission("", ())
    accounted_for = set[RosterLine]().union(*candidates)
    for member in gradebook.members:
        if member not in accounted_for:
            student = replace(member.student, email="")
            matched.append(Seat(key_of(student), student, nothing, member))
    return matched


def _completed(student: StudentDetails, member: RosterLine) -> StudentDetails:
    # Canvas's file names run a name together, as in "exampleada".
    name = member.name if student.canvas_id else student.name
    return StudentDetails(name, student.sid or member.sid, student.email, member.canvas_id)
