"""The games of a battery, each grown from a number, and what a search should do on them.

The golden file holds the numbers and the right answers. The games themselves would be bulky.
"""

import zlib
from collections.abc import Iterable
from functools import cache
from random import Random
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

import msgspec

from autograder.api import Case, Expected, KitError
from autograder.parts.games.problems import Question, Tree, question

Aspect = Literal["value", "move", "reads"]
# No two numbers of a plain tree are equal, so every right style reads the same leaves of it.
FAMILIES = PLAIN, TIED, REPEATS = "plain", "tied", "repeats"


class ExpectedPlay(Expected):
    """The right answer to one question, and the leaves that a search may read for it."""

    value: int
    moves: list[int | str]  # Each best move.
    worth: list[tuple[int | str, int]]  # Each move, with its value.
    states: int  # The size of the tree, unpruned.
    # For a search that prunes: the leaves that the reference reads, and that a right one may.
    reference: int | None = None
    most: int | None = None
    # On a tree: cutting on equality reads `needed`, and cutting only beyond it reads `allowed`.
    needed: list[str] = msgspec.field(default_factory=list)
    allowed: list[str] = msgspec.field(default_factory=list)
    cuts: list[tuple[str, int, int]] | None = None  # A state, its value so far, and its bound.
    family: str = ""  # This and the next are of a game of the battery: see `Row`.
    ends: bool | None = None


class Play(msgspec.Struct, frozen=True):
    """What a search made of one question."""

    value: float | str = "nothing"
    move: float | str | None = None
    leaves: int = 0
    reads: list[str] = []
    instead: str | None = None  # What was returned, if not a pair.


class Row(NamedTuple):
    """One game of the battery, as the golden file has it."""

    family: str
    number: int
    states: int
    ends: bool | None  # Does every line of play finish within the depth, or none? None if some do.
    value: int
    worth: list[int]  # Of each move.
    needed: int  # This and the next have a bit for each of the tree's states.
    allowed: int


class ExpectedBattery(Expected):
    """A whole battery, as one golden case."""

    digest: str  # Of the games.
    rows: list[Row]  # The smallest first.


def cases_of(battery: Case) -> list[Case]:
    expect, limited = ExpectedBattery.of(battery), battery.problem["limited"]
    cases = [case_of(row, limited) for row in expect.rows]
    if digest_of(cases) != expect.digest:
        raise KitError("games: the battery is stale. Staff: run `searchlab golden`.")
    return cases


def digest_of(cases: Iterable[Case]) -> str:
    """Golden files hold this, so it must not change."""
    return f"{zlib.crc32(ascii([repr(case.problem) for case in cases]).encode()):08x}"


def case_of(row: Row, limited: bool) -> Case:
    asked, states = tiny_game(row.family, row.number, limited)
    needed, allowed = (
        [state for bit, state in enumerate(states) if mask >> bit & 1]
        for mask in (row.needed, row.allowed)
    )
    worth: list[tuple[int | str, int]] = list(zip(ascii_lowercase, row.worth, strict=False))
    best = [move for move, value in worth if value == row.value]
    expect = ExpectedPlay(row.value, best, worth, row.states, needed=needed, allowed=allowed)
    expect.family, expect.ends = row.family, row.ends
    name = "a game with repeated positions" if row.family == REPEATS else "a small random tree"
    return expect.case(name, asked)


@cache
def tiny_game(family: str, number: int, limited: bool) -> tuple[Question, list[str]]:
    """The game and its states. Only `random()` gives the same numbers in every Python."""
    chance, used = Random(f"{family} {number}").random, set[int]()
    grown: list[tuple[int, str]] = []  # The level and the name of each unfinished position.

    def below(count: int) -> int:
        return int(chance() * count)

    def worth() -> int:
        if family == TIED:
            return below(5) - 2
        while (drawn := below(2 * (reach := 9 + len(used))) - reach) in used:
            pass
        used.add(drawn)
        return drawn

    def grow(state: str, level: int) -> Any:
        # The same player must be to move, and a cycle cannot form as `grown` has no ancestor.
        again = [name for at, name in grown if at == level or (uneven and (at - level) % 2 == 0)]
        if family == REPEATS and again and level > 1 and chance() < 0.4:
            return again[below(len(again))]
        if level == height or (uneven and level and chance() < 0.2):
            return worth()
        count = 1 if level >= depth else (2 if family == REPEATS else 1, 2, 2, 2, 2, 3)[below(6)]
        subtrees = [grow(f"{state}/{move}", level + 1) for move in "abc"[:count]]
        grown.append((level, state))
        return subtrees

    depth = (3, 4, 4, 5, 5)[below(5)] if family == REPEATS else (1, 2, 2, 3, 3, 4, 4)[below(7)]
    height, uneven = depth + (below(3) if limited else 0), chance() < 0.5
    setup = {"tree": grow("", 0), "max_first": chance() < 0.5}
    states = Tree(**setup).states
    if limited:
        setup["estimates"] = [worth() for _ in states]
    return question("GameTree", depth if limited else None, **setup), states


def is_wrong(aspect: Aspect, play: Play, expect: ExpectedPlay) -> bool:
    if aspect == "reads":
        return not set(expect.needed) <= set(play.reads) <= set(expect.allowed or play.reads)
    if aspect == "move":
        return play.move not in expect.moves if expect.moves else play.move is not None
    return play.instead is not None or play.value != expect.value
