"""Is the path an optimal one, and was it found with a fair effort?"""

from collections.abc import Sequence

from autograder.judging.failure import Failure, Mistake
from autograder.judging.search.run import SearchRun
from autograder.problems.grid import GridProblem

UNCOUNTED = Mistake(
    "bypasses_get_neighbors", "the search gets its states from somewhere other than get_neighbors."
)


def expect_optimal_path(run: SearchRun) -> None:
    path = run.answer.path
    if path is None:
        raise _failure(run, f"returned {run.answer.instead}; it should return a list of states.")
    if fault := run.paths.fault(path):
        evidence = [run.paths.compare(path)]
        if path and run.expect.path and isinstance(run.problem, GridProblem):
            evidence += ["Your path, marked o:", run.problem.draw(path)]
        raise _failure(run, fault.did, *evidence)
    if run.reply.steps < len(path) - 1:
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


def _failure(run: SearchRun, did: str, *evidence: str) -> Failure:
    step, mistake = run.diagnose()
    return run.failure(did, *evidence, step, mistake=mistake)
