"""Mistakes that more than one module names.

An id has one meaning, so it is written in one place. A module may word it for its own case.
"""

from autograder.mistake import Mistake

EMPTY_STUB = Mistake(
    "empty_stub",
    "it returns without looking at the problem. Either it is still to be written, or its loop "
    "never runs, or it has no return statement.",
)
LEFTOVER_RAISE = Mistake(
    "leftover_raise",
    "the template's `raise NotImplementedError` line is still there, after your code. Delete it, "
    "and return [] when there is no path.",
)

# Of a state class.
UNHASHABLE = Mistake("unhashable", "__hash__ is missing, or hashes a list or set, not a tuple.")
MISSING_MOVE = Mistake("missing_move", "some legal moves are left out; all the others are right.")
ROW_AND_COL_SWAPPED = Mistake(
    "row_and_col_swapped", "a cell is read as (col, row); cells are (row, col)."
)
GOAL_NOT_RECOGNISED = Mistake("goal_not_recognised", "is_goal is false for a goal.")
GOAL_TEST_TOO_LOOSE = Mistake(
    "goal_test_too_loose", "is_goal is true for a state that is not a goal."
)
H_INCLUDES_G = Mistake("h_includes_g", "h depends on dist_from_start; __lt__ adds that already.")

# Of a search.
NONE_FOR_NO_PATH = Mistake("none_for_no_path", "nothing returns [] when there is no path.")
START_IS_GOAL = Mistake("start_is_goal", "it assumes that the start is not already a goal.")
NO_UPDATE = Mistake(
    "no_update",
    "a state that has been seen is ignored, even by a cheaper route. Either the new cost is"
    " never compared with the stored cost, or the stored cost is too low.",
)
NO_SECOND_PUSH = Mistake(
    "no_second_push", "a cheaper route is recorded, but its state never gets onto the frontier."
)
PARENT_NOT_UPDATED = Mistake(
    "parent_not_updated", "a state keeps its first parent when a cheaper route to it is found."
)
PARENT_OVERWRITTEN = Mistake(
    "parent_overwritten", "a state's parent is overwritten by a later route that is no better."
)
GOAL_TEST_AT_GENERATION = Mistake(
    "goal_test_at_generation",
    "the goal test comes when a state is generated, not when it is removed.",
)

# Of the distance between two boards of tiles.
H_COUNTS_BLANK = Mistake("h_counts_blank", "the blank is counted as if it were a tile.")
H_MISPLACED_TILES = Mistake(
    "h_misplaced_tiles", "h counts the tiles that are out of place, not how far."
)
H_WRONG_GOAL = Mistake("h_wrong_goal", "distances are measured to a goal with the blank last.")
TRUE_DIVISION = Mistake("true_division", "a row is computed with /, which keeps the fraction.")
