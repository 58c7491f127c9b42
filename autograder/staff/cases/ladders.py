"""Word ladders, listed and drawn."""

from collections import Counter
from collections.abc import Collection

from autograder.errors import KitError
from autograder.judging.search.run import Search
from autograder.problems import Ladder
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.faulty_searches import is_fair
from autograder.staff.models import Model
from autograder.staff.solver import TooLarge, solve

_WALK = 12
_USUAL_LENGTH, _PLENTY = 4, 1000  # English words of four letters have many neighbours.
_MOST_DRAWS, _MOST_STATES = 2000, 450


def _ladder(builder: Builder, start: str, goal: str) -> Ladder:
    words = builder.assignment.provided("utils").english_words()
    return Ladder(start, goal, words)


def listed_ladders(builder: Builder) -> list[tuple[str, Ladder]]:
    found = []
    for name, (start, goal) in builder.listed(
        builder.assignment.provided("utils").read_word_ladders
    ):
        problem = _ladder(builder, start, goal)
        if unknown := [word for word in (start, goal) if word not in problem.words]:
            raise KitError(f"{name}: {unknown[0]!r} is not in the dictionary.")
        found.append((f"{start}-{goal}", problem))
    return found


def drawn_ladders(
    builder: Builder, search: Search, how_many: int, expansions: range
) -> list[tuple[str, Ladder]]:
    """Ladders whose ends are joined by a random walk.

    A course's own dictionary may have none that suits. Then the hardest fair ones are taken.
    """
    words = builder.assignment.provided("utils").english_words()
    starts = _starts(words)

    def make() -> Ladder:
        start = goal = builder.random.choice(starts)
        model = Model(Ladder(start, start, words))
        for _ in range(_WALK):
            goal = builder.random.choice([word for word, _ in model.moves(goal)] or [goal])
        return Ladder(start, goal, words)

    drawn: dict[str, Ladder] = {}
    others: dict[str, Ladder] = {}
    for _ in range(_MOST_DRAWS if starts else 0):
        new = make()
        if (name := f"{new.start}-{new.goal}") not in others:
            (drawn if _suits(Model(new), search, expansions) else others)[name] = new
        if len(drawn) == how_many:
            return list(drawn.items())
    sizes = {name: _size(Model(problem)) for name, problem in others.items()}
    hardest = sorted(filter(sizes.__getitem__, others), key=sizes.__getitem__, reverse=True)
    drawn |= {name: others[name] for name in hardest[: how_many - len(drawn)]}
    if not drawn:
        raise KitError(
            f"{builder.assignment.root / 'data/word_ladder/dictionary.txt'}: too few of its words "
            "differ by one letter, so no hidden ladder can be drawn. Add more words."
        )
    return list(drawn.items())


def _suits(model: Model, search: Search, expansions: range) -> bool:
    if not search.counts_steps:
        return is_fair(model, expansions.start, expansions.stop)
    try:
        return len(solve(model, "steps", most_states=expansions[-1]).may) >= expansions.start
    except TooLarge:
        return False


def _starts(words: Collection[str]) -> list[str]:
    """The words of one length: the usual one if there are plenty, and else the most common."""
    counts = Counter(map(len, words))

    def rank(length: int) -> tuple[int, int, int]:
        return min(counts[length], _PLENTY), -abs(length - _USUAL_LENGTH), length

    best = max(counts, key=rank, default=0)
    return sorted(word for word in words if len(word) == best)


def _size(model: Model) -> int:
    """How many words BFS may expand, or 0 for a ladder that is trivial, large or not fair."""
    try:
        states = len(solve(model, "steps", most_states=_MOST_STATES).may)
    except TooLarge:
        return 0
    return states if is_fair(model, 1, _MOST_STATES) else 0
