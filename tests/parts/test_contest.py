"""The contest: its tiers, its lower bound, its leaderboard, and points outside the total."""

import re
import sys
from itertools import pairwise, permutations
from random import Random

import networkx as nx
import pytest

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.grading import find_upload, grade
from autograder.judging.designed import must_expand
from autograder.parts.contest.staff import models
from autograder.parts.contest.staff.catalogue import ENTRIES
from autograder.report.gradescope import results_json
from autograder.staff.models import Model
from autograder.staff.solver import solve
from autograder.staff.template import template_files
from tests.support import ROOT
from tests.support.courses import (
    DOUBLING,
    REFERENCE,
    as_private,
    contents,
    copy_course,
    edit_settings,
    handout_readme,
    run,
    searchlab,
    write_files,
)
from tests.support.gradescope_site import Site
from tests.support.main_runner import records, run_main

SOLUTION = (ROOT / "solution/contest.py").read_text(encoding="utf-8")
LEADERBOARD = [
    {"name": "Tour length", "value": 199, "order": "asc"},
    {"name": "Proven lower bound", "value": 196, "order": "asc"},
]


def entry(name):
    [found] = [entry for entry in ENTRIES if entry.name == name]
    return found.sources({"contest.py": SOLUTION})["contest.py"]


def graded(folder, source, root=ROOT):
    assignment = load_assignment(root, "contest")
    write_files(folder, {"contest.py": source})
    report = grade(assignment, find_upload(assignment, folder))
    return results_json(report, assignment.settings)


def scores(results):
    return [test["score"] for test in results["tests"]]


def course_with(folder, **options):
    changes = {f"parts__contest__options__{key}": value for key, value in options.items()}
    return copy_course(folder, "contest", parts__contest__enabled=True, **changes)


@pytest.mark.parametrize("seed", range(8))
def test_no_order_of_the_goals_beats_the_lower_bound(seed):
    maze = models.random_maze(Random(seed), (4, 5), 6, 0.3)
    start = maze.cells[maze.start]
    apart = models.distances_from(maze, [start, *maze.goals])
    shortest = min(
        sum(apart[one][other] for one, other in pairwise([start, *order]))
        for order in permutations(maze.goals)
    )
    tree = nx.Graph([(a, b, {"weight": apart[a][b]}) for a, b in permutations(apart, 2)])
    plain = nx.minimum_spanning_tree(tree).size("weight")
    assert plain <= models.lower_bound(maze, shortest + seed) <= shortest


@pytest.mark.parametrize("seed", range(4))
def test_the_count_from_the_values_is_the_independent_solvers(seed):
    maze = models.random_maze(Random(seed), (4, 5), 5, 0.2)
    costs, solved = models.state_costs(maze), solve(Model(maze))
    h = {state: maze.estimate(state) for state in costs}
    assert must_expand(costs, h, solved.cost) == solved.must > 0


def test_the_reference_reaches_the_top_tiers(tmp_path):
    results = graded(tmp_path, SOLUTION)
    assert scores(results) == [3, 3, 0, 3, 3]
    assert {test["max_score"] for test in results["tests"]} == {0}
    assert results["leaderboard"] == LEADERBOARD


def test_the_template_earns_nothing_and_no_place_on_the_leaderboard(tmp_path):
    template = template_files(load_assignment(ROOT, "contest"))["contest.py"]
    assert "distances_from" not in template  # True distances are the student's own idea.
    results = graded(tmp_path, template)
    assert results["score"] == 0 and "leaderboard" not in results
    assert all("is not written yet" in test["output"] for test in results["tests"])


def test_the_usual_h_earns_the_lowest_tier(tmp_path):
    assert scores(graded(tmp_path, entry("the usual h"))) == [1, 3, 0, 1, 3]


def test_an_inconsistent_h_is_shown_its_two_states(tmp_path):
    results = graded(tmp_path, entry("inconsistent at one state only"))
    assert scores(results) == [0, 3, 0, 0, 3]
    assert "%%%%%%%%%%%%%    " in results["tests"][0]["output"]
    assert re.search(r"before +after", results["tests"][0]["output"])


def test_a_tour_through_a_wall_is_not_on_the_leaderboard(tmp_path):
    results = graded(tmp_path, entry("walks through a wall"))
    assert scores(results) == [3, 0, 0, 3, 0] and "leaderboard" not in results


def test_a_long_tour_is_on_the_leaderboard_with_the_length_that_was_replayed(tmp_path):
    lying = "class Short(list):\n    __len__ = lambda self: 2\n"
    source = entry("the goals as listed").replace("return tour", "return Short(tour)") + lying
    results = graded(tmp_path, source)
    assert scores(results) == [3, 0.75, 0, 3, 0.75]
    assert results["leaderboard"][0]["value"] > 1.35 * LEADERBOARD[0]["value"]


@pytest.mark.parametrize(
    "answer", ["None", "[]", "[None]", "'ab'", "float('nan')", "float('inf')", "[(9, 18)] * 10**6"]
)
def test_a_strange_answer_fails_every_test_in_good_order(tmp_path, answer):
    source = f"short_tour = lambda maze: {answer}\n"
    source += f"make_heuristic = lambda maze: lambda cell, goals: {answer}\n"
    results = graded(tmp_path, source)
    assert {test["extra_data"]["outcome"] for test in results["tests"]} == {"failed"}
    assert results["score"] == 0


