"""Cases for a search: the independent solver's answers, and the reference's count."""

import math
import sys
from collections.abc import Iterable

from autograder.errors import KitError
from autograder.golden import Case
from autograder.judging.search.checks import expect_optimal_path
from autograder.judging.search.run import ExpectedSearch, Search, first_expansions
from autograder.probes.stand_ins import record_steps
from autograder.problems import Problem
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.faulty_searches import simulate
from autograder.staff.models import Model
from autograder.staff.solver import MOST_STATES, TooLarge, solve

_MANY_STATES = 50_000


def search_case(
    builder: Builder, search: Search, name: str, problem: Problem, with_sequence: bool = False
) -> Case:
    model = Model(problem)
    try:
        solved = solve(model, "steps" if search.counts_steps else "heuristic")
    except KitError as error:
        advice = ", which is the limit. Use a smaller one" if isinstance(error, TooLarge) else ""
        raise KitError(f"{name}: cannot be graded: {error}{advice}.") from error
    path = [model.position(node) for node in solved.path]
    may = len(solved.may)
    if may > _MANY_STATES:
        print(
            f"Warning: {name} takes up to {may:,} expansions. Grading will be slow, and a right "
            "but slow solution may run out of time or memory. Raise [limits] if you need to.",
            file=sys.stderr,
        )
    expect = ExpectedSearch(solved.cost, expanded=may, must=solved.must, may=may, path=path)
    run = search(builder.reference, expect.case(name, problem.to_json()))
    with builder.checking(name):
        expect_optimal_path(run)
    # The reference's count raises the limit, so a wasteful reference must not set it.
    if run.reply.steps > 2 * may:
        what = f"It expanded {run.reply.steps:,} states, where {may:,} are enough."
        raise builder.disagreement(name, what)
    expect.expanded = run.reply.steps
    if solved.path and search.function == "best_first_search" and problem.state_class:
        expect.recording = _recording(model)
    if with_sequence:
        expanded = (state.identity for state in first_expansions(run.events))
        expect.sequence = [identity for identity in expanded if not model.is_goal(identity)]
    return expect.case(name, problem.to_json())


def _recording(model: Model) -> str:
    """Each state that a right A* takes after the start, with the step that gave it its route."""
    right = simulate(model, most=2 * MOST_STATES)
    routes, steps = {model.start: (0.0, 0)}, []
    for number, node in enumerate([*right.sequence, right.path[-1]]):
        cost, parent = routes[node]
        steps.append((parent, model.position(node)))
        for near, step in model.moves(node):
            routes[near] = min(routes.get(near, (math.inf, 0)), (cost + step, number))
    return record_steps(steps[1:])


def search_cases(
    builder: Builder, search: Search, problems: Iterable[tuple[str, Problem]]
) -> list[Case]:
    """In the order given."""
    return [search_case(builder, search, name, problem) for name, problem in problems]


def smallest_first(cases: list[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: ExpectedSearch.of(case).may)
