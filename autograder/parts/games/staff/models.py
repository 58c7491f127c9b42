"""What is right, by brute force, and what each known mistake would do instead."""

from collections.abc import Callable
from functools import cache
from math import inf
from typing import Any, NamedTuple

from autograder.judging.failure import Mistake
from autograder.parts.games import mistakes
from autograder.parts.games.battery import Aspect, Play
from autograder.parts.games.probes import read_answer
from autograder.parts.games.problems import Board, Game, Question, game_of


def brute_force(asked: Question) -> dict[str, Any]:
    """The value of every state within the depth, with no pruning."""
    game = game_of(asked)

    @cache
    def solve(state: Any, depth: float) -> tuple[int, int]:
        """The value, and the size of the tree from here."""
        if depth == 0 or game.is_over(state):
            return (game.utility if game.is_over(state) else game.estimate)(state), 1
        below = [solve(game.result(state, move), depth - 1) for move in game.moves(state)]
        values, sizes = zip(*below, strict=True)
        return (max if game.is_max_turn(state) else min)(values), 1 + sum(sizes)

    depth = asked.get("depth", inf)
    value, states = solve(game.start, depth)
    moves = game.moves(game.start) if depth else []
    worth = [[move, solve(game.result(game.start, move), depth - 1)[0]] for move in moves]
    best = [move for move, outcome in worth if outcome == value]
    return {"value": value, "moves": best, "worth": sorted(worth), "states": states}


class Model:
    """A run of alpha-beta, with the named quirks. With none, it cuts on equality."""

    def __init__(self, asked: Question, quirks: str = "", game: Game | None = None) -> None:
        self._game, self._has = game or game_of(asked), set(quirks.split()).__contains__
        self.reads: list[Any] = []
        self.cuts: list[Any] = []  # The state, its value so far, and the bound that it passed.
        self._table: dict[Any, Any] = {}
        self._shared = -inf, inf
        depth = inf if self._has("endless") else asked.get("depth", inf)
        depth += self._has("deeper") - self._has("shallower")
        self.value, self.move = self._visit(self._game.start, depth, -inf, inf, 0)
        if self._has("for_mover") and not self._game.is_max_turn(self._game.start):
            self.value = -self.value

    @property
    def play(self) -> Play:
        instead = {"bare": self.value, "move_first": (self.move, self.value), "silent": None}
        answer = next((instead[key] for key in instead if self._has(key)), (self.value, self.move))
        return Play(**read_answer(answer), reads=self.reads)

    def _visit(self, state: Any, depth: float, alpha: float, beta: float, level: int) -> Any:
        key = state if self._has("any_depth") else (state, depth)
        if key in self._table:
            return self._table[key]
        value, move = self._search(state, depth, alpha, beta, level)
        kind = "upper" if value <= alpha else "lower" if value >= beta else "exact"
        if self._has(f"keeps_{kind}"):
            self._table[key] = value, move
        return value, move

    def _search(self, state: Any, depth: float, alpha: float, beta: float, level: int) -> Any:
        game, has = self._game, self._has
        if depth == 0 or (game.is_over(state) and not has("no_end")):
            return self._read(state, depth), None
        if has("eager"):
            self.reads.append(state)
        maximising = self._maximises(state, level)
        sign = 1 if maximising else -1
        best: float = 0 if has("zero") else sign * (inf if has("unbeatable") else -inf)
        best = (alpha if maximising else beta) if has("clamped") else best
        chosen = None
        if has("max_uses_depth") or has("min_uses_depth"):
            depth += maximising != has("max_uses_depth")
        moves = list(enumerate(game.moves(state)))[:: -1 if has("backwards") else 1]
        for index, move in moves[:1] if has("first_only") else moves[-has("last_only") :]:
            child = game.result(state, move)
            window = self._window(alpha, beta, best, maximising, level)
            left = depth - 1 - index * has("drains")
            left = max(left, 0) if has("stops_below") else left
            value, reply = self._visit(child, left, window[0], window[1], level + 1)
            tie_wins = value == best and has("max_ties" if maximising else "min_ties")
            if sign * value > sign * best or tie_wins:
                best, chosen = value, self._recorded(move, index, child, reply)
            chosen = move if has("last") else chosen
            alpha, beta = before = self._shared if has("shared") else (alpha, beta)
            if has("min_raises_alpha") or (maximising and not has("max_lowers_beta")):
                alpha = max(alpha, best)
            else:
                beta = min(beta, best)
            self._shared = alpha, beta
            if self._cuts(*(before if has("late") else (alpha, beta)), best, maximising):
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


class FaultySearch(NamedTuple):
    mistake: Mistake
    aspect: Aspect  # Where it shows.
    quirks: str


def _ways(*table: tuple[Mistake, Aspect, str]) -> list[FaultySearch]:
    """Commas part the ways of making one mistake."""
    return [FaultySearch(row[0], row[1], way) for row in table for way in row[2].split(",")]


