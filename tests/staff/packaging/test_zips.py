"""What the handout and the Gradescope zip hold, and what they never do."""

import json
import os
import re
import shutil
import sys
import zipfile

import pytest
import tomlkit

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.staff.packaging import requirements
from autograder.staff.packaging.gradescope import build_gradescope
from autograder.staff.packaging.handout import build_handout
from tests.support.courses import (
    ROOT,
    as_private,
    contents,
    copy_course,
    doubling_course,
    edit_settings,
    replace_in,
    run,
    searchlab,
    settings_of,
    write_files,
)

pytestmark = pytest.mark.slow

SETTINGS = settings_of(ROOT)
OFF = [name for name, part in SETTINGS["parts"].items() if not part["enabled"]]
KINDS = "handout", "gradescope"
DEBRIS = {
    "data/hidden/maze": "PRIVATE",
    "data/notes.txt": "PRIVATE",
    "data/mazes/grid_single/.DS_Store": "PRIVATE",
    "data/mazes/grid_single/tiny~": "PRIVATE",
    "template/answers.py": "PRIVATE",
    "template/search.py": "PRIVATE",  # Someone tried their solution there.
    "archive/term-1/assignment.toml": "PRIVATE",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Both zips of the default assignment, from a course with private things lying about."""
    course = write_files(as_private(copy_course(tmp_path_factory.mktemp("course"))), DEBRIS)
    with (course / "assignment.toml").open("a") as settings:
        settings.write("# PRIVATE\n")
    for kind in KINDS:
        (course / f"{kind}.log").write_text(searchlab(course, kind, "--out", f"{kind}.zip"))
    return course


@pytest.fixture
def course(tmp_path):
    return as_private(copy_course(tmp_path / "course"))


def handout_of(course, parts=None, update=False):
    build_handout(load_assignment(course, parts), course / "out.zip", update=update)
    return contents(course / "out.zip")


def unpacked_handout(course, folder, *options):
    searchlab(course, "handout", "--out", folder / "handout.zip", *options)
    return write_files(folder, contents(folder / "handout.zip"))


def solution_regions():
    for path in (ROOT / "solution").glob("*.py"):
        for region in re.findall(r"BEGIN SOLUTION.*?\n(.*?)# END SOLUTION", path.read_text(), re.S):
            yield [line for line in map(str.strip, region.splitlines()) if line[:1] not in "#"]


def leaked_lines(files):
    """Lines of the solution. Those as short as `return []` are anyone's, unless three in a row."""
    texts = [content.decode() for name, content in files.items() if not name.startswith("data/")]
    shipped = [line.strip() for text in texts for line in text.splitlines() if line.strip()]
    lines, triples = set(shipped), set(zip(shipped, shipped[1:], shipped[2:], strict=False))
    # The template's worked example, WordLadderState, is there to be imitated.
    given = {line.strip() for line in (ROOT / "template/state.py").read_text().splitlines()}
    leaks = set()
    for region in solution_regions():
        leaks |= {line for line in region if len(line) > 30 and line in lines} - given
        in_a_row = triples.intersection(zip(region, region[1:], region[2:], strict=False))
        leaks |= {triple for triple in in_a_row if not given.issuperset(triple)}
    return leaks


def test_neither_zip_holds_a_line_of_the_solution(built, tmp_path):
    assert leaked_lines({"search.py": (ROOT / "solution/search.py").read_bytes()})
    for kind in KINDS:
        searchlab(built, kind, "--parts", "all", "--out", tmp_path / "all.zip")
        assert leaked_lines(contents(built / f"{kind}.zip")) == set()
        assert leaked_lines(contents(tmp_path / "all.zip")) == set()


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_private_is_in_either_zip(built, kind):
    for name, content in contents(built / f"{kind}.zip").items():
        assert {"staff", "solution", "packaged", "__pycache__"}.isdisjoint(name.split("/"))
        assert b"PRIVATE" not in content, name
        assert settings_of(built)["seed"].encode() not in content, name
        if name != "autograder/api.py":  # It names the staff's modules for type checkers alone.
            assert not re.search(rb"(from|import) [\w.]*\bstaff\b", content), name


@pytest.mark.parametrize("kind", KINDS)
def test_a_unit_that_is_off_leaves_no_trace(built, kind):
    files = contents(built / f"{kind}.zip")
    [settings] = [content for name, content in files.items() if name.endswith("assignment.toml")]
    for unit in load_assignment(ROOT, ",".join(OFF)).parts:
        assert not [name for name in files if unit.id in name]
        assert unit.id not in tomlkit.parse(settings.decode())["parts"]
        for trace in f"parts.{unit.id}", f"TODO({unit.numeral})", unit.heading, *unit.files:
            assert not [name for name, content in files.items() if trace.encode() in content]


def test_only_the_gradescope_zip_has_the_hidden_problems(built):
    handout, gradescope = (contents(built / f"{kind}.zip") for kind in KINDS)
    assert not [name for name in handout if "hidden" in name]
    assert b"hidden_problems" not in handout["autograder/assignment.toml"]
    hidden = json.loads(gradescope["data/golden/hidden/eight_puzzle.json"])
    board = hidden["groups"]["problems"][0]["name"]
    assert not [name for name, content in handout.items() if board.encode() in content]
    assert handout["autograder/VERSION"] == gradescope["provided/VERSION"]


def test_the_scripts_are_at_the_top_and_executable(built):
    with zipfile.ZipFile(built / "gradescope.zip") as archive:
        for name in "setup.sh", "run_autograder":
            assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
            assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)


