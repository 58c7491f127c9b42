"""One run of a student's search on one case, and what was seen of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Mistake
from autograder.judging.student import Student, events_of
from autograder.problems import Graph, Ladder, Problem, problem_from_json
from autograder.sandbox.job import Job, Reply

_TRACED_EXPANSIONS = 1500  # A first wrong step comes long before this.
_STOP_MARGIN = 200  # So that a search on a tiny graph shows its pattern before it is stopped.


class StateSnapshot(NamedTuple):
    """A state as the probe saw it. A value that is not a number is words instead."""

    identity: str
    g: float | str
    h: float | str
    serial: float | str  # Its tiebreak_idx.


class Event(NamedTuple):
    kind: Literal["expand", "test"]  # Goal tests are seen on the grader's own graphs only.
    state: StateSnapshot
    neighbors: list[StateSnapshot]


class Answer(msgspec.Struct):
    path: list[str] | None = None
    instead: str = "nothing"  # What was returned, if it was not a list of states.
    bare: bool = False  # It holds positions where states belong.
    none_first: bool = False


class Clue(NamedTuple):
    """Both are names with spaces between."""

    order: str  # Of first expansions.
    path: str


class Finding(NamedTuple):
    """The first wrong step and its likely cause; either may be unknown."""

    step: str = ""
    mistake: Mistake | None = None


@dataclass(frozen=True)
class Search:
    """One of the two functions in search.py."""

    function: str
    counts_steps: bool  # Is a path judged by its steps rather than its cost?
    explain: Callable[["Run"], Finding]  # What went wrong in the order of expansion.

    def __call__(self, student: Student, case: Case, after: Case | None = None) -> "Run":
        """With `after`, the same process solves that case first."""
        return Run(self, student, case, after)


@dataclass(frozen=True)
class Run:
    search: Search
    student: Student
    case: Case
    after: Case | None = None

    @cached_property
    def problem(self) -> Problem:
        return problem_from_json(self.case.problem)

    def path_fault(self, path: list[str]) -> str | None:
        if isinstance(self.problem, Ladder):  # The dictionary is not loaded until it is needed.
            self.problem.words = self.student.assignment.provided("utils").english_words()
        return self.problem.path_fault(path)

    def cost(self, path: list[str]) -> float:
        """What a legal path is judged by."""
        return len(path) - 1 if self.search.counts_steps else self.problem.path_cost(path)

    @property
    def limit(self) -> int:
        """The most expansions that pass."""
        grading, expect = self.student.assignment.settings.grading, self.case.expect
        if grading.effort_factor == "exact":
            return int(expect["expanded"])
        usual = max(expect["expanded"], expect["may"])
        return grading.ceiling(usual)

    @cached_property
    def job(self) -> Job:
        most = max(self.limit, self.case.expect["may"])
        stop_after = int(self.student.assignment.settings.limits.stop_factor * most) + _STOP_MARGIN
        # A tiny graph costs next to nothing to trace, and a failure then needs no second run.
        on_graph = isinstance(self.problem, Graph)
        return self._job(self.case.problem, on_graph, stop_after, self.after)

    @cached_property
    def reply(self) -> Reply:
        return self.student.ask(self.job)

    @cached_property
    def answer(self) -> Answer:
        """Raises the Failure for a fault."""
        return self.student.read(self.job, self.reply, Answer, self.case_drawn)

    @property
    def case_drawn(self) -> str:
        return f"Case: {self.case.name}\n{self.problem.draw()}"

    @cached_property
    def events(self) -> list[Event]:
        if isinstance(self.problem, Graph):
            return events_of(self.reply, Event)
        if self.reply.fault and self.reply.fault.kind != "stopped":
            return []
        return events_of(self.student.investigate(self.traced_job), Event)

    @property
    def traced_job(self) -> Job:
        stop_after = min(self.job.stop_after or 0, _TRACED_EXPANSIONS)
        arguments = {**self.job.arguments, "traced": True}
        return replace(self.job, arguments=arguments, stop_after=stop_after)

    @property
    def expansions(self) -> list[Event]:
        return [event for event in self.events if event.kind == "expand"]

    def clue(self, graph: Graph) -> Clue:
        """What the search does on a graph that tells two mistakes apart."""
        reply = self.student.investigate(self._job(graph.to_json(), True, _STOP_MARGIN, None))
        order = [state.identity for state in first_expansions(events_of(reply, Event))]
        try:
            path = msgspec.convert(reply.value, Answer).path or []
        except msgspec.ValidationError:
            path = []
        return Clue(" ".join(order), " ".join(path))

    def _job(
        self, problem: dict[str, Any], traced: bool, stop_after: int, after: Case | None
    ) -> Job:
        on_graph = problem["kind"] == Graph.kind
        arguments = {
            "function": self.search.function,
            "problem": problem,
            # A graph's h is there to tempt BFS. A ladder's would only slow it down.
            "use_heuristic": on_graph or not self.search.counts_steps,
            "traced": traced,
            "after": after.problem if after else None,
        }
        modules = ("search",) if on_graph else ("search", "state")
        probe = "autograder.probes.search:run_search"
        return Job(probe, modules, self.search.function, arguments, stop_after)


def first_expansions(events: list[Event]) -> list[StateSnapshot]:
    """Each state where it was first expanded, so that stale heap entries make no difference."""
    first: dict[str, StateSnapshot] = {}
    for event in events:
        if event.kind == "expand":
            first.setdefault(event.state.identity, event.state)
    return list(first.values())
