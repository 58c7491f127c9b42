"""`main.py --check`: the public tests, run by the same grader as on Gradescope."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.assignment import Assignment, load_assignment
from autograder.errors import KitError
from autograder.grading import Grading, can_run, find_upload
from autograder.judging.breakpoints import breakpoint_note
from autograder.judging.designed import is_only_below_top_tier
from autograder.judging.faults import TODO
from autograder.report import text
from autograder.results import GradedResult, Report, total
from autograder.rubric import RubricItem, read_rubric
from autograder.student import failing_case
from autograder.student.portability import portability_warnings
from autograder.student.replay.graded import write_replay


def check(
    root: Path,
    code: Path,
    selector: str | None,
    debug: bool,
    parts: str | None,
    replay: Path | None = None,
) -> int:
    """Returns 0 if every chosen test passes and nothing looks set to fail on Gradescope."""
    assignment = load_assignment(root, parts)
    rubric = read_rubric(assignment)
    chosen = _select(assignment, rubric, selector)
    if debug and len(chosen) != 1:
        raise KitError(f"--debug takes one test, as in: --check {chosen[0].id} --debug")
    upload = find_upload(assignment, code)
    grading = Grading(assignment, upload, chosen)
    report = grading.run(lambda test: _show_progress(grading, test))

    # As on Gradescope, a failure is judged after the tests of the pieces that it uses.
    if earlier := _foundations(grading, rubric):
        grading = Grading(assignment, upload, [t for t in rubric if t in earlier or t in chosen])
        report = grading.run()
    report = _narrowed(report, chosen)

    warnings = portability_warnings(upload.sources, code, assignment.provided_folder)
    # With --debug, a breakpoint is not skipped.
    notes = [
        note for note in report.notes if not (debug and note == breakpoint_note(upload.sources))
    ]
    heading = text.heading(replace(report, notes=(*notes, *warnings)), report.results)
    print(text.printable(heading), end="\n\n")
    for title, results in text.by_part(report, report.results):
        print(text.printable(_part_block(grading, title, results, chosen)))
    first = text.first_to_fix(report.results)
    if not (debug or replay):
        print(text.printable(_next_step(grading, report, rubric, warnings)))
    if replay and (first or len(chosen) == 1):
        shown = first if first and len(chosen) > 1 else chosen[0]
        write_replay(grading, next(test for test in rubric if test.id == shown.id), replay)
    elif replay:
        raise KitError(f"--replay: no test failed, so name one, as in: --check {chosen[0].id}")
    if debug:
        failing_case.debug(grading, chosen[0].id, code)
    return 1 if warnings or any(not result.is_fine for result in report.results) else 0


def _public(assignment: Assignment, rubric: Sequence[RubricItem]) -> list[RubricItem]:
    return [test for test in rubric if not test.hidden or assignment.is_revealed]


def _select(
    assignment: Assignment, rubric: Sequence[RubricItem], selector: str | None
) -> list[RubricItem]:
    visible = _public(assignment, rubric)
    if not selector:
        return visible
    part, dot, number = selector.lower().removeprefix("part").strip().partition(".")
    wanted = f"{_roman(int(part)) if part.isdecimal() else part}{dot}{number}"
    for test in rubric:
        if test.id.lower() in (wanted, selector.lower()):
            if not can_run(assignment, test):
                raise KitError(f"--check: {test.id} is a hidden test, which only Gradescope has.")
            return [test]
    if tests := [
        test
        for test in visible
        if {wanted, selector.lower()} & {test.part.id, test.part.numeral.lower()}
    ]:
        return tests
    names = ", ".join(f"{part.numeral} or {part.id}" for part in assignment.parts)
    raise KitError(
        f"--check: {selector!r} is no part ({names}) and no test (such as {visible[0].id})."
    )


def _roman(number: int) -> str:
    """In small letters. No assignment has 40 parts."""
    tens, ones = divmod(min(number, 39), 10)
    return "x" * tens + ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"][ones]


def _part_block(
    grading: Grading, title: str, results: Sequence[GradedResult], chosen: Sequence[RubricItem]
) -> str:
    """A part that is done, or not begun, takes one line. Each failure is told once."""
    line = text.part_line(title, results)
    if len(chosen) == 1:
        return "\n".join([line, *map(text.result_block, results), ""])
    is_asked_for = {test.part.id for test in chosen} == {results[0].part}
    if all(result.diagnosis == TODO.id for result in results) and not _is_begun(grading, results):
        return text.part_line(f"{title} (not begun)", results)
    lines, pointers = [line], defaultdict(list)
    for result in results:
        if result.root:
            pointers[result.status, result.root].append(result.id)
        elif result.status != "passed" or result.brief.startswith("Note") or is_asked_for:
            lines.append(text.result_block(replace(result, output=result.brief)))
    for (status, root), ids in pointers.items():
        mark, verb = (
            (" ok*", "carried forward") if status == "carried" else ("FAIL", "also failing")
        )
        lines.append(f"{mark}  {', '.join(ids)}: {verb}. See {root}.")
    return "\n".join(lines) + ("\n" if len(lines) > 1 else "")


def _is_begun(grading: Grading, results: Sequence[GradedResult]) -> bool:
    """Has the student written one of this part's TODOs, though another one stops every test?"""
    numeral = next(test.part.numeral for test in grading.tests if test.id == results[0].id)
    todos = [todo for todo in grading.assignment.todos if todo.numeral == numeral]
    if not all(todo.is_left_in(grading.upload.sources.values()) for todo in todos):
        return True
    # Many leave the `raise` below their code. That code has then called the one that is missing.
    failures = (grading.outcomes[result.id].failure for result in results)
    faults = (failure.fault for failure in failures if failure and failure.fault)
    callers = {frame.function for fault in faults for frame in fault.frames[:-1]}
    return any(todo.name.rpartition(".")[2] in callers for todo in todos)


