"""The tests of an assignment and what each is worth.

A test declares itself with gradescope-utils' `number`, `weight` and `tags`, and its docstring is
its title. This module reads those labels; it runs nothing.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from gradescope_utils.autograder_utils import decorators

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.part import Part, discover_parts

Test = TypeVar("Test", bound=Callable[..., None])

HIDDEN = "hidden"  # Tag of a test that gets the hidden golden file.
QUICK = "quick"  # Tag of a test that runs no search. These go first, before time can run out.


def graded(
    number: str, weight: float, *tags: str, builds_on: Sequence[str] = ()
) -> Callable[[Test], Test]:
    """Label a test. If it fails after one of `builds_on` has, its report points back there."""

    def label(test: Test) -> Test:
        for decorate in (
            decorators.number(number),
            decorators.weight(weight),
            decorators.tags(*tags),
        ):
            test = decorate(test)
        test.__dict__["__builds_on__"] = tuple(builds_on)
        return test

    return label


@dataclass(frozen=True)
class RubricItem:
    """One line of the rubric."""

    id: str
    part: Part
    title: str
    points: float
    hidden: bool
    quick: bool
    builds_on: tuple[str, ...]


def read_rubric(assignment: Assignment) -> list[RubricItem]:
    """Every test that counts, in order. A voided test has no line."""
    _check_weights(assignment)
    lines = []
    for part in assignment.parts:
        weights = {
            test: assignment.settings.weights.get(test.__number__, test.__weight__)
            for test in _tests_of(part)
        }
        weights = {test: weight for test, weight in weights.items() if weight > 0}
        if not weights:
            raise KitError(
                f"{assignment.settings_file}: weights: every test of {part.id} is voided. "
                f"Set parts.{part.id}.enabled = false instead."
            )
        shares = share_out(assignment.points[part.id], list(weights.values()))
        for test, points in zip(weights, shares, strict=True):
            title = (test.__doc__ or test.__name__).splitlines()[0].rstrip(".")
            hidden, quick = HIDDEN in test.__tags__, QUICK in test.__tags__
            lines.append(
                RubricItem(test.__number__, part, title, points, hidden, quick, test.__builds_on__)
            )
    return lines


def default_weights(assignment: Assignment) -> dict[str, float]:
    """The weight that each test's own label gives it, by id."""
    return {
        test.__number__: test.__weight__ for part in assignment.parts for test in _tests_of(part)
    }


def share_out(points: float, weights: Sequence[float]) -> list[float]:
    """Split points by weight into whole hundredths that add up exactly."""
    hundredths = round(points * 100)
    exact = [hundredths * weight / sum(weights) for weight in weights]
    shares = [math.floor(share) for share in exact]
    most_short_first = sorted(range(len(exact)), key=lambda index: shares[index] - exact[index])
    for index in most_short_first[: hundredths - sum(shares)]:
        shares[index] += 1
    return [share / 100 for share in shares]


def _tests_of(part: Part) -> list[Any]:
    module = part.module(f"test_{part.id}")
    tests = [test for name, test in vars(module).items() if name.startswith("test_")]
    numbers = [getattr(test, "__number__", "") for test in tests]
    for test, number in zip(tests, numbers, strict=True):
        if not number.startswith(f"{part.numeral}.") or numbers.count(number) > 1:
            raise KitError(
                f"{module.__file__}: {test.__name__} needs an id of its own, "
                f'as in @graded("{part.numeral}.1", 2).'
            )
    return tests


def _check_weights(assignment: Assignment) -> None:
    if not assignment.settings.weights:
        return
    parts = discover_parts(assignment.root).values()
    known = {test.__number__ for part in parts for test in _tests_of(part)}
    if unknown := sorted(assignment.settings.weights.keys() - known):
        raise KitError(
            f'{assignment.settings_file}: weights."{unknown[0]}": no test has this id. '
            'An id looks like "III.4"; `searchlab grade solution` lists them all.'
        )
