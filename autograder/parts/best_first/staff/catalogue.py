"""Right and wrong ways to write Part III, and faults of the files as a whole.

The mistakes that a fingerprint names, and the styles for them, are in staff/search_mistakes.py.
"""

from functools import partial

from autograder.api import append, audit_entries, body, define, right, search_mistakes, swap, wrong

in_astar = partial(swap, search_mistakes.ASTAR)
in_backtrack = partial(swap, "search.py backtrack")
CLASSES = ["WordLadderState", "EightPuzzleState", "SingleGoalGridState", "GridState"]
SHAPE = "II.1 II.7 III.1 III.11"

EXPANDS_STALE = in_astar(search_mistakes.IS_STALE, "False")

PARENT_LINKS = """
    frontier, best = [starting_state], {starting_state: starting_state.f}
    while frontier:
        state = heapq.heappop(frontier)
        if state.is_goal():
            path = []
            while state:
                path, state = [state, *path], state.parent
            return path
        for near in state.get_neighbors():
            if near.f < best.get(near, float("inf")):
                best[near], near.parent = near.f, state
                heapq.heappush(frontier, near)
    return []
"""
ONE_ORDER = """
    mine, theirs = self.dist_from_start + self.h, other.dist_from_start + other.h
    if mine < theirs or mine == theirs and self.tiebreak_idx <= other.tiebreak_idx:
        return True
"""


