from dataclasses import dataclass

from autograder.api import Part


@dataclass(frozen=True)
class Options:
    """[parts.contest.options]. Each tier that is reached earns an equal share of a test."""

    # The states that A* must expand, as a share of those with the nearest goal plus the MST.
    heuristic_tiers: tuple[float, ...] = (1.0, 0.6, 0.25)
    # A tour's length over the recorded one. Any legal tour earns a tier below these.
    tour_tiers: tuple[float, ...] = (1.35, 1.15, 1.04)
    seconds: float = 20  # For one call of the student's code.

    def __post_init__(self) -> None:
        for name in "heuristic_tiers", "tour_tiers":
            tiers = list(getattr(self, name))
            is_falling = tiers == sorted(set(tiers), reverse=True)
            if not tiers or not is_falling or not all(0 <= tier <= 100 for tier in tiers):
                raise ValueError(f"{name} must list numbers from 0 to 100, each below the last")
        if not 0 < self.seconds <= 600:
            raise ValueError("seconds must be above 0, and at most 600")


PART = Part(
    id="contest",
    numeral="C",
    title="The contest",
    order=11,
    files=("contest.py",),
    data=("data/contest",),
    probes=("autograder.parts.contest.probes",),
    command="autograder.parts.contest.command",
    options=Options,
)
