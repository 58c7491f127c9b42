"""`searchlab golden`, and grading with files that are stale."""

import json

import pytest

from tests.support.courses import (
    ROOT,
    copy_course,
    edit_settings,
    replace_in,
    searchlab,
    write_files,
)

PART = ("--parts", "grid_single")


@pytest.fixture
def folder(tmp_path):
    return copy_course(tmp_path)


def golden_bytes(folder):
    return {path: path.read_bytes() for path in (folder / "data/golden").rglob("*.json")}


@pytest.mark.parametrize("hash_seed", ["1", "2"])
@pytest.mark.slow
def test_output_does_not_depend_on_the_hash_seed(hash_seed):
    parts = "bfs,best_first,eight_puzzle,grid_single,grid_multi"
    searchlab(ROOT, "golden", "--check", "--parts", parts, PYTHONHASHSEED=hash_seed)


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("data/mazes/grid_single/tiny", "%  P%", "% P %", "data/mazes/grid_single/tiny"),
        ("assignment.toml", "searchlab-public-seed", "another", "the seed"),
        ("assignment.toml", '    "data/mazes/grid_single/open",\n', "", "grid_single/open"),
    ],
)
@pytest.mark.slow
def test_stale_files_stop_grading_until_they_are_regenerated(folder, file, old, new, named):
    replace_in(folder / file, old, new)
    refused = searchlab(folder, "grade", "solution", *PART, status=2)
    assert "Total" not in refused
    assert f"{named} has changed" in refused

    before = golden_bytes(folder)
    searchlab(folder, "golden", "--check", *PART, status=1)
    assert golden_bytes(folder) == before
    searchlab(folder, "golden", *PART)
    assert "Total: 15/15" in searchlab(folder, "grade", "solution", *PART)


def test_windows_line_ends_do_not_make_them_stale(folder):
    maze = folder / "data/mazes/grid_single/tiny"
    maze.write_bytes(maze.read_bytes().replace(b"\n", b"\r\n"))
    searchlab(folder, "grade", "solution", *PART)


@pytest.mark.slow
def test_changes_are_shown_case_by_case(folder):
    replace_in(folder / "data/mazes/grid_single/tiny", "%  P%", "% P %")
    shown = searchlab(folder, "golden", *PART)
    assert "problems, data/mazes/grid_single/tiny: another problem, cost 8 -> 7" in shown
    assert "grid_single/small" not in shown


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "return manhattan(self.state, self.goal[0])",
            "return 9 * manhattan(self.state, self.goal[0])",
        ),
        (
            "return manhattan(self.state, self.goal[0])",
            "return manhattan(self.state, self.goal[0]) - 1",
        ),
    ],
)
@pytest.mark.slow
def test_a_wrong_reference_writes_nothing(folder, old, new):
    replace_in(folder / "solution/state.py", old, new)
    replace_in(folder / "assignment.toml", "searchlab-public-seed", "another")
    before = golden_bytes(folder)
    said = searchlab(folder, "golden", *PART, status=2)
    assert "no golden file was written" in said
    assert golden_bytes(folder) == before


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2, "inputs": {}, "groups": {}}'])
def test_an_unreadable_file_is_named(folder, text):
    (folder / "data/golden/hidden/grid_single.json").write_text(text)
    said = searchlab(folder, "grade", "solution", *PART, status=2)
    assert "hidden/grid_single.json" in said


def test_an_unsolvable_listed_problem_is_refused_by_name(folder):
    (folder / "data/eight_puzzle/odd.txt").write_text("021345678\n")
    replace_in(folder / "assignment.toml", "27_moves.txt:1", "odd.txt")
    said = searchlab(folder, "golden", "--parts", "eight_puzzle", status=2)
    assert "odd.txt: cannot be graded" in said


@pytest.mark.slow
def test_a_problem_past_the_stated_limit_is_refused_by_name(folder):
    # A spanning tree ignores the walk back out of each dead end, so it guides A* badly here.
    teeth = 18
    wall, corridor = "%" * (2 * teeth + 1), "%" + "P".center(2 * teeth - 1) + "%"
    rows = [wall, corridor, *["% " * teeth + "%"] * 3, "%." * teeth + "%", wall]
    (folder / "data/mazes/grid_multi/comb").write_text("\n".join(rows))
    replace_in(folder / "assignment.toml", "grid_multi/tiny", "grid_multi/comb")
    before = golden_bytes(folder)
    said = searchlab(folder, "golden", "--parts", "grid_multi", status=2)
    assert "comb: cannot be graded: it needs more than 400,000 expansions" in said
    assert golden_bytes(folder) == before


def test_public_files_say_nothing_of_the_seed():
    for path in (ROOT / "data/golden/public").glob("*.json"):
        assert "the seed" not in json.loads(path.read_text())["inputs"]


def test_ladders_are_drawn_from_the_words_that_there_are(tmp_path):
    words = ["shore", "score", "scare", "share", "spare", "spire", "shire", "store", "stare", "ox"]
    course = copy_course(tmp_path, "bfs", "best_first")
    for part in "bfs", "best_first":
        edit_settings(course, **{f"parts__{part}__problems": ["data/ladders.txt"]})
    dictionary = "data/word_ladder/dictionary.txt"
    write_files(course, {dictionary: "\n".join(words), "data/ladders.txt": "shore spire"})
    searchlab(course, "golden", "--parts", "bfs,best_first")
    for part, how_many in ("bfs", 1), ("best_first", 2):
        golden = json.loads((course / f"data/golden/hidden/{part}.json").read_text())
        paths = [case["expect"]["path"] for case in golden["groups"]["problems"]]
        assert len(paths) == how_many
        assert all(len(path) > 2 and set(path) <= set(words) for path in paths)

    write_files(course, {dictionary: "shore\nspire\n"})
    assert "Add more words" in searchlab(course, "golden", "--parts", "bfs", status=2)
