"""The pytest plugin. Every way of grading goes through it.

`searchlab grade`, `main.py --check` and Gradescope call `run_tests`. When a person runs pytest,
`pytest_command` finds the assignment and the submission. Either way, `Grader` runs the tests.
"""

import inspect
import io
import os
import signal
import sys
import threading
import traceback
import unittest
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any, Protocol

import pytest

from autograder.assignment import Assignment
from autograder.golden import Golden
from autograder.judging.failure import Failure
from autograder.judging.outcome import Outcome, combine, with_score
from autograder.judging.rubric_lines import as_test
from autograder.judging.scoring import Scoring
from autograder.judging.stand_ins import Experiments
from autograder.judging.student import NoStandIn, OutOfTime, Student
from autograder.judging.time_shares import TimeShares
from autograder.judging.verdicts import explain
from autograder.part import BUILT_IN_PARTS, RULES_FILE, load_part
from autograder.pieces import Piece
from autograder.report import text
from autograder.rubric import RubricItem
from autograder.sandbox.clock import clock, put_alarm_on_clock

_GRADER = "searchlab-grader"
_TEST = pytest.StashKey[RubricItem]()
_BACKSTOP_SECONDS = 20  # How long after the sandbox's own deadline pytest-timeout steps in.
# No test can use these when it is graded, and they would take a good share of a run.
_UNUSED_PLUGINS = (  # fmt: skip
    "cacheprovider doctest faulthandler junitxml legacypath logging pastebin setuponly "
    "setupplan stepwise terminalprogress threadexception unraisableexception warnings"
)


@pytest.fixture(scope="session")
def student(pytestconfig: pytest.Config) -> Student:
    """The submission. Its code runs in a child process, never in pytest's."""
    return _grader(pytestconfig).student


@pytest.fixture
def golden(request: pytest.FixtureRequest) -> Golden:
    """The cases of the test's own part: the hidden ones only for a hidden test."""
    return _grader(request.config).grading.cases_for(request.node.stash[_TEST])


@pytest.fixture
def set_score() -> None:
    """`@partial_credit` passes the real one. This lets a test name it without a default."""


@pytest.fixture
def set_leaderboard_value() -> None:
    """`@leaderboard` passes the real one. This lets a test name it without a default."""


def rubric_item(item: pytest.Item) -> RubricItem | None:
    """The line of the rubric that `Grader.arrange` has found for it."""
    return item.stash.get(_TEST, None)


def _grader(config: pytest.Config) -> "Grader":
    grader = config.pluginmanager.get_plugin(_GRADER)
    if not isinstance(grader, Grader):
        pytest.fail("Only a test in the folder of a part can be graded.", pytrace=False)
    return grader


class GradingUnderWay(Protocol):
    """What `Grader` uses of a `grading.Grading`, which starts it and so cannot be imported here."""

    assignment: Assignment
    tests: Sequence[RubricItem]
    outcomes: dict[str, Outcome]
    started: float

    @property
    def scoring(self) -> Scoring: ...

    def waiting(self) -> list[RubricItem]: ...

    def cases_for(self, test: RubricItem) -> Golden: ...

    def end_child(self) -> None: ...

    def add_lines(self, test: RubricItem, outcome: Outcome, deadline: float) -> None: ...


