"""Replaying a search of a game: its tree, with the student's own bounds and values on it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from types import FrameType
from typing import Any

from autograder.api import (
    Blame,
    Example,
    Job,
    Picture,
    Recorder,
    Replay,
    TreeWalk,
    load_student_object,
    picture_of_tree,
)
from autograder.parts.games.probes import WatchedGame, run_search
from autograder.parts.games.problems import Game, IllegalMove, Question, Tree, game_of
from autograder.parts.games.values import bounds_of, worth_of, wrong_answers

_SEARCHES = "minimax", "alpha_beta", "depth_limited"
_LETTERS = {"alpha": "\N{GREEK SMALL LETTER ALPHA}", "beta": "\N{GREEK SMALL LETTER BETA}"}
_MOST_NODES_AHEAD = 400
_LEGEND = (
    "MAX moves at \N{WHITE UP-POINTING TRIANGLE} and MIN at \N{WHITE DOWN-POINTING TRIANGLE}. "
    "A box is a finished game. "
)
_IN_A_REPLAY = (
    "The bounds are your own variables, "
    "and a number after \N{UPWARDS ARROW} is what your call returned."
)
_IN_THE_HANDOUT = "A number after \N{UPWARDS ARROW} is what the search returned from there."


def replay_of(job: Job, _utils: Any) -> Replay | None:
    if job.arguments.get("function") not in _SEARCHES:
        return None
    arguments = {name: job.arguments[name] for name in ("function", "asked")}
    return Replay(f"{__name__}:record", arguments, partial(picture, *arguments.values()))


def example_of(
    function: str, tree: Any, depth: int | None = None, estimates: Sequence[int] = ()
) -> Example:
    """A run for the handout, on a tree such as [[3, 12], [2, 4]]."""
    if function not in _SEARCHES:
        raise ValueError(f"this part can run only {', '.join(_SEARCHES)}")
    asked: Question = {"game": "GameTree", "setup": {"tree": tree, "estimates": list(estimates)}}
    if depth is not None:
        asked["depth"] = depth
    draw = partial(picture, function, asked, key=_IN_THE_HANDOUT)
    replay = Replay(f"{__name__}:record", {"function": function, "asked": asked}, draw)
    game = game_of(asked)
    return Example("games", replay, game.draw(game.start))


def record(recorder: Recorder, function: str, asked: Question) -> dict[str, Any]:
    search, game = load_student_object("games", function), game_of(asked)
    watched, depth = WatchedGame(game, recorder.step), asked.get("depth")
    return run_search(recorded(search, recorder, game), watched, game.start, depth, game.estimate)


def recorded(search: Callable[..., Any], recorder: Recorder, game: Game) -> Callable[..., Any]:
    """The student's search, with all that it asks of the game noted."""

    def run(watched: WatchedGame, state: Any, *limit: Any) -> Any:
        followed = _FollowedGame(recorder, game, watched, state)
        if limit:
            depth, evaluate = limit
            limit = depth, partial(followed.read, evaluate)
        return search(followed, state, *limit)

    return run


def picture(
    function: str, asked: Question, notes: Any, answer: Any, key: str = _IN_A_REPLAY
) -> Picture:
    game = game_of(asked)

    def draw(moves: list[Any]) -> str:
        state = game.start
        try:
            for move in moves:
                state = game.result(state, move)
        except IllegalMove:  # Only a forged note could name one.
            return ""
        return "" if isinstance(game, Tree) else game.draw(state)

    value, outcome = None, "No (value, move)"
    match answer:
        case {"value": value, "move": move}:
            outcome = f"({_show(value)}, {repr(move) if isinstance(move, str) else _show(move)})"
    drawn = picture_of_tree(notes, draw, ("/", "/", ""), _LEGEND + key, outcome)
    if isinstance(game, Tree) and value is not None:
        worth = worth_of(game, asked.get("depth", math.inf))
        drawn.wrong = _first_wrong_step(game, worth, function != "minimax", value, drawn.data)
    return drawn


def _first_wrong_step(
    tree: Tree, worth: dict[str, float], prunes: bool, value: Any, seen: dict[str, Any]
) -> Blame | None:
    """A wrong answer of one call, a leaf that cannot matter, or a move that is skipped too soon."""
    names = ["/"]
    for parent, move, *_ in seen["nodes"][1:]:
        names.append(f"{names[parent].rstrip('/')}/{move}")
    if sorted(names) != sorted(tree.states):  # A state that is reached twice has no one bound.
        return None
    marks = [(step, names[node], kind, text) for step, node, kind, text in seen["marks"]]
    found = []
    if value != worth["/"]:  # Otherwise a call may mean something else by its answer.
        answers = {
            step: (state, number)
            for step, state, kind, text in marks
            if kind == "value" and state in worth and (number := _number(text)) is not None
        }
        wrong = wrong_answers(tree, worth, prunes, answers)
        found += [Blame(step, f"{why}.") for step, why in wrong.items()]

    bounds = bounds_of(tree, worth) if prunes else {}
    for step, state, kind, _ in marks:
        low, high = bounds.get(state, (0, 0))
        if kind == "read" and low > high:
            sure = f"MAX is already sure of {low}, and MIN of {high}"
            found.append(Blame(step, f"It read {state}, which cannot matter: {sure}."))
    left_at = {names[node]: step for step, (node, _) in enumerate(seen["steps"], 1)}
    for state, (low, high) in bounds.items():
        parent = state.rpartition("/")[0] or "/"
        if low < high and state not in left_at and parent in left_at:
            why = f"It left {parent} without trying {state}, which could have changed the answer."
            found.append(Blame(left_at[parent], why))
    return min(found, key=lambda blame: blame.number, default=None)


