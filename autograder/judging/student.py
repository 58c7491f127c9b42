"""The `student` fixture: a submission, as the tests see it."""

import math
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import msgspec

from autograder.assignment import Assignment
from autograder.judging.failure import Failure
from autograder.judging.faults import failure_for
from autograder.judging.lines.choosing import Focus, last_calls
from autograder.pieces import Piece
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Fault, Job, Reply

Shape = TypeVar("Shape")
PLAIN = "autograder.probes.plain"
STAND_INS = "autograder.probes.stand_ins"
BATTERY = "autograder.probes.battery"
MANHATTAN = Piece("manhattan")


class OutOfTime(Exception):
    """The run's time was up before this test could finish its jobs."""


class NoStandIn(Exception):
    """The golden file lacks the recording that a stand-in needs."""


class Student:
    """Runs a test's jobs on the submission, with any stand-ins that it is being tried with."""

    def __init__(
        self,
        assignment: Assignment,
        run: Callable[[Job, float, bool], Reply],  # As `Sandbox.run`.
        upload_problems: dict[str, str],
    ) -> None:
        self.assignment = assignment
        self._run, self._upload_problems = run, upload_problems
        self._replies: dict[bytes, Reply] = {}
        self._too_few_seconds: dict[bytes, float] = {}  # What each job had that ran out of time.
        self.findings: dict[str, Any] = {}  # What one test worked out, and others need too.
        self._time_limit: float | None = None
        self.begin_test(deadline=0)

    def begin_test(
        self, deadline: float, stand_ins: Collection[Piece] = (), same_process: bool = False
    ) -> None:
        """Forget the last test, so that nothing of one test shows in the report of another.

        With `same_process`, its jobs may run in the process that did the last test's.
        """
        self._deadline, self._stand_ins = deadline, stand_ins
        self._earlier_deadlines: dict[Piece, float] = {}
        self._may_reuse_process = same_process
        self._own_jobs: list[bytes] = []  # The keys of the replies that this test has added.
        self._seconds_used = 0.0  # Of the test's own time limit.
        self.last_job: Job | None = None  # What --debug runs again.
        # Where in that job to look for the lines of a failure that does not say so itself.
        self.aim: Callable[[Job], Focus] | None = None
        self.printed = ""
        self.remarks: list[str] = []  # Lines to show even if the test passes.
        self.flags: list[str] = []  # Lines for the staff alone: something for a person to look at.
        self.pieces_used: list[Piece] = []  # Those that have a stand-in.
        self.doubted: set[Piece] = set()  # Those that did not do just what a right one does.
        self.replaceable: set[Piece] = set()  # Those that `with_stand_ins` can put in place.
        self.ran_out_of_time = False  # The run's time, in a job whose answer the test needed.

    @contextmanager
    def time_limit(self, seconds: float | None) -> Iterator[None]:
        """A test's own limit on the time that its jobs take together, each time that it is run."""
        self._time_limit = seconds
        try:
            yield
        finally:
            self._time_limit = None

    def hurry_if_used(self, pieces: Collection[Piece], deadline: float) -> None:
        """Should this test come to use one of these pieces, it has only until then."""
        self._earlier_deadlines = dict.fromkeys(pieces, deadline)

    def has_stand_in(self, piece: Piece) -> bool:
        """Note that the test uses this piece, and say whether a stand-in must take its place."""
        self._deadline = self._earlier_deadlines.get(piece, self._deadline)
        if piece not in self.pieces_used:
            self.pieces_used.append(piece)
        return piece in self._stand_ins

    def with_stand_ins(self, job: Job, *pieces: Piece) -> Job:
        """The job, with stand-ins for those of these pieces of state.py that must have one."""
        self.replaceable.update(pieces)
        if not (replaced := [piece.name for piece in pieces if self.has_stand_in(piece)]):
            return job
        arguments = {"pieces": replaced, "probe": job.probe, "arguments": job.arguments}
        probe, scope = f"{STAND_INS}:with_stand_ins", " ".join([job.scope, *replaced])
        return replace(job, probe=probe, arguments=arguments, scope=scope)

    @property
    def is_out_of_time(self) -> bool:
        return clock() >= self._deadline

    def ask(self, job: Job) -> Reply:
        """Run a job in this test's process; two tests that need the same job share its reply."""
        reply = self.investigate(job)
        self.last_job, self.printed = job, reply.printed or self.printed
        self.aim = Focus
        if reply.fault and reply.fault.kind == "deadline" and self._time_limit is None:
            self.ran_out_of_time = True
        return reply

    def as_sent(self, job: Job) -> Job:
        """With the one stand-in that any class of state.py may need."""
        return self.with_stand_ins(job, MANHATTAN) if "state" in job.modules else job

    def show_lines_of(self, job: Job | None, calls: int = 1) -> None:
        """A failure that follows shows the last calls that this job's probe makes, or no lines.

        The job runs only if the lines are wanted. Use it for a smaller job than the one asked.
        """
        sent = job and self.as_sent(job)
        self.aim = (lambda _: Focus(sent, last_calls(calls))) if sent else None

    def give_focus(self, failure: Failure) -> None:
        """A failure is about the last job that was asked, unless it says otherwise."""
        if failure.focus is None and self.last_job and self.aim:
            failure.focus = partial(self.aim, self.as_sent(self.last_job))

    def investigate(self, job: Job) -> Reply:
        """Like `ask`, for a job that only helps to explain a failure."""
        job = self.as_sent(job)
        if self._time_limit is not None and not self.is_out_of_time:
            return self._run_within(self._time_limit, job)
        key, seconds = msgspec.json.encode(job), self._deadline - clock()
        if key not in self._replies or seconds > 2 * self._too_few_seconds.get(key, math.inf):
            if self.is_out_of_time:
                if self.last_job is not None:
                    return Reply(fault=Fault("deadline"))
                raise OutOfTime
            reply = self._replies[key] = self._run(job, self._deadline, self._may_reuse_process)
            ran_out = reply.fault and reply.fault.kind == "deadline"
            self._too_few_seconds[key] = seconds if ran_out else math.inf
            self._may_reuse_process = True
            self._own_jobs.append(key)
        return self._replies[key]

    def forget_replies(self) -> None:
        """Drop what this test has learnt, so that to run it again runs its jobs again."""
        for key in self._own_jobs:
            self._replies.pop(key, None)

    def _run_within(self, limit: float, job: Job) -> Reply:
        """Its time is being tested, so no reply is shared with another test."""
        began = clock()
        due = began + limit - self._seconds_used
        reply = self._run(job, min(due, self._deadline), self._may_reuse_process)
        self._may_reuse_process = True
        self._seconds_used += clock() - began
        if reply.fault and reply.fault.kind == "deadline" and due < self._deadline:
            return replace(reply, fault=replace(reply.fault, message=f"{limit:g} s"))
        return reply

    def call(self, module: str, function: str, *arguments: Any) -> Any:
        """What the student's function returns for these plain arguments, with tuples as lists."""
        asked = {"module": module, "function": function, "arguments": repr(arguments)}
        shown = f"Call: {function}({', '.join(map(repr, arguments))})"
        return self.answer(Job(f"{PLAIN}:call", (module,), function, asked), object, shown)

    def answer(self, job: Job, shape: type[Shape], *context: str) -> Shape:
        """The job's value, checked to have this shape. A fault fails the test."""
        return self.read(job, self.ask(job), shape, *context)

    def experiment(self, job: Job, shape: type[Shape]) -> Shape | None:
        """Like `answer`, for a job that only helps to explain a failure. A fault gives None."""
        try:
            return self.read(job, self.investigate(job), shape)
        except Failure:
            return None

    def read(self, job: Job, reply: Reply, shape: type[Shape], *context: str) -> Shape:
        """`context` says what was being asked, and is shown with a fault."""
        if reply.fault is not None:
            raise self.failure(job, reply.fault, *context)
        try:
            return msgspec.convert(reply.value, shape)
        except msgspec.ValidationError as error:
            raise self.failure(job, Fault("malformed"), *context) from error

    def failure(self, job: Job, fault: Fault, *context: str) -> Failure:
        return failure_for(job, fault, context, self.assignment.settings, self._upload_problems)


def events_of(reply: Reply, shape: type[Shape]) -> list[Shape]:
    """What the probe noted, up to the first event that does not have this shape."""
    events: list[Any] = []
    for event in reply.events:
        try:
            events.append(msgspec.convert(event, shape))
        except msgspec.ValidationError:
            break
    return events
