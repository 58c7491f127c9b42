"""`searchlab golden`: make the golden files, and prove them on the reference."""

from pathlib import Path

import msgspec

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.golden import FORMAT, Golden, GoldenFile, golden_inputs
from autograder.grading import Grading, find_upload, open_sandbox
from autograder.judging.student import Student
from autograder.report.text import first_to_fix, result_block
from autograder.results import Report
from autograder.rubric import read_rubric
from autograder.staff.cases.builder import Builder
from autograder.staff.readable_json import readable_json
from autograder.staff.replay_data import recorded_files
from autograder.student.recorded import FOLDER as RECORDED_FOLDER


def golden_files(assignment: Assignment) -> dict[Path, str]:
    """What the golden files should hold. Raises KitError if the reference would lose a point."""
    files = graded_files(assignment)
    if len(assignment.parts) < len(assignment.settings.parts):
        return files
    extras = assignment.root / RECORDED_FOLDER  # For main.py; they belong to no one part.
    return files | {extras / name: text for name, text in recorded_files(assignment.root).items()}


def graded_files(assignment: Assignment) -> dict[Path, str]:
    """The parts' own golden files, without the extras, which no seed changes."""
    reference = find_upload(assignment, assignment.root / "solution")
    keys = [(part, hidden) for part in assignment.parts for hidden in (False, True)]
    inputs = {(part, hidden): golden_inputs(assignment, part, hidden) for part, hidden in keys}
    lines = read_rubric(assignment)
    groups: dict[tuple[str, bool], Golden] = {}
    files = {}
    with open_sandbox(assignment, reference) as sandbox:
        student = Student(assignment, sandbox.run, reference.problems)
        for part, hidden in keys:
            cases = part.module("staff.cases")
            made = (cases.hidden if hidden else cases.public)(
                Builder(assignment, part, hidden, student)
            )
            text = readable_json(
                msgspec.to_builtins(GoldenFile(FORMAT, inputs[part, hidden], made))
            )
            files[assignment.golden_file(part, hidden)] = text + "\n"
            groups[part.id, hidden] = msgspec.json.decode(text, type=GoldenFile).groups
    report = Grading(assignment, reference, lines, groups).run()
    demand_full_marks(assignment, report, "so no golden file was written")
    return files


def demand_full_marks(assignment: Assignment, report: Report, consequence: str) -> None:
    """For the reference: where it loses a point, right answers would too."""
    if lost := [result for result in report.results if result.status != "passed"]:
        raise KitError(
            f"{assignment.root / 'solution'}: the reference does not pass its own tests, "
            f"{consequence}.\n{result_block(first_to_fix(lost) or lost[0])}"
        )
