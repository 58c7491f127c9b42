"""The optional unit on exploring graphs: its grades, its cases and its known values."""

import itertools
import runpy
import shutil
from dataclasses import replace

import msgspec
import pytest

from autograder.assignment import load_assignment
from autograder.golden import read_golden
from autograder.grading import find_upload, grade, open_sandbox
from autograder.judging.student import Student
from autograder.parts.explore.problems import Tiles
from autograder.parts.explore.staff import cases, models
from autograder.staff.cases.builder import Builder
from autograder.staff.template import template_files
from tests.support.courses import handout_readme
from tests.support.main_runner import ROOT, SOLUTION, records, run_main

ASSIGNMENT = load_assignment(ROOT, "explore")
(PART,) = ASSIGNMENT.parts
REFERENCE = runpy.run_path(str(SOLUTION / "explore.py"))
FUNCTIONS = (
    "depth_first_search flood_fill distance_layers is_bipartite uniform_cost_search greedy_search "
    "zero_one_bfs bidirectional_search tile_moves tile_distance ida_star"
)
GOAL = (*range(1, 16), 0)
MAP = "town A 0 0\ntown B 3 4\ntown C 9 9\nroad A B 7\ntrip A B\n"


def graded(folder):
    return grade(ASSIGNMENT, find_upload(ASSIGNMENT, folder))


def with_ending(folder, code):
    """The reference, with code added at its end."""
    (folder / "explore.py").write_text(f"{(SOLUTION / 'explore.py').read_text()}\n{code}\n")
    return folder


@pytest.mark.slow
def test_the_reference_gets_full_marks_and_a_quarter_is_hidden():
    report = graded(SOLUTION)
    assert report.score == 30
    assert sum(result.points for result in report.results if result.hidden) == 7.5


def test_the_template_scores_nothing_and_names_its_todos(tmp_path):
    (tmp_path / "explore.py").write_text(template_files(ASSIGNMENT)["explore.py"])
    report = graded(tmp_path)
    assert report.score == 0
    for result in report.results:
        assert "TODO(VII)" in result.output and "is not written yet" in result.output
    result = run_main("--problem_type=FloodFill", "--json", code=tmp_path)
    assert (result.returncode, records(result)[0]["status"]) == (1, "todo")


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    ["True", "[]", "itertools.repeat([[0], None])", "[object(), 10**40, (1.5,), 'G', (1, 2)]"],
)
def test_a_constant_answer_fails_every_test_without_upsetting_the_grader(tmp_path, answer):
    lines = [f"def {name}(*_): return {answer}" for name in FUNCTIONS.split()]
    report = graded(with_ending(tmp_path, "\n".join(["import itertools", *lines])))
    assert {result.status for result in report.results} == {"failed"}


@pytest.mark.slow
def test_a_missing_function_costs_only_its_own_tests(tmp_path):
    report = graded(with_ending(tmp_path, "del zero_one_bfs"))
    assert [each.id for each in report.results if each.status != "passed"] == ["VII.9", "VII.22"]


@pytest.mark.slow
def test_hidden_cases_follow_the_seed():
    upload = find_upload(ASSIGNMENT, SOLUTION)
    made = []
    with open_sandbox(ASSIGNMENT, upload) as sandbox:
        for seed in ASSIGNMENT.settings.seed, "another term":
            settings = msgspec.structs.replace(ASSIGNMENT.settings, seed=seed)
            course = replace(ASSIGNMENT, settings=settings)
            builder = Builder(course, PART, True, Student(course, sandbox.run, {}))
            made.append(msgspec.json.decode(msgspec.json.encode(cases.hidden(builder))))
    assert made[0] == msgspec.to_builtins(read_golden(ASSIGNMENT, PART, hidden=True))
    assert all(made[0][group] != made[1][group] for group in made[0])


@pytest.mark.slow
def test_a_slip_that_no_hand_made_graph_shows_fails_on_the_battery(tmp_path):
    source = (SOLUTION / "explore.py").read_text()
    slip = source.replace("if cost + step < costs", "if step and cost + step < costs")
    (tmp_path / "explore.py").write_text(slip)
    failure = next(result for result in graded(tmp_path).results if result.status == "failed")
    assert failure.id == "VII.6" and "the smallest of the small test graphs" in failure.output


@pytest.mark.slow
def test_a_second_mistake_is_not_put_down_to_the_first(tmp_path):
    source = (SOLUTION / "explore.py").read_text().replace("tile != 0 and ", "")
    (tmp_path / "explore.py").write_text(source)
    assert {each.id: each.follows for each in graded(tmp_path).results}["VII.15"] == "VII.13"
    (tmp_path / "explore.py").write_text(source.replace(" + heuristic(node)", ""))
    puzzles = next(each for each in graded(tmp_path).results if each.id == "VII.15")
    assert (puzzles.follows, puzzles.diagnosis) == (None, "ignores_heuristic")


def test_the_handout_explains_every_function_only_when_the_unit_is_on():
    on, off = handout_readme(ASSIGNMENT), handout_readme(load_assignment(ROOT))
    for name in FUNCTIONS.split():
        assert f"`{name}`" in on and name not in off


@pytest.mark.slow
def test_the_eight_puzzle_has_241_920_edges():
    boards = REFERENCE["flood_fill"](tuple(range(9)), REFERENCE["tile_moves"])
    assert sum(len(REFERENCE["tile_moves"](board)) for board in boards) == 2 * 241_920


def test_the_textbook_eight_puzzle():
    board, goal = tuple(map(int, "724506831")), tuple(range(9))
    assert REFERENCE["tile_distance"](board, goal) == 18
    path = REFERENCE["ida_star"](
        board, REFERENCE["tile_moves"], goal.__eq__, lambda at: REFERENCE["tile_distance"](at, goal)
    )
    assert len(path) - 1 == 26


def test_a_slide_is_legal_only_if_the_solver_would_make_it():
    for blank, other in itertools.permutations(range(16), 2):
        board = (*range(1, blank + 1), 0, *range(blank + 1, 16))
        after = list(board)
        after[blank], after[other] = after[other], 0
        is_legal = Tiles(board, GOAL).step_cost(board, tuple(after)) == 1
        assert is_legal == (tuple(after) in models.slides(board))


@pytest.mark.slow
def test_staff_can_add_a_trip_even_one_with_no_route(tmp_path):
    shutil.copy(ROOT / "assignment.toml", tmp_path)
    for folder in "template", "data/explore", "data/word_ladder":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "data/explore/roads.txt").write_text(MAP + "trip A C\n")
    course = load_assignment(tmp_path, "explore")
    with open_sandbox(course, find_upload(course, SOLUTION)) as sandbox:
        made = cases.public(Builder(course, PART, False, Student(course, sandbox.run, {})))
    assert [case.expect["path"] for case in made["roads"]] == [["A", "B"], []]


@pytest.mark.slow
def test_a_failure_in_the_cave_says_what_each_step_costs(tmp_path):
    code = """
_right = zero_one_bfs
def zero_one_bfs(start, edges, is_goal):
    return [] if isinstance(start, tuple) else _right(start, edges, is_goal)
"""
    results = graded(with_ending(tmp_path, code)).results
    first_failure = next(result for result in results if result.status == "failed")
    assert "A step into rock costs 1; any other step costs 0." in first_failure.output
