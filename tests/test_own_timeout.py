"""A course's test with its own pytest.mark.timeout fails alone when the student's code is slow."""

import pytest

from autograder.staff.catalogue import append
from tests.support.courses import Graded, copy_course, submission, write_files

pytestmark = pytest.mark.slow

TESTS = '''
import pytest

from autograder.api import graded

pytestmark = pytest.mark.timeout(timeout=0.5)


@graded("II.21", 2)
@pytest.mark.timeout(1, method="thread")
def test_slow(student):
    """It answers within a second."""
    student.call("search", "nap", 3)


@graded("II.22", 2)
@pytest.mark.timeout(60)
def test_quick(student):
    """It answers within a minute."""
    student.call("search", "nap", 0.7)


@graded("II.23", 2)
def test_the_same_call_under_the_files_limit(student):
    """It answers within half a second."""
    student.call("search", "nap", 0.7)
'''


def test_only_the_tests_that_pass_their_own_limit_fail(tmp_path):
    course = write_files(copy_course(tmp_path / "course", "bfs"), {"parts/bfs/test_own.py": TESTS})
    work = submission(tmp_path / "work", append("search.py", "from time import sleep as nap"))
    graded = Graded(work, cwd=course)
    assert graded.failed == ["II.21", "II.23"]
    assert (
        "nap was still running after this test's limit of 1 s." in graded.tests["II.21"]["output"]
    )
    assert not graded.results["extra_data"]["grader_error"]
