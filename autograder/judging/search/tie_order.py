"""Does a search expand states in the one order that the handout's rules leave?"""

from itertools import zip_longest

from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.search.checks import expect_optimal_path
from autograder.judging.search.run import Event, SearchRun, StateSnapshot, first_expansions
from autograder.rules import current_rules

SHARED_TIEBREAK = Mistake(
    "shared_tiebreak_idx",
    "neighbours are copies of their parent, so they never get a tiebreak_idx of their own.",
)
OWN_TIEBREAK = Mistake(
    "search_breaks_ties", "the search breaks ties in its own way, not by the states' __lt__."
)


class OutOfOrder(Failure):
    """It knows its step, where every expansion counts, so that the replay can open there."""

    wrong_step: tuple[int, str]  # The number, and what happened.


def expect_tie_order(run: SearchRun) -> None:
    """Distinct states are first expanded in exactly the recorded order."""
    expect_optimal_path(run)
    goal = run.answer.path and run.answer.path[-1]  # A search may expand it before it tests it.
    yours = [state for state in first_expansions(run.events) if state.identity != goal]
    for number, (state, right) in enumerate(zip_longest(yours, run.expect.sequence or []), 1):
        if state is None or state.identity != right:
            raise _out_of_order(run, number, state, right)
    run.student.remarks.append(f"{run.case.name}: all {len(yours)} expansions in order")


def _out_of_order(
    run: SearchRun, number: int, state: StateSnapshot | None, right: str | None
) -> Failure:
    reason = f"Expansion number {number} is not the one that the handout's order leads to."
    taken = [event.state for event in run.expansions]
    step = 1 + (taken.index(state) if state else len(taken))
    if state is None or right is None:
        what = (
            f"ends without expanding {right}" if state is None else f"goes on to {state.identity}"
        )
        failure = OutOfOrder(reason, run.drawn, f"Your search {what}.")
        failure.wrong_step = step, f"Your search {what}."
        return failure
    generated = {near.identity: near for event in reversed(run.events) for near in event.neighbors}
    rival = generated.get(right)
    captions = [f"yours{_f_value(state)}", f"right{_f_value(rival)}"]
    drawn = run.problem.draw_positions([state.identity, right], captions)
    drawn = drawn or f"{captions[0]}: {state.identity}\n{captions[1]}: {right}"
    why = f"It expanded {state.identity}, but it was the turn of {right}."
    mistake = None
    if rival and _f_value(rival) == _f_value(state) != "":
        tie = "They tie on f, so the one that was created first should be expanded first."
        drawn += f"\n{current_rules().reword(tie)}"
        why += f" {current_rules().reword(tie)}"
        mistake = _why_ties_differ(run.events[0])
    failure = OutOfOrder(reason, run.drawn, drawn, mistake=mistake)
    failure.wrong_step = step, why
    return failure


def _why_ties_differ(first: Event) -> Mistake:
    serials = [near.serial for near in first.neighbors]
    shared = len(set(serials)) < len(serials)
    return SHARED_TIEBREAK if shared else OWN_TIEBREAK


def _f_value(state: StateSnapshot | None) -> str:
    if state is None or isinstance(state.g, str) or isinstance(state.h, str):
        return ""
    return f", f = {show_number(state.g + state.h)}"
