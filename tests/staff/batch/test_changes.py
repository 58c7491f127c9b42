"""Each change of a final total is told with its real reason, and stays listed."""

import pytest

from autograder.staff.batch.adjustments import Adjustment
from autograder.staff.batch.changes import Grade, explain
from autograder.staff.batch.history import History, SubmissionOutcome
from autograder.staff.batch.ledger import Ledger, read_ledger, write_ledger
from autograder.staff.batch.records import Marks, StudentDetails, Submission
from autograder.staff.batch.roster import Seat
from tests.support.classroom import write_files

ADA = StudentDetails("Ada")


def marks(*scores, late_percent=0, **details):
    """Of the tests I.1, I.2 and so on. None leaves one out."""
    tests = tuple((f"I.{n}", score) for n, score in enumerate(scores, 1) if score is not None)
    total = sum(score for _, score in tests) * (100 - late_percent) / 100
    return Marks(total, tests, late_percent, **details)


def grade(marks, **change):
    adjustment = Adjustment("ada", ADA, **change) if change else None
    return Grade(adjustment.apply(marks) if adjustment else marks.total, marks, adjustment)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (marks(4, 4, 0), marks(6, 6, None), "I.3 was voided, which they had failed: +4."),
        (marks(4, 0, 4), marks(6, 0, None), "I.3 was voided, which they had passed: -2."),
        (
            marks(4, 4, 1, partial=("I.3",)),
            marks(6, 6, None),
            "I.3 was voided, which they had failed: +3.",
        ),
        (marks(6, 0, None), marks(4, 0, 4), "I.3 now counts: +2."),
        (marks(4, 0), marks(4, 4, awarded=("I.2",)), "They were awarded I.2: +4."),
        (marks(4, 4, awarded=("I.2",)), marks(4, 0), "The award was taken back for I.2: -4."),
        (marks(4, 0), marks(0, 6), "They now pass I.2: +6. They now fail I.1: -4."),
        (marks(4, 0), marks(7, 0), "The tests of Part I have other points now: +3."),
        (marks(4, 0, work="a"), marks(4, 4, work="b"), "A new submission was graded: +4."),
        (marks(4, 0, late_percent=50), marks(4, 4, late_percent=50), "They now pass I.2: +2."),
        (marks(8), marks(8, late_percent=25), "The late penalty went from 0% to 25%: -2."),
        (Marks(9, (("I.1", 4),)), marks(4), "The earlier total had points that no test gave"),
        (Marks(3), marks(4), "Regraded with I.3 voided (the earlier grade has no test scores"),
    ],
)
def test_a_regrade_is_explained(old, new, why):
    assert " ".join(explain(grade(old), grade(new), voided=["I.3"])).startswith(why)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ({}, {"points": 60, "reason": "Ill"}, ["Adjusted by the staff (Ill): +60."]),
        ({"points": 2}, {}, ["An adjustment was taken back: -2."]),
        ({"points": 2}, {"points": 3}, ["The adjustment went from +2 to +3: +1."]),
        ({}, {"late_percent": 0}, ["An extension changed the late penalty from 50% to 0%: +4."]),
        ({}, {"points": -9}, ["Adjusted by the staff: -9.", "A total is never below 0: +5."]),
    ],
)
def test_an_adjustment_is_explained(old, new, why):
    late = marks(8, late_percent=50)
    assert list(explain(grade(late, **old), grade(late, **new))) == why


def run(folder, regrade, keep=False, **change):
    ledger, seat = read_ledger(folder), Seat("ada", ADA, Submission("work", (ADA,)))
    adjustments = {"ada": Adjustment("ada", ADA, **change)} if change else {}
    outcome = SubmissionOutcome("graded" if regrade else "not graded", regrade)
    row = History(ledger, None, keep, adjustments, 1, 12, ("I.3",)).settle(seat, outcome)
    write_ledger(folder, Ledger({"ada": row.entry}))
    return row


def test_a_change_stays_listed_and_every_total_is_remembered(tmp_path):
    write_ledger(tmp_path, Ledger())
    assert run(tmp_path, marks(4, 4, 0)).before is None
    for is_news in True, False, False:
        row = run(tmp_path, marks(6, 6, None), points=-1)
        assert (row.before.total, row.change, len(row.why), row.is_news) == (8, 3, 2, is_news)
    assert run(tmp_path, None).why == ()
    row = run(tmp_path, marks(6, 6, None))
    assert row.why == ("An adjustment was taken back: +1.",)
    assert [one.total for one in row.entry.history] == [8, 11, 12]


def test_a_kept_grade_says_what_the_regrade_would_give(tmp_path):
    write_ledger(tmp_path, Ledger())
    run(tmp_path, marks(4, 0, 4))
    row = run(tmp_path, marks(6, 0, None), keep=True)
    why = "Keeps 8. The regrade would give 6. I.3 was voided, which they had passed: -2."
    assert (row.change, row.why) == (0, (why,))


def test_a_ledger_of_format_2_gives_its_final_total_and_late_penalty(tmp_path):
    adjustment = '{"key":"ada","student":{"name":"Ada"},"points":2}'
    entry = '{"key":"ada","grade":{"total":6.6,"tests":[["I.1",7.33]]}}'
    write_files(tmp_path, {"ledger.jsonl": f'{{"format":2,"adjustments":[{adjustment}]}}\n{entry}'})
    row = run(tmp_path, Marks(6.6, (("I.1", 7.33),), 10), points=2, late_percent=0)
    assert row.before.total == 8.6
    assert row.why == ("An extension changed the late penalty from 10% to 0%: +0.73.",)
