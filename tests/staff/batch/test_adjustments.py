"""Reading a file of adjustments, and how they combine with grades that are kept."""

import pytest

from autograder.errors import KitError
from autograder.staff.batch.adjustments import Adjustment, read_adjustments
from autograder.staff.batch.history import History, SubmissionOutcome
from autograder.staff.batch.ledger import Ledger
from autograder.staff.batch.records import Marks, StudentDetails, Submission
from autograder.staff.batch.roster import RosterLine, Seat, seat_class
from tests.support.classroom import write_files

ADA = StudentDetails("Ada Example", "00123", "ada@example.edu", "42")
STUDENTS = [
    ADA,
    StudentDetails("Zo\u00eb O\u2019Sample", "00124"),
    StudentDetails("Omar Nobody", "00125"),
    StudentDetails("Omar Nobody", "42000"),
    StudentDetails("made-upines", canvas_id="42000"),
    StudentDetails("0000777"),
]
SEATS = seat_class([Submission(f"work {n}", (one,)) for n, one in enumerate(STUDENTS)], None)
HEADER = "student,points,late_percent,reason\n"


def read(tmp_path, content):
    path = write_files(tmp_path, {"adjust.csv": content}) / "adjust.csv"
    found = read_adjustments(path, SEATS)
    return [(one.student, one.points, one.late_percent, one.reason) for one in found]


@pytest.mark.parametrize(
    ("who", "index"),
    [
        *((who, 0) for who in ("00123", "123", "123.0", "ADA@example.edu", "42")),
        *((who, 0) for who in ("ada  example", '"Example, Ada"')),
        ("Zoe O'Sample", 1),
        ("Ines Made-Up", 4),
        ("777", 5),
        ("\uff14\uff12", 0),
    ],
)
def test_a_student_is_named_in_any_of_the_usual_ways(tmp_path, who, index):
    assert read(tmp_path, f"{HEADER}{who},1\n") == [(STUDENTS[index], 1, None, "")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "table",
    [
        HEADER + "Zo\u00eb O\u2019Sample,-2.5,10,Caf\u00e9\n",
        "HW\r\n\r\nReason;Late percent;Student;Points\r\nCaf\u00e9;10%;124;\u20132,5\r\n;;;\r\n",
        "student\tpoints\tlate_percent\treason\n124\t-3\t\tCaf\u00e9\n00124\t+.5\t10 %\t\n",
    ],
)
def test_reads_the_file_however_it_was_saved(tmp_path, table, encoding):
    assert read(tmp_path, table.encode(encoding)) == [(STUDENTS[1], -2.5, 10, "Caf\u00e9")]


def test_utf_8_is_never_taken_for_another_encoding(tmp_path):
    rows = 'ada@example.edu,\u22125,10,"Used a library, against the rules"\n124,3.5,20,Regrade\n'
    assert [points for _, points, _, _ in read(tmp_path, HEADER + rows)] == [-5, 3.5]


def test_a_reason_may_have_quotes_and_several_lines(tmp_path):
    rows = '42,1,,"Ill, with a\r\n""note"", it says" \r\n124,2,,A 5" disk\r\n'
    reasons = [reason for *_, reason in read(tmp_path, '"Search" grades\r\n' + HEADER + rows)]
    assert reasons == ['Ill, with a "note", it says', 'A 5" disk']


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (HEADER + "Eve,1", 'line 2: nobody in this class has .* "Eve"'),
        (HEADER + ",1", "line 2: names no student"),
        (HEADER + "Omar Nobody,1", r"line 2: .* matches 2 people: Omar Nobody \(00125\)"),
        (HEADER + "42000,1", "matches 2 people"),
        (HEADER + "42,five\nEve,1", '(?s)line 2: points is "five".*line 3: nobody'),
        (HEADER + "42,10%", 'points is "10%"'),
        (HEADER + "42,nan", 'points is "nan"'),
        (HEADER + '42,"1,000"', 'points is "1,000"'),
        (HEADER + "42,,120", "must be from 0 to 100"),
        (HEADER + "42,,,Ill", "neither points nor late_percent"),
        (HEADER + "42,2,5,,Ill", '"Ill" is in no column'),
        (HEADER + "42,1\n123,1", "line 3: repeats an earlier line"),
        (HEADER + "42,,10\n123,,0", "line 3: an earlier line gives .* another late_percent"),
        (
            HEADER + '42,-5,,"A library, sadly\n124,3,,Regrade\n',
            "line 2: a cell begins with a quote",
        ),
        (HEADER + '42,-5,,"A library\n124,3,,"Ill, sadly"\n', "line 2: a cell begins with a quote"),
        (HEADER + '42,-5,,"A library\n124,3,,Regrade"\n', "line 2: a cell begins with a quote"),
        (HEADER + '124,3\n42,-5,,"A library', "line 3: a cell begins with a quote"),
        ('Title\nstudent,points,"reason\n42,1,Ill\n', "line 2: a cell begins with a quote"),
        ("student,points,late\n42,1,0", 'the column "late" is not'),
        ("student,points,Points\n42,1,2", "two columns are named points"),
        ("name,score\n42,1", "is not a file of adjustments"),
        (b"PK\x03\x04\x14\x00\x81\x8d", "must be saved as CSV"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, table, message):
    with pytest.raises(KitError, match=message) as error:
        read(tmp_path, table)
    assert "adjust.csv" in str(error.value)


def settle(marks, ledger, *, in_canvas="", scale=1, status="graded", **adjustment):
    """One run with --keep-higher."""
    seat = Seat("ada", ADA, Submission("work", (ADA,)), RosterLine("", "42", "", "", "", in_canvas))
    adjustments = {"ada": Adjustment("ada", ADA, **adjustment)} if adjustment else {}
    row = History(ledger, None, True, adjustments, scale, 100).settle(
        seat, SubmissionOutcome(status, marks)
    )
    ledger.entries["ada"] = row.entry
    return row.total


@pytest.mark.parametrize(
    ("adjustment", "total"),
    [
        ({"points": 5}, 77),
        ({"points": -100}, 0),
        ({"late_percent": 0}, 80),
        ({"late_percent": 50, "points": 1}, 41),
    ],
)
def test_an_adjustment_counts_once_and_can_be_taken_back(adjustment, total):
    late, ledger = Marks(72, (("I.1", 80),)), Ledger()
    assert settle(late, ledger) == 72
    assert settle(late, ledger, **adjustment) == total
    assert settle(late, ledger, in_canvas=str(total), **adjustment) == total
    assert settle(late, ledger, in_canvas=str(total * 2), scale=2, **adjustment) == total
    assert settle(late, ledger) == 72


def test_points_make_a_grade_for_work_that_never_came_but_not_for_work_that_was_not_graded():
    assert settle(None, Ledger(), status="no submission", points=50) == 50
    assert settle(None, Ledger(), status="not graded", points=5) is None


def test_a_gradebooks_grade_out_of_another_total_is_not_kept_for_good():
    ledger = Ledger()
    assert settle(Marks(8), ledger, in_canvas="87.5", scale=None) == 87.5
    assert settle(Marks(8), ledger, in_canvas="87.5", scale=10) == 8.75
