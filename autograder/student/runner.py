"""The one runner behind main.py: it calls the student's code, and tells how that ended.

A problem type describes each call as a `Task` and hands its tasks to `solve`. Errors, progress,
the shared flags, text, JSON and the exit status are dealt with here.
"""

import importlib
import json
import sys
import textwrap
import time
from abc import ABC, abstractmethod
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from typing import Any, TypeVar

from autograder.errors import KitError, quit_debugger
from autograder.sandbox.meter import MissingName
from autograder.student.failures import explain, todo_in

Item = TypeVar("Item")

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
VIEW_FLAGS = "human", "compare", "replay", "show_maze_vis", "save_maze"
_CLASHES = {
    "human": ("compare", "replay", "json"),
    "compare": ("replay", "show_maze_vis", "save_maze"),
}
_FINE = "solved", "stopped", "none_found"
_QUIET_SECONDS = 2
_STUCK_SECONDS = 1


class WrongAnswer(Exception):
    """The student's code returned something that is no solution. The message says why."""


class NoSolution(Exception):
    """The problem has no solution. The message says why."""


class _LimitReached(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class Progress:
    """A probe's `Meter` in this process. It counts steps, and shows the count if they take long."""

    def __init__(self, task: "Task", quiet: bool) -> None:
        self._task, self.steps, self._line_open = task, 0, False
        self.notes: list[Any] | None = None  # Kept only for a run that is to be shown.
        self.began = self._last_step = time.perf_counter()
        self._next_report = float("inf") if quiet else self.began + _QUIET_SECONDS

    def step(self) -> None:
        if self.steps == self._task.limit:
            raise _LimitReached
        self.steps += 1
        now = self._last_step = time.perf_counter()
        if now > self._next_report:
            self._line_open = sys.stderr.isatty()
            self._next_report = now + (0.2 if self._line_open else 5)
            news = f"Searching: {self._task.effort(self.steps)} in {now - self.began:.0f} s"
            end = "\r" if self._line_open else "\n"
            print(f"{news} (Ctrl-C stops it)", end=end, file=sys.stderr, flush=True)

    def pulse(self) -> None:
        """No deadline is kept here."""

    def note(self, event: Any) -> None:
        if self.notes is not None:
            self.notes.append(event)

    @property
    def is_stuck(self) -> bool:
        return time.perf_counter() - self._last_step > _STUCK_SECONDS

    def erase(self) -> None:
        if self._line_open:
            print("\r" + " " * 78, end="\r", file=sys.stderr, flush=True)


@dataclass
class Result:
    task: "Task"
    status: str = "solved"  # docs/main.md lists the others. Solved means legal, not best.
    message: str = ""  # What went wrong.
    found: str = ""  # Such as "5 moves".
    drawing: str = ""
    facts: dict[str, Any] = field(default_factory=dict)  # The problem type's own JSON keys.
    steps: int = 0
    seconds: float = 0

    @property
    def summary(self) -> str:
        """Such as "5 moves, 36 states expanded, 0.004 s"."""
        figures = self.found, self.task.effort(self.steps), f"{self.seconds:.3f} s"
        return ", ".join(filter(None, figures))


class Task(ABC):
    """One call of the student's code on one problem."""

    name: str  # Of the problem.
    algorithm: str
    modules: tuple[str, ...]  # The student's files that it needs, without ".py".
    facts: Mapping[str, Any] = {}  # Its own JSON keys, as they are until `check` fills them in.
    steps_key = "expanded"  # The JSON key for the count of steps.
    limit: int | None = None  # The call is stopped after this many steps.

    @abstractmethod
    def call(self, progress: Progress) -> Any:
        """Call the student's code, with a `progress.step()` for each unit of its work."""

    @abstractmethod
    def check(self, answer: Any, result: Result) -> None:
        """Fill in the result's `found`, `drawing` and `facts`. May raise WrongAnswer."""

    @property
    def title(self) -> str:
        return self.algorithm

    def effort(self, steps: int) -> str:
        return f"{count_of(steps, 'state')} expanded"

    def watching(self, progress: Progress) -> AbstractContextManager[None]:
        """The student's files are imported, and `call` is made, inside this."""
        return nullcontext()

    def record(self, result: Result) -> dict[str, Any]:
        """The line of JSON."""
        head = {"format": 1, "problem": self.name, "algorithm": self.algorithm}
        figures = {self.steps_key: result.steps, "seconds": round(result.seconds, 6)}
        return head | {"status": result.status, "message": result.message} | figures | result.facts

    def show(self, result: Result) -> None:  # noqa: B027
        """Write a page or open a window, once the result is printed."""


def solve(
    options: Namespace,
    tasks: Sequence[Task],
    *,
    as_table: bool = False,
    earlier: Callable[[], Task | None] = lambda: None,
) -> int:
    """Run the tasks and print their results. Returns the exit status.

    If a task meets a TODO, `earlier` may give one from an earlier part of the assignment. That
    is then run, and the TODO is called the next step only if that task goes well.
    """
    options.workspace.require(*(f"{module}.py" for task in tasks for module in task.modules))
    results: list[Result] = []
    broken: set[str] = set()  # On the next problem, these searches would only end the same way.
    for task in tasks:
        if task.title in broken:
            continue
        if not (options.json or as_table):
            print(f"{task.name}  ({task.title})", flush=True)
        # With --json, all but the JSON goes to stderr, the student's own prints included.
        with redirect_stdout(sys.stderr if options.json else sys.stdout):
            results.append(result := attempt(task))
        if result.status == "todo" and (first := earlier()):
            print(f"  This needs code that is not written yet, so {first.title} runs instead.\n")
            if status := solve(options, [first]):
                return status
            print(result.message, file=sys.stderr)
            return FAILED
        if options.json:
            print(json.dumps(task.record(result)), flush=True)
        if not as_table:
            _print_result(result, options.json)
        if result.status in ("todo", "crashed"):
            broken.add(task.title)
        elif result.status == "interrupted":
            break
    if as_table:
        _print_table(results, options.json)
    return exit_status(results)


def attempt(task: Task, *, quiet: bool = False) -> Result:
    """Whatever the student's code does, say so in the result instead of raising."""
    result, progress = Result(task, facts=dict(task.facts)), Progress(task, quiet)
    try:
        with task.watching(progress):
            for module in task.modules:
                importlib.import_module(module)
            progress.began = time.perf_counter()
            try:
                answer = task.call(progress)
            finally:
                result.steps, result.seconds = progress.steps, time.perf_counter() - progress.began
                progress.erase()
        task.check(answer, result)
    except BrokenPipeError:
        raise
    except WrongAnswer as error:
        result.status, result.message = "wrong", str(error)
    except NoSolution as error:
        result.status, result.message = "unsolvable", f"No solution: {error}."
    except _LimitReached:
        result.status, result.message = "stopped", f"Stopped after {task.effort(result.steps)}."
    except MissingName as name:
        result.status, result.message = "crashed", f"{task.modules[0]}.py: does not define {name}"
    except KeyboardInterrupt as error:
        result.status, result.message = "interrupted", explain(error, progress.is_stuck)
    except (Exception, SystemExit) as error:
        status = "interrupted" if quit_debugger(error) else "todo" if todo_in(error) else "crashed"
        result.status, result.message = status, explain(error)
    return result


def exit_status(results: Sequence[Result]) -> int:
    if any(result.status == "interrupted" for result in results):
        return INTERRUPTED
    return 0 if all(result.status in _FINE for result in results) else FAILED


def check_path(
    function: str, path: Sequence[Any], problem: Any, why_unsolvable: Callable[[Any], str | None]
) -> None:
    """Raise unless `problem.path_fault` accepts the path. `why_unsolvable` judges an empty one."""
    if not path:
        if reason := why_unsolvable(problem):
            raise NoSolution(reason)
        raise WrongAnswer(f"{function} returned [], but this problem has a solution.")
    if fault := problem.path_fault(path):
        raise WrongAnswer(f"The path is illegal: {fault}.")


def check_flags(
    options: Namespace,
    goes_with: Mapping[str, Sequence[str]],
    clashes: Mapping[str, Iterable[str]] | None = None,
) -> None:
    """Refuse flags that cannot work, before anybody waits for a search.

    `goes_with` gives the problem types that take a flag. One of VIEW_FLAGS that it leaves out goes
    with none. `clashes` gives, for a flag, those that cannot be used with it.
    """
    given = {
        flag for flag, value in vars(options).items() if value is not None and value is not False
    }
    for flag in *VIEW_FLAGS, *goes_with:
        if flag in given and options.problem_type not in goes_with.get(flag, ()):
            raise KitError(f"--{flag} does not go with {options.problem_type}")
    for flag, others in *_CLASHES.items(), *(clashes or {}).items():
        for other in others:
            if {flag, other} <= given:
                raise KitError(f"--{flag} and --{other} cannot be used together")
    check_replay_name(options)


def check_replay_name(options: Namespace) -> None:
    if options.replay and options.replay.suffix.lower() not in (".html", ".htm"):
        raise KitError(f"--replay {options.replay}: the name must end in .html")


def pick(options: Namespace, problems: Sequence[Item]) -> Sequence[Item]:
    """The problem that --number names; else all, or the first if a flag can show only one."""
    if options.number:
        if options.number > len(problems):
            raise KitError(f"--number {options.number}: the last problem is number {len(problems)}")
        return [problems[options.number - 1]]
    if len(problems) > 1 and any(getattr(options, flag) for flag in VIEW_FLAGS):
        count = len(problems)
        print(f"Taking the first of {count} problems; --number picks another.", file=sys.stderr)
        return problems[:1]
    return problems


def positive(text: str) -> int:
    """The `type` of a flag that takes a count. A comma may follow it, as in a list."""
    if not text.rstrip(",").isdecimal() or int(text.rstrip(",")) == 0:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text.rstrip(","))


