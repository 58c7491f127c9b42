"""The games unit: its rules, its cases and its grades."""

import json
from dataclasses import replace
from functools import cache

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.golden import read_golden
from autograder.grading import find_upload, grade, open_sandbox
from autograder.judging.student import Student
from autograder.parts.games import tiny_games
from autograder.parts.games.probes import WatchedGame, run_search
from autograder.parts.games.problems import ConnectFour, IllegalMove, TicTacToe, game_of, question
from autograder.parts.games.staff import cases, mistakes, problems
from autograder.parts.games.staff.catalogue import ENTRIES
from autograder.parts.games.staff.models import AlphaBeta, brute_force
from autograder.staff.cases.builder import Builder
from autograder.staff.golden import golden_files
from autograder.staff.template import template_files
from tests.support import ROOT

REFERENCE = (ROOT / "solution" / "games.py").read_text(encoding="utf-8")
RIGHT_STYLES = [REFERENCE] + [
    entry.sources({"games.py": REFERENCE})["games.py"] for entry in ENTRIES if entry.is_right
]


@pytest.fixture(scope="module")
def assignment():
    return load_assignment(ROOT, "games")


def graded(assignment, folder, source):
    (folder / "games.py").write_text(source, encoding="utf-8")
    return grade(assignment, find_upload(assignment, folder))


def with_settings(assignment, **changes):
    return replace(assignment, settings=msgspec.structs.replace(assignment.settings, **changes))


def made_by(make, assignment, solution=ROOT / "solution"):
    upload = find_upload(assignment, solution)
    with open_sandbox(assignment, upload) as sandbox:
        student = Student(assignment, sandbox.run, upload.problems)
        return make(Builder(assignment, assignment.parts[0], make is cases.hidden, student))


@cache
def functions_of(source):
    names = {}
    exec(source, names)
    return names


def answer_of(function, asked, source=REFERENCE):
    game = game_of(asked)
    watched = WatchedGame(game, lambda: None)
    search = functions_of(source)[function]
    return run_search(search, watched, game.start, asked.get("depth"), game.estimate)


@pytest.mark.slow
def test_tic_tac_toe_is_a_draw_with_the_known_numbers_of_games_and_nodes():
    truth = brute_force(question("TicTacToe"))
    assert (truth["value"], truth["states"]) == (0, 549_946)
    answer = answer_of("minimax", question("TicTacToe"))
    assert (answer["value"], answer["leaves"]) == (0, 255_168)


@pytest.mark.parametrize("function", ["minimax", "alpha_beta"])
def test_nim_with_three_counters_is_won_by_taking_two(function):
    answer = answer_of(function, question("Nim", counters=3))
    assert (answer["value"], answer["move"]) == (1, 2)


@pytest.mark.parametrize(
    ("tree", "value", "leaves"),
    [([[4, 8, 5], [9, 3, 7], [2, 4, 6]], 4, 6), ([[3, 12, 8], [2, 4, 6], [14, 5, 2]], 3, 7)],
)
def test_alpha_beta_reads_the_known_number_of_leaves(tree, value, leaves):
    answer = answer_of("alpha_beta", question("GameTree", tree=tree))
    assert (answer["value"], answer["leaves"]) == (value, leaves)


@pytest.mark.parametrize(
    ("played", "utility"),
    [
        ("1122334", 1035),
        ("12121232", -1034),
        ("12233434474", 1031),
        ("76655454414", 1031),
    ],
)
def test_connect_four_is_won_in_each_direction(played, utility):
    board = ConnectFour([int(digit) for digit in played])
    assert (board.utility(board.start), board.moves(board.start)) == (utility, [])


def test_lines_do_not_wrap_round_the_edge():
    board = ConnectFour()
    assert len(board.lines(board.start)) == 69
    assert not board.is_over("\n".join(["......."] * 4 + [".....XX", "XX.OOO."]))


def test_a_full_column_is_no_move():
    with pytest.raises(IllegalMove):
        ConnectFour([1] * 7)


def test_the_handouts_example_scores_three():
    board = TicTacToe([1, 5, 2])
    assert functions_of(REFERENCE)["score_lines"](board, board.start) == 3


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.recursive(st.integers(-2, 2), lambda tree: st.lists(tree, min_size=1, max_size=3)),
    st.booleans(),
    st.none() | st.integers(0, 4),
    st.lists(st.integers(-2, 2), min_size=30, max_size=30),
)
def test_every_right_style_keeps_to_the_rule_on_trees_full_of_ties(tree, first, depth, estimates):
    asked = question("GameTree", depth, tree=tree, max_first=first, estimates=estimates)
    truth, needed, allowed = (
        brute_force(asked),
        AlphaBeta(asked).reads,
        AlphaBeta(asked, strict=True).reads,
    )
    for source in RIGHT_STYLES:
        answer = answer_of("alpha_beta" if depth is None else "depth_limited", asked, source)
        assert answer["value"] == truth["value"]
        assert answer["move"] in (truth["moves"] or [None])
        assert set(needed) <= set(answer["reads"]) <= set(allowed)


