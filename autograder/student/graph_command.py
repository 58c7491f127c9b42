"""`main.py --graph`: the student's searches on a graph that they type."""

import importlib
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from autograder.errors import KitError
from autograder.graph import start_of, use_tie_break_of
from autograder.part import discover_parts
from autograder.probes.expansions import noting_expansions
from autograder.problems.typed_graph import TypedGraph, read_graph
from autograder.student import runner, searches
from autograder.student.graph_run import Measure, report_path
from autograder.student.runner import Progress, Result, Task

# Makes the task for one algorithm. A part's command offers its own in GRAPH_ALGORITHMS.
MakeTask = Callable[[Namespace, str, TypedGraph], Task]

_OTHER_NAMES = {
    "best_first": ("best_first_search", "astar", "a_star", "a*"),
    "bfs": ("breadth_first_search", "breadth_first"),
}
_VIEWS = dict.fromkeys(("compare", "replay"), ("--graph",))
_MOST_LINES_SHOWN = 20


def add_arguments(parser: ArgumentParser) -> None:
    """Parts add algorithms, so `run` checks the name."""
    parser.add_argument("--algorithm", metavar="NAME", help="with --graph, any search of yours")


def run(options: Namespace) -> int:
    if options.problem_type:
        raise KitError("--graph and --problem_type name different problems; give only one")
    if options.graph is not None and options.graph_file is not None:
        raise KitError("--graph and --graph_file name different problems; give only one")
    options.problem_type = "--graph"
    others = dict.fromkeys([*searches.SOURCES, "number"], ())
    runner.check_flags(options, others | _VIEWS, clashes={"compare": ["algorithm"]})
    name, graph = _read(options)
    use_tie_break_of(options.root)
    algorithms = _algorithms(options)
    if options.compare:
        tasks: list[Task] = [GraphTask(options, name, graph, *how) for how in searches.COMPARED]
    else:
        tasks = [_chosen(algorithms, options.algorithm)(options, name, graph)]
    if not options.json:
        # The start and the goal may be guesses, and an arrow may be misread, so show them all.
        lines = graph.draw().splitlines()
        shown = lines if len(lines) <= _MOST_LINES_SHOWN else lines[-1:]
        print("\n".join(shown), end="\n\n")
    earlier = GraphTask(options, name, graph, "bfs", False)
    return searches.solve_or_try_bfs(options, tasks, earlier)


class GraphTask(searches.SearchTask):
    """One call of the student's BFS or A*, with the states that the tests use on their graphs."""

    modules = ("search",)
    keeps_notes = True

    def __init__(
        self, options: Namespace, name: str, graph: TypedGraph, algorithm: str, use_heuristic: bool
    ) -> None:
        self._graph = graph if use_heuristic and algorithm != "bfs" else graph.without_heuristic()
        super().__init__(options, name, self._graph, algorithm, use_heuristic)
        self.facts = {**self.facts, "cost": None, "order": None}

    def call(self, progress: Progress) -> Any:
        search = self.options.workspace.student("search", self._function)
        start = start_of(self._graph, self._use_heuristic)
        with noting_expansions(self.recorder or progress, self._graph, start):
            return search(start)

    def check(self, answer: Any, result: Result) -> None:
        measure: Measure = "steps" if self.algorithm == "bfs" else "cost"
        path = self.read_path(answer)
        report_path(self, result, self._graph, self._function, path, measure, self._use_heuristic)


def _read(options: Namespace) -> tuple[str, TypedGraph]:
    if options.graph_file is None:
        graph = read_graph(options.graph, "--graph")
        return f"{graph.start} to {' or '.join(graph.goals)}", graph
    text = options.workspace.provided("utils")._read_text(options.graph_file)
    return options.graph_file, read_graph(text, options.graph_file)


def _algorithms(options: Namespace) -> dict[tuple[str, ...], MakeTask]:
    """Those of this assignment, each under all its names. The first is the default."""

    def search(algorithm: str) -> MakeTask:
        return partial(GraphTask, algorithm=algorithm, use_heuristic=options.use_heuristic)

    parts = discover_parts(options.root).values()
    algorithms: dict[tuple[str, ...], MakeTask] = {}
    if any("search.py" in part.files for part in parts):
        has_a_star = any(part.follows_rules for part in parts)
        for name in ("best_first", "bfs") if has_a_star else ("bfs",):
            algorithms[(name, *_OTHER_NAMES[name])] = search(name)
    for command in (part.command for part in parts if part.command):
        algorithms |= getattr(importlib.import_module(command), "GRAPH_ALGORITHMS", {})
    if not algorithms:
        raise KitError("--graph: this assignment has no search that runs on a graph.")
    return algorithms


def _chosen(algorithms: Mapping[tuple[str, ...], MakeTask], asked: str | None) -> MakeTask:
    for names, make_task in algorithms.items():
        if asked is None or asked.lower().replace("-", "_") in names:
            return make_task
    raise KitError(f"--algorithm: {asked!r} is not one of these:\n{_listed(algorithms)}")


def _listed(algorithms: Iterable[tuple[str, ...]]) -> str:
    return textwrap.indent(textwrap.fill(", ".join(names[0] for names in algorithms)), "  ")
