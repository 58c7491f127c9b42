"""`searchlab audit`: grade every known right and wrong submission, and report any misgrade."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec
from rich.console import Console
from rich.progress import track

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.grading import find_upload
from autograder.part import Part
from autograder.results import Report, Result
from autograder.rubric import default_weights
from autograder.staff.catalogue import Entry
from autograder.staff.pool import grade_many
from autograder.uploads.finder import Upload

_STALL_SECONDS = 2  # Several entries hang on purpose, and none that is right is ever slow.
_NAME_WIDTH = 52


@dataclass(frozen=True)
class Verdict:
    part: Part
    entry: Entry
    report: Report
    loss: float  # In the tests' own weights, so that a course's points do not change the audit.

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.report.results if not result.is_fine]

    @property
    def named(self) -> bool:
        """Was its true cause given where the student can see it?"""
        visible = {result.diagnosis for result in self.failed if not result.hidden}
        return not visible.isdisjoint(self.entry.causes[:1])

    def misgrades(self) -> Iterator[str]:
        entry, failed = self.entry, self.failed
        if unjudged := [result.id for result in failed if result.status != "failed"]:
            yield f"was not judged on {' '.join(unjudged)}"
        if entry.is_right:
            if failed:
                yield f"is right, but fails {' '.join(result.id for result in failed)}"
            return
        least, most = entry.loses
        if not failed:
            yield "is wrong, but keeps full marks"
        elif not least <= self.loss <= most:
            yield f"loses {self.loss:g}, outside its range of {least:g} to {most:g}"
        if failed and all(result.hidden for result in failed):
            yield "is caught only by hidden tests"
        unrelated = [
            result.id
            for result in failed
            if {result.id, result.id.partition(".")[0]}.isdisjoint(entry.within)
        ]
        if unrelated:
            yield f"loses points on the unrelated {' '.join(unrelated)}"
        for result in failed:
            if result.diagnosis and not result.follows and result.diagnosis not in entry.causes:
                yield f"is given the wrong cause {result.diagnosis} by {result.id}"


def audit(assignment: Assignment, only: str = "", skip: Collection[str] = ()) -> list[Verdict]:
    """Grade the entries of the parts that are on, or those with `only` in their name.

    `skip` holds the ids of tests to leave out.
    """
    limits = msgspec.structs.replace(assignment.settings.limits, stall_seconds=_STALL_SECONDS)
    # A test that the course has voided is audited too: the entries' ranges count on it.
    settings = msgspec.structs.replace(
        assignment.settings, limits=limits, weights=dict.fromkeys(skip, 0)
    )
    assignment = replace(assignment, settings=settings)
    entries = [
        (part, entry)
        for part in assignment.parts
        for entry in part.module("staff.catalogue").ENTRIES
        if only in f"{part.id} {entry.name}"
    ]
    if not entries:
        raise KitError(f"--only: no entry has {only!r} in its part or name.")
    weights, verdicts = default_weights(assignment), {}
    graded = grade_many(assignment, enumerate(upload_of(assignment, entry) for _, entry in entries))
    progress = Console(stderr=True)
    for index, report in track(
        graded,
        "Auditing",
        len(entries),
        console=progress,
        transient=True,
        disable=not progress.is_terminal,
    ):
        if isinstance(report, Exception):
            raise report
        loss = sum(weights[result.id] for result in report.results if not result.is_fine)
        verdicts[index] = Verdict(*entries[index], report, loss)
    return [verdicts[index] for index in sorted(verdicts)]


def upload_of(assignment: Assignment, entry: Entry) -> Upload:
    reference = find_upload(assignment, assignment.root / "solution")
    sources = entry.sources({name: source.decode() for name, source in reference.sources.items()})
    return replace(reference, sources={name: text.encode() for name, text in sources.items()})


def matrix(verdicts: Sequence[Verdict]) -> str:
    """A row for each entry and a column for each test, with the test numbers written downwards."""
    report = verdicts[0].report
    columns = [report.of_part(part) for part in report.part_titles]
    numerals = " ".join(f"{tests[0].id.partition('.')[0]:{len(tests)}}" for tests in columns)
    lines = [f"{'':{_NAME_WIDTH}} {numerals}"]
    for digit in -2, -1:
        digits = (
            "".join(test.id.partition(".")[2].rjust(2)[digit] for test in tests)
            for tests in columns
        )
        lines.append(f"{'':{_NAME_WIDTH}} {' '.join(digits)}")
    lines[-1] += " score  cause named"
    for verdict in verdicts:
        marks = ("".join(map(_mark, verdict.report.of_part(part))) for part in report.part_titles)
        causes = dict.fromkeys(result.diagnosis for result in verdict.failed if result.diagnosis)
        name = f"{verdict.part.numeral} {verdict.entry.name}"[:_NAME_WIDTH]
        lines.append(
            f"{name:{_NAME_WIDTH}} {' '.join(marks)} {verdict.report.score:5g}  {' '.join(causes)}"
        )
    lines.append(". passes   X fails   x fails, and points back to an X   ? was not judged")
    return "\n".join(line.rstrip() for line in lines)


def misgrades(verdicts: Sequence[Verdict]) -> list[str]:
    return [
        f'{verdict.part.id}, "{verdict.entry.name}" {misgrade}'
        for verdict in verdicts
        for misgrade in verdict.misgrades()
    ]


def tally(verdicts: Sequence[Verdict]) -> str:
    wrong = [verdict for verdict in verdicts if not verdict.entry.is_right]
    named = sum(verdict.named for verdict in wrong)
    return (
        f"{len(verdicts) - len(wrong)} right and {len(wrong)} wrong submissions; "
        f"true cause named for {named} of {len(wrong)}; {len(misgrades(verdicts))} misgrades."
    )


def _mark(result: Result) -> str:
    return {"passed": ".", "failed": "x" if result.follows else "X"}.get(result.status, "?")
