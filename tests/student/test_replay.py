"""The replay page in a real browser, and the recorded sets behind its verdict."""

from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.problems import Ladder, Puzzle, SingleGoalMaze
from autograder.staff.models import Model
from autograder.staff.solver import solve
from autograder.student import recorded
from autograder.student.solvable import why_unsolvable
from tests.support.browser import chromium, opened
from tests.support.main_runner import ROOT, SOLUTION, best_first, run_main, variation

LADDER = "--ladder", "cat", "dog"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def replay(browser, tmp_path):
    @contextmanager
    def run_and_open(*flags, code=SOLUTION):
        run_main(*flags, "--replay", tmp_path / "run.html", code=code)
        with opened(browser, tmp_path / "run.html") as page:
            yield page

    return run_and_open


def texts(page, *selectors):
    return [page.inner_text(selector) for selector in selectors]


def states_in(page, panel):
    return page.locator(f"#{panel} td:first-child").all_inner_texts()


def test_keys_buttons_and_the_slider_move_through_the_run(replay, tmp_path):
    (tmp_path / "maze").write_text("%%%%%%\n% P .%\n%%%%%%")
    with replay("--maze_file", tmp_path / "maze") as page:
        assert (states_in(page, "frontier"), states_in(page, "visited")) == (["(1, 2)"], [])
        page.keyboard.press("ArrowRight")
        assert states_in(page, "frontier") == ["(1, 3)", "(1, 1)"]
        page.click("#forward")
        assert texts(page, "#current", "#g", "#h", "#f") == ["(1, 3)", "1", "1", "2"]
        assert states_in(page, "frontier") == ["(1, 4)", "(1, 1)"]
        assert states_in(page, "visited") == ["(1, 3)", "(1, 2)"]
        page.locator("#scrub").fill("1")
        assert page.inner_text("#where") == "Step 1 of 2"
        page.keyboard.press("Space")
        page.wait_for_selector("#result", state="visible")
        assert page.locator("#path li").all_inner_texts() == ["(1, 2)", "(1, 3)", "(1, 4)"]
        assert "no record" in page.inner_text("#verdict")


@pytest.mark.parametrize(
    ("flags", "moves"),
    [
        (LADDER, 3),
        ([*LADDER, "--algorithm=bfs"], 3),
        (["--puzzle", "724506831"], 26),
        (["--puzzle_len", "10", "--no_heuristic"], 10),
        (["--problem_type=GridSingle"], 8),
        (["--maze_file", "data/mazes/grid_multi/small"], 35),
    ],
)
def test_the_reference_never_leaves_the_may_set(replay, flags, moves):
    with replay(*flags) as page:
        assert page.inner_text("#verdict").startswith("Every state expanded is one that a correct")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("End")
        assert page.inner_text("#current") == f"{moves} moves"
        assert page.locator("#path li").count() == moves + 1


def test_points_to_the_first_needless_expansion(replay, tmp_path):
    detour = "next(s for s in start.get_neighbors() if s.state == 'bat').get_neighbors()"
    code = variation(tmp_path, best_first(detour, "return reference(start)"))
    with replay(*LADDER, code=code) as page:
        assert page.inner_text("#verdict").startswith("Step 2 is the first")
        page.click("#to-stray")
        assert page.inner_text("#current") == "bat"
        assert "never needs" in page.inner_text("#remark")


def test_a_crash_opens_at_the_state_that_caused_it_and_text_stays_text(replay, tmp_path):
    state = (
        "original = WordLadderState.get_neighbors\n"
        "def get_neighbors(self):\n"
        "    if self.state == 'cot': raise ValueError('</script><img src=x> $data')\n"
        "    return original(self)\n"
        "WordLadderState.get_neighbors = get_neighbors"
    )
    with replay(*LADDER, code=variation(tmp_path, state=state)) as page:
        assert texts(page, "#current", "#remark") == ["cot", "This get_neighbors never returned."]
        assert page.inner_text("#message").endswith("ValueError: </script><img src=x> $data")
        assert page.locator("img").count() == 0


@pytest.mark.parametrize("problem_type", ["WordLadder", "EightPuzzle", "GridSingle", "GridMulti"])
@pytest.mark.parametrize(
    "state",
    [
        "syntax error here",
        "for kind in AbstractState.__subclasses__(): kind.get_neighbors = lambda self: [None, 3]",
    ],
    ids=["never started", "nonsense for neighbours"],
)
def test_a_broken_run_can_still_be_stepped_through(replay, tmp_path, problem_type, state):
    with replay("--problem_type", problem_type, code=variation(tmp_path, state=state)) as page:
        for key in "Home", "ArrowRight", "End":
            page.keyboard.press(key)
        assert "Error" in page.inner_text("#message")
        assert page.inner_text("#current") == "No path"


def test_a_stopped_run_of_50_000_expansions_keeps_the_page_small(replay, tmp_path):
    search = best_first(
        "states = [start]",
        "for index in range(50_000): states += states[index].get_neighbors()",
        "raise KeyboardInterrupt",
    )
    with replay("--problem_type=GridMulti", code=variation(tmp_path, search)) as page:
        page.locator("#scrub").fill("49999")
        assert page.inner_text("#where") == "Step 49,999 of 50,000"
        assert "Stopped by Ctrl-C" in page.inner_text("#message")
        assert page.locator("*").count() < 500


def test_a_recorded_set_is_exactly_the_solvers():
    problem = Puzzle("724506831")
    may_set = recorded.load_may_set(ROOT, problem, use_heuristic=True)
    may = solve(Model(problem)).may
    assert (may_set.fewest_moves, len(may_set.numbers)) == (26, len(may))
    assert all(board in may_set for board in may)
    assert "876041253" not in may_set and "<list>" not in may_set


def test_an_edited_problem_or_dictionary_gets_no_stale_set():
    maze = (ROOT / "data" / "mazes" / "grid_single" / "tiny").read_text()
    words = set((ROOT / "data" / "word_ladder" / "dictionary.txt").read_text().split())
    for original, edited in [
        (SingleGoalMaze(maze.splitlines()), SingleGoalMaze(maze.replace(" ", "%", 1).splitlines())),
        (Ladder("cat", "dog", words), Ladder("cat", "dog", words - {"cot"})),
    ]:
        assert recorded.load_may_set(ROOT, original, use_heuristic=True) is not None
        assert recorded.load_may_set(ROOT, edited, use_heuristic=True) is None


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("%  ", min_size=22, max_size=22).flatmap(lambda rest: st.permutations("P." + rest)))
def test_a_maze_is_called_unsolvable_exactly_when_the_solver_finds_no_path(marks):
    problem = SingleGoalMaze(["".join(marks[at : at + 6]) for at in range(0, 24, 6)])
    assert (why_unsolvable(problem) is None) == (solve(Model(problem)).cost is not None)
