"""Which lines of a function of explore.py to show: those that handled the node that went wrong."""

from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from autograder.judging.lines import choosing
from autograder.judging.lines.choosing import Chooser, Passage
from autograder.judging.lines.execution import Execution

if TYPE_CHECKING:
    from autograder.parts.explore.checks import ExploreRun


def chooser_for(graded: "ExploreRun") -> Chooser:
    return partial(_choose, graded)


def _choose(graded: "ExploreRun", run: Execution) -> list[Passage]:
    whole = choosing.nth_call(graded.function)(run)
    if graded.after or graded.function == "ida_star":  # That one meets each node in every round.
        return whole
    value = None if graded.reply.fault else graded.answer.value
    if graded.expect.path is not None and not graded.reply.fault and _is_no_path(graded, value):
        return choosing.answer_built(run)
    nodes = _wrong_nodes(graded, value)[:1]
    about = [
        passage for node in nodes for passage in choosing.about(run, str(node), len(run.lines))
    ]
    about = [passage for passage in about if choosing.is_turn_of_a_loop(run, passage)] or about
    if not about:
        return whole
    rest = [choosing.the_rest(passage.lines) for passage in whole]
    # A short function is clearer as a whole than in pieces.
    statements = {run.lines[at].statement for passage in whole for at in passage.lines}
    return whole if len(statements) <= choosing.MOST_LINES + 1 else [about[0], *rest, *about[1:]]


def _is_no_path(graded: "ExploreRun", value: Any) -> bool:
    return not isinstance(value, list) or bool(value and graded.graph.path_fault(_nodes(value)))


def _wrong_nodes(graded: "ExploreRun", value: Any) -> list[Any]:
    """Those in which its answer differs from the right one, or else those expanded twice."""
    expect, expanded = graded.expect, graded.expanded
    again = [node for turn, node in enumerate(expanded) if node in expanded[:turn]]
    if not isinstance(value, list) or graded.over_limit:
        return again
    if graded.function == "flood_fill":
        right = [node for layer in expect.layers for node in layer]
        return _differing(_nodes(value), right)
    if graded.function == "distance_layers":
        layers: Any = zip_longest(value, expect.layers, fillvalue=[])
        return [node for yours, right in layers for node in _differing(_nodes(yours), right)]
    # Of the best path: the first node that it never expanded, or else the last that it left out.
    best, path = expect.path or [], _nodes(value)
    if unexpanded := [node for node in best[: -1 if path else None] if node not in expanded]:
        return unexpanded
    pairs = zip(reversed(best), reversed(path), strict=False)
    shared = next((count for count, (right, yours) in enumerate(pairs) if right != yours), 0)
    return best[-shared:][:1] if shared else []


def _differing(yours: list[Any], right: list[Any]) -> list[Any]:
    return [node for node in (*right, *yours) if (node in yours) != (node in right)]


def _nodes(plain: list[Any]) -> list[Any]:
    return [tuple(node) if isinstance(node, list) else node for node in plain]
