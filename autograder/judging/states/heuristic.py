"""compute_heuristic, and the h that neighbours end up with."""

import math
import re
from collections.abc import Sequence

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.states.samples import Facts, Sample, Sampler, Seen, View, expect_unchanged
from autograder.judging.student import Student
from autograder.problems import MultiGoalMaze, SingleGoalMaze

NOT_A_NUMBER = Mistake("h_is_not_a_number", "compute_heuristic does not return a number.")
AT_GOAL = Mistake("h_at_goal", "the case in which the problem is solved; h is then 0.")
TOO_HIGH = Mistake("h_too_high", "h adds more than the handout's formula does.")
TOO_LOW = Mistake("h_too_low", "h leaves out part of the handout's formula.")
ZERO = Mistake("h_is_zero", "compute_heuristic always gives 0.")
SWITCHED_OFF = Mistake(
    "use_heuristic_dropped", "neighbours are not given their parent's use_heuristic."
)
COPIED = Mistake("h_copied_from_parent", "a neighbour keeps its parent's h instead of its own.")
CACHE_KEY = Mistake(
    "cache_key",
    "the cache mixes up states: its key, or what it stores, is not just about the goals left.",
)
GOAL_AS_CELL = Mistake(
    "goal_used_as_cell", "self.goal is used as a cell; it is a tuple that holds one."
)
TOO_EARLY = Mistake("h_before_goal_removed", "h is computed before the reached goal is removed.")

# Distances that are mistaken for the Manhattan distance, in any heuristic that uses it.
STRAIGHT_LINE = Mistake(
    "euclidean_distance", "distance is measured in a straight line, not in steps."
)
NO_ABS = Mistake("signed_distance", "a difference in rows or columns is allowed to be negative.")
LARGER_AXIS = Mistake("chebyshev_distance", "only the larger of the two differences is counted.")
WRONG_DISTANCES = (STRAIGHT_LINE, NO_ABS, LARGER_AXIS)


def expect_heuristic(student: Student, case: Case, known: Sequence[Mistake] = ()) -> None:
    """On states that the grader constructs. The case has the values that `known` mistakes give."""
    sampler = Sampler(student, case)
    try:
        described = list(sampler.describe("compute_heuristic", _always_met(sampler), True))
    except Failure as failure:
        fault = sampler.reply.fault
        if fault and isinstance(sampler.problem, SingleGoalMaze):
            took_tuple_for_cell = re.search(
                r"'int' and 'tuple'|'tuple' and 'int'|2, got 1", fault.message
            )
            failure.mistake = GOAL_AS_CELL if took_tuple_for_cell else failure.mistake
        raise
    for sample, seen in described:
        if not _is(seen.before.h, sample.facts.h):
            mistake = _likely([(sample.facts, seen.before.h) for sample, seen in described], known)
            reason = f"compute_heuristic gave {_contrast(seen.before, sample.facts)}"
            raise sampler.failure(
                reason, sample, _admissibility(seen.before, sample.facts), mistake=mistake
            )


def expect_heuristic_passed_on(student: Student, case: Case) -> None:
    """On the states that get_neighbors makes, with the heuristic on and off."""
    sampler = Sampler(student, case)
    for sample, seen in sampler.describe("compute_heuristic", _always_met(sampler), heuristic=True):
        expect_unchanged(sampler, "compute_heuristic", sample, seen)
    samples = [sample for sample in sampler.samples if sample.facts.neighbors]
    for heuristic in True, False:
        try:
            described = list(sampler.describe("get_neighbors", samples, heuristic))
        except Failure as failure:
            struck = sampler.struck
            if not heuristic or not _neighbors_work(sampler, samples):
                return  # The check of get_neighbors says what is wrong.
            if struck and any(facts.is_goal for facts in struck.facts.neighbors):
                failure.mistake = failure.mistake or AT_GOAL
            raise
        pairs = [
            (sample, seen, *pair) for sample, seen in described for pair in _matched(sample, seen)
        ]
        for sample, _, facts, view in pairs:
            if not heuristic and not _is(view.h, 0):
                reason = f"get_neighbors gave {view.position} an h, though use_heuristic is False."
                raise sampler.failure(reason, sample, mistake=SWITCHED_OFF)
            if heuristic and not _is(view.h, facts.h):
                reason = f"get_neighbors gave {sampler.label(view)} an {_contrast(view, facts)}"
                raise sampler.failure(reason, sample, mistake=_likely_in_neighbors(pairs))


def _always_met(sampler: Sampler) -> list[Sample]:
    """A class that strikes off goals late never meets a state with none, and may not allow one."""
    many_goals = isinstance(sampler.problem, MultiGoalMaze)
    return [sample for sample in sampler.constructed if sample.goals or not many_goals]


def _neighbors_work(sampler: Sampler, samples: list[Sample]) -> bool:
    failed_job = sampler.student.last_job
    try:
        list(sampler.describe("get_neighbors", samples, heuristic=False))
    except Failure:
        return False
    sampler.student.last_job = failed_job
    return True


def _matched(sample: Sample, seen: Seen) -> list[tuple[Facts, View]]:
    """The neighbours that are right in all but perhaps h. Other checks deal with the rest."""
    return [
        (facts, view)
        for facts in sample.facts.neighbors
        for view in seen.neighbors
        if (view.position, view.goals) == (facts.position, facts.goals)
        and seen.after.position == seen.before.position
    ]


def _likely(
    values: Sequence[tuple[Facts, float | str]], known: Sequence[Mistake]
) -> Mistake | None:
    wrong = [(facts, h) for facts, h in values if not _is(h, facts.h)]
    if all(facts.is_goal for facts, _ in wrong):
        return AT_GOAL
    if any(isinstance(h, str) for _, h in wrong):
        return NOT_A_NUMBER
    if all(h == 0 for _, h in values):
        return ZERO
    for mistake in known:
        if all(_is(h, facts.mistaken[mistake.id]) for facts, h in values):
            return mistake
    too_high = {float(h) > facts.h for facts, h in wrong}
    return None if len(too_high) > 1 else TOO_HIGH if True in too_high else TOO_LOW


def _likely_in_neighbors(pairs: Sequence[tuple[Sample, Seen, Facts, View]]) -> Mistake | None:
    if all(view.h == 0 for *_, view in pairs):
        return SWITCHED_OFF
    if all(view.h == seen.before.h for _, seen, _, view in pairs):
        return COPIED
    wrong = [(sample, facts, view) for sample, _, facts, view in pairs if not _is(view.h, facts.h)]
    if all(facts.is_goal for _, facts, _ in wrong):
        return AT_GOAL
    if all(_is(view.h, facts.mistaken.get(TOO_EARLY.id, math.inf)) for _, facts, view in wrong):
        return TOO_EARLY
    # Constructed with a cache of its own, such a state has already been found right.
    return CACHE_KEY if all(sample.goals for sample, *_ in wrong) else None


def _is(value: float | str, right: float) -> bool:
    return not isinstance(value, str) and abs(value - right) < 1e-9


def _contrast(view: View, facts: Facts) -> str:
    return f"h = {show_number(view.h)}, where the handout's h is {show_number(facts.h)}."


def _admissibility(view: View, facts: Facts) -> str:
    if isinstance(view.h, str) or facts.distance is None or view.h <= facts.distance:
        return ""
    return f"The true distance is only {show_number(facts.distance)}, so A* may miss the best path."
