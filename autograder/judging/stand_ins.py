"""Finding out by experiment which failures follow from which.

A *piece* is something that the student writes, such as "manhattan" or "GridState.is_goal". A test
says which pieces it `covers`. When one of those has failed, a later test that uses the piece is
run again with a right piece, a *stand-in*, in its place. If it then passes, its failure did follow
from that piece. If it still fails, there is a second mistake.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from autograder.judging.failure import Failure, Mistake
from autograder.judging.faults import MEMORY, STUCK
from autograder.judging.student import NoStandIn, Student
from autograder.judging.verdicts import Outcome, in_place_of
from autograder.rubric import RubricItem

# Runs the test again with these stand-ins. With True, it may have only a little of the time.
Rerun = Callable[[Sequence[str], bool], Outcome]


class Experiments:
    def __init__(
        self, student: Student, rubric: Sequence[RubricItem], outcomes: Mapping[str, Outcome]
    ) -> None:
        self._student, self._rubric, self._outcomes = student, rubric, outcomes
        self.selected = {test.id for test in rubric}  # The tests that this run will come to.
        self._tried_passing: set[str] = set()  # Ids of parts.

    def carried_to(self, test: RubricItem) -> list[str]:
        """The pieces that have failed, and that would cost this test nothing."""
        # Sorted, since the order decides which of the student's code is run.
        pieces = sorted(
            {p for other in self._rubric if self._has_failed(other) for p in other.covers}
        )
        return [piece for piece in pieces if self._is_free(piece, test)]

    def examine(self, test: RubricItem, outcome: Outcome, rerun: Rerun) -> Outcome:
        """The test's outcome, with all that stand-ins show about it."""
        outcome = replace(outcome, uses=tuple(self._student.pieces_used))
        suspects = [piece for piece in outcome.uses if self._is_suspect(piece, test)]
        try:
            if outcome.failure:
                return self._examine_failure(test, outcome, suspects, rerun)
            if outcome.status == "passed":
                return self._examine_pass(test, outcome, suspects, rerun)
        except NoStandIn:
            pass
        return outcome

    def _examine_failure(
        self, test: RubricItem, outcome: Outcome, suspects: list[str], rerun: Rerun
    ) -> Outcome:
        free = [piece for piece in suspects if self._is_free(piece, test)]
        failure = outcome.failure
        if failure and failure.stands_alone:
            # It names its own root, such as a TODO. That matters only if it can be carried.
            roots = (self._outcomes[root.id] for p in free for root in self._failures(p, test))
            if not any(root.failure and root.failure.reason == failure.reason for root in roots):
                return outcome
            suspects = free
        retried = outcome
        for pieces in filter(None, dict.fromkeys([tuple(free), tuple(suspects)])):
            retried = rerun(pieces, False)
            if retried.status == "passed":
                needed = _fewest(pieces, rerun)
                roots_ids = [root.id for piece in needed for root in self._failures(piece, test)]
                mended = replace(outcome, mended_by=needed, roots=tuple(roots_ids))
                if set(needed) <= set(free) and all(self._failures(p, test) for p in needed):
                    return replace(mended, status="carried", credit=None)
                return mended
        if failure and retried.failure and _gist(retried.failure) != _gist(failure):
            # A cause that no root has is already the second mistake, and says more.
            known = (
                self._outcomes[t.id].failure for p in suspects for t in self._failures(p, test)
            )
            # A hang shows only that something loops, which a root may say more exactly.
            old = {None, STUCK, MEMORY, *(root.mistake for root in known if root)}
            is_new = failure.mistake not in old
            if is_new and not retried.failure.mistake:
                return outcome
            note = f"This is with {in_place_of(suspects)}, so it is a mistake of its own."
            retried.failure.details.append(note)
            return replace(retried, uses=outcome.uses, job=outcome.job)
        return outcome

    def _examine_pass(
        self, test: RubricItem, outcome: Outcome, suspects: list[str], rerun: Rerun
    ) -> Outcome:
        """Does it pass only because its code makes up for a wrong piece?"""
        pieces = [p for p in suspects if p in self._student.replaceable and self._failures(p, test)]
        if not pieces or test.hidden or (not test.quick and test.part.id in self._tried_passing):
            return outcome
        if not test.quick:  # Searching takes time, so one test speaks for its part.
            self._tried_passing.add(test.part.id)
        if rerun(pieces, True).status != "failed" or self._student.is_out_of_time:
            return outcome
        roots = tuple(root.id for piece in pieces for root in self._failures(piece, test))
        return replace(outcome, makes_up_for=tuple(pieces), roots=roots)

    def _tests_of(self, piece: str, test: RubricItem) -> list[RubricItem]:
        """No visible result may depend on a hidden test."""
        covering = (other for other in self._rubric if piece in other.covers)
        return [other for other in covering if test.hidden or not other.hidden]

    def _failures(self, piece: str, test: RubricItem) -> list[RubricItem]:
        return list(filter(self._has_failed, self._tests_of(piece, test)))

    def _has_failed(self, test: RubricItem) -> bool:
        """Through the fault of a piece that it covers, or because that left it no time."""
        end = self._outcomes.get(test.id)
        return end is not None and end.status in ("failed", "not_run") and not end.mended_by

    def _is_suspect(self, piece: str, test: RubricItem) -> bool:
        """It has failed, or this run leaves out its tests."""
        covering = {other.id for other in self._tests_of(piece, test)}
        is_untested = bool(covering) and covering.isdisjoint(self.selected)
        return piece not in test.covers and (is_untested or bool(self._failures(piece, test)))

    def _is_free(self, piece: str, test: RubricItem) -> bool:
        """Is this test spared the cost of a mistake in that piece?"""
        student = self._student
        if not student.assignment.settings.grading.carry_forward or piece in test.covers:
            return False
        # Unless the mistake is paid for somewhere, wrong code would get full marks.
        payers = [other for other in self._failures(piece, test) if other.points]
        if not any(other.part != test.part or piece.startswith("path of ") for other in payers):
            return False
        return student.is_attempted.get(piece, lambda: True)()


def _gist(failure: Failure) -> tuple[str, Mistake | None]:
    return failure.reason, failure.mistake


def _fewest(pieces: Sequence[str], rerun: Rerun) -> tuple[str, ...]:
    """Give the student's own pieces back, one at a time, for as long as the test still passes."""
    needed = list(pieces)
    for piece in pieces:
        rest = [other for other in needed if other != piece]
        if rest and rerun(rest, True).status == "passed":
            needed = rest
    return tuple(needed)
