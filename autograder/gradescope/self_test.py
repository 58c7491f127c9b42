"""The last step of setup.sh: grade the template, so that a broken image fails its build.

Each file gains lines that import the listed packages, so a test can only reach a TODO if the
sandbox runs and the imports work. First, a job tries to read a hidden golden file.
"""

import importlib.util
import sys
from pathlib import Path

from autograder.assignment import Assignment, load_assignment
from autograder.gradescope.policy import course_zone
from autograder.grading import grade, open_sandbox
from autograder.judging.faults import TODO
from autograder.report.gradescope import dump, results_json
from autograder.report.text import render
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Fault, Job
from autograder.uploads.finder import Upload

_PEEK = """
try:
    open({path!r}).close()
except OSError:
    pass
else:
    raise RuntimeError("student code can read the hidden golden files")
"""


def main(source: Path) -> int:
    assignment = load_assignment(source)
    course_zone(assignment.settings.late_penalty)  # Raises if this image does not know it.
    if fault := _try_to_read_the_answers(assignment):
        print(fault.message or fault.kind, "The self-test failed.", sep="\n", file=sys.stderr)
        return 1
    report = grade(assignment, _probing_template(assignment))
    dump(results_json(report, assignment.settings))
    all_judged = all(result.is_fine or result.status == "failed" for result in report.results)
    if not all_judged or not any(result.diagnosis == TODO.id for result in report.results):
        print(render(report, show_hidden=True), "The self-test failed.", sep="\n", file=sys.stderr)
        return 1
    print(*report.notes, *report.host_notes, sep="\n")
    print(f"The self-test passed: {len(report.results)} tests of version {report.version}.")
    return 0


def _try_to_read_the_answers(assignment: Assignment) -> Fault | None:
    """The kernel must prevent it unaided, so Python's own guard is left out."""
    file = assignment.student_files[0]
    peek = _PEEK.format(path=str(assignment.golden_file(assignment.parts[0], hidden=True)))
    upload = Upload({file: peek.encode()}, {file: file}, {})
    with open_sandbox(assignment, upload, guarded=False) as sandbox:
        only_import = Job("", (file.removesuffix(".py"),), file)
        return sandbox.run(only_import, clock() + assignment.settings.limits.run_seconds).fault


def _probing_template(assignment: Assignment) -> Upload:
    packages = assignment.settings.grading.packages
    modules = [package.partition("==")[0].lower().replace("-", "_") for package in packages]
    # Some packages are imported under another name. For those, pip's word must do.
    found = [name for name in modules if name.isidentifier() and importlib.util.find_spec(name)]
    probe = "".join(f"import {name}\n" for name in found)
    sources = {
        name: (assignment.provided_folder / name).read_bytes() + probe.encode()
        for name in assignment.student_files
    }
    return Upload(sources, {name: name for name in sources}, {})


if __name__ == "__main__":
    sys.exit(main(Path.cwd()))
