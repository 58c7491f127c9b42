"""`main.py --practice`, from the files of a handout and in a real browser."""

import json
import re
import sys
from random import Random

import networkx as nx
import pytest

from autograder.assignment import load_assignment
from autograder.rules import Rules
from autograder.staff.packaging.handout import handout_files
from autograder.student.practice.page import topics_of
from autograder.student.practice.searches import a_star_topic, bfs_topic
from autograder.student.practice.syllabus import SYLLABUS_FILE, Syllabus
from tests.support import ROOT, on_paper
from tests.support.courses import copy_course, edit_settings, write_files
from tests.support.main_runner import run_main

STOP = "No more leaves are read"
NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "BROWSER": None}


def practise(folder, *flags, **variables):
    """-S hides every package, so this has the standard library alone."""
    variables = NO_DISPLAY | {"PYTHONPATH": None} | variables
    main = folder / "main.py"
    return run_main(
        "--practice", *flags, code=None, main=main, python=["-S"], cwd=folder, **variables
    )


def topics_in(file):
    return json.loads(on_paper.soup_of(file.read_text(encoding="utf-8")).find(id="data").string)


def right_choices(title, figure, rules=""):
    svg = on_paper.soup_of(figure)
    if title == "Alpha-beta":
        return [*map(str, on_paper.leaves_read(on_paper.read_tree(svg))), STOP]
    graph = on_paper.read_graph(svg)
    if title == "BFS":
        return [taken for taken, _ in on_paper.bfs(graph)[0]]
    return [taken for taken, _ in on_paper.a_star(graph, on_paper.tie_break_in(rules))[0]]


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    files = handout_files(load_assignment(ROOT, "bfs,best_first,games", whole=True))
    return write_files(tmp_path_factory.mktemp("handout"), files)


@pytest.fixture(scope="module")
def file(handout):
    done = practise(handout, "questions.html")
    assert done.returncode == 0, done.stderr
    return handout / "questions.html"


@pytest.mark.parametrize("tie_break", ["older", "newer", "lower_h"])
def test_a_star_follows_the_tie_break_and_its_replies_are_true(tie_break):
    ties = 0
    for seed in range(3):
        topic = a_star_topic(Random(seed), Rules(tie_break=tie_break))
        assert on_paper.tie_break_in(" ".join(topic.rules)) == tie_break
        for exercise in topic.exercises:
            graph = on_paper.read_graph(on_paper.soup_of(exercise.figure))
            rows, path = on_paper.a_star(graph, tie_break)
            assert [turn.right for turn in exercise.turns] == [taken for taken, _ in rows]
            assert f"The path is {' '.join(path)}." in exercise.turns[-1].replies["G"]
            for at, turn in enumerate(exercise.turns[1:], 1):
                f = dict(entry.split() for entry in rows[at - 1][1])
                assert set(turn.replies) == set(graph)
                for name, reply in turn.replies.items():
                    if name not in f:
                        is_taken = name in dict(rows[:at])
                        assert ("taken already" if is_taken else "not on the frontier") in reply
                        continue
                    assert re.search(rf"{name} has f = \d+ \+ \d+ = {f[name]}\b", reply)
                    is_tie = name != turn.right and f[name] == f[turn.right]
                    assert ("On a tie" in reply) == is_tie
                    ties += is_tie
    assert ties > 10


def test_bfs_tells_a_deeper_state_from_one_that_joined_later():
    reasons = set()
    for exercise in bfs_topic(Random(0)).exercises:
        assert [turn.right for turn in exercise.turns] == right_choices("BFS", exercise.figure)
        graph = on_paper.read_graph(on_paper.soup_of(exercise.figure))
        depth = nx.shortest_path_length(graph, "S")
        for turn in exercise.turns:
            for name in set(turn.looks) - {turn.right}:
                if turn.looks[name] == "frontier":
                    is_deeper = depth[name] > depth[turn.right]
                    reasons.add(is_deeper)
                    words = f"is {depth[name]} steps from S" if is_deeper else "equally far"
                    assert words in turn.replies[name]
    assert reasons == {False, True}


def test_alpha_beta_reads_what_a_real_search_reads(tmp_path):
    (tmp_path / "assignment.toml").write_bytes((ROOT / "assignment.toml").read_bytes())
    edit_settings(tmp_path, parts={"games": {"points": 1}})
    for seed in range(5):
        (topic,) = topics_of(tmp_path, Random(seed))
        for exercise in topic.exercises:
            right = right_choices(topic.title, exercise.figure)
            assert [turn.right for turn in exercise.turns] == right
            cut = {name for name, look in exercise.last_looks.items() if look == "dead"}
            assert len(cut) >= 2 and cut == exercise.last_looks.keys() - set(right)
            assert all(" is cut." in exercise.turns[-1].replies[name] for name in cut)


