"""The data of the report's section on similar work, from which the browser draws any pair.

A large class has thousands of pairs. So each work's lines are in the page once, and a pair only
says which of them to mark.
"""

import base64
import itertools
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from autograder.staff.batch.code_hashes import RUN, blanked, functions, hashes_in, joined
from autograder.staff.batch.similarity import Author, Comparison, Pair, Work, in_groups

_LONGEST_LINE = 200
_MOST_LINES_OF_A_STATEMENT = 20


@dataclass(frozen=True)
class Section:
    """What `similar.html.j2` is given. Authors, failures and pairs go by their places."""

    authors: list[Author]
    failures: list[str]
    groups: list[list[dict[str, Any]]]
    code: str  # The records of `code_records` as lines of JSON, compressed, in base 64.


def similar_section(comparison: Comparison, pairs: list[Pair]) -> Section:
    authors: dict[Author, int] = {}
    failures: dict[str, int] = {}
    views: dict[tuple[Work, Work], int] = {}

    def entry(pair: Pair) -> dict[str, Any]:
        return {
            "who": [authors.setdefault(one, len(authors)) for one in (pair.first, pair.second)],
            "alike": "Identical" if pair.is_identical else f"{pair.percent}%",
            "fail": [failures.setdefault(one, len(failures)) for one in pair.same_failures],
            "view": views.setdefault(pair.works, len(views)),
        }

    groups = [list(map(entry, group)) for group in in_groups(pairs)]
    packer, packed = zlib.compressobj(), bytearray()
    for record in code_records(comparison, views):
        packed += packer.compress(msgspec.json.encode(record) + b"\n")
    code = base64.b64encode(packed + packer.flush()).decode()
    return Section(list(authors), list(failures), groups, code)


def code_records(comparison: Comparison, views: Iterable[tuple[Work, Work]]) -> Iterator[Any]:
    """A record for each view of two works, in order.

    It brings the rare statements of each work that no earlier record has, in `new`. Its `works`
    are places among all those. `marks` has a digit for each statement of each, which is 1 if
    both have it. `functions` pairs each function of the first with the second's most like it,
    beginning with those that share most.
    """
    given = {(name, one.code) for name, _, body in functions(comparison.template) for one in body}
    layouts: dict[Work, _Layout] = {}
    for works in views:
        new = []
        for work in works:
            if work not in layouts:
                layouts[work], shown = _lay_out(work, len(layouts), given)
                new.append(shown)
        left, right = (layouts[work] for work in works)
        _, *places = np.intersect1d(
            works[0].hashes, works[1].hashes, assume_unique=True, return_indices=True
        )
        (left_marks, left_table), (right_marks, right_table) = map(
            _Layout.find, (left, right), places
        )
        likeness = left_table @ right_table.T
        # Of two functions that are as alike, the one with the same name wins.
        ranks = 2 * likeness + np.equal.outer(left.names, right.names)
        most_first = np.argsort(-likeness.max(axis=1, initial=0), kind="stable").tolist()
        yield {
            "new": new,
            "works": [left.number, right.number],
            "marks": [left_marks, right_marks],
            "functions": [[at, int(ranks[at].argmax())] for at in most_first if likeness[at].any()],
        }


@dataclass(frozen=True, slots=True)
class _Layout:
    """Where a work's rare hashes lie in its blanked code, with its functions end to end."""

    number: int
    names: NDArray[Any]  # Of the functions that are shown.
    runs: NDArray[Any]  # Three rows: each run's start, its function, and its hash's place.
    spans: NDArray[Any]  # Two rows: the start and the end of each statement that is shown.

    def find(self, places: NDArray[Any]) -> tuple[str, NDArray[Any]]:
        """For the hashes at these places: the marks, and a table of which function holds which."""
        starts, owners, found = self.runs[:, np.isin(self.runs[2], places)]
        table = np.zeros((len(self.names), len(places)), dtype=np.float32)
        table[owners, places.searchsorted(found)] = 1
        return "".join(np.where(_is_covered(self.spans, starts), "1", "0")), table


def _lay_out(work: Work, number: int, given: set[tuple[str, str]]) -> tuple[_Layout, list[Any]]:
    """Also gives each function's name and rare statements, each a list of numbered lines."""
    shown: list[Any] = []
    runs, spans = [np.empty((3, 0), dtype=int)], [np.empty((2, 0), dtype=int)]
    offset = 0
    for name, text, body in functions(work.sources):
        hashes = hashes_in(body)
        starts = np.flatnonzero(np.isin(hashes, work.hashes))
        lengths = (len(blanked(statement.code)) for statement in body)
        edges = np.array(list(itertools.accumulate(lengths, initial=0)))
        every_span = np.stack([edges[:-1], edges[1:]])
        is_shown = _is_covered(every_span, starts) & [(name, one.code) not in given for one in body]
        if not is_shown.any():
            continue
        places = work.hashes.searchsorted(hashes[starts])
        runs.append(np.stack([starts + offset, np.full(len(starts), len(shown)), places]))
        spans.append(every_span[:, is_shown] + offset)
        offset += edges[-1]
        statements = [
            [
                (line + 1, text[line].rstrip()[:_LONGEST_LINE])
                for line in statement.lines[:_MOST_LINES_OF_A_STATEMENT]
            ]
            for statement in itertools.compress(body, is_shown)
        ]
        shown.append((name, statements))
    names = np.array([name for name, _ in shown], dtype=object)
    all_runs, all_spans = (np.hstack(each).astype(np.int32) for each in (runs, spans))
    return _Layout(number, names, all_runs, all_spans), shown


def _is_covered(spans: NDArray[Any], starts: NDArray[Any]) -> NDArray[Any]:
    """For each statement: does most of it lie in the runs that begin at `starts`?"""
    covered = np.unique(joined(starts + step for step in range(RUN)))
    begin, end = covered.searchsorted(spans)
    return np.asarray(2 * (end - begin) > spans[1] - spans[0])
