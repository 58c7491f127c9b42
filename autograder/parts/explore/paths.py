"""Judging the functions that return a path."""

from collections.abc import Iterator

from autograder.judging.failure import show_list
from autograder.parts.explore.graphs import Drawn, Node, Tiles, as_node
from autograder.parts.explore.runs import PlainNode, Run


def expect_any_path(run: Run) -> None:
    _legal_path(run)
    run.expect_fair_effort()


def expect_best_path(run: Run) -> None:
    path, best = _legal_path(run), _known_path(run)
    if (cost := run.graph.cost(path)) > (least := run.graph.cost(best)):
        raise run.failure(
            f"returned a path that costs {cost}, but the best costs {least}.",
            _compared(run, path),
            "" if isinstance(run.graph, Tiles) else f"It expanded: {show_list(run.expanded)}",
            cause=run.suspect("dearer"),
        )
    run.expect_fair_effort()


def expect_greedy_path(run: Run) -> None:
    path, graph = _legal_path(run), run.graph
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
                cause=run.suspect(f"expands {node}") if len(done) == 1 else None,
            )
        done.add(node)
        onward = [neighbor for neighbor, _ in graph.edges(node)]
        waiting = [other for other in dict.fromkeys(waiting + onward) if other not in done]
    if run.reply.steps < len(path) - 1:
        raise run.failure("returned a path through nodes that it never expanded.")
    run.expect_fair_effort()


def expect_best_path_in_rounds(run: Run) -> None:
    expect_best_path(run)
    if run.suspect("one round") and run.expanded.count(run.graph.start) < 2:
        raise run.failure(
            "expanded the start only once, but IDA* begins there again with each new bound.",
            f"It expanded: {show_list(run.expanded)}",
            cause=run.suspect("one round"),
        )


def _known_path(run: Run) -> list[Node]:
    return [as_node(node) for node in run.case.expect["path"]]


def _legal_path(run: Run) -> list[Node]:
    known = _known_path(run)
    path: list[Node] = run.value(list[PlainNode], "a list of nodes" if known else "[]")
    if path and not known:
        raise run.failure("returned a path, but there is none.", f"Yours: {show_list(path)}")
    if known and not path:
        raise run.failure(
            "returned [], but there is a path.",
            _compared(run, path),
            f"It expanded: {show_list(run.expanded)}",
            cause=run.suspect("gives up"),
        )
    if path and (fault := run.graph.path_fault(path)):
        causes = (
            cause for cause, mended in _repairs(run, path) if not run.graph.path_fault(mended)
        )
        raise run.failure(
            f"returned an illegal path: {fault}.", _compared(run, path), cause=next(causes, None)
        )
    return path


def _repairs(run: Run, path: list[Node]) -> Iterator[tuple[str, list[Node]]]:
    """Each mistake in building a path, with what the path would be without it."""
    graph, known = run.graph, _known_path(run)
    if not isinstance(graph, Drawn) or len(path) > 2 * len(graph.leaving):
        return
    yield "path_reversed", path[::-1]
    yield "start_left_out", [graph.start, *path]
    yield "goal_left_out", [*path, known[-1]]
    if 0 in known:
        yield "node_taken_for_false", known[: known.index(0) + 1] + path
    if run.function == "bidirectional_search":
        for cut in range(1, len(path)):
            if path[cut] == path[cut - 1]:
                yield "meeting_node_twice", path[:cut] + path[cut + 1 :]
            yield "half_not_reversed", path[:cut] + path[cut:][::-1]
        # The same shape of graph, with letters for nodes, has been passed by now.
        if 0 in known and path == [node for node in known if node != 0 and node in path]:
            yield "node_taken_for_false", known
    elif all(node in graph.leaving for node in path):
        kept = path[-1:]
        for node in reversed(path):
            if kept[0] != graph.start and graph.step_cost(node, kept[0]) is not None:
                kept.insert(0, node)
        yield "dead_ends_in_path", kept


def _compared(run: Run, path: list[Node]) -> str:
    if isinstance(run.graph, Tiles):
        return ""  # A list of boards is too long to read.
    return f"Yours: {show_list(path)}\nRight: {show_list(_known_path(run))}"
