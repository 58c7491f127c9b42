"""What the practice page is made of."""

from dataclasses import dataclass, field

EXERCISES_PER_TOPIC = 10


@dataclass(frozen=True)
class Turn:
    """One choice. A choice is the `data-choice` of a shape in the figure, or a topic's button."""

    right: str
    replies: dict[str, str]  # What the student is told, for every choice.
    looks: dict[str, str]  # The class of each shape before the choice, such as "visited".
    hint: str  # What the algorithm knows at this point. It is shown on request.


@dataclass(frozen=True)
class Exercise:
    figure: str  # An <svg>.
    turns: list[Turn]
    last_looks: dict[str, str]  # After the last turn.


@dataclass(frozen=True)
class Topic:
    title: str
    question: str  # Asked at every turn.
    rules: list[str]
    legend: dict[str, str]  # What each look means.
    exercises: list[Exercise]
    buttons: list[str] = field(default_factory=list)  # Choices that are not in the figure.
