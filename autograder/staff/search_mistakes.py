"""The known mistakes of BFS and A*, and the right styles in which they may come.

The two searches share many mistakes, so this file serves both Part II and Part III.
"""

from collections.abc import Mapping
from functools import partial
from string import Template
from typing import Any

from autograder import shared_mistakes
from autograder.judging.failure import Mistake
from autograder.judging.search.battery import SearchSubject
from autograder.judging.search.diagnosis import best_first_search, breadth_first_search
from autograder.judging.search.mistakes import MISTAKES as NAMED_BY_SIGNS
from autograder.rules import Rules
from autograder.staff.cases.battery_graphs import draw_battery
from autograder.staff.catalogue import body, if_it_fits, swap, swap_each
from autograder.staff.mistakes import Change, Function, KnownMistake, Style, Way

BFS, ASTAR = "search.py breadth_first_search", "search.py best_first_search"

# Text of the reference. The styles keep as much of it as they can, so that the mistakes fit them.
G, NEW, H = "state.dist_from_start", "neighbor.dist_from_start", "neighbor.h"
MINE, OLD = "visited_states[state][1]", "known[1]"  # The costs on record.
IS_STALE, IS_CHEAPER = f"{G} > {MINE}", f"{NEW} < {OLD}"
POP, PUSH = "heapq.heappop(frontier)", "heapq.heappush(frontier, neighbor)"
RETURN, GIVE_UP = "return backtrack(visited_states, state)", "\n    return []"
_SERIAL = "neighbor.tiebreak_idx"
_LOOP, _GOAL_TEST, _EACH = "while frontier:", "if state.is_goal():", "for neighbor in"
_NEIGHBORS, _LOOK_UP = "state.get_neighbors()", "known = visited_states.get(neighbor)"
# A new line in the function, in its loop, in the loop over the neighbours, and beside the push.
_LINE_1, _LINE_2, _LINE_3, _LINE_4 = ("\n" + "    " * depth for depth in (1, 2, 3, 4))
# Where the two searches differ: see `in_both`.
_BFS_TEXT = {
    "start": "{starting_state: (None, 0)}",
    "pop": "frontier.popleft()",
    "wanted": "neighbor not in visited_states",
    "cost": "steps",
    "record": "visited_states[neighbor] = (state, steps)",
    "push": "frontier.append(neighbor)",
}
_ASTAR_TEXT = {
    "start": "{starting_state: (None, starting_state.dist_from_start)}",
    "pop": POP,
    "wanted": f"known is None or {IS_CHEAPER}",
    "cost": NEW,
    "record": f"visited_states[neighbor] = (state, {NEW})",
    "push": PUSH,
}

_AT_GENERATION = """
    visited_states = {starting_state: (None, 0)}
    if starting_state.is_goal():
        return [starting_state]
    frontier = [starting_state]
    for state in frontier:
        for neighbor in state.get_neighbors():
            if neighbor not in visited_states:
                visited_states[neighbor] = (state, 0)
                if neighbor.is_goal():
                    return backtrack(visited_states, neighbor)
                frontier.append(neighbor)
    return []
"""
_QUEUE_OF_PATHS = """
    paths, done = deque([[starting_state]]), set()
    while paths:
        path = paths.popleft()
        if path[-1] in done:
            continue
        done.add(path[-1])
        if path[-1].is_goal():
            return path
        paths.extend([*path, near] for near in path[-1].get_neighbors() if near not in done)
    return []
"""
_BY_LAYERS = """
    layer, visited_states = {starting_state}, {starting_state: (None, 0)}
    while layer:
        for state in layer:
            if state.is_goal():
                return backtrack(visited_states, state)
        found = {near: (state, 0) for state in layer for near in state.get_neighbors()}
        layer = found.keys() - visited_states.keys()
        visited_states.update({near: found[near] for near in layer})
    return []
"""
_CLOSED_SET = """
    frontier, closed = [(starting_state, [starting_state])], set()
    while frontier:
        frontier.sort(key=lambda entry: entry[0])
        state, path = frontier.pop(0)
        if state not in closed:
            closed.add(state)
            if state.is_goal():
                return path
            nearby = [near for near in state.get_neighbors() if near not in closed]
            frontier += [(near, [*path, near]) for near in nearby]
    return []
"""
_DECREASE_KEY = """
    visited_states, waiting = {starting_state: (None, 0)}, {starting_state: starting_state}
    frontier = [starting_state]
    while frontier:
        state = heapq.heappop(frontier)
        if state.is_goal():
            return backtrack(visited_states, state)
        for near in state.get_neighbors():
            if near not in waiting:
                waiting[near] = near
                heapq.heappush(frontier, near)
            elif near.dist_from_start < waiting[near].dist_from_start:
                waiting[near].dist_from_start = near.dist_from_start
                heapq.heapify(frontier)
            else:
                continue
            visited_states[near] = (state, near.dist_from_start)
    return []
"""
_TUPLES = """
    import itertools, queue
    frontier, serial, parents = queue.PriorityQueue(), itertools.count(), {}
    frontier.put((0, next(serial), starting_state, None))
    while not frontier.empty():
        _, _, state, parent = frontier.get()
        if state in parents:
            continue
        parents[state] = (parent, state.dist_from_start)
        if state.is_goal():
            return backtrack(parents, state)
        for near in state.get_neighbors():
            frontier.put((near.dist_from_start + near.h, next(serial), near, state))
    return []
"""
_FOLLOW_LINKS = """def backtrack(_, state):
        path = [state]
        while path[-1] is not starting_state:
            path.append(path[-1].came_from)
        return path[::-1]
    """

