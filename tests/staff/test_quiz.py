"""`searchlab quiz`. Each key is checked against what is printed on its sheet."""

import csv
import math
import re
from collections import Counter
from itertools import combinations
from random import Random

import networkx as nx
import pytest

from autograder.problems import Graph
from autograder.staff.cases.faulty_searches import simulate
from autograder.staff.models import Model
from autograder.student.practice.graphs import random_graph
from tests.support import ROOT, on_paper
from tests.support.courses import edit_settings, replace_in, run, searchlab, snapshot

pytestmark = pytest.mark.slow

COPIES = 12
TITLE = "<b>Søk</b> & " + "a very long title " * 12


def course_in(folder, **changes):
    """The quiz needs only a course's settings."""
    folder.mkdir(exist_ok=True)
    (folder / "assignment.toml").write_bytes((ROOT / "assignment.toml").read_bytes())
    edit_settings(folder, **{"seed": "our secret", **changes})
    return folder


def make_quiz(course, copies=COPIES, *flags):
    searchlab(course, "quiz", "--copies", copies, "--out", "quiz", *flags)
    return course / "quiz"


def page_of(quiz, name):
    return on_paper.soup_of((quiz / name).read_text(encoding="utf-8"))


def key_of(quiz):
    with (quiz / "key.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["copy", "question", "answer"]
    return {(int(row["copy"]), row["question"]): row["answer"] for row in rows}


def solve_sheet(sheet):
    """The answers by label, from the sheet alone."""
    rules, answers = sheet.select_one(".rules").get_text(), {}

    def search(name, graph):
        if name == "BFS":
            return on_paper.bfs(graph)
        return on_paper.a_star(graph, on_paper.tie_break_in(rules))

    for number, question in enumerate(sheet.select(".question"), 1):
        task = question.p.get_text()
        if "alpha-beta" in task:
            tree = on_paper.read_tree(question.svg)
            cut = [it for it in on_paper.leaves_of(tree) if it not in on_paper.leaves_read(tree)]
            answers[str(number)] = f"cross out {', '.join(map(str, cut))}"
            continue
        graph, names = on_paper.read_graph(question.svg), re.findall(r"BFS|A\*", task)
        if "admissible" in task:
            states, edges = on_paper.failures_of_h(graph)
            first = f"not admissible at {', '.join(states)}" if states else "admissible"
            answers[str(number)] = f"{first}; not consistent on {', '.join(map('->'.join, edges))}"
        elif "faulty" in task:
            shown = [[cell.string for cell in row("td")] for row in question("tr")[1:]]
            for (step, *row), (taken, rest) in zip(shown, search(names[0], graph)[0], strict=False):
                if row != [taken, ", ".join(rest)]:
                    answers[str(number)] = f"step {step}; takes {taken}; frontier {', '.join(rest)}"
                    break
        else:
            for letter, name in zip("ab" if names[1:] else [""], names, strict=True):
                rows, path = search(name, graph)
                order = " ".join(taken for taken, _ in rows)
                answers[f"{number}{letter}"] = f"order {order}; path {' '.join(path)}"
    return answers


def solve(quiz):
    return {
        (int(sheet.header.b.string.removeprefix("Copy ")), label): answer
        for sheet in page_of(quiz, "quiz.html").select(".sheet")
        for label, answer in solve_sheet(sheet).items()
    }


def marking_of(quiz):
    """From key.html: each right answer, and the wrong one that each mistake leads to."""
    marking = {}
    for number, section in enumerate(page_of(quiz, "key.html")("section"), 1):
        for right, *wrong in (body("tr") for body in section("tbody")):
            cells = ([cell.string for cell in row("td")] for row in wrong)
            by_mistake = {why: answer for answer, whys in cells for why in whys.split(" Or: ")}
            marking[number, right.th.string] = right.td.string, by_mistake
    return marking


@pytest.fixture(scope="module")
def quizzes(tmp_path_factory):
    """One with all four questions for each tie-break."""
    made = {}
    for tie_break in "older", "newer", "lower_h":
        changes = {"rules__tie_break": tie_break, "parts__games__enabled": True, "title": TITLE}
        made[tie_break] = make_quiz(course_in(tmp_path_factory.mktemp(tie_break), **changes))
    return made


@pytest.mark.parametrize("tie_break", ["older", "newer", "lower_h"])
def test_every_key_is_what_another_solver_makes_of_the_sheet(quizzes, tie_break):
    quiz = quizzes[tie_break]
    key = key_of(quiz)
    assert on_paper.tie_break_in(page_of(quiz, "quiz.html").get_text()) == tie_break
    assert list(key) == [
        (n, at) for n in range(1, COPIES + 1) for at in ["1a", "1b", "2", "3", "4"]
    ]
    assert solve(quiz) == key
    assert {place: right for place, (right, _) in marking_of(quiz).items()} == key


def test_the_common_mistakes_give_wrong_answers(quizzes):
    for quiz in quizzes.values():
        for (_, label), (right, by_mistake) in marking_of(quiz).items():
            assert right not in by_mistake.values()
            if label == "2":
                by_one_term = {f"Orders the frontier by {term} alone." for term in "gh"}
                assert by_one_term <= set(by_mistake) and "no step is wrong" in by_mistake.values()
            else:
                assert len(by_mistake) == {"1a": 6, "1b": 7, "3": 5, "4": 5}[label]


def test_a_wrong_answer_is_what_that_mistake_gives(quizzes):
    """The grader's own faulty searches, which go by the default tie-break, say so."""
    slips = {
        "Orders the frontier by g alone.": "ignores_h",
        "On a tie in f, takes the newer state.": "newest_on_tie",
        "Takes G as soon as it is on the frontier.": "goal_at_generation",
        "Ignores a cheaper route to a waiting state.": "no_update",
        "Lowers the cost of a waiting state, but keeps its old parent.": "old_parent",
    }
    marking = marking_of(quizzes["older"])
    for number, sheet in enumerate(page_of(quizzes["older"], "quiz.html").select(".sheet"), 1):
        graph = on_paper.read_graph(sheet.svg)
        routes = [f"{at} -{cost}-> {to}" for at, to, cost in sorted(graph.edges(data="cost"))]
        model = Model(Graph(routes, "S", ["G"], dict(graph.nodes(data="h"))))
        for mistake, slip in slips.items():
            faulty = simulate(model, slip)
            answer = f"order {' '.join(faulty.sequence)} G; path {' '.join(faulty.path)}"
            assert marking[number, "1b"][1][mistake] == answer

        def mirrored(tree):
            return tree if isinstance(tree, int) else [mirrored(child) for child in tree[::-1]]

        tree = on_paper.read_tree(sheet.select_one(".tree"))
        cut = set(on_paper.leaves_of(tree)) - set(on_paper.leaves_read(mirrored(tree)))
        said = marking[number, "4"][1]["Tries the moves from right to left."]
        assert set(map(int, re.findall(r"\d+", said))) == cut


def test_copies_differ_but_are_the_same_work(quizzes):
    for quiz in quizzes.values():
        sheets, key = page_of(quiz, "quiz.html").select(".sheet"), key_of(quiz)
        assert len({str(svg) for sheet in sheets for svg in sheet("svg")}) == 4 * COPIES
        sizes = {
            (
                *(len(svg.select(".node, .arrow")) for svg in sheet("svg")),
                len(sheet("tr")),
                *(len(key[number, label].split()) for label in ("1a", "1b", "4")),
                key[number, "3"].count("->"),
            )
            for number, sheet in enumerate(sheets, 1)
        }
        assert len(sizes) == 1
        # A neighbour's answer is no help even in its first words.
        for label in "2", "3":
            assert len({key[number, label][:6] for number in range(1, COPIES + 1)}) > 1


@pytest.mark.parametrize(
    ("parts", "labels", "absent"),
    [
        (None, ["1a", "1b", "2", "3"], "alpha-beta"),
        ("bfs", ["1", "2"], "A*"),
        ("eight_puzzle", ["1", "2", "3"], "BFS"),
        ("games", ["1"], "frontier"),
    ],
)
def test_it_asks_only_about_the_parts_that_are_on(tmp_path, parts, labels, absent):
    quiz = make_quiz(course_in(tmp_path), 3, *(["--parts", parts] if parts else []))
    assert [label for number, label in key_of(quiz) if number == 1] == labels
    assert solve(quiz) == key_of(quiz)
    assert absent not in page_of(quiz, "quiz.html").body.get_text()


def test_a_copy_depends_on_the_seed_and_its_number_and_no_key_is_lost(tmp_path):
    course = course_in(tmp_path)
    quiz = make_quiz(course, 2)
    first, two = snapshot(quiz), key_of(quiz)
    assert snapshot(make_quiz(course, 2)) == first
    assert two.items() < key_of(make_quiz(course, 3)).items()
    assert key_of(quiz / "earlier-quizzes/1") == two
    assert not any(b"our secret" in content for content in first.values())

    edit_settings(course, seed="another secret")
    assert key_of(make_quiz(course, 2))[1, "1b"] != two[1, "1b"]
    assert len(key_of(quiz / "earlier-quizzes/2")) == 3 * 4
    codes = [
        re.findall(r"code \d+", page_of(folder, name).get_text())
        for folder in (quiz, quiz / "earlier-quizzes/1")
        for name in ("quiz.html", "key.html")
    ]
    assert codes[0] == codes[1] != codes[2] == codes[3]


def test_git_sees_no_quiz_but_still_sees_the_course(tmp_path):
    course = course_in(tmp_path)
    make_quiz(course, 1)
    searchlab(course, "quiz", "--copies", 1, "--out", ".")
    run(["git", "init", "--quiet"], course)
    seen = run(["git", "ls-files", "--others", "--exclude-standard"], course)
    assert seen.split() == [".gitignore", "assignment.toml"]


def test_what_is_refused_writes_nothing(tmp_path):
    def refusal(*flags):
        before = snapshot(tmp_path)
        said = searchlab(tmp_path, "quiz", "--copies", 1, "--out", "quiz", *flags, status=2)
        assert snapshot(tmp_path) == before
        return said

    course_in(tmp_path)
    assert "not a whole number from 1 up" in refusal("--copies", 0)
    assert "is a file" in refusal("--out", "assignment.toml")
    assert "cannot be written" in refusal("--out", "assignment.toml/quiz")
    assert "no part that is on has a quiz question" in refusal("--parts", "backtracking")
    edit_settings(tmp_path, seed="searchlab-public-seed")
    assert "seed: is the one that is published" in refusal()
    replace_in(tmp_path / "assignment.toml", 'seed = "searchlab-public-seed"', "")
    assert "seed: is missing" in refusal()


def distance_to_segment(point, start, end):
    point, start, end = (complex(*it) for it in (point, start, end))
    share = min(1, max(0, ((point - start) / (end - start)).real))
    return abs(point - start - share * (end - start))


@pytest.mark.parametrize(("columns", "edges"), [((1, 3, 3, 1), 13), ((1, 2, 2, 1), 8)])
def test_no_line_comes_near_a_state_or_a_cost_that_is_not_its_own(columns, edges):
    random, lines = Random(0), Counter()
    for _ in range(150):
        graph = on_paper.read_graph(on_paper.soup_of(random_graph(random, columns, edges).svg()))
        places = dict(graph.nodes(data="place"))
        assert graph.size() == edges and on_paper.failures_of_h(graph) == ([], [])
        assert nx.descendants(graph, "S") | {"S"} == nx.ancestors(graph, "G") | {"G"} == set(graph)
        for edge in graph.edges:
            ends = [places[name] for name in edge]
            lines[frozenset(ends)] += 1
            assert distance_to_segment(graph.edges[edge]["label"], *ends) < 1
            for name in set(graph) - set(edge):
                assert distance_to_segment(places[name], *ends) > 40
        # Two diagonals that crossed would do so at their labels.
        for one, other in combinations(graph.edges, 2):
            assert distance_to_segment(graph.edges[one]["label"], *map(places.get, other)) > 20
            assert math.dist(graph.edges[one]["label"], graph.edges[other]["label"]) > 25
    assert len(lines) == {13: 17, 8: 10}[edges]  # Every line that can be drawn was seen.


def test_a_browser_prints_one_copy_to_a_sheet(quizzes):
    from tests.support.browser import chromium, opened

    quiz = quizzes["lower_h"]  # Its rules are the longest.
    with chromium() as browser:
        with opened(browser, quiz / "quiz.html") as page:
            assert page.locator("h1").first.text_content() == f"Quiz: {TITLE}"
            assert page.evaluate(on_paper.COLLISIONS) == []
            overflows = "sheets => sheets.some(sheet => sheet.scrollWidth > sheet.clientWidth)"
            assert not page.locator(".sheet").evaluate_all(overflows)
            # A machine without Arial may use a wider font.
            for font in "Arial", "DejaVu Sans":
                page.add_style_tag(content=f"body {{ font-family: '{font}' }}")
                for paper in "A4", "Letter":
                    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == COPIES
        with opened(browser, quiz / "key.html", width=375) as page:
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            assert page.locator("section").count() == COPIES
