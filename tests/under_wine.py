"""`make test-windows`: the handout's commands and a small batch, on Windows' Python under Wine.

It needs `wine` and `micromamba` on PATH, and keeps what it downloads in build/. Its name does not
begin with "test", so that `make test` leaves it out.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import tomlkit

from autograder.staff.catalogue import append, body
from tests.support import ROOT
from tests.support.classroom import make_class, read_csv, write_folders
from tests.support.courses import REFERENCE, run, searchlab, submission

PYTHON = os.environ.get("WINDOWS_PYTHON", "3.14")
HOME = ROOT / "build" / f"windows-{PYTHON}"
WINE = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    # numpy needs Microsoft's own C library. The rest would open windows that wait for a click.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe=",
    "SDL_VIDEODRIVER": "dummy",
    "LC_ALL": "C.UTF-8",
}


def wine(*command, folder=HOME, status=0, typed=""):
    """Returns all that it printed."""
    options = {"input": typed, "encoding": "cp1252", "errors": "replace", "env": os.environ | WINE}
    return run(["wine", *command], folder, status, **options)


def environment(name, requirements):
    """A virtual environment's python.exe. This system's pip fetches the wheels for it."""
    folder = HOME / f"{name}-{hashlib.sha256(repr(requirements).encode()).hexdigest()[:8]}"
    if not (folder / "ready").exists():
        # Wine 8 lacks CopyFile2.
        make = (
            "import _winapi, sys, venv; vars(_winapi).pop('CopyFile2', 0); venv.create(sys.argv[1])"
        )
        wine(HOME / "python/python.exe", "-c", make, folder.name)
        target = "--platform=win_amd64", f"--python-version={PYTHON}", "--only-binary=:all:"
        install = sys.executable, "-m", "pip", "install", "--no-compile", "--ignore-requires-python"
        # pip reads a requirement's conditions for this system, so it leaves out colorama.
        packages = f"--target={folder}/Lib/site-packages", *requirements, "colorama"
        run([*install, *target, *packages], HOME)
        (folder / "ready").touch()
    return folder / "Scripts" / "python.exe"


@pytest.fixture(scope="module", autouse=True)
def _windows():
    for program in "wine", "wineserver", "micromamba":
        if shutil.which(program) is None:
            pytest.exit(f"make test-windows needs `{program}` on PATH.", returncode=2)
    (HOME / "prefix").mkdir(parents=True, exist_ok=True)
    if not (HOME / "python/python.exe").exists():
        channel = "--platform=win-64", "--override-channels", "--channel=conda-forge"
        run(
            ["micromamba", "create", "-y", "-p", HOME / "python", *channel, f"python={PYTHON}"],
            HOME,
        )
    for name in "lib", "bin":  # To Wine, "lib" is the same folder as "Lib".
        shutil.rmtree(HOME / "python" / name, ignore_errors=True)
    # Wine's services start here and stay, or they would hold a later command's pipe open.
    apart = {"env": os.environ | WINE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "-p600"], **apart)
    subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **apart)
    yield
    subprocess.run(["wineserver", "-k"], **apart)  # Only that of this prefix.


@pytest.fixture(scope="module")
def download(tmp_path_factory):
    folder = tmp_path_factory.mktemp("download")
    searchlab(ROOT, "handout", "--out", folder / "handout.zip")
    return folder / "handout.zip"


@pytest.fixture
def handout(download, tmp_path):
    with zipfile.ZipFile(download) as archive:
        archive.extractall(tmp_path / "Zo\u00eb's work (1)")
    return tmp_path / "Zo\u00eb's work (1)"


@pytest.fixture
def python(handout):
    program = environment("student", (handout / "requirements.txt").read_text().splitlines())
    return lambda *arguments, **options: wine(program, *arguments, folder=handout, **options)


def save_as_notepad(folder, old="", new=""):
    for name, text in REFERENCE.items():
        (folder / name).write_text(text.replace(old, new), encoding="utf-8-sig", newline="\r\n")


def test_the_template_is_told_its_first_task(python):
    assert python("-c", "import sys; print(sys.platform)") == "win32\n"
    printed = python("main.py", "--check", status=1)
    assert len(printed.splitlines()) <= 25 and "Next: TODO(II)" in printed


def test_every_command_in_the_handout(python, handout):
    save_as_notepad(handout)
    page = (handout / "README.md").read_text(encoding="utf-8")
    commands = dict.fromkeys(re.findall(r"python (main\.py[^`#\n]*)", page))
    # --human waits for a player.
    printed = {line: python(*shlex.split(line)) for line in commands if "--human" not in line}
    assert len(printed) > 10 and "Traceback" not in "".join(printed.values())
    assert "every public test passes" in printed["main.py --check"]
    assert " passed" in python("-m", "pytest")
    python("main.py", "--maze_file", r"data\mazes\grid_single\small", "--save_maze", "maze.png")
    assert (handout / "maze.png").read_bytes().startswith(b"\x89PNG")


def test_a_mistake_is_shown_replayed_and_debugged(python, handout):
    save_as_notepad(handout, "heapq.heappop(frontier)", "frontier.pop()")
    line = python("main.py", "--maze_file", "tiny", "--json", "--replay", "run.html").split("\n")[0]
    assert json.loads(line)["first_wrong_step"] == 2  # It takes (1, 2), not (2, 3).
    printed = python("main.py", "--check", "III.2", "--replay", "run.html", status=1)
    assert "is the first wrong step" in printed

    save_as_notepad(handout, "heapq.heappop(frontier)", "breakpoint() or heapq.heappop(frontier)")
    printed = python("main.py", "--check", "III.2", "--debug", typed="p frontier\nq\ny\n")
    assert "[GraphState('S', g=0" in printed and "Traceback" not in printed


@pytest.fixture(scope="module")
def staff():
    """Runs `searchlab` with these arguments."""
    project = tomlkit.parse((ROOT / "pyproject.toml").read_text()).unwrap()["project"]
    python = environment("staff", project["dependencies"])
    (python.parents[1] / "Lib/site-packages/kit.pth").write_text(f"Z:{ROOT}", encoding="utf-8")
    return lambda *words, **options: wine(python, "-m", "autograder.staff", *words, **options)


def test_the_guard_stops_a_write_and_lets_numpy_be(staff, tmp_path):
    grades = tmp_path / "grades.csv"
    grades.write_text("Ada,7")
    write = f"open({f'Z:{grades}'!r}, 'w').write('Ada,100')"
    work = submission(
        tmp_path / "work",
        body("search.py breadth_first_search", write),
        append("state.py", "import numpy; numpy.linalg.norm(numpy.random.rand(3))"),
    )
    grade = "grade", work.name, "--parts", "bfs,grid_single"
    assert "--trust" in staff(*grade, folder=tmp_path, status=2)
    printed = staff(*grade, "--trust", folder=tmp_path)
    assert f"the grader does not let your code write to Z:{grades}" in printed
    assert "Total: 15/25" in printed
    assert grades.read_text() == "Ada,7"


def test_runaway_memory_is_stopped(python, handout):
    save_as_notepad(handout, "heapq.heappop(frontier)", "[b'x' * (9**7 + n) for n in range(150)]")
    assert "used more than the limit" in python("main.py", "--check", "III.1", status=1)


def test_a_small_batch_gets_the_same_grades_as_here(staff, tmp_path):
    write_folders(make_class(4), tmp_path / "class")
    searchlab(tmp_path, "batch", "class", "--out", "here")
    for _ in range(2):  # The second run replaces every file.
        staff("batch", "class", "--out", "there", "--trust", folder=tmp_path)
    here, there = (read_csv(tmp_path / folder / "grades.csv") for folder in ("here", "there"))
    assert [row["total"] for row in there] == [row["total"] for row in here]
    assert len({row["total"] for row in there}) > 2
