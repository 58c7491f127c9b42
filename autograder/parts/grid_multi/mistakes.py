"""Mistakes that are particular to mazes with many goals."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from autograder.judging.failure import Mistake
from autograder.judging.states.distances import WRONG_DISTANCES, Distance
from autograder.judging.states.heuristic import WrongHeuristics
from autograder.judging.states.samples import Facts
from autograder.problems.base import steps_between
from autograder.problems.grid import Cell, cell_of, spanning_cost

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


_OF_CELLS: list[tuple[Mistake, Callable[[Cell, list[Cell]], float]]] = [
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


def _of_facts(formula: Callable[[Cell, list[Cell]], float], facts: Facts) -> float:
    return formula(cell_of(facts.position), list(map(cell_of, facts.goals))) if facts.goals else 0


WRONG_HEURISTICS: WrongHeuristics = [
    (mistake, partial(_of_facts, formula)) for mistake, formula in _OF_CELLS
]

GOAL_KEPT = Mistake(
    "goal_not_removed", "a neighbour that stands on a goal still has it in its goals."
)
REMOVED_LATE = Mistake(
    "goal_not_removed",
    "a goal is removed one move late, when its cell is left. "
    "A neighbour's goals must lack the neighbour's own cell, not its parent's.",
)
GOAL_LEAKS = Mistake(
    "goal_removed_for_siblings", "a goal that one neighbour reaches is removed for the others too."
)
GOAL_GAINED = Mistake("goal_added", "a neighbour is given a goal that its parent does not have.")
GOAL_LOST = Mistake("wrong_goal_removed", "a goal is dropped that has not been reached.")
KEEPS_ONLY_REACHED = Mistake(
    "wrong_goal_removed", "the test is the wrong way round: only a goal that is reached is kept."
)
SAME_LINE = Mistake(
    "wrong_goal_removed", "a goal is dropped when only its row or only its column is reached."
)
GOALS_UNREADABLE = Mistake("goals_are_not_cells", "a neighbour's goal is not a tuple of cells.")

CACHE_NOT_SHARED = Mistake("mst_not_cached", "neighbours are not handed their parent's mst_cache.")
CACHE_EMPTY = Mistake("mst_not_cached", "nothing stays in mst_cache.")
CACHE_KEY_TOO_FINE = Mistake(
    "mst_not_cached",
    "mst_cache has more keys than there are sets of goals. Is the cell in the key?",
)
CACHE_NOT_READ = Mistake(
    "mst_not_cached", "the MST is stored, but is computed again although mst_cache already has it."
)
