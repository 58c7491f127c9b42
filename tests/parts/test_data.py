"""The public problems are what their names say, by the independent solver and known values."""

import codecs
import json
import re
import runpy
from collections import Counter

import pytest

from autograder.problems import Ladder, MultiGoalMaze, Puzzle, SingleGoalMaze
from autograder.staff.models import Model
from autograder.staff.solver import solve
from autograder.student import puzzle_distances
from tests.support.main_runner import ROOT

DATA = ROOT / "data"
WORDS = (DATA / "word_ladder" / "dictionary.txt").read_text().splitlines()
Maze = runpy.run_path(str(ROOT / "template" / "maze.py"))["Maze"]
LAYERS = (
    "1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 17110 "
    "23952 20224 24047 15578 14560 6274 3910 760 221 2"
)


def test_the_dictionary_is_clean_and_has_its_licence():
    assert len(WORDS) > 63_000
    assert sorted(set(WORDS)) == WORDS
    assert all(re.fullmatch("[a-z]+", word) for word in WORDS)
    obscene = re.compile(codecs.decode("shpx|ohyyfuvg|^phag|^juber", "rot13"))
    assert not list(filter(obscene.search, WORDS))
    assert "Kevin Atkinson" in (DATA / "word_ladder" / "dictionary_licence.txt").read_text()


@pytest.mark.parametrize(
    ("start", "goal", "moves"),
    [("head", "tail", 5), ("cold", "warm", 4), ("fool", "sage", 6), ("patties", "foaming", 25)],
)
def test_known_ladders_keep_their_length(start, goal, moves):
    assert solve(Model(Ladder(start, goal, set(WORDS)))).cost == moves


def test_every_public_ladder_can_be_solved():
    lines = (DATA / "word_ladder" / "ladder_problems.txt").read_text().splitlines()
    assert lines[:4] == ["cat dog", "cold warm", "head tail", "fool sage"]
    assert all(solve(Model(Ladder(*line.split(), set(WORDS)))).cost for line in lines)


def test_the_distance_table_has_the_known_values():
    table = json.loads((ROOT / puzzle_distances.FILE).read_text())
    layers = Counter("".join(table["digits"]))
    assert " ".join(str(layers[digit]) for digit in puzzle_distances.DIGITS) == LAYERS
    boards = "012345678", "724506831", "876041253", "806547231"
    assert list(map(puzzle_distances.PuzzleDistances(ROOT).get, boards)) == [0, 26, 31, 31]


@pytest.mark.parametrize("moves", [5, 10, 27])
def test_there_are_ten_puzzles_at_each_distance(moves):
    boards = (DATA / "eight_puzzle" / f"{moves}_moves.txt").read_text().split()
    assert len(set(boards)) == len(boards) == 10
    assert not any(Puzzle(board).why_unsolvable() for board in boards)
    assert set(map(puzzle_distances.PuzzleDistances(ROOT).get, boards)) == {moves}
    assert solve(Model(Puzzle(boards[0])), most_states=2500).cost == moves


@pytest.mark.parametrize("file", sorted(DATA.glob("mazes/*/*")), ids=lambda file: file.name)
def test_every_maze_is_clean_and_can_be_solved(file):
    maze = Maze(file)
    assert list(maze.rows) == file.read_text().splitlines()
    assert (len(maze.waypoints) == 1) == (file.parent.name == "grid_single")
    assert SingleGoalMaze(maze.rows).why_unsolvable() is None


@pytest.mark.parametrize(("name", "most"), [("tiny", 60), ("small", 350), ("medium", 2750)])
def test_graded_mazes_with_many_goals_stay_small(name, most):
    problem = MultiGoalMaze(Maze(DATA / "mazes" / "grid_multi" / name).rows)
    assert len(solve(Model(problem)).may) < most
