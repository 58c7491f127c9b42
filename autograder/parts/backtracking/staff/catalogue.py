"""Known right and wrong ways to write backtracking.py."""

from functools import partial

from autograder.staff.catalogue import Edit, Entry, append, body, define, right, swap, wrong

FILE = "backtracking.py"
SEARCH = f"{FILE} all_solutions"
QUEENS, SUMS = f"{FILE} Queens.is_viable", f"{FILE} SubsetSum.is_viable"
CANDIDATES, CHOICES = f"{FILE} candidates", f"{FILE} Sudoku.choices"

_SEARCH_TESTS = " ".join(f"VIII.{number}" for number in (1, 2, 3, 4, 5, 10, 11, 12, 13, 15, 16))
_ATTACK = "col == new_col or abs(col - new_col) == new_row - row"
_BOUNDS = "taken <= self.target <= taken + undecided"
_PICK = "min(empty, key=lambda cell: len(candidates(board, *cell)))"
_TEST, _UNDO, _GIVE = "problem.is_viable(partial)", "partial.pop()", "yield list(partial)"
_RECURSE, _TOP_CALL = "     yield from extend()", "\n    yield from extend()"
_ALL, _MOST = (15, 15), (12, 15)  # What a broken search loses.


def _swapped(
    target: str, tests: str, loses: tuple[float, float], name: str, cause: str, old: str, new: str
) -> Entry:
    return wrong(name, cause, loses, tests, swap(target, old, new))


def _rewritten(loses: tuple[float, float], name: str, cause: str, *edits: Edit) -> Entry:
    return wrong(name, cause, loses, _SEARCH_TESTS, *edits)


