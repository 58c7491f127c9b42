"""Kept grades and adjustments follow a student from run to run, and Canvas's are never lowered."""

import itertools

import pytest

from autograder.errors import KitError
from autograder.staff.batch.adjustments import Adjustment
from autograder.staff.batch.history import History, SubmissionOutcome
from autograder.staff.batch.ledger import Ledger, read_ledger, write_ledger
from autograder.staff.batch.records import Marks, StudentDetails, Submission
from autograder.staff.batch.roster import Gradebook, seat_class
from tests.support.classroom import write_files

ADA = StudentDetails("Ada Example", "001", "ada@example.edu")
BO = StudentDetails("Bo Sample", "002", "bo@example.edu")
BOOK = 'Student,ID,SIS User ID,SIS Login ID,Search\n"Example, Ada",42,001,ada,{}\n'


class Folder:
    """Runs into one --out folder. Every submission is regraded to 5 of 10."""

    def __init__(self, path):
        self.path = path
        write_ledger(path, Ledger())

    def run(self, *students, in_canvas=None, keep=False, points=0, regrade=5, **work):
        book = None
        if in_canvas is not None:
            write_files(self.path, {"book.csv": BOOK.format(in_canvas)})
            book = Gradebook(self.path / "book.csv", "Search")
        works = [Submission(str(n), (one,), (self.path,), **work) for n, one in enumerate(students)]
        seats = seat_class(works, book)
        own = read_ledger(self.path).seated(seats)
        saved = [Adjustment(seats[0].key, seats[0].student, points)] if points else own.adjustments
        history = History(own, None, keep, {one.key: one for one in saved or []}, 1, 10)
        self.absent = history.absent(seats)
        self.rows = [
            history.settle(seat, SubmissionOutcome("graded", Marks(regrade))) for seat in seats
        ]
        entries = own.entries | {row.seat.key: row.entry for row in self.rows}
        write_ledger(self.path, Ledger(entries, saved))
        return [row.total for row in self.rows]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


FORMS = [
    ADA,
    StudentDetails("Ada Example", "1", "lovelace@example.edu"),
    StudentDetails("Ada Example", "", "new@example.edu"),
    StudentDetails("exampleada", canvas_id="42"),
    StudentDetails("ada_example"),
]


@pytest.mark.parametrize("in_canvas", [None, ""], ids=["no gradebook", "gradebook"])
@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(FORMS, 2)), ids=str)
def test_what_is_kept_follows_a_student_into_any_form(folder, first, second, in_canvas):
    assert folder.run(first, keep=True, earlier=Marks(8), points=1) == [9]
    assert folder.run(second, in_canvas=in_canvas) == folder.run(first) == [9]
    assert len(read_ledger(folder.path).entries) == 1


@pytest.mark.parametrize(
    "later",
    [
        StudentDetails("A. Lovelace", "001", "lovelace@example.edu"),
        StudentDetails("A. Lovelace", "007", "ADA@example.edu"),
        StudentDetails("001"),
        StudentDetails("ada"),
    ],
    ids=str,
)
def test_any_one_id_will_do(folder, later):
    folder.run(ADA, keep=True, earlier=Marks(8))
    assert folder.run(later) == [8]


def test_an_id_that_only_an_earlier_gradebook_gave_is_remembered(folder):
    folder.run(ADA, in_canvas="", keep=True, earlier=Marks(8))
    folder.run(ADA)
    assert folder.run(StudentDetails("team_1", canvas_id="42")) == [8]


@pytest.mark.parametrize("other", [BO, StudentDetails("Ada Example", "999", "other@example.edu")])
def test_another_student_gets_nothing_of_hers(folder, other):
    folder.run(ADA, keep=True, earlier=Marks(8), points=1)
    assert (folder.run(other), folder.absent) == ([5], [ADA])
    assert folder.run(ADA) == [9]


@pytest.mark.parametrize(
    ("before", "after", "totals"),
    [
        # Their emails were the wrong way round, or they had one SID.
        (
            BO,
            [StudentDetails(ADA.name, "001", BO.email), StudentDetails(BO.name, "002", ADA.email)],
            [6, 5],
        ),
        (StudentDetails(BO.name, "001", BO.email), [StudentDetails(BO.name, "001", BO.email)], [5]),
    ],
)
def test_a_mistaken_id_does_not_move_an_adjustment(folder, before, after, totals):
    folder.run(ADA, before, points=1)
    assert folder.run(*after) == totals


@pytest.mark.parametrize("owed", [{"points": 3}, {"keep": True, "earlier": Marks(8)}])
@pytest.mark.parametrize(
    "unknown",
    [
        [StudentDetails("lovelaceaugusta", canvas_id="42")],
        [
            StudentDetails("exampleada", canvas_id="42"),
            StudentDetails("exampleada", canvas_id="43"),
        ],
    ],
)
def test_it_stops_where_it_cannot_tell_until_a_gradebook_does(folder, owed, unknown):
    folder.run(ADA, **owed)
    with pytest.raises(KitError, match=r"Ada Example \(001\) has an earlier grade.*--gradebook"):
        folder.run(*unknown)
    assert folder.run(*unknown, in_canvas="")[0] == 8


def test_a_run_in_between_does_not_hide_an_earlier_grade_from_keep_higher(folder):
    renamed = StudentDetails("lovelaceaugusta", canvas_id="42")
    assert (folder.run(ADA, regrade=8), folder.run(renamed)) == ([8], [5])
    with pytest.raises(KitError, match="cannot tell"):
        folder.run(renamed, keep=True)
    assert folder.run(renamed, keep=True, in_canvas="") == [8]


def test_a_folder_that_was_graded_beside_her_is_not_hers(folder):
    emailed = StudentDetails("emailed")
    folder.run(ADA, emailed, points=1)
    assert (folder.run(emailed), folder.absent) == ([5], [ADA])


def test_a_grade_that_an_old_ledger_had_lost_sight_of_counts_again(folder):
    entries = '{"key":"ada@example.edu","kept":{"total":8}}\n{"key":"canvas:42"}\n'
    write_files(folder.path, {"ledger.jsonl": '{"format":2}\n' + entries})
    assert folder.run(ADA, in_canvas="") == [8]


@pytest.mark.parametrize("regrade", [2, 6, 7, 10])
@pytest.mark.parametrize("entered", [4, 6, 10])
def test_no_import_lowers_a_late_student(folder, entered, regrade):
    """Canvas takes 4 points off whatever is entered."""
    shown = str(entered - 4)
    for options in {"keep": True, "is_late_in_canvas": True}, {}:  # It lasts through later runs.
        (total,) = folder.run(ADA, in_canvas=shown, regrade=regrade, **options)
        assert folder.rows[0].is_held_back or total >= entered
        assert folder.rows[0].is_held_back == (regrade < 10)


@pytest.mark.parametrize(
    ("in_canvas", "options", "is_held_back"),
    [
        ("B+", {"keep": True}, True),
        ("3", {"keep": True}, False),
        ("", {"keep": True, "is_late_in_canvas": True}, False),
        ("3", {"is_late_in_canvas": True}, False),
        # Late on Gradescope. Canvas has the export's score, or else it may have deducted too.
        ("4", {"keep": True, "late_percent": 10, "earlier": Marks(4)}, False),
        ("3", {"keep": True, "late_percent": 10, "earlier": Marks(4)}, True),
    ],
)
def test_only_a_grade_that_cannot_be_compared_is_held_back(
    folder, in_canvas, options, is_held_back
):
    folder.run(ADA, in_canvas=in_canvas, **options)
    assert folder.rows[0].is_held_back == is_held_back