class _FollowedGame:
    """What the search is given. A state is known by the very object that `result` returned.

    So a position that is reached in two ways is two nodes, and each call of the student's belongs
    to the node whose state it was given.
    """

    def __init__(self, recorder: Recorder, game: Game, watched: WatchedGame, start: Any) -> None:
        self._game, self._watched = game, watched
        self._walk = TreeWalk(recorder, *self._look(start))
        self._states = {id(start): (start, 0)}  # Each is kept, or its id could be used again.
        self._calls: dict[FrameType, int] = {}  # The node of each.
        self._bounds: dict[str, None] = {}  # The names of the student's variables, in order.
        recorder.on_line, recorder.on_return = self._on_line, self._on_return
        if isinstance(game, Tree):  # It is drawn whole, with what the search never comes to.
            ahead = [(start, 0)]
            for state, node in ahead:
                ahead += self._add_children(state, node) if len(ahead) < _MOST_NODES_AHEAD else []

    def __deepcopy__(self, memo: object) -> "_FollowedGame":
        return self

    def is_max_turn(self, state: Any) -> bool:
        self._visit(state)
        return self._watched.is_max_turn(state)

    def is_over(self, state: Any) -> bool:
        self._visit(state)
        return self._watched.is_over(state)

    def lines(self, state: Any) -> list[str]:
        return self._watched.lines(state)

    def moves(self, state: Any) -> list[Any]:
        node, moves = self._visit(state), self._watched.moves(state)
        if node is not None:
            self._add_children(state, node)
        return moves

    def result(self, state: Any, move: Any) -> Any:
        node, after = self._visit(state), self._watched.result(state, move)
        if node is not None:
            self._states[id(after)] = after, self._walk.child(node, move, *self._look(after))
        return after

    def utility(self, state: Any) -> float:
        return self.read(self._watched.utility, state)

    def read(self, measure: Callable[[Any], float], state: Any) -> float:
        node, number = self._visit(state), measure(state)
        if node is not None:
            self._walk.mark(node, "read", _show(number))
        return number

    def _visit(self, state: Any) -> int | None:
        if (node := self._node_of(state)) is not None and not self._walk.recorder.is_full:
            self._walk.visit(node)
            return node
        return None

    def _node_of(self, value: Any) -> int | None:
        return self._states[id(value)][1] if id(value) in self._states else None

    def _add_children(self, state: Any, node: int) -> list[tuple[Any, int]]:
        results = [(move, self._game.result(state, move)) for move in self._game.moves(state)]
        return [(to, self._walk.child(node, move, *self._look(to))) for move, to in results]

    def _look(self, state: Any) -> tuple[str, str]:
        if self._game.is_over(state):
            return "", _show(self._game.utility(state))
        return self._game.player(state).lower(), ""

    def _on_line(self, frame: FrameType, site: Any) -> None:
        if site.kind == "def":
            given = {name: frame.f_locals.get(name) for name in site.binds}
            nodes = [node for node in map(self._node_of, given.values()) if node is not None]
            self._calls[frame] = max(nodes, default=self._node_of_caller(frame) or 0)
            # Whatever they are called, the bounds are the arguments that begin as infinite.
            self._bounds |= {name: None for name, value in given.items() if _is_infinite(value)}
        self._note_bounds(frame)

    def _on_return(self, frame: FrameType, answer: Any) -> None:
        self._note_bounds(frame)
        value = answer[0] if type(answer) in (tuple, list) and answer else answer
        node = self._calls.get(frame)
        if node not in (None, self._node_of_caller(frame)) and type(value) in (int, float):
            self._walk.mark(node or 0, "value", _show(value))

    def _note_bounds(self, frame: FrameType) -> None:
        if (node := self._calls.get(frame)) is None:
            return
        self._walk.visit(node)
        held = frame.f_locals
        bounds = [
            f"{_LETTERS.get(name, name)} = {_show(held[name])}"
            for name in _LETTERS | self._bounds
            if type(held.get(name)) in (int, float)
        ]
        if bounds:
            self._walk.mark(node, "bounds", "\n".join(bounds))

    def _node_of_caller(self, frame: FrameType) -> int | None:
        caller = frame.f_back
        while caller and caller not in self._calls:
            caller = caller.f_back
        return self._calls[caller] if caller else None


def _is_infinite(value: Any) -> bool:
    return type(value) is float and math.isinf(value)


def _number(text: str) -> float | None:
    """The inverse of `_show`."""
    try:
        return float(text.replace("\N{INFINITY}", "inf"))
    except ValueError:
        return None


def _show(value: Any) -> str:
    if type(value) is float:
        return f"{value + 0.0:.10g}".replace("inf", "\N{INFINITY}")
    return str(value)[:40] if type(value) in (int, str, type(None)) else "?"
