"""The rows that time whole commands."""

import re
import shutil
import statistics
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from autograder.assignment import load_assignment
from benchmarks.measuring import ROOT, SEARCHLAB, Figure, Timers, medians, run, seconds_to_run
from tests.support import classroom

_NEARLY_FLAT = 1.5
_FEW_ROUNDS = 3  # For a command that takes several seconds.
_ENDLESS_BACKTRACK = """

def backtrack(visited_states, goal_state):
    while visited_states[goal_state][0] is not None:
        pass
    return [goal_state]
"""
# `searchlab`, and then the peak memory of its own process, without its workers'.
_WITH_PEAK_MEMORY = """import sys
from autograder.staff.cli import main
status = main()
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
sys.exit(status)"""


def one_grading(options: Namespace) -> Iterator[Figure]:
    commands = {
        "searchlab grade template": [SEARCHLAB, "grade", "template"],
        "searchlab grade solution": [SEARCHLAB, "grade", "solution"],
    }
    for part in load_assignment(ROOT).parts:
        check = [sys.executable, "main.py", "--code", "solution", "--check", part.id]
        commands[f"main.py --check {part.id}"] = check
    timers = {name: partial(seconds_to_run, *command) for name, command in commands.items()}
    seconds = _beside_trivial_pytest(timers, options.rounds)
    for name in commands:
        yield _over(f"{name}, over a trivial pytest run", seconds[name], seconds["pytest"])


def golden(options: Namespace) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        run(SEARCHLAB, "init", course := Path(folder, "course"))
        timer = partial(seconds_to_run, SEARCHLAB, "golden", cwd=course)
        seconds = _beside_trivial_pytest({"golden": timer}, min(options.rounds, _FEW_ROUNDS))
    measure = "searchlab golden in a new course, over a trivial pytest run"
    yield _over(measure, seconds["golden"], seconds["pytest"], 25)


def endless(options: Namespace) -> Iterator[Figure]:
    """The reference, with a `backtrack` that never moves on to the parent."""
    with tempfile.TemporaryDirectory() as folder:
        stuck = shutil.copytree(ROOT / "solution", Path(folder, "stuck"))
        with (stuck / "search.py").open("a") as file:
            file.write(_ENDLESS_BACKTRACK)
        check = sys.executable, "main.py", "--code", stuck, "--check"
        timers = {
            "searchlab grade": partial(seconds_to_run, SEARCHLAB, "grade", stuck),
            "main.py --check": partial(seconds_to_run, *check, status=1),
        }
        for name, seconds in medians(timers, min(options.rounds, _FEW_ROUNDS)).items():
            yield Figure(f"{name}, with an endless loop in backtrack", seconds, 10, unit="s")


def audit(options: Namespace) -> Iterator[Figure]:
    grade = partial(seconds_to_run, SEARCHLAB, "grade", "solution")
    gradings = [grade() for _ in range(options.rounds)]
    started = time.perf_counter()
    tally = run(SEARCHLAB, "audit").splitlines()[-1].partition(";")[0]
    each = (time.perf_counter() - started) / sum(map(int, re.findall(r"\d+", tally)))
    gradings += [grade() for _ in range(options.rounds)]
    measure = "searchlab audit, for each entry, over searchlab grade solution"
    yield _over(measure, each, statistics.median(gradings))


def quick_tests(options: Namespace) -> Iterator[Figure]:
    run("make", ".venv/.dev")
    quick, whole = (seconds_to_run("make", goal, plugins=True) for goal in ("test-quick", "test"))
    yield _over("make test-quick, over make test", quick, whole, 0.2)


def batch(options: Namespace) -> Iterator[Figure]:
    size = options.class_size
    with tempfile.TemporaryDirectory() as folder:
        submissions = _write_class(Path(folder), size, options)
        uploads = sorted(submissions.iterdir())
        grade = partial(seconds_to_run, SEARCHLAB, "grade")
        grade(uploads[0])  # Compiles the bytecode.
        # Half before and half after, in case the machine's speed drifts.
        in_turn = sum(map(grade, uploads[: size // 2]))
        together, _ = _grade_class(submissions)
        in_turn += sum(map(grade, uploads[size // 2 :]))
    measure = f"{size} runs of searchlab grade, over one batch"
    detail = f"{in_turn:.1f} s over {together:.1f} s"
    yield Figure(measure, in_turn / together, None, detail)


def growth(options: Namespace) -> Iterator[Figure]:
    sizes = options.growth_from, 10 * options.growth_from
    with tempfile.TemporaryDirectory() as folder:
        classes = [_write_class(Path(folder), size, options) for size in sizes]
        (seconds, memory), (more_seconds, more_memory) = map(_grade_class, classes)
    measure = f"A batch of {sizes[1]}, over one of {sizes[0]}"
    detail = f"{more_seconds:.1f} s over {seconds:.1f} s"
    yield Figure(f"{measure}: time", more_seconds / seconds, 11, detail)
    detail = f"{more_memory:.1f} MB over {memory:.1f} MB"
    yield Figure(f"{measure}: the parent's memory", more_memory / memory, _NEARLY_FLAT, detail)


def _beside_trivial_pytest(timers: Timers, rounds: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_trivial.py").write_text("def test_trivial():\n    assert True\n")
        trivial = partial(seconds_to_run, sys.executable, "-m", "pytest", "-q", cwd=Path(folder))
        return medians({"pytest": trivial, **timers}, rounds)


def _over(measure: str, seconds: float, baseline: float, bar: float | None = None) -> Figure:
    return Figure(measure, seconds / baseline, bar, f"{seconds:.3f} s over {baseline:.3f} s")


def _write_class(folder: Path, size: int, options: Namespace) -> Path:
    kinds = ("right",) if options.all_correct else tuple(classroom.EDITS)
    return classroom.write_folders(classroom.make_class(size, kinds=kinds), folder / str(size))


def _grade_class(submissions: Path) -> tuple[float, float]:
    """The seconds that it takes on two cores, and the parent's peak memory in MB."""
    arguments = ["batch", submissions, "--out", submissions.with_suffix(".out"), "--jobs", 2]
    started = time.perf_counter()
    printed = run(sys.executable, "-c", _WITH_PEAK_MEMORY, *arguments)
    return time.perf_counter() - started, int(printed.split()[-1]) / 1024
