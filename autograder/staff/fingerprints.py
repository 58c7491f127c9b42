"""Draw the battery's graphs, and record how each known mistake of a search behaves on them.

A search is a template with slots. A right style fills some slots in its own way, and so does a
mistake. To teach the grader a new mistake, add it here, give it a sentence in
judging/search/mistakes.py, and run `make fingerprints`.
"""

import heapq
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations, islice, pairwise, product
from typing import Any, NamedTuple, get_args

import msgspec
import networkx as nx

from autograder.files import write_atomically
from autograder.judging.search.battery import (
    FILE,
    Battery,
    Observation,
    Trial,
    fingerprints,
    trials_of,
)
from autograder.probes.battery import observe
from autograder.problems import Graph
from autograder.rules import Rules, TieBreak, current_rules, use_rules

Slots = dict[str, str]
Variant = tuple[str, Slots]  # The ids of its mistakes, with "+" between, and its slots.

# These are worded by what the search does, so they are true of whatever behaves as they do.
_GENERAL = {"no_update", "parent_not_updated", "returns_inside_loop"}
# Where several of these behave alike, "records_wrong_cost" is said for them all.
_WRONG_COSTS = {"records_parents_cost", "records_step_cost", "records_h", "records_constant"}
_LEAST_EXPOSURES = 4
_TINY_UNIT = 2**-12
_MOST_ALTERNATIVES = 3  # A behaviour that more mistakes share names none of them.

_SEARCH = """
def search(start):
    seen, closed = {seen}, set()
    frontier = [({first_key}, 0, start, [start])]
    path = lambda state, route: {path}
    while frontier:
        f, _, state, route = {pop}
        g, mine = state.dist_from_start, seen.get(state, (None, 0))[1]
        {on_pop}
        {before_test}
        if {is_goal}: {finish}
        {after_test}
        for near in {neighbors}:
            new, h, known = near.dist_from_start, near.h, near in seen
            old = seen[near][1] if known else inf
            {each}
            {on_sight}
            if {wanted}:
                {record}
                {remove_old}
                entry = ({key}, {tie}, near, [*route, near])
                {push}
                {after_push}
            {otherwise}
        {after_loop}
    return []
"""
_COMMON = {
    **dict.fromkeys(["on_pop", "before_test", "each", "on_sight", "remove_old"], "pass"),
    **dict.fromkeys(["after_test", "after_push", "otherwise", "after_loop"], "pass"),
    "seen": "{start: (None, 0)}",
    "first_key": "start.h",
    "tie_break": "older",  # A wrong search can have ties where a right one has none.
    "tie": "rank(0, h, near.tiebreak_idx)",
    "is_goal": "state.is_goal()",
    "finish": "return path(state, route)",
    "neighbors": "state.get_neighbors()",
    "record": "seen[near] = ({parent}, {cost})",
    "parent": "state",
    "path": "follow(seen, state)",
}
_CLOSED = "if state in closed: continue\n        closed.add(state)"
_STALE = "if g > mine: continue"
_PUSH = "heappush(frontier, entry)"
_AT_GENERATION = "if near.is_goal(): return path(near, [*route, near])"
_REMOVE = "frontier[:] = [entry for entry in frontier if entry[2] != near]"
_PARENTS_BY_POP = f"{_CLOSED}; seen[state] = ([None, *route][-2], g)"


def _compared(left: str, right: str = "old", sign: str = "<") -> Slots:
    return {"wanted": f"not known or {left} {sign} {right}"}


def _kept(cost: str) -> list[Slots]:
    """This cost is recorded, compared, or both; always, or in the branch for a known state."""
    costs = cost, f"({cost} if known else new)"
    return [{"cost": kept, **also} for kept in costs for also in (_compared(cost), {})] + [
        _compared(cost)
    ]


def _keys(*keys: str) -> list[Slots]:
    """A wrong order has ties, which may go to the older state, the lower f or the newer state."""
    ties = "near.tiebreak_idx", "near", "-near.tiebreak_idx"
    return [{"key": key, "tie": tie} for key in keys for tie in ties]


