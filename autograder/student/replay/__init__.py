"""A record of a search's expansions, and the page that steps through it: one HTML file."""

import html
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from string import Template
from typing import Any, Literal

from autograder.files import write_atomically
from autograder.judging.search.trace import Snapshot, TraceJudge, WrongStep
from autograder.problems import Problem
from autograder.student.runner import Result

MOST_STEPS = 100_000
_SCRIPTS = "history.js", "stages.js", "graph.js", "player.js"

Order = Literal["f", "g", "h", "depth", ""]  # What the search should take the lowest of.
_Row = list[Any]  # Three items for each state: its number, g and h.


class Trace:
    """The calls of one search. With no `judge`, no step is called right or wrong."""

    def __init__(self, order: Order, judge: TraceJudge | None) -> None:
        self.order, self.judge = order, judge
        self._numbers: dict[str, int] = {}
        self.start: _Row = []
        self.steps: list[_Row] = []  # The state expanded, then its neighbours.
        self.returned: Sequence[str] | None = None  # Only [] or a legal path.
        self.is_cut = False  # Did the search go on after the last step that is recorded?
        self.ends_midway = False  # Did the last step raise an exception?

    @property
    def identities(self) -> list[str]:
        """The states seen, by number."""
        return list(self._numbers)

    @property
    def expanded(self) -> list[str]:
        """The identity of the state expanded at each step."""
        identities = self.identities
        return [identities[step[0]] for step in self.steps]

    @cached_property
    def wrong_step(self) -> WrongStep | None:
        """For a search that has ended."""
        if self.judge is None:
            return None
        names, steps = self.identities, []
        for row in self.steps[: len(self.steps) - self.ends_midway]:
            state, *neighbors = zip(
                map(names.__getitem__, row[::3]), row[1::3], row[2::3], strict=True
            )
            steps.append((state, neighbors))
        return self.judge.judge(steps, None if self.is_cut else self.returned)

    @property
    def facts(self) -> dict[str, int | None]:
        """What a replay adds to the line of JSON."""
        return {"first_wrong_step": self.wrong_step.number if self.wrong_step else None}

    def note_start(self, state: Snapshot) -> None:
        self.start = self._row([state])

    def note(self, state: Snapshot, neighbors: Sequence[Snapshot]) -> None:
        self.is_cut = len(self.steps) == MOST_STEPS
        if not self.is_cut:
            self.steps.append(self._row([state, *neighbors]))

    def note_unfinished(self, state: Snapshot) -> None:
        self.note(state, [])
        self.ends_midway = not self.is_cut

    def _row(self, states: Sequence[Snapshot]) -> _Row:
        numbers = self._numbers
        return [
            item
            for identity, g, h, *_ in states
            for item in (numbers.setdefault(identity, len(numbers)), g, h)
        ]


@dataclass(frozen=True)
class Ending:
    """What the page says of the run as a whole."""

    title: str
    subtitle: str
    status: str  # As a `Result`'s.
    message: str
    path: Sequence[str]

    @classmethod
    def of(cls, result: Result, path: Sequence[str]) -> "Ending":
        subtitle = f"{result.task.title}: {result.summary}"
        return cls(result.task.name, subtitle, result.status, result.message, path)


def trace_for(problem: Problem, is_bfs: bool, use_heuristic: bool) -> Trace:
    return Trace("depth" if is_bfs else "f", TraceJudge(problem, is_bfs, use_heuristic))


def write_page(file: Path, stage: dict[str, Any], trace: Trace, ending: Ending) -> None:
    wrong = trace.wrong_step
    data = {
        **asdict(ending),
        "problem": stage,
        "order": trace.order,
        "identities": trace.identities,
        "start": trace.start,
        "steps": trace.steps,
        "isCut": trace.is_cut,
        "endsMidway": trace.ends_midway,
        "isJudged": trace.judge is not None,
        "wrong": wrong and asdict(wrong),
    }
    page = Template(_read("page.html")).substitute(
        title=html.escape(ending.title),
        subtitle=html.escape(ending.subtitle),
        style=_read("style.css"),
        script="\n".join(map(_read, _SCRIPTS)),
        # With no "<" left in it, nothing in the data can close the <script> that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    write_atomically(file, page.encode("utf-8", errors="replace"))
    found = f" Step {wrong.number:,} is the first wrong step." if wrong else ""
    sys.stdout.flush()
    print(f"Wrote {file}. Open it in a browser.{found}", file=sys.stderr)


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
