"""The pieces of a submission, for which the grader can put a right one in place."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Piece:
    """Something that a student writes, such as "manhattan" or "GridState.is_goal".

    The building of a search's path is a piece of its own, so that it can be charged apart from
    the search's steps.
    """

    name: str
    is_path: bool = False

    @property
    def path(self) -> "Piece":
        """The code that turns what this search found into the path that it returns."""
        return Piece(self.name, is_path=True)

    def includes(self, other: "Piece") -> bool:
        return other.name == self.name and (other.is_path or not self.is_path)

    def __str__(self) -> str:
        if self.name.endswith(".__eq__"):  # The two are tested together, and replaced together.
            return f"{self.name} (with its __hash__)"
        return "path" if self.is_path else self.name
