"""Whatever student code does, it costs only its own job, and the cause is named."""

import time

import pytest

from autograder.sandbox.job import Frame, Job
from autograder.sandbox.session import SandboxError
from autograder.settings import Limits
from tests.support.sandbox_support import call, on_both_paths, sandbox, solver

FORGE = "os.write(meter._descriptor, {})"

FAULTS = {
    "sys.exit": ("sys.exit(3)", "exit", "SystemExit"),
    "exit()": ("exit()", "exit", "SystemExit"),
    "quit()": ("quit()", "exit", "SystemExit"),
    "os._exit": ("os._exit(0)", "exit", ""),
    "input": ("input('? ')", "input", ""),
    "stdin": ("sys.stdin.read()", "input", ""),
    "stdin lines": ("list(sys.stdin.buffer)", "input", ""),
    "pdb": ("import pdb; pdb.set_trace()\nreturn 1", "input", ""),
    "interrupt": ("raise KeyboardInterrupt", "exception", "KeyboardInterrupt"),
    "skip": ("import unittest; raise unittest.SkipTest", "exception", "SkipTest"),
    "unprintable": (
        "class Odd(BaseException):\n    def __str__(self): raise SystemExit\nraise Odd",
        "exception",
        "Odd",
    ),
    "recursion": ("solve(meter)", "exception", "RecursionError"),
    "segfault": ("import faulthandler; faulthandler._sigsegv()", "crash", "SIGSEGV"),
    "abort": ("os.abort()", "crash", "SIGABRT"),
    "closed descriptors": ("os.closerange(0, 256); time.sleep(60)", "exit", ""),
    "object": ("return object()", "malformed", ""),
    "nan": ("return float('nan')", "malformed", ""),
    "huge": ("return 'x' * 20_000_000", "malformed", ""),
    "huge number": ("return 10**400", "malformed", ""),
    "cycle": ("loop = []; loop.append(loop); return loop", "malformed", ""),
    "garbage": (FORGE.format(r"b'\xff junk\n'"), "malformed", ""),
    "endless reply": ("while True: " + FORGE.format("b'[' * 9999"), "malformed", ""),
}
STALLS = {
    "loop": "while True: pass",
    "swallowing loop": "while True:\n    try: time.sleep(9)\n    except BaseException: pass",
    "sleep": "time.sleep(600)",
    "C call": "sum(range(10**12))",
    "printing": "while True: print('still here')",
    "pulses": "while True: meter.pulse()",
    "notes": "while True: meter.note('x' * 1000)",
    "forged beats": "while True: " + FORGE.format(r"""b'["beat",0]\n["started",0]\n'"""),
}


@on_both_paths
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_and_costs_only_its_job(name, portable):
    body, kind, fault_name = FAULTS[name]
    with sandbox(solver(body), portable=portable) as opened:
        fault = call(opened).fault
        assert (fault.kind, fault.name, fault.importing) == (kind, fault_name, None)
        assert call(opened, "fine").value == "fine"


@on_both_paths
@pytest.mark.parametrize("name", STALLS)
@pytest.mark.slow
def test_a_job_that_gets_nowhere_is_stalled(name, portable):
    limits = Limits(stall_seconds=0.15)
    with sandbox(solver(STALLS[name]), portable=portable, limits=limits) as opened:
        assert call(opened).fault.kind == "stalled"


@on_both_paths
@pytest.mark.slow
def test_a_stall_keeps_its_place_its_notes_and_its_last_words(portable):
    body = """
        meter.note({"seen": 1})
        for _ in range(3): meter.step(); time.sleep(0.06)
        print("last words", end="")
        while True: pass
    """
    with sandbox(solver(body), portable=portable, limits=Limits(stall_seconds=0.6)) as opened:
        reply = call(opened)
    assert reply.fault.frames == (Frame("search.py", 6, "solve", "while True: pass"),)
    assert (reply.events, reply.steps, reply.printed) == (({"seen": 1},), 3, "last words")


@on_both_paths
@pytest.mark.slow
def test_slow_steps_are_stopped_only_by_the_deadline(portable):
    source = solver("while True: meter.step(); time.sleep(0.02)")
    with sandbox(source, portable=portable, limits=Limits(stall_seconds=0.5)) as opened:
        call(opened, "fine")
        assert call(opened, seconds=2.2).fault.kind == "deadline"
        assert call(opened, "fine", seconds=0).fault.kind == "deadline"


@on_both_paths
def test_too_many_steps_end_the_job_even_if_it_catches_everything(portable):
    source = solver("while True:\n    try: meter.step()\n    except BaseException: pass")
    with sandbox(source, portable=portable) as opened:
        reply = call(opened, stop_after=1000)
    assert (reply.fault.kind, reply.steps) == ("stopped", 1001)


def test_exactly_the_allowed_steps_are_fine():
    with sandbox(solver("for _ in range(50): meter.step()")) as opened:
        reply = call(opened, stop_after=50)
    assert (reply.fault, reply.steps) == (None, 50)


def test_overwriting_every_number_in_the_meter_does_not_lower_the_count():
    body = """
        for _ in range(500): meter.step()
        for cell in meter.step.__closure__:
            if isinstance(cell.cell_contents, int | float): cell.cell_contents = 10**9
        vars(meter).update({name: 0 for name in ("steps", "_note_bytes", "_next_pulse")})
        for _ in range(500): meter.step()
    """
    with sandbox(solver(body)) as opened:
        assert call(opened).steps == 1000
        assert call(opened, stop_after=700).fault.kind == "stopped"


