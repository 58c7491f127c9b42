"""Each change of docs/customising.md, made to a course fresh from `searchlab init`."""

import re
import subprocess
import sys
import zipfile

import pytest

from autograder.assignment import load_assignment
from autograder.staff.catalogue import swap, under_rules
from tests.support import ROOT, other_style
from tests.support.courses import (
    Graded,
    contents,
    edit_settings,
    replace_in,
    results_of,
    run,
    searchlab,
    settings_of,
    snapshot,
    submission,
    write_files,
)

pytestmark = pytest.mark.slow

OUR_TEST = '''
from autograder.api import SingleGoalMaze, find_path, graded


@graded("V.9", 15)
def test_detour(student):
    """Walks round a wall."""
    assert student.call("state", "manhattan", (0, 0), (0, 2)) == 2
    assert len(find_path(student, SingleGoalMaze(["P%.", "   "]))) == 5, "It takes 4 moves."
'''


def only(course, *parts):
    edit_settings(
        course, **{f"parts__{id}__enabled": id in parts for id in settings_of(course)["parts"]}
    )


def handout(course, status=0):
    said = searchlab(course, "handout", "--out", "handout.zip", status=status)
    return said if status else contents(course / "handout.zip")


def test_init_writes_a_gitignore_and_needs_no_upgrade(new_course):
    assert "*.zip" in (new_course / ".gitignore").read_text()
    only(new_course, "bfs")
    edit_settings(new_course, parts={"bfs": settings_of(new_course)["parts"]["bfs"]})
    searchlab(new_course, "template")
    assert "is up to date" in searchlab(new_course, "upgrade", "--check")


def test_a_reference_in_another_style_works_with_every_command(new_course):
    only(new_course, "bfs", "best_first", "grid_single")
    other_style.restyle(new_course)
    searchlab(new_course, "golden")
    searchlab(new_course, "template")
    files = handout(new_course)
    assert b"Agenda" not in files["search.py"] and b"_rank" not in files["state.py"]
    assert b"TODO(III): AbstractState.__lt__" in files["state.py"]
    said = searchlab(new_course, "gradescope", "--out", "gradescope.zip")
    assert re.search(r"reference.zip +50/50\n +template.zip +0/50", said)
    assert "Total: 50/50" in searchlab(new_course, "grade", ROOT / "solution")
    assert " 0 misgrades" in searchlab(new_course, "audit", "--only", "a stack")


def test_a_movingai_map_is_graded_and_handed_out_with_its_scenarios(new_course):
    only(new_course, "grid_single")
    grid = "type octile\nheight 2\nwidth 4\nmap\n..T.\n....\n"
    scenarios = "version 1\n0\ta.map\t4\t2\t3\t0\t1\t0\t4\n"
    write_files(new_course, {"data/a.map": grid, "data/a.map.scen": scenarios})
    listed = settings_of(new_course)["parts"]["grid_single"]["problems"]
    edit_settings(new_course, parts__grid_single__problems=[*listed, "data/a.map"])
    assert "data/a.map: added" in searchlab(new_course, "golden", "--parts", "grid_single")
    assert handout(new_course)["data/a.map.scen"] == scenarios.encode()
    replace_in(new_course / "data/a.map.scen", "\t1\t0\t4", "\t0\t0\t5")
    assert "data/a.map.scen has changed" in handout(new_course, status=2)


def test_one_more_test_joins_its_part_everywhere(new_course, tmp_path):
    before = load_assignment(new_course).version
    write_files(new_course, {"parts/grid_single/test_ours.py": OUR_TEST})
    tests = {test["number"]: test for test in results_of(new_course)["tests"]}
    assert (tests["V.9"]["score"], tests["V.1"]["max_score"]) == (7.5, 1)
    assert load_assignment(new_course).version != before
    assert "9 passed" in run([sys.executable, "-m", "pytest", "parts/grid_single"], new_course)
    assert b"| V.9 | Walks round a wall | 7.5 |" in handout(new_course)["README.md"]
    zipfile.ZipFile(new_course / "handout.zip").extractall(tmp_path / "hw")
    command = [sys.executable, "main.py", "--check", "V.9", "--code", new_course / "solution"]
    assert "7.5 / 7.5" in run(command, tmp_path / "hw")


def test_a_test_in_the_folder_of_no_part_is_refused(new_course):
    write_files(new_course, {"parts/gridsingle/test_ours.py": OUR_TEST})
    assert "is in the folder of no part" in searchlab(new_course, "grade", "solution", status=2)


def test_students_bring_last_weeks_code_and_are_told_if_it_is_wrong(new_course, tmp_path):
    only(new_course, "grid_single", "grid_multi")
    files = handout(new_course)
    assert b"TODO(III): best_first_search" in files["search.py"]
    assert b"TODO(IV): manhattan" in files["state.py"] and b"EightPuzzle" not in files["state.py"]
    assert b"(no points)" in files["README.md"] and b"**cheapest** path" in files["README.md"]
    work = submission(
        tmp_path / "work", swap("search.py", "known is None or", "known is None or 0 and")
    )
    graded = Graded(work, cwd=new_course)
    assert "Fix this first: III.4" in graded.results["output"]
    assert graded.tests["III.4"]["max_score"] == 0
    assert sum(test["max_score"] for test in graded.tests.values()) == 40
    zipfile.ZipFile(new_course / "handout.zip").extractall(tmp_path / "hw")
    assert "fix III.4" in run(
        [sys.executable, "main.py", "--check", "--code", work], tmp_path / "hw", status=1
    )


