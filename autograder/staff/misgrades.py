"""What the audit demands of a grading: of one mistake, of two, and under a void."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations

from autograder.part import Part
from autograder.results import GradedResult, Report
from autograder.staff.catalogue import Entry


@dataclass(frozen=True)
class Verdict:
    """How one entry of a catalogue was graded."""

    part: Part
    entry: Entry
    report: Report
    weights: Mapping[str, float]  # The tests' own, so that a course's points change no audit.

    @property
    def failed(self) -> list[GradedResult]:
        """The tests that cost it points. One that is carried forward does not."""
        return [result for result in self.report.results if not result.is_fine]

    @property
    def lost(self) -> set[str]:
        return {result.id for result in self.failed}

    @property
    def passed(self) -> set[str]:
        """The tests that it passes with no stand-in."""
        return {result.id for result in self.report.results if result.status == "passed"}

    @property
    def charged_parts(self) -> set[str]:
        return {result.part for result in self.failed}

    def is_apart_from(self, other: "Verdict") -> bool:
        """Do the two mistakes lie in different parts, neither of which calls the other?"""
        own = {*self.charged_parts, self.entry.calls} - {""}
        return own.isdisjoint({*other.charged_parts, other.entry.calls})

    @property
    def named(self) -> bool:
        """Was its true cause given where the student can see it?"""
        return self.names(self.entry)

    def names(self, entry: Entry) -> bool:
        visible = {result.diagnosis for result in self.failed if not result.hidden}
        return not visible.isdisjoint(entry.causes[:1])

    def weight_of(self, ids: set[str]) -> float:
        return sum(self.weights[id] for id in ids)

    def misgrades(self) -> Iterator[str]:
        entry, failed, results = self.entry, self.failed, self.report.results
        yield from self._unjudged()
        if entry.is_right:
            if faults := [r.id for r in results if r in failed or r.status == "carried"]:
                yield f"is right, but fails {' '.join(faults)}"
            return
        least, most = entry.loses
        if not failed:
            yield "is wrong, but keeps full marks"
        elif not least <= (loss := self.weight_of(self.lost)) <= most:
            yield f"loses {loss:g}, outside its range of {least:g} to {most:g}"
        if failed and all(result.hidden for result in failed):
            yield "is caught only by hidden tests"
        if unrelated := [result.id for result in failed if not _is_within(result, entry)]:
            yield f"loses points on the unrelated {' '.join(unrelated)}"
        yield from self._false_causes()

    def _unjudged(self) -> Iterator[str]:
        if unjudged := [result.id for result in self.failed if result.status != "failed"]:
            yield f"was not judged on {' '.join(unjudged)}"

    def _false_causes(self) -> Iterator[str]:
        for result in self.failed:
            if result.diagnosis and not result.root and result.diagnosis not in self.entry.causes:
                yield f"is given the wrong cause {result.diagnosis} by {result.id}"


@dataclass(frozen=True)
class PairVerdict(Verdict):
    """How two mistakes at once were graded, beside the verdict on each alone.

    One mistake can undo another, as when a search with its own counter gets states that share a
    tiebreak_idx. Tests then pass with no stand-in, and only such tests may be won back.
    """

    halves: tuple[Verdict, Verdict]

    def misgrades(self) -> Iterator[str]:
        yield from self._unjudged()
        yield from self.gains(without=set())
        one, other = self.halves
        if elsewhere := self.charged_parts - one.charged_parts - other.charged_parts:
            yield f"loses points in {' '.join(sorted(elsewhere))}, where neither mistake does alone"
        # Two mistakes of one part may lie in one function, and behave as a third one does.
        if one.is_apart_from(other):
            if differing := self.lost ^ ((one.lost | other.lost) - self.passed):
                yield f"is graded on {' '.join(sorted(differing))} by the code of another part"
            yield from self._false_causes()
            for half, left in permutations(self.halves):
                yield from self._untold(half, left)

    def gains(self, without: set[str]) -> Iterator[str]:
        """`without` has the tests that do not count."""
        for half, other in permutations(self.halves):
            before, now = half.lost - self.passed - without, self.lost - without
            if (gain := self.weight_of(before) - self.weight_of(now)) > 0:
                yield f'gains {gain:g} by the mistake "{other.entry.name}"'

    def _untold(self, half: Verdict, left: Verdict) -> Iterator[str]:
        if half.named and not half.lost <= self.passed and not self.names(half.entry):
            yield f"is not told of its second mistake, {half.entry.causes[0]}"
        # A test that is put down to one mistake alone must pass once that one is mended.
        for result in self.failed:
            blames_only_it = result.follows_all and left.lost.isdisjoint(result.follows_all)
            if blames_only_it and result.id in left.lost:
                yield f'is told that {result.id} follows from "{half.entry.name}" alone'


@dataclass(frozen=True)
class VoidVerdict(Verdict):
    """How a submission was graded with a test voided that it had failed."""

    voided: GradedResult
    before: Verdict

    def misgrades(self) -> Iterator[str]:
        changed = self.lost ^ (self.before.lost - {self.voided.id})
        # A mistake that no test of its part shows any longer may cost one small test there.
        # For a visible test, that is decided without looking at the hidden ones.
        own = [result for result in self.failed if result.part == self.voided.part]
        in_its_part = {r.id for r in own}, {r.id for r in own if not r.hidden}
        if len(changed) == 1 and changed in in_its_part:
            changed = set()
        if changed:
            tests = " ".join(sorted(changed))
            yield f"is graded otherwise on {tests} when {self.voided.id} is voided"
        if isinstance(self.before, PairVerdict):
            yield from self.before.gains(without={self.voided.id})


def _is_within(result: GradedResult, entry: Entry) -> bool:
    return not {result.id, result.id.partition(".")[0]}.isdisjoint(entry.within)
