"""BFS and A* as subjects of a battery: what one does on hundreds of tiny graphs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from autograder.golden import Case
from autograder.judging.battery import Battery, Run, Subject, digest
from autograder.judging.paths import PathChecker, Repair
from autograder.judging.search.run import ReturnedPath, Search, SearchRun
from autograder.judging.search.trace import Step, TraceJudge, WrongStep
from autograder.judging.student import BATTERY, Student
from autograder.problems import Graph
from autograder.sandbox.job import Job, Reply

# The rule of the handout that a trial breaks first. Each has a test of its own.
Topic = Literal["shape", "order", "goal_test", "cheaper_route", "repeats", "edge_cases"]
_TOPICS: dict[str, Topic] = {
    "cheaper": "cheaper_route",
    "parents": "cheaper_route",
    "repeat": "repeats",
    "early_goal": "goal_test",
    "gave_up": "edge_cases",
}


class Observation(msgspec.Struct):
    """What the probe saw of the search on one graph."""

    expanded: list[tuple[str, float]] = msgspec.field(default_factory=list)
    tests: int = 0  # Calls of is_goal.
    goal_cost: float | str | None = None  # That of the last of them, if it was on a goal.
    lookups: int = 0  # Calls of __hash__.
    returned: ReturnedPath = msgspec.field(default_factory=ReturnedPath)
    error: str = ""  # The type of an exception, or "endless".


@dataclass
class GraphAttempt:
    """What the search did on one graph, judged by its steps and by its path."""

    case: Case
    by_steps: bool
    seen: Observation

    @cached_property
    def graph(self) -> Graph:
        return Graph(*_arguments(self.case))

    @property
    def best(self) -> list[str]:
        path: list[str] = self.case.expect["path"]
        return path

    @cached_property
    def paths(self) -> PathChecker:
        return PathChecker(self.graph, self.best, "steps" if self.by_steps else "cost")

    @cached_property
    def repair(self) -> Repair | None:
        return self.paths.mend_shape(self.seen.returned.path)

    @cached_property
    def path(self) -> Sequence[str] | None:
        """[] or a legal path, with its shape mended; None if it returned anything else."""
        path = self.repair.path if self.repair else self.seen.returned.path
        return None if path and self.graph.path_fault(path) else path

    @cached_property
    def wrong_step(self) -> WrongStep | None:
        steps = steps_on(self.graph, self.seen.expanded)
        return TraceJudge(self.graph, self.by_steps).judge(steps, self.path)

    @cached_property
    def topic(self) -> Topic | None:
        """None if all is right."""
        if self.wrong_step and len(self.best) != 1:
            return _TOPICS.get(self.wrong_step.rule, "order")
        if not self.wrong_step and self.path is not None and not self.paths.fault(self.path):
            if not self.repair:
                return None
            if self.seen.returned.path:  # [] for a path of one state has other causes too.
                return "shape"
        return "edge_cases" if len(self.best) < 2 else "cheaper_route"

    @property
    def is_path_alone_wrong(self) -> bool:
        """Did it take right steps to a goal, and then fail to return the way there?"""
        # To return [] is to say that there is no way, which is no fault in building a path.
        cost = self.seen.goal_cost
        if not self.topic or not isinstance(cost, float) or self.seen.returned.path == []:
            return False
        if self.wrong_step and self.wrong_step.rule != "parents":
            return False
        if not self.by_steps and not math.isclose(cost, self.paths.cost(self.best)):
            return False
        steps = steps_on(self.graph, self.seen.expanded)
        return TraceJudge(self.graph, self.by_steps).judge(steps, self.best) is None

    @cached_property
    def views(self) -> dict[bool, tuple[object, object, object]]:
        """What a fingerprint has of it, with the returned path and without."""
        return {with_path: _view(self, with_path) for with_path in (True, False)}


def _arguments(case: Case) -> list[Any]:
    return [case.problem[name] for name in ("routes", "start", "goals", "h")]


def steps_on(graph: Graph, expanded: Sequence[tuple[str, float]]) -> list[Step]:
    h = graph.estimate
    return [
        ((name, g, h(name)), [(to, g + cost, h(to)) for to, cost in graph.moves(name).items()])
        for name, g in expanded
    ]


@dataclass(frozen=True)
class SearchSubject(Subject[SearchRun]):
    """BFS or A*. Its probe goes on after a crash or an endless loop, which are evidence too."""

    search: Search
    until_goal: bool = False  # End each search before it builds its path.

    folder = Path(__file__).with_name("batteries")

    def run(self, case: Case) -> SearchRun:
        return self.search(self.student, case)

    def job_on(self, cases: Sequence[Case]) -> Job:
        graphs = [_arguments(case) for case in cases]
        arguments = {"function": self.function, "graphs": graphs, "until_goal": self.until_goal}
        return Job(f"{BATTERY}:run_battery", ("search",), self.function, arguments)

    def observe(self, cases: Sequence[Case]) -> list[Run[Observation]]:
        observations = self.student.experiment(self.job_on(cases), list[Observation]) or []
        if len(observations) != len(cases):
            return []
        pairs = zip(cases, observations, strict=True)
        return [Run(case, seen, len(seen.expanded)) for case, seen in pairs]

    def fingerprints(self, runs: Sequence[Run[Observation]]) -> list[str]:
        trials = []
        for run in runs:
            seen = msgspec.structs.replace(run.answer, tests=0, lookups=0)  # No view has these.
            trials.append(_trial(msgspec.json.encode((run.case, self.search.counts_steps, seen))))
        return fingerprints(trials) + fingerprints(trials, with_paths=False)


@lru_cache(maxsize=20_000)
def _trial(fields: bytes) -> GraphAttempt:
    """Most known mistakes do the same on most graphs, so the recorder judges that only once."""
    return GraphAttempt(*msgspec.json.decode(fields, type=tuple[Case, bool, Observation]))


def battery_of(student: Student, search: Search) -> Battery[SearchRun]:
    return Battery(SearchSubject(student, search.function, search))


def run_battery(student: Student, search: Search, until_goal: bool = False) -> list[GraphAttempt]:
    """Empty if the job as a whole failed, as when the search hangs where it cannot be stopped."""
    key = f"{'steps' if until_goal else 'battery'} of {search.function}"
    if not student.findings.get(key):  # A job that ran out of time may be given more later.
        runs = Battery(SearchSubject(student, search.function, search, until_goal)).observe()
        student.findings[key] = [
            GraphAttempt(run.case, search.counts_steps, run.answer) for run in runs
        ]
    trials: list[GraphAttempt] = student.findings[key]
    return trials


def battery_job(student: Student, search: Search) -> Job:
    subject = SearchSubject(student, search.function, search)
    return subject.job_on(Battery(subject).cases)


def last_case(student: Student, search: Search, reply: Reply) -> Case:
    """The graph on which the battery's job was ended. The job takes one step for each graph."""
    return battery_of(student, search).cases[: max(reply.steps, 1)][-1]


