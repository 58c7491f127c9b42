"""How long a job may be silent. It shrinks, so that a submission that always hangs ends soon.

It shrinks only for code that has used up the full limit, which no right code does: for jobs that
run the same code, and for calls of the function in which a job was stuck.
"""

from autograder.sandbox.child.watchdog import Suspect
from autograder.sandbox.job import Frame, Job

_SHORT_SECONDS = 0.7
_SHORTEST_SECONDS = 0.15
_LOST_BEFORE_SHORTEST = 15
# For a call of a function that has been caught. It halves with each catch, so that a function
# that hangs on only a few problems keeps time for the others.
_FIRST_CALL_SECONDS = 0.32
_LEAST_CALL_SECONDS = 0.02


class StallLimits:
    """Remembers what has hung in one submission."""

    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._stalled: set[tuple[str, str]] = set()  # The subject and scope of each such job.
        self._seconds_lost = 0.0
        self._places: set[Frame] = set()
        self._call_seconds: dict[str, float] = {}  # By function.

    def seconds_for(self, job: Job) -> float:
        if (job.subject, job.scope) not in self._stalled:
            return self._stall_seconds
        if self._seconds_lost >= _LOST_BEFORE_SHORTEST:
            return min(self._stall_seconds, _SHORTEST_SECONDS)
        return min(self._stall_seconds, _SHORT_SECONDS)

    def suspects(self) -> list[Suspect]:
        return [
            Suspect(frame.file, frame.line, frame.function, self._call_seconds[frame.function])
            for frame in self._places
        ]

    def lose(self, job: Job, seconds: float, place: Frame | None = None) -> None:
        """A job stalled, or filled its memory, at `place`."""
        self._stalled.add((job.subject, job.scope))
        self._seconds_lost += seconds
        if place is not None:
            self._places.add(place)
            last = self._call_seconds.get(place.function, 2 * _FIRST_CALL_SECONDS)
            self._call_seconds[place.function] = max(last / 2, _LEAST_CALL_SECONDS)
