"""`searchlab audit`: grade every known right and wrong submission, and report any misgrade."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import combinations, islice

import msgspec
from rich.console import Console
from rich.progress import track

from autograder.assignment import Assignment, packaged_root
from autograder.errors import KitError
from autograder.grading import find_upload, grade
from autograder.part import Part, discover_parts
from autograder.results import GradedResult
from autograder.rubric import default_weights, read_rubric
from autograder.staff.catalogue import Entry, under_rules
from autograder.staff.misgrades import PairVerdict, Verdict, VoidVerdict
from autograder.staff.own_catalogue import catalogue_of, kit_sources
from autograder.staff.pool import grade_many
from autograder.uploads.finder import Upload

PAIRS = 20
_STALL_SECONDS = 2  # Several entries hang on purpose, and none that is right is ever slow.
_NAME_WIDTH = 52


def audit(assignment: Assignment, only: str = "", pairs: int = PAIRS) -> list[Verdict]:
    """Grade the entries of the parts that are on, or those with `only` in their name.

    Then grade up to `pairs` submissions with two of those mistakes from different parts, as many
    with two from one part, and a wrong one under a void of each test that covers a piece.
    """
    if not any(_entries(assignment, assignment.parts, only)):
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
        grading=msgspec.structs.replace(settings.grading, carry_forward=True, award=()),
        limits=msgspec.structs.replace(settings.limits, stall_seconds=_STALL_SECONDS),
        weights={},
        parts=settings.parts | usual,
    )
    parts = [part for part in assignment.parts if part.id not in assignment.brought]
    unchanged = tuple(part for part in parts if part.is_built_in and not part.changed_problem)
    numerals = {part.numeral for part in discover_parts(assignment.root).values()}
    verdicts = []
    # The kit's entries edit the kit's reference, which has none of the course's own classes.
    others = [part for part in parts if part not in unchanged]
    for authors, graded in (unchanged, unchanged), (others, parts):
        absent = numerals - {part.numeral for part in graded}
        entries = [e for e in _entries(assignment, authors, only) if not _is_only_in(absent, e[1])]
        if entries:
            whole = replace(assignment, settings=settings, parts=tuple(graded))
            alone = grade_entries(whole, entries)
            verdicts += alone
            if pairs:
                both = grade_pairs(whole, _pairs(whole, alone, pairs))
                verdicts += [*both, *_under_voids(whole, [*both, *alone])]
    if not verdicts:
        raise KitError(f"--only: each entry with {only!r} is about a part that is not audited.")
    return verdicts


def _is_only_in(numerals: set[str], entry: Entry) -> bool:
    """Do only these parts charge for this mistake? Without them it cannot be judged."""
    return not entry.is_right and all(name.partition(".")[0] in numerals for name in entry.within)


def _entries(
    assignment: Assignment, parts: Iterable[Part], only: str
) -> Iterator[tuple[Part, Entry]]:
    for part in parts:
        for entry in catalogue_of(part, assignment.given):
            if only in f"{part.id} {entry.name}":
                yield part, entry


def grade_entries(assignment: Assignment, entries: Sequence[tuple[Part, Entry]]) -> list[Verdict]:
    weights, verdicts = default_weights(assignment), {}
    graded = grade_many(
        assignment, enumerate(upload_of(assignment, *entry) for entry in entries), by_students=False
    )
    progress = Console(stderr=True)
    shown = {"console": progress, "transient": True, "disable": not progress.is_terminal}
    with closing(graded):  # After an error, its workers must end before the interpreter does.
        for index, report in track(graded, "Auditing", len(entries), **shown):  # type: ignore[arg-type]
            if isinstance(report, Exception):
                raise report
            verdicts[index] = Verdict(*entries[index], report, weights)
    return [verdicts[index] for index in sorted(verdicts)]


def _pairs(
    assignment: Assignment, verdicts: Sequence[Verdict], count: int
) -> list[tuple[Verdict, Verdict]]:
    """As the seed draws them: `count` pairs from two parts, and `count` from one."""
    candidates = list(combinations([verdict for verdict in verdicts if verdict.failed], 2))
    random.Random(assignment.settings.seed).shuffle(candidates)
    apart = [(a, b) for a, b in candidates if a.is_apart_from(b)]
    together = [(a, b) for a, b in candidates if not a.is_apart_from(b)]
    return [
        pair
        for pairs in (apart, together)
        for pair in islice((pair for pair in pairs if can_combine(assignment, *pair)), count)
    ]


def can_combine(assignment: Assignment, one: Verdict, other: Verdict) -> bool:
    """Not if they edit the same lines, where one would only replace the other."""
    try:
        this_way = upload_of(assignment, one.part, _both(one.entry, other.entry))
        that_way = upload_of(assignment, one.part, _both(other.entry, one.entry))
        for source in this_way.sources.values():  # A `break` may have lost its loop.
            compile(source, "", "exec")
    except (KitError, SyntaxError):
        return False
    return this_way.sources == that_way.sources


def grade_pairs(
    assignment: Assignment, pairs: Sequence[tuple[Verdict, Verdict]]
) -> list[PairVerdict]:
    graded = grade_entries(assignment, [(a.part, _both(a.entry, b.entry)) for a, b in pairs])
    return [PairVerdict(**vars(v), halves=pair) for v, pair in zip(graded, pairs, strict=True)]


def _both(one: Entry, other: Entry) -> Entry:
    name, edits = f"{one.name} + {other.name}", [*one.edits, *other.edits]
    return Entry(name, edits, causes=one.causes + other.causes, within=one.within + other.within)


def _under_voids(assignment: Assignment, verdicts: Sequence[Verdict]) -> Iterator[VoidVerdict]:
    """For each test that covers a piece: of those that fail it, the one that is forgiven most."""

    def carried(verdict: Verdict) -> int:
        return sum(result.status == "carried" for result in verdict.report.results)

    for test in read_rubric(assignment):
        failing = [verdict for verdict in verdicts if test.covers and test.id in verdict.lost]
        if failing:
            yield grade_under_void(assignment, max(failing, key=carried), test.id)


def grade_under_void(assignment: Assignment, before: Verdict, test_id: str) -> VoidVerdict:
    settings = msgspec.structs.replace(assignment.settings, weights={test_id: 0})
    upload = upload_of(assignment, before.part, before.entry)
    report = grade(replace(assignment, settings=settings), upload)
    [voided] = (result for result in before.report.results if result.id == test_id)
    return VoidVerdict(before.part, before.entry, report, before.weights, voided, before)


def upload_of(assignment: Assignment, part: Part, entry: Entry) -> Upload:
    """The kit's entries edit the kit's reference, so a course may write its own in any style."""
    is_kits = part.is_built_in and not part.changed_problem
    reference = find_upload(
        assignment, (packaged_root() if is_kits else assignment.root) / "solution"
    )
    sources = {name: source.decode() for name, source in reference.sources.items()}
    if part.is_built_in and not is_kits:  # The kit's searches, on the course's states.
        sources["search.py"] = kit_sources()["search.py"]
    sources = entry.sources(sources)
    if part.is_built_in:
        adapted = under_rules(sources, assignment.rules)
        sources = adapted if is_kits else sources | {"search.py": adapted["search.py"]}
    return replace(reference, sources={name: text.encode() for name, text in sources.items()})


def matrix(verdicts: Sequence[Verdict]) -> str:
    """A row for each entry and a column for each test, with the test numbers written downwards."""
    verdicts = [verdict for verdict in verdicts if not isinstance(verdict, VoidVerdict)]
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


def tally(verdicts: Sequence[Verdict], other_misgrades: int = 0) -> str:
    single = [verdict for verdict in verdicts if type(verdict) is Verdict]
    wrong = [verdict for verdict in single if not verdict.entry.is_right]
    pairs = sum(isinstance(verdict, PairVerdict) for verdict in verdicts)
    voids = len(verdicts) - len(single) - pairs
    count = len(misgrades(verdicts)) + other_misgrades
    named = sum(verdict.named for verdict in wrong)
    return (
        f"{len(single) - len(wrong)} right and {len(wrong)} wrong submissions"
        f"{f', {pairs} with two mistakes' if pairs else ''}"
        f"{f', {voids} under a void' if voids else ''}; "
        f"true cause named for {named} of {len(wrong)}; {count} misgrades."
    )


def _mark(result: GradedResult) -> str:
    return {"passed": ".", "carried": "c", "failed": "x" if result.root else "X"}.get(
        result.status, "?"
    )
