"""Known submissions for the audit, each written as edits of the reference.

A part lists its own in `staff/catalogue.py`, as `ENTRIES`.
"""

import ast
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from autograder.errors import KitError
from autograder.rules import Rules

Sources = dict[str, str]  # By file name.
Edit = Callable[[Sources], None]

_CORE = {"search.py", "state.py"}
_MOVES = {
    "below": "(row + 1, col)",
    "left": "(row, col - 1)",
    "above": "(row - 1, col)",
    "right": "(row, col + 1)",
}
_TIE_KEYS = {"older": "{1}", "newer": "-{1}", "lower_h": "({0}.h, {1})"}


@dataclass(frozen=True)
class Entry:
    name: str
    edits: Sequence[Edit]
    # How much it loses: the least and the most, in the weights that the kit's tests come with.
    loses: tuple[float, float] = (0, 0)
    causes: tuple[str, ...] = ()  # Its true cause; then any others that are also true of it.
    within: tuple[str, ...] = ()  # The tests ("VI.6") and parts ("VI") where it may lose points.
    calls: str = ""  # The id of another part whose function it calls, and so depends on.

    @property
    def is_right(self) -> bool:
        return not self.within

    def sources(self, reference: Mapping[str, str]) -> Sources:
        sources = dict(reference)
        try:
            for edit in self.edits:
                edit(sources)
        except LookupError as error:
            raise KitError(f'the entry "{self.name}" does not fit the solution: {error}') from error
        return sources


def under_rules(sources: Sources, rules: Rules) -> Sources:
    """Carry an entry of the kit's, which is written for the usual rules, over to a course's."""
    usual = [_MOVES[move] for move in Rules().move_order]
    moves = dict(zip(usual, (_MOVES[move] for move in rules.move_order), strict=True))
    move = "|".join(map(re.escape, moves))
    key = _TIE_KEYS[rules.tie_break].format

    def reordered(listed: re.Match[str]) -> str:
        return re.sub(move, lambda found: moves[found[0]], listed[0])

    def adapted(code: str) -> str:
        code = re.sub(", ".join([f"(?:{move})"] * 4), reordered, code)
        code = re.sub(r"\b(self|other)\.tiebreak_idx(?! =[^=])", lambda at: key(at[1], at[0]), code)
        return code.replace(", next(serial), near", f", {key('near', 'next(serial)')}, near")

    return {**sources, **{name: adapted(sources[name]) for name in _CORE & sources.keys()}}


def right(name: str, *edits: Edit) -> Entry:
    """Must get full marks."""
    return Entry(name, edits)


def wrong(name: str, cause: str, loses: tuple[float, float], within: str, *edits: Edit) -> Entry:
    """`cause` and `within` are lists with spaces between: "no_update", "III IV.8"."""
    return Entry(name, edits, loses, tuple(cause.split()), tuple(within.split()))


def swap(target: str, old: str, new: str) -> Edit:
    """Replace text in a file ("state.py") or a definition ("state.py GridState.is_goal")."""
    return swap_each(target, {old: new})


def swap_each(target: str, changes: Mapping[str, str]) -> Edit:
    """As `swap`, for each old text and its new text in turn."""

    def change(text: str) -> str:
        for old, new in changes.items():
            if old not in text:
                raise LookupError(f"{target} does not hold {old!r}")
            text = text.replace(old, new)
        return text

    return _edit(target, change)


def if_it_fits(edit: Edit) -> Edit:
    """For text that only some styles hold. In the others, this changes nothing."""

    def optional(sources: Sources) -> None:
        with suppress(LookupError):
            edit(sources)

    return optional


def body(target: str, code: str) -> Edit:
    """Give a function another body. Its signature must fit on one line."""

    def change(text: str) -> str:
        signature = text.partition("\n")[0]
        margin = " " * (len(signature) - len(signature.lstrip()) + 4)
        return f"{signature}\n{textwrap.indent(textwrap.dedent(code).strip(), margin)}\n"

    return _edit(target, change)


def define(target: str, code: str) -> Edit:
    """Replace a whole function or class; with no code, delete it."""

    def change(text: str) -> str:
        margin = " " * (len(text) - len(text.lstrip()))
        return textwrap.indent(textwrap.dedent(code).strip(), margin) + "\n"

    return _edit(target, change)


def append(file: str, code: str) -> Edit:
    """Add code at the end of a file."""
    return _edit(file, lambda text: f"{text}\n\n{textwrap.dedent(code).strip()}\n")


def _edit(target: str, change: Callable[[str], str]) -> Edit:
    file, _, path = target.partition(" ")

    def edit(sources: Sources) -> None:
        lines = sources[file].splitlines(keepends=True)
        span = _span(sources[file], path) if path else slice(None)
        lines[span] = [change("".join(lines[span]))]
        sources[file] = "".join(lines)

    return edit


@lru_cache(maxsize=64)  # Many entries begin with the same source.
def _span(source: str, path: str) -> slice:
    scope: ast.Module | ast.FunctionDef | ast.ClassDef = ast.parse(source)
    for name in path.split("."):
        definitions = (
            node for node in scope.body if isinstance(node, ast.FunctionDef | ast.ClassDef)
        )
        scope = found = {node.name: node for node in definitions}[name]
    return slice(min(node.lineno for node in [found, *found.decorator_list]) - 1, found.end_lineno)
