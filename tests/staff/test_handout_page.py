"""README.html: its runs, its examples of Python, and the page in a real browser."""

import base64
import doctest
import json
import re
from code import InteractiveConsole

import pytest
from bs4 import BeautifulSoup

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.staff.handout_page.page import as_figure, web_page
from autograder.staff.handout_page.runs import Runs
from autograder.staff.handout_text import handout_text
from tests.support.browser import chromium, opened
from tests.support.courses import (
    ROOT,
    copy_course,
    doubling_course,
    edit_settings,
    searchlab,
    write_files,
)

ALGORITHMS = (
    "breadth_first_search best_first_search depth_first_search flood_fill distance_layers "
    "is_bipartite uniform_cost_search greedy_search zero_one_bfs bidirectional_search ida_star "
    "all_solutions minimax alpha_beta depth_limited"
)


@pytest.fixture(scope="module")
def text():
    return handout_text(load_assignment(ROOT, "all"), {})


@pytest.fixture(scope="module")
def file(text, tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("page"), text.files()) / "README.html"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def player(page, function):
    figure = page.locator(f'figure[data-function="{function}"]')
    frame = figure.locator("iframe").element_handle().content_frame()
    frame.wait_for_selector("#stage svg")
    return frame


def frontier(frame):
    return frame.locator("#frontier td:first-child").all_inner_texts()


def rows(run):
    return [line[2:-2].split(" | ") for line in run.text.splitlines() if line[:2] == "| "][1:]


def test_each_algorithm_has_a_run_that_does_what_its_text_says(text):
    runs = {run.function: run for run in text.runs}
    assert list(runs) == ALGORITHMS.split()
    expanded = {name: " ".join(row[1] for row in rows(run)) for name, run in runs.items()}
    assert expanded["breadth_first_search"] == "S A B C D E F H I"
    assert [row[3] for row in rows(runs["best_first_search"])] == [
        "A 5, C 5, B 6, D 8",
        "C 5, B 5, D 8",
        "B 5, D 8, G 8",
        "G 6, D 8",
    ]
    assert "D" not in expanded["flood_fill"]
    assert runs["is_bipartite"].text.endswith("False.") and len(rows(runs["is_bipartite"])) == 2
    assert runs["uniform_cost_search"].text.endswith("S A B G.")
    assert runs["greedy_search"].text.endswith("S B G.")
    assert expanded["ida_star"] == "S A S A B D"
    assert len(rows(runs["all_solutions"])) == 13 and "5 solutions" in runs["all_solutions"].text
    tried = {name: {row[0] for row in rows(runs[name])} for name in ("minimax", "alpha_beta")}
    assert tried["minimax"] - tried["alpha_beta"] == {"`/b/b`", "`/b/c`"}
    assert all(runs[name].text.endswith("(3, 'a').") for name in tried)
    assert runs["depth_limited"].text.endswith("(7, 'c').")


def test_both_files_have_every_run_and_no_broken_link(text):
    files = text.files()
    assert all(run.text in files["README.md"].decode() for run in text.runs)
    page = BeautifulSoup(files["README.html"], "html.parser")
    assert len(page.select("figure.run table")) == len(text.runs)
    ids = [tag["id"] for tag in page.select("[id]")]
    assert len(ids) == len(set(ids))
    links = set(re.findall(r"\]\(#(.*?)\)", text.text))
    assert "deque" in links and links <= set(ids)


def test_a_link_to_a_heading_that_a_courses_frame_lacks_becomes_text():
    page = web_page("", "## Ours\n\n[a heap](#heapq), [ours](#ours)", {}, is_alone=False)
    assert '<p>a heap, <a href="#ours">ours</a></p>' in page


def test_the_examples_of_python_give_what_they_show(text):
    blocks = re.findall(r"(?s)```pycon\n(.*?)```", text.text)
    assert all(word in "".join(blocks) for word in ("deque", "heapq.heappop", "yield from"))
    for block in blocks:
        example = doctest.DocTestParser().get_doctest(block, {}, "handout", None, 0)
        failed, attempted = doctest.DocTestRunner().run(example)
        assert attempted and not failed


def test_the_examples_of_python_can_be_typed_at_the_prompt(text, capsys):
    """There, unlike in a doctest, an empty line ends a block, and nothing else does."""
    for block in re.findall(r"(?s)```pycon\n(.*?)```", text.text):
        console, shown = InteractiveConsole(), ""
        for line in block.splitlines():
            if line.startswith((">>>", "...")):
                console.push(line[4:])
            else:
                shown += f"{line}\n"
        assert capsys.readouterr() == (shown, "")


