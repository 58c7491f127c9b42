"""`searchlab gradescope`: the zip that Gradescope builds its autograder from."""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

from autograder.assignment import GRADESCOPE_FOLDER, Assignment
from autograder.gradescope.policy import course_zone
from autograder.report.gradescope import dump, grader_failure_json
from autograder.staff.course import PUBLIC_SEED
from autograder.staff.packaging.archive import check_destination, write_zip
from autograder.staff.packaging.contents import as_lines, common_files, kit_code
from autograder.staff.packaging.requirements import FILES, gradescope_requirements
from autograder.staff.packaging.trials import make_trials, write_trials
from autograder.staff.template import template_files

_SECONDS_TO_FINISH = 60  # After run_seconds, before run_autograder kills the grader.
_GRADESCOPE_SECONDS = 600  # Its default time limit.


def build_gradescope(assignment: Assignment, out: Path) -> None:
    check_destination(out)
    course_zone(assignment.settings.late_penalty)  # Raises unless a penalty has its time zone.
    requirements = gradescope_requirements(assignment.settings)
    seconds = math.ceil(assignment.settings.limits.run_seconds) + _SECONDS_TO_FINISH
    files = {
        **common_files(assignment, hidden=True),
        **kit_code("gradescope"),
        "requirements.txt": as_lines(requirements),
        "setup.sh": _script("setup.sh").encode(),
        "run_autograder": _run_autograder(seconds).encode(),
    }
    for name, text in template_files(assignment).items():
        files[f"{GRADESCOPE_FOLDER}/{name}"] = text.encode()
    trials = make_trials(assignment)

    write_zip(out, files)
    points = assignment.total_points
    print(f"Wrote {out}: version {assignment.version}. Set Autograder Points to {points:g}.")
    if extra := assignment.extra_points:
        print(f"Extra credit is outside that total, so a score may be up to {extra:g} higher.")
    write_trials(assignment, trials, out.with_name(f"{out.stem}-trials"))
    for warning in _warnings(assignment, requirements, seconds):
        print(f"Warning: {warning}", file=sys.stderr)


def _run_autograder(seconds: int) -> str:
    first_results = dump(grader_failure_json("The grader did not start.")).rstrip()
    script = _script("run_autograder").replace("@SECONDS@", str(seconds))
    return script.replace("@FIRST_RESULTS@", first_results)


def _script(name: str) -> str:
    """Read as text, so that it has LF line ends however git has checked it out."""
    return (FILES / name).read_text(encoding="utf-8")


def _warnings(assignment: Assignment, requirements: list[str], seconds: int) -> Iterator[str]:
    if assignment.settings.seed == PUBLIC_SEED:
        yield (
            "the seed is the public one that searchlab ships, so anyone can know the hidden "
            "problems. `searchlab init DIR` or `searchlab new-term` makes a secret one."
        )
    for package in requirements:
        if "==" not in package:
            yield (
                f"grading.packages: {package} has no version, so a rebuild may install another. "
                f'Write "{package}==VERSION".'
            )
    if seconds >= _GRADESCOPE_SECONDS:
        yield (
            f"limits.run_seconds: a run may take {seconds} s. Set Gradescope's time limit above "
            "that, or a slow submission loses all its results."
        )
