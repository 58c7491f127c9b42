"""The cases of Part IX."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from autograder.errors import KitError
from autograder.golden import Case, Golden
from autograder.parts.games import mistakes
from autograder.parts.games.checks import ExpectedPlay, GameRun, expect_best_play
from autograder.parts.games.problems import Question, question, read_positions
from autograder.parts.games.staff import models
from autograder.parts.games.staff.models import FAULTY_SEARCHES, FaultySearch, Model, brute_force
from autograder.parts.games.staff.problems import TIED, clues, exposes, random_board, random_tree
from autograder.staff.cases.builder import Builder

Named = list[tuple[str, Question]]
Maker = Callable[[], Question]
_DEEPEST = 6  # Any deeper, and a correct search that is slow would use up the time for grading.


def _tree(tree: Any, depth: int | None = None, **setup: Any) -> Question:
    return question("GameTree", depth, tree=tree, **setup)


_TEXTBOOK = [
    ("three by three", _tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])),
    ("another three by three", _tree([[4, 8, 5], [9, 3, 7], [2, 4, 6]])),
]
_SMALL = [
    ("one move", _tree([2, 7, 4])),
    ("a move and a reply", _tree([[1, 9], [6, 4]])),
    ("MIN moves first", _tree([[5, 3], [2, 8]], max_first=False)),
    ("every move loses", _tree([[-3, -8], [-5, -2], -9])),
    ("a tie that is not one", _tree(TIED)),
    ("two best moves", _tree([[1, 6], [7, 4], [4, 5]])),
    ("a finished game", _tree(5)),
    *_TEXTBOOK,
]
_PRUNED = [
    ("a cut by MIN", _tree([[5, 6], [2, 9]])),
    ("a cut by MAX", _tree([[4, 3], [7, 1]], max_first=False)),
    ("a cut on equality, or none", _tree([[3, 5], [3, 1], [2, 8]])),
    *_TEXTBOOK,
    ("a bound from three levels up", _tree([5, [[[2, 9], 7], 8]])),
]
_TWO_DEEP = partial(_tree, [[1, 9], [6, 4]], estimates=[20, 13, 30, 31, 11, 32, 33])
_ESTIMATES = [20, 11, 25, 40, 41, 23, 42, 43, 12, 21, 44, 45]
_TIED_ESTIMATES = [0, 0, 3, 0, 5, 0, 0, 3, 0, 1, 0]
_DEPTHS = [
    ("one move ahead", _TWO_DEEP(1)),
    ("MIN, one move ahead", _TWO_DEEP(1, max_first=False)),
    ("two moves ahead", _tree([[[1, 2], [3, 4]], [[5, 6]]], 2, estimates=_ESTIMATES)),
    ("no move ahead", _TWO_DEEP(0)),
    ("a tie that is not one", _tree([[[0], [0]], [[0], [0]]], 2, estimates=_TIED_ESTIMATES)),
]
_ENDINGS = [
    ("the game ends before the depth does", _TWO_DEEP(3)),
    ("the game ends as the depth does", _TWO_DEEP(2)),
    ("one move ends the game", _tree([[1, 2], 9], 1, estimates=[0, 5, 3, 4, -7])),
    ("a finished game", _tree(5, 2, estimates=[-1])),
    ("a finished game, with no depth left", _tree(8, 0, estimates=[-1])),
]
_LIMITED_CUTS = [
    ("a cut by MIN", _tree([[5, 6], [2, 9]], 2)),
    ("a bound from three levels up", _tree([5, [[[2, 9], 7], 8]], 4)),
]
_NIM = [
    ("Nim with 3", question("Nim", counters=3)),
    ("Nim with 4", question("Nim", counters=4)),
    ("Nim with 8, MIN first", question("Nim", counters=8, max_first=False)),
]
_ENDGAMES = [
    ("X can win", question("TicTacToe", played=[1, 4, 2, 5])),
    ("O must block", question("TicTacToe", played=[1, 5, 9, 2, 8])),
    ("O must avoid a fork", question("TicTacToe", played=[1, 5, 9])),
]
_OPENINGS = [("O has slipped", question("TicTacToe", played=[5, 2]))]
_BOARDS = [
    ("one piece", question("TicTacToe", played=[5])),
    ("a blocked line", question("TicTacToe", played=[1, 2, 5, 9])),
    ("two in a line", question("TicTacToe", played=[1, 5, 2, 3, 7])),
    ("three in a line", question("ConnectFour", played=[4, 4, 5, 3, 6, 5, 4])),
]


def public(builder: Builder) -> Golden:
    rng = builder.random

    def trees(function: str, given: Named, pruning: bool, make: Maker) -> Named:
        # For depth_limited, games that end have a test of their own.
        apart = (mistakes.EVALUATES_FINISHED, mistakes.NO_END) if make is limited else ()
        wanted = (way for way in FAULTY_SEARCHES[function] if (way.aspect == "reads") == pruning)
        return _exposing(builder, given, [way for way in wanted if way.mistake not in apart], make)

    def plain() -> Question:
        return random_tree(rng, rng.randint(3, 4), ragged=True)

    limited = partial(random_tree, rng, 4, 3)
    groups = {
        "minimax": {"trees": trees("minimax", _SMALL, False, plain), "games": _NIM + _ENDGAMES},
        "alpha_beta": {
            "trees": trees("alpha_beta", _SMALL, False, plain),
            "pruning": trees("alpha_beta", _PRUNED, True, plain),
            "games": _NIM[-1:] + _ENDGAMES[-1:] + _OPENINGS,
        },
        "depth_limited": {
            "trees": trees("depth_limited", _DEPTHS, False, limited),
            "endings": _ENDINGS,
            "pruning": trees("depth_limited", _LIMITED_CUTS, True, limited),
            "games": _listed(builder),
        },
    }
    golden = {"scores": [models.scores(asked).case(name, asked) for name, asked in _BOARDS]}
    for function, named in groups.items():
        golden |= {f"{function}_{key}": _cases(builder, function, named[key]) for key in named}
        golden[f"{function}_clues"] = clues(function)
    return golden


def hidden(builder: Builder) -> Golden:
    rng = builder.random

    def trees(function: str, depth: int | None) -> Named:
        def make() -> Question:
            asked = random_tree(rng, 5 if depth else 4, depth, ragged=True)
            return _with_ties(asked) if rng.random() < 0.3 else asked

        return _exposing(builder, [], FAULTY_SEARCHES[function], make)

    def board(game: str, moves: int, depth: int | None, leaves: range) -> tuple[str, Question]:
        def suits(asked: Question) -> bool:
            strict = len(Model(asked, "strict").reads)
            return strict in leaves and brute_force(asked)["states"] > 4 * strict

        asked = builder.draw(lambda: random_board(rng, game, moves, depth), suits)
        return f"{game} after {moves} moves", asked

    nim = "Nim", question("Nim", counters=rng.choice([5, 6, 8, 9]), max_first=rng.random() < 0.5)
    groups = {
        "minimax": [*trees("minimax", None), nim, board("TicTacToe", 3, None, range(30, 400))],
        "alpha_beta": [*trees("alpha_beta", None), board("TicTacToe", 2, None, range(300, 1500))],
        "depth_limited": [
            *trees("depth_limited", 4),
            board("ConnectFour", 9, 4, range(200, 600)),
            board("ConnectFour", 14, 4, range(200, 600)),
            *_listed(builder),
        ],
    }
    golden = {function: _cases(builder, function, named) for function, named in groups.items()}
    for game, moves in ("TicTacToe", 5), ("ConnectFour", 11), ("ConnectFour", 17):
        asked = builder.draw(partial(random_board, rng, game, moves), _tells_scores_apart)
        case = models.scores(asked).case(f"{game} after {moves} moves", asked)
        golden.setdefault("scores", []).append(case)
    return golden


def _tells_scores_apart(asked: Question) -> bool:
    expect = models.scores(asked)
    return expect.score not in expect.mistaken.values()


def _with_ties(asked: Question) -> Question:
    def coarse(item: Any) -> Any:
        if isinstance(item, list):
            return [coarse(inner) for inner in item]
        return item if isinstance(item, bool) else item // 25

    return asked | {"setup": {key: coarse(value) for key, value in asked["setup"].items()}}


def _exposing(builder: Builder, given: Named, ways: Iterable[FaultySearch], make: Maker) -> Named:
    """The given trees, and as many more as it takes to expose every faulty search."""
    named = list(given)
    for faulty in ways:
        if not any(exposes(asked, faulty) for _, asked in named):
            asked = builder.draw(make, partial(exposes, faulty=faulty))
            named.append((f"tree {len(named) - len(given) + 1}", asked))
    return named


def _listed(builder: Builder) -> Named:
    named = builder.listed(partial(read_positions, utils=builder.assignment.provided("utils")))
    for name, asked in named:
        if asked["depth"] > _DEEPEST:
            raise KitError(
                f"{name}: depth {asked['depth']} is too slow to grade; use {_DEEPEST} or less."
            )
    return named


def _cases(builder: Builder, function: str, named: Sequence[tuple[str, Question]]) -> list[Case]:
    cases = [_case(builder, function, name, asked) for name, asked in named]
    # A finished game is the smallest case of all, but a poor one to be shown first.
    return sorted(cases, key=lambda case: (not case.expect["moves"], case.expect["states"]))


def _case(builder: Builder, function: str, name: str, asked: Question) -> Case:
    expect = ExpectedPlay(**brute_force(asked))
    run = GameRun(builder.reference, expect.case(name, asked), function, golden={})
    with builder.checking(name):
        expect_best_play(run)
    if function != "minimax":
        strict = Model(asked, "strict")
        expect.reference, expect.most = run.play.leaves, len(strict.reads)
        if asked["game"] == "GameTree":
            expect.needed, expect.allowed = Model(asked).reads, strict.reads
            expect.cuts = strict.cuts
    return expect.case(name, asked)
