"""The rules of the games that students are given, and the questions put about them. No search."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from string import ascii_lowercase
from typing import Any, ClassVar

WIN = 1000  # On a board, more than any estimate can be.


class IllegalMove(ValueError):
    """game.result was given a move that game.moves does not list."""


class ArgumentsSwapped(TypeError):
    """game.result was given the move first, and then the state."""


class GameWithoutLines(TypeError):
    """lines was asked of a game that is not played on a board."""


class UnfinishedGame(ValueError):
    """game.utility was asked about a game that is not over."""


class Game(ABC):
    """games.py describes the five methods that a search uses."""

    start: Any

    @abstractmethod
    def is_max_turn(self, state: Any) -> bool: ...

    @abstractmethod
    def moves(self, state: Any) -> list[Any]: ...

    @abstractmethod
    def is_over(self, state: Any) -> bool: ...

    def result(self, state: Any, move: Any) -> Any:
        if move not in (legal := self.moves(state)):
            raise IllegalMove(f"{move!r} is not one of the legal moves, {legal}")
        return self._after(state, move)

    def allows(self, state: Any, move: Any) -> bool:
        """Is this a legal move in that state? Either may be anything at all."""
        try:
            return type(state) is type(self.start) and move in self.moves(state)
        except (LookupError, TypeError, ValueError):
            return False

    def utility(self, state: Any) -> int:
        if not self.is_over(state):
            raise UnfinishedGame("game.utility was called on a game that is not over")
        return self._outcome(state)

    def estimate(self, state: Any) -> int:
        """The `evaluate` that the tests hand to depth_limited."""
        return 0

    def player(self, state: Any) -> str:
        return "MAX" if self.is_max_turn(state) else "MIN"

    @abstractmethod
    def draw(self, state: Any) -> str: ...

    @abstractmethod
    def _after(self, state: Any, move: Any) -> Any: ...

    @abstractmethod
    def _outcome(self, state: Any) -> int: ...


class Tree(Game):
    """A game written out in full. Its moves are "a", "b" ...; its states "/", "/a", "/a/b" ..."""

    def __init__(self, tree: Any, max_first: bool = True, estimates: Sequence[int] = ()) -> None:
        """`tree` is a utility, a list of trees, or the name of a state that is reached again.

        `estimates` go in the order of `states`.
        """
        self.start, self._max_first = "/", max_first
        self._subtrees = dict(self._walk(self.start, tree))
        self._again = {name: to for name, to in self._subtrees.items() if isinstance(to, str)}
        self.states = [state for state in self._subtrees if state not in self._again]
        self._estimates = dict(zip(self.states, estimates, strict=False))

    def is_max_turn(self, state: str) -> bool:
        moves_made = state.rstrip("/").count("/")
        return (moves_made % 2 == 0) == self._max_first

    def moves(self, state: str) -> list[str]:
        return [] if self.is_over(state) else list(ascii_lowercase[: len(self._subtrees[state])])

    def is_over(self, state: str) -> bool:
        return not isinstance(self._subtrees[state], list)

    def estimate(self, state: str) -> int:
        return self._estimates.get(state, 0)

    def draw(self, state: str) -> str:
        legend = ["In brackets: what evaluate gives."] if self._estimates else []
        return "\n".join([*self._outline(state, ""), *legend])

    def _outline(self, state: str, margin: str) -> Iterator[str]:
        children = [] if state in self._again else [_name(state, m) for m in self.moves(state)]
        line = margin + self._label(state)
        if all(map(self.is_over, children)):
            yield "   ".join([line, *map(self._label, children)])
        else:
            yield line
            for child in children:
                yield from self._outline(child, margin + "    ")

    def _label(self, state: str) -> str:
        if state in self._again:
            return f"{state} is {self._again[state]} again"
        what = f"= {self._outcome(state)}" if self.is_over(state) else self.player(state)
        return f"{state} {what}" + (f" ({self.estimate(state)})" if self._estimates else "")

    def _walk(self, state: str, tree: Any) -> Iterator[tuple[str, Any]]:
        yield state, tree
        for index, subtree in enumerate(tree if isinstance(tree, list) else []):
            yield from self._walk(_name(state, ascii_lowercase[index]), subtree)

    def _after(self, state: str, move: str) -> str:
        return self._again.get(name := _name(state, move), name)

    def _outcome(self, state: str) -> int:
        return int(self._subtrees[state])


def _name(state: str, move: str) -> str:
    return f"{state.rstrip('/')}/{move}"


class Nim(Game):
    """Take 1 or 2 counters; whoever takes the last loses. A state is (counters, is MAX's turn)."""

    def __init__(self, counters: int, max_first: bool = True) -> None:
        self.start = counters, max_first

    def is_max_turn(self, state: tuple[int, bool]) -> bool:
        return state[1]

    def moves(self, state: tuple[int, bool]) -> list[int]:
        return [1, 2][: state[0]]

    def is_over(self, state: tuple[int, bool]) -> bool:
        return state[0] == 0

    def draw(self, state: tuple[int, bool]) -> str:
        return f"{'o ' * state[0]}({state[0]} left; take 1 or 2; whoever takes the last loses)"

    def _after(self, state: tuple[int, bool], move: int) -> tuple[int, bool]:
        return state[0] - move, not state[1]

    def _outcome(self, state: tuple[int, bool]) -> int:
        return 1 if state[1] else -1


class Board(Game):
    """X, who is MAX, and O try to fill a line. A state is the rows as text, from the top."""

    height: ClassVar[int]
    width: ClassVar[int]
    run: ClassVar[int]  # How many cells make a line.

    def __init__(self, played: Sequence[int] = ()) -> None:
        self.start = "\n".join(["." * self.width] * self.height)
        # The newline after each row keeps a line from wrapping round the edge.
        strides = 1, self.width, self.width + 1, self.width + 2
        runs = (
            mark + f".{{{step - 1}}}{mark}" * (self.run - 1) for mark in "XO" for step in strides
        )
        self._find_win = re.compile("|".join(runs), re.DOTALL).search
        cells = {index for index, cell in enumerate(self.start) if cell == "."}
        spans = (
            range(cell, cell + self.run * step, step) for step in strides for cell in sorted(cells)
        )
        lines = [span for span in spans if cells.issuperset(span)]
        self._lines = [itemgetter(*line) for line in lines]
        self._worth = [sum(cell in line for line in lines) for cell in range(len(self.start))]
        self._last_judged = "", False
        for move in played:
            self.start = self.result(self.start, move)

    def is_max_turn(self, state: str) -> bool:
        return state.count("X") == state.count("O")

    def is_over(self, state: str) -> bool:
        # A search asks about one state several times running.
        if state is not self._last_judged[0]:
            self._last_judged = state, "." not in state or self._find_win(state) is not None
        return self._last_judged[1]

    def lines(self, state: str) -> list[str]:
        return ["".join(line(state)) for line in self._lines]

    def estimate(self, state: str) -> int:
        """Each piece is worth the number of lines through its cell."""
        pieces = zip(state, self._worth, strict=True)
        return sum([worth if cell == "X" else -worth for cell, worth in pieces if cell in "XO"])

    def _place(self, state: str, cell: int) -> str:
        return state[:cell] + ("X" if self.is_max_turn(state) else "O") + state[cell + 1 :]

    def _outcome(self, state: str) -> int:
        """An earlier win is worth more, so that a player who can win does not dawdle."""
        if (win := self._find_win(state)) is None:
            return 0
        return (WIN + state.count(".")) * (1 if win[0][0] == "X" else -1)


class TicTacToe(Board):
    """A move is a cell, from 1 to 9, row by row."""

    height, width, run = 3, 3, 3
    _CELLS: ClassVar = dict(enumerate([0, 1, 2, 4, 5, 6, 8, 9, 10], 1))

    def moves(self, state: str) -> list[int]:
        if self.is_over(state):
            return []
        return [move for move, cell in self._CELLS.items() if state[cell] == "."]

    def draw(self, state: str) -> str:
        rows = zip(state.splitlines(), ["123", "456", "789"], strict=True)
        return "\n".join(f"{' '.join(row)}     {' '.join(key)}" for row, key in rows)

    def _after(self, state: str, move: int) -> str:
        return self._place(state, self._CELLS[move])


class ConnectFour(Board):
    """A move is a column, from 1 to 7. The middle ones come first, which helps pruning."""

    height, width, run = 6, 7, 4

    def moves(self, state: str) -> list[int]:
        if self.is_over(state):
            return []
        return [move for move in (4, 3, 5, 2, 6, 1, 7) if state[move - 1] == "."]

    def draw(self, state: str) -> str:
        return "\n".join(" ".join(row) for row in [*state.splitlines(), "1234567"])

    def _after(self, state: str, move: int) -> str:
        row = state[move - 1 :: self.width + 1].rindex(".")
        return self._place(state, row * (self.width + 1) + move - 1)


GAMES: dict[str, Any] = {
    "GameTree": Tree,
    "Nim": Nim,
    "TicTacToe": TicTacToe,
    "ConnectFour": ConnectFour,
}


# Plain data: {"game": a key of GAMES, "setup": its arguments}, and maybe "depth".
Question = dict[str, Any]


def question(game: str, depth: int | None = None, **setup: Any) -> Question:
    return {"game": game, "setup": setup} | ({} if depth is None else {"depth": depth})


def game_of(asked: Question) -> Game:
    game: Game = GAMES[asked["game"]](**asked["setup"])
    return game


def describe(asked: Question) -> str:
    """Whose turn it is and how far to look, and the game drawn."""
    game = game_of(asked)
    turn = "the game is over" if game.is_over(game.start) else f"{game.player(game.start)} to move"
    depth = f", depth {asked['depth']}" if "depth" in asked else ""
    return f"{asked['game']}, {turn}{depth}:\n{textwrap.indent(game.draw(game.start), '  ')}"


def parse_played(text: str, game: Game, where: str) -> list[int]:
    """The moves in `text`, a digit each. Raises ValueError unless they can be played."""
    digits = re.sub(r"""[\s,;"'\[\]-]""", "", text)
    if not re.fullmatch("[0-9]*", digits):
        raise ValueError(f"{where}: {text[:40]!r} is not a list of moves, such as 4 4 5")
    state = game.start
    for number, digit in enumerate(digits, 1):
        try:
            state = game.result(state, int(digit))
        except IllegalMove as error:
            cause = "the game is already over" if game.is_over(state) else error
            raise ValueError(f"{where}: move {number}: {cause}") from None
    return [int(digit) for digit in digits]


def read_positions(path: Path, utils: Any) -> list[Question]:
    """The Connect Four positions in a file. `utils` is the provided module, which decodes it."""
    positions = []
    for where, line in utils.problem_lines(path, "positions"):
        parts = re.fullmatch(r'(?i)"?depth\s*([0-9]{1,2})\s*:(.*)', line)
        if parts is None:
            raise ValueError(
                f"{where}: {line[:40]!r} is not a position: it needs a depth and the columns "
                "played so far, such as depth 4: 4 4 5"
            )
        played = parse_played(parts[2], ConnectFour(), where)
        positions.append(question("ConnectFour", int(parts[1]), played=played))
    return positions
