"""The checks that only mazes with many goals have: the goals that are left, and the cache."""

from collections.abc import Sequence
from typing import Any

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Mistake, show_list, show_number
from autograder.judging.states.construction import built_wrongly, swapped_arguments
from autograder.judging.states.moves import describe_neighbors, expect_moves, expect_neighbors
from autograder.judging.states.samples import (
    AskedSample,
    Facts,
    Sample,
    Sampler,
    View,
    expect_unchanged,
)
from autograder.judging.student import Student
from autograder.problems.grid import cell_of

GOAL_KEPT = Mistake(
    "goal_not_removed", "a neighbour that stands on a goal still has it in its goals."
)
REMOVED_LATE = Mistake(
    "goal_not_removed",
    "a goal is removed one move late, when its cell is left. "
    "A neighbour's goals must not include the neighbour's own cell, not its parent's.",
)
GOAL_LEAKS = Mistake(
    "goal_removed_for_siblings", "a goal that one neighbour reaches is removed for the others too."
)
GOAL_GAINED = Mistake("goal_added", "a neighbour is given a goal that its parent does not have.")
GOAL_LOST = Mistake("wrong_goal_removed", "a goal is removed although it has not been reached.")
KEEPS_ONLY_REACHED = Mistake(
    "wrong_goal_removed", "the test is reversed: only a goal that is reached is kept."
)
SAME_LINE = Mistake(
    "wrong_goal_removed", "a goal is removed when only its row or only its column is reached."
)
GOALS_UNREADABLE = Mistake("goals_are_not_cells", "a neighbour's goal is not a tuple of cells.")

CACHE_NOT_SHARED = Mistake("mst_not_cached", "neighbours are not given their parent's mst_cache.")
CACHE_EMPTY = Mistake("mst_not_cached", "nothing stays in mst_cache.")
CACHE_KEY_TOO_FINE = Mistake(
    "mst_not_cached",
    "mst_cache has more keys than there are sets of goals. Is the cell in the key?",
)
CACHE_NOT_READ = Mistake(
    "mst_not_cached", "the MST is stored, but is computed again although mst_cache already has it."
)


class _CacheUse(msgspec.Struct):
    """What one walk did: its calls of compute_mst_cost, and the keys that it left in the cache."""

    calls: int
    entries: int
    is_shared: bool = True


