"""A closer look at the case on which a test failed: `--check` with `--replay` or `--debug`."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from autograder.errors import KitError, quit_debugger
from autograder.grading import Grading
from autograder.judging.failure import Failure
from autograder.judging.search.run import Event, ReturnedPath
from autograder.judging.student import Student, events_of
from autograder.problems import Graph, problem_from_json
from autograder.sandbox.clock import clock
from autograder.sandbox.in_process import run_in_process
from autograder.sandbox.job import Job
from autograder.student import replay
from autograder.student.runner import count_of
from autograder.student.workspace import Workspace


def search_job(grading: Grading, test_id: str) -> Job | None:
    """The job that failed, or else the test's last one, if it is a run of BFS or A*."""
    job = grading.outcomes[test_id].job
    return job if job and job.probe == "autograder.probes.search:run_search" else None


def write_replay(grading: Grading, test_id: str, file: Path) -> None:
    """The case runs again under the grader's limits, since a wrong search may never end."""
    if (job := search_job(grading, test_id)) is None:
        raise KitError(
            f"--replay: {test_id} does not run BFS or A*, so {file} was not written. "
            f"Try: python main.py --check {test_id} --debug"
        )
    with grading.open() as student:
        student.begin_test(clock() + grading.assignment.settings.limits.run_seconds)
        write_page(student, job, test_id, grading.outcomes[test_id].failure, file)


def write_page(
    student: Student, job: Job, test_id: str, failure: Failure | None, file: Path
) -> None:
    reply = student.ask(replace(job, arguments={**job.arguments, "traced": True}))
    problem = problem_from_json(job.arguments["problem"])
    problem.use_utils(student.assignment.provided("utils"))
    is_bfs = job.subject == "breadth_first_search"
    trace = replay.trace_for(problem, is_bfs, job.arguments["use_heuristic"])
    events = [event for event in events_of(reply, Event) if event.kind == "expand"]
    start = problem.start_identity
    trace.note_start(events[0].state if events else (start, 0, problem.estimate(start)))
    for event in events:
        trace.note(event.state, event.neighbors)

    path = None
    with suppress(msgspec.ValidationError):  # After a fault there is no value.
        path = msgspec.convert(reply.value, ReturnedPath).path
    if not (path and problem.path_fault(path)):
        trace.returned = path
    # The count also holds an expansion that crashed, and on a graph any first call's expansions.
    trace.is_cut = not isinstance(problem, Graph) and len(events) + bool(reply.fault) < reply.steps

    status, message = "solved", ""
    if failure:
        status, message = "crashed" if reply.fault else "wrong", failure.reason
    title = f"{test_id}: the {'failing' if failure else 'last'} case"
    effort = count_of(reply.steps if trace.is_cut else len(events), "state")
    ending = replay.Ending(title, f"{job.subject}: {effort} expanded", status, message, path or [])
    stage = problem.replay_stage([*ending.path, *trace.identities])
    replay.write_page(file, stage, trace, ending)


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
    try:
        reply = run_in_process(job, [code])
    except BaseException as error:
        if not quit_debugger(error):
            raise
        return
    if reply.fault is not None:
        raise KitError(f"{code}: --debug finds no {reply.fault.name} directly in this folder.")
    print("It ran to its end.")


def _advice(grading: Grading, job: Job) -> str:
    keys = "At (Pdb), n runs a line, p NAME prints a value, c goes on and q quits."
    sources = grading.upload.sources
    if any(re.search(rb"(?m)^[^#\n]*\b(breakpoint|set_trace)\(", s) for s in sources.values()):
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
