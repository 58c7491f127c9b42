"""The cases of Part VI."""

from random import Random

from autograder.api import (
    Builder,
    Golden,
    MultiGoalMaze,
    Samples,
    at,
    best_first_search,
    drawn_maze,
    listed_mazes,
    search_cases,
    smallest_first,
)

# Two goals lie beside the start, and the MSTs without the one and without the other differ.
_SAMPLE_MAZE = MultiGoalMaze(
    [
        "%%%%%%%%%",
        "%.   %  %",
        "% %P.  .%",
        "%  .  % %",
        "%%%%%%%%%",
    ]
)
_ONE_GOAL = MultiGoalMaze(["%%%%%%%%", "%  P   %", "% %%%% %", "% .    %", "%%%%%%%%"])


def public(builder: Builder) -> Golden:
    # A generator of its own, so that the size of the battery does not change the problems.
    rng, cells = Random("goals"), list(_SAMPLE_MAZE.cells.values())
    pool = [at(*rng.sample(cells, 1 + goals)) for goals in [1, 2, 2, 3, 3, 4, 5, 6] * 3]
    pool += [at((2, 5), (2, 6)), at((1, 2), (1, 3), (1, 4)), at((3, 3), (3, 4), (2, 3), (3, 2))]
    samples = Samples("the sample maze", _SAMPLE_MAZE, pool)
    far_left, beside, far_right, below = everywhere = _SAMPLE_MAZE.goals
    start = at((2, 3), *everywhere)
    one_left, two_left = at((2, 6), far_right), at((2, 5), beside, far_right)
    states = [one_left, two_left, start, at((3, 2), far_left, far_right, below)]
    states += [at((1, 3), far_left, far_right), at(far_right)]
    states += [at((2, 1), beside), at((1, 2), (2, 1), (2, 3))]  # A wall is in the way.
    states += [
        at((2, 3), *everywhere, walk=[beside]),
        at((2, 3), *everywhere, walk=[below, (2, 3)]),  # The same cell again, with other goals.
        at((2, 5), beside, far_right, walk=[beside, (2, 5), (2, 6), far_right]),
    ]
    unequal = [at((2, 3), *goals) for goals in ([beside, below], [far_left, beside], [beside])]
    unequal += [at(cell, beside, below) for cell in ((3, 2), (2, 5), (1, 3))]
    subsets = [below], [far_right, below], [beside, far_right], everywhere
    look_alikes = [at((2, 3), *goals) for goals in subsets] + [at((3, 2), below)]
    past_a_goal = at((1, 3), *everywhere, walk=[(1, 4), beside, (2, 5), (2, 6)])
    to_and_fro = at((1, 3), beside, far_right, walk=[(1, 4), (1, 3)] * 3 + [(2, 3), beside, (2, 5)])
    mazes = [("one goal", _ONE_GOAL), *listed_mazes(builder, MultiGoalMaze)]
    return {
        "states": samples.states(states),
        "order": samples.order([one_left, two_left, start]),
        "equality": samples.equality(unequal, look_alikes),
        "cache": Samples("past a goal", _SAMPLE_MAZE).cache(past_a_goal)
        + Samples("to and fro", _SAMPLE_MAZE).cache(to_and_fro),
        "problems": smallest_first(search_cases(builder, best_first_search, mazes)),
    }


def hidden(builder: Builder) -> Golden:
    small = drawn_maze(builder, MultiGoalMaze, (6, 9), 4, range(60, 90))
    large = drawn_maze(builder, MultiGoalMaze, (11, 15), 7, range(600, 800))
    mazes = [
        ("a small maze", small),
        ("a large maze", large),
        *listed_mazes(builder, MultiGoalMaze),
    ]
    rng, free = builder.random, [cell for cell in small.cells.values() if cell not in small.goals]
    nodes = [
        at(rng.choice(free), *sorted(rng.sample(small.goals, left), key=str))
        for left in (1, 2, 2, 3, 3, 4, 4)
    ]
    return {
        "states": Samples("a small maze", small).states(nodes),
        "problems": smallest_first(search_cases(builder, best_first_search, mazes)),
    }
