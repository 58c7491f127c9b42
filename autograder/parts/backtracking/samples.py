"""Judging the problems' own functions on samples, with no search.

The hand-made samples come first, and then the battery, whose answers also tell the mistakes apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from autograder.golden import Case, Expected, Golden
from autograder.judging.failure import Failure, show_list
from autograder.judging.series import fingerprint
from autograder.judging.student import Student
from autograder.parts.backtracking import mistakes, problems
from autograder.parts.backtracking.probes import LONGEST, as_texts
from autograder.parts.backtracking.problems import MODULE, puzzle_from_json
from autograder.pieces import Piece
from autograder.sandbox.job import Job

CHOICES = "Sudoku.choices"


class ExpectedOnSample(Expected):
    value: bool | list[str] | None = None
    why: str = ""
    # For Sudoku.choices alone: the candidates of each empty square.
    digits: dict[str, str] = msgspec.field(default_factory=dict)


class ExpectedOnMany(Expected):
    """Of a case of a battery, whose problem has one puzzle and many `arguments`."""

    each: list[ExpectedOnSample]
    # In the first case alone: the id of a mistake, by the fingerprint of its answers to them all.
    causes: dict[str, str] = msgspec.field(default_factory=dict)


class SampleAnswer(msgspec.Struct):
    value: bool | list[str] | str  # Words for what it is, if it is of the wrong type.
    changed: bool
    is_none: bool = False


@dataclass(frozen=True)
class Sample:
    subject: str
    case: Case

    @cached_property
    def expect(self) -> ExpectedOnSample:
        return ExpectedOnSample.of(self.case)

    @property
    def argument(self) -> list[Any]:
        return list(self.case.problem["argument"])

    @property
    def drawn(self) -> str:
        puzzle = puzzle_from_json(self.case.problem["puzzle"])
        if self.subject == "candidates":
            row, col = self.argument
            return f"Case: candidates(board, {row}, {col})\n{puzzle.draw()}"
        partial = [tuple(item) if isinstance(item, list) else item for item in self.argument]
        return f"Case: partial = {partial}\n{puzzle.draw(as_texts(partial))}"

    def failure(self, did: str, *details: str) -> Failure:
        return Failure(f"{self.subject} {did}", self.drawn, *details, signature=self.subject)


def expect_answers(student: Student, golden: Golden, subject: str, group: str) -> None:
    """No sample is one that the stated rule lets through but a stronger test could rule out."""
    _expect(student, golden, [Sample(subject, case) for case in golden[group]])
    _expect(student, golden, _battery(golden, subject))


def expect_on_battery(student: Student, golden: Golden, subject: str) -> None:
    _expect(student, golden, _battery(golden, subject))


def observation(subject: str, value: Any) -> Any:
    """What a fingerprint has of an answer. Right ways to pick a cell agree on no more than this."""
    is_choices = subject == CHOICES and isinstance(value, list)
    return min(max(len(value), 1), LONGEST) if is_choices else value


def _battery(golden: Golden, subject: str) -> list[Sample]:
    return [
        Sample(subject, expect.case("", {"puzzle": case.problem["puzzle"], "argument": argument}))
        for case in golden[f"{subject} battery"]
        for argument, expect in zip(
            case.problem["arguments"], ExpectedOnMany.of(case).each, strict=True
        )
    ]


def _expect(student: Student, golden: Golden, samples: Sequence[Sample]) -> None:
    for sample, answer in _ask(student, samples):
        if answer.changed:
            failure = sample.failure("changed its argument.")
            failure.mistake = mistakes.CHANGES_ARGUMENT
            raise failure
        try:
            (_expect_tightest_cell if sample.subject == CHOICES else _expect_value)(sample, answer)
        except Failure as failure:
            failure.mistake = mistakes.BY_ID.get(_cause(student, golden, sample.subject))
            raise


def _cause(student: Student, golden: Golden, subject: str) -> str:
    try:
        answers = _ask(student, _battery(golden, subject), to_explain=True)
    except Failure:
        return ""
    if not answers:
        return ""
    # None may stand for false, so it is worth noting only where the answer is true.
    mark = fingerprint(
        None if answer.is_none and sample.expect.value else observation(subject, answer.value)
        for sample, answer in answers
    )
    return ExpectedOnMany.of(golden[f"{subject} battery"][0]).causes.get(mark, "")


def _expect_value(sample: Sample, answer: SampleAnswer) -> None:
    if answer.value == (right := sample.expect.value):
        return
    if isinstance(right, list):
        lists = f"Yours: {show_list(_collection(sample, answer))}\nRight: {show_list(right)}"
        raise sample.failure("gave the wrong digits.", lists)
    did = f"returned {None if answer.is_none else answer.value}, but should return {right}."
    raise sample.failure(did, sample.expect.why)


def _expect_tightest_cell(sample: Sample, answer: SampleAnswer) -> None:
    choices = _collection(sample, answer)
    digits = {int(square): text for square, text in sample.expect.digits.items()}
    best = min(digits, key=lambda square: len(digits[square]))

    def failure(did: str) -> Failure:
        yours = f"Yours: {show_list([f'({choice})' for choice in choices])}"
        fewest = f"Fewest candidates: cell {divmod(best, 9)}, with {show_list(digits[best])}"
        return sample.failure(did, f"{yours}\n{fewest}")

    placements = list(filter(None, map(problems.read_placement, choices)))
    if len(placements) < len(choices):
        raise failure("gave a choice that is not (row, col, digit).")
    if not choices and digits[best]:
        raise failure("gave no choices, but every empty cell has a candidate.")
    cell = divmod(square := placements[0][0] if choices else best, 9)
    if any(other != square for other, _ in placements):
        raise failure("gave choices for more than one cell.")
    if square not in digits:
        raise failure(f"chose {cell}, which is not empty.")
    if "".join(digit for _, digit in placements) != digits[square]:
        raise failure(
            f"gave the wrong digits for {cell}, which allows {show_list(digits[square])}."
        )
    # A forced cell costs no branching, even beside a dead one.
    if (count := len(digits[square])) > max(len(digits[best]), 1):
        raise failure(f"chose {cell}, which has {count} candidates; another cell has fewer.")


def _ask(
    student: Student, samples: Sequence[Sample], *, to_explain: bool = False
) -> list[tuple[Sample, SampleAnswer]]:
    if not samples:
        return []
    subject = samples[0].subject
    questions = [[sample.case.problem["puzzle"], sample.argument] for sample in samples]
    arguments: dict[str, Any] = {"subject": subject, "questions": questions}
    if subject == CHOICES and student.has_stand_in(Piece("candidates")):
        arguments["digits"] = [sample.expect.digits for sample in samples]
    job = Job("autograder.parts.backtracking.probes:ask_each", (MODULE,), subject, arguments)
    reply = student.investigate(job) if to_explain else student.ask(job)
    last_asked = samples[min(max(reply.steps, 1), len(samples)) - 1]
    answers = student.read(job, reply, list[SampleAnswer], last_asked.drawn)
    if len(answers) != len(samples):
        raise last_asked.failure("did not answer every question.")
    return list(zip(samples, answers, strict=True))


def _collection(sample: Sample, answer: SampleAnswer) -> list[str]:
    if not isinstance(answer.value, list):
        raise sample.failure(f"returned {answer.value}; it should return a list or a set.")
    return answer.value
