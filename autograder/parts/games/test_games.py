"""Part IX: games."""

from autograder.api import HIDDEN, QUICK, Golden, Student, graded
from autograder.parts.games.checks import GameSearch, expect_scores


@graded("IX.1", 2, QUICK)
def test_minimax_trees(student: Student, golden: Golden) -> None:
    """minimax gives a tree's value and a best move, whoever is to move."""
    search = GameSearch(student, "minimax", golden)
    search.expect_best("minimax_trees")
    search.expect_on_battery()


@graded("IX.2", 2)
def test_minimax_games(student: Student, golden: Golden) -> None:
    """minimax plays Nim and tic-tac-toe perfectly."""
    GameSearch(student, "minimax", golden).expect_best("minimax_games")


@graded("IX.3", 2, QUICK)
def test_alpha_beta_trees(student: Student, golden: Golden) -> None:
    """alpha_beta gives a tree's value and a best move, whoever is to move."""
    search = GameSearch(student, "alpha_beta", golden)
    search.expect_best("alpha_beta_trees")
    search.expect_on_battery()


@graded("IX.4", 2, QUICK)
def test_pruning(student: Student, golden: Golden) -> None:
    """alpha_beta reads only the leaves that can matter."""
    search = GameSearch(student, "alpha_beta", golden)
    search.expect_pruned("alpha_beta_pruning")
    search.expect_on_battery(pruned=True)


@graded("IX.5", 1)
def test_alpha_beta_games(student: Student, golden: Golden) -> None:
    """alpha_beta plays Nim and tic-tac-toe perfectly, and prunes."""
    GameSearch(student, "alpha_beta", golden).expect_pruned("alpha_beta_games")


@graded("IX.6", 2, QUICK)
def test_depth(student: Student, golden: Golden) -> None:
    """depth_limited evaluates the states exactly `depth` moves ahead."""
    search = GameSearch(student, "depth_limited", golden)
    search.expect_best("depth_limited_trees")
    search.expect_on_battery(ends=False)


@graded("IX.7", 1, QUICK)
def test_finished_games(student: Student, golden: Golden) -> None:
    """depth_limited gives a finished game its utility, at any depth."""
    search = GameSearch(student, "depth_limited", golden)
    search.expect_best("depth_limited_endings")
    search.expect_on_battery(ends=True)


@graded("IX.8", 2)
def test_connect_four(student: Student, golden: Golden) -> None:
    """depth_limited prunes, on trees and in Connect Four."""
    search = GameSearch(student, "depth_limited", golden)
    search.expect_pruned("depth_limited_pruning")
    search.expect_on_battery(pruned=True)
    search.expect_pruned("depth_limited_games")


@graded("IX.9", 1, QUICK)
def test_score(student: Student, golden: Golden) -> None:
    """score_lines adds up the lines that each player could still fill."""
    expect_scores(student, golden)


@graded("IX.10", 1, HIDDEN)
def test_hidden_minimax(student: Student, golden: Golden) -> None:
    """minimax is right on hidden trees and games."""
    search = GameSearch(student, "minimax", golden)
    search.expect_on_battery()
    search.expect_best("minimax")


@graded("IX.11", 2, HIDDEN)
def test_hidden_alpha_beta(student: Student, golden: Golden) -> None:
    """alpha_beta is right, and prunes, on hidden trees and games."""
    search = GameSearch(student, "alpha_beta", golden)
    search.expect_on_battery(pruned=True)
    search.expect_pruned("alpha_beta")


@graded("IX.12", 1.5, HIDDEN)
def test_hidden_depth_limited(student: Student, golden: Golden) -> None:
    """depth_limited is right, and prunes, on hidden trees and in Connect Four."""
    search = GameSearch(student, "depth_limited", golden)
    search.expect_on_battery(pruned=True)
    search.expect_pruned("depth_limited")


@graded("IX.13", 0.5, HIDDEN, QUICK)
def test_hidden_scores(student: Student, golden: Golden) -> None:
    """score_lines is right on hidden boards."""
    expect_scores(student, golden)
