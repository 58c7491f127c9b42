"""How a problem's rules say that students design an h of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class DesignedHeuristic:
    """An h that is graded by what it does for A*, and not against a formula."""

    method: str = "compute_heuristic"  # The method of the state class that students write.
    # What the constructor must be given, by name, for a state to take its h from that method.
    keywords: Mapping[str, Any] = field(default_factory=dict)
    # Each is a place between the reference's count of expansions (0) and the one to beat (1).
    tiers: Sequence[float] = (1.0, 0.5, 0.1)
    cost_bound: float = 1.5  # For an inadmissible h: its path's cost over the cheapest, at most.

    def __post_init__(self) -> None:
        tiers = list(self.tiers)
        if not tiers or tiers != sorted(set(tiers), reverse=True) or tiers[-1] < 0:
            raise ValueError("tiers must list numbers that are 0 or more, each below the last")
        if not self.cost_bound >= 1:
            raise ValueError("cost_bound must be 1 or more")
