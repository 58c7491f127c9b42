"""Calling the student's functions, in the process that holds them."""

from collections.abc import Callable
from typing import Any

from autograder.api import Meter, kind_of, load_student_object, plain_text, read_number
from autograder.parts.games.problems import (
    ArgumentsSwapped,
    Board,
    Game,
    GameWithoutLines,
    Question,
    Tree,
    game_of,
)

_MOST_READS_LISTED = 500
_LONGEST_MOVE = 50


class WatchedGame:
    """What a search is given: a game that counts the questions put to it and the leaves read."""

    def __init__(self, game: Game, step: Callable[[], None]) -> None:
        self._game, self._step = game, step
        self._last_read: Any = None
        self.leaves = 0
        self.reads: list[str] = []  # Only a tree's leaves have names worth listing.

    def __deepcopy__(self, memo: object) -> "WatchedGame":
        return self  # A copy would count for itself.

    def is_max_turn(self, state: Any) -> bool:
        self._step()
        return self._game.is_max_turn(state)

    def moves(self, state: Any) -> list[Any]:
        self._step()
        return self._game.moves(state)

    def result(self, state: Any, move: Any) -> Any:
        self._step()
        try:
            return self._game.result(state, move)
        except Exception:
            if self._game.allows(state=move, move=state):
                raise ArgumentsSwapped(f"game.result was given {state!r} as the state") from None
            raise

    def is_over(self, state: Any) -> bool:
        self._step()
        return self._game.is_over(state)

    def utility(self, state: Any) -> float:
        return self.read(self._game.utility, state)

    def lines(self, state: Any) -> list[str]:
        self._step()
        if not isinstance(self._game, Board):
            raise GameWithoutLines("only TicTacToe and ConnectFour have lines")
        return self._game.lines(state)

    def read(self, measure: Callable[[Any], float], state: Any) -> float:
        """Reading a leaf twice in a row, as a debugging print does, counts once."""
        self._step()
        number = measure(state)
        if state is not self._last_read:  # An equal state may be reached by other moves.
            self._last_read = state
            self.leaves += 1
            if isinstance(self._game, Tree) and self.leaves <= _MOST_READS_LISTED:
                self.reads.append(plain_text(state))
        return number


def run_search(
    search: Any,
    watched: WatchedGame,
    state: Any,
    depth: int | None,
    evaluate: Callable[[Any], float],
) -> dict[str, Any]:
    """The answer as plain data. `depth` is None for a search that takes none."""
    limit = () if depth is None else (depth, lambda leaf: watched.read(evaluate, leaf))
    answer = search(watched, state, *limit)
    return read_answer(answer) | {"leaves": watched.leaves, "reads": watched.reads}


def read_answer(answer: Any) -> dict[str, Any]:
    if not isinstance(answer, tuple | list):
        kind = "a number alone" if isinstance(answer, int | float) else kind_of(answer)
        return {"instead": kind, "value": read_number(answer)}
    if len(answer) != 2:
        return {"instead": f"a {'list' if isinstance(answer, list) else 'tuple'} of {len(answer)}"}
    return {"value": read_number(answer[0]), "move": _read_move(answer[1])}


def answer_question(meter: Meter, function: str, asked: Question) -> dict[str, Any]:
    search, game = load_student_object("games", function), game_of(asked)
    watched = WatchedGame(game, meter.step)
    return run_search(search, watched, game.start, asked.get("depth"), game.estimate)


def score_board(meter: Meter, asked: Question) -> list[float | str]:
    score, game = load_student_object("games", "score_lines"), game_of(asked)
    return [read_number(score(WatchedGame(game, meter.step), game.start))]


def _read_move(move: Any) -> float | str | None:
    if move is None:
        return None
    return plain_text(move)[:_LONGEST_MOVE] if isinstance(move, str) else read_number(move)
