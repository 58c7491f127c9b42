"""Part VI: mazes with many goals."""

from autograder.api import Check, MultiGoalMaze, RubricLine, search_part

# fmt: off
PART = search_part(
    "grid_multi", "VI", "Mazes with many goals", MultiGoalMaze,
    order=6,
    data=["data/mazes/grid_multi"],
    needs=["manhattan"],
    tests=[
        RubricLine("VI.1", 2, "test_neighbors",
                   "get_neighbors gives a state for each free cell beside this one",
                   [Check.NEIGHBORS]),
        RubricLine("VI.2", 2, "test_goals_left",
                   "Each neighbour has the goals that are left, without its own cell",
                   [Check.GOALS_LEFT]),
        RubricLine("VI.3", 1, "test_goal_test",
                   "is_goal is true when every goal has been reached, and not before",
                   [Check.GOAL_TEST]),
        RubricLine("VI.4", 2, "test_equality",
                   "States are equal, and have the same hash, when their cell and goals are the "
                   "same",
                   [Check.EQUALITY]),
        RubricLine("VI.5", 3, "test_heuristic",
                   "h is the distance to the nearest goal plus the MST of the goals left",
                   [Check.HEURISTIC]),
        RubricLine("VI.6", 2, "test_cache",
                   "The MST is computed once for each set of goals",
                   [Check.MST_CACHE]),
        RubricLine("VI.7", 1, "test_order",
                   "__lt__ puts lower f first, then lower tiebreak_idx",
                   [Check.ORDER]),
        RubricLine("VI.8", 3, "test_paths",
                   "Finds shortest paths that reach every goal",
                   [Check.PATHS]),
        RubricLine("VI.9", 3, "test_effort",
                   "Reaches every goal within the limit on expansions",
                   [Check.EFFORT]),
        RubricLine("VI.10", 1, "test_hidden_states",
                   "Gives the right neighbours and h in a hidden maze",
                   [Check.STATES], hidden=True),
        RubricLine("VI.11", 5, "test_hidden_mazes",
                   "Finds shortest paths through hidden mazes, within the limit",
                   [Check.EFFORT], hidden=True),
    ],
)
# fmt: on
