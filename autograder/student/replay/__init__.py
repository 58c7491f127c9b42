"""A record of a search's expansions, and the page that steps through it: one HTML file."""

import html
import json
import sys
from collections.abc import Callable
from pathlib import Path
from string import Template
from traceback import walk_tb
from typing import Any

from autograder.files import write_atomically
from autograder.student.recorded import MaySet
from autograder.student.runner import Result

MOST_STEPS = 100_000
_SCRIPTS = "history.js", "stages.js", "player.js"

Snapshot = tuple[str, float | str, float | str]  # A state's identity, g and h.
_Row = list[float | str]  # Three items for each state: its number, g and h.


class Trace:
    """`problem` is for the page's stage to draw; `snapshot` reads a state of any kind."""

    def __init__(self, problem: dict[str, Any], snapshot: Callable[[Any], Snapshot]) -> None:
        self.problem, self._snapshot = problem, snapshot
        self._numbers: dict[str, int] = {}
        self.start: _Row = []
        self.steps: list[_Row] = []  # The state expanded, then its neighbours.
        self.ends_midway = False  # Did the last step's get_neighbors never return?

    @property
    def identities(self) -> list[str]:
        """The states seen, by number."""
        return list(self._numbers)

    @property
    def expanded(self) -> list[str]:
        """The identity of the state expanded at each step."""
        identities = self.identities
        return [identities[int(step[0])] for step in self.steps]

    def note_start(self, state: Any) -> None:
        self.start = self._row(state)

    def note(self, state: Any, neighbors: list[Any]) -> None:
        if len(self.steps) < MOST_STEPS:
            self.steps.append([item for seen in (state, *neighbors) for item in self._row(seen)])

    def note_unfinished(self, error: BaseException) -> None:
        """Record the expansion, if any, that `error` cut short."""
        for frame, _ in walk_tb(error.__traceback__):
            if frame.f_code.co_name == "get_neighbors" and "self" in frame.f_locals:
                self.ends_midway = len(self.steps) < MOST_STEPS
                self.note(frame.f_locals["self"], [])
                return

    def _row(self, state: Any) -> _Row:
        identity, g, h = self._snapshot(state)
        return [self._numbers.setdefault(identity, len(self._numbers)), g, h]


def write_page(file: Path, result: Result, trace: Trace, may_set: MaySet | None = None) -> None:
    strays = may_set and [
        step for step, seen in enumerate(trace.expanded, 1) if seen not in may_set
    ]
    data = {
        "format": 1,
        "problem": trace.problem,
        "algorithm": result.task.algorithm,
        "status": result.status,
        "message": result.message,
        "path": result.facts["path"],
        "expanded": result.steps,
        "identities": trace.identities,
        "start": trace.start,
        "steps": trace.steps,
        "endsMidway": trace.ends_midway,
        "fewestMoves": may_set and may_set.fewest_moves,
        "straySteps": strays,
    }
    page = Template(_read("page.html")).substitute(
        title=html.escape(result.task.name),
        subtitle=html.escape(f"{result.task.title}: {result.summary}"),
        style=_read("style.css"),
        script="\n".join(map(_read, _SCRIPTS)),
        # With no "<" left in it, nothing in the data can close the <script> that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    write_atomically(file, page.encode("utf-8", errors="replace"))
    print(f"Wrote {file}; open it in a browser.", file=sys.stderr)


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
