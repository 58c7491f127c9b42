"""Part VIII: backtracking."""

from autograder.api import HIDDEN, QUICK, Golden, Student, expect_fresh_start, graded
from autograder.parts.backtracking.checks import (
    SEARCH,
    AllSolutions,
    expect_lists_of_their_own,
    expect_pruned,
    expect_solutions,
)
from autograder.parts.backtracking.samples import expect_answers


@graded("VIII.1", 3, covers=SEARCH)
def test_every_solution(student: Student, golden: Golden) -> None:
    """all_solutions yields every solution once, and nothing else."""
    search = AllSolutions(student, golden=golden)
    search.expect(expect_solutions, "words")
    search.expect_on_battery(expect_solutions)


@graded("VIII.2", 1, covers=SEARCH)
def test_edge_cases(student: Student, golden: Golden) -> None:
    """Handles one solution, none, no choices, and choices left over."""
    search = AllSolutions(student, golden=golden)
    search.expect(expect_solutions, "edge_cases")
    search.expect_on_battery(expect_solutions, edge_cases=True)


@graded("VIII.3", 1, covers=SEARCH)
def test_copies(student: Student, golden: Golden) -> None:
    """A solution stays as it was while the search goes on."""
    search = AllSolutions(student, golden=golden)
    expect_lists_of_their_own(search.run(golden["words"][0]))
    search.expect_on_battery(expect_lists_of_their_own)


@graded("VIII.4", 2, covers=SEARCH)
def test_pruning(student: Student, golden: Golden) -> None:
    """Does not extend a partial solution that is not viable."""
    search = AllSolutions(student, golden=golden)
    search.expect(expect_pruned, "pruning")
    search.expect_on_battery(expect_pruned)


@graded("VIII.5", 1, covers=SEARCH)
def test_second_call(student: Student, golden: Golden) -> None:
    """Keeps nothing from the first call when it is called a second time."""
    search, (first, second) = AllSolutions(student, golden=golden), golden["words"]
    expect_fresh_start(search.run(first, after=second), expect_solutions)
    search.expect_on_battery(expect_solutions, afresh=True)


@graded("VIII.6", 1, QUICK, covers="Queens.is_viable")
def test_queens_viable(student: Student, golden: Golden) -> None:
    """Queens.is_viable rejects a queen that is under attack."""
    expect_answers(student, golden, "Queens.is_viable", "queens_samples")


@graded("VIII.7", 1, QUICK, covers="SubsetSum.is_viable")
def test_sums_viable(student: Student, golden: Golden) -> None:
    """SubsetSum.is_viable rejects sums that are too large or too small."""
    expect_answers(student, golden, "SubsetSum.is_viable", "sum_samples")


@graded("VIII.8", 1, QUICK, covers="candidates, Sudoku class")
def test_candidates(student: Student, golden: Golden) -> None:
    """candidates gives the digits that a cell's row, column and box allow."""
    expect_answers(student, golden, "candidates", "cells")


@graded("VIII.9", 1, QUICK, covers="Sudoku class")
def test_most_constrained(student: Student, golden: Golden) -> None:
    """Sudoku.choices fills the most constrained cell first."""
    expect_answers(student, golden, "Sudoku.choices", "boards")


@graded("VIII.10", 1)
def test_queens(student: Student, golden: Golden) -> None:
    """Finds every way to place the queens, within the limit on work."""
    AllSolutions(student, golden=golden).expect_solved("queens")


@graded("VIII.11", 1)
def test_sums(student: Student, golden: Golden) -> None:
    """Finds every subset with the target sum, within the limit."""
    AllSolutions(student, golden=golden).expect_solved("sums")


@graded("VIII.12", 1)
def test_sudokus(student: Student, golden: Golden) -> None:
    """Finds every solution of each Sudoku, within the limit."""
    AllSolutions(student, golden=golden).expect_solved("sudokus")


@graded("VIII.13", 2, HIDDEN, covers=SEARCH)
def test_hidden_words(student: Student, golden: Golden) -> None:
    """all_solutions solves hidden word problems, within the limit."""
    search = AllSolutions(student, golden=golden)
    for check in expect_lists_of_their_own, expect_pruned:
        search.expect(check, "words")
    search.expect_on_battery(expect_pruned)


@graded("VIII.14", 1, HIDDEN, QUICK, covers="Queens.is_viable")
def test_hidden_queens(student: Student, golden: Golden) -> None:
    """Queens.is_viable is right on hidden boards."""
    expect_answers(student, golden, "Queens.is_viable", "queens_samples")


@graded("VIII.15", 1, HIDDEN)
def test_hidden_sums(student: Student, golden: Golden) -> None:
    """Solves hidden subset sums, within the limit."""
    AllSolutions(student, golden=golden).expect_solved("sums")


@graded("VIII.16", 1, HIDDEN)
def test_hidden_sudokus(student: Student, golden: Golden) -> None:
    """Solves hidden Sudokus, within the limit."""
    AllSolutions(student, golden=golden).expect_solved("sudokus")
