"""Judging the problems' own functions on samples, with no search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake, show_list
from autograder.judging.student import Student
from autograder.parts.backtracking import mistakes
from autograder.parts.backtracking.problems import MODULE, puzzle_from_json, read_placement
from autograder.sandbox.job import Job


class Answer(msgspec.Struct):
    value: bool | list[str] | str  # Words for what it is, if it is of the wrong type.
    changed: bool
    is_none: bool = False


@dataclass(frozen=True)
class Sample:
    subject: str
    case: Case

    @property
    def argument(self) -> list[Any]:
        return list(self.case.problem["argument"])

    @property
    def drawn(self) -> str:
        puzzle = puzzle_from_json(self.case.problem["puzzle"])
        if self.subject == "candidates":
            return (
                f"Case: candidates(board, {self.argument[0]}, {self.argument[1]})\n{puzzle.draw()}"
            )
        partial = [tuple(item) if isinstance(item, list) else item for item in self.argument]
        choices = [
            ",".join(map(str, item)) if isinstance(item, tuple) else str(int(item))
            for item in partial
        ]
        return f"Case: partial = {partial}\n{puzzle.draw(choices)}"

    def failure(self, did: str, *details: str, mistake: Mistake | None = None) -> Failure:
        return Failure(f"{self.subject} {did}", self.drawn, *details, mistake=mistake)


def expect_viability(student: Student, subject: str, cases: Sequence[Case]) -> None:
    """No sample is one that the stated rule lets through but a stronger test could rule out."""
    answers = list(_ask(student, subject, cases))
    for sample, answer in answers:
        if answer.value != (right := sample.case.expect["value"]):
            yours = None if answer.is_none else answer.value
            raise sample.failure(
                f"returned {yours}, but should return {right}.",
                sample.case.expect["why"],
                mistake=mistakes.NO_RETURN if answer.is_none else _same_answers(answers),
            )


def expect_candidates(student: Student, cases: Sequence[Case]) -> None:
    answers = list(_ask(student, "candidates", cases))
    for sample, answer in answers:
        if (yours := _collection(sample, answer)) != (right := sample.case.expect["value"]):
            lists = f"Yours: {show_list(yours)}\nRight: {show_list(right)}"
            raise sample.failure("gave the wrong digits.", lists, mistake=_same_answers(answers))


def expect_most_constrained(student: Student, cases: Sequence[Case]) -> None:
    for sample, answer in _ask(student, "Sudoku.choices", cases):
        choices = _collection(sample, answer)
        digits = {int(square): text for square, text in sample.case.expect["digits"].items()}
        best = min(digits, key=lambda square: len(digits[square]))
        if not choices and not digits[best]:
            continue
        evidence = (
            f"Yours: {show_list([f'({choice})' for choice in choices])}\n"
            f"Fewest candidates: cell {divmod(best, 9)}, with {show_list(digits[best])}"
        )
        if fault := _fault_in_choices(sample, choices, digits):
            raise sample.failure(fault[0], evidence, mistake=fault[1])


def _fault_in_choices(
    sample: Sample, choices: list[str], digits: dict[int, str]
) -> tuple[str, Mistake | None] | None:
    placements = list(filter(None, map(read_placement, choices)))
    if not choices:
        return "gave no choices, but every empty cell has a candidate.", None
    if len(placements) < len(choices):
        return "gave a choice that is not (row, col, digit).", None
    square = placements[0][0]
    if any(other != square for other, _ in placements):
        return "gave choices for more than one cell.", mistakes.MANY_CELLS
    cell = divmod(square, 9)
    if square not in digits:
        chosen = cell in [(row, col) for row, col, _ in sample.argument]
        return f"chose {cell}, which is not empty.", mistakes.PARTIAL_IGNORED if chosen else None
    if "".join(digit for _, digit in placements) != digits[square]:
        return f"gave the wrong digits for {cell}, which allows {show_list(digits[square])}.", None
    count, counts = len(digits[square]), sorted(map(len, digits.values()))
    if count <= max(counts[0], 1):  # A forced cell costs no branching, even beside a dead one.
        return None
    likely = {
        min(filter(None, counts)): mistakes.SKIPS_DEAD_CELL,
        counts[-1]: mistakes.MOST_CANDIDATES,
    }.get(count, mistakes.IN_ORDER if square == min(digits) else None)
    return f"chose {cell}, which has {count} candidates; another cell has fewer.", likely


def _ask(student: Student, subject: str, cases: Sequence[Case]) -> Iterator[tuple[Sample, Answer]]:
    samples = [Sample(subject, case) for case in cases]
    questions = [[case.problem["puzzle"], case.problem["argument"]] for case in cases]
    arguments = {"subject": subject, "questions": questions}
    job = Job("autograder.parts.backtracking.probes:ask_each", (MODULE,), subject, arguments)
    reply = student.ask(job)
    last_asked = samples[min(max(reply.steps, 1), len(samples)) - 1]
    answers = student.read(job, reply, list[Answer], last_asked.drawn)
    if len(answers) != len(samples):
        raise last_asked.failure("did not answer every question.")
    for sample, answer in zip(samples, answers, strict=True):
        if answer.changed:
            raise sample.failure("changed its argument.", mistake=mistakes.CHANGES_ARGUMENT)
        yield sample, answer


def _collection(sample: Sample, answer: Answer) -> list[str]:
    if not isinstance(answer.value, list):
        raise sample.failure(f"returned {answer.value}; it should return a list or a set.")
    return answer.value


def _same_answers(answers: Sequence[tuple[Sample, Answer]]) -> Mistake | None:
    """The known mistake, if any, that gives the student's answer to every sample."""
    labels = (label for sample, _ in answers for label in sample.case.expect["mistaken"])
    for label in dict.fromkeys(labels):
        if all(
            answer.value == sample.case.expect["mistaken"].get(label, sample.case.expect["value"])
            for sample, answer in answers
        ):
            return mistakes.BY_ID[label.partition(" ")[0]]
    return None
