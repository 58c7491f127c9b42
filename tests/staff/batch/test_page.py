"""The class report, in a real browser."""

import subprocess
from dataclasses import replace

import pytest

from tests.support.browser import chromium, opened
from tests.support.classroom import ROOT, SEARCHLAB, make_class, read_csv, write_export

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
    rates = set(page.locator("#tests td:nth-child(5)").all_inner_texts())
    assert {"25%", "75%", "100%"} <= rates <= {"25%", "50%", "75%", "100%"}


def test_a_change_shows_that_the_earlier_grade_is_kept(page):
    (change,) = page.locator("#changes tbody tr").all_inner_texts()
    assert change.startswith(f"{MARKUP} Example")
    assert "keeps 25" in change


def test_fits_a_phone(page):
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