class Grader:
    """Orders and runs the tests of one submission, and records how each ended."""

    __name__ = _GRADER

    def __init__(
        self,
        grading: GradingUnderWay,
        student: Student,
        after_each: Callable[[RubricItem], None] = lambda test: None,
    ) -> None:
        self.grading, self.student, self._after_each = grading, student, after_each
        self._cases_left: Counter[str] = Counter()
        self._outcomes: dict[str, list[Outcome]] = defaultdict(list)  # Of each case, by test.
        self._phases: list[Outcome] = []  # Of the case that is running.
        self._experiments = Experiments(grading.tests, grading.outcomes)
        self._deadline = 0.0
        # Until a test fails, a part's visible tests share a process, and so do its hidden ones.
        self._all_have_passed = True
        self._last_group: tuple[str, bool] | None = None
        self._shares_process = False  # Does the running test have the process of an earlier one?

    def arrange(self, items: list[pytest.Item]) -> list[pytest.Item]:
        """Those that are still to be graded, in their turn."""
        tests = {(test.file, test.name): test for test in self.grading.waiting()}
        for item in items:
            classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
            name = ".".join([*classes, getattr(item, "originalname", item.name)])
            if test := tests.get((item.path.resolve(), name)):
                item.stash[_TEST] = test
                item.extra_keyword_matches.add(test.id)
        # No hidden problem is in any process until the last visible test is over.
        turns = {
            test.id: (test.hidden, not test.quick, at) for at, test in enumerate(tests.values())
        }
        graded = [item for item in items if _TEST in item.stash]
        return sorted(graded, key=lambda item: turns[item.stash[_TEST].id])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        cases = [item.stash[_TEST] for item in session.items if _TEST in item.stash]
        self._cases_left.update(test.id for test in cases)
        self._experiments.selected = {*self._cases_left, *self.grading.outcomes}
        self._shares = TimeShares(cases, self._seconds_left())

    def _seconds_left(self) -> float:
        seconds = self.grading.assignment.settings.limits.run_seconds
        return self.grading.started + seconds - clock()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        if (test := item.stash.get(_TEST, None)) is None:
            return (yield)
        began, allowance = clock(), self._shares.allowance(test, self._seconds_left())
        self._deadline, explaining = began + allowance, self._shares.explaining
        group = test.part.id, test.hidden
        self._shares_process = self._all_have_passed and group == self._last_group
        self._last_group = group
        self._begin_attempt(test, (), self._shares_process)
        self._phases = []
        with self.student.time_limit(_take_over_timeout(item, allowance + max(explaining, 0))):
            result = yield
        explained = explaining - self._shares.explaining
        self._shares.charge(test, clock() - began - explained, allowance)
        self._outcomes[test.id].append(combine(self._phases, of_one_case=True))
        self._cases_left[test.id] -= 1
        if self._cases_left[test.id] <= 0:
            self.grading.outcomes[test.id] = combine(self._outcomes[test.id])
            self._after_each(test)
        return result

    @pytest.hookimpl(wrapper=True, optionalhook=True)
    def pytest_timeout_set_timer(self, item: pytest.Item) -> Generator[None, object, object]:
        is_set = yield
        if _TEST in item.stash:
            put_alarm_on_clock()
        return is_set

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """The methods of a unittest.TestCase cannot ask for fixtures, so they get attributes."""
        if _TEST in item.stash and (instance := getattr(item, "instance", None)) is not None:
            instance.student = self.student
            instance.golden = self.grading.cases_for(item.stash[_TEST])

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        test = item.stash.get(_TEST, None)
        if test and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            # pytest would take time to describe every frame, though a failure shows none.
            call.excinfo.traceback = call.excinfo.traceback[-1:]
        report = yield
        if test is None or (report.passed and call.when != "call"):
            return report
        outcome = self._judge(item, test, call.excinfo and call.excinfo.value, report.skipped)
        if call.when == "call":
            outcome = self._with_stand_ins(item, test, self._on_its_own(item, test, outcome))
        self._all_have_passed &= outcome.status in ("passed", "skipped")
        if not self._all_have_passed:
            self.grading.end_child()  # The next one is made ready while pytest moves on.
        began = clock()
        self.grading.add_lines(test, outcome, began + self._shares.explaining / 2)
        self._shares.explaining -= clock() - began
        self._phases.append(outcome)
        is_awarded = test.id in self.grading.scoring.awarded and outcome.status != "skipped"
        if is_awarded or outcome.status == "passed":
            report.outcome, report.longrepr = "passed", None
        elif outcome.status != "skipped":
            report.outcome, report.longrepr = "failed", text.printable(explain(test, outcome))
        return report

    def _on_its_own(self, item: pytest.Item, test: RubricItem, outcome: Outcome) -> Outcome:
        """Run a failed test again in a fresh process, if an earlier test had used its own."""
        # After a fault, the sandbox has done that already where it could make a difference.
        if not self._shares_process or outcome.failure is None or outcome.failure.fault:
            return outcome
        self._all_have_passed = False
        self.student.forget_replies()
        self._begin_attempt(test, ())
        return self._rerun(item, test)

    def _with_stand_ins(self, item: pytest.Item, test: RubricItem, submitted: Outcome) -> Outcome:
        """Score the test, and only then explain how it went."""

        def to_score(stand_ins: Collection[Piece]) -> Outcome:
            self._begin_attempt(test, stand_ins)
            return self._rerun(item, test)

        def to_explain(stand_ins: Collection[Piece]) -> Outcome:
            began = clock()
            self.student.begin_test(began + self._shares.explaining / 2, stand_ins)
            outcome = self._rerun(item, test)
            self._shares.explaining -= clock() - began
            return outcome

        ended = self.grading.outcomes
        lost = [t for t in self.grading.tests if t.id in ended and ended[t.id].is_loss]
        outcome = self.grading.scoring.judge(test, submitted, to_score, {t.part.id for t in lost})
        return self._experiments.examine(test, outcome, to_explain)

    def _begin_attempt(
        self, test: RubricItem, stand_ins: Collection[Piece], same_process: bool = False
    ) -> None:
        self.student.begin_test(self._deadline, stand_ins, same_process)
        # Code from another part may be slow, and must leave the time to try its stand-in.
        forgiven = self.grading.scoring.forgiven(test)
        borrowed = [p for p in forgiven if p.name in test.part.needs and p not in stand_ins]
        self.student.hurry_if_used(borrowed, (clock() + self._deadline) / 2)

    def _rerun(self, item: pytest.Item, test: RubricItem) -> Outcome:
        try:
            if isinstance(instance := getattr(item, "instance", None), unittest.TestCase):
                # pytest's way of running one keeps its errors for the report, which is made.
                case = type(instance)(item.name)
                vars(case).update(student=self.student, golden=self.grading.cases_for(test))
                case.debug()
            else:
                item.runtest()
        except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
            skipped = isinstance(error, pytest.skip.Exception | unittest.SkipTest)
            return self._judge(item, test, error, skipped)
        return self._judge(item, test, None, skipped=False)

    def _judge(
        self, item: pytest.Item, test: RubricItem, error: BaseException | None, skipped: bool
    ) -> Outcome:
        student = self.student
        score, entry = _take(item, "__score__"), _take(item, "__leaderboard_value__")
        if skipped:
            return Outcome("skipped", remarks=[str(error or "")])
        if isinstance(error, OutOfTime | NoStandIn):
            return Outcome("not_run")
        attempt = Outcome(
            "grader_error",
            remarks=student.remarks,
            printed=student.printed,
            job=student.last_job,
            flags=student.flags,
            ran_out_of_time=student.ran_out_of_time,
            uses=tuple(student.pieces_used),
            doubted=tuple(student.doubted),
            replaceable=tuple(p for p in student.pieces_used if p in student.replaceable),
        )
        try:
            failure = _as_failure(error) if error else None
            if failure and (case := getattr(item, "callspec", None)):
                failure.details.append(f"Parameters: {case.id}")
            if failure:
                student.give_focus(failure)
            status: Any = "failed" if failure else "passed"
            outcome = replace(attempt, status=status, failure=failure)
            return with_score(test, outcome, score, entry)
        except BaseException as fault:
            details = "".join(traceback.format_exception(fault, limit=-8))
            print(f"The grader failed on {test.id}:\n{details}", file=sys.stderr)
            return Outcome("grader_error", uses=attempt.uses, replaceable=attempt.replaceable)


