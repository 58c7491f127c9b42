"""Causes that only a large problem shows."""

import pytest

from autograder.staff.catalogue import append, swap
from tests.support.courses import Graded, submission

ASTAR = "search.py best_first_search"


def causes(graded):
    return {graded.tests[id]["extra_data"].get("diagnosis") for id in graded.failed}


@pytest.mark.parametrize(
    "loop",
    [
        "for _ in range(1000):\n        if not frontier: break",
        "for _ in range(2000):\n        if not frontier: break",  # Past what is traced.
        "while frontier and len(visited_states) < 2000:",
    ],
)
@pytest.mark.slow
def test_a_limit_that_no_tiny_graph_reaches_is_named(tmp_path, loop):
    graded = Graded(submission(tmp_path / "work", swap(ASTAR, "while frontier:", loop)))
    assert graded.failed == ["III.6", "III.11"]
    assert causes(graded) == {"gives_up_at_a_limit"}


@pytest.mark.slow
def test_a_right_search_is_not_blamed_when_its_states_make_it_give_up(tmp_path):
    # The moves run out only after the part of the search that is traced.
    limited = swap(
        "state.py EightPuzzleState.get_neighbors",
        "return neighbors",
        "return neighbors if next(CALLS) < 1800 else []",
    )
    counter = append("state.py", "import itertools\nCALLS = itertools.count()")
    graded = Graded(submission(tmp_path / "work", limited, counter), "--parts", "eight_puzzle")
    assert "returned []" in graded.tests["IV.6"]["output"]
    assert "gives_up_at_a_limit" not in causes(graded)
