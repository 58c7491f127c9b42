"""Recording the small runs that the handout asks for, as in `{{ run("alpha_beta", tree=...) }}`.

The reference runs in the sandbox, under the course's rules. Only the picture is kept, never the
lines or the variables.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.assignment import Assignment, packaged_root
from autograder.errors import KitError
from autograder.grading import Grading, find_upload
from autograder.judging.student import Student
from autograder.part import Part
from autograder.problems import Graph
from autograder.sandbox.job import Job
from autograder.staff.handout_page.steps import steps_in_words
from autograder.student.replay.graded import RECORDER, record, replay_of_search
from autograder.student.replay.page import Ending, Example, run_data

_SEARCHES = "breadth_first_search", "best_first_search"
_MOST_STEPS = 60  # Nobody steps through more, and each is a row of the printed table.
_ROUTE = re.compile(r"\S+( -\d+(\.\d+)?-> \S+)+")


@dataclass(frozen=True)
class Run:
    function: str
    text: str  # The problem and the steps, as Markdown.
    data: str  # For the player, as JSON.


class Runs(ExitStack):
    """Records runs, and keeps the sandbox open from one to the next."""

    def __init__(self, assignment: Assignment) -> None:
        super().__init__()
        self._assignment = assignment
        self._references: dict[Path, Student] = {}

    def record(self, part: Part | None, function: str, rings: bool = False, **problem: Any) -> Run:
        """Raises ValueError or TypeError if the section has asked for what cannot be shown."""
        example = _example(part, function, problem)
        # The kit's text explains the kit's runs. A course's reference may be in another style.
        is_own = part and not part.is_built_in and function not in _SEARCHES
        reference = self._reference(self._assignment.root if is_own else packaged_root())
        job = Job(example.replay.probe, (example.module,), function, stop_after=10 * _MOST_STEPS)
        picture, reply = record(reference, job, example.replay)
        data = picture.data
        if len(data["steps"]) > _MOST_STEPS:
            raise ValueError(f"it takes more than {_MOST_STEPS} steps. Use a smaller problem")
        if fault := reply.fault:
            raise ValueError(f"the reference failed: {fault.name or fault.kind} {fault.message}")
        if picture.wrong:
            raise ValueError(f"step {picture.wrong.number} is wrong. {picture.wrong.why}")

        rules = self._assignment.rules
        data["hasFrontier"] = example.has_frontier
        if data.get("order") == "f":
            data["tieBreak"] = rules.tie_break
        if data.get("problem", {}).get("kind") == "graph":
            data["problem"] |= {"kind": "example", "rings": rings}
        text = f"```\n{example.problem}\n```\n\n{steps_in_words(data, rules)}"
        return Run(function, text, run_data(picture, Ending(function, "", "solved", ""), (), {}))

    def _reference(self, root: Path) -> Student:
        if root not in self._references:
            parts = self._assignment.parts
            probes = [part.module("replay").__name__ for part in parts if part.has_module("replay")]
            grading = Grading(
                self._assignment, find_upload(self._assignment, root / "solution"), []
            )
            self._references[root] = self.enter_context(grading.open(RECORDER, *probes))
        return self._references[root]


def _example(part: Part | None, function: str, problem: dict[str, Any]) -> Example:
    if function in _SEARCHES:
        return _search(function, **problem)
    module: Any = part.module("replay") if part and part.has_module("replay") else None
    if not hasattr(module, "example_of"):
        raise ValueError(f"this page can run only {' and '.join(_SEARCHES)}")
    example = module.example_of(function, **problem)
    if not isinstance(example, Example):
        raise KitError(f"{module.__file__}: example_of must return an Example.")
    return example


def _search(
    function: str,
    graph: str,
    h: Mapping[str, float] | None = None,
    start: str = "S",
    goals: Sequence[str] = ("G",),
) -> Example:
    routes = [" ".join(route.split()) for route in graph.split(",")]
    for route in routes:
        if not _ROUTE.fullmatch(route):
            raise ValueError(f"{route!r} is not a route, such as S -1-> A -2-> G")
    problem = Graph(routes, start, goals, h or {})
    states = {name for route in routes for name in route.split()[::2]}
    for name in start, *problem.h:
        if name not in states:
            raise ValueError(f"the graph has no state {name}")
    arguments = {"function": function, "problem": problem.to_json(), "use_heuristic": True}
    return Example("search", replay_of_search(arguments | {"after": None}), problem.draw())