def count_of(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _print_result(result: Result, as_json: bool) -> None:
    if not as_json and (result.steps or result.drawing or result.found):
        text = "\n".join(filter(None, [result.drawing, result.summary]))
        print(textwrap.indent(text, "  "), flush=True)
    if result.message:
        print(result.message, file=sys.stderr)
    result.task.show(result)
    if not as_json:
        print()


def _print_table(results: Sequence[Result], as_json: bool) -> None:
    """A column for each search of one problem, and then each message once."""
    has_costs = any("cost" in result.facts for result in results)
    columns = [["", "Moves", *(["Cost"] if has_costs else []), "States expanded", "Seconds"]]
    for result in results:
        moves = f"{result.facts['moves']:,}" if result.status == "solved" else result.status
        steps = f"{'over ' if result.status == 'stopped' else ''}{result.steps:,}"
        cost = f"{result.facts['cost']:.6g}" if "cost" in result.facts else ""
        cells = [moves, cost, steps] if has_costs else [moves, steps]
        columns.append([result.task.title, *cells, f"{result.seconds:.3f}"])
    if not as_json:
        print(results[0].task.name)
        widths = [max(map(len, column)) for column in columns]
        for label, *cells in zip(*columns, strict=True):
            row = "   ".join(map(str.rjust, cells, widths[1:]))
            print(f"  {label:<{widths[0]}}   {row}", flush=True)
    for message in dict.fromkeys(result.message for result in results if result.message):
        titles = ", ".join(result.task.title for result in results if result.message == message)
        print(f"{titles}: {message}", file=sys.stderr)
