"""The cases of Part III. The graphs that trap a search live here, and in no later part."""

from functools import partial

from autograder.golden import Golden
from autograder.judging.search.diagnosis import best_first_search
from autograder.staff.cases import graphs
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.faulty_searches import STYLES, SUBTLE, exposes, is_fair, simulate
from autograder.staff.cases.graphs import Named, graph
from autograder.staff.cases.ladders import drawn_ladders, ladder, listed_ladders
from autograder.staff.cases.samples import Samples
from autograder.staff.cases.searches import search_cases, smallest_first
from autograder.staff.models import Model

_DEAD_END = "ABCDEFHIJK"
LOWEST_F: Named = [
    (
        "the cheap way is the long way",
        graph(
            "S -5-> A -5-> G",
            "S -1-> B -1-> C -1-> H",
            "S -6-> D -6-> G",
            goals="GH",
            A=1,
            B=2,
            C=1,
            D=1,
        ),
    ),
    (
        "h warns of a dead end",
        graph(" -1-> ".join("S" + _DEAD_END), "S -12-> G", **dict.fromkeys(_DEAD_END, 20)),  # type: ignore[arg-type]
    ),
    ("a near tie", graph("S -1-> A -999-> G", "S -1000-> B -1-> H", goals="GH", A=999, B=1)),
]
GOAL_TEST: Named = [("a dear goal is seen first", graph("S -4-> G", "S -1-> A -1-> H", goals="GH"))]
CHEAPER_ROUTE: Named = [
    ("a cheaper route to B", graph("S -1-> A -1-> B -1-> G", "S -5-> B", "S -4-> G")),
    ("the dearer B comes up again", graph("S -1-> A -1-> B -9-> G", "S -5-> B", "S -20-> X")),
    ("costs below 1", graph("S -0.25-> A -0.25-> B -0.5-> G", "S -0.75-> B", "S -2-> X")),
]
REPEATS: Named = [
    ("a cycle", graph("S -1-> A -1-> S", "A -20-> G", "S -30-> X")),
    ("many equal routes", graphs.DIAMONDS),
    ("a dearer route is seen later", graphs.LATER_AND_WORSE),
]
_BROKEN_HEAPS = ["pops_front", "appends"]
_TRAPPED = ["no_second_push", "no_update", "old_parent", "goal_at_generation", "counts_steps"]
_DISORDERED = ["greedy", "queue", "stack", *_BROKEN_HEAPS]


def public(builder: Builder) -> Golden:
    cases = partial(search_cases, builder, best_first_search)
    heap_traps = graphs.traps(builder, _BROKEN_HEAPS, exposes, _spares_subtle_slips)
    samples = Samples("towards warm", ladder(builder, "cold", "warm"))
    return {
        "path": cases(graphs.PATHS),
        "lowest_f": cases(LOWEST_F + heap_traps),
        "goal_test": cases(GOAL_TEST),
        "cheaper_route": cases(CHEAPER_ROUTE),
        "repeats": cases(REPEATS),
        "edge_cases": cases(graphs.EDGE_CASES),
        "two_calls": cases(graphs.TWO_CALLS),
        "states": samples.states(["warm", "worm", "arms"]),
        "order": samples.order(["worm", "word", "cold"]),
        "equality": samples.equality(["word", "worm"]),
        "problems": smallest_first(cases(listed_ladders(builder))),
    }


def hidden(builder: Builder) -> Golden:
    cases = partial(search_cases, builder, best_first_search)
    random_graphs = graphs.traps(builder, _TRAPPED + _DISORDERED, exposes, _spares_right_styles)
    fixed = LOWEST_F[1:] + REPEATS + graphs.EDGE_CASES
    disguised = [(name, graphs.renamed(builder.random, trap)) for name, trap in fixed]
    ladders = drawn_ladders(builder, 2, lambda model: is_fair(model, 40, 70))
    return {
        "graphs": cases(random_graphs + disguised),
        "problems": smallest_first(cases(ladders + listed_ladders(builder))),
    }


def _spares_right_styles(model: Model) -> bool:
    usual = len(simulate(model).expanded)
    return all(len(simulate(model, style).expanded) <= usual + 1 for style in STYLES)


def _spares_subtle_slips(model: Model) -> bool:
    spared = not any(exposes(model, slip) for slip in (*SUBTLE, "counts_steps"))
    return spared and _spares_right_styles(model)
