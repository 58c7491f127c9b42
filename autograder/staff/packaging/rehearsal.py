"""Grading the reference with a zip's own files, before that zip is written.

A part can pass in the course and fail in the zip: it may need a file that is not packed, the
staff's code, or a library that the zip does not install.
"""

import json
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.files import scratch_folder
from autograder.grading import find_upload
from autograder.staff.folders import Files

_LINES_SHOWN = 25
# Runs a module of the working directory. An import of a name that maps to None fails.
_STARTER = """
import runpy, sys
sys.modules.update({name: None for name in sys.argv.pop(1).split() if name not in sys.modules})
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def rehearse_gradescope(assignment: Assignment, files: Files, requirements: list[str]) -> None:
    with scratch_folder() as root:
        _unpack(files, root / "source")
        _unpack(_reference(assignment), root / "submission")
        done = _run(root / "source", requirements, "autograder.gradescope.run", str(root))
        if done.returncode != 0:
            raise _refusal(done.stdout)
        tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    for test in tests:
        if test["extra_data"]["outcome"] not in ("passed", "skipped"):
            raise _refusal(f"{done.stdout}{test['number']} {test['name']}\n{test['output']}")


def rehearse_handout(assignment: Assignment, files: Files) -> None:
    """As a student who has written the reference would check it."""
    with scratch_folder() as root:
        _unpack(files | _reference(assignment), root)
        done = _run(root, files["requirements.txt"].decode().splitlines(), "main", "--check")
    if done.returncode != 0:
        raise _refusal(done.stdout)


def _reference(assignment: Assignment) -> Files:
    return find_upload(assignment, assignment.root / "solution").sources


def _unpack(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _run(
    folder: Path, requirements: list[str], module: str, argument: str
) -> subprocess.CompletedProcess[str]:
    absent = " ".join(_modules_not_installed_by(requirements))
    return subprocess.run(
        [sys.executable, "-E", "-X", "utf8", "-c", _STARTER, absent, module, argument],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def _modules_not_installed_by(requirements: Iterable[str]) -> list[str]:
    """Those that this machine has, and that whoever unpacks the zip will not."""
    installed, waiting = {"searchlab"}, list(map(Requirement, requirements))
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        if name in installed or (wanted.marker and not wanted.marker.evaluate({"extra": ""})):
            continue
        installed.add(name)
        for found in metadata.distributions(name=name):
            waiting += map(Requirement, found.requires or ())
    return [
        module
        for module, owners in metadata.packages_distributions().items()
        if installed.isdisjoint(map(canonicalize_name, filter(None, owners)))
        and module not in {"autograder", "main", *sys.stdlib_module_names}
    ]


def _refusal(output: str) -> KitError:
    last_lines = "\n".join(output.strip().splitlines()[-_LINES_SHOWN:])
    return KitError(
        "The reference passes in the course, but not with the files of the zip, so no zip was "
        "written. A part may need a file that is not in its `data`, code in staff/, or a library "
        f"that is not in grading.packages. The packed copy said:\n{last_lines}"
    )