@pytest.mark.parametrize("kind", KINDS)
def test_a_rebuild_elsewhere_gives_the_same_bytes(built, course, kind):
    for path in course.rglob("*.py"):
        os.utime(path, (10**9, 10**9))
        path.chmod(0o700)
    searchlab(course, kind, "--out", "again.zip")
    assert (course / "again.zip").read_bytes() == (built / f"{kind}.zip").read_bytes()


def test_the_build_names_the_container_and_timeout_and_an_edited_template(built):
    said = (built / "gradescope.log").read_text()
    assert "0.5 CPU and 768 MB" in said and "Timeout to 10 minutes" in said
    assert "search.py is made from solution/, and differs" in (built / "handout.log").read_text()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": SETTINGS["seed"]}, "seed: is the one that is published"),
        ({"limits__run_seconds": 2340}, "limits.run_seconds: .* less than 2340"),
        ({"limits__memory_mb": 5889}, "limits.memory_mb: .* 5888 or less"),
        ({"grading__packages": ["scipy"]}, "scipy has no version"),
    ],
)
def test_settings_that_gradescope_cannot_grade_fairly_are_refused(course, change, cause):
    edit_settings(course, **change)
    with pytest.raises(KitError, match=cause):
        build_gradescope(load_assignment(course), course / "out.zip")
    assert not list(course.glob("out*"))


@pytest.fixture(scope="module")
def doubling(tmp_path_factory):
    return as_private(doubling_course(tmp_path_factory.mktemp("doubling")))


def test_raised_limits_name_the_larger_container_and_timeout(doubling, tmp_path):
    course = shutil.copytree(doubling, tmp_path / "course")
    edit_settings(course, limits__run_seconds=540, limits__memory_mb=513)
    said = searchlab(course, "gradescope", "--out", "out.zip")
    assert "1 CPU and 1536 MB" in said and "Timeout to 20 minutes" in said


@pytest.mark.parametrize(
    ("kind", "need", "cause"),
    [
        ("gradescope", "import autograder.parts.doubling.staff.cases", "doubling.staff"),
        ("gradescope", "import networkx", "networkx"),
        ("handout", "open(student.assignment.root / 'data/notes.txt').close()", "notes.txt"),
    ],
)
def test_no_zip_is_written_if_a_part_cannot_run_in_it(doubling, tmp_path, kind, need, cause):
    course = write_files(shutil.copytree(doubling, tmp_path / "course"), {"data/notes.txt": ""})
    replace_in(course / "parts/doubling/test_doubling.py", "    job =", f"    {need}\n    job =")
    said = searchlab(course, kind, "--out", "out.zip", status=2)
    assert "but not with the files of the zip" in said and cause in said
    assert not list(course.glob("out*"))


