"""Telling the mistakes of an A* apart, by running it on graphs that earn no points."""

from autograder.judging.failure import Mistake
from autograder.judging.search.endings import PARENT_OVERWRITTEN
from autograder.judging.search.run import SearchRun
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
IGNORES_H = Mistake("search_ignores_h", "the frontier is ordered by dist_from_start alone.")
GREEDY = Mistake("search_ignores_g", "the frontier is ordered by h alone.")
QUEUE = Mistake("frontier_is_a_queue", "the frontier hands out its oldest state, whatever its f.")
STACK = Mistake("frontier_is_a_stack", "the frontier hands out its newest state, whatever its f.")
HIGHEST_FIRST = Mistake("highest_f_first", "the frontier hands out its highest f.")
BROKEN_HEAP = Mistake(
    "frontier_out_of_order",
    "the frontier does not stay in order. A heap does only if heapq makes every change to it.",
)

WEIGHTED = Mistake("search_overweights_h", "h counts for more than g in the order of the frontier.")
PARENTS_VALUES = Mistake("priority_of_parent", "a neighbour is ranked by its parent's g or h.")
COPIES_TIE = Mistake(
    "heap_entries_tie",
    "two copies of one state tie in the heap. Tuples and dataclasses try == before <, "
    "and copies of a state are equal whatever they cost.",
)

# Each way of ordering the frontier expands this graph, which has no goal, in an order of its own.
_FAN = Graph(
    ["S -3-> A -1-> F", "S -4-> K", "S -1-> B", "S -6-> C -9-> E", "S -2-> D -20-> J"],
    "S",
    ["G"],
    {"A": 5, "B": 9, "C": 1, "D": 3, "E": 2.5, "F": 8, "J": 0.5, "K": 7},
)
_RIGHT_ORDER = "S D C A B K F E J"
_ORDERINGS = {
    "S B D A K F C E J": IGNORES_H,
    "S C E D J A K F B": GREEDY,
    "S C D J E A K B F": COUNTS_STEPS,
    "S A K B C D F E J": QUEUE,
    "S D J C E B K A F": STACK,
    "S K B A F C E D J": HIGHEST_FIRST,
    "S C D J A K E B F": PARENTS_VALUES,  # Its parent's g.
    "S B D A K C F E J": PARENTS_VALUES,  # Its parent's h.
    "S D C A B K J E F": PARENTS_VALUES,  # Its parent's f, with ties left to __lt__.
    "S A K B C D J E F": PARENTS_VALUES,  # Its parent's f, with ties left to a counter.
    "S D C B K A F E J": BROKEN_HEAP,  # heappush, but pop(0).
    "S A F K B C E D J": BROKEN_HEAP,  # heappush, but pop().
    "S A D B K C F E J": BROKEN_HEAP,  # append, but heappop.
}
# B overtakes A if h counts for a little too much, and C would come first if g did not count.
_NEAR_TIE = Graph(["S -1-> A", "S -9000-> C", "S -1000-> B"], "S", ["G"], {"A": 999, "B": 1})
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


def why_out_of_turn(run: SearchRun, after_cheaper_route: bool) -> Mistake | None:
    """For a search that passed over a state of lower f."""
    order = run.clue(_FAN).order
    if order in _ORDERINGS:
        return _ORDERINGS[order]
    if run.clue(_NEAR_TIE).order == "S B A C":
        return WEIGHTED
    if run.clue(_DEAR_GOAL_FIRST) == ("S", "S H"):
        return EARLY_GOAL_TEST
    return _why_shortcut_missed(run) if after_cheaper_route and order == _RIGHT_ORDER else None


def why_other_parents(run: SearchRun) -> Mistake:
    """For a search that expanded in the right order, yet returned a dearer path."""
    return PARENT_OVERWRITTEN if run.clue(_NEEDS_UPDATE).path == _BY_SHORTCUT else OLD_PARENT


def _why_shortcut_missed(run: SearchRun) -> Mistake | None:
    if run.clue(_COPIES_APART).path == "S A B G":
        return COPIES_TIE if run.clue(_COPIES_MEET).path != "S A B G" else None
    if (path := run.clue(_NEEDS_UPDATE).path) != _BY_SHORTCUT:
        # With no path at all, B's only entry was skipped as stale: the cheaper route was recorded.
        return {"S A C B G": NO_UPDATE, "": NO_SECOND_PUSH}.get(path)
    return COUNTS_STEPS if run.clue(_NEEDS_PUSH).path == _BY_SHORTCUT else NO_SECOND_PUSH
