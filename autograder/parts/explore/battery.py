"""The functions of explore.py as subjects of a battery.

The unit fixes no order for ties, so a fingerprint is no digest here. It has a word for each case,
made of the marks that the mistake can get there, and a matcher compares it case by case.
"""

import string
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from autograder.api import (
    NO_GOAL,
    Battery,
    Case,
    Failure,
    GradingSettings,
    Job,
    Mistake,
    Repair,
    Reply,
    Run,
    Student,
    Subject,
    expect_fresh_start,
    shared_mistakes,
    with_reply,
)
from autograder.parts.explore import mistakes
from autograder.parts.explore.checks import (
    TILE_FUNCTIONS,
    ExploreRun,
    Returned,
    Symptom,
    Wrong,
    expect_answer,
    expect_answer_and_effort,
)
from autograder.parts.explore.problems import Drawn

RIGHT = "."  # The mark of a case that passes. Each symptom has a mark of its own.
_MARKS = string.ascii_letters + string.digits


class ExploreFunction(Subject[ExploreRun]):
    """One function of explore.py, under the course's limits."""

    folder = Path(__file__).with_name("batteries")

    def run(self, case: Case) -> ExploreRun:
        return ExploreRun(self.student, case, self.function)

    def fingerprints(self, runs: Sequence[Run[Returned]]) -> list[str]:
        return [_fingerprint(list(map(_symptom, self.to_check(runs))))]

    def to_check(self, runs: Sequence[Run[Returned]]) -> list[ExploreRun]:
        """The runs in the form that the checks take."""
        return [
            with_reply(self.run(run.case), Reply(msgspec.to_builtins(run.answer), steps=run.work))
            for run in runs
        ]


class CappedFunction(ExploreFunction):
    """The same, cut off at each case's usual limit, so that a course changes no fingerprint."""

    def run(self, case: Case) -> ExploreRun:
        cap = GradingSettings().ceiling(case.expect.get("may", 0))
        return ExploreRun(self.student, case, self.function, cap)

    def job(self, runs: Sequence[ExploreRun]) -> Job:
        return replace(super().job(runs), stop_after=sum((run.cap or 0) + 1 for run in runs))


def expect_right(
    student: Student, function: str, cases: Sequence[Case], thorough: bool = False
) -> None:
    """A `thorough` test goes on to a second call on its first case, and then to the battery."""
    battery = Battery(ExploreFunction(student, function))
    if function in TILE_FUNCTIONS:
        battery.expect(partial(_diagnosed, expect_answer), cases)
    else:
        for case in cases:
            _diagnosed(expect_answer_and_effort, ExploreRun(student, case, function))
        if thorough:
            again = ExploreRun(student, cases[0], function, after=cases[0])
            expect_fresh_start(again, expect_answer_and_effort)
    if thorough:
        graded = [case for case in battery.cases if case.expect.get("is_graded", True)]
        battery.expect(partial(_diagnosed, expect_answer), graded)
        student.remarks.append(f"It is right on {len(graded)} more cases.")


def _diagnosed(check: Callable[[ExploreRun], None], run: ExploreRun) -> None:
    try:
        check(run)
    except Failure as failure:
        # A crash shows its own cause.
        is_judged = isinstance(failure, Wrong) or failure.kind == "effort"
        if is_judged and (mistake := _cause(run, failure.kind)):
            failure.mistake, failure.signature = mistake, run.signature(mistake)
        raise


def _cause(failed: ExploreRun, kind: str) -> Mistake | None:
    """The known mistake that the function behaves as throughout, if that fails in this way."""
    capped = CappedFunction(failed.student, failed.function)
    runs = capped.to_check(Battery(capped).observe())
    # A start that is the goal, and a goal out of reach, are often mistakes of their own.
    turns = [turn for turn, run in enumerate(runs) if _is_ending(failed) or not _is_ending(run)]
    symptoms = list(map(_symptom, runs))
    if not any(symptoms[turn][:1] == (kind,) for turn in turns):
        return None
    if kind == "illegal" and (mistake := _repaired_mistake(runs)):
        return mistake
    if kind == "effort" and all(one[:2] == ("effort", "repeats") for one in symptoms if one):
        return mistakes.EXPANDS_AGAIN
    matcher = partial(_fitting_on, turns)
    if mistake := Battery(capped).diagnose([_fingerprint(symptoms)], matcher):
        return mistake
    is_constant = all(run.answer == runs[0].answer and not run.work for run in runs)
    return shared_mistakes.EMPTY_STUB if is_constant and kind != "illegal" else None


