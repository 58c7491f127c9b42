"""A course made by an earlier release opens whole after `searchlab upgrade`."""

import json
import re
import zipfile

import pytest

from tests.support import ROOT
from tests.support.courses import replace_in, results_of, searchlab, settings_of, snapshot

pytestmark = pytest.mark.slow


def unpacked(name, folder):
    with zipfile.ZipFile(ROOT / f"tests/releases/{name}.zip") as archive:
        archive.extractall(folder)
    return folder / "course"


def scores(results, *numerals):
    """Of these parts, or of all."""
    return {
        test["number"]: [test["score"], test["max_score"]]
        for test in results["tests"]
        if not numerals or test["number"].partition(".")[0] in numerals
    }


def hidden_problems(course):
    files = (course / "data/golden/hidden").glob("*.json")
    groups = ((file.name, json.loads(file.read_text())["groups"]) for file in files)
    return {
        (name, group, json.dumps(case["problem"]))
        for name, cases_by_group in groups
        for group, cases in cases_by_group.items()
        for case in cases
    }


def test_a_course_of_format_1_upgrades_with_its_own_part_edits_and_hidden_problems(tmp_path):
    course = unpacked("f534f1e", tmp_path)
    replace_in(course / "template/utils.py", "def is_english_word", "OURS = 1\ndef is_english_word")
    replace_in(course / "template/README.md", "You write the missing", "You fill in the missing")
    assert "Run `searchlab upgrade`" in searchlab(course, "grade", "solution", status=2)
    problems = hidden_problems(course)

    said = searchlab(course, "upgrade")
    assert "Remove: template/viewer.py" in said and "Add: template/README.md.new" in said
    assert re.search(
        r"hidden/grid_multi.json\n +problems: [1-9]\d* kept, \d+ added, 0 removed", said
    )
    assert "Warning" not in said and "Keep:" not in said
    assert "*.zip" in (course / ".gitignore").read_text()
    utils = (course / "template/utils.py").read_text()
    assert utils.replace("OURS = 1\n", "") == (ROOT / "template/utils.py").read_text() != utils
    assert "You fill in the missing" in (course / "template/README.md").read_text()
    assert problems <= hidden_problems(course)
    assert "carry_forward" not in settings_of(course)["grading"]
    results, then = results_of(course), json.loads((tmp_path / "scores.json").read_text())
    assert results["score"] == 108
    assert scores(results, "X") == {id: then["reference"][id] for id in ("X.1", "X.2")}
    assert "are up to date" in searchlab(course, "golden", "--check", "--parts", "coins,bfs")
    assert " 0 misgrades" in searchlab(course, "audit", "--parts", "coins")
    searchlab(course, "handout", "--parts", "coins,bfs", "--out", "handout.zip")


def test_a_course_of_format_2_upgrades_with_all_that_it_added(tmp_path):
    course = unpacked("235cf68", tmp_path)
    for unit in "explore", "games", "contest":  # They are off, and slow to draw.
        (course / f"data/golden/hidden/{unit}.json").unlink()
    problems, before = hidden_problems(course), snapshot(course)

    said = searchlab(course, "upgrade")
    assert "Warning" not in said and "Keep:" not in said
    assert problems <= hidden_problems(course)
    own = "archive/", "parts/", "solution/", "handout/", "assignment.toml"
    after = snapshot(course)
    assert all(after[name] == before[name] for name in before if name.startswith(own))
    results, then = results_of(course), json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == then["score"] == 128
    assert scores(results, "X") == scores(then, "X")
    assert scores(results, "XI").keys() >= scores(then, "XI").keys() and "V.9" in scores(results)


@pytest.mark.parametrize("release", ["f534f1e-archive", "235cf68"])
def test_an_archived_term_regrades_as_it_did(release, tmp_path):
    results = results_of(unpacked(release, tmp_path) / "archive/term-1")
    then = json.loads((tmp_path / "archived.json").read_text())
    assert scores(results) == scores(then)
    assert results["extra_data"]["version"] == then["extra_data"]["version"]
