"""How long a job may be silent. It shrinks, so that a submission that always hangs ends soon."""

_SHORT_SECONDS = 0.7
_SHORTEST_SECONDS = 0.15
_LOST_BEFORE_SHORT = 20
_LOST_BEFORE_SHORTEST = 30


class StallLimits:
    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._stalled_subjects: set[str] = set()
        self._seconds_lost = 0.0

    def seconds_for(self, subject: str) -> float:
        has_stalled = subject in self._stalled_subjects
        if has_stalled and self._seconds_lost >= _LOST_BEFORE_SHORTEST:
            return min(self._stall_seconds, _SHORTEST_SECONDS)
        if has_stalled or self._seconds_lost >= _LOST_BEFORE_SHORT:
            return min(self._stall_seconds, _SHORT_SECONDS)
        return self._stall_seconds

    def lose(self, subject: str, seconds: float) -> None:
        self._stalled_subjects.add(subject)
        self._seconds_lost += seconds
