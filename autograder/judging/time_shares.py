"""Sharing a run's time among the parts, so that a slow part costs no other part a point."""

from collections import Counter
from collections.abc import Iterable

from autograder.rubric import RubricItem

_HIDDEN_SHARE = 0.2  # Of a part's time, so that slow visible tests leave its hidden ones some.
_EXPLAINING_SHARE = 0.1  # Of the whole run, for the experiments that explain failures.


class TimeShares:
    """The parts have equal shares. A test may use all that is not kept for other shares.

    Explaining has a share of its own, so that it never takes the time that a point depends on.
    """

    def __init__(self, tests: Iterable[RubricItem], seconds: float) -> None:
        self._waiting = Counter(_slot(test) for test in tests)
        self.explaining = seconds * _EXPLAINING_SHARE  # What is left of that share.
        each = (seconds - self.explaining) / max(len({part for part, _ in self._waiting}), 1)
        self._unused = {
            (part, hidden): each * (_HIDDEN_SHARE if hidden else 1 - _HIDDEN_SHARE)
            for part, hidden in self._waiting
        }
        self._ran_out: set[str] = set()

    def allowance(self, test: RubricItem, seconds_left: float) -> float:
        others = (slot for slot in +self._waiting if slot != _slot(test))
        kept = max(self.explaining, 0) + sum(max(self._unused[slot], 0) for slot in others)
        free = seconds_left - kept
        # What other parts pass on would be wasted on one that has already used up its time.
        return min(free, self._unused[_slot(test)]) if test.part.id in self._ran_out else free

    def charge(self, test: RubricItem, seconds: float, allowance: float) -> None:
        self._waiting[_slot(test)] -= 1
        self._unused[_slot(test)] -= seconds
        if seconds >= allowance:
            self._ran_out.add(test.part.id)


def _slot(test: RubricItem) -> tuple[str, bool]:
    return test.part.id, test.hidden
