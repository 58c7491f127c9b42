"""main.py's problem types for exploring graphs."""

import itertools
import runpy

import pytest

from autograder.parts.explore.staff import models
from tests.support.main_runner import SOLUTION, records, run_main

REFERENCE = runpy.run_path(str(SOLUTION / "explore.py"))
LAYERS = (
    "1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 17110 "
    "23952 20224 24047 15578 14560 6274 3910 760 221 2"
)
HARD = (2, 6, 3, 15, 11, 9, 4, 5, 1, 8, 12, 0, 13, 14, 10, 7)
GOAL = (*range(1, 16), 0)
MAP = "town A 0 0\ntown B 3 4\ntown C 9 9\nroad A B 7\ntrip A B\n"


def with_ending(folder, code):
    """The reference, with code added at its end."""
    (folder / "explore.py").write_text(f"{(SOLUTION / 'explore.py').read_text()}\n{code}\n")
    return folder


def solved(problem_type, *flags):
    result = run_main(f"--problem_type={problem_type}", "--json", *flags)
    assert result.returncode == 0, result.stdout + result.stderr
    return records(result)


@pytest.mark.slow
def test_the_whole_eight_puzzle_space():
    (space,) = solved("PuzzleSpace")
    assert space["layers"] == [int(size) for size in LAYERS.split()]
    assert (space["positions"], round(space["mean"], 2)) == (181_440, 21.97)
    assert space["farthest"] == ["806547231", "876041253"]
    assert space["bipartite"] is True


@pytest.mark.slow
def test_the_fifteen_puzzle_of_41_moves():
    assert REFERENCE["tile_distance"](HARD, GOAL) == 27
    (record,) = solved("FifteenPuzzle", "--puzzle_len", "41")
    path = list(map(tuple, record["path"]))
    assert (record["moves"], path[0], path[-1]) == (41, HARD, GOAL)
    assert all(after in models.slides(before) for before, after in itertools.pairwise(path))


@pytest.mark.parametrize(
    ("ladder", "moves"),
    [("head tail", 5), ("cold warm", 4), ("fool sage", 6), ("patties foaming", 25)],
)
def test_known_ladders(ladder, moves):
    assert solved("LongLadder", "--ladder", *ladder.split())[0]["moves"] == moves


@pytest.mark.parametrize(
    ("problem_type", "shown"),
    [
        ("DepthFirst", "%Poooo%ooooo%"),
        ("FloodFill", "51 cells"),
        ("Digging", "cost 2"),
        ("RoadMap", "Ash -32- Cedar -31- Fern -29- Ivy -31- Kiln"),
        ("FifteenPuzzle", "28 moves"),
    ],
)
def test_main_draws_each_kind_of_problem(problem_type, shown):
    result = run_main(f"--problem_type={problem_type}", python=["-S"])  # The standard library only.
    assert result.returncode == 0 and shown in result.stdout


def test_greedy_takes_fewer_roads_and_a_longer_drive():
    trips = solved("RoadMap")
    assert len(trips) == 6
    for cheapest, greedy in zip(trips[::2], trips[1::2], strict=True):
        assert greedy["moves"] < cheapest["moves"] and greedy["cost"] > cheapest["cost"]


def test_main_rejects_an_illegal_path(tmp_path):
    code = with_ending(tmp_path, "def bidirectional_search(start, goal, _): return [start, goal]")
    result = run_main("--problem_type=LongLadder", code=code)
    assert (
        result.returncode == 1 and "from patties to foaming, is not a legal move" in result.stderr
    )


def test_a_map_reads_the_same_as_a_spreadsheet_saves_it(tmp_path):
    saved = tmp_path / "map.csv"
    saved.write_text(MAP.replace(" ", ",").replace("\n", ",\r\n") + ",,,", encoding="utf-16")
    assert solved("RoadMap", "--roads_file", saved)[0]["cost"] == 7


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("road A Z 3", "no `town` line names Z"),
        ("road A C -3", "road TOWN TOWN LENGTH"),
        ("road B A 2", "already joined"),
        ("town A 1 1", "listed twice"),
        ("format 2", "format 1"),
        ("bridge A B", "expected `town"),
    ],
)
def test_a_bad_map_is_refused_with_its_line(tmp_path, line, complaint):
    (tmp_path / "map.txt").write_text(MAP + line)
    result = run_main("--problem_type=RoadMap", "--roads_file", tmp_path / "map.txt")
    assert result.returncode == 2
    assert "map.txt, line 6" in result.stderr and complaint in result.stderr


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("FifteenPuzzle --puzzle 1 2 3", "is not a 15-puzzle"),
        ("FifteenPuzzle --puzzle 1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "would never end"),
        ("LongLadder --ladder cold xqzt", "not in the dictionary"),
        ("RoadMap --number 9", "the last problem is number 3"),
        ("FloodFill --human", "does not go with"),
    ],
)
def test_bad_flags_are_refused(flags, complaint):
    result = run_main("--problem_type", *flags.split())
    assert result.returncode == 2 and complaint in result.stderr


@pytest.mark.parametrize(
    ("problem_type", "function", "cave", "status"),
    [
        ("DepthFirst", "depth_first_search", "P .", "wrong"),
        ("DepthFirst", "depth_first_search", "P%.", "unsolvable"),
        ("Digging", "zero_one_bfs", "P%.", "wrong"),
    ],
)
def test_no_path_is_wrong_if_there_is_one(tmp_path, problem_type, function, cave, status):
    (tmp_path / "cave").write_text(cave)
    code = with_ending(tmp_path, f"def {function}(*_): return []")
    flags = "--problem_type", problem_type, "--maze_file", tmp_path / "cave", "--json"
    result = run_main(*flags, code=code)
    assert (result.returncode, records(result)[0]["status"]) == (1, status)
