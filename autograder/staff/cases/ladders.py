"""Word ladders, listed and drawn."""

from collections.abc import Callable

from autograder.errors import KitError
from autograder.problems import Ladder
from autograder.staff.cases.builder import Builder
from autograder.staff.models import Model

_WALK = 12


def ladder(builder: Builder, start: str, goal: str) -> Ladder:
    words = builder.assignment.provided("utils").english_words()
    return Ladder(start, goal, words)


def listed_ladders(builder: Builder) -> list[tuple[str, Ladder]]:
    found = []
    for name, (start, goal) in builder.listed(
        builder.assignment.provided("utils").read_word_ladders
    ):
        problem = ladder(builder, start, goal)
        if unknown := [word for word in (start, goal) if word not in problem.words]:
            raise KitError(f"{name}: {unknown[0]!r} is not in the dictionary.")
        found.append((f"{start}-{goal}", problem))
    return found


def drawn_ladders(
    builder: Builder, how_many: int, suits: Callable[[Model], bool]
) -> list[tuple[str, Ladder]]:
    """Ladders of four-letter words whose ends are joined by a random walk."""
    words = builder.assignment.provided("utils").english_words()
    starts = sorted(word for word in words if len(word) == 4)

    def make() -> Ladder:
        start = goal = builder.random.choice(starts)
        model = Model(Ladder(start, start, words))
        for _ in range(_WALK):
            goal = builder.random.choice([word for word, _ in model.moves(goal)] or [goal])
        return Ladder(start, goal, words)

    drawn = [builder.draw(make, lambda new: suits(Model(new))) for _ in range(how_many)]
    return [(f"{problem.start}-{problem.goal}", problem) for problem in drawn]
