"""`searchlab handout`: the students' download."""

from pathlib import Path

from autograder.assignment import Assignment
from autograder.grading import PROVIDED_FILES
from autograder.staff.folders import read_file, read_files
from autograder.staff.handout_text import handout_readme
from autograder.staff.packaging.archive import check_destination, write_zip
from autograder.staff.packaging.contents import as_lines, common_files, kit_code
from autograder.staff.packaging.requirements import handout_requirements
from autograder.staff.template import template_files
from autograder.student import recorded


def build_handout(assignment: Assignment, out: Path, *, update: bool) -> None:
    """An update leaves out the files that students edit, so it can be unzipped over their work."""
    check_destination(out)
    root = assignment.root
    files = {
        **common_files(assignment, hidden=False),
        **kit_code("student"),
        **read_files(root, ["main.py", recorded.FOLDER]),
        "README.md": handout_readme(assignment).encode(),
        "requirements.txt": as_lines(handout_requirements(assignment.settings)),
    }
    for name in (*PROVIDED_FILES, "viewer.py"):
        files[name] = read_file(assignment.provided_folder / name)
    if not update:
        files |= {name: text.encode() for name, text in template_files(assignment).items()}
    write_zip(out, files)
    without = f", without {', '.join(assignment.student_files)}" if update else ""
    print(f"Wrote {out}: version {assignment.version}{without}.")
