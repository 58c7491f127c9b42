"""Times the reference, with no grader, on the searches given as JSON on stdin."""

import importlib
import json
import sys
import time
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.probes.graph_state import graph_state_class
from autograder.problems import Graph, problem_from_json

CODE_FOLDERS = [Path(__file__).resolve().parent.parent / name for name in ("solution", "template")]


def load(module: str) -> ModuleType:
    """One of the reference's modules, or a provided one."""
    sys.path += [str(folder) for folder in CODE_FOLDERS if str(folder) not in sys.path]
    return importlib.import_module(module)


def solve(function: str, record: dict[str, Any], use_heuristic: bool = True) -> list[Any]:
    problem = problem_from_json(record)
    if isinstance(problem, Graph):
        state_class = graph_state_class(problem, lambda state: None)
    else:
        state_class = getattr(sys.modules["state"], str(problem.state_class))
    start = problem.start_state(state_class, use_heuristic)
    return list(getattr(sys.modules["search"], function)(start))


def main() -> None:
    searches = json.load(sys.stdin)
    for module in "search", "state", "maze":
        load(module)
    load("utils").english_words()  # A child finds the dictionary loaded too.
    started = time.perf_counter()
    for search in searches:
        for record in filter(None, [search["after"], search["problem"]]):
            solve(search["function"], record, search["use_heuristic"])
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
