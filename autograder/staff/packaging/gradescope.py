"""`searchlab gradescope`: the zip that Gradescope builds its autograder from."""

import math
from pathlib import Path

from autograder.assignment import GRADESCOPE_FOLDER, Assignment
from autograder.errors import KitError
from autograder.gradescope.policy import course_zone
from autograder.report.gradescope import dump, grader_failure_json
from autograder.staff.course import PUBLIC_SEED
from autograder.staff.packaging.archive import check_destination, write_zip
from autograder.staff.packaging.contents import as_lines, common_files, kit_code
from autograder.staff.packaging.rehearsal import rehearse_gradescope
from autograder.staff.packaging.requirements import FILES, gradescope_requirements
from autograder.staff.packaging.trials import make_trials, write_trials
from autograder.staff.python_version import check_the_reference
from autograder.staff.template import template_files

_SECONDS_TO_FINISH = 60  # After run_seconds, before run_autograder kills the grader.
_GRADER_MB = 256  # What the grader and the system need beside a student's job.
# What Gradescope offers. The first of each is its default.
_TIMEOUT_MINUTES = 10, 20, 30, 40
_CONTAINERS = {768: "0.5 CPU", 1536: "1 CPU", 3072: "2 CPUs", 6144: "4 CPUs"}  # By memory in MB.


def build_gradescope(assignment: Assignment, out: Path) -> None:
    check_destination(out)
    course_zone(assignment.settings.late_penalty)  # Raises unless a penalty has its time zone.
    check_the_reference(assignment)
    _refuse_published_seed(assignment)
    requirements = _pinned_requirements(assignment)
    seconds = math.ceil(assignment.settings.limits.run_seconds) + _SECONDS_TO_FINISH
    minutes, memory_mb = _timeout_minutes(assignment, seconds), _container_mb(assignment)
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
    rehearse_gradescope(assignment, files, requirements)

    write_zip(out, files)
    points = assignment.total_points
    print(f"Wrote {out}: version {assignment.version}. Set Autograder Points to {points:g}.")
    if extra := assignment.extra_points:
        print(f"Extra credit is outside that total, so a score may be up to {extra:g} higher.")
    print(f"Set Container to {_CONTAINERS[memory_mb]} and {memory_mb} MB, or larger.")
    print(f"Set Timeout to {minutes} minutes, or longer.")
    write_trials(assignment, trials, out.with_name(f"{out.stem}-trials"))


def _run_autograder(seconds: int) -> str:
    first_results = dump(grader_failure_json("The grader did not start.")).rstrip()
    script = _script("run_autograder").replace("@SECONDS@", str(seconds))
    return script.replace("@FIRST_RESULTS@", first_results)


def _script(name: str) -> str:
    """Read as text, so that it has LF line ends however git has checked it out."""
    return (FILES / name).read_text(encoding="utf-8")


def _refuse_published_seed(assignment: Assignment) -> None:
    if assignment.settings.seed == PUBLIC_SEED:
        raise KitError(
            f"{assignment.settings_file}: seed: is the one that is published with searchlab, so "
            "anyone can know the hidden problems. No zip was written. Make a course with a secret "
            "seed: `searchlab init DIR`, or `make gradescope` in a clone. If this is already your "
            "own course, run `searchlab new-term`."
        )


def _pinned_requirements(assignment: Assignment) -> list[str]:
    requirements = gradescope_requirements(assignment.settings)
    for package in requirements:
        if "==" not in package:
            raise KitError(
                f"{assignment.settings_file}: grading.packages: {package} has no version, so a "
                f'regrade could use another one. Write "{package}==VERSION".'
            )
    return requirements


def _timeout_minutes(assignment: Assignment, seconds: int) -> int:
    """Gradescope throws all results away when its time limit passes."""
    for minutes in _TIMEOUT_MINUTES:
        if seconds < 60 * minutes:
            return minutes
    raise KitError(
        f"{assignment.settings_file}: limits.run_seconds: Gradescope stops a run after "
        f"{minutes} minutes at most, and gives it 0. Use less than "
        f"{60 * minutes - _SECONDS_TO_FINISH}."
    )


def _container_mb(assignment: Assignment) -> int:
    """Gradescope kills the whole run when it passes its container's memory."""
    for memory_mb in _CONTAINERS:
        if assignment.settings.limits.memory_mb + _GRADER_MB <= memory_mb:
            return memory_mb
    raise KitError(
        f"{assignment.settings_file}: limits.memory_mb: Gradescope's largest container has "
        f"{memory_mb} MB, and the grader needs some. Use {memory_mb - _GRADER_MB} or less."
    )