def test_a_provided_part_gives_only_the_code_that_others_need(new_course):
    only(new_course, "grid_single")
    edit_settings(new_course, parts__best_first__provided=True, parts__eight_puzzle__provided=True)
    files = handout(new_course)
    assert b"heappush" in files["search.py"] and b"TODO" not in files["search.py"]
    assert b"SOLUTION" not in files["search.py"] and b"breadth_first" not in files["search.py"]
    assert set(re.findall(rb"TODO\((\w+)\)", files["state.py"])) == {b"V"}
    assert b"EightPuzzle" not in files["state.py"] and b"Part III" not in files["README.md"]


def test_every_command_that_builds_says_where_points_move(new_course):
    only(new_course, "best_first")
    for command in ["template"], ["handout", "--out", "handout.zip"]:
        assert "its 10 points go to Part III, which is now worth 35" in searchlab(
            new_course, *command
        )


def test_the_handout_takes_the_courses_own_section_files_and_policies(new_course):
    only(new_course, "bfs")
    edit_settings(new_course, late_penalty__percent_per_day=10, submission_limit__count=3)
    searchlab(new_course, "section", "bfs")
    assert "Breadth-first search (BFS)" in (new_course / "handout/bfs.md").read_text()
    section = (
        "Ours, for {{ points.bfs }}. ![A map](<pictures/a map.png>) [Words](data/word_ladder)\n"
    )
    write_files(new_course, {"handout/bfs.md": section})
    assert "the link pictures/a%20map.png is broken" in handout(new_course, status=2)
    write_files(
        new_course, {"handout/pictures/a map.png": b"picture", "handout/slides.pdf": b"pdf"}
    )
    files = handout(new_course)
    readme = files["README.md"].decode()
    assert "Ours, for 10. ![A map](<data/handout/pictures/a%20map.png>)" in readme
    assert (
        files["data/handout/pictures/a map.png"] == b"picture"
        and "data/handout/slides.pdf" in files
    )
    assert "loses 10% of its score for each day" in readme and "3 times in any 24 hours" in readme
    write_files(new_course, {"handout/bfs.md": "[Look](../solution/search.py)"})
    assert "may be private" in handout(new_course, status=2)


def test_a_unit_that_is_off_never_blocks_a_course(new_course):
    only(new_course, "bfs")
    dictionary = new_course / "data/word_ladder/dictionary.txt"
    dictionary.write_text(re.sub(r"(?m)^foaming\n", "", dictionary.read_text()))
    assert "Writing: data/golden/public/bfs.json" in searchlab(new_course, "golden")
    said = searchlab(new_course, "golden", "--parts", "explore", status=2)
    assert "foaming" in said and "Traceback" not in said


def test_the_version_changes_with_the_graders_code(new_course, monkeypatch, tmp_path):
    from autograder import assignment

    kit = write_files(tmp_path / "kit", {"judging/runs.py": "limit = 1"})
    monkeypatch.setattr(assignment, "KIT", kit)
    before = load_assignment(new_course).version
    replace_in(kit / "judging/runs.py", "1", "2")
    assert load_assignment(new_course).version != before


@pytest.mark.parametrize("renames", [1, 2, 3])
def test_a_killed_command_is_undone_by_the_next(new_course, renames):
    before = snapshot(new_course)
    killed = f"""
import os, pathlib
from autograder.staff.folders import write_all
rename, done = pathlib.Path.replace, []
def die_later(*arguments):
    if len(done) == {renames}:
        os._exit(9)
    done.append(rename(*arguments))
pathlib.Path.replace = die_later
changes = dict.fromkeys(["archive/term-1/x", "data/README.md", "assignment.toml"], b"")
write_all(pathlib.Path.cwd(), {{"main.py": None, **changes}})
"""
    assert subprocess.run([sys.executable, "-c", killed], cwd=new_course).returncode == 9
    assert "have been undone" in searchlab(new_course, "template", "--check")
    assert snapshot(new_course) == before


@pytest.mark.parametrize(
    ("tie_break", "order", "words"),
    [
        ("newer", ["below", "left", "above", "right"], "higher tiebreak_idx"),
        ("lower_h", ["right", "above", "below", "left"], "lower h, then lower tiebreak_idx"),
    ],
)
def test_everything_follows_the_courses_rules(new_course, tie_break, order, words):
    only(new_course, "best_first", "eight_puzzle")
    edit_settings(new_course, rules={"tie_break": tie_break, "move_order": order})
    assert "[rules] has changed" in handout(new_course, status=2)
    said = searchlab(new_course, "golden", "--parts", "best_first,eight_puzzle", status=2)
    assert f'tie_break = "{tie_break}", but' in said and 'tie_break = "older". Change one' in said

    state = new_course / "solution/state.py"
    rules = load_assignment(new_course).rules
    state.write_text(under_rules({"state.py": state.read_text()}, rules)["state.py"])
    searchlab(new_course, "golden", "--parts", "best_first,eight_puzzle")
    files = handout(new_course)
    readme, template = files["README.md"].decode(), files["state.py"].decode()
    assert f"on a tie, {words}." in template and f"order {', '.join(order)}." in template
    assert f"then {words};" in readme and f"1. {order[0]}" in readme
    for entries in "tie", "pairs on the heap", "no check of visited":  # Their ties follow the rule.
        assert " 0 misgrades" in searchlab(new_course, "audit", "--only", entries, "--pairs", "0")
    write_files(new_course, {"handout/eight_puzzle.md": "Ties go to the lower `tiebreak_idx`."})
    assert "contradicts [rules]" in handout(new_course, status=2)
