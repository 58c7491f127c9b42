"""The class report, in a real browser."""

import subprocess
from dataclasses import replace

import pytest

from tests.support.browser import chromium, opened
from tests.support.classroom import (
    ROOT,
    SEARCHLAB,
    make_class,
    read_csv,
    sources,
    write_export,
    write_files,
)

MARKUP = "<img/src=x>&amp;"
KINDS = ("no_second_push", "right", "no_second_push", "reversed")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    pupils = make_class(4, kinds=KINDS)
    pupils[0] = replace(pupils[0], first=MARKUP)
    earlier = {pupil.sid: {"score": 25} for pupil in pupils[:2]}
    export = write_export(pupils, folder / "class", earlier)
    command = [*SEARCHLAB, "batch", export, "--out", folder / "out", "--parts", "best_first"]
    subprocess.run([*command, "--keep-higher"], cwd=ROOT, check=True)
    return folder / "out"


@pytest.fixture(scope="module")
def page(out):
    with chromium() as browser, opened(browser, out / "report.html") as page:
        yield page


@pytest.mark.slow
def test_the_distribution_counts_each_grade_in_its_bin(page, out):
    expected = [0] * 10
    for row in read_csv(out / "grades.csv"):
        expected[min(int(float(row["total"]) / 2.5), 9)] += 1
    assert page.locator("#scores .column").all_inner_texts() == list(map(str, expected))
    heights = [bar.bounding_box()["height"] for bar in page.locator("#scores .column span").all()]
    assert [round(height / max(heights) * max(expected)) for height in heights] == expected


def test_mistakes_are_ranked_and_name_who_made_them_as_text(page):
    counts = list(map(int, page.locator("#mistakes td.number").all_inner_texts()))
    assert (counts[0], counts[-1]) == (2, 1)
    commonest = page.locator("#mistakes tbody tr").first
    commonest.get_by_text("Who", exact=True).click()
    assert commonest.locator("li").all_inner_texts() == [
        f"{MARKUP} Example 0000001",
        "Bj\u00f6rn Example 0000003",
    ]
    assert page.locator("img").count() == 0


def test_pass_rates_show_who_passed(page):
    rates = set(page.locator("#tests [data-label=Rate]").all_inner_texts())
    assert {"25%", "75%", "100%"} <= rates <= {"25%", "50%", "75%", "100%"}


def test_a_change_shows_that_the_earlier_grade_is_kept(page):
    (change,) = page.locator("#changes tbody tr").all_inner_texts()
    assert change.startswith(f"{MARKUP} Example")
    assert "Keeps 25. The regrade would give" in change


def names_shown(page):
    return page.locator("#everyone tbody tr:visible bdi").all_inner_texts()


def test_a_student_with_full_marks_is_found_and_leads_to_their_feedback(page):
    for words in "EXAMPLE zoe", "student2@example.edu", "0000002":
        page.get_by_label("Find a student").fill(words)
        assert names_shown(page) == ["Zo\u00eb Example"]
    row = page.locator("#everyone tbody tr:visible")
    assert row.locator(".number").all_inner_texts() == ["25", "25"]
    row.get_by_role("link").click()
    page.get_by_role("link", name="this feedback").click()
    assert "Feedback for Zo\u00eb Example" in page.inner_text("body")
    page.go_back()
    page.go_back()
    page.get_by_label("Find a student").fill("")
    assert len(names_shown(page)) == 4


def test_a_name_stays_text_on_the_students_page(page):
    page.locator("#changes tbody a").click()
    assert (page.inner_text("h1"), page.locator("img").count()) == (f"{MARKUP} Example", 0)
    page.go_back()


def test_everyone_can_be_sorted_by_total(page, out):
    totals = sorted(float(row["total"]) for row in read_csv(out / "grades.csv"))
    for expected in totals, totals[::-1]:
        page.locator("#everyone").get_by_role("button", name="Total").click()
        shown = page.locator("#everyone [data-label=Total]").all_inner_texts()
        assert list(map(float, shown)) == expected


def test_a_mistake_is_headed_with_words(page):
    headings = page.locator("#mistakes strong").all_inner_texts()
    assert "the path is built from the goal back, and never reversed." in headings
    assert "never reversed. Found by III.1 " in page.inner_text("#everyone")


def test_a_pair_is_found_and_shown_side_by_side_as_text(page):
    page.get_by_label("Find a pair").fill("0000001 bjorn")
    page.locator(".pair:visible summary strong").click()
    page.wait_for_selector(".sides")
    left, right = page.locator(".pair:visible .sides").first.locator("pre").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert "frontier.popleft()" in " ".join(page.locator(".sides mark").all_inner_texts())
    assert page.locator("img").count() == 0


@pytest.mark.slow
def test_extra_credit_is_outside_the_total_and_the_leaderboard_is_ranked(page, tmp_path):
    contest = (ROOT / "solution/contest.py").read_bytes()
    entries = {
        "ada": {"utils.py": b""},  # She did not enter.
        "ines": {"contest.py": contest},
        "omar": {"contest.py": contest},
        "zoe": {"my_contest.py": contest},
    }
    for name, entry in entries.items():
        write_files(tmp_path / "class" / name, sources("right") | entry)
    book = "Student,ID,SIS Login ID,Search (1)\nPoints Possible,,,100\nA,1,ada,\nI,2,ines,\n"
    write_files(tmp_path, {"book.csv": book})
    command = [*SEARCHLAB, "batch", "class", "--out", "out", "--parts", "bfs,contest"]
    command += ["--gradebook", "book.csv", "--column", "Search", "--scale"]
    said = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert "is above" not in said
    rows = read_csv(tmp_path / "out/grades.csv")
    grades = [(row["total"], row["extra_credit"]) for row in rows]
    assert grades == [("10", "0"), ("22", "12"), ("22", "12"), ("10", "0")]
    assert [row["status"] for row in rows] == [*["graded"] * 3, "file problem"]
    assert [row["Search (1)"] for row in read_csv(tmp_path / "out/canvas.csv")] == ["100", "220"]
    with opened(page.context.browser, tmp_path / "out/report.html") as report:
        assert report.locator("dd").all_inner_texts()[-2:] == ["10", "12"]
        assert report.locator("#leaderboard [data-label=Rank]").all_inner_texts() == ["1", "1"]
        assert "Tour length" in report.inner_text("#leaderboard thead")
        assert "named no mistakes" in report.inner_text("#mistakes")


def test_fits_a_phone(page):
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("[...document.querySelectorAll('.rows')].every(e => e.scrollWidth <= 380)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
