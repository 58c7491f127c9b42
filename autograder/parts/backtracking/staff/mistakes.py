"""The known mistakes in backtracking.py, and the right styles in which they may come."""

from autograder.api import (
    Function,
    KnownMistake,
    Style,
    body,
    define,
    in_each,
    public_cases,
    shared_mistakes,
    swap,
)
from autograder.parts.backtracking import checks, samples

FILE = "backtracking.py"
SEARCH = f"{FILE} all_solutions"
QUEENS, SUMS = f"{FILE} Queens.is_viable", f"{FILE} SubsetSum.is_viable"
CANDIDATES, CHOICES = f"{FILE} candidates", f"{FILE} Sudoku.choices"

_STACK = """
stack = [[]]
while stack:
    partial = stack.pop()
    if problem.is_complete(partial):
        yield partial
    else:
        longer = [partial + [choice] for choice in problem.choices(partial)]
        stack += filter(problem.is_viable, longer)
"""
_TUPLES = """
def all_solutions(problem, partial=()):
    if not problem.is_viable(partial):
        return set()
    if problem.is_complete(partial):
        return {partial}
    return {s for c in problem.choices(partial) for s in all_solutions(problem, (*partial, c))}
"""
_INDICES = """
partial, positions = [], [0]
while positions:
    if problem.is_complete(partial):
        yield partial[:]
    if problem.is_complete(partial) or positions[-1] == len(problem.choices(partial)):
        positions.pop()
        del partial[-1:]
        continue
    partial.append(problem.choices(partial)[positions[-1]])
    positions[-1] += 1
    if problem.is_viable(partial):
        positions.append(0)
    else:
        del partial[-1]
"""
_COLLECTED = """
def extend(partial):
    if problem.is_complete(partial):
        found.append(partial[:])
        return
    for choice in problem.choices(partial):
        partial.append(choice)
        if problem.is_viable(partial):
            extend(partial)
        partial.pop()
found = []
extend([])
return found
"""
_FORCED_FIRST = """
board, best = self.filled(partial), None
for square in reversed(range(81)):
    row, col = divmod(square, 9)
    if not board[row][col]:
        here = [[row, col, digit] for digit in candidates(board, row, col)]
        if best is None or len(here) < len(best):
            best = here
        if len(best) <= 1:
            break
yield from best
"""
_ALL_PAIRS = """
pairs = [(a, b) for b in range(len(partial)) for a in range(b)]
if all(abs(partial[a] - partial[b]) not in (0, b - a) for a, b in pairs):
    return 1
"""
_FIRST_FOUND = """
def all_solutions(problem, partial=()):
    if problem.is_complete(partial):
        return list(partial)
    for choice in problem.choices(partial):
        if problem.is_viable([*partial, choice]):
            if found := all_solutions(problem, [*partial, choice]):
                return found
    return []
"""

COLLECTED = Style("returns a list", [body(SEARCH, _COLLECTED)])
STACK = Style("a stack of new lists", [body(SEARCH, _STACK)])

in_search = Function(
    SEARCH,
    checks.AllSolutions,
    lambda: checks.battery_cases(*public_cases("backtracking")["words_battery"]),
    within=" ".join(f"VIII.{number}" for number in (1, 2, 3, 4, 5, 10, 11, 12, 13, 15, 16)),
    loses=(12, 15),
    styles=[
        Style(
            "the last choice first", [swap(SEARCH, "choices(partial)", "choices(partial)[::-1]")]
        ),
        COLLECTED,
        STACK,
        Style("level by level", [body(SEARCH, _STACK.replace("pop()", "pop(0)"))]),
        Style("asks for the choices again and again", [body(SEARCH, _INDICES)]),
        # It asks is_viable about the empty list, which the reference's queens do not expect.
        Style(
            "a set of tuples, tested on entry; all pairs of queens",
            [define(SEARCH, _TUPLES), body(QUEENS, _ALL_PAIRS)],
        ),
    ],
)


def _problem_function(
    target: str, within: str, loses: tuple[float, float], *styles: Style
) -> Function:
    return Function(
        target,
        samples.ProblemFunction,
        lambda: samples.battery_cases(public_cases("backtracking"), target.split()[1]),
        within,
        loses,
        styles,
    )


in_queens = _problem_function(
    QUEENS,
    "VIII.6 VIII.10 VIII.14",
    (3, 3),
    Style("all pairs of queens", [body(QUEENS, _ALL_PAIRS)]),
)
in_sums = _problem_function(SUMS, "VIII.7 VIII.11 VIII.15", (1, 3))
in_candidates = _problem_function(CANDIDATES, "VIII.8 VIII.9 VIII.12 VIII.16", (3, 4))
in_choices = _problem_function(
    CHOICES,
    "VIII.9 VIII.12 VIII.16",
    (1, 3),
    Style("the last forced cell, as lists from a generator", [body(CHOICES, _FORCED_FIRST)]),
    Style("the last of the tightest cells", [swap(CHOICES, "min(empty,", "min(empty[::-1],")]),
)

