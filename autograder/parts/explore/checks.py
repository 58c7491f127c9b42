"""Judging what each function of explore.py returned. battery.py finds the cause of a failure."""

import math
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

import msgspec

from autograder.api import (
    Case,
    Effort,
    Exact,
    Expected,
    Failure,
    Fault,
    Finding,
    Focus,
    GradedRun,
    Job,
    Mistake,
    NoStandIn,
    PathChecker,
    Piece,
    events_of,
    show_list,
    show_number,
)
from autograder.parts.explore.lines import chooser_for
from autograder.parts.explore.mistakes import RECURSION_TOO_DEEP
from autograder.parts.explore.problems import (
    Cave,
    Corridor,
    Drawn,
    Node,
    NodeGraph,
    Tiles,
    draw_boards,
    graph_from,
)

PlainNode = str | int | tuple[int, ...]
# The kind of a failure, and then what tells one mistake from another whichever way ties fall.
Symptom = tuple[object, ...]
ROUNDS_CASE = "two dead ends"  # Every right IDA* needs several rounds on it.
TILE_FUNCTIONS = ("tile_moves", "tile_distance")
_PROBES = "autograder.parts.explore.probes"
# What a search takes its nodes in order of, for those whose steps can be judged alone.
_ORDERS = {
    "depth_first_search": "",
    "greedy_search": "h",
    "uniform_cost_search": "cost",
    "zero_one_bfs": "cost",
}
_LINE = {
    "kind": "Drawn",
    "lines": ["S -- X", "S -- A -- B -- C -- G", "S -- Y"],  # One path, between two dead ends.
    "start": "S",
    "goals": ["G"],
}


class ExpectedOnGraph(Expected, kw_only=True):
    """Each function has a path, layers, a verdict with its proof, moves or a distance."""

    path: list[PlainNode] | None = None
    layers: list[list[PlainNode]] = msgspec.field(default_factory=list)
    bipartite: bool | None = None
    proof: list[PlainNode] | None = None
    moves: list[tuple[int, ...]] | None = None
    distance: int | None = None
    may: int = 0  # The most expansions that any order or tie-break leads to.
    expanded: int = 0  # By the reference.
    tables: dict[str, Any] = msgspec.field(default_factory=dict)  # Stand-ins for TILE_FUNCTIONS.
    is_graded: bool = True  # The battery has some cases only to tell mistakes apart.


class Returned(msgspec.Struct):
    """What a function gave for one case, and the first nodes that it expanded."""

    value: Any = None
    instead: str = ""  # What kind of thing it was, if not what was asked for.
    expanded: list[PlainNode] = []


class Wrong(Failure):
    """A wrong answer."""

    symptom: Symptom


