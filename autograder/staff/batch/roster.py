"""Everyone who gets a row: the submitters, and the gradebook's students who handed in nothing."""

from collections import Counter
from dataclasses import dataclass, replace

from autograder.staff.batch.gradebook import Gradebook, Member
from autograder.staff.batch.submissions import Student, Submission


@dataclass(frozen=True, slots=True)
class Seat:
    key: str  # The same from run to run, with or without a gradebook.
    student: Student
    submission: Submission
    member: Member | None = None  # Their line in the gradebook.
    unmatched: str = ""  # Why they have none.


def seat_class(submissions: list[Submission], gradebook: Gradebook | None) -> list[Seat]:
    people = [(student, work) for work in submissions for student in dict.fromkeys(work.students)]
    namesakes = Counter(_key(student) for student, _ in people)
    seats = []
    for student, work in people:
        key = _key(student)
        seats.append(Seat(key if namesakes[key] == 1 else f"{key} {work.label}", student, work))
    if gradebook is not None:
        seats = _matched(seats, gradebook)
    return sorted(seats, key=lambda seat: (seat.student.name.casefold(), seat.key))


def _key(student: Student) -> str:
    if student.canvas_id:
        return f"canvas:{student.canvas_id}"
    return student.email.casefold() or student.sid or student.name


def _matched(seats: list[Seat], gradebook: Gradebook) -> list[Seat]:
    candidates = [gradebook.candidates(seat.student) for seat in seats]
    claims = Counter(member for found in candidates if len(found) == 1 for member in found)
    matched = []
    for seat, found in zip(seats, candidates, strict=True):
        member = next(iter(found), None)
        if member is None:
            seat = replace(seat, unmatched="Not found in the gradebook.")
        elif len(found) > 1:
            ids = " and ".join(sorted(other.canvas_id for other in found))
            seat = replace(seat, unmatched=f"Could be any of the Canvas IDs {ids}.")
        elif claims[member] > 1:
            reason = f"One of {claims[member]} submissions that match {member.name}."
            seat = replace(seat, unmatched=reason)
        else:
            seat = replace(seat, member=member, student=_completed(seat.student, member))
        matched.append(seat)

    nothing = Submission("", (), paths=())
    accounted_for = set[Member]().union(*candidates)
    for member in gradebook.members:
        if member not in accounted_for:
            student = Student(member.name, member.sid, canvas_id=member.canvas_id)
            matched.append(Seat(_key(student), student, nothing, member))
    return matched


def _completed(student: Student, member: Member) -> Student:
    # Canvas's file names run a name together, as in "exampleada".
    name = member.name if student.canvas_id else student.name
    return Student(name, student.sid or member.sid, student.email, member.canvas_id)
