"""A graded run: one call of the student's code on one case, with its work counted and limited."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from autograder.golden import Case, Expected
from autograder.judging.failure import Failure, Mistake
from autograder.judging.lines.choosing import Focus, nth_call
from autograder.judging.student import Student
from autograder.sandbox.job import Fault, Job, Reply
from autograder.settings import GradingSettings

STATE_KEPT = Mistake(
    "state_kept_between_calls",
    "a global variable, a class attribute or a default argument still holds what the first call "
    "put in it.",
)

_OTHER_SEEDS = 1, 2, 3

Expect = TypeVar("Expect", bound=Expected)
Shape = TypeVar("Shape")


class Exact(Enum):
    """What `effort_factor = "exact"` asks for. Only a fixed order of work allows an equality."""

    EQUAL = auto()  # The reference's own count: BFS and A*.
    AT_MOST = auto()  # No more than the usual work: backtracking and games.
    AT_MOST_WITH_SLACK = auto()  # No more than the usual work plus `effort_slack`: explore.


class Effort(NamedTuple):
    """How much work a case takes."""

    reference: int
    usual: int | None  # The most that a right method needs; None if no fair limit is known.
    exact: Exact = Exact.AT_MOST
    least: int = 0  # No right method does less, so a lower count cannot be trusted.

    def limit(self, grading: GradingSettings) -> int | None:
        """The most work that passes."""
        if self.usual is None:
            return None
        if grading.effort_factor != "exact" or self.exact is Exact.AT_MOST_WITH_SLACK:
            return grading.ceiling(self.usual)
        return self.reference if self.exact is Exact.EQUAL else self.usual


class Finding(NamedTuple):
    """The first wrong step and its likely cause; either may be unknown."""

    step: str = ""
    mistake: Mistake | None = None

    def add_to(self, failure: Failure) -> None:
        failure.details += [self.step] if self.step else []
        failure.mistake = self.mistake or failure.mistake


@dataclass(frozen=True)
class GradedRun(ABC, Generic[Expect, Shape]):
    """A part sets `expects` and `returns`, and writes `call`, `effort` and `draw`.

    All else has a default. Nothing runs until `reply` or `answer` is read.
    """

    student: Student
    case: Case
    after: Case | None = field(default=None, kw_only=True)  # The same process gets this one first.

    expects: ClassVar[Any]  # The type of the golden expectation.
    returns: ClassVar[Any]  # The shape of what the probe returns.
    # So that a search on a tiny case shows its pattern before it is stopped.
    stop_margin: ClassVar[int] = 200

    work_done: ClassVar[str] = "expanded"
    too_much_work: ClassVar[str] = "expanded too many states"
    second_call: ClassVar[str] = "as its second call"

    @abstractmethod
    def call(self) -> Job:
        """The job to run. Its `stop_after` is filled in here."""

    @property
    @abstractmethod
    def effort(self) -> Effort: ...

    @abstractmethod
    def draw(self) -> str:
        """The problem, as a failure shows it."""

    @cached_property
    def expect(self) -> Expect:
        expect: Expect = self.expects.of(self.case)
        return expect

    @property
    def drawn(self) -> str:
        return f"Case: {self.case.name}\n{self.draw()}"

    @property
    def limit(self) -> int | None:
        return self.effort.limit(self.student.assignment.settings.grading)

    @property
    def usual_steps(self) -> int:
        """The job is stopped at `limits.stop_factor` times this many steps, plus the margin."""
        return self.limit or 0

    @cached_property
    def job(self) -> Job:
        factor = self.student.assignment.settings.limits.stop_factor
        return replace(self.call(), stop_after=int(factor * self.usual_steps) + self.stop_margin)

    def prepare(self, job: Job) -> Job:
        """The job as it is sent: see `Student.with_stand_ins`."""
        return job

    @cached_property
    def reply(self) -> Reply:
        reply = self.student.ask(self.prepare(self.job))
        self.student.aim = self.focus
        return reply

    def focus(self, sent: Job) -> Focus:
        """Which of the student's lines to show if this run fails. By default, those of the call."""
        return Focus(sent, nth_call(self.job.subject.split()[0]), answer=self.reply.value)

    @cached_property
    def answer(self) -> Shape:
        """What the probe returned. Raises the Failure for a fault."""
        try:
            answer: Shape = self.student.read(self.job, self.reply, self.returns, self.drawn)
        except Failure as failure:
            if not failure.stands_alone:
                self.explain_fault(self.reply.fault or Fault("malformed"), failure)
            raise
        return answer

    @property
    def work(self) -> int:
        """What is held to the limit."""
        return self.reply.steps

    @property
    def over_limit(self) -> bool:
        return self.limit is not None and self.work > self.limit

    @property
    def has_second_opinion(self) -> bool:
        """Will a stand-in judge the test, if the count of this run cannot be trusted?"""
        return False

    def explain_effort(self) -> Finding:
        """Why the run did too much work."""
        return Finding()

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        """Add to the failure what the calls before the fault show."""
        if fault.kind == "stopped":
            did = f"was stopped after {self.job.stop_after:,} expansions {self._limit_text}."
            self.explain_effort().add_to(failure)
            failure.reason, failure.kind = f"{self.job.subject} {did}", "effort"
            failure.signature = self.signature(failure.mistake)

    def signature(self, mistake: Mistake | None) -> str | None:
        """See `Failure`. By default a mistake is told once in a part."""
        return None

    def failure(
        self, did: str, *evidence: str, mistake: Mistake | None = None, kind: str = ""
    ) -> Failure:
        reason, signature = f"{self.job.subject} {did}", self.signature(mistake)
        return Failure(
            reason, self.drawn, *evidence, mistake=mistake, signature=signature, kind=kind
        )

    def expect_fair_effort(self) -> None:
        """Fail a run that did too much work, and otherwise remark on how much it did."""
        effort, grading = self.effort, self.student.assignment.settings.grading
        if self.over_limit:
            step, mistake = self.explain_effort()
            did = f"{self.too_much_work}: {self.work:,} {self._limit_text}."
            raise self.failure(did, step, mistake=mistake, kind="effort")
        counts = f"{self.work_done} {self.work:,} {self._limit_text}"
        must_equal = grading.effort_factor == "exact" and effort.exact is Exact.EQUAL
        if must_equal and self.work != effort.reference:
            did = f"{counts}; this course asks for the reference's exact count."
            raise self.failure(did, kind="effort")
        if self.work < effort.least:
            least = f"the {effort.least:,} that any search with the handout's h has to expand"
            self.student.flags.append(f"{self.case.name}: {counts}, fewer than {least}.")
            if grading.carry_forward and not self.has_second_opinion:
                step, mistake = self.explain_effort()
                raise self.failure(f"{counts}, fewer than {least}.", step, mistake=mistake)
        remark = f"{self.case.name}: {counts}"
        if self.after is None and remark not in self.student.remarks:
            self.student.remarks.append(remark)

    @property
    def _limit_text(self) -> str:
        limit = "no limit" if self.limit is None else f"limit {self.limit:,}"
        return f"(reference {self.effort.reference:,}, {limit})"


AnyRun = TypeVar("AnyRun", bound=GradedRun[Any, Any])


def expect_fresh_start(run: AnyRun, check: Callable[[AnyRun], None]) -> None:
    """A run that comes `after` another must pass the check, as it does alone."""
    check(replace(run, after=None))
    try:
        check(run)
    except Failure as failure:
        if depends_on_chance(run.student, run.prepare(run.job), attrgetter("value", "steps")):
            raise
        raise run.failure(
            f"solves this case alone, but not {run.second_call}.",
            f"The second call: {failure.reason}",
            mistake=STATE_KEPT,
        ) from failure


def depends_on_chance(student: Student, job: Job, seen: Callable[[Reply], object]) -> bool:
    """Then a call can differ from an earlier one although nothing is kept between them.

    `seen` picks what to compare of a reply. The notes of a search differ in any case, since they
    hold each state's tiebreak_idx.
    """
    first = student.investigate(job)
    if first.fault and first.fault.kind != "exception":  # A hang is too slow to try again.
        return False
    others = (student.investigate(replace(job, seed=seed)) for seed in _OTHER_SEEDS)
    return any(seen(other) != seen(first) for other in others)
