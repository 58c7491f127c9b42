"""Watching a search without changing it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def watching_expansions(
    state_class: type,
    on_expand: Callable[[], None],
    on_neighbors: Callable[[Any, list[Any]], None] | None = None,
) -> Iterator[None]:
    """Call `on_expand()` before each `get_neighbors`, and `on_neighbors(state, neighbors)` after.

    The hooks go on the class, where a deepcopy of a state cannot clone them.
    """
    original = state_class.get_neighbors  # type: ignore[attr-defined]

    def counted(self: Any) -> Any:
        on_expand()
        return original(self)

    def traced(self: Any) -> Any:
        neighbors = counted(self)
        if isinstance(neighbors, Iterator):
            neighbors = list(neighbors)
        assert on_neighbors is not None
        on_neighbors(self, list(neighbors) if isinstance(neighbors, list | tuple | set) else [])
        return neighbors

    state_class.get_neighbors = traced if on_neighbors else counted  # type: ignore[attr-defined]
    try:
        yield
    finally:
        state_class.get_neighbors = original  # type: ignore[attr-defined]
