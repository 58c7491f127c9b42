"""Grading one submission, from its files to its report."""

import gc
import importlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.golden import Golden, read_golden
from autograder.judging.breakpoints import breakpoint_note
from autograder.judging.lines.finding import LineFinder
from autograder.judging.lines.showing import Listing
from autograder.judging.lines.traces import TRACING
from autograder.judging.outcome import Outcome
from autograder.judging.scoring import Scoring
from autograder.judging.student import BATTERY, STAND_INS, Student
from autograder.judging.verdicts import write_up
from autograder.part import use_course
from autograder.results import Report
from autograder.rubric import RubricItem, default_weights, read_rubric
from autograder.rules import use_rules
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Job, Reply
from autograder.sandbox.session import Sandbox, has_kernel_layer
from autograder.uploads.finder import Upload, find_files

PROVIDED_FILES = ("utils.py", "maze.py")
_COMMON_PROBES = (
    "autograder.probes.search",
    "autograder.probes.states",
    "autograder.probes.series",
    "autograder.probes.mutants",
)
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def find_upload(assignment: Assignment, path: Path) -> Upload:
    wanted = _templates(assignment)
    # In a handout, backups in folders beside the student's files are not what they mean to check.
    top_level_only = path.resolve() == assignment.root
    limits = assignment.settings.limits
    return find_files(path, wanted, limits, provided=PROVIDED_FILES, top_level_only=top_level_only)


def is_courses_own(assignment: Assignment, path: Path) -> bool:
    """Whether it is the course's solution/ or template/."""
    own = assignment.root / "solution", assignment.provided_folder
    return path.resolve() in [folder.resolve() for folder in own]


def require_containment(assignment: Assignment, path: Path, trust: bool) -> None:
    """Refuse to run other people's code where only Python's own guard would hold it."""
    if trust or is_courses_own(assignment, path) or has_kernel_layer():
        return
    raise KitError(
        f"{path}: was not graded, because this machine cannot fully contain students' code. "
        "A determined student could read the reference, or change your files and the grades. "
        "Run this on Linux, where the kernel contains the code; a virtual machine, WSL 2 or "
        "Docker will do. Or, if you trust this code, add --trust (with make, ARGS=--trust)."
    )


def _templates(assignment: Assignment) -> dict[str, bytes]:
    files = {name: assignment.provided_folder / name for name in assignment.student_files}
    return {name: file.read_bytes() if file.is_file() else b"" for name, file in files.items()}


def can_run(assignment: Assignment, test: RubricItem) -> bool:
    """A handout holds neither the cases nor the code of a hidden test, until they are revealed."""
    return not (test.hidden and assignment.is_handout) or assignment.is_revealed


def grade(assignment: Assignment, upload: Upload) -> Report:
    return Grading(assignment, upload, read_rubric(assignment)).run()


