"""A cause that the grader can name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mistake:
    """What a student probably did wrong. Several sentences may share an id, if it is one idea."""

    id: str  # Stable: it is `extra_data.diagnosis` in results.json.
    cause: str  # Follows "Likely cause: ". It never gives the code.
