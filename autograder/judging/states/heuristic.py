"""compute_heuristic, and the h that neighbours end up with."""

from collections.abc import Sequence
from typing import NamedTuple

from autograder.golden import Case
from autograder.judging.failure import Mistake, show_number
from autograder.judging.states.construction import blame_unhashable, built_wrongly
from autograder.judging.states.moves import describe_neighbors
from autograder.judging.states.samples import (
    NOT_CALLED,
    AskedSample,
    Facts,
    Sample,
    Sampler,
    View,
    expect_unchanged,
    is_close,
)
from autograder.judging.student import Student
from autograder.problems.search_problem import WrongFormulas
from autograder.shared_mistakes import H_INCLUDES_G

NO_RETURN = Mistake(
    "h_is_not_a_number", "it returns None for every state: it is still empty, or has no `return`."
)
NOT_A_NUMBER = Mistake("h_is_not_a_number", "compute_heuristic does not always return a number.")
AT_GOAL = Mistake("h_at_goal", "it goes wrong only when the problem is solved. h must then be 0.")
TOO_HIGH = Mistake("h_too_high", "h is above the handout's for some states, and never below it.")
TOO_LOW = Mistake("h_too_low", "h is below the handout's for some states, and never above it.")
ZERO = Mistake("h_is_zero", "compute_heuristic gives 0 for every state.")
SWITCHED_OFF = Mistake(
    "use_heuristic_dropped", "neighbours are not given their parent's use_heuristic."
)
FORCED = Mistake(
    "h_while_switched_off",
    "h is computed although the heuristic is off. Leave h to the constructor, which makes it 0.",
)
COPIED = Mistake("h_copied_from_parent", "a neighbour keeps its parent's h instead of its own.")
CACHE_KEY = Mistake(
    "cache_key",
    "h is right for this state alone, so a value kept from another state is used for it. "
    "What a cache stores must depend on its key and on nothing else.",
)
GOAL_AS_CELL = Mistake(
    "goal_used_as_cell", "self.goal is used as a cell; it is a tuple that holds one."
)
TOO_EARLY = Mistake("h_before_goal_removed", "h is computed before the reached goal is removed.")


class _Neighbor(NamedTuple):
    """A state that get_neighbors made, with what the rules say of it."""

    parent: AskedSample
    facts: Facts
    view: View


def expect_heuristic(student: Student, case: Case, group: Sequence[Case] = ()) -> None:
    """On states that the grader constructs. An h that students design has its own checks."""
    sampler = Sampler(student, case, group)
    if sampler.problem.consistent_h:
        return
    trials = sampler.describe("compute_heuristic", _always_met(sampler), heuristic=True)
    for trial in trials:
        sample, facts, seen = trial
        if not seen.is_whole:
            failure = sampler.unanswered(trials, trial)
            if failure.mistake is None and not failure.stands_alone:
                failure.mistake = _likely(sampler, trials, trial)
            raise failure
        if not _is_right(trial):
            raise sampler.failure(
                "compute_heuristic",
                f"gave {_contrast(seen.before, facts)}",
                sample,
                facts.rules.explain_estimate(facts.identity),
                mistake=_likely(sampler, trials, trial),
            )


def expect_heuristic_passed_on(student: Student, case: Case) -> None:
    """On the states that get_neighbors makes, with the heuristic on and off."""
    sampler = Sampler(student, case)
    constructed = sampler.describe("compute_heuristic", _always_met(sampler), heuristic=True)
    for trial in constructed:
        if not trial.seen.is_whole:
            raise sampler.unanswered(constructed, trial)
        expect_unchanged(sampler, "compute_heuristic", trial)
    samples = [sample for sample in sampler.samples if sampler.facts(sample).neighbors]
    without = sampler.experiment("get_neighbors", samples, heuristic=False)
    neighbors_work = all(trial.seen.is_whole for trial in without)
    trials = sampler.experiment("get_neighbors", samples, heuristic=True)
    if not neighbors_work and not all(trial.seen.is_whole for trial in trials):
        return  # The check of get_neighbors says what is wrong.
    trials = describe_neighbors(sampler, heuristic=True)
    if broken := [trial for trial in trials if not trial.seen.is_whole]:
        failure = sampler.unanswered(trials, broken[0])
        if failure.mistake is None and not failure.stands_alone:
            failure.mistake = built_wrongly(sampler, ["goal"]) or _at_goal(sampler, broken)
            blame_unhashable(sampler, failure)
        raise failure
    neighbors = _matched(trials)
    for parent, facts, view in neighbors:
        if not is_close(view.h, facts.h):
            how = facts.rules.explain_estimate(facts.identity)
            raise sampler.failure(
                "get_neighbors",
                f"gave {sampler.label(view)} an {_contrast(view, facts)}",
                parent.sample,
                how and f"For that neighbour:\n{how}",
                mistake=_likely_in_neighbors(sampler, neighbors),
            )
    for parent, _, view in _matched(without) if neighbors_work else []:
        if not is_close(view.h, 0):
            describe_neighbors(sampler)
            did = f"gave {view.position} an h, though use_heuristic is False."
            is_dropped = built_wrongly(sampler, ["use_heuristic"])
            mistake = built_wrongly(sampler, []) or (SWITCHED_OFF if is_dropped else FORCED)
            raise sampler.failure("get_neighbors", did, parent.sample, mistake=mistake)


def _at_goal(sampler: Sampler, broken: Sequence[AskedSample]) -> Mistake | None:
    """Does get_neighbors raise only beside a goal, and does h raise for such a goal too?"""
    goals = [[near.sample for near in each.facts.neighbors if near.is_goal] for each in broken]
    if not all(goals):
        return None
    alone = sampler.experiment("compute_heuristic", goals[0], heuristic=True)
    return AT_GOAL if any(trial.seen.error for trial in alone) else None


