"""The path checker."""

import pytest

from autograder.judging.paths import PathChecker
from autograder.parts.explore.problems import Drawn
from autograder.problems import Graph

ROUTES = ["S -1-> A -1-> B -1-> G", "S -9-> C -4-> G"]
CHEAPEST, SHORTEST = list("SABG"), list("SCG")


@pytest.fixture(params=[Graph(ROUTES, "S", ["G"], {}), Drawn(ROUTES, "S", ["G"])])
def graph(request):
    """The core searches' kind of graph, and the explore unit's."""
    return request.param


@pytest.mark.parametrize(
    ("best", "lowest", "path", "did"),
    [
        ("SABG", "cost", "SABG", None),
        ("SABG", None, "SCG", None),
        ("", "cost", "", None),
        ("SABG", "cost", "SCG", "returned a path of cost 13; the cheapest costs 3."),
        ("SCG", "steps", "SABG", "returned a path of 3 steps; the shortest has 2."),
        ("SABG", None, "", "returned [], but there is a path."),
        ("", None, "S", "returned a path, but there is none."),
        ("SABG", None, "SA", "returned an illegal path: it ends at A, which is not the goal."),
    ],
)
def test_a_path_is_judged_by_what_must_be_lowest(graph, best, lowest, path, did):
    fault = PathChecker(graph, list(best), lowest).fault(list(path))
    assert (fault and fault.did) == did


@pytest.mark.parametrize(
    ("path", "mistake"),
    [
        ("GCS", "path_reversed"),
        ("CG", "path_lacks_start"),
        ("SC", "path_lacks_goal"),
        ("SSCG", "path_repeats_an_end"),
        ("SCGG", "path_repeats_an_end"),
    ],
)
def test_a_mended_path_can_be_judged_again(graph, path, mistake):
    checker = PathChecker(graph, CHEAPEST, "cost")
    assert checker.fault(list(path)).kind == "illegal"
    repair = checker.mend(list(path))
    assert (repair.mistake.id, repair.path) == (mistake, SHORTEST)
    assert checker.fault(repair.path).kind == "costly"


def test_a_path_that_jumps_cannot_be_mended(graph):
    assert PathChecker(graph, CHEAPEST, "cost").mend(list("SBG")) is None