_CLOSED = {_LOOP: f"closed = set(){_LINE_1}{_LOOP}"}
_IS_CLOSED = "state in closed or closed.add(state)"  # The second half is never true.
_KEEPS_STALE = {IS_STALE: "False"}
_SKIPS_CLOSED = {**_CLOSED, IS_STALE: _IS_CLOSED}
_LINKS = {
    _LOOP: _FOLLOW_LINKS + _LOOP,
    f"{_NEIGHBORS}:": f"{_NEIGHBORS}:{_LINE_3}neighbor.came_from = state",
}
_REMOVE_OLD = "if known: frontier[:] = [entry for entry in frontier if entry != neighbor]"
_REMOVES_OLD = {PUSH: f"{_REMOVE_OLD}; heapq.heapify(frontier){_LINE_4}{PUSH}"}
_SKIPS_CLOSED_NEIGHBORS = {_LOOK_UP: f"if neighbor in closed: continue{_LINE_3}{_LOOK_UP}"}
_PARENTS_LATE = {
    _ASTAR_TEXT["wanted"]: "neighbor not in closed",
    _ASTAR_TEXT["record"]: "neighbor.came_from = state",
    _GOAL_TEST: f"if state is not starting_state: visited_states[state] = (state.came_from, {G})"
    f"{_LINE_2}{_GOAL_TEST}",
}
_RETURN_AT_ONCE = "if neighbor.is_goal(): return backtrack(visited_states, neighbor)"
_BFS_AT_GENERATION = {"append(neighbor)": f"append(neighbor){_LINE_4}{_RETURN_AT_ONCE}"}
_BFS_SKIPS_CLOSED = {**_CLOSED, _GOAL_TEST: f"if {_IS_CLOSED}: continue{_LINE_2}{_GOAL_TEST}"}


def _style(target: str, name: str, *changes: Mapping[str, str]) -> Style:
    return Style(name, [swap_each(target, change) for change in changes])


def _before_goal_test(line: str) -> dict[str, str]:
    return {_GOAL_TEST: f"{line}{_LINE_2}{_GOAL_TEST}"}


def _after_goal_test(line: str) -> dict[str, str]:
    return {_EACH: f"{line}{_LINE_2}{_EACH}"}


AT_GENERATION = Style("goal test at generation", [body(BFS, _AT_GENERATION)])
QUEUE_OF_PATHS = Style("a queue of paths, skipped when done", [body(BFS, _QUEUE_OF_PATHS)])
BFS_SKIPS_CLOSED = _style(BFS, "BFS with a closed set", _BFS_SKIPS_CLOSED)
in_bfs: Function = Function(
    BFS,
    partial(SearchSubject, search=breadth_first_search),
    lambda: draw_battery(80, by_steps=True, right=in_bfs(style=BFS_SKIPS_CLOSED), rare=[]),
    within="II",
    loses=(1, 10),
    styles=[
        _style(BFS, "goal tests at both times", _BFS_AT_GENERATION),
        BFS_SKIPS_CLOSED,
        _style(BFS, "BFS with links to parents", _LINKS),
        _style(BFS, "links, and goal tests at both times", _LINKS, _BFS_AT_GENERATION),
        _style(BFS, "BFS with links and a closed set", _LINKS, _BFS_SKIPS_CLOSED),
        AT_GENERATION,
        QUEUE_OF_PATHS,
        Style("layer by layer, in sets", [body(BFS, _BY_LAYERS)]),
    ],
)

