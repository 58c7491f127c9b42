"""Submissions that share code which the template and most of the class do not have."""

import functools
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from networkx.utils import UnionFind
from numpy.typing import NDArray

from autograder.assignment import Assignment, packaged_root
from autograder.judging.faults import MISSING_FILE, TODO
from autograder.results import Report
from autograder.staff.batch.code_hashes import RUN, Sources, hashes_of, joined
from autograder.staff.batch.grading import Verdict
from autograder.staff.batch.records import StudentDetails, Submission

# Code is common to the class when more works than the larger of these hold it.
_COMMON_COUNT, _COMMON_SHARE = 5, 0.05
# Likewise, a way to fail is usual when more works than this, besides a pair's own, fail in it.
_USUAL_COUNT, _USUAL_SHARE = 1, 0.02
_LEAST_OWN = 150  # Hashes. Work with less of its own counts as this much, as it proves little.
_NEAR_COPY = 0.8  # The share of the longer work that the other has too.
_LEAST_PERCENT = 20
_GROUP_PERCENT = 60  # Weaker links would chain much of an honest class into one group.
_MATCHES_EACH = 10  # So that a hundred copies of one file do not make 5,000 rows.


@dataclass(frozen=True)
class Author:
    submission: Submission
    term: str = ""  # For an earlier term: where its submissions were read.
    is_reference: bool = False

    @property
    def is_in_class(self) -> bool:
        """The others are only sources, and are not compared with each other."""
        return not (self.term or self.is_reference)


@dataclass(eq=False)
class Work:
    """One set of files, however many authors handed it in."""

    packed: bytes  # The sources, compressed: those of a whole class are held until the end.
    failures: tuple[str, ...] = ()
    hashes: NDArray[Any] = field(default_factory=lambda: np.empty(0))  # The rare ones, sorted.
    shape: int = 0  # Equal for two works that differ only in names, comments and order.

    @property
    def sources(self) -> Sources:
        return msgspec.msgpack.decode(zlib.decompress(self.packed), type=dict[str, bytes])


@dataclass(frozen=True, slots=True, eq=False)
class Pair:
    first: Author  # Of this class.
    second: Author
    percent: int  # Of the rare code of the one that has less, how much the other has too.
    works: tuple[Work, Work]
    same_failures: tuple[str, ...]  # Empty unless few others have all of them too.

    @property
    def is_identical(self) -> bool:
        return self.works[0] is self.works[1]


