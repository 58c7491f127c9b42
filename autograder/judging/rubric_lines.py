"""Running the checks that a line of a search part's rubric names."""

from collections.abc import Callable, Sequence
from functools import partial

from autograder.golden import Case, Golden
from autograder.judging.designed import BelowTopTier
from autograder.judging.search.checks import expect_optimal_path_and_effort, expect_optimal_paths
from autograder.judging.search.diagnosis import best_first_search
from autograder.judging.search.tie_order import expect_tie_order
from autograder.judging.states.comparing import expect_equality, expect_order
from autograder.judging.states.designed import (
    expect_choice_handed_on,
    expect_consistent_h,
    expect_inadmissible_h,
)
from autograder.judging.states.goal import expect_goal_test
from autograder.judging.states.goals_left import expect_cached_mst, expect_goals_left
from autograder.judging.states.heuristic import expect_heuristic, expect_heuristic_passed_on
from autograder.judging.states.manhattan import expect_manhattan
from autograder.judging.states.moves import expect_move_order, expect_neighbors
from autograder.judging.states.samples import expect_all
from autograder.judging.student import Student
from autograder.rubric_lines import Check, RubricLine

_GroupCheck = Callable[[Student, Sequence[Case]], None]


def _on_each(*checks: Callable[[Student, Case], None]) -> _GroupCheck:
    def check_group(student: Student, cases: Sequence[Case]) -> None:
        for case in cases:
            for check in checks:
                check(student, case)

    return check_group


def _expect_paths(student: Student, cases: Sequence[Case]) -> None:
    expect_optimal_paths([best_first_search(student, case) for case in cases])


def _expect_effort(student: Student, case: Case) -> None:
    expect_optimal_path_and_effort(best_first_search(student, case))


def _expect_tie_order(student: Student, case: Case) -> None:
    expect_tie_order(best_first_search(student, case))


# The group of the golden file that each check reads, and what it does with those cases.
_CHECKS: dict[Check, tuple[str, _GroupCheck]] = {
    Check.NEIGHBORS: ("states", _on_each(expect_neighbors, expect_choice_handed_on)),
    Check.MOVE_ORDER: ("states", _on_each(expect_move_order)),
    Check.GOAL_TEST: ("states", _on_each(expect_goal_test)),
    Check.HEURISTIC: ("states", _on_each(expect_heuristic, expect_heuristic_passed_on)),
    Check.CONSISTENT_H: ("designed", expect_consistent_h),
    Check.INADMISSIBLE_H: ("designed", expect_inadmissible_h),
    Check.ORDER: ("order", _on_each(expect_order)),
    Check.EQUALITY: ("equality", _on_each(expect_equality)),
    Check.STATES: ("states", _on_each(expect_neighbors, expect_heuristic)),
    Check.PATHS: ("problems", _expect_paths),
    Check.EFFORT: ("problems", _on_each(_expect_effort)),
    Check.TIE_ORDER: ("tie_order", _on_each(_expect_tie_order)),
    Check.MANHATTAN: ("manhattan", _on_each(expect_manhattan)),
    Check.GOALS_LEFT: ("states", _on_each(expect_goals_left)),
    Check.MST_CACHE: ("cache", _on_each(expect_cached_mst)),
}


def expect_check(student: Student, golden: Golden, check: Check) -> None:
    """Make the check on its group of the part's cases."""
    group, check_group = _CHECKS[check]
    check_group(student, golden[group])


def as_test(line: RubricLine) -> Callable[[Student, Golden], None]:
    """The function that pytest calls for this line."""

    def test(student: Student, golden: Golden) -> None:
        checks = (partial(expect_check, student, golden, check) for check in line.checks)
        try:
            expect_all(student, *checks)
        except BelowTopTier as failure:
            if not failure.also:  # This is where `@partial_credit` leaves a score.
                vars(test)["__score__"] = failure.share * line.weight
            raise

    return test
