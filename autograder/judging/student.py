"""The `student` fixture: a submission, as the tests see it."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from autograder.assignment import Assignment
from autograder.judging.failure import Failure
from autograder.judging.faults import failure_for
from autograder.sandbox.job import Fault, Job, Reply

Shape = TypeVar("Shape")


class OutOfTime(Exception):
    """The run's time was up before this test could finish its jobs."""


class Student:
    def __init__(
        self,
        assignment: Assignment,
        run: Callable[[Job, float, bool], Reply],  # As `Sandbox.run`.
        upload_problems: dict[str, str],
    ) -> None:
        self.assignment = assignment
        self._run, self._upload_problems = run, upload_problems
        self._replies: dict[bytes, Reply] = {}
        self.begin_test(deadline=0)

    def begin_test(self, deadline: float) -> None:
        """Forget the last test, so that nothing of one test shows in the report of another."""
        self._deadline = deadline
        self._has_run_a_job = False
        self.last_job: Job | None = None  # What --debug runs again.
        self.printed = ""
        self.remarks: list[str] = []  # Lines to show even if the test passes.

    def ask(self, job: Job) -> Reply:
        """Run a job in this test's process; two tests that need the same job share its reply."""
        reply = self.investigate(job)
        self.last_job, self.printed = job, reply.printed or self.printed
        return reply

    def investigate(self, job: Job) -> Reply:
        """Like `ask`, for a job that only helps to explain a failure."""
        key = msgspec.json.encode(job)
        if key not in self._replies:
            if time.monotonic() >= self._deadline:
                if self.last_job is not None:
                    return Reply(fault=Fault("deadline"))
                raise OutOfTime
            self._replies[key] = self._run(job, self._deadline, self._has_run_a_job)
            self._has_run_a_job = True
        return self._replies[key]

    def answer(self, job: Job, shape: type[Shape], *context: str) -> Shape:
        """The job's value, checked to have this shape. A fault fails the test."""
        return self.read(job, self.ask(job), shape, *context)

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
