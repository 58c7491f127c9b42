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
from autograder.parts.explore.graphs import Tiles
from autograder.parts.explore.staff import cases, solver
from autograder.staff.cases.builder import Builder
from autograder.staff.handout_text import handout_readme
from autograder.staff.template import template_files
from tests.support.main_runner import ROOT, SOLUTION, records, run_main

ASSIGNMENT = load_assignment(ROOT, "explore")
(PART,) = ASSIGNMENT.parts
REFERENCE = runpy.run_path(str(SOLUTION / "explore.py"))
FUNCTIONS = (
    "depth_first_search flood_fill distance_layers is_bipartite uniform_cost_search greedy_search "
    "zero_one_bfs bidirectional_search tile_moves tile_distance ida_star"
)
LAYERS = (
    "1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 17110 "
    "23952 20224 24047 15578 14560 6274 3910 760 221 2"
)
HARD = (2, 6, 3, 15, 11, 9, 4, 5, 1, 8, 12, 0, 13, 14, 10, 7)
GOAL = (*range(1, 16), 0)
MAP = "town A 0 0\ntown B 3 4\ntown C 9 9\nroad A B 7\ntrip A B\n"


def graded(folder):
    return grade(ASSIGNMENT, find_upload(ASSIGNMENT, folder))


def with_ending(folder, code):
    """The reference, with code added at its end."""
    (folder / "explore.py").write_text(f"{(SOLUTION / 'explore.py').read_text()}\n{code}\n")
    return folder


def solved(problem_type, *flags):
    result = run_main(f"--problem_type={problem_type}", "--json", *flags)
    assert result.returncode == 0, result.stdout + result.stderr
    return records(result)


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


@pytest.mark.parametrize(
    "answer",
    ["True", "[]", "itertools.repeat([[0], None])", "[object(), 10**40, (1.5,), 'G', (1, 2)]"],
)
def test_a_constant_answer_fails_every_test_without_upsetting_the_grader(tmp_path, answer):
    lines = [f"def {name}(*_): return {answer}" for name in FUNCTIONS.split()]
    report = graded(with_ending(tmp_path, "\n".join(["import itertools", *lines])))
    assert {result.status for result in report.results} == {"failed"}


def test_a_missing_function_costs_only_its_own_tests(tmp_path):
    report = graded(with_ending(tmp_path, "del zero_one_bfs"))
    assert [each.id for each in report.results if each.status != "passed"] == ["VII.9", "VII.22"]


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


def test_the_handout_explains_every_function_only_when_the_unit_is_on():
    on, off = handout_readme(ASSIGNMENT), handout_readme(load_assignment(ROOT))
    for name in FUNCTIONS.split():
        assert f"`{name}`" in on and name not in off


def test_the_whole_eight_puzzle_space():
    (space,) = solved("PuzzleSpace")
    assert space["layers"] == [int(size) for size in LAYERS.split()]
    assert (space["positions"], round(space["mean"], 2)) == (181_440, 21.97)
    assert space["farthest"] == ["806547231", "876041253"]
    assert space["bipartite"] is True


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


def test_the_fifteen_puzzle_of_41_moves():
    assert REFERENCE["tile_distance"](HARD, GOAL) == 27
    (record,) = solved("FifteenPuzzle", "--puzzle_len", "41")
    path = list(map(tuple, record["path"]))
    assert (record["moves"], path[0], path[-1]) == (41, HARD, GOAL)
    assert all(after in solver.slides(before) for before, after in itertools.pairwise(path))


def test_a_slide_is_legal_only_if_the_solver_would_make_it():
    for blank, other in itertools.permutations(range(16), 2):
        board = (*range(1, blank + 1), 0, *range(blank + 1, 16))
        after = list(board)
        after[blank], after[other] = after[other], 0
        is_legal = Tiles(board, GOAL).step_cost(board, tuple(after)) == 1
        assert is_legal == (tuple(after) in solver.slides(board))


