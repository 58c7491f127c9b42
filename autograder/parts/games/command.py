"""main.py's problem types for games, and --human: a game against the student's search."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from autograder.api import KitError, Picture, ReplayedTask, load_student_object, runner
from autograder.parts.games import problems
from autograder.parts.games.probes import WatchedGame, run_search
from autograder.parts.games.problems import GAMES, Board, Game, Question, Tree, game_of, question
from autograder.parts.games.replay import picture, recorded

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
    "human": PROBLEM_TYPES,
    "compare": PROBLEM_TYPES,
    "replay": PROBLEM_TYPES,
}
_CLASHES = {"moves": ("game_file", "number"), "compare": ("algorithm",)}
_UNDO, _QUIT = "undo", "quit"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("games (these use your games.py)").add_argument
    add("--algorithm", choices=_ALGORITHMS, help="default: depth_limited if there is a depth")
    add("--tree", metavar="LISTS", help=f"a GameTree (default: '{_TREE}')")
    add("--counters", type=runner.positive, metavar="N", help=f"for Nim (default: {_COUNTERS})")
    add("--min_first", action="store_true", help="MIN starts the GameTree or Nim")
    add("--moves", nargs="*", metavar="DIGITS", help="the cells or columns played so far")
    add("--game_file", type=Path, metavar="FILE", help=f"positions, as in {_POSITIONS.as_posix()}")
    add("--number", type=runner.positive, metavar="N", help="only the Nth position of the file")
    add(
        "--depth",
        type=runner.positive,
        metavar="N",
        help=f"moves to look ahead (ConnectFour: {_DEPTH})",
    )
    add("--given_evaluation", action="store_true", help="use the tests' evaluate, not score_lines")
    add("--compare", action="store_true", help="run minimax and alpha_beta, one after the other")
    add("--human", action="store_true", help="play against your search, in the terminal")
    add("--second", action="store_true", help="with --human, let your search move first")


def run(options: Namespace) -> int:
    runner.check_flags(options, _GOES_WITH, _CLASHES)
    if options.second and not options.human:
        raise KitError("--second goes with --human")
    try:
        questions = runner.pick(options, _questions(options))
    except ValueError as error:
        raise KitError(str(error)) from None
    functions = _functions(options, "depth" in questions[0])
    if options.human:
        return _play(options, questions[0], functions[0])
    tasks = [ChooseMove(options, asked, function) for asked in questions for function in functions]
    return runner.solve(options, tasks)


class ChooseMove(ReplayedTask):
    modules, steps_key = ("games",), "leaves"

    def __init__(self, options: Namespace, asked: Question, function: str) -> None:
        heading, _, drawing = problems.describe(asked).partition(":\n")
        self.name, self.algorithm, self._drawing = heading, function, textwrap.dedent(drawing)
        self.facts = {"problem": asked, "value": None, "move": None, "reads": []}
        self._game, self._depth = game_of(asked), asked.get("depth")
        self._uses_score_lines = self._depth is not None and not options.given_evaluation
        self.options, self.state = options, self._game.start
        self._answer: Any = None

    def call(self, progress: runner.Progress) -> Any:
        def count_leaves() -> None:
            while progress.steps < watched.leaves:
                progress.step()

        watched = WatchedGame(self._game, count_leaves)
        search = load_student_object("games", self.algorithm)
        if self.recorder:
            search = recorded(search, self.recorder, self._game)
        evaluate: Callable[[Any], float] = self._game.estimate
        if self._uses_score_lines:
            evaluate = partial(load_student_object("games", "score_lines"), watched)
        self._answer = run_search(search, watched, self.state, self._depth, evaluate)
        count_leaves()
        return self._answer

    def picture(self) -> Picture:
        return picture(self.algorithm, self.facts["problem"], self.notes, self._answer)

    def check(self, answer: dict[str, Any], result: runner.Result) -> None:
        result.drawing = self._drawing
        legal: list[Any] = (self._depth != 0 and self._game.moves(self.state)) or [None]
        if fault := _fault(answer, legal):
            raise runner.WrongAnswer(f"{self.algorithm} returned {fault}.")
        move = legal[legal.index(answer["move"])]
        value = answer["value"] + 0.0  # A negamax gives -0.0 for a draw.
        result.facts |= {"value": value, "move": move, "reads": answer["reads"]}
        result.found = f"{self.algorithm} plays {move or 'nothing'}: value {value:.10g}"
        if answer["reads"]:
            result.drawing += f"\nRead: {' '.join(answer['reads'])}"

    def effort(self, steps: int) -> str:
        return f"{runner.count_of(steps, 'leaf', 'leaves')} read"


def _fault(answer: dict[str, Any], legal: list[Any]) -> str:
    if "instead" in answer:
        return f"{answer['instead']}; it should return (value, move)"
    if isinstance(answer["value"], str):
        return f"{answer['value']} as the value, which should be a finite number"
    if (move := answer["move"]) not in legal:
        shown = f"{move:g}" if isinstance(move, float) else repr(move)
        return f"the move {shown}, which is not one of {legal}"
    return ""


def _functions(options: Namespace, has_depth: bool) -> list[str]:
    default = "depth_limited" if has_depth else "alpha_beta"
    functions = ["minimax", "alpha_beta"] if options.compare else [options.algorithm or default]
    if has_depth and functions != ["depth_limited"]:
        why = (
            "Connect Four is too large for that"
            if options.depth is None
            else "--depth has no effect"
        )
        raise KitError(f"{functions[0]} plays every game to its end, so {why}; use depth_limited")
    if not has_depth and functions == ["depth_limited"]:
        raise KitError("depth_limited needs ConnectFour, or TicTacToe with --depth")
    return functions


def _questions(options: Namespace) -> list[Question]:
    game, max_first = options.problem_type, not options.min_first
    if game == "GameTree":
        return [question(game, tree=_parse_tree(options.tree or _TREE), max_first=max_first)]
    if game == "Nim":
        if (counters := options.counters or _COUNTERS) > _MOST_COUNTERS:
            raise ValueError(f"--counters {counters}: more than {_MOST_COUNTERS} takes too long")
        return [question(game, counters=counters, max_first=max_first)]
    from_file = options.game_file or options.number or (options.moves is None and not options.human)
    if game == "TicTacToe" or not from_file:
        played = problems.parse_played(" ".join(options.moves or []), GAMES[game](), "--moves")
        depth = options.depth or (_DEPTH if game == "ConnectFour" else None)
        return [question(game, depth, played=played)]
    path = options.game_file or options.root / _POSITIONS
    positions = problems.read_positions(path, options.workspace.provided("utils"))
    return [asked | {"depth": options.depth or asked["depth"]} for asked in positions]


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


def _play(options: Namespace, asked: Question, function: str) -> int:
    """Returns the exit status."""
    options.workspace.require("games.py")
    game, task = game_of(asked), ChooseMove(options, asked, function)
    if asked.get("depth") == 0:
        raise KitError("a search of depth 0 makes no move; give --depth")
    state, human_is_max = game.start, game.is_max_turn(game.start) != options.second
    sides = ("X (MAX)", "O (MIN)") if isinstance(game, Board) else ("MAX", "MIN")
    print(f"You are {sides[not human_is_max]}, and your {function} is {sides[human_is_max]}.")
    print("Type a move and press Enter; u takes back your last move, and q quits.")
    earlier_turns: list[Any] = []
    while not game.is_over(state):
        if game.is_max_turn(state) != human_is_max:
            task.state = state
            result = runner.attempt(task)
            if result.message:
                print(result.message, file=sys.stderr)
                return runner.exit_status([result])
            print(f"Your {result.summary}")
            state = game.result(state, result.facts["move"])
        elif (move := _ask(game, state)) == _QUIT:
            print("Game abandoned.")
            return 0
        elif move != _UNDO:
            earlier_turns.append(state)
            state = game.result(state, move)
        elif earlier_turns:
            state = earlier_turns.pop()
        else:
            print("There is no move to take back.")
    utility = game.utility(state)
    winner = "You win" if (utility > 0) == human_is_max else f"Your {function} wins"
    ending = "The game is over" if isinstance(game, Tree) else winner if utility else "A draw"
    print(f"\n{game.draw(state)}\n{ending}: the utility is {utility}.")
    return 0


def _ask(game: Game, state: Any) -> Any:
    """A legal move, _UNDO or _QUIT."""
    moves = {str(move): move for move in sorted(game.moves(state))}
    answers = {"u": _UNDO, _UNDO: _UNDO, "q": _QUIT, _QUIT: _QUIT, **moves}
    print(f"\n{game.draw(state)}")
    while True:
        try:
            typed = input(f"Your move ({' '.join(moves)}): ").strip().lower()
        except EOFError:
            print()
            return _QUIT
        if typed in answers:
            return answers[typed]
        print(f"{typed[:20]!r} is not one of the legal moves.")
