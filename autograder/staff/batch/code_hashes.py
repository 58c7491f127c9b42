"""Source code as statements and hashes, which names, comments and layout do not change.

copydetect blanks out names and hashes every run of `RUN` characters of what is left. Here each
function is hashed apart, so that their order does not matter.
"""

import contextlib
import functools
import keyword
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from copydetect.utils import filter_code, hashed_kgrams
from numpy.typing import NDArray

Sources = Mapping[str, bytes]

RUN = 18  # About two short statements.
# How much of a file is read. A solution has about 1,500. Comments and docstrings do not count.
_MOST_TOKENS = 30_000
_UNCALLED_NAME = re.compile(rf"\b(?!(?:{'|'.join(keyword.kwlist)})\b)[^\W\d]\w*\b(?! \()")
_ANNOTATION = re.compile(r"^(v(?: \. v)*) : [^=]+ =")


@dataclass(frozen=True)
class HashedStatement:
    lines: range  # Counted from 0. For `if`, `for` and the like, the heading alone.
    code: str  # Its tokens, with a space between them and no comments.


def hashes_of(sources: Sources) -> NDArray[Any]:
    """Sorted, and each once."""
    return np.asarray(np.unique(joined(hashes_in(body) for _, _, body in functions(sources))))


def hashes_in(body: list[HashedStatement]) -> NDArray[Any]:
    """One for each place in the blanked code at which a run begins."""
    code = "".join(blanked(statement.code) for statement in body)
    return np.asarray(hashed_kgrams(code, RUN), dtype=np.int64)


def joined(arrays: Iterable[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate([np.empty(0, dtype=np.int64), *arrays])


@functools.lru_cache(maxsize=5000)  # Most statements are in most submissions.
def blanked(code: str) -> str:
    """Without names and annotations, or the punctuation that a code formatter adds or removes."""
    # copydetect keeps `self` and each built-in name, so a variable called `next` would hide a copy.
    code = _ANNOTATION.sub(r"\1 =", _UNCALLED_NAME.sub("v", code))
    return re.sub(r",(?=[)\]}])|[();]", "", filter_code(code, "", language="python")[0])


def functions(sources: Sources) -> Iterator[tuple[str, list[str], list[HashedStatement]]]:
    """The name, the file's lines and the statements of each function, and of what lies outside."""
    for file, source in sources.items():
        lines = re.split(r"\r\n?|\n", source.decode("utf-8-sig", errors="replace"))
        bodies: defaultdict[str, list[HashedStatement]] = defaultdict(list)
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


def _statements(lines: list[str]) -> Iterator[HashedStatement]:
    """Docstrings are left out. Unlike a parser, this reads on past most syntax errors."""
    tokens: list[tokenize.TokenInfo] = []
    room = _MOST_TOKENS
    unindented = (f"{line.strip()}\n" for line in lines)
    with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(unindented.__next__):
            if token.type == tokenize.NEWLINE or token.string == "def":
                if any(each.type != tokenize.STRING for each in tokens):
                    span = range(tokens[0].start[0] - 1, tokens[-1].end[0])
                    yield HashedStatement(span, " ".join(each.string for each in tokens))
                    room -= len(tokens)
                tokens = []
            if token.string.strip() and token.type != tokenize.COMMENT:
                tokens.append(token)
                if len(tokens) > room:
                    return
