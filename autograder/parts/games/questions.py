"""A question is plain data: {"game": a key of GAMES, "setup": its arguments}, and maybe "depth"."""

import re
from pathlib import Path
from typing import Any

from autograder.parts.games.rules import GAMES, ConnectFour, Game, IllegalMove

Question = dict[str, Any]


def question(game: str, depth: int | None = None, **setup: Any) -> Question:
    return {"game": game, "setup": setup} | ({} if depth is None else {"depth": depth})


def game_of(asked: Question) -> Game:
    game: Game = GAMES[asked["game"]](**asked["setup"])
    return game


def describe(asked: Question) -> str:
    """Whose turn it is and how far to look, and the game drawn."""
    game = game_of(asked)
    facts = [
        "the game is over" if game.is_over(game.start) else f"{game.player(game.start)} to move"
    ]
    facts += [f"depth {asked['depth']}"] if "depth" in asked else []
    drawing = (f"  {line}" for line in game.draw(game.start).splitlines())
    return "\n".join([f"{asked['game']}, {', '.join(facts)}:", *drawing])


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
