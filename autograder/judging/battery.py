"""The battery: one function is run on many tiny cases, to check it and to name its mistake.

A fingerprint is a digest of what a function does on all the cases. `make fingerprints` runs each
known mistake on them, and writes the cases and the fingerprints to one file for each function.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, cast

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake
from autograder.judging.runs import STATE_KEPT, AnyRun, depends_on_chance
from autograder.judging.student import Student, events_of
from autograder.sandbox.job import Fault, Job, Reply

Answer = TypeVar("Answer")
# Given a function's own fingerprints, a matcher picks the mistakes that fit. It gets those on
# record, each with the mistakes that have it. A mistake is an id, or two ids with "+" between.
Matcher = Callable[[Sequence[str], Mapping[str, list[str]]], list[str]]

_MOST_ALTERNATIVES = 3  # A behaviour that more mistakes share names none of them.


@dataclass(frozen=True)
class Run(Generic[Answer]):
    """What a function did on one case, as plain data."""

    case: Case
    answer: Answer
    work: int  # The steps that its probe counted.


@dataclass(frozen=True)
class Subject(ABC, Generic[AnyRun]):
    """One function of a submission. A subclass says how to run that kind of function."""

    student: Student
    function: str

    folder: ClassVar[Path]  # Holds the file of each function's battery.

    @property
    def path(self) -> Path:
        return self.folder / f"{self.function}.jsonl"

    @abstractmethod
    def run(self, case: Case) -> AnyRun:
        """The function on this case alone: its job, its limits and its drawing."""

    @abstractmethod
    def fingerprints(self, runs: Sequence[Run[Any]]) -> list[str]:
        """Of these runs, the most exact first. They leave out what right styles differ in."""

    def job(self, runs: Sequence[AnyRun]) -> Job:
        """One job for all these runs, since starting a job costs more than a tiny case."""
        first = runs[0].job
        return replace(
            first,
            probe="autograder.probes.series:call_on_each",
            arguments={"probe": first.probe, "calls": [run.job.arguments for run in runs]},
            stop_after=sum(run.job.stop_after or 0 for run in runs),
        )

    def observe(self, cases: Sequence[Case]) -> list[Run[Any]]:
        """What it does on each case, to explain a failure. Empty unless it answers them all."""
        runs = [self.run(case) for case in cases]
        reply = self.student.investigate(self.job(runs))
        shares: list[Any] = events_of(reply, cast(Any, tuple)[runs[0].returns, int])
        if len(shares) < len(cases):
            return []
        return [Run(case, *share) for case, share in zip(cases, shares, strict=False)]


class CaseLine(Case, frozen=True, tag="case", tag_field="is"):
    """A line of a battery's file: one of its cases. The smallest comes first."""


class MistakeLine(msgspec.Struct, tag="mistake", tag_field="is", omit_defaults=True):
    """A line of a battery's file: what to tell a student of a mistake. See `KnownMistake`."""

    id: str
    cause: str
    is_general: bool = False
    broader: str = ""


class FingerprintLine(msgspec.Struct, tag="fingerprints", tag_field="is"):
    """A line of a battery's file: how a mistake behaves in one style."""

    mistake: str  # An id, or two with "+" between. Empty for the style with no mistake.
    style: str
    made_from: str  # A digest of the code that ran and of the cases.
    fingerprints: list[str] = []
    sample: str = ""  # A digest of those of the first way alone, for a quick check.


Line = CaseLine | MistakeLine | FingerprintLine


