"""The reference, held to known values and to the independent solver."""

import importlib
import random
import sys
from collections import Counter

import networkx as nx
import pytest

from autograder.probes.counting import watching_expansions
from autograder.probes.graph_state import graph_state_class
from autograder.problems import Graph, Ladder, MultiGoalMaze, Puzzle, SingleGoalMaze
from autograder.problems.puzzle import GOAL
from autograder.staff.models import Model
from autograder.staff.solver import solve
from tests.support import ROOT

LAYERS = (
    "1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 17110 "
    "23952 20224 24047 15578 14560 6274 3910 760 221 2"
)


@pytest.fixture
def code(monkeypatch):
    """Imports the reference's modules for one test."""
    monkeypatch.syspath_prepend(ROOT / "template")
    monkeypatch.syspath_prepend(ROOT / "solution")
    names = ("search", "state", "utils", "maze")
    earlier = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    yield importlib.import_module
    for name in names:
        sys.modules.pop(name, None)
    sys.modules.update(earlier)


def run(code, function, problem):
    """The positions of the reference's path, and how many states it expanded."""
    if isinstance(problem, Graph):
        state_class = graph_state_class(problem, lambda state: None)
    else:
        state_class = getattr(code("state"), problem.state_class)
    expansions = []
    with watching_expansions(state_class, lambda: expansions.append(1)):
        path = getattr(code("search"), function)(problem.start_state(state_class))
    return [problem.position(state.state) for state in path], len(expansions)


@pytest.mark.parametrize("function", ["best_first_search", "breadth_first_search"])
@pytest.mark.parametrize(
    ("start", "goal", "moves"),
    [("head", "tail", 5), ("cold", "warm", 4), ("fool", "sage", 6), ("patties", "foaming", 25)],
)
def test_known_ladders(code, function, start, goal, moves):
    ladder = Ladder(start, goal, code("utils").english_words())
    path, _ = run(code, function, ladder)
    assert ladder.path_fault(path) is None
    assert len(path) - 1 == moves


def test_known_puzzle(code):
    puzzle = Puzzle("724506831")
    assert puzzle.start_state(code("state").EightPuzzleState).h == 18
    assert len(run(code, "best_first_search", puzzle)[0]) - 1 == 26


@pytest.mark.slow
def test_whole_puzzle_space(code):
    puzzle = Puzzle(GOAL)
    layer = [puzzle.start_state(code("state").EightPuzzleState, use_heuristic=False)]
    depths, moves = {layer[0]: 0}, 0
    for state in layer:
        for neighbor in state.get_neighbors():
            moves += 1
            if neighbor not in depths:
                depths[neighbor] = neighbor.dist_from_start
                layer.append(neighbor)
            assert (depths[neighbor] - state.dist_from_start) % 2 == 1  # It is bipartite.
    assert (len(depths), moves // 2) == (181_440, 241_920)
    assert list(Counter(depths.values()).values()) == [int(size) for size in LAYERS.split()]
    assert round(sum(depths.values()) / len(depths), 2) == 21.97
    assert {puzzle.position(state.state) for state in layer[-2:]} == {"876041253", "806547231"}


def random_maze(rng, kind, goals):
    marks = rng.choices("% ", weights=[1, 3], k=63)
    for index, mark in zip(rng.sample(range(63), goals + 1), "P" + "." * goals, strict=True):
        marks[index] = mark
    return kind(["%" * 11, *(f"%{''.join(marks[i : i + 9])}%" for i in range(0, 63, 9)), "%" * 11])


def random_puzzle(rng):
    board = GOAL
    for _ in range(rng.randrange(25)):
        board = rng.choice(list(Model(Puzzle(GOAL)).moves(board)))[0]
    return Puzzle(board)


def random_graph(rng):
    edges = {tuple(rng.sample("SABCDEFG", 2)): rng.randint(1, 9) for _ in range(14)}
    return Graph([f"{a} -{cost}-> {b}" for (a, b), cost in edges.items()], "S", ["G"], {})


MAKERS = [
    random_graph,
    random_puzzle,
    lambda rng: random_maze(rng, SingleGoalMaze, 1),
    lambda rng: random_maze(rng, MultiGoalMaze, 4),
]


@pytest.mark.parametrize("make", MAKERS, ids=["graph", "puzzle", "one goal", "many goals"])
@pytest.mark.parametrize(
    ("function", "mode"), [("best_first_search", "heuristic"), ("breadth_first_search", "steps")]
)
def test_agrees_with_the_solver_on_random_problems(code, make, function, mode):
    for seed in range(25):
        problem = make(random.Random(seed))
        solved = solve(Model(problem), mode)
        path, expanded = run(code, function, problem)
        assert solved.must <= expanded <= len(solved.may)
        if solved.cost is None:
            assert path == []
        else:
            assert problem.path_fault(path) is None
            assert solved.cost == (len(path) - 1 if mode == "steps" else problem.path_cost(path))


def test_the_solvers_pruning_changes_no_answer():
    """Its heuristic limits how much graph it builds. networkx on the whole maze must agree."""
    for seed in range(25):
        maze = random_maze(random.Random(seed), SingleGoalMaze, 1)
        whole = nx.grid_2d_graph(9, 11).subgraph(maze.cells.values())
        distances = nx.shortest_path_length(whole, maze.cells[maze.start])
        assert solve(Model(maze)).cost == distances.get(maze.goals[0])
