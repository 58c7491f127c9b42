"""One call of a student's function on one case, and the limit on its work."""

import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake, show_list
from autograder.judging.student import Student, events_of
from autograder.parts.explore.graphs import (
    Cave,
    Corridor,
    Graph,
    Ladder,
    Node,
    Tiles,
    as_node,
    graph_from,
)
from autograder.parts.explore.mistakes import MISTAKES
from autograder.sandbox.job import Job, Reply

PROBES = "autograder.parts.explore.probes"
PlainNode = str | int | tuple[int, ...]
_STOP_MARGIN = 50


class Answer(msgspec.Struct):
    value: Any = None
    instead: str = ""


@dataclass
class Run:
    student: Student
    function: str
    case: Case
    calls: int = 1  # With more, it is the last call's answer that is judged.

    @cached_property
    def graph(self) -> Graph:
        return graph_from(self.case.problem, self.student.assignment.provided("utils"))

    @property
    def limit(self) -> int:
        """The most expansions that pass. No order is laid down here, so no count can be exact."""
        grading = self.student.assignment.settings.grading
        return grading.ceiling(self.case.expect["may"])

    @cached_property
    def job(self) -> Job:
        most = self.student.assignment.settings.limits.stop_factor * self.limit * self.calls
        arguments = {"function": self.function, "problem": self.case.problem, "calls": self.calls}
        return Job(
            f"{PROBES}:run", ("explore",), self.function, arguments, int(most) + _STOP_MARGIN
        )

    @cached_property
    def reply(self) -> Reply:
        return self.student.ask(self.job)

    @cached_property
    def expanded(self) -> list[Node]:
        """The first nodes that were expanded, in order."""
        shape: Any = PlainNode
        return [as_node(node) for node in events_of(self.reply, shape)]

    def drawn(self, marked: list[Node] | None = None) -> str:
        picture = self.graph.draw(marked or ())
        if isinstance(self.graph, Cave):
            picture += f"\n{self.graph.key}"
        return f"Case: {self.case.name}\n" + textwrap.indent(picture, "    ")

    def value(self, shape: Any, wanted: str) -> Any:
        """What the function returned, if it has this shape. `wanted` is that shape in words."""
        fault = self.reply.fault
        if fault and fault.kind == "stopped" and not fault.importing:
            raise self.too_much_work(f"was stopped after {self.job.stop_after:,} expansions")
        try:
            answer = self.student.read(self.job, self.reply, Answer, self.drawn())
        except Failure as failure:
            if fault and fault.name == "RecursionError" and isinstance(self.graph, Corridor):
                failure.mistake = failure.mistake and MISTAKES["recursion_too_deep"]
            raise
        try:
            return msgspec.convert(answer.value, shape)
        except msgspec.ValidationError:
            no_path = answer.instead == "None" and self.case.expect.get("path") == []
            raise self.failure(
                f"returned {answer.instead or 'something else'}; it should return {wanted}.",
                cause=self.suspect("none") if no_path else None,
            ) from None

    def suspect(self, symptom: str) -> str | None:
        """The mistake that this symptom points to on this case, if any."""
        suspects: dict[str, str] = self.case.expect.get("suspects", {})
        return suspects.get(symptom)

    def failure(self, did: str, *evidence: str, cause: str | None = None) -> Failure:
        mistake: Mistake | None = MISTAKES[cause] if cause else None
        # One mistake made in two functions has to be put right twice, so it is told twice.
        signature = cause and f"{self.function} {cause}"
        reason = f"{self.function} {did}"
        return Failure(reason, self.drawn(), *evidence, mistake=mistake, signature=signature)

    def expect_fair_effort(self) -> None:
        if self.reply.steps > self.limit * self.calls:
            raise self.too_much_work(f"made {self.reply.steps:,} expansions")
        if self.calls == 1:
            counts = f"expanded {self.reply.steps:,} {self._yardstick}"
            self.student.remarks.append(f"{self.case.name}: {counts}")

    def too_much_work(self, did: str) -> Failure:
        order = self.expanded
        again = next((node for turn, node in enumerate(order) if node in order[:turn]), None)
        step, cause = "", self.suspect("effort")
        if again is not None and self.function != "ida_star":  # That one is meant to repeat.
            step, cause = f"It expanded {again} more than once.", "expands_again"
        elif isinstance(self.graph, Ladder) and self.graph.goals[0] not in order:
            step, cause = f"It never expanded {self.graph.goals[0]}.", "one_direction_only"
        first = "" if isinstance(self.graph, Tiles) else f"It began with: {show_list(order[:12])}"
        return self.failure(f"{did} {self._yardstick}.", first, step, cause=cause)

    @property
    def _yardstick(self) -> str:
        return f"(reference {self.case.expect['expanded']:,}, limit {self.limit:,})"
