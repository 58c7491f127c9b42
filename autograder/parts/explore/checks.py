"""Judging a group of cases, and the functions that return something other than a path."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Failure, show_list, show_number
from autograder.judging.runs import STATE_KEPT
from autograder.judging.student import Student, events_of
from autograder.parts.explore import paths
from autograder.parts.explore.graphs import Node, as_node, draw_boards
from autograder.parts.explore.mistakes import MISTAKES
from autograder.parts.explore.runs import PROBES, Answer, PlainNode, Run
from autograder.sandbox.job import Job


def expect_right(student: Student, function: str, cases: Sequence[Case]) -> None:
    for case in cases:
        _JUDGES[function](Run(student, function, case))


def expect_fresh_start(student: Student, function: str, case: Case) -> None:
    """For a case that the function has already passed."""
    try:
        _JUDGES[function](run := Run(student, function, case, calls=2))
    except Failure as failure:
        raise Failure(
            f"{function} is right the first time that it is called, but not the second.",
            f"The second call: {failure.reason}",
            run.drawn(),
            mistake=STATE_KEPT,
            signature=f"{function} {STATE_KEPT.id}",
        ) from failure


def expect_tile_moves(student: Student, cases: Sequence[Case]) -> None:
    boards = [case.problem["board"] for case in cases]
    answers = _ask_of_boards(student, "tile_moves", "moves", {"boards": boards}, Answer)
    for case, answer in zip(cases, answers + [Answer()] * len(cases), strict=False):
        board, right = tuple(case.problem["board"]), list(map(tuple, case.expect["moves"]))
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
    for case, answer in zip(cases, answers + ["nothing"] * len(cases), strict=False):
        if answer != (right := case.expect["distance"]):
            causes = (
                MISTAKES[cause]
                for cause in case.expect["slips"]
                if answers == [other.expect["slips"][cause] for other in cases]
            )
            raise Failure(
                f"tile_distance returned {show_number(answer)}; it should return {right}.",
                draw_boards({"board": case.problem["start"], "goal": case.problem["goal"]}),
                mistake=next(causes, None),
            )


def _ask_of_boards(
    student: Student, function: str, probe: str, arguments: dict[str, Any], shape: Any
) -> list[Any]:
    job = Job(f"{PROBES}:{probe}", ("explore",), function, arguments)
    reply = student.ask(job)
    context = [f"Board: {board}" for board in events_of(reply, tuple[int, ...])[-1:]]
    return student.read(job, reply, list[shape], *context)


def _wraps(board: tuple[int, ...], move: tuple[int, ...]) -> bool:
    """Did the blank leave by one edge of the board and come in at the opposite one?"""
    gap, size = abs(board.index(0) - move.index(0)), len(board)
    is_swap = sum(old != new for old, new in zip(board, move, strict=True)) == 2
    return is_swap and (gap in (1, size - 1) or (size - gap) ** 2 == size)


def _expect_reached(run: Run) -> None:
    found = set(run.value(list[PlainNode], "a set of nodes"))
    right = {as_node(node) for layer in run.case.expect["layers"] for node in layer}
    if extra := found - right:
        raise run.failure(f"returned nodes that cannot be reached: {_listed(extra)}.")
    if missing := right - found:
        cause = "start_left_out" if missing == {run.graph.start} else None
        if run.expanded == [run.graph.start]:
            cause = "stops_after_one_step"
        reason = f"left out nodes that can be reached: {_listed(missing)}."
        raise run.failure(reason, f"Yours: {_listed(found)}", cause=cause)
    run.expect_fair_effort()


def _expect_layers(run: Run) -> None:
    layers = run.value(list[list[PlainNode]], "a list of sets of nodes")
    found = [sorted(layer, key=repr) for layer in layers]
    right = [sorted(map(as_node, layer), key=repr) for layer in run.case.expect["layers"]]
    if found != right:
        pairs = enumerate(zip_longest(found, right))
        depth = next(depth for depth, (yours, theirs) in pairs if yours != theirs)
        cause = None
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
            cause=cause,
        )
    run.expect_fair_effort()


def _expect_bipartite(run: Run) -> None:
    answer = run.value(bool, "True or False")
    if answer != run.case.expect["bipartite"]:
        proof = "This cycle has an odd length" if answer else "Give one colour to just these"
        raise run.failure(
            f"returned {answer}, but this graph is{' not' * answer} bipartite.",
            f"{proof}: {show_list(run.case.expect['proof'])}",
            cause=run.suspect("wrong"),
        )


def _listed(nodes: set[Node] | list[Node]) -> str:
    return show_list(sorted(nodes, key=repr)) if nodes else ""


_JUDGES: dict[str, Callable[[Run], None]] = {
    "depth_first_search": paths.expect_any_path,
    "flood_fill": _expect_reached,
    "distance_layers": _expect_layers,
    "is_bipartite": _expect_bipartite,
    "uniform_cost_search": paths.expect_best_path,
    "greedy_search": paths.expect_greedy_path,
    "zero_one_bfs": paths.expect_best_path,
    "bidirectional_search": paths.expect_best_path,
    "ida_star": paths.expect_best_path_in_rounds,
}
