"""The cases of Part VII."""

from collections.abc import Sequence
from functools import partial

from autograder.golden import Case, Golden
from autograder.judging.failure import Failure
from autograder.parts.explore.checks import expect_right
from autograder.parts.explore.graphs import graph_from
from autograder.parts.explore.roads import read_trips
from autograder.parts.explore.runs import Run
from autograder.parts.explore.staff import drawing, solver, traps
from autograder.parts.explore.staff.drawing import FIFTEEN_GOAL
from autograder.parts.explore.staff.traps import Trap
from autograder.staff.cases.builder import Builder

# The first two show the saving. The last runs through a narrow graph, where there is little.
LADDERS = [("black", "white"), ("winter", "summer"), ("patties", "foaming")]
EIGHT_GOAL = tuple(range(9))


def public(builder: Builder) -> Golden:
    cases, trips = partial(_cases, builder), _listed_trips(builder)
    ladders = [drawing.ladder_trap(*ends) for ends in LADDERS]
    puzzles = [drawing.fifteen_puzzle(builder, 14, 300), drawing.fifteen_puzzle(builder, 28, 1500)]
    return {
        "dfs": cases("depth_first_search", traps.DEPTH_FIRST),
        "deep": cases("depth_first_search", traps.DEEP),
        "flood": cases("flood_fill", traps.FLOOD),
        "layers": cases("distance_layers", traps.LAYERS),
        "bipartite": cases("is_bipartite", traps.BIPARTITE),
        "cheapest": cases("uniform_cost_search", traps.CHEAPEST),
        "roads": cases("uniform_cost_search", trips),
        "greedy": cases("greedy_search", traps.GREEDY + trips),
        "zero_one": cases("zero_one_bfs", [*traps.ZERO_ONE, drawing.cave(builder, digging=True)]),
        "meeting": cases("bidirectional_search", traps.MEETING),
        "ladders": cases("bidirectional_search", ladders),
        "tile_moves": _move_cases(builder),
        "tile_distance": _distance_cases(builder),
        "rounds": cases("ida_star", traps.ROUNDS),
        "puzzles": cases("ida_star", puzzles),
    }


def hidden(builder: Builder) -> Golden:
    cases, renamed = partial(_cases, builder), partial(drawing.renamed, builder)
    trips = [drawing.road_trip(builder), *_listed_trips(builder)]
    room, dig = drawing.cave(builder, digging=False), drawing.cave(builder, digging=True)
    rings = [drawing.pieces(builder, odd) for odd in (False, True)]
    meetings = [renamed(traps.MEETING[-1]), drawing.ladder(builder)]
    puzzles = [renamed(traps.ROUNDS[2]), drawing.fifteen_puzzle(builder, 24, 1000)]
    return {
        "dfs": cases("depth_first_search", [trips[0], room]),
        "flood": cases("flood_fill", [room]),
        "layers": cases("distance_layers", [room]),
        "bipartite": cases("is_bipartite", rings),
        "roads": cases("uniform_cost_search", [renamed(traps.CHEAPEST[4]), *trips]),
        "greedy": cases("greedy_search", [renamed(traps.GREEDY[0]), *trips]),
        "zero_one": cases("zero_one_bfs", [renamed(traps.ZERO_ONE[3]), dig]),
        "meeting": cases("bidirectional_search", meetings),
        "puzzles": cases("ida_star", [renamed(traps.GOAL_OVER_BOUND), *puzzles]),
    }


def _listed_trips(builder: Builder) -> list[Trap]:
    read = partial(read_trips, utils=builder.assignment.provided("utils"))
    return [Trap(name, problem) for name, problem in builder.listed(read)]


def _cases(builder: Builder, function: str, problems: Sequence[Trap]) -> list[Case]:
    cases = []
    for name, problem, suspects in problems:
        expect = solver.expected(
            function, graph_from(problem, builder.assignment.provided("utils"))
        )
        if suspects and not builder.hidden:  # A suspect rests on the cases that come before it.
            expect["suspects"] = suspects
        case = Case(name, problem, expect)
        expect["expanded"] = Run(builder.reference, function, case).reply.steps
        try:
            expect_right(builder.reference, function, [case])
        except Failure as failure:
            raise builder.disagreement(
                name, "\n".join([failure.reason, *failure.details])
            ) from None
        cases.append(case)
    return cases


def _move_cases(builder: Builder) -> list[Case]:
    """A board with the blank in each place."""
    cases = []
    for size in 9, 16:
        for blank in range(size):
            tiles = builder.random.sample(range(1, size), size - 1)
            board = (*tiles[:blank], 0, *tiles[blank:])
            name = f"blank at {blank} of {size}"
            cases.append(Case(name, {"board": board}, {"moves": solver.slides(board)}))
    return cases


def _distance_cases(builder: Builder) -> list[Case]:
    cases = []
    for goal in EIGHT_GOAL, (*EIGHT_GOAL[1:], 0), FIFTEEN_GOAL, FIFTEEN_GOAL[::-1]:
        for slides in 0, 1, 15, 60:
            board = drawing.shuffled(builder, goal, slides)
            misplaced = sum(tile not in (0, home) for tile, home in zip(board, goal, strict=True))
            slips = {
                "counts_blank": solver.distance(board, goal, first_tile=0),
                "counts_misplaced": misplaced,
                "goal_assumed": solver.distance(board, (*range(1, len(goal)), 0)),
            }
            expect = {"distance": solver.distance(board, goal), "slips": slips}
            name = f"{slides} slides from {' '.join(map(str, goal))}"
            cases.append(Case(name, {"start": board, "goal": goal}, expect))
    return cases