def fingerprints(trials: Sequence[GraphAttempt], with_paths: bool = True) -> list[str]:
    """Digests of how it behaves on every graph, each with less detail than the one before.

    They hold every expansion; each state's first expansion; all up to the first wrong step. The
    right styles differ only in what follows a wrong step, so the last allows for them. A start
    that is the goal, and what is returned when there is no path, are diagnosed apart.
    """
    kept = [trial for trial in trials if len(trial.best) != 1]
    views = [trial.views[with_paths] for trial in kept]
    calls = [[step for step in t.seen.expanded if step[0] not in t.graph.goals] for t in kept]
    levels = [calls, views], views, [first or outcome for first, _, outcome in views]
    return [digest((with_paths, level)) for level in levels]


def _view(trial: GraphAttempt, with_paths: bool) -> tuple[object, object, object]:
    """Its first wrong step, the order of its first expansions, and its outcome."""
    expanded, wrong = trial.seen.expanded, trial.wrong_step

    def order(steps: Sequence[tuple[str, float]]) -> list[str]:
        return list(dict.fromkeys(name for name, _ in steps if name not in trial.graph.goals))

    first, outcome = None, None
    if wrong and (with_paths or wrong.number <= len(expanded)):
        first = wrong.rule, wrong.state, order(expanded[: wrong.number - 1])
    if trial.best and with_paths:
        outcome = trial.seen.error or (trial.path and float(trial.paths.cost(trial.path)))
    return first, order(expanded), outcome
