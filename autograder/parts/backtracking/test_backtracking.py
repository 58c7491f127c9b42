"""Part VIII: backtracking."""

from autograder.golden import Golden
from autograder.judging.runs import expect_fresh_start
from autograder.judging.student import Student
from autograder.parts.backtracking import checks
from autograder.parts.backtracking.checks import BacktrackingRun, expect_answers, expect_each
from autograder.rubric import HIDDEN, QUICK, graded

SEARCH = ("VIII.1", "VIII.2", "VIII.4")


@graded("VIII.1", 3)
def test_every_solution(student: Student, golden: Golden) -> None:
    """all_solutions yields every solution once, and nothing else."""
    expect_each(student, golden["words"])


@graded("VIII.2", 1, builds_on=["VIII.1"])
def test_edge_cases(student: Student, golden: Golden) -> None:
    """Copes with one solution, none, no choices, and choices left over."""
    expect_each(student, golden["edge_cases"])


@graded("VIII.3", 1, builds_on=["VIII.1"])
def test_copies(student: Student, golden: Golden) -> None:
    """A solution stays as it was while the search goes on."""
    checks.expect_lists_of_their_own(BacktrackingRun(student, golden["words"][0]))


@graded("VIII.4", 2, builds_on=["VIII.1"])
def test_pruning(student: Student, golden: Golden) -> None:
    """Does not extend a partial solution that is not viable."""
    expect_each(student, golden["pruning"], pruned=True)


@graded("VIII.5", 1, builds_on=["VIII.1"])
def test_second_call(student: Student, golden: Golden) -> None:
    """Starts afresh when it is called a second time."""
    first, second = golden["words"]
    expect_fresh_start(BacktrackingRun(student, first, after=second), checks.expect_solutions)


@graded("VIII.6", 1, QUICK)
def test_queens_viable(student: Student, golden: Golden) -> None:
    """Queens.is_viable rules out a queen that is under attack."""
    expect_answers(student, "Queens.is_viable", golden["queens_samples"])


@graded("VIII.7", 1, QUICK)
def test_sums_viable(student: Student, golden: Golden) -> None:
    """SubsetSum.is_viable rules out sums too large or too small."""
    expect_answers(student, "SubsetSum.is_viable", golden["sum_samples"])


@graded("VIII.8", 1, QUICK)
def test_candidates(student: Student, golden: Golden) -> None:
    """candidates gives the digits that a cell's row, column and box allow."""
    expect_answers(student, "candidates", golden["cells"])


@graded("VIII.9", 1, QUICK, builds_on=["VIII.8"])
def test_most_constrained(student: Student, golden: Golden) -> None:
    """Sudoku.choices fills the most constrained cell first."""
    checks.expect_most_constrained(student, golden["boards"])


@graded("VIII.10", 1, builds_on=(*SEARCH, "VIII.6"))
def test_queens(student: Student, golden: Golden) -> None:
    """Finds every way to place the queens, within the limit on work."""
    expect_each(student, golden["queens"], pruned=True)


@graded("VIII.11", 1, builds_on=(*SEARCH, "VIII.7"))
def test_sums(student: Student, golden: Golden) -> None:
    """Finds every subset with the target sum, within the limit."""
    expect_each(student, golden["sums"], pruned=True)


@graded("VIII.12", 1, builds_on=("VIII.1", "VIII.2", "VIII.8", "VIII.9"))
def test_sudokus(student: Student, golden: Golden) -> None:
    """Finds every solution of each Sudoku, within the limit."""
    expect_each(student, golden["sudokus"], pruned=True)


@graded("VIII.13", 2, HIDDEN, builds_on=(*SEARCH, "VIII.3"))
def test_hidden_words(student: Student, golden: Golden) -> None:
    """all_solutions solves hidden word problems, within the limit."""
    for case in golden["words"]:
        run = BacktrackingRun(student, case)
        checks.expect_lists_of_their_own(run)
        run.expect_fair_effort()


@graded("VIII.14", 1, HIDDEN, QUICK, builds_on=["VIII.6"])
def test_hidden_queens(student: Student, golden: Golden) -> None:
    """Queens.is_viable is right on hidden boards."""
    expect_answers(student, "Queens.is_viable", golden["queens_samples"])


@graded("VIII.15", 1, HIDDEN, builds_on=(*SEARCH, "VIII.7", "VIII.11"))
def test_hidden_sums(student: Student, golden: Golden) -> None:
    """Solves hidden subset sums, within the limit."""
    expect_each(student, golden["sums"], pruned=True)


@graded("VIII.16", 1, HIDDEN, builds_on=("VIII.1", "VIII.8", "VIII.9", "VIII.12"))
def test_hidden_sudokus(student: Student, golden: Golden) -> None:
    """Solves hidden Sudokus, within the limit."""
    expect_each(student, golden["sudokus"], pruned=True)
