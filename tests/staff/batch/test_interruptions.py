"""Grading a class survives the death of a worker, and its own death costs nothing."""

import contextlib
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from autograder.assignment import load_assignment
from autograder.staff.pool import grade_many
from autograder.uploads.finder import Upload
from tests.support.classroom import (
    ROOT,
    SEARCHLAB,
    make_class,
    read_csv,
    sources,
    write_files,
    write_folders,
)

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]


def upload_of(kind):
    files = sources(kind)
    return Upload(files, {name: name for name in files}, {})


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def living_parents():
    """The parent of each process that is still running."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent, *_ = stat.read_text().rpartition(")")[2].split()
        except (OSError, ValueError):
            continue
        if state != "Z":
            parents[int(stat.parent.name)] = int(parent)
    return parents


def generations_below(process_id):
    parents, generations = living_parents(), [{process_id}]
    while children := {child for child, parent in parents.items() if parent in generations[-1]}:
        generations.append(children)
    return generations[1:]


def test_draws_uploads_lazily_and_stops_its_workers_when_closed():
    drawn = []
    endless = ((drawn.append(key) or key, upload_of("right")) for key in range(10**9))
    verdicts = grade_many(load_assignment(ROOT, "bfs"), endless, jobs=2)
    _, report = next(verdicts)
    assert report.score == report.points > 0
    assert len(drawn) <= 4
    verdicts.close()
    assert multiprocessing.active_children() == []


def test_the_upload_that_a_dead_worker_held_is_graded_by_another():
    def uploads():
        yield "first", upload_of("right")
        (worker,) = multiprocessing.active_children()
        worker.kill()
        yield "second", upload_of("right")

    reports = dict(grade_many(load_assignment(ROOT, "bfs"), uploads(), jobs=1))
    assert reports["second"].score == reports["first"].score > 0


class Fatal:
    """Ends any process that unpickles it."""

    def __reduce__(self):
        return os._exit, (9,)


def test_an_upload_that_always_kills_its_worker_costs_only_itself():
    uploads = [("fatal", Fatal()), ("right", upload_of("right"))]
    verdicts = dict(grade_many(load_assignment(ROOT, "bfs"), uploads, jobs=1))
    assert str(verdicts["fatal"]) == "The grading process died twice. Is memory short?"
    assert verdicts["right"].score > 0


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_an_interrupted_run_leaves_no_process_and_resumes(tmp_path, how):
    pupils = make_class(3, hanging=1, kinds=("right",))
    folder, out = write_folders(pupils, tmp_path / "class"), tmp_path / "out"
    command = [*SEARCHLAB, "batch", folder, "--out", out, "--jobs", "1", "--parts", "bfs"]
    with subprocess.Popen(
        command, cwd=ROOT, start_new_session=True, stderr=subprocess.PIPE, text=True
    ) as batch:
        try:
            wait_for(lambda: len(list(out.glob("cache/*.json"))) == 2)
            # The worker, the sandbox's warm process, and the student's endless loop.
            family = wait_for(lambda: len(found := generations_below(batch.pid)) >= 3 and found)
            if how == "ctrl-c":
                os.killpg(batch.pid, signal.SIGINT)
            else:
                batch.kill()
            assert "Traceback" not in batch.communicate(timeout=120)[1]
        finally:
            batch.kill()
    wait_for(lambda: set().union(*family).isdisjoint(living_parents()))

    shutil.rmtree(folder / pupils[2].sid)
    write_files(folder / pupils[2].sid, sources("right", variant=2))
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    assert "through the grader this time: 1." in output
    assert [row["total"] for row in read_csv(out / "grades.csv")] == ["10"] * 3


def test_a_pause_costs_no_points_and_a_second_run_is_kept_out_meanwhile(tmp_path):
    course, out = tmp_path / "course", tmp_path / "out"
    for name in "data", "template":
        shutil.copytree(ROOT / name, course / name)
    settings = (
        (ROOT / "assignment.toml").read_text().replace("run_seconds = 480", "run_seconds = 8")
    )
    (course / "assignment.toml").write_text(settings)
    write_files(tmp_path / "class/ada", sources("right"))
    command = [*SEARCHLAB, "batch", tmp_path / "class", "--out", out, "--parts", "bfs"]
    with subprocess.Popen(command, cwd=course) as batch:
        family = wait_for(lambda: len(found := generations_below(batch.pid)) >= 3 and found)

        def send(number):
            for process in {batch.pid}.union(*family):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process, number)

        try:
            send(signal.SIGSTOP)
            second = subprocess.run(command, cwd=course, capture_output=True, text=True)
            time.sleep(9)
        finally:
            send(signal.SIGCONT)
    assert (batch.returncode, second.returncode) == (0, 2)
    assert "another `searchlab batch` is using this folder" in second.stderr
    assert [(row["total"], row["note"]) for row in read_csv(out / "grades.csv")] == [("10", "")]


def test_a_crash_is_tried_again_and_then_listed(tmp_path):
    crashing = {"search.py": "import os\nos.abort()\n"}
    write_files(tmp_path / "class/ada", sources("right") | crashing)
    command = [*SEARCHLAB, "batch", tmp_path / "class", "--out", tmp_path / "out", "--parts", "bfs"]
    subprocess.run(command, cwd=ROOT, check=True)
    (row,) = read_csv(tmp_path / "out/grades.csv")
    assert row["note"].startswith("It crashed Python in two tries.")
