"""Sample states, what the rules say of them, and what the student's class said."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

import msgspec

from autograder import shared_mistakes
from autograder.golden import Case, Expected
from autograder.judging.failure import Failure, Mistake, show_list, show_number
from autograder.judging.faults import is_todo_of, is_type_error
from autograder.judging.lines.choosing import Chooser, Focus, every_call
from autograder.judging.states.lines import last_call, making_neighbor
from autograder.judging.student import Student, events_of
from autograder.pieces import Piece
from autograder.problems import (
    SearchProblem,
    search_problem_from_json,
)
from autograder.problems.search_problem import OWN
from autograder.sandbox.job import Fault, Job

Shape = TypeVar("Shape")

NOT_CALLED = Mistake(
    "call_without_brackets", "a function is used as a value. To call it, add round brackets."
)
LEFTOVER_RAISE = Mistake(
    shared_mistakes.LEFTOVER_RAISE.id,
    "your code answers for some states, and for others goes on to the template's `raise`. "
    "Delete that line, and return an answer in every case.",
)


class Sample(msgspec.Struct, omit_defaults=True):
    """A state that is constructed at `start` with `goals`, and then taken along `walk`."""

    start: str
    cost: int | float
    goals: list[str] = []  # Only in a maze with many.
    walk: list[str] = []


class ExpectedStates(Expected, kw_only=True):
    """The states that a case asks about. The rules give the right answers."""

    goal_sets: int = 0  # How many sets of goals the walk meets; only for the test of the cache.
    samples: list[Sample]  # Made by hand, to be shown first.
    battery: tuple[Sample, ...] = ()  # Drawn at random, smallest first.


@dataclass(frozen=True)
class Facts:
    """What the rules say of a state."""

    rules: SearchProblem
    identity: str
    cost: float

    @classmethod
    def of(cls, problem: SearchProblem, sample: Sample) -> "Facts":
        facts = cls(*problem.locate(sample.start, sample.goals), sample.cost)
        for position in sample.walk:
            facts = next(near for near in facts.neighbors if near.position == position)
        return facts

    @cached_property
    def position(self) -> str:
        return self.rules.position_of(self.identity)

    @cached_property
    def goals(self) -> list[str]:
        return self.rules.goals_left(self.identity)

    @cached_property
    def h(self) -> float:
        return self.rules.estimate(self.identity) or 0

    @cached_property
    def is_goal(self) -> bool:
        return self.rules.is_goal(self.identity)

    @cached_property
    def neighbors(self) -> list["Facts"]:
        """In the order of creation. A search never asks for those of a goal."""
        moves = {} if self.is_goal else self.rules.moves(self.identity) or {}
        return [Facts(self.rules, near, self.cost + step) for near, step in moves.items()]

    def by(self, formula: Callable[[SearchProblem, str], float]) -> float:
        """What one of the problem's wrong formulas gives for this state."""
        return formula(self.rules, self.identity)

    @property
    def sample(self) -> Sample:
        """This state, constructed."""
        return Sample(self.position, self.cost, self.goals)


class View(NamedTuple):
    """A student's state. A value that is not a number is words instead."""

    position: str
    goals: list[str]
    cost: float | str
    h: float | str
    serial: float | str

    def shows(self, facts: Facts) -> bool:
        return self.position == facts.position and self.goals == sorted(facts.goals)


_UNSEEN = View("", [], "", "", "")


class Seen(msgspec.Struct):
    """A state before and after one call, and what the call returned."""

    before: View = _UNSEEN
    after: View = _UNSEEN
    neighbors: list[View] = []
    is_goal: bool | None = None
    instead: str = ""  # What get_neighbors returned, if not states.
    error: str = ""  # The type of the exception that the constructor, the walk or the call raised.

    @property
    def is_whole(self) -> bool:
        """Did the walk arrive, and the call return?"""
        return self.after != _UNSEEN


class AskedSample(NamedTuple):
    """One sample, with what the rules say of it and what the student's class said."""

    sample: Sample
    facts: Facts
    seen: Seen


