"""The sample states of a course's own problem, in a Sokoban whose small levels have one box."""

import ast
import json
import shutil
from pathlib import Path

import pytest

from autograder.problems.designed import DesignedHeuristic
from autograder.staff.catalogue import swap
from autograder.staff.mutants import mutants_of
from tests.support import ROOT
from tests.support.courses import (
    Graded,
    edit_settings,
    replace_in,
    searchlab,
    settings_of,
    write_files,
)

SOKOBAN = Path(__file__).with_name("sokoban")
THREE_BOXES = "#######\n#@$. ##\n#*  *##\n#######"
GOLDEN = "data/golden/public/sokoban.json"


@pytest.fixture(scope="module")
def course(made, tmp_path_factory):
    course = shutil.copytree(made, tmp_path_factory.mktemp("sokoban") / "c")
    state = (course / "solution/state.py").read_text() + (SOKOBAN / "state_class.txt").read_text()
    rules = (SOKOBAN / "rules.txt").read_text() + f"\n    samples = [{THREE_BOXES!r}]\n"
    files = {"parts/sokoban/rules.py": rules, "handout/sokoban.md": "", "solution/state.py": state}
    write_files(course, files)
    parts = {"best_first": settings_of(course)["parts"]["best_first"], "sokoban": {"points": 20}}
    edit_settings(course, parts=parts)
    searchlab(course, "golden", "--parts", "sokoban")
    return course


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "test", "cause"),
    [
        (" or past in boxes", "", "X.1", "some that are not legal"),
        ("all(box in", "any(box in", "X.3", "the problem is not solved"),
        ("3 * sum(", "sum(", "X.4", "the handout's divided by 3"),
        (" and self.state[1] == other.state[1]", "", "X.5", "the whole of .state"),
        # Only the level that the rules name shows this one.
        (
            "all(box in self.goal for box in self.state[1])",
            "len(self.goal & self.state[1]) >= min(2, len(self.goal))",
            "X.3",
            "not solved",
        ),
    ],
)
def test_a_bug_is_caught_by_the_test_of_its_method(course, tmp_path, old, new, test, cause):
    sources = {name: (course / "solution" / name).read_text() for name in ("search.py", "state.py")}
    swap("state.py SokobanState", old, new)(sources)
    result = Graded(write_files(tmp_path, sources), "--parts", "sokoban", cwd=course)
    assert result.failed[0] == test and cause in result.tests[test]["output"]


@pytest.mark.slow
def test_a_mutant_that_the_samples_miss_is_reported_and_then_exposed(course, tmp_path):
    course = shutil.copytree(course, tmp_path / "c")
    audit = "audit", "--parts", "sokoban", "--only", "mutants"
    # This changes nothing, but each mutant of a 1 in it changes one state in 150.
    rarely = f"{dict.fromkeys(range(10, 90, 10), 1)}.get(hash(self.state) % 150, 1)"
    replace_in(course / "solution/state.py", "cost = boxes, 1", f"cost = boxes, {rarely}")
    said = searchlab(course, *audit, status=1)
    assert "MISGRADE: sokoban: no visible sample exposes the mutant of get_neighbors" in said
    before = json.loads((course / GOLDEN).read_text())["groups"]
    searchlab(course, "golden", "--parts", "sokoban")
    after = json.loads((course / GOLDEN).read_text())["groups"]
    assert after["states"] != before["states"] and after["problems"] == before["problems"]
    assert "MISGRADE" not in searchlab(course, *audit)


def test_the_helpers_of_a_designed_h_are_not_mutated():
    rules = type("Rules", (), {"state_class": "MultiAgentGridState"})
    rules.designed_heuristics = lambda: [
        DesignedHeuristic(f"compute_heuristic_{kind}") for kind in ("admissible", "inadmissible")
    ]
    _, mutants = mutants_of(ROOT / "docs/example-edition/solution/state.py", "VII", rules)
    mutated = {mutant.description.partition(",")[0] for mutant in mutants}
    assert mutated == {"get_neighbors", "is_goal", "__lt__"}


def test_only_what_students_write_is_mutated_and_each_mutant_compiles(tmp_path):
    source = """
class Given:
    def is_goal(self):
        return 1 + 1

class Own:
    def compute_heuristic(self):
        return 4 + 4

    def is_goal(self):
        # BEGIN SOLUTION(X): Décide.
        return "é" in self.goal and all(
            self.state)
        # END SOLUTION
"""
    file = tmp_path / "state.py"
    file.write_text(source, encoding="utf-8")
    rules = type("Rules", (), {"state_class": "Own", "designed_heuristics": list})
    text, mutants = mutants_of(file, "X", rules)
    changed = [text[: each.start] + each.new + text[each.end :] for each in mutants]
    lines = {ast.unparse(ast.parse(each)).splitlines()[-1].strip() for each in changed}
    assert {"return 'é' in self.goal and any(self.state)", "return all(self.state)"} <= lines
    assert all("1 + 1" in each and "4 + 4" in each for each in changed)