@pytest.mark.parametrize(
    ("ladder", "moves"),
    [("head tail", 5), ("cold warm", 4), ("fool sage", 6), ("patties foaming", 25)],
)
def test_known_ladders(ladder, moves):
    assert solved("LongLadder", "--ladder", *ladder.split())[0]["moves"] == moves


@pytest.mark.parametrize(
    ("problem_type", "shown"),
    [
        ("DepthFirst", "%Poooo%ooooo%"),
        ("FloodFill", "51 cells"),
        ("Digging", "cost 2"),
        ("RoadMap", "Ash -32- Cedar -31- Fern -29- Ivy -31- Kiln"),
        ("FifteenPuzzle", "28 moves"),
    ],
)
def test_main_draws_each_kind_of_problem(problem_type, shown):
    result = run_main(f"--problem_type={problem_type}", python=["-S"])  # The standard library only.
    assert result.returncode == 0 and shown in result.stdout


def test_greedy_takes_fewer_roads_and_a_longer_drive():
    trips = solved("RoadMap")
    assert len(trips) == 6
    for cheapest, greedy in zip(trips[::2], trips[1::2], strict=True):
        assert greedy["moves"] < cheapest["moves"] and greedy["cost"] > cheapest["cost"]


def test_main_rejects_an_illegal_path(tmp_path):
    code = with_ending(tmp_path, "def bidirectional_search(start, goal, _): return [start, goal]")
    result = run_main("--problem_type=LongLadder", code=code)
    assert result.returncode == 1 and "no step from patties to foaming" in result.stdout


def test_a_map_reads_the_same_as_a_spreadsheet_saves_it(tmp_path):
    saved = tmp_path / "map.csv"
    saved.write_text(MAP.replace(" ", ",").replace("\n", ",\r\n") + ",,,", encoding="utf-16")
    assert solved("RoadMap", "--roads_file", saved)[0]["cost"] == 7


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("road A Z 3", "no `town` line names Z"),
        ("road A C -3", "road TOWN TOWN LENGTH"),
        ("road B A 2", "already joined"),
        ("town A 1 1", "listed twice"),
        ("format 2", "format 1"),
        ("bridge A B", "expected `town"),
    ],
)
def test_a_bad_map_is_refused_with_its_line(tmp_path, line, complaint):
    (tmp_path / "map.txt").write_text(MAP + line)
    result = run_main("--problem_type=RoadMap", "--roads_file", tmp_path / "map.txt")
    assert result.returncode == 2
    assert "map.txt, line 6" in result.stderr and complaint in result.stderr


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("FifteenPuzzle --puzzle 1 2 3", "is not a 15-puzzle"),
        ("FifteenPuzzle --puzzle 1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "would never end"),
        ("LongLadder --ladder cold xqzt", "not in the dictionary"),
        ("RoadMap --number 9", "has 3 trips"),
        ("FloodFill --human", "does not go with"),
    ],
)
def test_bad_flags_are_refused(flags, complaint):
    result = run_main("--problem_type", *flags.split())
    assert result.returncode == 2 and complaint in result.stderr


def test_staff_can_add_a_trip_even_one_with_no_route(tmp_path):
    shutil.copy(ROOT / "assignment.toml", tmp_path)
    for folder in "template", "data/explore", "data/word_ladder":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "data/explore/roads.txt").write_text(MAP + "trip A C\n")
    course = load_assignment(tmp_path, "explore")
    with open_sandbox(course, find_upload(course, SOLUTION)) as sandbox:
        made = cases.public(Builder(course, PART, False, Student(course, sandbox.run, {})))
    assert [case.expect["path"] for case in made["roads"]] == [["A", "B"], []]


def test_a_failure_in_the_cave_says_what_each_step_costs(tmp_path):
    code = """
_right = zero_one_bfs
def zero_one_bfs(start, edges, is_goal):
    return [] if isinstance(start, tuple) else _right(start, edges, is_goal)
"""
    results = graded(with_ending(tmp_path, code)).results
    first_failure = next(result for result in results if result.status == "failed")
    assert "A step into rock costs 1; any other step costs 0." in first_failure.output
