"""The functions that students must write, and which tests are about each."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

_MARKER = re.compile(r"# BEGIN SOLUTION\(([\w, ]+)\):")


class Todo(NamedTuple):
    numeral: str  # Of the part that it belongs to.
    name: str  # Such as "backtrack" or "GridState.is_goal".

    def is_left_in(self, sources: Iterable[bytes]) -> bool:
        """Is the template's `raise NotImplementedError` for it still there?"""
        stub = re.escape(f"TODO({self.numeral}): {self.name}".encode())
        return any(re.search(stub + rb"""["']""", source) for source in sources)


def todos_in(reference: str, numerals: Collection[str]) -> Iterator[Todo]:
    """From the solution regions of a file. Each belongs to the first of its parts that is there."""
    try:
        tree = ast.parse(reference)
    except SyntaxError:  # Grading the reference says so, with the line.
        return
    for marker in _MARKER.finditer(reference):
        owners = [numeral for numeral in re.findall(r"\w+", marker[1]) if numeral in numerals]
        if owners and (names := _around(tree, reference.count("\n", 0, marker.start()) + 1)):
            yield Todo(owners[0], ".".join(names))


def _around(scope: ast.AST, line: int) -> list[str]:
    """The names of the class and the function that hold a line, outermost first."""
    for node in ast.iter_child_nodes(scope):
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            continue
        if node.lineno < line <= (node.end_lineno or 0):
            return [node.name, *_around(node, line)]
    return []


def names_tested(names: Sequence[str], descriptions: Sequence[str]) -> list[list[str]]:
    """For each test of a part, those of the part's TODOs that it is about.

    A test is about the TODOs that its description names. One that names none tests the part as a
    whole. A TODO that no test names is a helper, such as `backtrack`, which any test may need.
    """
    named = [[name for name in names if _is_named(name, text)] for text in descriptions]
    helpers = [name for name in names if not any(name in each for each in named)]
    return [[*each, *helpers] if each else list(names) for each in named]


def _is_named(name: str, text: str) -> bool:
    """A method may be named in full, alone, or by its class."""
    return not {name, *name.split(".")}.isdisjoint(re.findall(r"\w+(?:\.\w+)*", text))
