"""Names that earlier releases gave to the authors of parts, and how `upgrade` replaces them."""

import ast
import codecs
from collections.abc import Iterator
from pathlib import Path

from autograder.errors import KitError
from autograder.staff.folders import read_files

_OLD_FUNCTION, _NEW_FUNCTION = "student_name", "load_student_object"
_OLD_FIELD, _NEW_FIELD = "heir", "points_go_to"
# Where a part found the kit's names before there was autograder.api.
_OLD_HOMES = {
    "autograder.golden": "Case Golden",
    "autograder.judging.failure": "Failure Mistake show_list show_number",
    "autograder.judging.student": "Student",
    "autograder.part": "Part",
    "autograder.probes.plain": "read_number",
    "autograder.rubric": "HIDDEN graded",
    "autograder.sandbox.job": "Job",
    "autograder.sandbox.meter": f"Meter {_NEW_FUNCTION}",
    "autograder.staff.cases.builder": "Builder",
    "autograder.staff.catalogue": "append body define right swap wrong",
}


def refuse_old_names(root: Path) -> None:
    """Such a part would otherwise end in a traceback, or as a fault of the grader."""
    for name, source in read_files(root, root.glob("parts/**/*.py")).items():
        for node in _nodes(source):
            if _imports_old_function(node) or _old_field_of(node):
                raise KitError(
                    f"{root / name}: uses a name of an earlier release. Run `searchlab upgrade`."
                )


def with_new_names(source: bytes) -> bytes:
    """The module with nothing else changed: its comments and line ends stay."""
    text = source.removeprefix(codecs.BOM_UTF8)
    lines = text.splitlines(keepends=True)

    def offset(line: int, column: int) -> int:
        return sum(map(len, lines[: line - 1])) + column

    # From the end, so that an edit does not move those that are still to come.
    for (line, column), end, new in sorted(_edits(source), reverse=True):
        text = text[: offset(line, column)] + new.encode() + text[offset(*end) :]
    return codecs.BOM_UTF8 + text if source.startswith(codecs.BOM_UTF8) else text


_Place = tuple[int, int]  # A line from 1, and a column in bytes.


def _edits(source: bytes) -> Iterator[tuple[_Place, _Place, str]]:
    nodes = _nodes(source)
    has_old_function = any(map(_imports_old_function, nodes))
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (new := _new_import(node)):
            yield _start(node), _end(node), new
        elif isinstance(node, ast.Name) and node.id == _OLD_FUNCTION and has_old_function:
            yield _start(node), _end(node), _NEW_FUNCTION
        elif field := _old_field_of(node):
            yield _start(field), (field.lineno, field.col_offset + len(_OLD_FIELD)), _NEW_FIELD


def _new_import(node: ast.ImportFrom) -> str | None:
    """A name that autograder.api does not offer is left where it was."""
    offered = _OLD_HOMES.get(node.module or "", "").split()
    names = [
        ast.alias(_NEW_FUNCTION, alias.asname) if alias.name == _OLD_FUNCTION else alias
        for alias in node.names
    ]
    moved = [alias for alias in names if alias.name in offered]
    left = [alias for alias in names if alias not in moved]
    if not moved:
        return None
    homes = ("autograder.api", moved), (node.module, left)
    return "; ".join(ast.unparse(ast.ImportFrom(home, its, 0)) for home, its in homes if its)


def _imports_old_function(node: ast.AST) -> bool:
    is_import = isinstance(node, ast.ImportFrom) and node.module == "autograder.sandbox.meter"
    return is_import and any(alias.name == _OLD_FUNCTION for alias in getattr(node, "names", ()))


def _old_field_of(node: ast.AST) -> ast.keyword | None:
    """The `heir=` of a call to `Part`."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Part"):
        return next((field for field in node.keywords if field.arg == _OLD_FIELD), None)
    return None


def _nodes(source: bytes) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # Loading the part reports this.
        return []


def _start(node: ast.stmt | ast.expr | ast.keyword) -> _Place:
    return node.lineno, node.col_offset


def _end(node: ast.stmt | ast.expr) -> _Place:
    return node.end_lineno or 0, node.end_col_offset or 0
