"""What is right, worked out without the reference."""

from functools import cache
from math import inf
from typing import Any

from autograder.parts.games.problems import Board, Question, game_of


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


class AlphaBeta:
    """The leaves that alpha-beta reads, and where it cuts. A `strict` one does not on equality."""

    def __init__(self, asked: Question, strict: bool = False) -> None:
        self._game, self._strict = game_of(asked), strict
        self.reads: list[Any] = []
        self.cuts: list[Any] = []  # The state, its value so far, and the bound that it passed.
        self._value(self._game.start, asked.get("depth", inf), -inf, inf)

    def _value(self, state: Any, depth: float, alpha: float, beta: float) -> float:
        game = self._game
        if depth == 0 or game.is_over(state):
            self.reads.append(state)
            return game.utility(state) if game.is_over(state) else game.estimate(state)
        maximising = game.is_max_turn(state)
        values = []
        for move in game.moves(state):
            values.append(self._value(game.result(state, move), depth - 1, alpha, beta))
            best = max(values) if maximising else min(values)
            alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
            if alpha > beta or (alpha == beta and not self._strict):
                self.cuts.append([state, best, beta if maximising else alpha])
                break
        return best


def always_ends(asked: Question) -> bool | None:
    """Does every line of play finish within the depth, or none? None if some do."""
    game = game_of(asked)

    def endings(state: Any, depth: float) -> set[bool]:
        if depth == 0 or game.is_over(state):
            return {game.is_over(state)}
        below = (endings(game.result(state, move), depth - 1) for move in game.moves(state))
        return set().union(*below)

    found = endings(game.start, asked.get("depth", inf))
    return found.pop() if len(found) == 1 else None


def score(asked: Question) -> int:
    """What score_lines should give."""
    board = game_of(asked)
    assert isinstance(board, Board)
    lines = board.lines(board.start)
    crosses = sum(line.count("X") ** 2 for line in lines if "O" not in line)
    noughts = sum(line.count("O") ** 2 for line in lines if "X" not in line)
    return crosses - noughts
