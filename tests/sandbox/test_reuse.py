"""One process may do several jobs of a test, and no job can tell that from its result."""

import os
import sys
import time
from pathlib import Path

import pytest

from autograder.judging.student import Student
from autograder.sandbox.job import Job
from autograder.settings import Limits
from tests.support.sandbox_support import (
    call,
    is_gone_soon,
    linux_only,
    on_both_paths,
    sandbox,
    solver,
)

PID = "def pid(meter, **_unused): return os.getpid()\n"


@on_both_paths
def test_only_the_jobs_of_one_test_share_a_process(portable):
    with sandbox(solver("pass") + PID, portable=portable) as opened:
        student = Student(None, opened.run, {})
        pids = []
        for test in range(2):
            student.begin_test(time.monotonic() + 120)
            for case in range(3):
                arguments = {"function": "pid", "test": test, "case": case}
                job = Job("tests.support.sandbox_probes:call", ("search",), "pid", arguments)
                pids.append(student.ask(job).value)
    assert pids == [pids[0]] * 3 + [pids[3]] * 3
    assert len({pids[0], pids[3], os.getpid()}) == 3
    assert sys.platform != "linux" or all(map(is_gone_soon, pids))


@on_both_paths
def test_modules_count_notes_and_random_numbers_start_afresh(portable):
    source = """
        import os, random, state
        calls = []
        def solve(meter):
            calls.append(meter.step()), state.calls.append(meter.note("x" * 1_600_000))
            return os.getpid(), len(calls), len(state.calls), random.random()
    """
    with sandbox(source, "calls = []", portable=portable) as opened:
        replies = [call(opened, stop_after=1, same_test=True) for _ in range(3)]
    seen = [(reply.value, reply.steps, len(reply.events)) for reply in replies]
    assert seen == [([replies[0].value[0], 1, 1, replies[0].value[3]], 1, 1)] * 3


@linux_only
def test_the_memory_of_one_job_is_free_for_the_next():
    source = "import os\nhoard = bytes(150 << 20)\ndef solve(meter): return os.getpid()"
    with sandbox(source, limits=Limits(memory_mb=300)) as opened:
        replies = [call(opened, same_test=True) for _ in range(3)]
    assert [(reply.value, reply.fault) for reply in replies] == [(replies[0].value, None)] * 3


@on_both_paths
@pytest.mark.parametrize(
    "body",
    [
        "print('once', end='')",
        "import threading; threading.Thread(target=time.sleep, args=[600]).start()",
        "raise ValueError",
    ],
)
def test_printing_a_stray_thread_or_a_fault_ends_the_process(body, portable):
    with sandbox(solver(body) + PID, portable=portable) as opened:
        before = call(opened, "pid").value
        call(opened, same_test=True)
        after = call(opened, "pid", same_test=True)
    assert (after.fault, after.printed) == (None, "")
    assert after.value != before


@on_both_paths
@pytest.mark.parametrize(
    "damage",
    [
        "print(end=''); sys.stdout.close()",
        "import math; math.sqrt(4); del math.sqrt",
        "import json; json.loads = lambda text: os._exit(0)",
        "import json; json.loads = lambda text: time.sleep(600)",
    ],
)
@pytest.mark.slow
def test_what_a_job_leaves_broken_does_not_fail_the_next(damage, portable):
    limits = Limits(import_seconds=1)
    with sandbox(solver(f"{damage}\nreturn 7"), portable=portable, limits=limits) as opened:
        replies = [call(opened, same_test=True) for _ in range(3)]
    assert [(reply.value, reply.fault) for reply in replies] == [(7, None)] * 3


@on_both_paths
def test_an_exception_that_a_fresh_process_repeats_leaves_the_sharing_on(portable):
    with sandbox(solver("raise ValueError") + PID, portable=portable) as opened:
        call(opened, "pid")
        assert call(opened, same_test=True).fault.name == "ValueError"
        first, second = (call(opened, "pid", same_test=True).value for _ in range(2))
    assert first == second


@on_both_paths
@pytest.mark.parametrize(("raises", "is_repeated"), [("KeyError", False), ("ValueError", True)])
def test_only_an_exception_that_is_no_surprise_is_not_tried_again(raises, is_repeated, portable):
    with sandbox(solver("raise KeyError(os.getpid())") + PID, portable=portable) as opened:
        pid = call(opened, "pid").value
        probe, arguments = "tests.support.sandbox_probes:call", {"function": "solve"}
        job = Job(probe, ("search",), "solve", arguments, raises=raises)
        fault = opened.run(job, time.monotonic() + 120, same_test=True).fault
    assert (fault.name, fault.message != str(pid)) == ("KeyError", is_repeated)


@on_both_paths
@pytest.mark.slow
def test_a_process_that_only_claims_to_be_free_cannot_hold_up_a_large_job(portable):
    source = solver("meter.send('answer', 1, 0, True); sum(range(10**12))") + PID
    with sandbox(source, portable=portable, limits=Limits(import_seconds=1)) as opened:
        assert call(opened).value == 1
        reply = call(opened, "pid", same_test=True, problem="x" * 1_000_000)
    assert reply.fault is None


def test_a_large_file_is_compiled_only_once():
    """Its code needs several messages. If a later child compiled it, the change would show."""
    source = solver("return len(TEXT), os.getcwd()") + f"TEXT = '{'x' * 900_000}'"
    with sandbox(source) as opened:
        length, scratch = call(opened).value
        Path(scratch, "search.py").write_text("1 / 0")
        assert call(opened).value[0] == length == 900_000
