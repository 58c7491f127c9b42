"""What the grader makes of imports that worked in the student's own folder."""

import pytest

from autograder.assignment import load_assignment
from autograder.grading import find_upload, grade
from tests.support.classroom import ROOT, sources, write_files

FLIP = "def flip(path):\n    return path[::-1]\n"


def graded(folder, line, call, others):
    search = sources("right")["search.py"].decode()
    search = search.replace("import heapq", f"import heapq\n{line}")
    write_files(folder, {"search.py": search.replace("path[::-1]", f"{call}(path)")} | others)
    assignment = load_assignment(ROOT, "bfs")
    return grade(assignment, find_upload(assignment, folder))


@pytest.mark.parametrize(
    ("line", "call", "file", "diagnosis", "words"),
    [
        ("from .state import flip", "flip", "state.py", "relative_import", "a dot in an import"),
        ("from mine import flip", "flip", "mine.py", "helper_file", "your mine.py is ignored"),
        ("from utils import flip", "flip", "utils.py", "not_provided", "which has no flip"),
        ("import utils", "utils.flip", "utils.py", "not_provided", "which has no flip"),
    ],
)
def test_says_why_code_in_another_file_is_not_found(tmp_path, line, call, file, diagnosis, words):
    others = {"state.py": sources("right")["state.py"]} | {file: FLIP}
    first = graded(tmp_path, line, call, others).results[0]
    assert first.diagnosis == diagnosis and words in first.output


def test_a_file_is_imported_as_the_student_spelt_it(tmp_path):
    state = sources("right")["state.py"] + FLIP.encode()
    report = graded(tmp_path, "import State", "State.flip", {"State.py": state})
    assert report.score == report.points > 0
