"""The rules that a course may change: the 8-puzzle's move order, and how ties in f are broken."""

import re
from dataclasses import dataclass
from typing import Any, Literal

Move = Literal["below", "left", "above", "right"]
TieBreak = Literal["older", "newer", "lower_h"]
# What each move adds to the blank's place among the nine squares, counted row by row.
BLANK_SHIFTS = {"below": 3, "left": -1, "above": -3, "right": 1}

# The ways in which comments, titles, messages and the handout state a tie-break.
_WORDS: dict[TieBreak, tuple[str, str]] = {
    "lower_h": (
        "lower h, then lower {0}tiebreak_idx",
        "with the lower h, or else the one that was created first",
    ),
    "older": ("lower {0}tiebreak_idx", "that was created first"),
    "newer": ("higher {0}tiebreak_idx", "that was created last"),
}
_BY_INDEX = re.compile("|".join(words.format("`?") for words, _ in _WORDS.values()))
_BY_AGE = re.compile("|".join(words for _, words in _WORDS.values()))
_MOVES = re.compile(", ".join(["(?:below|left|above|right)"] * 4))


@dataclass(frozen=True)
class Rules:
    move_order: tuple[Move, ...] = ("below", "left", "above", "right")
    tie_break: TieBreak = "older"

    def rank(self, f: float, h: float, serial: float) -> tuple[float, ...]:
        """States are expanded in the order of this key. `serial` is a state's tiebreak_idx."""
        if self.tie_break == "lower_h":
            return f, h, serial
        return f, serial if self.tie_break == "older" else -serial

    def reword(self, text: str, moves: bool = True) -> str:
        """The text, with these rules wherever it states one in the kit's usual words."""
        by_index, by_age = _WORDS[self.tie_break]
        text = _BY_INDEX.sub(lambda found: by_index.format("`" * ("`" in found[0])), text)
        text = _BY_AGE.sub(by_age, text)
        return _MOVES.sub(", ".join(self.move_order), text) if moves else text

    def __str__(self) -> str:
        moves = ", ".join(f'"{move}"' for move in self.move_order)
        return f'move_order = [{moves}] and tie_break = "{self.tie_break}"'


def direction_of(origin: str, target: str) -> str:
    """Where the blank goes between two boards of the 8-puzzle; "?" if that is no move."""
    shift = target.find("0") - origin.index("0")
    return next((name for name, its in BLANK_SHIFTS.items() if its == shift), "?")


_current = Rules()


def current_rules() -> Rules:
    """Those of the course whose sandbox was opened last, in the grader and in its children."""
    return _current


def use_rules(tie_break: Any, *move_order: Any) -> None:
    global _current
    _current = Rules(move_order, tie_break)
