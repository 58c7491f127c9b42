"""What batch makes of reports: which it trusts, and what it shows to whom."""

from dataclasses import replace

import pytest

from autograder.assignment import load_assignment
from autograder.results import GradedResult, Report
from autograder.staff.batch import grading
from autograder.staff.batch.doubts import Kind, doubts_in, file_doubt
from autograder.staff.batch.history import History
from autograder.staff.batch.ledger import Ledger
from autograder.staff.batch.outputs import feedback_text
from autograder.staff.batch.records import StudentDetails, Submission
from autograder.staff.batch.roster import Seat
from autograder.uploads.finder import Upload
from autograder.uploads.misplaced import work_elsewhere
from tests.support.classroom import ROOT, sources, write_files

WORK = Submission("work", (StudentDetails("Ada"),))
UPLOAD = Upload({}, {}, {})


def result(number, status, hidden=False, **more):
    return GradedResult(f"II.{number}", "bfs", "Title", 1, hidden, status, **more)


def report(*results, **more):
    return Report("Search", "1", {"bfs": "Part II: BFS"}, results, **more)


def outcome_of(verdict):
    return grading.Tally(["bfs"], frozenset()).outcome(WORK, UPLOAD, verdict)


def scoring(points, stop=None):
    statuses = ["passed"] * points + ["failed" if stop else "not_run"] * (3 - points)
    return report(*map(result, range(3), statuses), stops=(stop,) if stop else ())


@pytest.mark.parametrize(
    ("tries", "published", "is_cached"),
    [
        ([scoring(3, "deadline")], 3, True),
        ([scoring(1), scoring(3)], 3, True),
        ([scoring(0, "crash"), scoring(3)], 3, True),
        ([scoring(2, "deadline"), scoring(1, "deadline")], 2, False),
        ([scoring(1, "stalled"), scoring(1, "stalled")], 1, True),
    ],
)
def test_a_run_that_was_cut_short_counts_only_after_a_second_try(
    tmp_path, monkeypatch, tries, published, is_cached
):
    left, delivered = list(tries), []

    def grade_many(assignment, uploads, jobs):
        yield from ((key, left.pop(0)) for key, _ in uploads)

    monkeypatch.setattr(grading, "grade_many", grade_many)
    work = replace(WORK, paths=(write_files(tmp_path / "work", sources("right")),))
    arguments = load_assignment(ROOT, "bfs"), [work, work], tmp_path / "cache", 2
    assert grading.grade_all(*arguments, lambda *each: delivered.append(each[2].score)) == 1
    assert (delivered, left) == ([published] * 2, [])
    assert any(tmp_path.glob("cache/*")) == is_cached


def test_a_person_is_told_of_code_that_ran_out_of_time():
    (doubt,) = outcome_of(scoring(1)).doubts
    assert doubt.text.startswith("It ran out of time in two tries. It lost points in II.1 (Title)")


def test_code_that_made_no_progress_is_listed_once_with_the_test_that_stopped_it():
    stalled = result(2, "failed", hidden=True, fault="stalled")
    (doubt,) = outcome_of(report(result(1, "passed"), stalled, stops=("stalled",))).doubts
    assert (doubt.kind, doubt.test) == (Kind.STOPPED, "II.2")


def test_carried_and_skipped_tests_cost_nothing_and_a_mistake_counts_once():
    outcome = outcome_of(
        report(
            result(1, "failed", diagnosis="path_lacks_start", cause="it stops early."),
            result(2, "failed", diagnosis="path_lacks_start", cause="the start is left out."),
            result(3, "carried", diagnosis="path_lacks_start", follows="II.1"),
            replace(result(4, "skipped"), points=0),
        )
    )
    assert (outcome.marks.total, outcome.doubts) == (1, ())
    assert outcome.mistakes == (("path_lacks_start", "it stops early.", "II.1 Title"),)


@pytest.mark.parametrize(("visible", "doubts"), [("passed", 1), ("failed", 0)])
def test_a_person_is_told_of_answers_that_pass_in_public_only(visible, doubts):
    outcome = outcome_of(report(result(1, visible), result(2, "failed", hidden=True)))
    expected = "Part II passes every visible test, but not the hidden II.2."
    assert [doubt.text for doubt in outcome.doubts] == [expected] * doubts


@pytest.mark.parametrize(("voided", "doubts"), [((), 1), (("III.1",), 1), (("II.3",), 0)])
def test_a_void_in_the_part_explains_a_named_mistake_in_a_hidden_test(voided, doubts):
    failed = result(2, "failed", hidden=True, diagnosis="h_zero", cause="h is 0.")
    assert len(list(doubts_in(report(result(1, "passed"), failed), voided))) == doubts


def test_a_problem_with_a_file_is_worded_for_staff():
    problem = work_elsewhere("state.py", ("old.py",))
    facts = "Their state.py has none of their work in it, but old.py seems to."
    assert file_doubt(problem).text == f"{facts} Only state.py was graded."


def test_a_count_that_is_too_low_is_shown_to_the_staff_and_not_to_the_student():
    verdict = report(result(1, "passed", flags=("expanded 2",)), host_notes=("No seccomp.",))
    outcome = outcome_of(verdict)
    assert "II.1 (Title), on expanded 2" in outcome.doubts[0].text
    row = History(Ledger(), None, False, {}, 1, 1).settle(
        Seat("a", WORK.students[0], WORK), outcome
    )
    feedback = feedback_text(row, UPLOAD, verdict, show_hidden=True)
    assert "II.1" in feedback
    assert "expanded 2" not in feedback and "seccomp" not in feedback
