"""`python main.py`, as a student runs it."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support.main_runner import ROOT, SOLUTION, best_first, records, run_main, variation

LADDER = "--ladder", "cold", "warm"


@pytest.mark.parametrize("how", [[], ["--no_heuristic"], ["--algorithm", "bfs"]])
@pytest.mark.parametrize(
    ("flags", "moves"),
    [
        (["--ladder", "HEAD", "tail"], [5]),
        (["--problem_type=EightPuzzle", "--puzzle_len", "10"], [10] * 10),
        (["--problem_type=GridSingle", "--maze_file", "data/mazes/grid_single/small"], [30]),
        (["--problem_type=GridMulti", "--maze_file", "data/mazes/grid_single/small"], [30]),
        (["--maze_file", "data/mazes/grid_multi/small"], [35]),
        (["--puzzle", "012", "345", "678"], [0]),
        (["--number", "4"], [6]),
    ],
)
def test_solves_each_type_with_the_standard_library_alone(tmp_path, flags, moves, how):
    result = run_main("--json", *flags, *how, python=["-S"], cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert [record["moves"] for record in records(result)] == moves


def test_draws_the_path_and_gives_the_figures(tmp_path):
    (tmp_path / "maze").write_text("#####\nA   B\n#####")
    output = run_main("--maze_file", tmp_path / "maze").stdout
    assert "    01234\n  0 %%%%%\n  1 Pooo.\n" in output
    assert "4 moves, 4 states expanded, " in output
    assert "1 _ 2    " in run_main("--puzzle", "102345678").stdout


def test_a_printed_state_shows_g_and_h(tmp_path):
    code = variation(tmp_path, best_first("print(start)", "return reference(start)"))
    assert "WordLadderState('cold', g=0, h=4)" in run_main(*LADDER, code=code).stdout


def test_compare_puts_three_searches_side_by_side():
    flags = "--puzzle_len", "10", "--compare"
    bfs, blind, informed = (record["expanded"] for record in records(run_main(*flags, "--json")))
    assert bfs == blind > 10 * informed
    rows = [line.split() for line in run_main(*flags).stdout.splitlines()]
    assert ["States", "expanded", str(bfs), str(blind), str(informed)] in rows


def test_compare_goes_on_past_a_missing_search(tmp_path):
    result = run_main(*LADDER, "--compare", code=variation(tmp_path, "del breadth_first_search"))
    assert ["Moves", "crashed", "4", "4"] in [line.split() for line in result.stdout.splitlines()]
    assert "does not define breadth_first_search" in result.stderr


def test_the_students_prints_stay_out_of_the_json_and_suit_any_console(tmp_path):
    search = "print('hello')\n" + best_first("print('\\u2192')", "return reference(start)")
    code = variation(tmp_path, search)
    assert [record["moves"] for record in records(run_main(*LADDER, "--json", code=code))] == [4]
    assert "\\u2192" in run_main(*LADDER, code=code, PYTHONIOENCODING="cp1252").stdout


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("return reference(start)[::-1]", "The path is illegal: it begins at warm"),
        ("return reference(start)[::2]", "The path is illegal: step 1"),
        ("return []", "returned [], but this problem has a solution"),
        ("pass", "best_first_search returned None"),
        ("raise SystemExit(0)", "Your code ended the program in best_first_search"),
    ],
)
def test_a_wrong_answer_is_said_to_be_wrong(tmp_path, line, complaint):
    result = run_main(*LADDER, "--json", code=variation(tmp_path, best_first(line)))
    assert (result.returncode, records(result)[0]["moves"]) == (1, None)
    assert complaint in result.stderr


def test_a_gap_names_its_todo_once_and_without_a_traceback(tmp_path):
    code = variation(tmp_path, best_first("raise NotImplementedError('TODO(III): A*')"))
    result = run_main(code=code)
    assert result.returncode == 1
    assert result.stderr.startswith("Your next step is in best_first_search (search.py, line ")
    assert result.stderr.endswith("):\n  TODO(III): A*\n")
    assert result.stderr.count("TODO") == 1


@pytest.mark.parametrize(
    ("state", "error"),
    [("WordLadderState.get_neighbors = lambda self: 1 / 0", "ZeroDivision"), ("if", "SyntaxError")],
)
def test_a_crash_shows_only_the_students_frames(tmp_path, state, error):
    result = run_main(*LADDER, code=variation(tmp_path, state=state))
    files = [line for line in result.stderr.splitlines() if line.startswith("  File")]
    assert result.returncode == 1 and error in result.stderr
    assert "state.py" in files[-1] and all(str(tmp_path) in line for line in files)


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--puzzle", "021345678"], 1, "this puzzle is unsolvable"),
        (["--ladder", "zebra", "mouse"], 1, "no ladder of dictionary words joins"),
        (["--maze_file", "walled"], 1, "the goal at (0, 2) is unreachable"),
        (["--maze_file", "walled", "--problem_type=GridMulti"], 1, "(0, 2) is unreachable"),
        (["--ladder", "cat", "xqz"], 2, "'xqz' is not in the dictionary"),
        (["--puzzle", "12345678"], 2, "--puzzle: '12345678' is not a puzzle"),
        (["--maze_file", "broken"], 2, "broken, line 2: '?' is not part of a maze"),
        (["--puzzle_file", "broken"], 2, "broken, line 1: "),
        (["--maze_file", "absent"], 2, "absent: cannot be read"),
        (["--problem_type=GridSingle", "--maze_file=data/mazes/grid_multi/tiny"], 2, "has 3 goals"),
        (["--problem_type=GridSingle", *LADDER], 2, "--ladder does not go with"),
        (["--puzzle_len", "5", *LADDER], 2, "name different problems"),
        (["--number", "99"], 2, "the last problem is number 11"),
        (["--replay", "search.py"], 2, "must end in .html"),
        (["--save_maze", "state.py"], 2, "must end in .png"),
        (["--code", "absent"], 2, "not a folder"),
        (["--code", "."], 2, "has no search.py"),
    ],
)
def test_what_cannot_be_done_is_said_in_one_line(tmp_path, flags, status, words):
    (tmp_path / "walled").write_text("P%.")
    (tmp_path / "broken").write_text("P .\n%?%")
    result = run_main(*flags, cwd=tmp_path)
    assert (result.returncode, len(result.stderr.splitlines())) == (status, 1)
    assert words in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_a_long_search_shows_progress_and_ends_cleanly_on_ctrl_c(tmp_path):
    code = variation(tmp_path, best_first("while True: start.get_neighbors()"))
    command = [sys.executable, ROOT / "main.py", "--code", code]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its own deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        progress = child.stderr.readline()
        child.send_signal(signal.SIGINT)
        output, errors = child.communicate(timeout=60)
    assert progress.startswith("Searching: ") and "states expanded" in output
    assert child.returncode == 130
    assert errors.endswith("Stopped by Ctrl-C.\n") and "Traceback" not in errors


def test_ctrl_c_says_where_a_search_that_expands_nothing_was(tmp_path):
    code = variation(tmp_path, best_first("import time; time.sleep(1.1); raise KeyboardInterrupt"))
    assert "stuck in best_first_search (search.py, line " in run_main(*LADDER, code=code).stderr


@pytest.mark.parametrize(
    ("flags", "maze"),
    [
        (["--maze_file", "tiny"], "grid_single/tiny"),
        (["--maze_file", "tiny", "--problem_type=GridMulti"], "grid_multi/tiny"),
        (["--maze_file", "corners"], "grid_multi/corners"),
        (["--maze_file", "grid_multi/small"], "grid_multi/small"),
    ],
)
def test_a_provided_maze_has_a_short_name(tmp_path, flags, maze):
    assert records(run_main("--json", *flags, cwd=tmp_path))[0]["problem"] == f"data/mazes/{maze}"


def test_a_students_own_file_comes_before_a_short_name(tmp_path):
    (tmp_path / "tiny").write_text("P.")
    assert records(run_main("--json", "--maze_file", "tiny", cwd=tmp_path))[0]["moves"] == 1


def test_an_old_copy_of_a_provided_file_is_not_used(tmp_path):
    (variation(tmp_path) / "utils.py").write_text("raise ImportError")
    assert run_main(*LADDER, code=tmp_path).returncode == 0


def test_check_says_what_to_install():
    result = run_main("--check", python=["-S"])
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1 and "pip install -r requirements.txt" in result.stderr


def test_too_old_a_python_gets_one_line():
    pretend = "import runpy, sys; sys.version_info = (3, 9); runpy.run_path(sys.argv[1])"
    result = run_main(python=["-c", pretend])
    assert result.stderr.startswith("main.py needs Python 3.10") and result.stderr.count("\n") == 1


@pytest.fixture
def flat_folder(tmp_path):
    """Laid out like the handout, with the reference as the student's work."""
    for file in ROOT / "main.py", *(ROOT / "template").glob("*.py"), *SOLUTION.glob("*.py"):
        shutil.copy(file, tmp_path)
    for folder in "autograder", "data":
        ignored = shutil.ignore_patterns("staff", "hidden", "__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignored)
    return tmp_path


def test_uses_the_files_beside_it_and_needs_no_staff_code(flat_folder):
    page = flat_folder / "run.html"
    flags = *LADDER, "--json", "--replay", page
    result = run_main(*flags, main=flat_folder / "main.py", code=None, python=["-S"])
    assert records(result)[0]["moves"] == 4
    assert '"isJudged":true' in page.read_text(encoding="utf-8")


def test_a_part_adds_problem_types_and_shares_the_error_handling(flat_folder):
    part = flat_folder / "parts" / "coins"
    part.mkdir(parents=True)
    (part / "__init__.py").write_text(
        "from autograder.part import Part\n"
        "PART = Part('coins', 'XX', 'Coins', 99, (), command='autograder.parts.coins.command')"
    )
    (part / "command.py").write_text(
        "PROBLEM_TYPES = ('Coins',)\n"
        "def add_arguments(parser): parser.add_argument('--coins', type=int)\n"
        "def run(options):\n"
        "    import coins\n"
        "    print(options.root)\n"
        "    return coins.count(options.coins)\n"
    )
    (flat_folder / "coins.py").write_text(
        "def count(coins):\n    if coins: return coins\n    raise NotImplementedError('TODO(XX)')"
    )

    def run(*flags):
        return run_main(*flags, main=flat_folder / "main.py", code=None)

    result = run("--problem_type=Coins", "--coins", "7")
    assert (result.returncode, result.stdout.strip()) == (7, str(flat_folder.resolve()))
    assert run("--problem_type=Coins").stderr.startswith("Your next step is in count (coins.py")
    assert "Coins" in run("--help").stdout


def test_a_part_gives_the_students_search_a_problem_of_its_own(flat_folder):
    part = flat_folder / "parts" / "pets"
    part.mkdir(parents=True)
    (part / "__init__.py").write_text(
        "from autograder.part import Part\n"
        "PART = Part('pets', 'XX', 'Pets', 99, (), command='autograder.parts.pets.command')"
    )
    (part / "command.py").write_text(
        "from autograder.problems import Ladder\n"
        "from autograder.student.searches import solve_problems\n"
        "PROBLEM_TYPES = ('Pets',)\n"
        "def add_arguments(parser): pass\n"
        "def run(options):\n"
        "    words = options.workspace.provided('utils').english_words()\n"
        "    return solve_problems(options, [('pets', Ladder('cat', 'dog', words))])\n"
    )
    flags = "--problem_type=Pets", "--compare", "--json"
    result = run_main(*flags, main=flat_folder / "main.py", code=None)
    assert [record["moves"] for record in records(result)] == [3, 3, 3]
