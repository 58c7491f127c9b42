"""The graphs of the cases: tiny ones made by hand, and larger ones drawn at random.

A hand-made graph is the first thing that a student sees, so each shows one idea. A random problem
is drawn again until it exposes the mistakes that it is there for.
"""

import re
import string
from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

import networkx as nx

from autograder.api import Builder
from autograder.parts.explore.checks import ROUNDS_CASE
from autograder.parts.explore.problems import Node, Record, Tiles, WordGraph, graph_from
from autograder.parts.explore.roads import straight_line, trip
from autograder.parts.explore.staff import models


class Trap(NamedTuple):
    name: str
    problem: Record


def drawn(*routes: str, start: Node = "S", goals: Sequence[Node] = ("G",), h: str = "") -> Record:
    """As in `drawn("S -> A -> G, S -> B", h="A=1 B=2")`."""
    lines = ", ".join(routes).split(", ")
    graph = {"kind": "Drawn", "lines": lines, "start": start, "goals": list(goals)}
    estimates = {node: int(value) for node, value in re.findall(r"(\w+)=(\d+)", h)}
    return graph | ({"estimates": estimates} if h else {})


def region(*lines: str, start: Node = "S") -> Record:
    return drawn(*lines, start=start, goals=())


_FORKS = "S -> X -> Y, S -> A -> B -> C -> G, S -> Z -> W"
_DIAMONDS = [
    f"{top} -> {top}{side} -> {end}"
    for top, end in zip("SABCDE", "ABCDEF", strict=True)
    for side in "12"
]
_ENDINGS = [
    Trap("the start is the goal", drawn("S -> A", goals=["S"])),
    Trap("no way to the goal", drawn("S -> A -> B -> S, G -> A")),
    Trap("nodes may be numbers", drawn("4 -> 3 -> 0 -> 1 -> 2", start=4, goals=[2])),
]
_CORRIDOR = Trap("a long corridor", {"kind": "Corridor", "start": 1, "length": 3000})
_NOWHERE = Trap("many routes to nowhere", drawn(*_DIAMONDS, "G"))

