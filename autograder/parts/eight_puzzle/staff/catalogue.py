"""Right and wrong ways to write Part IV."""

from functools import partial

from autograder.api import append, body, right, swap, wrong

NEIGHBORS = "state.py EightPuzzleState.get_neighbors"
HEURISTIC = "state.py EightPuzzleState.compute_heuristic"
in_neighbors, in_heuristic = partial(swap, NEIGHBORS), partial(swap, HEURISTIC)
in_order = partial(swap, "state.py EightPuzzleState.__lt__")
MOVES = "(row + 1, col), (row, col - 1), (row - 1, col), (row, col + 1)"
TILE_DISTANCE = "manhattan((row, col), divmod(goal_tiles.index(tile), 3))"
NEW_STATE = "EightPuzzleState(board, self.goal, cost, self.use_heuristic, [new_row, new_col])"
LEFTOVER = 'raise NotImplementedError("TODO(IV): EightPuzzleState.get_neighbors")'
TIE_ORDER = "IV.8 IV.11"
ANY_AMOUNT = (3, 20)

DEEP_COPIES = """
    def copy_of(state, board, cost, blank):
        new = copy.deepcopy(state)
        new.state, new.dist_from_start, new.zero_loc = board, cost, blank
        new.h = new.compute_heuristic() if new.use_heuristic else 0
        return new
"""
WITH_NUMPY = """
    board, goal = np.array(self.state), np.array(self.goal)
    squares = [np.argsort(tiles, axis=None)[1:] for tiles in (board, goal)]
    return np.abs(np.subtract(*(np.divmod(places, 3) for places in squares))).sum()
"""

