"""What a person has to check before the grades are published, and what they can do about it."""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from typing import NamedTuple

from autograder.report.text import listed, score_warnings
from autograder.results import GradedResult, Report
from autograder.staff.batch.records import part_number


class Kind(Enum):
    """Each has a heading and advice for staff. The class report lists them in this order."""

    NOT_GRADED = "Not graded", "There is no grade yet. Mend the cause, and run the command again."
    FILES = (
        "A file is missing or was refused",
        "The rest was graded. To accept the file, put it in the student's folder and run again.",
    )
    IDENTITY = (
        "Whose work is it?",
        "Find out whose it is. Then correct its name, or enter the grade by hand.",
    )
    OVER_THE_LIMIT = (
        "Over the submission limit",
        "To regrade the work that earned the score, make it the active submission and export "
        "again.",
    )
    LATE_RESUBMISSION = (
        "A late resubmission scored below an earlier one",
        "To count the earlier one, make it the active submission and export again. Or use "
        "--adjust.",
    )
    LATENESS = "Was it late?", "If it was, give it a late_percent with --adjust."
    CANVAS = (
        "Left out of the import into Canvas",
        "Enter the total by hand if it is above the score that was entered there.",
    )
    ADJUSTMENT = "An adjustment may be wrong", "If it is, correct the file of --adjust."
    STOPPED = (
        "The code was stopped",
        "Read the test. If the code is only slow and this machine was overloaded, delete cache/ "
        "and run again.",
    )
    PYTHON = "It needs a newer Python", "To get Gradescope's score, grade with its Python."
    TOO_FEW_EXPANSIONS = "It may not really search", "Read the search, and how it counts its work."
    HIDDEN_ONLY = (
        "Only hidden tests fail",
        "Read the code for answers that were written for the public problems. It may also be a "
        "rare mistake.",
    )

    def __init__(self, heading: str, advice: str) -> None:
        self.heading, self.advice = heading, advice


class Doubt(NamedTuple):
    kind: Kind
    text: str  # Whole sentences, which also stand alone in grades.csv.
    test: str = ""  # The id of the test to read first.


_STOPS = {
    "deadline": "It ran out of time in two tries",
    "crash": "It crashed Python in two tries",
    "stalled": "It made no progress and was stopped in two tries",
}


def stops_of(report: Report) -> set[str]:
    """The ways in which the code was stopped, if it lost any points."""
    statuses = {result.status for result in report.results if result.score < result.points}
    return {*report.stops, *["deadline"] * ("not_run" in statuses)} if statuses else set()


def file_doubt(problem: str) -> Doubt:
    """A problem is worded for the student. Its last sentence tells them what to do."""
    facts = re.sub(r"(?<=\.) [A-Z](?:(?!\. [A-Z]).)*$", "", problem)
    return Doubt(Kind.FILES, facts.replace("Your ", "Their ").replace(" your ", " their "))


def doubts_in(report: Report, voided: Collection[str] = ()) -> Iterator[Doubt]:
    for warning in score_warnings(report)[:1]:
        yield Doubt(Kind.PYTHON, warning)
    stops = stops_of(report)
    if stop := next((kind for kind in _STOPS if kind in stops), None):
        lost = [result for result in report.results if result.score < result.points]
        stopped = [one for one in lost if one.fault == stop or one.status == "not_run"] or lost
        text = f"{_STOPS[stop]}. It lost points in {_first_of(stopped)}."
        yield Doubt(Kind.STOPPED, text, stopped[0].id)
    if flagged := [result for result in report.results if result.flags]:
        text = f"Too few expansions in {_first_of(flagged)}, on {flagged[0].flags[0]}"
        yield Doubt(Kind.TOO_FEW_EXPANSIONS, text, flagged[0].id)
    for part, title in report.part_titles.items():
        if failed := _unexplained_hidden_failures(report.of_part(part), voided):
            name, tests = title.partition(":")[0], listed([result.id for result in failed])
            text = f"{name} passes every visible test, but not the hidden {tests}."
            if failed[0].cause:
                text += f" Likely cause: {failed[0].cause}"
            yield Doubt(Kind.HIDDEN_ONLY, text, failed[0].id)


def _first_of(results: list[GradedResult]) -> str:
    first, more = results[0], len(results) - 1
    others = f" and {more} more test{'s' * (more > 1)}" if more else ""
    return f"{first.id} ({first.title}){others}"


def _unexplained_hidden_failures(
    results: list[GradedResult], voided: Collection[str]
) -> list[GradedResult]:
    """How answers fail that were written for the public problems.

    Those can look like a known mistake on other problems. So a named mistake explains the failure
    only where a void may have taken away the visible test that finds it.
    """
    if {result.status for result in results if not result.hidden} - {"skipped"} != {"passed"}:
        return []
    has_void = part_number(results[0].id) in map(part_number, voided)
    failed = [result for result in results if result.status == "failed" and not result.follows]
    return [one for one in failed if one.fault not in _STOPS and not (has_void and one.diagnosis)]
