"""The cases of Part V."""

from functools import partial

from autograder.golden import Golden
from autograder.judging.search.astar import best_first_search
from autograder.parts.grid_single.mistakes import ADDS_G
from autograder.problems import SingleGoalMaze
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.mazes import drawn_maze, listed_mazes
from autograder.staff.cases.samples import SAMPLE_COST, WRONG_DISTANCES, Samples
from autograder.staff.cases.searches import search_cases, smallest_first
from autograder.staff.models import taxicab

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


def public(builder: Builder) -> Golden:
    samples = _samples("the sample maze", _SAMPLE_MAZE)
    cells = [(1, 2), (2, 2), (2, 3), (2, 5), (1, 5), (3, 6), (1, 6), (3, 1)]
    mazes = listed_mazes(builder, SingleGoalMaze)
    return {
        "states": samples.states(cells, [[(2, 2), (2, 3), (3, 3)]]),
        "order": samples.order([(1, 5), (2, 2), (3, 1)]),
        "equality": samples.equality([(1, 2), (2, 1), (2, 2), (1, 4)]),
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
        "states": _samples("a small maze", small).states(cells),
        "problems": smallest_first(search_cases(builder, best_first_search, mazes)),
    }


def _samples(name: str, maze: SingleGoalMaze) -> Samples:
    [goal] = maze.goals
    wrong = {
        mistake: partial(lambda distance, cell: distance(cell, goal), distance)
        for mistake, distance in WRONG_DISTANCES.items()
    }
    return Samples(name, maze, {**wrong, ADDS_G: lambda cell: taxicab(cell, goal) + SAMPLE_COST})
