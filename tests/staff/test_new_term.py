"""`searchlab new-term`: all or nothing, and the old term can still regrade an appeal."""

import json
import shutil
import sys

import pytest

from autograder import __version__
from autograder.errors import KitError
from autograder.staff import folders
from tests.support.courses import (
    copy_course,
    doubling_course,
    edit_settings,
    results_of,
    run,
    searchlab,
    settings_of,
    snapshot,
    write_files,
)

HIDDEN = "data/golden/hidden/doubling.json"
OFF = "data/golden/hidden/games.json"  # Of a part that is not on.


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return doubling_course(tmp_path_factory.mktemp("original"))


@pytest.fixture
def course(original, tmp_path):
    return shutil.copytree(original, tmp_path / "my course")


def without_time(results):
    return {key: value for key, value in results.items() if key != "execution_time"}


@pytest.mark.slow
def test_last_terms_awards_are_not_given_again(course):
    edit_settings(course, grading__award=["XX.1"])
    assert "No longer awarded to everyone: XX.1" in searchlab(course, "new-term")
    assert settings_of(course)["grading"]["award"] == []
    assert settings_of(course / "archive/term-1")["grading"]["award"] == ["XX.1"]


@pytest.mark.slow
def test_an_appeal_is_regraded_as_it_was(course, tmp_path):
    numbers = [
        json.loads(path.read_text())["groups"]["numbers"][0]["problem"]["number"]
        for path in course.glob("data/golden/*/doubling.json")
    ]
    hard_coded = f"def double(number): return 2 * number * (number in {numbers})"
    appeal = write_files(tmp_path / "appeal", {"doubling.py": hard_coded})
    then = results_of(course, appeal)

    searchlab(course, "new-term")
    assert (then["score"], results_of(course, appeal)["score"]) == (8, 6)
    assert results_of(course)["score"] == 8
    edit_settings(course, parts__doubling__points=50)

    archive = course / "archive/term-1"
    assert without_time(results_of(archive, appeal)) == without_time(then)
    record = json.loads((archive / "term.json").read_text())
    assert record["kit_version"] == __version__
    assert record["assignment_version"] == then["extra_data"]["version"]
    installed = [sys.executable, "-I", "-m", "autograder.staff", "upgrade"]
    assert "keeps its own grader" in run(installed, archive, status=2)
    # It is the archived kit that grades there, not the installed one.
    (archive / "autograder/__init__.py").write_text('__version__ = "archived"')
    assert "archived" in searchlab(archive, "--version")


@pytest.mark.slow
def test_only_the_seed_and_the_hidden_files_change_and_each_term_has_its_archive(course):
    settings = course / "assignment.toml"
    settings.write_bytes(b"\xef\xbb\xbf" + settings.read_bytes().replace(b"\n", b"\r\n"))
    for unused in set(course.glob("data/golden/hidden/*")) - {course / HIDDEN, course / OFF}:
        unused.unlink()
    before, seed = snapshot(course), 'spring "31" \u00e9'
    searchlab(course, "new-term", "--seed", seed)
    after = snapshot(course)
    changed = {name for name in before if before[name] != after.get(name)}
    assert changed == {"assignment.toml", HIDDEN, OFF} and OFF not in after
    assert settings_of(course) == settings_of(course / "archive/term-1") | {"seed": seed}
    assert b"# All that staff change." in after["assignment.toml"]
    assert before.items() <= snapshot(course / "archive/term-1").items()

    searchlab(course, "new-term")
    assert settings_of(course / "archive/term-2")["seed"] == seed
    assert not (course / "archive/term-2/archive").exists()


@pytest.mark.parametrize(
    ("file", "old", "new", "status", "message"),
    [
        ("parts/doubling/staff/catalogue.py", '"number * "', '"2 * number or "', 1, "MISGRADE"),
        ("solution/doubling.py", "number + number", "number", 2, "my course/solution"),
        ("assignment.toml", "searchlab-public-seed", "edited", 2, "is stale"),
        ("assignment.toml", "searchlab-public-seed", "next", 2, "--seed"),
    ],
)
@pytest.mark.slow
def test_a_step_that_fails_changes_nothing(course, file, old, new, status, message):
    (course / file).write_text((course / file).read_text().replace(old, new))
    before = snapshot(course)
    assert message in searchlab(course, "new-term", "--seed", "next", status=status)
    assert snapshot(course) == before


@pytest.mark.parametrize("error", [KitError, KeyboardInterrupt])
def test_a_write_that_fails_midway_is_undone(tmp_path, monkeypatch, error):
    before = snapshot(write_files(tmp_path, {"first": "old", "last": "old"}))
    write = folders.write_atomically

    def write_all_but_the_last(path, content):
        if path.name == "last":
            raise error
        write(path, content)

    monkeypatch.setattr(folders, "write_atomically", write_all_but_the_last)
    with pytest.raises(error):
        folders.write_all(tmp_path, dict.fromkeys(["new/deep/file", "first", "last"], b"new"))
    assert snapshot(tmp_path) == before


def test_undoing_a_killed_command_keeps_what_was_edited_afterwards(tmp_path, monkeypatch):
    write_files(tmp_path, dict.fromkeys(["written", "edited", "not reached"], "old"))
    changes = dict.fromkeys(["written", "edited", "new", "new and edited", "not reached"], b"new")
    write = folders.write_atomically

    def write_until_killed(path, content):
        if path.name == "not reached":
            raise SystemExit
        write(path, content)

    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(folders, "write_atomically", write_until_killed)
        killed.setattr(folders, "roll_back", lambda root: [])  # A killed process tidies nothing.
        folders.write_all(tmp_path, changes)
    edits = dict.fromkeys(["edited", "new and edited", "not reached"], b"mine")
    write_files(tmp_path, edits | {"edited.orig": b"an earlier copy"})

    assert "edited has been changed since then, so it is kept as it is." in folders.roll_back(
        tmp_path
    )
    kept = dict.fromkeys(["written", "edited.2.orig", "not reached.orig"], b"old")
    assert snapshot(tmp_path) == edits | kept | {"edited.orig": b"an earlier copy"}


@pytest.mark.slow
def test_no_command_loses_an_edited_template(course):
    write_files(course, {"template/doubling.py": "# Our hint.\n"})
    assert "Keep: template/doubling.py" in searchlab(course, "upgrade")
    assert (course / "template/doubling.py").read_text() == "# Our hint.\n"
    assert "What it held is in doubling.py.orig" in searchlab(course, "template")
    assert (course / "template/doubling.py.orig").read_text() == "# Our hint.\n"
    assert "TODO(XX)" in (course / "template/doubling.py").read_text()


@pytest.mark.slow
def test_a_real_part_gets_new_problems_that_pass_its_audit(tmp_path):
    course = copy_course(tmp_path, "grid_single")
    assert " 0 misgrades" in searchlab(course, "new-term", "--seed", "next")
    old, new = (
        json.loads((root / "data/golden/hidden/grid_single.json").read_text())["groups"]
        for root in (course / "archive/term-1", course)
    )
    assert old.keys() == new.keys() and all(old[group] != new[group] for group in old)


def test_it_never_edits_the_kit_from_another_folder(tmp_path):
    assert "searchlab init" in searchlab(tmp_path, "new-term", status=2)