ALL = 15, 15  # What a search loses that solves nothing.
_COMPLETE, _VIABLE = "problem.is_complete(partial)", "problem.is_viable(partial)"
_UNDO, _GIVE = "partial.pop()", "yield list(partial)"
_RECURSE, _START = "     yield from extend()", "\n    yield from extend()"
# With the colon, it does not fit the last choice first, where "first" and "last" change places.
_LOOP = "in problem.choices(partial):"
_END = f"{_GIVE}\n            return\n"  # Of the branch for a complete solution.
_NEXT_LINE = "\n" + " " * 12  # In the loop over the choices.
_ATTACK = "col == new_col or abs(col - new_col) == new_row - row"
_BOUNDS = "taken <= self.target <= taken + undecided"
_CORNER = "row - row % 3, col - col % 3"
_PICK = "min(empty, key=lambda cell: len(candidates(board, *cell)))"

MISTAKES = [
    KnownMistake.of(
        shared_mistakes.EMPTY_STUB,
        [
            in_search("return []", name="a stub", loses=ALL),
            in_search("pass", name="an empty stub", loses=ALL),
            in_sums("return False"),
            in_candidates({"range(1, 10)": ""}, name="a stub"),
            in_candidates("return set(range(1, 10))"),
            *in_each([in_candidates, in_choices], "pass"),
            in_choices("return []"),
        ],
    ),
    # The search
    KnownMistake(
        "step_not_undone",
        "a choice is not always undone before the next one. Check the indentation.",
        [
            in_search({f" {_UNDO}": " pass"}, name="never undoes"),
            in_search({f" {_UNDO}": f"     {_UNDO}"}, name="undoes only viable choices"),
            in_search({f"    {_UNDO}": "del partial[-1:]"}, name="undoes after the loop"),
            in_search({f"{_NEXT_LINE}{_UNDO}": f"{_NEXT_LINE}else: {_UNDO}"}),
        ],
    ),
    KnownMistake.of(
        checks.NOT_COPIED,
        [
            in_search({_GIVE: "yield partial"}, name="yields its working list", loses=(3, 3)),
            in_search({"partial[:]": "partial"}, name="collects its working list", style=COLLECTED),
        ],
    ),
    KnownMistake(
        "stops_at_first_solution",
        "the search returns from its loop while choices are left to try.",
        [
            in_search(
                {_START: "\n    for found in extend():\n        yield found\n        break"},
                name="stops at the first",
            ),
            in_search({"yield partial": "yield partial; return"}, style=STACK),
        ],
    ),
    KnownMistake(
        "returns_one_solution",
        "one solution is returned where a series of solutions belongs.",
        [
            in_search(define(SEARCH, _FIRST_FOUND), name="returns the first", loses=ALL),
            in_search({_START: "\n    return next(extend(), [])"}),
            in_search({_START: "\n    return next(extend(), None)"}),
        ],
    ),
    KnownMistake(
        "tests_only_at_leaves",
        "is_viable is asked only once a partial solution is complete.",
        [
            in_search(
                {_VIABLE: f"(not {_COMPLETE} or {_VIABLE})"},
                name="tests only at the leaves",
                loses=(5, 7),
            )
        ],
    ),
    KnownMistake(
        "viability_ignored",
        "is_viable is not called, or its answer is not used.",
        [
            in_search({_VIABLE: "True"}, name="never tests"),
            in_search({_VIABLE: "problem.is_viable"}, name="no brackets after is_viable"),
            in_search({"filter(problem.is_viable, longer)": "longer"}, style=STACK),
        ],
    ),
    KnownMistake(
        "last_choice_untested",
        "a list is extended or yielded before is_viable has seen its newest choice.",
        [
            in_search(
                {_VIABLE: "(not partial[:-1] or problem.is_viable(partial[:-1]))"},
                name="tests before it chooses",
                loses=(10, 15),
            ),
            in_search({_VIABLE: f"({_COMPLETE} or {_VIABLE})"}),
        ],
    ),
    KnownMistake(
        "viability_inverted",
        "it continues only where is_viable is false.",
        [in_search({_VIABLE: f"not {_VIABLE}"})],
    ),
    KnownMistake(
        "recursive_results_dropped",
        "solutions are found but lost: a complete one is not yielded, or those of a "
        "recursive call are not passed on one by one.",
        [
            in_search({_RECURSE: "     extend()"}, name="recurses without yield from", loses=ALL),
            in_search(
                {_RECURSE: "     yield extend()"}, name="yields the recursive call", loses=ALL
            ),
            in_search({_RECURSE: f"     extend(); {_UNDO}; return"}),
            in_search({_RECURSE: "     list(extend())"}),
            in_search({_RECURSE: "     yield list(extend())"}),
        ],
    ),
    KnownMistake(
        "yields_incomplete",
        "a partial solution is yielded before it is complete.",
        [
            in_search(
                {_RECURSE: f"     {_GIVE}; yield from extend()"},
                name="yields every viable list",
                loses=ALL,
            ),
            in_search({_END: f"{_END}        {_GIVE}\n"}),
            in_search({_END: f"{_END}        if partial: {_GIVE}\n"}),
        ],
    ),
    KnownMistake(
        "extends_complete",
        "the search goes on choosing after a partial solution is complete.",
        # The reference Sudoku.choices cannot be asked about a full board.
        [in_search({"  return\n": "\n"}, name="goes on from a solution", loses=(5, 5))],
    ),
    KnownMistake(
        "is_complete_not_called",
        "the empty list is yielded at once. The function may not be written yet, or is_complete "
        "may be written without its brackets.",
        [
            in_search(
                {_COMPLETE: "problem.is_complete"}, name="no brackets after is_complete", loses=ALL
            )
        ],
    ),
    KnownMistake(
        "first_choice_only",
        "the loop over the choices ends after its first round.",
        [
            in_search(
                {_LOOP: "in list(problem.choices(partial))[:1]:"}, name="returns inside the loop"
            ),
            in_search({_RECURSE: f"{_RECURSE}; {_UNDO}; return"}),
        ],
    ),
    KnownMistake(
        "last_choice_only",
        "only the last choice is explored, as if that step were after the loop.",
        [in_search({_LOOP: "in list(problem.choices(partial))[-1:]:"})],
    ),
    KnownMistake(
        "gives_up_at_unviable_choice",
        "one choice that is not viable ends the loop, though others are left.",
        [
            in_search(
                {f"{_NEXT_LINE}{_UNDO}": f"{_NEXT_LINE}else: {_UNDO}; return{_NEXT_LINE}{_UNDO}"}
            )
        ],
    ),
    KnownMistake(
        "choices_asked_once",
        "the choices of the empty list are used at every step.",
        [
            in_search(
                {"choices(partial)": "choices([])"}, name="asks for choices once", loses=(8, 15)
            )
        ],
    ),
    KnownMistake(
        "solution_repeated",
        "a solution is yielded in more than one place.",
        [
            in_search({_GIVE: f"while True: {_GIVE}"}, name="yields without end", loses=ALL),
            in_search({_GIVE: f"{_GIVE}; {_GIVE}"}),
        ],
    ),
    KnownMistake(
        "placeholder_for_no_solution",
        "None or [] is used to mean 'no solution'. Yield nothing instead.",
        [
            in_search(
                {"return found": "return found or None"},
                name="None for no solution",
                style=COLLECTED,
                loses=(1, 4),
            ),
            in_search({"return found": "return found or [[]]"}, style=COLLECTED),
            in_search({"return found": "return found or [None]"}, style=COLLECTED),
        ],
    ),
    KnownMistake(
        "empty_solution_missed",
        "the empty list is never tested with is_complete.",
        [in_search({f"if {_COMPLETE}:": f"if partial and {_COMPLETE}:"}, loses=(1, 4))],
    ),
    # Either is_viable
    KnownMistake(
        "viable_returns_none",
        "where it should return True, it ends without a return statement.",
        [
            in_queens({"return True": "pass"}, name="no return"),
            in_sums({f"return {_BOUNDS}": f"if not {_BOUNDS}: return False"}),
        ],
    ),
    KnownMistake(
        "always_viable",
        "it never returns False.",
        [
            in_queens({"partial[:-1]": "[]"}, name="a stub"),
            in_sums("return True"),
        ],
    ),
    KnownMistake(
        "viable_inverted",
        "True and False are swapped.",
        [
            in_queens({"return False": "return 1", "return True": "return False"}),
            in_sums({_BOUNDS: f"not {_BOUNDS}"}),
        ],
    ),
    # Queens
    KnownMistake(
        "queens_columns_ignored",
        "columns are not compared.",
        [in_queens({"col == new_col or ": ""}, name="no columns")],
    ),
    KnownMistake(
        "queens_diagonals_ignored",
        "diagonals are not compared.",
        [in_queens({_ATTACK: "col == new_col"}, name="no diagonals")],
    ),
    KnownMistake(
        "queens_one_diagonal",
        "only one of the two diagonals is compared.",
        [
            in_queens({"abs(col - new_col)": "col - new_col"}, name="one diagonal"),
            in_queens({"abs(col - new_col)": "new_col - col"}),
        ],
    ),
    KnownMistake(
        "queens_previous_row_only",
        "only the queen just above is compared.",
        [in_queens({"enumerate(partial[:-1])": "list(enumerate(partial[:-1]))[-1:]"})],
    ),
    KnownMistake(
        "queens_first_row_only",
        "the loop returns after the first queen.",
        [
            in_queens({"partial[:-1]": "partial[:-1][:1]"}, name="first queen only"),
            in_queens(
                {"return True": "    return True\n        return True"},
                name="returns inside the loop",
            ),
        ],
    ),
    KnownMistake(
        "queen_attacks_itself",
        "no board is viable, as happens if the newest queen is compared with itself.",
        [in_queens({"partial[:-1]": "partial"}, name="attacks itself")],
    ),
    # Subset sums
    KnownMistake(
        "sum_may_overshoot",
        "a sum over the target is not rejected at once.",
        [
            in_sums({"taken <= self": "self"}, name="prunes only sums too small"),
            in_sums(
                {_BOUNDS: "self.target <= taken + undecided if undecided else taken == self.target"}
            ),
        ],
    ),
    KnownMistake(
        "sum_may_fall_short",
        "a sum that cannot reach the target is kept, or a skipped number counts as undecided.",
        [
            in_sums(
                {_BOUNDS: "taken <= self.target if undecided else taken == self.target"},
                name="prunes only sums too large",
            ),
            in_sums({"len(partial) :": "len(partial) - 1 :"}, name="the rest begins early"),
            in_sums({_BOUNDS: "taken <= self.target"}),
        ],
    ),
    KnownMistake(
        "sum_bound_strict",
        "a sum that reaches the target exactly is rejected.",
        [
            in_sums({"taken <= self": "taken < self"}, name="a strict bound"),
            in_sums({"<= taken": "< taken"}),
            in_sums({"<=": "<"}),
        ],
    ),
    KnownMistake(
        "undecided_off_by_one",
        "the numbers still to be decided begin one place too late.",
        [in_sums({"len(partial) :": "len(partial) + 1 :"}, name="the rest begins late")],
    ),
    # Sudoku
    KnownMistake(
        "sudoku_box_ignored",
        "the cell's box is not looked at.",
        [in_candidates({", in_box)": ")"}, name="no box")],
    ),
    KnownMistake(
        "sudoku_line_ignored",
        "the cell's row or its column is not looked at.",
        [in_candidates({", in_column,": ","}, name="no column"), in_candidates({"(in_row, ": "("})],
    ),
    KnownMistake(
        "sudoku_wrong_box",
        "the corner of the box is computed wrongly.",
        [
            in_candidates({_CORNER: "row // 3, col // 3"}, name="wrong box"),
            in_candidates({_CORNER: "row % 3, col % 3"}),
            in_candidates({"top, left =": "left, top ="}),
        ],
    ),
    KnownMistake(
        "sudoku_row_col_swapped",
        "row and col are swapped.",
        [
            in_candidates(
                {"top, left =": "row, col = col, row; top, left ="}, name="row and col swapped"
            ),
            in_candidates({"board[row]": "board[col]", "line[col]": "line[row]"}),
        ],
    ),
    KnownMistake(
        "sudoku_used_digits",
        "it gives the digits that are taken, not those that are free.",
        [in_candidates({"difference(": "intersection(set().union(", "in_box)": "in_box))"})],
    ),
    KnownMistake(
        "sudoku_no_nine",
        "the digits stop at 8.",
        [in_candidates({"range(1, 10)": "range(1, 9)"}, name="no nine")],
    ),
    KnownMistake(
        "sudoku_cells_in_order",
        "the first empty cell is taken, whatever it allows.",
        [in_choices({_PICK: "empty[0]"}, name="the first empty cell")],
    ),
    KnownMistake(
        "sudoku_most_candidates",
        "the cell with the most candidates is taken.",
        [in_choices({"min(": "max("}, name="the loosest cell")],
    ),
    KnownMistake(
        "sudoku_dead_cell_skipped",
        "a cell with no candidates is skipped.",
        [in_choices({"*cell)))": "*cell)) or 10)"}, name="skips dead cells")],
    ),
    KnownMistake(
        "sudoku_one_digit",
        "at most one choice is returned, however many digits the cell allows.",
        [in_choices({"row, col))]": "row, col))][-1:]"}, name="only the last digit")],
    ),
    KnownMistake(
        "sudoku_partial_ignored",
        "the board does not have the choices made so far.",
        [in_choices({"self.filled(partial)": "self.givens"}, name="forgets its choices")],
    ),
    KnownMistake(
        "sudoku_many_cells",
        "several cells are offered, so a solution is reached in many orders.",
        [
            in_choices(
                {"for digit in sorted": "for row, col in empty for digit in sorted"},
                name="every cell at once",
            )
        ],
    ),
]
