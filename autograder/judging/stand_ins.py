"""Finding out by experiment which failures follow from which. This changes no score.

A test says which pieces it `covers`. When one of those has failed, a later test that uses the
piece is run again with its stand-in. If it then passes, its failure did follow from that piece.
If it still fails, there is a second mistake.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from autograder.judging.failure import Failure, Mistake
from autograder.judging.faults import MEMORY, STUCK
from autograder.judging.outcome import Outcome, Rerun
from autograder.pieces import Piece
from autograder.report.text import listed
from autograder.rubric import RubricItem


class Experiments:
    """Traces each failure of one run back to the tests of the pieces that cause it."""

    def __init__(self, rubric: Sequence[RubricItem], outcomes: Mapping[str, Outcome]) -> None:
        self._rubric, self._outcomes = rubric, outcomes
        self.selected = {test.id for test in rubric}  # The tests that this run will come to.
        self._covering: dict[Piece, list[RubricItem]] = {}
        self._tried_passing: set[str] = set()  # Ids of parts.

    def examine(self, test: RubricItem, outcome: Outcome, rerun: Rerun) -> Outcome:
        """The test's outcome with the same status, and all that stand-ins show about it."""
        suspects = [piece for piece in outcome.uses if self._is_suspect(piece, test)]
        if outcome.status == "carried":
            return self._examine_carried(test, outcome, suspects, rerun)
        if outcome.status == "passed":
            return self._examine_pass(test, outcome, suspects, rerun)
        if outcome.failure and suspects:
            return self._examine_failure(test, outcome, outcome.failure, suspects, rerun)
        return outcome

    def _examine_carried(
        self, test: RubricItem, outcome: Outcome, suspects: list[Piece], rerun: Rerun
    ) -> Outcome:
        """Scoring found stand-ins that are enough, but a smaller piece may be all that is wrong."""
        states = [piece for piece in suspects if piece in outcome.replaceable]
        if states and {*states} != {*outcome.needed} and rerun(states).status == "passed":
            return self._follows_from(_fewest(states, rerun), test, outcome)
        # It may have been given right states as a whole, and not all of their methods have failed.
        failed = [piece for piece in outcome.needed if piece in suspects]
        return replace(outcome, roots=self._roots(failed, test))

    def _examine_failure(
        self,
        test: RubricItem,
        outcome: Outcome,
        failure: Failure,
        suspects: list[Piece],
        rerun: Rerun,
    ) -> Outcome:
        causes = [self._outcomes[id].failure for id in self._roots(suspects, test)]
        if failure.stands_alone:
            # It names its own root, such as a TODO. Only a stand-in can show what lies behind.
            suspects = [
                piece for piece in suspects if self._is_told_elsewhere(piece, failure, test)
            ]
            if not suspects:
                return outcome
        retried = rerun(suspects)
        if retried.status == "passed":
            return self._follows_from(_fewest(suspects, rerun), test, outcome)
        # Other code may make up for one wrong piece, so that a stand-in for it breaks the test.
        for piece in suspects:
            rest = [other for other in suspects if other != piece]
            if rest and rerun(rest).status == "passed":
                return self._follows_from(_fewest(rest, rerun), test, outcome)
        second = retried.failure
        if second is None or retried.ran_out_of_time:
            return outcome
        # A test of the path also fails if the search comes to a goal by a wrong route, or to none.
        # Then a stand-in for the path changes nothing here, and that shows no second mistake.
        kinds = {cause.kind for cause in causes if cause}
        is_alike = not kinds or bool(kinds & {"costly", "effort", failure.kind})
        are_paths = all(piece.is_path for piece in suspects)
        if is_alike and are_paths and second.reason == failure.reason:
            return outcome
        ruled_out = set() if second.stands_alone else self._causes_in_paths(suspects, test)
        if second.mistake and second.mistake.id in ruled_out:
            second.mistake = second.signature = None
        if _gist(second) == _gist(failure):
            return outcome
        # A cause that no root has is already the second mistake, and says more. A hang shows only
        # that something loops, which a root may say more exactly.
        old = {None, STUCK, MEMORY, *(cause.mistake for cause in causes if cause)}
        if failure.mistake not in old and not second.mistake:
            return outcome
        if not second.stands_alone:
            names = list(dict.fromkeys(map(str, suspects)))
            # One mistake may be behind both failures if the stand-in changed nothing, or if it
            # was for a path: a search that keeps wrong records spoils its steps and its path.
            is_second = second.reason != failure.reason and not any(p.is_path for p in suspects)
            it = "This is a second mistake. It" if is_second else "This failure"
            verb = "is" if len(names) == 1 else "are"
            second.details.append(f"{it} stays when your {listed(names)} {verb} right.")
        return replace(outcome, failure=second, printed=retried.printed)

    def _examine_pass(
        self, test: RubricItem, outcome: Outcome, suspects: list[Piece], rerun: Rerun
    ) -> Outcome:
        """Does it pass only because its code makes up for a wrong piece?"""
        pieces = [p for p in suspects if p in outcome.replaceable and self._failures(p, test)]
        if not pieces or test.hidden or (not test.quick and test.part.id in self._tried_passing):
            return outcome
        if not test.quick:  # Searching takes time, so one test speaks for its part.
            self._tried_passing.add(test.part.id)
        retried = rerun(pieces)
        if retried.status != "failed" or retried.ran_out_of_time:
            return outcome
        if len(pieces) > 1:  # Warn of the piece that breaks it, not of all that have failed.
            pieces = [piece for piece in pieces if rerun([piece]).status == "failed"] or pieces
        return replace(outcome, makes_up_for=tuple(pieces), roots=self._roots(pieces, test))

    def _follows_from(self, pieces: Sequence[Piece], test: RubricItem, outcome: Outcome) -> Outcome:
        return replace(outcome, mended_by=tuple(pieces), roots=self._roots(pieces, test))

    def _roots(self, pieces: Collection[Piece], test: RubricItem) -> tuple[str, ...]:
        return tuple(root.id for piece in pieces for root in self._failures(piece, test))

    def _causes_in_paths(self, pieces: Sequence[Piece], test: RubricItem) -> set[str]:
        roots = self._roots([piece for piece in pieces if piece.is_path], test)
        failures = (self._outcomes[id].failure for id in roots)
        # A test of the path may also limit the work, and too much work is no fault of the path.
        of_paths = [failure for failure in failures if failure and failure.kind != "effort"]
        return {failure.mistake.id for failure in of_paths if failure.mistake}

    def _is_told_elsewhere(self, piece: Piece, failure: Failure, test: RubricItem) -> bool:
        failed = self._failures(piece, test)
        roots = [root for root in failed if piece.is_path or root.part != test.part]
        told = (self._outcomes[root.id].failure for root in roots)
        return any(other and other.signature == failure.signature for other in told)

    def _tests_of(self, piece: Piece, test: RubricItem) -> list[RubricItem]:
        """No visible result may depend on a hidden test."""
        if piece not in self._covering:
            self._covering[piece] = [t for t in self._rubric if any(map(piece.includes, t.covers))]
        return [other for other in self._covering[piece] if test.hidden or not other.hidden]

    def _failures(self, piece: Piece, test: RubricItem) -> list[RubricItem]:
        return list(filter(self._has_failed, self._tests_of(piece, test)))

    def _has_failed(self, test: RubricItem) -> bool:
        """Through the fault of a piece that it covers, or because that left it no time."""
        end = self._outcomes.get(test.id)
        return end is not None and end.is_loss and not end.mended_by

    def _is_suspect(self, piece: Piece, test: RubricItem) -> bool:
        """It has failed, or this run leaves out its tests."""
        covering = {other.id for other in self._tests_of(piece, test)}
        is_untested = bool(covering) and covering.isdisjoint(self.selected)
        return piece not in test.covers and (is_untested or bool(self._failures(piece, test)))


def _gist(failure: Failure) -> tuple[str, Mistake | None]:
    return failure.reason, failure.mistake


def _fewest(pieces: Sequence[Piece], rerun: Rerun) -> list[Piece]:
    """Give the student's own pieces back, one at a time, for as long as the test still passes."""
    needed = list(pieces)
    for piece in pieces:
        rest = [other for other in needed if other != piece]
        if rest and _passes_surely(rest, rerun):
            needed = rest
    return needed


def _passes_surely(pieces: Sequence[Piece], rerun: Rerun) -> bool:
    """Wrong states can pass by luck, and scoring would not count such a pass."""
    retried = rerun(pieces)
    if retried.status == "passed" and retried.doubted:
        retried = rerun([*pieces, *retried.doubted])
    return retried.status == "passed"