KEEPS_STALE = _style(ASTAR, "stale entries expanded again", _KEEPS_STALE)
SKIPS_CLOSED = _style(ASTAR, "a closed set", _SKIPS_CLOSED)
CLOSED_SET = Style("a closed set and a sorted list", [body(ASTAR, _CLOSED_SET)])
DECREASE_KEY = Style("decrease-key", [body(ASTAR, _DECREASE_KEY)])
TUPLES = Style("a PriorityQueue of tuples", [body(ASTAR, _TUPLES)])
in_astar: Function = Function(
    ASTAR,
    partial(SearchSubject, search=best_first_search),
    lambda: draw_battery(200, by_steps=False, right=in_astar(style=SKIPS_CLOSED), rare=_RARE),
    within="III",
    loses=(2, 23),
    styles=[
        KEEPS_STALE,
        SKIPS_CLOSED,
        _style(
            ASTAR,
            "closed neighbours are skipped too",
            _SKIPS_CLOSED,
            _SKIPS_CLOSED_NEIGHBORS,
        ),
        _style(
            ASTAR,
            "the old entry is removed",
            _KEEPS_STALE,
            _REMOVES_OLD,
        ),
        _style(ASTAR, "links to parents", _LINKS),
        _style(ASTAR, "links, and stale entries expanded again", _LINKS, _KEEPS_STALE),
        _style(
            ASTAR,
            "the closed set comes after the goal test",
            _KEEPS_STALE,
            _CLOSED,
            _after_goal_test(f"if {_IS_CLOSED}: continue"),
        ),
        _style(
            ASTAR,
            "any other cost is stale, after the goal test",
            _KEEPS_STALE,
            _after_goal_test(f"if {G} != {MINE}: continue"),
        ),
        CLOSED_SET,
        DECREASE_KEY,
        TUPLES,
        Style("ties go to the newer state", KEEPS_STALE.edits, Rules(tie_break="newer")),
        Style("ties go to the lower h", KEEPS_STALE.edits, Rules(tie_break="lower_h")),
        Style(
            "stale entries are skipped, and ties go to the newer", rules=Rules(tie_break="newer")
        ),
        Style(
            "stale entries are skipped, and ties go to the lower h",
            rules=Rules(tie_break="lower_h"),
        ),
        _style(
            ASTAR,
            "links, and a stale check after the goal test",
            _LINKS,
            _KEEPS_STALE,
            _after_goal_test(f"if {IS_STALE}: continue"),
        ),
        _style(
            ASTAR,
            "a closed set, and the old entry is removed",
            _SKIPS_CLOSED,
            _SKIPS_CLOSED_NEIGHBORS,
            _REMOVES_OLD,
        ),
        _style(ASTAR, "a parent is recorded when its state is taken", _SKIPS_CLOSED, _PARENTS_LATE),
        _style(
            ASTAR,
            "a state is expanded before its goal test",
            _KEEPS_STALE,
            {f"in {_NEIGHBORS}": "in nearby"},
            _before_goal_test(f"nearby = {_NEIGHBORS}"),
        ),
    ],
)
SUBTLE = 2, 15  # What a slip may cost that leaves the usual problems' answers right.
GRAVE = 6, 23


def _filled(text: Mapping[str, str], change: Mapping[str, str]) -> dict[str, str]:
    return {
        Template(old).substitute(text): Template(new).substitute(text)
        for old, new in change.items()
    }


for_astar, for_bfs = partial(_filled, _ASTAR_TEXT), partial(_filled, _BFS_TEXT)


def in_both(change: Mapping[str, str], **given: Any) -> list[Way]:
    """$pop, $push and the like stand for each search's own text. A name is for the way of A*."""
    return [in_astar(for_astar(change), **given), in_bfs(for_bfs(change))]


def _otherwise(line: str) -> dict[str, str]:
    """A last line in the loop over the neighbours, after the branch that pushes one."""
    # The first pair changes nothing. It keeps the edit from styles whose loop ends otherwise.
    return {_EACH: _EACH, GIVE_UP: f"{_LINE_3}{line}{GIVE_UP}"}


def comparing(new: str, old: str = OLD, sign: str = "<", **given: Any) -> Way:
    """A* with another test of whether a route is cheaper."""
    return in_astar({IS_CHEAPER: f"{new} {sign} {old}"}, **given)


def _recording(cost: str) -> dict[str, str]:
    return {f"(state, {NEW})": f"(state, {cost})"}


def recording(cost: str) -> list[Way]:
    """A* records this cost, always or only for a known state, and may compare it too."""
    return [
        in_astar(_recording(recorded), {IS_CHEAPER: f"{compared} < {OLD}"})
        for recorded in (cost, f"({cost} if known else {NEW})")
        for compared in (NEW, cost)
    ]


def using(cost: str) -> list[Way]:
    """A* records this cost, compares it, or both."""
    return [*recording(cost), comparing(cost)]


def _ordered_by(key: str, tie: str = _SERIAL) -> list[Change]:
    """The heap holds (key, tie, state). In the key, f is that of the state being expanded."""
    tuples = {
        "frontier = [starting_state]": "frontier = [(starting_state.h, 0, starting_state)]",
        f"state = {POP}": f"f, _, state = {POP}",
        PUSH: f"heapq.heappush(frontier, ({key}, {tie}, neighbor))",
    }
    return [tuples, if_it_fits(swap(ASTAR, "entry != neighbor", "entry[2] != neighbor"))]


def ordered_by(*keys: str) -> list[Way]:
    """A wrong order has ties, which may go to the older state, the lower f or the newer state."""
    ties = _SERIAL, "neighbor", f"-{_SERIAL}"
    return [in_astar(*_ordered_by(key, tie)) for key in keys for tie in ties]


def in_tuples(priority: str, name: str, loses: tuple[float, float] = GRAVE) -> Way:
    change = {"near.dist_from_start + near.h": priority}
    return in_astar(change, name=name, style=TUPLES, loses=loses)


