"""Part IV: the 8-puzzle."""

from autograder.api import Check, Puzzle, RubricLine, search_part

# fmt: off
PART = search_part(
    "eight_puzzle", "IV", "The 8-puzzle", Puzzle,
    order=4,
    data=["data/eight_puzzle"],
    offers=["manhattan"],
    tests=[
        RubricLine("IV.1", 2, "test_manhattan",
                   "manhattan gives the number of steps between two cells",
                   [Check.MANHATTAN]),
        RubricLine("IV.2", 3, "test_neighbors",
                   "get_neighbors makes each legal move on a new board; is_goal still works",
                   [Check.NEIGHBORS, Check.GOAL_TEST]),
        RubricLine("IV.3", 1, "test_move_order",
                   "Neighbours are created in the order below, left, above, right",
                   [Check.MOVE_ORDER]),
        RubricLine("IV.4", 3, "test_heuristic",
                   "h is the sum of the tiles' Manhattan distances",
                   [Check.HEURISTIC]),
        RubricLine("IV.5", 2, "test_order",
                   "__lt__ puts lower f first, then lower tiebreak_idx; == and hash still work",
                   [Check.ORDER, Check.EQUALITY]),
        RubricLine("IV.6", 3, "test_paths",
                   "Solves puzzles in the fewest moves",
                   [Check.PATHS]),
        RubricLine("IV.7", 2, "test_effort",
                   "Solves puzzles within the limit on expansions",
                   [Check.EFFORT]),
        RubricLine("IV.8", 3, "test_tie_order",
                   "Breaks ties as the handout says, and so expands states in one exact order",
                   [Check.TIE_ORDER]),
        RubricLine("IV.9", 1, "test_hidden_states",
                   "Gives the right neighbours and h for hidden boards",
                   [Check.STATES], hidden=True),
        RubricLine("IV.10", 3, "test_hidden_puzzles",
                   "Solves hidden puzzles in the fewest moves, within the limit",
                   [Check.EFFORT], hidden=True),
        RubricLine("IV.11", 2, "test_hidden_tie_order",
                   "Breaks ties as the handout says on hidden puzzles",
                   [Check.TIE_ORDER], hidden=True),
    ],
)
# fmt: on
