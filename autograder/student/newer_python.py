"""Reading a source, without running it, for what Gradescope's Python lacks."""

import ast
import re
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
from typing import Any

import vermin

from autograder.sandbox.importing import drop_harmless

PYTHON = (3, 10)
GRADESCOPE = "Gradescope's Python {}.{}".format(*PYTHON)
_WINDOWS_ONLY = {"msilib", "msvcrt", "nt", "winreg", "winsound"}
# What vermin does not know, or finds only if it can see the type of the value: by the name of the
# function and its keyword, the Python 3.x that brought it. A test compares this with mypy's stubs.
_MISSED_BY_VERMIN = {
    ("binomialvariate", None): 12,
    ("dataclass", "weakref_slot"): 11,
    ("field", "doc"): 14,
    ("from_number", None): 14,
    ("make_dataclass", "decorator"): 14,
    ("make_dataclass", "module"): 12,
    ("make_dataclass", "weakref_slot"): 11,
    ("map", "strict"): 14,
    ("TypeVar", "default"): 13,
}
# vermin's "parsable" format is path:line:column:Python 2:Python 3:feature.
_FINDING = re.compile(r"^[^:]*:(\d+):[^:]*:[^:]*:3\.(\d+):(.*)", re.MULTILINE)


def what_gradescope_lacks(sources: Mapping[str, bytes]) -> list[str]:
    """A sentence for each line that uses any such thing."""
    return [
        f"{name}, line {line}: {GRADESCOPE} {what}."
        for name, source in sources.items()
        for line, what in sorted(dict(_too_new(source)).items())
    ]


def _too_new(source: bytes) -> Iterator[tuple[int, str]]:
    try:
        tree = ast.parse(source)
        drop_harmless(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # The tests report this.
    text = decode_source(source)
    try:
        ast.parse(source, feature_version=PYTHON)
    except SyntaxError as error:
        yield error.lineno or 1, f"rejects this ({error.msg})"
    for node in ast.walk(tree):
        if isinstance(node, ast.Try) and "ImportError" in map(_caught, node.handlers):
            node.body = []  # The student has allowed for a Python that lacks it.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [getattr(node, "module", alias.name) for alias in node.names]
            for name in _WINDOWS_ONLY.intersection(names):
                yield node.lineno, f"runs on Linux, which has no {name}"
        elif isinstance(node, ast.Subscript) and _has_bare_star(node.slice, text):
            yield node.lineno, "rejects a * directly inside [ ]. Write d[(*a, b)], not d[*a, b]"
    yield from _other_calls(tree)
    yield from _vermins_findings(tree, text)


def _other_calls(tree: ast.Module) -> Iterator[tuple[int, str]]:
    nodes = list(ast.walk(tree))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        if (name := _name_of(call)) in own:
            continue
        keywords = [keyword.arg for keyword in call.keywords if keyword.arg]
        for keyword in None, *keywords:
            if minor := _MISSED_BY_VERMIN.get((name, keyword)):
                feature = f"{name}({keyword}=...)" if keyword else name
                yield call.lineno, f"does not have {feature}, which came in 3.{minor}"
        # dataclasses.replace takes any keyword, but only one other argument.
        if name == "replace" and len(call.args) == 2 and "count" in keywords:
            yield call.lineno, "does not have replace(count=...). Leave out the word count="
        if name == "is_integer" and not _is_plainly_float(getattr(call.func, "value", None)):
            yield call.lineno, "has is_integer for a float only. Write float(x).is_integer()"


def _name_of(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _is_plainly_float(value: ast.AST | None) -> bool:
    match value:
        case ast.Constant(value=float()) | ast.BinOp(op=ast.Div()):
            return True
        case ast.Call():
            return _name_of(value) in ("float", "sqrt")
    return False


def _caught(handler: ast.ExceptHandler) -> str:
    return getattr(handler.type, "id", "").replace("ModuleNotFound", "Import")


def _has_bare_star(index: ast.expr, text: str) -> bool:
    """Neither vermin nor feature_version sees this: with and without ( ), the tree is the same."""
    if not (isinstance(index, ast.Tuple) and any(isinstance(i, ast.Starred) for i in index.elts)):
        return False
    # An item that is put in front joins a bare tuple, but stands beside one in brackets.
    longer: Any = ast.parse(f"d[0, {ast.get_source_segment(text, index)}]", mode="eval").body
    return any(isinstance(item, ast.Starred) for item in longer.slice.elts)


def _vermins_findings(tree: ast.Module, text: str) -> Iterator[tuple[int, str]]:
    # vermin does not follow `from heapq import *`, so spell out the names that it may bring.
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    used -= {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    config = vermin.Config()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            known = vermin.MOD_MEM_REQS(config)
            node.names = [
                ast.alias(name) for name in sorted(used) if f"{node.module}.{name}" in known
            ]
    config.set_format(vermin.formats.ParsableFormat())
    visitor = vermin.SourceVisitor(config, source=text)
    visitor.set_no_lines(set())
    try:
        visitor.tour(tree)
    except RecursionError:
        return
    visitor.minimum_versions()
    for line, minor, feature in _FINDING.findall(visitor.output_text()):
        # It takes (h / 2) for an int, so is_integer is left to `_other_calls`.
        if (3, int(minor)) > PYTHON and "int.is_integer" not in feature:
            yield int(line), f"does not have {_plain(feature)}, which came in 3.{minor}"


def _plain(feature: str) -> str:
    if "PEP 701" in feature:
        return "f-strings with their own quote, a \\ or a line break inside { }"
    return re.sub(r"^'(.*)' (member|module)$", r"\1", feature)