@dataclass(frozen=True)
class ExploreRun(GradedRun[ExpectedOnGraph, Returned]):
    """A run that comes `after` one is the second of two calls on the same case."""

    function: str
    cap: int | None = None  # See the probe.

    expects = ExpectedOnGraph
    returns = Returned
    stop_margin = 50

    def call(self) -> Job:
        arguments = {"function": self.function, "problem": self.problem, "calls": self.calls}
        arguments |= {"stand_ins": self._stand_ins(), "cap": self.cap}
        return Job(f"{_PROBES}:run", ("explore",), self.function, arguments)

    def _stand_ins(self) -> dict[str, Any]:
        if self.function == "ida_star" and isinstance(self.graph, Tiles):
            pieces = [name for name in TILE_FUNCTIONS if self.student.has_stand_in(Piece(name))]
            if pieces and not self.expect.tables:
                raise NoStandIn
            return {piece: self.expect.tables[piece] for piece in pieces}
        if self.expect.path is not None and self.student.has_stand_in(Piece("path_to").path):
            return {"path_to": True}
        return {}

    @cached_property
    def _on_line(self) -> Returned | None:
        """What the search returns where there is only one path."""
        line = ExploreRun(self.student, Case("a line", _LINE, {"may": 15}), self.function, cap=40)
        return self.student.experiment(line.job, Returned)

    @property
    def effort(self) -> Effort:
        return Effort(self.expect.expanded, self.expect.may, Exact.AT_MOST_WITH_SLACK)

    def draw(self) -> str:
        if self.function == "tile_moves":
            return draw_boards({"board": self.graph.start})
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

    @property
    def problem(self) -> dict[str, Any]:
        problem = self.case.problem
        if "board" in problem:
            problem = {"start": problem["board"], "goal": problem["board"]}
        return {"kind": "Tiles"} | problem  # The cases of TILE_FUNCTIONS hold only their boards.

    @cached_property
    def graph(self) -> NodeGraph:
        return graph_from(self.problem, self.student.assignment.provided("utils"))

    @cached_property
    def expanded(self) -> list[Node]:
        """The first nodes that were expanded, in order."""
        shape: Any = PlainNode
        return events_of(self.reply, shape) if self.reply.fault else self.answer.expanded

    def value(self, shape: Any, wanted: str) -> Any:
        """What the function returned, if it has this shape. `wanted` is that shape in words."""
        try:
            return msgspec.convert(self.answer.value, shape)
        except msgspec.ValidationError:
            instead = self.answer.instead or "something else"
            did = f"returned {instead}; it should return {wanted}."
            raise self.wrong(("type", instead), did) from None

    @cached_property
    def paths(self) -> PathChecker:
        any_will_do = self.function in ("depth_first_search", "greedy_search")
        return PathChecker(self.graph, self.expect.path or [], None if any_will_do else "cost")

    @cached_property
    def path(self) -> list[Node]:
        """What a search returned. With its stand-in, the path that its steps had found."""
        if not self._needs_stand_in:
            return self._own_path()
        if self.is_path_replaced:
            return list(self.paths.best)
        path, shown = self._own_path(), self._on_line and self._on_line.value
        line = PathChecker(graph_from(_LINE, None), "SABCG", None)
        repair = isinstance(shown, list) and line.mend_shape(shown) and self.paths.mend_shape(path)
        return list(repair.path if repair else path)

    @property
    def _needs_stand_in(self) -> bool:
        if not self.student.has_stand_in(Piece(self.function).path):
            return False
        # A short path can be wrong for many reasons, so the slip must show on a plain one too.
        return not (self._on_line and self._on_line.value == list("SABCG"))

    @property
    def is_path_replaced(self) -> bool:
        """Does a best path stand in for the one that it returned?"""
        return self._needs_stand_in and self._came_to_goal_in_turn()

    def _own_path(self) -> list[Node]:
        return list(self.value(list[PlainNode], "a list of nodes" if self.paths.best else "[]"))

    def _came_to_goal_in_turn(self) -> bool:
        """Never for IDA* or a search from both ends: their steps do not show their path."""
        if self.function not in _ORDERS or not self.paths.best or self.over_limit:
            return False
        arguments = {"function": self.function, "problem": self.problem}
        job = replace(self.job, probe=f"{_PROBES}:first_goal", arguments=arguments)
        shape: Any = Returned | None
        if (arrival := self.student.experiment(job, shape)) is None:
            return False
        goal = tuple(arrival.value) if isinstance(arrival.value, list) else arrival.value
        order = _ORDERS[self.function]
        # Only where the path must be cheapest does the goal have to wait for its turn.
        taken = [*arrival.expanded, goal] if order == "cost" else arrival.expanded
        return not order or not _out_of_turn(self.graph, taken, order)[1]

    def wrong(self, symptom: Symptom, did: str, *evidence: str) -> Wrong:
        reason, kind = f"{self.function} {did}", str(symptom[0])
        wrong = Wrong(reason, self.drawn, *evidence, signature=f"{self.function} {kind}", kind=kind)
        wrong.symptom = symptom
        return wrong

    def signature(self, mistake: Mistake | None) -> str:
        """One mistake made in two functions has to be put right twice, so it is told twice."""
        return f"{self.function} {mistake.id if mistake else 'effort'}"

    def focus(self, sent: Job) -> Focus:
        return Focus(sent, chooser_for(self, self.graph, self.expanded), answer=self.reply.value)

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        super().explain_fault(fault, failure)
        if fault.name == "RecursionError" and isinstance(self.graph, Corridor) and not self.waste:
            failure.mistake = RECURSION_TOO_DEEP

    def explain_effort(self) -> Finding:
        began = f"It began with: {show_list(self.expanded[:12])}"
        lines = [] if isinstance(self.graph, Tiles) else [began]
        return Finding("\n".join([*lines, *self.waste.values()]))

    @property
    def waste(self) -> dict[str, str]:
        """What can be seen of where the work went: each fact, under a word for it."""
        graph, order, facts = self.graph, self.expanded, {}
        again = [node for turn, node in enumerate(order) if node in order[:turn]]
        if again and self.function != "ida_star":  # That one is meant to repeat.
            facts["repeats"] = f"It expanded {again[0]} more than once."
        if self.function == "bidirectional_search":
            if graph.goals[0] not in order:
                facts["one-sided"] = f"It never expanded {graph.goals[0]}."
        elif self.expect.path and (goals := list(filter(graph.is_goal, order[:-1]))):
            facts["overshoots"] = f"It expanded the goal {goals[0]}, and went on."
        return facts


