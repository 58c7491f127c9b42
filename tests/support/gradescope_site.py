"""Gradescope's folder layout and launcher, played in a scratch folder on Python 3.10."""

import json
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.courses import contents, write_files

VISIBILITIES = {"visible", "hidden", "after_due_date", "after_published"}
TOP_KEYS = {
    *("score", "tests", "output", "output_format", "test_output_format", "test_name_format"),
    *("visibility", "stdout_visibility", "execution_time", "extra_data", "leaderboard"),
}
TEST_KEYS = {
    *("score", "max_score", "status", "name", "number", "output", "tags", "visibility"),
    "extra_data",
}


def python_310():
    """Without one the test is skipped, except in CI, where it fails."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    named = os.environ.get("SEARCHLAB_PYTHON310")
    candidates = [named, *pyenv.glob("versions/3.10*/bin/python"), shutil.which("python3.10")]
    for python in filter(None, candidates):
        asked = [python, "-c", "import ensurepip, sys; print(sys.executable)"]
        if found := subprocess.run(asked, capture_output=True, text=True).stdout.strip():
            return Path(found)
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Python 3.10")


class Site:
    def __init__(self, folder, autograder_zip):
        self.root = folder / "auto grader"
        self.source = write_files(self.root / "source", contents(autograder_zip))
        self.results_file = self.root / "results/results.json"
        shutil.copy(self.source / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        # A test must not install system packages, so this apt-get only notes what it is asked.
        self.apt_log = folder / "apt.log"
        self._programs = folder / "bin"
        self.add_program("apt-get", f'echo "$@" >> "{self.apt_log}"')
        self.add_program("python3", f'exec "{python_310()}" "$@"')
        path = f"{self._programs}{os.pathsep}{os.environ['PATH']}"
        self.environment = {**os.environ, "PATH": path, "SEARCHLAB_AUTOGRADER": str(self.root)}

    def add_program(self, name, script):
        write_files(self._programs, {name: f"#!/bin/sh\n{script}\n"})
        (self._programs / name).chmod(0o755)

    def build(self):
        return subprocess.run(
            ["bash", self.source / "setup.sh"],
            cwd="/",
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def start(self, files, metadata=None):
        for name in "results", "submission":
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        write_files(self.root / "submission", files)
        (self.root / "submission_metadata.json").unlink(missing_ok=True)
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata or {}))
        with (self.root / "results/stdout").open("w") as log:
            return subprocess.Popen(
                [self.root / "run_autograder"],
                cwd=self.root,
                env=self.environment,
                stdout=log,
                stderr=log,
            )

    def submit(self, files, metadata=None):
        self.start(files, metadata).wait()
        assert self.processes() == []
        return self.results()

    def results(self):
        assert self.results_file.stat().st_size < 400_000
        results = json.loads(self.results_file.read_bytes(), parse_constant=pytest.fail)
        check_contract(results)
        return results

    def processes(self):
        """The command lines that mention this site."""
        found = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                found.append(path.read_bytes())
        return [line for line in found if bytes(self.root) in line]


def check_contract(results):
    assert results.keys() <= TOP_KEYS
    assert isinstance(results["score"], int | float) and results["score"] >= 0
    assert results["output_format"] == "text" and results["stdout_visibility"] == "hidden"
    for test in results["tests"]:
        assert test.keys() <= TEST_KEYS and test["visibility"] in VISIBILITIES
        assert isinstance(test["number"], str) and isinstance(test["name"], str)
        assert test["status"] in ("passed", "failed")
        assert 0 <= test["score"] <= test["extra_data"].get("extra_credit", test["max_score"])
    for entry in results, *results["tests"]:
        assert isinstance(entry["output"], str) and len(entry["output"]) <= 100_000
        assert "\0" not in entry["output"]


def shown_at_once(results):
    """All that a student may see before grades are published."""
    visible = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps({**results, "tests": visible})
