"""The replay page in a real browser."""

from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.problems import SingleGoalMaze
from autograder.staff.catalogue import body, swap
from autograder.staff.models import Model
from autograder.staff.solver import solve
from tests.support.browser import chromium, opened
from tests.support.courses import submission
from tests.support.main_runner import SOLUTION, best_first, records, run_main, variation

pytestmark = pytest.mark.slow

LADDER = "--ladder", "cat", "dog"
ASTAR = "search.py best_first_search"
MIDWAY = "The run ended in the middle of this expansion."
NO_MST = swap("state.py", "nearest + self.mst_cache[self.goal]", "nearest")


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def replay(browser, tmp_path):
    @contextmanager
    def run_and_open(*flags, code=SOLUTION, width=1200):
        run_main(*flags, "--replay", tmp_path / "run.html", code=code)
        with opened(browser, tmp_path / "run.html", width) as page:
            yield page

    return run_and_open


def texts(page, *selectors):
    return [page.inner_text(selector) for selector in selectors]


def verdict(page):
    return page.get_attribute("#verdict", "class").removeprefix("notice "), page.inner_text("#why")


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
        page.keyboard.press("Space")  # On the slider, it plays.
        page.wait_for_selector("#result", state="visible")
        assert page.locator("#path li").all_inner_texts() == ["(1, 2)", "(1, 3)", "(1, 4)"]
        assert verdict(page) == ("good", "No step breaks a rule.")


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
def test_the_reference_breaks_no_rule(replay, flags, moves):
    with replay(*flags) as page:
        assert verdict(page) == ("good", "No step breaks a rule.")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("End")
        assert page.inner_text("#current") == f"{moves} moves"
        assert page.locator("#path li").count() == moves + 1


def test_opens_at_the_first_wrong_step_and_json_gives_its_number(replay, tmp_path):
    detour = "next(s for s in start.get_neighbors() if s.state == 'bat').get_neighbors()"
    code = variation(tmp_path, best_first(detour, "return reference(start)"))
    with replay(*LADDER, code=code) as page:
        why = (
            "Step 2 is the first wrong step. It expanded bat (f = 4) while cot (f = 3) was waiting."
        )
        assert verdict(page) == ("bad", why)
        assert texts(page, "#current", "#remark") == ["bat", "This is the first wrong step."]
        page.keyboard.press("End")
        page.click("#to-wrong")
        assert page.inner_text("#where").startswith("Step 2 of")
    flags = *LADDER, "--json", "--replay", tmp_path / "run.html"
    assert records(run_main(*flags, code=code))[0]["first_wrong_step"] == 2
    assert records(run_main(*flags))[0]["first_wrong_step"] is None
    assert "first_wrong_step" not in records(run_main(*LADDER, "--json"))[0]


def test_a_wrong_h_is_broken_down_and_the_goals_left_are_named(replay, tmp_path):
    code = submission(tmp_path / "work", NO_MST)
    with replay("--problem_type=GridMulti", "--maze_file", "tiny", code=code) as page:
        why = "Step 0 is the first wrong step. (1, 3) [ABC] has h = 2; the handout's is 12."
        assert verdict(page) == ("bad", why)
        assert page.inner_text("#breakdown").endswith("The MST of the goals left: 10.")
        page.keyboard.press("End")
        assert {"(3, 1) [AC]", "(1, 5) [BC]"} <= set(states_in(page, "visited"))


def test_a_stale_copy_is_harmless_and_the_graph_is_drawn(replay, tmp_path):
    code = submission(tmp_path / "work", swap(ASTAR, "continue", "pass"))
    with replay("--check", "III.4", code=code) as page:
        assert verdict(page) == ("good", "No step breaks a rule.")
        assert {"S", "G"} <= set(page.locator(".node text").all_text_contents())
    with replay("--maze_file", "medium", code=code) as page:
        assert verdict(page)[0] == "good"
        repeat = "search.expanded.findIndex((seen) => search.firstExpanded[seen.state] < seen.step)"
        page.locator("#scrub").fill(str(page.evaluate(repeat)))
        assert page.inner_text("#remark").endswith("This stale copy is harmless.")
        assert page.get_attribute("#remark", "class") == "faint"


def test_check_replays_the_failing_case(replay, tmp_path):
    code = submission(tmp_path / "work", swap(ASTAR, "neighbor.dist_from_start < known[1]", "0"))
    with replay("--check", "III", code=code) as page:
        assert page.inner_text("h1") == "III.4: the failing case"
        assert verdict(page)[1].startswith("Step 3 is the first wrong step. It returned a path")
        assert page.inner_text("#where") == "Step 3: the result"
        assert page.locator(".edge").count() == 5
        assert page.locator(".edge.walked").get_attribute("data-name") == "S G"