def _fitting_on(
    turns: Sequence[int], own: Sequence[str], known: Mapping[str, list[str]]
) -> list[str]:
    """The mistakes that can get the function's marks on these cases, as ties happen to fall."""
    marks = own[0].split()
    shown = sum(marks[turn] != RIGHT for turn in turns)
    exact, loose = list[str](), list[str]()
    for fingerprint, ids in known.items():
        allowed = fingerprint.split()
        if not all(marks[turn] in allowed[turn] for turn in turns):
            continue
        if all(len(word) == 1 for word in allowed):
            exact += ids
        # A mistake that ties may hide on every case must still show on a fair share of them.
        elif 4 * shown >= sum(allowed[turn] != RIGHT for turn in turns):
            loose += ids
    return list(dict.fromkeys(exact or loose))


def _is_ending(run: ExploreRun) -> bool:
    return run.expect.path is not None and len(run.expect.path) < 2


def _symptom(run: ExploreRun) -> Symptom:
    """How a capped run fails, with nothing that right styles differ in. Empty if it passes."""
    if run.work > (run.cap or 0):
        return "effort", *run.waste
    try:
        expect_answer(run)
    except Wrong as wrong:
        # No work, or one step, is a symptom too.
        return wrong.kind, *wrong.symptom[1:], min(run.work, 2)
    return ()


def _fingerprint(symptoms: Sequence[Symptom]) -> str:
    def mark(symptom: Symptom) -> str:
        return _MARKS[zlib.crc32(" ".join(map(str, symptom)).encode()) % len(_MARKS)]

    return " ".join(mark(symptom) if symptom else RIGHT for symptom in symptoms)


def _repaired_mistake(runs: Sequence[ExploreRun]) -> Mistake | None:
    """The mistake in building a path whose repair makes every illegal path legal."""
    mending = [
        [mistake for mistake, path in _repairs(run) if not run.graph.path_fault(path)]
        for run in runs
        if isinstance(run.graph, Drawn) and _symptom(run)[:1] == ("illegal",)
    ]
    common = (one for first in mending[:1] for one in first if all(one in each for each in mending))
    return next(common, None)


def _repairs(run: ExploreRun) -> Iterator[Repair]:
    graph, path, best = run.graph, run.path, list(run.paths.best)
    if not isinstance(graph, Drawn) or len(path) > 2 * len(graph.leaving):
        return
    if 0 in best and path == [node for node in best if node in path]:
        yield Repair(mistakes.NODE_TAKEN_FOR_FALSE, best)
    if run.function == "bidirectional_search":
        for cut in range(1, len(path)):
            if path[cut] == path[cut - 1]:
                yield Repair(mistakes.MEETING_NODE_TWICE, path[:cut] + path[cut + 1 :])
    for mistake, mended in run.paths.repairs(path):
        for goal in graph.goals if mistake == NO_GOAL else mended[-1:]:
            yield Repair(mistake, [*mended[:-1], goal])
    if run.function == "bidirectional_search":
        for cut in range(1, len(path)):
            yield Repair(mistakes.HALF_NOT_REVERSED, path[:cut] + path[cut:][::-1])
    elif all(node in graph.leaving for node in path):
        kept = path[-1:]
        for node in reversed(path):
            if kept[0] != graph.start and graph.step_cost(node, kept[0]) is not None:
                kept.insert(0, node)
        yield Repair(mistakes.DEAD_ENDS_IN_PATH, kept)
