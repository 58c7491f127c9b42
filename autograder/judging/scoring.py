"""Which tests earn their points. Nothing here explains a failure, and no explanation comes here.

A *stand-in* is a right piece in place of the student's. With `carry_forward`, a test earns its
points if it passes as submitted, or with stand-ins for pieces that are charged elsewhere. Which
those are follows from the tests' labels alone, never from a result, a weight or a void.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from autograder.assignment import Assignment
from autograder.judging.failure import Failure
from autograder.judging.outcome import Outcome, Rerun
from autograder.pieces import Piece
from autograder.results import total
from autograder.rubric import RubricItem, read_rubric, share_out, tests_of

Outcomes = Mapping[str, Outcome]  # By the id of the test.


@dataclass(frozen=True)
class Scoring:
    """A course's rules for turning the runs of its tests into points."""

    holders: Mapping[Piece, str]  # The id of the part that charges for each piece.
    awarded: Collection[str] = ()  # The ids of the tests whose points everyone gets.
    carries_forward: bool = True
    # Pieces whose visible tests are all voided. Their part's hidden tests charge for them.
    left_to_hidden: Collection[Piece] = ()

    @classmethod
    def of(cls, assignment: Assignment) -> "Scoring":
        grading = assignment.settings.grading
        # A part with no points charges for nothing, so its code counts wherever it is used.
        charging = [part for part in assignment.parts if assignment.points[part.id]]
        tests = [test for part in charging for test in tests_of(assignment, part)]
        holders = {piece: test.part.id for test in tests for piece in test.covers}
        if not grading.carry_forward:
            return cls({}, grading.award, carries_forward=False)
        rubric = [test for test in read_rubric(assignment) if test.points]
        visible = {piece for test in rubric if not test.hidden for piece in test.covers}
        with_hidden = {test.part.id for test in rubric if test.hidden}
        left = {piece for piece, part in holders.items() if part in with_hidden} - visible
        return cls(holders, grading.award, left_to_hidden=left)

    def forgiven(self, test: RubricItem) -> list[Piece]:
        """The pieces of other parts, and any path that this test is not about."""
        foreign = [piece for piece, holder in self.holders.items() if holder != test.part.id]
        paths = [piece for piece in self.holders if piece.is_path]
        pieces = {*foreign, *paths} - {*test.covers}
        # The stand-in for a search brings its own path.
        return sorted(pieces - {piece.path for piece in foreign if not piece.is_path})

    def judge(
        self, test: RubricItem, submitted: Outcome, rerun: Rerun, charged: Collection[str] = ()
    ) -> Outcome:
        """The best that the test does, as `submitted` or with stand-ins.

        `charged` has the parts that have lost a test. It only saves a run for the backstop.
        """
        forgiven = self.forgiven(test)
        if submitted.status == "passed" and self.carries_forward:
            forgiven += submitted.doubted  # A stand-in that only confirms a pass forgives nothing.

        def counts(attempt: Outcome) -> bool:
            """A pass that may be luck or forgery is not yet one."""
            return attempt.status == "passed" and set(forgiven).isdisjoint(attempt.doubted)

        if counts(submitted) or submitted.status == "skipped":
            return submitted
        attempts = [submitted]
        for pieces, retried in _attempts(forgiven, submitted, rerun):
            if counts(retried) and submitted.status == "passed":
                return submitted
            if counts(retried):
                needed = self._at_fault(test, pieces, submitted, rerun, charged)
                failure = submitted.failure or Failure("This test could not judge your answer.")
                carried = replace(submitted, status="carried", failure=failure, credit=None)
                return replace(carried, needed=needed, mended_by=needed)
            attempts.append(retried)
        # Being slow is no mistake, so a stand-in that ran out of time takes back no pass.
        failed = [a for a in attempts if a.failure and (a is submitted or not a.ran_out_of_time)]
        return max(failed, key=lambda attempt: attempt.credit or 0, default=submitted)

    def _at_fault(
        self,
        test: RubricItem,
        pieces: tuple[Piece, ...],
        submitted: Outcome,
        rerun: Rerun,
        charged: Collection[str],
    ) -> tuple[Piece, ...]:
        """The stand-in for a search can overlook a fault of the states. Then blame the states."""
        imitated = [piece for piece in pieces if piece not in submitted.replaceable]
        if submitted.ran_out_of_time or all(self.holders[piece] in charged for piece in imitated):
            return pieces
        borrowed = tuple(piece for piece in submitted.replaceable if piece in self.forgiven(test))
        for states in filter(None, [borrowed, submitted.replaceable]):
            if rerun(states).status == "passed":
                return tuple(piece for piece in states if piece not in borrowed) or borrowed
        return pieces

    def settle(
        self, tests: Sequence[RubricItem], ended: Outcomes
    ) -> tuple[list[RubricItem], dict[str, Outcome]]:
        """The tests with their final points, and their final outcomes."""
        tests = _without_skipped_points(tests, ended)
        outcomes = {test.id: ended.get(test.id, Outcome("not_run")) for test in tests}
        needs = [
            (piece, test)
            for test in tests
            # Being slow is no mistake, and a test that staff have awarded proves none.
            if not outcomes[test.id].ran_out_of_time and test.id not in self.awarded
            for piece in outcomes[test.id].needed
        ]
        for piece, test in sorted(needs, key=lambda need: self._is_for_hidden_tests(*need)):
            if outcomes[test.id].needed:  # Unless an earlier backstop has taken this very test.
                outcomes |= self._backstop(piece, test, tests, outcomes)
        for id, outcome in outcomes.items():
            if id in self.awarded and outcome.status not in ("passed", "skipped"):
                outcomes[id] = replace(outcome, status="awarded")
        return tests, outcomes

    def _is_for_hidden_tests(self, piece: Piece, carried: RubricItem) -> bool:
        """So that a void never makes another visible test fail."""
        return carried.hidden or piece in self.left_to_hidden

    def _backstop(
        self, piece: Piece, carried: RubricItem, tests: Sequence[RubricItem], outcomes: Outcomes
    ) -> dict[str, Outcome]:
        """A piece that needed its stand-in, though its part lost nothing, costs one small test.

        That is never more than the part's smallest test, so another mistake there cannot gain.
        """
        own = [test for test in tests if test.points and test.part.id == self.holders.get(piece)]
        # No visible result may depend on a hidden test.
        is_hidden = self._is_for_hidden_tests(piece, carried)
        own = [test for test in own if is_hidden or not test.hidden]
        if not own or any(outcomes[test.id].is_loss for test in own):
            return {}
        payers = [test for test in own if test.hidden == is_hidden]
        if not payers and is_hidden != carried.hidden:  # This run has no hidden tests.
            return {}
        payers = payers or [carried]
        payer = min(reversed(payers), key=lambda test: test.points)
        price = min(test.points for test in [*own, payer])
        need = outcomes[carried.id]
        failure = Failure(
            f"{carried.id} fails with your {piece}, and passes with a right one. No test of this "
            "part shows that mistake, so it costs this small test.",
            stands_alone=True,
        )
        if need.failure:
            failure.details += [f"In {carried.id}: {need.failure.reason}", *need.failure.details]
        credit = 1 - price / payer.points if payer.points else 0
        roots = (*need.roots, payer.id) if is_hidden == carried.hidden else need.roots
        changed = {carried.id: replace(need, roots=roots)}
        return changed | {payer.id: Outcome("failed", failure, job=need.job, credit=credit)}