def expect_answer(run: ExploreRun) -> None:
    _CHECKS.get(run.function, _expect_path)(run)


def expect_answer_and_effort(run: ExploreRun) -> None:
    expect_answer(run)
    if run.function != "is_bipartite":
        run.expect_fair_effort()


def _expect_path(run: ExploreRun) -> None:
    path, graph = run.path, run.graph
    if (fault := run.paths.fault(path)) is None:
        return
    evidence = [run.paths.compare(path)]
    if fault.kind in ("missing", "costly"):
        evidence.append(f"It expanded: {show_list(run.expanded)}")
        if run.function in ("uniform_cost_search", "zero_one_bfs") and run.cap is None:
            evidence += [f"It {did}" for did in _out_of_turn_if_drawn(run, "cost")[1:] if did]
        seen = graph.path_cost(path) if path else any(map(graph.is_goal, run.expanded))
    else:
        seen = path[0] == graph.start
    # A list of boards is too long to read.
    raise run.wrong((fault.kind, seen), fault.did, *evidence * (not isinstance(graph, Tiles)))


def _out_of_turn_if_drawn(run: ExploreRun, name: str) -> tuple[int, str]:
    return _out_of_turn(run.graph, run.expanded, name) if isinstance(run.graph, Drawn) else (0, "")


def _out_of_turn(graph: Any, expanded: list[Node], name: str) -> tuple[int, str]:
    """The first node that went before one of lower h or cost: its own, and what happened."""
    waiting, done = {graph.start: graph.estimate(graph.start) if name == "h" else 0}, set()
    for node in (node for node in expanded if node not in done):
        if node not in waiting:
            return -1, f"expanded {node}, which no expansion before it had reached."
        own, lowest = waiting[node], min(waiting, key=waiting.__getitem__)
        if waiting[lowest] < waiting.pop(node):
            other = f"{lowest} ({name} = {waiting[lowest]})"
            return own, f"expanded {node} ({name} = {own}) while {other} was waiting."
        done.add(node)
        for onward, cost in (edge for edge in graph.edges(node) if edge[0] not in done):
            offer = graph.estimate(onward) if name == "h" else own + cost
            waiting[onward] = min(offer, waiting.get(onward, offer))
    return 0, ""


