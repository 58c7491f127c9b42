"""A course adds the part in docs/example-part, and every command takes it up."""

import json
import shutil

import pytest

from tests.support import ROOT
from tests.support.courses import searchlab

EXAMPLE = ROOT / "docs" / "example-part"


def results(course, submission, *flags):
    searchlab(course, "grade", submission, "--json", course / "results.json", *flags)
    return json.loads((course / "results.json").read_text(encoding="utf-8"))["tests"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """It holds no copy of the engine, so the one that runs is the kit's, unedited."""
    course = tmp_path_factory.mktemp("course")
    for folder in "data", "solution", "template":
        shutil.copytree(ROOT / folder, course / folder)
    for folder in "data", "solution", "parts":
        shutil.copytree(EXAMPLE / folder, course / folder, dirs_exist_ok=True)
    settings = (ROOT / "assignment.toml").read_bytes() + (EXAMPLE / "settings.toml").read_bytes()
    (course / "assignment.toml").write_bytes(settings)
    searchlab(course, "template")
    searchlab(course, "golden", "--parts", "coins")
    return course


def test_the_template_has_the_todo_and_not_the_solution(course):
    template = (course / "template" / "coins.py").read_text(encoding="utf-8")
    assert "# TODO(X): Find what one coin can pay" in template
    assert "reachable" not in template


def test_the_golden_files_hold_the_answers_and_are_made_the_same_again(course):
    public = json.loads((course / "data/golden/public/coins.json").read_text(encoding="utf-8"))
    assert [case["expect"]["fewest"] for case in public["groups"]["amounts"]] == [2, None, 3]
    searchlab(course, "golden", "--parts", "coins", "--check")


def test_the_reference_gets_the_parts_points_on_top_of_the_others(course):
    tests = results(course, "solution")
    assert [test["score"] for test in tests if "coins" in test.get("tags", ())] == [6, 2]
    assert sum(test.get("score", 0) for test in tests) == pytest.approx(108)


def test_the_template_scores_nothing(course):
    tests = results(course, "template", "--parts", "coins")
    assert sum(test.get("score", 0) for test in tests) == 0
    assert "TODO(X): fewest_coins is not written yet" in json.dumps(tests)


def test_the_audit_passes_the_right_entry_and_names_the_mistake_of_the_wrong_one(course):
    output = searchlab(course, "audit", "--parts", "coins")
    assert "1 right and 1 wrong submissions; true cause named for 1 of 1; 0 misgrades" in output


def test_a_bad_problem_is_refused_with_its_line(course, tmp_path):
    copy = shutil.copytree(course, tmp_path / "copy")
    (copy / "data/coins/amounts.txt").write_text("6: 1 3 4\nsix\n")
    assert "amounts.txt, line 2" in searchlab(copy, "golden", "--parts", "coins", status=2)
