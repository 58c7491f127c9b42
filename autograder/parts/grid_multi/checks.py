"""The checks that only mazes with many goals have: the goals that are left, and the cache."""

from typing import Any

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake, show_list
from autograder.judging.states.samples import (
    ExpectedStates,
    Facts,
    Sampler,
    Seen,
    View,
    expect_unchanged,
)
from autograder.judging.student import Student
from autograder.parts.grid_multi import mistakes

_CacheUse: Any = tuple[int, bool] | None


def expect_goals_left(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    samples = [sample for sample in sampler.samples if sample.facts.neighbors]
    for sample, seen in sampler.describe("get_neighbors", samples, heuristic=False):
        expect_unchanged(sampler, "get_neighbors", sample, seen)
        yours = {view.position: view for view in seen.neighbors}
        for facts in sample.facts.neighbors:
            if (view := yours.get(facts.position)) is None:
                raise sampler.failure(f"get_neighbors does not give {facts.position}.", sample)
            if view.goals != facts.goals:
                failure = sampler.failure(
                    f"get_neighbors gave {view.position} the wrong goals.",
                    sample,
                    f"Yours: {show_list(view.goals)}\nRight: {show_list(facts.goals)}",
                    mistake=_likely(facts, view, seen),
                )
                raise _on_its_own(failure)


def expect_cached_mst(student: Student, case: Case) -> None:
    """Counted in calls, never in seconds."""
    sampler = Sampler(student, case)
    [sample], goal_sets = sampler.samples, ExpectedStates.of(case).goal_sets
    most = goal_sets + 1  # The start's goals are a tuple, and its neighbours' may be a set.
    answer = sampler.ask("count_mst_calls", [sample], _CacheUse, heuristic=True)
    if answer is None:
        raise sampler.lost(sample)
    calls, cache_used = answer
    if calls > most:
        reason = f"compute_heuristic computed the MST {calls} times for {goal_sets} sets of goals."
        raise _on_its_own(sampler.failure(reason, sample, mistake=mistakes.NO_CACHE))
    if not calls and not cache_used:
        raise sampler.failure(
            "compute_heuristic uses neither compute_mst_cost nor mst_cache.", sample
        )
    student.remarks.append(f"{case.name}: {calls} calls of compute_mst_cost (limit {most})")


def _on_its_own(failure: Failure) -> Failure:
    """No other fault of the class would explain it, so it never points back to one."""
    failure.stands_alone = True
    return failure


def _likely(facts: Facts, view: View, seen: Seen) -> Mistake | None:
    extra, lacking = set(view.goals) - set(facts.goals), set(facts.goals) - set(view.goals)
    if not lacking:
        return mistakes.GOAL_KEPT if extra == {view.position} else None
    if extra - {view.position}:
        return None
    return (
        mistakes.GOAL_LEAKS
        if lacking <= {near.position for near in seen.neighbors}
        else mistakes.GOAL_LOST
    )
