"""get_neighbors: the moves, and what they cost."""

from collections import Counter
from collections.abc import Callable, Sequence

from autograder import shared_mistakes
from autograder.golden import Case
from autograder.judging.failure import Mistake, show_list, show_number
from autograder.judging.runs import STATE_KEPT
from autograder.judging.states.construction import built_wrongly, swapped_arguments
from autograder.judging.states.samples import AskedSample, Sampler, expect_unchanged, is_close
from autograder.judging.student import Student
from autograder.problems.search_problem import MovesSeen

_MOST_COMPARED = 4  # Drawings that a reader can compare by eye.

NO_RETURN = Mistake(
    "returns_nothing", "it always returns None: it is still empty, or has no `return`."
)
NOT_STATES = Mistake("neighbors_are_not_states", "it does not return a list of new state objects.")
ALWAYS_EMPTY = Mistake(
    "no_neighbors",
    "it returns an empty list for every state: it is not written yet, or adds nothing to the list.",
)
ONLY_FIRST = Mistake(
    "only_first_neighbor",
    "it stops after its first move, as when `return` is inside the loop, "
    "or the moves are joined by `elif`.",
)
ONLY_LAST = Mistake(
    "only_last_neighbor",
    "only the last move is kept, as when the line that adds a neighbour is outside the loop, "
    "or the list is started again inside it.",
)
MISSING_MOVE = shared_mistakes.MISSING_MOVE
NOT_MOVED = Mistake(
    "neighbor_not_moved",
    "every neighbour has its parent's own state: it is not given the result of the move, "
    "or the move is undone on data that it shares.",
)
SHARED_DATA = Mistake(
    "repeated_neighbor",
    "all the neighbours of a state are the same, so they share their data. "
    "Each needs a copy of its own, made inside the loop.",
)
REPEATED_MOVE = Mistake("repeated_neighbor", "a neighbour is added to the list more than once.")
ILLEGAL_MOVE = Mistake("illegal_move", "besides the legal moves, it makes some that are not legal.")
KEPT_BETWEEN_CALLS = Mistake(
    STATE_KEPT.id,
    "this state alone is right, so something is left from earlier calls, "
    "such as a list that all states share.",
)
MOVE_ORDER = Mistake("move_order", "the moves are tried in another order.")

COST_RESTARTS = Mistake("cost_not_accumulated", "a neighbour's cost leaves out its parent's.")
COST_STANDS_STILL = Mistake("wrong_step_cost", "a neighbour has its parent's cost: none is added.")
COST_PILES_UP = Mistake(
    "wrong_step_cost",
    "the cost is raised once more for each neighbour, not once from the parent's.",
)
COST_WITH_H = Mistake("cost_includes_h", "h is added into dist_from_start, which is only the cost.")
STEP_COST = Mistake("wrong_step_cost", "what a move adds to dist_from_start is not what it costs.")


def expect_neighbors(student: Student, case: Case, group: Sequence[Case] = ()) -> None:
    sampler = Sampler(student, case, group)
    trials = describe_neighbors(sampler)
    for trial in trials:
        expect_moves(sampler, trials, trial)
        _expect_costs(sampler, trials, trial)
    if sampler.expect.battery:
        # A cost may depend on h. Whether h can be computed at all is for another check.
        with_h = sampler.experiment("get_neighbors", [trial.sample for trial in trials], True)
        with_h = [trial for trial in with_h if has_right_moves(trial)]
        if wrong := [trial for trial in with_h if not _has_costs(trial, _right_cost)]:
            sampler.describe("get_neighbors", [wrong[0].sample], heuristic=True)
            _expect_costs(sampler, with_h, wrong[0])


def expect_move_order(student: Student, case: Case) -> None:
    """The first sample has the most moves. Wrong moves in any other are for `expect_neighbors`."""
    sampler = Sampler(student, case)
    trials = describe_neighbors(sampler)
    if trials and _names(trials[0], as_created(trials[0])) != _names(trials[0], right(trials[0])):
        expect_moves(sampler, trials, trials[0])
    judged = list(filter(has_right_moves, trials if sampler.expect.battery else trials[:1]))
    for trial in judged:
        if as_created(trial) != right(trial):
            raise sampler.failure(
                "get_neighbors",
                "creates its states in the wrong order.",
                trial.sample,
                f"Your order:          {_names(trial, as_created(trial))}",
                f"The handout's order: {_names(trial, right(trial))}",
                mistake=_particular(sampler, judged) or MOVE_ORDER,
            )


