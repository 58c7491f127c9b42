"""BFS and A*, and why a run of one failed.

A cause is named only if the search behaves as that mistake does on the whole battery. Otherwise
the report has just the first wrong step, and the student's own lines there. Each sign needs
something that the search did: that it did not do a thing may only mean that it crashed first.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from autograder.judging.battery import together
from autograder.judging.failure import Mistake
from autograder.judging.paths import Repair
from autograder.judging.runs import Finding
from autograder.judging.search.battery import GraphAttempt, battery_of, fingerprints, run_battery
from autograder.judging.search.mistakes import MISTAKES
from autograder.judging.search.run import ReturnedPath, Search, SearchRun
from autograder.judging.search.stand_in import run_with_stand_ins
from autograder.judging.search.trace import TraceJudge
from autograder.judging.states.samples import NOT_CALLED
from autograder.problems import Graph

Sign = Callable[[GraphAttempt], object]

# What each mistake shows on every graph that needs a search, whatever the order of expansion.
_NO_SEARCH: dict[str, Sign] = {
    # The template's first line looks the start up once.
    "empty_stub": lambda t: (
        not (t.seen.expanded or t.seen.tests or t.seen.error or t.path) and t.seen.lookups < 2
    ),
    # It looks the start up again, and then does nothing with it.
    "discards_the_start": lambda t: t.seen.lookups > 1 and not t.seen.expanded and t.path == [],
    "goal_test_not_called": lambda t: t.seen.returned.path == [t.graph.start] and not t.seen.tests,
    "own_goal_test": lambda t: t.seen.expanded and t.path == [] and not t.seen.tests,
    "goal_test_reversed": lambda t: t.seen.returned.path == [t.graph.start] and not t.seen.expanded,
}
_AT_THE_GOAL: dict[str, Sign] = {
    "never_stops_at_goal": lambda t: _reached_goal(t) and _left_nothing(t),
    "path_not_returned": lambda t: _reached_goal(t) and t.seen.returned.path == [],
}
# The same, on every graph where it comes to the goal with no wrong step.
_NO_PATH: dict[str, Sign] = {
    "path_of_positions": lambda t: t.seen.returned.bare,
    "path_holds_none": lambda t: t.seen.returned.none_first,
    "path_not_returned": lambda t: t.seen.returned.instead == "None",
    "path_is_not_a_list": lambda t: t.seen.returned.path is None and not t.seen.error,
    "backtrack_never_ends": lambda t: t.seen.error in ("endless", "RecursionError"),
    "parent_not_recorded": lambda t: t.seen.error == "KeyError",
    "path_cut_short": lambda t: (
        0 < len(t.seen.returned.path or ()) < 3
        and set(t.seen.returned.path or ()) & set(t.graph.goals)
    ),
    "returns_visited_states": lambda t: (
        t.seen.expanded and _expanded(t) <= set(t.seen.returned.path or ())
    ),
}
# The same, on every graph that has no path.
_NO_GOAL: dict[str, Sign] = {
    "none_for_no_path": lambda t: t.seen.returned.instead == "None",
    "path_when_there_is_none": lambda t: t.seen.returned.path,
    "pops_empty_frontier": lambda t: (
        t.seen.error in ("IndexError", "Empty", "endless") and _left_nothing(t)
    ),
    "no_path_not_handled": lambda t: t.seen.error and _left_nothing(t),
}
# The same, on every graph where it goes wrong. These are for a search with no known fingerprint.
_BROADLY: dict[str, Sign] = {
    "costs_are_capped": lambda t: t.best and t.graph.path_cost(t.best) >= 100 and t.path == [],
    "gives_up_at_dead_end": lambda t: (
        _gave_up(t) and t.seen.expanded and not t.graph.moves(t.seen.expanded[-1][0])
    ),
}


def explain(run: SearchRun) -> Finding:
    path: Sequence[str] | None = None if run.reply.fault else run.answer.path
    repair = run.paths.mend_shape(path)
    path = repair.path if repair else None if path and run.problem.path_fault(path) else path
    on_graph, by_steps = run.is_tiny, run.search.counts_steps
    steps = [(event.state, event.neighbors) for event in run.expansions]
    is_whole = on_graph or len(steps) == run.reply.steps
    wrong = TraceJudge(run.problem, by_steps).judge(steps, path if is_whole else None)
    if not on_graph:  # On the student's own states, the same calls could come of a fault in those.
        only_gave_up = path == [] and (not wrong or wrong.number > len(steps))
        mistake = _if(only_gave_up and _gives_up_when_large(run), "gives_up_at_a_limit")
        if isinstance(run.problem, Graph):  # A large one of the grader's own.
            mistake = mistake or _cause(run, bool(wrong))
        return Finding(wrong.why if wrong else "", mistake)
    # An illegal path is the failure that is told, unless a right one stands in for it.
    is_path_told = repair and not (wrong and run.student.has_stand_in(run.search.piece.path))
    if repair and is_path_told and (mistake := _shape(run, repair)):
        return Finding(mistake=mistake)
    table = TraceJudge(run.problem, by_steps).table(steps) if wrong else ""
    return Finding(f"{table}\n{wrong.why}".strip() if wrong else "", _cause(run, bool(wrong)))


best_first_search = Search(
    "best_first_search", counts_steps=False, explain=explain, with_stand_ins=run_with_stand_ins
)
breadth_first_search = replace(
    best_first_search, function="breadth_first_search", counts_steps=True
)


def _shape(run: SearchRun, repair: Repair) -> Mistake | None:
    """A short path can be mended by chance, so the longer ones must all need the same repair."""
    if not (trials := run_battery(run.student, run.search)):
        return repair.mistake
    longer = [t for t in trials if len(t.best) > 2 and t.seen.returned.path and not t.wrong_step]
    mistakes = {trial.repair and trial.repair.mistake for trial in longer}
    return _unusable_path(trials) or (mistakes.pop() if len(mistakes) == 1 else None)


def _cause(run: SearchRun, has_wrong_step: bool) -> Mistake | None:
    fault = run.reply.fault
    if fault and "'method' object is not" in fault.message:
        return NOT_CALLED
    trials = run_battery(run.student, run.search)
    if not trials:
        return None if has_wrong_step else _where_it_hangs(run)
    searched = [trial for trial in trials if len(trial.best) > 1]
    # A crash cuts a search short, so that it can look like many other mistakes.
    crashes = any(trial.seen.error not in ("", "endless") for trial in searched)
    if not crashes and (found := _shown_by(_NO_SEARCH, searched)):
        return found
    unusable = _unusable_path(trials)
    known = battery_of(run.student, run.search).diagnose(fingerprints(trials, not unusable))
    if not known and not crashes and (found := _shown_by(_AT_THE_GOAL, searched)):
        known, unusable = found, None
    if len(run.expect.path) == 1 and not unusable:
        at_goal = [trial.topic for trial in trials if len(trial.best) == 1]
        if known and known.id in ("never_stops_at_goal", "empty_frontier_at_goal"):
            return known
        return _if(all(at_goal) and not crashes, "start_is_goal")
    if not run.expect.path and not has_wrong_step:
        return _shown_by(_NO_GOAL, [t for t in trials if not t.best and not t.wrong_step])
    # No fingerprint has what is returned when there is no path, so that is a mistake of its own.
    is_invented = not (run.expect.path or unusable or fault) and run.answer.path != []
    if is_invented and (found := _shown_by(_NO_GOAL, [t for t in trials if not t.best])):
        return found
    if unusable or known:
        return together([mistake for mistake in (unusable, known) if mistake])
    if crashes:
        return None
    wrong = [trial for trial in searched if trial.topic not in (None, "shape")]
    if wrong and not run.search.counts_steps and all(map(_goes_by_cost, searched)):
        return MISTAKES["search_ignores_h"]
    if wrong and all(map(_NO_PATH["returns_visited_states"], searched)):
        return MISTAKES["returns_visited_states"]
    if wrong and _has_a_limit(searched, wrong):
        return MISTAKES["gives_up_at_a_limit"]
    empty = [trial for trial in wrong if trial.path == []]
    if empty and all(_expanded(trial).intersection(trial.graph.goals) for trial in empty):
        return MISTAKES["goes_past_the_goal"]
    return _shown_by(_BROADLY, wrong)


def _has_a_limit(searched: Sequence[GraphAttempt], wrong: Sequence[GraphAttempt]) -> bool:
    """Does it fail only by giving up, and always at some depth or number of expansions?"""
    nearest = min(len(trial.best) for trial in wrong)
    further = [trial for trial in searched if len(trial.best) > nearest]
    most = max(len(trial.seen.expanded) for trial in searched)
    by_depth = nearest > 3 and further and all(trial.path == [] for trial in further)
    by_count = most > 2 and all(len(trial.seen.expanded) == most for trial in wrong)
    return all(map(_gave_up, wrong)) and bool(by_depth or by_count)


def _gives_up_when_large(run: SearchRun) -> bool:
    """Is the search right on tiny graphs, yet unable to walk a corridor of this problem's size?"""
    trials = run_battery(run.student, run.search)
    if not trials or any(trial.topic for trial in trials):
        return False
    length = 4 * run.reply.steps + 1  # Its limit may count the states generated, not expanded.
    corridor = Graph([" -1-> ".join(map(str, range(length + 1)))], "0", [str(length)], {})
    job = replace(run.job_on(corridor), stop_after=2 * length)
    returned = run.student.experiment(job, ReturnedPath)
    return returned is not None and returned.path == []