class Comparison:
    """Collects the work of a class and its possible sources, and then finds the pairs."""

    def __init__(self, template: Sources) -> None:
        self.template = template
        self._works: dict[bytes, Work] = {}
        self._authors: list[tuple[Author, Work]] = []

    @classmethod
    def for_assignment(cls, assignment: Assignment) -> "Comparison":
        """With the kit's reference, which anyone can find, and the course's if that differs."""

        def read(folder: Path) -> Sources:
            paths = (folder / name for name in assignment.student_files)
            return {path.name: path.read_bytes() for path in paths if path.is_file()}

        comparison = cls(read(assignment.provided_folder))
        public, own = read(packaged_root() / "solution"), read(assignment.root / "solution")
        comparison.add_reference("The kit's public reference", public)
        if own != public:
            comparison.add_reference("The course's reference", own)
        return comparison

    def add_reference(self, name: str, sources: Sources) -> None:
        self.add(
            Author(Submission("solution", (StudentDetails(name),)), is_reference=True), sources
        )

    def add(self, author: Author, sources: Sources, verdict: Verdict = None) -> None:
        packed = zlib.compress(msgspec.msgpack.encode(sources, order="sorted"))
        work = self._works.setdefault(packed, Work(packed))
        if isinstance(verdict, Report):
            work.failures = tuple(_failures(verdict))
        self._authors.append((author, work))

    def pairs(self) -> list[Pair]:
        """Most alike first."""
        most_holders = self._find_rare_hashes()
        authors = [(author, work) for author, work in self._authors if work.shape]
        authors.sort(key=lambda one: (one[0].is_reference, one[0].term, one[0].submission.label))
        if not authors:
            return []
        works = [work for _, work in authors]
        _, firsts, shapes = np.unique(
            [work.shape for work in works], return_index=True, return_inverse=True
        )
        index = _Index([works[at].hashes for at in firsts], most_holders)
        references = [at for at, (author, _) in enumerate(authors) if author.is_reference]

        found: dict[tuple[int, int], int] = {}
        for at, (author, work) in enumerate(authors):
            if not author.is_in_class:
                break
            percents = index.percents(shapes[at])[shapes]
            percents[at] = 0
            differs = np.array([other is not work for other in works])
            closest = np.lexsort((differs, -percents))[:_MATCHES_EACH].tolist()
            # Classmates who copied a reference too must not crowd it out.
            for other in [*closest, *references]:
                if percents[other] >= _LEAST_PERCENT:
                    key = min(at, other), max(at, other)
                    found[key] = max(found.get(key, 0), int(percents[other]))

        failures = _Failures(works)
        pairs = []
        for (low, high), percent in sorted(found.items()):
            (first, one), (second, two) = authors[low], authors[high]
            pairs.append(Pair(first, second, percent, (one, two), failures.unusual(one, two)))
        pairs.sort(
            key=lambda pair: (pair.percent, pair.is_identical, pair.second.is_reference),
            reverse=True,
        )
        return pairs

    def _find_rare_hashes(self) -> int:
        """Returns how many works may hold a rare hash. One with hardly any code gets no shape."""
        given = hashes_of(self.template)
        for work in self._works.values():
            work.hashes = np.setdiff1d(hashes_of(work.sources), given)
            if len(work.hashes) >= RUN:
                # With only a few lines written, two students may well have the same.
                is_long = len(work.hashes) >= _LEAST_OWN
                work.shape = hash(work.hashes.tobytes()) if is_long else id(work)
        # Copies count once, or enough of them would make their code common and hide each other.
        # They are sorted so that it does not matter in which order they were graded.
        distinct = {work.shape: work.hashes for _, work in sorted(self._works.items())}
        independent = _without_near_copies(list(distinct.values()))
        common, most_holders = _common_to(independent), _most_holders(independent)
        del distinct, independent  # So that each long array is freed as it is replaced.
        for work in self._works.values():
            work.hashes = np.setdiff1d(work.hashes, common, assume_unique=True)
        return most_holders


def in_groups(pairs: list[Pair]) -> list[list[Pair]]:
    """Every pair once, in the same order as far as may be.

    Authors whom close pairs connect are a group, with all the pairs among them. The weaker pairs
    between two such groups, or between one and an outsider, stay together too.
    """
    sets: UnionFind[Author] = UnionFind()
    for pair in pairs:
        if pair.percent >= _GROUP_PERCENT:
            sets.union(pair.first, pair.second)
    groups = defaultdict(list)
    for pair in pairs:
        groups[frozenset((sets[pair.first], sets[pair.second]))].append(pair)
    return list(groups.values())