class BatteryFile:
    """The cases, known mistakes and fingerprints of one function."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.cases = [
            Case(line.name, line.problem, line.expect)
            for line in lines
            if isinstance(line, CaseLine)
        ]
        self.mistakes = {line.id: line for line in lines if isinstance(line, MistakeLine)}

    @cached_property
    def known(self) -> dict[str, list[str]]:
        """The mistakes that have each fingerprint, in the order of the file."""
        alike: dict[str, dict[str, None]] = {}
        for line in self.lines:
            if isinstance(line, FingerprintLine):
                for fingerprint in line.fingerprints:
                    alike.setdefault(fingerprint, {})[line.mistake] = None
        # In some styles a mistake does no harm, and so it behaves as right code does.
        telling = {key: self._to_tell(list(ids)) for key, ids in alike.items() if "" not in ids}
        return {key: ids for key, ids in telling.items() if ids}

    def _to_tell(self, alike: list[str]) -> list[str]:
        """Of the mistakes that behave alike, those that are worth telling."""
        ids = [id for id in alike if "+" not in id] or alike  # One mistake is likelier than two.
        for id in ids:
            if any(self.mistakes[one].is_general for one in id.split("+")):
                return [id]
        families: dict[str, list[str]] = {}
        for id in ids:
            broader = self.mistakes[id].broader if id in self.mistakes else ""
            families.setdefault(broader or id, []).append(id)
        ids = [members[0] if len(members) == 1 else key for key, members in families.items()]
        return ids if len(ids) <= _MOST_ALTERNATIVES else []


@cache
def read_battery(path: Path) -> BatteryFile:
    return BatteryFile(msgspec.json.Decoder(Line).decode_lines(path.read_bytes()))


def digest(seen: object) -> str:
    """Of plain data. It tells 1 from 1.0, and a list from a tuple."""
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:10]


def first_equal(own: Sequence[str], known: Mapping[str, list[str]]) -> list[str]:
    """The usual matcher: the most exact fingerprint that is on record decides."""
    return next((known[fingerprint] for fingerprint in own if fingerprint in known), [])


@dataclass(frozen=True)
class Battery(Generic[AnyRun]):
    """A subject with its tiny cases, which are the same for every course."""

    subject: Subject[AnyRun]

    @property
    def cases(self) -> list[Case]:
        return self._file.cases

    def expect(
        self, check: Callable[[AnyRun], None], cases: Sequence[Case], *, afresh: bool = True
    ) -> None:
        """Check these cases in one job. The first that fails is run again alone, and shown.

        With `afresh`, it is also a failure if a case goes wrong only after earlier calls.
        Without, that is left to some other test.
        """
        if not cases:
            return
        student, runs = self.subject.student, [self.subject.run(case) for case in cases]
        job = self.subject.job(runs)
        reply = student.ask(job)
        for turn, together in enumerate(_with_replies(runs, reply)):
            try:
                check(together)
            except Failure as failure:
                if failure.stands_alone:
                    raise
                for alone in runs[turn : turn + 1] if afresh else runs[turn:]:
                    check(alone)
                if not afresh:
                    return
                student.ask(job)  # It is the one that --debug should run again.
                fault = together.reply.fault
                ran_out = fault and fault.kind in ("stopped", "deadline")
                if ran_out or depends_on_chance(student, job, lambda each: each.events):
                    raise
                raise Failure(
                    f"{job.subject} is right on this case alone, but not after earlier calls.",
                    f"After earlier calls: {failure.reason}",
                    *failure.details,
                    mistake=STATE_KEPT,
                ) from failure

    def observe(self) -> list[Run[Any]]:
        """What the subject does on the battery's own cases. Empty unless it answers them all."""
        return self.subject.observe(self.cases)

    def diagnose(
        self, fingerprints: Sequence[str] | None = None, matcher: Matcher = first_equal
    ) -> Mistake | None:
        """The known mistake that behaves as the subject does, with any that cannot be told from it.

        Give `fingerprints` to match on only some of the subject's.
        """
        if fingerprints is None:
            runs = self.observe()
            fingerprints = self.subject.fingerprints(runs) if runs else []
        alternatives = [
            together([Mistake(id, self._file.mistakes[id].cause) for id in ids.split("+")])
            for ids in matcher(fingerprints, self._file.known)
        ]
        if not alternatives:
            return None
        return Mistake(alternatives[0].id, " Or: ".join(one.cause for one in alternatives))

    @property
    def _file(self) -> BatteryFile:
        return read_battery(self.subject.path)


def together(mistakes: Iterable[Mistake]) -> Mistake:
    """Several mistakes of one function, told under the id of the first."""
    first, *others = mistakes
    return Mistake(first.id, " Also, ".join(mistake.cause for mistake in (first, *others)))


def with_reply(run: AnyRun, reply: Reply) -> AnyRun:
    """A copy of the run that takes this for its reply, and so starts no job."""
    copy = replace(run)
    vars(copy).update(vars(run), reply=reply)  # Where `cached_property` looks first.
    return copy


def _with_replies(runs: Sequence[AnyRun], reply: Reply) -> list[AnyRun]:
    """Each run with its share of the reply. Those that were not reached get the job's fault."""
    shares = [Reply(value, steps=steps) for value, steps in events_of(reply, tuple[Any, int])]
    shares += [Reply(fault=reply.fault or Fault("malformed"))] * (len(runs) - len(shares))
    return [with_reply(run, share) for run, share in zip(runs, shares, strict=False)]
