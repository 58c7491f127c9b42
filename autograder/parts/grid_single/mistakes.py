"""Mistakes that are particular to mazes with one goal."""

from autograder.judging.failure import Mistake
from autograder.judging.states.heuristic import WRONG_DISTANCES

ADDS_G = Mistake("h_includes_g", "dist_from_start is added into h; __lt__ adds it already.")
WRONG_HEURISTICS = (ADDS_G, *WRONG_DISTANCES)
