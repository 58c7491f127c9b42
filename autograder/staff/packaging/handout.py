"""`searchlab handout`: the students' download."""

from collections import defaultdict
from pathlib import Path

from autograder.assignment import Assignment
from autograder.grading import PROVIDED_FILES, find_upload, grade
from autograder.rubric import tests_of
from autograder.staff.folders import read_file, read_files, stale_files
from autograder.staff.golden import demand_full_marks
from autograder.staff.handout_text import handout_pages
from autograder.staff.packaging.archive import check_destination, write_zip
from autograder.staff.packaging.contents import as_lines, common_files, kit_code
from autograder.staff.packaging.hidden_code import without_hidden_code
from autograder.staff.packaging.rehearsal import rehearse_handout
from autograder.staff.packaging.requirements import FILES, handout_requirements
from autograder.staff.template import template_files
from autograder.student import puzzle_distances


def build_handout(assignment: Assignment, out: Path, *, update: bool) -> None:
    """An update leaves out the files that students edit, so it can be unzipped over their work."""
    check_destination(out)
    files = handout_files(assignment)
    report = grade(assignment, find_upload(assignment, assignment.root / "solution"))
    demand_full_marks(assignment, report, "so no zip was written")
    rehearse_handout(assignment, files)
    left_out = assignment.student_files if update else ()
    write_zip(out, {name: content for name, content in files.items() if name not in left_out})
    without = f", without {', '.join(left_out)}" if update else ""
    print(f"Wrote {out}: version {assignment.version}{without}.")
    made = {assignment.provided_folder / n: files[n].decode() for n in assignment.student_files}
    for path in filter(Path.exists, stale_files(made)):
        print(f"The handout's {path.name} is made from solution/, and differs from {path}.")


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
    hidden = defaultdict(list)
    for test in (test for part in assignment.parts for test in tests_of(assignment, part)):
        if test.hidden and test.has_code:  # The kit's checks hold no answers.
            hidden[f"autograder/parts/{test.part.id}/{test.file.name}"].append(test)
    for name, tests in hidden.items():
        files[name] = without_hidden_code(files[name], tests)
    templates = {name: text.encode() for name, text in template_files(assignment).items()}
    return files | handout_pages(assignment, files | templates) | templates
