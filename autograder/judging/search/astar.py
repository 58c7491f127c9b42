"""The first wrong step of an A* run."""

from typing import NamedTuple

from autograder.judging.failure import Mistake, show_number
from autograder.judging.runs import Finding
from autograder.judging.search.astar_clues import why_other_parents, why_out_of_turn
from autograder.judging.search.endings import explain_answer, explain_fault
from autograder.judging.search.run import Search, SearchRun, StateSnapshot
from autograder.problems import Graph

PUSH_ON_EQUAL = Mistake("push_on_equal_cost", "a state is pushed again for a route of equal cost.")
NO_VISITED = Mistake("no_visited_check", "states are pushed without asking if they have been seen.")


class _Route(NamedTuple):
    """The cheapest way to a state that the search has generated so far."""

    g: float
    f: float
    parent: str
    was: float | None  # The cost of the route that it beat.


def explain_astar(run: SearchRun) -> Finding:
    if finding := explain_answer(run):
        return finding
    if any(isinstance(value, str) for value in _numbers(run)):
        return Finding()
    finding = _first_repeat(run) or _first_out_of_turn(run)
    if finding is not None:
        return finding
    path = None if run.reply.fault else run.answer.path
    if not path or run.paths.cost(path) == run.expect.cost or not isinstance(run.problem, Graph):
        return Finding()
    step = "The states were expanded in the right order, but the path follows other parents."
    return Finding(step, why_other_parents(run))


best_first_search = Search(
    "best_first_search", counts_steps=False, explain=explain_astar, explain_fault=explain_fault
)

# The tests of A* alone, those whose mistakes do most harm first, for `builds_on`.
ASTAR_BASICS = ("III.1", "III.2")
ASTAR_DETAILS = ("III.5", "III.3", "III.4", "III.6")


def _numbers(run: SearchRun) -> list[float | str]:
    states = [state for event in run.events for state in (event.state, *event.neighbors)]
    return [value for state in states for value in (state.g, state.h)]


def _first_repeat(run: SearchRun) -> Finding | None:
    """For a run that did too much: a state expanded again, by a route that was no cheaper."""
    if not run.over_limit:
        return None
    expanded: dict[str, float] = {}
    improvements: set[tuple[str, float]] = set()  # To expand these when they are stale is fine.
    cheapest = {run.expansions[0].state.identity: 0.0} if run.expansions else {}
    equal = None
    for event in run.expansions:
        name, cost = event.state.identity, float(event.state.g)
        if name in expanded and (name, cost) not in improvements:
            step = f"It expanded {name} at cost {show_number(expanded[name])}, "
            step += f"and again at cost {show_number(cost)}."
            if cost > cheapest.get(name, cost):
                return Finding(step, NO_VISITED)
            equal = equal or Finding(step, PUSH_ON_EQUAL)
        expanded.setdefault(name, cost)
        improvements.discard((name, cost))
        for neighbor in event.neighbors:
            if float(neighbor.g) < cheapest.get(neighbor.identity, float("inf")):
                cheapest[neighbor.identity] = float(neighbor.g)
                improvements.add((neighbor.identity, float(neighbor.g)))
    return equal


def _first_out_of_turn(run: SearchRun) -> Finding | None:
    """A state expanded, or a goal returned, while one with a lower f was on the frontier."""
    turns = [(event.state, event.neighbors) for event in run.expansions]
    if not run.reply.fault and run.events and run.events[-1].kind == "test":
        turns.append((run.events[-1].state, []))
    cheapest = {turns[0][0].identity: 0.0} if turns else {}
    frontier: dict[str, _Route] = {}
    for state, neighbors in turns:
        f_value = float(state.g) + float(state.h)
        passed_over = min(frontier, key=lambda name: frontier[name].f, default=None)
        if passed_over is not None and frontier[passed_over].f < f_value - 1e-9:
            return _out_of_turn(run, state, f_value, passed_over, frontier[passed_over])
        frontier.pop(state.identity, None)
        for neighbor in neighbors:
            cost, known = float(neighbor.g), cheapest.get(neighbor.identity)
            if known is None or cost < known:
                cheapest[neighbor.identity] = cost
                route = _Route(cost, cost + float(neighbor.h), state.identity, known)
                frontier[neighbor.identity] = route
    return None


def _out_of_turn(
    run: SearchRun, state: StateSnapshot, f_value: float, passed_over: str, route: _Route
) -> Finding:
    taken = state.identity
    if taken == passed_over:
        step = f"{taken} was expanded with cost {show_number(state.g)}, "
        step += f"although a copy with cost {show_number(route.g)} was waiting."
    elif route.was is None:
        step = f"It took {taken} (f = {show_number(f_value)}) while {passed_over} "
        step += f"(f = {show_number(route.f)}) was on the frontier."
    else:
        step = f"Expanding {route.parent} reached {passed_over} at cost {show_number(route.g)} "
        step += f"(it was {show_number(route.was)}), yet that {passed_over} was not expanded "
        step += f"before {taken} (f = {show_number(f_value)})."
    if not isinstance(run.problem, Graph):
        return Finding(step)
    return Finding(step, why_out_of_turn(run, after_cheaper_route=route.was is not None))
