"""The replay page in a real browser."""

import re
from itertools import combinations, pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.problems import Graph, SingleGoalMaze
from autograder.staff.catalogue import body, swap
from autograder.staff.models import Model
from autograder.staff.solver import solve
from autograder.student.replay.expansions import picture_of_search
from autograder.student.replay.page import Ending, write_page
from tests.support.browser import opened, texts, verdict
from tests.support.courses import submission
from tests.support.main_runner import SOLUTION, best_first, records, run_main, variation

pytestmark = pytest.mark.slow

LADDER = "--ladder", "cat", "dog"
ASTAR = "search.py best_first_search"
BOXES = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
MIDWAY = "The run ended in the middle of this expansion."
NO_MST = swap("state.py", "nearest + self.mst_cache[self.goal]", "nearest")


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
        search = "view.search"
        repeat = f"{search}.expanded.findIndex((s) => {search}.firstExpanded[s.state] < s.step)"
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


def test_a_state_is_shown_as_it_was_before_get_neighbors_changed_it(replay, tmp_path):
    shallow = swap("state.py", "[tiles[:] for tiles in self.state]", "self.state[:]")
    with replay("--puzzle", "124306785", code=submission(tmp_path / "work", shallow)) as page:
        assert texts(page, "#where", "#current") == ["Step 1 of 5", "124/306/785"]
        assert "get_neighbors changed the state" in verdict(page)[1]
        assert page.inner_text('#files [aria-pressed="true"]') == "state.py"
        boards = page.locator("#stage .row .board").evaluate_all(BOXES)
        assert min(after["left"] - before["right"] for before, after in pairwise(boards)) >= 16


def test_a_second_expansion_of_the_start_is_wrong(replay, tmp_path):
    unmarked = body(
        "search.py breadth_first_search",
        """
        frontier, seen = deque([[starting_state]]), set()
        while not (path := frontier.popleft())[-1].is_goal():
            frontier += [[*path, near] for near in path[-1].get_neighbors() if near not in seen]
            seen |= {route[-1] for route in frontier}
        return path
        """,
    )
    code = submission(tmp_path / "work", unmarked)
    with replay("--maze_file", "tiny", "--algorithm=bfs", code=code) as page:
        start = page.evaluate("run.identities[0]")
        assert verdict(page)[0] == "bad" and f"expanded {start} a second time" in verdict(page)[1]


def test_wrong_goals_are_not_called_an_illegal_move(replay, tmp_path):
    code = submission(tmp_path / "work", swap("state.py", "goal != cell", "goal != self.state"))
    (tmp_path / "maze").write_text("%%%%%\n%P..%\n%%%%%")
    with replay("--maze_file", tmp_path / "maze", code=code) as page:
        assert verdict(page)[1].endswith("from (1, 1) to (1, 2), the goals left are wrong.")
        assert page.inner_text("#breakdown") == "Yours: (1, 2) (1, 3)\nRight: (1, 3)"


@pytest.mark.parametrize("marks_on_removal", [True, False])
def test_the_route_of_a_depth_first_search_is_the_one_that_it_took(
    replay, tmp_path, marks_on_removal
):
    (tmp_path / "explore.py").write_text(
        "def depth_first_search(start, neighbors, is_goal):\n"
        "    stack, seen = [[start]], {start}\n"
        "    while not is_goal((route := stack.pop())[-1]):\n"
        f"        if {marks_on_removal} and route[-1] in seen and len(route) > 1: continue\n"
        "        open(__file__ + '.txt', 'a').write(' '.join(map(str, route)) + '\\n')\n"
        "        new = [near for near in neighbors(route[-1]) if near not in seen]\n"
        f"        seen.update(route[-1:] if {marks_on_removal} else new)\n"
        "        stack += [[*route, near] for near in new]\n"
        "    return route\n"
    )
    (tmp_path / "maze").write_text("%%%%%%\n%P   %\n%    %\n%    %\n%%.%%%\n%%%%%%")
    flags = "--problem_type=DepthFirst", "--maze_file", tmp_path / "maze"
    with replay(*flags, code=tmp_path) as page:
        drawn = page.evaluate(
            """run.steps.map((_, at) => view.search.routeAt(at + 1))
                .map((route) => route.map((seen) => run.identities[seen.state]).join(" "))"""
        )
    assert len(drawn) > 4 and drawn == (tmp_path / "explore.py.txt").read_text().splitlines()


def test_check_keeps_the_expansion_that_crashed_and_its_line(replay, tmp_path):
    line = "cost = self.dist_from_start + 1"
    method = "state.py EightPuzzleState.get_neighbors"
    crash = swap(method, line, f"{line} + 0 // (2 - self.dist_from_start)")
    with replay("--check", "IV.6", code=submission(tmp_path / "work", crash)) as page:
        assert page.inner_text("#source .crashed code").strip().startswith(line)
        assert "state.py, line" in page.inner_text("#message")
        assert texts(page, "#g", "#remark") == ["2", MIDWAY]


def test_check_opens_at_a_wrong_tie(replay, tmp_path):
    newest_first = swap("state.py", "self.tiebreak_idx < other", "self.tiebreak_idx > other")
    with replay("--check", "IV.8", code=submission(tmp_path / "work", newest_first)) as page:
        number = re.match(r"Expansion number (\d+) ", page.inner_text("#message"))[1]
        assert page.inner_text("#where").startswith(f"Step {number} of")
        assert f"It expanded {page.inner_text('#current')}, but" in verdict(page)[1]
        assert "They tie on f" in verdict(page)[1]


def test_a_reload_does_not_open_a_new_run_at_the_old_ones_step(replay, tmp_path):
    with replay("--maze_file", "small") as page:
        page.locator("#scrub").fill("7")
        assert page.url.endswith("#step=7")
        run_main("--maze_file", "medium", "--replay", tmp_path / "run.html")
        page.reload()
        assert page.inner_text("#where").startswith("Step 0 of")


@pytest.mark.parametrize("width", [360, 1200])
def test_no_label_covers_another_on_a_dense_graph(browser, tmp_path, width):
    names = "SABCDEG"
    routes = [f"{a} -{10 + at}-> {b}" for at, (a, b) in enumerate(permutations(names, 2))]
    graph = Graph(routes, "S", ["G"], dict.fromkeys(names, 10))
    picture = picture_of_search([], graph, False, True, None)
    write_page(tmp_path / "run.html", picture, Ending("", "", "wrong", ""), [], {})
    with opened(browser, tmp_path / "run.html", width) as page:
        boxes = page.locator("#stage text").evaluate_all(BOXES)
    assert len(boxes) == len(routes) + 2 * len(names)
    for one, other in combinations(boxes, 2):
        sides = ("left", "right"), ("top", "bottom")
        assert any(one[end] <= other[at] or other[end] <= one[at] for at, end in sides)
