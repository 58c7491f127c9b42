"""Asking the student's searches, and recognising a mistake by how they answer the clues.

The clues are a few small trees. The golden file has a fingerprint of the values, of the moves and
of the leaves that each known mistake gives on them, and a cause is named only on a full match.
"""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import msgspec

from autograder.golden import Case, Golden
from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.student import Student
from autograder.parts.games import mistakes
from autograder.parts.games.questions import Question
from autograder.sandbox.job import Job

Aspect = Literal["value", "move", "reads"]
RIGHT = "right"  # Stands in the clues where a mistake's id would.

_CALLS_PER_STATE = 4  # is_over, is_max_turn, moves and result.
STOP_MARGIN = 100_000


class Answer(msgspec.Struct, frozen=True):
    value: float | str = "nothing"
    move: float | str | None = None
    leaves: int = 0
    reads: list[str] = []
    instead: str | None = None  # What was returned, if not a pair.


def search_job(student: Student, function: str, questions: Sequence[Question], states: int) -> Job:
    """`states` is the size of the questions' trees, unpruned."""
    factor = student.assignment.settings.limits.stop_factor
    return Job(
        "autograder.parts.games.probes:answer_questions",
        ("games",),
        function,
        {"function": function, "questions": list(questions)},
        int(factor * _CALLS_PER_STATE * states) + STOP_MARGIN,
    )


def read_answers(student: Student, job: Job, *context: str) -> list[Answer]:
    answers = student.answer(job, list[Answer], *context)
    if len(answers) != len(job.arguments["questions"]):
        raise Failure(f"{job.subject} gave an answer that the grader cannot read.", *context)
    return answers


def fingerprint(observations: Iterable[Any]) -> str:
    texts = (show_number(seen) if isinstance(seen, int | float) else seen for seen in observations)
    # A negamax gives -0.0 for a draw.
    text = ascii(["0" if seen == "-0" else seen for seen in texts])
    return f"{zlib.crc32(text.encode()):08x}"


def likely_mistake(
    student: Student, golden: Golden, function: str, aspect: Aspect, case: Case
) -> Mistake | None:
    """Wrong values come first, since they would explain wrong moves and leaves too."""
    clues = {clue.name: clue for clue in golden.get(f"{function}_clues", [])}
    if not clues:
        return None
    found = _recognise(student, function, clues["value"])
    if found == RIGHT and aspect != "value":
        found = _recognise(student, function, clues[aspect])
    if found == RIGHT and aspect != "reads" and not case.expect["moves"]:
        return mistakes.START_UNCHECKED
    return mistakes.BY_ID.get(found)


def _recognise(student: Student, function: str, clue: Case) -> str:
    job = search_job(student, function, clue.problem["questions"], states=0)
    try:
        answers = student.read(job, student.investigate(job), list[Answer])
    except Failure:
        return ""
    return str(clue.expect.get(fingerprint(getattr(answer, clue.name) for answer in answers), ""))
