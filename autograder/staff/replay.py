"""`searchlab grade --replay`: the students' replay page, for any upload and any test."""

from argparse import Namespace

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.grading import Grading
from autograder.report.text import first_to_fix
from autograder.results import Report
from autograder.rubric import RubricItem, read_rubric
from autograder.student.replay.graded import write_replay
from autograder.student.runner import check_replay_name
from autograder.uploads.finder import Upload


def check_flags(assignment: Assignment, options: Namespace) -> None:
    """Refuse what cannot work, before anybody waits for the grading."""
    if not options.replay:
        raise KitError("--test chooses the test to replay, so it needs --replay FILE.html.")
    check_replay_name(options)
    if options.test:
        _find(options.test, assignment)


def write(assignment: Assignment, options: Namespace, upload: Upload, report: Report) -> None:
    first = first_to_fix(report.results)
    if not (test_id := options.test or (first and first.id)):
        example = report.results[0].id
        raise KitError(f"--replay: no test failed, so name one, as in: --test {example}")
    test = _find(test_id, assignment)
    grading = Grading(assignment, upload, [test])
    grading.run()  # A report does not say which case failed.
    write_replay(grading, test, options.replay)
    if test.hidden:
        print(f"{options.replay} shows a hidden case, so do not pass it on to a student.")


def _find(test_id: str, assignment: Assignment) -> RubricItem:
    tests = read_rubric(assignment)
    for test in tests:
        if test.id.lower() == test_id.lower():
            return test
    raise KitError(f"--test: there is no test {test_id!r}. An id looks like {tests[0].id}.")
