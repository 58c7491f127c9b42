"""From how each test ended to what the student reads: each mistake is told once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.judging.designed import is_only_below_top_tier
from autograder.judging.failure import Failure
from autograder.judging.faults import TODO
from autograder.judging.outcome import Outcome
from autograder.pieces import Piece
from autograder.report.text import listed
from autograder.results import PRINTED, GradedResult
from autograder.rubric import HIDDEN, QUICK, RubricItem

_UNJUDGED = {
    "skipped": "Skipped, so it does not change your score.",
    "not_run": "Not run: grading ended before it came to this test.",
    "grader_error": "The grader itself failed on this test. That is not a fault of your code: "
    "please tell the course staff.",
}
_AWARDED = "The course staff have given everyone the points of this test."


def explain(test: RubricItem, outcome: Outcome) -> str:
    """All that there is to say of one test, with no regard to the others."""
    if (failure := outcome.failure) is None:
        return _join(_UNJUDGED.get(outcome.status, ""), *outcome.remarks, _printed(outcome))
    if outcome.mended_by:
        return _mended(failure, outcome, outcome.roots[:1])
    blocks, mistake = [failure.reason, *failure.details, failure.lines_text], failure.mistake
    if mistake is not TODO and test.error_text is None:
        blocks += [_cause(failure), *map(_also, failure.also)]
        if not is_only_below_top_tier(failure):
            blocks.append(_try_it(test))
    else:
        blocks += [_also(other) for other in failure.also if other.mistake is not TODO]
    return _join(*blocks, _printed(outcome))


def write_up(
    tests: Sequence[RubricItem], outcomes: Mapping[str, Outcome]
) -> tuple[GradedResult, ...]:
    """`outcomes` has one for every test, as `Scoring.settle` gives them."""
    results: dict[str, GradedResult] = {}
    warned: set[str] = set()  # The ids of the tests that already say "Take care".
    told: dict[str, GradedResult] = {}  # By signature.
    parts_that_printed = set()

    def root_of(test_id: str) -> GradedResult:
        return results[results[test_id].root or test_id]

    def turn(test: RubricItem) -> tuple[bool, bool]:
        """No visible test may point to a hidden one, and what follows comes after its root."""
        return test.hidden, bool(outcomes[test.id].roots)

    for test in sorted(tests, key=turn):
        outcome = outcomes[test.id]
        roots = list({root_of(id).id: root_of(id) for id in outcome.roots}.values())
        if (failure := outcome.failure) is None:
            if test.part.id in parts_that_printed:
                outcome = replace(outcome, printed="")
            elif outcome.printed:
                parts_that_printed.add(test.part.id)
            results[test.id] = _result(test, outcome, explain(test, outcome))
            if outcome.makes_up_for and roots and roots[0].id not in warned:
                warned.add(roots[0].id)
                results[roots[0].id] = _with_warning(roots[0], test, outcome)
            continue
        mistake = failure.mistake
        signature = failure.signature or (f"{test.part.id} {mistake.id}" if mistake else test.id)
        earlier = [
            root_of(id) for id in test.builds_on if id in results and not results[id].is_fine
        ]
        if roots:
            text = _mended(failure, outcome, [root.id for root in roots])
            result = _like(roots[0], test, outcome, text)
            result = replace(result, follows=roots[0].id, follows_all=tuple(r.id for r in roots))
        elif root := told.get(signature):
            # The message of an exception has no full stop.
            text = f"{failure.reason.removesuffix('.')}. See {root.id}."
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


def in_place_of(pieces: Sequence[Piece]) -> str:
    return f"{listed([f'a right {piece}' for piece in pieces])} in place of yours"


def _mended(failure: Failure, outcome: Outcome, roots: Sequence[str]) -> str:
    proof = f"It passes with {in_place_of(outcome.mended_by)}"
    if len(roots) > len(outcome.mended_by):
        # A piece has several mistakes, and nothing shows which of them this test fails by.
        advice = f"{proof}, so fix {listed(roots)} first."
    elif roots:
        advice = f"{proof}, so it follows from {listed(roots)}."
    elif outcome.ran_out_of_time:
        advice = f"Your code ran out of time here. {proof}."
    else:
        advice = f"{proof}. Fix that first."
    if outcome.status == "carried":
        return f"Carried forward: this test costs you nothing. {advice}"
    return f"{failure.reason}\n{advice}"


def _with_warning(root: GradedResult, test: RubricItem, outcome: Outcome) -> GradedResult:
    warning = (
        f"Take care: {test.id} passes now, but fails with {in_place_of(outcome.makes_up_for)}. "
        f"Other code of yours hides this mistake, so change the two together."
    )
    return replace(root, output=f"{root.output}\n{warning}")


def _like(root: GradedResult, test: RubricItem, outcome: Outcome, text: str) -> GradedResult:
    return replace(_result(test, outcome, text), diagnosis=root.diagnosis, cause=root.cause)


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


def _result(test: RubricItem, outcome: Outcome, output: str) -> GradedResult:
    return GradedResult(
        test.id,
        test.part.id,
        test.title,
        test.points,
        test.hidden,
        outcome.status,
        _join(_AWARDED, output) if outcome.status == "awarded" else output,
        flags=tuple(outcome.flags),
        credit=outcome.credit or 0,
        tags=tuple(tag for tag in test.tags if tag not in (HIDDEN, QUICK)),
        visibility=test.visibility,
        leaderboard=outcome.leaderboard,
        extra_credit=test.extra_credit,
        fault=outcome.failure.fault.kind if outcome.failure and outcome.failure.fault else None,
    )
