"""Which methods of a state class the template gives away. A test of only those earns no points."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

METHODS = "get_neighbors", "is_goal", "compute_heuristic", "__lt__", "__eq__", "__hash__"
_REGION = re.compile(r"# BEGIN SOLUTION\(\s*(\w+).*?# END SOLUTION", re.DOTALL)
_Functions = dict[str, ast.FunctionDef]


def given_methods(
    source: str, state_class: str, provided: Collection[str] = (), designed: Sequence[str] = ()
) -> list[str]:
    """Those that hold no solution region of the reference's state.py, and call nothing that does.

    `provided` has the numerals of the parts whose regions students are given. `designed` has the
    methods of designed heuristics, which are asked about too.
    """
    tree = _parse(source)
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
    methods, functions = _methods_of(state_class, classes), _functions_in(tree)
    functions.pop("manhattan", None)  # It is a piece of its own, with a test of its own.

    if "__init__" in methods and _has_region(methods["__init__"], source, provided):
        return []  # No method works until students have written the constructor.
    names = [name for name in dict.fromkeys([*METHODS, *designed]) if name in methods]
    return [n for n in names if _is_given(methods[n], methods, functions, source, provided)]


def is_given_function(source: str, name: str, provided: Collection[str] = ()) -> bool:
    """The same for a function of the module."""
    functions = _functions_in(_parse(source))
    return name in functions and _is_given(functions[name], {}, functions, source, provided)


def _is_given(
    start: ast.FunctionDef,
    methods: _Functions,
    functions: _Functions,
    source: str,
    provided: Collection[str],
) -> bool:
    def called_by(function: ast.FunctionDef) -> Iterator[ast.FunctionDef]:
        for node in ast.walk(function):
            if isinstance(node, ast.Attribute) and node.attr in methods:
                yield methods[node.attr]
            elif isinstance(node, ast.Name) and node.id in functions:
                yield functions[node.id]

    reached = [start]
    for function in reached:
        reached += [callee for callee in called_by(function) if callee not in reached]
    return not any(_has_region(function, source, provided) for function in reached)


def _has_region(function: ast.FunctionDef, source: str, provided: Collection[str]) -> bool:
    return any(
        numeral not in provided and first <= (function.end_lineno or 0) and function.lineno < last
        for numeral, first, last in _regions(source)
    )


@lru_cache(maxsize=1)
def _regions(source: str) -> list[tuple[str, int, int]]:
    """The numeral of each, and the lines of its two markers."""

    def line(offset: int) -> int:
        return source.count("\n", 0, offset) + 1

    return [(each[1], line(each.start()), line(each.end())) for each in _REGION.finditer(source)]


@lru_cache(maxsize=1)  # Each class is asked about in turn.
def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:  # Grading the reference says so, with the line.
        return ast.parse("")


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
