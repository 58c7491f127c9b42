"""Grading on a newer Python than Gradescope's, where the same code can earn another score."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from subprocess import DEVNULL, PIPE

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.grading import PROVIDED_FILES, grade
from autograder.results import Report
from autograder.student.newer_python import GRADESCOPE, PYTHON, what_gradescope_lacks
from autograder.uploads.finder import Upload

_SECONDS = 12
_MOST_FINDINGS = 5
# With -I, no file in the working directory is imported. That may be a student's folder.
_SCRIPT = """import gc, json, sys
gc.disable()
sys.path[:] = sys.argv[1:]
from autograder.student.newer_python import what_gradescope_lacks
sources = {name: text.encode() for name, text in json.load(sys.stdin).items()}
print(json.dumps(what_gradescope_lacks(sources)))"""


def grade_and_compare(assignment: Assignment, upload: Upload) -> Report:
    """Grade a student's work, and say in the report why Gradescope's score may differ."""
    if sys.version_info[:2] == PYTHON:
        return grade(assignment, upload)
    with ThreadPoolExecutor(1) as meanwhile:
        findings = meanwhile.submit(_findings, upload.sources)
        report = grade(assignment, upload)
    note = (
        "Graded with Python {}.{}. ".format(*sys.version_info)
        + f"Code can behave differently on {GRADESCOPE}; to be sure of its score, grade with that."
    )
    return replace(report, host_notes=(*report.host_notes, note), may_differ=findings.result())


def check_the_reference(assignment: Assignment) -> None:
    """It may get full marks here, and yet fail on Gradescope."""
    files = [assignment.root / "solution" / name for name in assignment.student_files]
    files += [assignment.provided_folder / name for name in PROVIDED_FILES]
    sources = {str(file): file.read_bytes() for file in files if file.is_file()}
    if findings := what_gradescope_lacks(sources):
        raise KitError(f"{findings[0]} Change that line, so that the zip can run it.")


def _findings(sources: Mapping[str, bytes]) -> tuple[str, ...]:
    """A source can be written to exhaust a parser, so another process reads it. None runs it."""
    texts = json.dumps({name: source.decode() for name, source in sources.items()})
    command = [sys.executable, "-I", "-c", _SCRIPT, *sys.path]
    try:
        return tuple(json.loads(_output_of(command, texts.encode()))[:_MOST_FINDINGS])
    except (OSError, ValueError):
        return (f"the code could not be checked for what {GRADESCOPE} lacks.",)


def _output_of(command: list[str], given: bytes) -> bytes:
    """Nothing if it takes too long. It waits by the second, so a pause uses up only one wait."""
    with tempfile.TemporaryFile() as stdin:
        stdin.write(given)
        stdin.seek(0)
        with subprocess.Popen(command, stdin=stdin, stdout=PIPE, stderr=DEVNULL) as child:
            for _ in range(_SECONDS):
                with suppress(subprocess.TimeoutExpired):
                    return child.communicate(timeout=1)[0]
            child.kill()
    return b""
