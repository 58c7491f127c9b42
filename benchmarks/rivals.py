"""The reference A* beside networkx's and simpleai's, on the graded puzzles and mazes.

The libraries get the same heuristics, and states that are plain strings and tuples.
"""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import networkx
from simpleai.search import SearchProblem, astar

from autograder.problems import MultiGoalMaze, Puzzle, SingleGoalMaze, problem_from_json
from autograder.problems.puzzle import GOAL
from benchmarks import bare
from benchmarks.measuring import Figure, medians
from benchmarks.searches import graded_jobs, is_search

Record = dict[str, Any]
_KINDS = (Puzzle.kind, SingleGoalMaze.kind, MultiGoalMaze.kind)
_SOLVED = "solved"  # networkx takes one target, so every goal leads to this node.


def _manhattan(one: tuple[int, int], other: tuple[int, int]) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


_APART = [[_manhattan(divmod(one, 3), divmod(other, 3)) for one in range(9)] for other in range(9)]


class _Space(SearchProblem):
    """An action is the state that it leads to."""

    def result(self, state: Any, action: Any) -> Any:
        return action


class _PuzzleSpace(_Space):
    def actions(self, state: str) -> list[str]:
        tiles = [
            tile for tile, gap in zip(state, _APART[state.index("0")], strict=True) if gap == 1
        ]
        return [state.replace("0", "_").replace(tile, "0").replace("_", tile) for tile in tiles]

    def is_goal(self, state: str) -> bool:
        return state == GOAL

    def heuristic(self, state: str) -> int:
        return sum(_APART[square][int(tile)] for square, tile in enumerate(state) if tile != "0")


class _MazeSpace(_Space):
    """A state is a cell and the goals that are left."""

    def __init__(self, maze: Any) -> None:
        super().__init__((maze.start, maze.waypoints))
        self._maze = maze
        self._mst = cache(partial(bare.load("utils").compute_mst_cost, distance=_manhattan))

    def actions(self, state: Any) -> list[Any]:
        cells = self._maze.neighbors(*state[0]) if state[1] else ()
        return [(cell, tuple(goal for goal in state[1] if goal != cell)) for cell in cells]

    def is_goal(self, state: Any) -> bool:
        return not state[1]

    def heuristic(self, state: Any) -> int:
        cell, goals = state
        return min((_manhattan(cell, goal) for goal in goals), default=0) + self._mst(goals)


def _space(record: Record) -> _Space:
    problem: Any = problem_from_json(record)
    return _PuzzleSpace(problem.start) if isinstance(problem, Puzzle) else _MazeSpace(problem.maze)


def _reference(records: list[Record]) -> list[int]:
    return [len(bare.solve("best_first_search", record)) - 1 for record in records]


def _simpleai(records: list[Record]) -> list[int]:
    return [astar(_space(record), graph_search=True).depth for record in records]


def _networkx(records: list[Record]) -> list[int]:
    puzzles = networkx.DiGraph()  # One graph serves them all, so it is built only once.
    return [
        _moves_on_graph(
            _space(record), puzzles if record["kind"] == Puzzle.kind else networkx.DiGraph()
        )
        for record in records
    ]


def _moves_on_graph(space: _Space, graph: Any) -> int:
    unexplored = [] if space.initial_state in graph else [space.initial_state]
    while unexplored:
        state = unexplored.pop()
        if space.is_goal(state):
            graph.add_edge(state, _SOLVED, weight=0)
        for neighbor in space.actions(state):
            if neighbor not in graph:
                unexplored.append(neighbor)
            graph.add_edge(state, neighbor)

    def heuristic(state: Any, _target: str) -> int:
        return 0 if state == _SOLVED else space.heuristic(state)

    return len(networkx.astar_path(graph, space.initial_state, _SOLVED, heuristic)) - 2


def rivals(options: Namespace) -> Iterator[Figure]:
    searched = [job.arguments["problem"] for job, _ in graded_jobs() if is_search(job)]
    problems = {kind: [record for record in searched if record["kind"] == kind] for kind in _KINDS}
    for module in "search", "state":
        bare.load(module)
    shortest = {kind: _reference(records) for kind, records in problems.items()}

    def timed(solver: Callable[[list[Record]], list[int]], kind: str) -> float:
        started = time.perf_counter()
        moves = solver(problems[kind])
        seconds = time.perf_counter() - started
        assert moves == shortest[kind], f"{solver.__name__} disagrees on a {kind}"
        return seconds

    solvers = {"reference": _reference, "networkx": _networkx, "simpleai": _simpleai}
    timers = {
        f"{name} {kind}": partial(timed, solvers[name], kind) for name in solvers for kind in _KINDS
    }
    seconds = medians(timers, min(options.rounds, 3))  # A round takes many seconds.
    totals = {name: sum(seconds[f"{name} {kind}"] for kind in _KINDS) for name in solvers}
    for rival in "networkx", "simpleai":
        detail = ", ".join(
            f"{len(problems[kind])} of {kind}: {seconds[f'reference {kind}']:.3f} s "
            f"over {seconds[f'{rival} {kind}']:.3f} s"
            for kind in _KINDS
        )
        yield Figure(
            f"The reference A*, over {rival}'s", totals["reference"] / totals[rival], 1, detail
        )
