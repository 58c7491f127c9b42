"""The class report and each student's page: the figures that the templates lay out."""

import itertools
import math
import re
import shlex
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2

from autograder.assignment import Assignment
from autograder.report.text import by_part, first_to_fix, printable
from autograder.results import Report
from autograder.staff.batch import outputs
from autograder.staff.batch.doubts import Doubt, Kind
from autograder.staff.batch.grading import Tally, Verdict
from autograder.staff.batch.history import GradeRow
from autograder.staff.batch.out_folder import PAGES
from autograder.staff.batch.records import Submission, one_line
from autograder.staff.batch.roster import Seat
from autograder.staff.batch.side_by_side import similar_section
from autograder.staff.batch.similarity import Comparison, Pair
from autograder.uploads.finder import Upload

_BINS = 10
_LINES_SHOWN = 3000  # Of one source file.


class Pages:
    """Makes the pages of one run. Each needs no other file, and links to the others."""

    def __init__(
        self,
        assignment: Assignment,
        seats: list[Seat],
        stems: dict[str, str],
        source: Path,
        files: list[tuple[str, str, str]],
    ) -> None:
        """`stems` name each seat's files. `source` is the class, with these `files` in it."""
        self.paths = {key: f"{PAGES}/{stem}.html" for key, stem in stems.items()}
        self._source = source.absolute()
        self._entries, seats_of = defaultdict(list), defaultdict(list)
        for entry, label, _ in files:
            if label:
                self._entries[label].append(entry)
        for seat in seats:
            seats_of[seat.submission.label].append(seat)
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.filters |= {
            "number": lambda value: "" if value is None else f"{round(value, 2):.10g}",
            "printable": printable,
            "time": outputs.time_text,
        }
        self._templates.globals |= {
            "title": assignment.settings.title,
            "part_names": {part.id: part.heading for part in assignment.parts},
            "pages": self.paths,
            "stems": stems,
            "seats_of": seats_of,
            "doubts_about": outputs.doubts_about,
            "remarks_on": outputs.remarks_on,
        }

    def student(self, row: GradeRow, upload: Upload, verdict: Verdict) -> bytes:
        """All that staff need to settle one student's case, the hidden tests included."""
        report = verdict if isinstance(verdict, Report) else None
        results = report.results if report else ()
        texts = {name: text.decode(errors="replace") for name, text in upload.sources.items()}
        return self._render(
            "student.html.j2",
            top="../",
            row=row,
            report=report,
            parts=list(by_part(report, results)) if report else [],
            blocks_of=_blocks_of,
            cited={line for result in results for line in result.lines},
            upload=upload,
            sources={name: text.rstrip().split("\n") for name, text in texts.items()},
            most_lines=_LINES_SHOWN,
            source=one_line(self._source),
            entries=self._entries[row.seat.submission.label],
            replay=self._replay_command(row.seat.submission, report),
        )

    def _replay_command(self, work: Submission, report: Report | None) -> str:
        """Only for work that is one folder or archive, and is still there after this run."""
        failure = first_to_fix(report.results) if report else None
        if failure is None or work.names or not self._source.is_dir():
            return ""
        path = printable(str(work.paths[0].absolute()))
        return shlex.join(
            ["searchlab", "grade", path, "--test", failure.id, "--replay", "replay.html"]
        )

    def report(
        self,
        rows: list[GradeRow],
        tally: Tally,
        comparison: Comparison,
        pairs: list[Pair],
        **facts: Any,
    ) -> bytes:
        """The class report. `facts` go to the template as they are."""
        regraded = [row for row in rows if row.outcome.marks]
        totals = [row.total for row in rows if row.total is not None]
        makers: defaultdict[str, list[GradeRow]] = defaultdict(list)
        causes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for row in regraded:
            for mistake, cause, _ in row.outcome.mistakes:
                makers[mistake].append(row)
                causes[mistake][cause] += 1
        return self._render(
            "report.html.j2",
            top="",
            rows=rows,
            tally=tally,
            rubric=tally.sample,
            regraded=len(regraded),
            mean=statistics.fmean(totals) if totals else None,
            median=statistics.median(totals) if totals else None,
            bins=_distribution(totals, tally.sample.points) if tally.sample else [],
            mistakes=sorted(makers.items(), key=lambda entry: (-len(entry[1]), entry[0])),
            causes=causes,
            compared=sum(row.before is not None and row.total is not None for row in rows),
            changes=outputs.changed(rows),
            to_check=_to_check(rows),
            doubted=sum(bool(outputs.doubts_about(row)) for row in rows),
            leaderboard=_leaderboard(tally),
            pairs=pairs,
            similar=similar_section(comparison, pairs),
            **facts,
        )

    def _render(self, template: str, **facts: Any) -> bytes:
        page = bytearray()
        # Joining would first hold every small piece, at many times the size.
        for piece in self._templates.get_template(template).generate(**facts):
            page += piece.encode()
        return bytes(page)


def _blocks_of(output: str) -> Iterator[tuple[bool, str]]:
    """A test's output in runs of lines: sentences, which may wrap, and drawings, tables or code."""

    def is_sentence(line: str) -> bool:
        return "  " not in line and bool(re.search(r"[a-z]{2} .*[.:]$", line))

    for is_prose, run in itertools.groupby(printable(output).split("\n"), is_sentence):
        if text := "\n".join(run).strip("\n"):
            yield is_prose, text


def _to_check(rows: list[GradeRow]) -> dict[Kind, dict[Doubt, list[Seat]]]:
    """By kind. Students with the very same doubt share an entry."""
    groups: dict[Kind, dict[Doubt, list[Seat]]] = {kind: {} for kind in Kind}
    for row in rows:
        for doubt in outputs.doubts_about(row):
            groups[doubt.kind].setdefault(doubt, []).append(row.seat)
    return {kind: entries for kind, entries in groups.items() if entries}


def _distribution(totals: list[float], points: float) -> list[tuple[float, float, int]]:
    """Equal bins, each holding its lower edge. The last also holds full marks and more."""
    width = points / _BINS or 1
    counts = Counter(min(max(int(round(total / width, 6)), 0), _BINS - 1) for total in totals)
    return [(index * width, (index + 1) * width, counts[index]) for index in range(_BINS)]


def _leaderboard(tally: Tally) -> tuple[list[str], list[tuple[int, Submission]]]:
    """The columns, and each submission with its rank in the first. Equal values share a rank."""
    fullest_first = sorted(tally.leaderboard.values(), key=len, reverse=True)
    columns = list(dict.fromkeys(itertools.chain(*fullest_first)))

    def standing(submission: Submission) -> float:
        entry = tally.leaderboard[submission].get(columns[0])
        if entry is None or isinstance(entry.value, str):
            return math.inf
        return entry.value if entry.order == "asc" else -entry.value

    ranked = sorted(tally.leaderboard, key=lambda each: (standing(each), each.label))
    standings = list(map(standing, ranked))
    return columns, [(standings.index(standing(each)) + 1, each) for each in ranked]