def _show_progress(grading: Grading, test: RubricItem) -> None:
    if sys.stderr.isatty():
        done, count = len(grading.outcomes), len(grading.tests)
        shown = f"Checked {done} of {count} tests; now {test.part.heading}" if done < count else ""
        print(f"\r{shown:78}\r", end="", file=sys.stderr, flush=True)


def _foundations(grading: Grading, rubric: Sequence[RubricItem]) -> list[RubricItem]:
    failed = [test for test in grading.tests if grading.outcomes[test.id].failure]
    pieces = {piece for test in failed for piece in grading.outcomes[test.id].uses}
    ids = {earlier for test in failed for earlier in test.builds_on}
    unrun = (t for t in _public(grading.assignment, rubric) if t.id not in grading.outcomes)
    return [test for test in unrun if test.id in ids or not pieces.isdisjoint(test.covers)]


def _narrowed(report: Report, chosen: Sequence[RubricItem]) -> Report:
    """The chosen tests, and those that they point back to."""
    shown: set[str | None] = {test.id for test in chosen}
    shown |= {result.root for result in report.results if result.id in shown}
    return replace(report, results=tuple(result for result in report.results if result.id in shown))


def _next_step(
    grading: Grading, report: Report, rubric: Sequence[RubricItem], warnings: Sequence[str]
) -> str:
    lines = [text.total_line(report, show_hidden=True)]
    first = text.first_to_fix(report.results)
    public = _public(grading.assignment, rubric)
    if first and first.diagnosis == TODO.id:
        step = " ".join(first.output.splitlines()[:2])
    elif first and is_only_below_top_tier(grading.outcomes[first.id].failure):
        step = f"try for a higher tier in {first.id}."
    elif first:
        step = f"fix {first.id}, which is shown above."
        if grading.outcomes[first.id].job:
            step += f" To step through it: python main.py --check {first.id} --replay run.html"
    elif unjudged := [result for result in report.results if not result.is_fine]:
        step = f"{unjudged[0].id}: {unjudged[0].output}"
    elif warnings:
        step = warnings[0]
    elif len(report.results) < len(public):
        step = "these pass. Run `python main.py --check` for all the public tests."
    elif grading.assignment.is_revealed:
        step = "nothing. Every test passes, and that includes the hidden ones."
    else:
        step = f"every public test passes. Submit {text.listed(grading.assignment.student_files)}."
    parts = {result.part for result in report.results}
    hidden = [test for test in rubric if test not in public and test.part.id in parts]
    amounts = [
        total(t.points for t in hidden if t.extra_credit == extra) for extra in (False, True)
    ]
    if any(amounts):
        worth = text.worth(amounts[0], amounts[1], "points")
        lines[0] += f". On Gradescope, hidden tests add {worth}."
    required = [result for result in report.results if not result.extra_credit]
    if first and required and all(result.is_fine for result in required):
        step = f"all that is left here is extra credit. For that: {step}"
    return "\n".join([*lines, "", f"Next: {step}"])
