"""Which methods of a state class the template gives away. A test of only those earns no points."""

import ast
import re
from collections.abc import Collection, Iterator
from functools import lru_cache

METHODS = "get_neighbors", "is_goal", "compute_heuristic", "__lt__", "__eq__", "__hash__"
_REGION = re.compile(r"# BEGIN SOLUTION\(\s*(\w+).*?# END SOLUTION", re.DOTALL)
_Functions = dict[str, ast.FunctionDef]


def given_methods(source: str, state_class: str, provided: Collection[str] = ()) -> list[str]:
    """Those that hold no solution region of the reference's state.py, and call nothing that does.

    `provided` has the numerals of the parts whose regions students are given.
    """
    try:
        tree = _parse(source)
    except SyntaxError:  # Grading the reference says so, with the line.
        return []
    own_lines = {
        line
        for region in _REGION.finditer(source)
        if region[1] not in provided
        for line in range(*(source.count("\n", 0, at) + 1 for at in region.span()))
    }
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
    methods, functions = _methods_of(state_class, classes), _functions_in(tree)
    functions.pop("manhattan", None)  # It is a piece of its own, with a test of its own.

    def has_region(function: ast.FunctionDef) -> bool:
        return not own_lines.isdisjoint(range(function.lineno, (function.end_lineno or 0) + 1))

    def called_by(function: ast.FunctionDef) -> Iterator[ast.FunctionDef]:
        for node in ast.walk(function):
            if isinstance(node, ast.Attribute) and node.attr in methods:
                yield methods[node.attr]
            elif isinstance(node, ast.Name) and node.id in functions:
                yield functions[node.id]

    def is_given(name: str) -> bool:
        reached = [methods[name]]
        for function in reached:
            reached += [callee for callee in called_by(function) if callee not in reached]
        return not any(map(has_region, reached))

    if "__init__" in methods and has_region(methods["__init__"]):
        return []  # No method works until students have written the constructor.
    return [name for name in METHODS if name in methods and is_given(name)]


@lru_cache(maxsize=1)  # Each class is asked about in turn.
def _parse(source: str) -> ast.Module:
    return ast.parse(source)


def _functions_in(scope: ast.Module | ast.ClassDef) -> _Functions:
    return {node.name: node for node in scope.body if isinstance(node, ast.FunctionDef)}


def _methods_of(name: str, classes: dict[str, ast.ClassDef]) -> _Functions:
    """With those that it inherits, but for the abstract ones."""
    if name not in classes:
        return {}
    others = {other: node for other, node in classes.items() if other != name}
    methods: _Functions = {}
    for base in reversed(classes[name].bases):
        methods |= _methods_of(ast.unparse(base), others)
    methods |= _functions_in(classes[name])
    return {
        name: method
        for name, method in methods.items()
        if "abstractmethod" not in map(ast.unparse, method.decorator_list)
    }
