"""What the checks of a state class say. The audit holds each known mistake to its cause."""

import math

import pytest

from autograder.assignment import load_assignment
from autograder.grading import Grading, find_upload
from autograder.judging.failure import Failure
from autograder.judging.states.heuristic import expect_heuristic
from autograder.problems import SingleGoalMaze
from autograder.problems.grid import with_numbers
from autograder.rubric import read_rubric
from autograder.staff.cases.samples import Samples
from autograder.staff.catalogue import body, swap
from tests.support.courses import ROOT, submission

PUZZLE, SINGLE, MULTI = (
    f"state.py {name}" for name in ("EightPuzzleState", "SingleGoalGridState", "GridState")
)


@pytest.fixture
def check(tmp_path):
    def check(test_id, *edits):
        assignment = load_assignment(ROOT)
        upload = find_upload(assignment, submission(tmp_path / "work", *edits))
        tests = [test for test in read_rubric(assignment) if test.id == test_id]
        [result] = Grading(assignment, upload, tests).run().results
        return result

    return check


def test_the_battery_catches_what_no_hand_made_sample_does(check):
    only_at_the_start = swap(
        f"{SINGLE}.get_neighbors", "start + 1", "start + 1 - (not self.dist_from_start)"
    )
    assert "a dist_from_start of 0, not 1" in check("V.1", only_at_the_start).output


def test_two_mistakes_in_one_test_are_both_told(check):
    result = check(
        "V.4",
        body(f"{SINGLE}.__lt__", "return self.h < other.h"),
        body(f"{SINGLE}.__hash__", "return self.tiebreak_idx"),
    )
    first, second = result.output.split("Also: ")
    assert "leaves out dist_from_start" in first
    assert "__hash__ differs" in second


def test_a_cause_that_fits_only_some_samples_is_not_named(check):
    sometimes_mirrored = swap(
        f"{SINGLE}.get_neighbors",
        "*self.state",
        "*self.state[:: -1 if self.state == (1, 2) else 1]",
    )
    result = check("V.1", sometimes_mirrored)
    assert "gave the wrong states" in result.output
    assert "(col, row)" not in result.output


def test_an_index_error_is_not_put_down_to_the_edge_without_proof(check):
    elsewhere = swap(
        f"{PUZZLE}.get_neighbors", "neighbors = []", "neighbors = [[]][self.state[0][0] // 7]"
    )
    result = check("IV.2", elsewhere)
    assert "raised IndexError" in result.output
    assert result.diagnosis is None


def test_wrong_goals_are_not_put_down_to_the_cache(check):
    in_line = swap(
        f"{MULTI}.get_neighbors", "goal != cell", "goal[0] != cell[0] != goal[1] != cell[1]"
    )
    result = check("VI.6", in_line)
    assert "fix get_neighbors first" in result.output and result.diagnosis is None


def test_a_few_samples_do_not_contradict_the_battery(tmp_path):
    """In the second maze, the difference in rows is also the smaller difference."""
    work = submission(tmp_path / "work", body("state.py manhattan", "return abs(a[0] - b[0])"))
    assignment, maze = load_assignment(ROOT), SingleGoalMaze(["P    ", "    ."])
    [few] = Samples("a flat maze", maze).states([(0, 0), (0, 2), (1, 1)])
    [many] = Samples("the whole maze", maze, list(maze.cells)).states([])
    causes = []
    with Grading(assignment, find_upload(assignment, work), []).open() as student:
        for case in few, many, few:
            student.begin_test(deadline=math.inf)
            with pytest.raises(Failure) as raised:
                expect_heuristic(student, case)
            causes.append(raised.value.mistake and raised.value.mistake.id)
    assert causes == ["smaller_difference", "distance_on_one_axis", None]


def test_a_wrong_h_is_broken_down_by_tile(check):
    output = check("IV.4", body(f"{PUZZLE}.compute_heuristic", "return 0")).output
    assert "tile       1  2  3  4  5  6  7  8\ndistance   1  0  0  1  0  0  0  0" in output


def test_a_wrong_h_is_broken_down_into_nearest_goal_and_mst(check):
    output = check("VI.5", swap(f"{MULTI}.compute_heuristic", "min(", "max(")).output
    assert "To the nearest goal, (2, 4): 1. The MST of the goals left: 3." in output
    assert "2 % % .@ .%" in output
    assert "% wall   . goal   @ this state" in output


def test_a_test_without_the_heuristic_says_so(check):
    assert "heuristic off" in check("VI.3", body(f"{MULTI}.is_goal", "return self.h == 0")).output


def test_an_order_that_computes_h_again_gets_a_note_and_loses_nothing(check):
    result = check("VI.7", swap(f"{MULTI}.__lt__", "self.h", "self.compute_heuristic()"))
    assert result.status == "passed"
    assert "__lt__ calls compute_heuristic" in result.output


def test_columns_past_9_are_numbered_downwards():
    assert with_numbers(["%" * 12]).splitlines() == [
        "            11",
        "  012345678901",
        "0 %%%%%%%%%%%%",
    ]
