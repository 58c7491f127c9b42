"""The students' command: its flags, which docs/main.md describes, and what they start."""

import importlib.util
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.part import discover_parts, use_course
from autograder.student.failures import explain
from autograder.student.installing import as_argument, install_advice
from autograder.student.runner import (
    BAD_INPUT,
    FAILED,
    INTERRUPTED,
    VIEW_FLAGS,
    check_replay_name,
    positive,
)
from autograder.student.workspace import Workspace
from autograder.terminal import accept_any_text, discard_output

_CHECK_NEEDS = ("pytest", "pytest_timeout", "gradescope_utils", "msgspec", "vermin")
_GRAPH_FLAGS = "--graph", "--graph_file"
PROBLEM_TYPES = ("WordLadder", "EightPuzzle", "GridSingle", "GridMulti")
_EXAMPLES = """examples:
  python main.py --problem_type=WordLadder
  python main.py --graph "S -1-> A -1-> G, S -4-> G, h(A) = 1"
  python main.py --puzzle 724506831 --compare
  python main.py --maze_file open --show_maze_vis
  python main.py --problem_type=GridMulti --maze_file small --replay run.html
  python main.py --check III
  python main.py --check III.4 --replay run.html"""


def main(root: Path, arguments: Sequence[str]) -> int:
    """Run the command for the assignment in `root`, the folder of main.py."""
    accept_any_text()
    try:
        try:
            use_course(root)
            status = _dispatch(_parse_options(root, arguments))
        finally:  # Also after --help.
            sys.stdout.flush()
    except KitError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:  # Whatever read the output, such as `head`, has had enough.
        discard_output(sys.stdout)
        return FAILED
    except (Exception, KeyboardInterrupt) as error:
        print(explain(error, is_stuck="--debug" in arguments), file=sys.stderr)
        return INTERRUPTED if isinstance(error, KeyboardInterrupt) else FAILED
    return status


def _dispatch(options: Namespace) -> int:
    if options.practice is not None:
        from autograder.student.practice.page import practise

        return practise(options.root, options.practice)
    workspace = options.workspace = Workspace.find(options.root, options.code)
    if options.check is not None or options.debug:
        return _check(workspace, options)
    workspace.make_importable()
    try:
        command = options.unit or importlib.import_module("autograder.student.searches")
        return int(command.run(options))
    except (
        workspace.provided("utils").ProblemFileError,
        workspace.provided("maze").MazeError,
    ) as error:
        raise KitError(str(error)) from None


def _check(workspace: Workspace, options: Namespace) -> int:
    if missing := [name for name in _CHECK_NEEDS if importlib.util.find_spec(name) is None]:
        advice = install_advice(f"-r {as_argument(workspace.root / 'requirements.txt')}")
        raise KitError(f"--check needs {missing[0]}, which is not installed. {advice}")
    from autograder.student.check import check

    check_replay_name(options)
    for flag in "json", "graph", "graph_file", *VIEW_FLAGS:
        if flag != "replay" and getattr(options, flag):
            print(f"Note: --{flag} does nothing with --check.", file=sys.stderr)
    selector, code = options.check or None, workspace.code
    return check(workspace.root, code, selector, options.debug, options.parts, options.replay)


def _parse_options(root: Path, arguments: Sequence[str]) -> Namespace:
    """The flags, with `root`, and `unit`: the optional unit that owns the problem type, or None."""
    scout = ArgumentParser(add_help=False, allow_abbrev=False)
    scout.add_argument("--problem_type", nargs="?")
    scout.add_argument("-h", "--help", action="store_true")
    asked, _ = scout.parse_known_args(arguments)
    is_built_in = asked.problem_type in (None, *PROBLEM_TYPES)
    units = {} if is_built_in and not asked.help else _units_by_problem_type(root)
    unit = units.get(asked.problem_type)
    is_graph = any(word.partition("=")[0] in _GRAPH_FLAGS for word in arguments)
    if is_graph:
        unit = importlib.import_module("autograder.student.graph_command")

    parser = ArgumentParser(
        prog="main.py",
        usage="python main.py [options]   (--help lists them)",
        description="Solve a problem with your search.py and state.py.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
        conflict_handler="resolve",  # A unit may give one of these flags a meaning of its own.
    )
    _add_problem_flags(parser, (*PROBLEM_TYPES, *units))
    # The kit's own searches must know whether the student chose one, so they get no default.
    _add_search_flags(parser, "best_first" if unit and not is_graph else None)
    _add_window_flags(parser)
    _add_check_flags(parser)
    if unit is not None:
        unit.add_arguments(parser)
    options, extra = parser.parse_known_args(arguments, Namespace(root=root, unit=unit))
    if extra:
        is_split = is_graph and not extra[0].startswith("--")
        advice = '. Put the whole graph in double quotes: --graph "S -1-> G"' if is_split else ""
        parser.error(f"unrecognized arguments: {' '.join(extra)}{advice}")
    if unit is None and options.parts and options.check is None:
        parser.error("--parts goes with --check")
    return options


