"""Grading one submission, from its files to its report."""

import gc
import importlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from autograder.assignment import Assignment
from autograder.golden import Golden, read_golden
from autograder.judging.student import Student
from autograder.judging.verdicts import Outcome, write_up
from autograder.results import Report
from autograder.rubric import RubricItem, read_rubric
from autograder.sandbox.session import Sandbox
from autograder.uploads.finder import Upload, find_files, fingerprint

PROVIDED_FILES = ("utils.py", "maze.py")


def find_upload(assignment: Assignment, path: Path, *, top_level_only: bool = False) -> Upload:
    templates = {name: assignment.provided_folder / name for name in assignment.student_files}
    wanted = {
        name: [fingerprint(template.read_bytes())] if template.is_file() else []
        for name, template in templates.items()
    }
    return find_files(path, wanted, assignment.settings.limits, top_level_only=top_level_only)


def grade(assignment: Assignment, upload: Upload) -> Report:
    return Grading(assignment, upload, read_rubric(assignment)).run()


@dataclass
class Grading:
    """A run of some lines of the rubric. `report()` is valid before, during and after it."""

    assignment: Assignment
    upload: Upload
    lines: Sequence[RubricItem]
    golden: dict[tuple[str, bool], Golden] = field(default_factory=dict)  # Read where not given.
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    _started: float = field(default_factory=time.monotonic)
    _not_enforced: str | None = None

    def run(self, after_each: Callable[[RubricItem], None] = lambda line: None) -> Report:
        """Run the lines that have no outcome yet."""
        lines = [line for line in self.lines if line.id not in self.outcomes]

        def record(line: RubricItem, outcome: Outcome) -> None:
            self.outcomes[line.id] = outcome
            after_each(line)

        with open_sandbox(self.assignment, self.upload) as sandbox:
            _load_pytest()  # Meanwhile, the sandbox warms up.
            from autograder.plugin import Grader

            for line in lines:
                if (key := (line.part.id, line.hidden)) not in self.golden:
                    self.golden[key] = read_golden(self.assignment, line.part, line.hidden)
            student = Student(self.assignment, sandbox.run, self.upload.problems)
            Grader(lines, student, self.golden, self._started, record).run()
            self._not_enforced = sandbox.not_enforced()
        return self.report()

    def report(self) -> Report:
        settings = self.assignment.settings
        graded = ", ".join(self.upload.origins[name] for name in self.upload.sources)
        numerals = [part.numeral for part in self.assignment.parts]
        voided = [
            test_id
            for test_id, weight in settings.weights.items()
            if weight == 0 and test_id.partition(".")[0] in numerals
        ]
        notes = [
            f"Graded: {graded or 'no files'}",
            *dict.fromkeys(self.upload.problems.values()),
            voided and f"Voided by the course staff: {', '.join(voided)}",
            self._not_enforced,
        ]
        return Report(
            settings.title,
            self.assignment.version,
            {line.part.id: line.part.heading for line in self.lines},
            write_up(self.lines, self.outcomes),
            tuple(note for note in notes if note),
            time.monotonic() - self._started,
        )


@cache
def _load_pytest() -> None:
    """Modules are never garbage, so spare the collector going through them, now and at exit."""
    gc.disable()
    try:
        importlib.import_module("autograder.plugin")
        gc.freeze()
    finally:
        gc.enable()


def open_sandbox(assignment: Assignment, upload: Upload) -> Sandbox:
    parts, root = assignment.parts, assignment.root
    provided = {name: assignment.provided_folder / name for name in PROVIDED_FILES}
    provided |= {folder: root / folder for part in parts for folder in part.data}
    return Sandbox(
        sources=upload.sources,
        provided=provided,
        student_files=assignment.student_files,
        preload=list(dict.fromkeys(probe for part in parts for probe in part.probes)),
        warm_up=list(dict.fromkeys(call for part in parts for call in part.warm_up)),
        extra_parts_dir=root / "parts" if (root / "parts").is_dir() else None,
        packages=assignment.settings.grading.packages,
        limits=assignment.settings.limits,
    )
