"""The tiny graphs of the batteries of BFS and A*. They are the same for every course."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice, pairwise

import msgspec
import networkx as nx

from autograder.golden import Case
from autograder.judging.search.battery import GraphAttempt, Observation
from autograder.judging.search.run import ExpectedSearch
from autograder.probes.battery import observe
from autograder.problems import Graph
from autograder.staff.mistakes import Way

_LEAST_EXPOSURES = 4
_TINY_UNIT = 2**-12


def draw_battery(count: int, by_steps: bool, right: Way, rare: Sequence[Way]) -> list[Case]:
    """So many graphs, and more for each `rare` mistake. `right` expands no state twice."""
    drawn = _graphs_with_paths(by_steps)
    found: dict[str, tuple[Graph, str]] = {}
    while len(found) < count:
        graph, path = next(drawn)
        found[graph.draw()] = graph, path
    for way in rare:
        exposes = partial(_exposes, way, by_steps)
        missing = _LEAST_EXPOSURES - sum(map(exposes, found.values()))
        found |= {pair[0].draw(): pair for pair in islice(filter(exposes, drawn), max(missing, 0))}
    ordered = sorted(found.values(), key=lambda pair: _size(pair[0]))
    observations = observe(right.compiled, [graph for graph, _ in ordered])
    return [
        _case(graph, path, by_steps, len(seen["expanded"]))
        for (graph, path), seen in zip(ordered, observations, strict=True)
    ]


def _size(graph: Graph) -> tuple[bool, int, int]:
    """Tiny costs are hard to read, so a graph with those is shown only if no other one fails."""
    return min(graph.moves("S").values()) < 1 / 8, len(graph.routes), len(graph.draw())


def _graphs_with_paths(by_steps: bool) -> Iterator[tuple[Graph, str]]:
    rng, number = random.Random("battery"), 0
    weight = None if by_steps else "weight"
    while True:
        # BFS takes every short cut, so only a graph with few of them makes it go deep.
        graph, whole = _draw(rng, number, 0.15 if by_steps and number % 3 == 2 else 0.5)
        if by_steps or _has_no_ties(graph, whole):
            lengths = nx.single_source_dijkstra_path_length(whole, "S", weight=weight)
            goals = sorted(lengths.keys() & graph.goals, key=lambda goal: (lengths[goal], goal))
            yield graph, " ".join(nx.dijkstra_path(whole, "S", goals[0], weight) if goals else ())
            number += 1


def _case(graph: Graph, path: str, by_steps: bool, expanded: int = 0) -> Case:
    best = path.split()
    cost = (len(best) - 1 if by_steps else graph.path_cost(best)) if best else None
    expect = ExpectedSearch(cost, expanded, must=0, may=expanded, path=best)
    return expect.case("the smallest of the small test graphs that fails", graph.to_json())


def _exposes(way: Way, by_steps: bool, drawn: tuple[Graph, str]) -> bool:
    seen = msgspec.convert(observe(way.compiled, [drawn[0]])[0], Observation)
    return GraphAttempt(_case(*drawn, by_steps), by_steps, seen).topic is not None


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
