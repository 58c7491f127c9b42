"""The audit must be able to fail. CI runs the real catalogue."""

import pytest

from autograder.assignment import load_assignment
from autograder.results import GradedResult, Report
from autograder.staff import audit
from autograder.staff.catalogue import right, swap, wrong
from autograder.staff.misgrades import PairVerdict, Verdict, VoidVerdict
from tests.support.courses import ROOT, copy_course, replace_in, searchlab

SLIP = wrong("a slip", "no_update", (2, 5), "III")


def failed(test_id, diagnosis=None, hidden=False):
    return GradedResult(test_id, "part", "title", 3, hidden, "failed", diagnosis=diagnosis)


@pytest.mark.parametrize(
    ("entry", "results", "expected"),
    [
        (SLIP, [failed("III.4", "no_update")], []),
        (right("a style"), [failed("III.4")], ["is right, but fails III.4"]),
        (SLIP, [], ["is wrong, but keeps full marks"]),
        (SLIP, [failed("III.4"), failed("III.5")], ["loses 6, outside its range of 2 to 5"]),
        (SLIP, [failed("IV.6")], ["loses points on the unrelated IV.6"]),
        (
            SLIP,
            [failed("III.4", "counts_steps")],
            ["is given the wrong cause counts_steps by III.4"],
        ),
        (SLIP, [failed("III.11", hidden=True)], ["is caught only by hidden tests"]),
    ],
)
def test_each_kind_of_misgrade_is_found(entry, results, expected):
    verdict = Verdict(
        None, entry, Report("", "", {}, tuple(results)), {result.id: 3 for result in results}
    )
    assert list(verdict.misgrades()) == expected


def graded(statuses, kind=Verdict, *more):
    """`statuses` has a letter for each of III.1, III.2, IV.1 and IV.2."""
    names = {".": "passed", "X": "failed", "c": "carried"}
    ids = "III.1", "III.2", "IV.1", "IV.2"
    results = tuple(
        GradedResult(id, id.partition(".")[0], "title", 3, False, names[letter])
        for id, letter in zip(ids, statuses, strict=True)
        if letter != "-"
    )
    return kind(None, SLIP, Report("", "", {}, results), dict.fromkeys(ids, 3), *more)


@pytest.mark.parametrize(
    ("one", "other", "both", "expected"),
    [
        ("X..c", "..X.", "X.Xc", []),
        ("X..c", "..X.", "X.XX", ["is graded on IV.2 by the code of another part"]),
        ("X...", "..XX", "X.X.", []),  # One has undone a part of the other.
        ("XX.c", "X...", "Xc.c", ['gains 3 by the mistake "a slip"']),
        ("X...", ".X..", "XX.X", ["loses points in IV, where neither mistake does alone"]),
    ],
)
def test_each_kind_of_misgrade_of_a_pair_is_found(one, other, both, expected):
    assert list(graded(both, PairVerdict, (graded(one), graded(other))).misgrades()) == expected


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("-..c", []),
        ("-X.c", []),  # The backstop.
        ("-..X", ["is graded otherwise on IV.2 when III.1 is voided"]),
    ],
)
def test_a_void_that_changes_another_test_is_found(after, expected):
    before = graded("X..c")
    assert list(graded(after, VoidVerdict, before.failed[0], before).misgrades()) == expected


@pytest.mark.slow
def test_a_setting_that_fails_right_work_exits_1(tmp_path):
    arguments = ("audit", "--parts", "best_first", "--only", "stale entries")
    folder = copy_course(tmp_path)
    searchlab(folder, *arguments)
    replace_in(folder / "assignment.toml", "effort_factor = 1.3", 'effort_factor = "exact"')
    said = searchlab(folder, *arguments, status=1)
    assert "is right, but fails III.4" in said


def test_the_catalogue_is_large_enough():
    parts = load_assignment(ROOT).parts
    rightness = [
        entry.is_right for part in parts for entry in part.module("staff.catalogue").ENTRIES
    ]
    assert rightness.count(True) >= 20
    assert rightness.count(False) >= 60


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "one", "other"),
    [
        ("best_first", "update_not_recorded", "a leftover exit()"),
        ("best_first", "update_not_recorded", "backtrack loops without a look-up"),
        ("best_first", "never stops at the goal", "highest_f_first"),
        ("best_first", "never stops at the goal", "any_route_replaces"),
        ("bfs,best_first", "calls A* instead", "frontier_started_afresh"),
        ("best_first,grid_multi", "compares_estimates", "the cache's key is the cell"),
    ],
)
def test_pairs_in_which_one_mistake_could_hide_the_other(parts, one, other):
    assignment = load_assignment(ROOT, parts)
    entries = {
        entry.name.split(": ")[-1]: (part, entry)
        for part in assignment.parts
        for entry in part.module("staff.catalogue").ENTRIES
    }
    hang = swap("search.py backtrack", "return path[::-1]", "while True: pass")
    name = "backtrack loops without a look-up"
    entries[name] = assignment.parts[0], wrong(name, "backtrack_never_ends", (3, 15), "III", hang)
    halves = audit.grade_entries(assignment, [entries[one], entries[other]])
    assert audit.misgrades(audit.grade_pairs(assignment, [tuple(halves)])) == []
