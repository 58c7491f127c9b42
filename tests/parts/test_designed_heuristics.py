"""Two heuristics that students design, in the terrain example of docs/customising.md."""

import json
import re
import shutil
import sys

import pytest

from autograder.problems.designed import DesignedHeuristic
from autograder.staff.catalogue import body, swap
from tests.parts.test_own_problem import add_example, graded
from tests.support.courses import Graded, replace_in, run, searchlab

pytestmark = pytest.mark.slow

RULES = """
    consistent_h = DesignedHeuristic("careful_h")
    inadmissible_h = DesignedHeuristic("bold_h", {"is_bold": True}, cost_bound=1.2)
"""
METHODS = """
    def compute_heuristic(self):
        return self.bold_h() if self.is_bold else self.careful_h()

    def bold_h(self):
        # BEGIN SOLUTION(XI): Any h.
        return 1.5 * self.careful_h()
        # END SOLUTION

    def careful_h(self) -> float:
"""
CAREFUL, BOLD = "state.py TerrainState.careful_h", "state.py TerrainState.bold_h"
OF_CAREFUL, OF_BOLD = ["XI.4", "XI.12"], ["XI.13", "XI.14"]
OWN_BOLD = body(
    BOLD,
    "short, long = sorted(abs(a - b) for a, b in zip(self.state, self.goal))\n"
    "return 1.5 * (long - short + short * 2**0.5)",
)


def with_designed_heuristics(course):
    add_example(course, "terrain")
    rules, state = course / "parts/terrain/rules.py", course / "solution/state.py"
    replace_in(rules, "import Mistake", "import DesignedHeuristic, Mistake")
    replace_in(rules, '"TerrainState"\n', f'"TerrainState"{RULES}')
    replace_in(rules, "sum(sides) - (2 - abs(1 + 1j)) * min(sides)", "max(sides) / 2")
    others, mark, own = state.read_text().partition("class TerrainState")
    for old, new in {
        "    def compute_heuristic(self) -> float:\n": METHODS,
        "Sequence[int]],": "Sequence[int]], is_bold=False",
        "self.terrain = terrain": "self.terrain, self.is_bold = terrain, is_bold",
        "self.use_heuristic, self.terrain": "self.use_heuristic, self.terrain, self.is_bold",
    }.items():
        assert old in own
        own = own.replace(old, new)
    state.write_text(others + mark + own)
    return course


@pytest.fixture(scope="module")
def course(made, tmp_path_factory):
    course = with_designed_heuristics(shutil.copytree(made, tmp_path_factory.mktemp("h") / "c"))
    searchlab(course, "template")
    searchlab(course, "golden", "--parts", "terrain")
    return course


def lost(result):
    tests = result.tests.items()
    return {id for id, test in tests if id.startswith("XI.") and test["score"] < test["max_score"]}


def share(result, id):
    return result.tests[id]["score"] / result.tests[id]["max_score"]


def test_the_audit_of_h_is_clean(course):
    said = searchlab(course, "audit", "--parts", "terrain", "--only", " h ", "--pairs", "0")
    assert "true cause named for 7 of 7; 0 misgrades" in said


def test_a_better_h_loses_nothing_whatever_the_search(course, tmp_path):
    better = swap(CAREFUL, "return ", "return (self.state != self.goal) * self.entry() + ")
    entry = swap(
        "state.py",
        "    def careful_h",
        "    def entry(self):\n"
        "        return self.terrain[self.goal[0]][self.goal[1]] - 1\n\n    def careful_h",
    )
    no_search = body("search.py best_first_search", "return []")
    assert lost(graded(course, tmp_path, better, entry, OWN_BOLD, no_search)) == set()


def test_the_h_to_beat_earns_the_lowest_tier(course, tmp_path):
    weak = body(CAREFUL, "return max(abs(a - b) for a, b in zip(self.state, self.goal)) / 2")
    result = graded(course, tmp_path, weak, OWN_BOLD)
    assert lost(result) == {*OF_CAREFUL}
    assert share(result, "XI.4") == pytest.approx(1 / 3, abs=0.01)


@pytest.mark.parametrize("code", ["return 0", "raise NotImplementedError", "return float('inf')"])
def test_no_h_earns_nothing_and_costs_only_its_own_tests(course, tmp_path, code):
    result = graded(course, tmp_path, body(CAREFUL, code))
    assert lost(result) == {*OF_CAREFUL, *OF_BOLD}
    assert [share(result, id) for id in lost(result)] == [0] * 4


def test_an_admissible_h_that_is_inconsistent_is_shown_two_states(course, tmp_path):
    patchy = swap(CAREFUL, "return ", "return 0 if sum(self.state) % 5 == 0 else ")
    result = graded(course, tmp_path, patchy, OWN_BOLD)
    assert lost(result) == {*OF_CAREFUL}
    said = result.tests["XI.4"]["output"]
    assert "TerrainState.careful_h is not consistent" in said and said.count("@") == 2


@pytest.mark.parametrize(
    ("weight", "cause"), [("1000", "h_path_too_costly"), ("1", "h_below_top_tier")]
)
def test_the_second_h_must_save_work_within_the_bound(course, tmp_path, weight, cause):
    result = graded(course, tmp_path, swap(BOLD, "1.5", weight))
    assert lost(result) <= {*OF_BOLD} and share(result, "XI.13") == 0
    assert result.tests["XI.13"]["extra_data"]["diagnosis"] == cause


def test_the_choice_of_h_must_be_handed_on(course, tmp_path):
    result = graded(
        course, tmp_path, swap("state.py", "self.terrain, self.is_bold)", "self.terrain)")
    )
    assert lost(result) == {"XI.1"}
    assert "does not pass is_bold on" in result.tests["XI.1"]["output"]


def test_a_template_that_leaves_only_h_to_write_earns_nothing(course, tmp_path):
    course = shutil.copytree(course, tmp_path / "course")
    state = course / "solution/state.py"
    others, mark, own = state.read_text().partition("class TerrainState")
    methods = [
        text if re.match(r" +def \w+_h\(", text) else re.sub("# (BEGIN|END) SOLUTION", "#", text)
        for text in re.split("(?m)^(?=    def )", own)
    ]
    state.write_text(others + mark + "".join(methods))
    searchlab(course, "template")
    result = Graded(course / "template", cwd=course)
    assert result.score == 0 and lost(result) == {*OF_CAREFUL, *OF_BOLD}


def test_main_runs_with_either_h(course):
    main = [sys.executable, "main.py", "--code", "solution", "--problem_type", "Terrain", "--json"]
    careful, bold = (
        sum(json.loads(line)["expanded"] for line in run([*main, *flags], course).splitlines())
        for flags in ([], ["--inadmissible"])
    )
    assert bold < careful


def test_a_reference_that_is_not_consistent_is_refused(new_course):
    state = with_designed_heuristics(new_course) / "solution/state.py"
    replace_in(state, "return long - short", "return 2 * long - short")
    said = searchlab(new_course, "golden", "--parts", "terrain", status=2)
    assert "careful_h is not consistent" in said


@pytest.mark.parametrize("bad", [{"tiers": ()}, {"tiers": (0.1, 1)}, {"cost_bound": 0.5}])
def test_a_bad_choice_is_named(bad):
    with pytest.raises(ValueError, match=min(bad)):
        DesignedHeuristic(**bad)
