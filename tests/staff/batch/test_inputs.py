"""Reading a class in each of its forms, and matching it to a gradebook."""

import shutil
import tarfile
from pathlib import Path

import pytest

from autograder.errors import KitError
from autograder.settings import LatePenalty, Limits, Settings
from autograder.staff.batch.reader import read_class
from autograder.staff.batch.records import Marks, Student, Submission
from autograder.staff.batch.roster import Gradebook, seat_class
from autograder.uploads.finder import find_files
from tests.support.classroom import (
    make_class,
    write_canvas,
    write_export,
    write_files,
    write_folders,
    write_gradebook,
    zip_folder,
    zipped,
)

SETTINGS = Settings(2, "Search", "1", {})
TEN_A_DAY = Settings(2, "Search", "1", {}, late_penalty=LatePenalty(percent_per_day=10))
METADATA = """\
---
submission_1:
  :submitters:
  - &1
    :name: Ada Example
    :sid: 00123
    :email: ada@example.edu
  - :name: !binary |-
      Wm/DqyBOb2JvZHk=
    :sid:
    :email: zoe@example.edu
  :created_at: 2030-03-04 17:15:00.123456000 Z
  :score: 7.2
  :results:
    score: 7.2
    output: |
      ...
    extra_data: {late_penalty_percent: 10}
    tests:
    - {number: '3.10', score: 8.0}
    - {number: , name: Style, score: }
  :history:
  - :submitters: [*1]
    :score: 99.0
...
submission_2:
  :submitters:
  - :name: No
  :score:
  :results:
"""


@pytest.fixture
def read(tmp_path):
    scratch = write_files(tmp_path / "scratch", {})
    return lambda path, settings=SETTINGS, gradebook=None: read_class(
        path, scratch, settings, gradebook
    )


@pytest.mark.parametrize("pack", [lambda folder: folder, zip_folder], ids=["folder", "zip"])
@pytest.mark.parametrize("wrapper", ["", "downloads"])
@pytest.mark.parametrize(
    ("write", "form", "first"),
    [
        (write_folders, "a folder of submissions", Student("0000001")),
        (
            write_export,
            "a Gradescope export",
            Student("Ada Example", "0000001", "student1@example.edu"),
        ),
        (write_canvas, "a Canvas download", Student("exampleada", canvas_id="50001")),
    ],
)
def test_tells_the_forms_apart(tmp_path, read, write, form, first, wrapper, pack):
    write(make_class(8), tmp_path / "class" / wrapper)
    write_files(tmp_path / "class", {"__MACOSX/._x": b"", ".DS_Store": b""})
    classwork = read(pack(tmp_path / "class"))
    assert (classwork.form, len(classwork.submissions), classwork.warnings) == (form, 8, [])
    assert classwork.submissions[0].students == (first,)


def test_a_class_of_one_is_not_taken_for_a_wrapper(tmp_path, read):
    write_files(tmp_path / "class", {"ada/hw1/search.py": "", "notes.txt": ""})
    classwork = read(tmp_path / "class")
    assert [submission.label for submission in classwork.submissions] == ["ada"]
    assert classwork.warnings == ["Not a submission, and left out: notes.txt."]


@pytest.mark.parametrize("files", [{}, {"search.py": "", "data/maze": ""}])
def test_what_is_not_a_class_is_an_error(tmp_path, read, files):
    with pytest.raises(KitError, match=r"work\.zip: is not a class.*searchlab grade"):
        read(zip_folder(write_files(tmp_path / "work", files)))


def test_reads_an_export_as_ruby_writes_it(tmp_path, read):
    files = {"submission_metadata.yml": METADATA, "submission_1/a": "", "submission_3/a": ""}
    group, lost, unlisted = read(write_files(tmp_path / "export", files)).submissions
    assert group.students == (
        Student("Ada Example", "00123", "ada@example.edu"),
        Student("Zo\u00eb Nobody", "", "zoe@example.edu"),
    )
    assert (group.earlier, group.late_percent) == (Marks(7.2, (("3.10", 8), ("Style", 0))), 10)
    assert (lost.students, lost.earlier) == ((Student("No"),), None)
    assert lost.fault == "Its folder is not in the export."
    assert unlisted.doubt == "submission_metadata.yml does not say whose this is."


def test_broken_metadata_is_named_with_its_line(tmp_path, read):
    files = {"submission_metadata.yml": METADATA.replace("10}", "10"), "submission_1/a": ""}
    with pytest.raises(KitError, match=r"metadata\.yml: is not valid YAML: .* line 18"):
        read(write_files(tmp_path / "export", files))


def test_reads_an_export_whose_metadata_is_a_spreadsheet(tmp_path, read):
    table = (
        "First Name,Last Name,SID,Email,Total Score,Status,Submission ID\n"
        "Ada,Example,001,,8.5,Graded,7\nOmar,Nobody,002,,8.5,Graded,7\nInes,Nobody,003,,,Missing,\n"
        "Total,,,,17,,\n"
    )
    files = {"submission_metadata.csv": table, "submission_7/a": ""}
    missing, group = read(write_files(tmp_path / "export", files)).submissions
    assert (missing.students, missing.paths) == ((Student("Ines Nobody", "003"),), ())
    assert ([student.sid for student in group.students], group.earlier.total) == (
        ["001", "002"],
        8.5,
    )


