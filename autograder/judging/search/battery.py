"""The battery: what a search does on hundreds of tiny graphs, and its fingerprint.

battery.json holds the graphs, a best path for each, and the fingerprints of the known mistakes.
`make fingerprints` writes it, from `staff/fingerprints.py`.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import msgspec

from autograder.golden import Case
from autograder.judging.paths import PathChecker, Repair
from autograder.judging.search.run import ExpectedSearch, ReturnedPath, Search
from autograder.judging.search.trace import Step, TraceJudge, WrongStep
from autograder.judging.student import BATTERY, Student
from autograder.problems import Graph
from autograder.sandbox.job import Job, Reply

FILE = Path(__file__).with_name("battery.json")

# The rule of the handout that a trial breaks first. Each has a test of its own.
Topic = Literal["shape", "order", "goal_test", "cheaper_route", "repeats", "edge_cases"]
_TOPICS: dict[str, Topic] = {
    "cheaper": "cheaper_route",
    "parents": "cheaper_route",
    "repeat": "repeats",
    "early_goal": "goal_test",
    "gave_up": "edge_cases",
}


class Battery(msgspec.Struct):
    """Of one search."""

    graphs: list[tuple[list[str], str, list[str], dict[str, float]]]  # Smallest first.
    paths: list[str]  # A best path of each, with spaces between its states.
    counts: list[int]  # How many states a right search expands on each.
    # The ids of the mistakes that behave so: alternatives, each with "+" between a pair.
    fingerprints: dict[str, list[str]]


class Observation(msgspec.Struct):
    expanded: list[tuple[str, float]] = msgspec.field(default_factory=list)
    tests: int = 0  # Calls of is_goal.
    goal_cost: float | str | None = None  # That of the last of them, if it was on a goal.
    lookups: int = 0  # Calls of __hash__.
    returned: ReturnedPath = msgspec.field(default_factory=ReturnedPath)
    error: str = ""  # The type of an exception, or "endless".


@dataclass
class Trial:
    """What the search did on one graph."""

    graph: Graph
    best: list[str]
    usual: int
    by_steps: bool
    seen: Observation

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

    def case(self) -> Case:
        """So that it can be run alone, as any case is."""
        cost = self.paths.cost(self.best) if self.best else None
        expect = ExpectedSearch(cost, self.usual, must=0, may=self.usual, path=self.best)
        return expect.case("the smallest of the battery's graphs that fails", self.graph.to_json())


def steps_on(graph: Graph, expanded: Sequence[tuple[str, float]]) -> list[Step]:
    h = graph.estimate
    return [
        ((name, g, h(name)), [(to, g + cost, h(to)) for to, cost in graph.moves(name).items()])
        for name, g in expanded
    ]


@cache
def batteries() -> dict[str, Battery]:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, Battery])


def battery_job(search: Search) -> Job:
    arguments = {"function": search.function, "graphs": batteries()[search.function].graphs}
    return Job(f"{BATTERY}:run_battery", ("search",), search.function, arguments)


def run_battery(student: Student, search: Search) -> list[Trial]:
    """Empty if the job as a whole failed, as when the search hangs where it cannot be stopped."""
    if (key := f"battery of {search.function}") not in student.findings:
        reply = student.investigate(battery_job(search))
        if reply.fault:
            return []
        battery = batteries()[search.function]
        found = trials_of(battery, search.counts_steps, reply.value)
        student.findings[key] = found if len(found) == len(battery.graphs) else []
    trials: list[Trial] = student.findings[key]
    return trials


def last_trial(search: Search, reply: Reply) -> Trial:
    """The graph on which the battery's job was ended. The job takes one step for each graph."""
    battery = batteries()[search.function]
    begun = min(max(reply.steps, 1), len(battery.graphs))
    return trials_of(battery, search.counts_steps, [{}] * begun)[-1]


def trials_of(battery: Battery, by_steps: bool, reply: Any) -> list[Trial]:
    try:
        observations = msgspec.convert(reply, list[Observation])
    except msgspec.ValidationError:
        return []
    rows = zip(battery.graphs, battery.paths, battery.counts, observations, strict=False)
    return [Trial(Graph(*graph), path.split(), n, by_steps, seen) for graph, path, n, seen in rows]


def fingerprints(trials: Sequence[Trial], with_paths: bool = True) -> list[str]:
    """Digests of how it behaves on every graph, each with less detail than the one before.

    They hold every expansion; each state's first expansion; all up to the first wrong step. The
    right styles differ only in what follows a wrong step, so the last allows for them. A start
    that is the goal, and what is returned when there is no path, are diagnosed apart.
    """
    kept = [trial for trial in trials if len(trial.best) != 1]
    views = [_view(trial, with_paths) for trial in kept]
    calls = [[step for step in t.seen.expanded if step[0] not in t.graph.goals] for t in kept]
    levels = [calls, views], views, [first or outcome for first, _, outcome in views]
    texts = (repr((with_paths, level)).encode() for level in levels)
    return [hashlib.sha256(text).hexdigest()[:10] for text in texts]


def _view(trial: Trial, with_paths: bool) -> tuple[object, object, object]:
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
