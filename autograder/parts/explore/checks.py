"""Judging what each function of explore.py returned, and how much work it did."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal

import msgspec

from autograder.golden import Case, Expected
from autograder.judging.failure import Failure, Mistake, show_list, show_number
from autograder.judging.paths import NO_GOAL, NO_START, REVERSED, PathChecker, Repair
from autograder.judging.runs import Effort, Exact, Finding, GradedRun, expect_fresh_start
from autograder.judging.student import Student, events_of
from autograder.parts.explore.mistakes import MISTAKES
from autograder.parts.explore.problems import (
    Cave,
    Corridor,
    Drawn,
    Graph,
    Ladder,
    Node,
    Tiles,
    draw_boards,
    graph_from,
)
from autograder.sandbox.job import Fault, Job

_PROBES = "autograder.parts.explore.probes"
PlainNode = str | int | tuple[int, ...]
# The path checker's repairs that this part names, under its own ids.
_REPAIR_IDS = {
    REVERSED: REVERSED,
    NO_START: MISTAKES["start_left_out"],
    NO_GOAL: MISTAKES["goal_left_out"],
}


class ExpectedOnGraph(Expected, kw_only=True):
    """Each function has a path, layers, or a verdict with its proof."""

    path: list[PlainNode] | None = None
    layers: list[list[PlainNode]] = msgspec.field(default_factory=list)
    bipartite: bool | None = None
    proof: list[PlainNode] | None = None
    may: int  # The most expansions that any order or tie-break leads to.
    # The mistake that each symptom points to on this case.
    suspects: dict[str, str] = msgspec.field(default_factory=dict)
    expanded: int  # By the reference.


class ExpectedMoves(Expected):
    moves: list[tuple[int, ...]]


class ExpectedDistance(Expected):
    distance: int
    mistaken: dict[str, int] = msgspec.field(name="slips")  # What each known mistake gives.


class Returned(msgspec.Struct):
    value: Any = None
    instead: str = ""  # What kind of thing it was, if not what was asked for.


@dataclass(frozen=True)
class ExploreRun(GradedRun[ExpectedOnGraph, Returned]):
    """A run that comes `after` one is the second of two calls on the same case."""

    function: str

    expects = ExpectedOnGraph
    returns = Returned
    stop_margin = 50

    def call(self) -> Job:
        arguments = {"function": self.function, "problem": self.case.problem, "calls": self.calls}
        return Job(f"{_PROBES}:run", ("explore",), self.function, arguments)

    @property
    def effort(self) -> Effort:
        return Effort(self.expect.expanded, self.expect.may, Exact.AT_MOST_WITH_SLACK)

    def draw(self) -> str:
        key = f"\n{self.graph.key}" if isinstance(self.graph, Cave) else ""
        return textwrap.indent(self.graph.draw() + key, "    ")

    @property
    def calls(self) -> int:
        return 2 if self.after else 1

    @property
    def work(self) -> int:
        return math.ceil(self.reply.steps / self.calls)

    @property
    def usual_steps(self) -> int:
        return super().usual_steps * self.calls

    @cached_property
    def graph(self) -> Graph:
        return graph_from(self.case.problem, self.student.assignment.provided("utils"))

    @cached_property
    def expanded(self) -> list[Node]:
        """The first nodes that were expanded, in order."""
        shape: Any = PlainNode
        return events_of(self.reply, shape)

    def value(self, shape: Any, wanted: str) -> Any:
        """What the function returned, if it has this shape. `wanted` is that shape in words."""
        try:
            return msgspec.convert(self.answer.value, shape)
        except msgspec.ValidationError:
            no_path = self.answer.instead == "None" and self.expect.path == []
            raise self.failure(
                f"returned {self.answer.instead or 'something else'}; it should return {wanted}.",
                mistake=self.suspect("none") if no_path else None,
            ) from None

    def suspect(self, symptom: str) -> Mistake | None:
        """The mistake that this symptom points to on this case, if any."""
        cause = self.expect.suspects.get(symptom)
        return MISTAKES[cause] if cause else None

    def signature(self, mistake: Mistake | None) -> str | None:
        """One mistake made in two functions has to be put right twice, so it is told twice."""
        return f"{self.function} {mistake.id}" if mistake else None

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        super().explain_fault(fault, failure)
        if fault.name == "RecursionError" and isinstance(self.graph, Corridor):
            failure.mistake = MISTAKES["recursion_too_deep"]

    def explain_effort(self) -> Finding:
        order, mistake = self.expanded, self.suspect("effort")
        lines = [] if isinstance(self.graph, Tiles) else [f"It began with: {show_list(order[:12])}"]
        again = next((node for turn, node in enumerate(order) if node in order[:turn]), None)
        if again is not None and self.function != "ida_star":  # That one is meant to repeat.
            lines.append(f"It expanded {again} more than once.")
            mistake = MISTAKES["expands_again"]
        elif isinstance(self.graph, Ladder) and self.graph.goals[0] not in order:
            lines.append(f"It never expanded {self.graph.goals[0]}.")
            mistake = MISTAKES["one_direction_only"]
        return Finding("\n".join(lines), mistake)


def expect_right(
    student: Student, function: str, cases: Sequence[Case], again: bool = False
) -> None:
    """With `again`, the first case must also come out right as a second call."""
    check = _CHECKS.get(function, _expect_fair_path)
    for case in cases:
        check(ExploreRun(student, case, function))
    if again:
        expect_fresh_start(ExploreRun(student, cases[0], function, after=cases[0]), check)


def _expect_path(run: ExploreRun, lowest: Literal["cost"] | None = None) -> list[Node]:
    checker = PathChecker(run.graph, run.expect.path or [], lowest)
    path: list[Node] = run.value(list[PlainNode], "a list of nodes" if checker.best else "[]")
    if (fault := checker.fault(path)) is None:
        return path
    evidence, mistake = [checker.compare(path)], None
    if fault.kind == "illegal" and (repair := checker.mend(path, _repairs(run, checker, path))):
        mistake = repair.mistake
    elif fault.kind in ("missing", "costly"):
        evidence.append(f"It expanded: {show_list(run.expanded)}")
        mistake = run.suspect("gives up" if fault.kind == "missing" else "dearer")
    # A list of boards is too long to read.
    raise run.failure(
        fault.did, *([] if isinstance(run.graph, Tiles) else evidence), mistake=mistake
    )


def _repairs(run: ExploreRun, checker: PathChecker, path: list[Node]) -> Iterator[Repair]:
    graph, known = run.graph, list(checker.best)
    if not isinstance(graph, Drawn) or len(path) > 2 * len(graph.leaving):
        return
    for mistake, mended in checker.repairs(path):
        if mistake in _REPAIR_IDS:
            yield Repair(_REPAIR_IDS[mistake], mended)
    if 0 in known:
        yield Repair(MISTAKES["node_taken_for_false"], known[: known.index(0) + 1] + path)
    if run.function == "bidirectional_search":
        for cut in range(1, len(path)):
            if path[cut] == path[cut - 1]:
                yield Repair(MISTAKES["meeting_node_twice"], path[:cut] + path[cut + 1 :])
            yield Repair(MISTAKES["half_not_reversed"], path[:cut] + path[cut:][::-1])
        # The same shape of graph, with letters for nodes, has been passed by now.
        if 0 in known and path == [node for node in known if node != 0 and node in path]:
            yield Repair(MISTAKES["node_taken_for_false"], known)
    elif all(node in graph.leaving for node in path):
        kept = path[-1:]
        for node in reversed(path):
            if kept[0] != graph.start and graph.step_cost(node, kept[0]) is not None:
                kept.insert(0, node)
        yield Repair(MISTAKES["dead_ends_in_path"], kept)


def _expect_fair_path(run: ExploreRun) -> None:
    _expect_path(run, None if run.function == "depth_first_search" else "cost")
    run.expect_fair_effort()


def _expect_greedy_path(run: ExploreRun) -> None:
    path, graph = _expect_path(run), run.graph
    assert isinstance(graph, Drawn)
    waiting = [graph.start]
    done: set[Node] = set()
    for node in run.expanded:
        if node in done:
            continue
        if node not in waiting:
            raise run.failure(f"expanded {node}, which no expansion before it had reached.")
        lowest = min(waiting, key=graph.estimate)
        if graph.estimate(lowest) < graph.estimate(node):
            raise run.failure(
                f"expanded {node} (h = {graph.estimate(node)}) "
                f"while {lowest} (h = {graph.estimate(lowest)}) was waiting.",
                f"It expanded: {show_list(run.expanded)}",
                mistake=run.suspect(f"expands {node}") if len(done) == 1 else None,
            )
        done.add(node)
        onward = [neighbor for neighbor, _ in graph.edges(node)]
        waiting = [other for other in dict.fromkeys(waiting + onward) if other not in done]
    if run.reply.steps < len(path) - 1:
        raise run.failure("returned a path through nodes that it never expanded.")
    run.expect_fair_effort()


def _expect_best_path_in_rounds(run: ExploreRun) -> None:
    _expect_fair_path(run)
    if run.suspect("one round") and run.expanded.count(run.graph.start) < 2:
        raise run.failure(
            "expanded the start only once, but IDA* begins there again with each new bound.",
            f"It expanded: {show_list(run.expanded)}",
            mistake=run.suspect("one round"),
        )


def _expect_reached(run: ExploreRun) -> None:
    found = set(run.value(list[PlainNode], "a set of nodes"))
    right = {node for layer in run.expect.layers for node in layer}
    if extra := found - right:
        raise run.failure(f"returned nodes that cannot be reached: {_listed(extra)}.")
    if missing := right - found:
        cause = "start_left_out" if missing == {run.graph.start} else ""
        if run.expanded == [run.graph.start]:
            cause = "stops_after_one_step"
        reason = f"left out nodes that can be reached: {_listed(missing)}."
        raise run.failure(reason, f"Yours: {_listed(found)}", mistake=MISTAKES.get(cause))
    run.expect_fair_effort()


def _expect_layers(run: ExploreRun) -> None:
    layers = run.value(list[list[PlainNode]], "a list of sets of nodes")
    found = [sorted(layer, key=repr) for layer in layers]
    right = [sorted(layer, key=repr) for layer in run.expect.layers]
    if found != right:
        pairs = enumerate(zip_longest(found, right))
        depth = next(depth for depth, (yours, theirs) in pairs if yours != theirs)
        cause = ""
        if found == [*right, []]:
            cause = "empty_last_layer"
        elif found == right[1:]:
            cause = "start_left_out"
        elif any(node in layer for layer in found[:depth] for node in [*found, []][depth]):
            cause = "node_in_two_layers"
        raise run.failure(
            f"first goes wrong at layer {depth}.",
            f"Yours: {show_list([f'{{{_listed(layer)}}}' for layer in found])}",
            f"Right: {show_list([f'{{{_listed(layer)}}}' for layer in right])}",
            mistake=MISTAKES.get(cause),
        )
    run.expect_fair_effort()


def _expect_bipartite(run: ExploreRun) -> None:
    answer = run.value(bool, "True or False")
    if answer != run.expect.bipartite:
        proof = "This cycle has an odd length" if answer else "Give one colour to just these"
        raise run.failure(
            f"returned {answer}, but this graph is{' not' * answer} bipartite.",
            f"{proof}: {show_list(run.expect.proof or [])}",
            mistake=run.suspect("wrong"),
        )


def _listed(nodes: set[Node] | list[Node]) -> str:
    return show_list(sorted(nodes, key=repr)) if nodes else ""


# The functions that need more than a right path for fair work.
_CHECKS: dict[str, Callable[[ExploreRun], None]] = {
    "flood_fill": _expect_reached,
    "distance_layers": _expect_layers,
    "is_bipartite": _expect_bipartite,
    "greedy_search": _expect_greedy_path,
    "ida_star": _expect_best_path_in_rounds,
}


def expect_tile_moves(student: Student, cases: Sequence[Case]) -> None:
    boards = [case.problem["board"] for case in cases]
    answers = _ask_of_boards(student, "tile_moves", "moves", {"boards": boards}, Returned)
    for case, answer in zip(cases, answers + [Returned()] * len(cases), strict=False):
        board, right = tuple(case.problem["board"]), ExpectedMoves.of(case).moves
        drawn = draw_boards({"board": board})
        try:
            found = msgspec.convert(answer.value, list[tuple[int, ...]])
        except msgspec.ValidationError:
            instead = answer.instead or "something else"
            mistake = MISTAKES["boards_not_tuples"] if "list as a board" in instead else None
            reason = f"tile_moves returned {instead}; it should return a list of tuples of tiles."
            raise Failure(reason, drawn, mistake=mistake) from None
        for move in found:
            if move not in right:
                is_board = sorted(move) == sorted(board)
                wraps = is_board and _wraps(board, move)
                raise Failure(
                    "tile_moves returned a board that is not one slide away.",
                    draw_boards({"board": board, "yours": move}) if is_board else drawn,
                    "" if is_board else f"Yours: {move}",
                    mistake=MISTAKES["wraps_round_edge"] if wraps else None,
                )
        for move in right:
            if (count := found.count(move)) != 1:
                raise Failure(
                    f"tile_moves should give this move once, but gave it {count} times.",
                    draw_boards({"board": board, "the move": move}),
                )


def expect_tile_distances(student: Student, cases: Sequence[Case]) -> None:
    pairs = [[case.problem["start"], case.problem["goal"]] for case in cases]
    answers = _ask_of_boards(student, "tile_distance", "distances", {"pairs": pairs}, float | str)
    expected = [ExpectedDistance.of(case) for case in cases]
    for case, expect, answer in zip(
        cases, expected, answers + ["nothing"] * len(cases), strict=False
    ):
        if answer != (right := expect.distance):
            causes = (
                MISTAKES[cause]
                for cause in expect.mistaken
                if answers == [other.mistaken[cause] for other in expected]
            )
            raise Failure(
                f"tile_distance returned {show_number(answer)}; it should return {right}.",
                draw_boards({"board": case.problem["start"], "goal": case.problem["goal"]}),
                mistake=next(causes, None),
            )


def _ask_of_boards(
    student: Student, function: str, probe: str, arguments: dict[str, Any], shape: Any
) -> list[Any]:
    job = Job(f"{_PROBES}:{probe}", ("explore",), function, arguments)
    reply = student.ask(job)
    context = [f"Board: {board}" for board in events_of(reply, tuple[int, ...])[-1:]]
    return student.read(job, reply, list[shape], *context)


def _wraps(board: tuple[int, ...], move: tuple[int, ...]) -> bool:
    """Did the blank leave by one edge of the board and come in at the opposite one?"""
    gap, size = abs(board.index(0) - move.index(0)), len(board)
    is_swap = sum(old != new for old, new in zip(board, move, strict=True)) == 2
    return is_swap and (gap in (1, size - 1) or (size - gap) ** 2 == size)
