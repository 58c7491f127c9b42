"""Part V: mazes with one goal."""

from autograder.api import Check, RubricLine, SingleGoalMaze, search_part

# fmt: off
PART = search_part(
    "grid_single", "V", "Mazes with one goal", SingleGoalMaze,
    order=5,
    data=["data/mazes/grid_single"],
    needs=["manhattan"],
    tests=[
        RubricLine("V.1", 2, "test_neighbors",
                   "get_neighbors gives a state for each free cell beside this one",
                   [Check.NEIGHBORS]),
        RubricLine("V.2", 1, "test_goal_test",
                   "is_goal is true on the goal and nowhere else",
                   [Check.GOAL_TEST]),
        RubricLine("V.3", 2, "test_heuristic",
                   "h is the Manhattan distance to the goal",
                   [Check.HEURISTIC]),
        RubricLine("V.4", 2, "test_order",
                   "__lt__ puts lower f first, then lower tiebreak_idx; == and hash still work",
                   [Check.ORDER, Check.EQUALITY]),
        RubricLine("V.5", 2, "test_paths",
                   "Finds shortest paths through mazes",
                   [Check.PATHS]),
        RubricLine("V.6", 2, "test_effort",
                   "Solves mazes within the limit on expansions",
                   [Check.EFFORT]),
        RubricLine("V.7", 1, "test_hidden_states",
                   "Gives the right neighbours and h in a hidden maze",
                   [Check.STATES], hidden=True),
        RubricLine("V.8", 3, "test_hidden_mazes",
                   "Finds shortest paths through hidden mazes, within the limit",
                   [Check.EFFORT], hidden=True),
    ],
)
# fmt: on