def _units_by_problem_type(root: Path) -> dict[str, Any]:
    from autograder.student.own_problem import Command

    parts = discover_parts(root).values()
    units: list[Any] = [importlib.import_module(part.command) for part in parts if part.command]
    units += [Command(part, part.own_problem) for part in parts if part.own_problem]
    return {problem_type: unit for unit in units for problem_type in unit.PROBLEM_TYPES}


def _add_problem_flags(parser: ArgumentParser, problem_types: Sequence[str]) -> None:
    group = parser.add_argument_group("which problem")
    group.add_argument(
        "--problem_type",
        choices=problem_types,
        help="default: what the other flags imply, else WordLadder. "
        "Give it with --help to see any flags of its own",
    )
    add = group.add_argument
    add("--ladder", nargs=2, metavar=("START", "GOAL"), help="one word ladder")
    add("--ladder_file", metavar="FILE", help="word ladders, one 'start goal' a line")
    add("--puzzle", nargs="+", metavar="DIGITS", help="one 8-puzzle, row by row; 0 is the blank")
    add("--puzzle_file", metavar="FILE", help="8-puzzles, nine digits a line")
    add("--puzzle_len", type=int, choices=(5, 10, 27), help="the puzzles this far from the goal")
    add("--maze_file", metavar="FILE", help="a maze file, or a provided one such as tiny")
    add("--graph", metavar="TEXT", help='a graph of your own, such as "S -1-> A -2-> G, h(A) = 1"')
    add("--graph_file", metavar="FILE", help="such a graph, from a file")
    add("--number", type=positive, metavar="N", help="only the Nth ladder or puzzle of the file")


def _add_search_flags(parser: ArgumentParser, algorithm: str | None) -> None:
    add = parser.add_argument_group("how to solve it").add_argument
    add(
        "--algorithm",
        choices=("best_first", "bfs"),
        default=algorithm,
        help="default: A*. --graph may take others",
    )
    add("--use_heuristic", action="store_true", default=True, help="the default")
    add("--no_heuristic", action="store_false", dest="use_heuristic", help="make h always 0")
    add("--code", type=Path, metavar="DIR", help="the folder that holds search.py and state.py")
    add("--json", action="store_true", help="print a line of JSON for each problem")
    add("--compare", action="store_true", help="BFS, and A* without and with h, side by side")
    add("--replay", type=Path, metavar="FILE.html", help="write a page that steps through the run")


def _add_window_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the window (needs pygame-ce)").add_argument
    add("--human", action="store_true", help="play a maze or an 8-puzzle with the arrow keys")
    add("--show_maze_vis", action="store_true", help="animate your search of a maze")
    add("--save_maze", type=Path, metavar="FILE.png", help="save a picture; needs no display")
    add("--altcolor", action="store_true", help="colours that suit colour-blind readers")
    add("--scale", type=positive, metavar="PIXELS", help="the size of a maze's cells")
    add("--fps", type=positive, default=30, metavar="N", help="frames a second (default: 30)")


def _add_check_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("checking your work").add_argument
    add("--check", nargs="?", const="", metavar="PART or TEST", help="run the public tests")
    add("--debug", action="store_true", help="run one test's problem here, so breakpoint() works")
    add("--parts", metavar="ID,...", help="check these parts (or 'all'), switched on or not")
    add(
        "--practice",
        nargs="?",
        const="",
        metavar="FILE.html",
        help="practise on a page of questions",
    )
