"""Submissions that share code which the template and most of the class do not have.

copydetect blanks out names and hashes every run of `_RUN` characters of what is left. Here each
function is hashed apart, so that their order does not matter, and only rare hashes are compared.
"""

import contextlib
import functools
import itertools
import keyword
import re
import tokenize
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
import numpy as np
from copydetect.utils import filter_code, hashed_kgrams
from numpy.typing import NDArray

from autograder.staff.batch.records import Submission

Sources = Mapping[str, bytes]

_RUN = 18  # About two short statements.
# Code is common to the class when more works than the larger of these hold it.
_COMMON_COUNT, _COMMON_SHARE = 5, 0.05
_LEAST_OWN = 150  # Hashes. Work with less of its own counts as this much, as it proves little.
_NEAR_COPY = 0.8  # The share of the longer work that the other has too.
_LEAST_PERCENT = 25
_MATCHES_EACH = 10  # So that a hundred copies of one file do not make 5,000 rows.
_LONGEST_SOURCE = 100_000  # Characters that are read of a file. A solution has about 10,000.
_MOST_LINES_SHOWN = 300
_UNCALLED_NAME = re.compile(rf"\b(?!(?:{'|'.join(keyword.kwlist)})\b)[^\W\d]\w*\b(?! \()")
_ANNOTATION = re.compile(r"^(v(?: \. v)*) : [^=]+ =")


@dataclass(frozen=True)
class Author:
    submission: Submission
    term: str = ""  # For an earlier term: where its submissions were read.


@dataclass(frozen=True)
class _Statement:
    lines: range  # Counted from 0. For `if`, `for` and the like, the heading alone.
    code: str  # Its tokens, with a space between them and no comments.


@dataclass(eq=False)
class _Work:
    packed: bytes  # The sources, compressed: those of a whole class are held until the end.
    hashes: NDArray[Any] = field(default_factory=lambda: np.empty(0))  # The rare ones.
    shape: int = 0  # Equal for two works that differ only in names, comments and order.

    @property
    def sources(self) -> Sources:
        return msgspec.msgpack.decode(zlib.decompress(self.packed), type=dict[str, bytes])


@dataclass(frozen=True)
class Pair:
    first: Author  # Of this term.
    second: Author
    percent: int  # Of the rare code of the one that has less, how much the other has too.
    shared: int  # How many hashes that is.
    works: tuple[_Work, _Work]

    @property
    def is_identical(self) -> bool:
        return self.works[0] is self.works[1]


@dataclass(frozen=True)
class ShownLine:
    number: int
    text: str
    is_shared: bool


Excerpt = tuple[str, list[ShownLine]]  # The name of a function, and its rare lines.


class Comparison:
    def __init__(self, template: Sources) -> None:
        self._template = _hashes_of(template)
        self._given = {
            (name, statement.code) for name, _, body in _functions(template) for statement in body
        }
        self._works: dict[bytes, _Work] = {}  # Identical files are held once.
        self._authors: list[tuple[Author, _Work]] = []

    def add(self, author: Author, sources: Sources) -> None:
        packed = zlib.compress(msgspec.msgpack.encode(sources))
        self._authors.append((author, self._works.setdefault(packed, _Work(packed))))

    def pairs(self) -> list[Pair]:
        """Most alike first."""
        self._find_rare_hashes()
        authors = [(author, work) for author, work in self._authors if work.shape]
        authors.sort(key=lambda one: (one[0].term, one[0].submission.label))
        if not authors:
            return []
        works = [work for _, work in authors]
        shapes = np.array([work.shape for work in works])
        sizes = np.array([len(work.hashes) for work in works])
        # The rare hashes of every shape in one array, numbered so that a look-up is quick.
        _, firsts, shape_numbers = np.unique(shapes, return_index=True, return_inverse=True)
        rare, numbers = np.unique(_joined(works[at].hashes for at in firsts), return_inverse=True)
        holders = np.repeat(np.arange(len(firsts)), sizes[firsts])

        pairs = {}
        for at, (author, work) in enumerate(authors):
            if author.term:
                break
            is_held = np.zeros(len(rare), dtype=bool)
            is_held[numbers[holders == shape_numbers[at]]] = True
            shared = np.bincount(holders[is_held[numbers]], minlength=len(firsts))[shape_numbers]
            percents = 100 * shared // np.maximum(np.minimum(sizes, sizes[at]), _LEAST_OWN)
            percents[shapes == work.shape] = 100
            percents[at] = 0
            differs = np.array([other is not work for other in works])
            best = np.lexsort((-shared, differs, -percents))[:_MATCHES_EACH]
            for other in best[percents[best] >= _LEAST_PERCENT]:
                low, high = sorted((at, int(other)))
                (first, one), (second, two) = authors[low], authors[high]
                pair = Pair(first, second, int(percents[other]), int(shared[other]), (one, two))
                pairs[low, high] = pair
        return sorted(
            (pairs[key] for key in sorted(pairs)),
            key=lambda pair: (-pair.percent, not pair.is_identical, -pair.shared),
        )

    def _find_rare_hashes(self) -> None:
        """A work that is hardly more than the template is left with no shape."""
        for work in self._works.values():
            work.hashes = np.setdiff1d(_hashes_of(work.sources), self._template)
            if len(work.hashes) >= _RUN:
                # With only a few lines written, two students may well have the same.
                is_long = len(work.hashes) >= _LEAST_OWN
                work.shape = hash(work.hashes.tobytes()) if is_long else id(work)
        # Copies count once, or enough of them would make their code common and hide each other.
        # They are sorted so that it does not matter in which order they were graded.
        distinct = {work.shape: work.hashes for _, work in sorted(self._works.items())}
        common = _common_to(_without_near_copies(list(distinct.values())))
        for work in self._works.values():
            work.hashes = np.setdiff1d(work.hashes, common, assume_unique=True)

    def side_by_side(self, pair: Pair) -> Iterator[tuple[Excerpt, Excerpt]]:
        """Each function of the first that shares code, beside the second's that is most like it."""
        shared = set(np.intersect1d(pair.works[0].hashes, pair.works[1].hashes).tolist())
        left, right = (list(self._excerpts(work, shared)) for work in pair.works)
        room = _MOST_LINES_SHOWN
        for excerpt, hashes in left:
            likeness = [(len(hashes & theirs), its[0] == excerpt[0]) for its, theirs in right]
            if likeness and max(likeness)[0] and room > 0:
                name, lines = right[likeness.index(max(likeness))][0]
                yield (excerpt[0], excerpt[1][:room]), (name, lines[:room])
                room -= max(len(excerpt[1]), len(lines))

    def _excerpts(self, work: _Work, shared: set[int]) -> Iterator[tuple[Excerpt, set[int]]]:
        rare = set(work.hashes.tolist())
        for name, text, body in _functions(work.sources):
            hashes = _hashes_in(body).tolist()
            is_rare, is_shared = (_covered(body, hashes, among) for among in (rare, shared))
            lines = {
                number: ShownLine(number + 1, text[number].rstrip()[:200], is_shared[at])
                for at, statement in enumerate(body)
                if is_rare[at] and (name, statement.code) not in self._given
                for number in statement.lines
            }
            if any(line.is_shared for line in lines.values()):
                yield (name, list(lines.values())), shared.intersection(hashes)


