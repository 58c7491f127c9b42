"""What works on the student's machine, yet would not on Gradescope.

Imports from outside the standard library need no warning here: the sandbox refuses them on every
platform.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import Any

from autograder.assignment import file_digest
from autograder.grading import PROVIDED_FILES
from autograder.sandbox.importing import drop_harmless

_PYTHON = (3, 10)
_GRADESCOPE = "Gradescope's Python {}.{}".format(*_PYTHON)
_WINDOWS_ONLY = {"msilib", "msvcrt", "nt", "winreg", "winsound"}
# vermin's "parsable" format is path:line:column:Python 2:Python 3:feature.
_FINDING = re.compile(r"^[^:]*:(\d+):[^:]*:[^:]*:3\.(\d+):(.*)", re.MULTILINE)


def portability_warnings(sources: Mapping[str, bytes], code: Path, provided: Path) -> list[str]:
    warnings = [
        f"Warning: {name}, line {line}: {_GRADESCOPE} {what}."
        for name, source in sources.items()
        for line, what in sorted(dict(_too_new(source)).items())  # One for each line.
    ]
    for name in PROVIDED_FILES:
        if (code / name).is_file() and file_digest(code / name) != file_digest(provided / name):
            warnings.append(f"Warning: you have changed {name}, but the grader uses the original.")
    return warnings


def portability_notes() -> list[str]:
    """Tools that were installed for an earlier version of the handout still run the tests."""
    if find_spec("vermin"):
        return []
    return [f"Note: to be told of what {_GRADESCOPE} lacks, run: python -m pip install vermin"]


def _too_new(source: bytes) -> Iterator[tuple[int, str]]:
    try:
        tree = ast.parse(source)
        drop_harmless(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # The tests report this.
    text = decode_source(source)
    try:
        ast.parse(source, feature_version=_PYTHON)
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
    if find_spec("vermin"):
        yield from _vermins_findings(tree, text)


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
    import vermin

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
        if (3, int(minor)) > _PYTHON:
            yield int(line), f"does not have {_plain(feature)}, which came in 3.{minor}"


def _plain(feature: str) -> str:
    if "PEP 701" in feature:
        return "f-strings with their own quote, a \\ or a line break inside { }"
    return re.sub(r"^'(.*)' (member|module)$", r"\1", feature)