def test_no_command_ends_in_a_comment(text):
    """At the prompts of cmd.exe and zsh, a comment is passed on as arguments."""
    commands = re.findall(r"(?m)^python .*", text.text)
    assert commands and [command for command in commands if "#" in command] == []


def test_no_line_of_a_solution_is_in_the_handout(text):
    sources = "".join(path.read_text() for path in ROOT.glob("solution/*.py"))
    regions = re.findall(r"(?s)# BEGIN SOLUTION(.*?)# END SOLUTION", sources)
    lines = {line.strip() for region in regions for line in region.splitlines()[1:]}
    code = {line for line in lines if len(line) > 15 and not line.startswith("#")}
    assert len(code) > 200
    page = BeautifulSoup(text.files()["README.html"], "html.parser")
    shown = page.main.get_text() + "".join(run.data for run in text.runs)
    assert [line for line in code if line in shown] == []
    for run in text.runs:
        assert json.loads(run.data)["code"] == {"files": {}, "steps": {}, "raised": None}


@pytest.mark.slow
def test_every_player_steps_to_its_end_within_its_frame_on_a_phone(browser, file):
    width = 360
    with opened(browser, file, width) as page:
        assert page.evaluate("document.querySelector('img').naturalWidth") > 0
        assert page.evaluate("document.documentElement.scrollWidth") == width
        for function in ALGORITHMS.split():
            frame = player(page, function)
            frame.wait_for_function("innerHeight >= document.body.offsetHeight")
            frame.evaluate("jumpTo(lastStep)")
            assert frame.inner_text("#doing") == "Result"
            assert frame.evaluate("document.body.offsetHeight <= innerHeight"), function
        page.click("nav summary")
        page.click("nav a:text-is('Submitting')")
        assert 0 <= page.locator("#submitting").bounding_box()["y"] < 100


@pytest.mark.slow
def test_the_tests_of_a_part_are_folded_except_on_paper(browser, tmp_path):
    text = handout_text(load_assignment(ROOT, "bfs"), {})
    with opened(browser, write_files(tmp_path, text.files()) / "README.html") as page:
        row = page.locator("details.tests td:text-is('II.1')")
        assert row.count() == 1 and not row.is_visible()
        is_open = "document.querySelector('details.tests').open"
        page.evaluate(f"addEventListener('beforeprint', () => {{ window.printed = {is_open} }})")
        page.pdf()
        assert page.evaluate("printed")
        page.click("details.tests summary")
        assert row.is_visible()


@pytest.fixture
def two_runs(text, browser, tmp_path):
    """Quicker to open and to print than the whole page."""
    runs = [run for run in text.runs if run.function in ("breadth_first_search", "alpha_beta")]
    page = web_page("", "\n\n".join(map(as_figure, runs)), {}, is_alone=True)
    with opened(browser, write_files(tmp_path, {"two.html": page}) / "two.html") as shown:
        yield shown


@pytest.mark.slow
def test_a_reader_steps_through_one_run_and_leaves_the_other(two_runs):
    bfs, games = player(two_runs, "breadth_first_search"), player(two_runs, "alpha_beta")
    bfs.click("#forward")
    two_runs.keyboard.press("ArrowRight")
    assert (bfs.inner_text("#current"), frontier(bfs)) == ("A", ["B", "C", "D", "E"])
    assert bfs.locator(".ring").count() == 3 and not bfs.is_visible("#code")
    assert games.inner_text("#where") == "Step 0 of 21"
    games.locator("#scrub").fill("10")
    assert games.inner_text("#current") == "/b"
    assert games.locator("#figures dd").all_inner_texts() == ["3", "\N{INFINITY}"]


