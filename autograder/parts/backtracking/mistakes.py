"""The usual mistakes in backtracking."""

from autograder.judging.failure import Mistake

STUB = Mistake(
    "empty_stub", "it gives the same answer whatever it is asked, so it is still to be written."
)

NOT_UNDONE = Mistake(
    "step_not_undone",
    "a choice is not always taken back before the next one. Check the indentation.",
)
NOT_COPIED = Mistake(
    "solution_not_copied",
    "the search hands out its own working list, and then goes on changing it.",
)
FIRST_ONLY = Mistake(
    "stops_at_first_solution", "the search returns from its loop while choices are left to try."
)
LEAVES_ONLY = Mistake(
    "tests_only_at_leaves", "is_viable is asked only once a partial solution is complete."
)
NEVER_TESTED = Mistake("viability_ignored", "is_viable is not called, or its answer is not used.")
LAST_UNTESTED = Mistake(
    "last_choice_untested",
    "a list is extended or handed out before is_viable has seen its newest choice.",
)
DROPPED = Mistake(
    "recursive_results_dropped",
    "solutions are lost on the way out: a complete one is not yielded, or those of a recursive "
    "call are not passed on one by one.",
)
INCOMPLETE = Mistake("yields_incomplete", "a partial solution is handed out before it is complete.")
PAST_COMPLETE = Mistake(
    "extends_complete", "the search goes on choosing after a partial solution is complete."
)
ALWAYS_COMPLETE = Mistake(
    "is_complete_not_called",
    "the empty list is handed out at once. It may be a stub, or is_complete may be named but not "
    "called.",
)
VIABILITY_INVERTED = Mistake("viability_inverted", "it goes on just where is_viable is false.")
FIRST_CHOICE_ONLY = Mistake(
    "first_choice_only", "the loop over the choices ends after its first round."
)
LAST_CHOICE_ONLY = Mistake(
    "last_choice_only", "only the last choice is explored, as if that step stood after the loop."
)
GIVES_UP = Mistake(
    "gives_up_at_dead_end", "one choice that is not viable ends the loop, though others are left."
)
SAME_CHOICES = Mistake(
    "choices_asked_once", "the choices of the empty list are used at every step."
)
REPEATED = Mistake("solution_repeated", "a solution is handed out in more than one place.")
BARE_CHOICES = Mistake(
    "returns_one_solution", "one solution is returned where a series of solutions belongs."
)
PLACEHOLDER = Mistake(
    "placeholder_for_no_solution", "None or [] stands for 'no solution'. Yield nothing instead."
)
EMPTY_MISSED = Mistake("empty_solution_missed", "the empty list is never tested with is_complete.")

NO_RETURN = Mistake(
    "viable_returns_none", "where it should return True, it ends without a return statement."
)
ALWAYS_VIABLE = Mistake("always_viable", "it never rules anything out.")
INVERTED = Mistake("viable_inverted", "True and False have changed places.")
CHANGES_ARGUMENT = Mistake("changes_its_argument", "it works on the caller's list, not on a copy.")

NO_COLUMNS = Mistake("queens_columns_ignored", "columns are not compared.")
NO_DIAGONALS = Mistake("queens_diagonals_ignored", "diagonals are not compared.")
ONE_DIAGONAL = Mistake("queens_one_diagonal", "only one of the two diagonals is compared.")
LAST_ROW_ONLY = Mistake("queens_previous_row_only", "only the queen just above is compared.")
FIRST_ROW_ONLY = Mistake("queens_first_row_only", "the loop returns after the first queen.")
ATTACKS_ITSELF = Mistake(
    "queen_attacks_itself",
    "no board is viable, as happens if the newest queen is compared with itself.",
)

NO_OVERSHOOT = Mistake("sum_may_overshoot", "a sum over the target is not ruled out at once.")
NO_SHORTFALL = Mistake(
    "sum_may_fall_short",
    "a sum that cannot reach the target is kept, or a skipped number counts as undecided.",
)
STRICT_BOUND = Mistake("sum_bound_strict", "a sum that just meets the target is ruled out.")
REST_OFF_BY_ONE = Mistake(
    "undecided_off_by_one", "the numbers still to be decided begin one place too late."
)

NO_BOX = Mistake("sudoku_box_ignored", "the cell's box is not looked at.")
NO_LINE = Mistake("sudoku_line_ignored", "the cell's row or its column is not looked at.")
WRONG_BOX = Mistake("sudoku_wrong_box", "the corner of the box is worked out wrongly.")
CELL_SWAPPED = Mistake("sudoku_row_col_swapped", "row and col have changed places.")
USED_DIGITS = Mistake(
    "sudoku_used_digits", "it gives the digits that are taken, not those that are free."
)
NO_NINE = Mistake("sudoku_no_nine", "the digits stop at 8.")
IN_ORDER = Mistake("sudoku_cells_in_order", "the first empty cell is taken, whatever it allows.")
MOST_CANDIDATES = Mistake("sudoku_most_candidates", "the cell with the most candidates is taken.")
SKIPS_DEAD_CELL = Mistake("sudoku_dead_cell_skipped", "a cell with no candidates is passed over.")
MANY_CELLS = Mistake(
    "sudoku_many_cells", "several cells are offered, so a solution is reached in many orders."
)
PARTIAL_IGNORED = Mistake("sudoku_partial_ignored", "the board lacks the choices made so far.")

BY_ID = {value.id: value for value in list(globals().values()) if isinstance(value, Mistake)}
