"""The class report: the figures that `report.html.j2` lays out."""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2

from autograder.staff.batch.grading import Tally
from autograder.staff.batch.history import Row
from autograder.staff.batch.outputs import doubts_about, remarks_on
from autograder.staff.batch.records import Submission
from autograder.staff.batch.similarity import Author, Comparison, Pair

_BINS = 10
_PAIRS_SHOWN = 30


def report_html(
    rows: list[Row], tally: Tally, comparison: Comparison, pairs: list[Pair], **facts: Any
) -> bytes:
    """One page that needs no other file. `facts` go to the template as they are."""
    regraded = [row for row in rows if row.outcome.marks]
    totals = [row.total for row in rows if row.total is not None]
    makers: defaultdict[str, list[Row]] = defaultdict(list)
    causes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in regraded:
        for mistake, cause, _ in row.outcome.mistakes:
            makers[mistake].append(row)
            causes[mistake][cause] += 1

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda value: "" if value is None else f"{round(value, 2):.10g}"
    pieces = environment.get_template("report.html.j2").generate(
        rows=rows,
        tally=tally,
        rubric=tally.sample,
        regraded=len(regraded),
        mean=statistics.fmean(totals) if totals else None,
        median=statistics.median(totals) if totals else None,
        bins=_distribution(totals, tally.sample.points) if tally.sample else [],
        mistakes=sorted(makers.items(), key=lambda entry: (-len(entry[1]), entry[0])),
        causes=causes,
        compared=sum(row.before is not None for row in regraded),
        changes=sorted((row for row in rows if row.change), key=lambda row: row.change),
        to_check=[row for row in rows if doubts_about(row)],
        doubts_about=doubts_about,
        remarks_on=remarks_on,
        leaderboard=_leaderboard(tally),
        pairs=pairs,
        shown_pairs=list(_pairs_to_show(pairs)),
        side_by_side=comparison.side_by_side,
        **facts,
    )
    page = bytearray()
    for piece in pieces:  # Joining would first hold every small piece, at many times the size.
        page += piece.encode()
    return bytes(page)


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


def _pairs_to_show(pairs: list[Pair]) -> Iterator[Pair]:
    """The top ones, where each brings in someone new: ten copies of one file are 45 pairs."""
    seen: set[Author] = set()
    count = 0
    for pair in pairs:
        if count < _PAIRS_SHOWN and not {pair.first, pair.second} <= seen:
            seen |= {pair.first, pair.second}
            count += 1
            yield pair
