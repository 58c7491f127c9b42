"""A grade in brief. One is held for every student, so it is kept small."""

import functools
import math
from collections.abc import Iterable

import msgspec

TestScore = tuple[str, float]


class Marks(msgspec.Struct, frozen=True, omit_defaults=True):
    total: float  # After any late penalty.
    tests: tuple[TestScore, ...] = ()  # By test id; empty where only the total is known.


def make_marks(total: float, tests: Iterable[TestScore]) -> Marks:
    return Marks(total, tuple(map(_shared, tests)))


@functools.cache
def _shared(score: TestScore) -> TestScore:
    """A class has few distinct scores on each test, so its students can share the objects."""
    return score


def highest(*candidates: Marks | None) -> Marks | None:
    """The one with the highest total; on a tie, the first."""
    return max(filter(None, candidates), key=lambda marks: marks.total, default=None)


def as_number(text: object) -> float | None:
    """A score from someone else's file, or None for a blank, "N/A", "EX" and the like."""
    try:
        number = float(str(text).replace(",", "."))
    except ValueError:
        return None
    return round(number, 2) if math.isfinite(number) else None


def changed_tests(before: Marks, after: Marks) -> list[str]:
    """Each test whose score differs, such as "III.4: 0 to 3", greatest change first."""
    old, new = dict(before.tests), dict(after.tests)
    if old.keys().isdisjoint(new):  # Only a total is known, or another grader gave it.
        return []
    change = {test: abs(new.get(test, 0) - old.get(test, 0)) for test in new | old}
    return [
        f"{test}: {_worded(old.get(test))} to {_worded(new.get(test))}"
        for test in sorted(change, key=lambda test: -change[test])
        if change[test]
    ]


def _worded(score: float | None) -> str:
    return "absent" if score is None else f"{score:g}"