class _Index:
    """Which works hold each rare hash, and so how much that hash counts. Works go by number."""

    def __init__(self, works: list[NDArray[Any]], most_holders: int) -> None:
        self._works, self._most_holders = works, most_holders
        self._sizes = np.array([len(work) for work in works])
        self._hashes = joined(works)
        holders = np.repeat(np.arange(len(works), dtype=np.int32), self._sizes)
        self._holders = holders[self._hashes.argsort()]
        self._hashes.sort()
        self._totals = np.array([self._weighed(work)[1].sum() for work in range(len(works))])

    def percents(self, work: int) -> NDArray[Any]:
        """How alike it is to each work."""
        (places, holders), weights = self._weighed(work)
        shared = np.bincount(holders, weights[places], minlength=len(self._works))
        smaller = np.maximum(np.minimum(self._totals, self._totals[work]), _LEAST_OWN)
        percents = np.minimum(np.round(100 * shared / smaller), 100).astype(int)
        percents[work] = 100
        return np.asarray(percents)

    def _weighed(self, work: int) -> tuple[tuple[NDArray[Any], NDArray[Any]], NDArray[Any]]:
        """Its matches, and the weight of each of its hashes: an inverse document frequency.

        A hash weighs 1 if at most one other work holds it, and nearly 0 if it is nearly common.
        The work's own near copies are not counted, or a group of them would look like chance.
        """
        places, holders = self._matches(work)
        shared = np.bincount(holders, minlength=len(self._works))
        is_apart = shared < _NEAR_COPY * np.maximum(self._sizes, self._sizes[work])
        others = np.bincount(places[is_apart[holders]], minlength=self._sizes[work])
        others = others.clip(1, self._most_holders - 1)
        return (places, holders), 1 - np.log(others) / np.log(self._most_holders)

    def _matches(self, work: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each holder of each of its hashes: that hash's place in the work, and the holder."""
        starts = self._hashes.searchsorted(self._works[work], "left")
        counts = self._hashes.searchsorted(self._works[work], "right") - starts
        places = np.repeat(np.arange(len(counts)), counts)
        offsets = starts - (counts.cumsum() - counts)
        return places, self._holders[np.arange(len(places)) + offsets[places]]


class _Failures:
    """Who fails in which way. Copies that differ only in names and comments count once."""

    def __init__(self, works: Iterable[Work]) -> None:
        self._shapes: defaultdict[str, set[int]] = defaultdict(set)
        everyone = set()
        for work in works:
            everyone.add(work.shape)
            for failure in work.failures:
                self._shapes[failure].add(work.shape)
        self._most_others = max(_USUAL_COUNT, _USUAL_SHARE * len(everyone))
        self._having_all = functools.cache(self._count_having_all)

    def unusual(self, one: Work, two: Work) -> tuple[str, ...]:
        """Those that both have, if few others do. Each may be usual, and the mix still rare."""
        both = tuple(failure for failure in one.failures if failure in two.failures)
        if both and self._having_all(both) - len({one.shape, two.shape}) <= self._most_others:
            return both
        return ()

    def _count_having_all(self, failures: tuple[str, ...]) -> int:
        return len(set.intersection(*(self._shapes[failure] for failure in failures)))


def _failures(report: Report) -> Iterator[str]:
    """Each mistake, by its test and its cause or else its reason. Unwritten code is no mistake."""
    for result in report.results:
        is_unwritten = result.diagnosis in (TODO.id, MISSING_FILE.id)
        if result.status == "failed" and not result.root and not is_unwritten:
            how = result.cause or result.output.partition("\n")[0]
            yield sys.intern(f"{result.id}: {how}")


def _most_holders(works: list[NDArray[Any]]) -> int:
    return int(max(_COMMON_COUNT, _COMMON_SHARE * len(works)))


def _common_to(works: list[NDArray[Any]]) -> NDArray[Any]:
    most = _most_holders(works)
    hashes = joined(works)
    hashes.sort()  # In place, as this is the largest array of a batch.
    # A hash that fills more than `most` places in a row cannot fall between two of these.
    sampled = np.unique(hashes[::most])
    counts = hashes.searchsorted(sampled, "right") - hashes.searchsorted(sampled, "left")
    return np.asarray(sampled[counts > most])


def _without_near_copies(works: list[NDArray[Any]]) -> list[NDArray[Any]]:
    """One of each group that is so large that its code would pass for common."""
    common = _common_to(works)
    kept: list[tuple[NDArray[Any], int]] = []  # Each has a bit for every common hash that it holds.
    for work in sorted(works, key=len):
        bits = int.from_bytes(np.packbits(np.isin(common, work, assume_unique=True)), "big")
        needed = _NEAR_COPY * len(work)  # It is the longer of any pair.
        if len(work) < _LEAST_OWN or all((bits & its).bit_count() < needed for _, its in kept):
            kept.append((work, bits))
    return [work for work, _ in kept]
