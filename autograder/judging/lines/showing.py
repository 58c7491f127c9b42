"""Passages as text: the student's own source, with what each line read and did beside it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from autograder.judging.lines.choosing import MOST_LINES, Passage
from autograder.judging.lines.execution import Execution, Lines
from autograder.judging.lines.traps import trap_on
from autograder.probes.tracing import Line, Statement, Value
from autograder.sandbox.replies import safe_text

_MOST_LINES_OF_A_STATEMENT = 6
_MOST_NOTES = 2
_WIDTH = 100
_LONGEST_SOURCE = 160
_LONGEST_COMMENT = 170
_LONGEST_ASIDE = 50  # A longer value is shown only where a line makes it, or raises.
_MOST_RESULTS = 9
_TESTS = "compare", "test"
_NO_DATA = "<a function>", "<a module>", "<a class>"


@dataclass(frozen=True)
class Excerpt:
    text: str
    places: tuple[str, ...]  # Such as "search.py:44".


class Listing:
    """The student's files, beside the template's."""

    def __init__(self, sources: Mapping[str, bytes], templates: Mapping[str, bytes]) -> None:
        self._lines = {file: _split(source) for file, source in sources.items()}
        self._provided = {line.strip() for text in templates.values() for line in _split(text)}

    def lines_of(self, statement: Statement) -> dict[int, str]:
        """By number, without blank lines and comments."""
        lines = self._lines.get(statement.file, [])
        numbers = range(max(statement.line, 1), min(statement.last_line, len(lines)) + 1)
        code = [n for n in numbers if lines[n - 1].strip()[:1] not in ("", "#")]
        return {n: lines[n - 1] for n in code[:_MOST_LINES_OF_A_STATEMENT]}

    def is_provided(self, statement: Statement) -> bool:
        return all(text.strip() in self._provided for text in self.lines_of(statement).values())


def _split(source: bytes) -> list[str]:
    lines = (line.decode("utf-8-sig", "replace").expandtabs(4) for line in source.splitlines())
    return [safe_text(line.rstrip(), _LONGEST_SOURCE) for line in lines]


def excerpt(run: Execution, passages: Sequence[Passage], listing: Listing) -> Excerpt | None:
    fitted = _fit(run, passages, listing)
    fitted.sort(key=lambda passage: (passage.is_the_rest, passage.lines[0]))
    shown = [at for passage in fitted for at in passage.lines]
    if not shown:
        return None
    statements = [run.statement(at) for at in shown]
    files = list(dict.fromkeys(statement.file for statement in statements))
    rows = [f"Your code did this ({', '.join(files)}):"]
    for passage in fitted:
        rows += [f"  {row}" for row in passage.heading.splitlines()]
        rows += _rows(run, passage.lines, listing, len(files) > 1)
    traps = {run.statement(at).line: trap for at in shown if (trap := trap_on(run, at))}
    first_lines = {trap: number for number, trap in reversed(traps.items())}
    notes = [f"Note on line {number}: {trap}" for trap, number in first_lines.items()]
    rows += notes[::-1][:_MOST_NOTES]
    places = (f"{each.file}:{number}" for each in statements for number in listing.lines_of(each))
    text = "\n".join(safe_text(row, 2 * _LONGEST_COMMENT) for row in rows)
    return Excerpt(text, tuple(dict.fromkeys(places)))


def _fit(run: Execution, passages: Sequence[Passage], listing: Listing) -> list[Passage]:
    """As much as there is room for: first the statements that are new, then what gives context."""
    written = {each.function for each in _run_statements(run) if not listing.is_provided(each)}
    wanted: list[dict[int, Lines]] = []  # For each passage, the runs of each of its statements.
    taken: set[int] = set()  # A line belongs to the first passage that has it.
    for passage in passages:
        wanted.append({})
        for at in dict.fromkeys(passage.lines):
            if at not in taken and (run.statement(at).function in written or at == run.crash):
                wanted[-1].setdefault(run.lines[at].statement, []).append(at)
        taken.update(passage.lines)

    def size(statements: Iterable[int]) -> int:
        return sum(len(listing.lines_of(run.trace.statements[each])) for each in statements)

    chosen: list[list[int]] = [[] for _ in passages]

    def take(own: list[int], statements: list[int]) -> None:
        if 0 < size(statements) <= MOST_LINES - sum(map(size, chosen)):
            own += statements

    for own, runs in zip(chosen, wanted, strict=True):
        for statement, ats in runs.items():
            if not any(statement in other for other in chosen) and not _is_minor(run, ats[0]):
                take(own, [statement])
    for own, runs in zip(chosen, wanted, strict=True):
        for statement in [each for each in runs if own and each not in own]:
            take(own, [statement])
    for own, runs, passage in zip(chosen, wanted, passages, strict=True):
        if not own and passage.is_worth_repeating:
            take(own, list(runs))
    return [
        replace(passage, lines=sorted(at for statement in own for at in runs[statement]))
        for own, runs, passage in zip(chosen, wanted, passages, strict=True)
        if own
    ]


def _run_statements(run: Execution) -> list[Statement]:
    return [run.trace.statements[number] for number in {line.statement for line in run.lines}]


def _is_minor(run: Execution, at: int) -> bool:
    line = run.lines[at]
    only_prints = [value.callee for value in line.read[-1:]] == ["print"]
    return not line.raised and (only_prints or run.statement(at).kind == "def")


def _rows(run: Execution, lines: Lines, listing: Listing, names_files: bool) -> list[str]:
    runs: dict[int, Lines] = {}  # Of each statement.
    for at in lines:
        runs.setdefault(run.lines[at].statement, []).append(at)
    groups = list(runs.values())
    functions = list(dict.fromkeys(run.statement(at).function for at in lines))
    is_folded = len(groups) < len(lines)
    if is_folded:  # With the turns of a loop side by side, the order of the source is the clearer.
        groups.sort(key=lambda ats: _source_order(run.statement(ats[0]), functions))

    def owner(ats: Lines) -> tuple[str, int]:
        return run.statement(ats[0]).function, 0 if is_folded else run.lines[ats[0]].call

    owners = list(dict.fromkeys(map(owner, groups)))
    rows, known = [], set[tuple[str, str]]()
    for (function, call), members in groupby(groups, owner):
        block = [(ats, listing.lines_of(run.statement(ats[0]))) for ats in members]
        texts = [text for _, source in block for text in source.values()]
        margin = min(len(text) - len(text.lstrip()) for text in texts)
        if len(owners) > 1:
            is_first = next(each for each in owners if each[0] == function) == (function, call)
            file = f"{run.statement(block[0][0][0]).file}, " if names_files else ""
            rows.append(f"         ({file}in {'' if is_first else 'another call of '}{function})")
        for ats, source in block:
            rows += [f"  {number:5}  {text[margin:]}" for number, text in source.items()]
            comment = _comment(run, ats, known)
            if comment and not rows[-1].endswith(f" {comment}"):  # As in `total = 0`.
                first = next(iter(source.values()))[margin:]
                indent = " " * (len(first) - len(first.lstrip()) + 13)
                fits = len(rows[-1]) + len(comment) + 4 <= _WIDTH
                rows[-1] += f"  # {comment}" if fits else ""
                rows += [] if fits else [f"{indent}# {comment}"]
    return rows


def _source_order(statement: Statement, functions: list[str]) -> tuple[int, int]:
    return functions.index(statement.function), statement.line


def _comment(run: Execution, ats: Lines, known: set[tuple[str, str]]) -> str:
    """`known` has the values that the lines above have shown, which are not shown again."""
    kind, lines = run.statement(ats[0]).kind, [run.lines[at] for at in ats]
    lines.sort(key=lambda line: bool(line.raised))  # In a recursion, it began first but ended last.
    results = [_result(line, kind) for line in lines]
    if len(set(results)) > 1:
        return _series(results)
    line = lines[-1]
    reads = [
        f"{value.source} is {value.text}"
        for value in _worth_showing(line, results[0])
        if (line.raised or (value.source, value.text) not in known)
        and all(value in other.read for other in lines)
    ]
    known.update((value.source, value.text) for value in (*line.read, *line.wrote))
    reads = list(dict.fromkeys(reads))
    while reads and len("; ".join([*reads, results[0]])) > _LONGEST_COMMENT:
        reads.remove(max(reads, key=len))
    return "; ".join(filter(None, [", ".join(reads), results[0]]))


def _worth_showing(line: Line, result: str) -> list[Value]:
    """What the line read, less what its result already says."""
    values = [each for each in line.read if each.role not in _TESTS and not _says_nothing(each)]
    if line.raised:
        return values
    compared = " ".join(value.source for value in line.read if value.role == "compare")
    changed = {value.source for value in line.wrote if value.role == "changed"}
    return [
        value
        for value in values
        if len(value.text) <= _LONGEST_ASIDE
        and value.source not in changed
        and f" {value.text} " not in f" {compared} "
        and not (value is line.read[-1] and (value.role == "call" or result.endswith(value.text)))
    ]


def _says_nothing(value: Value) -> bool:
    is_constant = value.text == value.source or value.source.lower().endswith(("inf')", 'inf")'))
    return is_constant or value.text in (*_NO_DATA, f"<{value.type}>")


def _result(line: Line, kind: str) -> str:
    """What one run of a line did."""
    tests = [value for value in line.read if value.role in _TESTS]
    compared = [_test(value) for value in tests]
    if line.raised:
        return ", ".join([*compared, f"raises {line.raised}"])
    if kind in ("if", "while"):
        is_whole = (
            len(tests) == 1 and tests == line.read[-1:] and tests[0].text == str(line.outcome)
        )
        if not tests or (is_whole and tests[0].role == "test"):
            return str(line.outcome)
        last = line.read[-1]
        if last.role not in _TESTS and len(last.text) <= _LONGEST_ASIDE:
            compared.append(f"{last.source} is {last.text}")  # It had the last word.
        return compared[0] if is_whole else ", ".join([*compared, f"so {line.outcome}"])
    if kind == "for" and not line.outcome:
        return "nothing to loop over"
    verbs = {"return": "returns ", "yield": "yields "}
    wrote = [
        f"{verbs.get(kind, 'yields ')}{value.text}"
        if value.role == "given"
        else f"{value.source} {'is now' if value.role == 'changed' else '='} {value.text}"
        for value in line.wrote
        if value.source != "_" and not (kind == "def" and _says_nothing(value))
    ]
    return ", ".join([*compared, *wrote])


def _test(value: Value) -> str:
    """A comparison has its values in place of its sides, and `is` and `in` stand as written."""
    return f"{value.source if value.role == 'compare' else f'({value.source})'} is {value.text}"


def _series(results: list[str]) -> str:
    """As in "n = 1; then 2; then 3", with the middle left out of a long one."""
    results = [result or "nothing changes" for result in results]
    for sign in " = ", " is now ", "returns ", "yields ":
        prefix = results[0].partition(sign)[0] + sign
        if all(each.startswith(prefix) and each.count(sign) == 1 for each in results):
            results[1:] = [each.removeprefix(prefix) for each in results[1:]]
    first, last = results[: _MOST_RESULTS - 1][: len(results) - 1], results[-1]
    while len(first) > 1 and len("; then ".join([*first, last])) > _LONGEST_COMMENT:
        first.pop()
    is_whole = len(first) == len(results) - 1
    return "; then ".join(first) + ("; then " if is_whole else "; ... last ") + last
