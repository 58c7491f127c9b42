"""A closer look at the case on which a test failed: `--check` with `--debug`."""

import ast
import sys
from pathlib import Path

from autograder.errors import KitError, quit_debugger
from autograder.grading import Grading
from autograder.judging.breakpoints import breakpoints
from autograder.sandbox.in_process import run_in_process
from autograder.sandbox.job import Job
from autograder.student.workspace import Workspace

_STOP_EVENTS = "builtins.breakpoint", "pdb.Pdb"  # Python raises these when it enters a debugger.


def debug(grading: Grading, test_id: str, code: Path) -> None:
    """Run the job that failed, or else the test's last one, where a debugger can see it."""
    outcome = grading.outcomes[test_id]
    if (job := outcome.job) is None:
        print(f"{test_id} ran none of your code, so there is nothing to debug.")
        return
    case = f"the {'failing' if outcome.failure else 'last'} case of {test_id}"
    print(f"Running {case} here, with no limits. Ctrl-C ends an endless loop.")
    print(_advice(grading, job), flush=True)
    Workspace.find(grading.assignment.root, code).make_importable()
    stops: list[str] = []
    sys.addaudithook(lambda event, _: stops.append(event) if event in _STOP_EVENTS else None)
    try:
        reply = run_in_process(job, [code])
    except BaseException as error:
        if not quit_debugger(error):
            raise
        return
    finally:
        if not stops and (places := breakpoints(grading.upload.sources)):
            print(f"This case never reached your breakpoint() in {' or '.join(places)}.")
    if reply.fault is not None:
        raise KitError(f"{code}: --debug finds no {reply.fault.name} directly in this folder.")
    print("It ran to its end.")


def _advice(grading: Grading, job: Job) -> str:
    keys = "At (Pdb), n runs a line, p NAME prints a value, c goes on and q quits."
    sources = grading.upload.sources
    if breakpoints(sources) or any(b"set_trace(" in source for source in sources.values()):
        return keys
    places = (
        f"{job.subject} ({file}, line {line})"
        for file, source in sources.items()
        if (line := _line_of(job.subject, source))
    )
    place = next(places, job.subject)
    return f"To stop in it, add the line breakpoint() inside {place}, and run this again.\n{keys}"


def _line_of(name: str, source: bytes) -> int | None:
    """Where a file defines a function, a class, or a method such as "GridState.is_goal"."""
    try:
        found: ast.AST | None = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    for part in name.split("."):
        members = ast.iter_child_nodes(found) if found else ()
        found = {getattr(node, "name", ""): node for node in members}.get(part)
    return getattr(found, "lineno", None)
