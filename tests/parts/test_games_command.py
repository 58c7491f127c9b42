"""main.py's problem types for games."""

import re
import shlex
import subprocess
import sys

import pytest

from autograder.assignment import load_assignment
from autograder.staff.template import template_files
from tests.support.courses import handout_readme
from tests.support.main_runner import ROOT, SOLUTION, records, run_main

HANDOUT = (ROOT / "autograder/parts/games/staff/handout.md").read_text(encoding="utf-8")
COMMANDS = re.findall(r"(?m)^python main.py (--problem_type.*)", HANDOUT)


def play(typed, *arguments, code=SOLUTION):
    # -S leaves only the standard library.
    command = [sys.executable, "-S", ROOT / "main.py", "--code", code, *arguments]
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=120)


def with_code(folder, extra):
    reference = (SOLUTION / "games.py").read_text(encoding="utf-8")
    (folder / "games.py").write_text(f"{reference}\n{extra}\n", encoding="utf-8")
    return folder


@pytest.mark.parametrize("command", COMMANDS)
def test_the_handouts_commands_need_only_the_standard_library(command):
    result = play("4\nq\n", *shlex.split(command))
    assert (result.returncode, result.stderr) == (0, "")
    assert " plays " in result.stdout


def test_the_handout_states_the_limit_on_leaves():
    assert len(COMMANDS) == 6
    assert "times 1.3, plus 5." in handout_readme(load_assignment(ROOT, "games"))


def test_json_gives_value_move_and_leaves_and_nothing_else(tmp_path):
    code = with_code(tmp_path, "print('hello')")
    result = run_main("--problem_type=GameTree", "--compare", "--json", code=code)
    seen = [(line["value"], line["move"], line["leaves"]) for line in records(result)]
    assert seen == [(3, "a", 9), (3, "a", 7)]


def test_the_listed_positions_are_what_their_comments_say():
    win, block, two_threats, *_ = records(run_main("--problem_type=ConnectFour", "--json"))
    assert (win["value"], win["move"]) == (1035, 3)
    assert block["move"] == 4
    assert (two_threats["value"], two_threats["move"]) == (1035, 3)


def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path):
    path = tmp_path / "positions.txt"
    path.write_bytes("# Mine\r\n\r\n  Depth\u00a02 :4,1,4 14 ".encode("utf-16"))
    [record] = records(run_main("--problem_type=ConnectFour", "--game_file", path, "--json"))
    assert (record["problem"]["setup"]["played"], record["move"]) == ([4, 1, 4, 1, 4], 4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("4 4 5", "is not a position"),
        ("depth 2: 4 8", "move 2: 8 is not one of the legal moves"),
        ("depth 2: 4 x", "is not a list of moves"),
        ("depth 2: 11223344", "move 8: the game is already over"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = tmp_path / "positions.txt"
    path.write_text(f"depth 1: 4\n{line}\n", encoding="utf-8")
    result = run_main("--problem_type=ConnectFour", "--game_file", path)
    assert result.returncode == 2
    assert f"{path}, line 2: " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("GameTree --tree [[1],[]]", "is not a tree"),
        ("Nim --counters 99", "takes too long"),
        ("Nim --depth 2", "--depth does not go with Nim"),
        ("Nim --human --json", "cannot be used together"),
        ("ConnectFour --algorithm minimax", "Connect Four is too large"),
        ("ConnectFour --number 9", "the last problem is number 5"),
        ("TicTacToe --algorithm depth_limited", "with --depth"),
    ],
)
def test_flags_that_cannot_work_are_refused(flags, cause):
    result = run_main("--problem_type", *flags.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_template_points_to_its_todo(tmp_path):
    source = template_files(load_assignment(ROOT, "games"))["games.py"]
    (tmp_path / "games.py").write_text(source, encoding="utf-8")
    result = run_main("--problem_type=Nim", "--json", code=tmp_path)
    assert (result.returncode, records(result)[0]["status"]) == (1, "todo")
    assert "TODO(IX): alpha_beta" in result.stderr


@pytest.mark.parametrize("flags", [[], ["--human", "--second"]])
def test_an_illegal_move_by_the_search_is_reported(tmp_path, flags):
    code = with_code(tmp_path, "alpha_beta = lambda game, state: (1, 3)")
    result = play("", "--problem_type=Nim", *flags, code=code)
    assert result.returncode == 1
    assert "returned the move 3, which is not one of [1, 2]" in result.stderr


def test_a_human_can_mistype_take_back_and_win():
    result = play("u\n7\n2\nu\n1\n2\n", "--problem_type=Nim", "--counters", "5", "--human")
    assert "There is no move to take back." in result.stdout
    assert "'7' is not one of the legal moves." in result.stdout
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "You win: the utility is 1.")


def test_the_agent_beats_a_careless_human_at_connect_four():
    result = play("1\n7\n2\n" * 10, "--problem_type=ConnectFour", "--human", "--second")
    assert "You are O (MIN)" in result.stdout
    assert "Your depth_limited wins" in result.stdout


def test_the_end_of_input_ends_the_game():
    result = play("", "--problem_type=TicTacToe", "--human")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "Game abandoned.")
