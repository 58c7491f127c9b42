"""The optional unit on backtracking: its grades, its cases and its commands."""

import random
from dataclasses import replace

import msgspec
import pytest

from autograder.assignment import load_assignment
from autograder.grading import find_upload, grade
from autograder.parts.backtracking.staff import models
from autograder.staff import audit
from autograder.staff.golden import golden_files
from autograder.staff.template import template_files
from tests.support.backtracking import PUZZLES, REFERENCE, submission
from tests.support.courses import handout_readme
from tests.support.main_runner import ROOT, SOLUTION

ASSIGNMENT = load_assignment(ROOT, "backtracking")


def graded(folder):
    return grade(ASSIGNMENT, find_upload(ASSIGNMENT, folder))


def with_settings(**changes):
    return replace(ASSIGNMENT, settings=msgspec.structs.replace(ASSIGNMENT.settings, **changes))


def test_the_reference_gets_full_marks_a_quarter_of_them_hidden():
    report = graded(SOLUTION)
    assert report.score == 20
    assert sum(result.points for result in report.results if result.hidden) == 5


def test_the_template_scores_nothing_and_says_what_to_write(tmp_path):
    report = graded(submission(tmp_path, template_files(ASSIGNMENT)["backtracking.py"]))
    assert report.score == 0
    assert all("is not written yet" in result.output for result in report.results)


@pytest.mark.slow
def test_the_audit_names_every_cause_and_finds_no_misgrade():
    verdicts = audit.audit(ASSIGNMENT, pairs=0)  # `make check` audits the pairs.
    assert audit.misgrades(verdicts) == []
    assert all(verdict.named for verdict in verdicts if not verdict.entry.is_right)


@pytest.mark.parametrize(
    "answer",
    ["7", "'text'", "[[None, {}, 1e999, [[]]]]", "itertools.count()", "itertools.repeat([0] * 9)"],
)
def test_nonsense_fails_every_test_without_breaking_the_grader(tmp_path, answer):
    source = f"""{REFERENCE}
import itertools
all_solutions = candidates = Sudoku.choices = lambda *_: {answer}
Queens.is_viable = SubsetSum.is_viable = all_solutions
"""
    assert {result.status for result in graded(submission(tmp_path, source)).results} == {"failed"}


@pytest.mark.slow
def test_the_golden_files_are_fresh_and_only_the_hidden_one_rests_on_the_seed():
    fresh, reseeded = golden_files(ASSIGNMENT), golden_files(with_settings(seed="another term"))
    assert all(path.read_text(encoding="utf-8") == text for path, text in fresh.items())
    assert [path.parent.name for path in fresh if fresh[path] != reseeded[path]] == ["hidden"]


@pytest.mark.parametrize("squares", PUZZLES)
def test_no_tie_break_exceeds_the_bound_and_filling_in_order_does(squares):
    rng = random.Random(0)

    def tried(options):
        if not options:
            return 0
        fewest = max(1, min(map(len, options.values())))
        square = rng.choice([square for square in options if len(options[square]) <= fewest])
        return sum(1 + tried(models.placed(options, square, digit)) for digit in options[square])

    bound = models.most_tried(squares, 500)
    assert max(tried(models.options_of(squares)) for _ in range(30)) <= bound
    assert models.tried_in_order(squares, 10_000) > bound


@pytest.mark.slow
def test_a_listed_sudoku_with_too_many_ties_is_graded_without_a_limit(tmp_path):
    rng = random.Random(1)
    drawn = (models.random_sudoku(rng, 52).squares for _ in range(100))
    hard = next(
        squares
        for squares in drawn
        if len(models.sudoku_solutions(squares, 30)) < 30
        and models.most_tried(squares, 500) is None
    )
    (tmp_path / "hard.txt").write_text(hard)
    settings = ASSIGNMENT.settings.parts["backtracking"]
    listed = msgspec.structs.replace(settings, problems=(str(tmp_path / "hard.txt"),))
    course = with_settings(parts={**ASSIGNMENT.settings.parts, "backtracking": listed})
    assert '"may": null' in golden_files(course)[course.golden_file(course.parts[0], False)]


def test_the_handout_has_the_unit_only_when_it_is_on():
    assert "1.3 times what the rules above need, plus 5" in handout_readme(ASSIGNMENT)
    assert "backtracking.py" not in handout_readme(load_assignment(ROOT))


def failures_of(tmp_path, *changes, more=""):
    source = REFERENCE
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    report = graded(submission(tmp_path, source + more))
    return {result.id: result for result in report.results if not result.is_fine}


@pytest.mark.slow
def test_a_second_mistake_is_not_put_down_to_the_first(tmp_path):
    failed = failures_of(tmp_path, ("partial.pop()", "pass"), ("col == new_col or ", ""))
    assert failed["VIII.6"].diagnosis == "queens_columns_ignored"
    assert "follows from VIII.1 and VIII.6" in failed["VIII.10"].output
    assert failed["VIII.11"].output.endswith("follows from VIII.1.")


@pytest.mark.slow
def test_wrong_candidates_hide_no_mistake_in_the_choice_of_a_cell(tmp_path):
    failed = failures_of(tmp_path, (", in_box)", ")"), ("min(empty", "max(empty"))
    assert failed["VIII.8"].diagnosis == "sudoku_box_ignored"
    assert (failed["VIII.9"].diagnosis, failed["VIII.9"].follows) == (
        "sudoku_most_candidates",
        None,
    )


@pytest.mark.slow
def test_what_is_kept_between_calls_costs_only_its_own_test(tmp_path):
    once = "if tuple(partial) not in SEEN: SEEN.add(tuple(partial)); yield list(partial)"
    failed = failures_of(tmp_path, ("yield list(partial)", once), more="SEEN = set()")
    assert {id: result.diagnosis for id, result in failed.items()} == {
        "VIII.5": "state_kept_between_calls"
    }
