"""The commands work with a closed pipe, and in an ASCII locale."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import ROOT
from tests.support.courses import copy_course, searchlab

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and locales")

SEARCHLAB = ("-m", "autograder.staff")


def complaint_at_closed_pipe(*arguments, unbuffered=""):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed:
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=ROOT,
            env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
            stdout=closed,
            stderr=subprocess.PIPE,
            text=True,
        ).stderr


@pytest.mark.parametrize("command", [SEARCHLAB, ("main.py",)])
def test_help_into_a_closed_pipe_is_silent(command):
    assert complaint_at_closed_pipe(*command, "--help") == ""


@pytest.mark.slow
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_does_not_cost_the_results(tmp_path, unbuffered):
    grade = ("grade", "solution", "--parts", "bfs", "--json", tmp_path / "results.json")
    said = complaint_at_closed_pipe(*SEARCHLAB, *grade, unbuffered=unbuffered)
    assert said == f"searchlab: using the course in {ROOT}\n"
    assert json.loads((tmp_path / "results.json").read_text())["score"] == 10


@pytest.mark.slow
def test_an_ascii_locale_can_use_any_file_name(tmp_path):
    name = "data/mazes/grid_single/peque\u00f1o"
    course = copy_course(tmp_path, parts__grid_single__problems=[name])
    (course / "data/mazes/grid_single/small").rename(course / name)
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert name in searchlab(course, "golden", "--parts", "grid_single", **ascii_only)
    assert "Total: 15/15" in searchlab(
        course, "grade", "solution", "--parts", "grid_single", **ascii_only
    )