def _names(trial: AskedSample, positions: Sequence[str]) -> str:
    return ", ".join(trial.facts.rules.name_move(trial.facts.position, to) for to in positions)


def describe_neighbors(sampler: Sampler, heuristic: bool = False) -> list[AskedSample]:
    """By default without the heuristic, so that this works before compute_heuristic does."""
    samples = [sample for sample in sampler.samples if sampler.facts(sample).neighbors]
    return sampler.describe("get_neighbors", samples, heuristic)


def yours(trial: AskedSample) -> list[str]:
    positions = [view.position for view in trial.seen.neighbors]
    if trial.facts.rules.may_repeat_neighbors:
        return sorted(set(positions) - {trial.facts.position})
    return positions


def as_created(trial: AskedSample) -> list[str]:
    """By tiebreak_idx, which is what a search goes by."""
    views = trial.seen.neighbors
    created = sorted(views, key=lambda view: 0 if isinstance(view.serial, str) else view.serial)
    return [view.position for view in created]


def right(trial: AskedSample) -> list[str]:
    return [facts.position for facts in trial.facts.neighbors]


def has_right_moves(trial: AskedSample) -> bool:
    return trial.seen.is_whole and Counter(yours(trial)) == Counter(right(trial))


def expect_moves(sampler: Sampler, trials: list[AskedSample], trial: AskedSample) -> None:
    """Fail unless get_neighbors gave the right positions in `trial`, one of the `trials`."""
    if trial.seen.is_whole:
        # Goals that are left have a check of their own.
        expect_unchanged(sampler, "get_neighbors", trial, goals=False)
    if has_right_moves(trial):
        return
    if not trial.seen.is_whole:
        failure = sampler.unanswered(trials, trial)
        if failure.mistake is None and not failure.stands_alone:
            failure.mistake = _likely(sampler, trials, trial)
        raise failure
    did, evidence = f"returned {trial.seen.instead}.", ""
    if not trial.seen.instead:
        did = "gave the wrong states."
        evidence = _compared(sampler, yours(trial), right(trial))
    mistake = _likely(sampler, trials, trial)
    failure = sampler.failure("get_neighbors", did, trial.sample, evidence, mistake=mistake)
    illegal = [view for view in trial.seen.neighbors if view.position not in right(trial)]
    raise sampler.about_neighbor(failure, trial, illegal[0]) if illegal else failure


def _compared(sampler: Sampler, made: list[str], legal: list[str]) -> str:
    """Both lists of positions; or only their difference, where many drawings would hide it."""
    draw = sampler.problem.draw_positions
    if not (draw(made) and draw(legal)):
        return f"Yours: {show_list(made)}\nRight: {show_list(legal)}"
    if len(legal) <= _MOST_COMPARED:
        return f"Yours:\n{draw(made)}\nRight:\n{draw(legal)}"
    extra, missing = Counter(made) - Counter(legal), Counter(legal) - Counter(made)
    groups = {
        "Not legal": [position for position in extra if position not in legal],
        "Given more than once": [position for position in extra if position in legal],
        "Missing": list(missing),
    }
    lines = [f"You gave {len(made)} states, and there are {len(legal)} legal moves."]
    return "\n".join(lines + [f"{name}:\n{draw(some)}" for name, some in groups.items() if some])


def _likely(sampler: Sampler, trials: list[AskedSample], failed: AskedSample) -> Mistake | None:
    if has_right_moves(*sampler.experiment("get_neighbors", [failed.sample], False)):
        return KEPT_BETWEEN_CALLS
    trials = [trial for trial in trials if not trial.sample.walk]
    if all(map(has_right_moves, trials)):
        return built_wrongly(sampler)
    everywhere = [*trials, *sampler.elsewhere("get_neighbors", heuristic=False)]
    if all(trial.seen.instead == "None" for trial in everywhere):
        return NO_RETURN
    if failed.seen.instead:
        return NOT_STATES if all(trial.seen.instead for trial in everywhere) else None
    is_whole = all(trial.seen.is_whole and not trial.seen.instead for trial in trials)
    return (
        swapped_arguments(sampler)
        or (is_whole and _pattern(everywhere))
        or _particular(sampler, trials)
        or (is_whole and _difference(everywhere))
        or None
    )


