"""What `searchlab batch` says in the terminal."""

import contextlib
import itertools
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.staff.batch.gradebook import Gradebook
from autograder.staff.batch.rows import History, Row
from autograder.staff.batch.sheets import CHANGES, UNMATCHED
from autograder.staff.batch.tally import Tally

_MOST_NAMED = 10
_LINES_IN_A_LOG = 10


@contextlib.contextmanager
def progress(total: int) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each student. A terminal gets a bar; a log, a few lines."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as bar:
            task = bar.add_task("Grading", total=total)
            yield lambda: bar.advance(task)
        return

    counter = itertools.count(1)

    def advance() -> None:
        done = next(counter)
        if done * _LINES_IN_A_LOG // total > (done - 1) * _LINES_IN_A_LOG // total:
            print(f"Grading: {done} of {total}", file=sys.stderr, flush=True)

    yield advance


def cautions(
    rows: list[Row], tally: Tally, history: History, gradebook: Gradebook | None
) -> list[str]:
    """Signs that the run did not do what staff meant."""
    found = []
    if gradebook and not gradebook.has_column:
        found.append(
            f'The gradebook has no assignment "{gradebook.column}", so Canvas will offer to make '
            "one. To fill an existing assignment, name it with --column."
        )
    if history.against is not None:
        strangers = [row for row in rows if row.outcome.marks and row.before is None]
        if strangers:
            found.append(f"The --against run has no grade for {_named(strangers)}.")
    elif history.keep_higher and not any(row.before for row in rows):
        found.append("--keep-higher found no earlier grades. Name an earlier run with --against.")
    points = tally.sample.points if tally.sample else float("inf")
    if above := [row for row in rows if row.grade and row.grade.total > points]:
        found.append(f"A kept grade is above this run's {points:g} points for {_named(above)}.")
    return found


def print_summary(rows: list[Row], graded: int, warnings: list[str], outputs: list[Path]) -> None:
    statuses = Counter(row.outcome.status for row in rows)
    print(
        "; ".join(f"{name}: {count}" for name, count in statuses.most_common()).capitalize() + "."
    )
    print(f"Distinct submissions run through the grader this time: {graded}.")
    if any(row.before for row in rows):
        up, down = sum(row.change > 0 for row in rows), sum(row.change < 0 for row in rows)
        print(f"Against the earlier grades: {up} higher, {down} lower. See {CHANGES}.")
    if kept := sum(row.is_kept for row in rows):
        print(f"Earlier grades kept: {kept}.")
    if unmatched := [row for row in rows if row.seat.unmatched]:
        print(f"Not matched in the gradebook: {_named(unmatched)}. See {UNMATCHED}.")
    if failed := [row for row in rows if row.outcome.status == "not graded"]:
        print(f"Not graded: {_named(failed)}. First cause: {failed[0].outcome.note}")
    for warning in warnings:
        print(f"Warning: {warning}")
    written = [path.name for path in outputs if path.exists()]
    print(f"In {outputs[0].parent}: {', '.join(written)}.")


def _named(rows: list[Row]) -> str:
    names = "; ".join(row.seat.student.name for row in rows[:_MOST_NAMED])
    return names if len(rows) <= _MOST_NAMED else f"{names} and {len(rows) - _MOST_NAMED} more"
