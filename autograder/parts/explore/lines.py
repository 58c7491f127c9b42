"""Which lines of a function of explore.py to show: those that handled the node that went wrong."""

from functools import partial
from itertools import zip_longest
from typing import Any

from autograder.api import Chooser, Execution, GradedRun, Passage, choosing
from autograder.parts.explore.problems import Node, NodeGraph


def chooser_for(graded: GradedRun[Any, Any], graph: NodeGraph, expanded: list[Node]) -> Chooser:
    function = graded.job.subject
    value = None if graded.reply.fault else graded.answer.value
    if graded.after or function == "ida_star":  # That one meets each node in every round.
        return choosing.nth_call(function)
    is_search = graded.expect.path is not None and not graded.reply.fault
    if is_search and (not isinstance(value, list) or (value and graph.path_fault(_nodes(value)))):
        return choosing.answer_built
    return partial(_about_node, function, _wrong_nodes(graded, value, expanded)[:1])


def _about_node(function: str, nodes: list[Node], run: Execution) -> list[Passage]:
    (whole,) = choosing.nth_call(function)(run)
    about = [each for node in nodes for each in choosing.about(run, str(node), len(run.lines))]
    about = [passage for passage in about if choosing.is_turn_of_a_loop(run, passage)] or about
    # A short function is clearer as a whole than in pieces.
    is_short = len({run.lines[at].statement for at in whole.lines}) <= choosing.MOST_LINES + 1
    if is_short or not about:
        return [whole]
    return [about[0], choosing.the_rest(whole.lines)]


def _wrong_nodes(graded: GradedRun[Any, Any], value: Any, expanded: list[Node]) -> list[Node]:
    """Those in which its answer differs from the right one, or else those expanded twice."""
    expect, function = graded.expect, graded.job.subject
    if not isinstance(value, list) or graded.over_limit:
        return [node for turn, node in enumerate(expanded) if node in expanded[:turn]]
    if function == "flood_fill":
        return _differing(_nodes(value), [node for layer in expect.layers for node in layer])
    if function == "distance_layers":
        layers: Any = zip_longest(value, expect.layers, fillvalue=[])
        return [node for yours, right in layers for node in _differing(_nodes(yours), right)]
    # Of the best path: the first node that it never expanded, or else where its own path joins.
    best, path = expect.path or [], _nodes(value)
    if unexpanded := [node for node in best[: -1 if path else None] if node not in expanded]:
        return unexpanded
    pairs = zip(reversed(best), reversed(path), strict=False)
    shared = next((count for count, (right, yours) in enumerate(pairs) if right != yours), 0)
    return list(best[-shared:][:1]) if shared else []


def _differing(yours: list[Any], right: list[Any]) -> list[Any]:
    return [node for node in (*right, *yours) if (node in yours) != (node in right)]


def _nodes(plain: list[Any]) -> list[Any]:
    return [tuple(node) if isinstance(node, list) else node for node in plain]
