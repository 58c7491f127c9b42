"""The worked edition in docs/example-edition: each week is built, and graded through both zips."""

import json
import re
import shutil
import sys

import pytest
import tomlkit

from autograder.parts.eight_puzzle.staff.catalogue import ENTRIES as PUZZLE_ENTRIES
from autograder.staff.catalogue import body, swap
from tests.support.courses import (
    ROOT,
    contents,
    copy_course,
    edit_settings,
    run,
    searchlab,
    write_files,
)

pytestmark = pytest.mark.slow

EDITION = ROOT / "docs/example-edition"


class Week:
    """A course that is made as the edition's README says, with both its zips unpacked."""

    def __init__(self, folder, name):
        self.course, self._site = copy_course(folder / "course"), folder / "site"
        for each in "handout", "parts", "solution":
            shutil.copytree(EDITION / each, self.course / each, dirs_exist_ok=True)
        parts = tomlkit.parse((EDITION / f"{name}.toml").read_text()).unwrap()["parts"]
        edit_settings(self.course, parts=parts, seed="edition")
        searchlab(self.course, "golden")
        searchlab(self.course, "handout", "--out", "handout.zip")
        self.built = searchlab(self.course, "gradescope", "--out", "gradescope.zip")
        self.handout = write_files(folder / "handout", contents(self.course / "handout.zip"))
        write_files(self._site / "source", contents(self.course / "gradescope.zip"))

    def submit(self, *edits):
        """The tests that the reference with these edits does not pass on Gradescope, by id."""
        names = "search.py", "state.py"
        sources = {name: (self.course / "solution" / name).read_text() for name in names}
        for edit in edits:
            edit(sources)
        write_files(self._site / "submission", sources)
        run([sys.executable, "-m", "autograder.gradescope.run", self._site], self._site / "source")
        tests = json.loads((self._site / "results/results.json").read_text())["tests"]
        return {
            test["number"]: test["extra_data"]
            for test in tests
            if test["extra_data"]["outcome"] != "passed"
        }

    def main(self, *flags, status=0):
        """Runs the handout's main.py on what was last submitted."""
        command = [sys.executable, "main.py", "--code", self._site / "submission", *flags]
        return run(command, self.handout, status)

    def audit(self, only):
        return searchlab(self.course, "audit", "--only", only, "--pairs", "0")


def test_week_1(tmp_path):
    week = Week(tmp_path, "week1")
    assert re.search(r"reference.zip +100/100\n +template.zip +0/100", week.built)
    template = (week.handout / "state.py").read_text()
    assert "cost_per_letter" in template and "GridState" not in template
    assert "Finds cheapest word ladders" in (week.handout / "README.md").read_text()

    # The kit's own class is wrong here.
    failed = week.submit(swap("state.py", "+ self.cost_per_letter[letter]", "+ 1"))
    assert failed["III.8"]["diagnosis"] == "wrong_step_cost"
    assert all(id.startswith("III.") for id in failed)
    assert "a dist_from_start of" in week.main("--check", "III.8", status=1)

    solve = "--code", week.course / "solution", "--ladder", "cat", "dog", "--json"
    assert '"cost": 12' in week.main(*solve, "--replay", "run.html")
    assert "true cause named for 2 of 2; 0 misgrades" in week.audit("__lt__ is reversed")

    # The kit's entries for Part IV are graded without the changed Part III, which charges for this.
    only = "audit", "--only", "the search breaks ties by h"
    assert "a part that is not audited" in searchlab(week.course, *only, status=2)
    [ties] = (entry for entry in PUZZLE_ENTRIES if entry.name == only[-1])
    failed = week.submit(*ties.edits)
    assert [id for id, test in failed.items() if test["outcome"] == "failed"] == ["III.2"]


def test_week_2(tmp_path):
    week = Week(tmp_path, "week2")
    assert re.search(r"reference.zip +100/100\n +template.zip +0/100", week.built)
    template, readme = ((week.handout / name).read_text() for name in ("state.py", "README.md"))
    assert "TODO(VI): MultiGoalGridState.__eq__" in template and "_steps_" not in template
    assert not re.search(r"\bGridState", template + readme)
    assert re.findall(r"(?m)^## Part (\w+)", readme) == ["I", "III", "V", "VI", "VII"]
    assert "Name a problem" in run([sys.executable, "main.py"], week.handout, status=2)
    assert "Then open `state.py`" in readme and "WordLadderState" not in template + readme
    assert not re.search(r"\| \d+\.\d[1-46-9] \|", readme)

    failed = week.submit(
        body("state.py SingleGoalGridState.is_goal", "return self.state in self.goal"),
        body("state.py MultiGoalGridState.compute_heuristic", "return 0"),
        swap("state.py MultiAgentGridState", "return max(", "return sum("),
    )
    causes = {id: test.get("diagnosis") for id, test in failed.items()}
    assert causes["V.2"] == "goal_not_recognised" and causes["VI.5"] == "h_is_zero"
    assert causes["VII.4"] == "h_inconsistent"
    assert failed.keys().isdisjoint({"V.1", "V.3", "VI.1", "VI.2", "VII.1", "VII.7"})
    assert "MultiGoalGridState.compute_heuristic" in week.main("--check", "VI.5", status=1)

    # An h that ignores walls is told so by a visible test. A swap is the one state that is drawn.
    failed = week.submit(
        swap("state.py", "max(self._steps_left())", "max(map(manhattan, self.state, self.goal))"),
        swap("state.py", " and not is_swap", ""),
    )
    assert failed["VII.4"]["diagnosis"] == "h_below_top_tier"
    said = week.main("--check", "VII.1", status=1)
    assert "Not legal:" in said and "Missing:" not in said

    solve = "--code", week.course / "solution", "--number", "1", "--json"
    for problem_type in "GridSingle", "GridMulti", "ManyAgents":
        assert '"solved"' in week.main(*solve, "--problem_type", problem_type)
    assert "true cause named for 3 of 3; 0 misgrades" in week.audit("is_goal is inverted")
