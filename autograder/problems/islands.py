"""Telling what can be reached, without a search that a student could copy."""

from collections.abc import Hashable, Iterable


class Islands:
    """Which things the links join, directly or not (a union-find)."""

    def __init__(self, links: Iterable[tuple[Hashable, Hashable]]) -> None:
        self._leader: dict[Hashable, Hashable] = {}
        for first, second in links:
            self._leader[self.name_of(first)] = self.name_of(second)

    def name_of(self, thing: Hashable) -> Hashable:
        while (leader := self._leader.get(thing, thing)) != thing:
            self._leader[thing] = self._leader.get(leader, leader)  # Shortens the next walk.
            thing = self._leader[thing]
        return thing