def _expect_greedy_path(run: ExploreRun) -> None:
    _expect_path(run)
    h, did = _out_of_turn_if_drawn(run, "h")
    if did:
        raise run.wrong(("order", h), did, f"It expanded: {show_list(run.expanded)}")
    # The stand-in's path may have more steps than the one that the search had found.
    if run.reply.steps < len(run.path) - 1 and not run.is_path_replaced:
        raise run.wrong(("unexpanded",), "returned a path through nodes that it never expanded.")


def _expect_path_in_rounds(run: ExploreRun) -> None:
    _expect_path(run)
    if run.case.name == ROUNDS_CASE and run.expanded.count(run.graph.start) < 2:
        raise run.wrong(
            ("rounds",),
            "expanded the start only once, but IDA* begins there again with each new bound.",
            f"It expanded: {show_list(run.expanded)}",
        )


def _expect_reached(run: ExploreRun) -> None:
    found = set(run.value(list[PlainNode], "a set of nodes"))
    right = {node for layer in run.expect.layers for node in layer}
    if extra := found - right:
        raise run.wrong(("extra",), f"returned nodes that cannot be reached: {_listed(extra)}.")
    if missing := right - found:
        raise run.wrong(
            ("missing", len(missing), run.graph.start in missing),
            f"left out nodes that can be reached: {_listed(missing)}.",
            f"Yours: {show_list(sorted(found, key=repr))}",
        )


def _expect_layers(run: ExploreRun) -> None:
    layers = run.value(list[list[PlainNode]], "a list of sets of nodes")
    found = [sorted(layer, key=repr) for layer in layers]
    right = [sorted(layer, key=repr) for layer in run.expect.layers]
    if found != right:
        pairs = enumerate(zip_longest(found, right))
        depth = next(depth for depth, (yours, theirs) in pairs if yours != theirs)
        raise run.wrong(
            ("layers", list(map(len, found))),
            f"makes its first mistake at layer {depth}.",
            f"Yours: {show_list([f'{{{_listed(layer)}}}' for layer in found])}",
            f"Right: {show_list([f'{{{_listed(layer)}}}' for layer in right])}",
        )


def _expect_bipartite(run: ExploreRun) -> None:
    answer = run.value(bool, "True or False")
    if answer != run.expect.bipartite:
        proof = "This cycle has an odd length" if answer else "Give one colour to just these"
        raise run.wrong(
            (answer,),
            f"returned {answer}, but this graph is{' not' * answer} bipartite.",
            f"{proof}: {show_list(run.expect.proof or [])}",
        )


def _expect_moves(run: ExploreRun) -> None:
    found, right = run.value(list[tuple[int, ...]], "a list of tuples of tiles"), run.expect.moves
    symptom = "moves", sorted(found)
    for move in found:
        if move not in (right or []):
            is_board = sorted(move) == sorted(run.graph.start)
            shown = draw_boards({"yours": move}) if is_board else f"Yours: {move}"
            raise run.wrong(symptom, "returned a board that is not one slide away.", shown)
    for move in right or []:
        if found.count(move) != 1:
            did = f"should give this move once, but gave it {found.count(move)} times."
            raise run.wrong(symptom, did, draw_boards({"the move": move}))


def _expect_distance(run: ExploreRun) -> None:
    if (found := run.value(float | str, "a number")) != run.expect.distance:
        did = f"returned {show_number(found)}; it should return {run.expect.distance}."
        raise run.wrong(("number", show_number(found)), did)


def _listed(nodes: Iterable[Node]) -> str:
    return show_list(sorted(nodes, key=repr)) if nodes else ""


# For every other search, a right path is the whole answer.
_CHECKS: dict[str, Callable[[ExploreRun], None]] = {
    "flood_fill": _expect_reached,
    "distance_layers": _expect_layers,
    "is_bipartite": _expect_bipartite,
    "greedy_search": _expect_greedy_path,
    "ida_star": _expect_path_in_rounds,
    "tile_moves": _expect_moves,
    "tile_distance": _expect_distance,
}