_LOOP_MISTAKES: dict[str, list[Slots]] = {
    "parent_overwritten": [
        {"otherwise": "else: seen[near] = (state, old)"},
        {"otherwise": "else: seen[near] = (state, {cost})"},
        {
            "otherwise": "elif near not in closed: seen[near] = (state, old)",
            "before_test": "closed.add(state)",
        },
        {"wanted": "near not in closed", "on_pop": _CLOSED},
    ],
    "no_visited_check": [
        {"wanted": "True"},
        {"wanted": "True", "record": "seen.setdefault(near, (state, {cost}))"},
    ],
    "marks_on_removal": [
        {"wanted": "near not in closed", "on_pop": "closed.add(state)", **record}
        for record in ({}, {"record": "seen.setdefault(near, (state, {cost}))"})
    ],
    "marks_the_wrong_state": [
        {
            "wanted": "near not in closed and near != start",
            "record": f"closed.add(state); {record}",
        }
        for record in ("seen[near] = (state, {cost})", "seen.setdefault(near, (state, {cost}))")
    ],
    "start_not_marked": [
        {"seen": "{}", "path": path}
        for path in ("follow(seen, state)", "follow_while_known(seen, state)", "route")
    ],
    "pushes_parent": [{"remove_old": "near, h, new = state, state.h, g"}],
    "parent_is_wrong": [
        {"parent": parent} for parent in ("near", "start", "seen[state][0]", "None")
    ],
    "only_last_neighbor": [
        {"push": "pass", "after_loop": last}
        for last in (
            "if 'near' in locals(): entry = ({key}, {tie}, near, [*route, near]); {usual_push}",
            "entry = ({key}, {tie}, near, [*route, near]); {usual_push}",
        )
    ]
    + [{"neighbors": "state.get_neighbors()[-1:]"}],
    "only_first_neighbor": [{"after_push": "break"}, {"otherwise": "break"}],
    "skips_a_neighbor": [{"neighbors": f"state.get_neighbors()[{cut}]"} for cut in ("1:", ":-1")],
    "stops_at_seen_neighbor": [{"otherwise": "else: break"}, {"on_sight": "if known: break"}],
    "returns_inside_loop": [{"after_loop": "return []"}],
    "get_neighbors_called_again": [
        {"neighbors": "[state.get_neighbors()[i] for i in range(len(state.get_neighbors()))]"},
        {"neighbors": "state.get_neighbors() and state.get_neighbors()"},
        {"neighbors": "[state.get_neighbors(), state.get_neighbors()][0]"},
    ],
    "empty_frontier_at_goal": [
        {"before_test": "if not frontier and state != start: break"},
        {"finish": "return path(state, route) if frontier else []"},
    ],
    "discards_fresh_states": [
        {slot: f"if {test}: continue"}
        for slot in ("on_pop", "after_test")
        for test in ("g + state.h > mine", "state != start and g >= mine")
    ],
    "stale_check_fails": [{"seen": "{}", slot: "seen[state]"} for slot in ("on_pop", "after_test")],
}


class Family(NamedTuple):
    by_steps: bool
    graphs: int
    right: Slots
    styles: list[Slots]
    mistakes: dict[str, list[Slots]]
    common: str  # The mistakes that are also recorded in pairs.
    rare: str = ""  # Few random graphs expose these, so more are drawn for them.