def _bfs_by_cost(key: str, tie: str, *more: Change) -> Way:
    entry = f"({key}, {tie}, neighbor)"
    heap = {
        "deque([starting_state])": "[(0, 0, starting_state)]",
        "frontier.popleft()": f"{POP}[2]",
        "frontier.append(neighbor)": f"heapq.heappush(frontier, {entry})",
    }
    return in_bfs(heap, *more)


def _bfs_also_takes(test: str) -> dict[str, str]:
    """BFS takes up a known neighbour too, if this holds of the cost on record."""
    wanted = _BFS_TEXT["wanted"]
    return {f"if {wanted}:": f"if {wanted} or {test} visited_states[neighbor][1]:"}


_DONE = {_LOOP: f"done = set(){_LINE_1}{_LOOP}"}
_MARKS_LATE = {**_DONE, "$wanted": "neighbor not in done", "$pop": f"$pop{_LINE_2}done.add(state)"}
_ONCE_EACH = {**_MARKS_LATE, "$pop": f"$pop{_LINE_2}if state in done or done.add(state): continue"}
_MARKS_PARENT = {
    **_DONE,
    "$wanted": "neighbor not in done and neighbor != starting_state",
    "$push": "$push; done.add(state)",
}
_KEEPS_FIRST = {"$record": "visited_states.setdefault(neighbor, (state, $cost))"}
_NO_START = {"$start": "{}"}
_LENIENT = if_it_fits(swap("search.py", MINE, "visited_states.get(state, (None, 0))[1]"))
_ON_RECORD = "visited_states[neighbor][1]"
_NEW_PARENT = f"visited_states[neighbor] = (state, {_ON_RECORD})"
_WHILE_KNOWN = swap(
    "search.py backtrack", "visited_states[path[-1]]", "visited_states.get(path[-1], [None])"
)
_BFS_RECORDS_COST = {"(state, steps)": f"(state, {NEW})"}
_BFS_UPDATES = {**_BFS_RECORDS_COST, **_bfs_also_takes(f"{NEW} <")}
_NEVER_REMOVES = if_it_fits(swap(ASTAR, f"{_REMOVE_OLD}; heapq.heapify(frontier)", "pass"))
_DEPTH = "len(backtrack(visited_states, state))"
_WRONG_COST = Mistake(
    "records_wrong_cost",
    "the cost that it records for a neighbour is not the neighbour's dist_from_start.",
)

_BROKEN_HEAPS = [
    {PUSH: f"{_REMOVE_OLD}{_LINE_4}{PUSH}"},
    {PUSH: f"{_REMOVE_OLD}{_LINE_4}frontier.append(neighbor) if known else {PUSH}"},
    {
        PUSH: f"at = {{entry: at for at, entry in enumerate(frontier)}}.get(neighbor){_LINE_4}"
        f"{PUSH} if at is None else frontier.__setitem__(at, neighbor)"
    },
]
_WEIGHTED = [
    _ordered_by(f"{NEW} + {weight} * {H}") for weight in (1.01, 1.1, 1.2, 1.5, 2, 3, 5, 10)
]
# Few random graphs expose these, so more are drawn for them. The tests grade on those graphs too.
_RARE: list[Way] = [
    *(in_astar(change, style=KEEPS_STALE) for change in _BROKEN_HEAPS),
    *(in_astar(*changes, style=KEEPS_STALE) for changes in _WEIGHTED),
]

