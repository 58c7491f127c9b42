"""States on a graph that you type, for tests of your own.

    from autograder.graph import start_state
    from search import best_first_search

    def test_takes_the_cheaper_route():
        path = best_first_search(start_state("S -1-> A -1-> G, S -4-> G"))
        assert [state.state for state in path] == ["S", "A", "G"]

Keep such tests in a file of their own. The files that you submit cannot import this module.
"""

import re
from pathlib import Path

from autograder.probes.graph_state import GraphState, graph_state_class
from autograder.problems import Graph
from autograder.problems.typed_graph import read_graph
from autograder.rules import current_rules, use_rules

__all__ = ["GraphState", "start_state"]

_SETTINGS_FILES = "autograder/assignment.toml", "assignment.toml"  # In a handout; in a course.
_TIE_BREAK = re.compile(rb"""(?m)^[^#\n]*\btie_break["']?\s*=\s*["'](older|newer|lower_h)["']""")


def start_state(graph: str, use_heuristic: bool = True) -> GraphState:
    """The start of a graph that is written as for `main.py --graph`. `.state` is a node's name."""
    typed = read_graph(graph, "start_state")
    use_tie_break_of(Path(__file__).resolve().parents[1])
    return start_of(typed if use_heuristic else typed.without_heuristic(), use_heuristic)


def start_of(graph: Graph, use_heuristic: bool) -> GraphState:
    state: GraphState = graph.start_state(graph_state_class(graph, lambda _: None), use_heuristic)
    return state


def use_tie_break_of(root: Path) -> None:
    """Order the states as this course does.

    The settings are searched as text, since the standard library of Python 3.10 cannot read TOML.
    """
    files = [root / name for name in _SETTINGS_FILES if (root / name).is_file()]
    if files and (found := _TIE_BREAK.search(files[0].read_bytes())):
        use_rules(found[1].decode(), *current_rules().move_order)