def expect_goals_left(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    trials = describe_neighbors(sampler)
    for trial in trials:
        pairs = _pairs(trial)
        if len(pairs) < len(trial.facts.neighbors):
            expect_moves(sampler, trials, trial)
        expect_unchanged(sampler, "get_neighbors", trial)
        for facts, view in pairs:
            if not view.shows(facts):
                raise sampler.failure(
                    "get_neighbors",
                    f"gave {view.position} the wrong goals.",
                    trial.sample,
                    f"Yours: {show_list(view.goals)}\nRight: {show_list(sorted(facts.goals))}",
                    _warning_of_no_goals(sampler, view.position),
                    mistake=_likely(sampler, trials),
                )


def _warning_of_no_goals(sampler: Sampler, position: str) -> str:
    """A class that strikes off its goals late has never been asked for h with none left."""
    solved = [Sample(position, 1)]
    [off], [on] = (sampler.experiment("is_goal", solved, heuristic) for heuristic in (False, True))
    is_wrong = on.seen.error or (on.seen.is_whole and on.seen.before.h != 0)
    if not (off.seen.is_whole and is_wrong) or on.seen.error == NotImplementedError.__name__:
        return ""
    does = f"raises {on.seen.error}" if on.seen.error else f"gives {show_number(on.seen.before.h)}"
    return (
        f"Take care: with no goals left, compute_heuristic {does}, where it should give 0. "
        "Change that too, or the right goals can make your searches fail."
    )


def expect_cached_mst(student: Student, case: Case) -> None:
    """Counted in calls, never in seconds."""
    sampler = Sampler(student, case)
    [sample], goal_sets = sampler.samples, sampler.expect.goal_sets
    most = goal_sets + 1  # The start's goals are a tuple, and its neighbours' may be a set.
    shape: Any = _CacheUse | None
    use = sampler.ask(sampler.job("count_mst_calls", [sample], heuristic=True), shape)
    if use is None:
        expect_neighbors(student, case)
        raise sampler.failure("get_neighbors", "does not lead along this legal walk.", sample)
    if use.calls > most:
        did = f"computed the MST {use.calls} times for {goal_sets} sets of goals."
        if _has_wrong_goals(sampler, sample):
            advice = "States on this walk have the wrong goals, so fix get_neighbors first."
            raise sampler.failure("compute_heuristic", did, sample, advice)
        raise sampler.failure("compute_heuristic", did, sample, mistake=_why_not_cached(use, most))
    if not use.calls and not use.entries:
        did = "uses neither compute_mst_cost nor mst_cache."
        raise sampler.failure("compute_heuristic", did, sample)
    student.remarks.append(f"{case.name}: {use.calls} calls of compute_mst_cost (limit {most})")


def _has_wrong_goals(sampler: Sampler, sample: Sample) -> bool:
    """Then even a right cache may meet too many sets of goals."""
    walks = (sample.walk[:steps] for steps in range(len(sample.walk) + 1))
    along = [msgspec.structs.replace(sample, walk=walk) for walk in walks]
    trials = sampler.experiment("get_neighbors", along, heuristic=False)
    return any(trial.seen.is_whole and not trial.seen.before.shows(trial.facts) for trial in trials)


def _why_not_cached(use: _CacheUse, most: int) -> Mistake:
    if not use.entries:
        return CACHE_EMPTY
    if not use.is_shared:
        return CACHE_NOT_SHARED
    return CACHE_KEY_TOO_FINE if use.entries > most else CACHE_NOT_READ


def _pairs(trial: AskedSample) -> list[tuple[Facts, View]]:
    """Each right neighbour, with the student's neighbour on the same cell."""
    yours = {view.position: view for view in trial.seen.neighbors}
    return [
        (near, yours[near.position]) for near in trial.facts.neighbors if near.position in yours
    ]


def _likely(sampler: Sampler, trials: Sequence[AskedSample]) -> Mistake | None:
    seen = [(t, *pair) for t in trials if not t.sample.walk for pair in _pairs(t)]
    if all(view.shows(facts) for _, facts, view in seen):
        return built_wrongly(sampler)
    if any(goal.startswith("<") for *_, view in seen for goal in view.goals):
        return swapped_arguments(sampler) or GOALS_UNREADABLE
    if all(set(view.goals) == set(trial.facts.goals) for trial, _, view in seen):
        # No goal was removed on arrival. See whether one is when its cell is left.
        on_goals = [Sample(t.facts.goals[0], 1, t.facts.goals) for t, *_ in seen[:10]]
        leaving = sampler.experiment("get_neighbors", on_goals, heuristic=False)
        still_left = [t.sample.start in view.goals for t in leaving for view in t.seen.neighbors]
        return REMOVED_LATE if still_left and not any(still_left) else GOAL_KEPT
    if all(set(view.goals) == {view.position} & {*trial.facts.goals} for trial, _, view in seen):
        return KEEPS_ONLY_REACHED
    if any(set(view.goals) - set(trial.facts.goals) for trial, _, view in seen):
        return GOAL_GAINED
    lost = [(t, view, goal) for t, facts, view in seen for goal in {*facts.goals} - {*view.goals}]
    if not lost:
        return None
    if all(goal in (near.position for near in t.facts.neighbors) for t, _, goal in lost):
        return GOAL_LEAKS
    lines = (zip(cell_of(view.position), cell_of(goal), strict=True) for _, view, goal in lost)
    in_line = all(any(mine == its for mine, its in line) for line in lines)
    return SAME_LINE if in_line else GOAL_LOST
