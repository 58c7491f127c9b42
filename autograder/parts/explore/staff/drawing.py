"""Problems drawn at random, each until it exposes the mistakes that it is there for."""

import string
from itertools import combinations

import networkx as nx

from autograder.parts.explore.graphs import Ladder, Record, Tiles, graph_from
from autograder.parts.explore.roads import straight_line, trip
from autograder.parts.explore.staff import solver
from autograder.parts.explore.staff.traps import Trap, region
from autograder.staff.cases.builder import Builder

FIFTEEN_GOAL = (*range(1, 16), 0)
_TOWNS = 14
_LADDER_FROM = "stone"  # It lies in the largest piece of the graph of five-letter words.


def renamed(builder: Builder, trap: Trap) -> Trap:
    """The same graph, with other names for its nodes."""
    problem = trap.problem
    words = [line.split() for line in problem["lines"]]
    old = list(dict.fromkeys(name for line in words for name in line[::2]))
    pool = [first + second for first in string.ascii_uppercase for second in "aeiou"]
    new = dict(zip(old, builder.random.sample(pool, len(old)), strict=True))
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
        room = solver.network(graph)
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
        cheapest = solver.expected("uniform_cost_search", graph)["path"]
        if len(cheapest) < 5:
            return False
        fewest = nx.all_shortest_paths(solver.network(graph), graph.start, graph.goals[0])
        return min(map(graph.cost, fewest)) > graph.cost(cheapest)

    return Trap("a road map", builder.draw(make, suits))


def pieces(builder: Builder, odd: bool) -> Trap:
    """Three rings, of which only the middle one may be odd."""
    lengths = [2 * builder.random.randrange(2, 5) + extra for extra in (0, odd, 0)]
    rings = [
        " -- ".join(f"{ring}{place % length}" for place in range(length + 1))
        for ring, length in zip("ABC", lengths, strict=True)
    ]
    name = "an odd ring among even ones" if odd else "even rings"
    return renamed(builder, Trap(name, region(*rings, start=None)))


def ladder(builder: Builder) -> Trap:
    """A ladder on which a search from one end does over twice what one from both ends may."""
    words = builder.assignment.provided("utils").english_words()
    whole = solver.network(Ladder(_LADDER_FROM, _LADDER_FROM, words))
    choices = sorted(whole)

    def suits(ends: list[str]) -> bool:
        moves = len(nx.bidirectional_shortest_path(whole, ends[0], ends[1])) - 1
        if not 9 <= moves <= 14 or not 150 <= (may := solver.two_way_work(whole, *ends)) <= 500:
            return False
        one_way = (nx.single_source_shortest_path_length(whole, end, moves - 2) for end in ends)
        return min(map(len, one_way)) > 2 * may

    return ladder_trap(*builder.draw(lambda: builder.random.sample(choices, 2), suits))


def ladder_trap(start: str, goal: str) -> Trap:
    return Trap(f"{start} to {goal}", {"kind": "Ladder", "start": start, "goal": goal})


def shuffled(builder: Builder, goal: solver.Board, slides: int) -> solver.Board:
    walk = [goal, goal]
    for _ in range(slides):
        onward = [board for board in solver.slides(walk[-1]) if board != walk[-2]]
        walk.append(builder.random.choice(onward))
    return walk[-1]


def fifteen_puzzle(builder: Builder, moves: int, most: int) -> Trap:
    """A position this far from the goal that takes several rounds, and up to `most` expansions."""

    def suits(board: solver.Board) -> bool:
        if solver.distance(board, FIFTEEN_GOAL) != moves - 4:
            return False
        try:
            return len(solver.deepening(Tiles(board, FIFTEEN_GOAL), most)["path"]) == moves + 1
        except solver.TooHard:
            return False

    board = builder.draw(lambda: shuffled(builder, FIFTEEN_GOAL, moves), suits)
    return Trap(f"{moves} moves", {"kind": "Tiles", "start": board, "goal": FIFTEEN_GOAL})
