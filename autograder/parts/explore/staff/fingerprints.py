"""Making battery.json: tiny graphs, and how each wrong entry of the catalogue fails on them."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

import msgspec
import networkx as nx

from autograder.assignment import Assignment, load_assignment, packaged_root
from autograder.files import write_atomically
from autograder.golden import Case
from autograder.grading import open_sandbox
from autograder.judging.student import Student
from autograder.parts.explore import battery
from autograder.parts.explore.battery import Battery
from autograder.parts.explore.checks import TILE_FUNCTIONS
from autograder.parts.explore.mistakes import MISTAKES
from autograder.parts.explore.problems import Record, graph_from
from autograder.parts.explore.staff import cases, catalogue, models, problems
from autograder.parts.explore.staff.problems import Trap
from autograder.sandbox.clock import clock
from autograder.staff.audit import upload_of
from autograder.staff.catalogue import Entry

_COUNT = 120  # Of the graphs for each search.
_TIE_BREAKS = 16  # How many more ways of breaking ties each mistake is tried with.
_MOST_DOUBT = 0.3  # With more cases that hang on ties, other mistakes would fit too.
_BY_FINGERPRINT = MISTAKES.keys() - {"empty_stub", "expands_again", "recursion_too_deep"}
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


def battery_of(kit: Assignment, function: str) -> Battery:
    rng = Random(f"battery {function}")
    if function in TILE_FUNCTIONS:
        make = cases.move_cases if function == "tile_moves" else cases.distance_cases
        made = Battery([], [case for _ in range(4) for case in make(rng)], {})
        copies = [made.tiny]
    else:
        graphs = [tiny_graph(function, rng, 3 + turn * 7 // _COUNT) for turn in range(_COUNT)]
        graphs.sort(key=lambda graph: len(graph["lines"]))
        tiny = [Trap("the smallest of the battery's graphs that fails", graph) for graph in graphs]
        traps = _HAND_MADE[function] + tiny
        jumbled = [[problems.renamed(rng, at, True) for at in traps] for _ in range(_TIE_BREAKS)]
        copies = [[cases.solved(kit, function, at) for at in each] for each in [traps, *jumbled]]
        made = Battery(copies[0][:-_COUNT], copies[0][-_COUNT:], {})
    for entry in catalogue.WRONG[function]:
        for known in _fingerprints(kit, function, entry, copies):
            if made.fingerprints.setdefault(known, entry.causes[0]) not in entry.causes:
                raise ValueError(f'"{entry.name}" behaves as {made.fingerprints[known]} does.')
    return made


def _fingerprints(
    kit: Assignment, function: str, entry: Entry, copies: Sequence[list[Case]]
) -> list[str]:
    """Its own, and one that allows for every way in which ties were seen to fall."""
    with open_sandbox(kit, upload_of(kit, kit.parts[0], entry)) as sandbox:
        student = Student(kit, sandbox.run, {})
        student.begin_test(deadline=clock() + kit.settings.limits.run_seconds)
        surveys = [battery.survey(student, function, copy) for copy in copies]
    if entry.causes[0] not in _BY_FINGERPRINT or battery.repaired_mistake(surveys[0]):
        return []  # Another experiment names it.
    seen = [battery.marks(list(map(battery.symptom, runs))) for runs in surveys]
    either = ["".join(sorted(set(marks))) for marks in zip(*seen, strict=True)]
    is_telling = sum(len(marks) > 1 for marks in either) <= _MOST_DOUBT * len(either)
    return [" ".join(seen[0]), " ".join(either)][: 1 + is_telling]


def battery_file() -> bytes:
    kit = load_assignment(packaged_root(), "explore")
    return msgspec.json.encode({name: battery_of(kit, name) for name in catalogue.WRONG}) + b"\n"


if __name__ == "__main__":
    write_atomically(battery.FILE, battery_file())