def test_the_reference_scores_full_marks(assignment, tmp_path):
    assert graded(assignment, tmp_path, REFERENCE).score == 20


def test_the_template_scores_nothing(assignment, tmp_path):
    report = graded(assignment, tmp_path, template_files(assignment)["games.py"])
    assert report.score == 0
    assert all("TODO(IX)" in result.output for result in report.results)
    assert all("is not written yet" in result.output for result in report.results)


def test_an_exact_course_still_accepts_both_conventions_for_a_cut(assignment, tmp_path):
    grading = msgspec.structs.replace(assignment.settings.grading, effort_factor="exact")
    strict = REFERENCE.replace("alpha >= beta", "alpha > beta")
    assert graded(with_settings(assignment, grading=grading), tmp_path, strict).score == 20


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [
        "None",
        "0",
        "(0, None)",
        "(1, 2)",
        "(float('nan'), float('inf'))",
        "(10**400, [])",
        "('\\ud800', '\\ud800' * 10**6)",
        "itertools.count()",
        "[0] * 10**6",
        "(Agreeable(), Agreeable())",
    ],
)
def test_a_constant_or_strange_answer_fails_every_test_in_good_order(assignment, tmp_path, answer):
    source = (
        "import itertools\n"
        "class Agreeable:\n    __eq__ = lambda self, other: True\n"
        f"minimax = alpha_beta = depth_limited = score_lines = lambda *arguments: {answer}\n"
    )
    assert {result.status for result in graded(assignment, tmp_path, source).results} == {"failed"}


@pytest.mark.slow
def test_a_search_that_asks_without_end_is_stopped_by_count(assignment, tmp_path):
    endless = "def minimax(game, state):\n    while True:\n        game.moves(state)\n"
    report = graded(assignment, tmp_path, f"{REFERENCE}\n{endless}")
    assert report.score == 15
    assert "was stopped after" in report.results[0].output


@pytest.mark.slow
def test_the_golden_files_are_current(assignment):
    for path, text in golden_files(assignment).items():
        assert json.loads(path.read_text(encoding="utf-8")) == json.loads(text)


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["one", "two"])
def test_any_seed_gives_games_that_expose_the_rare_mistakes(assignment, seed):
    golden = made_by(cases.hidden, with_settings(assignment, seed=seed))
    for way in *mistakes.TIES_REPLACE, *mistakes.PARENTS_BOUND, *mistakes.WRONG_TABLES:
        games = tiny_games.cases_of(*golden[f"{way.function.name}_battery"])
        assert sum(problems.exposes(case.problem, way) for case in games) >= 4


def test_a_repeated_position_is_drawn_once():
    game = game_of(question("GameTree", tree=[[[1, 2], 5], ["/a/a", 0]]))
    assert game.result("/b", "a") == "/a/a"
    assert "/b/a is /a/a again" in game.draw("/")
    assert game.draw("/").count("/a/a/b = 2") == 1


@pytest.mark.parametrize("function", ["alpha_beta", "depth_limited"])
def test_a_bound_kept_as_a_value_fails_on_a_small_game(assignment, tmp_path, function):
    head, mark, tail = REFERENCE.partition(f"def {function}(")
    key = "(state, depth)" if function == "depth_limited" else "state"
    cached = f"""    table = {{}}
    def search(state, *rest):
        depth = rest[0]
        if {key} not in table:
            table[{key}] = look(state, *rest)
        return table[{key}]
    def look("""
    report = graded(assignment, tmp_path, head + mark + tail.replace("    def search(", cached, 1))
    first = next(result for result in report.results if not result.is_fine)
    assert (first.hidden, first.diagnosis) == (False, "repeated_position_misjudged")
    assert " again" in first.output


def test_a_battery_that_grows_other_games_is_refused(assignment):
    [stored] = read_golden(assignment, assignment.parts[0], False)["minimax_battery"]
    with pytest.raises(KitError, match="the battery is stale"):
        tiny_games.cases_of(msgspec.structs.replace(stored, problem={"limited": True}))


def test_no_cases_are_made_from_a_wrong_reference(assignment, tmp_path):
    (tmp_path / "games.py").write_text(REFERENCE.replace("else min", "else max"), encoding="utf-8")
    with pytest.raises(KitError, match="the reference is wrong on games"):
        made_by(cases.public, assignment, tmp_path)
