"""Distances that are mistaken for the Manhattan distance, in any heuristic that uses it."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations, combinations_with_replacement

from autograder.mistake import Mistake

Distance = Callable[[Sequence[float], Sequence[float]], float]

STRAIGHT_LINE = Mistake(
    "euclidean_distance", "distance is measured in a straight line, not in steps."
)
SQUARED = Mistake("squared_distance", "the differences in rows and in columns are squared.")
NO_ABS = Mistake("signed_distance", "a difference in rows or columns is allowed to be negative.")
ONE_ABS = Mistake(
    "one_abs_round_the_sum",
    "the two differences are added before abs is taken, so one can cancel the other.",
)
LARGER_AXIS = Mistake("chebyshev_distance", "only the larger of the two differences is counted.")
SMALLER_AXIS = Mistake("smaller_difference", "only the smaller of the two differences is counted.")
ONLY_ROWS = Mistake("distance_on_one_axis", "only the difference in rows is counted.")
ONLY_COLUMNS = Mistake("distance_on_one_axis", "only the difference in columns is counted.")
NOT_ADDED = Mistake(
    "differences_not_added", "the two differences are subtracted or multiplied, not added."
)
NOT_SUBTRACTED = Mistake(
    "coordinates_added", "the coordinates of the two cells are added, not subtracted."
)
MISMATCHED = Mistake(
    "coordinates_mismatched",
    "the wrong coordinates are subtracted. A row goes with the other cell's row, "
    "and a column with its column.",
)

# Each is a function of the difference in rows and the difference in columns.
_OF_DIFFERENCES: list[tuple[Mistake, Callable[[float, float], float]]] = [
    (STRAIGHT_LINE, math.hypot),
    (SQUARED, lambda rows, cols: rows**2 + cols**2),
    (NO_ABS, lambda rows, cols: rows + cols),
    (NO_ABS, lambda rows, cols: abs(rows) + cols),
    (NO_ABS, lambda rows, cols: rows + abs(cols)),
    (NO_ABS, lambda rows, cols: abs(rows + abs(cols))),
    (ONE_ABS, lambda rows, cols: abs(rows + cols)),
    (LARGER_AXIS, lambda rows, cols: max(abs(rows), abs(cols))),
    (STRAIGHT_LINE, lambda rows, cols: int(math.hypot(rows, cols))),
    (SMALLER_AXIS, lambda rows, cols: min(abs(rows), abs(cols))),
    (ONLY_ROWS, lambda rows, cols: abs(rows)),
    (ONLY_COLUMNS, lambda rows, cols: abs(cols)),
    (NOT_ADDED, lambda rows, cols: abs(rows) - abs(cols)),
    (NOT_ADDED, lambda rows, cols: abs(rows) * abs(cols)),
]


def _of_differences(combine: Callable[[float, float], float], sign: int) -> Distance:
    return lambda a, b: combine(sign * (a[0] - b[0]), sign * (a[1] - b[1]))


def _of_coordinates(pairs: Sequence[tuple[int, int]]) -> Distance:
    """`pairs` are places in a's row, a's column, b's row, b's column."""
    return lambda a, b: sum(abs((*a, *b)[one] - (*a, *b)[other]) for one, other in pairs)


WRONG_DISTANCES: list[tuple[Mistake, Distance]] = [
    *((known, _of_differences(of, sign)) for known, of in _OF_DIFFERENCES for sign in (1, -1)),
    (NOT_SUBTRACTED, lambda a, b: sum((*a, *b))),
    (NOT_SUBTRACTED, lambda a, b: abs(a[0] - b[0]) + a[1] + b[1]),
    (NOT_SUBTRACTED, lambda a, b: a[0] + b[0] + abs(a[1] - b[1])),
    *(
        (MISMATCHED, _of_coordinates(pairs))
        for pairs in combinations_with_replacement(combinations(range(4), 2), 2)
        if pairs != ((0, 2), (1, 3))
    ),
]
