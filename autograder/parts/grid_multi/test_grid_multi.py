"""The tests that only Part VI has. Their labels, and the other tests, are in __init__.py."""

from autograder.api import Golden, Student
from autograder.parts.grid_multi.checks import expect_cached_mst, expect_goals_left


def test_goals_left(student: Student, golden: Golden) -> None:
    for case in golden["states"]:
        expect_goals_left(student, case)


def test_cache(student: Student, golden: Golden) -> None:
    for case in golden["cache"]:
        expect_cached_mst(student, case)