class Sampler:
    """Puts the questions of one case to one of the student's state classes."""

    def __init__(self, student: Student, case: Case, group: Sequence[Case] = ()) -> None:
        self.student, self.case, self._group = student, case, group
        # Every check of a class asks about the same states, so what the rules say is kept.
        if (key := f"rules of {case.problem}") not in student.findings:
            student.findings[key] = search_problem_from_json(case.problem), {}
        self.problem: SearchProblem = student.findings[key][0]
        self._facts: dict[bytes, Facts] = student.findings[key][1]
        self.name = self.problem.state_class
        self.expect = ExpectedStates.of(case)
        self.samples = [*self.expect.samples, *self.expect.battery]
        self.constructed = [sample for sample in self.samples if not sample.walk]

    def facts(self, sample: Sample) -> Facts:
        key = msgspec.json.encode(sample)
        if key not in self._facts:
            self._facts[key] = Facts.of(self.problem, sample)
        return self._facts[key]

    def job(self, probe: str, samples: Sequence[Sample], heuristic: bool, **more: Any) -> Job:
        arguments = {"problem": self.case.problem, "samples": msgspec.to_builtins(samples)}
        arguments |= {"heuristic": heuristic, **more}
        scope = f"{more.get('ask', probe)} {'with' if heuristic else 'without'} h"
        probe = f"autograder.probes.states:{probe}"
        return Job(probe, ("state",), self.name, arguments, scope=scope, constructs=self.name)

    def ask(self, job: Job, shape: type[Shape]) -> Shape:
        """A fault fails the test, and is shown with the sample that it happened on."""
        self._asked, reply = job, self.student.ask(self._prepared(job))
        if reply.fault is None:
            return self.student.read(job, reply, shape)
        samples = msgspec.convert(job.arguments["samples"], list[Sample])
        at_fault = [samples[at] for at in events_of(reply, int)[-1:] if at in range(len(samples))]
        failure = self.student.failure(job, reply.fault, *map(self.draw, at_fault))
        # Python itself says so, when it is asked to add, index or loop over a function.
        if is_type_error(failure, "'method'", "'function'", "'builtin_function_or_method'"):
            failure.mistake = failure.mistake or NOT_CALLED
        raise failure

    def investigate(self, job: Job, shape: type[Shape]) -> Shape | None:
        """For an experiment that only helps to explain a failure. None if it has no answer."""
        return self.student.experiment(self._prepared(job), shape)

    def _prepared(self, job: Job) -> Job:
        """compute_heuristic often calls is_goal, so that may need a stand-in."""
        if job.arguments["heuristic"] and job.arguments.get("ask") != "is_goal":
            return self.student.with_stand_ins(job, Piece(f"{self.name}.is_goal"))
        return job

    def describe(
        self, method: str, samples: Sequence[Sample], heuristic: bool
    ) -> list[AskedSample]:
        answers = self.ask(self.job("describe", samples, heuristic, ask=method), list[Seen])
        self.expect_shape(len(answers) == len(samples))
        return list(map(AskedSample, samples, map(self.facts, samples), answers))

    def experiment(
        self, method: str, samples: Sequence[Sample], heuristic: bool, **more: Any
    ) -> list[AskedSample]:
        """Like `describe`, to explain a failure. What could not be seen is not whole."""
        job = self.job("describe", samples, heuristic, ask=method, **more)
        answers = self.investigate(job, list[Seen]) or []
        if len(answers) != len(samples):
            answers = [Seen()] * len(samples)
        return list(map(AskedSample, samples, map(self.facts, samples), answers))

    def elsewhere(self, method: str, heuristic: bool) -> list[AskedSample]:
        """The same question in the other problems of the group, where a cause must hold too.

        The kit's own parts need none: each of their cases is chosen to tell causes apart.
        """
        others = [case for case in self._group if case != self.case and self.problem.kind == OWN]
        trials = []
        for sampler in (Sampler(self.student, case) for case in others):
            samples = sampler.constructed
            if method == "get_neighbors":
                samples = [sample for sample in samples if sampler.facts(sample).neighbors]
            trials += sampler.experiment(method, samples, heuristic)
        return [trial for trial in trials if trial.seen.is_whole]

    def expect_shape(self, as_asked: bool) -> None:
        if not as_asked:
            raise self.student.failure(self._asked, Fault("malformed"))

    def unanswered(self, trials: Sequence[AskedSample], trial: AskedSample) -> Failure:
        """The failure for one of the trials last described, which is not whole."""
        if not trial.seen.error:
            return self.failure(
                "get_neighbors", "does not lead along this legal walk.", trial.sample
            )
        # The same calls again, with the exception left to give its traceback.
        asked, count = self._asked.arguments, trials.index(trial) + 1
        samples = [each.sample for each in trials[:count]]
        method = asked["ask"]
        job = self.job("describe", samples, asked["heuristic"], ask=method, catching=False)
        try:
            self.ask(replace(job, raises=trial.seen.error), list[Seen])
        except Failure as failure:
            # Only the method that was asked about is sure to have run on the other samples.
            is_its_own = is_todo_of(failure, f"{self.name}.{method}")
            if is_its_own and any(each.seen.is_whole for each in trials):
                did = "raised NotImplementedError."
                return self.failure(
                    method, did, trial.sample, *failure.details, mistake=LEFTOVER_RAISE
                )
            return failure
        return self.failure(method, f"raised {trial.seen.error}.", trial.sample)

    def failure(
        self, method: str, did: str, sample: Sample, *details: str, mistake: Mistake | None = None
    ) -> Failure:
        """`did` follows the name of the method. --debug will run this sample alone."""
        asked = self._asked.arguments
        if "ask" in asked and self._asked.probe.endswith("describe"):
            job = self.job("describe", [sample], asked["heuristic"], ask=asked["ask"])
            self.student.last_job = job
        mistake = self._unless_refuted(method, mistake)
        signature = f"{self.name} {mistake.id if mistake else method}"
        evidence = self.draw(sample), *details
        reason = f"{self.name}.{method} {did}"
        failure = Failure(reason, *evidence, mistake=mistake, signature=signature)
        # An earlier sample can be to blame too, as when it fills a cache.
        samples, shown = asked["samples"], msgspec.to_builtins(sample)
        samples = samples[: samples.index(shown) + 1] if shown in samples else [shown]
        choose = last_call(method) if "ask" in asked or "expand" in asked else every_call(method)
        failure.focus = self.focus(choose, samples=samples)
        return failure

    def about_neighbor(self, failure: Failure, trial: AskedSample, view: View) -> Failure:
        """The same failure of get_neighbors, shown with the lines that made this neighbour."""
        serials = [each.serial for each in trial.seen.neighbors]
        if failure.focus and len(set(serials)) == len(serials) and isinstance(view.serial, float):
            turn = sum(isinstance(serial, float) and serial < view.serial for serial in serials)
            choose = making_neighbor(view.position, turn, len(serials))
            failure.focus = partial(Focus, failure.focus().job, choose)
        return failure

    def focus(self, choose: Chooser, **changes: Any) -> Callable[[], Focus]:
        """On the job that was last asked, with these of its arguments changed."""
        job = replace(self._asked, arguments=self._asked.arguments | msgspec.to_builtins(changes))
        return partial(Focus, self.student.as_sent(self._prepared(job)), choose)

    def _unless_refuted(self, method: str, mistake: Mistake | None) -> Mistake | None:
        """A few samples can fit a cause by chance, so they may not contradict a battery."""
        named = self.student.findings.setdefault(f"causes in {self.name}.{method}", [])
        if self.expect.battery:
            named.append(mistake and mistake.id)
        return mistake if mistake and (not named or mistake.id in named) else None

    def draw(self, sample: Sample) -> str:
        facts = self.facts(sample)
        lines = [f"State: {self.label(facts)}, dist_from_start {show_number(facts.cost)}"]
        if sample.walk:
            lines += [f"Reached through get_neighbors: {show_list([sample.start, *sample.walk])}"]
        if not self._asked.arguments["heuristic"]:
            lines += ["This test runs with the heuristic off: use_heuristic is False."]
        return "\n".join([*lines, facts.rules.draw_state(facts.identity) or facts.rules.draw()])

    def label(self, state: Facts | View) -> str:
        if not self.problem.has_goals_left:
            return state.position
        return f"{state.position} with goals left {show_list(state.goals)}"


