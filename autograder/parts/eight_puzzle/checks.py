"""The checks that only the 8-puzzle has: manhattan, the move order and the tie order."""

from itertools import zip_longest

from autograder.golden import Case, Expected
from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.search.checks import expect_optimal_path
from autograder.judging.search.run import Event, SearchRun, StateSnapshot, first_expansions
from autograder.judging.states.heuristic import WRONG_DISTANCES
from autograder.judging.states.moves import describe_neighbors
from autograder.judging.states.samples import Sampler
from autograder.judging.student import Student
from autograder.parts.eight_puzzle import mistakes
from autograder.problems.puzzle import GOAL, draw_boards, is_board
from autograder.sandbox.job import Fault, Job

# By how far the blank's index moves.
_DIRECTIONS = {3: "below", -1: "left", -3: "above", 1: "right"}


class ExpectedDistances(Expected):
    distances: list[int]
    mistaken: dict[str, list[int | float]]  # What each known mistake would give, by id.


def expect_manhattan(student: Student, case: Case) -> None:
    expect = ExpectedDistances.of(case)
    job = Job("autograder.probes.states:measure", ("state",), "manhattan", case.problem)
    yours = student.answer(job, list[float | str])
    if len(yours) != len(case.problem["pairs"]):
        raise student.failure(job, Fault("malformed"))
    for (first, second), right, said in zip(
        case.problem["pairs"], expect.distances, yours, strict=True
    ):
        if said != right:
            rounded = [value if isinstance(value, str) else round(value, 9) for value in yours]
            fits = [known for known in WRONG_DISTANCES if expect.mistaken[known.id] == rounded]
            reason = (
                f"manhattan({tuple(first)}, {tuple(second)}) gave {show_number(said)}, not {right}."
            )
            raise Failure(reason, mistake=next(iter(fits), None))


def expect_move_order(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    # The first sample has its blank in the middle, so it shows all four moves.
    sample, seen = next(describe_neighbors(sampler))
    blank = sample.facts.position.index("0")
    created = sorted(
        seen.neighbors, key=lambda view: 0 if isinstance(view.serial, str) else view.serial
    )
    yours = [_DIRECTIONS.get(view.position.find("0") - blank, "?") for view in created]
    right = list(_DIRECTIONS.values())
    if yours != right:
        mistake = mistakes.TILE_ORDER if yours == right[2:] + right[:2] else mistakes.MOVE_ORDER
        raise sampler.failure(
            "get_neighbors creates its states in the wrong order.",
            sample,
            f"Yours moves the blank: {', '.join(yours) or 'nowhere'}",
            f"The handout's order:   {', '.join(right)}",
            mistake=mistake if sorted(yours) == sorted(right) else None,
        )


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
