"""utils.py and maze.py: the helpers, and problem files as people really save them."""

import copy
import runpy
import shutil
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.main_runner import ROOT

utils = runpy.run_path(str(ROOT / "template" / "utils.py"))
maze = runpy.run_path(str(ROOT / "template" / "maze.py"))
Maze, MazeError = maze["Maze"], maze["MazeError"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

MAZE = "%%%%%%\n%P %.%\n%    %\n%.%%%%\n%%%%%%\n"
SAVED_AS = {
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "CRCRLF": lambda text: text.replace("\n", "\r\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without BOM": lambda text: text.encode("utf-16-be"),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "ANSI": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "zero-width spaces": lambda text: text.replace("\n", "\u200b\n").encode(),
    "one trailing space": lambda text: text.replace("\n", " \n", 1).encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n") + " \n").encode(),
    "indented": lambda text: ("    " + text.replace("\n", "\n    ")).encode(),
}


def saved(tmp_path, content):
    file = tmp_path / "mine.txt"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def dictionary_from(tmp_path, content):
    (tmp_path / "data" / "word_ladder").mkdir(parents=True)
    (tmp_path / "data" / "word_ladder" / "dictionary.txt").write_bytes(content)
    return runpy.run_path(shutil.copy(ROOT / "template" / "utils.py", tmp_path))["english_words"]()


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_reader_takes_a_file_however_it_was_saved(tmp_path, form):
    save = SAVED_AS[form]
    assert Maze(saved(tmp_path, save(MAZE))).rows == tuple(MAZE.splitlines())
    assert utils["read_word_ladders"](saved(tmp_path, save("cat dog\nCold, WARM # hm\n"))) == [
        ("cat", "dog"),
        ("cold", "warm"),
    ]
    assert utils["read_puzzle"](saved(tmp_path, save("724506831\n1 2 0, 3 4 5, 6 7 8\n"))) == [
        [[[7, 2, 4], [5, 0, 6], [8, 3, 1]], [1, 1]],
        [[[1, 2, 0], [3, 4, 5], [6, 7, 8]], [0, 2]],
    ]
    words = save("# a list\nCat\ncat\ncaf\xe9\ndog # pet\nice cream\nit's\n")
    assert dictionary_from(tmp_path, words) == {"cat", "dog"}


def test_a_byte_that_is_not_text_is_never_taken_for_a_free_cell(tmp_path):
    assert Maze(saved(tmp_path, b"P\xa0\x85")).rows == ("P ...",)
    with pytest.raises(MazeError, match="line 1"):
        Maze(saved(tmp_path, b"P\xdb."))


def test_an_empty_dictionary_is_an_error(tmp_path):
    with pytest.raises(ValueError, match=r"dictionary\.txt: holds no words"):
        dictionary_from(tmp_path, b"")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("###B#\n#\nA ###", ("%%%.%", "%    ", "P %%%")),
        ("#####\n#S.G#\n#####", ("%%%%%", "%P .%", "%%%%%")),
        ("    \n P. \n    ", ("    ", " P. ", "    ")),
        ("%%%\nP  \n   \n%.%", ("%%%", "P  ", "   ", "%.%")),
        ("#B# \nA # ", ("%.%", "P %")),
        ("%%%\nP%.\n   ", ("%%%", "P%.", "   ")),
        (" %%%% \n %P.% \n %%%% ", ("%%%%", "%P.%", "%%%%")),
    ],
)
def test_other_styles_of_maze_are_redrawn_in_the_standard_marks(text, rows):
    assert Maze.from_text(text).rows == rows


