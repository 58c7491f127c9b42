"""A run of a search with stand-ins: for the search, the shape of its path, or state methods."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from autograder.golden import Case
from autograder.judging.failure import Failure
from autograder.judging.runs import Finding
from autograder.judging.search.run import ReturnedPath, Search, SearchRun
from autograder.judging.search.tie_order import SHARED_TIEBREAK
from autograder.judging.student import NoStandIn, Student, events_of
from autograder.probes.stand_ins import SAME_INDEX, Derailed, record_steps
from autograder.problems import Graph, Ladder
from autograder.sandbox.job import Fault, Job

_CORRIDOR = Graph(["S -1-> A -1-> B -1-> G"], "S", ["G"], {})
_METHODS = "get_neighbors", "is_goal", "compute_heuristic", "__lt__", "__eq__"


def run_with_stand_ins(run: SearchRun) -> SearchRun:
    """The same run, with whichever stand-ins the test is being tried with."""
    student, function = run.student, run.search.function
    student.is_attempted[function] = partial(_reaches_goal_of_corridor, student, run.search)
    replaced = run.problem.state_class is not None and student.has_stand_in(function)
    mended = student.has_stand_in(f"path of {function}")
    kind = _RecordedRun if replaced else _MendedRun if mended else _OwnRun
    return kind(student, run.case, run.search, after=run.after)


def _reaches_goal_of_corridor(student: Student, search: Search) -> bool:
    job = SearchRun(student, Case("a corridor", _CORRIDOR.to_json(), {}), search).call()
    reply = student.investigate(replace(job, stop_after=SearchRun.stop_margin))
    expansions = events_of(reply, tuple[str, Any, list[tuple[Any, ...]]])
    return any(near[:1] == ("G",) for _, _, neighbors in expansions for near in neighbors)


@dataclass(frozen=True)
class _OwnRun(SearchRun):
    def prepare(self, job: Job) -> Job:
        if (name := self.problem.state_class) is None:
            return job
        # A ladder's other methods are provided.
        methods = ["__lt__"] if isinstance(self.problem, Ladder) else _METHODS
        return self.student.with_stand_ins(job, *(f"{name}.{method}" for method in methods))


@dataclass(frozen=True)
class _MendedRun(_OwnRun):
    @cached_property
    def answer(self) -> ReturnedPath:
        answer = super().answer
        repair = self.paths.mend_shape(answer.path)
        return ReturnedPath(list(repair.path)) if repair else answer


@dataclass(frozen=True)
class _RecordedRun(_OwnRun):
    def call(self) -> Job:
        job, expect = super().call(), self.expect
        if expect.cost is None or (expect.recording is None and expect.sequence is not None):
            raise NoStandIn
        recording = {"steps": self._steps, "cost": expect.cost, "check_ties": bool(expect.sequence)}
        recording["is_whole"] = expect.recording is not None
        arguments = {**job.arguments, "recording": recording}
        return replace(job, modules=("state",), subject="A right search", arguments=arguments)

    @cached_property
    def _steps(self) -> str:
        """Where a case has no recording, as with BFS, the best path has to do."""
        return self.expect.recording or record_steps(list(enumerate(self.expect.path[1:])))

    @property
    def work(self) -> int:
        """The recording itself counts as the reference's work."""
        return self.reply.steps - len(self._steps.split()) + self.expect.expanded

    def diagnose(self) -> Finding:
        return Finding()

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        if fault.name == Derailed.__name__:
            failure.reason = f"Your states would lead a right search astray: {fault.message}."
            failure.mistake = SHARED_TIEBREAK if fault.message == SAME_INDEX else None
