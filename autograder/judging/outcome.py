"""Layers 1 and 2: is the path an optimal one, and was it found with a fair effort?"""

from collections.abc import Sequence
from dataclasses import replace

from autograder.judging import endings
from autograder.judging.failure import Failure, Mistake, show_list, show_number
from autograder.judging.runs import Finding, Run
from autograder.problems import Graph
from autograder.problems.grid import GridProblem

STATE_KEPT = Mistake(
    "state_kept_between_calls",
    "a global variable or a default argument still holds what the first call put in it.",
)
UNCOUNTED = Mistake(
    "bypasses_get_neighbors", "the search gets its states from somewhere other than get_neighbors."
)


def expect_optimal_path(run: Run) -> None:
    try:
        path = run.answer.path
    except Failure as failure:
        _explain_fault(run, failure)
        raise
    best = run.case.expect["cost"]
    if path is None:
        raise _failure(run, f"returned {run.answer.instead}; it should return a list of states.")
    if best is None:
        if path:
            raise _failure(run, "returned a path, but there is none.", f"Yours: {show_list(path)}")
        return
    if not path:
        raise _failure(run, "returned [], but there is a path.", _paths(run, path))
    if fault := run.path_fault(path):
        raise _failure(run, f"returned an illegal path: {fault}.", _paths(run, path))
    if run.cost(path) != best:
        worse = "more steps" if run.search.counts_steps else "a higher cost"
        raise _failure(run, f"returned a path with {worse} than need be.", _paths(run, path))
    if run.reply.steps < len(path) - 1:
        raise Failure(
            f"{run.search.function} returned a path of {len(path) - 1} moves, "
            f"but called get_neighbors only {run.reply.steps} times.",
            run.case_drawn,
            mistake=UNCOUNTED,
        )


def expect_optimal_paths(runs: Sequence[Run]) -> None:
    """For a test of paths alone, with its smallest case first.

    A search that is right but wasteful is stopped on the large cases. The test of effort charges
    for that, so this one lets it pass once half of the cases are solved.
    """
    for solved, run in enumerate(runs):
        fault = run.reply.fault
        if fault and fault.kind == "stopped" and solved >= len(runs) / 2:
            run.student.remarks.append(f"{run.case.name}: stopped for too many expansions")
            return
        expect_optimal_path(run)


def expect_optimal_path_and_effort(run: Run) -> None:
    expect_optimal_path(run)
    count, expect = run.reply.steps, run.case.expect
    exact = run.student.assignment.settings.grading.effort_factor == "exact"
    counts = f"expanded {count:,} (reference {expect['expanded']:,}, limit {run.limit:,})"
    if count > run.limit:
        raise _failure(run, f"expanded too many states: it {counts}.")
    if exact and count != run.limit:
        reason = (
            f"{run.search.function} {counts}; this course asks for the reference's exact count."
        )
        raise Failure(reason, run.case_drawn)
    if count < expect["must"]:
        counts += f"; fewer than the {expect['must']:,} that the handout's method has to expand"
    run.student.remarks.append(f"{run.case.name}: {counts}")


def expect_fresh_start(run: Run) -> None:
    """For a run that comes after another in the same process."""
    expect_optimal_path(replace(run, after=None))
    try:
        expect_optimal_path(run)
    except Failure as failure:
        raise Failure(
            f"{run.search.function} solves this case alone, but not as its second call.",
            f"The second call: {failure.reason}",
            run.case_drawn,
            mistake=STATE_KEPT,
        ) from failure


def _failure(run: Run, did: str, evidence: str = "") -> Failure:
    finding = _diagnose(run)
    reason = f"{run.search.function} {did}"
    return Failure(reason, run.case_drawn, evidence, finding.step, mistake=finding.mistake)


def _explain_fault(run: Run, failure: Failure) -> None:
    """Add to a fault what the calls before it show."""
    fault = run.reply.fault
    if failure.stands_alone or fault is None:
        return
    if fault.kind == "stopped":
        failure.reason = (
            f"{run.search.function} was stopped after {run.job.stop_after:,} expansions "
            f"(reference {run.case.expect['expanded']:,}, limit {run.limit:,})."
        )
        failure.signature = None
        finding = _diagnose(run)
    else:
        finding = endings.explain_fault(run, fault) if isinstance(run.problem, Graph) else Finding()
    failure.details += [finding.step] if finding.step else []
    failure.mistake = finding.mistake or failure.mistake


def _diagnose(run: Run) -> Finding:
    finding = endings.explain_answer(run) or run.search.explain(run)
    # On the student's own states, the same calls could come of a fault in those.
    return finding if isinstance(run.problem, Graph) else Finding(finding.step)


def _paths(run: Run, path: list[str]) -> str:
    label, unit = ("Shortest:", "steps") if run.search.counts_steps else ("Cheapest:", "cost")
    yours, right = show_list(path), show_list(run.case.expect["path"])
    width = max(len(yours), len(right)) + 4
    legal = path and not run.path_fault(path)
    lines = [
        f"Yours:     {yours:{width}}" + (f"{unit} {show_number(run.cost(path))}" if legal else ""),
        f"{label}  {right:{width}}{unit} {show_number(run.case.expect['cost'])}",
    ]
    if path and isinstance(run.problem, GridProblem):
        lines += ["Your path, marked o:", run.problem.draw(path)]
    return "\n".join(line.rstrip() for line in lines)
