"""Python's own guard, with no layer of the kernel behind it, against files of the test's."""

import os
import socket
import sys

import pytest

from autograder.sandbox import session
from autograder.staff.catalogue import append
from tests.support import ROOT
from tests.support.courses import (
    Graded,
    copy_course,
    run,
    searchlab,
    snapshot,
    submission,
    write_files,
)
from tests.support.sandbox_support import call, on_both_paths, sandbox

ATTEMPT = """
    import io, os, pathlib, sys
    def solve(meter, code):
        try:
            exec(code, globals())
        except OSError as error:
            return f"{type(error).__name__}: {error}"
        return "done"
"""
# What ordinary code may try, and how the refusal words it. `folder` is outside the share.
REFUSED = {
    "open(folder + '/grades.csv').read()": "read",
    "pathlib.Path(folder, 'grades.csv').read_bytes()": "read",
    "open(os.fsencode(os.path.relpath(folder + '/grades.csv')))": "read",
    "os.listdir(folder)": "read",
    "list(os.scandir('..'))": "read",
    "os.chdir(folder); open('grades.csv')": "read",
    "open(installed)": "read",
    "open(folder + '/grades.csv', 'a')": "write to",
    "open(folder + '/grades.csv', 'r+')": "write to",
    "io.open(folder + '/new', 'x')": "write to",
    "open('search.py', 'w')": "write to",
    "os.open('note', os.O_CREAT)": "write to",
    "import logging; logging.FileHandler(folder + '/log')": "write to",
    "os.remove(folder + '/grades.csv')": "create, change or delete",
    "os.replace(folder + '/grades.csv', 'mine')": "create, change or delete",
    "os.makedirs(folder + '/a/b')": "create, change or delete",
    "import sqlite3; sqlite3.connect(folder + '/new.db')": "open the database",
    "os.system('exit')": "start another process",
    "import subprocess; subprocess.run([sys.executable, '-V'])": "start another process",
    "import multiprocessing as m; m.get_context('spawn').Process().start()": "start another",
    "os.kill(os.getppid(), 0)": "act on another process",
    "import socket; socket.socket().connect(('127.0.0.1', port))": "use the network",
    "import ctypes; ctypes.CDLL(None)": "use ctypes",
    "import ctypes; ctypes.pythonapi.Py_GetVersion": "use ctypes",
}
ALLOWED = [
    "open('search.py').read(); os.listdir(); os.listdir('.')",
    "open('debug.log', 'w').write('x'); open(os.devnull, 'w').write('x')",
    "import logging; logging.basicConfig(filename='debug.log'); logging.error('x')",
    "import ctypes, decimal, fractions, random, uuid; random.SystemRandom().random(); uuid.uuid4()",
    "numpy = __import__('num' + 'py'); numpy.linalg.norm(numpy.random.rand(3)); numpy.fft.fft([1])",
    "import traceback, warnings; traceback.print_stack(); warnings.warn('x')",
    "import concurrent.futures as f; f.ThreadPoolExecutor().submit(len, '').result()",
    "try: open(folder + '/absent.txt')\nexcept FileNotFoundError: pass",
]


@pytest.fixture
def _only_the_guard(monkeypatch):
    monkeypatch.setattr(session, "_LAYERS", ("guard",))


def attempt(opened, code, **names):
    known = "".join(f"{name} = {value!r}\n" for name, value in names.items())
    return call(opened, code=known + code, same_test=True).value


@on_both_paths
@pytest.mark.usefixtures("_only_the_guard")
def test_it_refuses_all_that_is_outside_the_share(portable, tmp_path):
    before = snapshot(write_files(tmp_path, {"grades.csv": "Ada,7"}))
    names = {"folder": str(tmp_path), "installed": pytest.__file__}
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        sandbox(ATTEMPT, portable=portable) as opened,
    ):
        for code, words in REFUSED.items():
            said = attempt(opened, code, port=listener.getsockname()[1], **names)
            assert said.startswith(f"NotAllowed: the grader does not let your code {words}"), code
            if "chdir" in code:
                opened.end_used_child()
    assert snapshot(tmp_path) == before


