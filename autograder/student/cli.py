"""The students' command: from its flags to an exit status."""

import importlib.util
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from autograder.errors import KitError
from autograder.student.failures import explain
from autograder.student.options import parse_options
from autograder.student.workspace import Workspace

_CHECK_NEEDS = ("pytest", "pytest_timeout", "gradescope_utils", "msgspec")
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main(root: Path, arguments: Sequence[str]) -> int:
    """Run the command for the assignment in `root`, the folder of main.py."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Not every console is UTF-8.
    try:
        status = _dispatch(parse_options(root, arguments))
        sys.stdout.flush()
    except KitError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:  # Whatever read the output, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (Exception, KeyboardInterrupt) as error:
        print(explain(error), file=sys.stderr)
        return INTERRUPTED if isinstance(error, KeyboardInterrupt) else FAILED
    return status


def _dispatch(options: Namespace) -> int:
    workspace = Workspace.find(options.root, options.code)
    if options.check is not None or options.debug:
        return _check(workspace, options)
    workspace.make_importable()
    try:
        if options.unit is not None:
            return int(options.unit.run(options))
        from autograder.student.solving import solve

        return solve(workspace, options)
    except (
        workspace.provided("utils").ProblemFileError,
        workspace.provided("maze").MazeError,
    ) as error:
        raise KitError(str(error)) from None


def _check(workspace: Workspace, options: Namespace) -> int:
    if missing := [name for name in _CHECK_NEEDS if importlib.util.find_spec(name) is None]:
        raise KitError(
            f"--check needs {missing[0]}, which this Python lacks. "
            f"Run: {Path(sys.executable).stem} -m pip install -r requirements.txt"
        )
    from autograder.student.check import check

    selector = options.check or None
    return check(workspace.root, workspace.code, selector, debug=options.debug, parts=options.parts)