FAMILIES = {
    "breadth_first_search": Family(
        by_steps=True,
        graphs=80,
        right={
            "pop": "frontier.pop(0)",
            "key": "0",
            "push": "frontier.append(entry)",
            "wanted": "not known",
            "cost": "mine + 1",
        },
        styles=[
            {**goal, **path}
            for goal in ({}, {"after_push": _AT_GENERATION}, {"on_pop": _CLOSED})
            for path in ({}, {"path": "route"})
        ],
        mistakes={
            "bfs_uses_a_stack": [
                {"pop": "frontier.pop()"},
                {"pop": "frontier.pop()", "wanted": "near not in closed", "on_pop": _CLOSED},
            ],
            "bfs_orders_by_cost": [
                {"pop": "heappop(frontier)", "push": _PUSH, "key": key, **update}
                for key in ("new + h", "new", "h")
                for update in (
                    {},
                    {"cost": "new", **_compared("new")},
                    {"cost": "new", **_compared("new"), "on_pop": _STALE},
                )
            ],
            "bfs_compares_costs": [
                {"cost": "new", **_compared("new")},
                {"cost": "new", "otherwise": "elif new < old: seen[near] = (state, new)"},
            ],
            "push_on_equal_cost": [_compared("mine + 1", sign="<=")],
            "comparison_reversed": [_compared("mine + 1", sign=">")],
            **_LOOP_MISTAKES,
        },
        common="bfs_uses_a_stack marks_on_removal start_not_marked parent_overwritten",
    ),
    "best_first_search": Family(
        by_steps=False,
        graphs=200,
        right={
            "pop": "heappop(frontier)",
            "key": "new + h",
            "push": _PUSH,
            "cost": "new",
            **_compared("new"),
        },
        styles=[
            {},
            {"on_pop": _STALE},
            {"on_pop": _CLOSED},
            {"on_pop": _CLOSED, "each": "if near in closed: continue"},
            {"remove_old": f"{_REMOVE}; heapify(frontier)"},
            {"path": "route"},
            {"path": "route", "on_pop": _STALE},
            {"path": "route", "after_test": _STALE},
            {"after_test": _CLOSED},
            {"after_test": "if g != mine: continue"},
            {
                "after_test": "closed.add(state)",
                "each": "if near in closed: continue",
                "remove_old": f"{_REMOVE}; heapify(frontier)",
            },
            {"on_pop": _PARENTS_BY_POP, "wanted": "near not in closed", "record": "pass"},
            {"on_pop": _PARENTS_BY_POP, "wanted": "True", "record": "pass"},
        ],
        mistakes={
            "no_update": [{"wanted": "not known"}],
            "no_second_push": [
                {"push": f"if not known: {_PUSH}", "remove_old": "pass"},
                {"push": f"if not known: {_PUSH}", "remove_old": f"{_REMOVE}; heapify(frontier)"},
                {"push": f"if all(e[2] != near for e in frontier): {_PUSH}", "remove_old": "pass"},
            ],
            "parent_not_updated": [{"parent": "seen[near][0] if known else state"}],
            "cost_not_updated": [{"cost": "old if known else new"}],
            "update_not_recorded": [{"record": "seen.setdefault(near, (state, new))"}],
            "push_on_equal_cost": [_compared("new", sign="<=")],
            "goal_test_at_generation": [
                {"after_push": _AT_GENERATION},
                {
                    "on_sight": "if near.is_goal(): "
                    "seen[near] = (state, new); return path(near, [*route, near])"
                },
            ],
            "counts_steps": [
                *_kept("mine + 1"),
                *_kept("g + 1"),
                *_kept("len(route)"),
                {"cost": "mine + 1", **_compared("mine + 1"), "key": "mine + 1 + h"},
            ],
            "comparison_reversed": [_compared("new", sign=sign) for sign in (">", ">=")],
            "h_on_one_side": [
                _compared("new + h"),
                _compared("new", "old + h"),
                {"cost": "new + h"},
                {"cost": "new + h if known else new"},
                {"cost": "new if known else new + h"},
                {"cost": "new + h", "seen": "{start: (None, start.h)}"},
                _compared("new + state.h"),
            ],
            "compares_parents_cost": [_compared("g"), _compared("mine")],
            "compares_parents_record": [_compared("new", "mine"), _compared("new", "g")],
            "records_parents_cost": _kept("g")[:-1],
            "records_step_cost": _kept("new - g"),
            "records_h": _kept("h"),
            "records_constant": [{"cost": "0"}, {"cost": "1"}],
            "cost_counted_twice": [
                *_kept("g + new"),
                *_kept("mine + new"),
                {"cost": "mine + new", **_compared("mine + new"), "key": "mine + new + h"},
            ],
            "costs_rounded": [
                *_kept("int(new)"),
                *_kept("round(new)"),
                *(_compared(f"round(new, {n})", f"round(old, {n})") for n in (1, 2, 3)),
                *(_compared(f"new + {margin}") for margin in (0.5, 0.1, 0.01, 0.001)),
                _compared("int(new)", "int(old)"),
                _compared("new + 1"),
                _compared("new + 1", sign="<="),
            ],
            "costs_are_capped": [
                {"wanted": f"new < (old if known else {cap})"} for cap in (99, 100, 999, 1000)
            ],
            "adds_extra_step": _kept("new + 1"),
            "compares_estimates": [_compared("h", "state.h"), _compared("new + h", "f")],
            "any_route_replaces": [_compared("new", sign="!=")],
            "stops_at_goal_neighbor": [{"otherwise": "if near.is_goal(): break"}],
            "gives_up_early": [{"on_pop": f"if g > mine: {end}"} for end in ("break", "return []")]
            + [{"on_pop": _CLOSED.replace("continue", "break")}],
            "search_ignores_h": _keys("new"),
            "search_ignores_g": _keys("h"),
            "search_overweights_h": [
                {"key": f"new + {weight} * h"} for weight in (1.01, 1.1, 1.2, 1.5, 2, 3, 5, 10)
            ],
            "search_overweights_g": [
                {"key": key} for key in ("2 * new + h", "g + new + h", "mine + new + h")
            ],
            "search_subtracts": _keys("new - h", "h - new"),
            "priority_of_parent": _keys("g + h", "new + state.h", "g + state.h"),
            "priority_of_step": _keys("new - g + h"),
            "priority_accumulates": _keys("f + h", "f + new - g + h", "f + new + h", "f + 1 + h"),
            "priority_rounded": _keys("int(new + h)", "round(new + h)", "int(new) + h"),
            "priority_by_steps": _keys("len(route) + h"),
            "priority_of_old_cost": [{"key": "(old if known else new) + h"}],
            "frontier_is_a_queue": [{"key": "0", "tie": "near.tiebreak_idx"}],
            "frontier_is_a_stack": [{"key": "0", "tie": "-near.tiebreak_idx"}],
            "highest_f_first": [{"key": "-new - h"}],
            "frontier_out_of_order": [
                {"pop": "frontier.pop(0)"},
                {"pop": "frontier.pop()"},
                {"push": "frontier.append(entry)"},
            ],
            "heap_not_repaired": [
                {"remove_old": _REMOVE},
                {"remove_old": _REMOVE, "push": f"frontier.append(entry) if known else {_PUSH}"},
                {
                    "remove_old": "at = {e[2]: i for i, e in enumerate(frontier)}.get(near)",
                    "push": f"{_PUSH} if at is None else frontier.__setitem__(at, entry)",
                },
            ],
            "heap_entries_tie": [
                {"key": "near", "first_key": "start", "tie": tie}
                for tie in ("state", "near.tiebreak_idx", "[*route, near]")
            ],
            **_LOOP_MISTAKES,
        },
        common="no_update no_second_push parent_not_updated push_on_equal_cost "
        "goal_test_at_generation counts_steps search_ignores_h search_ignores_g "
        "parent_overwritten",
        rare="heap_not_repaired search_overweights_h",
    ),
}


