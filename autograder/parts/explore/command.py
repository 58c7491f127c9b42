"""The problem types that this part adds to main.py."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import combinations, pairwise
from textwrap import fill
from typing import Any

from autograder.api import (
    Expansions,
    Islands,
    KitError,
    Picture,
    ReplayedTask,
    TraceJudge,
    TypedGraph,
    graph_run,
    gui,
    ladders,
    maze_path,
    runner,
)
from autograder.parts.explore.probes import WrongKind, call
from autograder.parts.explore.problems import (
    Cave,
    Drawn,
    Node,
    NodeGraph,
    Tiles,
    WordGraph,
    draw_boards,
    graph_from,
)
from autograder.parts.explore.replay import call_recorded, name_of, picture
from autograder.parts.explore.roads import read_trips

PROBLEM_TYPES = (
    "DepthFirst",
    "FloodFill",
    "PuzzleSpace",
    "RoadMap",
    "Digging",
    "LongLadder",
    "FifteenPuzzle",
)
_IN_CAVES = {
    "DepthFirst": "depth_first_search",
    "FloodFill": "flood_fill",
    "Digging": "zero_one_bfs",
}
_POSITIONS = {
    28: "2 4 0 12 1 8 3 15 5 9 10 6 13 11 7 14",
    41: "2 6 3 15 11 9 4 5 1 8 12 0 13 14 10 7",
}
_MEASURES: dict[str, graph_run.Measure] = {  # The other searches may return any path.
    "uniform_cost_search": "cost",
    "zero_one_bfs": "cost",
    "bidirectional_search": "steps",
    "ida_star": "steps",
}
# The functions that return no path, each with the JSON key of its answer.
_ANSWER_KEYS = {"flood_fill": "nodes", "distance_layers": "layers", "is_bipartite": "bipartite"}
_NEED_BOTH_WAYS = "bidirectional_search", "is_bipartite"
_MOST_NODES, _LONGEST_BAR, _MOST_FARTHEST = 2_000_000, 50, 4


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("exploring graphs (explore.py)").add_argument
    add("--roads_file", default="data/explore/roads.txt", metavar="FILE", help="for RoadMap")
    add("--greedy", action="store_true", help="for RoadMap: run or replay only greedy_search")
    add("--maze_file", metavar="FILE", help="for DepthFirst, FloodFill and Digging")
    add("--ladder", nargs=2, default=["patties", "foaming"], metavar="WORD", help="for LongLadder")
    add("--puzzle", nargs="+", metavar="TILES", help="row by row; 0 is the blank")
    add("--puzzle_len", type=int, choices=list(_POSITIONS), default=28, help="for FifteenPuzzle")


def run(options: Namespace) -> int:
    pictures = dict.fromkeys(("show_maze_vis", "save_maze"), tuple(_IN_CAVES))
    others = {"replay": PROBLEM_TYPES, "greedy": ["RoadMap"], "ladder_file": (), "puzzle_file": ()}
    runner.check_flags(options, {**pictures, **others})
    gui.check_requirements(options)
    return runner.solve(options, list(_tasks(options)))


class FindPath(ReplayedTask):
    modules = ("explore",)

    def __init__(self, options: Namespace, name: str, function: str, graph: NodeGraph) -> None:
        self.name, self.algorithm, self.graph = name, function, graph
        self.facts = {"moves": None}
        self.options = options
        self._answer: Any = None
        self._path: list[str] = []

    def call(self, progress: runner.Progress) -> Any:
        with _expecting_its_kind(self.algorithm):
            if self.recorder:
                self._answer = call_recorded(self.recorder, self.algorithm, self.graph, _MOST_NODES)
            else:
                self._answer = call(
                    self.algorithm, self.graph, lambda _: progress.step(), _MOST_NODES
                )
        return self._answer

    def check(self, answer: list[Node], result: runner.Result) -> None:
        graph, self._path = self.graph, list(map(name_of, answer))
        runner.check_path(self.algorithm, answer, graph, _why_unsolvable)
        result.facts |= {"moves": len(answer) - 1, "path": answer}
        result.found, result.drawing = (
            runner.count_of(len(answer) - 1, "move"),
            _drawn_path(graph, answer),
        )
        if isinstance(graph, Drawn) or (isinstance(graph, Cave) and graph.digging):
            result.facts["cost"] = graph.path_cost(answer)
            result.found += f", cost {graph.path_cost(answer)}"

    def effort(self, steps: int) -> str:
        return f"{runner.count_of(steps, 'node')} expanded"

    def record(self, result: runner.Result) -> dict[str, Any]:
        return super().record(result) | {"message": result.message or result.summary}

    def picture(self) -> Picture:
        return picture(self.algorithm, self.graph, self.notes, self._answer)

    def show(self, result: runner.Result) -> None:
        super().show(result)
        if self.options.show_maze_vis or self.options.save_maze:
            maze = self.options.workspace.provided("maze").Maze(self.name)
            gui.show_search(self.options, maze, result, Expansions(self.notes).expanded, self._path)


@contextmanager
def _expecting_its_kind(function: str) -> Iterator[None]:
    try:
        yield
    except WrongKind as wrong:
        raise runner.WrongAnswer(f"{function} returned {wrong}; see its docstring.") from None


class Flood(FindPath):
    graph: Cave

    def check(self, answer: list[Node], result: runner.Result) -> None:
        cave, cells = self.graph, set(answer)
        result.drawing = cave.draw(answer)
        for cell in sorted(cells, key=repr):
            if cave.marks.get(cell, "%") == "%":
                raise runner.WrongAnswer(f"{cell} is not an open cell.")
        for cell in [cave.start, *(way for wet in sorted(cells) for way, _ in cave.edges(wet))]:
            if cell not in cells:
                raise runner.WrongAnswer(f"{cell} can be reached, but is left out.")
        result.found, result.facts["cells"] = runner.count_of(len(cells), "cell"), len(cells)


class MapSpace(FindPath):
    def check(self, answer: list[list[Node]], result: runner.Result) -> None:
        start, boards = self.graph.start, [board for layer in answer for board in layer]
        if answer[:1] != [[start]] or not all(answer) or len(set(boards)) < len(boards):
            raise runner.WrongAnswer(
                "Layer 0 must be the start, no layer empty, and no board in two."
            )
        if not all(isinstance(board, tuple) and sorted(board) == sorted(start) for board in boards):
            raise runner.WrongAnswer("A layer holds something that is not a board.")
        with _expecting_its_kind("is_bipartite"):
            bipartite = call("is_bipartite", self.graph, lambda _: None, 0, nodes=list(boards))
        sizes = [len(layer) for layer in answer]
        mean = sum(depth * size for depth, size in enumerate(sizes)) / len(boards)
        farthest = sorted("".join(map(str, board)) for board in answer[-1])
        lines = [
            f"{depth:3} {size:7,} {'#' * -(-size * _LONGEST_BAR // max(sizes))}"
            for depth, size in enumerate(sizes)
        ]
        lines += [f"Farthest: {' '.join(farthest[:_MOST_FARTHEST])}", f"is_bipartite: {bipartite}"]
        result.drawing = "\n".join(lines)
        result.found = f"{len(boards):,} positions, mean distance {mean:.2f}"
        result.facts |= {"positions": len(boards), "layers": sizes, "mean": mean}
        result.facts |= {"farthest": farthest, "bipartite": bipartite}


class OnTypedGraph(FindPath):
    """Any of the searches, on the graph of `main.py --graph`."""

    keeps_notes = True

    def __init__(self, options: Namespace, name: str, graph: TypedGraph, function: str) -> None:
        _check_suits(function, graph)
        self._typed = graph if options.use_heuristic else graph.without_heuristic()
        h: dict[str, Any] = self._typed.h  # Unlike the tests' numbers, these may be fractions.
        edges: dict[str, dict[str, Any]] = graph.edges
        drawn = Drawn([], graph.start, graph.goals, h)
        drawn.leaving = {node: list(costs.items()) for node, costs in edges.items()}
        name = name if function not in _ANSWER_KEYS else f"The graph from {graph.start}"
        super().__init__(options, name, function, drawn)
        self.facts = {"moves": None, "order": None}

    def check(self, answer: Any, result: runner.Result) -> None:
        function = self.algorithm
        if function not in _ANSWER_KEYS:
            path, measure = list(map(name_of, answer)), _MEASURES.get(function)
            uses_h = function == "ida_star"
            graph_run.report_path(self, result, self._typed, function, path, measure, uses_h)
            return
        graph_run.report_order(self, result)
        if function == "flood_fill":
            answer = sorted(map(name_of, answer))
        elif function == "distance_layers":
            answer = [sorted(map(name_of, layer)) for layer in answer]
        result.facts[_ANSWER_KEYS[function]] = answer
        result.drawing += "\n" + fill(f"It returned: {answer}")
        if answer != (right := _right_answer(function, self._typed)):
            raise runner.WrongAnswer(fill(f"{function} should return {right}."))


def _right_answer(function: str, graph: TypedGraph) -> Any:
    """Of a function that returns no path, with the nodes of each set in sorted order."""
    if function == "is_bipartite":
        # Each edge ties one colour of a node to the other colour of its neighbour.
        steps = [(node, onward) for node, costs in graph.edges.items() for onward in costs]
        ties = Islands(
            ((one, red), (other, not red)) for one, other in steps for red in (True, False)
        )
        return all(
            ties.name_of((node, True)) != ties.name_of((node, False)) for node in graph.edges
        )
    judge = TraceJudge(TypedGraph(graph.edges, graph.start, [], {}), by_steps=True)
    judge.right_ending(most_steps=len(graph.edges))  # With no goal, it reaches all that it can.
    depths = judge.expanded
    if function == "flood_fill":
        return sorted(depths)
    layers = sorted(set(depths.values()))
    return [sorted(node for node in depths if depths[node] == layer) for layer in layers]


# For `main.py --graph`: the names that --algorithm takes, with the function's own name last.
_GRAPH_NAMES = (
    ("uniform_cost", "ucs", "dijkstra", "uniform_cost_search"),
    ("dfs", "depth_first", "depth_first_search"),
    ("greedy", "greedy_search"),
    ("zero_one_bfs",),
    ("bidirectional", "bidirectional_search"),
    ("ida_star",),
    ("flood_fill",),
    ("distance_layers",),
    ("is_bipartite",),
)
GRAPH_ALGORITHMS = {names: partial(OnTypedGraph, function=names[-1]) for names in _GRAPH_NAMES}


def _check_suits(function: str, graph: TypedGraph) -> None:
    """Refuse a graph for which the handout promises nothing of this function."""
    for node, costs in graph.edges.items():
        for onward, cost in costs.items():
            if function == "zero_one_bfs" and cost not in (0, 1):
                step = f"the step from {node} to {onward} costs {cost}"
                raise KitError(f"{function} needs costs of 0 or 1, but {step}.")
            if function in _NEED_BOTH_WAYS and node not in graph.edges[onward]:
                raise KitError(
                    f"{function} needs edges that run both ways. "
                    f"Write {node} -- {onward} in place of {node} -> {onward}."
                )
    if function == "bidirectional_search" and len(graph.goals) > 1:
        raise KitError(f"{function} takes one goal. Name it, as in: goal {graph.goals[0]}")


def _tasks(options: Namespace) -> Iterator[runner.Task]:
    kind, utils = options.problem_type, options.workspace.provided("utils")
    if kind == "RoadMap":
        both = ["uniform_cost_search", "greedy_search"]
        for trip in runner.pick(options, read_trips(options.roads_file, utils)):
            for function in both[1:] if options.greedy else both[:1] if options.replay else both:
                name = f"{trip['start']} to {trip['goals'][0]}"
                yield FindPath(options, name, function, graph_from(trip, utils))
    elif kind == "LongLadder":
        [(_, asked)] = ladders(options, utils)
        ladder = WordGraph(asked.start, asked.goal, utils.english_words())
        yield FindPath(options, f"{asked.start} to {asked.goal}", "bidirectional_search", ladder)
    elif kind == "PuzzleSpace":
        rows = utils.parse_puzzle(" ".join(options.puzzle or ["012345678"]), "--puzzle")[0]
        board = [tile for row in rows for tile in row]
        name = f"The 8-puzzle from {''.join(map(str, board))}"
        yield MapSpace(options, name, "distance_layers", Tiles(board, board))
    elif kind == "FifteenPuzzle":
        puzzle = _fifteen_puzzle(" ".join(options.puzzle or [_POSITIONS[options.puzzle_len]]))
        yield FindPath(options, " ".join(map(str, puzzle.start)), "ida_star", puzzle)
    else:
        digging = kind == "Digging"
        usual = f"data/explore/{'sealed_cave' if digging else 'cave'}.txt"
        file = maze_path(options.root, options.maze_file) if options.maze_file else usual
        cave = Cave(options.workspace.provided("maze").Maze(file).rows, digging)
        yield (Flood if kind == "FloodFill" else FindPath)(options, file, _IN_CAVES[kind], cave)


def _fifteen_puzzle(text: str) -> Tiles:
    words = re.findall(r"""[^\s,;/|()\[\]"']+""", text)
    if sorted(words) != sorted(map(str, range(16))):
        raise KitError(f"--puzzle: {text!r} is not a 15-puzzle: it needs each of 0 to 15 once")
    board = list(map(int, words))
    # Every slide keeps this sum even or keeps it odd, and at the goal it is odd.
    inversions = sum(early > late > 0 for early, late in combinations(board, 2))
    if (inversions + board.index(0) // 4) % 2 == 0:
        raise KitError(
            f"--puzzle: no slides lead from {text!r} to the goal, which is 1 to 15 in order and "
            "then the blank, so IDA* would never end; swap two tiles"
        )
    return Tiles(board, [*range(1, 16), 0])


def _why_unsolvable(graph: NodeGraph) -> str | None:
    nodes: Iterable[Node]
    if isinstance(graph, Cave):
        nodes = (cell for cell, mark in graph.marks.items() if graph.digging or mark != "%")
    elif isinstance(graph, WordGraph):
        nodes = (word for word in graph.words if len(word) == len(graph.start))
    elif isinstance(graph, Drawn):
        nodes = graph.leaving
    else:
        return None  # A 15-puzzle that has no solution was refused when it was read.
    islands = Islands((node, onward) for node in nodes for onward, _ in graph.edges(node))
    if islands.name_of(graph.start) in map(islands.name_of, graph.goals):
        return None
    return f"no path leads from {graph.start} to a goal"


def _drawn_path(graph: NodeGraph, nodes: list[Node]) -> str:
    if isinstance(graph, Cave):
        return graph.draw(nodes)
    if isinstance(graph, Tiles):
        slid = " ".join(str(after[before.index(0)]) for before, after in pairwise(nodes))
        return draw_boards({"start": nodes[0], "goal": nodes[-1]}) + "\n" + fill(f"Slide: {slid}")
    if isinstance(graph, Drawn):
        legs = [f"{town} -{graph.step_cost(town, onward)}-" for town, onward in pairwise(nodes)]
        return " ".join([*legs, nodes[-1]])
    return fill(" ".join(nodes))