_ANY_SEARCH = _ways(
    (mistakes.WRONG_PLAYER, "value", "inverted"),
    (mistakes.ONE_PLAYER, "value", "always_max, same_player"),
    (mistakes.MAX_FIRST, "value", "max_first, max_at_start"),
    (mistakes.ZERO_START, "value", "zero"),
    (mistakes.FIRST_MOVE_ONLY, "value", "first_only"),
    (mistakes.NO_END, "value", "no_end"),
    (mistakes.LAST_MOVE_ONLY, "value", "last_only"),
    (mistakes.UNBEATABLE, "value", "unbeatable"),
    (mistakes.FOR_MOVER, "value", "for_mover"),
    (mistakes.BARE_VALUE, "value", "bare"),
    (mistakes.PAIR_SWAPPED, "value", "move_first"),
    (mistakes.NOT_RETURNED, "value", "silent"),
    (mistakes.STATE_FOR_MOVE, "move", "child"),
    (mistakes.INDEX_FOR_MOVE, "move", "index"),
    (mistakes.REPLY_FOR_MOVE, "move", "deepest"),
    (mistakes.LAST_MOVE, "move", "last"),
    (mistakes.MOVE_NOT_KEPT, "move", "no_move"),
)
_PRUNING = _ways(
    (mistakes.BOUNDS_SWAPPED, "value", "swapped, swapped tests_best"),
    (mistakes.WRONG_BOUND, "value", "min_raises_alpha tests_best, max_lowers_beta tests_best"),
    (mistakes.TIE_WITH_BOUND, "move", "max_ties min_ties, max_ties, min_ties"),
    (mistakes.BOUNDS_SHARED, "value", "shared"),
    (mistakes.LATE_CUT, "reads", "late"),
    (mistakes.NO_PRUNING, "reads", "max_never_cuts min_never_cuts"),
    (mistakes.SHALLOW, "reads", "shallow"),
    (mistakes.START_KEEPS_BOUNDS, "reads", "fresh_at_start"),
    (mistakes.ONE_SIDED, "reads", "max_never_cuts, min_never_cuts"),
    (mistakes.CLAMPED, "reads", "clamped strict"),
    (mistakes.MOVE_ORDER, "reads", "backwards"),
)
_DEPTH = _ways(
    (mistakes.TOO_DEEP, "value", "deeper"),
    (mistakes.TOO_SHALLOW, "value", "shallower"),
    (mistakes.DEPTH_IGNORED, "value", "endless"),
    (mistakes.DEPTH_IN_ROUNDS, "value", "max_uses_depth, min_uses_depth"),
    (mistakes.DEPTH_DRAINS, "value", "drains, drains stops_below"),
    (mistakes.EVALUATES_FINISHED, "value", "no_utility, depth_first"),
    (mistakes.EVALUATION_FLIPPED, "value", "negated"),
    (mistakes.EVALUATES_EVERYWHERE, "reads", "eager"),
)
# Tables of positions that keep too much. The battery is stocked with games that expose each.
FAULTY_TABLES = "keeps_upper", "keeps_lower", "keeps_exact any_depth"
# Right ways to write the rest of a search, with which a mistake may come.
STYLES = "", "clamped", "tests_best", "strict"
FAULTY_SEARCHES = {
    "minimax": _ANY_SEARCH,
    "alpha_beta": _ANY_SEARCH + _PRUNING,
    "depth_limited": _ANY_SEARCH + _PRUNING + _DEPTH,
}


def scores(asked: Question) -> dict[Mistake | None, list[int]]:
    """What score_lines should give, under None, and what each way of making a mistake gives."""
    board = game_of(asked)
    assert isinstance(board, Board)
    counts = [(line.count("X"), line.count("O")) for line in board.lines(board.start)]

    def total(worth: Callable[[int], int], against: int = 1, lines: slice = slice(None)) -> int:
        crosses = sum(worth(ours) for ours, theirs in counts[lines] if ours and not theirs)
        noughts = sum(worth(theirs) for ours, theirs in counts[lines] if theirs and not ours)
        return crosses - against * noughts

    def square(count: int) -> int:
        return count * count

    right = total(square)
    return {
        None: [right],
        mistakes.BLOCKED_LINES: [sum(ours**2 - theirs**2 for ours, theirs in counts)],
        mistakes.NOT_SQUARED: [total(abs)],
        mistakes.NOT_POWER: [total(lambda count: count * 2), total(lambda count: count ^ 2)],
        mistakes.NO_OPPONENT: [total(square, against=0)],
        mistakes.OPPONENT_ADDED: [total(square, against=-1)],
        mistakes.FIRST_LINE_ONLY: [total(square, lines=slice(1))],
        mistakes.LAST_LINE_ONLY: [total(square, lines=slice(-1, None))],
        mistakes.SCORE_FOR_MOVER: [right if board.is_max_turn(board.start) else -right],
        mistakes.SCORE_FOR_MIN: [-right],
    }
