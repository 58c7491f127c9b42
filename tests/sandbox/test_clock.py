"""Time in which the grader is paused counts towards no limit."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from autograder.sandbox import clock as clock_module
from autograder.sandbox.clock import clock
from tests.support.courses import copy_course
from tests.support.sandbox_support import linux_only

# It stops itself just as it has sent a job, and its backstop is short enough to fall in the pause.
PAUSED_GRADER = """
import itertools, os, signal, sys
import autograder.plugin
from autograder.sandbox.forking import ForkedChild
from autograder.staff.cli import main

autograder.plugin._BACKSTOP_SECONDS = 0.1
send, sent = ForkedChild.send, itertools.count()

def send_and_pause(child, data):
    send(child, data)
    if next(sent) == 4:
        os.kill(os.getpid(), signal.SIGSTOP)

ForkedChild.send = send_and_pause
sys.exit(main(["grade", "solution", "--json", "results.json"]))
"""


def test_short_gaps_count_and_long_ones_do_not(monkeypatch):
    times = iter([100.25, 100.5, 4000, 4000.25])
    with monkeypatch.context() as patch:
        patch.setattr(clock_module, "_last_reading", (100, 0))
        patch.setattr(time, "monotonic", lambda: next(times))
        readings = [clock() for _ in range(4)]
    assert readings == pytest.approx([0.25, 0.5, 0.5, 0.75], abs=0.02)


@linux_only
@pytest.mark.slow
def test_a_pause_past_every_deadline_costs_nothing(tmp_path):
    course = copy_course(tmp_path, "bfs", limits__run_seconds=6, limits__stall_seconds=2)
    with subprocess.Popen([sys.executable, "-c", PAUSED_GRADER], cwd=course) as grader:
        assert os.WIFSTOPPED(os.waitpid(grader.pid, os.WUNTRACED)[1])
        time.sleep(6.5)
        grader.send_signal(signal.SIGCONT)
    assert json.loads((course / "results.json").read_text())["score"] == 10
