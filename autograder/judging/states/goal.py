"""is_goal."""

from collections.abc import Callable, Sequence

from autograder import shared_mistakes
from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake
from autograder.judging.states.construction import built_wrongly
from autograder.judging.states.moves import NO_RETURN
from autograder.judging.states.samples import AskedSample, Sample, Sampler, expect_unchanged
from autograder.judging.student import Student


def _missed(cause: str) -> Mistake:
    return Mistake(shared_mistakes.GOAL_NOT_RECOGNISED.id, cause)


def _too_loose(cause: str) -> Mistake:
    return Mistake(shared_mistakes.GOAL_TEST_TOO_LOOSE.id, cause)


NEVER = _missed("it is false for every state, even where the problem is solved.")
AS_CELL = _missed("self.goal is compared as if it were a cell; it is a tuple that holds one.")
ON_A_GOAL = _missed(
    "it asks whether the cell is one of the goals, as in a maze with one goal. "
    "Here a goal that is reached is no longer in self.goal."
)
OTHER_TYPE = _missed(
    "a state from get_neighbors has the goal's values, but not its types. "
    "In Python, a tuple never equals a list."
)
ALWAYS = _too_loose("it is true for every state.")
BY_H = _too_loose("it relies on h being 0, but h is 0 everywhere when use_heuristic is False.")
TOO_SOON = _too_loose("it is true in some states where the problem is not solved.")
INVERTED = Mistake("goal_test_inverted", "it gives the opposite answer for every state.")


def expect_goal_test(student: Student, case: Case, group: Sequence[Case] = ()) -> None:
    sampler = Sampler(student, case, group)
    try:
        _expect_verdicts(sampler, sampler.constructed)
    except Failure:
        # Where goals are removed is another test's rule. This one asks only that a walk
        # over every goal ends in a goal state, however the class brings that about.
        samples = [sample for sample in sampler.samples if sample.goals]
        unsolved = [sample for sample in samples if not sample.walk]
        walks_end_right = samples and any(_passes(sampler, samples, on) for on in (False, True))
        if not (walks_end_right and _passes(sampler, unsolved, heuristic=False)):
            raise
    else:
        if walks := [sample for sample in sampler.expect.battery if sample.walk]:
            _expect_verdicts(sampler, walks)


def _is_right(trial: AskedSample) -> bool:
    return trial.seen.is_whole and bool(trial.seen.is_goal) == trial.facts.is_goal


def _passes(sampler: Sampler, samples: list[Sample], heuristic: bool, **more: bool) -> bool:
    return all(
        _is_right(trial) and (trial.sample.walk or trial.seen.before[:3] == trial.seen.after[:3])
        for trial in sampler.experiment("is_goal", samples, heuristic, **more)
    )


def _expect_verdicts(sampler: Sampler, samples: list[Sample]) -> None:
    trials = sampler.describe("is_goal", samples, heuristic=False)
    for trial in trials:
        sample, facts, seen = trial
        if sample.walk and not seen.before.shows(facts):
            continue  # The checks of get_neighbors say what is wrong.
        if not seen.is_whole:
            failure = sampler.unanswered(trials, trial)
            if failure.mistake is None and not failure.stands_alone:
                failure.mistake = _likely(sampler, trials)
            raise failure
        if not _is_right(trial):
            did = f"gave {seen.is_goal}, where {facts.is_goal} is right."
            raise sampler.failure("is_goal", did, sample, mistake=_likely(sampler, trials))
        if not sample.walk:
            expect_unchanged(sampler, "is_goal", trial)


def _likely(sampler: Sampler, trials: list[AskedSample]) -> Mistake | None:
    def gives(verdict: Callable[[AskedSample], object]) -> bool:
        return all(bool(trial.seen.is_goal) == bool(verdict(trial)) for trial in trials)

    samples = [trial.sample for trial in trials]
    is_whole = all(trial.seen.is_whole for trial in trials)
    if samples[0].walk:
        misses = not any(trial.seen.is_goal or trial.seen.error for trial in trials)
        return built_wrongly(sampler, ["goal"]) or (OTHER_TYPE if misses else None)
    if sampler.problem.has_goal_in_tuple and _passes(sampler, samples, False, bare_goal=True):
        return AS_CELL
    if not is_whole:
        return None
    trials = [*trials, *sampler.elsewhere("is_goal", heuristic=False)]
    if all(trial.seen.is_goal is None for trial in trials):
        return NO_RETURN
    if gives(lambda trial: False):
        on_goals = [Sample(each.goals[0], 1, each.goals) for each in samples if each.goals]
        verdicts = sampler.experiment("is_goal", on_goals, False) if on_goals else []
        return ON_A_GOAL if verdicts and all(each.seen.is_goal for each in verdicts) else NEVER
    if gives(lambda trial: True):
        return BY_H if _passes(sampler, samples, heuristic=True) else ALWAYS
    if gives(lambda trial: not trial.facts.is_goal):
        return INVERTED
    for mistake, formula in sampler.problem.wrong_goal_tests:
        if all(bool(trial.seen.is_goal) == bool(trial.facts.by(formula)) for trial in trials):
            return mistake
    return TOO_SOON if all(trial.seen.is_goal for trial in trials if trial.facts.is_goal) else None
