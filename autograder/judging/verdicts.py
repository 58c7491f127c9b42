"""From what each test raised to what the student reads: each mistake is told once."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

from autograder.judging.failure import Failure
from autograder.judging.faults import TODO
from autograder.results import Result, Status
from autograder.rubric import RubricItem
from autograder.sandbox.job import Job

_UNJUDGED = {
    "not_run": "Not run: grading ended before it came to this test.",
    "grader_error": "The grader itself failed on this test. That is not a fault of your code: "
    "please tell the course staff.",
}


@dataclass(frozen=True)
class Outcome:
    status: Status
    failure: Failure | None = None
    remarks: Sequence[str] = ()
    printed: str = ""
    job: Job | None = None  # The last one that the test asked for: the one that failed, if any did.


def write_up(lines: Sequence[RubricItem], outcomes: Mapping[str, Outcome]) -> tuple[Result, ...]:
    roots: dict[str, Result] = {}  # For each failed test, the result that explains it.
    told: dict[str, Result] = {}  # By signature.
    parts_that_printed = set()
    results = {}
    # Visible tests come first, so that none of them can point to a hidden one.
    for line in sorted(lines, key=lambda line: line.hidden):
        outcome = outcomes.get(line.id, Outcome("not_run"))
        if (failure := outcome.failure) is None:
            blocks = [_UNJUDGED.get(outcome.status, ""), *outcome.remarks]
            if outcome.printed and line.part.id not in parts_that_printed:
                parts_that_printed.add(line.part.id)
                blocks.append(_printed(outcome))
            results[line.id] = _result(line, outcome, blocks)
            continue

        signature = failure.signature or (
            f"{line.part.id} {failure.mistake.id}" if failure.mistake else line.id
        )
        earlier = (
            [] if failure.stands_alone else [roots[id] for id in line.builds_on if id in roots]
        )
        if root := told.get(signature) or next(iter(earlier), None):
            results[line.id] = _follow_on(line, outcome, failure, root)
        else:
            results[line.id] = root = told[signature] = _in_full(line, outcome, failure)
        roots[line.id] = root
    return tuple(results[line.id] for line in lines)


def _in_full(line: RubricItem, outcome: Outcome, failure: Failure) -> Result:
    blocks, mistake = [failure.reason, *failure.details], failure.mistake
    if mistake is not TODO:
        blocks += [f"Likely cause: {mistake.cause}" if mistake else "", _try_it(line)]
    return _result(
        line, outcome, [*blocks, _printed(outcome)], *(astuple(mistake) if mistake else ())
    )


def _follow_on(line: RubricItem, outcome: Outcome, failure: Failure, root: Result) -> Result:
    if failure.stands_alone:
        text = f"{failure.reason} See {root.id}."
    else:
        text = f"{failure.reason}\nLikely follows from {root.id}: fix that first."
    return _result(line, outcome, [text], root.diagnosis, root.cause, root.id)


def _try_it(line: RubricItem) -> str:
    command = f"python main.py --check {line.id} --debug"
    return f"Staff can try it: {command} --code FOLDER" if line.hidden else f"Try it: {command}"


def _printed(outcome: Outcome) -> str:
    lines = outcome.printed.splitlines()
    return "\n".join(["Your code printed:", *(f"  | {line}" for line in lines)]) if lines else ""


def _result(
    line: RubricItem, outcome: Outcome, blocks: Sequence[str], *diagnosis: str | None
) -> Result:
    output = "\n".join(block for block in blocks if block)
    return Result(
        line.id,
        line.part.id,
        line.title,
        line.points,
        line.hidden,
        outcome.status,
        output,
        *diagnosis,
    )
