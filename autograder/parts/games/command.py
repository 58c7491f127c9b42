"""main.py's problem types for games."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.parts.games.agent import Agent, Decision
from autograder.parts.games.playing import play
from autograder.parts.games.problems import (
    GAMES,
    Question,
    describe,
    game_of,
    parse_played,
    question,
    read_positions,
)
from autograder.student.workspace import Workspace

PROBLEM_TYPES = tuple(GAMES)

_ALGORITHMS = "minimax", "alpha_beta", "depth_limited"
_POSITIONS = Path("data/games/connect_four.txt")
_TREE = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"
_COUNTERS, _MOST_COUNTERS = 9, 25
_DEPTH = 4
_TALLEST_TREE, _WIDEST_TREE = 20, 26
_GOES_WITH = {
    "tree": ("GameTree",),
    "counters": ("Nim",),
    "min_first": ("GameTree", "Nim"),
    "moves": ("TicTacToe", "ConnectFour"),
    "depth": ("TicTacToe", "ConnectFour"),
    "game_file": ("ConnectFour",),
    "number": ("ConnectFour",),
    "replay": (),
    "show_maze_vis": (),
    "save_maze": (),
}
_CLASHES = ("human", "json"), ("human", "compare"), ("moves", "game_file"), ("moves", "number")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("games (these use your games.py)").add_argument
    add("--algorithm", choices=_ALGORITHMS, help="default: depth_limited if there is a depth")
    add("--tree", metavar="LISTS", help=f"a GameTree (default: '{_TREE}')")
    add("--counters", type=_count, metavar="N", help=f"for Nim (default: {_COUNTERS})")
    add("--min_first", action="store_true", help="MIN starts the GameTree or Nim")
    add("--moves", nargs="*", metavar="DIGITS", help="the cells or columns played so far")
    add("--game_file", type=Path, metavar="FILE", help=f"positions, as in {_POSITIONS.as_posix()}")
    add("--number", type=_count, metavar="N", help="only the Nth position of the file")
    add("--depth", type=_count, metavar="N", help=f"moves to look ahead (ConnectFour: {_DEPTH})")
    add("--given_evaluation", action="store_true", help="use the tests' evaluate, not score_lines")
    add("--compare", action="store_true", help="run minimax and alpha_beta, one after the other")
    add("--human", action="store_true", help="play against your search, in the terminal")
    add("--second", action="store_true", help="with --human, let your search move first")


def run(options: Namespace) -> int:
    _check_flags(options)
    workspace = Workspace.find(options.root, options.code)
    try:
        questions = _questions(workspace, options)
    except ValueError as error:
        raise KitError(str(error)) from None
    functions = _functions(options, "depth" in questions[0])
    workspace.require("games.py")
    agents = [Agent(workspace, function, options.given_evaluation) for function in functions]
    if options.human:
        return play(questions[0], agents[0], human_first=not options.second)
    status = 0
    for asked in questions:
        if not options.json:
            print(describe(asked), flush=True)
        for agent in agents:
            game = game_of(asked)
            with redirect_stdout(sys.stderr if options.json else sys.stdout):
                decision = agent.decide(game, game.start, asked.get("depth"))
            _show(asked, agent, decision, options.json)
            status |= decision.status != "solved"
            if decision.status in ("todo", "crashed"):
                return status
    return status


def _show(asked: Question, agent: Agent, decision: Decision, as_json: bool) -> None:
    if as_json:
        record = {"format": 1, "problem": asked, "algorithm": agent.function, **vars(decision)}
        print(json.dumps(record), flush=True)
    elif not decision.message:
        print(f"{agent.function} plays {decision.move or 'nothing'}: {decision.summary()}")
        print(f"Read: {' '.join(decision.reads)}\n" if decision.reads else "", flush=True)
    if decision.message:
        print(decision.message, file=sys.stderr)


def _check_flags(options: Namespace) -> None:
    def given(flag: str) -> bool:
        return getattr(options, flag) not in (None, False)

    for flag, games in _GOES_WITH.items():
        if given(flag) and options.problem_type not in games:
            raise KitError(f"--{flag} does not go with {options.problem_type}")
    for flag, other in (*_CLASHES, ("compare", "algorithm")):
        if given(flag) and given(other):
            raise KitError(f"--{flag} and --{other} cannot be used together")
    if options.second and not options.human:
        raise KitError("--second goes with --human")


def _functions(options: Namespace, has_depth: bool) -> list[str]:
    default = "depth_limited" if has_depth else "alpha_beta"
    functions = ["minimax", "alpha_beta"] if options.compare else [options.algorithm or default]
    if has_depth and functions != ["depth_limited"]:
        why = "Connect Four is too large for that" if options.depth is None else "--depth is no use"
        raise KitError(f"{functions[0]} plays every game to its end, so {why}; use depth_limited")
    if not has_depth and functions == ["depth_limited"]:
        raise KitError("depth_limited needs ConnectFour, or TicTacToe with --depth")
    return functions


def _questions(workspace: Workspace, options: Namespace) -> list[Question]:
    game, max_first = options.problem_type, not options.min_first
    if game == "GameTree":
        return [question(game, tree=_parse_tree(options.tree or _TREE), max_first=max_first)]
    if game == "Nim":
        if (counters := options.counters or _COUNTERS) > _MOST_COUNTERS:
            raise ValueError(f"--counters {counters}: more than {_MOST_COUNTERS} takes too long")
        return [question(game, counters=counters, max_first=max_first)]
    from_file = options.game_file or options.number or (options.moves is None and not options.human)
    if game == "TicTacToe" or not from_file:
        played = parse_played(" ".join(options.moves or []), GAMES[game](), "--moves")
        depth = options.depth or (_DEPTH if game == "ConnectFour" else None)
        return [question(game, depth, played=played)]
    path = options.game_file or workspace.root / _POSITIONS
    positions = read_positions(path, workspace.provided("utils"))
    if options.number and options.number > len(positions):
        raise ValueError(f"--number {options.number}: {path} has positions 1 to {len(positions)}")
    chosen = [positions[options.number - 1]] if options.number else positions
    return [asked | {"depth": options.depth or asked["depth"]} for asked in chosen]


def _parse_tree(text: str) -> Any:
    def is_tree(tree: Any, level: int) -> bool:
        if not isinstance(tree, list):
            return type(tree) is int and abs(tree) < 10**9
        fits = level < _TALLEST_TREE and 0 < len(tree) <= _WIDEST_TREE
        return fits and all(is_tree(subtree, level + 1) for subtree in tree)

    try:
        tree = json.loads(text.replace("(", "[").replace(")", "]"))
    except (ValueError, RecursionError):
        tree = None
    if not is_tree(tree, 0):
        raise ValueError(
            f"--tree: {text[:40]!r} is not a tree: it needs whole numbers in lists of 1 to "
            f"{_WIDEST_TREE}, at most {_TALLEST_TREE} deep, such as '{_TREE}'"
        )
    return tree


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)
