"""The kit as people get it: a clone with make, a wheel, and a git URL."""

import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.courses import (
    ROOT,
    as_private,
    contents,
    copy_course,
    edit_settings,
    run,
    settings_of,
)

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="uses make and .venv/bin"),
]

# `make test` must not hand its own variables down to the make that is under test.
_MAKES_OWN = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "PARTS", "SUBMISSION", "OUT")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in _MAKES_OWN}
WHERE = "from autograder.assignment import packaged_root; print(packaged_root())"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("a clone") / "search lab"
    folder.mkdir()
    for name in "autograder", "data", "solution", "template":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in [
        ".gitignore",
        "Makefile",
        "README.md",
        "assignment.toml",
        "main.py",
        "pyproject.toml",
    ]:
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.edu"]
    for step in ["init"], ["add", "."], ["commit", "--no-verify", "--no-gpg-sign", "-m", "Copy"]:
        run([*git, *step], folder)
    return folder


def make(clone, *arguments, status=0):
    return run(["make", f"PYTHON={sys.executable}", *arguments], clone, status, env=ENVIRONMENT)


def test_make_sets_itself_up_with_no_more_than_it_needs(clone, tmp_path):
    first = make(clone, "grade")
    assert first.endswith("Total: 100/100\n") and "ERROR" not in first
    python = clone / ".venv/bin/python"
    installed = run([python, "-m", "pip", "list"], clone)
    assert "numpy" in installed and "networkx" not in installed and "pygame" not in installed
    assert run([python, "-c", WHERE], tmp_path).strip() == str(clone)
    lacking = run([clone / ".venv/bin/searchlab", "golden", "--check"], clone, status=2)
    assert "make install" in lacking

    submission = shutil.copytree(ROOT / "template", tmp_path / "Ada's `work` (1)")
    again = make(clone, "grade", f"SUBMISSION={submission}", "PARTS=bfs")
    assert again.endswith("Total: 0/10\n") and "Setting up" not in again

    (clone / "pyproject.toml").touch()
    assert "--editable" in make(clone, "--dry-run", "grade")


def test_make_gradescope_builds_both_zips_from_a_private_course(clone, tmp_path):
    """With this environment for a .venv, and one part, so that it is quick."""
    own = shutil.copytree(clone, tmp_path / "clone", ignore=shutil.ignore_patterns(".venv"))
    edit_settings(own, parts={"bfs": settings_of(own)["parts"]["bfs"]})
    run(["git", "add", "."], own)
    tools = f"BIN={Path(sys.executable).parent}", f"SEARCHLAB={sys.executable} -m autograder.staff"
    make(own, "gradescope", "--assume-old=.venv/.staff", *tools)
    grader, handout = (contents(own / f"dist/{name}.zip") for name in ("gradescope", "handout"))
    assert grader["provided/VERSION"] == handout["autograder/VERSION"]
    hidden = "data/golden/hidden/bfs.json"
    assert grader[hidden] == (own / "private-course" / hidden).read_bytes()
    assert json.loads(grader[hidden])["groups"] != json.loads((own / hidden).read_text())["groups"]
    assert not run(["git", "ls-files", "--modified", "--others", "--exclude-standard"], own)


def test_a_wheel_and_a_git_url_install_a_kit_that_works_anywhere(clone, tmp_path):
    # By way of an sdist, so that this also shows the sdist to be whole.
    run([sys.executable, "-m", "build", "--outdir", tmp_path, clone], tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "__pycache__" in name]
    run([sys.executable, "-m", "venv", "venv"], tmp_path)
    python, searchlab = tmp_path / "venv/bin/python", tmp_path / "venv/bin/searchlab"
    elsewhere = tmp_path / "elsewhere"
    shutil.copytree(ROOT / "solution", elsewhere / "work")

    handouts = []
    for source in wheel, f"git+{clone.as_uri()}":
        run([python, "-m", "pip", "uninstall", "--yes", "searchlab"], tmp_path)
        run([python, "-m", "pip", "install", "--no-compile", source], tmp_path)
        assert run([python, "-c", WHERE], elsewhere).startswith(str(tmp_path / "venv"))
        run([searchlab, "grade", "work", "--json", "results.json"], elsewhere)
        assert json.loads((elsewhere / "results.json").read_text())["score"] == 100
        run([searchlab, "handout", "--out", "handout.zip"], elsewhere)
        handouts.append(contents(elsewhere / "handout.zip"))

    run(
        [sys.executable, "-m", "autograder.staff", "handout", "--out", elsewhere / "own.zip"], clone
    )
    assert handouts == [contents(elsewhere / "own.zip")] * 2
    build = [searchlab, "gradescope", "--parts", "bfs", "--out", "grader.zip"]
    assert "searchlab init DIR" in run(build, elsewhere, status=2)
    course = as_private(copy_course(tmp_path / "course", "bfs"))
    run(build, course)
    assert "setup.sh" in contents(course / "grader.zip")
    assert " passed" in run([python, "-m", "pytest", "parts/bfs"], course)
