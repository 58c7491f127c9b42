"""What works on the student's machine, yet would not on Gradescope.

Imports from outside the standard library need no warning here: the sandbox refuses them on every
platform.
"""

from collections.abc import Mapping
from pathlib import Path

from autograder.assignment import file_digest
from autograder.grading import PROVIDED_FILES
from autograder.student.newer_python import what_gradescope_lacks


def portability_warnings(sources: Mapping[str, bytes], code: Path, provided: Path) -> list[str]:
    warnings = [f"Warning: {finding}" for finding in what_gradescope_lacks(sources)]
    for name in PROVIDED_FILES:
        if (code / name).is_file() and file_digest(code / name) != file_digest(provided / name):
            warnings.append(f"Warning: you have changed {name}, but the grader uses the original.")
    return warnings