@on_both_paths
@pytest.mark.parametrize(
    ("item", "count"), [("b'x' * (10**7 + number)", 100), ("[number] * 40", 3 * 10**6)]
)
@pytest.mark.slow
def test_runaway_memory_is_stopped_at_the_limit(item, count, portable):
    source = solver(f"hoard = []\nfor number in range({count}): hoard.append({item})")
    with sandbox(
        source, portable=portable, limits=Limits(memory_mb=256, stall_seconds=60)
    ) as opened:
        assert call(opened).fault.kind == "memory"
        assert call(opened, "fine").value == "fine"


@on_both_paths
@pytest.mark.parametrize(
    "body",
    [
        "import threading; threading.Thread(target=time.sleep, args=[600]).start()",
        "import atexit; atexit.register(time.sleep, 600)",
        "breakpoint()",
        "sys.stdout.close()",
        "os.close(1); os.close(2)",
        "sys.stdout = None",
        "os.chdir('/')",
        "with open('debug.txt', 'w') as log: print('é', file=log)",
        "import logging; logging.basicConfig(filename='debug.log'); logging.error('x')",
        "import pathlib; pathlib.Path('debug.txt').write_text('x')",
        "open(os.devnull, 'w').write('x')",
    ],
)
def test_harmless_habits_cost_nothing(body, portable):
    with sandbox(solver(f"{body}\nreturn 7"), portable=portable) as opened:
        reply = call(opened)
    assert (reply.fault, reply.value) == (None, 7)


@on_both_paths
def test_heavy_printing_shows_its_first_and_last_lines(portable):
    body = r"""
        print("first \u2713 \ud800 \x1b[31m\0")
        for number in range(410_000):
            meter.step()
            print(f"{number:>99}")
        print("y" * 5000)
        print("last", file=sys.stderr)
        return 1
    """
    with sandbox(solver(body), portable=portable) as opened:
        reply = call(opened)
    lines = reply.printed.splitlines()
    assert (reply.value, lines[0], lines[-1]) == (1, "first ✓ \\ud800 ?[31m?", "last")
    assert len(reply.printed) < 2100
    assert "bytes printed in all" in reply.printed


@on_both_paths
@pytest.mark.slow
def test_the_last_of_many_lines_survive_a_hang(portable):
    source = solver("for number in range(1000): print(number)\nwhile True: pass")
    with sandbox(source, portable=portable, limits=Limits(stall_seconds=0.3)) as opened:
        assert call(opened).printed.endswith("998\n999")


@on_both_paths
def test_printing_survives_a_crash(portable):
    with sandbox(solver("print('before'); os.abort()"), portable=portable) as opened:
        assert call(opened).printed == "before"


def test_a_traceback_holds_the_students_lines_with_recursion_collapsed():
    source = """\
        import copy
        def solve(meter):
            return ping(50)
        def ping(depth):
            return pong(depth) if depth else copy.copy({}[depth])
        def pong(depth):
            return ping(depth - 1)
    """
    with sandbox(source) as opened:
        fault = call(opened).fault
    assert (fault.name, fault.message) == ("KeyError", "0")
    assert [frame.function for frame in fault.frames] == ["solve", "pong", "ping"]


@on_both_paths
def test_each_job_starts_afresh_and_alike(portable):
    source = """
        import os, random
        calls = []
        def solve(meter):
            calls.append(1)
            return len(calls), random.random(), hash("a"), os.environ.get("PYTEST_CURRENT_TEST")
    """
    with sandbox(source, portable=portable) as one, sandbox(source, portable=portable) as other:
        answers = [call(one).value, call(one).value, call(other).value]
    assert answers == [[1, answers[0][1], answers[0][2], None]] * 3


@pytest.mark.slow
def test_a_subject_that_has_stalled_is_not_waited_for_again():
    source = solver("time.sleep(600)") + "def slow(meter): time.sleep(1.0); return 1"
    with sandbox(source, limits=Limits(stall_seconds=1.5)) as opened:
        assert [call(opened).fault.message for _ in range(2)] == ["1.5 s", "0.7 s"]
        assert call(opened, "slow").value == 1


LOOPS = """
    import time
    def spin(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            tiny()
    def tiny(): return 1
    def work(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end: pass
    def solve(meter, length): spin(length)
    def again(meter, length): spin(length)
    def elsewhere(meter): work(0.5)
    def often(meter):
        for _ in range(100): spin(0.005)
    def steady(meter):
        global tiny
        tiny = meter.step
        spin(0.5)
"""


@on_both_paths
@pytest.mark.slow
def test_a_function_that_was_caught_stuck_is_soon_stuck_in_later_jobs(portable):
    with sandbox(LOOPS, portable=portable, limits=Limits(stall_seconds=2)) as opened:
        assert call(opened, "again", length=0.5).fault is None
        assert call(opened, length=600).fault.frames[-1].function == "spin"
        fault = call(opened, "again", length=0.5).fault
        assert (fault.kind, fault.frames[-1].function) == ("stalled", "spin")
        for slow_but_right in "elsewhere", "often", "steady":
            assert call(opened, slow_but_right).fault is None


@on_both_paths
def test_the_graders_own_faults_are_not_blamed_on_the_student(portable):
    with (
        sandbox(solver("pass"), portable=portable, preload=["no_such_probes"]) as opened,
        pytest.raises(SandboxError, match="no_such_probes"),
    ):
        call(opened)
    with sandbox(solver("pass"), portable=portable) as opened:
        with pytest.raises(SandboxError, match="misspelt"):
            opened.run(Job("tests.support.sandbox_probes:misspelt", (), "x"), time.monotonic() + 60)
        fault = opened.run(
            Job("tests.support.sandbox_probes:broken", (), "x"), time.monotonic() + 60
        ).fault
    assert (fault.kind, fault.name, fault.frames) == ("exception", "KeyError", ())