def test_reads_canvas_names_and_takes_the_latest_resubmission(tmp_path, read):
    current = {
        "exampleada_42": ["exampleada_42_9002_state.py", "exampleada_LATE_42_9100_search-1.py"],
        "exampleada_43": ["exampleada_43_9003_2030_hw.zip"],
        "team_1_44": ["team_1_44_9004_search.py"],
        "m\u00fcller_zo\u00eb_45": ["m\u00fcller_zo\u00eb_45_text.html"],
        "anon_Xy12z": ["LATE_anon_Xy12z_9005_search.py"],
    }
    names = [name for files in current.values() for name in files]
    folder = write_files(tmp_path / "canvas", dict.fromkeys(names, ""))
    write_files(folder, {"exampleada_42_9001_search.py": ""})
    submissions = read(folder).submissions
    assert {work.label: [path.name for path in work.paths] for work in submissions} == current
    assert {work.label for work in submissions if work.note} == {"exampleada_42", "anon_Xy12z"}


def test_one_students_hostile_files_do_not_spoil_the_zip_of_the_class(tmp_path, read):
    files = {
        "ada/search.py": "fine",
        "ada/video.mp4": bytes(3_000_000),
        "ada/../../outside.py": "",
        f"omar/{'x' * 300}/search.py": "",
        "ines/.DS_Store": "",
    }
    classwork = read(write_files(tmp_path, {"class.zip": zipped(files)}) / "class.zip")
    assert {work.label: bool(work.fault) for work in classwork.submissions} == {
        "ada": False,
        "ines": False,
        "omar": True,
    }
    assert "ada/../../outside.py leads outside the zip" in classwork.warnings[0]
    assert not (tmp_path / "outside.py").exists()
    assert (tmp_path / "scratch/ada/video.mp4").stat().st_size == 0


GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Search (123),Search quiz (124)
    Points Possible,,,,,100,5
"Example, Ada",1,00123,ada,A,87.5,
"Example, Ada",2,00124,ada2@example.edu,A,EX,
"Nobody, Zo\u00eb",3,00125,zoe,A,,
"Student, Test",4,,f00,A,,
"""


def gradebook_of(tmp_path, content=GRADEBOOK, title="Search"):
    return Gradebook(write_files(tmp_path, {"book.csv": content}) / "book.csv", title)


@pytest.mark.parametrize(
    "saved",
    [
        GRADEBOOK.replace("\n", "\r\n").encode("utf-8-sig"),
        GRADEBOOK.replace(",", ";").replace("; ", ", ").encode("cp1252"),
        GRADEBOOK.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
        GRADEBOOK.replace(",1,", ",1.0,"),
        "Grades, spring\n\n" + GRADEBOOK + ",,,,,,\n",
    ],
)
def test_reads_a_gradebook_however_it_was_saved(tmp_path, saved):
    clean, gradebook = gradebook_of(tmp_path), gradebook_of(tmp_path, saved)
    assert [member.sid for member in clean.members] == ["00123", "00124", "00125"]
    assert (gradebook.members, gradebook.column) == (clean.members, "Search (123)")


def test_another_spreadsheet_is_not_taken_for_a_gradebook(tmp_path):
    with pytest.raises(
        KitError, match=r"book\.csv: is not a Canvas gradebook.*Student or LastName; ID"
    ):
        gradebook_of(tmp_path, "Name,SID\nAda,1\n")


@pytest.mark.parametrize(
    ("student", "canvas_id"),
    [
        (Student("exampleada", canvas_id="2"), "2"),
        (Student("Ada Example", sid="123"), "1"),
        (Student("A. Example", email="ADA2@example.edu"), "2"),
        (Student("Z", email="zoe@example.edu"), "3"),
        (Student("zoe_nobody"), "3"),
        (Student("00124"), "2"),
        (Student("Ada Example"), None),  # Either of two.
        (Student("Zo\u00eb Nobody", sid="999"), None),  # A namesake.
        (Student("nobodyzoe", canvas_id="77"), None),
    ],
)
def test_matches_a_student_only_when_sure(tmp_path, student, canvas_id):
    seats = seat_class([Submission("work", (student,), ())], gradebook_of(tmp_path))
    (seat,) = [seat for seat in seats if seat.submission.label]
    assert (seat.member and seat.member.canvas_id) == canvas_id
    assert bool(seat.unmatched) == (canvas_id is None)


def test_two_submissions_that_match_one_student_are_both_set_aside(tmp_path):
    pupils = make_class(2)
    gradebook = Gradebook(write_gradebook(pupils, tmp_path / "book.csv"), "Search")
    twice = [Submission(label, (Student("Ada", pupils[0].sid),), ()) for label in "ab"]
    first, second, absent = seat_class(twice, gradebook)
    assert first.key != second.key
    assert first.unmatched == second.unmatched == "One of 2 submissions that match Example, Ada."
    assert (absent.student.sid, absent.submission.paths) == (pupils[1].sid, ())


def test_a_student_may_hand_in_a_tar_file(tmp_path):
    work = tmp_path / "search.py"
    work.write_text("def search(): ...\n")
    (tmp_path / "class").mkdir()
    for name in "ada.tar.gz", "omar.tgz":
        with tarfile.open(tmp_path / "class" / name, "w:gz") as archive:
            archive.add(work, work.name)
    packed = shutil.make_archive(tmp_path / "class", "zip", tmp_path / "class")
    submissions = read_class(Path(packed), tmp_path / "scratch", SETTINGS).submissions
    assert [submission.students[0].name for submission in submissions] == ["ada", "omar"]
    upload = find_files(submissions[0].paths[0], {"search.py": b""}, Limits())
    assert upload.sources == {"search.py": work.read_bytes()}
