"""Each site's download gives one submission for each student, with their latest files."""

import pytest

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.staff.batch.grading import find_work
from autograder.staff.batch.reader import read_class
from autograder.staff.batch.roster import Gradebook, seat_class
from tests.support.classroom import ROOT, write_files, zip_folder

ASSIGNMENT = load_assignment(ROOT, "bfs")
UUID = "0b9d4c52-7e1a-4f63-8a20-5c3e9f71d6b4"
# In each entry, FILE stands for both of the student's files. Its text says whose it is.
DOWNLOADS = {
    "Canvas, a ninth upload": {
        "exampleada_42_{id}_FILE-7.py": "old",
        f"exampleada_42_{{id}}_FILE-{UUID}.py": "exampleada 42",
        "samplebo_43_{id}_FILE-7.py": "samplebo 43",
    },
    "Canvas, a quiz": {
        "example_ada42_question_678_{id}_FILE.py": "example_ada 42",
        "sample_bo43_question_678_{id}_FILE.py": "old",
        "sample_bo43_question_678_{id}_FILE-1.py": "sample_bo 43",
    },
    "Blackboard, with numbers": {
        "mp_1_20301234_attempt_2030-03-04-09-15-00_FILE.py": "20301234",
        "mp_1_20305678_attempt_2030-03-04-10-15-00_FILE.py": "old",
        "mp_1_20305678_attempt_2030-03-05-08-00-00_FILE.py": "20305678",
        "mp_1_20305678_attempt_2030-03-05-08-00-00.txt": "old",
    },
    "Blackboard, with logins that end alike": {
        "Search lab_ada_example_attempt_2030-03-04-09-15-00_FILE.py": "ada_example",
        "Search lab_bo_example_attempt_2030-03-04-09-15-00_FILE.py": "bo_example",
    },
    "Moodle, one student": {
        "Ada Example_501_assignsubmission_file_/FILE.py": "Ada Example",
        "Ada Example_501_assignsubmission_onlinetext_/onlinetext.html": "old",
    },
    "Moodle, namesakes and no folders": {
        "Ada Example_501_assignsubmission_file_FILE.py": "Ada Example",
        "Ada Example_502_assignsubmission_file/hw/FILE.py": "Ada Example",
    },
    "Brightspace, folders": {
        "71-805 - Ada Example - Mar 4, 2030 905 AM/FILE.py": "old",
        "71-805 - Ada Example - Mar 4, 2030 1205 PM/FILE.py": "old",
        "71-805 - Ada Example - Mar 4, 2030 105 PM/FILE.py": "Ada Example",
        "72-805 - Bo Made-Up - Mar 31, 2030 1159 PM/FILE.py": "old",
        "72-805 - Bo Made-Up - Apr 1, 2030 1201 AM/FILE.py": "Bo Made-Up",
    },
    "Brightspace, no folders": {
        "71-805 - Ada Example - 9 March, 2030 2130 - FILE.py": "old",
        "71-805 - Ada Example - 10 March, 2030 0905 - FILE.py": "Ada Example",
    },
}


def read(tmp_path, files, gradebook=None):
    packed = zip_folder(write_files(tmp_path / "class", files))
    return read_class(packed, tmp_path / "scratch", ASSIGNMENT.settings, gradebook)


@pytest.mark.parametrize("wrapper", ["", "downloads/"])
@pytest.mark.parametrize("case", DOWNLOADS)
def test_each_student_has_one_submission_with_their_latest_files(tmp_path, case, wrapper):
    files = {}
    for entry, whose in DOWNLOADS[case].items():
        for stem in "search", "state":
            name = entry.format(id=9000 + len(files)).replace("FILE", stem)
            files[wrapper + name] = f"# {whose}"
    classwork = read(tmp_path, files)
    assert (classwork.form, classwork.warnings) == (f"a {case.partition(',')[0]} download", [])
    owners = []
    for seat in seat_class(classwork.submissions, None):
        owners.append(f"{seat.student.name} {seat.student.canvas_id}".strip())
        sources = find_work(ASSIGNMENT, seat.submission).sources
        assert sources == dict.fromkeys(["search.py", "state.py"], f"# {owners[-1]}".encode())
    assert owners == [whose for whose in DOWNLOADS[case].values() if whose != "old"]


@pytest.mark.parametrize(
    "names",
    [
        ["hw_1_20301234_ada", "hw_1_20305678_bo"],
        ["hw_1_20301234_code", "hw_1_20305678_code"],
        ["cs_440_1_ada", "cs_440_1_bo"],
        ["section_1_123_ada", "section_1_124_bo", "section_2_125_ines"],
        ["ada_1234_1_hw", "bo_1235_1_hw"],
        ["Ada Example_12_345_hw", "MP_13_346_bo"],
    ],
)
def test_names_that_merely_hold_numbers_are_not_canvass(tmp_path, names):
    classwork = read(tmp_path, {f"{name}.zip": "" for name in names})
    assert classwork.form == "a folder of submissions"
    assert [work.students[0].name for work in classwork.submissions] == names


def test_loose_files_of_several_students_never_become_one_students(tmp_path):
    with pytest.raises(KitError, match="is not a class"):
        read(tmp_path, {"hw_1_20301234_search.py": "", "hw_1_20305678_search.py": ""})


def test_one_student_in_a_canvas_class_may_hand_in_two_zips(tmp_path):
    names = ["ada_42_1001_a", "ada_42_1002_b", "bo_43_1003_a", "cy_44_1004_a", "di_45_1005_a"]
    classwork = read(tmp_path, {f"{name}.zip": "" for name in names})
    assert [len(work.paths) for work in classwork.submissions] == [2, 1, 1, 1]


def test_a_guess_between_two_students_is_not_imported(tmp_path):
    write_files(tmp_path, {"book.csv": "Student,ID\nAda,17\nBo,42\n"})
    gradebook = Gradebook(tmp_path / "book.csv", "Search")
    classwork = read(tmp_path, {"team_17_42_9001_hw.zip": ""}, gradebook)
    (seat,) = [seat for seat in seat_class(classwork.submissions, gradebook) if seat.unmatched]
    assert (seat.member, seat.submission.is_guess) == (None, True)
