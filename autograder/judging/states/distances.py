"""Distances that are mistaken for the Manhattan distance, in any heuristic that uses it."""

from autograder.judging.failure import Mistake

STRAIGHT_LINE = Mistake(
    "euclidean_distance", "distance is measured in a straight line, not in steps."
)
NO_ABS = Mistake("signed_distance", "a difference in rows or columns is allowed to be negative.")
LARGER_AXIS = Mistake("chebyshev_distance", "only the larger of the two differences is counted.")

WRONG_DISTANCES = (STRAIGHT_LINE, NO_ABS, LARGER_AXIS)