def _goes_by_cost(trial: GraphAttempt) -> bool:
    """Is it a uniform-cost search? Its ties may go any way, so no fingerprint need fit."""
    costs = [cost for _, cost in trial.seen.expanded]
    return costs == sorted(costs) and trial.path is not None and not trial.paths.fault(trial.path)


def _reached(trial: GraphAttempt) -> set[str]:
    """The start, and the neighbours of all that it expanded."""
    graph = trial.graph
    return {graph.start, *(near for name in _expanded(trial) for near in graph.moves(name))}


def _expanded(trial: GraphAttempt) -> set[str]:
    return {name for name, _ in trial.seen.expanded}


def _gave_up(trial: GraphAttempt) -> bool:
    """Was returning [] its first wrong step?"""
    step = trial.wrong_step
    return trial.path == [] and step is not None and step.number > len(trial.seen.expanded)


def _reached_goal(trial: GraphAttempt) -> bool:
    return not _reached(trial).isdisjoint(trial.graph.goals)


def _left_nothing(trial: GraphAttempt) -> bool:
    return _reached(trial) <= {*trial.graph.goals, *_expanded(trial)}


def _unusable_path(trials: Sequence[GraphAttempt]) -> Mistake | None:
    arrived = [trial for trial in trials if len(trial.best) > 3 and not trial.wrong_step]
    arrived = [trial for trial in arrived if len(trial.seen.expanded) >= len(trial.best) - 1]
    if sum(trial.path is None for trial in arrived) <= len(arrived) / 4:
        return None
    return _shown_by(_NO_PATH, arrived)


def _shown_by(signs: dict[str, Sign], trials: Sequence[GraphAttempt]) -> Mistake | None:
    fitting: Iterator[str] = (id for id, sign in signs.items() if trials and all(map(sign, trials)))
    return MISTAKES.get(next(fitting, ""))


def _if(is_shown: bool, id: str) -> Mistake | None:
    return MISTAKES[id] if is_shown else None


def _where_it_hangs(run: SearchRun) -> Mistake | None:
    """It cannot be tried on the battery, but its last call shows how far it had got."""
    if not run.reply.fault or run.reply.fault.kind not in ("stalled", "memory") or not run.events:
        return None
    if not run.expect.path:
        return _if(
            len({e.state.identity for e in run.expansions}) == run.expect.may, "pops_empty_frontier"
        )
    return _if(run.problem.is_goal(run.events[-1].state.identity), "backtrack_never_ends")
