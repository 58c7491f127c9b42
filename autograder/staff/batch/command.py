"""The arguments of `searchlab batch`. Every command loads this, so it imports little."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.assignment import Assignment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "path",
        type=Path,
        metavar="PATH",
        help="a folder of submissions, a Gradescope export or a Canvas download, zipped or not",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="where results go; reruns reuse it")
    add("--against", type=Path, metavar="DIR", help="compare with the --out of an earlier run")
    add("--keep-higher", action="store_true", help="lower nobody's earlier grade")
    add("--gradebook", type=Path, metavar="CSV", help="Canvas's export; writes a file to import")
    add("--column", metavar="TITLE", help="the assignment's title in Canvas (default: its own)")
    add("--show-hidden", action="store_true", help="put the hidden tests in the feedback files")
    add("--jobs", type=_count, metavar="N", help="how many to grade at once (default: one a core)")


def run(assignment: Assignment, options: argparse.Namespace) -> int:
    """Exit status 0 if every submission was graded, whatever the scores; else 1."""
    from autograder.staff.batch.workflow import grade_class

    return grade_class(assignment, options)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)
