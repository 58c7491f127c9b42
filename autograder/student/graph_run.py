"""What main.py says of a run on a typed graph, whichever search made it."""

import math
import textwrap
from collections.abc import Sequence
from typing import Literal

from autograder.judging.failure import show_number
from autograder.judging.search.trace import TraceJudge
from autograder.problems.base import LONGEST_LISTED, and_more, with_arrows
from autograder.problems.typed_graph import TypedGraph
from autograder.student import runner
from autograder.student.replay.expansions import Expansions
from autograder.student.replay.live import ReplayedTask
from autograder.student.runner import Result, count_of

Measure = Literal["cost", "steps"]  # What a search should make as small as it can.
_WIDTH = 76


def report_order(task: ReplayedTask, result: Result) -> None:
    """Say in which order the task expanded the nodes. It must be one that `keeps_notes`."""
    order = result.facts["order"] = Expansions(task.notes).expanded
    listed = ", ".join(order[:LONGEST_LISTED]) or "nothing"
    result.drawing = textwrap.fill(f"Expanded: {listed}", _WIDTH) + and_more(order)


def report_path(
    task: ReplayedTask,
    result: Result,
    graph: TypedGraph,
    function: str,
    path: Sequence[str],
    measure: Measure | None,
    uses_h: bool = False,
) -> None:
    """Fill in the result for a returned path. Raises as `runner.check_path` does."""
    report_order(task, result)
    result.facts["path"] = list(path)
    if path:
        result.drawing += f"\nPath: {with_arrows(path)}"
    if wrong := task.picture().wrong:
        result.drawing += f"\nThe first wrong step is step {wrong.number}. {wrong.why}"
    runner.check_path(function, path, graph, _why_unsolvable)
    moves, cost = len(path) - 1, graph.path_cost(path)
    result.facts |= {"moves": moves, "cost": cost}
    result.found = f"{count_of(moves, 'move')}, cost {show_number(cost)}"
    if measure and (better := _better_path(graph, path, measure, uses_h)):
        result.drawing += f"\n{better}"


def _better_path(graph: TypedGraph, path: Sequence[str], measure: Measure, uses_h: bool) -> str:
    """Words on a path that beats this one, and on an h that hid it. Empty if there is none."""

    def size(nodes: Sequence[str]) -> float:
        return graph.path_cost(nodes) if measure == "cost" else len(nodes) - 1

    def exceeds(one: float, other: float) -> bool:
        return one > other and not math.isclose(one, other)

    best = _best_path(graph, measure)
    if not exceeds(size(path), size(best)):
        return ""
    better = f"costs only {show_number(size(best))}"
    if measure == "steps":
        better = f"has only {count_of(len(best) - 1, 'move')}"
    text = f"Another path {better}: {with_arrows(best)}"
    for at, node in enumerate(best if uses_h else ()):
        if exceeds(h := graph.estimate(node), left := size(best[at:])):
            high = f"h({node}) = {show_number(h)}, but a goal is only {show_number(left)} away"
            return f"{text}\nYour h is not admissible: {high}."
    return text


def _best_path(graph: TypedGraph, measure: Measure) -> list[str]:
    judge = TraceJudge(graph.without_heuristic(), by_steps=measure == "steps")
    return judge.right_ending(most_steps=len(graph.edges)) or []


def _why_unsolvable(graph: TypedGraph) -> str | None:
    if _best_path(graph, "steps"):
        return None
    return f"no path leads from {graph.start} to {' or '.join(graph.goals)}"