def _take_over_timeout(item: pytest.Item, allowance: float) -> float | None:
    """Make pytest-timeout a backstop for the grader. Returns the test's own timeout, if any.

    The sandbox enforces that one: it can stop the student's code, and fail only this test.
    """
    own = item.get_closest_marker("timeout")
    # Without signals, pytest-timeout could only end the whole run. A timeout of 0 switches it off.
    if hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread():
        backstop = pytest.mark.timeout(max(allowance, 0) + _BACKSTOP_SECONDS, method="signal")
    else:
        backstop = pytest.mark.timeout(0)
    item.add_marker(backstop, append=False)
    seconds = own and (own.args[0] if own.args else own.kwargs.get("timeout"))
    return float(seconds or 0) or None


def _as_failure(error: BaseException) -> Failure:
    """Raises the error again unless a test made it on purpose: all else is the grader's fault."""
    if isinstance(error, Failure):
        return error
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = [frame.f_globals.get("__name__", "") for frame in frames]
    is_grader = "pytest_timeout" in modules[-3:]
    is_grader |= modules[-1].startswith("autograder.") and ".parts." not in modules[-1]
    is_grader |= modules[-1].endswith(".rules")  # A course's rules hold no check of a student.
    if is_grader or not isinstance(error, AssertionError | pytest.fail.Exception):
        raise error
    line = traceback.extract_tb(error.__traceback__)[-1].line
    reason, *details = (str(error).strip() or f"This check failed: {line}").splitlines()
    return Failure(reason, *details)


