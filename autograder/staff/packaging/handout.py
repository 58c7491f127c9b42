"""`searchlab handout`, the students' download or its page, and `searchlab reveal`, an update."""

import zipfile
from collections import defaultdict
from pathlib import Path

import msgspec

from autograder.assignment import REVEALED_FILE, Assignment
from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.golden import FORMAT, GoldenFile, read_golden
from autograder.grading import PROVIDED_FILES
from autograder.rubric import tests_of
from autograder.staff.folders import read_file, read_files, stale_files
from autograder.staff.handout_page.page import SIGNATURE
from autograder.staff.handout_text import handout_text
from autograder.staff.packaging.archive import check_destination, write_zip
from autograder.staff.packaging.contents import as_lines, common_files, kit_code
from autograder.staff.packaging.hidden_code import without_hidden_code
from autograder.staff.packaging.rehearsal import rehearse_handout
from autograder.staff.packaging.requirements import FILES, handout_requirements
from autograder.staff.packaging.trials import prove_reference
from autograder.staff.template import template_files
from autograder.student import puzzle_distances
from autograder.student.practice.syllabus import SYLLABUS_FILE, Syllabus


def build_handout(assignment: Assignment, out: Path, *, update: bool) -> None:
    """An update leaves out the files that students edit, so it can be unzipped over their work."""
    check_destination(out)
    files = handout_files(assignment)
    _write(assignment, files, out, update=update)
    made = {assignment.provided_folder / n: files[n].decode() for n in assignment.student_files}
    for path in filter(Path.exists, stale_files(made)):
        print(f"The handout's {path.name} is made from solution/, and differs from {path}.")


def build_page(assignment: Assignment, out: Path) -> None:
    """README.html by itself, for a course's site."""
    if out.is_dir():
        raise KitError(f"--out {out}: is a folder. Name the page to write.")
    if out.is_file() and (old := read_file(out)) and SIGNATURE.encode() not in old:
        raise KitError(f"--out {out}: exists and is not a handout, so it was left alone.")
    text = handout_text(assignment, _files_but_the_text(assignment, revealed=False))
    write_atomically(out, text.web_page(is_alone=True).encode())
    print(f"Wrote {out}: version {assignment.version}. Students still need the zip, for the code.")


def build_reveal(assignment: Assignment, out: Path) -> None:
    """An update that holds the hidden tests, for when grades are published."""
    check_destination(out)
    if zipfile.is_zipfile(out) and not _is_reveal(out):
        raise KitError(
            f"--out {out}: is another zip, and was left alone. The hidden tests must not take "
            "the place of a file that students may already get. Give this one a new name."
        )
    _write(assignment, handout_files(assignment, revealed=True), out, update=True)
    print(
        "It holds the hidden tests and their cases. Students unzip it over their work, and "
        "`python main.py --check` then runs those too.\n"
        "Run `searchlab new-term` before you use this assignment again."
    )


def _is_reveal(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.read(REVEALED_FILE).strip() == b"yes"
    except (KeyError, zipfile.BadZipFile):
        return False


def _write(assignment: Assignment, files: dict[str, bytes], out: Path, *, update: bool) -> None:
    prove_reference(assignment, "so no zip was written")
    rehearse_handout(assignment, files)
    left_out = assignment.student_files if update else ()
    write_zip(out, {name: content for name, content in files.items() if name not in left_out})
    without = f", without {', '.join(left_out)}" if update else ""
    print(f"Wrote {out}: version {assignment.version}{without}.")


def handout_files(assignment: Assignment, *, revealed: bool = False) -> dict[str, bytes]:
    files = _files_but_the_text(assignment, revealed=revealed)
    return files | handout_text(assignment, files).files()


def _files_but_the_text(assignment: Assignment, *, revealed: bool) -> dict[str, bytes]:
    root = assignment.root
    files = {
        **common_files(assignment, hidden=False),
        **kit_code("student"),
        **read_files(root, ["main.py", puzzle_distances.FILE]),
        ".pytest.ini": read_file(FILES / "pytest.ini"),
        "requirements.txt": as_lines(handout_requirements(assignment.settings)),
        SYLLABUS_FILE: Syllabus.of(assignment).to_json(),
        REVEALED_FILE: as_lines(["yes" if revealed else "no"]),
    }
    for name in PROVIDED_FILES:
        files[name] = read_file(assignment.provided_folder / name)
    files |= _hidden_cases(assignment) if revealed else _public_test_files(assignment, files)
    templates = {name: text.encode() for name, text in template_files(assignment).items()}
    return files | templates


def _public_test_files(assignment: Assignment, files: dict[str, bytes]) -> dict[str, bytes]:
    """Those of `files` that have the code of hidden tests, without it."""
    hidden = defaultdict(list)
    for test in (test for part in assignment.parts for test in tests_of(assignment, part)):
        if test.hidden and test.has_code:  # The kit's checks hold no answers.
            hidden[f"autograder/parts/{test.part.id}/{test.file.name}"].append(test)
    return {name: without_hidden_code(files[name], tests) for name, tests in hidden.items()}


def _hidden_cases(assignment: Assignment) -> dict[str, bytes]:
    """The hidden golden files, less what they were made from: that has a digest of the seed."""
    files = {}
    for part in assignment.parts:
        name = assignment.golden_file(part, hidden=True).relative_to(assignment.root).as_posix()
        cases = read_golden(assignment, part, hidden=True)
        files[name] = msgspec.json.encode(GoldenFile(FORMAT, {}, cases))
    return files
