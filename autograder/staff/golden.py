"""`searchlab golden`: make the golden files, prove them on the reference, say what changed."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.golden import FORMAT, Golden, GoldenFile, golden_inputs
from autograder.grading import Grading, find_upload, open_sandbox
from autograder.judging.failure import Failure
from autograder.judging.student import Student
from autograder.problems import Puzzle
from autograder.report.text import first_to_fix, result_block
from autograder.results import Report
from autograder.rubric import read_rubric
from autograder.rules import Rules, TieBreak
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Job
from autograder.staff.cases import own_problem
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.designed import designed_cases
from autograder.staff.puzzle_distances import table_text
from autograder.student import puzzle_distances

STATE_PROBES = "autograder.probes.states"
# Whether the older of two states comes first: with the same h, and with the higher h.
_TIES: dict[tuple[bool, ...], TieBreak] = {
    (True, True): "older",
    (False, False): "newer",
    (True, False): "lower_h",
}
_LINE_WIDTH = 100

_LONGEST_VALUE_SHOWN = 30


def hint_files(assignment: Assignment) -> dict[Path, str]:
    """For main.py. They belong to no one part, and no seed changes them."""
    return {assignment.root / puzzle_distances.FILE: table_text()}


def golden_text(golden: GoldenFile) -> str:
    return readable_json(msgspec.to_builtins(golden)) + "\n"


def golden_files(assignment: Assignment) -> dict[Path, str]:
    """What the parts' golden files should hold. Raises KitError if the reference loses a point."""
    try:
        return _proved_files(assignment)
    except KitError as error:
        raise KitError(f"{error}{_rules_advice(assignment)}") from error


def _rules_advice(assignment: Assignment) -> str:
    """If the reference follows other rules than the settings, name both."""
    if not any(STATE_PROBES in part.probes for part in assignment.parts):
        return ""
    reference = find_upload(assignment, assignment.root / "solution")
    with open_sandbox(assignment, reference) as sandbox:
        student = Student(assignment, sandbox.run, reference.problems)
        student.begin_test(clock() + assignment.settings.limits.run_seconds)
        followed = _rules_followed(student)
    if followed == assignment.rules:
        return ""
    return (
        f"\n\n{assignment.settings_file}: [rules] has {assignment.rules}, but "
        f"{assignment.root / 'solution' / 'state.py'} follows {followed}. Change one of the two."
    )


def _rules_followed(student: Student) -> Rules:
    """What the reference's 8-puzzle does. Where that fits no rule, the settings' own is given."""
    rules, puzzle = student.assignment.rules, Puzzle("142305678")
    job = Job(f"{STATE_PROBES}:show_rules", ("state",), "EightPuzzleState", {"board": puzzle.start})
    try:
        boards, ties = student.answer(job, tuple[list[str], list[bool]])
    except Failure:
        return rules
    moves: Any = tuple(puzzle.name_move(puzzle.start, board) for board in boards)
    is_order = sorted(moves) == sorted(rules.move_order)
    return Rules(moves if is_order else rules.move_order, _TIES.get(tuple(ties), rules.tie_break))


def _proved_files(assignment: Assignment) -> dict[Path, str]:
    reference = find_upload(assignment, assignment.root / "solution")
    keys = [(part, hidden) for part in assignment.parts for hidden in (False, True)]
    inputs = {(part, hidden): golden_inputs(assignment, part, hidden) for part, hidden in keys}
    lines = read_rubric(assignment)
    groups: dict[tuple[str, bool], Golden] = {}
    files = {}
    with open_sandbox(assignment, reference) as sandbox:
        student = Student(assignment, sandbox.run, reference.problems)
        for part, hidden in keys:
            is_drawn = part.own_problem and not part.has_module("staff.cases")
            cases = own_problem if is_drawn else part.module("staff.cases")
            builder = Builder(assignment, part, hidden, student)
            made = (cases.hidden if hidden else cases.public)(builder)
            if part.problem and part.problem.designed_heuristics():
                groups_of_problems = "states", "problems", "tie_order", "designed"
                candidates = [case for name in groups_of_problems for case in made.get(name, [])]
                made["designed"] = designed_cases(builder, candidates)
            text = golden_text(GoldenFile(FORMAT, inputs[part, hidden], made))
            files[assignment.golden_file(part, hidden)] = text
            groups[part.id, hidden] = msgspec.json.decode(text, type=GoldenFile).groups
    report = Grading(assignment, reference, lines, groups).run()
    demand_full_marks(assignment, report, "so no golden file was written")
    return files


def demand_full_marks(assignment: Assignment, report: Report, consequence: str) -> None:
    """For the reference: where it loses a point, right answers would too."""
    if lost := [result for result in report.results if not result.is_fine]:
        raise KitError(
            f"{assignment.root / 'solution'}: the reference does not pass its own tests, "
            f"{consequence}.\n{result_block(first_to_fix(lost) or lost[0])}"
        )


def readable_json(value: Any, indent: int = 0) -> str:
    """JSON with short things on one line, so that a diff shows cases and a maze looks like one."""
    flat = json.dumps(value)
    is_maze = isinstance(value, list | tuple) and flat.startswith('["%')
    if not isinstance(value, dict | list | tuple) or (
        len(flat) + indent <= _LINE_WIDTH and not is_maze
    ):
        return flat
    if isinstance(value, dict):
        lines = [
            f"{json.dumps(key)}: {readable_json(item, indent + 1)}" for key, item in value.items()
        ]
    elif is_maze or any(isinstance(item, dict | list | tuple) for item in value):
        lines = [readable_json(item, indent + 1) for item in value]
    else:
        per_line = max(1, _LINE_WIDTH * len(value) // len(flat))
        lines = [
            json.dumps(value[first : first + per_line])[1:-1]
            for first in range(0, len(value), per_line)
        ]
    margin = " " * indent
    return f"{flat[0]}\n{margin} " + f",\n{margin} ".join(lines) + f"\n{margin}{flat[-1]}"


def describe_changes(path: Path, new_text: str) -> list[str]:
    """How the file on disk differs from `new_text`, case by case."""
    try:
        old = msgspec.json.decode(path.read_bytes(), type=GoldenFile)
        new = msgspec.json.decode(new_text, type=GoldenFile)
    except (OSError, msgspec.DecodeError):
        return ["made afresh"]
    changes = [
        f"{name} has changed"
        for name in sorted(old.inputs.keys() | new.inputs.keys())
        if old.inputs.get(name) != new.inputs.get(name)
    ]
    return changes + list(_case_changes(old.groups, new.groups)) or ["only its layout differs"]


def _case_changes(old: Golden, new: Golden) -> Iterator[str]:
    before, after = (
        {f"{group}, {case.name}": case for group, cases in golden.items() for case in cases}
        for golden in (old, new)
    )
    for name in {**before, **after}:
        if name not in after:
            yield f"{name}: removed"
        elif name not in before:
            yield f"{name}: added"
        elif before[name] != after[name]:
            was, now = before[name].expect, after[name].expect
            changes = ["another problem"] if before[name].problem != after[name].problem else []
            changes += [
                _change(key, was.get(key), now.get(key))
                for key in {**was, **now}
                if was.get(key) != now.get(key)
            ]
            yield f"{name}: {', '.join(changes)}"


def _change(key: str, was: object, now: object) -> str:
    shown = f"{was} -> {now}"
    return f"{key} {shown if len(shown) <= _LONGEST_VALUE_SHOWN else 'differs'}"
