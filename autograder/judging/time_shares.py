"""Sharing a run's time among the parts, so that a slow part costs no other part a point."""

from collections import Counter
from collections.abc import Iterable

from autograder.rubric import RubricItem

_HIDDEN_SHARE = 0.2  # Of a part's time, so that slow visible tests leave its hidden ones some.


class TimeShares:
    """The parts have equal shares. A test may use all that is not kept for other shares."""

    def __init__(self, tests: Iterable[RubricItem], seconds: float) -> None:
        self._waiting = Counter(_slot(test) for test in tests)
        each = seconds / max(len({part for part, _ in self._waiting}), 1)
        self._unused = {
            (part, hidden): each * (_HIDDEN_SHARE if hidden else 1 - _HIDDEN_SHARE)
            for part, hidden in self._waiting
        }
        self._ran_out: set[str] = set()

    def allowance(self, test: RubricItem, seconds_left: float) -> float:
        others = (slot for slot in +self._waiting if slot != _slot(test))
        free = seconds_left - sum(max(self._unused[slot], 0) for slot in others)
        # What other parts pass on would be wasted on one that has already used up its time.
        return min(free, self._unused[_slot(test)]) if test.part.id in self._ran_out else free

    def charge(self, test: RubricItem, seconds: float, allowance: float) -> None:
        self._waiting[_slot(test)] -= 1
        self._unused[_slot(test)] -= seconds
        if seconds >= allowance:
            self._ran_out.add(test.part.id)


def _slot(test: RubricItem) -> tuple[str, bool]:
    return test.part.id, test.hidden
