"""The template, as `searchlab template` makes it from the reference."""

import re

import pytest

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.judging.search.battery import SearchSubject
from autograder.staff.template import template_files, without_solutions
from tests.support import other_style
from tests.support.courses import ROOT, copy_course, handout_readme, replace_in, searchlab

ALL_ON = dict.fromkeys(["II", "III", "IV", "V", "VI"], "on")


def test_every_part_has_its_todos():
    text = "".join(template_files(load_assignment(ROOT)).values())
    numerals = re.findall(r"# TODO\((\w+)\): \w", text)
    assert {numeral: numerals.count(numeral) for numeral in numerals} == {
        "II": 2, "III": 2, "IV": 4, "V": 4, "VI": 6,
    }  # fmt: skip
    assert "SOLUTION" not in text
    assert "heappop" not in text


def test_with_bfs_off_backtrack_moves_to_part_three():
    assignment = load_assignment(ROOT, "best_first,eight_puzzle,grid_single,grid_multi")
    search = template_files(assignment)["search.py"]
    assert "breadth_first_search" not in search
    assert "TODO(III): backtrack" in search
    assert "## Part III: Best-first search (A*) (35 points)" in handout_readme(assignment)


@pytest.mark.parametrize("parts", ["bfs", "best_first", "bfs,best_first,eight_puzzle,grid_multi"])
def test_the_handout_defines_each_term_once_and_links_to_its_own_headings(parts):
    readme = handout_readme(load_assignment(ROOT, parts))
    assert readme.count("*frontier*") == readme.count("*word ladder*") == 1
    headings = {title.lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", readme)}
    assert set(re.findall(r"\]\(#(.*?)\)", readme)) <= headings


def test_no_step_is_free_as_the_handout_promises():
    golden = ROOT / "data" / "golden"
    files = [*golden.glob("*/bfs.json"), *golden.glob("*/best_first.json")]
    files += SearchSubject.folder.glob("*.jsonl")
    costs = re.findall(r" -([\d.]+)-> ", "".join(file.read_text() for file in files))
    assert min(map(float, costs)) > 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# END SOLUTION\n", "\n"),
        ("# BEGIN SOLUTION(II):", "# begin solution(II):"),
        ("SOLUTION", ""),
    ],
)
def test_a_broken_marker_cannot_let_a_solution_through(tmp_path, old, new):
    source = (ROOT / "solution/search.py").read_text()
    (tmp_path / "search.py").write_text(source.replace(old, new))
    with pytest.raises(KitError, match=r"search\.py"):
        without_solutions(tmp_path / "search.py", ALL_ON)


def template_of(folder, source, off=(), **roles):
    (folder / "search.py").write_text(source)
    on = {numeral: role for numeral, role in ALL_ON.items() if numeral not in off}
    return without_solutions(folder / "search.py", on | roles)


def test_the_references_helpers_are_handed_out_only_with_its_code(tmp_path):
    text = template_of(tmp_path, other_style.SEARCH, off=["II"])
    assert "Agenda" not in text and "@documented" not in text and "\t# TODO(III): Take" in text
    text = template_of(tmp_path, other_style.SEARCH, III="provided")
    assert "class Agenda" in text and "agenda.take()" in text and "SOLUTION" not in text


@pytest.mark.parametrize(
    ("old", "new", "roles", "message"),
    [
        ("(III, IV, V, VI)\n", "(III)\n", {"III": "provided"}, "would use Agenda, but not have it"),
        ("(III, IV, V, VI)\n", "(III): Write it.\n", {}, "line 3: a region within a function"),
        ("(II): Go a layer at a time.", "(II)", {}, "needs instructions"),
    ],
)
def test_a_template_that_could_not_work_is_refused(tmp_path, old, new, roles, message):
    with pytest.raises(KitError, match=message):
        template_of(tmp_path, other_style.SEARCH.replace(old, new), **roles)


def test_check_fails_on_a_stale_template_until_it_is_regenerated(tmp_path):
    folder = copy_course(tmp_path)
    searchlab(folder, "template", "--check")
    replace_in(folder / "solution/search.py", "A deque", "A collections.deque")
    searchlab(folder, "template", "--check", status=1)
    searchlab(folder, "template")
    assert "A collections.deque" in (folder / "template/search.py").read_text()
