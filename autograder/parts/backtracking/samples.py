"""Judging the problems' own functions on samples, with no search.

The hand-made samples come first, and then the battery, whose answers also tell the mistakes apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from autograder.api import (
    Battery,
    Case,
    Effort,
    Expected,
    Failure,
    Golden,
    GradedRun,
    Job,
    Mistake,
    Piece,
    Run,
    Student,
    Subject,
    digest,
    show_list,
)
from autograder.parts.backtracking import problems
from autograder.parts.backtracking.probes import LONGEST, as_texts
from autograder.parts.backtracking.problems import MODULE, puzzle_from_json

CHOICES = "Sudoku.choices"
CHANGES_ARGUMENT = Mistake("changes_its_argument", "it works on the caller's list, not on a copy.")


class ExpectedOnSample(Expected):
    value: bool | list[str] | None = None
    why: str = ""
    # For Sudoku.choices alone: the candidates of each empty square.
    digits: dict[str, str] = msgspec.field(default_factory=dict)


class ExpectedOnMany(Expected):
    """Of a case of a battery, whose problem has one puzzle and many `arguments`."""

    each: list[ExpectedOnSample]


class SampleAnswer(msgspec.Struct):
    """What a function gave for one sample."""

    value: bool | list[str] | str  # Words for what it is, if it is of the wrong type.
    changed: bool
    is_none: bool = False


@dataclass(frozen=True)
class SampleRun(GradedRun[ExpectedOnSample, SampleAnswer]):
    """One call of one of the problems' own functions. No work is counted."""

    function: str

    expects = ExpectedOnSample
    returns = SampleAnswer

    def call(self) -> Job:
        problem = self.case.problem
        is_stood_in = self.function == CHOICES and self.student.has_stand_in(Piece("candidates"))
        arguments = {
            "subject": self.function,
            "problem": problem["puzzle"],
            "argument": problem["argument"],
            "digits": self.expect.digits if is_stood_in else None,
        }
        return Job("autograder.parts.backtracking.probes:ask", (MODULE,), self.function, arguments)

    @property
    def effort(self) -> Effort:
        return Effort(0, None)

    def draw(self) -> str:
        puzzle = puzzle_from_json(self.case.problem["puzzle"])
        argument = self.case.problem["argument"]
        if self.function == "candidates":
            row, col = argument
            return f"candidates(board, {row}, {col})\n{puzzle.draw()}"
        partial = [tuple(item) if isinstance(item, list) else item for item in argument]
        return f"partial = {partial}\n{puzzle.draw(as_texts(partial))}"

    @property
    def drawn(self) -> str:
        return f"Case: {self.draw()}"

    def signature(self, mistake: Mistake | None) -> str:
        return self.function


class ProblemFunction(Subject[SampleRun]):
    """One of the functions that the student writes for a problem, such as Queens.is_viable."""

    folder = Path(__file__).with_name("batteries")

    def run(self, case: Case) -> SampleRun:
        return SampleRun(self.student, case, self.function)

    def fingerprints(self, runs: Sequence[Run[SampleAnswer]]) -> list[str]:
        # One choice and none are alike in `_seen`, but only a stub never offers any.
        is_idle = self.function == CHOICES and not any(run.answer.value for run in runs)
        return [digest([self._seen(run) for run in runs] + ["idle"] * is_idle)]

    def _seen(self, run: Run[SampleAnswer]) -> Any:
        answer = run.answer
        # None may stand for false, so it is worth noting only where the answer is true.
        if answer.is_none and run.case.expect.get("value"):
            return None
        if self.function == CHOICES and isinstance(answer.value, list):
            # Right ways to pick a cell agree on no more than this.
            return min(max(len(answer.value), 1), LONGEST)
        return answer.value

    def check(self, run: SampleRun) -> None:
        if run.answer.changed:
            raise run.failure("changed its argument.", mistake=CHANGES_ARGUMENT)
        try:
            (_expect_tightest_cell if self.function == CHOICES else _expect_value)(run)
        except Failure as failure:
            failure.mistake = Battery(self).diagnose()
            raise


def expect_answers(student: Student, golden: Golden, function: str, group: str) -> None:
    """No sample is one that the stated rule lets through but a stronger test could rule out."""
    subject = ProblemFunction(student, function)
    Battery(subject).expect(subject.check, golden[group])
    expect_on_battery(student, golden, function)


def expect_on_battery(student: Student, golden: Golden, function: str) -> None:
    subject = ProblemFunction(student, function)
    Battery(subject).expect(subject.check, battery_cases(golden, function))


def battery_cases(golden: Golden, function: str) -> list[Case]:
    return [
        expect.case("", {"puzzle": case.problem["puzzle"], "argument": argument})
        for case in golden[f"{function} battery"]
        for argument, expect in zip(
            case.problem["arguments"], ExpectedOnMany.of(case).each, strict=True
        )
    ]


def _expect_value(run: SampleRun) -> None:
    answer = run.answer
    if answer.value == (right := run.expect.value):
        return
    if isinstance(right, list):
        lists = f"Yours: {show_list(_collection(run))}\nRight: {show_list(right)}"
        raise run.failure("gave the wrong digits.", lists)
    did = f"returned {None if answer.is_none else answer.value}, but should return {right}."
    raise run.failure(did, run.expect.why)


def _expect_tightest_cell(run: SampleRun) -> None:
    choices = _collection(run)
    digits = {int(square): text for square, text in run.expect.digits.items()}
    best = min(digits, key=lambda square: len(digits[square]))

    def failure(did: str) -> Failure:
        yours = f"Yours: {show_list([f'({choice})' for choice in choices])}"
        fewest = f"Fewest candidates: cell {divmod(best, 9)}, with {show_list(digits[best])}"
        return run.failure(did, f"{yours}\n{fewest}")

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


def _collection(run: SampleRun) -> list[str]:
    if not isinstance(value := run.answer.value, list):
        raise run.failure(f"returned {value}; it should return a list or a set.")
    return value
