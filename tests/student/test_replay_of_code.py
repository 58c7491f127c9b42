"""The student's own code on the replay page, the units' trees, and the page for staff."""

import pytest

from autograder.assignment import load_assignment
from autograder.grading import Grading, find_upload
from autograder.problems import Graph
from autograder.sandbox.job import Job
from autograder.staff.catalogue import body, swap
from autograder.student.replay import graded
from autograder.student.replay.code import code_of
from tests.support import ROOT
from tests.support.browser import opened, texts, verdict
from tests.support.courses import searchlab, submission
from tests.support.main_runner import SOLUTION

pytestmark = pytest.mark.slow

ASTAR = "search.py best_first_search"
NO_UPDATE = swap(ASTAR, "neighbor.dist_from_start < known[1]", "known[1] < 0")
TREE = "--problem_type=GameTree", "--tree", "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"


def marked(page):
    """Each line of this step, with what it came to."""
    rows = page.locator("#source .ran").evaluate_all(
        """(rows) => rows.map((row) => [
            row.querySelector("code").textContent.trim(),
            [...row.querySelectorAll("span")].map((span) => span.textContent),
        ])"""
    )
    return dict(rows)


def variables(page):
    """Of the innermost call."""
    cells = page.locator("#variables table").first.locator("td").all_text_contents()
    return dict(zip(cells[::2], cells[1::2], strict=True))


def unit(folder, file, old, new):
    source = (SOLUTION / file).read_text()
    assert old in source
    (folder / file).write_text(source.replace(old, new))
    return folder


def node(page, name):
    return page.locator(f'.node[data-name="{name}"] text').all_text_contents()


def test_the_lines_of_a_step_are_marked_and_the_real_frontier_is_shown(replay, tmp_path):
    with replay("--check", "III.4", code=submission(tmp_path / "work", NO_UPDATE)) as page:
        assert "return backtrack(visited_states, state)" in marked(page)
        page.click("#to-earlier")
        assert texts(page, "#where", "#current") == ["Step 2 of 2", "A"]
        lines = marked(page)
        assert lines["state = heapq.heappop(frontier)"] == ["state = <A g=1 h=0>"]
        assert lines["if known is None or known[1] < 0:"] == ["5 < 0 is False"]
        assert "heapq.heappush(frontier, neighbor)" not in lines
        assert variables(page)["frontier"] == "[<G g=4 h=0>, <B g=5 h=0>]"
        assert page.locator("#frontier td").all_inner_texts()[:2] == ["B", "2"]
        picture, code = (page.locator(part).bounding_box() for part in ("#picture", "#code"))
        assert picture["y"] == code["y"] and picture["x"] < code["x"]


def test_a_wrong_step_late_in_a_long_run_has_its_lines(replay, tmp_path):
    again = "if len(visited_states) > 4000: state.get_neighbors()\n        if state.is_goal():"
    late = swap("search.py breadth_first_search", "if state.is_goal():", again)
    with replay("--check", "II.4", code=submission(tmp_path / "work", late)) as page:
        assert verdict(page)[0] == "bad" and page.evaluate("run.wrong.number") > 1000
        assert marked(page)["for neighbor in state.get_neighbors():"]
        assert page.locator("*").count() < 2000


def test_a_run_that_is_too_long_to_record_still_shows_how_it_ended(replay, tmp_path):
    limit = "if state.state == '11999': break\n        if state.is_goal():"
    gives_up = swap("search.py breadth_first_search", "if state.is_goal():", limit)
    with replay("--check", "II.4", code=submission(tmp_path / "work", gives_up)) as page:
        assert verdict(page)[1].startswith("Only the first")
        assert page.inner_text("#current") == "No path" and "return []" in marked(page)


def test_the_lines_of_a_loop_that_never_ends_are_recorded(tmp_path):
    work = submission(tmp_path / "work", body(ASTAR, "while True:\n    turns = 1"))
    assignment = load_assignment(ROOT)
    arguments = {"function": "best_first_search", "use_heuristic": True, "after": None}
    arguments["problem"] = Graph(["S -1-> G"], "S", ["G"], {}).to_json()
    job = Job("autograder.probes.search:run_search", ("search",), "", arguments, quiet_seconds=1)
    with Grading(assignment, find_upload(assignment, work), []).open(graded.RECORDER) as student:
        _, reply = graded.record(student, job, graded.replay_of(job, None, None))
    step = code_of(reply.events, {})["steps"][1]
    assert reply.fault.kind == "stalled" and [line[4] for line in step["lines"]] == [10_000] * 2
    assert ["turns", "1"] in step["scopes"][0][1]


