"""Cases for a search: the independent solver's answers, and the reference's count."""

from collections.abc import Iterable

from autograder.errors import KitError
from autograder.golden import Case
from autograder.judging.failure import Failure
from autograder.judging.outcome import expect_optimal_path
from autograder.judging.runs import Search, first_expansions
from autograder.problems import Problem
from autograder.staff.cases.builder import Builder
from autograder.staff.models import model_of
from autograder.staff.solver import solve

_MOST_GRADED_STATES = 100_000


def search_case(
    builder: Builder, search: Search, name: str, problem: Problem, with_sequence: bool = False
) -> Case:
    model = model_of(problem)
    try:
        solved = solve(model, "steps" if search.counts_steps else "heuristic", _MOST_GRADED_STATES)
    except KitError as error:
        raise KitError(f"{name}: cannot be graded: {error}.") from error
    expect = {
        "cost": solved.cost,
        "expanded": len(solved.may),  # Until the reference has run.
        "must": solved.must,
        "may": len(solved.may),
        "path": [model.position(node) for node in solved.path],
    }
    run = search(builder.reference, Case(name, problem.to_json(), expect))
    try:
        expect_optimal_path(run)
    except Failure as failure:
        raise builder.disagreement(name, "\n".join([failure.reason, *failure.details])) from failure
    # The reference's count raises the limit, so a wasteful reference must not set it.
    if run.reply.steps > 2 * len(solved.may):
        what = f"It expanded {run.reply.steps:,} states, where {len(solved.may):,} are enough."
        raise builder.disagreement(name, what)
    expect["expanded"] = run.reply.steps
    if with_sequence:
        goal = model.position(solved.path[-1])
        expanded = (state.identity for state in first_expansions(run.events))
        expect["sequence"] = [identity for identity in expanded if identity != goal]
    return run.case


def search_cases(
    builder: Builder, search: Search, problems: Iterable[tuple[str, Problem]]
) -> list[Case]:
    """In the order given."""
    return [search_case(builder, search, name, problem) for name, problem in problems]


def smallest_first(cases: list[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: case.expect["may"])