def variants(family: Family) -> Iterator[Variant]:
    """Each right style alone and with each mistake, under each tie-break; then common pairs."""
    for usual, rule in product(family.styles, get_args(TieBreak)):
        style = usual | {"tie_break": rule}
        yield "", style
        has_record = style.get("record") != "pass"
        for id, ways in family.mistakes.items():
            yield from ((id, style | way) for way in ways if has_record or "mine" not in str(way))
    for style in family.styles[:3]:
        for one, other in combinations(family.common.split(), 2):
            first, second = family.mistakes[one][0], family.mistakes[other][0]
            if first.keys().isdisjoint(second):
                yield f"{one}+{other}", style | first | second


def behaviour(family: Family, battery: Battery, slots: Slots) -> list[str]:
    """The fingerprints of one variant: with its paths, and without."""
    seen = observe(_compiled(family, slots), [Graph(*graph) for graph in battery.graphs])
    trials = trials_of(battery, family.by_steps, seen)
    return fingerprints(trials) + fingerprints(trials, with_paths=False)


def _compiled(family: Family, slots: Slots) -> Callable[[Any], Any]:
    slots = {**_COMMON, **family.right, **slots, "usual_push": family.right["push"]}
    use_rules(slots["tie_break"], *Rules().move_order)
    source = _SEARCH
    for _ in range(3):  # A slot may hold others.
        for name, text in slots.items():
            source = source.replace(f"{{{name}}}", text)
    names = {
        **vars(heapq),
        "inf": math.inf,
        "rank": current_rules().rank,
        "follow": _follow,
        "follow_while_known": _follow_while_known,
    }
    exec(source, names)
    search: Callable[[Any], Any] = names["search"]
    return search


