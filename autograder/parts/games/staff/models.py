"""What is right, by brute force, and what each known mistake would do instead."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from typing import Any

from autograder.judging.failure import Mistake
from autograder.parts.games import mistakes
from autograder.parts.games.checks import Aspect, ExpectedScore
from autograder.parts.games.problems import Board, Game, Question, game_of


def brute_force(asked: Question) -> dict[str, Any]:
    """Lay the game out level by level, then back the values up. No recursion and no pruning."""
    game = game_of(asked)
    levels = [{game.start: 1}]  # Each state, with the number of ways to reach it.
    children: list[dict[Any, list[Any]]] = []
    while levels[-1] and len(children) < asked.get("depth", inf):
        children.append({state: _children(game, state) for state in levels[-1]})
        levels.append({})
        for state, ways in levels[-2].items():
            for child in children[-1][state]:
                levels[-1][child] = levels[-1].get(child, 0) + ways
    values = below = {state: _leaf_value(game, state) for state in levels[-1]}
    for level in reversed(children):
        below, values = values, {}
        for state, successors in level.items():
            best = max if game.is_max_turn(state) else min
            options = [below[child] for child in successors]
            values[state] = best(options) if options else game.utility(state)
    moves = game.moves(game.start) if children else []
    worth = [[move, below[game.result(game.start, move)]] for move in moves]
    return {
        "value": values[game.start],
        "moves": [move for move, value in worth if value == values[game.start]],
        "worth": sorted(worth),
        "states": sum(sum(level.values()) for level in levels),
    }


def _children(game: Game, state: Any) -> list[Any]:
    return [game.result(state, move) for move in game.moves(state)]


def _leaf_value(game: Game, state: Any) -> int:
    return game.utility(state) if game.is_over(state) else game.estimate(state)


class Model:
    """A run of alpha-beta, with the named quirks. With none, it cuts on equality."""

    def __init__(self, asked: Question, quirks: str = "") -> None:
        self._game, self._quirks = game_of(asked), set(quirks.split())
        self.reads: list[Any] = []
        self.cuts: list[Any] = []  # The state, its value so far, and the bound that it passed.
        depth = inf if self._has("endless") else asked.get("depth", inf)
        depth += self._has("deeper") - self._has("shallower")
        self.value, self.move = self._visit(self._game.start, depth, -inf, inf, 0)

    def _has(self, quirk: str) -> bool:
        return quirk in self._quirks

    def _visit(self, state: Any, depth: float, alpha: float, beta: float, level: int) -> Any:
        game, has = self._game, self._has
        if depth == 0 or (game.is_over(state) and not has("no_end")):
            return self._read(state, depth), None
        if has("eager"):
            self.reads.append(state)
        maximising = self._maximises(state, level)
        sign = 1 if maximising else -1
        best: float = 0 if has("zero") else -sign * inf
        best = (alpha if maximising else beta) if has("clamped") else best
        chosen = None
        if has("max_uses_depth") or has("min_uses_depth"):
            depth += maximising != has("max_uses_depth")
        moves = game.moves(state)[:: -1 if has("backwards") else 1]
        for index, move in enumerate(moves[:1] if has("first_only") else moves):
            child = game.result(state, move)
            window = self._window(alpha, beta, best, maximising, level)
            value, reply = self._visit(child, depth - 1, window[0], window[1], level + 1)
            if sign * value > sign * best or (has("ties") and value == best):
                best, chosen = value, self._recorded(move, index, child, reply)
            chosen = move if has("last") else chosen
            if has("min_raises_alpha") or (maximising and not has("max_lowers_beta")):
                alpha = max(alpha, best)
            else:
                beta = min(beta, best)
            if self._cuts(alpha, beta, best, maximising):
                self.cuts.append([state, best, beta if maximising else alpha])
                break
        return best, chosen

    def _read(self, state: Any, depth: float) -> float:
        game, has = self._game, self._has
        self.reads.append(state)
        if game.is_over(state) and not (has("no_utility") or (has("depth_first") and depth == 0)):
            return game.utility(state)
        return game.estimate(state) * (-1 if has("negated") and not game.is_max_turn(state) else 1)

    def _maximises(self, state: Any, level: int) -> bool:
        game, has = self._game, self._has
        if has("max_first"):
            return level % 2 == 0
        if has("max_at_start") and level == 0:
            return True
        turn = game.is_max_turn(game.start if has("same_player") else state)
        return has("always_max") or turn != has("inverted")

    def _window(
        self, alpha: float, beta: float, best: float, maximising: bool, level: int
    ) -> tuple[float, float]:
        if self._has("shallow"):
            return (best, inf) if maximising else (-inf, best)
        if self._has("fresh_at_start") and level == 0:
            return -inf, inf
        return (beta, alpha) if self._has("swapped") else (alpha, beta)

    def _cuts(self, alpha: float, beta: float, best: float, maximising: bool) -> bool:
        if self._has("max_never_cuts" if maximising else "min_never_cuts"):
            return False
        if self._has("tests_best"):
            alpha, beta = (best, beta) if maximising else (alpha, best)
        return alpha > beta if self._has("strict") else alpha >= beta

    def _recorded(self, move: Any, index: int, child: Any, reply: Any) -> Any:
        instead = {"index": index, "child": child, "no_move": None}
        instead["deepest"] = move if reply is None else reply
        return next((instead[quirk] for quirk in instead if self._has(quirk)), move)


@dataclass(frozen=True)
class FaultySearch:
    mistake: Mistake
    aspect: Aspect  # Where it shows.
    quirks: str


def _ways(aspect: Aspect, ways: dict[Mistake, str]) -> Iterator[FaultySearch]:
    """Commas part the ways of making one mistake."""
    for mistake, listed in ways.items():
        yield from (FaultySearch(mistake, aspect, quirks) for quirks in listed.split(","))


_ANY_SEARCH = [
    *_ways(
        "value",
        {
            mistakes.WRONG_PLAYER: "inverted",
            mistakes.ONE_PLAYER: "always_max, same_player",
            mistakes.MAX_FIRST: "max_first, max_at_start",
            mistakes.ZERO_START: "zero",
            mistakes.FIRST_MOVE_ONLY: "first_only",
            mistakes.NO_END: "no_end",
        },
    ),
    *_ways(
        "move",
        {
            mistakes.STATE_FOR_MOVE: "child",
            mistakes.INDEX_FOR_MOVE: "index",
            mistakes.REPLY_FOR_MOVE: "deepest",
            mistakes.LAST_MOVE: "last",
            mistakes.MOVE_NOT_KEPT: "no_move",
        },
    ),
]
_PRUNING = [
    *_ways(
        "value",
        {
            mistakes.BOUNDS_SWAPPED: "swapped, swapped tests_best",
            mistakes.WRONG_BOUND: "min_raises_alpha tests_best, max_lowers_beta tests_best",
        },
    ),
    FaultySearch(mistakes.TIE_WITH_BOUND, "move", "ties"),
    *_ways(
        "reads",
        {
            mistakes.NO_PRUNING: "max_never_cuts min_never_cuts",
            mistakes.SHALLOW: "shallow",
            mistakes.START_KEEPS_BOUNDS: "fresh_at_start",
            mistakes.ONE_SIDED: "max_never_cuts, min_never_cuts",
            mistakes.CLAMPED: "clamped strict",
            mistakes.MOVE_ORDER: "backwards",
        },
    ),
]
_DEPTH = [
    *_ways(
        "value",
        {
            mistakes.TOO_DEEP: "deeper",
            mistakes.TOO_SHALLOW: "shallower",
            mistakes.DEPTH_IGNORED: "endless",
            mistakes.DEPTH_IN_ROUNDS: "max_uses_depth, min_uses_depth",
            mistakes.EVALUATES_FINISHED: "no_utility, depth_first",
            mistakes.EVALUATION_FLIPPED: "negated",
        },
    ),
    FaultySearch(mistakes.EVALUATES_EVERYWHERE, "reads", "eager"),
]
FAULTY_SEARCHES = {
    "minimax": _ANY_SEARCH,
    "alpha_beta": _ANY_SEARCH + _PRUNING,
    "depth_limited": _ANY_SEARCH + _PRUNING + _DEPTH,
}


def scores(asked: Question) -> ExpectedScore:
    """What score_lines should give, and what it would with each mistake."""
    board = game_of(asked)
    assert isinstance(board, Board)
    counts = [(line.count("X"), line.count("O")) for line in board.lines(board.start)]

    def total(worth: Callable[[int, int], int], blocked_too: bool = False) -> int:
        return sum(worth(*pair) for pair in counts if blocked_too or 0 in pair)

    right = total(lambda ours, theirs: (ours + theirs) * (ours - theirs))
    mistaken = {
        mistakes.BLOCKED_LINES: total(lambda ours, theirs: ours**2 - theirs**2, blocked_too=True),
        mistakes.NOT_SQUARED: total(lambda ours, theirs: ours - theirs),
        mistakes.NO_OPPONENT: total(lambda ours, theirs: ours**2),
        mistakes.OPPONENT_ADDED: total(lambda ours, theirs: ours**2 + theirs**2),
        mistakes.SCORE_FOR_MOVER: right if board.is_max_turn(board.start) else -right,
        mistakes.SCORE_FOR_MIN: -right,
    }
    return ExpectedScore(right, {mistake.id: score for mistake, score in mistaken.items()})
