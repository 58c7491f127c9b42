"""What run_autograder starts. results.json is valid, and true, whenever this may be killed."""

import sys
import traceback
from pathlib import Path
from typing import Any

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.gradescope.metadata import read_metadata
from autograder.gradescope.policy import course_zone, refusal, with_days_late, with_late_penalty
from autograder.grading import Grading, find_upload
from autograder.report.gradescope import dump, grader_failure_json, results_json
from autograder.rubric import read_rubric

_UNFINISHED = "The grader was stopped before it finished."


class _Run:
    """`root` is Gradescope's /autograder."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._so_far: dict[str, Any] | None = None

    def grade(self) -> None:
        assignment = load_assignment(self._root / "source")
        settings = assignment.settings
        metadata = read_metadata(self._root / "submission_metadata.json")
        zone = course_zone(settings.late_penalty)
        if carried := refusal(metadata, settings.submission_limit, assignment.version, zone):
            self._write(carried)
            return
        upload = find_upload(assignment, self._root / "submission")
        grading = Grading(assignment, upload, read_rubric(assignment))

        def results() -> dict[str, Any]:
            earned = results_json(grading.report(), settings)
            earned = with_days_late(earned, metadata, settings.late_penalty)
            return with_late_penalty(earned, metadata, settings.late_penalty)

        def save_progress(_line: object = None) -> None:
            self._so_far = results()
            self.write_failure(_UNFINISHED)

        save_progress()
        print(*grading.run(save_progress).host_notes, sep="\n")  # Only staff see this.
        self._write(results())

    def write_failure(self, cause: str) -> None:
        """Own up to a fault of the grader's, and keep the tests that have finished."""
        failure = grader_failure_json(cause)
        if self._so_far is not None:
            failure = self._so_far | {
                "output": f"{failure['output']}\n\n{self._so_far['output']}",
                "extra_data": self._so_far["extra_data"] | {"grader_error": True},
            }
        self._write(failure)

    def _write(self, results: dict[str, Any]) -> None:
        write_atomically(self._root / "results" / "results.json", dump(results))


def main(root: Path) -> int:
    run = _Run(root)
    try:
        run.grade()
    except BaseException as error:
        traceback.print_exc()  # Only staff see this. Its text could quote a hidden problem.
        cause = str(error) if isinstance(error, KitError) else type(error).__name__
        run.write_failure(f"For the staff: {cause} (the autograder's output has more).")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