def _follow(seen: dict[Any, Any], state: Any) -> list[Any]:
    path = [state]
    while (parent := seen[path[-1]][0]) is not None:
        path.append(parent)
    return path[::-1]


def _follow_while_known(seen: dict[Any, Any], state: Any) -> list[Any]:
    return _follow(defaultdict(lambda: (None, 0), seen), state)


def recorded(family: Family) -> Battery:
    battery = draw_battery(family)
    ids: dict[str, dict[str, None]] = defaultdict(dict)
    names, all_slots = zip(*variants(family), strict=True)
    with ProcessPoolExecutor() as pool:
        behaviours = pool.map(partial(behaviour, family, battery), all_slots, chunksize=50)
        for id, found in zip(names, behaviours, strict=True):
            for fingerprint in found:
                ids[fingerprint][id] = None
    for fingerprint, alike in sorted(ids.items()):
        if "" not in alike:  # In some styles, a mistake does no harm.
            simplest = [id for id in alike if "+" not in id] or list(alike)
            if len(_WRONG_COSTS.intersection(simplest)) > 1:
                simplest = [id for id in simplest if id not in _WRONG_COSTS]
                simplest.append("records_wrong_cost")
            general = [id for id in simplest if not _GENERAL.isdisjoint(id.split("+"))]
            if general or len(simplest) <= _MOST_ALTERNATIVES:
                battery.fingerprints[fingerprint] = general[:1] or simplest
    return battery


def draw_battery(family: Family) -> Battery:
    drawn = _graphs_with_paths(family)
    found: dict[str, tuple[Graph, str]] = {}
    while len(found) < family.graphs:
        graph, path = next(drawn)
        found[graph.draw()] = graph, path
    for way in (way for id in family.rare.split() for way in family.mistakes[id]):
        exposes = partial(_exposes, _compiled(family, way), family.by_steps)
        missing = _LEAST_EXPOSURES - sum(map(exposes, found.values()))
        found |= {pair[0].draw(): pair for pair in islice(filter(exposes, drawn), max(missing, 0))}
    ordered = sorted(found.values(), key=lambda pair: _size(pair[0]))
    graphs = [(graph.routes, graph.start, graph.goals, graph.h) for graph, _ in ordered]
    right = observe(_compiled(family, {"on_pop": _CLOSED}), [graph for graph, _ in ordered])
    return Battery(graphs, [path for _, path in ordered], [len(s["expanded"]) for s in right], {})


def _size(graph: Graph) -> tuple[bool, int, int]:
    """Tiny costs are hard to read, so a graph with those is shown only if no other one fails."""
    return min(graph.moves("S").values()) < 1 / 8, len(graph.routes), len(graph.draw())


def _graphs_with_paths(family: Family) -> Iterator[tuple[Graph, str]]:
    rng, number = random.Random("battery"), 0
    weight = None if family.by_steps else "weight"
    while True:
        # BFS takes every short cut, so only a graph with few of them makes it go deep.
        graph, whole = _draw(rng, number, 0.15 if family.by_steps and number % 3 == 2 else 0.5)
        if family.by_steps or _has_no_ties(graph, whole):
            lengths = nx.single_source_dijkstra_path_length(whole, "S", weight=weight)
            goals = sorted(lengths.keys() & graph.goals, key=lambda goal: (lengths[goal], goal))
            yield graph, " ".join(nx.dijkstra_path(whole, "S", goals[0], weight) if goals else ())
            number += 1


