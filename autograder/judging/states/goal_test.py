"""is_goal."""

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake
from autograder.judging.states.samples import Sample, Sampler, expect_unchanged
from autograder.judging.student import Student

GOAL_MISSED = Mistake(
    "goal_not_recognised", "the test fails where the problem is solved. What does self.goal hold?"
)
GOAL_TOO_SOON = Mistake("goal_test_too_loose", "the test holds before the problem is solved.")


def expect_goal_test(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    try:
        _expect_verdicts(sampler, sampler.constructed, heuristic=False)
    except Failure:
        failed_job = student.last_job
        # Where goals are struck off is another test's rule. This one asks only that a walk
        # over every goal ends in a goal state, however the class brings that about.
        samples = [sample for sample in sampler.samples if sample.goals]
        unsolved = [sample for sample in samples if not sample.walk]
        walks_end_right = samples and any(_passes(sampler, samples, on) for on in (False, True))
        if not (walks_end_right and _passes(sampler, unsolved, heuristic=False)):
            student.last_job = failed_job
            raise


def _passes(sampler: Sampler, samples: list[Sample], heuristic: bool) -> bool:
    try:
        _expect_verdicts(sampler, samples, heuristic)
    except Failure:
        return False
    return True


def _expect_verdicts(sampler: Sampler, samples: list[Sample], heuristic: bool) -> None:
    for sample, seen in sampler.describe("is_goal", samples, heuristic):
        if seen.is_goal != sample.facts.is_goal:
            reason = f"is_goal gave {seen.is_goal}, where {sample.facts.is_goal} is right."
            raise sampler.failure(
                reason, sample, mistake=GOAL_TOO_SOON if seen.is_goal else GOAL_MISSED
            )
        if not sample.walk:
            expect_unchanged(sampler, "is_goal", sample, seen)
