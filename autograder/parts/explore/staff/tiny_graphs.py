"""The cases of each function's battery, and copies of them on which ties fall in other ways."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random
from typing import Any

import networkx as nx

from autograder.api import Case, Subject, fingerprints_on, load_assignment, packaged_root
from autograder.parts.explore.checks import TILE_FUNCTIONS
from autograder.parts.explore.problems import Record, graph_from
from autograder.parts.explore.staff import cases, models, problems
from autograder.parts.explore.staff.problems import Trap

_COUNT = 120  # Of the graphs for each search.
_TIE_BREAKS = 16  # How many more ways of breaking ties each mistake is tried with.
_MOST_DOUBT = 0.3  # With more cases that hang on ties, other mistakes would fit too.
_ENOUGH_ALIKE = 4  # If this many copies all go alike, ties do not matter to the mistake.
_COSTS = {"uniform_cost_search": range(13), "greedy_search": range(1, 13), "zero_one_bfs": (0, 1)}
# Maps and caves are left out, since too much there hangs on ties, and so is the long corridor.
_HAND_MADE = {
    "depth_first_search": problems.DEPTH_FIRST + problems.DEEP[:1],
    "flood_fill": problems.FLOOD[:-1],
    "distance_layers": problems.LAYERS,
    "is_bipartite": problems.BIPARTITE,
    "uniform_cost_search": problems.CHEAPEST,
    "greedy_search": problems.GREEDY,
    "zero_one_bfs": problems.ZERO_ONE,
    "bidirectional_search": [*problems.MEETING, problems.ladder_trap(*cases.LADDERS[0])],
    "ida_star": problems.ROUNDS,
}


def tiny_graph(function: str, rng: Random, size: int) -> Record:
    """A cheap chain with dearer short cuts, so that routes are improved, and a few edges back."""
    nodes, costs = ["S", *rng.sample("ABCDEFHJK", size - 2), "G"], _COSTS.get(function)
    both_ways = function in ("is_bipartite", "bidirectional_search")
    lines, chance = [], rng.choice([0.8, 1.4, 2.4]) / size
    for (early, node), (late, onward) in combinations(enumerate(nodes), 2):
        ways = [(node, onward, 0.88 if late == early + 1 else chance), (onward, node, chance / 2)]
        for tail, head, likelihood in ways[: 2 - both_ways]:
            if rng.random() < likelihood:
                cost = f"{rng.choice(costs[: 5 * (late - early) - 1])}-" if costs else ""
                lines.append(f"{tail} -- {head}" if both_ways else f"{tail} -{cost}> {head}")
    rng.shuffle(lines)
    lines += [node for node in nodes if all(node not in line for line in lines)]
    if function in ("flood_fill", "distance_layers", "is_bipartite"):
        return problems.region(*lines, start=None if both_ways else "S")
    goals = nodes[-2:] if not both_ways and size > 4 and rng.random() < 0.2 else ["G"]
    goals = ["S"] if size < 5 and rng.random() < 0.25 else goals
    graph, h = problems.drawn(*lines, goals=goals), {}
    if function == "greedy_search":
        h = dict(zip(nodes, rng.sample(range(1, 20), size), strict=True))
    elif function == "ida_star":  # It never overestimates, and need not be consistent.
        backwards = models.network(graph_from(graph, None)).reverse()
        steps = nx.multi_source_dijkstra_path_length(backwards, goals)
        h = {node: rng.randint(0, int(steps.get(node, size))) for node in nodes}
    return graph | {"estimates": {node: h[node] for node in h if node not in goals}}


@cache
def _traps(function: str) -> list[list[Trap]]:
    """The battery's graphs; then the same again and again, with other names and orders of edges."""
    rng = Random(f"battery {function}")
    graphs = [tiny_graph(function, rng, 3 + turn * 7 // _COUNT) for turn in range(_COUNT)]
    graphs.sort(key=lambda graph: len(graph["lines"]))
    tiny = [Trap("the smallest of the small test graphs that fails", graph) for graph in graphs]
    traps = _HAND_MADE[function] + tiny
    return [traps, *([problems.renamed(rng, at, True) for at in traps] for _ in range(_TIE_BREAKS))]


@cache
def _copy(function: str, number: int) -> list[Case]:
    kit = load_assignment(packaged_root(), "explore")
    return [cases.solved(kit, function, trap) for trap in _traps(function)[number]]


def battery_cases(function: str) -> list[Case]:
    if function in TILE_FUNCTIONS:
        rng = Random(f"battery {function}")
        make = cases.move_cases if function == "tile_moves" else cases.distance_cases
        return [case for _ in range(4) for case in make(rng)]
    found = _copy(function, 0)
    for case in found[:-_COUNT]:
        case.expect["is_graded"] = False  # The golden file grades these.
    return found


def fingerprints_with_ties(subject: Subject[Any], own_cases: Sequence[Case]) -> list[str]:
    """Its own, and one that allows for every way in which ties were seen to fall."""
    own = fingerprints_on(subject, own_cases)
    if not own or subject.function in TILE_FUNCTIONS:  # Those have no ties.
        return own
    either = [{mark} for mark in own[0].split()]
    for count in range(1, _TIE_BREAKS + 1):
        for fingerprint in fingerprints_on(subject, _copy(subject.function, count)):
            for marks, mark in zip(either, fingerprint.split(), strict=True):
                marks.add(mark)
        doubt = sum(len(marks) > 1 for marks in either) / len(either)
        if doubt > _MOST_DOUBT or (count == _ENOUGH_ALIKE and not doubt):
            return own
    return [*own, " ".join("".join(sorted(marks)) for marks in either)]
