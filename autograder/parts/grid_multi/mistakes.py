"""Mistakes that are particular to mazes with many goals."""

from autograder.judging.failure import Mistake

NO_MST = Mistake("h_without_mst", "the MST term is left out.")
NO_NEAREST = Mistake("h_without_nearest", "the distance to the nearest goal is left out.")
FARTHEST = Mistake("h_farthest_goal", "the distance is to the farthest goal, not the nearest.")
FIRST_GOAL = Mistake("h_first_goal", "the distance is to the first goal, not the nearest.")
SUM_OF_GOALS = Mistake("h_sums_goals", "the distances to all the goals are added up.")
CELL_IN_MST = Mistake("h_mst_includes_cell", "the MST is over the goals and the state's own cell.")
WRONG_HEURISTICS = (NO_MST, NO_NEAREST, FARTHEST, FIRST_GOAL, SUM_OF_GOALS, CELL_IN_MST)

GOAL_KEPT = Mistake(
    "goal_not_removed", "a neighbour that stands on a goal still has it in its goals."
)
GOAL_LEAKS = Mistake(
    "goal_removed_for_siblings", "a goal that one neighbour reaches is removed for the others too."
)
GOAL_LOST = Mistake("wrong_goal_removed", "a goal is dropped that has not been reached.")
NO_CACHE = Mistake(
    "mst_not_cached",
    "mst_cache is not read, is not passed on to neighbours, or has the cell in its key.",
)