def test_the_questions_are_new_each_time_and_the_page_opens(handout, file, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    browser.chmod(0o755)
    done = practise(handout, BROWSER=browser)
    assert "Run this again for new questions" in done.stdout and done.stderr == ""
    if sys.platform == "linux":
        assert (tmp_path / "opened").read_text().strip() == (handout / "practice.html").as_uri()
        assert "Open it in a browser" in practise(handout).stdout
    figures = [
        exercise["figure"]
        for page in (file, handout / "practice.html")
        for topic in topics_in(page)
        for exercise in topic["exercises"]
    ]
    assert len(set(figures)) == len(figures) == 60


def test_it_follows_the_settings_of_the_course_and_of_its_handout(handout, tmp_path):
    course = copy_course(tmp_path, rules__tie_break="newer", parts__bfs__enabled=False)
    assert run_main("--practice", course / "p.html", code=None, main=course / "main.py").stdout
    (topic,) = topics_in(course / "p.html")
    assert (topic["title"], on_paper.tie_break_in(topic["rules"][1])) == ("A*", "newer")

    syllabus = Syllabus.of(load_assignment(course))
    packed = {SYLLABUS_FILE: syllabus.to_json(), "autograder/VERSION": "1"}
    assert Syllabus.read(write_files(tmp_path / "packed", packed)) == syllabus
    assert Syllabus.read(handout) == Syllabus(["bfs", "best_first", "games"], True, "older")

    edit_settings(course, parts={"backtracking": {"points": 1}})
    done = run_main("--practice", course / "p.html", code=None, main=course / "main.py")
    assert done.returncode == 2 and "no part of this assignment has practice" in done.stderr


def test_bad_input_is_named_and_costs_no_file(handout):
    work, syllabus = ((handout / name).read_bytes() for name in ("search.py", SYLLABUS_FILE))
    done = practise(handout, "search.py")
    assert (done.returncode, (handout / "search.py").read_bytes()) == (2, work)
    assert "must end in .html" in done.stderr
    (handout / SYLLABUS_FILE).write_text("{")
    done = practise(handout, "page.html")
    (handout / SYLLABUS_FILE).write_bytes(syllabus)
    assert done.returncode == 2 and "syllabus.json: is missing or damaged" in done.stderr


def test_the_handout_has_nothing_of_the_quiz(handout):
    assert list(handout.rglob("*quiz*")) == []


@pytest.mark.slow
@pytest.mark.parametrize("width", [1200, 360])
def test_a_student_clicks_through_each_topic(browser, file, width):
    from tests.support.browser import opened

    def click(choice):
        page.click("#buttons button" if choice == STOP else f'[data-choice="{choice}"]')
        return page.get_attribute("#reply", "class"), page.inner_text("#reply")

    with opened(browser, file, width, 740) as page:
        for title in "BFS", "A*", "Alpha-beta":
            page.get_by_role("button", name=title, exact=True).click()
            right = right_choices(title, page.inner_html("#figure"), page.inner_text("#rules"))
            look, words = click(right[-1])
            assert look == "notice bad" and re.search("not on the frontier|left to right", words)
            assert click(right[0])[0] == "notice good"
            assert "already" in click(right[0])[1]
            assert [click(choice)[0] for choice in right[1:]] == ["notice good"] * len(right[1:])
            assert page.inner_text("#question") == "Finished, with 2 wrong choices."
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator("#reply").bounding_box()["y"] < 600  # It is seen at once.
            for _ in range(10):
                assert page.evaluate(on_paper.COLLISIONS) == []
                page.locator("#next").dispatch_event("click")
            assert "first question again" in page.inner_text("#reply")


def test_the_keyboard_is_enough(browser, file):
    from tests.support.browser import opened

    def focused():
        return page.evaluate("document.activeElement.dataset.choice")

    with opened(browser, file) as page:
        first, second, *rest = right_choices("BFS", page.inner_html("#figure"))
        for _ in range(4):  # Past the three topics.
            page.keyboard.press("Tab")
        assert focused() == first
        page.keyboard.press("Enter")
        for _ in range(8):
            if focused() != second:
                page.keyboard.press("ArrowRight")
        page.keyboard.press("Space")
        assert page.get_attribute(":focus", "aria-label") == f"{second}, taken"
        page.keyboard.type("".join(rest).lower())
        assert page.inner_text("#question") == "Finished, with no wrong choice."
        page.keyboard.press("Enter")
        assert (page.inner_text("#progress"), focused()) == ("Question 2 of 10.", "S")
