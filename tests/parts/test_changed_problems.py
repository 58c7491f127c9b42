"""A course's parts/rules.py, its data, its own tests, and the methods that it gives away."""

import re
import sys

import pytest

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.given import given_methods
from autograder.judging.failure import show_list
from autograder.rubric import read_rubric, round_shares
from autograder.staff.catalogue import swap
from tests.support.courses import (
    REFERENCE,
    Graded,
    contents,
    copy_course,
    edit_settings,
    replace_in,
    run,
    searchlab,
    submission,
    write_files,
)

HILLS = """
from autograder.api import SingleGoalMaze, cell_of, english_words, read_data

UP = int(read_data("data/prices.txt"))

class HillyMaze(SingleGoalMaze):
    state_class = "MazeState"
    data = ["data/prices.txt", "data/word_ladder/dictionary.txt"]

    def move_cost(self, origin, target):
        assert "hill" in english_words()
        return UP if cell_of(target)[0] < cell_of(origin)[0] else 1
"""
FAULTY_TESTS = """
from autograder.api import SingleGoalMaze, find_path, graded, state_of

MAZE = SingleGoalMaze(["P%.", "   "])

class Local(SingleGoalMaze):
    pass

@graded("V.20", 1)
def test_right(student):
    assert state_of(student, MAZE, (1, 0), cost=2).neighbors() == {"(0, 0)": 3, "(1, 1)": 3}
    assert state_of(student, MAZE).h() == 2 and state_of(student, MAZE, "(0, 2)").is_goal()

@graded("V.21", 1)
def test_in_a_wall(student):
    state_of(student, MAZE, (0, 1)).h()

@graded("V.22", 1)
def test_unknown_rules(student):
    find_path(student, Local(["P."]))

@graded("V.23", 1)
def test_unknown_module(student):
    student.call("states", "manhattan", (0, 0), (0, 1))

@graded("V.24", 1)
def test_not_plain(student):
    student.call("state", "manhattan", range(2), (0, 1))
"""
DESIGNED_MAZE = """
from autograder.api import DesignedHeuristic, SingleGoalMaze

class Ours(SingleGoalMaze):
    consistent_h = DesignedHeuristic()

    def estimate(self, position):
        return 0
"""
TEST_OF_A_PART_THAT_IS_OFF = """
from autograder.api import Puzzle, graded, state_of

@graded("V.20", 1)
def test_puzzle(student):
    assert state_of(student, Puzzle("012345678")).is_goal()
"""


@pytest.fixture
def course(tmp_path):
    """Part V alone, with a class that has another name and costs, and is given but for __lt__."""
    folder = copy_course(tmp_path / "course", "grid_single")
    before, mark, after = REFERENCE["state.py"].partition("class SingleGoalGridState")
    after = re.sub(r"# (BEGIN|END) SOLUTION", "#", after, count=6)
    after = after.replace(
        "cell, self.goal, cost,", "cell, self.goal, cost + 2 * is_up(self, cell),"
    )
    after += "\n\ndef is_up(state, cell):\n    return cell[0] < state.state[0]\n"
    state = (before + mark + after).replace("SingleGoalGridState", "MazeState")
    edit_settings(folder, parts__grid_single__problems=["data/mazes/grid_single/small"])
    return write_files(folder, {"solution/state.py": state, "data/prices.txt": "\ufeff3\r\n"})


@pytest.mark.slow
def test_a_changed_problem_from_the_first_refusal_to_the_handout(course):
    golden = "golden", "--parts", "grid_single"
    said = searchlab(course, *golden, status=2)
    assert "parts/rules.py" in said and "class OurSingleGoalMaze(SingleGoalMaze)" in said
    write_files(course, {"parts/grid_single/rules.py": HILLS})
    assert "move this file to parts/rules.py" in searchlab(course, *golden, status=2)
    (course / "parts/grid_single/rules.py").rename(course / "parts/rules.py")
    searchlab(course, *golden)

    assert "searchlab section grid_single" in searchlab(
        course, "handout", "--out", "h.zip", status=2
    )
    write_files(course, {"handout/grid_single.md": "Up costs 3."})
    searchlab(course, "handout", "--out", "h.zip")
    files = contents(course / "h.zip")
    assert {"data/prices.txt", "data/word_ladder/dictionary.txt"} <= files.keys()
    assert "data/word_ladder/dictionary_licence.txt" in files
    assert b"nowhere else (provided, so no points) | 0 |" in files["README.md"]
    template = write_files(course / "work", {n: files[n] for n in ("search.py", "state.py")})
    graded = Graded(template, cwd=course)
    assert graded.score == 0 and graded.tests["V.2"]["status"] == "passed"

    compare = "--code", "solution", "--maze_file", "tiny", "--compare"
    assert re.search(r"Cost +8 +8 +8\n", run([sys.executable, "main.py", *compare], course))

    replace_in(course / "data/prices.txt", "3", "4")
    assert "data/prices.txt has changed" in searchlab(course, "grade", "solution", status=2)


@pytest.mark.slow
def test_a_fault_in_a_courses_test_is_the_graders(tmp_path):
    course = copy_course(tmp_path, "grid_single")
    write_files(course, {"parts/grid_single/test_ours.py": FAULTY_TESTS})
    tests = Graded(course / "solution", cwd=course, status=1).tests
    outcomes = [tests[f"V.{number}"]["extra_data"]["outcome"] for number in range(20, 25)]
    assert outcomes == ["passed", *["grader_error"] * 4]


