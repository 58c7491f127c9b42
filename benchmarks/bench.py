"""`make bench`: speed and memory as ratios, most beside a bar. It needs a quiet Linux machine."""

import argparse
import os
import platform
import sys

from autograder.sandbox.meter import load_function

# Each is imported only if it is chosen, so that the others run without its libraries.
ROWS = {
    "solution": "benchmarks.release:solution",
    "init": "benchmarks.release:init",
    "large": "benchmarks.release:large",
    "contest": "benchmarks.release:contest",
    "grade": "benchmarks.commands:one_grading",
    "golden": "benchmarks.commands:golden",
    "endless": "benchmarks.commands:endless",
    "lines": "benchmarks.lines:lines",
    "counting": "benchmarks.searches:counting",
    "helpers": "benchmarks.searches:helpers",
    "rivals": "benchmarks.rivals:rivals",
    "audit": "benchmarks.commands:audit",
    "tests": "benchmarks.commands:quick_tests",
    "batch": "benchmarks.commands:batch",
    "growth": "benchmarks.commands:growth",
}


def main() -> int:
    """Exit status 1 if a bar is missed."""
    options = _options()
    rows = [load_function(ROWS[name]) for name in options.rows or ROWS]
    cores, load = len(os.sched_getaffinity(0)), os.getloadavg()[0]
    print(f"Python {platform.python_version()}, {cores} cores, load {load:.1f}")
    all_met = True
    for row in rows:
        for figure in row(options):
            line = f"{figure.measure:62} {figure.value:5.2f} {figure.unit}"
            if figure.bar is not None:
                line += f"  at most {figure.bar:<4.2g}  {'met' if figure.is_met else 'MISSED'}"
            print(line)
            print(f"    {figure.detail}\n" if figure.detail else "", end="", flush=True)
            all_met &= figure.is_met
    return 0 if all_met else 1


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bench", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    add("--rounds", type=int, default=9, metavar="N", help="runs behind each median (default: 9)")
    add("--class-size", type=int, default=200, metavar="N", help="for batch (default: 200)")
    add("--growth-from", type=int, default=200, metavar="N", help="to 10 N (default: 200)")
    add("--all-correct", action="store_true", help="a class in which nobody makes a mistake")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"{unknown[0]!r} is no row. There are: {', '.join(ROWS)}.")
    if min(options.rounds, options.class_size, options.growth_from) < 1:
        parser.error("N must be 1 or more.")
    return options


if __name__ == "__main__":
    sys.exit(main())
