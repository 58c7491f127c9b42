"""What a quiz is made of."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class QuizAnswer:
    right: str
    by_mistake: dict[str, str]  # For each mistake, as a sentence, the answer that it leads to.
    note: str = ""  # Helps whoever marks it.

    @property
    def likely_wrong(self) -> dict[str, list[str]]:
        """Each wrong answer, with the mistakes that lead to it."""
        mistakes = defaultdict(list)
        for mistake, answer in self.by_mistake.items():
            if answer != self.right:
                mistakes[answer].append(mistake)
        return dict(mistakes)


@dataclass(frozen=True)
class QuizQuestion:
    task: str
    figure: str  # An <svg>. All the other fields are plain text.
    answers: Sequence[QuizAnswer]  # If there are several, they are called a, b and so on.
    blanks: Sequence[str] = ()  # The label of each line to write on.
    table: Sequence[Sequence[str]] = ()  # The first row is its heading.
