"""The rows that put this tree side by side with the last release, in one run on one machine."""

import resource
import shutil
import statistics
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import ROOT, Figure, run

RELEASE = "235cf68"
_FEW_ROUNDS = 3  # For a command that takes many seconds.
_SMALL_KB, _LARGE_KB = 88, 810
_FILLER = "\n\ndef helper_{0}(a, b):\n    total = a + b * {0}\n    return total\n"
# What is added to the reference's contest.py.
_ENDLESS_TOUR = """
one_tour = short_tour
def short_tour(maze):
    while True:
        one_tour(maze)
"""
_BOTH_ENDLESS = """
def make_heuristic(maze):
    while True:
        pass
def short_tour(maze):
    while True:
        pass
"""


class Cost(NamedTuple):
    """In seconds. The CPU time includes that of every process that the command starts."""

    wall: float
    cpu: float


def solution(options: Namespace) -> Iterator[Figure]:
    # The two take turns, so that a slow spell hits both alike.
    laps = [
        [_searchlab(tree, "grade", "solution", ends="100/100") for tree in _trees()]
        for _ in range(options.rounds)
    ]
    now, then = _medians(laps)
    yield _over("searchlab grade solution: wall time", now.wall, then.wall, 0.75)
    yield _over("searchlab grade solution: CPU time", now.cpu, then.cpu, 0.9)


def init(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        laps = [
            [_searchlab(tree, "init", Path(folder, f"{tree.name}-{lap}")) for tree in _trees()]
            for lap in range(min(options.rounds, _FEW_ROUNDS))
        ]
    now, then = _medians(laps)
    yield _over("searchlab init", now.wall, then.wall, 1 / 3)


def large(_options: Namespace) -> Iterator[Figure]:
    """The reference, with small functions added to search.py until it has the size."""

    def seconds(tree: Path, kilobytes: int) -> float:
        size, filler = (tree / "solution/search.py").stat().st_size, []
        while size < kilobytes * 1000:
            filler.append(_FILLER.format(len(filler)))
            size += len(filler[-1])
        return _grade_with(tree, "search.py", "".join(filler), ends="100/100")

    (small, big), (old_small, old_big) = (
        (seconds(tree, _SMALL_KB), seconds(tree, _LARGE_KB)) for tree in _trees()
    )
    detail = (
        f"{big:.1f} s over {small:.1f} s. "
        f"At {RELEASE}: {old_big / old_small:.1f}, from {old_big:.1f} s over {old_small:.1f} s"
    )
    yield Figure(f"A source of {_LARGE_KB} KB, over one of {_SMALL_KB} KB", big / small, 10, detail)


def contest(_options: Namespace) -> Iterator[Figure]:
    entries = {
        "whose tour never ends": _ENDLESS_TOUR,
        "whose two functions never end": _BOTH_ENDLESS,
    }
    for name, code in entries.items():
        now, then = (_grade_with(tree, "contest.py", code, "--parts=contest") for tree in _trees())
        yield Figure(f"A contest entry {name}", now, 30, f"At {RELEASE}: {then:.1f} s", unit="s")


@cache
def _trees() -> tuple[Path, Path]:
    """This tree and the release's, each with its bytecode compiled. They share the libraries."""
    release = ROOT / "build" / f"release-{RELEASE}"
    if not release.exists():
        release.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=release.parent) as folder:
            run("git", "archive", f"--output={folder}/release.zip", RELEASE)
            shutil.unpack_archive(f"{folder}/release.zip", f"{folder}/tree")
            Path(folder, "tree").rename(release)
    for tree in ROOT, release:
        run(sys.executable, "-m", "compileall", "-q", "autograder", cwd=tree)
    return ROOT, release


def _searchlab(tree: Path, *arguments: object, ends: str = "") -> Cost:
    """With -m, Python takes the kit from the working directory, and not the installed one."""
    started, cpu_before = time.perf_counter(), _cpu_of_children()
    printed = run(sys.executable, "-m", "autograder.staff", *arguments, cwd=tree)
    cost = Cost(time.perf_counter() - started, _cpu_of_children() - cpu_before)
    if not printed.rstrip().endswith(ends):  # A grading that went wrong may well be quick.
        sys.exit(f"{tree}: this should end with {ends}:\n{printed[-2000:]}")
    return cost


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _grade_with(tree: Path, file: str, code: str, *flags: str, ends: str = "") -> float:
    """The wall time to grade the tree's own reference, with `code` at the end of one file."""
    with tempfile.TemporaryDirectory() as folder:
        work = shutil.copytree(tree / "solution", Path(folder, "work"))
        with (work / file).open("a", encoding="utf-8") as source:
            source.write(code)
        return _searchlab(tree, "grade", work, *flags, ends=ends).wall


def _medians(laps: list[list[Cost]]) -> list[Cost]:
    """For each tree, over the laps."""
    return [
        Cost(statistics.median(c.wall for c in costs), statistics.median(c.cpu for c in costs))
        for costs in zip(*laps, strict=True)
    ]


def _over(measure: str, now: float, then: float, bar: float) -> Figure:
    return Figure(f"{measure}, over {RELEASE}'s", now / then, bar, f"{now:.2f} s over {then:.2f} s")
