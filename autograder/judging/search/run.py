"""One run of a student's search on one case, and what was seen of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import msgspec

from autograder.golden import Case, Expected
from autograder.judging.failure import Failure
from autograder.judging.faults import is_todo_of
from autograder.judging.lines.choosing import Focus
from autograder.judging.paths import PathChecker
from autograder.judging.runs import Effort, Exact, Finding, GradedRun
from autograder.judging.search.lines import focus_of
from autograder.judging.search.trace import Step
from autograder.judging.student import Student, events_of
from autograder.pieces import Piece
from autograder.problems import Graph, Problem, problem_from_json
from autograder.sandbox.job import Fault, Job
from autograder.shared_mistakes import LEFTOVER_RAISE

_TRACED_EXPANSIONS = 1500  # A first wrong step comes long before this.
_LARGE_GRAPH_SHARE = 0.01  # Of `limits.run_seconds`, for one search of a large graph.


class ExpectedSearch(Expected):
    cost: int | float | None  # None if there is no path.
    expanded: int  # By the reference.
    must: int  # The number of states that every tie-break expands.
    may: int  # The number that some tie-break expands.
    path: list[str]
    sequence: list[str] | None = None  # The order of first expansions, where that is graded.
    recording: str | None = None  # What a right search takes, for `follow_recording`.


class StateSnapshot(NamedTuple):
    """A state as the probe saw it. A value that is not a number is words instead."""

    identity: str
    g: float | str
    h: float | str
    serial: float | str  # Its tiebreak_idx.
    became: str = ""  # Its identity after get_neighbors. See `noting_expansions`.
    is_of_other_form: bool = False


class Event(NamedTuple):
    kind: Literal["expand", "test"]  # Goal tests are seen on the grader's own graphs only.
    state: StateSnapshot
    neighbors: list[StateSnapshot]


class ReturnedPath(msgspec.Struct):
    path: list[str] | None = None
    instead: str = "nothing"  # What was returned, if it was not a list of states.
    bare: bool = False  # It holds positions where states belong.
    none_first: bool = False
    # If its time on a large graph ran out: each state that it had expanded, with its cost.
    unfinished: list[tuple[str, float]] | None = None


@dataclass(frozen=True)
class Search:
    """One of the two functions in search.py."""

    function: str
    counts_steps: bool  # Is a path judged by its steps rather than its cost?
    explain: Callable[["SearchRun"], Finding]  # For any failure of a run.
    with_stand_ins: Callable[["SearchRun"], "SearchRun"]

    @property
    def piece(self) -> Piece:
        return Piece(self.function)

    def __call__(self, student: Student, case: Case, after: Case | None = None) -> "SearchRun":
        """With `after`, the same process solves that case first."""
        return self.with_stand_ins(SearchRun(student, case, self, after=after))


@dataclass(frozen=True)
class SearchRun(GradedRun[ExpectedSearch, ReturnedPath]):
    search: Search

    expects = ExpectedSearch
    returns = ReturnedPath

    def call(self) -> Job:
        # A tiny graph costs next to nothing to trace, and a failure then needs no second run.
        job = self._job(self.case.problem, self.is_tiny, self.after)
        if isinstance(self.problem, Graph) and not self.is_tiny:
            # A right search can be slow here, as with a list for its visited states.
            seconds = self.student.assignment.settings.limits.run_seconds * _LARGE_GRAPH_SHARE
            return replace(job, arguments={**job.arguments, "seconds": seconds})
        return job

    @property
    def is_tiny(self) -> bool:
        return isinstance(self.problem, Graph) and self.problem.is_tiny

    @property
    def effort(self) -> Effort:
        expect = self.expect
        # On a tiny graph no count can be forged, and other tests judge each step.
        least = 0 if self.is_tiny else expect.must
        return Effort(expect.expanded, max(expect.expanded, expect.may), Exact.EQUAL, least)

    @property
    def usual_steps(self) -> int:
        return max(super().usual_steps, self.expect.may)

    def draw(self) -> str:
        return self.problem.draw()

    @cached_property
    def problem(self) -> Problem:
        return problem_from_json(self.case.problem)

    @cached_property
    def paths(self) -> PathChecker:
        lowest: Literal["steps", "cost"] = "steps" if self.search.counts_steps else "cost"
        return PathChecker(self.problem, self.expect.path, lowest)

    @cached_property
    def answer(self) -> ReturnedPath:
        try:
            return super().answer
        except Failure as failure:
            # With steps, the line was reached after real work.
            if is_todo_of(failure, self.search.function) and self.reply.steps:
                reason = f"{self.search.function} raised NotImplementedError."
                raise Failure(
                    reason,
                    self.drawn,
                    *failure.details,
                    mistake=LEFTOVER_RAISE,
                    fault=failure.fault,
                ) from None
            raise

    def diagnose(self) -> Finding:
        return self.search.explain(self)

    def focus(self, sent: Job) -> Focus:
        if self.after:
            return super().focus(sent)
        # On a large problem the steps cost a second run, which only a diagnosis may have paid for.
        known = self.expansions if self.is_tiny or "events" in vars(self) else []
        steps: list[Step] = [(event.state, event.neighbors) for event in known]
        return focus_of(sent, self.reply, steps, self.problem, self.paths, self.search.counts_steps)

    def explain_effort(self) -> Finding:
        return self.diagnose()

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        super().explain_fault(fault, failure)
        if fault.kind not in ("stopped", "malformed") and isinstance(self.problem, Graph):
            self.diagnose().add_to(failure)
        if failure.mistake and isinstance(self.problem, Graph):
            failure.signature = None  # One mistake can raise at several lines.

    @cached_property
    def events(self) -> list[Event]:
        if self.is_tiny:
            return events_of(self.reply, Event)
        if self.reply.fault and self.reply.fault.kind != "stopped":
            return []
        return events_of(self.student.investigate(self.prepare(self.traced_job)), Event)

    @property
    def traced_job(self) -> Job:
        stop_after = min(self.job.stop_after or 0, _TRACED_EXPANSIONS)
        arguments = {**self.job.arguments, "traced": True}
        return replace(self.job, arguments=arguments, stop_after=stop_after)

    @property
    def expansions(self) -> list[Event]:
        return [event for event in self.events if event.kind == "expand"]

    def job_on(self, problem: Problem) -> Job:
        """The same search on another problem, as an experiment."""
        return self._job(problem.to_json(), traced=False, after=None)

    def _job(self, problem: dict[str, Any], traced: bool, after: Case | None) -> Job:
        on_graph = self.problem.state_class is None or problem["kind"] == Graph.kind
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
        scope = "" if on_graph else str(self.problem.state_class)
        return Job(probe, modules, self.search.function, arguments, scope=scope, constructs=scope)


def first_expansions(events: list[Event]) -> list[StateSnapshot]:
    """Each state where it was first expanded, so that stale heap entries make no difference."""
    first: dict[str, StateSnapshot] = {}
    for event in events:
        if event.kind == "expand":
            first.setdefault(event.state.identity, event.state)
    return list(first.values())
