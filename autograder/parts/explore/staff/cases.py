"""The cases of Part VII."""

from collections.abc import Sequence
from functools import partial

from autograder.errors import KitError
from autograder.golden import Case, Golden
from autograder.parts.explore.checks import (
    ExpectedDistance,
    ExpectedMoves,
    ExpectedOnGraph,
    ExploreRun,
    expect_right,
)
from autograder.parts.explore.problems import graph_from
from autograder.parts.explore.roads import read_trips
from autograder.parts.explore.staff import models, problems
from autograder.parts.explore.staff.problems import FIFTEEN_GOAL, Trap
from autograder.staff.cases.builder import Builder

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
        "tile_moves": _move_cases(builder),
        "tile_distance": _distance_cases(builder),
        "rounds": cases("ida_star", problems.ROUNDS),
        "puzzles": cases("ida_star", puzzles),
    }


def hidden(builder: Builder) -> Golden:
    cases, renamed = partial(_cases, builder), partial(problems.renamed, builder)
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
    cases = []
    for name, problem, suspects in traps:
        facts = models.expected(function, graph_from(problem, builder.assignment.provided("utils")))
        expect = ExpectedOnGraph(**facts, expanded=0)
        if suspects and not builder.hidden:  # A suspect rests on the cases that come before it.
            expect.suspects = suspects
        expect.expanded = ExploreRun(builder.reference, expect.case(name, problem), function).work
        cases.append(expect.case(name, problem))
        with builder.checking(name):
            expect_right(builder.reference, function, cases[-1:])
    return cases


def _move_cases(builder: Builder) -> list[Case]:
    """A board with the blank in each place."""
    cases = []
    for size in 9, 16:
        for blank in range(size):
            tiles = builder.random.sample(range(1, size), size - 1)
            board = (*tiles[:blank], 0, *tiles[blank:])
            name = f"blank at {blank} of {size}"
            cases.append(ExpectedMoves(models.slides(board)).case(name, {"board": board}))
    return cases


def _distance_cases(builder: Builder) -> list[Case]:
    cases = []
    for goal in EIGHT_GOAL, (*EIGHT_GOAL[1:], 0), FIFTEEN_GOAL, FIFTEEN_GOAL[::-1]:
        for slides in 0, 1, 15, 60:
            board = problems.shuffled(builder, goal, slides)
            misplaced = sum(tile not in (0, home) for tile, home in zip(board, goal, strict=True))
            mistaken = {
                "counts_blank": models.distance(board, goal, first_tile=0),
                "counts_misplaced": misplaced,
                "goal_assumed": models.distance(board, (*range(1, len(goal)), 0)),
            }
            expect = ExpectedDistance(models.distance(board, goal), mistaken)
            name = f"{slides} slides from {' '.join(map(str, goal))}"
            cases.append(expect.case(name, {"start": board, "goal": goal}))
    return cases
