"""report.html: how the class did, on one page that needs nothing else."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import jinja2

from autograder.files import write_atomically
from autograder.staff.batch.marks import changed_tests
from autograder.staff.batch.rows import Row
from autograder.staff.batch.sheets import note_on
from autograder.staff.batch.tally import Tally

PAGE = "report.html"

_BINS = 10


@dataclass(frozen=True)
class _Bin:
    low: float
    high: float
    count: int


def write_page(out: Path, title: str, rows: list[Row], tally: Tally, warnings: list[str]) -> None:
    regraded = [row for row in rows if row.outcome.marks]
    totals = [row.grade.total for row in rows if row.grade]
    who_made = defaultdict(list)
    for row in regraded:
        for diagnosis in row.outcome.mistakes:
            who_made[diagnosis].append(row.seat.student)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda value: f"{round(value, 2):g}"
    page = environment.get_template("report.html.j2").generate(
        title=title,
        warnings=warnings,
        rubric=tally.sample,
        students=len(rows),
        regraded=len(regraded),
        mean=statistics.fmean(totals) if totals else None,
        median=statistics.median(totals) if totals else None,
        bins=_distribution(totals, tally.sample.points) if tally.sample else [],
        failures=Counter(test for row in regraded for test in row.outcome.failed),
        mistakes=sorted(who_made.items(), key=lambda entry: (-len(entry[1]), entry[0])),
        causes=tally.causes,
        compared=sum(row.before is not None for row in regraded),
        changes=sorted((row for row in rows if row.change), key=lambda row: row.change),
        to_check=[row for row in rows if row.outcome.status != "graded" or row.seat.unmatched],
        changed_tests=changed_tests,
        note_on=note_on,
    )
    write_atomically(out / PAGE, _encoded(page))


def _encoded(pieces: Iterable[str]) -> bytes:
    """Joining would first hold every small piece at once, at many times the page's size."""
    page = bytearray()
    for piece in pieces:
        page += piece.encode()
    return bytes(page)


def _distribution(totals: list[float], points: float) -> list[_Bin]:
    """Equal bins, each holding its lower edge. The last also holds full marks."""
    width = points / _BINS or 1
    counts = Counter(min(max(int(round(total / width, 6)), 0), _BINS - 1) for total in totals)
    return [_Bin(index * width, (index + 1) * width, counts[index]) for index in range(_BINS)]
