"""The rules of scoring, on made-up outcomes of the real rubric."""

from dataclasses import replace
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.judging.failure import Failure
from autograder.judging.outcome import Outcome
from autograder.judging.scoring import Scoring
from autograder.judging.verdicts import write_up
from autograder.pieces import Piece
from autograder.results import total
from autograder.rubric import read_rubric
from autograder.sandbox.job import Job
from autograder.sandbox.stall_limits import StallLimits
from tests.support import ROOT
from tests.support.courses import copy_course

ASSIGNMENT = load_assignment(ROOT)
RUBRIC, SCORING = read_rubric(ASSIGNMENT), Scoring.of(ASSIGNMENT)
TESTS = {test.id: test for test in RUBRIC}
ASTAR, MANHATTAN = Piece("best_first_search"), Piece("manhattan")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


class Bug(NamedTuple):
    """A fault in a piece, and the tests that fail for as long as that piece is the student's."""

    piece: Piece
    shown_by: frozenset[str]

    @property
    def part(self):
        return SCORING.holders[self.piece]

    @property
    def fails_its_own_part(self):
        own = (TESTS[id] for id in self.shown_by if TESTS[id].part.id == self.part)
        return any(not test.hidden and self.piece not in SCORING.forgiven(test) for test in own)


def users_of(piece):
    holder = SCORING.holders[piece]
    return [t.id for t in RUBRIC if t.part.id == holder or Piece(piece.name) in borrowed_by(t)]


def borrowed_by(test):
    return [Piece(name) for name in test.part.needs]


# The three pieces that other tests forgive are drawn most often.
pieces = st.sampled_from([ASTAR, ASTAR.path, MANHATTAN]) | st.sampled_from(sorted(SCORING.holders))
bugs = pieces.flatmap(
    lambda piece: st.builds(
        Bug, st.just(piece), st.frozensets(st.sampled_from(users_of(piece)), min_size=1, max_size=4)
    )
)
submissions = st.lists(bugs, max_size=4)


def attempt(test, submission, stand_ins=()):
    met = [bug.piece for bug in submission if test.id in bug.shown_by]
    left = [piece for piece in met if not any(other.includes(piece) for other in stand_ins)]
    uses = tuple(dict.fromkeys([*borrowed_by(test), *met]))
    replaceable = tuple(piece for piece in uses if piece.name != ASTAR.name)
    outcome = Outcome("failed", Failure("wrong")) if left else Outcome("passed")
    return replace(outcome, uses=uses, replaceable=replaceable)


def results(submission, scoring=SCORING, tests=RUBRIC):
    ended = {
        test.id: scoring.judge(
            test,
            attempt(test, submission),
            lambda stand_ins, test=test: attempt(test, submission, stand_ins),
        )
        for test in tests
    }
    return write_up(*scoring.settle(tests, ended))


def score(submission, scoring=SCORING):
    return total(result.score for result in results(submission, scoring))


def lost(submission, **how):
    return {result.id for result in results(submission, **how) if not result.is_fine}


@seeded
@given(submissions)
def test_a_part_is_judged_on_its_own_code(submission):
    submission = [bug for bug in submission if bug.fails_its_own_part]
    for part in ASSIGNMENT.parts:
        alone = lost([bug for bug in submission if bug.part == part.id])
        assert {id for id in lost(submission) if TESTS[id].part == part} == alone


@seeded
@given(submissions, bugs)
def test_a_second_mistake_never_raises_a_score(submission, another):
    assert score([*submission, another]) <= score(submission)


@seeded
@given(st.lists(bugs, min_size=1, max_size=3))
def test_nothing_that_fails_has_full_marks(submission):
    assert score(submission) < 100


@seeded
@given(submissions, st.sampled_from([test.id for test in RUBRIC if test.covers]))
def test_a_void_changes_nothing_in_another_part(submission, voided):
    submission = [bug for bug in submission if bug.fails_its_own_part]
    rest = [test for test in RUBRIC if test.id != voided]
    changed = lost(submission) ^ lost(submission, tests=rest)
    assert {TESTS[id].part for id in changed} <= {TESTS[voided].part}


@seeded
@given(submissions, st.sampled_from(sorted(TESTS)))
def test_an_award_hurts_nobody(submission, awarded):
    generous = replace(SCORING, awarded=[awarded])
    assert score(submission, generous) >= score(submission)
    assert awarded not in lost(submission, scoring=generous)


@seeded
@given(submissions)
def test_no_visible_result_depends_on_a_hidden_test(submission):
    visible = [test for test in RUBRIC if not test.hidden]
    assert lost(submission, tests=visible) == {
        id for id in lost(submission) if not TESTS[id].hidden
    }


@pytest.mark.parametrize(("shown_by", "payer"), [("VI.9", "III.10"), ("VI.11", "III.12")])
def test_the_backstop_costs_one_point_of_the_part_that_holds_the_piece(shown_by, payer):
    submission = [Bug(ASTAR, frozenset([shown_by]))]
    assert (lost(submission), score(submission)) == ({payer}, 99)
    assert score(submission, replace(SCORING, awarded=[shown_by])) == 100


@pytest.mark.parametrize(("also", "payers"), [([], {"III.12"}), (["III.11"], {"III.11"})])
def test_a_void_makes_no_other_visible_test_fail(tmp_path, also, payers):
    course = load_assignment(copy_course(tmp_path, weights={"III.1": 0}))
    how = {"scoring": Scoring.of(course), "tests": read_rubric(course)}
    submission = [Bug(ASTAR.path, frozenset(["III.1", "III.4", *also]))]
    assert lost(submission, **how) == payers
    how["tests"] = [test for test in how["tests"] if not test.hidden]
    assert not lost(submission, **how)


def test_a_search_that_is_only_slow_costs_nothing():
    slow = Outcome("failed", Failure("late"), ran_out_of_time=True, uses=(ASTAR,))
    ended = {test.id: Outcome("passed") for test in RUBRIC}
    ended["VI.9"] = SCORING.judge(TESTS["VI.9"], slow, lambda stand_ins: Outcome("passed"))
    assert all(result.is_fine for result in write_up(*SCORING.settle(RUBRIC, ended)))


@pytest.mark.parametrize(
    ("stand_in", "status"),
    [
        (Outcome("passed"), "passed"),
        (Outcome("failed", Failure("wrong")), "failed"),
        (Outcome("failed", Failure("late"), ran_out_of_time=True), "passed"),
    ],
)
def test_a_doubtful_pass_is_judged_with_the_stand_in(stand_in, status):
    lucky = Outcome("passed", uses=(ASTAR,), doubted=(ASTAR,))
    assert SCORING.judge(TESTS["VI.9"], lucky, lambda stand_ins: stand_in).status == status


def test_a_hang_shortens_no_limit_for_other_code():
    limits = StallLimits(5)
    in_mazes = Job("probe", (), "best_first_search", scope="GridState")
    for _ in range(20):
        limits.lose(in_mazes, 5)
    assert limits.seconds_for(in_mazes) < 1
    assert limits.seconds_for(replace(in_mazes, scope="EightPuzzleState")) == 5


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"grading__award": ["III.40"]}, 'grading.award: "III.40": no test has this id'),
        ({"grading__award": ["III.4"], "weights": {"III.4": 0}}, "is also voided"),
    ],
)
def test_an_award_that_cannot_be_given_is_refused(tmp_path, changes, message):
    with pytest.raises(KitError, match=message):
        read_rubric(load_assignment(copy_course(tmp_path, **changes)))
