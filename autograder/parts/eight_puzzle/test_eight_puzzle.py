"""The test that only Part IV has. Its label, and the other tests, are in __init__.py."""

from autograder.api import Golden, Student
from autograder.parts.eight_puzzle.checks import expect_manhattan


def test_manhattan(student: Student, golden: Golden) -> None:
    for case in golden["manhattan"]:
        expect_manhattan(student, case)
