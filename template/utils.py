"""Provided helpers: the dictionary, two distance functions and the readers of problem files.

You do not need to change this file, and you do not submit it.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

Point = TypeVar("Point")
Cost = TypeVar("Cost", int, float)

_HERE = Path(__file__).resolve().parent
# data/ lies beside this file in the handout, and one folder up in a copy of the whole kit.
DATA = _HERE / "data" if (_HERE / "data").is_dir() else _HERE.parent / "data"
DICTIONARY = DATA / "word_ladder" / "dictionary.txt"
LADDER_PROBLEMS = DATA / "word_ladder" / "ladder_problems.txt"
MAX_FILE_BYTES = 10_000_000


class ProblemFileError(ValueError):
    """A problem that cannot be read. The message names the file, the line and the cause."""


def is_english_word(word: str) -> bool:
    """Whether the dictionary holds `word`."""
    return word.lower() in english_words()


@cache
def english_words() -> frozenset[str]:
    """Every word of the dictionary, in lower case. Comments and words beyond a-z are left out."""
    lines = re.sub(r"#[^\r\n]*", "", _read_text(DICTIONARY)).lower().splitlines()
    words = frozenset(filter(str.isascii, filter(str.isalpha, map(str.strip, lines))))
    if not words:
        raise ProblemFileError(f"{DICTIONARY}: holds no words")
    return words


@lru_cache(maxsize=100_000)
def levenshteinDistance(s1: str, s2: str) -> int:
    """The fewest letters to insert, delete or replace to turn `s1` into `s2`."""
    # costs[n] is the distance from the part of s1 read so far to the first n letters of s2.
    costs = list(range(len(s2) + 1))
    for letters_read, letter in enumerate(s1, start=1):
        earlier, costs = costs, [letters_read]
        for index, other in enumerate(s2):
            if letter == other:
                costs.append(earlier[index])
            else:
                costs.append(1 + min(earlier[index], earlier[index + 1], costs[index]))
    return costs[-1]


def compute_mst_cost(objectives: Iterable[Point], distance: Callable[[Point, Point], Cost]) -> Cost:
    """The total length of a minimum spanning tree of `objectives`; 0 for none or one.

    `distance(a, b)` is the length of an edge. Each call starts afresh (Prim's algorithm), so
    keep the answers that you will need again.
    """
    outside = list(objectives)
    total: Cost = 0
    if not outside:
        return total
    newest = outside.pop()
    gaps = [distance(newest, point) for point in outside]  # from the tree to each point outside it
    while outside:
        nearest = gaps.index(min(gaps))
        total += gaps.pop(nearest)
        newest = outside.pop(nearest)
        gaps = [min(gap, distance(newest, point)) for gap, point in zip(gaps, outside, strict=True)]
    return total


def read_puzzle(filename: str | Path) -> list[list[Any]]:
    """The puzzles in a file, one a line, each as `[grid, zero_loc]`."""
    return [parse_puzzle(line, where) for where, line in problem_lines(filename, "puzzles")]


def parse_puzzle(text: str, where: str = "puzzle") -> list[Any]:
    """`[grid, zero_loc]` for the nine digits in `text`, which are read row by row."""
    digits = re.sub(r"""[\s,;/|()\[\]"']""", "", text)
    if sorted(digits) != list("012345678"):
        raise ProblemFileError(
            f"{where}: {_quoted(text)} is not a puzzle: it needs each of the digits 0 to 8 once, "
            "such as 724506831"
        )
    grid = [[int(digit) for digit in digits[first : first + 3]] for first in (0, 3, 6)]
    return [grid, list(divmod(digits.index("0"), 3))]


def read_word_ladders(filename: str | Path = LADDER_PROBLEMS) -> list[tuple[str, str]]:
    """The ladders in a file, one a line, each as `(start, goal)`."""
    return [parse_ladder(line, where) for where, line in problem_lines(filename, "ladders")]


def parse_ladder(text: str, where: str = "ladder") -> tuple[str, str]:
    """`(start, goal)`, in lower case, for the two words in `text`."""
    words = re.findall(r"""[^\s,;"'>-]+""", text.lower())
    if len(words) != 2 or not all(word.isascii() and word.isalpha() for word in words):
        raise ProblemFileError(
            f"{where}: {_quoted(text)} is not a ladder: it needs two words of the letters a to z, "
            "such as cold warm"
        )
    start, goal = words
    if len(start) != len(goal):
        raise ProblemFileError(
            f"{where}: '{start}' has {len(start)} letters and '{goal}' has {len(goal)}, "
            "but a step never changes a word's length"
        )
    return start, goal


def _read_text(filename: str | Path) -> str:
    """A file's text, however it was saved. A name like data/... works from any directory."""
    path = Path(filename)
    try:
        if not path.exists() and (DATA.parent / path).exists():
            path = DATA.parent / path
        if path.is_dir():
            raise ProblemFileError(f"{filename}: this is a folder; name a file in it")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ProblemFileError(f"{filename}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise ProblemFileError(f"{filename}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
    text = data.decode(json.detect_encoding(data), errors="backslashreplace")
    if "\0" in text or text.startswith("{\\rtf"):
        raise ProblemFileError(f"{filename}: not plain text; save it as a plain text file")
    # A paste from a web page brings invisible marks and non-breaking spaces (\xa0 in "ANSI").
    text = text.replace(r"\xa0", " ")
    return text if text.isascii() else re.sub("[\u200b-\u200f\u2060\ufeff]", "", text)


def problem_lines(filename: str | Path, plural: str) -> Iterator[tuple[str, str]]:
    """Each line that is not blank or a # comment, with the words that say where it is."""
    lines = [line.partition("#")[0].strip() for line in _read_text(filename).splitlines()]
    if not any(lines):
        raise ProblemFileError(f"{filename}: holds no {plural}")
    for number, line in enumerate(lines, start=1):
        if line:
            yield f"{filename}, line {number}", line


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "...")