@pytest.mark.slow
def test_no_zip_is_built_with_a_test_of_code_that_students_are_not_given(tmp_path):
    course = copy_course(tmp_path, "grid_single")
    write_files(course, {"parts/grid_single/test_ours.py": TEST_OF_A_PART_THAT_IS_OFF})
    said = searchlab(course, "handout", "--out", "h.zip", status=2)
    assert "a test asks for EightPuzzleState, which the students' files leave out" in said


def give_away(course, name):
    """Take the markers out of one function or class of the reference's state.py."""
    blocks = re.split("(?m)^(?=class |def )", (course / "solution/state.py").read_text())
    [at] = (at for at, block in enumerate(blocks) if re.match(rf"\w+ {name}\(", block))
    blocks[at] = re.sub(r"# (BEGIN|END) SOLUTION", "#", blocks[at])
    return write_files(course, {"solution/state.py": "".join(blocks)})


def unmarked(course):
    return {test.id for test in read_rubric(load_assignment(course)) if not test.points}


@pytest.mark.parametrize(("name", "test"), [("manhattan", "IV.1"), ("WordLadderState", "III.8")])
def test_a_test_of_given_code_earns_nothing(tmp_path, name, test):
    assert unmarked(give_away(copy_course(tmp_path), name)) == {test}


def test_searches_on_a_given_class_earn_points_only_if_they_test_the_students_search(tmp_path):
    course = give_away(copy_course(tmp_path), "SingleGoalGridState")
    with pytest.raises(KitError, match="Part V leaves students nothing to write"):
        unmarked(course)
    edit_settings(course, grading__carry_forward=False)
    assert unmarked(course) == {"V.1", "V.2", "V.3", "V.4", "V.7"}


def test_samples_that_would_be_ignored_are_refused(tmp_path):
    rules = "from autograder.api import Puzzle\nclass Ours(Puzzle):\n    samples = ['102345678']\n"
    course = write_files(copy_course(tmp_path), {"parts/rules.py": rules})
    assert "Ours cannot have `samples`" in searchlab(course, "golden", status=2)


@pytest.mark.slow
def test_a_designed_h_in_a_changed_maze_is_not_called_the_handouts(tmp_path):
    write_files(copy_course(tmp_path), {"parts/rules.py": DESIGNED_MAZE})
    edit_settings(tmp_path, parts__grid_single__problems=["data/mazes/grid_single/small"])
    searchlab(tmp_path, "golden", "--parts", "grid_single")
    said = searchlab(tmp_path, "grade", "solution", "--parts", "grid_single")
    assert "V.3 h is consistent" in said


def test_positions_with_spaces_are_kept_apart_in_a_list():
    assert show_list(["1,1 2,2", "1,2 2,2"]) == "1,1 2,2 | 1,2 2,2"
    assert show_list([(1, 1), (1, 2)]) == "(1, 1) (1, 2)"


@pytest.mark.slow
def test_ladder_states_are_tested_on_a_dictionary_of_longer_words(tmp_path):
    course = copy_course(tmp_path / "course", "best_first")
    words = [f"stai{one}{other}" for one in "bcd" for other in "fgh"]
    files = {"dictionary.txt": "\n".join(words), "ladder_problems.txt": "staibf staidh"}
    write_files(course / "data/word_ladder", files)
    edit_settings(course, parts__best_first__problems=["data/word_ladder/ladder_problems.txt"])
    searchlab(course, "golden", "--parts", "best_first")
    dearer = swap("state.py WordLadderState", "dist_from_start + 1", "dist_from_start + 2")
    assert "III.8" in Graded(submission(tmp_path / "work", dearer), cwd=course).failed


def test_the_methods_that_the_kit_gives_away():
    def given(name):
        return set(given_methods(REFERENCE["state.py"], name))

    assert given("GridState") == set()
    assert given("EightPuzzleState") == {"is_goal", "__eq__", "__hash__"}
    assert "__lt__" not in given("WordLadderState") and len(given("WordLadderState")) == 5


def test_a_method_is_not_given_if_it_rests_on_a_region():
    source = """
class Base:
    def __lt__(self, other):
        # BEGIN SOLUTION(III, X): Compare.
        return True
        # END SOLUTION

class Ours(Base):
    def is_goal(self):
        return self.compute_heuristic() == 0

    def compute_heuristic(self):
        return distance(self.state)

    def get_neighbors(self):
        return [Ours()]

def distance(state):
    # BEGIN SOLUTION(X): Measure.
    return 0
    # END SOLUTION
"""
    assert given_methods(source, "Ours") == ["get_neighbors"]
    assert given_methods(source, "Ours", provided=["III"]) == ["get_neighbors", "__lt__"]


@pytest.mark.parametrize(
    ("points", "weights", "shares"),
    [
        (10, [3, 3, 3, 2], [2.8, 2.7, 2.7, 1.8]),
        (1, [1, 3], [0.25, 0.75]),
        (1, [1, 20], [0.05, 0.95]),
        (0.1, [1, 2], [0.03, 0.07]),
        (33.33, [1, 2], [11.11, 22.22]),
    ],
)
def test_shares_are_round_where_that_changes_little(points, weights, shares):
    assert round_shares(points, weights) == shares
