"""The cases of Part III. The graphs that trap a search live here, and in no later part."""

from functools import partial

from autograder.api import (
    Builder,
    Golden,
    Graph,
    Ladder,
    Samples,
    best_first_search,
    drawn_ladders,
    english_words,
    graphs,
    listed_ladders,
    search_cases,
    smallest_first,
)

_DEAD_END = "ABCDEFHIJK"
LOWEST_F: graphs.Named = [
    (
        "the cheap way is the long way",
        graphs.graph(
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
        graphs.graph(" -1-> ".join("S" + _DEAD_END), "S -12-> G", **dict.fromkeys(_DEAD_END, 20)),  # type: ignore[arg-type]
    ),
    ("a near tie", graphs.graph("S -1-> A -999-> G", "S -1000-> B -1-> H", goals="GH", A=999, B=1)),
]
# These expose `pop(0)` and `append` on a heap, and no other slip. Few random graphs do.
HEAP_TRAPS: graphs.Named = [
    (
        "random graph 1",
        Graph(
            [
                *("S -9-> J", "S -5-> Y", "S -5-> U", "J -7-> B", "U -6-> D"),
                *("U -1-> Y", "U -9-> B", "Y -6-> D", "Y -1-> N", "Y -9-> B"),
                *("N -8-> D", "N -4-> G", "D -1-> G", "D -3-> B", "B -8-> G"),
            ],
            "S",
            ["G"],
            {"B": 4, "J": 7, "N": 2, "S": 5, "U": 3, "Y": 2},
        ),
    ),
    (
        "random graph 2",
        Graph(
            [
                *("S -7-> B", "S -9-> C", "S -1-> T", "T -2-> Y", "T -8-> B"),
                *("T -7-> V", "C -8-> G", "C -2-> Y", "C -2-> V", "B -5-> V"),
                *("B -6-> G", "V -5-> G", "V -9-> Y", "Y -4-> G"),
            ],
            "S",
            ["G"],
            {"B": 3, "C": 3, "S": 3, "T": 3, "V": 2, "Y": 2},
        ),
    ),
]
GOAL_TEST: graphs.Named = [
    ("a dear goal is seen first", graphs.graph("S -4-> G", "S -1-> A -1-> H", goals="GH"))
]
CHEAPER_ROUTE: graphs.Named = [
    ("a cheaper route to B", graphs.graph("S -1-> A -1-> B -1-> G", "S -5-> B", "S -4-> G")),
    (
        "the dearer B comes up again",
        graphs.graph("S -1-> A -1-> B -9-> G", "S -5-> B", "S -20-> X"),
    ),
    ("costs below 1", graphs.graph("S -0.25-> A -0.25-> B -0.5-> G", "S -0.75-> B", "S -2-> X")),
]
REPEATS: graphs.Named = [
    ("a cycle", graphs.graph("S -1-> A -1-> S", "A -20-> G", "S -30-> X")),
    ("many equal routes", graphs.DIAMONDS),
    ("a dearer route is seen later", graphs.LATER_AND_WORSE),
]


def public(builder: Builder) -> Golden:
    cases = partial(search_cases, builder, best_first_search)
    ladders = smallest_first(cases(listed_ladders(builder)))
    return {
        "path": cases(graphs.PATHS),
        "lowest_f": cases(LOWEST_F + HEAP_TRAPS),
        "goal_test": cases(GOAL_TEST),
        "cheaper_route": cases(CHEAPER_ROUTE),
        "repeats": cases(REPEATS),
        "edge_cases": cases(graphs.EDGE_CASES),
        "two_calls": cases(graphs.TWO_CALLS),
        **_state_cases(max((case.expect.get("path", []) for case in ladders), key=len)),
        "problems": ladders,
    }


def _state_cases(path: list[str]) -> Golden:
    """Words that the dictionary lacks have no neighbours to test. Then the `path` gives others."""
    goal, near, farther, start, aside = words = "warm", "worm", "word", "cold", "arms"
    if len(path) > 1 and not english_words().issuperset(words):
        goal, near, start = path[-1], path[-2], path[0]
        farther, aside = path[-3] if len(path) > 2 else goal, start
    samples = Samples(f"towards {goal}", Ladder(start, goal))
    return {
        "states": samples.states([goal, near, aside]),
        "order": samples.order([near, farther, start]),
        "equality": samples.equality([farther, near]),
    }


def hidden(builder: Builder) -> Golden:
    cases = partial(search_cases, builder, best_first_search)
    random_graphs = graphs.traps_for_astar(builder)
    fixed = LOWEST_F[1:] + REPEATS + graphs.EDGE_CASES
    disguised = [(name, graphs.renamed(builder.random, trap)) for name, trap in fixed]
    ladders = drawn_ladders(builder, best_first_search, 2, range(40, 70))
    return {
        "graphs": cases(random_graphs + disguised),
        "problems": smallest_first(cases(ladders + listed_ladders(builder))),
    }
