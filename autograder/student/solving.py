"""Solving the four built-in problem types, and showing the result in the ways asked for."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from autograder.errors import KitError
from autograder.problems import Ladder
from autograder.problems.grid import GridProblem
from autograder.student import printing, windows
from autograder.student.choosing import Task, choose_tasks
from autograder.student.running import Method, Run, Status, run_search
from autograder.student.trace import Trace
from autograder.student.workspace import Workspace

COMPARE_LIMIT = 500_000
_COMPARED = Method("bfs", False), Method("best_first", False), Method("best_first", True)
_CLASHES = {
    "human": ("compare", "replay", "json"),
    "compare": ("replay", "show_maze_vis", "save_maze"),
}
# After one of these, the next problem would only end the same way.
_FINAL = Status.TODO, Status.CRASHED, Status.INTERRUPTED


def solve(workspace: Workspace, options: Namespace) -> int:
    """Returns the exit status."""
    tasks = choose_tasks(workspace, options)
    _refuse_what_cannot_work(tasks[0], options)
    if len(tasks) > 1 and (options.human or options.compare or options.replay):
        print(
            f"Taking the first of {len(tasks)} problems; --number picks another.", file=sys.stderr
        )
        del tasks[1:]
    if options.human:
        return windows.play(workspace, tasks[0], options)
    workspace.require("search.py", "state.py")
    if options.compare:
        runs = _compare(workspace, tasks[0], options)
    else:
        runs = []
        for task in tasks:
            runs.append(_solve_one(workspace, task, options))
            if runs[-1].status in _FINAL:
                break
    if runs[-1].status is Status.INTERRUPTED:
        return 130
    return 0 if all(run.status in (Status.SOLVED, Status.STOPPED) for run in runs) else 1


def _refuse_what_cannot_work(task: Task, options: Namespace) -> None:
    """Before the search, so that nobody waits for it in vain."""
    for flag, others in _CLASHES.items():
        for other in others:
            if getattr(options, flag) and getattr(options, other):
                raise KitError(f"--{flag} and --{other} cannot be used together")
    if options.human and isinstance(task.problem, Ladder):
        raise KitError("--human works for mazes and for EightPuzzle, not for WordLadder")
    for flag in "show_maze_vis", "save_maze":
        if getattr(options, flag) and not isinstance(task.problem, GridProblem):
            raise KitError(f"--{flag} is for mazes; --replay FILE.html shows any search")
    if options.replay and options.replay.suffix.lower() not in (".html", ".htm"):
        raise KitError(f"--replay {options.replay}: the name must end in .html")
    windows.check_requirements(options)


def _solve_one(workspace: Workspace, task: Task, options: Namespace) -> Run:
    method = Method(options.algorithm, options.use_heuristic and options.algorithm != "bfs")
    wants_picture = options.show_maze_vis or options.save_maze
    trace = Trace(task.problem) if options.replay or wants_picture else None
    if not options.json:
        print(f"{task.name}  ({method.title})", flush=True)
    # With --json, all but the JSON goes to stderr, the student's own prints included.
    with redirect_stdout(sys.stderr if options.json else sys.stdout):
        run = run_search(workspace, task, method, trace)
    if text := printing.as_json(run) if options.json else printing.as_text(run):
        print(text, flush=True)
    if run.message:
        print(run.message, file=sys.stderr)
    if trace and options.replay:
        from autograder.student.replay.page import write_page

        write_page(options.replay, workspace.root, run, trace)
        print(f"Wrote {options.replay}; open it in a browser.", file=sys.stderr)
    if trace and wants_picture:
        windows.show_search(workspace, run, trace, options)
    if not options.json:
        print()
    return run


def _compare(workspace: Workspace, task: Task, options: Namespace) -> list[Run]:
    runs = []
    with redirect_stdout(sys.stderr if options.json else sys.stdout):
        for method in _COMPARED:
            runs.append(run_search(workspace, task, method, limit=COMPARE_LIMIT))
            if runs[-1].status is Status.INTERRUPTED:
                break
    lines = (
        map(printing.as_json, runs) if options.json else [task.name, printing.side_by_side(runs)]
    )
    print(*lines, sep="\n", flush=True)
    for message in dict.fromkeys(run.message for run in runs if run.message):
        titles = ", ".join(run.method.title for run in runs if run.message == message)
        print(f"{titles}: {message}", file=sys.stderr)
    return runs