@pytest.mark.slow
def test_paper_gets_each_finished_picture_and_its_steps(two_runs):
    frame = player(two_runs, "alpha_beta")
    frame.click("#forward")
    watched = {frame: ".edge.skipped", two_runs.main_frame: "figure details[open] table"}
    for where, selector in watched.items():
        count = f"window.printed = document.querySelectorAll('{selector}').length"
        where.evaluate(f"addEventListener('beforeprint', () => {{ {count} }})")
    two_runs.pdf()
    assert [where.evaluate("printed") for where in watched] == [2, 2]
    assert frame.inner_text("#where") == "Step 1 of 21"
    assert two_runs.locator("figure details[open]").count() == 0
    two_runs.emulate_media(media="print")
    assert frame.is_visible("#stage svg") and not frame.is_visible("#controls")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tie_break", "order"), [("older", "ABC"), ("newer", "CBA"), ("lower_h", "BCA")]
)
def test_a_run_follows_the_courses_tie_break(browser, tmp_path, tie_break, order):
    course = copy_course(tmp_path)
    edit_settings(course, rules__tie_break=tie_break)
    with Runs(load_assignment(course, "best_first")) as runs:
        graph = "S -1-> A, S -3-> B, S -2-> C, S -9-> G"
        run = runs.record(None, "best_first_search", graph=graph, h={"A": 2, "C": 1})
    assert "".join(row[1][0] for row in rows(run)) == f"S{order}"
    assert re.findall("[A-Z]", rows(run)[0][3]) == [*order, "G"]
    write_files(tmp_path, {"run.html": web_page("", as_figure(run), {}, is_alone=True)})
    with opened(browser, tmp_path / "run.html") as page:
        frame = player(page, "best_first_search")
        frame.click("#forward")
        assert frontier(frame) == [*order, "G"]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ('"minimax", tree=[1]', "can run only breadth_first_search and best_first_search"),
        ('"best_first_search"', "'graph'"),
        ('"best_first_search", graph="S -> G"', "'S -> G' is not a route"),
        ('"best_first_search", graph="S -1-> G", h={"X": 1}', "has no state X"),
        (f'"best_first_search", graph="S{"".join(f" -1-> {n}" for n in range(70))}"', "60 steps"),
    ],
    ids=["function", "no graph", "route", "state", "long"],
)
def test_a_run_that_cannot_be_shown_names_its_file(tmp_path, call, said):
    course = write_files(copy_course(tmp_path), {"handout/bfs.md": f"{{{{ run({call}) }}}}"})
    with pytest.raises(KitError, match=f"bfs.md: the run of .*{said}"):
        handout_text(load_assignment(course, "bfs"), {})


@pytest.mark.slow
def test_the_page_alone_holds_a_courses_files_and_keeps_its_text_as_text(browser, tmp_path):
    course = copy_course(tmp_path / "course")
    title = "Search <b>& </title> games"
    edit_settings(course, title=title)
    section = (
        "![Ours](<a map.png>) [Slides](slides.pdf) [Words](data/word_ladder)\n"
        '{{ run("breadth_first_search", graph="S -1-> </script> -1-> G") }}'
    )
    picture = (ROOT / "template/astar.png").read_bytes()
    files = {"bfs.md": section, "a map.png": picture, "slides.pdf": b"slides"}
    write_files(course / "handout", files)
    site = tmp_path / "site/page.html"
    for _ in range(2):  # It replaces a page of its own.
        assert "Wrote" in searchlab(course, "handout", "--parts", "bfs", "--out", site)
    with opened(browser, site) as page:
        assert page.title() == page.inner_text("h1") == title
        assert page.evaluate("document.querySelector('img[alt=Ours]').naturalWidth") > 0
        address = page.get_attribute("a[download='slides.pdf']", "href")
        assert base64.b64decode(address.partition(",")[2]) == b"slides"
        assert page.locator("a:text-is('Words')").count() == 0
        frame = player(page, "breadth_first_search")
        frame.click("#forward")
        assert frontier(frame) == ["</script>"]

    site.write_text("<p>Our home page</p>")
    assert "left alone" in searchlab(course, "handout", "--out", site, status=2)
    assert site.read_text() == "<p>Our home page</p>"
    assert "builds a zip" in searchlab(course, "handout", "--update", "--out", "a.html", status=2)


OWN_REPLAY = """\
from autograder.api import Example, Replay, TreeWalk, load_student_object, picture_of_tree

def example_of(function, number):
    return Example("doubling", Replay(f"{__name__}:record", {"number": number}, picture), "Twice")

def record(recorder, number):
    walk = TreeWalk(recorder)
    walk.visit(0)
    walk.mark(0, "value", str(load_student_object("doubling", "double")(number)))

def picture(notes, answer):
    return picture_of_tree(notes, lambda moves: "", ("/", "/", ""), "", "done")
"""


@pytest.mark.slow
def test_a_courses_own_part_shows_a_run_of_its_own_reference(tmp_path):
    section = '{{ run("double", number=21) }}'
    files = {"parts/doubling/replay.py": OWN_REPLAY, "handout/doubling.md": section}
    course = write_files(doubling_course(tmp_path), files)
    searchlab(course, "handout", "--out", "page.html")
    page = BeautifulSoup((course / "page.html").read_bytes(), "html.parser")
    assert [cell.text for cell in page.select("figure.run td")] == ["/", "42"]
