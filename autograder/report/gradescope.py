"""A report as Gradescope's results.json."""

import json
from dataclasses import asdict, replace
from typing import Any

from autograder.report.text import overview, printable
from autograder.results import GradedResult, Report
from autograder.settings import Settings

FORMAT = 2
_OUTPUT_BYTES = 320_000  # For all the tests together, which keeps the file under 400 KB.


def results_json(report: Report, settings: Settings) -> dict[str, Any]:
    visibility = settings.grading.hidden_visibility
    # The summary is shown at once, so it is made from the tests that are shown at once.
    results = [replace(r, hidden=_visibility(r, visibility) != "visible") for r in report.results]
    shown = replace(report, results=tuple(results))
    output = overview(shown)
    leaderboard = [asdict(result.leaderboard) for result in report.results if result.leaderboard]
    allowance = _OUTPUT_BYTES // (len(report.results) + 1)
    unjudged = any(result.status == "grader_error" for result in report.results)
    return {
        **_top_level(report.score, _clip(output, allowance), report.version, unjudged),
        "execution_time": round(report.seconds, 2),
        "tests": [_test(result, visibility, allowance) for result in report.results],
        **({"leaderboard": leaderboard} if leaderboard else {}),
    }


def grader_failure_json(cause: str) -> dict[str, Any]:
    """The results when no test could be run, through no fault of the submission."""
    output = (
        "The grader could not grade this submission. That is not a fault of your code, "
        f"and this score does not stand: please tell the course staff.\n\n{cause}"
    )
    return {**_top_level(0, printable(output), None, True), "tests": []}


def dump(results: dict[str, Any]) -> str:
    return json.dumps(results, indent=1, allow_nan=False) + "\n"


def _top_level(score: float, output: str, version: str | None, failed: bool) -> dict[str, Any]:
    return {
        "score": score,
        "output": output,
        # Gradescope's default for `output` is HTML, and these texts quote the student's.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"format": FORMAT, "version": version, "grader_error": failed},
    }


def _test(result: GradedResult, hidden_visibility: str, allowance: int) -> dict[str, Any]:
    extra: dict[str, Any] = {
        "outcome": result.status,
        "diagnosis": result.diagnosis,
        "follows": result.follows,
    }
    extra |= {"same_as": result.same_as, "flags": list(result.flags) or None}
    extra["lines"] = list(result.lines) or None
    extra["extra_credit"] = result.points if result.extra_credit else None
    is_extra = result.extra_credit and result.points
    return {
        "number": result.id,
        "name": f"{result.title} (extra credit, up to {result.points:g})"
        if is_extra
        else result.title,
        "score": result.score,
        "max_score": 0 if result.extra_credit else result.points,
        "status": "passed" if result.is_fine else "failed",
        "output": _clip(result.brief, allowance),
        "tags": [result.part, *result.tags],
        "visibility": _visibility(result, hidden_visibility),
        "extra_data": {key: value for key, value in extra.items() if value is not None},
    }


def _visibility(result: GradedResult, hidden_visibility: str) -> str:
    return result.visibility or (hidden_visibility if result.hidden else "visible")


def _clip(text: str, most_bytes: int) -> str:
    """Drop the middle: the reason comes first, and the cause and the command last."""
    text = clipped = printable(text)
    keep = min(len(text), most_bytes) // 2
    while len(json.dumps(clipped)) > most_bytes:
        keep = keep * 9 // 10
        clipped = f"{text[:keep]}\n[...]\n{text[len(text) - keep :]}"
    return clipped
