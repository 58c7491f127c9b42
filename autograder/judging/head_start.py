"""Keeping the sandbox at work while pytest starts, which takes a good share of a grading."""

import inspect
import threading
from collections.abc import Callable, Iterable

from autograder.golden import Golden
from autograder.judging.student import Student
from autograder.rubric import RubricItem
from autograder.sandbox.clock import clock

_MOST_SECONDS = 1  # Slow code is left to the real tests, which share out the time fairly.


class HeadStart:
    """Calls the first tests in a thread, only so that their jobs get their replies.

    It decides nothing. pytest runs the same tests later, and finds those replies waiting.
    """

    def __init__(
        self,
        student: Student,
        tests: Iterable[RubricItem],
        cases_for: Callable[[RubricItem], Golden],
    ) -> None:
        self._student = student
        # A quick test is mostly judging, which would only take turns with pytest's start.
        chosen = [test for test in tests if not test.hidden and not test.quick]
        chosen = [test for test in chosen if test.part == chosen[0].part]  # They share a process.
        self._calls = [(call, cases_for(test)) for test in chosen if (call := _plain_call(test))]
        self._is_over = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def end(self) -> None:
        """Wait for the test that it is in. After this, the caller has the student to itself."""
        self._is_over.set()
        self._thread.join()

    def _run(self) -> None:
        deadline = clock() + _MOST_SECONDS
        for turn, (call, golden) in enumerate(self._calls):
            if self._is_over.is_set():
                return
            self._student.begin_test(deadline, same_process=turn > 0)
            try:
                call(self._student, golden)
            except Exception:  # The real test will meet it again, in a fresh process.
                self._student.forget_replies()
                return


def _plain_call(test: RubricItem) -> Callable[[Student, Golden], None] | None:
    """The test's function, if it is the kit's own and needs nothing of pytest."""
    if not test.part.is_built_in or test.file.parent != test.part.folder.resolve():
        return None
    function = getattr(test.part.import_file(test.file), test.name, None)
    if function is None or list(inspect.signature(function).parameters) != ["student", "golden"]:
        return None
    return function  # type: ignore[no-any-return]
