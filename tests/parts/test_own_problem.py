"""A search problem of a course's own, added to a fresh course as docs/customising.md says."""

import json
import re
import shutil
import sys
import zipfile

import pytest

from autograder.staff.catalogue import body, swap
from tests.support.browser import chromium, opened
from tests.support.courses import (
    ROOT,
    Graded,
    contents,
    edit_settings,
    replace_in,
    run,
    searchlab,
    settings_of,
    write_files,
)

pytestmark = pytest.mark.slow

EXAMPLES = {"lights_out": ("X", "LightsOut"), "terrain": ("XI", "Terrain")}


def add_example(course, name):
    """Part III stays on, since it holds the A* that the example needs."""
    example = ROOT / "docs/example-problems" / name
    state = (course / "solution/state.py").read_text() + (example / "state_class.py").read_text()
    files = {
        f"parts/{name}/rules.py": (example / "rules.py").read_text(),
        f"handout/{name}.md": (example / "handout.md").read_text(),
        "solution/state.py": state,
    }
    write_files(course, files)
    parts = {"best_first": settings_of(course)["parts"]["best_first"], name: {"points": 20}}
    edit_settings(course, parts=parts)
    return course


@pytest.fixture(scope="module")
def courses(made, tmp_path_factory):
    found = {}
    for name in EXAMPLES:
        found[name] = add_example(shutil.copytree(made, tmp_path_factory.mktemp(name) / "c"), name)
        searchlab(found[name], "template")
        searchlab(found[name], "golden", "--parts", name)
    return found


def graded(course, folder, *edits):
    sources = {name: (course / "solution" / name).read_text() for name in ("search.py", "state.py")}
    for edit in edits:
        edit(sources)
    return Graded(write_files(folder, sources), cwd=course)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_audit_is_clean(courses, name):
    said = searchlab(courses[name], "audit", "--parts", name, "--pairs", "3")
    assert "true cause named for 13 of 13; 0 misgrades" in said


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_student_can_solve_check_and_replay_in_the_handout(courses, name, tmp_path):
    course, (numeral, problem_type) = courses[name], EXAMPLES[name]
    searchlab(course, "handout", "--out", tmp_path / "handout.zip")
    files = contents(tmp_path / "handout.zip")
    assert f"Part {numeral}: " in files["README.md"].decode()
    assert f"TODO({numeral}): {problem_type}State.get_neighbors" in files["state.py"].decode()
    assert not any("hidden" in file for file in files)

    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        archive.extractall(tmp_path)
    main = [sys.executable, "main.py", "--code", course / "solution"]
    assert "15/15" in run([*main, "--check", numeral], tmp_path)
    solved = run([*main, "--problem_type", problem_type, "--json"], tmp_path).splitlines()
    cases = json.loads(files[f"data/golden/public/{name}.json"])["groups"]["problems"]
    costs = [json.loads(line)["cost"] for line in solved if line.startswith("{")]
    assert costs == pytest.approx([case["expect"]["cost"] for case in cases])

    run([*main, "--problem_type", problem_type, "--replay", "replay.html"], tmp_path)
    with chromium() as browser, opened(browser, tmp_path / "replay.html") as page:
        page.keyboard.press("ArrowRight")
        assert set(page.inner_text("#stage .large")) & {"#", "@"}


@pytest.mark.parametrize(
    ("provided", "kept"), [(True, "heappop("), (False, "TODO(III): best_first_search")]
)
def test_a_week_with_only_this_problem_still_has_a_search(new_course, provided, kept):
    course = add_example(new_course, "lights_out")
    edit_settings(course, parts__best_first__enabled=False, parts__best_first__provided=provided)
    searchlab(course, "template")
    search = (course / "template/search.py").read_text()
    assert kept in search and "def backtrack" in search and "breadth_first_search" not in search


def test_a_broken_search_is_carried_forward(courses, tmp_path):
    for name, (numeral, _) in EXAMPLES.items():
        broken = swap("search.py best_first_search", "heapq.heappop(frontier)", "frontier.pop()")
        result = graded(courses[name], tmp_path / name, broken)
        own = [test for id, test in result.tests.items() if id.startswith(f"{numeral}.")]
        assert sum(test["score"] for test in own) == 20
        assert "Carried forward" in result.tests[f"{numeral}.7"]["output"]


def test_costs_that_are_rounded_another_way_lose_nothing(courses, tmp_path):
    h = """
        rows, cols = (abs(mine - its) for mine, its in zip(self.state, self.goal))
        return rows + cols + (2**0.5 - 2) * min(rows, cols)
    """
    edits = (
        body("state.py TerrainState.compute_heuristic", h),
        swap(
            "state.py",
            "price * (2**0.5 if down and right else 1)",
            "(price**2 * (down**2 + right**2)) ** 0.5",
        ),
        swap("search.py", "continue  # A cheaper", "pass  # A cheaper"),
    )
    assert graded(courses["terrain"], tmp_path / "work", *edits).failed == []


def test_a_diagonal_that_is_cut_short_is_caught(courses, tmp_path):
    short = swap("state.py", "(2**0.5 if down", "(1.414 if down")
    assert "XI.1" in graded(courses["terrain"], tmp_path / "work", short).failed