def test_check_replays_a_search_that_never_ends(replay, tmp_path):
    code = submission(tmp_path / "work", body(ASTAR, "while 1: starting_state.get_neighbors()"))
    with replay("--check", "III.1", code=code) as page:
        assert verdict(page)[1].startswith("Step 2 is the first wrong step. It expanded S a second")


@pytest.mark.parametrize(
    "line",
    [
        "return reference(start)[::-1]",
        "start.get_neighbors(); 1 / 0",
        "start.get_neighbors(); type(start).compute_heuristic = stop; start.get_neighbors()",
    ],
)
def test_a_run_that_ends_badly_is_not_green_and_no_step_is_blamed(replay, tmp_path, line):
    stop = "def stop(self): raise KeyboardInterrupt\n"
    with replay(*LADDER, code=variation(tmp_path, stop + best_first(line))) as page:
        assert (verdict(page)[0], page.inner_text("#remark")) == ("", "")
        assert ("line" in page.inner_text("#message")) == ("1 / 0" in line)


@pytest.mark.parametrize(
    ("flags", "drawn", "outcome"),
    [
        (["DepthFirst"], "canvas", "moves"),
        (["FloodFill", "--maze_file", "tiny"], "canvas", "Finished"),
        (["Digging"], "canvas", "moves"),
        (["RoadMap"], "svg", "4 moves"),
        (["RoadMap", "--greedy"], "svg", "moves"),
        (["LongLadder", "--ladder", "cold", "warm"], ".word", "4 moves"),
        (["FifteenPuzzle"], ".board", "28 moves"),
    ],
)
def test_the_exploring_units_searches_are_replayed(replay, flags, drawn, outcome):
    with replay("--problem_type", *flags) as page:
        assert verdict(page)[0] == ("good" if "RoadMap" in flags else "")
        page.keyboard.press("ArrowRight")
        assert page.locator(f"#stage {drawn}").count() and states_in(page, "frontier")
        page.keyboard.press("End")
        assert page.inner_text("#current").endswith(outcome)


@pytest.mark.parametrize(
    ("change", "flags", "said"),
    [
        (("cost > costs[node]", "False"), [], "No step breaks a rule."),
        (("heapq.heappop(frontier)", "frontier.pop()"), [], "Step 2 is the first wrong step."),
        (("(heuristic(neighbor),", "(-heuristic(neighbor),"), ["--greedy"], "Step 2 is the first"),
    ],
)
def test_a_search_of_the_road_map_is_judged(replay, tmp_path, change, flags, said):
    (tmp_path / "explore.py").write_text((SOLUTION / "explore.py").read_text().replace(*change))
    with replay("--problem_type=RoadMap", *flags, code=tmp_path) as page:
        assert verdict(page)[1].startswith(said)


def test_the_whole_frontier_can_be_read(replay):
    with replay("--puzzle", "724506831") as page:
        page.locator("#scrub").fill("700")
        size = int(page.inner_text("#frontier b"))
        for _ in range(size // 50):
            rows = len(states_in(page, "frontier"))
            page.locator("#frontier tr").last.scroll_into_view_if_needed()
            page.wait_for_selector(f"#frontier tr:nth-child({min(rows + 2, size + 1)})")
        assert len(set(states_in(page, "frontier"))) == size > 300


def test_space_presses_the_focused_button_and_a_reload_keeps_the_step(replay):
    with replay("--maze_file", "small") as page:
        page.focus("#forward")
        for _ in range(3):
            page.keyboard.press("Space")
        assert page.inner_text("#play") == "Play"
        page.reload()
        assert page.inner_text("#where").startswith("Step 3 of")


def test_a_phone_keeps_the_controls_in_view_and_may_be_dark(replay):
    with replay("--maze_file", "large", width=360) as page:
        page.keyboard.press("End")
        page.locator("#visited").scroll_into_view_if_needed()
        assert page.evaluate("scrollY") > 300 and page.locator("nav").bounding_box()["y"] == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 29)"


def test_a_crash_opens_at_the_state_that_caused_it_and_text_stays_text(replay, tmp_path):
    state = (
        "original = WordLadderState.get_neighbors\n"
        "def get_neighbors(self):\n"
        "    if self.state == 'cot': raise ValueError('</script><img src=x> $data')\n"
        "    return original(self)\n"
        "WordLadderState.get_neighbors = get_neighbors"
    )
    with replay(*LADDER, code=variation(tmp_path, state=state)) as page:
        assert texts(page, "#current", "#remark") == ["cot", MIDWAY]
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
        assert page.inner_text("#message") == "Stopped by Ctrl-C."
        assert page.locator("*").count() < 2000


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("%  ", min_size=22, max_size=22).flatmap(lambda rest: st.permutations("P." + rest)))
def test_a_maze_is_called_unsolvable_exactly_when_the_solver_finds_no_path(marks):
    problem = SingleGoalMaze(["".join(marks[at : at + 6]) for at in range(0, 24, 6)])
    assert (problem.why_unsolvable() is None) == (solve(Model(problem)).cost is not None)
