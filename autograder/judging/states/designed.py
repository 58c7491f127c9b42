"""The tests of a state class whose h students design."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autograder.golden import Case, Expected
from autograder.judging.designed import (
    TOLERANCE,
    WEAK,
    HeuristicJudge,
    expect_top_tier,
    must_expand,
)
from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.search.trace import TraceJudge
from autograder.judging.states.heuristic import SWITCHED_OFF
from autograder.judging.states.moves import describe_neighbors
from autograder.judging.states.samples import Sampler
from autograder.judging.student import Student
from autograder.pieces import Piece
from autograder.problems import SearchProblem, search_problem_from_json
from autograder.problems.designed import DesignedHeuristic
from autograder.sandbox.job import Job

TOO_COSTLY = Mistake(
    "h_path_too_costly",
    "h is so far above the true cost that A* returns a path that costs too much.",
)
SAVES_LITTLE = Mistake(
    WEAK.id, "the paths are cheap enough, but h does not lead A* to a goal quickly enough."
)
_PROBES = "autograder.probes.designed"


class Counts(NamedTuple):
    """The expansions between which the tiers of one h lie."""

    reference: int
    to_beat: int
    useless: int  # No tier allows this many.


class ExpectedTable(Expected):
    """The states of a small problem: all of them, or those that A* would come to first."""

    cost: int | float  # Of a cheapest path.
    counts: dict[str, Counts]  # By the name of each method that this problem tests.
    states: list[str]
    costs: list[int | float]  # The g of each.

    def must_expand(self, h: Mapping[str, float]) -> int:
        return must_expand(dict(zip(self.states, self.costs, strict=True)), h, self.cost)


def judge_of(student: Student, case: Case, designed: DesignedHeuristic) -> HeuristicJudge:
    problem = _problem_of(student, case)
    subject = f"{problem.state_class}.{designed.method}"

    def job(states: Sequence[str]) -> Job:
        arguments = {"problem": case.problem, "states": list(states), "method": designed.method}
        asking = Job(f"{_PROBES}:ask_states", ("state",), subject, arguments)
        return student.with_stand_ins(asking, Piece(f"{problem.state_class}.is_goal"))

    return HeuristicJudge(student, case.name, problem, job, called=subject)


def follow(problem: SearchProblem, h: Mapping[str, float]) -> tuple[int, float | None]:
    """How many of these states A* expands with this h, and the cost of any path that it finds."""
    judge = TraceJudge(problem, by_steps=False)
    path = judge.right_ending(len(h) + 1, h)
    return len(judge.expanded), problem.path_cost(path) if path else None


def expect_consistent_h(student: Student, cases: Sequence[Case]) -> None:
    designed, yours = _problem_of(student, cases[0]).consistent_h, 0
    assert designed is not None
    for case in cases:
        expect = ExpectedTable.of(case)
        yours += expect.must_expand(judge_of(student, case, designed).consistent(expect.states))
    summary = (
        f"h is consistent. With it, {yours:,} states have a g + h below the cheapest cost, "
        "so A* must expand them."
    )
    expect_top_tier(student, yours, _limits(designed, cases), summary)


def expect_inadmissible_h(student: Student, cases: Sequence[Case]) -> None:
    designed, yours = _problem_of(student, cases[0]).inadmissible_h, 0
    assert designed is not None
    cases = [case for case in cases if designed.method in ExpectedTable.of(case).counts]
    bound = f"{designed.cost_bound:g} times the cheapest"
    for case in cases:
        expect, judge = ExpectedTable.of(case), judge_of(student, case, designed)
        problem = _problem_of(student, case)
        expanded, cost = follow(problem, judge.values(expect.states, zero_at_goal=False))
        if cost is None or cost > designed.cost_bound * expect.cost + TOLERANCE:
            found = "no path" if cost is None else f"a path of cost {show_number(cost)}"
            student.show_lines_of(None)  # No one line is wrong.
            raise Failure(
                f"With {judge.called}, a correct A* finds {found}.",
                f"The cheapest costs {show_number(expect.cost)}, and yours may cost {bound}.",
                f"Case: {case.name}\n{problem.draw()}",
                mistake=TOO_COSTLY,
            )
        yours += expanded
    summary = (
        f"With {designed.method}, a correct A* expands {yours:,} states, "
        f"and no path costs more than {bound}."
    )
    try:
        expect_top_tier(student, yours, _limits(designed, cases), summary, SAVES_LITTLE)
    except Failure as failure:
        failure.signature = f"{designed.method} {WEAK.id}"  # It is not the other h's mistake.
        raise


def expect_choice_handed_on(student: Student, case: Case) -> None:
    """A neighbour must take its h from where its parent does."""
    sampler = Sampler(student, case)
    if not sampler.problem.designed_heuristics():
        return
    for trial in describe_neighbors(sampler)[:3]:
        arguments = {"problem": case.problem, "state": trial.facts.identity}
        job = Job(f"{_PROBES}:hand_on", ("state",), sampler.name, arguments, scope="hand_on")
        if lost := student.experiment(job, list[str]):
            name = lost[0][:40]
            mistake = Mistake(SWITCHED_OFF.id, f"neighbours are not given their parent's {name}.")
            reason = f"{sampler.name}.get_neighbors does not pass {name} on to the new states."
            student.show_lines_of(job)
            raise Failure(reason, mistake=mistake)


def _limits(designed: DesignedHeuristic, cases: Sequence[Case]) -> list[int]:
    each = [ExpectedTable.of(case).counts[designed.method] for case in cases]
    reference, to_beat, useless = map(sum, zip(*each, strict=True))
    limits = (reference + tier * max(to_beat - reference, 0) for tier in designed.tiers)
    return [min(int(round(limit, 6)), useless - 1) for limit in limits]


def _problem_of(student: Student, case: Case) -> SearchProblem:
    return search_problem_from_json(case.problem)
