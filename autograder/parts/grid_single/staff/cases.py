"""The cases of Part V."""

from autograder.api import (
    Builder,
    Golden,
    Samples,
    SingleGoalMaze,
    at,
    best_first_search,
    drawn_maze,
    listed_mazes,
    search_cases,
    smallest_first,
)

# Wider than it is high, so that rows and columns cannot stand in for each other, and with a wall
# in the way, so that the true distance is not the Manhattan one.
_SAMPLE_MAZE = SingleGoalMaze(
    [
        "%%%%%%%%",
        "%  %   %",
        "% P %. %",
        "%      %",
        "%%%%%%%%",
    ]
)
# It has row 0 and column 0, a goal with cells on every side, and the goal's mirror image.
_OPEN_MAZE = SingleGoalMaze(["P  % ", "   . ", " %   ", "    %", "%  % "])


def public(builder: Builder) -> Golden:
    samples = Samples("the sample maze", _SAMPLE_MAZE, list(_SAMPLE_MAZE.cells))
    open_samples = Samples("a maze without a border", _OPEN_MAZE, list(_OPEN_MAZE.cells))
    cells = [(1, 2), (2, 2), (2, 3), (2, 5), (1, 5), (3, 6), (1, 6), (3, 1)]
    mazes = listed_mazes(builder, SingleGoalMaze)
    return {
        "states": samples.states([*cells, at((2, 2), walk=[(2, 3), (3, 3)])], walks=5)
        + open_samples.states([], walks=5),
        "order": samples.order([(1, 5), (2, 2), (3, 1)]),
        "equality": samples.equality([(1, 2), (2, 1), (2, 2), (1, 4)], [(3, 2), (1, 1)]),
        "problems": smallest_first(search_cases(builder, best_first_search, mazes)),
    }


def hidden(builder: Builder) -> Golden:
    small = drawn_maze(builder, SingleGoalMaze, (7, 11), 1, range(25, 40))
    large = drawn_maze(builder, SingleGoalMaze, (25, 35), 1, range(220, 300))
    mazes = [
        ("a small maze", small),
        ("a large maze", large),
        *listed_mazes(builder, SingleGoalMaze),
    ]
    cells = builder.random.sample(list(small.cells.values()), 8)
    return {
        "states": Samples("a small maze", small).states(cells),
        "problems": smallest_first(search_cases(builder, best_first_search, mazes)),
    }