def _always_met(sampler: Sampler) -> list[Sample]:
    """A class that removes goals late never meets a state with none, and may not allow one."""
    many_goals = sampler.problem.has_goals_left
    return [sample for sample in sampler.constructed if sample.goals or not many_goals]


def _is_right(trial: AskedSample) -> bool:
    return is_close(trial.seen.before.h, trial.facts.h)


def _matched(trials: Sequence[AskedSample]) -> list[_Neighbor]:
    """The neighbours that are right in all but perhaps h. Other checks deal with the rest."""
    return [
        _Neighbor(trial, facts, view)
        for trial in trials
        if trial.seen.after.position == trial.seen.before.position
        for facts in trial.facts.neighbors
        for view in trial.seen.neighbors
        if view.shows(facts)
    ]


def _likely(sampler: Sampler, trials: Sequence[AskedSample], failed: AskedSample) -> Mistake | None:
    def is_mended(samples: Sequence[Sample], **more: bool) -> bool:
        return all(map(_is_right, sampler.experiment("compute_heuristic", samples, True, **more)))

    everywhere = [*trials, *sampler.elsewhere("compute_heuristic", heuristic=True)]
    wrong = [trial for trial in everywhere if not (trial.seen.is_whole and _is_right(trial))]
    if all(trial.facts.is_goal for trial in wrong):
        return AT_GOAL
    samples = [trial.sample for trial in trials]
    if sampler.problem.has_goal_in_tuple and is_mended(samples, bare_goal=True):
        return GOAL_AS_CELL
    if not all(trial.seen.is_whole for trial in trials):
        return None
    values = [(trial.facts, trial.seen.before.h) for trial in everywhere]
    mistake = _likely_formula(values, sampler.problem.wrong_estimates)
    if mistake in (TOO_HIGH, TOO_LOW, None) and is_mended([failed.sample]):
        return CACHE_KEY
    return mistake


def _likely_formula(
    values: Sequence[tuple[Facts, float | str]], known: WrongFormulas
) -> Mistake | None:
    """The mistake that gives every one of these values of h, some of which are wrong."""
    if words := {h for _, h in values if isinstance(h, str)}:
        if all(h == "None" for _, h in values):
            return NO_RETURN
        is_function = words <= {"a value of type function", "a value of type method"}
        return NOT_CALLED if is_function else NOT_A_NUMBER
    if all(h == 0 for _, h in values):
        return ZERO
    # A class may answer for a goal before it comes to its formula.
    values = [(facts, h) for facts, h in values if not (facts.is_goal and h == 0)]
    for mistake, formula in known:
        if all(is_close(h, facts.by(formula)) for facts, h in values):
            return mistake
    if all(is_close(h, facts.h + facts.cost) for facts, h in values):
        return H_INCLUDES_G
    # No formula fits, so say only what holds for every value.
    gaps = {round(float(h) - facts.h, 6) for facts, h in values}
    ratios = {round(float(h) / facts.h, 6) for facts, h in values if facts.h}
    if min(gaps) < 0 < max(gaps):
        return None
    mistake = TOO_HIGH if max(gaps) > 0 else TOO_LOW
    if len({facts.h for facts, _ in values}) == 1:  # A gap and a ratio would both fit.
        return mistake
    if len(gaps) == 1:
        side = "above" if mistake is TOO_HIGH else "below"
        return Mistake(mistake.id, f"h is always {abs(gaps.pop()):g} {side} the handout's.")
    if len(ratios) == 1:
        ratio = ratios.pop()
        if 0 < ratio < 1 and is_close(round(1 / (divisor := round(1 / ratio)), 6), ratio):
            return Mistake(mistake.id, f"h is always the handout's divided by {divisor}.")
        return Mistake(mistake.id, f"h is always {ratio:g} times the handout's.")
    return mistake


def _likely_in_neighbors(sampler: Sampler, neighbors: Sequence[_Neighbor]) -> Mistake | None:
    if mistake := built_wrongly(sampler, ["goal"]):
        return mistake
    if all(view.h == 0 for *_, view in neighbors):
        return SWITCHED_OFF
    if all(view.h == parent.seen.before.h for parent, _, view in neighbors):
        return COPIED
    wrong = [near for near in neighbors if not is_close(near.view.h, near.facts.h)]
    if all(facts.is_goal for _, facts, _ in wrong):
        return AT_GOAL
    if not sampler.problem.has_goals_left:
        return None
    if all(
        is_close(view.h, Facts.of(facts.rules, Sample(facts.position, 0, parent.facts.goals)).h)
        for parent, facts, view in neighbors
    ):
        return TOO_EARLY
    # The grader hands each state that it constructs an empty cache.
    afresh = [facts.sample for _, facts, _ in wrong if not facts.is_goal]
    if not all(map(_is_right, sampler.experiment("compute_heuristic", afresh, heuristic=True))):
        return None
    # h is right in a new state and wrong in a neighbour, so what the cache gives is to blame.
    cached = [near for near in neighbors if near.facts.goals == near.parent.facts.goals]
    for mistake, formula in sampler.problem.wrong_estimates:
        if all(is_close(view.h, facts.by(formula)) for _, facts, view in cached + wrong):
            return Mistake(mistake.id, f"when the cache already has an answer, {mistake.cause}")
    return CACHE_KEY


def _contrast(view: View, facts: Facts) -> str:
    return f"h = {show_number(view.h)}, where the handout's h is {show_number(facts.h)}."