_search = partial(_swapped, SEARCH, _SEARCH_TESTS)
_queens = partial(_swapped, QUEENS, "VIII.6 VIII.10 VIII.14", (3, 3))
_sums = partial(_swapped, SUMS, "VIII.7 VIII.11 VIII.15", (1, 3))
_digits = partial(_swapped, CANDIDATES, "VIII.8 VIII.9 VIII.12 VIII.16", (3, 4))
_cell = partial(_swapped, CHOICES, "VIII.9 VIII.12 VIII.16", (1, 3))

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
        partial.pop()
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
_SUBSET_TABLE = """
sums = {sum(number for number, take in zip(self.numbers, partial) if take)}
for number in self.numbers[len(partial):]:
    sums |= {total + number for total in sums}
return self.target in sums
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
_UNCOPIED = body(SEARCH, _COLLECTED.replace("partial[:]", "partial"))
_OR_NONE = body(SEARCH, _COLLECTED.replace("return found", "return found or None"))
_JUST_ONE = "\n    for found in extend():\n        yield found\n        break"
_DROPPED, _GIVE_FIRST = "recursive_results_dropped", f"     {_GIVE}; yield from extend()"
_AT_LEAVES = f"not problem.is_complete(partial) or {_TEST}"
_TOO_SOON = "not partial[:-1] or problem.is_viable(partial[:-1])"
_INSIDE, _SWAP = "    return True\n        return True", "row, col = col, row; top, left ="
_EXACT_AT_END = "taken <= self.target if undecided else taken == self.target"

ENTRIES = [
    right("a stack of new lists", body(SEARCH, _STACK)),
    right("level by level", body(SEARCH, _STACK.replace("pop()", "pop(0)"))),
    right("returns a list", body(SEARCH, _COLLECTED)),
    right("asks for the choices again and again", body(SEARCH, _INDICES)),
    right(
        "a set of tuples, tested on entry; all pairs of queens",
        define(SEARCH, _TUPLES),
        body(QUEENS, _ALL_PAIRS),
    ),
    right("the last forced cell, as lists from a generator", body(CHOICES, _FORCED_FIRST)),
    right("the last of the tightest cells", swap(CHOICES, "min(empty,", "min(empty[::-1],")),
    right("prunes sums more than it must", body(SUMS, _SUBSET_TABLE)),
    right(
        "candidates as a numpy array",
        swap(CANDIDATES, "set(range(1, 10)).difference(", "numpy.setdiff1d(range(1, 10), "),
        swap(CANDIDATES, "in_row, in_column, in_box", "in_row + in_column + in_box"),
        append(FILE, "import numpy"),
    ),
    _search(_MOST, "never undoes", "step_not_undone", _UNDO, "pass"),
    _search(_MOST, "undoes only viable choices", "step_not_undone", _UNDO, f"    {_UNDO}"),
    _search((3, 3), "yields its working list", "solution_not_copied", _GIVE, "yield partial"),
    _rewritten(_MOST, "collects its working list", "solution_not_copied", _UNCOPIED),
    _search(_MOST, "stops at the first", "stops_at_first_solution", _TOP_CALL, _JUST_ONE),
    _rewritten(_ALL, "returns the first", "returns_one_solution", define(SEARCH, _FIRST_FOUND)),
    _search((5, 7), "tests only at the leaves", "tests_only_at_leaves", _TEST, _AT_LEAVES),
    _search(_MOST, "never tests", "viability_ignored", _TEST, "True"),
    _search((10, 15), "tests before it chooses", "last_choice_untested", _TEST, _TOO_SOON),
    _search(_ALL, "recurses without yield from", _DROPPED, _RECURSE, "     extend()"),
    _search(_ALL, "yields the recursive call", _DROPPED, _RECURSE, "     yield extend()"),
    _search(_ALL, "yields every viable list", "yields_incomplete", _RECURSE, _GIVE_FIRST),
    # The reference Sudoku.choices cannot be asked about a full board.
    _search((5, 5), "goes on from a solution", "extends_complete", "  return\n", "\n"),
    _rewritten((1, 4), "None for no solution", "placeholder_for_no_solution", _OR_NONE),
    _rewritten(
        (1, 1),
        "a default list",
        "state_kept_between_calls",
        swap(SEARCH, "problem: Problem", "problem, partial=[]"),
        swap(SEARCH, "partial: list[Any] = []", ""),
    ),
    _search(_ALL, "yields without end", "solution_repeated", _GIVE, f"while True: {_GIVE}"),
    _rewritten(_ALL, "a stub", "empty_stub", body(SEARCH, "return []")),
    _rewritten(_ALL, "an empty stub", "empty_stub", body(SEARCH, "pass")),
    _search(_MOST, "undoes after the loop", "step_not_undone", f"    {_UNDO}", "del partial[-1:]"),
    _search(_MOST, "no brackets after is_viable", "viability_ignored", "viable(partial)", "viable"),
    _search(_ALL, "no brackets after is_complete", "is_complete_not_called", "te(partial)", "te"),
    _search(_MOST, "returns inside the loop", "first_choice_only", _UNDO, f"{_UNDO}; return"),
    _search((8, 15), "asks for choices once", "choices_asked_once", "es(partial)", "es([])"),
    _queens("a stub", "always_viable", "partial[:-1]", "[]"),
    _queens("returns inside the loop", "queens_first_row_only", "return True", _INSIDE),
    _digits("row and col swapped", "sudoku_row_col_swapped", "top, left =", _SWAP),
    _digits("a stub", "empty_stub", "range(1, 10)", ""),
    _queens("no columns", "queens_columns_ignored", "col == new_col or ", ""),
    _queens("no diagonals", "queens_diagonals_ignored", _ATTACK, "col == new_col"),
    _queens("one diagonal", "queens_one_diagonal", "abs(col - new_col)", "col - new_col"),
    _queens("attacks itself", "queen_attacks_itself", "partial[:-1]", "partial"),
    _queens("first queen only", "queens_first_row_only", "partial[:-1]", "partial[:-1][:1]"),
    _queens("no return", "viable_returns_none", "return True", "pass"),
    _queens("pops the newest", "changes_its_argument", "partial[-1]", "partial.pop()"),
    _sums("prunes only sums too large", "sum_may_fall_short", _BOUNDS, _EXACT_AT_END),
    _sums("prunes only sums too small", "sum_may_overshoot", "taken <= self", "self"),
    _sums("a strict bound", "sum_bound_strict", "taken <= self", "taken < self"),
    _sums("the rest begins early", "sum_may_fall_short", "len(partial) :", "len(partial) - 1 :"),
    _sums("the rest begins late", "undecided_off_by_one", "len(partial) :", "len(partial) + 1 :"),
    _digits("no box", "sudoku_box_ignored", ", in_box)", ")"),
    _digits("no column", "sudoku_line_ignored", ", in_column,", ","),
    _digits("wrong box", "sudoku_wrong_box", "row - row % 3, col - col % 3", "row // 3, col // 3"),
    _digits("no nine", "sudoku_no_nine", "range(1, 10)", "range(1, 9)"),
    _cell("the first empty cell", "sudoku_cells_in_order", _PICK, "empty[0]"),
    _cell("the loosest cell", "sudoku_most_candidates", "min(", "max("),
    _cell("skips dead cells", "sudoku_dead_cell_skipped", "*cell)))", "*cell)) or 10)"),
    _cell("forgets its choices", "sudoku_partial_ignored", "self.filled(partial)", "self.givens"),
    _cell(
        "every cell at once", "sudoku_many_cells", "for digit", "for row, col in empty for digit"
    ),
]
