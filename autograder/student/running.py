"""One run of the student's search, in this process, however it ends."""

import sys
import time
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from autograder.probes.counting import watching_expansions
from autograder.probes.plain import read_path
from autograder.problems import MultiGoalMaze, Puzzle
from autograder.student.choosing import Task
from autograder.student.failures import explain, todo_in
from autograder.student.solvable import why_unsolvable
from autograder.student.trace import Trace
from autograder.student.workspace import Workspace

_QUIET_SECONDS = 2


class Status(Enum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"  # The problem has no solution.
    WRONG = "wrong"  # The search returned something that is not a solution.
    TODO = "todo"
    CRASHED = "crashed"
    STOPPED = "stopped"  # At the limit on expansions.
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Method:
    algorithm: str  # "best_first" or "bfs"
    use_heuristic: bool

    @property
    def function(self) -> str:
        return "breadth_first_search" if self.algorithm == "bfs" else "best_first_search"

    @property
    def title(self) -> str:
        if self.algorithm == "bfs":
            return "BFS"
        return "A* with heuristic" if self.use_heuristic else "A* without heuristic"


@dataclass
class Run:
    task: Task
    method: Method
    status: Status = Status.SOLVED
    message: str = ""  # What went wrong.
    path: list[str] = field(default_factory=list)  # As returned, legal or not.
    expanded: int = 0
    seconds: float = 0

    @property
    def moves(self) -> int | None:
        return len(self.path) - 1 if self.status is Status.SOLVED else None


class _LimitReached(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class _Counter:
    """Counts expansions, and shows the count on stderr once the search has run for a while."""

    def __init__(self, limit: int | None, show_progress: bool) -> None:
        self.expanded, self._limit = 0, limit
        self.began = time.perf_counter()
        self._next_report = self.began + _QUIET_SECONDS if show_progress else float("inf")
        self._line_open = False

    def count(self) -> None:
        if self.expanded == self._limit:
            raise _LimitReached
        self.expanded += 1
        if (now := time.perf_counter()) > self._next_report:
            self._line_open = sys.stderr.isatty()
            self._next_report = now + (0.2 if self._line_open else 5)
            news = f"Searching: {self.expanded:,} states expanded in {now - self.began:.0f} s"
            end = "\r" if self._line_open else "\n"
            print(f"{news} (Ctrl-C stops it)", end=end, file=sys.stderr, flush=True)

    def erase_progress(self) -> None:
        if self._line_open:
            print("\r" + " " * 78, end="\r", file=sys.stderr, flush=True)


def run_search(
    workspace: Workspace,
    task: Task,
    method: Method,
    trace: Trace | None = None,
    limit: int | None = None,
    show_progress: bool = True,
) -> Run:
    """Whatever the student's code does, say so in the result instead of raising."""
    run, problem = Run(task, method), task.problem
    # These two have so many states that a search would take long to run out of them.
    if isinstance(problem, Puzzle | MultiGoalMaze) and (reason := why_unsolvable(problem)):
        return Run(task, method, Status.UNSOLVABLE, f"No solution: {reason}.")
    counter = _Counter(limit, show_progress)
    try:
        search = workspace.student("search", method.function)
        state_class = workspace.student("state", str(problem.state_class))
        counter.began = time.perf_counter()
        start = problem.start_state(state_class, method.use_heuristic)
        if trace:
            trace.note_start(start)
        with watching_expansions(state_class, counter.count, trace.note if trace else None):
            answer = search(start)
    except _LimitReached:
        run.status, run.message = Status.STOPPED, f"Stopped after {limit:,} expansions."
    except (Exception, KeyboardInterrupt, SystemExit) as error:
        if isinstance(error, BrokenPipeError):
            raise
        run.status, run.message = _status_after(error), explain(error)
        if trace:
            trace.note_unfinished(error)
    run.expanded, run.seconds = counter.expanded, time.perf_counter() - counter.began
    counter.erase_progress()
    if not run.message:
        _judge(run, answer)
    return run


def _status_after(error: BaseException) -> Status:
    if isinstance(error, KeyboardInterrupt):
        return Status.INTERRUPTED
    return Status.TODO if todo_in(error) else Status.CRASHED


def _judge(run: Run, answer: Any) -> None:
    problem, function = run.task.problem, run.method.function
    returned = read_path(problem, answer, longest=sys.maxsize)
    run.path = returned.get("path", [])
    if "instead" in returned:
        run.message = f"{function} returned {returned['instead']}; it must return a list of states."
    elif not run.path:
        if reason := why_unsolvable(problem):
            run.status, run.message = Status.UNSOLVABLE, f"No solution: {reason}."
            return
        run.message = f"{function} returned [], but this problem has a solution."
    elif fault := problem.path_fault(run.path):
        run.message = f"The path is illegal: {fault}."
    if run.message:
        run.status = Status.WRONG
