"""Running the parts' test modules with pytest, and collecting how each test ended."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pytest
import pytest_timeout  # type: ignore[import-untyped]
from _pytest._io import TerminalWriter

from autograder.golden import Golden
from autograder.judging.failure import Failure
from autograder.judging.student import OutOfTime, Student
from autograder.judging.verdicts import Outcome
from autograder.results import Status
from autograder.rubric import RubricItem

_CONFIGURATION = Path(__file__).parent / "parts" / "pytest.ini"
# Grading needs none of these, and loading them would take a good share of a run.
_UNUSED_PLUGINS = (  # fmt: skip
    "assertion cacheprovider capture debugging doctest faulthandler freeze_support junitxml "
    "legacypath logging monkeypatch pastebin recwarn setuponly setupplan skipping stepwise "
    "subtests terminal terminalprogress threadexception tmpdir unittest unraisableexception "
    "warnings"
)
_VISIBLE_SHARE = 0.85  # Of the run's time, so that slow visible tests leave the hidden ones some.
_BACKSTOP_SECONDS = 20  # How long after the sandbox's own deadline pytest-timeout steps in.


class Grader:
    """The pytest plugin: it supplies the two fixtures, and orders and records the tests."""

    _line: RubricItem  # Of the test that is running.

    def __init__(
        self,
        lines: Sequence[RubricItem],
        student: Student,
        golden: Mapping[tuple[str, bool], Golden],
        started: float,
        on_outcome: Callable[[RubricItem, Outcome], None],
    ) -> None:
        self._lines = {line.id: line for line in lines}
        self._student, self._golden = student, golden
        self._started, self._on_outcome = started, on_outcome

    def run(self) -> None:
        arguments = [
            str(_CONFIGURATION.parent),
            *("-c", str(_CONFIGURATION), "--noconftest", "--import-mode=importlib"),
            "--disable-plugin-autoload",
            *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
        ]
        for name in "PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_TIMEOUT":
            os.environ.pop(name, None)
        status = pytest.main(arguments, plugins=[pytest_timeout, self])
        if status == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
        if status != pytest.ExitCode.OK:
            raise RuntimeError(f"pytest could not run the tests: {status!r}")

    def pytest_configure(self, config: pytest.Config) -> None:
        # pytest-timeout asks for this when it strikes, and the plugin that has it is switched off.
        config.get_terminal_writer = lambda: TerminalWriter(sys.stderr)  # type: ignore[method-assign]

    @pytest.fixture(scope="session")
    def student(self) -> Student:
        return self._student

    @pytest.fixture
    def golden(self) -> Golden:
        """The cases of the test's own part: the hidden ones only for a hidden test."""
        return self._golden[self._line.part.id, self._line.hidden]

    def pytest_collection(self, session: pytest.Session) -> bool:
        """Go straight to the parts' modules, which is quicker than a walk through the folders."""

        # No hidden problem is in any process until the last visible test is over.
        def turn(item: pytest.Item) -> tuple[bool, bool]:
            line = self._lines[_number(item)]
            return line.hidden, not line.quick

        parts = dict.fromkeys(line.part for line in self._lines.values())
        paths = [part.folder / f"test_{part.id}.py" for part in parts]
        modules = [pytest.Module.from_parent(session, path=path) for path in paths]
        items = [item for module in modules for item in session.genitems(module)]
        session.items = sorted((item for item in items if _number(item) in self._lines), key=turn)
        session.testscollected = len(session.items)
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._line = self._lines[_number(item)]
        share = 1 if self._line.hidden else _VISIBLE_SHARE
        deadline = self._started + share * self._student.assignment.settings.limits.run_seconds
        self._student.begin_test(deadline)
        # Without signals, pytest-timeout could only end the whole run.
        if hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread():
            seconds = max(deadline - time.monotonic(), 0) + _BACKSTOP_SECONDS
            item.add_marker(pytest.mark.timeout(seconds, method="signal"))
        return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        line, student, failure = self._line, self._student, None
        status: Status = "passed"
        try:
            yield
        except Failure as raised:
            status, failure = "failed", raised
        except OutOfTime:
            status = "not_run"
        except (Exception, pytest.fail.Exception):
            status = "grader_error"
            print(f"The grader failed on {line.id}:\n{traceback.format_exc()}", file=sys.stderr)
        self._on_outcome(
            line, Outcome(status, failure, student.remarks, student.printed, student.last_job)
        )


def _number(item: Any) -> str:
    return str(item.function.__number__)
