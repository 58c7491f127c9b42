"""One run of `searchlab batch`, from reading the class to saying what was written."""

import argparse
import contextlib
import itertools
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.staff.batch import outputs
from autograder.staff.batch.adjustments import Adjustment, read_adjustments
from autograder.staff.batch.grading import Tally, Verdict, find_work, grade_all
from autograder.staff.batch.history import GradeRow, History
from autograder.staff.batch.ledger import Ledger, is_results_folder, read_ledger, write_ledger
from autograder.staff.batch.out_folder import OUTPUTS, Drafts, working_in
from autograder.staff.batch.page import Pages
from autograder.staff.batch.reader import read_class
from autograder.staff.batch.records import some_of
from autograder.staff.batch.roster import Gradebook, Seat, handed_in_twice, seat_class
from autograder.staff.batch.similarity import Author, Comparison
from autograder.staff.batch.spreadsheet import table_text
from autograder.uploads.finder import Upload

_LINES_IN_A_LOG = 10


def grade_class(assignment: Assignment, options: argparse.Namespace) -> int:
    """Exit status 0 if every submission was graded, whatever the scores; else 1."""
    _check_options(options)
    with working_in(options.out) as scratch:
        run = _BatchRun(assignment, options, scratch)
        rows = run.grade()
        run.write(rows)
        run.print_summary(rows)
    return int(any(row.outcome.status == "not graded" for row in rows))


def _check_options(options: argparse.Namespace) -> None:
    out = options.out
    for path in options.path, *options.earlier_term:
        if not path.exists():
            raise KitError(f"{path}: there is no such file or folder.")
        if out.resolve() == path.resolve():
            raise KitError(f"{out}: holds the submissions. Give --out a folder of its own.")
    if (options.column or options.scale) and not options.gradebook:
        flag = "--column" if options.column else "--scale"
        raise KitError(f"{flag} is about a column of the gradebook, so it needs --gradebook.")
    inputs = [path.resolve() for path in (options.gradebook, options.adjust) if path]
    for output in (out / name for name in OUTPUTS if (out / name).exists()):
        if output.resolve() in inputs or not is_results_folder(out):
            raise KitError(f"{output}: would be overwritten. Move it, or give another --out.")


