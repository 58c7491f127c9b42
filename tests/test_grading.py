"""`searchlab grade` on honest work: the scores, and what the reports say."""

import os
import shutil
import subprocess
import sys

import pytest

from autograder.parts.best_first.staff.catalogue import EXPANDS_STALE, in_astar
from autograder.parts.grid_single.staff.catalogue import TRUE_DISTANCE
from autograder.rubric import share_out
from autograder.staff.catalogue import append, body, define, swap
from autograder.staff.search_mistakes import PUSH
from tests.support.courses import (
    ROOT,
    Graded,
    copy_course,
    replace_in,
    searchlab,
    submission,
    write_files,
)

NO_SECOND_PUSH = [EXPANDS_STALE, in_astar(PUSH, f"if known is None: {PUSH}")]


@pytest.mark.slow
def test_reference_earns_100_with_a_quarter_hidden(tmp_path):
    graded = Graded(submission(tmp_path / "work"))
    tests = graded.tests.values()
    assert graded.score == 100
    assert graded.text.endswith("Total: 100/100\n")
    assert sum(test["max_score"] for test in tests if test["visibility"] == "after_published") == 25
    assert graded.tests["IV.8"]["max_score"] + graded.tests["IV.11"]["max_score"] == 5
    assert "Visible tests: 75/75" in graded.results["output"]
    assert "expanded 2,008 (reference 2,008, limit 2,632)" in graded.tests["IV.7"]["output"]


@pytest.mark.slow
def test_template_earns_0_and_names_the_next_todo(tmp_path):
    graded = Graded(shutil.copytree(ROOT / "template", tmp_path / "work"))
    assert graded.score == 0
    assert "TODO(II): breadth_first_search is not written yet." in graded.results["output"]
    assert "Traceback" not in graded.text


@pytest.mark.slow
def test_a_failure_teaches(tmp_path):
    graded = Graded(submission(tmp_path / "work", *NO_SECOND_PUSH))
    test = graded.tests["III.4"]
    assert graded.failed == ["III.4", "III.11"]
    assert test["extra_data"]["diagnosis"] == "no_second_push"
    for expected in [
        "S -1-> A -1-> B -1-> G      S -5-> B      S -4-> G",
        "Yours:     S G        cost 4",
        "Cheapest:  S A B G    cost 3",
        "Expanding A had reached it at cost 2 (it was 5)",
        "Likely cause:",
        "Try it: python main.py --check III.4 --debug",
    ]:
        assert expected in test["output"]
    assert "Fix this first: III.4" in graded.results["output"]
    assert graded.tests["III.11"]["extra_data"]["same_as"] == "III.4"


@pytest.mark.slow
def test_the_same_submission_gets_the_same_report(tmp_path):
    unordered = in_astar("state.get_neighbors()", "set(state.get_neighbors())")
    work = submission(tmp_path / "work", unordered, *NO_SECOND_PUSH)
    first, second = (Graded(work, PYTHONHASHSEED=seed).tests for seed in "12")
    assert first == second


@pytest.mark.slow
def test_an_exception_shows_only_the_students_frames(tmp_path):
    work = submission(
        tmp_path / "work", body("state.py GridState.is_goal", "return {}[self.state]")
    )
    output = Graded(work, "--parts", "grid_multi").tests["VI.3"]["output"]
    assert "raised KeyError" in output
    assert "in is_goal\n    return {}[self.state]" in output
    assert "autograder" not in output


@pytest.mark.slow
def test_a_file_of_searches_that_is_broken_costs_only_their_parts(tmp_path):
    work = submission(tmp_path / "work", append("search.py", "def oops(:"))
    graded = Graded(work)
    assert graded.score == 67
    assert "search.py, line" in graded.results["output"]
    assert "is not valid Python 3." in graded.results["output"]


@pytest.mark.slow
def test_graph_tests_need_no_state_file(tmp_path):
    work = submission(tmp_path / "work")
    (work / "state.py").unlink()
    graded = Graded(work, "--parts", "bfs")
    assert graded.failed == ["II.6", "II.8"]
    assert graded.tests["II.6"]["extra_data"]["diagnosis"] == "missing_file"


@pytest.mark.slow
def test_a_missing_function_costs_only_its_part(tmp_path):
    graded = Graded(submission(tmp_path / "work", define("search.py breadth_first_search", "")))
    assert (graded.score, graded.parts_failed) == (90, {"bfs"})


@pytest.mark.slow
def test_a_messy_upload_grades_like_a_clean_one(tmp_path):
    inner = submission(tmp_path / "upload" / "hw 1")
    windows = b"\xef\xbb\xbf" + (inner / "search.py").read_bytes().replace(b"\n", b"\r\n")
    (inner / "Search (1).py").write_bytes(windows)
    shutil.copy(ROOT / "template" / "search.py", inner)
    (inner / "utils.py").write_text("raise SystemExit")
    graded = Graded(shutil.make_archive(tmp_path / "hw", "zip", tmp_path / "upload"))
    assert graded.score == 100
    assert "hw 1/Search (1).py" in graded.results["output"]