@dataclass
class Grading:
    """A run of some tests of the rubric. `report()` is valid before, during and after it."""

    assignment: Assignment
    upload: Upload
    tests: Sequence[RubricItem]
    golden: dict[tuple[str, bool], Golden] = field(default_factory=dict)  # Read where not given.
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    started: float = field(default_factory=clock)
    # The student's functions and classes that its jobs have asked for.
    asked_for: set[str] = field(default_factory=set)
    _sandbox: Sandbox = field(init=False)
    _not_enforced: str | None = None
    _sandbox_notes: list[str] = field(default_factory=list)
    _stops: set[str] = field(default_factory=set)

    def run(self, after_each: Callable[[RubricItem], None] = lambda test: None) -> Report:
        """Run the tests that have no outcome yet."""
        with _rare_collections(), self.open() as student:
            _load_pytest()  # The sandbox warms up meanwhile, and takes about as long.
            from autograder.plugin import Grader, run_tests

            run_tests(Grader(self, student, after_each))
        return self.report()

    @contextmanager
    def open(self, *probes: str) -> Iterator[Student]:
        """Start the sandbox, with these further probes. Raises KitError for a stale golden file."""
        with open_sandbox(self.assignment, self.upload, more_probes=probes) as sandbox:
            self._sandbox = sandbox
            for test in self.waiting():
                self.cases_for(test)

            def run(job: Job, deadline: float, same_test: bool) -> Reply:
                self.asked_for |= {job.subject.partition(".")[0], job.constructs}
                reply = sandbox.run(job, deadline, same_test)
                if reply.fault and reply.fault.kind in ("deadline", "stalled", "crash"):
                    self._stops.add(reply.fault.kind)
                if not all(test.hidden for test in self.waiting()):  # Or a note could leak a case.
                    self._sandbox_notes = sandbox.notes()
                return reply

            yield Student(self.assignment, run, self.upload.problems)
            self._not_enforced = sandbox.not_enforced()

    @cached_property
    def scoring(self) -> Scoring:
        return Scoring.of(self.assignment)

    def add_lines(self, test: RubricItem, outcome: Outcome, deadline: float) -> None:
        """Find the student's own lines for a failure, if the report will tell it in full.

        This is done at once, so that no hidden case has been in any process before a visible one.
        """
        if outcome.failure is None or outcome.mended_by or outcome.status != "failed":
            return
        so_far = write_up(*self.scoring.settle(self.tests, {**self.outcomes, test.id: outcome}))
        if not next(result.root for result in so_far if result.id == test.id):
            listing = Listing(self.upload.sources, _templates(self.assignment))
            LineFinder(self._sandbox.run_aside, listing, deadline).add_lines(outcome.failure)

    def end_child(self) -> None:
        """End the process of a test that has asked its last question."""
        self._sandbox.end_used_child()

    def waiting(self) -> list[RubricItem]:
        return [test for test in self.tests if test.id not in self.outcomes]

    def cases_for(self, test: RubricItem) -> Golden:
        """A hidden test gets the hidden groups, and the public ones of other names."""
        cases: Golden = {}
        for hidden in (False, True) if test.hidden else (False,):
            if (key := (test.part.id, hidden)) not in self.golden:
                self.golden[key] = read_golden(self.assignment, test.part, hidden)
            cases |= self.golden[key]
        return cases

    def report(self) -> Report:
        settings = self.assignment.settings
        graded = ", ".join(self.upload.origins[name] for name in self.upload.sources)
        weights = default_weights(self.assignment) if settings.weights else {}
        voided = [id for id, weight in settings.weights.items() if weight == 0 and id in weights]
        awarded = [test.id for test in self.tests if test.id in settings.grading.award]
        notes = [
            f"Graded: {graded or 'no files'}",
            *dict.fromkeys(self.upload.problems.values()),
            *self._sandbox_notes,
            breakpoint_note(self.upload.sources),
            voided and f"Voided by the course staff: {', '.join(voided)}",
            awarded and f"Awarded to everyone by the course staff: {', '.join(awarded)}",
        ]
        return Report(
            settings.title,
            self.assignment.version,
            {test.part.id: test.part.heading for test in self.tests},
            write_up(*self.scoring.settle(self.tests, self.outcomes)),
            tuple(note for note in notes if note),
            clock() - self.started,
            (self._not_enforced,) if self._not_enforced else (),
            tuple(sorted(self._stops)),
        )


@cache
def _load_pytest() -> None:
    """Modules are never garbage, so spare the collector going through them, now and at exit."""
    importlib.import_module("autograder.plugin")
    gc.freeze()


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A grading keeps nearly all that it makes, so looking for garbage would find little."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def open_sandbox(
    assignment: Assignment, upload: Upload, guarded: bool = True, more_probes: Sequence[str] = ()
) -> Sandbox:
    parts, root = assignment.parts, assignment.root
    rules = assignment.rules.tie_break, *assignment.rules.move_order
    use_rules(*rules)
    use_course(root)
    warm_up = [f"autograder.rules:use_rules {' '.join(rules)}"]
    provided = {name: assignment.provided_folder / name for name in PROVIDED_FILES}
    provided |= {folder: root / folder for part in parts for folder in part.data}
    if missing := [
        path for part in parts for name in part.data if not (path := root / name).exists()
    ]:
        # A course gets the data of a unit only once that is switched on.
        raise KitError(f"{missing[0]}: has not been made yet. Staff: run `searchlab golden`.")
    # The kit's own probes serve any part, so no part has to list them.
    probes = [
        STAND_INS,
        BATTERY,
        TRACING,
        *_COMMON_PROBES,
        *(probe for part in parts for probe in part.probes),
    ]
    return Sandbox(
        sources=upload.sources,
        provided=provided,
        student_files=assignment.student_files,
        aliases=upload.aliases,
        preload=list(dict.fromkeys([*probes, *more_probes])),
        warm_up=warm_up + list(dict.fromkeys(call for part in parts for call in part.warm_up)),
        extra_parts_dir=root / "parts" if (root / "parts").is_dir() else None,
        packages=assignment.settings.grading.packages,
        limits=assignment.settings.limits,
        guarded=guarded,
    )
