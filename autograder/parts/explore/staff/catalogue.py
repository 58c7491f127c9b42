"""The audit's entries: those of mistakes.py, and some that have no fingerprint."""

from autograder.api import append, audit_entries, body, right, swap, wrong
from autograder.parts.explore.staff.mistakes import (
    MISTAKES,
    in_bipartite,
    in_both_ends,
    in_dfs,
    in_distance,
    in_flood,
    in_greedy,
    in_layers,
    in_moves,
    in_ucs,
)

_RECURSIVE_DFS = """
    seen = set()
    def visit(node):
        seen.add(node)
        if is_goal(node):
            return [node]
        for neighbor in neighbors(node):
            if neighbor not in seen and (rest := visit(neighbor)):
                return [node] + rest
        return []
    return visit(start)
"""
_PATH = "path_to(node, parents)"
_KEEP_PARENT = "parents[neighbor] = node"
_PATH_TO = "explore.py path_to"
# One slip in the helper shows in five searches, and is paid for once.
_IN_THE_HELPER = [
    wrong(f"path_to {name}", cause, (1.5, 1.5), "VII.1", swap(_PATH_TO, "path[::-1]", new))
    for name, cause, new in [
        ("is not reversed", "path_reversed", "path"),
        ("lacks the start", "path_lacks_start", "path[-2::-1]"),
        ("lacks the goal", "path_lacks_goal", "path[:0:-1]"),
    ]
]

ENTRIES = [
    *audit_entries(MISTAKES),
    right(
        "recursion with a raised limit",
        body(in_dfs.target, _RECURSIVE_DFS),
        append("explore.py", "import sys\nsys.setrecursionlimit(20_000)"),
    ),
    right(
        "generators, lists and numbers",
        swap(in_flood.target, "return reached", "yield from reached"),
        swap(in_layers.target, "layers.append(layer)", "yield list(layer)"),
        swap(in_bipartite.target, "return True", "return 1"),
        swap(in_moves.target, "return boards", "return set(boards)"),
        swap(in_distance.target, "return total", "return float(total)"),
    ),
    in_dfs(_RECURSIVE_DFS, name="DFS by recursion").entry("recursion_too_deep"),
    in_dfs({_PATH: f"{_PATH}[::-1]"}, name="DFS path reversed", within="VII.1").entry(
        "path_reversed"
    ),
    in_dfs({_PATH: f"{_PATH}[1:]"}, name="DFS without its start").entry("path_lacks_start"),
    in_dfs(
        {
            "is_goal: GoalTest)": "is_goal: GoalTest, parents={})",
            "parents = {start: None}": "parents[start] = None",
        },
        name="DFS keeps its parents",
    ).entry("state_kept_between_calls"),
    in_flood({"neighbor not in reached": "True"}, name="flood marks nothing").entry(
        "expands_again"
    ),
    in_ucs({"step < costs": "step <= costs"}, name="UCS pushes on equal cost").entry(
        "expands_again"
    ),
    in_both_ends({"onward[1:]": "onward"}, name="the meeting node twice").entry(
        "meeting_node_twice"
    ),
    in_both_ends({"onward[1:]": "onward[:0:-1]"}, name="second half backwards").entry(
        "half_not_reversed"
    ),
    in_both_ends(
        {
            "<= len(layers[1])": "< len(layers[1])",
            "onward[1:]": "onward[1 : onward.index(0) if 0 in onward else None]",
        },
        name="a half ends at the node 0",
    ).entry("node_taken_for_false"),
    in_ucs("pass", name="UCS is only `pass`").entry("empty_stub"),
    in_bipartite("return True", name="every graph is bipartite").entry("empty_stub"),
    in_dfs({_PATH: f"{_PATH}[:-1]"}, name="DFS without its goal").entry("path_lacks_goal"),
    in_dfs(
        {
            "neighbor not in parents": "neighbor != start",
            _KEEP_PARENT: "parents.setdefault(neighbor, node)",
        },
        name="DFS marks nothing",
    ).entry("expands_again"),
    in_ucs({_PATH: f"{_PATH}[::-1]"}, name="UCS path reversed", within="VII.6").entry(
        "path_reversed"
    ),
    in_greedy({_PATH: f"{_PATH} + [node]"}, name="greedy path ends twice", within="VII.8").entry(
        "path_repeats_an_end"
    ),
    *_IN_THE_HELPER,
]