def is_close(value: float | str, right: float) -> bool:
    """Sums of the same floats, added in another order, differ in their last digits."""
    return not isinstance(value, str) and math.isclose(value, right, rel_tol=0, abs_tol=1e-9)


def expect_all(student: Student, *checks: Callable[[], None]) -> None:
    """Make every check. If two of them fail, both failures are told."""
    failures: dict[str | None, Failure] = {}  # By signature.
    job = None
    for check in checks:
        try:
            check()
        except Failure as failure:
            job = job or student.last_job
            student.give_focus(failure)
            for each in failure, *failure.also:
                failures.setdefault(each.signature, each)
    if failures:
        first, *first.also = failures.values()
        student.last_job = job
        raise first


def _changes_state(what: str) -> Mistake:
    return Mistake("changes_its_own_state", what)


def expect_unchanged(sampler: Sampler, method: str, trial: AskedSample, goals: bool = True) -> None:
    before, after = trial.seen.before, trial.seen.after
    if before.position != after.position:
        mistake = _changes_state(
            "it edits self.state, or a list that self.state shares. "
            "Lists inside a list are shared unless each one is copied."
        )
    elif before.cost != after.cost:
        mistake = _changes_state("it assigns to self.dist_from_start, which is the parent's cost.")
    elif goals and before.goals != after.goals:
        mistake = _changes_state("it edits self.goal, which are the parent's own goals.")
    else:
        return
    now = f"Afterwards: {sampler.label(after)}, dist_from_start {show_number(after.cost)}"
    did = "changed the state that it was called on."
    raise sampler.failure(method, did, trial.sample, now, mistake=mistake)
