"""A clone's private course keeps its seed and its own edits, and misses none of the clone's."""

import pytest

from autograder.errors import KitError
from autograder.staff import course as course_module
from autograder.staff.private_course import FOLDER, follow
from tests.support.courses import copy_course, edit_settings, settings_of, snapshot, write_files

pytestmark = pytest.mark.slow

HIDDEN = "data/golden/hidden/bfs.json"


def test_it_follows_the_clone_and_loses_nothing(tmp_path, monkeypatch, capsys):
    clone = copy_course(tmp_path, "bfs", "grid_single", parts__grid_single__enabled=False)
    course = clone / FOLDER
    monkeypatch.setattr(course_module, "packaged_root", lambda: clone)
    follow(clone)
    seed, first = settings_of(course)["seed"], snapshot(course)
    assert seed != settings_of(clone)["seed"] == course_module.PUBLIC_SEED
    follow(clone)
    assert snapshot(course) == first

    write_files(course, {"handout/bfs.md": "Our own words."})
    edit_settings(clone, parts__bfs__points=7)
    follow(clone)
    assert f"Changed: {FOLDER}/assignment.toml" in capsys.readouterr().out
    assert settings_of(course) == settings_of(clone) | {"seed": seed}
    assert (course / HIDDEN).read_bytes() == first[HIDDEN]
    assert (course / "handout/bfs.md").read_text() == "Our own words."

    follow(clone, "grid_single")
    assert (course / "data/golden/hidden/grid_single.json").exists()

    edit_settings(course, parts__bfs__points=8)
    edit_settings(clone, parts__bfs__points=9)
    before = snapshot(course)
    with pytest.raises(KitError, match=r"assignment\.toml: has been edited both"):
        follow(clone)
    assert snapshot(course) == before
