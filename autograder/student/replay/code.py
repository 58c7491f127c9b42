"""The student's files, with the lines and variables of each step, for the page's script."""

from collections.abc import Mapping, Sequence
from importlib.util import decode_source
from typing import Any


def code_of(notes: Sequence[Any], sources: Mapping[str, bytes]) -> dict[str, Any]:
    steps: dict[int, Any] = {}
    raised = None
    for note in notes:
        match note:
            case ["code", int(step), list(lines), list(scopes)]:
                steps[step] = {"lines": lines, "scopes": scopes}
            case ["raised", str(file), int(line), str(error)]:
                raised = {"file": file, "line": line, "error": error}
    files = {name: _lines_of(source) for name, source in sources.items()}
    return {"files": files, "steps": steps, "raised": raised}


def _lines_of(source: bytes) -> list[str]:
    """Numbered as Python numbers them."""
    try:
        return decode_source(source).rstrip().split("\n")
    except (SyntaxError, UnicodeDecodeError):  # Python cannot run it either, and says so.
        return []
