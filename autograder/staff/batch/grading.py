"""From submissions to outcomes, grading each distinct piece of work once."""

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

import autograder
from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.gradescope.policy import less_percent
from autograder.grading import find_upload
from autograder.judging.faults import MISSING_FILE, TODO
from autograder.results import LeaderboardEntry, Report, total
from autograder.staff.batch.doubts import Doubt, Kind, doubts_in, file_doubt, stops_of
from autograder.staff.batch.history import SubmissionOutcome
from autograder.staff.batch.records import Marks, Submission, make_marks, one_line
from autograder.staff.pool import grade_many, usable_cores
from autograder.uploads.finder import Upload, not_found

CACHE_FORMAT = 1

# A report, or why there is none, or None if nothing was handed in.
Verdict = Report | Exception | None

_CANNOT_CHANGE_A_GRADE = {"__pycache__", "staff", "packaged"}
_NOTHING_FOUND = Upload({}, {}, {})
_OVER_THE_LIMIT = Doubt(
    Kind.OVER_THE_LIMIT,
    "Gradescope refused it as over the submission limit, so its earlier score stands.",
)


def grade_all(
    assignment: Assignment,
    submissions: list[Submission],
    cache_folder: Path,
    jobs: int | None,
    deliver: Callable[[int, Upload, Verdict], None],
) -> int:
    """Deliver each verdict by its submission's index. Return how many were not in the cache."""
    cache = _Cache(cache_folder, assignment)
    awaiting: dict[str, list[tuple[int, Upload]]] = {}
    first_tries: dict[str, Report] = {}
    finished = set()

    def anonymous(key: str) -> tuple[str, Upload]:
        """Others may share the report, so it must not hold one student's paths."""
        upload = awaiting[key][0][1]
        return key, replace(upload, origins={name: name for name in upload.origins})

    def new_work() -> Iterator[tuple[str, Upload]]:
        for index, submission in enumerate(submissions):
            try:
                is_refused = submission.is_over_the_limit
                upload = None if is_refused else find_work(assignment, submission)
            except Exception as error:  # One bad submission never stops the rest.
                deliver(index, _NOTHING_FOUND, error)
                continue
            if upload is None:
                deliver(index, _NOTHING_FOUND, None)
            elif (key := cache.key(upload)) in awaiting:
                awaiting[key].append((index, upload))
            elif report := cache.get(key):
                deliver(index, upload, report)
            else:
                awaiting[key] = [(index, upload)]
                yield anonymous(key)

    def finish(key: str, verdict: Verdict, is_final: bool) -> None:
        if is_final and isinstance(verdict, Report) and not _grader_errors(verdict):
            cache.put(key, verdict)
        finished.add(key)
        for index, upload in awaiting.pop(key):
            deliver(index, upload, verdict)

    with contextlib.closing(grade_many(assignment, new_work(), jobs)) as verdicts:
        for key, verdict in verdicts:
            if isinstance(verdict, Report) and _was_cut_short(verdict):
                first_tries[key] = verdict
            else:
                finish(key, verdict, is_final=True)

    # The machine may have been to blame, so these get a second try with cores to spare.
    fewer = max(min(jobs or usable_cores(), usable_cores() // 2), 1)
    with contextlib.closing(grade_many(assignment, map(anonymous, first_tries), fewer)) as verdicts:
        for key, second in verdicts:
            first = first_tries[key]
            if isinstance(second, Report) and _was_cut_short(second):
                better = max(first, second, key=lambda report: report.score)
                finish(key, better, is_final=first.score == second.score)
            else:
                finish(key, second, is_final=True)
    return len(finished)


def find_work(assignment: Assignment, submission: Submission) -> Upload | None:
    if submission.fault:
        raise KitError(submission.fault)
    if not submission.paths:
        return None
    if not submission.names or (len(submission.paths) == 1 and submission.paths[0].is_dir()):
        return find_upload(assignment, submission.paths[0])
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        for path, name in zip(submission.paths, submission.names, strict=True):
            target = Path(folder, path.name if Path(folder, name).exists() else name)
            if path.is_dir() and not path.is_symlink():
                shutil.copytree(path, target, symlinks=True)
            else:
                shutil.copyfile(path, target, follow_symlinks=False)
        return find_upload(assignment, Path(folder))


def _grader_errors(report: Report) -> list[str]:
    return [result.id for result in report.results if result.status == "grader_error"]


def _was_cut_short(report: Report) -> bool:
    return bool(stops_of(report)) and not _grader_errors(report)


class _Stored(msgspec.Struct):
    format: int
    report: Report


class _Cache:
    """Reports, stored under a digest of everything that decides them."""

    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self._folder = folder
        parts = [part.id for part in assignment.parts]
        digest = hashlib.sha256(repr((assignment.version, parts, sys.version)).encode())
        code = [Path(autograder.__file__).parent, assignment.root / "parts"]
        # The version leaves out the dictionary and other data that students' code reads.
        for root in (*code, assignment.root / "data"):
            for path in _files_under(root):
                digest.update(os.fsencode(path.relative_to(root)))
                digest.update(hashlib.sha256(path.read_bytes()).digest())
        self._grader = digest.hexdigest()

    def key(self, upload: Upload) -> str:
        content = (self._grader, upload.sources, upload.problems, upload.aliases)
        return hashlib.sha256(msgspec.msgpack.encode(content, order="sorted")).hexdigest()

    def get(self, key: str) -> Report | None:
        try:
            stored = msgspec.json.decode((self._folder / f"{key}.json").read_bytes(), type=_Stored)
        except (OSError, ValueError):  # What cannot be read is graded again.
            return None
        return stored.report if stored.format == CACHE_FORMAT else None

    def put(self, key: str, report: Report) -> None:
        stored = msgspec.json.encode(_Stored(CACHE_FORMAT, report))
        write_atomically(self._folder / f"{key}.json", stored)


def _files_under(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(set(subfolders) - _CANNOT_CHANGE_A_GRADE)
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, paths)


@dataclass
class Tally:
    """Boils reports down as they come, so that none has to be held."""

    parts: list[str]
    extra_credit: frozenset[str]  # The parts whose points are outside the total.
    optional_files: frozenset[str] = frozenset()  # Only those parts need them.
    voided: tuple[str, ...] = ()  # The ids of the tests.
    sample: Report | None = None  # Any report gives the rubric.
    # By test id: how many students had each status. By mistake: which tests named it.
    statuses: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    found_by: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    leaderboard: dict[Submission, dict[str, LeaderboardEntry]] = field(default_factory=dict)

    def outcome(
        self, submission: Submission, upload: Upload, verdict: Verdict
    ) -> SubmissionOutcome:
        if submission.is_over_the_limit:
            return SubmissionOutcome("over the limit", doubts=(_OVER_THE_LIMIT,))
        if verdict is None:
            return SubmissionOutcome("no submission")
        if isinstance(verdict, Exception):
            return SubmissionOutcome(
                "not graded", doubts=(Doubt(Kind.NOT_GRADED, one_line(verdict)),)
            )
        if broken := _grader_errors(verdict):
            doubt = Doubt(Kind.NOT_GRADED, f"The grader failed in test {broken[0]}.", broken[0])
            return SubmissionOutcome("not graded", doubts=(doubt,))

        self.sample = self.sample or verdict
        mistakes: dict[str, tuple[str, str, str]] = {}
        for result in verdict.results:
            self.statuses[result.id][result.status] += len(submission.students)
            is_untried = result.extra_credit and result.diagnosis in (MISSING_FILE.id, TODO.id)
            if result.diagnosis and not result.root and not is_untried:
                mistake = sys.intern(result.diagnosis)
                cause = sys.intern(result.cause or result.diagnosis)
                test = sys.intern(f"{result.id} {result.title}")
                mistakes.setdefault(mistake, (mistake, cause, test))
                self.found_by[mistake][test] += 1
            if entry := result.leaderboard:
                self.leaderboard.setdefault(submission, {})[entry.name] = entry
        left_out = set(map(not_found, self.optional_files))
        problems = [problem for problem in upload.problems.values() if problem not in left_out]
        return SubmissionOutcome(
            "file problem" if problems else "graded",
            _marks(verdict, upload, submission.late_percent),
            tuple(total(result.score for result in verdict.of_part(part)) for part in self.parts),
            total(result.score for result in verdict.results if result.extra_credit),
            tuple(mistakes.values()),
            (*map(file_doubt, dict.fromkeys(problems)), *doubts_in(verdict, self.voided)),
        )


def _marks(report: Report, upload: Upload, late_percent: float) -> Marks:
    results = report.results
    return make_marks(
        less_percent(report.score, late_percent),
        ((result.id, result.score) for result in results),
        late_percent=late_percent,
        partial=tuple(result.id for result in results if 0 < result.score < result.points),
        awarded=tuple(result.id for result in results if result.status == "awarded"),
        work=hashlib.sha256(msgspec.msgpack.encode(upload.sources, order="sorted")).hexdigest()[
            :12
        ],
    )
