"""What showing students their own lines adds to the grading of a wrong submission."""

import os
from argparse import Namespace
from collections.abc import Iterator
from unittest.mock import patch

from autograder.assignment import Assignment, load_assignment
from autograder.grading import Grading, grade
from autograder.staff.audit import upload_of
from autograder.staff.own_catalogue import catalogue_of
from autograder.uploads.finder import Upload
from benchmarks.measuring import ROOT, Figure

_EVERY = 12


def lines(_options: Namespace) -> Iterator[Figure]:
    """On every twelfth wrong entry of the audit, in CPU time and without Python's start."""
    assignment = load_assignment(ROOT)
    entries = [(part, entry) for part in assignment.parts for entry in catalogue_of(part)]
    wrong = [upload_of(assignment, part, entry) for part, entry in entries if not entry.is_right]
    grade(assignment, wrong[0])  # The first grading also imports pytest.
    times = []
    for upload in wrong[::_EVERY]:
        with patch.object(Grading, "add_lines"):
            without = _cpu_seconds(assignment, upload)
        times.append((_cpu_seconds(assignment, upload), without))
    traced, plain = map(sum, zip(*times, strict=True))
    detail = f"{len(times)} submissions: {traced:.1f} s / {plain:.1f} s"
    detail += f"; the highest ratio of one is {max(one / other for one, other in times):.2f}"
    yield Figure(
        "a wrong submission with its lines, over the same without", traced / plain, 1.25, detail
    )


def _cpu_seconds(assignment: Assignment, upload: Upload) -> float:
    """Of this process and of the sandbox's."""
    before = sum(os.times()[:4])
    grade(assignment, upload)
    return sum(os.times()[:4]) - before
