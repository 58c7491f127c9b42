"""The checks that only the 8-puzzle has: manhattan, the move order and the tie order."""

from itertools import zip_longest

from autograder.golden import Case, Expected
from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.search.checks import expect_optimal_path
from autograder.judging.search.run import Event, SearchRun, StateSnapshot, first_expansions
from autograder.judging.states.distances import WRONG_DISTANCES
from autograder.judging.states.moves import (
    NO_RETURN,
    describe_neighbors,
    expect_moves,
    expect_neighbors,
    has_right_moves,
)
from autograder.judging.states.samples import NOT_CALLED, Sampler, Trial, is_close
from autograder.judging.student import Student
from autograder.parts.eight_puzzle import mistakes
from autograder.problems.puzzle import BLANK_SHIFTS, GOAL, draw_boards, is_board
from autograder.sandbox.job import Fault, Job

ALWAYS_ZERO = Mistake("distance_is_zero", "it gives 0 for every two cells.")


class ExpectedDistances(Expected):
    distances: list[int]


def expect_manhattan(student: Student, case: Case) -> None:
    pairs, distances = case.problem["pairs"], ExpectedDistances.of(case).distances
    job = Job("autograder.probes.states:measure", ("state",), "manhattan", case.problem)
    yours = student.answer(job, list[float | str])
    if len(yours) != len(pairs):
        raise student.failure(job, Fault("malformed"))
    for (first, second), right, said in zip(pairs, distances, yours, strict=True):
        if said != right:
            call = f"manhattan({tuple(first)}, {tuple(second)})"
            reason = f"{call} gave {show_number(said)}, not {right}."
            raise Failure(reason, mistake=_likely_distance(pairs, yours))


def _likely_distance(pairs: list[list[list[int]]], yours: list[float | str]) -> Mistake | None:
    if len(set(yours)) == 1:
        constants = {"None": NO_RETURN, 0: ALWAYS_ZERO, "a value of type function": NOT_CALLED}
        return constants.get(yours[0])
    for mistake, distance in WRONG_DISTANCES:
        if all(is_close(said, distance(*pair)) for pair, said in zip(pairs, yours, strict=True)):
            return mistake
    return None


def expect_slides(student: Student, case: Case) -> None:
    expect_neighbors(student, case, mistakes.diagnose_moves)


def expect_move_order(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    trials = describe_neighbors(sampler)
    # The first sample has its blank in the middle, so it shows all four moves.
    if _directions(trials[0]) != list(BLANK_SHIFTS):
        expect_moves(sampler, trials, trials[0], mistakes.diagnose_moves)
    judged = [trials[0], *filter(has_right_moves, trials if sampler.expect.battery else [])]
    for trial in judged:
        yours = _directions(trial)
        if yours != (right := [name for name in BLANK_SHIFTS if name in yours]):
            by_tile = [-shift for shift in BLANK_SHIFTS.values()]
            is_tile_order = [BLANK_SHIFTS[name] for name in _directions(trials[0])] == by_tile
            raise sampler.failure(
                "get_neighbors creates its states in the wrong order.",
                trial.sample,
                f"Yours moves the blank: {', '.join(yours)}",
                f"The handout's order:   {', '.join(right)}",
                mistake=mistakes.TILE_ORDER if is_tile_order else mistakes.MOVE_ORDER,
            )


def _directions(trial: Trial) -> list[str]:
    """In the order in which the neighbours were created."""
    created = sorted(
        trial.seen.neighbors, key=lambda view: 0 if isinstance(view.serial, str) else view.serial
    )
    return [mistakes.direction(trial.facts.position, view.position) for view in created]


def expect_tie_order(run: SearchRun) -> None:
    """Distinct states are first expanded in exactly the recorded order."""
    expect_optimal_path(run)
    yours = [state for state in first_expansions(run.events) if state.identity != GOAL]
    for number, (state, right) in enumerate(zip_longest(yours, run.expect.sequence or []), 1):
        if state is None or state.identity != right:
            raise _out_of_order(run, number, state, right)
    run.student.remarks.append(f"{run.case.name}: all {len(yours)} expansions in order")


def _out_of_order(
    run: SearchRun, number: int, state: StateSnapshot | None, right: str | None
) -> Failure:
    reason = f"Expansion number {number} is not the one that the handout's order leads to."
    if state is None or right is None:
        what = (
            f"ends without expanding {right}" if state is None else f"goes on to {state.identity}"
        )
        return Failure(reason, run.drawn, f"Your search {what}.")
    generated = {near.identity: near for event in reversed(run.events) for near in event.neighbors}
    rival = generated.get(right)
    captions = [f"yours{_f_value(state)}", f"right{_f_value(rival)}"]
    boards = draw_boards([state.identity, right], captions) if is_board(state.identity) else ""
    mistake = None
    if rival and _f_value(rival) == _f_value(state) != "":
        boards += "\nThey tie on f, so the one that was created first should be expanded first."
        mistake = _why_ties_differ(run.events[0])
    return Failure(reason, run.drawn, boards, mistake=mistake)


def _why_ties_differ(first: Event) -> Mistake:
    serials = [near.serial for near in first.neighbors]
    shared = len(set(serials)) < len(serials)
    return mistakes.SHARED_TIEBREAK if shared else mistakes.OWN_TIEBREAK


def _f_value(state: StateSnapshot | None) -> str:
    if state is None or isinstance(state.g, str) or isinstance(state.h, str):
        return ""
    return f", f = {show_number(state.g + state.h)}"