@pytest.mark.slow
def test_with_bfs_off_the_total_is_still_100(tmp_path):
    folder = copy_course(tmp_path / "course", parts__bfs__enabled=False)
    work = submission(tmp_path / "work", define("search.py breadth_first_search", ""))
    assert Graded(work, cwd=folder).score == 100
    assert Graded(work, "--parts", "best_first,eight_puzzle,grid_single,grid_multi").score == 100
    assert Graded(work, "--parts", "best_first").score == 25


@pytest.mark.slow
def test_exact_effort_demands_the_references_count(tmp_path):
    folder = copy_course(tmp_path / "course", "best_first", grading__effort_factor="exact")
    assert Graded(submission(tmp_path / "same"), cwd=folder).score == 25
    assert "III.4" in Graded(submission(tmp_path / "other", EXPANDS_STALE), cwd=folder).failed


@pytest.mark.slow
def test_fewer_expansions_than_must_is_flagged_but_passes(tmp_path):
    stronger = body("state.py SingleGoalGridState.compute_heuristic", TRUE_DISTANCE)
    graded = Graded(submission(tmp_path / "work", stronger), "--parts", "grid_single")
    assert graded.failed == ["V.3", "V.7"]
    assert "fewer than the" in graded.tests["V.6"]["extra_data"]["flags"][0]


@pytest.mark.slow
def test_a_voided_test_shares_out_its_points(tmp_path):
    folder = copy_course(tmp_path / "course", "best_first")
    replace_in(folder / "assignment.toml", '# "III.4" = 0', 'III.4 = 0\n"III.11" = 0')
    graded = Graded(submission(tmp_path / "work", *NO_SECOND_PUSH), cwd=folder)
    assert graded.score == 25
    assert "Voided by the course staff: III.4, III.11" in graded.results["output"]


@pytest.mark.parametrize("points", [0, 10, 25, 33.33])
def test_shares_add_up_exactly(points):
    assert round(sum(share_out(points, [1, 1, 1, 2.5, 7])), 2) == points


@pytest.mark.slow
def test_a_fault_of_the_graders_is_reported_as_its_own(tmp_path):
    folder = copy_course(tmp_path / "course", "grid_single")
    replace_in(folder / "data/golden/public/grid_single.json", '"order"', '"misspelt"')
    said = searchlab(folder, "grade", ROOT / "solution", status=1)
    assert "The grader itself failed on this test" in said
    assert "Total: 13/15" in said


@pytest.mark.slow
def test_no_pytest_configuration_changes_a_grade(tmp_path):
    work = submission(tmp_path / "work", swap("search.py", "popleft()", "pop()"))
    (tmp_path / "conftest.py").write_text("raise SystemExit")
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --collect-only")
    usual = Graded(work, "--parts", "bfs")
    assert Graded(work, "--parts", "bfs", cwd=tmp_path, PYTEST_ADDOPTS="-x").tests == usual.tests


@pytest.mark.slow
def test_pytest_timeout_ends_a_test_in_which_the_grader_itself_is_stuck(tmp_path):
    stuck = (
        "import sys, time, autograder.plugin, autograder.judging.states.comparing as comparing\n"
        "from autograder.staff.cli import main\n"
        "autograder.plugin._BACKSTOP_SECONDS = 0.1\n"
        "comparing.Sampler = lambda student, case: time.sleep(600)\n"
        "sys.exit(main(['grade', 'solution']))"
    )
    folder = copy_course(tmp_path, "grid_single", limits__run_seconds=6)
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    finished = subprocess.run(
        [sys.executable, "-c", stuck], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert finished.returncode == 1
    assert "The grader failed on V.4" in finished.stderr
    assert "from pytest-timeout" in finished.stderr


def pids_of(tmp_path, spoiler):
    """Grades three tests of one part and a hidden one. Each remarks on the id of its process."""
    course = copy_course(tmp_path / "course", "bfs", weights={f"II.{n}": 0 for n in range(1, 9)})
    tests = "from autograder.api import HIDDEN, graded\n"
    for number, tags in (9, ""), (10, ""), (11, ""), (12, ", HIDDEN"):
        tests += (
            f'@graded("II.{number}", 1{tags})\n'
            f"def test_{number}(student):\n"
            f'    pid, is_clean = student.call("search", "where", {number})\n'
            "    student.remarks.append(str(pid))\n"
            "    assert is_clean\n"
        )
    write_files(course, {"parts/bfs/test_ours.py": tests})
    where = (
        "import builtins, os\ndef where(number):\n"
        "    is_clean = not hasattr(builtins, 'spoilt')\n"
        f"    if number == {spoiler}: builtins.spoilt = True\n"
        "    return os.getpid(), is_clean\n"
    )
    graded = Graded(write_files(tmp_path / "work", {"search.py": where}), cwd=course)
    assert graded.failed == []
    return [test["output"] for test in graded.tests.values()]


@pytest.mark.slow
def test_the_visible_tests_of_a_part_share_a_process_while_they_pass(tmp_path):
    first, second, third, hidden = pids_of(tmp_path, spoiler=None)
    assert first == second == third != hidden


@pytest.mark.slow
def test_what_one_test_leaves_behind_fails_no_other(tmp_path):
    assert len(set(pids_of(tmp_path, spoiler=9))) == 4
