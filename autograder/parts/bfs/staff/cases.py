"""The cases of Part II."""

from functools import partial

from autograder.api import (
    Builder,
    Golden,
    breadth_first_search,
    drawn_ladders,
    graphs,
    listed_ladders,
    search_cases,
    smallest_first,
)

FEWEST_STEPS: graphs.Named = [
    (
        "the short way is the dear way",
        graphs.graph(
            "S -1-> B -1-> C -1-> G", "S -9-> A -9-> G", "S -1-> D -1-> E -1-> G", "A -1-> X", A=3
        ),
    ),
    (
        "a long way on past the goal",
        graphs.graph(
            "S -1-> G", "S -1-> A -1-> B -1-> C -1-> D -1-> E -1-> F -1-> H -1-> I -1-> J -1-> K"
        ),
    ),
]
REPEATS: graphs.Named = [
    (
        "a two-way street",
        graphs.graph(
            "S -1-> A -1-> B -1-> C -1-> D -1-> E -1-> F -1-> G",
            "F -1-> E -1-> D -1-> C -1-> B -1-> A -1-> S",
            "F -1-> X",
        ),
    ),
    ("many equal routes", graphs.DIAMONDS),
    (
        "a longer route is seen later",
        graphs.graph("S -1-> A -1-> B", "S -9-> B -1-> G", "B -1-> X"),
    ),
]


def public(builder: Builder) -> Golden:
    cases = partial(search_cases, builder, breadth_first_search)
    return {
        "path": cases(graphs.PATHS),
        "fewest_steps": cases(FEWEST_STEPS),
        "repeats": cases(REPEATS),
        "edge_cases": cases(graphs.EDGE_CASES),
        "two_calls": cases(graphs.TWO_CALLS),
        "problems": smallest_first(cases(listed_ladders(builder))),
    }


def hidden(builder: Builder) -> Golden:
    cases = partial(search_cases, builder, breadth_first_search)
    random_graphs = graphs.traps_for_bfs(builder)
    fixed = [
        (name, graphs.renamed(builder.random, trap)) for name, trap in REPEATS + graphs.EDGE_CASES
    ]
    ladders = drawn_ladders(builder, breadth_first_search, 1, range(350, 451)) + listed_ladders(
        builder
    )
    return {"graphs": cases(random_graphs + fixed), "problems": smallest_first(cases(ladders))}