MISTAKES = [
    # Which routes are taken up
    KnownMistake.of(
        shared_mistakes.NO_UPDATE,
        [
            in_astar({_ASTAR_TEXT["wanted"]: "known is None"}, name="no update", loses=SUBTLE),
            comparing(NEW, MINE),
            comparing(NEW, G),
        ],
        is_common=True,
        is_general=True,
    ),
    KnownMistake.of(
        shared_mistakes.NO_SECOND_PUSH,
        [
            in_astar(
                {PUSH: f"if known is None: {PUSH}"},
                _NEVER_REMOVES,
                name="no second push, and stale entries skipped",
                loses=SUBTLE,
            ),
            in_astar(
                {PUSH: f"if known is None: {PUSH}"},
                name="no second push",
                style=KEEPS_STALE,
                loses=SUBTLE,
            ),
            in_astar({PUSH: f"{_REMOVE_OLD}; heapq.heapify(frontier){_LINE_4}else: {PUSH}"}),
            in_astar({PUSH: f"if neighbor not in frontier: {PUSH}"}, _NEVER_REMOVES),
        ],
        is_common=True,
    ),
    KnownMistake.of(
        shared_mistakes.PARENT_NOT_UPDATED,
        [
            in_astar(
                {f"(state, {NEW})": f"(known[0] if known else state, {NEW})"},
                name="pushed again, but the parent is kept",
                loses=SUBTLE,
            )
        ],
        is_common=True,
        is_general=True,
    ),
    KnownMistake(
        "cost_not_updated",
        "a cheaper route is pushed, but the old cost stays stored.",
        [in_astar(_recording(f"{OLD} if known else {NEW}"))],
    ),
    KnownMistake(
        "update_not_recorded",
        "a cheaper route is pushed, but neither its parent nor its cost is recorded.",
        [in_astar(for_astar(_KEEPS_FIRST))],
    ),
    KnownMistake(
        "push_on_equal_cost",
        "a state is pushed again for a route of equal cost.",
        [
            comparing(NEW, sign="<=", name="pushes again on equal cost", loses=(4, 23)),
            in_bfs(_bfs_also_takes("steps <=")),
        ],
        is_common=True,
    ),
    KnownMistake.of(
        shared_mistakes.PARENT_OVERWRITTEN,
        [
            *in_both(_otherwise(f"else: {_NEW_PARENT}")),
            *in_both(_otherwise("else: $record")),
            *in_both(
                {
                    **_DONE,
                    **_before_goal_test("done.add(state)"),
                    **_otherwise(f"elif neighbor not in done: {_NEW_PARENT}"),
                }
            ),
            in_bfs(
                for_bfs(_ONCE_EACH), name="overwrites the parent of a queued state", loses=(1, 8)
            ),
            in_astar(for_astar(_ONCE_EACH)),
        ],
        is_common=True,
    ),
    KnownMistake(
        "no_visited_check",
        "states are pushed without asking if they have been seen.",
        [
            in_astar(
                {
                    "if state in parents:": "if False:",
                    f"[state] = (parent, {G})": ".setdefault(state, (parent, 0))",
                },
                name="no check of visited states",
                style=TUPLES,
                loses=GRAVE,
            ),
            in_bfs(
                {"done.add(path[-1])": "pass"},
                name="never marks",
                style=QUEUE_OF_PATHS,
                loses=(3, 6),
            ),
            *in_both({"$wanted": "True"}),
            *in_both({"$wanted": "True", **_KEEPS_FIRST}),
        ],
    ),
    KnownMistake(
        "marks_on_removal",
        "a state counts as visited only once it leaves the frontier, so it joins the frontier "
        "many times.",
        [
            in_bfs(
                for_bfs({**_MARKS_LATE, **_KEEPS_FIRST}),
                name="marks a state on removal",
                loses=(1, 6),
            ),
            in_astar(for_astar({**_MARKS_LATE, **_KEEPS_FIRST})),
            *in_both(_MARKS_LATE),
        ],
        is_common=True,
    ),
    KnownMistake(
        "marks_the_wrong_state",
        "the state that was expanded is marked as visited, in place of the neighbour that is "
        "pushed.",
        [
            in_bfs(for_bfs(_MARKS_PARENT)),
            in_astar(for_astar(_MARKS_PARENT)),
            *in_both({**_MARKS_PARENT, **_KEEPS_FIRST}),
        ],
    ),
    KnownMistake(
        "start_not_marked",
        "the start is not recorded as visited, so a later route can give it a parent.",
        [
            in_bfs(
                for_bfs(_NO_START),
                _LENIENT,
                _WHILE_KNOWN,
                name="the start is not marked",
                loses=(3, 7),
            ),
            in_astar(for_astar(_NO_START), _LENIENT, _WHILE_KNOWN),
            in_bfs(for_bfs(_NO_START), _LENIENT),
            in_astar(for_astar(_NO_START), _LENIENT),
        ],
        is_common=True,
    ),
    KnownMistake(
        "comparison_reversed",
        "the comparison of costs is reversed, so a more expensive route is kept.",
        [comparing(NEW, sign=">"), comparing(NEW, sign=">="), in_bfs(_bfs_also_takes("steps >"))],
    ),
    KnownMistake(
        "h_on_one_side",
        "h is counted on one side only when a new route is compared with the stored cost.",
        [
            comparing(f"{NEW} + {H}", name="h on one side of the comparison", loses=SUBTLE),
            comparing(NEW, f"{OLD} + {H}"),
            comparing(f"{NEW} + state.h"),
            in_astar(_recording(f"{NEW} + {H}")),
            in_astar(_recording(f"{NEW} + {H} if known else {NEW}")),
            in_astar(_recording(f"{NEW} if known else {NEW} + {H}")),
            in_astar(
                _recording(f"{NEW} + {H}"), {"starting_state.dist_from_start": "starting_state.h"}
            ),
        ],
    ),
    KnownMistake(
        "compares_parents_cost",
        "the stored cost is compared with the parent's cost, not the neighbour's.",
        [comparing(G), comparing(MINE)],
    ),
    KnownMistake(
        "compares_estimates",
        "a new route is compared with the state being expanded, not with the neighbour's stored "
        "cost.",
        [comparing(H, "state.h"), comparing(f"{NEW} + {H}", f"{G} + state.h")],
    ),
    KnownMistake(
        "any_route_replaces",
        "a route replaces the stored one whenever its cost differs, even if it is more expensive.",
        [comparing(NEW, sign="!=")],
    ),
    KnownMistake(
        "counts_steps",
        "it assumes that every step costs 1, where it should read dist_from_start.",
        [
            in_astar({NEW: f"{MINE} + 1"}),
            in_astar({NEW: f"{MINE} + 1"}, name="counts steps", style=KEEPS_STALE, loses=SUBTLE),
            in_astar(
                _recording(f"{MINE} + 1"),
                name="records steps, but compares costs",
                style=KEEPS_STALE,
                loses=SUBTLE,
            ),
            *using(f"{MINE} + 1"),
            *using(f"{G} + 1"),
            *using(_DEPTH),
            in_astar({NEW: f"{MINE} + 1"}, *_ordered_by(f"{MINE} + 1 + {H}")),
        ],
        is_common=True,
    ),
    KnownMistake(
        "records_parents_cost",
        "the stored cost is the parent's, not the neighbour's dist_from_start.",
        # With a check for stale entries, every neighbour is thrown away, which says less.
        [in_astar(_recording(G), style=KEEPS_STALE, also="no_update"), *recording(G)],
        broader=_WRONG_COST,
    ),
    KnownMistake(
        "records_step_cost",
        "the cost that it records is that of the last step, not dist_from_start.",
        using(f"{NEW} - {G}"),
        broader=_WRONG_COST,
    ),
    KnownMistake(
        "records_h",
        "the cost that it records or compares is h, not dist_from_start.",
        using(H),
        broader=_WRONG_COST,
    ),
    KnownMistake(
        "records_constant",
        "the cost that it records is always the same, not dist_from_start.",
        [
            in_astar(_recording("1"), style=KEEPS_STALE),
            in_astar(_recording("0")),
            in_astar(_recording("1")),
        ],
        broader=_WRONG_COST,
    ),
    KnownMistake(
        "cost_counted_twice",
        "the cost that it records is not dist_from_start: the parent's cost is added to it, "
        "although dist_from_start includes that already.",
        [
            in_astar({NEW: f"{G} + {NEW}"}, name="the parent's cost is added twice"),
            *using(f"{G} + {NEW}"),
            *using(f"{MINE} + {NEW}"),
            in_astar({NEW: f"{MINE} + {NEW}"}, *_ordered_by(f"{MINE} + {NEW} + {H}")),
        ],
    ),
    KnownMistake(
        "adds_extra_step",
        "one side is 1 too high or too low when a new route is compared with the stored cost. "
        "dist_from_start "
        "includes the last step already.",
        using(f"{NEW} + 1"),
    ),
    KnownMistake(
        "costs_rounded",
        "costs are rounded, or a route must be cheaper by some fixed amount, so a small saving is "
        "missed.",
        [
            comparing(
                f"round({NEW}, 2)",
                f"round({OLD}, 2)",
                name="costs are compared to two decimal places",
                loses=SUBTLE,
            ),
            *(comparing(f"round({NEW}, {places})", f"round({OLD}, {places})") for places in (1, 3)),
            *(comparing(f"{NEW} + {margin}") for margin in (1, 0.5, 0.1, 0.01, 0.001)),
            comparing(f"{NEW} + 1", sign="<="),
            comparing(f"int({NEW})", f"int({OLD})"),
            *using(f"int({NEW})"),
            *using(f"round({NEW})"),
        ],
    ),
    KnownMistake.of(
        NAMED_BY_SIGNS["costs_are_capped"],
        [
            in_astar({_ASTAR_TEXT["wanted"]: f"{NEW} < ({OLD} if known else {cap})"})
            for cap in (99, 100, 999, 1000)
        ],
    ),
    KnownMistake(
        "bfs_compares_costs",
        "routes are compared by their cost, but BFS counts only steps.",
        [
            in_bfs(_BFS_UPDATES),
            in_bfs(
                _BFS_RECORDS_COST,
                _otherwise(f"elif {NEW} < {_ON_RECORD}: visited_states[neighbor] = (state, {NEW})"),
            ),
        ],
    ),
    KnownMistake(
        "pushes_parent",
        "the state that was expanded is pushed again, in place of its neighbour.",
        in_both({"$push": "neighbor = state; $push"}),
    ),
    KnownMistake(
        "parent_is_wrong",
        "what is recorded as a neighbour's parent is not the state that was expanded.",
        [
            way
            for parent in ("visited_states[state][0]", "starting_state", "neighbor", "None")
            for way in in_both({"= (state, $cost)": f"= ({parent}, $cost)"}, also="path_cut_short")
        ],
    ),
    # The goal
    KnownMistake.of(
        shared_mistakes.GOAL_TEST_AT_GENERATION,
        [
            in_astar(
                {PUSH: f"{PUSH}{_LINE_4}{_RETURN_AT_ONCE}"},
                name="goal test at generation",
                loses=SUBTLE,
            ),
            in_astar(
                for_astar(
                    {
                        "if $wanted": f"if neighbor.is_goal(): $record{_LINE_3}"
                        f"{_RETURN_AT_ONCE}{_LINE_3}if $wanted"
                    }
                )
            ),
        ],
        is_common=True,
    ),
    KnownMistake(
        "empty_frontier_at_goal",
        "an empty frontier is treated as failure, even when the state just removed is the goal.",
        [
            *in_both(
                {RETURN: f"{RETURN} if frontier else []"},
                name="[] when the goal empties the frontier",
                loses=SUBTLE,
            ),
            *in_both(_before_goal_test("if not frontier and state != starting_state: break")),
        ],
        is_common=True,
    ),
    # The frontier
    KnownMistake.of(
        NAMED_BY_SIGNS["search_ignores_h"],
        [*ordered_by(NEW), in_tuples("near.dist_from_start", "ordered by g")],
        is_common=True,
    ),
    KnownMistake(
        "search_ignores_g",
        "the frontier is ordered by h alone.",
        [*ordered_by(H), in_tuples("near.h", "ordered by h")],
        is_common=True,
    ),
    KnownMistake(
        "search_overweights_h",
        "h has more weight than g in the order of the frontier.",
        [
            in_tuples("near.dist_from_start + 1.1 * near.h", "h weighted by 1.1"),
            *(in_astar(*changes) for changes in _WEIGHTED),
        ],
    ),
    KnownMistake(
        "search_overweights_g",
        "g counts for more than h in the order of the frontier. Is it added twice?",
        ordered_by(f"2 * {NEW} + {H}", f"{G} + {NEW} + {H}", f"{MINE} + {NEW} + {H}"),
    ),
    KnownMistake(
        "search_subtracts",
        "the frontier is ordered by a difference of g and h, not by their sum.",
        ordered_by(f"{NEW} - {H}", f"{H} - {NEW}"),
    ),
    KnownMistake(
        "priority_of_parent",
        "a neighbour is ranked by its parent's g or h.",
        [
            in_tuples("state.dist_from_start + near.h", "ordered by the parent's g", (2, 23)),
            in_tuples("state.dist_from_start + state.h", "ordered by the parent's f", (2, 23)),
            *ordered_by(f"{G} + {H}", f"{NEW} + state.h", f"{G} + state.h"),
        ],
    ),
    KnownMistake(
        "priority_of_step",
        "a neighbour is ranked by the cost of its last step, not of its whole route.",
        ordered_by(f"{NEW} - {G} + {H}"),
    ),
    KnownMistake(
        "priority_accumulates",
        "a neighbour's rank is built on its parent's f, so old h values add up.",
        ordered_by(f"f + {H}", f"f + {NEW} - {G} + {H}", f"f + {NEW} + {H}", f"f + 1 + {H}"),
    ),
    KnownMistake(
        "priority_rounded",
        "f is rounded before it orders the frontier, but costs may be fractions.",
        ordered_by(f"int({NEW} + {H})", f"round({NEW} + {H})", f"int({NEW}) + {H}"),
    ),
    KnownMistake(
        "priority_by_steps",
        "the frontier is ordered by the number of steps, not by dist_from_start.",
        [
            *ordered_by(f"{_DEPTH} + {H}"),
            # The steps are its cost on record too, and h plays no part.
            in_astar({NEW: f"{MINE} + 1"}, *_ordered_by(f"{MINE} + 1", "neighbor")),
        ],
    ),
    KnownMistake(
        "priority_of_old_cost",
        "a state that is reached more cheaply is ranked by its old cost.",
        # Its heap prefers the older state, which is a second mistake under another tie_break.
        [in_astar(*_ordered_by(f"({OLD} if known else {NEW}) + {H}"), also="search_breaks_ties")],
    ),
    KnownMistake(
        "frontier_is_a_queue",
        "the frontier gives its oldest state, whatever its f.",
        [in_tuples("near.tiebreak_idx", "a queue"), in_astar(*_ordered_by("0"))],
    ),
    KnownMistake(
        "frontier_is_a_stack",
        "the frontier gives its newest state, whatever its f.",
        [
            in_tuples("-next(serial)", "a stack"),
            in_astar(*_ordered_by("0", "-neighbor.tiebreak_idx")),
        ],
    ),
    KnownMistake(
        "highest_f_first",
        "the frontier gives the state with the highest f.",
        [in_astar(*_ordered_by(f"-{NEW} - {H}"))],
    ),
    KnownMistake(
        "frontier_out_of_order",
        "the frontier does not stay in order. A heap stays in order only if you change it with "
        "heapq alone.",
        [
            in_astar({POP: "frontier.pop(0)"}, name="heappush, then pop(0)", loses=GRAVE),
            in_astar({PUSH: "frontier.append(neighbor)"}, name="append, then heappop", loses=GRAVE),
            in_astar({POP: "frontier.pop()"}),
        ],
    ),
    KnownMistake(
        "heap_not_repaired",
        "an entry in the heap is changed or removed, and the heap is not put back in order "
        "afterwards.",
        [
            in_astar(
                {"heapq.heapify(frontier)": "pass"},
                name="decrease-key without heapify",
                style=DECREASE_KEY,
                loses=SUBTLE,
            ),
            *(in_astar(change, _NEVER_REMOVES) for change in _BROKEN_HEAPS),
        ],
    ),
    KnownMistake(
        "heap_entries_tie",
        "two copies of one state tie in the heap. Tuples and dataclasses try == before <, and "
        "copies of a state are equal whatever they cost.",
        [
            in_astar(
                {
                    "0, next(serial), ": "",
                    "_, _, ": "",
                    "near.dist_from_start + near.h, next(serial), ": "",
                },
                name="(state, parent) pairs on the heap",
                style=TUPLES,
            ),
            *(
                in_astar(*_ordered_by("neighbor", tie))
                for tie in ("state", "neighbor.tiebreak_idx", "backtrack(visited_states, state)")
            ),
        ],
    ),
    KnownMistake(
        "frontier_started_afresh",
        "a new frontier is started at each expansion, so waiting states are lost.",
        [in_astar({"for neighbor in": "frontier = []\n        for neighbor in"})],
    ),
    KnownMistake(
        "bfs_uses_a_stack",
        "the frontier gives its newest state, not its oldest.",
        [
            in_bfs({"popleft()": "pop()"}, name="a stack", loses=(3, 8)),
            in_bfs(for_bfs(_ONCE_EACH), {"popleft()": "pop()"}),
        ],
        is_common=True,
    ),
    KnownMistake(
        "bfs_orders_by_cost",
        "the frontier is ordered by cost or by h, not by which state was added first.",
        [
            in_bfs(
                "return best_first_search(starting_state)",
                name="calls A* instead",
                loses=(3, 6),
                calls="best_first",
            ),
            *(
                _bfs_by_cost(key, tie, *update)
                for key in (f"{NEW} + {H}", NEW, H)
                for tie in (_SERIAL, f"-{_SERIAL}", f"({H}, {_SERIAL})")
                for update in (
                    [],
                    [_BFS_UPDATES],
                    [_BFS_UPDATES, {_GOAL_TEST: f"if {IS_STALE}: continue{_LINE_2}{_GOAL_TEST}"}],
                )
            ),
        ],
    ),
    # The loop
    KnownMistake(
        "only_last_pushed",
        "only the last neighbour is pushed. Is that line outside the loop?",
        [
            *in_both(
                {f"{_LINE_4}$push": f"{_LINE_2}$push"},
                name="the push is outside the loop",
                loses=GRAVE,
            ),
            *in_both({f"{_LINE_4}$push": f"{_LINE_2}if 'neighbor' in locals(): $push"}),
            *in_both({_NEIGHBORS: f"{_NEIGHBORS}[-1:]"}),
        ],
    ),
    KnownMistake(
        "only_first_pushed",
        "only the first new neighbour is pushed. Does the loop end too soon?",
        [*in_both({"$push": "$push; break"}), *in_both(_otherwise("break"))],
    ),
    KnownMistake(
        "skips_a_neighbor",
        "the first or the last neighbour of each state is left out.",
        [*in_both({_NEIGHBORS: f"{_NEIGHBORS}[1:]"}), *in_both({_NEIGHBORS: f"{_NEIGHBORS}[:-1]"})],
    ),
    KnownMistake(
        "stops_at_seen_neighbor",
        "the loop over the neighbours ends at one that it does not want, where it should go on "
        "to the next.",
        [
            *in_both(_otherwise("else: break")),
            *in_both({"if $wanted": f"if neighbor in visited_states: break{_LINE_3}if $wanted"}),
        ],
    ),
    KnownMistake(
        "stops_at_goal_neighbor",
        "the neighbours that come after a goal are left out.",
        [in_astar({PUSH: f"{PUSH}{_LINE_3}if neighbor.is_goal(): break"})],
    ),
    KnownMistake(
        "returns_inside_loop",
        "nothing but the start is ever expanded. Is `return []` inside the loop? Is no "
        "neighbour ever pushed? Or does a wrong cost on record make each one look stale?",
        in_both({GIVE_UP: f"{_LINE_2}return []{GIVE_UP}"}),
        is_general=True,
    ),
    KnownMistake(
        "gives_up_early",
        "the loop ends when it takes an old copy of a state, while there are more states to try.",
        [in_astar({"continue  #": "break  #"}, name="gives up at a stale entry", loses=(3, 23))],
    ),
    KnownMistake(
        "discards_fresh_states",
        "the check for old copies or visited states also skips new states.",
        [
            way
            for test in (f"{G} + state.h > {MINE}", f"state != starting_state and {G} >= {MINE}")
            for place in (_GOAL_TEST, _EACH)
            for way in in_both({place: f"if {test}: continue{_LINE_2}{place}"})
        ],
    ),
    KnownMistake(
        "stale_check_fails",
        "a state is looked up before anything is stored for it. That may be the start, or a new "
        "neighbour.",
        [
            *in_both({**_NO_START, **_before_goal_test(MINE)}),
            *in_both({**_NO_START, **_after_goal_test(MINE)}),
        ],
    ),
    KnownMistake(
        "get_neighbors_called_again",
        "get_neighbors is called several times on a state; keep its list.",
        [
            *in_both(
                {_NEIGHBORS: f"[{_NEIGHBORS}[i] for i in range(len({_NEIGHBORS}))]"},
                name="get_neighbors called for each neighbour",
                loses=GRAVE,
            ),
            *in_both({_NEIGHBORS: f"({_NEIGHBORS} and {_NEIGHBORS})"}),
            *in_both({_NEIGHBORS: f"[{_NEIGHBORS}, {_NEIGHBORS}][0]"}),
        ],
    ),
]
