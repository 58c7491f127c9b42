"""Part X: making change."""

from autograder.parts.coins.checks import expect_fewest_coins

from autograder.api import HIDDEN, Golden, Student, graded


@graded("X.1", 6)
def test_amounts(student: Student, golden: Golden) -> None:
    """Pays with the fewest coins, or finds that it cannot pay."""
    for case in golden["amounts"]:
        expect_fewest_coins(student, case)


@graded("X.2", 2, HIDDEN, builds_on=["X.1"])
def test_hidden_amounts(student: Student, golden: Golden) -> None:
    """Does the same for hidden amounts."""
    for case in golden["amounts"]:
        expect_fewest_coins(student, case)
