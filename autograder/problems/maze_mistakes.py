"""Mistakes that are particular to mazes, as formulas on a cell and the goals that are left."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, pairwise, product

from autograder import shared_mistakes
from autograder.mistake import Mistake
from autograder.problems.base import Cell, spanning_cost, steps_between
from autograder.problems.distance_mistakes import WRONG_DISTANCES, Distance

Formula = Callable[[Cell, list[Cell]], float]

ROW_COL = shared_mistakes.ROW_AND_COL_SWAPPED

# With one goal.

ONE_AXIS = Mistake(
    shared_mistakes.GOAL_TEST_TOO_LOOSE.id,
    "it is true when only the row or only the column is the goal's.",
)
CROSSED = Mistake(shared_mistakes.GOAL_NOT_RECOGNISED.id, "a row is compared with a column.")


def _to_the_goal(distance: Distance, cell: Cell, goals: list[Cell]) -> float:
    return distance(cell, goals[0])


def _agrees(
    need: Callable[..., bool], pairs: Sequence[tuple[int, ...]], cell: Cell, goals: list[Cell]
) -> bool:
    """Each pair is an axis of the state's cell, and the axis of the goal that it must equal."""
    return need(cell[mine] == goals[0][its] for mine, its in pairs)


ONE_GOAL_ESTIMATES: list[tuple[Mistake, Formula]] = [
    (mistake, partial(_to_the_goal, distance)) for mistake, distance in WRONG_DISTANCES
]
ONE_GOAL_TESTS: list[tuple[Mistake, Formula]] = [
    (ONE_AXIS, partial(_agrees, any, [(0, 0)])),
    (ONE_AXIS, partial(_agrees, any, [(1, 1)])),
    (ONE_AXIS, partial(_agrees, any, [(0, 0), (1, 1)])),
    *((CROSSED, partial(_agrees, all, two)) for two in combinations(product((0, 1), repeat=2), 2)),
]

# With many goals.

ONE_LEFT = Mistake(
    shared_mistakes.GOAL_TEST_TOO_LOOSE.id, "it is true while one goal is still left."
)
MANY_GOALS_TESTS: list[tuple[Mistake, Formula]] = [(ONE_LEFT, lambda cell, goals: len(goals) < 2)]

NO_MST = Mistake("h_without_mst", "the MST term is left out.")
NO_NEAREST = Mistake("h_without_nearest", "the distance to the nearest goal is left out.")
FARTHEST = Mistake("h_farthest_goal", "the distance is to the farthest goal, not the nearest.")
FIRST_GOAL = Mistake("h_first_goal", "the distance is to the first goal, not the nearest.")
SUM_OF_GOALS = Mistake("h_sums_goals", "the distances to all the goals are added up.")
CELL_IN_MST = Mistake("h_mst_includes_cell", "the MST is over the goals and the state's own cell.")
LAST_GOAL = Mistake("h_last_goal", "the distance is to the last goal, not the nearest.")
LOWEST_GOAL = Mistake(
    "h_lowest_goal", "the distance is to the goal with the lowest row and column, not the nearest."
)
NOT_ADDED = Mistake("h_terms_not_added", "the nearest goal's distance and the MST are not added.")
MST_FOR_EACH = Mistake("h_mst_for_each_goal", "the MST is added once for each goal, not once.")
MST_OF_OTHERS = Mistake("h_mst_without_nearest", "the nearest goal is left out of the MST.")
CHAIN = Mistake("h_chain_of_goals", "the goals are joined in their given order, not by an MST.")
COUNTS_GOALS = Mistake("h_counts_goals", "the number of goals is used in place of their MST.")

# Each is a function of the distances to the goals, in their given order, and of the MST.
_OF_TERMS: list[tuple[Mistake, Callable[[list[float], float], float]]] = [
    (NO_MST, lambda gaps, mst: min(gaps)),
    (NO_NEAREST, lambda gaps, mst: mst),
    (FARTHEST, lambda gaps, mst: max(gaps) + mst),
    (FARTHEST, lambda gaps, mst: max(gaps)),
    (FIRST_GOAL, lambda gaps, mst: gaps[0] + mst),
    (FIRST_GOAL, lambda gaps, mst: gaps[0]),
    (LAST_GOAL, lambda gaps, mst: gaps[-1] + mst),
    (SUM_OF_GOALS, lambda gaps, mst: sum(gaps) + mst),
    (SUM_OF_GOALS, lambda gaps, mst: sum(gaps)),
    (NOT_ADDED, lambda gaps, mst: max(min(gaps), mst)),
    (NOT_ADDED, lambda gaps, mst: min(*gaps, mst)),
    (NOT_ADDED, lambda gaps, mst: min(gaps) * mst),
    (NOT_ADDED, lambda gaps, mst: min(gaps) - mst),
    (NOT_ADDED, lambda gaps, mst: mst - min(gaps)),
    (MST_FOR_EACH, lambda gaps, mst: min(gaps) + len(gaps) * mst),
    (COUNTS_GOALS, lambda gaps, mst: min(gaps) + len(gaps)),
    (COUNTS_GOALS, lambda gaps, mst: min(gaps) + len(gaps) - 1),
    (COUNTS_GOALS, lambda gaps, mst: len(gaps)),
]


def _nearest(cell: Cell, goals: list[Cell], distance: Distance = steps_between) -> float:
    return min(distance(cell, goal) for goal in goals)


def _mst(*cells: Cell, distance: Distance = steps_between) -> float:
    return spanning_cost(frozenset(cells), distance)


def _of_terms(
    combine: Callable[[list[float], float], float], cell: Cell, goals: list[Cell]
) -> float:
    return combine([steps_between(cell, goal) for goal in goals], spanning_cost(frozenset(goals)))


def _measured_by(near: Distance, tree: Distance, cell: Cell, goals: list[Cell]) -> float:
    return _nearest(cell, goals, near) + _mst(*goals, distance=tree)


def _without_nearest(cell: Cell, goals: list[Cell]) -> float:
    return _nearest(cell, goals) + _mst(*sorted(goals, key=partial(steps_between, cell))[1:])


def _chained(cell: Cell, goals: list[Cell]) -> float:
    return _nearest(cell, goals) + sum(steps_between(*pair) for pair in pairwise(goals))


_WITH_GOALS: list[tuple[Mistake, Formula]] = [
    *((mistake, partial(_of_terms, combine)) for mistake, combine in _OF_TERMS),
    (CELL_IN_MST, lambda cell, goals: _mst(cell, *goals)),
    (CELL_IN_MST, lambda cell, goals: _nearest(cell, goals) + _mst(cell, *goals)),
    (LOWEST_GOAL, lambda cell, goals: steps_between(cell, min(goals)) + _mst(*goals)),
    (MST_OF_OTHERS, _without_nearest),
    (CHAIN, _chained),
    *(
        (mistake, partial(_measured_by, near, tree))
        for mistake, wrong in WRONG_DISTANCES
        for near, tree in ((wrong, wrong), (wrong, steps_between), (steps_between, wrong))
    ),
]


def _or_zero(formula: Formula, cell: Cell, goals: list[Cell]) -> float:
    return formula(cell, goals) if goals else 0


MANY_GOALS_ESTIMATES: list[tuple[Mistake, Formula]] = [
    (mistake, partial(_or_zero, formula)) for mistake, formula in _WITH_GOALS
]
