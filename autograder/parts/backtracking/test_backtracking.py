"""Part VIII: backtracking."""

from autograder.golden import Golden
from autograder.judging.runs import expect_fresh_start
from autograder.judging.student import Student
from autograder.parts.backtracking.checks import (
    BacktrackingRun,
    expect_candidates,
    expect_lists_of_their_own,
    expect_most_constrained,
    expect_solutions,
    expect_solutions_and_pruning,
    expect_viability,
)
from autograder.rubric import HIDDEN, QUICK, graded

SEARCH = ("VIII.1", "VIII.2", "VIII.4")


@graded("VIII.1", 3)
def test_every_solution(student: Student, golden: Golden) -> None:
    """all_solutions yields every solution once, and nothing else."""
    for case in golden["words"]:
        expect_solutions(BacktrackingRun(student, case))


@graded("VIII.2", 1, builds_on=["VIII.1"])
def test_edge_cases(student: Student, golden: Golden) -> None:
    """Copes with one solution, none, no choices, and choices left over."""
    for case in golden["edge_cases"]:
        expect_solutions(BacktrackingRun(student, case))


@graded("VIII.3", 1, builds_on=["VIII.1"])
def test_copies(student: Student, golden: Golden) -> None:
    """A solution stays as it was while the search goes on."""
    expect_lists_of_their_own(BacktrackingRun(student, golden["words"][0]))


@graded("VIII.4", 2, builds_on=["VIII.1"])
def test_pruning(student: Student, golden: Golden) -> None:
    """Does not extend a partial solution that is not viable."""
    for case in golden["pruning"]:
        expect_solutions_and_pruning(BacktrackingRun(student, case))


@graded("VIII.5", 1, builds_on=["VIII.1"])
def test_second_call(student: Student, golden: Golden) -> None:
    """Starts afresh when it is called a second time."""
    first, second = golden["words"]
    expect_fresh_start(BacktrackingRun(student, first, after=second), expect_solutions)


@graded("VIII.6", 1, QUICK)
def test_queens_viable(student: Student, golden: Golden) -> None:
    """Queens.is_viable rules out a queen that is under attack."""
    expect_viability(student, "Queens.is_viable", golden["queens_samples"])


@graded("VIII.7", 1, QUICK)
def test_sums_viable(student: Student, golden: Golden) -> None:
    """SubsetSum.is_viable rules out sums too large or too small."""
    expect_viability(student, "SubsetSum.is_viable", golden["sum_samples"])


@graded("VIII.8", 1, QUICK)
def test_candidates(student: Student, golden: Golden) -> None:
    """candidates gives the digits that a cell's row, column and box allow."""
    expect_candidates(student, golden["cells"])


@graded("VIII.9", 1, QUICK, builds_on=["VIII.8"])
def test_most_constrained(student: Student, golden: Golden) -> None:
    """Sudoku.choices fills the most constrained cell first."""
    expect_most_constrained(student, golden["boards"])


@graded("VIII.10", 1, builds_on=(*SEARCH, "VIII.6"))
def test_queens(student: Student, golden: Golden) -> None:
    """Finds every way to place the queens, within the limit on work."""
    for case in golden["queens"]:
        expect_solutions_and_pruning(BacktrackingRun(student, case))


@graded("VIII.11", 1, builds_on=(*SEARCH, "VIII.7"))
def test_sums(student: Student, golden: Golden) -> None:
    """Finds every subset with the target sum, within the limit."""
    for case in golden["sums"]:
        expect_solutions_and_pruning(BacktrackingRun(student, case))


@graded("VIII.12", 1, builds_on=("VIII.1", "VIII.2", "VIII.8", "VIII.9"))
def test_sudokus(student: Student, golden: Golden) -> None:
    """Finds every solution of each Sudoku, within the limit."""
    for case in golden["sudokus"]:
        expect_solutions_and_pruning(BacktrackingRun(student, case))


@graded("VIII.13", 2, HIDDEN, builds_on=(*SEARCH, "VIII.3"))
def test_hidden_words(student: Student, golden: Golden) -> None:
    """all_solutions solves hidden word problems, within the limit."""
    for case in golden["words"]:
        run = BacktrackingRun(student, case)
        expect_lists_of_their_own(run)
        expect_solutions_and_pruning(run)


@graded("VIII.14", 1, HIDDEN, QUICK, builds_on=["VIII.6"])
def test_hidden_queens(student: Student, golden: Golden) -> None:
    """Queens.is_viable is right on hidden boards."""
    expect_viability(student, "Queens.is_viable", golden["queens_samples"])


@graded("VIII.15", 1, HIDDEN, builds_on=(*SEARCH, "VIII.7", "VIII.11"))
def test_hidden_sums(student: Student, golden: Golden) -> None:
    """Solves hidden subset sums, within the limit."""
    for case in golden["sums"]:
        expect_solutions_and_pruning(BacktrackingRun(student, case))


@graded("VIII.16", 1, HIDDEN, builds_on=("VIII.1", "VIII.8", "VIII.9", "VIII.12"))
def test_hidden_sudokus(student: Student, golden: Golden) -> None:
    """Solves hidden Sudokus, within the limit."""
    for case in golden["sudokus"]:
        expect_solutions_and_pruning(BacktrackingRun(student, case))
