"""Mistakes that are particular to the 8-puzzle."""

from autograder.judging.failure import Mistake
from autograder.judging.states.heuristic import WRONG_DISTANCES

COUNTS_BLANK = Mistake("h_counts_blank", "the blank is counted as if it were a tile.")
MISPLACED = Mistake("h_misplaced_tiles", "h counts the tiles that are out of place, not how far.")
OTHER_GOAL = Mistake("h_wrong_goal", "distances are measured to a goal with the blank last.")
SKIPS_TILE = Mistake("h_skips_a_tile", "tile 8 is left out; does a range stop one short?")
WRONG_HEURISTICS = (COUNTS_BLANK, MISPLACED, OTHER_GOAL, SKIPS_TILE, *WRONG_DISTANCES)

MOVE_ORDER = Mistake("move_order", "the moves are tried in another order.")
TILE_ORDER = Mistake(
    "move_order_of_tile", "the order is applied to where the tile goes; it is about the blank."
)
SHARED_TIEBREAK = Mistake(
    "shared_tiebreak_idx",
    "neighbours are copies of their parent, so they never get a tiebreak_idx of their own.",
)
OWN_TIEBREAK = Mistake(
    "search_breaks_ties", "the search settles ties in its own way, not by the states' __lt__."
)
