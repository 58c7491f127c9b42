"""main.py's problem types for backtracking."""

import pytest

from autograder.parts.backtracking.staff import models
from tests.support.backtracking import PUZZLES, REFERENCE, ROWS, submission
from tests.support.main_runner import records, run_main


@pytest.mark.parametrize(("size", "count"), [(1, 1), (3, 0), (4, 2), (6, 4), (8, 92), (10, 724)])
def test_main_counts_the_ways_to_place_queens(size, count):
    result = run_main("--problem_type=Queens", "--size", size, "--json", python=["-S"])
    [record] = records(result)
    assert (result.returncode, record["count"], len(set(record["solutions"]))) == (0, count, count)


def test_main_draws_subsets():
    result = run_main("--problem_type=SubsetSum", "--numbers", 5, 3, 2, "--target", 5)
    assert "take skip skip" in result.stdout
    assert "2 solutions, 10 partial solutions tried" in result.stdout


def test_main_solves_the_public_sudokus():
    found = records(run_main("--problem_type=Sudoku", "--json"))
    assert [record["count"] for record in found] == [1, 3, 0, 1]
    assert found[0]["solutions"] == models.sudoku_solutions(PUZZLES[0], 2)


def test_main_stops_at_the_most_solutions_asked_for(tmp_path):
    (tmp_path / "empty").write_text("0" * 81)
    flags = "--problem_type=Sudoku", "--sudoku_file", tmp_path / "empty", "--most", 3
    assert "3 solutions (stopped there by --most)" in run_main(*flags).stdout


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PUZZLES[0].replace(".", "0"), "utf-8-sig"),
        ("\n".join(["Grid 01", *ROWS[:9], "Puzzle no. 2 (hard)", *ROWS[:9]]), "utf-8"),
        ("\r\n".join(", ".join(row) for row in ROWS[:9]), "utf-16"),
        ("\n---+---+---\n".join(f"{row[:3]}|{row[3:6]}|{row[6:]}" for row in ROWS[:9]), "utf-8"),
    ],
)
def test_a_sudoku_reads_the_same_however_it_is_written(tmp_path, text, encoding):
    (tmp_path / "mine").write_bytes(text.encode(encoding))
    result = run_main("--problem_type=Sudoku", "--sudoku_file", tmp_path / "mine", "--json")
    assert records(result)[0]["solutions"] == models.sudoku_solutions(PUZZLES[0], 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12345678", "line 1: has 8 cells"),
        ("\n12345678x", "line 2: 'x' is not a cell"),
        ("123456789", "line 1: this puzzle ends after 1 of its 9 rows"),
        ("55" + "." * 79, "line 1: row 0 holds 5 more than once"),
    ],
)
def test_a_bad_sudoku_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "mine").write_text(text)
    result = run_main("--problem_type=Sudoku", "--sudoku_file", tmp_path / "mine")
    assert result.returncode == 2
    assert f"mine, {cause}" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("abs(col - new_col)", "col - new_col", "attack each other"),
        ("yield list(partial)", "yield partial", "changed a solution after giving it"),
        ("yield list(partial)", "yield from [partial[:]] * 2", "Solution 2 was given before"),
        ("partial.pop()", "raise NotImplementedError('TODO(VIII): it')", "Your next step is"),
    ],
)
def test_main_says_what_is_wrong_with_an_answer(tmp_path, old, new, message):
    code = submission(tmp_path, REFERENCE.replace(old, new))
    result = run_main("--problem_type=Queens", "--size", 4, code=code)
    assert result.returncode == 1
    assert message in result.stderr
