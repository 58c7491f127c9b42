"""`make fingerprints`: run each known mistake on its battery, and record how it behaves.

The code that runs is the kit's own reference with edits, so it needs no sandbox. A line of a
battery's file is made again only if its code, its cases or the kind of fingerprint has changed.
"""

import argparse
import builtins
import re
import signal
import symtable
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import astuple
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

import msgspec

from autograder.assignment import Assignment, load_assignment, packaged_root
from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.golden import Case
from autograder.judging.battery import (
    CaseLine,
    FingerprintLine,
    Line,
    MistakeLine,
    Subject,
    digest,
    read_battery,
)
from autograder.judging.student import Student
from autograder.rules import Rules, use_rules
from autograder.sandbox.job import Fault, Job, Reply
from autograder.sandbox.meter import load_function
from autograder.staff import search_mistakes
from autograder.staff.catalogue import Edit, Entry
from autograder.staff.mistakes import (
    REFERENCE,
    Function,
    KnownMistake,
    Style,
    fingerprints_on,
    functions_of,
    reference,
)

Key = tuple[str, str, str]  # The first three fields of a FingerprintLine.

_STYLES_WITH_PAIRS = 3  # There are many pairs, so they are recorded in the first styles only.
_MOST_CPU_SECONDS = 20  # For one job. Those that end take less than one.


class Programs(NamedTuple):
    """The code behind one line of fingerprints: every way of one mistake, in one style."""

    mistake: str
    style: str
    rules: Rules
    sources: list[str]


@cache
def kit() -> Assignment:
    return load_assignment(packaged_root(), "all")


@cache
def known_mistakes() -> list[KnownMistake]:
    """Those of BFS and A*, and those in each part's staff/mistakes.py."""
    found = list(search_mistakes.MISTAKES)
    for part in kit().parts:
        if (part.folder / "staff/mistakes.py").is_file():
            found += part.module("staff.mistakes").MISTAKES
    return found


@cache
def functions() -> dict[str, Function]:
    return {function.name: function for function in functions_of(known_mistakes())}


def programs_of(function: Function) -> list[Programs]:
    """The reference comes first, so that mistakes that act alike are told in a likely order."""
    mistakes = {one.id: ways for one in known_mistakes() if (ways := one.ways_in(function))}
    common = [one.id for one in known_mistakes() if one.is_common and one.ways_in(function)]
    found, seen = [], set[tuple[str, Rules, str]]()
    for number, style in enumerate([REFERENCE, *function.styles]):
        edits: dict[str, list[Sequence[Edit]]] = {"": [[]]}
        for id, ways in mistakes.items():
            edits[id] = [way.edits for way in ways if way.style in (REFERENCE, style)]
        if number < _STYLES_WITH_PAIRS:
            for one, other in combinations(common, 2):
                edits[f"{one}+{other}"] = [[*mistakes[one][0].edits, *mistakes[other][0].edits]]
        for id, each in edits.items():
            # A way that replaces the whole body is the same in every style.
            fitting = _fitting(function, style, each)
            if sources := [code for code in fitting if (id, style.rules, code) not in seen]:
                seen.update((id, style.rules, code) for code in sources)
                found.append(Programs(id, style.name, style.rules, sources))
    return found


def _fitting(function: Function, style: Style, each: Sequence[Sequence[Edit]]) -> Iterator[str]:
    """The style with each set of edits that fits it: one that finds its text and leaves Python."""
    styled = Entry(style.name, style.edits).sources(reference(function.file))
    for edits in each:
        with suppress(KitError):
            source = Entry("", edits).sources(styled)[function.file]
            if not _flaw(source):
                yield source


def _flaw(source: str) -> str:
    """Why this code cannot run, if it cannot. That crash would be no sign of a known mistake."""
    try:
        module = symtable.symtable(source, "", "exec")
    except SyntaxError as error:
        return f"it is not valid Python: {error.msg}, at {(error.text or '').strip()!r}"
    defined = {*module.get_identifiers(), *vars(builtins)}
    scopes = module.get_children()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if symbol.is_global() and symbol.get_name() not in defined:
                return f"it uses the name {symbol.get_name()}, which is not defined"
    return ""


class _Stopped(BaseException):
    """Not an Exception, so that no probe catches it."""


class _Meter:
    """Counts the steps of a job that runs in this process, and keeps its notes."""

    def __init__(self, stop_after: int | None) -> None:
        self._stop_after, self.steps, self.events = stop_after, 0, list[Any]()

    def step(self) -> None:
        self.steps += 1
        if self._stop_after is not None and self.steps > self._stop_after:
            raise _Stopped

    def pulse(self) -> None:
        """Nothing is timed here."""

    def note(self, event: Any) -> None:
        self.events.append(event)


def _run_here(source: str, job: Job, *_: object) -> Reply:
    """In place of the sandbox. All data passes through JSON, as it does there."""
    [name] = job.modules
    modules = {name: ModuleType(name), "utils": kit().provided("utils")}
    exec(source, vars(modules[name]))
    meter, before = _Meter(job.stop_after), {name: sys.modules.get(name) for name in modules}
    sys.modules.update(modules)
    try:
        value, fault = load_function(job.probe)(meter, **_as_sent(job.arguments)), None
    except (Exception, _Stopped) as error:
        value, fault = None, Fault("exception", type(error).__name__)
    finally:
        for name, module in before.items():
            del sys.modules[name]
            if module is not None:
                sys.modules[name] = module
    return Reply(_as_sent(value), fault, meter.steps, tuple(_as_sent(meter.events)))