DEPTH_FIRST = [Trap("two dead ends", drawn(_FORKS)), *_ENDINGS, _NOWHERE]
DEEP = [Trap("a wide tree", {"kind": "WideTree", "depth": 12}), _CORRIDOR]
FLOOD = [
    Trap("one-way edges", region("S -> A -> B -> C, S -> D, X -> S")),
    Trap("a ring", region("1 -- 0 -- 2 -- 3 -- 1", "4 -- 5", start=1)),
    _CORRIDOR,
]
LAYERS = [
    Trap("a tree", region("S -> A -> C -> E, S -> B -> D, X -> S")),
    Trap("short cuts", region("S -> A -> B -> C -> F, S -> C, S -> D -> E -> C, A -> D")),
    Trap("a ring", region("1 -- 0 -- 2 -- 3 -- 4 -- 1", start=1)),
    Trap("many routes", region(*_DIAMONDS)),
]
BIPARTITE = [
    Trap("a line", region("A -- B -- C -- D", start=None)),
    Trap("a square", region("A -- B -- C -- D -- A", start=None)),
    Trap("a triangle", region("A -- B -- C -- A", start=None)),
    Trap("a ring of five", region("A -- B -- C -- D -- E -- A", start=None)),
    Trap("two lines and a lone node", region("A -- B", "C", "D -- E", "F -- G -- E", start=None)),
    Trap(
        "a triangle in the middle piece", region("A -- B", "C -- D -- E -- C", "F -- G", start=None)
    ),
    # No rule for choosing one piece, or for leaving one out, finds the odd cycle in all three.
    Trap(
        "a triangle among busier and larger pieces",
        region("A -- B -- C", "B -- D", "E -- F -- G -- E", "H -- I -- J -- K -- L", start=None),
    ),
    Trap("a triangle in the first piece", region("A -- B -- C -- A", "D -- E", start=None)),
    Trap(
        "a triangle in the last and smallest piece",
        region("A -- B -- C -- D -- A", "E -- F -- G -- E", start=None),
    ),
]
CHEAPEST = [
    Trap(
        "fewest steps is not cheapest",
        drawn("S -5-> C -5-> G, S -1-> A -1-> B -1-> G, S -6-> D -6-> G"),
    ),
    Trap("short steps add up", drawn("S -2-> A -2-> B -2-> G, S -3-> C -1-> G")),
    Trap("a cheaper route is seen later", drawn("S -5-> B -1-> G, S -1-> A -1-> B")),
    Trap("the goal is seen early", drawn("S -9-> G, S -1-> A -1-> G")),
    Trap(
        "a cheaper route must move up the queue",
        drawn("S -1-> A -1-> B -1-> G, S -5-> B, S -4-> G"),
    ),
    *_ENDINGS,
    _NOWHERE,
    Trap("an infinite graph", {"kind": "Numbers", "goal": 100, "doubling": 3}),
]
GREEDY = [
    Trap(
        "B looks nearest",
        drawn(
            "S -5-> A -9-> G, S -20-> B -9-> G, S -2-> C -9-> G, S -1-> D -9-> G",
            h="S=7 A=6 B=1 C=3 D=8 G=0",
        ),
    ),
    Trap("a tempting dead end", drawn("S -> A -> G, S -> X -> Y", h="S=4 A=3 X=2 Y=1 G=0")),
    Trap(
        "an older node looks nearer",
        drawn("S -> X -> Y -> G, S -> A -> G", h="S=4 X=2 Y=5 A=3 G=0"),
    ),
    *_ENDINGS,
]
ZERO_ONE = [
    Trap(
        "free steps first", drawn("S -1-> C -1-> G, S -0-> A -0-> B -0-> E -0-> G, S -1-> D -1-> G")
    ),
    Trap("a free route is seen later", drawn("S -1-> B -0-> G, S -0-> A -0-> B")),
    Trap("the goal is seen early", drawn("S -1-> G, S -0-> A -0-> G")),
    Trap(
        "a free route must move up the queue", drawn("S -1-> G, S -1-> B -0-> G, S -0-> A -0-> B")
    ),
    Trap("a ring of free steps", drawn("S -0-> A -0-> B -0-> S, B -1-> C -1-> G")),
    *_ENDINGS,
]
# Turn by turn, the goal's side comes to X while B still waits behind the start's other neighbours.
MID_LAYER = drawn("S -- A -- X -- C -- G, S -- E, S -- F, S -- H, S -- B -- D -- G")
MEETING = [
    Trap("one way through", drawn("X -- S -- A -- B -- C -- D -- E -- G", "Y -- B", "Z -- B")),
    Trap("next door", drawn("S -- G")),
    _ENDINGS[0]._replace(problem=drawn("S -- A", goals=["S"])),
    _ENDINGS[1]._replace(problem=drawn("S -- A -- B -- S, G -- C")),
    Trap("nodes may be numbers", drawn("5 -- 0 -- 1 -- 2 -- 3 -- 4", start=5, goals=[4])),
    Trap("the first meeting is not the best", MID_LAYER),
]
TWO_DEPTHS = drawn("S -> A -> X -> C -> G, S -> M -> C, S -> B -> Y -> C")
GOAL_OVER_BOUND = Trap(
    "a goal lies just over the bound",
    drawn("S -> A -> B -> G, S -> M -> G, S -> C -> D -> G", h="M=1"),
)
ROUNDS = [
    Trap(ROUNDS_CASE, drawn(_FORKS)),
    Trap(
        "one f is far over the bound",
        drawn("S -> A -> B -> F, S -> M -> G, S -> C -> D -> H, S -> X", goals="FGH", h="X=9"),
    ),
    Trap("two ways to one node", TWO_DEPTHS),
    GOAL_OVER_BOUND,
    Trap("a two-way street", drawn("S -- A -- B -- C -- D -- E -- F -- H -- I -- J -- G")),
    Trap(
        "h knows the way",
        drawn(
            "S -> X -> Y -> Z -> W, S -> A -> B -> C -> D -> E -> G",
            h="S=1 A=5 B=4 C=3 D=2 E=1 G=0 X=9 Y=9 Z=9 W=9",
        ),
    ),
    *_ENDINGS[:2],
]


FIFTEEN_GOAL = (*range(1, 16), 0)
_TOWNS = 14
_LADDER_FROM = "stone"  # It lies in the largest piece of the graph of five-letter words.


def renamed(rng: Random, trap: Trap, reordered: bool = False) -> Trap:
    """The same graph, with other names for its nodes, and perhaps its edges in another order."""
    problem = trap.problem
    if "lines" not in problem or isinstance(problem["start"], int):
        return trap  # Its names are the point of it.
    words = [line.split() for line in problem["lines"]]
    old = list(dict.fromkeys(name for line in words for name in line[::2]))
    pool = [first + second for first in string.ascii_uppercase for second in "aeiou"]
    new = dict(zip(old, rng.sample(pool, len(old)), strict=True))
    words = rng.sample(words, len(words)) if reordered else words
    changed = {
        "lines": [" ".join(new.get(word, word) for word in line) for line in words],
        "start": new.get(problem["start"]),
        "goals": [new[goal] for goal in problem["goals"]],
        "estimates": {new[name]: h for name, h in problem.get("estimates", {}).items()},
    }
    return trap._replace(problem=problem | changed)