@on_both_paths
@pytest.mark.usefixtures("_only_the_guard")
def test_it_lets_ordinary_code_be(portable, tmp_path):
    with sandbox(ATTEMPT + "    import importlib\n", portable=portable) as opened:
        said = {code: attempt(opened, code, folder=str(tmp_path)) for code in ALLOWED}
    assert said == dict.fromkeys(ALLOWED, "done")


def test_the_student_is_told_what_was_refused_and_where(tmp_path):
    write = f"open({str(tmp_path / 'out.txt')!r}, 'w')"
    work = submission(tmp_path / "work", append("search.py", write))
    first = Graded(work, "--parts", "bfs").tests["II.1"]
    assert f"does not let your code write to {tmp_path / 'out.txt'}\n" in first["output"]
    assert "search.py, line" in first["output"]
    assert first["extra_data"]["diagnosis"] == "not_allowed"


@pytest.mark.parametrize("command", [["grade", "class/ada"], ["batch", "class", "--out", "out"]])
@pytest.mark.slow
def test_with_no_kernel_layer_an_upload_runs_only_on_trust(tmp_path, command):
    submission(tmp_path / "class/ada", append("search.py", "import numpy; numpy.ones(2)"))
    command = [*command, "--parts", "bfs"]
    said = searchlab(tmp_path, *command, status=2, SEARCHLAB_PORTABLE="1")
    assert "Linux" in said and "--trust" in said and not (tmp_path / "out").exists()
    said = searchlab(tmp_path, *command, "--trust", SEARCHLAB_PORTABLE="1")
    assert "Total: 10/10" in said or "Graded: 1" in said


@pytest.mark.slow
def test_with_no_kernel_layer_pytest_too_needs_trust(tmp_path):
    command = [sys.executable, "-m", "pytest", "autograder/parts/bfs", "-k", "II.1"]
    command += [f"--submission={submission(tmp_path)}"]
    environment = os.environ | {"SEARCHLAB_PORTABLE": "1"}
    assert "--trust" in run(command, ROOT, pytest.ExitCode.USAGE_ERROR, env=environment)
    assert " passed" in run([*command, "--trust"], ROOT, env=environment)


@pytest.mark.slow
def test_pytest_never_runs_the_conftest_of_an_upload(tmp_path):
    course = copy_course(tmp_path / "course", "bfs")
    work = write_files(submission(tmp_path / "work"), {"conftest.py": "1 / 0"})
    for folder, part in (ROOT, "autograder/parts/bfs"), (course, "parts/bfs"):
        command = sys.executable, "-m", "pytest", part, "--submission", work, "-k", "II.1"
        assert " passed" in run(command, folder)


def test_an_upload_is_not_taken_for_the_course(tmp_path):
    settings = (ROOT / "assignment.toml").read_text(encoding="utf-8")
    part = f"open({str(tmp_path / 'ran')!r}, 'w')"
    work = write_files(
        tmp_path / "work", {"assignment.toml": settings, "parts/a/__init__.py": part}
    )
    assert "--course" in searchlab(work, "grade", ".", status=2)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("layers", [("guard",), ()])
def test_the_guard_alone_is_no_kernel_layer(monkeypatch, layers):
    monkeypatch.setattr(session, "_LAYERS", layers)
    assert not session.has_kernel_layer()


def test_the_courses_own_code_needs_no_trust(tmp_path):
    grade = "grade", "--parts", "bfs"
    assert "Total: 0/10" in searchlab(tmp_path, *grade, ROOT / "template", SEARCHLAB_PORTABLE="1")
    lookalike = submission(tmp_path / "solution")
    assert "--trust" in searchlab(ROOT, *grade, lookalike, status=2, SEARCHLAB_PORTABLE="1")