def _as_sent(value: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def subject_of(function: Function, source: str) -> Subject[Any]:
    """The function in this source, as the grader would see it in a submission."""
    student = Student(kit(), partial(_run_here, source), {})
    student.begin_test(deadline=float("inf"))
    return function.subject(student, function.name)


def path_of(function: Function) -> Path:
    return subject_of(function, "").path


@cache
def drawn_cases(function: Function) -> list[Case]:
    """As they would be read from the battery's file."""
    return msgspec.convert(_as_sent(function.cases()), list[Case])


def _by_key(function: Function, cases: Sequence[Case]) -> dict[Key, Programs]:
    of_cases, found = digest(msgspec.json.encode(cases)), {}
    for programs in programs_of(function):
        # A comment in the reference may change without making the line stale.
        code = [re.sub(r"\s*#.*", "", source) for source in programs.sources]
        found[programs.mistake, programs.style, digest([of_cases, code])] = programs
    return found


def _subjects(function: Function, programs: Programs) -> list[Subject[Any]]:
    use_rules(programs.rules.tie_break, *programs.rules.move_order)
    return [subject_of(function, source) for source in dict.fromkeys(programs.sources)]


def _line(name: str, key: Key, programs: Programs) -> FingerprintLine:
    """In a process of the pool, where a timer may end code that loops without a step."""

    def give_up(*_: object) -> NoReturn:
        raise _Stopped

    signal.signal(signal.SIGVTALRM, give_up)
    function, found = functions()[name], []
    subjects, cases = _subjects(function, programs), drawn_cases(function)
    for subject in subjects:
        signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_CPU_SECONDS)
        found += function.record(subject, cases)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    sample = digest(fingerprints_on(subjects[0], cases))
    return FingerprintLine(*key, list(dict.fromkeys(found)), sample)


def _stored(function: Function) -> Sequence[Line]:
    path = path_of(function)
    return read_battery(path).lines if path.is_file() else []


def _still_true(
    function: Function, every: dict[Key, Programs], cases: Sequence[Case]
) -> dict[Key, FingerprintLine]:
    """The lines on record, or none if the subject now makes other fingerprints of the same code.

    Such a change shows in no digest of code, so each mistake is run once to look for it.
    """
    lines = [line for line in _stored(function) if isinstance(line, FingerprintLine)]
    stored = {(line.mistake, line.style, line.made_from): line for line in lines}
    checked = set()
    for key, programs in every.items():
        line = stored.get(key)
        if line and line.mistake not in checked and "+" not in line.mistake:
            checked.add(line.mistake)
            subject = _subjects(function, programs)[0]
            if digest(fingerprints_on(subject, cases)) != line.sample:
                return {}
    return stored


def _opening_lines(function: Function, cases: Sequence[Case]) -> list[Line]:
    """The mistakes, and then the cases."""
    lines: dict[str, Line] = {}
    for mistake in known_mistakes():
        for way in mistake.ways_in(function):
            # Or the way would be left out in silence.
            if flaw := _flaw(way.source(mistake.id)):
                raise KitError(f"{mistake.id}: a way of {function.name} cannot run: {flaw}.")
            if way.style not in (REFERENCE, *function.styles):
                raise KitError(f'{mistake.id}: "{way.style.name}" is no style of {function.name}.')
            broader = mistake.broader.id if mistake.broader else ""
            lines[mistake.id] = MistakeLine(
                mistake.id, mistake.sentence, mistake.is_general, broader
            )
            if mistake.broader:
                lines[broader] = MistakeLine(*astuple(mistake.broader))
    return [*lines.values(), *(CaseLine(case.name, case.problem, case.expect) for case in cases)]


def is_current(function: Function) -> bool:
    """Are the mistakes and the fingerprints on record right for the cases on record?"""
    cases = read_battery(path_of(function)).cases
    every = _by_key(function, cases)
    stored = _still_true(function, every, cases)
    return [*_opening_lines(function, cases), *map(stored.get, every)] == _stored(function)


def record(function: Function, anew: bool = False) -> None:
    cases = drawn_cases(function)
    opening, every = _opening_lines(function, cases), _by_key(function, cases)
    lines = {} if anew else _still_true(function, every, cases)
    stale = {key: programs for key, programs in every.items() if key not in lines}
    with ProcessPoolExecutor() as pool:
        made = pool.map(partial(_line, function.name), stale, stale.values())
        lines |= zip(stale, made, strict=True)
    text = msgspec.json.Encoder().encode_lines([*opening, *(lines[key] for key in every)])
    write_atomically(path_of(function), text)
    read_battery.cache_clear()
    print(f"{function.name}: recorded {len(stale)} of {len(every)} lines.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FUNCTION", help="default: all of them")
    parser.add_argument("--anew", action="store_true", help="keep no line that is on record")
    options = parser.parse_args()
    if unknown := set(options.names) - functions().keys():
        parser.error(f"{min(unknown)} has no battery. These have: {', '.join(functions())}.")
    try:
        for name in options.names or functions():
            record(functions()[name], options.anew)
    except KitError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
