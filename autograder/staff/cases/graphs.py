"""Small graphs that BFS and A* share, and random ones that trap a slip.

Most leave a spare state X on the frontier, so that only the corridor traps a search that takes
an empty frontier for failure.
"""

import random
from collections.abc import Callable, Iterable, Sequence

import networkx as nx

from autograder.problems import Graph
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.faulty_searches import STYLES, exposes, simulate
from autograder.staff.models import Model
from autograder.staff.solver import solve

Named = list[tuple[str, Graph]]
_NAMES = "ABCDEFHIJKLMNPQRTUVWXYZ"
_WRONG_UPDATES = ["no_second_push", "no_update", "old_parent", "goal_at_generation", "counts_steps"]
_WRONG_ORDERS = ["greedy", "queue", "stack", "pops_front", "appends"]


def graph(*routes: str, goals: str = "G", **h: float) -> Graph:
    return Graph(routes, "S", list(goals), h)


PATHS: Named = [
    ("three steps", graph("S -1-> A -1-> B -1-> G", "B -5-> X", "S -1-> C -1-> D")),
    ("one step", graph("S -1-> G", "S -2-> X")),
]
DIAMONDS = graph(
    *("S -1-> A -1-> C -1-> D -1-> F -1-> H -1-> J -1-> K -1-> G", "S -1-> B -1-> C"),
    *("C -1-> E -1-> F", "F -1-> I -1-> J", "J -1-> L -1-> G", "L -9-> X"),
)
LATER_AND_WORSE = graph("S -1-> A -5-> B", "S -2-> B -3-> G", "B -9-> X")
EDGE_CASES: Named = [
    ("a corridor", graph("S -1-> A -1-> G")),
    ("the start is the goal", graph("S -1-> A", goals="S")),
    ("no path", graph("S -1-> A", "S -2-> B -1-> C", "G -1-> S")),
]
TWO_CALLS: Named = [
    ("the first call", graph("S -1-> A -1-> G", "A -2-> B", "A -3-> X")),
    ("the second call", graph("S -1-> A -1-> B -1-> G", "B -9-> X")),
]


def renamed(rng: random.Random, original: Graph) -> Graph:
    """The same trap with other names and its costs scaled, so that no answer can be memorised."""
    names = dict(zip(_NAMES + "SG", rng.sample(_NAMES + "SG", len(_NAMES) + 2), strict=True))
    scale = rng.randint(2, 5)
    routes = [
        " ".join(names.get(word) or f"-{float(word[1:-2]) * scale:g}->" for word in route.split())
        for route in original.routes
    ]
    estimates = {names[node]: value * scale for node, value in original.h.items()}
    return Graph(routes, names[original.start], [names[goal] for goal in original.goals], estimates)


def traps_for_bfs(builder: Builder) -> Named:
    """On these, a search that uses a stack, or goes by cost, takes too many steps."""
    return _traps(builder, ["stack", ""], _takes_more_steps, lambda model: True)


def traps_for_astar(builder: Builder) -> Named:
    return _traps(builder, _WRONG_UPDATES + _WRONG_ORDERS, exposes, _spares_right_styles)


def _takes_more_steps(model: Model, slip: str) -> bool:
    return len(simulate(model, slip).path) > len(solve(model, "steps").path)


def _spares_right_styles(model: Model) -> bool:
    usual = len(simulate(model).expanded)
    return all(len(simulate(model, style).expanded) <= usual + 1 for style in STYLES)


def _traps(
    builder: Builder,
    slips: Sequence[str],
    shows: Callable[[Model, str], bool],
    is_fair: Callable[[Model], bool],
) -> Named:
    """As few random graphs as happen to expose all of the slips between them."""
    found: Named = []
    remaining = list(slips)
    while remaining:
        model = builder.draw(
            lambda: Model(_random_graph(builder.random)),
            lambda model: shows(model, remaining[0]) and is_fair(model),
        )
        assert isinstance(model.problem, Graph)
        found.append((f"random graph {len(found) + 1}", model.problem))
        remaining[:] = [slip for slip in remaining if not shows(model, slip)]
    return found


def _random_graph(rng: random.Random) -> Graph:
    nodes = ["S", *rng.sample(_NAMES, rng.randint(4, 6)), "G"]
    edges = {
        (origin, target): rng.randint(1, 9)
        for index, origin in enumerate(nodes[:-1])
        for target in rng.sample(nodes[index + 1 :], min(rng.randint(1, 3), len(nodes) - index - 1))
    }
    routes = [f"{origin} -{cost}-> {target}" for (origin, target), cost in edges.items()]
    return Graph(routes, "S", ["G"], _half_of_true_distances(edges.items()))


def _half_of_true_distances(edges: Iterable[tuple[tuple[str, str], int]]) -> dict[str, float]:
    backwards: nx.DiGraph[str] = nx.DiGraph()
    backwards.add_weighted_edges_from((target, origin, cost) for (origin, target), cost in edges)
    distances = nx.single_source_dijkstra_path_length(backwards, "G")
    return {node: distances[node] // 2 for node in sorted(distances) if distances[node] > 1}
