"""The audit's entries: those of mistakes.py, and some that have no fingerprint."""

from autograder.api import append, audit_entries, body, right, swap
from autograder.parts.backtracking.staff.mistakes import (
    CANDIDATES,
    FILE,
    MISTAKES,
    SUMS,
    in_queens,
    in_search,
)

_SUBSET_TABLE = """
sums = {sum(number for number, take in zip(self.numbers, partial) if take)}
for number in self.numbers[len(partial):]:
    sums |= {total + number for total in sums}
return self.target in sums
"""

ENTRIES = [
    *audit_entries(MISTAKES),
    right("prunes sums more than it must", body(SUMS, _SUBSET_TABLE)),
    right(
        "candidates as a numpy array",
        swap(CANDIDATES, "set(range(1, 10)).difference(", "numpy.setdiff1d(range(1, 10), "),
        swap(CANDIDATES, "in_row, in_column, in_box", "in_row + in_column + in_box"),
        append(FILE, "import numpy"),
    ),
    in_search(
        {"problem: Problem": "problem, partial=[]", "partial: list[Any] = []": ""},
        name="a default list",
        loses=(1, 1),
    ).entry("state_kept_between_calls"),
    in_queens({"partial[-1]": "partial.pop()"}, name="pops the newest").entry(
        "changes_its_argument"
    ),
]
