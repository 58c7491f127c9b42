"""The checks that only mazes with many goals have: the goals that are left, and the cache."""

from autograder.golden import Case
from autograder.judging.failure import Mistake, show_list
from autograder.judging.states.samples import Facts, Sampler, Seen, View, expect_unchanged
from autograder.judging.student import Student
from autograder.parts.grid_multi import mistakes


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
                raise sampler.failure(
                    f"get_neighbors gave {view.position} the wrong goals.",
                    sample,
                    f"Yours: {show_list(view.goals)}\nRight: {show_list(facts.goals)}",
                    mistake=_likely(facts, view, seen),
                )


def expect_cached_mst(student: Student, case: Case) -> None:
    """Counted in calls, never in seconds."""
    sampler = Sampler(student, case)
    [sample], goal_sets = sampler.samples, case.expect["goal_sets"]
    most = goal_sets + 1  # The start's goals are a tuple, and its neighbours' may be a set.
    calls = sampler.ask("count_mst_calls", [sample], int, heuristic=True)
    if calls < 0:
        raise sampler.lost(sample)
    if calls > most:
        reason = f"compute_heuristic computed the MST {calls} times for {goal_sets} sets of goals."
        raise sampler.failure(reason, sample, mistake=mistakes.NO_CACHE)
    student.remarks.append(f"{case.name}: {calls} calls of compute_mst_cost (limit {most})")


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
