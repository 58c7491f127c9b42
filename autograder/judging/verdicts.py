"""From how each test ended to what the student reads: each mistake is told once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real

from autograder.judging.failure import Failure
from autograder.judging.faults import TODO
from autograder.report.text import listed
from autograder.results import PRINTED, LeaderboardEntry, Result, Status, total
from autograder.rubric import HIDDEN, QUICK, RubricItem, share_out
from autograder.sandbox.job import Job

_UNJUDGED = {
    "skipped": "Skipped, so it neither earns nor costs points.",
    "not_run": "Not run: grading ended before it came to this test.",
    "grader_error": "The grader itself failed on this test. That is not a fault of your code: "
    "please tell the course staff.",
}
_MAKES_UP = "Other code of yours makes up for this mistake"
# A test ends as the worst of its cases does.
_WORST_FIRST: list[Status] = ["grader_error", "failed", "not_run", "carried", "passed", "skipped"]


@dataclass(frozen=True)
class Outcome:
    status: Status
    failure: Failure | None = None
    remarks: Sequence[str] = ()
    printed: str = ""
    job: Job | None = None  # The last one that the test asked for: the one that failed, if any did.
    credit: float | None = None  # From 0 to 1, if the test gave partial credit.
    leaderboard: LeaderboardEntry | None = None
    flags: Sequence[str] = ()
    # What stand-ins showed. All but `roots`, which are tests, are pieces.
    uses: tuple[str, ...] = ()
    mended_by: tuple[str, ...] = ()  # It passes with stand-ins for these.
    makes_up_for: tuple[str, ...] = ()  # It passes, but fails with stand-ins for these.
    roots: tuple[str, ...] = ()  # Where those pieces fail.


def with_score(test: RubricItem, outcome: Outcome, score: object, value: object) -> Outcome:
    """Apply what the test told `set_score` and `set_leaderboard_value`, and its `hide_errors`."""
    if score is not None:
        credit = min(max(_finite(score) / test.weight, 0), 1) if test.weight else 1
        failure = outcome.failure
        if failure and credit == 1:
            credit = 0  # Its failure takes back the claim that all was right.
        elif not failure and credit < 1:
            failure = Failure(f"It earned {credit:.0%} of the points of this test.")
        status: Status = "failed" if failure else "passed"
        outcome = replace(outcome, status=status, failure=failure, credit=credit)
    if test.leaderboard and value is not None and (outcome.credit or not outcome.failure):
        if test.hidden:  # Gradescope shows a leaderboard to everyone at once.
            remark = "A hidden test puts nothing on the leaderboard."
            outcome = replace(outcome, remarks=[*outcome.remarks, remark])
        else:
            name, order = test.leaderboard
            entry = LeaderboardEntry(
                name, value if isinstance(value, str) else _finite(value), order
            )
            outcome = replace(outcome, leaderboard=entry)
    if test.error_text is not None:
        failure = outcome.failure and Failure(str(test.error_text), stands_alone=True)
        outcome = replace(outcome, failure=failure, remarks=(), printed="")
    return outcome


def _finite(value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"the test gave {value!r} where a finite number belongs")
    return value if isinstance(value, int) else float(value)


def combine(outcomes: Sequence[Outcome], of_one_case: bool = False) -> Outcome:
    """The outcome of a test from those of its cases, or of a case from those of its steps."""
    worst = min(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.status))
    if of_one_case or worst.status == "skipped":
        return worst
    ran = [outcome for outcome in outcomes if outcome.status != "skipped"]
    credit = None
    if any(outcome.credit is not None for outcome in ran):
        credit = sum(
            outcome.credit or outcome.status in ("passed", "carried") for outcome in ran
        ) / len(ran)
    remarks = [remark for outcome in ran for remark in outcome.remarks]
    flags = [flag for outcome in ran for flag in outcome.flags]
    return replace(worst, remarks=remarks, credit=credit, flags=flags)


def explain(test: RubricItem, outcome: Outcome) -> str:
    """All that there is to say of one test, with no regard to the others."""
    if (failure := outcome.failure) is None:
        return _join(_UNJUDGED.get(outcome.status, ""), *outcome.remarks, _printed(outcome))
    if outcome.mended_by:
        return _mended(failure, outcome, outcome.roots[:1])
    blocks, mistake = [failure.reason, *failure.details, failure.lines_text], failure.mistake
    if mistake is not TODO and test.error_text is None:
        blocks += [_cause(failure), *map(_also, failure.also), _try_it(test)]
    else:
        blocks += [_also(other) for other in failure.also if other.mistake is not TODO]
    return _join(*blocks, _printed(outcome))


def write_up(tests: Sequence[RubricItem], outcomes: Mapping[str, Outcome]) -> tuple[Result, ...]:
    results: dict[str, Result] = {}
    told: dict[str, Result] = {}  # By signature.
    parts_that_printed = set()

    def root_of(test_id: str) -> Result:
        return results[results[test_id].root or test_id]

    def turn(test: RubricItem) -> tuple[bool, bool]:
        """No visible test may point to a hidden one, and what follows comes after its root."""
        return test.hidden, bool(test.id in outcomes and outcomes[test.id].roots)

    for test in sorted(_without_skipped_points(tests, outcomes), key=turn):
        outcome = outcomes.get(test.id, Outcome("not_run"))
        roots = list({root_of(id).id: root_of(id) for id in outcome.roots}.values())
        if (failure := outcome.failure) is None:
            if test.part.id in parts_that_printed:
                outcome = replace(outcome, printed="")
            elif outcome.printed:
                parts_that_printed.add(test.part.id)
            results[test.id] = _result(test, outcome, explain(test, outcome))
            if roots and _MAKES_UP not in roots[0].output:
                results[roots[0].id] = _with_warning(roots[0], test, outcome)
            continue
        mistake = failure.mistake
        signature = failure.signature or (f"{test.part.id} {mistake.id}" if mistake else test.id)
        earlier = [
            root_of(id) for id in test.builds_on if id in results and not results[id].is_fine
        ]
        if roots:
            text = _mended(failure, outcome, [root.id for root in roots])
            result = replace(_like(roots[0], test, outcome, text), follows=roots[0].id)
        elif root := told.get(signature):
            text = f"{failure.reason} See {root.id}."
            result = replace(_like(root, test, outcome, text), same_as=root.id)
        elif earlier and not failure.stands_alone:
            text = f"{failure.reason}\nThis test builds on {earlier[0].id}: fix that first."
            result = replace(_like(earlier[0], test, outcome, text), follows=earlier[0].id)
        else:
            result = _result(test, outcome, explain(test, outcome))
            places = (place for each in (failure, *failure.also) for place in each.lines)
            result = told[signature] = replace(result, lines=tuple(dict.fromkeys(places)))
            if mistake and not outcome.mended_by:
                result = told[signature] = replace(
                    result, diagnosis=mistake.id, cause=mistake.cause
                )
        results[test.id] = result
    return tuple(results[test.id] for test in tests)


def in_place_of(pieces: Sequence[str]) -> str:
    names = (f"a right {piece.partition(' of ')[0]}" for piece in pieces)
    return f"{listed(list(names))} in place of yours"


def _mended(failure: Failure, outcome: Outcome, roots: Sequence[str]) -> str:
    proof = f"It passes with {in_place_of(outcome.mended_by)}"
    advice = (
        f"{proof}, so it follows from {listed(roots)}." if roots else f"{proof}. Fix that first."
    )
    if outcome.status == "carried":
        return f"Carried forward: this test costs you nothing. {advice}"
    return f"{failure.reason}\n{advice}"


def _with_warning(root: Result, test: RubricItem, outcome: Outcome) -> Result:
    warning = (
        f"Take care: {test.id} passes now, but fails with {in_place_of(outcome.makes_up_for)}. "
        f"{_MAKES_UP}, so change the two together."
    )
    return replace(root, output=f"{root.output}\n{warning}")


def _like(root: Result, test: RubricItem, outcome: Outcome, text: str) -> Result:
    return replace(_result(test, outcome, text), diagnosis=root.diagnosis, cause=root.cause)


def _without_skipped_points(
    tests: Sequence[RubricItem], outcomes: Mapping[str, Outcome]
) -> list[RubricItem]:
    """A skipped test's points go to the other tests of its part, as a voided test's do.

    They stay among the visible tests, or the hidden ones, so that `--check` agrees with Gradescope.
    """
    points = {test.id: test.points for test in tests}
    skipped = {id for id, outcome in outcomes.items() if outcome.status == "skipped"}
    for gone in (test for test in tests if test.id in skipped):
        rest = [t for t in tests if t.part == gone.part and t.id not in skipped and t.points]
        rest = [test for test in rest if test.hidden == gone.hidden] or rest
        for test, more in zip(rest, share_out(gone.points, [t.points for t in rest]), strict=True):
            points[test.id] = total([points[test.id], more])
        points[gone.id] = 0
    return [replace(test, points=points[test.id]) for test in tests]


def _cause(failure: Failure) -> str:
    mistake = failure.mistake
    return f"Likely cause: {mistake.cause}" if mistake and mistake is not TODO else ""


def _also(failure: Failure) -> str:
    return _join(f"\nAlso: {failure.reason}", *failure.details, failure.lines_text, _cause(failure))


def _try_it(test: RubricItem) -> str:
    """Only staff have a hidden test, and they must not use --debug: it has no sandbox."""
    return "" if test.hidden else f"Try it: python main.py --check {test.id} --debug"


def _printed(outcome: Outcome) -> str:
    lines = outcome.printed.splitlines()
    return "\n".join([PRINTED, *(f"  | {line}" for line in lines)]) if lines else ""


def _join(*blocks: str) -> str:
    return "\n".join(block for block in blocks if block)


def _result(test: RubricItem, outcome: Outcome, output: str) -> Result:
    return Result(
        test.id,
        test.part.id,
        test.title,
        test.points,
        test.hidden,
        outcome.status,
        output,
        flags=tuple(outcome.flags),
        credit=outcome.credit or 0,
        tags=tuple(tag for tag in test.tags if tag not in (HIDDEN, QUICK)),
        visibility=test.visibility,
        leaderboard=outcome.leaderboard,
        extra_credit=test.extra_credit,
    )
