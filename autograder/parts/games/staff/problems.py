"""Drawing the batteries of games and of boards."""

from functools import partial
from itertools import islice, product
from random import Random

from autograder.api import Builder, Case, Way
from autograder.parts.games import tiny_games
from autograder.parts.games.checks import ExpectedScores
from autograder.parts.games.probes import WatchedGame, run_search
from autograder.parts.games.problems import Question, game_of, question
from autograder.parts.games.staff import mistakes, models
from autograder.parts.games.staff.models import AlphaBeta, brute_force
from autograder.parts.games.tiny_games import PLAIN, REPEATS, TIED, ExpectedBattery, Row, tiny_game

_GAMES = {PLAIN: 60, TIED: 50, REPEATS: 40}  # How many of each family are drawn freely.
_LEAST = 4  # More are drawn until this many expose each mistake that few games do.
# Against each faulty table of positions, games of at most these many states are drawn too.
_TRAP_SIZES = 12, 12, 16, 16, 20, 20, 40, 40, 40, 40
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


def exposes(asked: Question, way: Way) -> bool:
    """Does a search with this mistake give a wrong answer, or read a leaf that it should not?"""
    game, right = game_of(asked), brute_force(asked)
    watched = WatchedGame(game, step=lambda: None)
    play = run_search(way.compiled, watched, game.start, asked.get("depth"), game.estimate)
    if way in mistakes.WRONG_TABLES:  # Even a right table changes which leaves are read.
        return bool(play["value"] != right["value"])
    reads_more = not set(play["reads"]) <= set(AlphaBeta(asked, strict=True).reads)
    return reads_more or play["move"] not in right["moves"]


def search_battery(builder: Builder, function: str) -> Case:
    limited, pruning = function == "depth_limited", function != "minimax"

    def draw(family: str, trap: Way | None = None, most: int = _MOST_STATES) -> Row:
        def suits(number: int) -> bool:
            asked, states = tiny_game(family, number, limited)
            fits = len(states) <= most and (family != REPEATS or "/" in str(asked))
            return fits and (trap is None or exposes(asked, trap))

        number = builder.draw(partial(builder.random.randrange, 10**6), suits)
        return _row(family, number, limited, pruning)

    def own(ways: list[Way]) -> list[Way]:
        return [way for way in ways if way.function.name == function]

    rows = [draw(family) for family, count in _GAMES.items() for _ in range(count)]
    for family, ways in (TIED, mistakes.TIES_REPLACE), (PLAIN, mistakes.PARENTS_BOUND):
        for way in own(ways):
            games = (
                tiny_game(family, row.number, limited)[0] for row in rows if row.family == family
            )
            found = list(islice((game for game in games if exposes(game, way)), _LEAST))
            rows += [draw(family, way) for _ in range(_LEAST - len(found))]
    for way, most in product(own(mistakes.WRONG_TABLES), _TRAP_SIZES):
        rows.append(draw(REPEATS, way, most))
    rows.sort(key=lambda row: len(tiny_game(row.family, row.number, limited)[1]))
    digest = tiny_games.digest_of(tiny_games.case_of(row, limited) for row in rows)
    return ExpectedBattery(digest, rows).case("battery", {"limited": limited})


def _row(family: str, number: int, limited: bool, pruning: bool) -> Row:
    asked, states = tiny_game(family, number, limited)
    right, ends = brute_force(asked), models.always_ends(asked)
    # A right table of positions would read fewer leaves where one is repeated.
    needed, allowed = (
        sum(1 << states.index(leaf) for leaf in AlphaBeta(asked, strict).reads)
        if pruning and family != REPEATS
        else 0
        for strict in (False, True)
    )
    worth = [value for _, value in right["worth"]]
    return Row(family, number, right["states"], ends, right["value"], worth, needed, allowed)


def scores_battery(builder: Builder) -> Case:
    boards = [
        random_board(builder.random, game, moves)
        for game, counts in _BOARDS.items()
        for moves in counts
        for _ in range(3 if moves else 1)
    ]
    played = [(asked["game"], "".join(map(str, asked["setup"]["played"]))) for asked in boards]
    expect = ExpectedScores([models.score(asked) for asked in boards])
    return expect.case("battery", {"boards": played})
