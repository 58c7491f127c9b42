"""A student's final grade at one time, and why it differs from the one before."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import msgspec

from autograder.report.text import listed
from autograder.staff.batch.adjustments import Adjustment
from autograder.staff.batch.records import Marks, part_number

_Reason = tuple[str, float]  # A sentence without its full stop, and the points that it explains.

_ROUNDING = 0.015  # Each total is rounded to a hundredth.
_TESTS_NAMED = 4


class Grade(msgspec.Struct, frozen=True, omit_defaults=True):
    """A total that counted, with all that it was made of."""

    total: float
    marks: Marks | None = None  # None if nothing was handed in, and staff gave points.
    adjustment: Adjustment | None = None
    when: str = ""  # The time of the run, or where else the grade comes from.
    is_kept: bool = False  # The marks are those of an earlier grade, which was higher.
    why: tuple[str, ...] = ()  # How it came from the grade before it.

    @property
    def late_percent(self) -> float:
        if self.adjustment and self.adjustment.late_percent is not None:
            return self.adjustment.late_percent
        return self.marks.late_percent if self.marks else 0


def explain(old: Grade, new: Grade, voided: Collection[str] = ()) -> tuple[str, ...]:
    """A sentence for each reason, the largest first. Their points add up to the change."""
    before, after = old.marks or Marks(0), new.marks or Marks(0)
    reasons = [*_lateness(old, new), *_adjustment(old, new)]
    is_other_work = before.work and after.work and before.work != after.work
    if before == after:
        rest = "Other points changed"
    elif new.is_kept:
        rest = "A higher, earlier grade is kept"
    elif not old.marks or is_other_work:
        rest = "A new submission was graded"
    elif not new.marks:
        rest = "There is no submission now"
    elif not dict(before.tests).keys() & dict(after.tests).keys():
        rest = _without_test_scores(after, voided)
    else:
        share = 1 - old.late_percent / 100
        reasons += [(text, points * share) for text, points in _tests(before, after, voided)]
        rest = "The earlier total had points that no test gave, such as points given by hand"
    if new.adjustment and new.adjustment.points < 0 and new.total == 0:
        reasons.append(("A total is never below 0", -new.adjustment.points - _unadjusted(new)))
    if old.adjustment and old.adjustment.points < 0 and old.total == 0:
        reasons.append(("The earlier total stopped at 0", old.adjustment.points + _unadjusted(old)))
    unexplained = new.total - old.total - sum(points for _, points in reasons)
    if abs(unexplained) > _ROUNDING or not reasons:
        reasons.append((rest, unexplained))
    reasons.sort(key=lambda reason: -abs(reason[1]))
    return tuple(f"{text}: {round(points, 2):+g}." for text, points in reasons if round(points, 2))


def _unadjusted(grade: Grade) -> float:
    """The total after the late penalty that counts, and before any points of the staff's."""
    return _earned(grade.marks) * (1 - grade.late_percent / 100)


def _earned(marks: Marks | None) -> float:
    """The score before any late penalty."""
    if marks is None:
        return 0
    return sum(score for _, score in marks.tests) if marks.tests else marks.total


def _lateness(old: Grade, new: Grade) -> Iterator[_Reason]:
    if old.late_percent == new.late_percent or not (old.marks and new.marks and new.marks.tests):
        return
    percents = f"from {old.late_percent:g}% to {new.late_percent:g}%"
    if new.adjustment and new.adjustment.late_percent is not None:
        kind = "An extension" if new.late_percent < old.late_percent else "An adjustment"
        text = f"{kind} changed the late penalty {percents}{_stated(new.adjustment)}"
    elif old.adjustment and old.adjustment.late_percent is not None:
        text = f"An adjustment was taken back, so the late penalty went {percents}"
    else:
        text = f"The late penalty went {percents}"
    yield text, _earned(new.marks) * (old.late_percent - new.late_percent) / 100


def _adjustment(old: Grade, new: Grade) -> Iterator[_Reason]:
    was, now = (grade.adjustment.points if grade.adjustment else 0 for grade in (old, new))
    if now == was:
        return
    if not now:
        yield f"An adjustment was taken back{_stated(old.adjustment)}", -was
    elif was:
        yield f"The adjustment went from {was:+g} to {now:+g}{_stated(new.adjustment)}", now - was
    else:
        yield f"Adjusted by the staff{_stated(new.adjustment)}", now


def _stated(adjustment: Adjustment | None) -> str:
    return f" ({adjustment.reason})" if adjustment and adjustment.reason else ""


def _without_test_scores(marks: Marks, voided: Collection[str]) -> str:
    settings = [f"{test} voided" for test in voided] + [f"{test} awarded" for test in marks.awarded]
    regraded = f"Regraded with {listed(settings)}" if settings else "Regraded"
    return f"{regraded} (the earlier grade has no test scores to compare)"


def _tests(before: Marks, after: Marks, voided: Collection[str]) -> Iterator[_Reason]:
    """A part's tests share its points, so a void moves the scores of tests that did not change.

    Each test with another outcome explains its own points. What is left in the part goes to the
    void, or else to new weights.
    """
    old, new = dict(before.tests), dict(after.tests)
    by_part = defaultdict(list)
    for test in old | new:
        by_part[part_number(test)].append(test)
    moved: defaultdict[str, dict[str, float]] = defaultdict(dict)  # By what happened.
    for part, tests in by_part.items():
        rest = sum(new.get(test, 0) - old.get(test, 0) for test in tests)
        for test in tests:
            if test in old and test in new and (event := _event(test, before, after)):
                moved[event][test] = new[test] - old[test]
                rest -= new[test] - old[test]
        if round(rest, 2):
            yield _new_shares(part, tests, before, after, voided), rest
    for event, points in moved.items():
        yield f"{event} {_named(list(points))}", sum(points.values())


def _event(test: str, before: Marks, after: Marks) -> str:
    """What happened to a test that both grades have, in the words that go before its id."""
    if before.has_failed(test) == after.has_failed(test):
        return ""
    if after.has_failed(test):
        return "The award was taken back for" if test in before.awarded else "They now fail"
    return "They were awarded" if test in after.awarded else "They now pass"


def _new_shares(
    part: str, tests: list[str], before: Marks, after: Marks, voided: Collection[str]
) -> str:
    old, new = dict(before.tests), dict(after.tests)
    clauses = [
        f"{test} was voided, which they had {'failed' if before.has_failed(test) else 'passed'}"
        for test in tests
        if test in voided and test not in new
    ]
    if gone := [test for test in tests if test not in new and test not in voided]:
        clauses.append(f"{_named(gone)} no longer count{'s' * (len(gone) == 1)}")
    if added := [test for test in tests if test not in old]:
        clauses.append(f"{_named(added)} now count{'s' * (len(added) == 1)}")
    if clauses:
        return "; ".join(clauses)
    changed = [test for test in tests if old[test] != new[test]]
    if all(map(after.has_failed, changed)):
        return f"Their partial credit changed in {_named(changed)}"
    return f"The tests of Part {part} have other points now"


def _named(tests: list[str]) -> str:
    more = len(tests) - _TESTS_NAMED
    return listed([*tests[:_TESTS_NAMED], f"{more} more"] if more > 1 else tests)
