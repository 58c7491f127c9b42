"""A TA's jobs on a class of 600, in a real browser. The class shares a few pieces of work."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
import tomlkit
import yaml

from tests.support.browser import chromium, opened
from tests.support.classroom import ROOT, SEARCHLAB, Pupil, read_csv, sources, write_files

pytestmark = pytest.mark.slow

SIZE = 600
VOIDED, AWARDED, HIDDEN = "III.4", "III.1", "III.12"
DESKTOP, TABLET, PHONE = 1280, 768, 380


def on_hidden_ladders(statement):
    """Work that is right, but for the ladders that no student has seen."""
    public = (ROOT / "data/golden/public/best_first.json").read_text(encoding="utf-8")
    words = sorted(set(re.findall(r"[a-z]+", public)))
    wrapper = (
        "\nsolve = best_first_search\n\n\ndef best_first_search(start):\n"
        f"    if type(start).__name__ == 'WordLadderState' and not {{start.state, start.goal}} "
        f"<= set({words}):\n        {statement}\n    return solve(start)\n"
    )
    files = sources("right")
    return files | {"search.py": files["search.py"] + wrapper.encode()}


def the_class():
    kinds = ["right", "no_second_push", "right", "no_second_push", "reversed"]
    work = {kind: sources(kind) for kind in kinds}
    pupils = [
        Pupil(f"Pupil{number:03}", "Example", number, kind, work[kind])
        for number, kind in enumerate(kinds * (SIZE // len(kinds)), 1)
    ]
    special = {
        1: ("S\u00f8ren", work["right"]),
        2: ("Ada", work["no_second_push"]),
        3: ("Rote", on_hidden_ladders("return []")),
        6: ("Stuck", on_hidden_ladders("__import__('time').sleep(600)")),
        8: ("Forgetful", {"search.py": work["right"]["search.py"]}),
        11: ("Tardy", work["right"]),
        13: ("Wolfeschlegelsteinhausenbergerdorff" * 3, work["right"]),
        16: ("Zed Goal", work["right"]),
    }
    for number, (first, files) in special.items():
        pupils[number - 1] = replace(pupils[number - 1], first=first, files=files)
    return pupils


def write_the_export(folder):
    records = {}
    for pupil in the_class():
        label = write_files(folder / f"submission_{pupil.number}", pupil.files).name
        submitter = {":name": pupil.name, ":sid": pupil.sid, ":email": pupil.email}
        records[label] = {":submitters": [submitter], ":created_at": "2030-03-04 17:15:00 Z"}
    late = {"score": 20, "extra_data": {"late_penalty_percent": 20, "days_late": 2}}
    on_time = {":created_at": "2030-03-02 09:00:00 Z", ":score": 22}
    records["submission_11"] |= {":results": late, ":history": [on_time]}
    write_files(folder, {"submission_metadata.yml": yaml.safe_dump(records)})


class Course:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        for name in "data", "template":
            shutil.copytree(ROOT / name, folder / name)
        self.settings = tomlkit.parse((ROOT / "assignment.toml").read_text(encoding="utf-8"))
        self.settings["limits"]["stall_seconds"] = 3
        write_the_export(folder / "class")

    def batch(self, *options):
        write_files(self.folder, {"assignment.toml": tomlkit.dumps(self.settings)})
        command = [*SEARCHLAB, "batch", "class", "--out", "out", "--parts", "best_first", *options]
        return subprocess.check_output(command, cwd=self.folder, encoding="utf-8")


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """The first run is kept in first/. Then staff void, award and adjust, and run again."""
    course = Course(tmp_path_factory.mktemp("week"))
    course.batch()
    shutil.copytree(course.out, course.folder / "first")
    course.settings["weights"] = {VOIDED: 0}
    course.settings["grading"]["award"] = [AWARDED]
    rows = "student,points,late_percent,reason\n2,-3,,Shared code\n11,,0,Illness\n"
    write_files(course.folder, {"adjust.csv": rows})
    course.batch("--adjust", "adjust.csv")
    return course


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def find(page, words):
    page.get_by_label("Find a student").fill(words)
    return page.locator("#everyone tbody tr:visible")


def too_wide(page):
    return page.evaluate(
        "[document.documentElement, ...document.querySelectorAll('.rows')]"
        ".filter(each => each.scrollWidth > each.clientWidth).length"
    )


def settle_a_regrade_request(page):
    find(page, "rote").get_by_role("link").click()
    assert page.locator("dd").all_inner_texts() == ["23", "23 / 25"]
    page.get_by_role("link", name=HIDDEN, exact=True).last.click()
    test = page.locator("details:target")
    assert re.match(rf"0 / 2\s*Failed {HIDDEN} .* hidden\n+.*best_first_search", test.inner_text())
    assert "return []" in page.inner_text("[id='search.py']")
    assert "submission_3" in page.inner_text("#files")
    page.get_by_role("link", name="this feedback").click()
    assert "Visible tests: 19/19" in page.inner_text("body")
    assert HIDDEN not in page.inner_text("body")


def act_on_each_entry(page):
    kinds = page.locator("#to-check .kind")
    assert [kind.locator("bdi").all_inner_texts() for kind in kinds.all()] == [
        [f"{first} Example"] for first in ("Forgetful", "Tardy", "Stuck", "Rote")
    ]
    for at, (entry, evidence, place) in enumerate(
        [
            ("state.py was not found", "submission_8", "#files"),
            ("scored 20 on Gradescope. The one of 2030-03-02", "2030-03-04 17:15", "#files"),
            (f"lost points in {HIDDEN} (", "made no progress", "details:target"),
            (f"but not the hidden {HIDDEN}", "Failed", "details:target"),
        ]
    ):
        assert entry in kinds.nth(at).inner_text()
        kinds.nth(at).get_by_role("link").click()
        assert evidence in page.inner_text(place)
        page.go_back()


def find_the_commonest_mistake(page):
    commonest = page.locator("#mistakes tbody tr").first
    commonest.get_by_text("Who", exact=True).click()
    assert "Its id is no_update" in commonest.inner_text()
    assert commonest.get_by_role("link").count() == 240
    commonest.get_by_role("link").first.click()
    assert page.inner_text("h1") == "Ada Example"
    told = page.inner_text(f"[id='test-{VOIDED}']")
    assert "Likely cause" in told
    page.locator(f"[id='test-{VOIDED}'] .names a").first.click()
    assert page.locator(".source .cited:target").inner_text().strip() in told
    page.go_back()
    page.go_back()
    assert commonest.get_by_role("link").first.is_visible()


def explain_each_change(page):
    def why(name):
        page.get_by_label("Find a change").fill(name)
        return page.locator("#changes tbody tr:visible").first.inner_text()

    assert f"{VOIDED} was voided, which they had failed: +" in why("pupil004")
    assert f"They were awarded {AWARDED}: +" in why("pupil005")
    assert "An extension changed the late penalty from 20% to 0% (Illness): +5." in why("tardy")
    assert f"{VOIDED} was voided, which they had passed: -" in why("rote")
    assert "Adjusted by the staff (Shared code): -3." in why("ada")
    page.locator("#changes tbody tr:visible a").first.click()
    first, second = page.locator("#history tbody tr").all_inner_texts()
    assert "voided" not in first and "voided" in second and "Shared code" in second


def come_back_to_the_same_place(page):
    assert find(page, "soren").locator("bdi").all_inner_texts() == ["S\u00f8ren Example"]
    names = find(page, "goal").locator("bdi").all_inner_texts()
    assert names[0] == "Zed Goal Example" and len(names) > 100  # The others' mistake has the word.
    page.locator("#everyone").get_by_role("button", name="Total").click()
    link = find(page, "pupil1").locator("a").nth(60)
    link.scroll_into_view_if_needed()
    before = link.inner_text(), link.bounding_box()
    link.click()
    page.go_back()
    assert page.get_by_label("Find a student").input_value() == "pupil1"
    assert (link.inner_text(), link.bounding_box()) == before


def use_the_keyboard(page):
    page.locator("#everyone tbody a").nth(40).focus()
    for _ in range(25):
        page.keyboard.press("Shift+Tab")
        header = page.locator("#everyone th").first.bounding_box()
        assert page.locator(":focus").bounding_box()["y"] >= header["y"] + header["height"]
    page.get_by_label("Find a student").focus()
    for key in "Tab", "Enter", "Tab":
        page.keyboard.press(key)
    assert page.locator(":focus").get_attribute("aria-label") == "Find a change"


def read_at_each_width(page):
    for width in DESKTOP, TABLET, PHONE:
        page.set_viewport_size({"width": width, "height": 800})
        assert find(page, "ada").first.locator(".long").bounding_box()["width"] >= 320
        for name in "wolfe", "ada":
            find(page, name).first.get_by_role("link").click()
            assert not too_wide(page)
            page.go_back()
            assert not too_wide(page)


def test_a_ta_does_each_job(week, browser):
    """This is one test, so that the class is graded once however the tests are shared out."""
    jobs = {
        "first": [find_the_commonest_mistake, settle_a_regrade_request, act_on_each_entry],
        "out": [
            explain_each_change,
            come_back_to_the_same_place,
            use_the_keyboard,
            read_at_each_width,
        ],
    }
    for out, todo in jobs.items():
        for job in todo:
            with opened(browser, week.folder / out / "report.html") as page:
                job(page)

    changes = read_csv(week.out / "changes.csv")
    assert len(changes) == 364  # All but those who had full marks.
    for change in changes:
        points = re.findall(r": ([+-][\d.]+)\.(?: |$)", change["why"])
        assert sum(map(float, points)) == pytest.approx(float(change["change"]), abs=0.02)
    grades = {row["name"].split()[0]: row for row in read_csv(week.out / "grades.csv")}
    tardy = grades["Tardy"]
    assert (tardy["submitted"], tardy["days_late"]) == ("2030-03-04 17:15:00+00:00", "2")
    # After the void, those with a mistake that has a name fail only a hidden test.
    noted = {name for name, row in grades.items() if row["note"] and not row["reason"]}
    assert noted == {"Forgetful", "Stuck", "Rote"}
    assert grades["Stuck"]["note"].startswith("It made no progress")


def test_a_copied_pair_is_found_and_opened(week, browser):
    pairs = read_csv(week.out / "similar.csv")
    with opened(browser, week.out / "report.html", DESKTOP) as page:
        # Nearly all have the reference, with one edit at most. All their pairs are one entry.
        entries = page.locator("#similar-list > div > details")
        assert entries.count() == len({pair["group"] for pair in pairs}) <= 3
        assert "The kit's public reference, " in entries.first.inner_text()
        entries.first.locator("strong").click()
        entries.first.get_by_role("button", name="Show more").click()
        assert entries.first.locator(".pair").count() == 40

        wanted = next(pair for pair in pairs if "Pupil599" in pair["other_student"])
        page.get_by_label("Find a pair").fill(f"pupil599 {wanted['student'].split()[0]}")
        assert page.inner_text("#similar output") == f"1 of {len(pairs)}"
        assert "Both fail in the same unusual way" in page.inner_text(".pair")
        page.locator(".pair strong").click()
        page.wait_for_selector(".sides")
        assert "III." in page.inner_text(".pair li")
        assert "if tile != 0:" in " ".join(page.locator(".sides mark").all_inner_texts())

        page.locator(".pair").get_by_role("link", name="Pupil599").click()
        assert "Pupil599" in page.inner_text("h1")
        page.go_back()
        page.wait_for_selector(".sides")
        for width in TABLET, PHONE:
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