def test_tiers_and_time_are_settings(tmp_path):
    root = course_with(tmp_path / "course", heuristic_tiers=[2, 1], seconds=0.5)
    endless = "def short_tour(maze):\n    while True:\n        pass\n"
    results = graded(tmp_path / "work", f"{entry('the usual h')}\n{endless}", root)
    assert scores(results) == [3, 0, 0, 3, 0]
    assert "gave no answer in 0.5 seconds" in results["tests"][1]["output"]
    assert "| 1 | 200% of the usual h's |" in handout_readme(load_assignment(root))


def test_a_function_that_hangs_is_waited_for_in_full_only_once(tmp_path):
    root = course_with(tmp_path / "course", seconds=1)
    stuck = "import time\ndef make_heuristic(maze):\n    time.sleep(9)\n"
    slow = "def short_tour(maze):\n    time.sleep(0.4)\n    return []\n"
    outputs = [test["output"] for test in graded(tmp_path / "work", stuck + slow, root)["tests"]]
    assert "gave no answer in 1 seconds" in outputs[0] and "stopped early" not in outputs[1]
    assert "short_tour returned" in outputs[1]
    assert "stopped early" in outputs[3]


@pytest.mark.parametrize(
    "option", [{"tour_tiers": [1, 2]}, {"tour_tiers": []}, {"seconds": "long"}, {"secs": 3}]
)
def test_a_wrong_option_is_named(tmp_path, option):
    with pytest.raises(KitError, match=f"assignment.toml: parts.contest.options.*{min(option)}"):
        load_assignment(course_with(tmp_path, **option))


def test_main_draws_the_tour_beside_the_bound():
    flags = "--parts", "contest", "--problem_type=Tour"
    shown = run_main(*flags).stdout
    assert "199 moves (no tour has fewer than 196)" in shown and " 80" in shown
    [record] = records(run_main(*flags, "--json"))
    assert (record["status"], record["moves"], len(record["path"])) == ("solved", 199, 200)


def test_main_refuses_a_tour_through_a_wall(tmp_path):
    write_files(tmp_path, {"contest.py": entry("walks through a wall")})
    result = run_main("--parts", "contest", "--problem_type=Tour", code=tmp_path)
    assert result.returncode == 1 and "returned an illegal tour" in result.stderr


@pytest.mark.parametrize(
    ("is_extra", "total"),
    [(True, "Total: 22/10, which includes 12/12 of extra credit"), (False, "Total: 22/22")],
)
def test_extra_credit_is_outside_the_total(tmp_path, is_extra, total):
    copy_course(tmp_path, "bfs", "contest", parts__bfs__points=10, parts__contest__enabled=True)
    edit_settings(tmp_path, parts__contest__extra_credit=is_extra)
    assert searchlab(tmp_path, "grade", "solution").endswith(f"{total}\n")
    readme = handout_readme(load_assignment(tmp_path))
    assert ("12 points of extra credit" in readme) == is_extra
    assert f"| {10 if is_extra else 22} |" in readme


@pytest.mark.slow
def test_a_courses_own_part_of_the_same_name_stays(tmp_path):
    copy_course(tmp_path, "bfs", parts={"contest": {"points": 8}})
    own = {name.replace("doubling", "contest"): text for name, text in DOUBLING.items()}
    write_files(tmp_path, {name: text.replace("doubling", "contest") for name, text in own.items()})
    searchlab(tmp_path, "golden")
    said = searchlab(tmp_path, "grade", "solution")
    assert "Part XX: Doubling" in said and said.endswith("Total: 8/8\n")


@pytest.mark.slow
def test_the_default_handout_has_no_trace_of_it(tmp_path):
    searchlab(ROOT, "handout", "--out", tmp_path / "handout.zip")
    for name, content in contents(tmp_path / "handout.zip").items():
        assert "contest" not in name and b"short_tour" not in content
        assert b"contest" not in content.lower() or name.startswith("data/word_ladder/"), name


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_the_built_zips_give_extra_credit_and_a_public_leaderboard(tmp_path):
    course = copy_course(tmp_path / "course", "bfs", "contest", parts__bfs__points=10)
    edit_settings(as_private(course), parts__contest__enabled=True)
    assert "Set Autograder Points to 10." in searchlab(course, "gradescope", "--out", "grader.zip")
    site = Site(tmp_path, course / "grader.zip")
    assert site.build().returncode == 0
    results = site.submit(REFERENCE | {"contest.py": SOLUTION})
    assert (results["score"], results["leaderboard"]) == (22, LEADERBOARD)
    assert sum(test["max_score"] for test in results["tests"]) == 10
    assert "leaderboard" not in site.submit(REFERENCE)

    searchlab(course, "handout", "--out", "handout.zip")
    handout = write_files(tmp_path / "handout", contents(course / "handout.zip"))
    write_files(handout, REFERENCE | {"contest.py": entry("the usual h")})
    said = run([sys.executable, "main.py", "--check"], handout, status=1)
    assert "4/6 of extra credit" in said and "all that is left here is extra credit" in said
    assert "try for a higher tier in C.1." in said and "--debug" not in said