def test_the_handout_solves_with_the_standard_library_alone(built, tmp_path):
    write_files(tmp_path, contents(built / "handout.zip"))
    solve = [sys.executable, "-S", "main.py", "--problem_type=EightPuzzle", "--puzzle_len=5"]
    assert "TODO(" in run(solve, tmp_path, status=1)
    solved = run([*solve, "--json", "--code", ROOT / "solution"], tmp_path)
    assert [json.loads(line)["moves"] for line in solved.splitlines()] == [5] * 10


@pytest.mark.parametrize("part", SETTINGS["parts"])
def test_a_handout_of_one_part_has_all_that_it_needs(part, tmp_path):
    """The build checks the reference in the unpacked handout, and refuses if a test fails."""
    assert "Wrote" in searchlab(ROOT, "handout", "--parts", part, "--out", tmp_path / "out.zip")


def test_a_courses_own_part_is_packed_without_its_staff_folder(doubling, tmp_path):
    handout = unpacked_handout(doubling, tmp_path / "handout")
    assert not (handout / "autograder/parts/doubling/staff").exists()
    assert "TODO(XX)" in (handout / "doubling.py").read_text()
    (handout / "doubling.py").write_text("def double(number): return 2 * number")
    checked = run([sys.executable, "main.py", "--check"], handout)
    assert "6/6" in checked and "every public test passes" in checked
    assert (handout / "autograder/VERSION").read_text().strip() in checked


def test_an_update_lacks_only_the_files_that_students_edit(course):
    whole, update = handout_of(course), handout_of(course, update=True)
    assert whole.keys() - update.keys() == {"search.py", "state.py"}
    assert update.items() <= whole.items()


def test_a_zip_has_the_points_and_weights_in_effect(course):
    edit_settings(course, parts__bfs__enabled=False, weights={"II.1": 5, "III.4": 0})
    files = handout_of(course)
    packed = tomlkit.parse(files["autograder/assignment.toml"].decode())
    assert "bfs" not in packed["parts"] and packed["parts"]["best_first"]["points"] == 35
    assert packed["weights"] == {"III.4": 0}
    assert b"breadth_first_search" not in files["search.py"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("change", [{"seed": "other"}, {"parts__bfs__problems": ["main.py"]}])
def test_stale_golden_files_are_refused(course, kind, change):
    edit_settings(course, **change)
    assert "is stale" in searchlab(course, kind, "--out", "out.zip", status=2)
    assert not (course / "out.zip").exists()


def test_a_reference_that_loses_points_is_refused(course):
    search = course / "solution/search.py"
    search.write_text(search.read_text().replace("path[::-1]", "path"))
    said = searchlab(course, "gradescope", "--parts", "bfs", "--out", "out.zip", status=2)
    assert "does not pass its own tests" in said and not (course / "out.zip").exists()


def test_a_link_to_something_private_is_refused(course):
    (course / "data/eight_puzzle/hint").symlink_to(course / "solution/state.py")
    with pytest.raises(KitError, match="hint would be handed out"):
        handout_of(course)


def test_out_never_replaces_a_file_that_is_not_a_zip(course):
    before = settings_of(course)
    assert "is not a zip" in searchlab(course, "handout", "--out", "assignment.toml", status=2)
    assert settings_of(course) == before


def test_requirements_are_pinned_for_gradescope_and_loose_for_students(course):
    edit_settings(course, grading__packages=["numpy", "SciPy==1.15.3", "packaging==25.0"])
    settings = load_assignment(course).settings
    pinned = requirements.gradescope_requirements(settings)
    assert all("==" in line for line in pinned)
    assert {"numpy==2.2.6", "SciPy==1.15.3", "packaging==25.0"} <= set(pinned)
    assert {"numpy", "scipy", "pygame-ce>=2.5"} <= set(requirements.handout_requirements(settings))

    edit_settings(course, grading__packages=["searchlab"])
    with pytest.raises(KitError, match="carries the reference"):
        handout_of(course)


def test_the_zips_and_the_kit_grade_with_the_same_libraries():
    kit = tomlkit.parse((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    grading, pinned = (
        set((requirements.FILES / name).read_text().splitlines())
        for name in ("grading.txt", "gradescope.txt")
    )
    assert grading <= set(kit)
    assert {line for line in grading if "==" in line} <= pinned
