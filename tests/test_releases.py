"""A course made by an earlier release opens whole after `searchlab upgrade`."""

import json
import re
import shutil
import zipfile

import pytest

from tests.support import ROOT
from tests.support.courses import replace_in, searchlab, settings_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with zipfile.ZipFile(ROOT / "tests/releases/f534f1e.zip") as archive:
        archive.extractall(folder)
    return folder


def hidden_problems(course):
    files = (course / "data/golden/hidden").glob("*.json")
    groups = ((file.name, json.loads(file.read_text())["groups"]) for file in files)
    return {
        (name, group, json.dumps(case["problem"]))
        for name, cases_by_group in groups
        for group, cases in cases_by_group.items()
        for case in cases
    }


def test_it_upgrades_with_its_own_edits_and_hidden_problems(release, tmp_path):
    course = shutil.copytree(release / "course", tmp_path / "course")
    replace_in(course / "template/utils.py", "def is_english_word", "OURS = 1\ndef is_english_word")
    replace_in(course / "template/README.md", "You write the missing", "You fill in the missing")
    assert "Run `searchlab upgrade`" in searchlab(course, "grade", "solution", status=2)
    problems = hidden_problems(course)

    said = searchlab(course, "upgrade")
    assert "Remove: template/viewer.py" in said and "Add: template/README.md.new" in said
    assert re.search(
        r"hidden/grid_multi.json\n +problems: [1-9]\d* kept, \d+ added, 0 removed", said
    )
    assert "*.zip" in (course / ".gitignore").read_text()
    utils = (course / "template/utils.py").read_text()
    assert utils.replace("OURS = 1\n", "") == (ROOT / "template/utils.py").read_text() != utils
    assert "You fill in the missing" in (course / "template/README.md").read_text()
    assert problems <= hidden_problems(course)
    assert "carry_forward" not in settings_of(course)["grading"]
    graded = searchlab(course, "grade", "solution")
    assert graded.endswith("Total: 108/108\n") and "searchlab upgrade" not in graded
    assert "are up to date" in searchlab(course, "golden", "--check")
