"""Mistakes in how a search begins and ends, which BFS and A* have in common."""

from itertools import pairwise

from autograder.judging.failure import Mistake, show_list
from autograder.judging.runs import Finding
from autograder.judging.search.run import SearchRun, first_expansions
from autograder.sandbox.job import Fault

BARE = Mistake("path_of_positions", "the path holds each state's .state, not the state itself.")
NONE_FIRST = Mistake("path_holds_none", "the start's parent, None, is added to the path.")
VISIT_ORDER = Mistake("returns_visited_states", "it returns the states it visited, not one route.")
NOT_RETURNED = Mistake("path_not_returned", "the goal is found, but its path is not handed back.")
NONE_FOR_NO_PATH = Mistake("none_for_no_path", "nothing returns [] once the frontier runs out.")
PATH_WHEN_NONE = Mistake("path_when_there_is_none", "a path is built although no goal was found.")
POPS_EMPTY = Mistake("pops_empty_frontier", "the loop goes on when the frontier is empty.")
START_IS_GOAL = Mistake("start_is_goal", "it assumes that the start is not already a goal.")
STOPS_AT_ONCE = Mistake(
    "discards_the_start",
    "the start is thrown away unexpanded. Does a check for stale or visited states "
    "also reject a state that is neither?",
)
EMPTY_AT_GOAL = Mistake(
    "empty_frontier_at_goal",
    "an empty frontier is taken for failure, even when the state just removed is the goal.",
)
GIVES_UP = Mistake("gives_up_early", "the loop ends, or drops states, while there are more to try.")
NEVER_STOPS = Mistake("never_stops_at_goal", "the loop does not end when it comes to the goal.")
START_UNMARKED = Mistake(
    "start_not_marked", "the start is not recorded as visited, so it is later given a parent."
)
BACKTRACK_LOOPS = Mistake("backtrack_never_ends", "following the parents back never ends.")
PARENT_OVERWRITTEN = Mistake(
    "parent_overwritten", "a state's parent is overwritten by a later route that is no better."
)
CALLS_TWICE = Mistake(
    "get_neighbors_called_again", "get_neighbors is called several times on a state; keep its list."
)


def explain_answer(run: SearchRun) -> Finding | None:
    """What the answer and the last calls show, whatever the order of expansion was."""
    if run.expect.cost == 0:
        return Finding(mistake=START_IS_GOAL)
    ran_on = run.over_limit or run.reply.fault or not run.answer.path
    if ran_on and (after_goal := _expansions_after_goal(run)):
        step = f"It came to the goal, yet went on to expand {show_list(after_goal)}."
        return Finding(step, NEVER_STOPS)
    if repeated := _repeated_call(run):
        return Finding(f"It expanded {repeated} twice in a row.", CALLS_TWICE)
    if run.reply.fault:
        return None
    answer = run.answer
    if answer.bare or answer.none_first:
        return Finding(mistake=BARE if answer.bare else NONE_FIRST)
    if run.expect.cost is None and answer.path != []:
        if answer.path:
            return Finding(mistake=PATH_WHEN_NONE)
        return Finding(mistake=NONE_FOR_NO_PATH if answer.instead == "None" else None)
    if answer.path:
        return (
            _explain_illegal(run, answer.path) if run.paths.rules.path_fault(answer.path) else None
        )
    if run.expect.cost is None:
        return None
    return _explain_no_path(run) if answer.path == [] or answer.instead == "None" else Finding()


def explain_fault(run: SearchRun, fault: Fault) -> Finding:
    """Where a search on a graph had got to when it raised an exception or got stuck."""
    stuck = fault.kind in ("stalled", "memory") or fault.name == "RecursionError"
    if run.expect.cost == 0 and fault.kind == "exception":
        return Finding(mistake=START_IS_GOAL)
    exhausted = run.expansions and not _frontier(run)
    if exhausted and (fault.kind == "stalled" or fault.name in ("IndexError", "Empty")):
        if run.expect.cost is None:
            return Finding("It had expanded every state that can be reached.", POPS_EMPTY)
        if _expansions_after_goal(run):
            return Finding("It had expanded every state, the goal among them.", NEVER_STOPS)
    if not (stuck and _ended_at_goal(run)):
        return Finding()
    step, start = "It had found the goal.", run.problem.start
    if sum(event.state.identity == start for event in run.expansions) > 1:
        return Finding(f"It expanded {start} a second time. {step}", START_UNMARKED)
    seen = [state.identity for event in run.expansions for state in event.neighbors]
    return Finding(step, BACKTRACK_LOOPS if len(seen) == len(set(seen)) else PARENT_OVERWRITTEN)


def _explain_illegal(run: SearchRun, path: list[str]) -> Finding:
    if repair := run.paths.mend(path):
        return Finding(mistake=repair.mistake)
    visited = [state.identity for state in first_expansions(run.events)]
    return Finding(mistake=VISIT_ORDER if visited and path[: len(visited)] == visited else None)


def _explain_no_path(run: SearchRun) -> Finding:
    if not run.reply.steps:
        return Finding("It returned without expanding the start.", STOPS_AT_ONCE)
    waiting = _frontier(run)
    only_goal_left = len(waiting) == 1 and _is_goal(run, waiting[0])
    if only_goal_left or (_ended_at_goal(run) and not waiting):
        return Finding("The goal was the last state on the frontier.", EMPTY_AT_GOAL)
    if _ended_at_goal(run):
        return Finding("Its last goal test was on the goal.", NOT_RETURNED)
    if not waiting:
        return Finding()
    return Finding(f"It gave up with {show_list(waiting)} still unexpanded.", GIVES_UP)


def _is_goal(run: SearchRun, identity: str) -> bool:
    return identity in run.case.problem.get("goals", ())


def _frontier(run: SearchRun) -> list[str]:
    expanded = {event.state.identity for event in run.expansions}
    seen = dict.fromkeys(state.identity for event in run.expansions for state in event.neighbors)
    return [identity for identity in seen if identity not in expanded]


def _ended_at_goal(run: SearchRun) -> bool:
    return bool(run.events) and _is_goal(run, run.events[-1].state.identity)


def _expansions_after_goal(run: SearchRun) -> list[str]:
    for index, event in enumerate(run.events):
        if _is_goal(run, event.state.identity):
            later = [state.identity for state in first_expansions(run.events[index:])]
            return [identity for identity in later if not _is_goal(run, identity)]
    return []


def _repeated_call(run: SearchRun) -> str | None:
    """The first state that was expanded twice in a row: the very same object, by its serial."""
    states = [event.state for event in run.expansions] if run.over_limit else []
    return next((first.identity for first, second in pairwise(states) if first == second), None)
