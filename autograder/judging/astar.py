"""The first wrong step of an A* run, and which mistake would take it."""

from typing import NamedTuple

from autograder.judging.endings import PARENT_OVERWRITTEN
from autograder.judging.failure import Mistake, show_number
from autograder.judging.runs import Finding, Run, Search
from autograder.problems import Graph

NO_SECOND_PUSH = Mistake(
    "no_second_push", "a cheaper route is recorded, but its state never gets onto the frontier."
)
NO_UPDATE = Mistake("no_update", "a state that has been seen is ignored, even by a cheaper route.")
OLD_PARENT = Mistake(
    "parent_not_updated", "a state keeps its first parent when a cheaper route to it is found."
)
COUNTS_STEPS = Mistake("counts_steps", "routes are compared by steps, not by dist_from_start.")
EARLY_GOAL_TEST = Mistake(
    "goal_test_at_generation",
    "the goal test comes when a state is generated, not when it is removed.",
)
PUSH_ON_EQUAL = Mistake("push_on_equal_cost", "a state is pushed again for a route of equal cost.")
NO_VISITED = Mistake("no_visited_check", "states are pushed without asking if they have been seen.")
IGNORES_H = Mistake("search_ignores_h", "the frontier is ordered by dist_from_start alone.")
GREEDY = Mistake("search_ignores_g", "the frontier is ordered by h alone.")
QUEUE = Mistake("frontier_is_a_queue", "the frontier hands out its oldest state, whatever its f.")
STACK = Mistake("frontier_is_a_stack", "the frontier hands out its newest state, whatever its f.")
HIGHEST_FIRST = Mistake("highest_f_first", "the frontier hands out its highest f.")
BROKEN_HEAP = Mistake(
    "frontier_out_of_order",
    "the frontier does not stay in order. A heap does only if heapq makes every change to it.",
)

COPIES_TIE = Mistake(
    "heap_entries_tie",
    "two copies of one state tie in the heap. Tuples and dataclasses try == before <, "
    "and copies of a state are equal whatever they cost.",
)

# Each way of ordering the frontier expands this graph, which has no goal, in an order of its own.
_FAN = Graph(
    ["S -3-> A", "S -1-> B", "S -6-> C -9-> E", "S -2-> D"],
    "S",
    ["G"],
    {"A": 5, "B": 9, "C": 1, "D": 3, "E": 2.5},
)
_ORDERINGS = {
    "S B D A C E": IGNORES_H,
    "S C E D A B": GREEDY,
    "S C D E A B": COUNTS_STEPS,
    "S A B C D E": QUEUE,
    "S D C E B A": STACK,
    "S B A C E D": HIGHEST_FIRST,
}
# The cheaper route to B is found second, but has fewer steps and costs less than one step, so even
# a search that counts steps takes it. In the next graph, B must also overtake a waiting goal.
_LATE_SHORTCUT = ["S -0.125-> A -0.125-> C -0.75-> B -0.125-> G", "S -0.375-> D -0.125-> B"]
_NEEDS_UPDATE = Graph(_LATE_SHORTCUT, "S", ["G"], {})
_NEEDS_PUSH = Graph([*_LATE_SHORTCUT, "S -0.875-> H"], "S", ["G", "H"], {})
_BY_SHORTCUT = "S D B G"
# In a heap, a cheaper copy has to pass the dearer one in the first of these, but not in the second.
_SHORTCUT = "S -1-> A -1-> B -1-> G"
_COPIES_MEET = Graph([_SHORTCUT, "S -5-> B", "S -4-> G"], "S", ["G"], {})
_COPIES_APART = Graph(
    [_SHORTCUT, "S -20-> H", "S -21-> X", "S -22-> Y", "S -30-> B"], "S", ["G", "H"], {}
)
_DEAR_GOAL_FIRST = Graph(["S -1-> A -1-> B -1-> G", "S -9-> H"], "S", ["G", "H"], {})


class _Route(NamedTuple):
    """The cheapest way to a state that the search has generated so far."""

    g: float
    f: float
    parent: str
    was: float | None  # The cost of the route that it beat.


def explain_astar(run: Run) -> Finding:
    if any(isinstance(value, str) for value in _numbers(run)):
        return Finding()
    finding = _first_repeat(run) or _first_out_of_turn(run)
    if finding is not None:
        return finding
    path = None if run.reply.fault else run.answer.path
    if not path or run.cost(path) == run.case.expect["cost"] or not isinstance(run.problem, Graph):
        return Finding()
    updates = run.clue(_NEEDS_UPDATE)[1] == _BY_SHORTCUT
    step = "The states were expanded in the right order, but the path follows other parents."
    return Finding(step, PARENT_OVERWRITTEN if updates else OLD_PARENT)


best_first_search = Search("best_first_search", counts_steps=False, explain=explain_astar)

# The tests of A* alone, those whose mistakes do most harm first, for `builds_on`.
ASTAR_BASICS = ("III.1", "III.2")
ASTAR_DETAILS = ("III.5", "III.3", "III.4", "III.6")


def _numbers(run: Run) -> list[float | str]:
    states = [state for event in run.expansions for state in (event.state, *event.neighbors)]
    return [value for state in states for value in (state.g, state.h)]


def _first_repeat(run: Run) -> Finding | None:
    """For a run that did too much: a state expanded again, by a route that was no cheaper."""
    if run.reply.steps <= run.limit:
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


def _first_out_of_turn(run: Run) -> Finding | None:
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
            return _out_of_turn(run, state.identity, f_value, passed_over, frontier[passed_over])
        frontier.pop(state.identity, None)
        for neighbor in neighbors:
            cost, known = float(neighbor.g), cheapest.get(neighbor.identity)
            if known is None or cost < known:
                cheapest[neighbor.identity] = cost
                route = _Route(cost, cost + float(neighbor.h), state.identity, known)
                frontier[neighbor.identity] = route
    return None


def _out_of_turn(run: Run, taken: str, f_value: float, passed_over: str, route: _Route) -> Finding:
    if route.was is None:
        step = f"It took {taken} (f = {show_number(f_value)}) while {passed_over} "
        step += f"(f = {show_number(route.f)}) was on the frontier."
    else:
        step = f"Expanding {route.parent} reached {passed_over} at cost {show_number(route.g)} "
        step += f"(it was {show_number(route.was)}), yet that {passed_over} was not expanded "
        step += f"before {taken} (f = {show_number(f_value)})."
    return Finding(step, _likely(run, route) if isinstance(run.problem, Graph) else None)


def _likely(run: Run, passed_over: _Route) -> Mistake | None:
    if mistake := _ORDERINGS.get(run.clue(_FAN)[0]):
        return mistake
    if run.clue(_DEAR_GOAL_FIRST) == ("S", "S H"):
        return EARLY_GOAL_TEST
    if passed_over.was is None:
        return BROKEN_HEAP
    if run.clue(_COPIES_APART)[1] == "S A B G":
        return COPIES_TIE if run.clue(_COPIES_MEET)[1] != "S A B G" else None
    if (path := run.clue(_NEEDS_UPDATE)[1]) != _BY_SHORTCUT:
        # With no path at all, B's only entry was skipped as stale: the cheaper route was recorded.
        return {"S A C B G": NO_UPDATE, "": NO_SECOND_PUSH}.get(path)
    return COUNTS_STEPS if run.clue(_NEEDS_PUSH)[1] == _BY_SHORTCUT else NO_SECOND_PUSH
