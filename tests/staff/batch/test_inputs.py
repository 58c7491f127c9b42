"""Reading a class in each of its forms, and matching it to a gradebook."""

import shutil
import tarfile
from pathlib import Path

import pytest

from autograder.errors import KitError
from autograder.settings import LatePenalty, Limits, Settings
from autograder.staff.batch.reader import read_class
from autograder.staff.batch.records import Marks, StudentDetails, Submission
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
TEN_A_DAY = Settings(2, "Search", "1", {}, late_penalty=LatePenalty(10, timezone="Europe/London"))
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
        (write_folders, "a folder of submissions", StudentDetails("0000001")),
        (
            write_export,
            "a Gradescope export",
            StudentDetails("Ada Example", "0000001", "student1@example.edu"),
        ),
        (write_canvas, "a Canvas download", StudentDetails("exampleada", canvas_id="50001")),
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
        StudentDetails("Ada Example", "00123", "ada@example.edu"),
        StudentDetails("Zo\u00eb Nobody", "", "zoe@example.edu"),
    )
    assert group.earlier == Marks(7.2, (("3.10", 8), ("Style", 0)), late_percent=10)
    assert (group.late_percent, group.submitted.hour, group.better_attempt) == (10, 17, None)
    assert (lost.students, lost.earlier) == ((StudentDetails("No"),), None)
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
    assert (missing.students, missing.paths) == ((StudentDetails("Ines Nobody", "003"),), ())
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
    assert {work.label for work in submissions if work.is_late_in_canvas} == {
        "exampleada_42",
        "anon_Xy12z",
    }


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


def test_an_open_quote_does_not_take_a_student_out_of_the_gradebook(tmp_path):
    with pytest.raises(KitError, match=r"book\.csv: line 3: a cell begins with a quote"):
        gradebook_of(tmp_path, GRADEBOOK.replace('Ada",1', "Ada,1"))


def test_another_spreadsheet_is_not_taken_for_a_gradebook(tmp_path):
    with pytest.raises(
        KitError, match=r"book\.csv: is not a Canvas gradebook.*Student or LastName; ID"
    ):
        gradebook_of(tmp_path, "Name,SID\nAda,1\n")


