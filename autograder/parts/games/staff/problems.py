"""The batteries of games and of boards, and how each known mistake behaves on them."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import islice, product
from random import Random
from typing import Any

from autograder.golden import Case
from autograder.judging.series import fingerprint
from autograder.parts.games import battery
from autograder.parts.games.battery import (
    PLAIN,
    REPEATS,
    TIED,
    Aspect,
    ExpectedBattery,
    Play,
    Row,
    Trial,
)
from autograder.parts.games.checks import ExpectedScores
from autograder.parts.games.problems import Question, game_of, question
from autograder.parts.games.staff import models
from autograder.parts.games.staff.models import FAULTY_SEARCHES, Model, brute_force
from autograder.staff.cases.builder import Builder

_GAMES = {PLAIN: 60, TIED: 50, REPEATS: 40}  # How many of each family are drawn freely.
_LEAST = 4  # More are drawn until this many expose each known mistake.
# Against each faulty table of positions, games of at most these many states are drawn too.
_TRAPS = 12, 12, 16, 16, 20, 20, 40, 40, 40, 40
_MOST_STATES = 40  # A failure draws them all.
_BOARDS = {"TicTacToe": range(9), "ConnectFour": range(0, 36, 3)}  # Moves played.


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


def exposes(asked: Question, aspect: Aspect, quirks: str) -> bool:
    play, right = Model(asked, quirks).play, Model(asked, "strict")
    if aspect == "reads":
        return not set(play.reads) <= set(right.reads)
    if aspect == "move":
        return play.move != right.move and play.move not in brute_force(asked)["moves"]
    return play.instead is not None or play.value != right.value


def search_battery(builder: Builder, function: str) -> Case:
    limited, pruning = function == "depth_limited", function != "minimax"

    def draw(family: str, *trap: Any, most: int = _MOST_STATES) -> Trial:
        def suits(number: int) -> bool:
            asked, states = battery.tiny_game(family, number, limited)
            fits = len(states) <= most and (family != REPEATS or "/" in str(asked))
            return fits and (not trap or exposes(asked, *trap))

        number = builder.draw(partial(builder.random.randrange, 10**6), suits)
        return battery.trial_of(_row(family, number, limited, pruning), limited)

    trials = [draw(family) for family, count in _GAMES.items() for _ in range(count)]
    for _, aspect, quirks in FAULTY_SEARCHES[function]:
        family = TIED if "ties" in quirks else PLAIN
        asked = (trial.case.problem for trial in trials if trial.row.family == family)
        found = list(islice((game for game in asked if exposes(game, aspect, quirks)), _LEAST))
        trials += [draw(family, aspect, quirks) for _ in range(_LEAST - len(found))]
    tables = [table for table in models.FAULTY_TABLES if limited or "any_depth" not in table]
    for table, most in product(tables if pruning else [], _TRAPS):
        trials.append(draw(REPEATS, "value", table, most=most))
    trials.sort(key=lambda trial: len(battery.tiny_game(*trial.row[:2], limited)[1]))
    rows = [trial.row for trial in trials]
    expect = ExpectedBattery(battery.digest_of(trials), rows, _causes(function, trials))
    return expect.case("battery", {"limited": limited})


def _row(family: str, number: int, limited: bool, pruning: bool) -> Row:
    asked, states = battery.tiny_game(family, number, limited)
    right, game = brute_force(asked), game_of(asked)
    finished = set(map(game.is_over, Model(asked, "max_never_cuts min_never_cuts").reads))
    ends = finished.pop() if len(finished) == 1 else None
    # A right table of positions would read fewer leaves where one is repeated.
    needed, allowed = (
        sum(1 << states.index(leaf) for leaf in Model(asked, quirks).reads)
        if pruning and family != REPEATS
        else 0
        for quirks in ("", "strict")
    )
    worth = [value for _, value in right["worth"]]
    return Row(family, number, right["states"], ends, right["value"], worth, needed, allowed)


def _causes(function: str, trials: Sequence[Trial]) -> dict[str, str]:
    games = [game_of(trial.case.problem) for trial in trials]

    @cache
    def play(quirks: str, turn: int) -> Play:
        return Model(trials[turn].case.problem, quirks, games[turn]).play

    causes: dict[str, str] = {}
    styles = models.STYLES[:1] if function == "minimax" else models.STYLES
    for style, way in product(styles, FAULTY_SEARCHES[function]):
        stage, mark = battery.symptom(way.aspect, trials, partial(play, f"{way.quirks} {style}"))
        if stage:
            causes.setdefault(f"{stage} {mark}", way.mistake.id)
    return causes


def scores_battery(builder: Builder) -> Case:
    boards = [
        random_board(builder.random, game, moves)
        for game, counts in _BOARDS.items()
        for moves in counts
        for _ in range(3 if moves else 1)
    ]
    scores, causes = [models.scores(asked) for asked in boards], {}
    for mistake in filter(None, scores[0]):
        for way in zip(*(score[mistake] for score in scores), strict=True):
            causes[fingerprint([score] for score in way)] = mistake.id
    played = [(asked["game"], "".join(map(str, asked["setup"]["played"]))) for asked in boards]
    expect = ExpectedScores([score[None][0] for score in scores], causes)
    return expect.case("battery", {"boards": played})
