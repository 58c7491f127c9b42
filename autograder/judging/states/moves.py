"""get_neighbors and is_goal: the moves, what they cost, and where they end."""

from collections import Counter
from collections.abc import Iterator

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake, show_list, show_number
from autograder.judging.states.samples import Sample, Sampler, Seen, expect_unchanged
from autograder.judging.student import Student
from autograder.problems import Ladder, Puzzle
from autograder.problems.grid import GridProblem
from autograder.problems.puzzle import draw_boards, is_board

NOT_STATES = Mistake("neighbors_are_not_states", "it does not return a list of new state objects.")
MISSING_MOVE = Mistake("missing_move", "a direction is left out, or a bound is too tight.")
OFF_BOARD = Mistake(
    "moves_off_the_board", "a bound is too loose. In Python, index -1 wraps round to the far side."
)
ILLEGAL_MOVE = Mistake("illegal_move", "a neighbour is not one legal move away from the state.")
REPEATED_MOVE = Mistake(
    "repeated_neighbor", "a move is made twice, or neighbours share their data."
)
STALE_NEIGHBOR = Mistake(
    "neighbor_built_wrongly",
    "a neighbour looks right but is handed something stale, such as its parent's zero_loc.",
)
ROW_COL = Mistake("row_and_col_swapped", "a cell is read as (col, row); cells are (row, col).")
COST_RESTARTS = Mistake("cost_not_accumulated", "a neighbour's cost leaves out its parent's.")
STEP_COST = Mistake("wrong_step_cost", "a move does not add exactly 1 to dist_from_start.")

GOAL_MISSED = Mistake(
    "goal_not_recognised", "the test fails where the problem is solved. What does self.goal hold?"
)
GOAL_TOO_SOON = Mistake("goal_test_too_loose", "the test holds before the problem is solved.")


def expect_neighbors(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    try:
        described = describe_neighbors(sampler)
    except Failure as failure:
        fault = sampler.reply.fault
        if fault and fault.name == "IndexError" and isinstance(sampler.problem, Puzzle):
            # The first sample has its blank in the middle, where no move leaves the board.
            failure.mistake = OFF_BOARD if sampler.struck in sampler.constructed[1:] else None
        raise
    for sample, seen in described:
        if seen.instead:
            reason = f"get_neighbors returned {seen.instead}."
            raise sampler.failure(reason, sample, mistake=NOT_STATES)
        # Goals that are left have a check of their own.
        seen.after.goals = seen.before.goals
        expect_unchanged(sampler, "get_neighbors", sample, seen)
        _expect_moves(sampler, sample, seen)
        _expect_costs(sampler, sample, seen)


def describe_neighbors(sampler: Sampler) -> Iterator[tuple[Sample, Seen]]:
    """Without the heuristic, so that this works before compute_heuristic does."""
    samples = [sample for sample in sampler.samples if sample.facts.neighbors]
    return sampler.describe("get_neighbors", samples, heuristic=False)


def _expect_moves(sampler: Sampler, sample: Sample, seen: Seen) -> None:
    right = [facts.position for facts in sample.facts.neighbors]
    yours = [view.position for view in seen.neighbors]
    if isinstance(sampler.problem, Ladder):
        yours = sorted(set(yours) - {sample.facts.position})
    if Counter(yours) == Counter(right):
        return
    if isinstance(sampler.problem, Puzzle) and yours and all(map(is_board, yours)):
        evidence = f"Yours:\n{draw_boards(yours[:8])}\nRight:\n{draw_boards(right)}"
    else:
        evidence = f"Yours: {show_list(yours)}\nRight: {show_list(right)}"
    mistake = _wrong_moves(sampler, sample, yours, right)
    raise sampler.failure("get_neighbors gave the wrong states.", sample, evidence, mistake=mistake)


def _wrong_moves(sampler: Sampler, sample: Sample, yours: list[str], right: list[str]) -> Mistake:
    if sample.walk:
        return STALE_NEIGHBOR  # The same state passed when the grader constructed it.
    if set(yours) <= set(right):
        return REPEATED_MOVE if len(set(yours)) < len(yours) else MISSING_MOVE
    problem = sampler.problem
    if isinstance(problem, Puzzle) and set(yours) > set(right) and len(yours) <= 4:
        return OFF_BOARD
    if isinstance(problem, GridProblem):
        mirrored = str(problem.cells[sample.facts.position][::-1])
        if mirrored != sample.facts.position and all(
            cell in problem.cells and problem.step_cost(cell, mirrored) for cell in yours
        ):
            return ROW_COL
    return ILLEGAL_MOVE


def _expect_costs(sampler: Sampler, sample: Sample, seen: Seen) -> None:
    right = sample.cost + len(sample.walk) + 1
    for view in seen.neighbors:
        if view.cost != right:
            reason = f"get_neighbors gave {view.position} a dist_from_start of "
            reason += f"{show_number(view.cost)}, not {right}."
            raise sampler.failure(
                reason, sample, mistake=COST_RESTARTS if view.cost == 1 else STEP_COST
            )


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
