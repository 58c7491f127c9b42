"""A course made by an earlier release opens whole, and grades to the same scores."""

import json
import sys
import zipfile

import pytest

from tests.support import ROOT
from tests.support.courses import run, searchlab

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with zipfile.ZipFile(ROOT / "tests/releases/f534f1e.zip") as archive:
        archive.extractall(folder)
    return folder


@pytest.mark.parametrize("name", ["reference", "subtle", "reversed", "wasteful"])
def test_every_test_gives_the_same_score(release, name):
    submission, results = release / "submissions" / name, release / f"{name}.json"
    searchlab(release / "course", "grade", submission, "--parts", "all", "--json", results)
    tests = json.loads(results.read_text())["tests"]
    scores = {test["number"]: [test["score"], test["max_score"]] for test in tests}
    assert scores == json.loads((release / "scores.json").read_text())[name]


def test_its_handout_builds_and_checks(release):
    searchlab(release / "course", "handout", "--out", release / "handout.zip")
    with zipfile.ZipFile(release / "handout.zip") as archive:
        archive.extractall(release / "handout")
    command = [sys.executable, "main.py", "--check", "--code", release / "submissions/reference"]
    assert "Total: 81/81" in run(command, release / "handout")
