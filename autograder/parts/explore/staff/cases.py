"""The cases of Part VII."""

from collections.abc import Sequence
from functools import partial
from random import Random

from autograder.api import Assignment, Builder, Case, Golden, KitError
from autograder.parts.explore.checks import ExpectedOnGraph, ExploreRun, expect_answer_and_effort
from autograder.parts.explore.problems import Tiles, graph_from
from autograder.parts.explore.roads import read_trips
from autograder.parts.explore.staff import models, problems
from autograder.parts.explore.staff.problems import FIFTEEN_GOAL, Trap

# The first two show the saving. The last runs through a narrow graph, where there is little.
LADDERS = [("black", "white"), ("winter", "summer"), ("patties", "foaming")]
EIGHT_GOAL = tuple(range(9))


def public(builder: Builder) -> Golden:
    cases, trips = partial(_cases, builder), _listed_trips(builder)
    words = builder.assignment.provided("utils").english_words()
    if absent := [word for ends in LADDERS for word in ends if word not in words]:
        raise KitError(f"{builder.part.inputs[0]}: lacks {absent[0]!r}, which explore needs.")
    ladders = [problems.ladder_trap(*ends) for ends in LADDERS]
    puzzles = [
        problems.fifteen_puzzle(builder, 14, 300),
        problems.fifteen_puzzle(builder, 28, 1500),
    ]
    return {
        "dfs": cases("depth_first_search", problems.DEPTH_FIRST),
        "deep": cases("depth_first_search", problems.DEEP),
        "flood": cases("flood_fill", problems.FLOOD),
        "layers": cases("distance_layers", problems.LAYERS),
        "bipartite": cases("is_bipartite", problems.BIPARTITE),
        "cheapest": cases("uniform_cost_search", problems.CHEAPEST),
        "roads": cases("uniform_cost_search", trips),
        "greedy": cases("greedy_search", problems.GREEDY + trips),
        "zero_one": cases(
            "zero_one_bfs", [*problems.ZERO_ONE, problems.cave(builder, digging=True)]
        ),
        "meeting": cases("bidirectional_search", problems.MEETING),
        "ladders": cases("bidirectional_search", ladders),
        "tile_moves": move_cases(builder.random),
        "tile_distance": distance_cases(builder.random),
        "rounds": cases("ida_star", problems.ROUNDS),
        "puzzles": cases("ida_star", puzzles),
    }


def hidden(builder: Builder) -> Golden:
    cases, renamed = partial(_cases, builder), partial(problems.renamed, builder.random)
    trips = [problems.road_trip(builder), *_listed_trips(builder)]
    room, dig = problems.cave(builder, digging=False), problems.cave(builder, digging=True)
    rings = [problems.pieces(builder, odd) for odd in (False, True)]
    meetings = [renamed(problems.MEETING[-1]), problems.ladder(builder)]
    puzzles = [renamed(problems.ROUNDS[2]), problems.fifteen_puzzle(builder, 24, 1000)]
    return {
        "dfs": cases("depth_first_search", [trips[0], room]),
        "flood": cases("flood_fill", [room]),
        "layers": cases("distance_layers", [room]),
        "bipartite": cases("is_bipartite", rings),
        "roads": cases("uniform_cost_search", [renamed(problems.CHEAPEST[4]), *trips]),
        "greedy": cases("greedy_search", [renamed(problems.GREEDY[0]), *trips]),
        "zero_one": cases("zero_one_bfs", [renamed(problems.ZERO_ONE[3]), dig]),
        "meeting": cases("bidirectional_search", meetings),
        "puzzles": cases("ida_star", [renamed(problems.GOAL_OVER_BOUND), *puzzles]),
    }


def _listed_trips(builder: Builder) -> list[Trap]:
    read = partial(read_trips, utils=builder.assignment.provided("utils"))
    return [Trap(name, problem) for name, problem in builder.listed(read)]


def _cases(builder: Builder, function: str, traps: Sequence[Trap]) -> list[Case]:
    cases = [solved(builder.assignment, function, trap) for trap in traps]
    for case in cases:
        case.expect["expanded"] = ExploreRun(builder.reference, case, function).work
        with builder.checking(case.name):
            expect_answer_and_effort(ExploreRun(builder.reference, case, function))
    return cases


def solved(assignment: Assignment, function: str, trap: Trap) -> Case:
    graph = graph_from(trap.problem, assignment.provided("utils"))
    tables = models.tables(graph.goals[0]) if isinstance(graph, Tiles) else {}
    return ExpectedOnGraph(**models.expected(function, graph), tables=tables).case(*trap)


def move_cases(rng: Random) -> list[Case]:
    """A board with the blank in each place."""
    cases = []
    for size in 9, 16:
        for blank in range(size):
            tiles = rng.sample(range(1, size), size - 1)
            board = (*tiles[:blank], 0, *tiles[blank:])
            name = f"blank at {blank} of {size}"
            cases.append(ExpectedOnGraph(moves=models.slides(board)).case(name, {"board": board}))
    return cases


def distance_cases(rng: Random) -> list[Case]:
    cases = []
    for goal in EIGHT_GOAL, (*EIGHT_GOAL[1:], 0), FIFTEEN_GOAL, FIFTEEN_GOAL[::-1]:
        for slides in 0, 1, 15, 60:
            board = problems.shuffled(rng, goal, slides)
            expect = ExpectedOnGraph(distance=models.distance(board, goal))
            name = f"{slides} slides from {' '.join(map(str, goal))}"
            cases.append(expect.case(name, {"start": board, "goal": goal}))
    return cases
