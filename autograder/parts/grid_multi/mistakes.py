"""Mistakes in the goals that are left, and in the cache."""

from autograder.mistake import Mistake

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