def _particular(sampler: Sampler, trials: list[AskedSample]) -> Mistake | None:
    """A mistake that only this problem has."""
    seen = [
        MovesSeen(trial.facts.position, as_created(trial), right(trial), trial.seen.error)
        for trial in trials
    ]
    try:
        return sampler.problem.diagnose_moves(seen)
    except Exception:  # A student's positions may hold anything, and a cause decides no points.
        return None


def _pattern(trials: list[AskedSample]) -> Mistake | None:
    def always(holds: Callable[[list[str], list[str]], bool]) -> bool:
        return all(holds(yours(trial), right(trial)) for trial in trials)

    if always(lambda got, legal: not got):
        return ALWAYS_EMPTY
    if all(set(yours(trial)) == {trial.facts.position} for trial in trials):
        return NOT_MOVED
    if always(lambda got, legal: got in ([], legal[:1])):
        return ONLY_FIRST
    if always(lambda got, legal: got in ([], legal[-1:])):
        return ONLY_LAST
    if always(lambda got, legal: len(got) == len(legal) and len(set(got)) == 1):
        return SHARED_DATA
    return None


def _difference(trials: list[AskedSample]) -> Mistake | None:
    pairs = [(yours(trial), set(right(trial))) for trial in trials]
    if all(set(got) == legal for got, legal in pairs):
        return REPEATED_MOVE
    if all(set(got) <= legal and len(set(got)) == len(got) for got, legal in pairs):
        return MISSING_MOVE
    return ILLEGAL_MOVE if all(set(got) >= legal for got, legal in pairs) else None


# The cost that a neighbour would have: from the trial, the cost of the step, and its place.
_Cost = Callable[[AskedSample, float, int], float]


def _right_cost(trial: AskedSample, step: float, place: int) -> float:
    return trial.facts.cost + step


def _has_costs(trial: AskedSample, cost: _Cost) -> bool:
    steps = {near.position: near.cost - trial.facts.cost for near in trial.facts.neighbors}
    return all(
        is_close(view.cost, cost(trial, steps.get(view.position, 1), place))
        for place, view in enumerate(trial.seen.neighbors)
    )


def _with_h(trial: AskedSample, step: float, place: int) -> float:
    h = trial.seen.before.h
    return trial.facts.cost + step + (0 if isinstance(h, str) else h)


_WRONG_COSTS: list[tuple[Mistake, _Cost]] = [
    (COST_RESTARTS, lambda trial, step, place: step),
    (COST_RESTARTS, lambda trial, step, place: 0),
    (COST_STANDS_STILL, lambda trial, step, place: trial.facts.cost),
    (COST_PILES_UP, lambda trial, step, place: trial.facts.cost + step * (place + 1)),
    (COST_WITH_H, _with_h),
]


def _expect_costs(sampler: Sampler, trials: list[AskedSample], trial: AskedSample) -> None:
    if _has_costs(trial, _right_cost):
        return
    costs = {near.position: near.cost for near in trial.facts.neighbors}
    view, cost = next(
        (view, cost)
        for view in trial.seen.neighbors
        if not is_close(view.cost, cost := costs.get(view.position, trial.facts.cost + 1))
    )
    trials = [each for each in trials if not each.sample.walk and has_right_moves(each)]
    if all(_has_costs(each, _right_cost) for each in trials):
        mistake = built_wrongly(sampler)
    else:
        trials += filter(has_right_moves, sampler.elsewhere("get_neighbors", heuristic=False))
        fits = (known for known, wrong in _WRONG_COSTS if all(_has_costs(t, wrong) for t in trials))
        mistake = swapped_arguments(sampler) or next(fits, STEP_COST)
    did = f"gave {view.position} a dist_from_start of "
    did += f"{show_number(view.cost)}, not {show_number(cost)}."
    raise sampler.failure("get_neighbors", did, trial.sample, mistake=mistake)
