"""Random trees and boards, chosen for the mistakes that they expose."""

from random import Random
from typing import Any

from autograder.errors import KitError
from autograder.golden import Case
from autograder.parts.games.checks import RIGHT, fingerprint
from autograder.parts.games.problems import Question, Tree, game_of, question
from autograder.parts.games.staff.models import FAULTY_SEARCHES, FaultySearch, Model, brute_force

# Cutting on equality leaves /b looking as good as /a.
TIED = [[3, 5], [3, 1]]
_CLUES = 8


def random_tree(
    rng: Random, height: int, depth: int | None = None, ragged: bool = False, widest: int = 2
) -> Question:
    """No two of its numbers are equal, so both conventions for a cut read the same leaves."""
    numbers = rng.sample(range(-99, 100), 199) if height > 3 else rng.sample(range(-40, 41), 81)

    def grow(level: int) -> Any:
        if level == height or (ragged and level > 0 and rng.random() < 0.25):
            return numbers.pop()
        return [grow(level + 1) for _ in range(rng.randint(2, widest if level < 2 else 2))]

    setup = {"tree": grow(0), "max_first": rng.random() < 0.5}
    if depth is not None:
        setup["estimates"] = numbers[: len(Tree(setup["tree"]).states)]
    return question("GameTree", depth, **setup)


def random_board(rng: Random, game: str, moves: int, depth: int | None = None) -> Question:
    """A game of this many moves that is not over."""
    board = game_of(question(game))
    while True:
        state, played = board.start, list[int]()
        while len(played) < moves and not board.is_over(state):
            played.append(rng.choice(board.moves(state)))
            state = board.result(state, played[-1])
        if not board.is_over(state):
            return question(game, depth, played=played)


def exposes(asked: Question, faulty: FaultySearch) -> bool:
    model = Model(asked, faulty.quirks)
    if faulty.aspect == "reads":
        return not set(model.reads) <= set(Model(asked, "strict").reads)
    right = brute_force(asked)
    return bool(model.value != right["value"] or model.move not in (right["moves"] or [None]))


def clues(function: str) -> list[Case]:
    """Trees on which no two mistakes look alike, with each mistake's fingerprint."""
    rng, limited = Random(f"clues {function}"), function == "depth_limited"
    for _ in range(100):
        trees = [
            random_tree(rng, 5, 1 + number % 4, ragged=number < _CLUES - 1)
            if limited
            else random_tree(rng, 2 + number % 3, ragged=number % 2 == 1, widest=3)
            for number in range(_CLUES)
        ]
        tied = question("GameTree", 2 if limited else None, tree=TIED)
        asked = {"value": trees, "move": [tied, *trees[:4]], "reads": trees[-3:]}
        cases = [_clue(aspect, questions, function) for aspect, questions in asked.items()]
        if None not in cases:
            return [case for case in cases if case and len(case.expect) > 1]
    raise KitError(f"games: no trees tell the mistakes in {function} apart.")


def _clue(aspect: str, questions: list[Question], function: str) -> Case | None:
    ways = [
        (way.mistake.id, way.quirks) for way in FAULTY_SEARCHES[function] if way.aspect == aspect
    ]
    names: dict[str, str] = {}
    for name, quirks in [(RIGHT, ""), *ways]:
        mark = fingerprint(getattr(Model(asked, quirks), aspect) for asked in questions)
        if names.setdefault(mark, name) != name:
            return None
    return Case(aspect, {"questions": questions}, names)
