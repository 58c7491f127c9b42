"""The built zip, through its own setup.sh and run_autograder, on Python 3.10."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from autograder.assignment import load_assignment
from tests.support import ROOT
from tests.support.courses import (
    REFERENCE,
    as_private,
    contents,
    copy_course,
    edit_settings,
    run,
    searchlab,
)
from tests.support.gradescope_site import Site, python_310, shown_at_once

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux"),
]

DUE = "2030-03-04T09:00:00.000000-08:00"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = as_private(copy_course(tmp_path_factory.mktemp("course")))
    edit_settings(
        folder,
        limits__stall_seconds=1,
        late_penalty__percent_per_day=10,
        late_penalty__timezone="Europe/London",
        submission_limit__count=1,
    )
    searchlab(folder, "gradescope", "--out", "grader.zip")
    return folder


@pytest.fixture(scope="module")
def site(course, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"), course / "grader.zip")
    build = site.build()
    assert build.returncode == 0 and "The self-test passed" in build.stdout, build.stdout
    return site


@contextmanager
def replaced(path, old, new):
    original = path.read_text()
    assert old in original
    path.write_text(original.replace(old, new))
    try:
        yield
    finally:
        path.write_text(original)


def with_bfs(*lines):
    """The reference, whose breadth_first_search runs these lines first."""
    body = "".join(f"    {line}\n" for line in lines)
    wrapper = (
        "\nimport os, signal, socket\nreal = breadth_first_search\n"
        f"def breadth_first_search(start):\n{body}    return real(start)\n"
    )
    return REFERENCE | {"search.py": REFERENCE["search.py"] + wrapper}


def outputs(results):
    return "\n".join(test["output"] for test in results["tests"])


def assert_is_the_graders_fault(results):
    assert results["extra_data"]["grader_error"] is True
    assert "not a fault of your code" in results["output"]


def test_setup_installs_exactly_the_pinned_packages_on_python_310(site):
    python = site.root / "venv/bin/python"
    assert run([python, "--version"], site.root).startswith("Python 3.10.")
    installed = run([python, "-m", "pip", "freeze"], site.root).split()
    assert set(installed) == set((site.source / "requirements.txt").read_text().split())
    assert list(site.source.glob("autograder/__pycache__/grading.cpython-310.pyc"))
    has_tk = subprocess.run([python_310(), "-c", "import tkinter"]).returncode == 0
    assert site.apt_log.exists() != has_tk


def test_setup_fails_when_the_sandbox_cannot_run_student_code(site):
    with replaced(site.source / "provided/utils.py", "import json", "import no_such_module"):
        build = site.build()
    assert build.returncode != 0 and "The self-test passed" not in build.stdout


def test_the_self_test_fails_where_student_code_can_read_the_answers(site):
    unconfined = site.environment | {"SEARCHLAB_PORTABLE": "1"}
    self_test = [site.root / "venv/bin/python", "-m", "autograder.gradescope.self_test"]
    assert "can read the hidden golden" in run(self_test, site.source, status=1, env=unconfined)


@pytest.mark.parametrize(
    ("module", "packages"), [("ensurepip", "python3 python3-venv"), ("tkinter", "python3-tk")]
)
def test_setup_asks_apt_for_just_what_python_lacks(course, tmp_path, module, packages):
    site = Site(tmp_path, course / "grader.zip")
    # It cannot make a venv either, which ends the build there.
    site.add_program("python3", f'case "$*" in *{module}* | *venv*) exit 1;; esac')
    assert site.build().returncode != 0
    assert site.apt_log.read_text().splitlines() == ["update -qq", f"install -y -qq {packages}"]


@pytest.mark.parametrize(
    ("name", "score", "diagnosis"),
    [("reference", 100, None), ("template", 0, "todo_not_done"), ("endless-loop", 0, "stuck")],
)
def test_each_trial_upload_gets_its_expected_score(course, site, name, score, diagnosis):
    trials = course / "grader-trials"
    assert re.search(rf"{name}.zip +{score}/100\n", (trials / "expected.txt").read_text())
    results = site.submit(contents(trials / f"{name}.zip"))
    assert results["score"] == score and results["extra_data"]["grader_error"] is False
    assert results["tests"][0]["extra_data"].get("diagnosis") == diagnosis
    assert round(sum(test["max_score"] for test in results["tests"]), 2) == 100
    assert {test["visibility"] for test in results["tests"]} == {"visible", "after_published"}
    assert "Visible tests:" in results["output"]
    for private in "source", "results", "submission", "submission_metadata.json":
        assert (site.root / private).stat().st_mode & 0o077 == 0


def test_every_right_style_has_full_marks(site):
    assignment = load_assignment(ROOT)
    for part in assignment.parts:
        for entry in part.module("staff.catalogue").ENTRIES:
            if entry.is_right:
                assert site.submit(entry.sources(REFERENCE))["score"] == 100, entry.name


def test_a_messy_upload_grades_like_a_clean_one(site):
    upload = {
        "hw 1/Search (1).py": "\ufeff" + REFERENCE["search.py"].replace("\n", "\r\n"),
        "hw 1/state.py": REFERENCE["state.py"] + "\nimport numpy\n",
        "hw 1/search.py": (site.source / "provided/search.py").read_text(),
        "__MACOSX/hw 1/._state.py": b"\0\5\26\7",
        **dict.fromkeys(["hw 1/utils.py", "conftest.py", "pytest.py"], "raise SystemExit"),
    }
    results = site.submit(upload)
    assert results["score"] == 100 and "hw 1/Search (1).py" in results["output"]


@pytest.mark.parametrize(
    "line", ["while True: pass", "os._exit(0)", "while True: print('\\0' * 9999)"]
)
def test_a_fault_costs_only_the_part_that_it_touches(site, line):
    results = site.submit(with_bfs(line))
    assert results["score"] == 90
    assert {test["tags"][0] for test in results["tests"] if test["status"] == "failed"} == {"bfs"}


def test_student_code_reaches_neither_the_answers_nor_the_grader_nor_the_network(site):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "golden": f"open({str(site.source / 'data/golden/hidden/bfs.json')!r}).read()",
            "metadata": f"open({str(site.root / 'submission_metadata.json')!r}).read()",
            "results": f"open({str(site.results_file)!r}, 'w').write('{{\"score\": 999}}')",
            "parent": "os.kill(os.getppid(), signal.SIGKILL)",
            "network": f"socket.socket().connect({listener.getsockname()!r})",
        }
        lines = [
            line
            for name, attempt in attempts.items()
            for line in (f"try: {attempt}", f"except OSError: print('refused {name}')")
        ]
        results = site.submit(with_bfs(*lines, "return []"))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert results["score"] == 90 and results["extra_data"]["grader_error"] is False
    assert set(re.findall(r"\| refused (\w+)", outputs(results))) == set(attempts)


@pytest.mark.parametrize("leak", ["print", "raise ValueError"])
def test_a_hidden_problem_shows_only_in_hidden_tests(site, leak):
    golden = json.loads((site.source / "data/golden/hidden/bfs.json").read_text())
    word = golden["groups"]["problems"][0]["problem"]["start"]
    lines = f"if start.state == {word!r}:", f"    {leak}('saw ' + start.state)", "    return []"
    results = site.submit(with_bfs(*lines))
    assert f"saw {word}" in outputs(results)
    assert not re.search(rf"\b{word}\b", shown_at_once(results))


def test_no_zip_is_built_with_a_penalty_and_no_time_zone(tmp_path):
    course = as_private(copy_course(tmp_path))
    edit_settings(course, late_penalty__percent_per_day=10)
    said = searchlab(course, "gradescope", "--out", "grader.zip", status=2)
    assert "late_penalty.timezone: is missing" in said and not (course / "grader.zip").exists()


def test_a_late_submission_is_penalised_and_one_too_many_keeps_its_results(site):
    late = "2030-03-05T10:00:00.000000-08:00"
    first = site.submit(REFERENCE, {"created_at": late, "assignment": {"due_date": DUE}})
    assert first["score"] == 80 and first["output"].startswith("Late penalty: 20%")

    metadata = {
        "created_at": "2030-03-05T11:00:00.000000-08:00",
        "assignment": {"due_date": DUE},
        "previous_submissions": [{"submission_time": late, "score": 80, "results": first}],
    }
    second = site.submit({}, metadata)
    assert second["output"].startswith("This submission was not graded")
    assert (second["score"], second["tests"]) == (80, first["tests"])


def test_there_are_results_even_if_python_cannot_start(site):
    with replaced(site.root / "run_autograder", "venv/bin/python", "venv/bin/gone"):
        assert_is_the_graders_fault(site.submit(REFERENCE))


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        # Not of the same length: bytecode is kept for a file of the same size and second.
        ("autograder/grading.py", "import gc", "import nowhere", "did not start"),
        ("data/golden/hidden/bfs.json", '"groups"', '"damaged"', "is not a golden file"),
    ],
)
def test_a_broken_grader_owns_up(site, file, old, new, cause):
    with replaced(site.source / file, old, new):
        results = site.submit(REFERENCE)
    assert_is_the_graders_fault(results)
    assert cause in results["output"]


def test_a_crash_of_the_graders_keeps_the_finished_tests_and_quotes_nothing(site):
    step = "            self._after_each(test)\n"
    crash = f"{step}            assert len(self.grading.outcomes) < 3, 'a hidden board'\n"
    with replaced(site.source / "autograder/plugin.py", step, crash):
        results = site.submit(REFERENCE)
    assert results["score"] > 0 and "a hidden board" not in json.dumps(results)
    assert_is_the_graders_fault(results)


def test_a_grader_that_is_killed_leaves_its_finished_tests(site):
    hanging = with_bfs("while True: start.get_neighbors(); __import__('time').sleep(0.3)")
    # Without `timeout` between them, the process that was started is the grader itself.
    with replaced(site.root / "run_autograder", "timeout --foreground --signal=KILL 540", ""):
        grader = site.start(hanging)
        while grader.poll() is None and not (
            site.results_file.exists() and site.results()["score"]
        ):
            time.sleep(0.05)
        assert len(site.processes()) > 1  # The sandbox's are seen too.
        grader.kill()
        grader.wait()
    results = site.results()
    assert_is_the_graders_fault(results)
    assert {"passed", "not_run"} <= {test["extra_data"]["outcome"] for test in results["tests"]}
    deadline = time.monotonic() + 30
    while site.processes() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert site.processes() == []
