"""From submissions to reports, grading each distinct piece of work once."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.grading import find_upload
from autograder.results import Report
from autograder.staff.batch.cache import ReportCache
from autograder.staff.batch.canvas import gather
from autograder.staff.batch.submissions import Submission
from autograder.staff.pool import grade_many
from autograder.uploads.finder import Upload

NOTHING_FOUND = Upload({}, {}, {})

# Takes a submission's index, its files, and its report, or why there is none, or None if
# nothing was handed in.
Deliver = Callable[[int, Upload, Report | Exception | None], None]


def regrade(
    assignment: Assignment,
    submissions: list[Submission],
    cache: ReportCache,
    jobs: int | None,
    deliver: Deliver,
) -> int:
    """Deliver each verdict as it comes, holding on to none. Return how many were not reused."""
    awaiting: dict[str, list[tuple[int, Upload]]] = {}

    def uploads_to_grade() -> Iterator[tuple[str, Upload]]:
        for index, submission in enumerate(submissions):
            try:
                upload = _find(assignment, submission)
            except Exception as error:  # One bad submission never stops the rest.
                deliver(index, NOTHING_FOUND, error)
                continue
            if upload is None:
                deliver(index, NOTHING_FOUND, None)
            elif (key := cache.key(upload)) in awaiting:
                awaiting[key].append((index, replace(upload, sources={})))
            elif report := cache.get(key):
                deliver(index, upload, report)
            else:
                awaiting[key] = [(index, upload)]
                # Others may share the report, so it must not hold this student's paths.
                yield key, replace(upload, origins={name: name for name in upload.origins})

    graded = 0
    with contextlib.closing(grade_many(assignment, uploads_to_grade(), jobs)) as verdicts:
        for key, verdict in verdicts:
            graded += 1
            if isinstance(verdict, Report):
                cache.put(key, verdict)
            for index, upload in awaiting.pop(key):
                deliver(index, upload, verdict)
    return graded


def _find(assignment: Assignment, submission: Submission) -> Upload | None:
    if submission.fault:
        raise KitError(submission.fault)
    if not submission.paths:
        return None
    if not submission.is_loose:
        return find_upload(assignment, submission.paths[0])
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        gather(submission.paths, Path(folder))
        return find_upload(assignment, Path(folder))