class _BatchRun:
    def __init__(self, assignment: Assignment, options: argparse.Namespace, scratch: Path) -> None:
        """Read every input, so that a fault in one is found before any grading."""
        self._assignment, self._options, self._out = assignment, options, options.out
        self._drafts = Drafts(options.out, scratch / "drafts")
        own, against = read_ledger(options.out), options.against and read_ledger(options.against)
        title = options.column or assignment.settings.title
        self._gradebook = Gradebook(options.gradebook, title) if options.gradebook else None
        classwork = read_class(options.path, scratch / "0", assignment.settings, self._gradebook)
        self._files, self._warnings = classwork.files, classwork.warnings
        self._seats = seat_class(classwork.submissions, self._gradebook)
        own, against = own.seated(self._seats), against and against.seated(self._seats)
        self._adjustments = self._read_adjustments(own, against)
        self._history = History(
            own,
            against,
            options.keep_higher,
            {one.key: one for one in self._adjustments or []},
            self._scale(),
            full_marks=round(assignment.total_points + assignment.extra_points, 2),
            voided=tuple(id for id, weight in assignment.settings.weights.items() if weight == 0),
            now=f"{datetime.now():%Y-%m-%d %H:%M}",
        )
        self._absent = self._history.absent(self._seats)
        self._stems = outputs.file_stems(self._seats)
        self._pages = Pages(assignment, self._seats, self._stems, options.path, self._files)
        parts, extra = assignment.parts, assignment.extra_credit
        needed = {name for part in parts if part.id not in extra for name in part.files}
        optional = frozenset(assignment.student_files) - needed
        self._tally = Tally([part.id for part in parts], extra, optional, self._history.voided)

        self._comparison = Comparison.for_assignment(assignment)
        for number, path in enumerate(options.earlier_term, 1):
            self._read_earlier_term(path, scratch / str(number))
        print(f"Read {classwork.form}. Students: {len(self._seats)}.", flush=True)

    def _read_adjustments(self, own: Ledger, against: Ledger | None) -> list[Adjustment] | None:
        """Those of --adjust, else the folder's own, else those of the --against run."""
        theirs = against.adjustments if against else None
        saved = theirs if own.adjustments is None else own.adjustments
        path = self._options.adjust
        current = read_adjustments(path, self._seats) if path else saved
        keys = Counter(one.key for one in current or [])
        if twice := [one.student for one in current or [] if keys[one.key] > 1]:
            raise KitError(
                f"No grade was changed. One student now has several saved adjustments: "
                f"{some_of(twice)}. Give the adjustments again with --adjust."
            )
        earlier = {one.key: one for one in [*(theirs or []), *(saved or [])]}
        if dropped := [f"{one.student}: {one}" for key, one in earlier.items() if key not in keys]:
            self._warnings.append(
                f"These earlier adjustments do not count in this run: {'; '.join(dropped)}. "
                "To keep one, put it in the file of --adjust."
            )
        return current

    def _scale(self) -> float | None:
        """The gradebook's points for each of ours, or None if the two totals are left to differ."""
        ours = self._assignment.total_points
        theirs = self._gradebook.points if self._gradebook else None
        if self._options.keep_higher and self._gradebook and not self._gradebook.has_column:
            raise KitError(
                f'{self._options.gradebook}: has no assignment "{self._gradebook.column}", so '
                "--keep-higher cannot see the grades in Canvas. Name it with --column."
            )
        if self._options.scale:
            if not (ours and theirs):
                raise KitError(
                    f"{self._options.gradebook}: gives no Points Possible for this assignment, "
                    "so --scale has nothing to scale to. Check --column."
                )
            return theirs / ours
        if theirs is None or theirs == ours:
            return 1
        if self._options.scale is None:
            raise KitError(
                f"{self._options.gradebook}: the assignment in Canvas is out of {theirs:g} points, "
                f"but this run is out of {ours:g}. Add --scale to make full marks {theirs:g} in "
                f"canvas.csv, or --no-scale to leave them {ours:g}."
            )
        return None

    def _read_earlier_term(self, path: Path, scratch: Path) -> None:
        unread = []
        for submission in read_class(path, scratch, self._assignment.settings).submissions:
            try:
                upload = find_work(self._assignment, submission)
            except (KitError, OSError):
                upload = None
            if upload and upload.sources:
                self._comparison.add(Author(submission, str(path)), upload.sources)
            elif submission.label:
                unread.append(submission.label)
        if unread:
            self._warnings.append(f"{path}: no code to compare was found for {some_of(unread)}.")

    def grade(self) -> list[GradeRow]:
        by_submission = defaultdict(list)
        for seat in self._seats:
            by_submission[seat.submission].append(seat)
        submissions, rows = list(by_submission), {}

        def deliver(index: int, upload: Upload, verdict: Verdict) -> None:
            submission = submissions[index]
            outcome = self._tally.outcome(submission, upload, verdict)
            self._comparison.add(Author(submission), upload.sources, verdict)
            for seat in by_submission[submission]:
                row = rows[seat.key] = self._history.settle(seat, outcome)
                text = outputs.feedback_text(row, upload, verdict, self._options.show_hidden)
                self._drafts.add(f"feedback/{self._stems[seat.key]}.txt", text)
                page = self._pages.student(row, upload, verdict)
                self._drafts.add(self._pages.paths[seat.key], page)
                advance()

        with _progress(len(self._seats)) as advance:
            cache, jobs = self._out / "cache", self._options.jobs
            self._gradings = grade_all(self._assignment, submissions, cache, jobs, deliver)
        return [rows[seat.key] for seat in self._seats]

    def write(self, rows: list[GradeRow]) -> None:
        add, history, tally = self._drafts.add, self._history, self._tally
        self._warnings += self._cautions(rows)
        self._pairs = self._comparison.pairs()
        students_of = defaultdict(list)
        for seat in self._seats:
            students_of[seat.submission.label].append(seat.student)

        add("grades.csv", outputs.grades_csv(rows, tally))
        add("changes.csv", outputs.changes_csv(rows))
        add("similar.csv", outputs.similar_csv(self._pairs, students_of))
        add("files.csv", table_text(("file", "submission", "use"), sorted(self._files)))
        if self._gradebook:
            add("canvas.csv", outputs.canvas_csv(rows, self._gradebook.column, history.scale or 1))
            add("unmatched.csv", outputs.unmatched_csv(rows))
        self._about_some = self._warnings_about_students(rows)
        page = self._pages.report(
            *(rows, tally, self._comparison, self._pairs),
            warnings=self._warnings,
            warnings_about=self._about_some,
        )
        add("report.html", page)

        self._warnings += self._drafts.publish(history.own)
        # The ledger goes last, so that after a failure the next run finds the same changes.
        entries = history.own.entries | {row.seat.key: row.entry for row in rows}
        write_ledger(self._out, Ledger(entries, self._adjustments, self._drafts.digests))

    def _cautions(self, rows: list[GradeRow]) -> Iterator[str]:
        """Signs that the run did not do what staff meant."""
        gradebook, history, sample = self._gradebook, self._history, self._tally.sample
        ours = self._assignment.total_points
        if gradebook and not gradebook.has_column:
            others = [f"{name}, out of {top:g}" for name, top in gradebook.points_by_column.items()]
            yield (
                f'The gradebook has no assignment "{gradebook.column}", so Canvas will offer to '
                f"make one. This run is out of {ours:g} points. To fill an existing assignment, "
                f"name it with --column{f': {some_of(others)}' if others else ''}."
            )
        elif gradebook and gradebook.points is None:
            yield "The gradebook gives no Points Possible. Check the assignment's total in Canvas."
        exported = [seat.submission.earlier_out_of for seat in self._seats]
        if any(exported) and ours not in exported:
            yield (
                f"This run is out of {ours:g} points, but the export's scores are out of "
                f"{max(filter(None, exported)):g}. They are compared, and kept by --keep-higher, "
                "without scaling. A regrade has none of the points given by hand on Gradescope."
            )
        has_earlier = any(row.before or (row.seat.member and row.seat.member.score) for row in rows)
        if history.keep_higher and history.against is None and not has_earlier:
            yield "--keep-higher found no earlier grades. Name an earlier run with --against."
        if self._absent:
            yield (
                "A kept grade or an adjustment is saved, but not used, as this run does not have "
                f"{some_of(self._absent)}."
            )
        yield from sample.host_notes if sample else ()

    def _warnings_about_students(self, rows: list[GradeRow]) -> dict[str, list[Seat]]:
        """Each is a sentence that their names complete."""
        history = self._history
        about = {
            "The --against run has no grade for": [
                row.seat
                for row in rows
                if history.against is not None and row.outcome.marks and row.before is None
            ],
            f"A kept or adjusted grade is above this run's {history.full_marks:g} points for": [
                row.seat for row in rows if (row.total or 0) > history.full_marks
            ],
            "There is more than one submission, each with its own row, for": (
                handed_in_twice(self._seats)
            ),
        }
        return {text: seats for text, seats in about.items() if seats}

    def print_summary(self, rows: list[GradeRow]) -> None:
        statuses = Counter(row.outcome.status for row in rows).most_common()
        print("; ".join(f"{name}: {count}" for name, count in statuses).capitalize() + ".")
        print(f"Distinct submissions run through the grader this time: {self._gradings}.")
        if any(row.before for row in rows):
            news = [row.change for row in rows if row.is_news]
            up, down = sum(change > 0 for change in news), sum(change < 0 for change in news)
            print(f"Against the earlier grades: {up} higher, {down} lower. See changes.csv.")
        if older := len(rows) - sum(row.is_news for row in rows):
            print(f"Changes that earlier runs made, which are still listed: {older}.")
        if kept := sum(row.is_kept for row in rows):
            print(f"Earlier grades kept: {kept}.")
        if self._adjustments is not None:
            source = self._options.adjust or "an earlier run"
            print(f"Grades adjusted, from {source}: {sum(bool(row.adjustment) for row in rows)}.")
        if held := [row.seat.student.name for row in rows if row.is_held_back]:
            print(
                f"Left out of canvas.csv, as an import could lower their grades: {some_of(held)}. "
                "See the notes in grades.csv."
            )
        if self._pairs:
            print(f"Pairs that share uncommon code: {len(self._pairs)}. See similar.csv.")
        if unmatched := [row.seat.student.name for row in rows if row.seat.unmatched]:
            print(f"Not matched in the gradebook: {some_of(unmatched)}. See unmatched.csv.")
        if failed := [row for row in rows if row.outcome.status == "not graded"]:
            names = some_of(row.seat.student.name for row in failed)
            print(f"Not graded: {names}. First cause: {failed[0].outcome.doubts[0].text}")
        if doubted := sum(bool(outputs.doubts_about(row)) for row in rows):
            print(f"Students to check by hand: {doubted}. See report.html.")
        doubts = Counter(row.seat.submission.doubt for row in rows if row.seat.submission.doubt)
        for warning in self._warnings:
            print(f"Warning: {warning}")
        for text, seats in self._about_some.items():
            print(f"Warning: {text} {some_of(dict.fromkeys(seat.student for seat in seats))}.")
        for doubt in itertools.islice(doubts, _LINES_IN_A_LOG):
            who = (row.seat.student.name for row in rows if row.seat.submission.doubt == doubt)
            print(f"Warning: {some_of(who)}: {doubt}")
        written = [name for name in OUTPUTS if (self._out / name).exists()]
        print(f"In {self._out}: {', '.join(written)}.")


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each student. A terminal gets a bar; a log, a few lines."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as bar:
            task = bar.add_task("Grading", total=total)
            yield lambda: bar.advance(task)
        return

    counter = itertools.count(1)

    def advance() -> None:
        done = next(counter)
        if done * _LINES_IN_A_LOG // total > (done - 1) * _LINES_IN_A_LOG // total:
            print(f"Grading: {done} of {total}", file=sys.stderr, flush=True)

    yield advance
