"""The cases for an h that students design: small problems, with the g of each state."""

import math
from collections.abc import Iterable
from heapq import heappop, heappush

from autograder.errors import KitError
from autograder.golden import Case
from autograder.judging.designed import TOLERANCE
from autograder.judging.states.designed import Counts, ExpectedTable, follow, judge_of
from autograder.problems import SearchProblem, search_problem_from_json
from autograder.staff.cases.builder import Builder

_MOST_STATES, _MOST_MOVES = 2000, 30_000  # Of one problem. Each grading goes through them all.
_MOST_CASES = 5


def designed_cases(builder: Builder, candidates: Iterable[Case]) -> list[Case]:
    """Of the problems of these cases, the smallest and those that leave h the most to do."""
    rules, cases = builder.part.problem, []
    assert rules is not None
    for candidate in {str(case.problem): case for case in candidates}.values():
        problem = search_problem_from_json(candidate.problem)
        problem.use_utils(builder.assignment.provided("utils"))
        if table := _table(problem):
            with builder.checking(candidate.name):
                _count(builder, candidate, problem, table)
            cases.append(table.case(candidate.name, candidate.problem))
    if not cases:
        raise KitError(
            f"{builder.part.id}: a designed h needs a problem that A* solves, with the rules' "
            f"estimate, within {_MOST_STATES:,} states and {_MOST_MOVES:,} moves. Name one."
        )
    smallest, *others = sorted(cases, key=lambda case: len(ExpectedTable.of(case).states))
    chosen = sorted(others, key=_saved, reverse=True)[: _MOST_CASES - 1]
    cases = [smallest, *(case for case in others if case in chosen)]
    for designed in rules.designed_heuristics():
        counts = [ExpectedTable.of(case).counts.get(designed.method) for case in cases]
        if sum(each.useless - each.reference for each in counts if each) <= 0:
            what = "saves A* no work, so no tiers can be set."
            if designed is rules.inadmissible_h:
                what = (
                    "must expand fewer states than the consistent h does, with paths that cost at "
                    f"most {designed.cost_bound:g} times the cheapest. It does not."
                )
            raise builder.disagreement(designed.method, f"It {what}")
    return cases


def _table(problem: SearchProblem) -> ExpectedTable | None:
    """The states in the order of their f, up to the limits. None if A* would need more."""
    costs: dict[str, float] = {}
    cheapest, moves = math.inf, 0
    waiting: list[tuple[float, float, str]] = [(0, 0, problem.start_identity)]
    while waiting and len(costs) < _MOST_STATES and moves < _MOST_MOVES:
        _, cost, state = heappop(waiting)
        if state in costs:
            continue
        costs[state] = cost
        if problem.is_goal(state):
            cheapest = min(cheapest, cost)
            continue
        for near, step in problem.moves(state).items():
            moves += 1
            if near not in costs:
                heappush(waiting, (cost + step + problem.estimate(near), cost + step, near))
    if not 0 < cheapest < math.inf or (waiting and waiting[0][0] <= cheapest + TOLERANCE):
        return None
    return ExpectedTable(cheapest, {}, list(costs), list(costs.values()))


def _count(builder: Builder, case: Case, problem: SearchProblem, table: ExpectedTable) -> None:
    """Fill in the table's counts, from the reference's heuristics."""
    h = {state: problem.estimate(state) for state in table.states}
    if designed := problem.consistent_h:
        to_beat, useless = table.must_expand(h), table.must_expand(dict.fromkeys(h, 0))
        h = judge_of(builder.reference, case, designed).consistent(table.states)
        table.counts[designed.method] = Counts(table.must_expand(h), to_beat, useless)
    if designed := problem.inadmissible_h:
        to_beat, _ = follow(problem, h)
        h = judge_of(builder.reference, case, designed).values(table.states, zero_at_goal=False)
        expanded, cost = follow(problem, h)
        # Such an h promises nothing, so the bound holds only where the reference keeps it.
        if cost is not None and cost <= designed.cost_bound * table.cost + TOLERANCE:
            table.counts[designed.method] = Counts(expanded, to_beat, to_beat)


def _saved(case: Case) -> tuple[int, ...]:
    counts = ExpectedTable.of(case).counts.values()
    gaps = [each.to_beat - each.reference for each in counts]
    return sum(gap > 0 for gap in gaps), sum(gaps), sum(each.useless for each in counts)
