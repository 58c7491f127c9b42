"""The cases of Part IX."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from autograder.api import Builder, Case, Golden, KitError
from autograder.parts.games.checks import ExpectedScore, GameSearch, expect_best_play
from autograder.parts.games.problems import Question, question, read_positions
from autograder.parts.games.staff import models, problems
from autograder.parts.games.staff.models import AlphaBeta, brute_force
from autograder.parts.games.staff.problems import random_board
from autograder.parts.games.tiny_games import ExpectedPlay

Named = list[tuple[str, Question]]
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
    ("a tie that is not one", _tree([[3, 5], [3, 1]])),  # A cut makes /b look as good as /a.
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


_PUBLIC = {
    "minimax": {"trees": _SMALL, "games": _NIM + _ENDGAMES},
    "alpha_beta": {
        "trees": _SMALL,
        "pruning": _PRUNED,
        "games": _NIM[-1:] + _ENDGAMES[-1:] + _OPENINGS,
    },
    "depth_limited": {"trees": _DEPTHS, "endings": _ENDINGS, "pruning": _LIMITED_CUTS},
}


def public(builder: Builder) -> Golden:
    golden = {"scores": [_scored(name, asked) for name, asked in _BOARDS]}
    for function, groups in _PUBLIC.items():
        golden |= {f"{function}_{key}": _cases(builder, function, groups[key]) for key in groups}
    golden["depth_limited_games"] = _cases(builder, "depth_limited", _listed(builder))
    return golden | _batteries(builder)


def hidden(builder: Builder) -> Golden:
    rng = builder.random

    def board(game: str, moves: int, depth: int | None, leaves: range) -> tuple[str, Question]:
        def suits(asked: Question) -> bool:
            strict = len(AlphaBeta(asked, strict=True).reads)
            return strict in leaves and brute_force(asked)["states"] > 4 * strict

        asked = builder.draw(lambda: random_board(rng, game, moves, depth), suits)
        return f"{game} after {moves} moves", asked

    nim = "Nim", question("Nim", counters=rng.choice([5, 6, 8, 9]), max_first=rng.random() < 0.5)
    groups = {
        "minimax": [nim, board("TicTacToe", 3, None, range(30, 400))],
        "alpha_beta": [board("TicTacToe", 2, None, range(300, 1500))],
        "depth_limited": [
            board("ConnectFour", 9, 4, range(200, 600)),
            board("ConnectFour", 14, 4, range(200, 600)),
            *_listed(builder),
        ],
    }
    golden = {function: _cases(builder, function, named) for function, named in groups.items()}
    for game, moves in ("TicTacToe", 5), ("ConnectFour", 11), ("ConnectFour", 17):
        case = _scored(f"{game} after {moves} moves", random_board(rng, game, moves))
        golden.setdefault("scores", []).append(case)
    return golden | _batteries(builder)


def _batteries(builder: Builder) -> Golden:
    searches = {f"{name}_battery": [problems.search_battery(builder, name)] for name in _PUBLIC}
    return searches | {"scores_battery": [problems.scores_battery(builder)]}


def _scored(name: str, asked: Question) -> Case:
    return ExpectedScore(models.score(asked)).case(name, asked)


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
    run = GameSearch(builder.reference, function).run(expect.case(name, asked))
    with builder.checking(name):
        expect_best_play(run)
    if function != "minimax":
        strict = AlphaBeta(asked, strict=True)
        expect.reference, expect.most = run.answer.leaves, len(strict.reads)
        if asked["game"] == "GameTree":
            expect.needed, expect.allowed = AlphaBeta(asked).reads, strict.reads
            expect.cuts = strict.cuts
    return expect.case(name, asked)