ENTRIES = [
    right("a numpy h", append("state.py", "import numpy as np"), body(HEURISTIC, WITH_NUMPY)),
    right("a float h", in_heuristic("distance = 0", "distance = 0.0")),
    right("the standard goal hard-coded", in_heuristic("goal_tiles.index(tile)", "tile")),
    right(
        "a stale zero_loc that is never read",
        in_neighbors("= self.zero_loc", "= divmod(sum(self.state, []).index(0), 3)"),
        in_neighbors("[new_row, new_col]", "self.zero_loc"),
    ),
    right(
        "neighbours returned in reverse", in_neighbors("return neighbors", "return neighbors[::-1]")
    ),
    right("neighbours yielded", in_neighbors("return neighbors", "yield from neighbors")),
    wrong(
        "neighbours made by deepcopy(self)",
        "shared_tiebreak_idx",
        (5, 5),
        TIE_ORDER,
        append("state.py", "import copy"),
        append("state.py", DEEP_COPIES),
        in_neighbors(NEW_STATE, "copy_of(self, board, cost, [new_row, new_col])"),
    ),
    wrong(
        "a wrong manhattan, made up for",
        "signed_distance",
        (2, 2),
        "IV.1",
        swap("state.py", "manhattan(", "steps("),
        swap("state.py", "self.goal, manhattan)", "self.goal, steps)"),
        append("state.py", "def manhattan(a, b):\n    return a[0] - b[0] + a[1] - b[1]"),
    ),
    wrong(
        "a straight-line manhattan",
        "euclidean_distance",
        (5, 20),
        "IV",
        body("state.py manhattan", "return ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2) ** 0.5"),
    ),
    wrong(
        "the search breaks ties by h",
        "search_breaks_ties",
        (2, 2),
        "III.2",
        swap("search.py", "[starting_state]\n", "[(0, starting_state)]\n"),
        swap("search.py", "heappop(frontier)", "heappop(frontier)[1]"),
        swap(
            "search.py",
            "(frontier, neighbor)",
            "(frontier, ((neighbor.dist_from_start + neighbor.h, -neighbor.h), neighbor))",
        ),
    ),
    wrong(
        "the maze's move order",
        "move_order move_order_of_tile",  # Under other [rules], either may be the tile's order.
        (6, 6),
        f"IV.3 {TIE_ORDER}",
        in_neighbors(MOVES, "(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)"),
    ),
    wrong(
        "the order of the tile, not the blank",
        "move_order_of_tile move_order",
        (6, 6),
        f"IV.3 {TIE_ORDER}",
        in_neighbors(MOVES, "(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)"),
    ),
    wrong(
        "wraps round the edge",
        "moves_off_the_board",
        ANY_AMOUNT,
        "IV",
        in_neighbors("0 <= new_col", "new_col"),
    ),
    wrong(
        "runs off the edge",
        "moves_off_the_board",
        ANY_AMOUNT,
        "IV",
        in_neighbors("row < 3", "row <= 3"),
    ),
    wrong(
        "never enters row 0",
        "missing_move",
        ANY_AMOUNT,
        "IV",
        in_neighbors("0 <= new_row", "0 < new_row"),
    ),
    wrong(
        "a shallow copy of the board",
        "changes_its_own_state",
        ANY_AMOUNT,
        "IV",
        in_neighbors("[tiles[:] for tiles in self.state]", "self.state[:]"),
    ),
    wrong(
        "one board for all neighbours",
        "repeated_neighbor",
        ANY_AMOUNT,
        "IV",
        in_neighbors("neighbors = []", "neighbors, shared = [], []"),
        in_neighbors("board = [tiles", "board = shared\n                board[:] = [tiles"),
    ),
    wrong(
        "a stale zero_loc that is read",
        "neighbor_built_wrongly",
        ANY_AMOUNT,
        "IV",
        in_neighbors("[new_row, new_col]", "self.zero_loc"),
    ),
    wrong(
        "boards instead of states",
        "neighbors_are_not_states",
        ANY_AMOUNT,
        "IV",
        in_neighbors(NEW_STATE, "board"),
    ),
    wrong(
        "a step cost of 0.95",
        "wrong_step_cost",
        ANY_AMOUNT,
        "IV",
        in_neighbors("start + 1", "start + 0.95"),
    ),
    wrong(
        "h counts the blank", "h_counts_blank", ANY_AMOUNT, "IV", in_heuristic("tile != 0", "True")
    ),
    wrong(
        "h skips tile 8",
        "h_skips_a_tile",
        ANY_AMOUNT,
        "IV",
        in_heuristic("tile != 0", "0 < tile < 8"),
    ),
    wrong(
        "h counts misplaced tiles",
        "h_misplaced_tiles",
        ANY_AMOUNT,
        "IV",
        in_heuristic(TILE_DISTANCE, "tile != self.goal[row][col]"),
    ),
    wrong(
        "h to the other goal",
        "h_wrong_goal",
        ANY_AMOUNT,
        "IV",
        in_heuristic("goal_tiles.index(tile)", "tile - 1"),
    ),
    wrong(
        "h a little too high",
        "h_too_high",
        ANY_AMOUNT,
        "IV",
        in_heuristic("return distance", "return distance * 1.01"),
    ),
    wrong(
        "h is not returned",
        "h_is_not_a_number",
        ANY_AMOUNT,
        "IV",
        in_heuristic("return distance", ""),
    ),
    wrong(
        "__lt__ without a tie-break",
        "lt_without_tiebreak",
        (2, 7),
        "IV",
        in_order("mine == theirs", "False"),
    ),
    wrong(
        "__lt__ prefers the newer",
        "lt_wrong_tiebreak",
        (7, 7),
        "IV",
        in_order("idx < other", "idx > other"),
    ),
    wrong(
        "__lt__ is reversed",
        "lt_reversed",
        ANY_AMOUNT,
        "IV",
        in_order("mine < theirs", "mine > theirs"),
    ),
    wrong("an empty get_neighbors", "returns_nothing", ANY_AMOUNT, "IV", body(NEIGHBORS, "pass")),
    wrong(
        "get_neighbors returns []", "no_neighbors", ANY_AMOUNT, "IV", body(NEIGHBORS, "return []")
    ),
    wrong(
        "neighbours returned inside the loop",
        "only_first_neighbor",
        ANY_AMOUNT,
        "IV",
        in_neighbors("return neighbors", "    return neighbors"),
    ),
    wrong(
        "the list is started again in the loop",
        "only_last_neighbor",
        ANY_AMOUNT,
        "IV",
        in_neighbors("neighbors.append(", "(neighbors := []).append("),
    ),
    wrong(
        "the tile is overwritten",
        "tiles_not_swapped",
        ANY_AMOUNT,
        "IV",
        in_neighbors("= board[new_row][new_col], 0", "= 0, 0"),
    ),
    wrong(
        "zero_loc read as col, row",
        "row_and_col_swapped",
        ANY_AMOUNT,
        "IV",
        in_neighbors("row, col = self", "col, row = self"),
    ),
    wrong(
        "the cost and use_heuristic swapped",
        "arguments_swapped",
        ANY_AMOUNT,
        "IV",
        in_neighbors("cost, self.use_heuristic", "self.use_heuristic, cost"),
    ),
    wrong(
        "boards of tuples",
        "goal_not_recognised",
        ANY_AMOUNT,
        "IV",
        in_neighbors("State(board,", "State(list(map(tuple, board)),"),
        in_neighbors("tiles[:]", "list(tiles)"),
    ),
    wrong(
        "a raise left after the moves at an edge",
        "leftover_raise todo_not_done",
        ANY_AMOUNT,
        "IV",
        in_neighbors("return neighbors", f"if row == 1: return neighbors\n        {LEFTOVER}"),
    ),
    wrong(
        "h returned inside the loop",
        "h_returns_early",
        ANY_AMOUNT,
        "IV",
        in_heuristic("return distance", "    return distance"),
    ),
    wrong("h overwritten in the loop", "h_keeps_last", ANY_AMOUNT, "IV", in_heuristic("+=", "=")),
    wrong(
        "a row found with /",
        "true_division",
        ANY_AMOUNT,
        "IV",
        in_heuristic("divmod(goal_tiles.index(tile), 3)", "(tile / 3, tile % 3)"),
    ),
    wrong(
        "a tile's place as col, row",
        "row_and_col_swapped",
        ANY_AMOUNT,
        "IV",
        in_heuristic("(row, col), divmod", "(col, row), divmod"),
    ),
    wrong(
        "compute_heuristic without brackets",
        "call_without_brackets",
        ANY_AMOUNT,
        "IV",
        in_order("+ self.h,", "+ self.compute_heuristic,"),
    ),
    wrong(
        "an empty __lt__",
        "lt_never_true",
        ANY_AMOUNT,
        "IV",
        body("state.py EightPuzzleState.__lt__", "pass"),
    ),
    wrong(
        "__lt__ leaves out the other's h",
        "lt_one_sided",
        ANY_AMOUNT,
        "IV",
        in_order(" + other.h", ""),
    ),
    wrong(
        "one abs round the sum",
        "one_abs_round_the_sum",
        ANY_AMOUNT,
        "IV",
        body("state.py manhattan", "return abs(a[0] - b[0] + a[1] - b[1])"),
    ),
    wrong(
        "h stops at the blank",
        "h_stops_at_blank",
        ANY_AMOUNT,
        "IV",
        in_heuristic("if tile != 0:", "if tile == 0: break\n                if tile != 0:"),
    ),
]