def _take(item: pytest.Item, label: str) -> Any:
    """gradescope-utils leaves a value on its own wrapper, where the next case would find it."""
    function, value = getattr(item, "function", None), None
    while inspect.isfunction(function):
        value = vars(function).pop(label, value)
        function = getattr(function, "__wrapped__", None)
    return value


def run_tests(grader: Grader) -> None:
    """Run pytest in this process, silently, and deaf to any configuration around it."""
    files = list(dict.fromkeys(test.file for test in grader.grading.waiting()))
    parts = {test.part.id: test.part for test in grader.grading.waiting()}.values()
    root = grader.grading.assignment.root
    conftests = [
        part.import_file(path)
        for part in parts
        for path in [*part.folder.glob("conftest.py"), *part.additions(root)]
        if path.name == "conftest.py"
    ]

    class Collector:
        def pytest_collection(self, session: pytest.Session) -> bool:
            """Go straight to the parts' files, which is quicker than a walk through the folders."""
            modules: list[pytest.Collector] = []
            for file in files:
                modules.append(RubricFile.from_parent(session, path=file, nodeid=str(file)))
                if file.name != RULES_FILE:
                    modules.append(pytest.Module.from_parent(session, path=file, nodeid=str(file)))
            session.items = grader.arrange([item for node in modules for item in _items_in(node)])
            session.testscollected = len(session.items)
            return True

    arguments = [
        *(str(BUILT_IN_PARTS), "-c", os.devnull, f"--rootdir={BUILT_IN_PARTS}", "--noconftest"),
        *("--disable-plugin-autoload", "--import-mode=importlib", "--assert=plain", "-s"),
        *("-qq", "--tb=no", "--no-summary", "-ppytest_timeout"),
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
    ]
    for name in "PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_TIMEOUT":
        os.environ.pop(name, None)
    with redirect_stdout(io.StringIO()) as printed:
        status = pytest.main(arguments, [sys.modules[__name__], grader, Collector(), *conftests])
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise RuntimeError(f"pytest could not run the tests: {status!r}\n{printed.getvalue()}")


class RubricFile(pytest.File):
    """The tests that a search part's rubric makes of the kit's checks, under its main file."""

    def collect(self) -> Iterator[pytest.Item]:
        if self.path.name not in (RULES_FILE, f"test_{self.path.parent.name}.py"):
            return
        part = load_part(self.path.parent)
        if self.path.resolve() == part.main_file:
            for line in part.tests:
                yield pytest.Function.from_parent(self, name=line.name, callobj=as_test(line))


def _items_in(node: pytest.Item | pytest.Collector) -> Iterator[pytest.Item]:
    if isinstance(node, pytest.Item):
        yield node
    else:
        for child in node.collect():
            yield from _items_in(child)