def _exposes(search: Callable[[Any], Any], by_steps: bool, drawn: tuple[Graph, str]) -> bool:
    graph, path = drawn
    seen = msgspec.convert(observe(search, [graph])[0], Observation)
    return Trial(graph, path.split(), 0, by_steps, seen).topic is not None


def _draw(rng: random.Random, number: int, short_cuts: float) -> tuple[Graph, "nx.DiGraph[str]"]:
    """A cheap chain with dearer short cuts, so that a route is improved several times."""
    nodes = ["S", *"ABCDEF"[: rng.choice([2, 2, 3, 3, 4, 5, 6])], "G"]
    place = dict.fromkeys(nodes, 0)
    costs = {}
    for origin, target in pairwise(nodes):
        costs[origin, target] = rng.randint(1, 4)
        place[target] = place[origin] + costs[origin, target]
    for origin, target in combinations(nodes, 2):
        gap = place[target] - place[origin]
        if (origin, target) not in costs and rng.random() < short_cuts:
            costs[origin, target] = max(1, gap + rng.choice([0, 0, 1, 1, 2, 3, 5, 9, -1]))
        if target != "G" and rng.random() < 0.1:
            costs[target, origin] = rng.randint(1, 4)
    for spare in "XY"[: rng.randint(0, 2)]:  # Dead ends.
        costs[rng.choice(nodes[:-1]), spare] = rng.randint(1, 12)
    if number % 8 == 6:  # A long frontier, in which the layout of a heap matters.
        costs |= {("S", spare): rng.randint(3, 40) for spare in "PQRTUV"}
    if number % 8 == 4:  # Near ties in f, which a slightly wrong order settles wrongly.
        costs = {edge: 100 * cost + rng.randint(0, 2) for edge, cost in costs.items()}
    if number % 5 == 0:
        costs["G", "Z"] = 1
    goals = {3: ["H"], 7: ["G", nodes[-2]], 11: ["G", "X"], 13: ["H"]}.get(number % 20, ["G"])
    goals = ["S"] if number % 40 == 1 else goals

    whole: nx.DiGraph[str] = nx.DiGraph()
    whole.add_weighted_edges_from((*edge, cost) for edge, cost in costs.items())
    unit, share = rng.choice([1, 1, 1 / 4, 1 / 8]), rng.choice([0, 1 / 4, 1 / 2, 3 / 4, 3 / 4])
    if number % 20 == 9:  # Savings that rounding would lose. A power of 2 keeps every sum exact.
        unit = _TINY_UNIT
    ends = [goal for goal in goals if goal in whole]
    left = nx.multi_source_dijkstra_path_length(whole.reverse(), ends) if ends else {}
    # A fixed share of the true distance is consistent. No goal can be reached from the other nodes.
    h = {node: int(share * left.get(node, max(left.values(), default=0))) * unit for node in whole}
    edges = rng.sample(sorted(costs), len(costs))
    routes = [
        f"{a} -{costs[a, b] * unit:.15g}-> {b}"
        for a, b in sorted(edges, key=lambda edge: nodes.index(edge[0]))
    ]
    return Graph(routes, "S", goals, {node: value for node, value in h.items() if value}), whole


def _has_no_ties(graph: Graph, whole: "nx.DiGraph[str]") -> bool:
    """So that no fingerprint depends on a course's tie-break."""
    distances = nx.single_source_dijkstra_path_length(
        whole, "S", weight=lambda a, b, _: graph.edges[a][b]
    )
    copies = {
        (target, distances[origin] + cost + graph.estimate(target))
        for origin in distances
        for target, cost in graph.moves(origin).items()
        if target != "S"
    }
    return len(copies) == len({f for _, f in copies})


if __name__ == "__main__":
    made = {name: recorded(family) for name, family in FAMILIES.items()}
    write_atomically(FILE, msgspec.json.encode(made) + b"\n")
