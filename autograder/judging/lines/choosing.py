"""Which lines explain a failure. No function here knows of any particular mistake.

A *chooser* takes an `Execution` and returns passages, the most telling first. Those that fit are
shown in the order in which they ran.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.judging.lines.execution import Execution, Lines
from autograder.sandbox.job import Job

MOST_LINES = 12  # That one failure shows.
_FIRST_ORIGINS = 4
_LINES_OF_A_LOOP = 120
_LINES_BEFORE_A_STEP = 5


@dataclass(frozen=True)
class Passage:
    """Lines that are shown together. One that ran several times is shown once, with each result."""

    lines: Lines  # The most telling first.
    heading: str = ""
    is_worth_repeating: bool = False  # Even if other passages show all of its statements.
    is_the_rest: bool = False  # It only fills any room that is left, and is shown last.


def the_rest(lines: Lines) -> Passage:
    return Passage(lines, "At other times:", is_the_rest=True)


Chooser = Callable[[Execution], list[Passage]]


@dataclass(frozen=True)
class Focus:
    """Where to look for the lines of a failure."""

    job: Job  # As it is sent, with any stand-ins in it.
    choose: Chooser | None = None  # By default, the one call of the job's subject.
    step: int | None = None  # The step at which it went wrong, if not at the end.
    answer: Any = None  # What the job gave, if known. A run that gives another is not shown.


def only_call(name: str) -> Chooser:
    """If the function was called several times, nothing says which call was wrong."""

    def choose(run: Execution) -> list[Passage]:
        calls = _outermost(run, name)
        return whole_calls(run, calls) if len(calls) == 1 else []

    return choose


def nth_call(name: str, number: int = -1, deep: bool = True) -> Chooser:
    """Of the calls that the grader made, or else of all. With `deep`, into other files too."""

    def choose(run: Execution) -> list[Passage]:
        calls = _outermost(run, name) or run.calls_of(name)
        calls = calls[number:][:1]
        (passage,) = whole_calls(run, calls)
        files = {run.statement(run.own_lines(call)[0]).file for call in calls}
        return [Passage([at for at in passage.lines if deep or run.statement(at).file in files])]

    return choose


def last_calls(count: int) -> Chooser:
    """Of those that the grader made, whatever their function."""

    def choose(run: Execution) -> list[Passage]:
        calls = [number for number, call in enumerate(run.trace.calls) if call.caller is None]
        return whole_calls(run, calls[-count:])

    return choose


def every_call(name: str) -> Chooser:
    """For a failure that no one call shows. The lines that led to those calls come after."""

    def choose(run: Execution) -> list[Passage]:
        calls = run.calls_of(name)
        above = [at for call in calls for at in run.callers(call)]
        own = [at for call in calls for at in run.own_lines(call)]
        return [Passage([*own, *above, *run.with_calls(own)])]

    return choose


def _outermost(run: Execution, name: str) -> list[int]:
    return [call for call in run.calls_of(name) if run.trace.calls[call].caller is None]


def whole_calls(run: Execution, calls: Sequence[int], heading: str = "") -> list[Passage]:
    """The lines of these calls and of their helpers, with those that decided the answer first."""
    own = [at for call in calls for at in run.own_lines(call)]
    deciding = run.origins(run.own_lines(call)[-1] for call in calls)
    # A test that failed made no value, but it says why something is missing.
    refusing = [at for at in own if run.lines[at].outcome is False]
    lines = run.with_calls(own)
    inside = set(lines)
    first = [at for at in deciding if at in inside]
    base = [at for call in calls for at in _base_case(run, call)]
    return [Passage([*first[:_FIRST_ORIGINS], *base, *refusing, *first, *lines], heading)]


def _base_case(run: Execution, call: int) -> Lines:
    """Where the last recursion under this call turned back, and the test that made it do so."""
    functions, deepest = {run.trace.calls[call].function}, None
    while made := [inner for at in run.own_lines(call) for inner in run.calls_made(at)]:
        call = made[-1]
        if run.trace.calls[call].function in functions:
            deepest = run.own_lines(call)[-1]
        functions.add(run.trace.calls[call].function)
    return [] if deepest is None else [deepest, *run.guard(deepest)]


def recursive_call(run: Execution, call: int, heading: str) -> list[Passage]:
    """One call of a recursion without those below it, and the lines that led to that call."""
    function = run.trace.calls[call].function
    own = run.own_lines(call)
    helpers = [
        inner
        for at in own
        for made in run.calls_made(at)
        if not _leads_back(run, made, function)
        for inner in run.with_calls(run.own_lines(made))
    ]
    passages = [Passage([*reversed(own), *helpers], heading)]
    for caller in list(run.callers(call))[:1]:
        earlier = [at for at in run.own_lines(run.lines[caller].call) if at <= caller]
        lines = [at for at in run.origins([caller]) if at in earlier]
        passages.append(Passage(lines, "In the call above it:"))
    return passages


def _leads_back(run: Execution, call: int, function: str) -> bool:
    """Is this call a part of the recursion, as when two functions call each other?"""
    called = run.trace.calls[call].function
    everywhere = [at for same in run.calls_of(called) for at in run.own_lines(same)]
    below = {run.statement(at).function for at in run.with_calls(run.own_lines(call))}
    callees = {run.trace.calls[made].function for at in everywhere for made in run.calls_made(at)}
    return bool({function} & below or {function, called} & callees)


def crash(run: Execution) -> list[Passage]:
    """The line that raised, and the lines that made the values on it."""
    if (at := run.crash) is None:
        return []
    if run.trace.error == RecursionError.__name__:
        return last_lines(run)
    newest: dict[int, int] = {}  # The last run of each statement.
    origins = run.origins([at, *list(run.callers(run.lines[at].call))[:2]])
    before = run.leading_to(at)[:_LINES_BEFORE_A_STEP]
    # A test that should have kept it from this line may have been left to a helper.
    tests = [each for each in before[1:] if run.statement(each).kind == "if"]
    helpers = [run.own_lines(call)[-1] for test in tests for call in run.calls_made(test)[-1:]]
    for origin in [*origins, *before, *helpers]:
        if run.statement(origin).kind != "def" or run.lines[origin].call == run.lines[at].call:
            statement = run.lines[origin].statement
            newest[statement] = max(origin, newest.get(statement, origin))
    return [Passage([at, *newest.values()])]


def last_lines(run: Execution) -> list[Passage]:
    """For a run that does not end: the lines that it goes round."""
    last = range(len(run.lines))[-_LINES_OF_A_LOOP - 1 : -1]  # The very last may be unfinished.
    return [Passage(list(reversed(last)), "These lines were still running when it was stopped:")]


def wrong_step(run: Execution, number: int, nodes: Sequence[str]) -> list[Passage]:
    """For a search: what it did with the nodes that its wrong step concerns, and that step.

    Step `number` is the expansion of that number, or the `return` if there was none.
    """
    first, *others = [about(run, node, number) for node in nodes] or [[]]
    offered = [passage for passage in first if is_turn_of_a_loop(run, passage)][:1]
    rest = [passage for each in (first, *others) for passage in each if passage not in offered]
    return [*offered, *leading_to_step(run, number), *rest]


def is_turn_of_a_loop(run: Execution, passage: Passage) -> bool:
    return run.statement(passage.lines[0]).kind == "for"


def about(run: Execution, node: str, before_step: int) -> list[Passage]:
    """What it did each time that it met this node, latest first."""
    passages = []
    for lines in reversed(run.handling(node, before_step)):
        # A `for` that calls get_neighbors begins before that step, and runs its block after it.
        step = max(run.lines[at].step for at in lines)
        passages.append(Passage(lines, f"With {node}, {_after(step)}:", is_worth_repeating=True))
    return passages[:3]


def leading_to_step(run: Execution, number: int) -> list[Passage]:
    before = [at for at, line in enumerate(run.lines) if line.step < number]
    if not before:
        return []
    if number >= len(run.trace.steps):  # There was no such expansion.
        ending = _last_step(run)
        return [Passage(run.leading_to(ending[-1]), "At the end:")] if ending else []
    lines = run.leading_to(before[-1])
    if run.statement(lines[0]).kind == "for":  # Its values are those of the expansion itself.
        lines = lines[1:]
    return [Passage(lines[:_LINES_BEFORE_A_STEP], f"Just before expansion {number}:")]


def during_step(run: Execution, number: int) -> list[Passage]:
    lines = [at for at, line in enumerate(run.lines) if line.step == number]
    return [Passage(lines, f"{_after(number).capitalize()}:")]


def answer_built(run: Execution) -> list[Passage]:
    """For a search whose steps were right: the lines that built its answer, and what they read."""
    if not (last := _last_step(run)):
        return []
    # They are the lines that run only at the end, and the tests that let them.
    usual = {line.statement for line in run.lines[: last[0]]}
    own = [at for at in last if run.lines[at].statement not in usual]
    own = own or last[-1:]
    built = [last[-1], *run.with_calls(reversed(own)), *run.origins(run.guard(own[0]))[:2]]
    read = [at for at in run.origins(built) if at not in built]
    stores = {run.lines[at].statement for at in read if _stores(run, at)}
    stored = [at for at in range(min(built)) if run.lines[at].statement in stores]
    earlier = [*stored, *(guard for at in stored for guard in run.guard(at))]
    return [
        Passage(built, "It built its answer here:"),
        Passage(earlier, "While it searched, it stored:"),
    ]


def _stores(run: Execution, at: int) -> bool:
    return any(value.role == "stored" for value in run.lines[at].wrote)


def _last_step(run: Execution) -> Lines:
    """The lines of the search itself after its last expansion."""
    outermost = [number for number, call in enumerate(run.trace.calls) if call.caller is None]
    own = max(map(run.own_lines, outermost), key=lambda own: (run.lines[own[-1]].step, len(own)))
    return [at for at in own if run.lines[at].step == run.lines[own[-1]].step]


def _after(step: int) -> str:
    return f"after expansion {step}" if step else "before the first expansion"
