"""What a run writes: the spreadsheets, each student's feedback, and the class report."""

import itertools
import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2

from autograder.report.text import render
from autograder.results import Report
from autograder.staff.batch.grading import Tally, Verdict
from autograder.staff.batch.ledger import Row
from autograder.staff.batch.records import Student, Submission
from autograder.staff.batch.roster import IDENTITY_COLUMNS, Seat
from autograder.staff.batch.similarity import Author, Comparison, Pair
from autograder.staff.batch.spreadsheet import Cell, table_text
from autograder.uploads.finder import Upload

_WHO = ("name", "sid", "email", "canvas_id", "submission")
_LONGEST_NAME_BYTES = 150
_BINS = 10
_PAIRS_SHOWN = 30


def feedback_paths(seats: list[Seat]) -> dict[str, str]:
    """By seat key: names that any file system takes, and that differ in more than case."""
    names, taken = {}, Counter[str]()
    for seat in seats:
        student = seat.student
        words = f"{student.name} {student.sid or student.canvas_id or student.email}"
        plain = re.sub(r"[\W_]+", "_", words).strip("_").encode()[:_LONGEST_NAME_BYTES]
        stem = plain.decode(errors="ignore") or "student"
        taken[stem.casefold()] += 1
        count = taken[stem.casefold()]
        names[seat.key] = f"feedback/{stem}{f'-{count}' * (count > 1)}.txt"
    return names


def feedback_text(row: Row, upload: Upload, verdict: Verdict, show_hidden: bool) -> str:
    """No line added to the report gives away the score of the hidden tests."""
    lines = [f"Feedback for {row.seat.student.name}"]
    lines += [
        f"Your {name} was found as {origin}."
        for name, origin in upload.origins.items()
        if origin != name
    ]
    if percent := row.late_percent:
        lines.append(f"Late penalty: {percent:g}% of your score. The scores below are before it.")
    if row.adjustment:
        lines.append(f"Adjusted by the staff: {row.adjustment}. The scores below are before that.")
    if row.is_kept:
        lines.append("You keep your earlier grade: this regrade does not lower it.")
    if isinstance(verdict, Report):  # Flags and the host's notes are for the staff alone.
        results = tuple(replace(result, flags=()) for result in verdict.results)
        report = render(replace(verdict, results=results, host_notes=()), show_hidden)
    elif verdict is None:
        report = "No submission was received."
    else:
        report = "Your submission could not be graded. That is not your fault: ask the staff."
    return "\n".join([*lines, "", report.rstrip(), ""])


def grades_csv(rows: list[Row], tally: Tally) -> str:
    ending = ("total", "late_percent", "regraded", "status", "note", "adjustment", "reason")
    extra = ["extra_credit"] if tally.extra_credit else []
    lines = (
        (
            *_who(row),
            *(row.outcome.parts or [None] * len(tally.parts)),
            row.total,
            row.late_percent or (row.adjustment.late_percent if row.adjustment else None),
            row.outcome.marks.total if row.is_kept and row.outcome.marks else None,
            row.outcome.status,
            " ".join([*doubts_about(row), *_remarks_on(row)]),
            (row.adjustment.points or None) if row.adjustment else None,
            row.adjustment.reason if row.adjustment else "",
            *(row.outcome.extra_credit for _ in extra),
        )
        for row in rows
    )
    return table_text((*_WHO, *tally.parts, *ending, *extra), lines)


def changes_csv(rows: list[Row]) -> str:
    lines = (
        (
            *_who(row),
            *(row.before.total, row.outcome.marks.total, row.change, row.total),
            "; ".join(row.changed_tests),
        )
        for row in sorted(rows, key=lambda row: row.change)
        if row.change and row.before and row.outcome.marks
    )
    return table_text((*_WHO, "before", "regraded", "change", "total", "tests"), lines)


def canvas_csv(rows: list[Row], column: str, scale: float) -> str:
    """Canvas leaves alone whoever has no line, so nobody without a grade gets one."""
    lines = (
        (who.name, who.canvas_id, who.sid, who.login, who.section, round(row.total * scale, 2))
        for row in rows
        if (who := row.seat.member) and row.total is not None and not who.is_excused
    )
    return table_text((*IDENTITY_COLUMNS, column), lines)


def unmatched_csv(rows: list[Row]) -> str:
    lines = ((*_who(row), row.total, row.seat.unmatched) for row in rows if row.seat.unmatched)
    return table_text((*_WHO, "total", "reason"), lines)


def similar_csv(pairs: list[Pair], students_of: dict[str, list[Student]]) -> str:
    def who(author: Author) -> tuple[str, str]:
        label = author.submission.label
        students = author.submission.students if author.term else students_of[label]
        return "; ".join(map(str, students)), label

    header = ("percent", "identical", "student", "submission", "other_student", "other_submission")
    lines = (
        (
            pair.percent,
            "yes" if pair.is_identical else "",
            *who(pair.first),
            *who(pair.second),
            pair.second.term,
        )
        for pair in pairs
    )
    return table_text((*header, "other_term"), lines)


def doubts_about(row: Row) -> list[str]:
    """What a person has to check before the grade is published."""
    doubts = [*row.outcome.doubts, row.seat.submission.doubt, row.seat.unmatched]
    if row.adjustment and row.total is None:
        doubts.append("There is no grade to adjust.")
    elif row.adjustment and row.is_kept:
        doubts.append(
            "An earlier grade is kept and adjusted. Check that it was not adjusted before."
        )
    return list(filter(None, doubts))


def _remarks_on(row: Row) -> list[str]:
    member = row.seat.member
    remarks = (
        row.seat.submission.note,
        "The earlier grade is kept." if row.is_kept else "",
        f"Adjusted: {row.adjustment}." if row.adjustment else "",
        "Excused in Canvas, so not in the import." if member and member.is_excused else "",
    )
    return list(filter(None, remarks))


def _who(row: Row) -> tuple[Cell, ...]:
    student = row.seat.student
    return student.name, student.sid, student.email, student.canvas_id, row.seat.submission.label


def report_html(
    rows: list[Row], tally: Tally, comparison: Comparison, pairs: list[Pair], **facts: Any
) -> bytes:
    """One page that needs no other file. `facts` go to the template as they are."""
    regraded = [row for row in rows if row.outcome.marks]
    totals = [row.total for row in rows if row.total is not None]
    makers: defaultdict[str, list[Row]] = defaultdict(list)
    causes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in regraded:
        for mistake, cause in row.outcome.mistakes:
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
        remarks_on=_remarks_on,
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