def cave(builder: Builder, digging: bool) -> Trap:
    """A cave in which the start is walled off from the goal, and has room of its own."""

    def make() -> Record:
        rows = [[builder.random.choice("%%   ") for _ in range(14)] for _ in range(8)]
        rows[0][0], rows[-1][-1] = "P", "."
        return {"kind": "Cave", "rows": list(map("".join, rows)), "digging": digging}

    def suits(problem: Record) -> bool:
        graph = graph_from(problem | {"digging": False}, None)
        room = models.network(graph)
        return len(room) >= 25 and graph.goals[0] not in room

    return Trap("a cave", builder.draw(make, suits))


def road_trip(builder: Builder) -> Trap:
    """A trip on which the fewest roads are not the shortest drive."""

    def make() -> Record:
        names = string.ascii_uppercase[:_TOWNS]
        towns = {
            name: (builder.random.randrange(99), builder.random.randrange(99)) for name in names
        }
        roads = {
            (first, second): 1 + gap * builder.random.randrange(10, 25) // 10
            for first, second in combinations(names, 2)
            if (gap := straight_line(towns[first], towns[second])) < 36
        }
        return trip(towns, roads, names[0], names[-1])

    def suits(problem: Record) -> bool:
        graph = graph_from(problem, None)
        cheapest = models.expected("uniform_cost_search", graph)["path"]
        if len(cheapest) < 5:
            return False
        fewest = nx.all_shortest_paths(models.network(graph), graph.start, graph.goals[0])
        return min(map(graph.path_cost, fewest)) > graph.path_cost(cheapest)

    return Trap("a road map", builder.draw(make, suits))


def pieces(builder: Builder, odd: bool) -> Trap:
    """Three rings, of which only the middle one may be odd."""
    lengths = [2 * builder.random.randrange(2, 5) + extra for extra in (0, odd, 0)]
    rings = [
        " -- ".join(f"{ring}{place % length}" for place in range(length + 1))
        for ring, length in zip("ABC", lengths, strict=True)
    ]
    name = "an odd ring among even ones" if odd else "even rings"
    return renamed(builder.random, Trap(name, region(*rings, start=None)))


def ladder(builder: Builder) -> Trap:
    """A ladder on which a search from one end does over twice what one from both ends may."""
    words = builder.assignment.provided("utils").english_words()
    whole = models.network(WordGraph(_LADDER_FROM, _LADDER_FROM, words))
    choices = sorted(whole)

    def suits(ends: list[str]) -> bool:
        moves = len(nx.bidirectional_shortest_path(whole, ends[0], ends[1])) - 1
        if not 9 <= moves <= 14 or not 150 <= (may := models.two_way_work(whole, *ends)) <= 500:
            return False
        one_way = (nx.single_source_shortest_path_length(whole, end, moves - 2) for end in ends)
        return min(map(len, one_way)) > 2 * may

    return ladder_trap(*builder.draw(lambda: builder.random.sample(choices, 2), suits))


def ladder_trap(start: str, goal: str) -> Trap:
    return Trap(f"{start} to {goal}", {"kind": "Ladder", "start": start, "goal": goal})


def shuffled(rng: Random, goal: models.Board, slides: int) -> models.Board:
    walk = [goal, goal]
    for _ in range(slides):
        onward = [board for board in models.slides(walk[-1]) if board != walk[-2]]
        walk.append(rng.choice(onward))
    return walk[-1]


def fifteen_puzzle(builder: Builder, moves: int, most: int) -> Trap:
    """A position this far from the goal that takes several rounds, and up to `most` expansions."""

    def suits(board: models.Board) -> bool:
        if models.distance(board, FIFTEEN_GOAL) != moves - 4:
            return False
        try:
            return len(models.deepening(Tiles(board, FIFTEEN_GOAL), most)["path"]) == moves + 1
        except models.TooHard:
            return False

    board = builder.draw(lambda: shuffled(builder.random, FIFTEEN_GOAL, moves), suits)
    return Trap(f"{moves} moves", {"kind": "Tiles", "start": board, "goal": FIFTEEN_GOAL})
