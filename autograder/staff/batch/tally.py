"""Boiling reports down to what the spreadsheets and the class's page need."""

import sys
from dataclasses import dataclass, field

from autograder.gradescope.policy import less_percent
from autograder.judging.failure import common_id
from autograder.results import Report, total
from autograder.staff.batch.cache import has_grader_error
from autograder.staff.batch.marks import make_marks
from autograder.staff.batch.rows import Outcome
from autograder.staff.batch.submissions import one_line
from autograder.uploads.finder import Upload


@dataclass
class Tally:
    """Holds once what all reports have in common, so that an `Outcome` needs only ids."""

    parts: list[str]
    sample: Report | None = None  # Any report gives the rubric.
    causes: dict[str, str] = field(default_factory=dict)  # Each diagnosis id in words.

    def outcome(
        self, upload: Upload, verdict: Report | Exception | None, late_percent: float
    ) -> Outcome:
        if verdict is None:
            return Outcome("no submission")
        if isinstance(verdict, Exception):
            return Outcome("not graded", note=one_line(verdict))
        if has_grader_error(verdict):
            broken = [result.id for result in verdict.results if result.status == "grader_error"]
            return Outcome("not graded", note=f"The grader failed in test {broken[0]}.")

        self.sample = self.sample or verdict
        failed = [result for result in verdict.results if result.status != "passed"]
        mistakes = {common_id(each.diagnosis): each.cause for each in failed if each.diagnosis}
        for diagnosis, cause in mistakes.items():
            self.causes.setdefault(diagnosis, cause or diagnosis)
        scores = ((result.id, result.score) for result in verdict.results)
        return Outcome(
            "file problem" if upload.problems else "graded",
            make_marks(less_percent(verdict.score, late_percent), scores),
            tuple(total(result.score for result in verdict.of_part(part)) for part in self.parts),
            failed=tuple(sys.intern(result.id) for result in failed),
            mistakes=tuple(map(sys.intern, mistakes)),
            note=" ".join(dict.fromkeys(upload.problems.values())),
        )
