"""Three uploads with known scores, for staff to try on the live site before release."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.grading import Grading, find_upload, grade
from autograder.results import Report
from autograder.rubric import read_rubric
from autograder.staff.folders import Files
from autograder.staff.golden import demand_full_marks
from autograder.staff.packaging.archive import write_zip
from autograder.staff.template import names_left_out, template_files
from autograder.uploads.finder import Upload

_TODO = re.compile(rb'raise NotImplementedError\("TODO.*')


@dataclass(frozen=True)
class TrialUpload:
    """A zip for the staff to submit on Gradescope, and the score that it must get."""

    name: str
    files: Files
    score: float


def prove_reference(assignment: Assignment, consequence: str) -> Report:
    """Grade it. Raises KitError if it loses a point, or passes by code that students never get."""
    reference = find_upload(assignment, assignment.root / "solution")
    grading = Grading(assignment, reference, read_rubric(assignment))
    report = grading.run()
    demand_full_marks(assignment, report, consequence)
    if lacking := sorted(grading.asked_for & names_left_out(assignment)):
        raise KitError(
            f"{assignment.root / 'solution'}: a test asks for {lacking[0]}, which the students' "
            "files leave out, so no zip was written. Change that test, or give "
            f"{lacking[0]} a TODO whose region has the numeral of a part that is on."
        )
    return report


def make_trials(assignment: Assignment) -> list[TrialUpload]:
    """Raises KitError if the reference loses a point, since right answers would too."""
    reference = find_upload(assignment, assignment.root / "solution")
    advice = "so no zip was written. If you have changed it, run `searchlab golden`"
    report = prove_reference(assignment, advice)
    template = {name: text.encode() for name, text in template_files(assignment).items()}
    untouched = grade(assignment, Upload(template, {name: name for name in template}, {}))
    # A TODO that hangs fails the same tests as one that raises, so there is no need to wait.
    endless = {name: _TODO.sub(b"while True: pass", source) for name, source in template.items()}
    return [
        TrialUpload("reference.zip", reference.sources, report.score),
        TrialUpload("template.zip", template, untouched.score),
        TrialUpload("endless-loop.zip", endless, untouched.score),
    ]


def write_trials(assignment: Assignment, trials: list[TrialUpload], folder: Path) -> None:
    for trial in trials:
        write_zip(folder / trial.name, trial.files)
    points = assignment.total_points
    scores = "".join(f"  {trial.name:18}{trial.score:g}/{points:g}\n" for trial in trials)
    advice = "reference.zip holds the solution: keep it from students.\n"
    heading = f"Expected scores on version {assignment.version}:\n"
    write_atomically(folder / "expected.txt", heading + scores + advice)
    print(f"Wrote {folder}: upload each with Test Autograder, and expect\n{scores}{advice}", end="")
    if free := next(trial.score for trial in trials if trial.name == "template.zip"):
        print(
            f"The untouched template earns {free:g} points. `searchlab grade template` shows "
            "which tests give them, and [weights] can void those."
        )
