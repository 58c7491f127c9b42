"""A run of a search with stand-ins: for the search, for its path, or for state methods."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from autograder.judging.failure import Failure, show_number
from autograder.judging.runs import Finding
from autograder.judging.search.run import ReturnedPath, SearchRun
from autograder.judging.search.tie_order import SHARED_TIEBREAK
from autograder.judging.student import Student, events_of
from autograder.pieces import Piece
from autograder.probes.stand_ins import SAME_INDEX, Derailed, record_steps
from autograder.problems import Graph, Ladder, Problem
from autograder.sandbox.job import Fault, Job, Reply

_PLAIN_GRAPH = Graph(["S -1-> A -1-> B -1-> G -1-> Y", "B -5-> X"], "S", ["G"], {})
_METHODS = "get_neighbors", "is_goal", "compute_heuristic", "__lt__", "__eq__"


def run_with_stand_ins(run: SearchRun) -> SearchRun:
    """The same run, with whichever stand-ins the test is being tried with."""
    student, piece = run.student, run.search.piece
    replaced = run.problem.state_class is not None and student.has_stand_in(piece)
    mended = student.has_stand_in(piece.path)
    kind = _RecordedRun if replaced else RunWithRightPath if mended else _OwnRun
    return kind(student, run.case, run.search, after=run.after)


def with_state_stand_ins(student: Student, job: Job, problem: Problem) -> Job:
    """The job, with any stand-ins for the methods of the problem's state class."""
    if (name := problem.state_class) is None:
        return job
    pieces = [Piece(f"{name}.{method}") for method in _METHODS]
    if isinstance(problem, Ladder):  # Most of its methods are provided, and two parts use it.
        pieces = [piece for piece in pieces if piece.name not in student.assignment.given]
    return student.with_stand_ins(job, *pieces)


@dataclass(frozen=True)
class _OwnRun(SearchRun):
    """The student's own search, on states that may have stand-ins."""

    @property
    def has_second_opinion(self) -> bool:
        """Graphs and ladders test the search itself, so its stand-in cannot answer for it."""
        return not isinstance(self.problem, Graph | Ladder)

    def prepare(self, job: Job) -> Job:
        return with_state_stand_ins(self.student, job, self.problem)

    @cached_property
    def reply(self) -> Reply:
        reply = super().reply
        # Wrong states can pass by luck with one search and not with another, and a count can be
        # forged. Only the reference's very count shows that the stand-in would pass them too.
        if self.has_second_opinion and reply.steps != self.expect.expanded:
            self.student.doubted.add(self.search.piece)
        return reply


@dataclass(frozen=True)
class RunWithRightPath(_OwnRun):
    """The student's search, judged by where it stopped and not by the path that it then built."""

    @cached_property
    def answer(self) -> ReturnedPath:
        try:
            own: ReturnedPath | None = super().answer
        except Failure:
            own = None
        if own and (own.unfinished or (own.path is not None and not self.paths.fault(own.path))):
            return own
        if self._is_path_at_fault(own):
            return ReturnedPath(self.expect.path)
        is_usable = own and own.path is not None and not self.paths.mend_shape(own.path)
        reached = self._arrivals[-1] if self._arrivals else None
        if self.expect.path and reached and not is_usable and not self.has_arrived:
            # Its path shows only the mistake that is being set aside, so tell of the other.
            measure = "in {} steps" if self.search.counts_steps else "at cost {}"
            yours, best = (measure.format(show_number(n)) for n in (reached, self._least))
            step, mistake = self.diagnose()
            did = f"stopped at a goal that it had reached {yours}. One can be reached {best}."
            raise self.failure(did, step, mistake=mistake)
        return own or super().answer

    def diagnose(self) -> Finding:
        """From what the student's code really returned."""
        return _OwnRun(self.student, self.case, self.search, after=self.after).diagnose()

    def _is_path_at_fault(self, own: ReturnedPath | None) -> bool:
        if self.expect.path and not self.has_arrived:
            return False
        job = replace(self.job_on(_PLAIN_GRAPH), stop_after=self.stop_margin)
        # A search that does not stop at a goal can have come to this one last by chance.
        arrivals = self._arrivals_in(_watching_arrival(job))
        if any(arrivals) and arrivals[-1] is None:
            return False
        if self.expect.path and (own is None or own.path != []):
            return True
        # An answer about there being no path is the search's own, unless it gives it every time.
        usual = self.student.experiment(job, ReturnedPath)
        if len(self.expect.path) == 1:  # Then [] is also what is left of a path that lacks an end.
            return usual is None or usual.path != list("SABG")
        return own is not None and not own.path and own == usual

    @property
    def has_arrived(self) -> bool:
        """Was its last act as a search to test a goal that it had reached in the best way?"""
        if not self._arrivals:  # An earlier call never ended, so this one is judged alone.
            return self.after is not None and replace(self, after=None).has_arrived
        reached = self._arrivals[-1]
        return isinstance(reached, int | float) and math.isclose(reached, self._least)

    @property
    def _least(self) -> float:
        return self.paths.cost(self.expect.path)

    @cached_property
    def _arrivals(self) -> list[float | str | None]:
        return self._arrivals_in(self.prepare(_watching_arrival(self.job)))

    def _arrivals_in(self, job: Job) -> list[float | str | None]:
        """The cost, or for BFS the steps, of each goal that it came to. None where it went on."""
        shape: Any = tuple[float | str, int | None] | None
        notes = events_of(self.student.investigate(job), shape)
        return [note and note[self.search.counts_steps] for note in notes]


def _watching_arrival(job: Job) -> Job:
    names = "function", "problem", "use_heuristic", "after"
    arguments = {name: job.arguments[name] for name in names}
    return replace(job, probe="autograder.probes.search:watch_arrival", arguments=arguments)


@dataclass(frozen=True)
class _RecordedRun(_OwnRun):
    """The student's states, taken in the order in which a right search took the problem's."""

    @property
    def has_second_opinion(self) -> bool:
        return False

    def call(self) -> Job:
        job, expect = super().call(), self.expect
        # BFS is held to a count of steps, but the states add up the costs of their moves.
        is_count = self.search.counts_steps and expect.path
        cost = self.problem.path_cost(expect.path) if is_count else expect.cost
        recording = {"steps": self._steps, "cost": cost, "check_ties": bool(expect.sequence)}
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
            failure.reason = f"A correct search fails with your states: {fault.message}."
            failure.mistake = SHARED_TIEBREAK if fault.message == SAME_INDEX else None
