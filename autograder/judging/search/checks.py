"""Is the path an optimal one, and was it found with a fair effort?"""

from collections.abc import Sequence

from autograder.judging.failure import Failure, Mistake
from autograder.judging.search.battery import Topic, battery_job, last_case, run_battery
from autograder.judging.search.run import Search, SearchRun
from autograder.judging.search.trace import TraceJudge
from autograder.judging.student import Student
from autograder.sandbox.job import Fault

_CONFIRMATIONS = 3

UNCOUNTED = Mistake(
    "bypasses_get_neighbors", "the search gets its states from somewhere other than get_neighbors."
)


def expect_optimal_path(run: SearchRun) -> None:
    path = run.answer.path
    if path is None:
        raise _failure(run, f"returned {run.answer.instead}; it should return a list of states.")
    if fault := run.paths.fault(path):
        evidence = [run.paths.compare(path)]
        if path and run.expect.path:
            evidence += [run.problem.draw_trail(path)]
        raise _failure(run, fault.did, *evidence, kind=fault.kind)
    if run.after is None and run.reply.steps < len(path) - 1:
        raise run.failure(
            f"returned a path of {len(path) - 1} moves, "
            f"but called get_neighbors only {run.reply.steps} times.",
            mistake=UNCOUNTED,
        )


def expect_optimal_paths(runs: Sequence[SearchRun]) -> None:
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


def expect_optimal_path_and_effort(run: SearchRun) -> None:
    expect_optimal_path(run)
    run.expect_fair_effort()


def expect_battery(student: Student, search: Search, *topics: Topic) -> None:
    """Fail on the smallest graph of the battery that first breaks one of these rules."""
    trials = run_battery(student, search)
    if not trials and "edge_cases" in topics:
        _explain_broken_battery(student, search)
    # A search that hangs while it builds its path must not hide a wrong step by that.
    trials = trials or run_battery(student, search, until_goal=True)
    failing = [t for t in trials if ("shape" if t.is_path_alone_wrong else t.topic) in topics]
    # Each is run again alone, so that nothing kept from an earlier call is held against it here.
    for trial in failing[:_CONFIRMATIONS]:
        run = search(student, trial.case)
        expect_optimal_path(run)
        steps = [(event.state, event.neighbors) for event in run.expansions]
        if TraceJudge(run.problem, search.counts_steps).judge(steps, run.answer.path):
            raise _failure(run, "gave the right answer here, but broke a rule while it searched.")
    if trials:
        student.remarks.append(f"It follows this rule on {len(trials)} more graphs.")


def _explain_broken_battery(student: Student, search: Search) -> None:
    """Or a search could escape the battery by hanging or crashing in it."""
    job = battery_job(student, search)
    reply = student.investigate(job)
    alone = search(student, last_case(student, search, reply))
    expect_optimal_path(alone)
    if alone.reply.fault:  # It hangs while it builds its path, and that has a stand-in.
        return
    context = "It was called on many tiny graphs, one after another."
    raise student.failure(job, reply.fault or Fault("malformed"), context)


def _failure(run: SearchRun, did: str, *evidence: str, kind: str = "") -> Failure:
    step, mistake = run.diagnose()
    return run.failure(did, *evidence, step, mistake=mistake, kind=kind)
