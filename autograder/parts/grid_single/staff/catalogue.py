"""Right and wrong ways to write Part V."""

from functools import partial

from autograder.api import body, define, right, swap, wrong

CLASS = "state.py SingleGoalGridState"
in_neighbors = partial(swap, f"{CLASS}.get_neighbors")
heuristic, goal_test = (
    partial(body, f"{CLASS}.compute_heuristic"),
    partial(body, f"{CLASS}.is_goal"),
)
DISTANCE = "manhattan(self.state, self.goal[0])"
GAPS = "rows, cols = (abs(mine - its) for mine, its in zip(self.state, self.goal[0]))\n"
TRUE_DISTANCE = """
    distances = vars(self.maze_neighbors.__self__).setdefault("distances", {self.goal[0]: 0})
    cells = list(distances) if len(distances) == 1 else []
    for cell in cells:
        for near in set(self.maze_neighbors(*cell)) - distances.keys():
            distances[near] = distances[cell] + 1
            cells.append(near)
    return distances.get(self.state, 999)
"""
ANY_AMOUNT = (1, 13)

ENTRIES = [
    right(
        "neighbours in another order",
        in_neighbors(
            "self.maze_neighbors(*self.state)", "sorted(self.maze_neighbors(*self.state))"
        ),
    ),
    right("is_goal by distance", goal_test(f"return not {DISTANCE}")),
    wrong("no SingleGoalGridState", "missing_name", (15, 15), "V", define(CLASS, "")),
    wrong(
        "is_goal compares with the tuple",
        "goal_not_recognised",
        ANY_AMOUNT,
        "V",
        goal_test("return self.state == self.goal"),
    ),
    wrong(
        "is_goal compares only the row",
        "goal_test_too_loose",
        ANY_AMOUNT,
        "V",
        goal_test("return self.state[0] == self.goal[0][0]"),
    ),
    wrong(
        "is_goal compares the column with the goal's row",
        "goal_not_recognised",
        ANY_AMOUNT,
        "V",
        goal_test("return self.state[0] == self.state[1] == self.goal[0][0]"),
    ),
    wrong(
        "row and col swapped",
        "row_and_col_swapped",
        ANY_AMOUNT,
        "V",
        in_neighbors("*self.state", "*self.state[::-1]"),
    ),
    wrong(
        "every cost is 1",
        "cost_not_accumulated",
        ANY_AMOUNT,
        "V",
        in_neighbors("self.dist_from_start + 1", "1"),
    ),
    wrong(
        "the parent's cost is raised",
        "changes_its_own_state",
        ANY_AMOUNT,
        "V",
        in_neighbors(
            "cost = self.dist_from_start + 1",
            "cost = self.dist_from_start = self.dist_from_start + 1",
        ),
    ),
    wrong(
        "use_heuristic is dropped",
        "use_heuristic_dropped",
        ANY_AMOUNT,
        "V",
        in_neighbors("self.use_heuristic", "False"),
    ),
    wrong(
        "use_heuristic is forced",
        "use_heuristic_dropped",
        (2, 2),
        "V.3",
        in_neighbors("self.use_heuristic", "True"),
    ),
    wrong(
        "an inadmissible blend",
        "h_too_high",
        ANY_AMOUNT,
        "V",
        heuristic(f"{GAPS}return rows + cols + 0.3 * max(rows, cols)"),
    ),
    wrong(
        "h of infinity at the goal",
        "h_at_goal",
        ANY_AMOUNT,
        "V",
        heuristic(f"return {DISTANCE} or float('inf')"),
    ),
    wrong(
        "h in a straight line",
        "euclidean_distance",
        ANY_AMOUNT,
        "V",
        heuristic(f"{GAPS}return (rows**2 + cols**2) ** 0.5"),
    ),
    wrong(
        "h by the larger gap",
        "chebyshev_distance",
        ANY_AMOUNT,
        "V",
        heuristic(f"{GAPS}return max(rows, cols)"),
    ),
    wrong(
        "h by rows alone", "distance_on_one_axis", ANY_AMOUNT, "V", heuristic(f"{GAPS}return rows")
    ),
    wrong("h is the true distance", "h_too_high", (2, 3), "V.3 V.7", heuristic(TRUE_DISTANCE)),
    wrong(
        "h to the tuple of goals",
        "goal_used_as_cell",
        (9, 10),
        "V",
        heuristic("return manhattan(self.state, self.goal)"),
    ),
    wrong("h is 0", "h_is_zero", ANY_AMOUNT, "V", heuristic("return 0")),
    wrong(
        "h includes g",
        "h_includes_g",
        ANY_AMOUNT,
        "V",
        heuristic(f"return {DISTANCE} + self.dist_from_start"),
    ),
    wrong(
        "__lt__ by h alone",
        "lt_ignores_g",
        ANY_AMOUNT,
        "V",
        body(f"{CLASS}.__lt__", "return self.h < other.h"),
    ),
    wrong(
        "__lt__ left as the tie-break",
        "lt_ignores_f lt_ignores_g",  # With "lower_h", the tie-break is a comparison of h.
        ANY_AMOUNT,
        "V",
        body(f"{CLASS}.__lt__", "return self.tiebreak_idx < other.tiebreak_idx"),
    ),
    wrong(
        "overwrites states_explored, with h = 0",
        "h_is_zero",
        (6, 13),
        "V",
        heuristic("self.maze_neighbors.__self__.states_explored = 1\nreturn 0"),
    ),
    right(
        "neighbours that are GridStates",
        in_neighbors("SingleGoalGridState(cell", "GridState(cell"),
        swap("state.py GridState.is_goal", "== 0", "== 0 or self.goal == (self.state,)"),
    ),
    wrong(
        "the cell and the goal swapped",
        "arguments_swapped",
        ANY_AMOUNT,
        "V",
        in_neighbors("cell, self.goal,", "self.goal, cell,"),
    ),
    wrong(
        "neighbours are handed a bare goal",
        "neighbor_built_wrongly",
        ANY_AMOUNT,
        "V",
        in_neighbors("self.goal,", "self.goal[0],"),
    ),
    wrong(
        "maze_neighbors is not called",
        "call_without_brackets",
        ANY_AMOUNT,
        "V",
        in_neighbors("(*self.state)", ""),
    ),
    wrong(
        "the cost includes h",
        "cost_includes_h",
        ANY_AMOUNT,
        "V",
        in_neighbors("+ 1", "+ self.h + 1"),
    ),
    wrong(
        "row 0 is taken for a wall",
        "missing_move",
        ANY_AMOUNT,
        "V",
        in_neighbors("(*self.state)", "(*self.state) if cell[0] > 0"),
    ),
    wrong(
        "is_goal is inverted",
        "goal_test_inverted",
        ANY_AMOUNT,
        "V",
        goal_test("return self.state not in self.goal"),
    ),
    wrong("an empty is_goal", "returns_nothing", ANY_AMOUNT, "V", goal_test("pass")),
]
