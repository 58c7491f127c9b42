"""The update of the handout that holds the hidden tests."""

import json
import sys
import zipfile

import pytest

from autograder.assignment import load_assignment
from autograder.staff.packaging.archive import write_zip
from autograder.staff.packaging.handout import handout_files
from tests.staff.packaging.test_zips import leaked_lines
from tests.support.classroom import sources
from tests.support.courses import (
    as_private,
    contents,
    copy_course,
    run,
    searchlab,
    settings_of,
    write_files,
)

pytestmark = pytest.mark.slow

PARTS = "--parts", "best_first"
CONFIRMED = "--grades-are-published"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = as_private(copy_course(tmp_path_factory.mktemp("course")))
    searchlab(course, "reveal", CONFIRMED, "--out", "hidden.zip", *PARTS)
    write_zip(course / "handout.zip", handout_files(load_assignment(course, PARTS[1], whole=True)))
    return course


def unzip(path, folder):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)


def test_a_student_reruns_and_replays_the_hidden_case_that_they_failed(course, tmp_path):
    def check(*arguments, status):
        return run([sys.executable, "main.py", "--check", *arguments], tmp_path, status)

    unzip(course / "handout.zip", tmp_path)
    write_files(tmp_path, sources("no_second_push"))
    unzip(course / "hidden.zip", tmp_path)
    assert (tmp_path / "search.py").read_bytes() == sources("no_second_push")["search.py"]
    said = check(status=1)
    assert "III.11" in said and "hidden tests add" not in said
    check("III.11", "--replay", "run.html", status=1)
    assert "III.11: the failing case" in (tmp_path / "run.html").read_text(encoding="utf-8")

    # This takes the code of the hidden tests away again. Without it they would all pass.
    unzip(course / "handout.zip", tmp_path)
    assert "III.11 is a hidden test" in check("III.11", status=2)


def test_it_holds_the_cases_but_neither_the_seed_nor_the_reference(course):
    files, name = contents(course / "hidden.zip"), "data/golden/hidden/best_first.json"
    golden = json.loads((course / name).read_bytes())
    assert json.loads(files[name])["groups"] == golden["groups"]
    for secret in settings_of(course)["seed"], golden["inputs"]["the seed"]:
        assert not [name for name, content in files.items() if secret.encode() in content]
    assert leaked_lines(files) == set()
    added = files.keys() - contents(course / "handout.zip").keys()
    assert all(name.startswith("data/golden/hidden/") for name in added)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (["reveal", "--out", "new.zip"], "nobody can still submit"),
        (["reveal", "--out", "new.zip", "--grade"], "unrecognized arguments"),
        (["handout", "--out", "new.zip", CONFIRMED], "unrecognized arguments"),
        (["reveal", "--out", "handout.zip", CONFIRMED], "handout.zip: is another zip"),
    ],
)
def test_it_is_never_built_by_accident(course, command, complaint):
    before = (course / "handout.zip").read_bytes()
    assert complaint in searchlab(course, *command, status=2)
    assert not (course / "new.zip").exists()
    assert (course / "handout.zip").read_bytes() == before
