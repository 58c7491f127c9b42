"""Part IX: games."""

from autograder.golden import Golden
from autograder.judging.student import Student
from autograder.parts.games.checks import expect_best, expect_pruned, expect_scores
from autograder.rubric import HIDDEN, QUICK, graded


@graded("IX.1", 2, QUICK)
def test_minimax_trees(student: Student, golden: Golden) -> None:
    """minimax gives a tree's value and a best move, whoever is to move."""
    expect_best(student, golden, "minimax", "minimax_trees")


@graded("IX.2", 2, builds_on=["IX.1"])
def test_minimax_games(student: Student, golden: Golden) -> None:
    """minimax plays Nim and tic-tac-toe perfectly."""
    expect_best(student, golden, "minimax", "minimax_games")


@graded("IX.3", 2, QUICK)
def test_alpha_beta_trees(student: Student, golden: Golden) -> None:
    """alpha_beta gives a tree's value and a best move, whoever is to move."""
    expect_best(student, golden, "alpha_beta", "alpha_beta_trees")


@graded("IX.4", 2, QUICK, builds_on=["IX.3"])
def test_pruning(student: Student, golden: Golden) -> None:
    """alpha_beta reads only the leaves that can matter."""
    expect_pruned(student, golden, "alpha_beta", "alpha_beta_pruning")


@graded("IX.5", 1, builds_on=["IX.3", "IX.4"])
def test_alpha_beta_games(student: Student, golden: Golden) -> None:
    """alpha_beta plays Nim and tic-tac-toe perfectly, and prunes."""
    expect_pruned(student, golden, "alpha_beta", "alpha_beta_games")


@graded("IX.6", 2, QUICK)
def test_depth(student: Student, golden: Golden) -> None:
    """depth_limited evaluates the states exactly `depth` moves ahead."""
    expect_best(student, golden, "depth_limited", "depth_limited_trees")


@graded("IX.7", 1, QUICK, builds_on=["IX.6"])
def test_finished_games(student: Student, golden: Golden) -> None:
    """depth_limited gives a finished game its utility, at any depth."""
    expect_best(student, golden, "depth_limited", "depth_limited_endings")


@graded("IX.8", 2, builds_on=["IX.6", "IX.7"])
def test_connect_four(student: Student, golden: Golden) -> None:
    """depth_limited prunes, on trees and in Connect Four."""
    expect_pruned(student, golden, "depth_limited", "depth_limited_pruning")
    expect_pruned(student, golden, "depth_limited", "depth_limited_games")


@graded("IX.9", 1, QUICK)
def test_score(student: Student, golden: Golden) -> None:
    """score_lines adds up the lines that each player could still fill."""
    expect_scores(student, golden["scores"])


@graded("IX.10", 1, HIDDEN, builds_on=["IX.1", "IX.2"])
def test_hidden_minimax(student: Student, golden: Golden) -> None:
    """minimax is right on hidden trees and games."""
    expect_best(student, golden, "minimax", "minimax")


@graded("IX.11", 2, HIDDEN, builds_on=["IX.3", "IX.4", "IX.5"])
def test_hidden_alpha_beta(student: Student, golden: Golden) -> None:
    """alpha_beta is right, and prunes, on hidden trees and games."""
    expect_pruned(student, golden, "alpha_beta", "alpha_beta")


@graded("IX.12", 1.5, HIDDEN, builds_on=["IX.6", "IX.7", "IX.8"])
def test_hidden_depth_limited(student: Student, golden: Golden) -> None:
    """depth_limited is right, and prunes, on hidden trees and in Connect Four."""
    expect_pruned(student, golden, "depth_limited", "depth_limited")


@graded("IX.13", 0.5, HIDDEN, QUICK, builds_on=["IX.9"])
def test_hidden_scores(student: Student, golden: Golden) -> None:
    """score_lines is right on hidden boards."""
    expect_scores(student, golden["scores"])
