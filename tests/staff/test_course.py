"""`searchlab init`, and the changes that docs/settings.md says a course can make."""

import json
import re
import shutil
import sys

import pytest
import tomlkit

import autograder
from autograder.errors import KitError
from autograder.staff import course as course_module
from tests.support.courses import (
    ROOT,
    contents,
    copy_course,
    edit_settings,
    results_of,
    run,
    searchlab,
    settings_of,
    snapshot,
    write_files,
)

MAZE = "%%%%%%\n%P  .%\n%%%%%%\n"


@pytest.fixture
def course(made, tmp_path):
    """A copy of the new course with one quick part switched on."""
    folder = shutil.copytree(made, tmp_path / "course")
    parts = settings_of(folder)["parts"]
    edit_settings(folder, **{f"parts__{part}__enabled": part == "grid_single" for part in parts})
    return folder


def by_id(results):
    return {test["number"]: test for test in results["tests"]}


def reference_with(course, extra):
    folder = shutil.copytree(course / "solution", course / "submission", dirs_exist_ok=True)
    with (folder / "search.py").open("a") as search:
        search.write(extra)
    return folder


@pytest.mark.slow
def test_a_new_course_has_its_own_seed_and_hidden_problems(made):
    own, kit = settings_of(made), settings_of(ROOT)
    assert kit["seed"] == course_module.PUBLIC_SEED
    assert len(own["seed"]) >= 32 and own == kit | {"seed": own["seed"]}
    on = [part for part, table in own["parts"].items() if table["enabled"]]
    assert {path.stem for path in made.glob("data/golden/hidden/*")} == set(on)
    for part in on:
        name = f"data/golden/hidden/{part}.json"
        hidden = [json.loads((root / name).read_text())["groups"] for root in (made, ROOT)]
        assert hidden[0] != hidden[1]
    assert (made / "notes.txt").read_text() == "mine"
    assert f"searchlab {autograder.__version__}" in (made / "README.md").read_text()
    assert {path.name for path in made.glob("solution/*.py")} == {"search.py", "state.py"}
    assert {path.stem for path in made.glob("data/golden/public/*.json")} == set(on)
    assert not (made / "data/games").exists()


@pytest.mark.slow
def test_a_new_course_works_at_once(made, tmp_path):
    built = searchlab(made, "gradescope", "--out", tmp_path / "grader.zip")
    assert "100/100" in built and "Warning" not in built
    searchlab(made, "template", "--check")
    solve = [sys.executable, "main.py", "--problem_type=WordLadder", "--code=solution", "--json"]
    assert '"moves"' in run(solve, made)


@pytest.mark.slow
def test_a_unit_that_is_switched_on_later_gets_problems_of_the_courses_seed(course):
    edit_settings(course, parts__grid_single__enabled=False, parts__backtracking__enabled=True)
    said = searchlab(course, "grade", "solution", status=2)
    assert "has not been made yet. Staff: run `searchlab golden`" in said
    searchlab(course, "golden", "--parts", "backtracking")
    name = "data/golden/hidden/backtracking.json"
    ours, kits = (json.loads((root / name).read_text())["groups"] for root in (course, ROOT))
    assert ours != kits and results_of(course)["score"] == 20


@pytest.mark.parametrize("name", ["assignment.toml", "solution/search.py", "data"])
def test_init_never_overwrites(tmp_path, name):
    before = snapshot(write_files(tmp_path, {name: "my work"}))
    assert "never overwrites" in searchlab(tmp_path, "init", ".", status=2)
    assert snapshot(tmp_path) == before


@pytest.mark.slow
def test_an_init_that_fails_leaves_nothing(tmp_path, monkeypatch):
    kit = copy_course(tmp_path / "kit", "bfs")
    (kit / "solution/search.py").write_text("broken(")
    monkeypatch.setattr(course_module, "packaged_root", lambda: kit)
    with pytest.raises(KitError):
        course_module.init(tmp_path / "new/course")
    assert list(tmp_path.iterdir()) == [kit]


@pytest.mark.slow
def test_points_weights_and_visibility_change_in_the_settings_alone(course):
    before = results_of(course)
    edit_settings(
        course,
        parts__grid_single__points=40,
        weights={"V.1": 0, "V.2": 8},
        grading__hidden_visibility="after_due_date",
    )
    after = results_of(course)
    assert (before["score"], after["score"]) == (15, 40)
    assert "V.1" not in by_id(after) and "Voided by the course staff: V.1" in after["output"]
    assert by_id(after)["V.2"]["max_score"] == 16
    assert {test["visibility"] for test in after["tests"]} == {"visible", "after_due_date"}
    assert after["extra_data"]["version"] != before["extra_data"]["version"]


@pytest.mark.slow
def test_the_tolerance_decides_whether_a_wasteful_search_passes(course):
    twice = reference_with(
        course,
        "once = best_first_search\nbest_first_search = lambda start: once(start) and once(start)",
    )
    assert by_id(results_of(course, twice))["V.6"]["status"] == "failed"
    edit_settings(course, grading__effort_factor=2.5)
    assert results_of(course, twice)["score"] == 15


@pytest.mark.slow
def test_a_package_can_be_imported_once_it_is_listed(course):
    importing = reference_with(course, "import tomlkit\ntomlkit.parse('')\n")
    assert results_of(course, importing)["score"] < 15
    edit_settings(course, grading__packages=["tomlkit"])
    assert results_of(course, importing)["score"] == 15
    pinned = f"tomlkit=={tomlkit.__version__}"
    edit_settings(course, grading__packages=[pinned])
    searchlab(course, "gradescope", "--out", "grader.zip")
    assert f"{pinned}\n".encode() in contents(course / "grader.zip")["requirements.txt"]


def test_nobody_is_graded_without_a_package_that_students_may_import(tmp_path):
    course = copy_course(tmp_path, "bfs", grading__packages=["absent-package==1.0"])
    said = searchlab(course, "grade", "solution", status=2)
    assert "pip install" in said and said.rstrip().endswith(" absent-package==1.0")


@pytest.mark.slow
def test_adding_a_problem_is_a_file_a_name_and_golden(course):
    write_files(course, {"data/ours/hall": MAZE, "data/hidden/vault": MAZE.replace(" .", ". ")})
    edit_settings(
        course,
        parts__grid_single__problems=["data/mazes/grid_single/tiny", "data/ours/hall"],
        parts__grid_single__hidden_problems=["data/hidden/vault"],
    )
    assert "searchlab golden" in searchlab(course, "grade", "solution", status=2)
    assert "data/ours/hall: added" in searchlab(course, "golden", "--parts", "grid_single")
    report = searchlab(course, "grade", "solution")
    assert "hall: expanded 3" in report and "vault: expanded 2" in report

    searchlab(course, "handout", "--out", "handout.zip")
    handout = contents(course / "handout.zip")
    assert handout["data/ours/hall"] == MAZE.encode()
    assert not [name for name, content in handout.items() if b"hidden/vault" in content]


def test_the_docs_name_every_setting():
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    kit = settings_of(ROOT)
    tables = [kit[name] for name in ("grading", "limits", "late_penalty", "submission_limit")]
    keys = [key for table in (kit, *tables, kit["parts"]["bfs"]) for key in table]
    assert [key for key in keys if not re.search(rf"[`.\[]{key}[`.\]]", page)] == []