def _attempts(
    forgiven: Collection[Piece], submitted: Outcome, rerun: Rerun
) -> Iterator[tuple[tuple[Piece, ...], Outcome]]:
    """Each choice of stand-ins, fewest first, since code may make up for a wrong piece."""
    used = list(submitted.uses)
    tried: set[tuple[Piece, ...]] = set()
    while True:
        pieces = [piece for piece in dict.fromkeys(used) if piece in forgiven]
        choices = (c for size in range(len(pieces)) for c in combinations(pieces, size + 1))
        if not (choice := next((c for c in choices if c not in tried), ())):
            return
        tried.add(choice)
        retried = rerun(choice)
        used += retried.uses  # With a stand-in, a test may get further and meet more pieces.
        yield choice, retried


def _without_skipped_points(tests: Sequence[RubricItem], outcomes: Outcomes) -> list[RubricItem]:
    """A skipped test's points go to the other tests of its part, as a voided test's do.

    They stay among the visible tests, or the hidden ones, so that `--check` agrees with Gradescope.
    """
    points = {test.id: test.points for test in tests}
    skipped = {id for id, outcome in outcomes.items() if outcome.status == "skipped"}
    for gone in (test for test in tests if test.id in skipped):
        rest = [t for t in tests if t.part == gone.part and t.id not in skipped and t.points]
        rest = [test for test in rest if test.hidden == gone.hidden] or rest
        for test, more in zip(rest, share_out(gone.points, [t.points for t in rest]), strict=True):
            points[test.id] = total([points[test.id], more])
        points[gone.id] = 0
    return [replace(test, points=points[test.id]) for test in tests]