def _common_to(works: list[NDArray[Any]]) -> NDArray[Any]:
    most = int(max(_COMMON_COUNT, _COMMON_SHARE * len(works)))
    hashes = _joined(works)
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


def _covered(body: list[_Statement], hashes: list[int], among: set[int]) -> list[bool]:
    """For each statement: does most of it lie in runs that have one of these hashes?"""
    covered = {at + step for at, one in enumerate(hashes) if one in among for step in range(_RUN)}
    edges = itertools.accumulate((len(_blanked(one.code)) for one in body), initial=0)
    spans = itertools.starmap(range, itertools.pairwise(edges))
    return [2 * len(covered.intersection(span)) > len(span) for span in spans]


def _hashes_of(sources: Sources) -> NDArray[Any]:
    return np.asarray(np.unique(_joined(_hashes_in(body) for _, _, body in _functions(sources))))


def _joined(arrays: Iterable[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate([np.empty(0, dtype=np.int64), *arrays])


def _hashes_in(body: list[_Statement]) -> NDArray[Any]:
    code = "".join(_blanked(statement.code) for statement in body)
    return np.asarray(hashed_kgrams(code, _RUN), dtype=np.int64)


@functools.lru_cache(maxsize=5000)  # Most statements are in most submissions.
def _blanked(code: str) -> str:
    """Without names and annotations, or the punctuation that a code formatter adds or removes."""
    # copydetect keeps `self` and each built-in name, so a variable called `next` would hide a copy.
    code = _ANNOTATION.sub(r"\1 =", _UNCALLED_NAME.sub("v", code))
    return re.sub(r",(?=[)\]}])|[();]", "", filter_code(code, "", language="python")[0])


def _functions(sources: Sources) -> Iterator[tuple[str, list[str], list[_Statement]]]:
    """The name, the file's lines and the statements of each function, and of what lies outside."""
    for file, source in sources.items():
        lines = source.decode(errors="replace")[:_LONGEST_SOURCE].split("\n")
        bodies: defaultdict[str, list[_Statement]] = defaultdict(list)
        owner, name = "", file
        for statement in _statements(lines):
            word, following, *_ = [*statement.code.split(" ", 2), ""]
            if not lines[statement.lines[0]][:1].isspace():
                owner, name = f"{following}." if word == "class" else "", file
            if word == "def":
                name = f"{file}: {owner}{following}"
            elif word not in ("class", "import", "from"):
                bodies[name].append(statement)
        yield from ((name, lines, body) for name, body in bodies.items())


def _statements(lines: list[str]) -> Iterator[_Statement]:
    """Docstrings are left out. Unlike a parser, this reads on past most syntax errors."""
    tokens: list[tokenize.TokenInfo] = []
    unindented = (f"{line.strip()}\n" for line in lines)
    with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(unindented.__next__):
            if token.type == tokenize.NEWLINE or token.string == "def":
                if any(each.type != tokenize.STRING for each in tokens):
                    span = range(tokens[0].start[0] - 1, tokens[-1].end[0])
                    yield _Statement(span, " ".join(each.string for each in tokens))
                tokens = []
            if token.string.strip() and token.type != tokenize.COMMENT:
                tokens.append(token)
