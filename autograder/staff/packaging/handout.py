"""`searchlab handout`: the students' download."""

import ast
import textwrap
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.grading import PROVIDED_FILES, find_upload, grade
from autograder.rubric import RubricItem, tests_of
from autograder.staff.folders import read_file, read_files
from autograder.staff.golden import demand_full_marks
from autograder.staff.handout_text import handout_pages
from autograder.staff.packaging.archive import check_destination, write_zip
from autograder.staff.packaging.contents import as_lines, common_files, kit_code
from autograder.staff.packaging.requirements import FILES, handout_requirements
from autograder.staff.template import template_files
from autograder.student import puzzle_distances


def build_handout(assignment: Assignment, out: Path, *, update: bool) -> None:
    """An update leaves out the files that students edit, so it can be unzipped over their work."""
    check_destination(out)
    files = handout_files(assignment)
    report = grade(assignment, find_upload(assignment, assignment.root / "solution"))
    demand_full_marks(assignment, report, "so no zip was written")
    left_out = assignment.student_files if update else ()
    write_zip(out, {name: content for name, content in files.items() if name not in left_out})
    without = f", without {', '.join(left_out)}" if update else ""
    print(f"Wrote {out}: version {assignment.version}{without}.")


def handout_files(assignment: Assignment) -> dict[str, bytes]:
    root = assignment.root
    files = {
        **common_files(assignment, hidden=False),
        **kit_code("student"),
        **read_files(root, ["main.py", puzzle_distances.FILE]),
        ".pytest.ini": read_file(FILES / "pytest.ini"),
        "requirements.txt": as_lines(handout_requirements(assignment.settings)),
    }
    for name in PROVIDED_FILES:
        files[name] = read_file(assignment.provided_folder / name)
    for test in (test for part in assignment.parts for test in tests_of(assignment, part)):
        if test.hidden and test.has_code:  # The kit's checks hold no answers.
            name = f"autograder/parts/{test.part.id}/{test.file.name}"
            files[name] = _without_code(files[name], test)
    templates = {name: text.encode() for name, text in template_files(assignment).items()}
    return files | handout_pages(assignment, files | templates) | templates


def _without_code(source: bytes, test: RubricItem) -> bytes:
    """Leave a hidden test only its labels and title. Its code and parameters may hold answers."""
    found: ast.AST | None = ast.parse(source)
    for name in test.name.split("."):
        members = ast.iter_child_nodes(found) if found else ()
        found = {getattr(node, "name", ""): node for node in members}.get(name)
    if not isinstance(found, ast.FunctionDef):
        raise KitError(f"{test.file}: {test.name} is hidden, so it must be defined in this file.")
    first = min([found.lineno, *(label.lineno for label in found.decorator_list)])
    found.decorator_list = [
        label for label in found.decorator_list if "parametrize" not in ast.unparse(label)
    ]
    found.body = [ast.Expr(ast.Constant(f"{test.title}."))]
    lines = source.splitlines(keepends=True)
    margin = lines[found.lineno - 1][: found.col_offset].decode()
    lines[first - 1 : found.end_lineno] = [
        f"{textwrap.indent(ast.unparse(found), margin)}\n".encode()
    ]
    return b"".join(lines)
