"""The kit's search parts, and what `search_part` refuses."""

import sys

import pytest

from autograder.api import Check, KitError, MovesSeen, Puzzle, SingleGoalMaze, search_part
from autograder.assignment import load_assignment
from autograder.rubric import read_rubric
from tests.support.courses import ROOT, run


def test_pytest_finds_a_line_of_the_rubric_by_its_node_id_and_by_its_id():
    file = "autograder/parts/grid_single/test_grid_single.py"
    command = [sys.executable, "-m", "pytest", "-q", "--collect-only", "-k", "V.2"]
    said = run([*command, f"{file}::test_goal_test", f"{file}::test_order"], ROOT)
    assert f"{file}::test_goal_test" in said and "1 deselected" in said


def test_a_line_covers_what_its_checks_test_alone():
    tests = {test.id: test for test in read_rubric(load_assignment(ROOT, "eight_puzzle"))}
    covered = [piece.name for piece in tests["IV.2"].covers]
    assert covered == ["EightPuzzleState.get_neighbors", "EightPuzzleState.is_goal"]
    assert tests["IV.2"].quick and not tests["IV.6"].quick and not tests["IV.6"].covers


def test_a_part_gets_the_usual_tests_unless_it_lists_its_own():
    part = search_part("more", "X", "More puzzles", Puzzle)
    assert [line.id for line in part.tests] == [f"X.{number}" for number in range(1, 12)]
    assert part.tests[0].checks == [Check.NEIGHBORS]


def test_a_subclass_of_a_problem_of_the_kit_is_refused():
    class Wrapping(Puzzle):
        pass

    with pytest.raises(KitError, match="must build on SearchProblem itself"):
        search_part("wrapping", "X", "A board that wraps round", Wrapping)


def test_a_maze_names_swapped_cells_only_where_the_moves_are_wrong():
    maze, right = SingleGoalMaze(["P  ", "  ."]), ["(1, 2)", "(0, 1)"]
    swapped = MovesSeen("(0, 2)", ["(2, 1)", "(1, 0)"], right, "")
    assert maze.diagnose_moves([swapped]).id == "row_and_col_swapped"
    corner = ["(1, 0)", "(0, 1)"]  # These are their own mirror image.
    assert maze.diagnose_moves([MovesSeen("(0, 0)", corner[::-1], corner, "")]) is None
