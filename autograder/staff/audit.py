"""`searchlab audit`: grade every known right and wrong submission, and report any misgrade."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, islice, permutations

import msgspec
from rich.console import Console
from rich.progress import track

from autograder.assignment import Assignment, packaged_root
from autograder.errors import KitError
from autograder.grading import find_upload
from autograder.part import Part
from autograder.results import Report, Result
from autograder.rubric import default_weights
from autograder.staff.catalogue import Entry, under_rules
from autograder.staff.pool import grade_many
from autograder.uploads.finder import Upload

PAIRS = 20
_STALL_SECONDS = 2  # Several entries hang on purpose, and none that is right is ever slow.
_NAME_WIDTH = 52


@dataclass(frozen=True)
class Verdict:
    part: Part
    entry: Entry
    report: Report
    weights: Mapping[str, float]  # The tests' own, so that a course's points change no audit.
    halves: tuple["Verdict", ...] = ()  # For two mistakes at once: the verdict on each alone.

    @property
    def failed(self) -> list[Result]:
        """The tests that cost it points. One that is carried forward does not."""
        return [result for result in self.report.results if not result.is_fine]

    @property
    def loss(self) -> float:
        return sum(self.weights[result.id] for result in self.failed)

    @property
    def named(self) -> bool:
        """Was its true cause given where the student can see it?"""
        return self._names(self.entry)

    def misgrades(self) -> Iterator[str]:
        entry, failed = self.entry, self.failed
        if unjudged := [result.id for result in failed if result.status != "failed"]:
            yield f"was not judged on {' '.join(unjudged)}"
        if entry.is_right:
            if faults := [
                r.id for r in self.report.results if r in failed or r.status == "carried"
            ]:
                yield f"is right, but fails {' '.join(faults)}"
            return
        # One mistake can make another harmless, as when a search with its own counter gets states
        # that share a tiebreak_idx. The other's tests then pass with no stand-in.
        passed = {result.id for result in self.report.results if result.status == "passed"}
        halves = [half for half in self.halves if not passed >= {r.id for r in half.failed}]
        least, most = halves[0].entry.loses if len(halves) == 1 else entry.loses
        if not failed:
            yield "is wrong, but keeps full marks"
        elif not least <= self.loss <= most:
            yield f"loses {self.loss:g}, outside its range of {least:g} to {most:g}"
        if failed and all(result.hidden for result in failed):
            yield "is caught only by hidden tests"
        if unrelated := [result.id for result in failed if not _is_within(result, entry)]:
            yield f"loses points on the unrelated {' '.join(unrelated)}"
        for result in failed:
            if result.diagnosis and not result.root and result.diagnosis not in entry.causes:
                yield f"is given the wrong cause {result.diagnosis} by {result.id}"
        for half, other in permutations(halves, 2):
            if half.named and not self._names(half.entry):
                yield f"is not told of its second mistake, {half.entry.causes[0]}"
            yield from self._false_roots(half, other)

    def _names(self, entry: Entry) -> bool:
        visible = {result.diagnosis for result in self.failed if not result.hidden}
        return not visible.isdisjoint(entry.causes[:1])

    def _false_roots(self, mended: "Verdict", left: "Verdict") -> Iterator[str]:
        """A test that is put down to one mistake alone must pass once that one is mended."""
        still_failing = {result.id for result in left.failed}
        for result in self.report.results:
            roots = set(re.findall(r"\w+\.\d+", result.output.partition("follows from")[2]))
            blames_only_it = result.follows and roots and roots.isdisjoint(still_failing)
            if blames_only_it and result.status == "failed" and result.id in still_failing:
                yield f'is told that {result.id} follows from "{mended.entry.name}" alone'


def _is_within(result: Result, entry: Entry) -> bool:
    return not {result.id, result.id.partition(".")[0]}.isdisjoint(entry.within)


def audit(assignment: Assignment, only: str = "", pairs: int = PAIRS) -> list[Verdict]:
    """Grade the entries of the parts that are on, or those with `only` in their name.

    Then grade up to `pairs` submissions that have two of those mistakes, from different parts.
    """
    if not any(_entries(assignment.parts, only)):
        raise KitError(f"--only: no entry has {only!r} in its part or name.")
    settings = assignment.settings
    # The entries' ranges count on carrying forward, on the tests that the course has voided, and
    # on the usual options of the kit's parts.
    usual = {
        part.id: msgspec.structs.replace(settings.parts[part.id], options={})
        for part in assignment.parts
        if part.is_built_in
    }
    settings = msgspec.structs.replace(
        settings,
        grading=msgspec.structs.replace(settings.grading, carry_forward=True),
        limits=msgspec.structs.replace(settings.limits, stall_seconds=_STALL_SECONDS),
        weights={},
        parts=settings.parts | usual,
    )
    parts = [part for part in assignment.parts if part.id not in assignment.brought]
    kits = tuple(part for part in parts if part.is_built_in)
    verdicts = []
    # The kit's entries edit the kit's reference, which has no code for a course's own parts.
    for authors, graded in (kits, kits), ([part for part in parts if part not in kits], parts):
        if entries := list(_entries(authors, only)):
            whole = replace(assignment, settings=settings, parts=tuple(graded))
            alone = _grade(whole, entries)
            chosen = list(islice(_pairs(whole, alone), pairs))
            both = _grade(whole, [(one.part, _both(one, other)) for one, other in chosen])
            verdicts += alone + [
                replace(v, halves=two) for v, two in zip(both, chosen, strict=True)
            ]
    return verdicts


def _entries(parts: Iterable[Part], only: str) -> Iterator[tuple[Part, Entry]]:
    for part in parts:
        for entry in part.module("staff.catalogue").ENTRIES:
            if only in f"{part.id} {entry.name}":
                yield part, entry


def _grade(assignment: Assignment, entries: Sequence[tuple[Part, Entry]]) -> list[Verdict]:
    weights, verdicts = default_weights(assignment), {}
    graded = grade_many(assignment, enumerate(upload_of(assignment, *entry) for entry in entries))
    progress = Console(stderr=True)
    shown = {"console": progress, "transient": True, "disable": not progress.is_terminal}
    for index, report in track(graded, "Auditing", len(entries), **shown):  # type: ignore[arg-type]
        if isinstance(report, Exception):
            raise report
        verdicts[index] = Verdict(*entries[index], report, weights)
    return [verdicts[index] for index in sorted(verdicts)]


def _pairs(
    assignment: Assignment, verdicts: Sequence[Verdict]
) -> Iterator[tuple[Verdict, Verdict]]:
    """In an order that the seed draws: two mistakes that cost points in different parts."""
    candidates = list(combinations([verdict for verdict in verdicts if verdict.failed], 2))
    random.Random(assignment.settings.seed).shuffle(candidates)
    for one, other in candidates:
        charged = {result.part for result in one.failed}
        # Two mistakes of one part may lie in one function, and its stand-in would remove both.
        if one.part != other.part and charged.isdisjoint(r.part for r in other.failed):
            with suppress(KitError, SyntaxError):  # They edit the same lines.
                upload_of(assignment, one.part, _both(one, other))
                yield one, other


def _both(first: Verdict, second: Verdict) -> Entry:
    """Each mistake may cost about what it costs alone, and nothing in any other part."""
    one, other = first.entry, second.entry
    parts = {result.id.partition(".")[0] for result in (*first.failed, *second.failed)}
    # A stand-in for a search only estimates what a real one would do with wrong states.
    least, most = one.loses[0] + other.loses[0], one.loses[1] + other.loses[1]
    name, edits = f"{one.name} + {other.name}", [*one.edits, *other.edits]
    return Entry(name, edits, (least, most), one.causes + other.causes, tuple(parts))


def upload_of(assignment: Assignment, part: Part, entry: Entry) -> Upload:
    """The kit's entries edit the kit's reference, so a course may write its own in any style."""
    root = packaged_root() if part.is_built_in else assignment.root
    reference = find_upload(assignment, root / "solution")
    sources = entry.sources({name: source.decode() for name, source in reference.sources.items()})
    if part.is_built_in:
        sources = under_rules(sources, assignment.rules)
    return replace(reference, sources={name: text.encode() for name, text in sources.items()})


def matrix(verdicts: Sequence[Verdict]) -> str:
    """A row for each entry and a column for each test, with the test numbers written downwards."""
    report = verdicts[-1].report  # A course's own entries come last, and are graded on all.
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
        rows = (verdict.report.of_part(tests[0].part) for tests in columns)
        marks = (
            "".join(map(_mark, row)).ljust(len(tests))
            for row, tests in zip(rows, columns, strict=True)
        )
        causes = dict.fromkeys(result.diagnosis for result in verdict.failed if result.diagnosis)
        name = f"{verdict.part.numeral} {verdict.entry.name}"[:_NAME_WIDTH]
        lines.append(
            f"{name:{_NAME_WIDTH}} {' '.join(marks)} {verdict.report.score:5g}  {' '.join(causes)}"
        )
    lines.append(
        ". passes   X fails   x fails, and points back to an X"
        "   c is carried forward   ? was not judged"
    )
    return "\n".join(line.rstrip() for line in lines)


def misgrades(verdicts: Sequence[Verdict]) -> list[str]:
    return [
        f'{verdict.part.id}, "{verdict.entry.name}" {misgrade}'
        for verdict in verdicts
        for misgrade in verdict.misgrades()
    ]


def tally(verdicts: Sequence[Verdict]) -> str:
    single = [verdict for verdict in verdicts if not verdict.halves]
    wrong = [verdict for verdict in single if not verdict.entry.is_right]
    pairs = len(verdicts) - len(single)
    named = sum(verdict.named for verdict in wrong)
    return (
        f"{len(single) - len(wrong)} right and {len(wrong)} wrong submissions"
        f"{f', and {pairs} with two mistakes' if pairs else ''}; "
        f"true cause named for {named} of {len(wrong)}; {len(misgrades(verdicts))} misgrades."
    )


def _mark(result: Result) -> str:
    return {"passed": ".", "carried": "c", "failed": "x" if result.root else "X"}.get(
        result.status, "?"
    )
