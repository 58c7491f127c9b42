"""The handout's README: template/README.md, with a section for each part that is switched on.

Points, tests and limits are filled in from the assignment, so they cannot drift from the grader.
"""

from pathlib import Path
from typing import Any

import jinja2

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.report.text import listed
from autograder.results import total
from autograder.rubric import RubricItem, read_rubric


def handout_readme(assignment: Assignment) -> str:
    lines = read_rubric(assignment)
    facts = {
        "settings": assignment.settings,
        "version": assignment.version,
        "parts": assignment.parts,
        "points": {part: f"{points:g}" for part, points in assignment.points.items()},
        "total": f"{total(line.points for line in lines):g}",
        "hidden_total": f"{total(line.points for line in lines if line.hidden):g}",
        "file_names": assignment.student_files,
        "files": listed([f"`{name}`" for name in assignment.student_files]),
    }
    sections = [
        f"## {part.heading} ({assignment.points[part.id]:g} points)\n\n"
        f"{_render(part.folder / 'staff' / 'handout.md', facts)}\n"
        f"{_table([line for line in lines if line.part == part])}"
        for part in assignment.parts
    ]
    return _render(assignment.provided_folder / "README.md", {**facts, "sections": sections})


def _table(lines: list[RubricItem]) -> str:
    rows = [
        f"| {line.id}{' (hidden)' if line.hidden else ''} "
        f"| {_literal(line.title)} | {line.points:g} |"
        for line in lines
    ]
    return "\n".join(["| Test | What it checks | Points |", "|---|---|---|", *rows, ""])


def _literal(title: str) -> str:
    return title.replace("__", r"\_\_").replace("|", r"\|")


def _render(path: Path, facts: dict[str, Any]) -> str:
    # The result is Markdown, so HTML escaping would only garble it.
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    try:
        return environment.from_string(path.read_text(encoding="utf-8-sig")).render(facts)
    except (OSError, UnicodeDecodeError, jinja2.TemplateError) as error:
        raise KitError(f"{path}: cannot be made into the handout: {error}") from error
