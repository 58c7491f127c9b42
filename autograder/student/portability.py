"""What works on the student's machine, yet would not on Gradescope.

Imports from outside the standard library need no warning here: the sandbox refuses them on every
platform.
"""

import ast
import io
import tokenize
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.assignment import file_digest
from autograder.grading import PROVIDED_FILES
from autograder.sandbox.importing import drop_harmless

_PYTHON = (3, 10)
_GRADESCOPE = "Gradescope's Python {}.{}".format(*_PYTHON)
# Parts of the standard library that came later or are not on Linux, and that a search might meet.
_ABSENT = {
    *("annotationlib", "compression", "tomllib", "msilib", "msvcrt", "nt", "winreg", "winsound"),
    *("copy.replace", "datetime.UTC", "enum.StrEnum", "itertools.batched", "operator.call"),
    *("heapq.heapify_max", "heapq.heappop_max", "heapq.heappush_max"),
    *("math.cbrt", "math.exp2", "math.fma", "math.sumprod"),
    *("typing.LiteralString", "typing.Never", "typing.NotRequired", "typing.Required"),
    *("typing.Self", "typing.TypeIs", "typing.assert_never", "typing.override"),
}


def portability_warnings(sources: Mapping[str, bytes], code: Path, provided: Path) -> list[str]:
    warnings = [
        f"Warning: {name}, line {line}: {_GRADESCOPE} {what}."
        for name, source in sources.items()
        for line, what in _too_new(source)
    ]
    for name in PROVIDED_FILES:
        if (code / name).is_file() and file_digest(code / name) != file_digest(provided / name):
            warnings.append(f"Warning: you have changed {name}, but the grader uses the original.")
    return list(dict.fromkeys(warnings))


def _too_new(source: bytes) -> Iterator[tuple[int, str]]:
    try:
        tree = ast.parse(source)
        drop_harmless(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # The tests report this.
    try:
        ast.parse(source, feature_version=_PYTHON)
    except SyntaxError as error:
        yield error.lineno or 1, f"rejects this ({error.msg})"
    for node in ast.walk(tree):
        for name in _ABSENT.intersection(_names_used(node)):
            yield getattr(node, "lineno", 1), f"has no {name}"
    # feature_version lets the newer f-strings through.
    for line in _new_f_strings(source):
        yield line, "rejects an f-string with its own quote, a \\ or a line break inside { }"


def _names_used(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module:
        package = node.module.partition(".")[0]
        return [package, *(f"{node.module}.{alias.name}" for alias in node.names)]
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return [f"{node.value.id}.{node.attr}"]
    return []


def _new_f_strings(source: bytes) -> Iterator[int]:
    """Before Python 3.12 an f-string is one token, so this finds nothing there."""
    open_quotes: list[str] = []
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "FSTRING_END":
            open_quotes.pop()
            continue
        # The plain text of the innermost f-string is inside the braces of only the outer ones.
        around = open_quotes[:-1] if kind == "FSTRING_MIDDLE" else open_quotes
        breaks_line = kind == "NL" and any(len(quote) == 1 for quote in around)
        banned = [*around, "\\"] if around else []
        if breaks_line or any(text in token.string for text in banned):
            yield token.start[0]
        if kind == "FSTRING_START":
            open_quotes.append(token.string.lstrip("fFrR"))
