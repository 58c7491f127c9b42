"""Reading golden files: the graded problems, with what the right answers are."""

import hashlib
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from autograder.assignment import Assignment, file_digest
from autograder.errors import KitError
from autograder.part import Part
from autograder.rules import Rules

FORMAT = 2  # Raise it when the tests need more of a file. `searchlab upgrade` makes it again.


class Case(msgspec.Struct, frozen=True):
    name: str
    problem: dict[str, Any]  # All that a child process is given.
    expect: dict[str, Any]  # Never leaves the process that judges.


_Self = TypeVar("_Self", bound="Expected")


class Expected(msgspec.Struct, omit_defaults=True):
    """A type for `Case.expect`, shared by what makes a case and what checks it.

    The golden file has the fields in their order, less those that hold their default.
    """

    @classmethod
    def of(cls: type[_Self], case: Case) -> _Self:
        return msgspec.convert(case.expect, cls)

    def case(self, name: str, problem: dict[str, Any]) -> Case:
        return Case(name, problem, msgspec.to_builtins(self))


Golden = dict[str, list[Case]]  # Groups of cases by name, each with its smallest case first.


class GoldenFile(msgspec.Struct, frozen=True):
    format: int
    inputs: dict[str, str]  # A digest of each thing that the cases were made from.
    groups: Golden


def read_golden(assignment: Assignment, part: Part, hidden: bool) -> Golden:
    """Raises KitError rather than return cases that are stale for their problems."""
    path = assignment.golden_file(part, hidden)
    only = "" if assignment.settings.parts[part.id].enabled else f" --parts {part.id}"
    advice = f"Staff: run `searchlab golden{only}`."
    try:
        stored = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=GoldenFile)
    except FileNotFoundError as error:
        raise KitError(f"{path}: has not been made yet. {advice}") from error
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}. {advice}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise KitError(f"{path}: is not a golden file: {error}. {advice}") from error
    if stored.format < FORMAT:
        raise KitError(f"{path}: an earlier release made it. Staff: run `searchlab upgrade`.")
    if stored.format > FORMAT:
        raise KitError(f"{path}: has format {stored.format}, and this searchlab reads {FORMAT}.")
    # A zip was checked when it was built, and students may edit their copies of the problems.
    if not assignment.is_packed:
        current = golden_inputs(assignment, part, hidden)
        for name in sorted(current.keys() | stored.inputs.keys()):
            if current.get(name) != stored.inputs.get(name):
                raise KitError(f"{path}: is stale: {name} has changed since it was made. {advice}")
    return stored.groups


def golden_inputs(assignment: Assignment, part: Part, hidden: bool) -> dict[str, str]:
    inputs = {}
    for entry in [*listed_problems(assignment, part, hidden), *part.inputs]:
        path = assignment.root / split_problem_entry(entry)[0]
        if not path.is_file():
            raise KitError(
                f"{assignment.settings_file}: {problems_key(part, hidden)}: {path} is not a file."
            )
        inputs[entry] = file_digest(path)
        if (scenarios := scenarios_of(path)).is_file():
            inputs[entry + scenarios.suffix] = file_digest(scenarios)
    if part.follows_rules and assignment.rules != Rules():
        inputs["[rules]"] = str(assignment.rules)
    if hidden:
        if not assignment.settings.seed:
            raise KitError(f"{assignment.settings_file}: seed: is missing.")
        inputs["the seed"] = hashlib.sha256(assignment.settings.seed.encode()).hexdigest()[:16]
    return inputs


def scenarios_of(problem: Path) -> Path:
    """Where a MovingAI map has its start and goal."""
    return Path(f"{problem}.scen")


def listed_problems(assignment: Assignment, part: Part, hidden: bool) -> tuple[str, ...]:
    settings = assignment.settings.parts[part.id]
    return settings.hidden_problems if hidden else settings.problems


def problems_key(part: Part, hidden: bool) -> str:
    return f"parts.{part.id}.{'hidden_problems' if hidden else 'problems'}"


def split_problem_entry(entry: str) -> tuple[str, range | None]:
    """ "FILE", "FILE:3" or "FILE:1-3" as the file and the numbers of the problems in it."""
    if match := re.fullmatch(r"(.+):(\d+)(?:-(\d+))?", entry):
        return match[1], range(int(match[2]), int(match[3] or match[2]) + 1)
    return entry, None