def test_it_names_its_own_mistakes_under_a_rubric_of_its_own(courses, tmp_path):
    course = shutil.copytree(courses["terrain"], tmp_path / "c")
    rubric = """
from autograder.api import Check, RubricLine, search_part
from autograder.parts.terrain.rules import Terrain

PART = search_part("terrain", "XI", "Terrain", Terrain, tests=[
    RubricLine("XI.1", 1, "test_moves", "Makes the legal moves", [Check.NEIGHBORS]),
    RubricLine("XI.2", 3, "test_h", "h is the handout's", [Check.HEURISTIC]),
    RubricLine("XI.3", 1, "test_goal", "Knows the goal", [Check.GOAL_TEST], hidden=True),
])
"""
    write_files(course, {"parts/terrain/__init__.py": rubric})
    edits = (
        swap("state.py", "long - short + short * 2**0.5", "long + short"),
        swap("state.py", "if is_inside and (", "if not (down and right) and is_inside and ("),
    )
    tests = graded(course, tmp_path / "work", *edits).tests
    seen = [
        (test["score"], test["max_score"], test["extra_data"].get("diagnosis"))
        for id, test in tests.items()
        if id.startswith("XI.")
    ]
    assert seen == [(0, 4, "no_diagonal_moves"), (0, 12, "h_without_diagonals"), (4, 4, None)]


def test_pytest_runs_its_tests(courses):
    said = run([sys.executable, "-m", "pytest", "-q", "parts/terrain"], courses["terrain"])
    assert "11 passed" in said


def test_it_follows_the_courses_tie_break(new_course):
    add_example(new_course, "lights_out")
    edit_settings(new_course, rules={"tie_break": "newer"})
    said = searchlab(new_course, "golden", "--parts", "lights_out", status=2)
    assert "[rules]" in said and "__lt__" in said
    state = new_course / "solution/state.py"
    replace_in(
        state,
        "(mine, self.tiebreak_idx) < (theirs, other.",
        "(mine, -self.tiebreak_idx) < (theirs, -other.",
    )
    searchlab(new_course, "golden", "--parts", "lights_out")
    assert Graded(new_course / "solution", "--parts", "lights_out", cwd=new_course).score == 20


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("// 5)", "// 1)", "estimate: falls from"),
        ("// 5)", "// 6)", "LightsOutState.compute_heuristic gave h ="),
        ("def is_goal", "def is_solved", "LightsOut needs is_goal"),
        ("self.width + 1", "self.wide + 1", "in moves: AttributeError"),
        ('"/".join("".join(str', '"|".join("".join(str', "position must undo arguments"),
        ("position.translate(", "position.translat(", "in draw_position: AttributeError"),
        ("LightsOut(SearchProblem)", "LightsOut(SearchProblem) oops", "SyntaxError"),
        ("    numeral =", "    wrong_estimates = [(0, lambda *_: 1)]\n    numeral =", "a Mistake"),
        ("from random import", "from randon import", "line 3: ModuleNotFoundError"),
    ],
)
def test_a_slip_in_the_rules_is_named(new_course, old, new, message):
    replace_in(add_example(new_course, "lights_out") / "parts/lights_out/rules.py", old, new)
    said = searchlab(new_course, "golden", "--parts", "lights_out", status=2)
    assert "rules.py" in said and message in said and "Traceback" not in said


def test_its_order_of_moves_is_not_taken_for_the_eight_puzzles(courses, tmp_path):
    course, order = shutil.copytree(courses["terrain"], tmp_path / "c"), "above, right, below, left"
    replace_in(course / "solution/state.py", "clockwise from the", f"{order}, from the")
    write_files(course, {"handout/terrain.md": f"The order is {order}."})
    searchlab(course, "handout", "--out", "handout.zip")
    files = contents(course / "handout.zip")
    assert order in files["state.py"].decode() and order in files["README.md"].decode()


def test_each_piece_that_is_missing_is_named(new_course):
    add_example(new_course, "lights_out")
    (new_course / "handout/lights_out.md").unlink()
    said = searchlab(new_course, "section", "lights_out", status=2)
    assert "handout/lights_out.md: is missing" in said
    state = new_course / "solution/state.py"
    others, mark, own = state.read_text().partition("class LightsOutState")
    state.write_text(others + mark + re.sub("# (BEGIN|END) SOLUTION", "#", own))
    assert "leaves students nothing to write" in searchlab(new_course, "template", status=2)
    edit_settings(new_course, parts={"best_first": settings_of(new_course)["parts"]["best_first"]})
    assert "has no [parts.lights_out]" in searchlab(new_course, "template")


def test_listed_problems_take_the_place_of_drawn_ones(new_course):
    add_example(new_course, "lights_out")
    boards = new_course / "data/boards.txt"
    boards.write_bytes(b"\xef\xbb\xbf010\r\n111 \r\n010\r\n\r\n\r\n110\r\n100\r\n002")
    edit_settings(new_course, parts__lights_out__problems=["data/boards.txt"])
    said = searchlab(new_course, "golden", "--parts", "lights_out", status=2)
    assert "boards.txt: problem 2: a board is rows of 0 and 1" in said
    boards.write_bytes(boards.read_bytes().replace(b"2", b"0"))
    searchlab(new_course, "golden", "--parts", "lights_out")
    golden = json.loads((new_course / "data/golden/public/lights_out.json").read_text())
    assert [case["expect"]["cost"] for case in golden["groups"]["problems"]] == [1, 1]