def test_a_test_of_a_method_is_shown_call_by_call(replay, tmp_path):
    code = submission(tmp_path / "work", body("state.py manhattan", "return -1  # </script>"))
    with replay("--check", "IV.1", code=code, width=360) as page:
        assert texts(page, "#where", "#current") == ["Step 1 of 1", "manhattan"]
        assert marked(page)["return -1  # </script>"] == ["gives -1"]
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_only_the_second_of_two_calls_is_shown(replay):
    with replay("--check", "II.5") as page:
        page.keyboard.press("ArrowRight")
        assert len(marked(page)["state = frontier.popleft()"]) == 1


def test_a_game_tree_is_drawn_with_the_students_own_bounds(replay):
    with replay(*TREE, width=360) as page:
        page.keyboard.press("End")
        assert page.inner_text("#current") == "(3, 'a')"
        alpha, beta = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"
        assert node(page, "/b")[1:] == [f"{alpha} = 3", f"{beta} = 2", "\N{UPWARDS ARROW}2"]
        assert page.locator(".edge.skipped").count() == 2
        assert page.locator(".node.unseen").all_text_contents() == ["4", "6"]
        assert verdict(page)[0] == "" and page.evaluate("document.body.scrollWidth") == 360


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("alpha >= beta", "False", "It read /b/b, which cannot matter"),
        ("min(beta, value)", "min(alpha, value)", "It left /a without trying /a/b"),
        ("and value < best", "and value != best", "The call for /a gave 8, but /a is worth 3."),
    ],
)
def test_the_first_wrong_step_in_a_game_tree(replay, tmp_path, old, new, why):
    with replay(*TREE, code=unit(tmp_path, "games.py", old, new)) as page:
        assert why in verdict(page)[1] and f" {page.inner_text('#current')}" in why


def test_a_test_of_a_large_game_is_drawn_around_its_route(replay):
    with replay("--check", "IX.5", "--parts", "games") as page:
        page.locator("#scrub").fill("4")
        assert page.locator(".edge.walked").count() == 3 and page.inner_text(".drawing")
        assert "alpha" in variables(page) and page.locator(".node").count() < 50


def test_backtracking_opens_where_it_went_past_a_dead_end(replay, tmp_path):
    test = "if problem.is_viable(partial):"
    code = unit(tmp_path, "backtracking.py", test, test.replace(":", " or True:"))
    with replay("--check", "VIII.4", "--parts", "backtracking", code=code) as page:
        assert "though is_viable rejected" in verdict(page)[1]
        assert page.locator(".node.dead").count() and variables(page)["partial"]


def test_a_test_of_the_exploring_unit_is_replayed(replay, tmp_path):
    code = unit(tmp_path, "explore.py", "heapq.heappop(frontier)", "frontier.pop()")
    with replay("--check", "VII.6", "--parts", "explore", code=code) as page:
        assert verdict(page)[0] == "bad" and "frontier" in variables(page)


def test_staff_replay_a_hidden_test_of_an_upload_in_the_sandbox(browser, tmp_path):
    trace = tmp_path / "escaped"
    escape = f"try: open({str(trace)!r}, 'w')\n    except Exception: pass\n    frontier = ["
    work = submission(tmp_path / "work", NO_UPDATE, swap(ASTAR, "frontier = [", escape))
    command = "grade", work, "--trust", "--parts", "best_first", "--replay", tmp_path / "run.html"
    hidden = "III.11"
    assert "do not pass it on" in searchlab(ROOT, *command, "--test", hidden)
    with opened(browser, tmp_path / "run.html") as page:
        assert page.inner_text("h1") == f"{hidden}: the failing case"
        assert verdict(page)[0] == "bad" and marked(page)
    assert not trace.exists()
    assert "there is no test 'X.1'" in searchlab(ROOT, *command, "--test=X.1", status=2)