@pytest.mark.parametrize(
    ("student", "canvas_id"),
    [
        (StudentDetails("exampleada", canvas_id="2"), "2"),
        (StudentDetails("Ada Example", sid="123"), "1"),
        (StudentDetails("A. Example", email="ADA2@example.edu"), "2"),
        (StudentDetails("Z", email="zoe@example.edu"), "3"),
        (StudentDetails("zoe_nobody"), "3"),
        (StudentDetails("00124"), "2"),
        (StudentDetails("zoe_2030_03_04"), "3"),
        (StudentDetails("Ada Example"), None),  # Either of two.
        (StudentDetails("Zo\u00eb Nobody", sid="999"), None),  # A namesake.
        (StudentDetails("nobodyzoe", canvas_id="77"), None),
        (
            StudentDetails("nobodyzoe", canvas_id="1"),
            None,
        ),  # The name is one's, and the id another's.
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
    twice = [Submission(label, (StudentDetails("Ada", pupils[0].sid),), ()) for label in "ab"]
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


def owners(classwork):
    return {
        (work.students[0].name, work.students[0].canvas_id, "guess" in work.doubt)
        for work in classwork.submissions
    }


@pytest.mark.parametrize(
    "dates",
    [
        ["2030_03_04"] * 3,
        ["2030_11_12", "2031_11_13", "2032_1_2"],
        ["12_11_2030", "13_11_2030", "14_11_2030"],
        ["20301112_1530_hw", "20301113_1530_hw", "20301114_1531_hw"],
        ["440_1_final"] * 3,
        ["123_2030_11_12", "124_2030_11_12", "125_2030_11_13"],
    ],
)
def test_numbers_in_the_names_of_zips_do_not_make_them_one_canvas_student(tmp_path, read, dates):
    names = [f"{name}_{date}" for name, date in zip(("ada", "ines", "omar"), dates, strict=True)]
    classwork = read(write_files(tmp_path / "class", {f"{name}.zip": "" for name in names}))
    assert classwork.form == "a folder of submissions"
    assert owners(classwork) == {(name, "", False) for name in names}


@pytest.mark.parametrize(
    ("names", "in_gradebook", "expected"),
    [
        (["team_7_42_9001_hw.zip"], "", {("team_7", "42", True)}),
        (["team_17_42_9001_hw.zip"], "42", {("team_17", "42", False)}),
        (["team_17_LATE_42_9001_hw.zip"], "", {("team_17", "42", False)}),
        (["t_17_42_9001_search.py", "t_17_42_9002_state.py"], "", {("t_17", "42", False)}),
        (["ada_42_9001_1234567_hw.zip"], "", {("ada", "42", True)}),
        (["ada_42_9001_1_search.py"], "42", {("ada", "42", False)}),
        (["ada_42_9001_1_search.py", "ada_42_9002_state.py"], "", {("ada", "42", False)}),
        (["ada_42_9001_2030_03_04.zip"], "", {("ada", "42", False)}),
        (["ada_42_20301112_hw.zip"], "", {("ada", "42", False)}),
        (["ada_20301112_123456789_hw.zip"], "", {("ada", "20301112", False)}),
        (
            ["ada_42_9001_440_hw.zip", "omar_43_9002_440_hw.zip"],
            "",
            {("ada", "42", False), ("omar", "43", False)},
        ),
        (
            ["team_17_442_9001_hw.zip", "team_18_443_9002_hw.zip"],
            "",
            {("team_17", "442", True), ("team_18", "443", True)},
        ),
    ],
)
def test_digits_in_a_canvas_name_go_to_the_right_id_or_are_called_a_guess(
    tmp_path, read, names, in_gradebook, expected
):
    gradebook = gradebook_of(tmp_path, f"Student,ID\nSomeone,{in_gradebook or 5}\n")
    folder = write_files(tmp_path / "class", dict.fromkeys(names, ""))
    assert owners(read(folder, gradebook=gradebook if in_gradebook else None)) == expected


@pytest.mark.parametrize("pack", [lambda folder: folder, zip_folder], ids=["folder", "zip"])
def test_every_file_is_accounted_for(tmp_path, read, pack):
    uses = {
        "all/ada_42_9001_search.py": "replaced by ada_42_9002_search-1.py",
        "all/ada_42_9002_search-1.py": "read",
        "all/omar_43_9003_hw.zip": "read",
        "all/emailed.zip": "read",
        "all/ines.rar": "left out: not a submission",
        "all/.DS_Store": "left out: hidden, or made by a program",
        "zoe.py": "left out: not a submission",
    }
    classwork = read(pack(write_files(tmp_path / "class", dict.fromkeys(uses, ""))))
    assert {name: use for name, _, use in classwork.files} == uses
    assert classwork.warnings == ["Not a submission, and left out: all/ines.rar; zoe.py."]
    assert [work.label for work in classwork.submissions if work.doubt] == ["emailed.zip"]


def test_reads_a_gradebook_with_split_names(tmp_path):
    split = GRADEBOOK.replace("Student,ID", "LastName,FirstName,ID").replace("ble,", "ble,,")
    gradebook = gradebook_of(tmp_path, split.replace('"', ""))
    assert (gradebook.members, gradebook.points) == (gradebook_of(tmp_path).members, 100)


def export_of(tmp_path, table):
    files = {"submission_metadata.csv": table, "submission_7/a": "", "submission_8/a": ""}
    return write_files(tmp_path / "export", files)


def test_a_score_is_read_in_wide_digits_and_refused_if_it_is_no_number(tmp_path, read):
    table = "Name,Submission ID,Total Score\nAda,7,"
    assert read(export_of(tmp_path, f"{table}\uff18\uff0e5")).submissions[0].earlier == Marks(8.5)
    with pytest.raises(KitError, match='line 2: the score "#REF!" is not a number'):
        read(export_of(tmp_path, f"{table}#REF!"))


def test_student_id_is_the_sid(tmp_path, read):
    table = "First Name,Last Name,Student ID,Submission ID\nAda,Example,0001,7\n"
    assert read(export_of(tmp_path, table)).submissions[0].students[0].sid == "0001"


@pytest.mark.parametrize(
    ("time", "late_by", "percent"),
    [
        ("", "00:00:00", 0),
        ("2025-11-01 20:00:59 -0700", "00:00:59", 0),
        ("2025-11-02 15:00:00 -0800", "20:00:00", 10),
        ("2025-10-26 12:30:00 -0700", "24:30:00", 10),  # London's clocks have gone back.
        ("2025-11-02 19:30:00 -0800", "24:30:00", 20),  # Only Gradescope's have.
        ("", "24:30:00", 20),
        ("", "49:00", 30),
    ],
)
def test_a_spreadsheets_lateness_gives_the_penalty(tmp_path, read, time, late_by, percent):
    table = (
        "Name,Submission ID,Submission Time,Lateness (H:M:S)\n"
        f"Ada,7,{time},{late_by}\nOmar,8,2025-11-01 19:00:00 -0700,00:00:00\n"
    )
    export = export_of(tmp_path, table)
    assert [work.late_percent for work in read(export, TEN_A_DAY).submissions] == [percent, 0]
    assert read(export).submissions[0].late_percent == 0


def test_days_late_are_read_also_without_a_penalty(tmp_path, read):
    table = "Name,Submission ID,Lateness (H:M:S)\nAda,7,25:00:00\nBo,8,0:00\nCy,9,\n"
    works = read(export_of(tmp_path, table)).submissions
    assert [(work.days_late, work.doubt) for work in works] == [(2, ""), (0, ""), (None, "")]


def test_lateness_that_is_unknown_or_unreadable_is_never_passed_over(tmp_path, read):
    table = "Name,Submission ID,Lateness (H:M:S)\nAda,7,"
    assert "if it was late" in read(export_of(tmp_path, table), TEN_A_DAY).submissions[0].doubt
    with pytest.raises(KitError, match=r'line 2: the lateness "0\.83" is not H:M:S'):
        read(export_of(tmp_path, f"{table}0.83"), TEN_A_DAY)
    folders = write_folders(make_class(2), tmp_path / "class")
    assert "nobody has a late penalty" in read(folders, TEN_A_DAY).warnings[0]
