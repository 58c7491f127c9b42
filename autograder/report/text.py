"""A report as plain text."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.results import GradedResult, Report, total

_TITLE_WIDTH = 78
_MARKS = {"passed": "ok", "failed": "FAIL", "carried": "ok*", "awarded": "ok*"}
_ADVICE = "Likely cause: ", "Take care: ", "Note on line "


def render(report: Report, show_hidden: bool, width: int = _TITLE_WIDTH) -> str:
    """Every test in full. Titles are padded to `width`, so that the scores line up.

    With a width of 0 the lines are short, for a phone.
    """
    shown = shown_results(report, show_hidden)
    flags = [f"For the staff: {result.id}, {flag}" for result in shown for flag in result.flags]
    blocks = [
        summary(replace(report, notes=(*report.notes, *report.host_notes, *flags)), show_hidden)
    ]
    for title, results in by_part(report, shown):
        tests = (result_block(result, width) for result in results)
        blocks.append("\n".join([part_line(title, results, width), *tests]))
    return printable("\n\n".join([*blocks, total_line(report, show_hidden)]) + "\n")


def overview(report: Report) -> str:
    """What a student reads first on Gradescope: each part's subtotal, and the thing to fix."""
    shown = shown_results(report, show_hidden=False)
    subtotals = [f"{title}: {_fraction(tests).strip()}" for title, tests in by_part(report, shown)]
    all_pass = all(result.status in ("passed", "skipped") for result in shown)
    blocks = [
        heading(report, shown),
        "\n".join([*subtotals, total_line(report, show_hidden=False)]),
        "All visible tests pass." if all_pass else _first_thing_to_fix(shown),
    ]
    return "\n\n".join(filter(None, blocks))


def summary(report: Report, show_hidden: bool) -> str:
    """What was graded, and the first thing to fix."""
    shown = shown_results(report, show_hidden)
    return "\n\n".join(filter(None, [heading(report, shown), _first_thing_to_fix(shown)]))


def heading(report: Report, shown: Sequence[GradedResult]) -> str:
    lines = [f"{report.title} (version {report.version})", *report.notes]
    lines += score_warnings(report)
    if any(result.status == "grader_error" for result in shown):
        lines.append("The grader itself failed on some tests. Please tell the course staff.")
    if not_run := [result.id for result in shown if result.status == "not_run"]:
        lines.append(f"Not run, as grading ended first: {', '.join(not_run)}")
    if carried := sum(result.status == "carried" for result in shown):
        lines.append(f"Tests carried forward, so that a mistake costs only once: {carried}")
    return "\n".join(lines)


def score_warnings(report: Report) -> list[str]:
    return [f"Gradescope may give another score: {reason}" for reason in report.may_differ]


def _first_thing_to_fix(shown: Sequence[GradedResult]) -> str:
    first = first_to_fix(shown)
    return f"Fix this first: {first.id} {first.title}\n{_indent(headline(first))}" if first else ""


def by_part(
    report: Report, shown: Sequence[GradedResult]
) -> Iterator[tuple[str, list[GradedResult]]]:
    """The title and the results of each part that has any."""
    for part, title in report.part_titles.items():
        if results := [result for result in shown if result.part == part]:
            yield title + " (extra credit)" * results[0].extra_credit, results


def shown_results(report: Report, show_hidden: bool) -> list[GradedResult]:
    return [result for result in report.results if show_hidden or not result.hidden]


def first_to_fix(results: Sequence[GradedResult]) -> GradedResult | None:
    roots = [result for result in results if result.status == "failed" and not result.root]
    return min(roots, key=lambda result: (result.extra_credit, result.hidden), default=None)


def headline(result: GradedResult) -> str:
    """A failure's reason and likely cause, without the evidence."""
    reason = result.output.partition("\n")[0]
    lines = result.output.splitlines()[1:]
    return "\n".join([reason, *(line for line in lines if line.startswith(_ADVICE))])


def part_line(title: str, results: Sequence[GradedResult], width: int = _TITLE_WIDTH) -> str:
    return f"{title:{width + 6}}{_fraction(results)}"


def result_block(result: GradedResult, width: int = _TITLE_WIDTH) -> str:
    mark = _MARKS.get(result.status, "--")
    title = f"{result.id} {result.title}"
    heading = f"{mark:>4}  {title.ljust(width)}{_fraction([result])}"
    return f"{heading}\n{_indent(result.output, 10 if width else 2)}" if result.output else heading


def total_line(report: Report, show_hidden: bool) -> str:
    shown = replace(report, results=tuple(shown_results(report, show_hidden)))
    score = f"{shown.score:g}/{shown.points:g}"
    if shown.extra_points:
        earned = total(result.score for result in shown.results if result.extra_credit)
        extra = f"{earned:g}/{shown.extra_points:g} of extra credit"
        score = f"{score}, which includes {extra}" if shown.points else extra
    if shown.results == report.results:
        return f"Total: {score}"
    rest = worth(
        total([report.points, -shown.points]), total([report.extra_points, -shown.extra_points])
    )
    return f"Visible tests: {score}. Hidden tests are worth {rest}."


def worth(points: float, extra_points: float, noun: str = "more") -> str:
    """As in "19 more, and 6 of extra credit"."""
    amounts = [f"{points:g} {noun}"] if points or not extra_points else []
    if extra_points:
        amounts.append(f"{extra_points:g} of extra credit")
    return ", and ".join(amounts)


def listed(names: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def printable(text: str) -> str:
    """Students' text with nothing in it that a terminal would obey or an encoder refuse."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(
        letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text
    )


def _fraction(results: Sequence[GradedResult]) -> str:
    score = total(result.score for result in results)
    return f"{score:>5g} / {total(result.points for result in results):g}"


def _indent(text: str, spaces: int = 4) -> str:
    return textwrap.indent(text, " " * spaces)
