"""The battery: a few hundred tiny games, each grown from a number, and what a search does on them.

The golden file holds the numbers and the right answers. The games themselves would be bulky.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from random import Random
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

import msgspec

from autograder.errors import KitError
from autograder.golden import Case, Expected
from autograder.judging.series import fingerprint
from autograder.parts.games.problems import Question, Tree, question

Aspect = Literal["value", "move", "reads"]
# No two numbers of a plain tree are equal, so every right style reads the same leaves of it.
FAMILIES = PLAIN, TIED, REPEATS = "plain", "tied", "repeats"


class ExpectedPlay(Expected):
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
    digest: str  # Of the games.
    rows: list[Row]  # The smallest first.
    causes: dict[str, str]  # The id of a mistake, by what `symptom` says of it.


class Trial(NamedTuple):
    row: Row
    case: Case
    expect: ExpectedPlay


def trials_of(battery: Case) -> list[Trial]:
    expect, limited = ExpectedBattery.of(battery), battery.problem["limited"]
    trials = [trial_of(row, limited) for row in expect.rows]
    if digest_of(trials) != expect.digest:
        raise KitError("games: the battery is stale. Staff: run `searchlab golden`.")
    return trials


def digest_of(trials: Iterable[Trial]) -> str:
    return fingerprint(repr(trial.case.problem) for trial in trials)


def trial_of(row: Row, limited: bool) -> Trial:
    asked, states = tiny_game(row.family, row.number, limited)
    needed, allowed = (
        [state for bit, state in enumerate(states) if mask >> bit & 1]
        for mask in (row.needed, row.allowed)
    )
    worth: list[tuple[int | str, int]] = list(zip(ascii_lowercase, row.worth, strict=False))
    best = [move for move, value in worth if value == row.value]
    expect = ExpectedPlay(row.value, best, worth, row.states, needed=needed, allowed=allowed)
    name = "a game with repeated positions" if row.family == REPEATS else "a small random tree"
    return Trial(row, expect.case(name, asked), expect)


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


def symptom(
    aspect: Aspect, trials: Sequence[Trial], play: Callable[[int], Play]
) -> tuple[str, str]:
    """Where a search first goes wrong, such as "plain value", and a fingerprint of that.

    `play` gives what it did in each trial. Wrong values come first, since they explain the rest.
    """
    stages: list[tuple[str, Aspect]] = [(PLAIN, "value"), (PLAIN, "reads"), (TIED, "reads")]
    if aspect != "reads":
        aspects: list[Aspect] = ["value", "move"] if aspect == "move" else ["value"]
        stages = [(family, seen) for family in FAMILIES for seen in aspects]
    for family, seen in stages:
        turns = [turn for turn, trial in enumerate(trials) if trial.row.family == family]
        if any(is_wrong(seen, play(turn), trials[turn].expect) for turn in turns):
            return f"{family} {seen}", fingerprint(_seen(seen, play(turn)) for turn in turns)
    return "", ""


def _seen(aspect: Aspect, play: Play) -> Any:
    if aspect == "value":  # Where the value is no number, the pair may be the wrong way round.
        return play.instead, play.value, play.move if isinstance(play.value, str) else None
    return play.move if aspect == "move" else play.reads