@seeded
@given(st.integers(2, 5), st.integers(1, 5), st.data())
def test_a_mazes_rows_read_back_as_the_same_maze(width, height, data):
    others = data.draw(st.text("% ", min_size=width * height - 2, max_size=width * height - 2))
    marks = "".join(data.draw(st.permutations("P." + others)))
    rows = tuple(marks[at : at + width] for at in range(0, len(marks), width))
    first_read = Maze.from_text("\n".join(rows)).rows
    assert Maze.from_text("\n".join(first_read)).rows == first_read


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", ": holds no maze"),
        ("%%%\n% .\n", ": has no start"),
        ("%%%\n%P \n", ": has no goal"),
        ("%P%\n\n%P.\n", ", line 3: a second start; the first is on line 1"),
        ("%P%\r\n%x.\r\n", ", line 2: 'x' is not part of a maze"),
        ("%P%\n%\t.\n", ", line 2: a tab is not part of a maze"),
        ("P" + "." * 1000, ": has 1 rows and 1001 columns; the limit is 1000"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", ": not plain text"),
        ("{\\rtf1 %P.%}", ": not plain text"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_a_broken_maze_names_its_file_line_and_cause(tmp_path, content, complaint):
    with pytest.raises(MazeError, match=f"mine.txt{complaint}"):
        Maze(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("reader", "content", "complaint"),
    [
        ("read_puzzle", "012345678\n\n012345677\n", ", line 3: '012345677' is not a puzzle"),
        ("read_puzzle", "# none\n", ": holds no puzzles"),
        ("read_word_ladders", "cat dog\ncat\n", ", line 2: 'cat' is not a ladder"),
        ("read_word_ladders", "cat mouse\n", ", line 1: 'cat' has 3 letters and 'mouse' has 5"),
    ],
)
def test_a_broken_list_names_its_file_line_and_cause(tmp_path, reader, content, complaint):
    with pytest.raises(ValueError, match=f"mine.txt{complaint}"):
        utils[reader](saved(tmp_path, content))


@pytest.mark.parametrize("reader", [Maze, utils["read_puzzle"]])
def test_a_missing_or_huge_file_or_a_folder_is_refused(tmp_path, reader):
    for file, cause in [
        (tmp_path / "absent", "cannot be read"),
        (tmp_path, "is a folder"),
        (saved(tmp_path, b" " * 10_000_001), "limit"),
    ]:
        with pytest.raises(ValueError, match=cause):
            reader(file)


def test_data_is_found_from_any_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Maze("data/mazes/grid_single/tiny").start == (1, 3)
    assert len(utils["read_puzzle"]("data/eight_puzzle/5_moves.txt")) == 10
    assert utils["is_english_word"]("Head") and not utils["is_english_word"]("haed")


def test_neighbors_come_down_up_right_left_and_are_counted():
    room = Maze.from_text("  . \n P  \n.   ")
    assert (room.size.x, room.size.y, room.waypoints) == (4, 3, ((0, 2), (2, 0)))
    assert room.neighbors(1, 1) == room.neighbors(1, 1) == ((2, 1), (0, 1), (1, 2), (1, 0))
    assert copy.deepcopy(room.neighbors)(0, 0) == ((1, 0), (0, 1))
    assert room.states_explored == 3


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ([(0, 1), [0, 0], (0, 1), (0, 2)], None),
        ([], "the path is empty"),
        (["x"], "'x' is not a (row, col) cell"),
        ([(0, 0)], "the path starts at (0, 0), not at (0, 1)"),
        ([(0, 1), (0, 2), (0, 3)], "(0, 3) is a wall or lies outside the maze"),
        ([(0, 1), (0, 0), (0, 2)], "the path goes from (0, 0) to (0, 2), which is not next to it"),
        ([(0, 1), (0, 0)], "the path never reaches the goal at (0, 2)"),
        ([(0, 1), (0, 0), (0, 1), (0, 2), (0, 1)], "the path ends at (0, 1), which is not a goal"),
    ],
)
def test_validate_path_gives_the_reason(path, reason):
    assert Maze.from_text(".P.%").validate_path(path) == reason


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [("kitten", "sitting", 3), ("flaw", "lawn", 2), ("", "abc", 3), ("same", "same", 0)],
)
def test_levenshtein_distance(first, second, distance):
    measure = utils["levenshteinDistance"]
    assert measure(first, second) == measure(second, first) == distance


@seeded
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), unique=True, max_size=8))
def test_mst_cost_agrees_with_networkx_and_leaves_its_input_alone(cells):
    def taxicab(first, second):
        return abs(first[0] - second[0]) + abs(first[1] - second[1])

    graph = nx.Graph([(*pair, {"weight": taxicab(*pair)}) for pair in combinations(cells, 2)])
    expected, before = nx.minimum_spanning_tree(graph).size("weight"), list(cells)
    for objectives in cells, frozenset(cells), iter(cells):
        assert utils["compute_mst_cost"](objectives, taxicab) == expected
    assert cells == before


def test_pacmans_ghosts_and_capsules_are_free_cells():
    assert maze["Maze"].from_text("%%%%%\n%PoG.\n%%%%%").rows[1] == "%P  ."


@pytest.mark.parametrize(
    ("scenarios", "ends"),
    [(None, ((0, 1), (1, 3))), ("version 1\n0\ta.map\t4\t2\t3\t0\t0\t1\t4.0\n", ((0, 3), (1, 0)))],
)
def test_reads_a_movingai_map(tmp_path, scenarios, ends):
    (tmp_path / "a.map").write_text("type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n@.T.\r\nG.S.\r\n")
    if scenarios:
        (tmp_path / "a.map.scen").write_text(scenarios)
    read = maze["Maze"](tmp_path / "a.map")
    assert (read.start, *read.waypoints) == ends and not read.navigable(0, 2)
