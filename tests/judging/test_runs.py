"""The limit on work, which every part takes from the graded run."""

import pytest

from autograder.judging.runs import Effort, Exact
from autograder.settings import GradingSettings


@pytest.mark.parametrize("exact", Exact)
def test_a_factor_gives_every_part_the_same_ceiling(exact):
    assert Effort(80, 100, exact).limit(GradingSettings(effort_factor=1.3, effort_slack=5)) == 135


@pytest.mark.parametrize(
    ("exact", "limit"), [(Exact.EQUAL, 80), (Exact.AT_MOST, 100), (Exact.AT_MOST_WITH_SLACK, 105)]
)
def test_an_exact_course_has_the_limit_that_the_part_asks_for(exact, limit):
    assert (
        Effort(80, 100, exact).limit(GradingSettings(effort_factor="exact", effort_slack=5))
        == limit
    )


@pytest.mark.parametrize("factor", [1.3, "exact"])
def test_there_is_no_limit_where_no_fair_one_is_known(factor):
    assert Effort(80, None).limit(GradingSettings(effort_factor=factor)) is None
