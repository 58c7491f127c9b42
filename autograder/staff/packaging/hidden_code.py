"""Keeping the code of hidden tests out of the handout, since it may hold answers."""

import ast
import textwrap
from collections.abc import Sequence

from autograder.errors import KitError
from autograder.rubric import RubricItem


def without_hidden_code(source: bytes, hidden: Sequence[RubricItem]) -> bytes:
    """A module less these tests' code, and less the constants and helpers that only they use."""
    used_at_first = _names_used(source)
    for test in hidden:
        source = _without_code(source, test)
    # Taking a helper out can leave another one unused.
    while (shorter := _without_definitions(source, used_at_first - _names_used(source))) != source:
        source = shorter
    return source


def _names_used(source: bytes) -> set[str]:
    """A fixture is used by way of a parameter's name."""
    nodes = list(ast.walk(ast.parse(source)))
    names = (node for node in nodes if isinstance(node, ast.Name))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return parameters | {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _without_definitions(source: bytes, names: set[str]) -> bytes:
    lines = source.splitlines(keepends=True)
    for node in reversed(ast.parse(source).body):
        if (defined := _names_defined(node)) and defined <= names:
            del lines[_first_line(node) - 1 : node.end_lineno]
    return b"".join(lines)


def _names_defined(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        is_run_unasked = node.name.lower().startswith("test") or "autouse" in ast.unparse(node)
        return set() if is_run_unasked else {node.name}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return {at.id for target in targets for at in ast.walk(target) if isinstance(at, ast.Name)}
    return set()


def _first_line(node: ast.stmt) -> int:
    return min([node.lineno, *(label.lineno for label in getattr(node, "decorator_list", ()))])


def _without_code(source: bytes, test: RubricItem) -> bytes:
    """Leave a hidden test only its labels and title."""
    found: ast.AST | None = ast.parse(source)
    for name in test.name.split("."):
        members = ast.iter_child_nodes(found) if found else ()
        found = {getattr(node, "name", ""): node for node in members}.get(name)
    if not isinstance(found, ast.FunctionDef):
        raise KitError(f"{test.file}: {test.name} is hidden, so it must be defined in this file.")
    first = _first_line(found)
    found.decorator_list = [
        label for label in found.decorator_list if "parametrize" not in ast.unparse(label)
    ]
    kept = [parameter for parameter in found.args.args if parameter.arg == "self"]
    found.args = ast.arguments([], kept, None, [], [], None, [])
    found.body = [ast.Expr(ast.Constant(f"{test.title}."))]
    lines = source.splitlines(keepends=True)
    margin = lines[found.lineno - 1][: found.col_offset].decode()
    lines[first - 1 : found.end_lineno] = [
        f"{textwrap.indent(ast.unparse(found), margin)}\n".encode()
    ]
    return b"".join(lines)