ENTRIES = [
    *audit_entries(search_mistakes.MISTAKES, search_mistakes.in_astar),
    right(
        "a recursive backtrack",
        body(
            "search.py backtrack",
            "parent = visited_states[goal_state][0]\n"
            "return [*(backtrack(visited_states, parent) if parent else []), goal_state]",
        ),
    ),
    right(
        "get_neighbors before the goal test",
        in_astar(
            "if state.is_goal():", "nearby = state.get_neighbors()\n        if state.is_goal():"
        ),
        in_astar("in state.get_neighbors():", "in nearby:"),
    ),
    right(
        "an edited AbstractState.__init__",
        swap(
            "state.py AbstractState.__init__",
            "if use_heuristic else 0",
            "if use_heuristic else 0\n        self.parent, self.f = None, dist_from_start + self.h",
        ),
        body(search_mistakes.ASTAR, PARENT_LINKS),
    ),
    right(
        "a method added to AbstractState",
        swap(
            "state.py AbstractState",
            "    def __repr__",
            "    parent = None\n    f = property(lambda self: self.dist_from_start + self.h)\n"
            "    def adopt(self, child): child.parent = self\n    def __repr__",
        ),
        body(search_mistakes.ASTAR, PARENT_LINKS),
        in_astar(
            "best[near], near.parent = near.f, state", "best[near] = near.f; state.adopt(near)"
        ),
    ),
    right(
        "one __lt__, which gives None for false",
        *(define(f"state.py {name}.__lt__", "") for name in CLASSES),
        define("state.py AbstractState.__lt__", "def __lt__(self, other):\n    pass"),
        body("state.py AbstractState.__lt__", ONE_ORDER),
    ),
    right(
        "h recomputed in __lt__",
        swap("state.py", "+ self.h, other", "+ self.compute_heuristic(), other"),
    ),
    right("a word is its own neighbour", swap("state.py", "letter != current and ", "")),
    right(
        "40 MB of debug prints",
        in_astar(search_mistakes.PUSH, f"{search_mistakes.PUSH}; print(neighbor, 'é' * 1200)"),
    ),
    right("unused imports", append("search.py", "import decimal, statistics, unittest, xml.dom")),
    right("a stray import of cv2", append("search.py", "from cv2 import sort")),
    right(
        "stray imports of every kind",
        append("state.py", "from asyncio.windows_events import NULL\nfrom .maze import *"),
        append("search.py", "from heapq import frontier"),
        in_astar("frontier = [", "import winsound\n    frontier = ["),
    ),
    right(
        "annotations that only Python 3.14 accepts",
        swap("search.py", "from __future__ import annotations", ""),
    ),
    right(
        "checks its argument's type",
        append("search.py", "from state import AbstractState"),
        in_astar(
            "frontier = [", "assert isinstance(starting_state, AbstractState)\n    frontier = ["
        ),
    ),
    wrong(
        "fails when the start is the goal",
        "start_is_goal",
        search_mistakes.SUBTLE,
        "III",
        in_astar(
            search_mistakes.RETURN,
            "return backtrack(visited_states, visited_states[state][0]) + [state]",
        ),
    ),
    wrong(
        "IndexError with no path",
        "pops_empty_frontier",
        search_mistakes.SUBTLE,
        "III",
        in_astar("while frontier:", "while True:"),
    ),
    wrong(
        "waits on an empty PriorityQueue",
        "pops_empty_frontier",
        search_mistakes.SUBTLE,
        "III",
        *search_mistakes.TUPLES.edits,
        in_astar("not frontier.empty()", "frontier"),
    ),
    wrong(
        "a path when there is none",
        "path_when_there_is_none",
        search_mistakes.SUBTLE,
        "III",
        in_astar("return []", search_mistakes.RETURN),
    ),
    wrong(
        "a default argument keeps the visited states",
        "state_kept_between_calls",
        (1, 1),
        "III.7",
        in_astar("AbstractState) ->", "AbstractState, visited_states={}) ->"),
        in_astar(
            "visited_states: Visited = {starting_state:", "visited_states |= {starting_state:"
        ),
    ),
    wrong(
        "a stale check with <=",
        "discards_the_start",
        (23, 23),
        "III",
        in_astar(search_mistakes.IS_STALE, "visited_states[state][1] <= state.dist_from_start"),
    ),
    wrong(
        "never stops at the goal",
        "never_stops_at_goal",
        (20, 23),
        "III",
        in_astar(search_mistakes.RETURN, "backtrack(visited_states, state)"),
    ),
    wrong(
        "states are recorded by their .state",
        "keyed_by_position",
        search_mistakes.SUBTLE,
        "III.5 III.11",
        *search_mistakes.CLOSED_SET.edits,
        in_astar("state not in closed", "state.state not in closed"),
        in_astar("near not in closed", "near.state not in closed"),
        in_astar("closed.add(state)", "closed.add(state.state)"),
    ),
    wrong(
        "gives up after 2,500 expansions",
        "gives_up_at_a_limit",
        search_mistakes.SUBTLE,
        "III.6 III.11",
        in_astar("while frontier:", "for _ in range(2500):\n        if not frontier: break"),
    ),
    wrong("path reversed", "path_reversed", (3, 15), SHAPE, in_backtrack("[::-1]", "")),
    wrong(
        "path without the start",
        "path_lacks_start",
        (3, 15),
        SHAPE,
        in_backtrack("[::-1]", "[-2::-1]"),
    ),
    wrong(
        "path without the goal",
        "path_lacks_goal",
        (3, 15),
        SHAPE,
        in_backtrack("[::-1]", "[:0:-1]"),
    ),
    wrong(
        "backtrack never moves on",
        "backtrack_never_ends",
        (3, 15),
        SHAPE,
        in_backtrack("path.append(parent)", "pass"),
    ),
    wrong(
        "__lt__ is not an ordering",
        "lt_is_not_an_ordering",
        (2, 6),
        "III",
        swap("state.py WordLadderState.__lt__", "mine == theirs and ", ""),
    ),
    wrong(
        "a syntax error in search.py",
        "syntax_error",
        (33, 33),
        "II III",
        in_astar("frontier:", "frontier"),
    ),
    wrong(
        "uses cv2",
        "unavailable_import",
        (33, 33),
        "II III",
        append("search.py", "import cv2\ndef show(picture): cv2.imshow('path', picture)"),
    ),
    wrong("a leftover exit()", "exits", (3, 15), SHAPE, in_astar(search_mistakes.RETURN, "exit()")),
    wrong(
        "a leftover input()",
        "reads_input",
        (3, 15),
        SHAPE,
        in_astar(search_mistakes.RETURN, "input()"),
    ),
    wrong(
        "goal test at generation, and a push on ties",
        "push_on_equal_cost",
        (4, 23),
        "III",
        in_astar("< known[1]", "<= known[1]"),
        in_astar(
            search_mistakes.PUSH,
            f"{search_mistakes.PUSH}\n"
            f"                if neighbor.is_goal(): {search_mistakes.RETURN[:-6]}neighbor)",
        ),
    ),
    wrong(
        "is_goal without brackets",
        "goal_test_not_called",
        (20, 23),
        "III",
        in_astar("is_goal()", "is_goal"),
    ),
    wrong("an empty stub", "empty_stub", (23, 23), "III", body(search_mistakes.ASTAR, "return []")),
    wrong(
        "a leftover raise",
        "leftover_raise",
        search_mistakes.SUBTLE,
        "III",
        in_astar("return []", 'raise NotImplementedError("TODO(III): best_first_search")'),
    ),
    wrong(
        "backtrack returns path.reverse()",
        "path_not_returned",
        (3, 15),
        SHAPE,
        in_backtrack("[::-1]", ".reverse()"),
    ),
]
