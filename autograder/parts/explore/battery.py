"""The battery: a function is run on many tiny graphs, and a mistake is known by how it fails there.

battery.json holds the graphs, their answers and the fingerprints of the known mistakes.
`make fingerprints` writes it, from `staff/fingerprints.py`.
"""

import string
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake
from autograder.judging.paths import NO_GOAL, NO_START, Repair
from autograder.judging.runs import expect_fresh_start
from autograder.judging.series import expect_each, observe
from autograder.judging.student import Student
from autograder.parts.explore.checks import (
    TILE_FUNCTIONS,
    ExploreRun,
    Wrong,
    expect_answer,
    expect_answer_and_effort,
)
from autograder.parts.explore.mistakes import MISTAKES
from autograder.parts.explore.problems import Drawn
from autograder.settings import Grading

FILE = Path(__file__).with_name("battery.json")
RIGHT = "."  # The mark of a case that passes. Each symptom has a mark of its own.
_OWN_IDS = {NO_START: MISTAKES["start_left_out"], NO_GOAL: MISTAKES["goal_left_out"]}


class Battery(msgspec.Struct):
    """Of one function."""

    hand_made: list[Case]  # The golden file grades these. Here they only tell mistakes apart.
    tiny: list[Case]  # Smallest first.
    # The id of a mistake, by its fingerprint: a word for each case, of the marks that it can get.
    fingerprints: dict[str, str]


@cache
def batteries() -> dict[str, Battery]:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, Battery])


def expect_right(
    student: Student, function: str, cases: Sequence[Case], thorough: bool = False
) -> None:
    """A `thorough` test goes on to a second call on its first case, and then to the battery."""
    runs = [ExploreRun(student, case, function) for case in cases]
    if function in TILE_FUNCTIONS:
        expect_each(runs, partial(_diagnosed, expect_answer))
    else:
        for run in runs:
            _diagnosed(expect_answer_and_effort, run)
        if thorough:
            again = ExploreRun(student, cases[0], function, after=cases[0])
            expect_fresh_start(again, expect_answer_and_effort)
    if thorough:
        runs = [ExploreRun(student, case, function) for case in batteries()[function].tiny]
        expect_each(runs, partial(_diagnosed, expect_answer))
        student.remarks.append(f"It is right on {len(runs)} more cases.")


def _diagnosed(check: Callable[[ExploreRun], None], run: ExploreRun) -> None:
    try:
        check(run)
    except Failure as failure:
        # A crash shows its own cause.
        is_judged = isinstance(failure, Wrong) or failure.signature == run.signature(None)
        if is_judged and (mistake := _cause(run, str(failure.signature).split()[1])):
            failure.mistake, failure.signature = mistake, run.signature(mistake)
        raise


def _cause(failed: ExploreRun, kind: str) -> Mistake | None:
    """The known mistake that the function behaves as throughout, if that fails in this way."""
    battery = batteries()[failed.function]
    runs = survey(failed.student, failed.function, battery.hand_made + battery.tiny)
    # A start that is the goal, and a goal out of reach, are often mistakes of their own.
    turns = [turn for turn, run in enumerate(runs) if _is_ending(failed) or not _is_ending(run)]
    symptoms = list(map(symptom, runs))
    if not any(symptoms[turn].startswith(kind) for turn in turns):
        return None
    if kind == "illegal" and (mistake := repaired_mistake(runs)):
        return mistake
    if kind == "effort" and all(s.startswith("effort repeats") for s in symptoms if s):
        return MISTAKES["expands_again"]
    own, fitting = marks(symptoms), dict[str, bool]()
    for fingerprint, id in battery.fingerprints.items():
        known = fingerprint.split()
        if all(own[turn] in known[turn] for turn in turns):
            is_exact = len(fingerprint) < 2 * len(known)
            # A mistake that ties may hide on every case must still show on a fair share of them.
            shown = sum(own[turn] != RIGHT for turn in turns)
            if is_exact or 4 * shown >= sum(known[turn] != RIGHT for turn in turns):
                fitting[id] = is_exact or fitting.get(id, False)
    if ids := [id for id in fitting if fitting[id]] or list(fitting):
        return Mistake(ids[0], " Or: ".join(MISTAKES[id].cause for id in ids))
    is_constant = all(run.answer == runs[0].answer and not run.work for run in runs)
    return MISTAKES["empty_stub"] if is_constant and kind != "illegal" else None


def _is_ending(run: ExploreRun) -> bool:
    return run.expect.path is not None and len(run.expect.path) < 2


def survey(student: Student, function: str, cases: Sequence[Case]) -> list[ExploreRun]:
    """Each case is cut off at its usual limit, so a course's own limits change no fingerprint."""
    caps = [Grading().ceiling(case.expect.get("may", 0)) for case in cases]
    runs = [ExploreRun(student, case, function, cap) for case, cap in zip(cases, caps, strict=True)]
    return observe(runs, stop_after=sum(caps) + len(caps))


def symptom(run: ExploreRun) -> str:
    """How a run of a survey fails, with nothing that right styles differ in. Empty if it passes."""
    if run.work > (run.cap or 0):
        return " ".join(["effort", *run.waste])
    try:
        expect_answer(run)
    except Wrong as wrong:
        return f"{wrong.symptom} {min(run.work, 2)}"  # No work, or one step, is a symptom too.
    return ""


def marks(symptoms: Sequence[str]) -> str:
    signs = string.ascii_letters + string.digits
    return "".join(signs[zlib.crc32(s.encode()) % len(signs)] if s else RIGHT for s in symptoms)


def repaired_mistake(runs: Sequence[ExploreRun]) -> Mistake | None:
    """The mistake in building a path whose repair makes every illegal path legal."""
    mending = [
        [mistake for mistake, path in _repairs(run) if not run.graph.path_fault(path)]
        for run in runs
        if isinstance(run.graph, Drawn) and symptom(run).startswith("illegal")
    ]
    common = (one for first in mending[:1] for one in first if all(one in each for each in mending))
    return next(common, None)


def _repairs(run: ExploreRun) -> Iterator[Repair]:
    graph, path, best = run.graph, run.path, list(run.paths.best)
    if not isinstance(graph, Drawn) or len(path) > 2 * len(graph.leaving):
        return
    if 0 in best and path == [node for node in best if node in path]:
        yield Repair(MISTAKES["node_taken_for_false"], best)
    if run.function == "bidirectional_search":
        for cut in range(1, len(path)):
            if path[cut] == path[cut - 1]:
                yield Repair(MISTAKES["meeting_node_twice"], path[:cut] + path[cut + 1 :])
    for mistake, mended in run.paths.repairs(path):
        for goal in graph.goals if mistake == NO_GOAL else mended[-1:]:
            yield Repair(_OWN_IDS.get(mistake, mistake), [*mended[:-1], goal])
    if run.function == "bidirectional_search":
        for cut in range(1, len(path)):
            yield Repair(MISTAKES["half_not_reversed"], path[:cut] + path[cut:][::-1])
    elif all(node in graph.leaving for node in path):
        kept = path[-1:]
        for node in reversed(path):
            if kept[0] != graph.start and graph.step_cost(node, kept[0]) is not None:
                kept.insert(0, node)
        yield Repair(MISTAKES["dead_ends_in_path"], kept)
