"""What student code may import, and what becomes of a file that cannot be imported."""

import subprocess
import sys
from pathlib import Path

import pytest

from autograder.sandbox.clock import clock
from autograder.sandbox.in_process import run_in_process
from autograder.sandbox.job import Fault, Frame, Job
from autograder.settings import Limits
from tests.support.sandbox_support import call, on_both_paths, sandbox, solver

FINE = "def solve(meter): return __name__\n"


@on_both_paths
@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("raise SystemExit", "exit"),
        ("import os; os._exit(0)", "exit"),
        ("input()", "input"),
        ("1 / 0", "exception"),
        ("def broken(:", "syntax"),
        (b"x = 1\ny = '\0'", "syntax"),
        (b"x = '\xff'", "syntax"),
        (b"# coding: nonsense\n", "syntax"),
        ("import cv2; cv2.imread", "import"),
    ],
)
def test_a_file_that_fails_on_import_costs_only_the_jobs_that_need_it(source, kind, portable):
    with sandbox(source, FINE, portable=portable) as opened:
        fault = call(opened).fault
        assert (fault.kind, fault.importing) == (kind, "search.py")
        assert call(opened, module="state").value == "state"


@on_both_paths
@pytest.mark.slow
def test_an_import_that_hangs_is_tried_once(portable):
    limits = Limits(import_seconds=0.5)
    with sandbox("print('hello')\nwhile True: pass", portable=portable, limits=limits) as opened:
        first = call(opened)
        assert (first.fault.kind, first.fault.importing) == ("stalled", "search.py")
        assert first.printed == "hello"
        assert call(opened, seconds=0) == first


@pytest.mark.slow
def test_a_slow_import_is_not_a_stall():
    source = "import time; time.sleep(0.7)\n" + FINE
    with sandbox(source, limits=Limits(stall_seconds=0.3)) as opened:
        assert call(opened).value == "search"


def test_a_syntax_error_is_traced_to_the_file_that_has_it():
    with sandbox("import state; state.x", "x = 1\r\nif x\r\n") as opened:
        fault = call(opened).fault
    assert (fault.kind, fault.importing) == ("syntax", "state.py")
    assert fault.frames[-1] == Frame("state.py", 2, "<module>", "if x")


@on_both_paths
def test_what_is_missing_is_named(portable):
    with sandbox("import state; state.x", portable=portable) as opened:
        assert call(opened, module="state").fault == Fault("missing", "state.py")
        fault = call(opened).fault
        assert (fault.kind, fault.name) == ("missing", "state.py")
    with sandbox(FINE, portable=portable) as opened:
        assert call(opened, "absent").fault == Fault("missing", "absent")


@on_both_paths
def test_only_what_is_on_offer_can_be_imported(portable):
    names = ["pytest", "msgspec", "networkx", "autograder", "tests", "main", "solution"]
    source = """
        import importlib
        def solve(meter, name): exec(f"import {name}", globals())
        def sideways(meter): importlib.import_module("autograder.settings")
    """
    with sandbox(source, portable=portable) as opened:
        faults = [call(opened, name=name).fault for name in names]
        assert call(opened, "sideways").fault.kind == "import"
    assert [(fault.kind, fault.name) for fault in faults] == [("import", name) for name in names]


@on_both_paths
@pytest.mark.parametrize(
    "way",
    [
        "importlib.import_module(name)",
        "importlib.__import__(name)",
        "__import__(name, {'__name__': 'autograder'})",
        "exec(f'import {name}', {'__name__': 'other'})",
        "importlib.import_module('.', name)",
        "pkgutil.resolve_name(name)",
    ],
)
def test_importlib_follows_the_same_rule(way, portable):
    source = f"import importlib, pkgutil\ndef solve(meter, name):\n    {way}"
    with sandbox(source, portable=portable) as opened:
        for name in "autograder", "tests.support.sandbox_probes", "msgspec":
            assert call(opened, name=name).fault.kind == "import"
        assert call(opened, name="decimal").fault is None


@on_both_paths
@pytest.mark.slow
def test_the_standard_library_and_listed_packages_work_even_when_imported_late(portable):
    body = """
        try:
            import cv2
        except ImportError:
            import numpy
        for name in ("decimal", "sqlite3", "xml.dom.minidom", "json.tool", "hashlib", "asyncio"):
            __import__(name)
        "x".encode("cp1252")
        numpy.random.default_rng(0).random(), numpy.fft.fft([1]), numpy.ma.array([1])
        return float(numpy.linalg.det(numpy.eye(200) @ numpy.eye(200)))
    """
    with sandbox(solver(body), portable=portable) as opened:
        reply = call(opened)
    assert (reply.fault, reply.value) == (None, 1)


@on_both_paths
@pytest.mark.slow
def test_a_listed_package_brings_its_dependencies_and_no_others(portable):
    source = solver("return __import__('jin' + 'ja2').Template('{{ 1 + 1 }}').render()")
    source += "def other(meter): import numpy; numpy.pi"
    with sandbox(source, portable=portable, packages=["Jinja2==3.1", "absent"]) as opened:
        assert call(opened).value == "2"
        assert call(opened, "other").fault.kind == "import"


@on_both_paths
def test_provided_files_and_a_courses_own_probes_are_at_hand(tmp_path, portable):
    (tmp_path / "helper.py").write_text("WORDS = []")
    (tmp_path / "mazes").mkdir(mode=0o700)
    (tmp_path / "mazes" / "tiny").write_text("%P.%")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "ours.py").write_text(
        "def probe(meter):\n    import search\n    return search.FOUND"
    )
    with sandbox(
        "import helper\nFOUND = helper.WORDS, open('data/mazes/tiny').read()",
        portable=portable,
        provided={"helper.py": tmp_path / "helper.py", "data/mazes": tmp_path / "mazes"},
        preload=["autograder.parts.ours"],
        warm_up=["tests.support.sandbox_probes:load_words"],
        extra_parts_dir=tmp_path / "parts",
    ) as opened:
        job = Job("autograder.parts.ours:probe", ("search",), "search.py")
        assert opened.run(job, clock() + 60).value == [["loaded"], "%P.%"]


def test_in_process_jobs_answer_alike_but_let_exceptions_through(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "search", None)  # So that it is put back afterwards.
    body = "meter.step(); meter.pulse(); meter.note((1,)); print('seen'); return (2,)"
    (tmp_path / "search.py").write_text(solver(body) + "def bad(meter): 1 / 0")

    def run(function, module="search"):
        job = Job(
            "tests.support.sandbox_probes:call",
            (module,),
            function,
            {"function": function},
            stop_after=0,
        )
        return run_in_process(job, [tmp_path])

    reply = run("solve")
    assert (reply.value, reply.steps, reply.events) == ([2], 1, ([1],))
    assert capsys.readouterr().out == "seen\n"
    assert run("absent").fault == Fault("missing", "absent")
    assert run("solve", "nowhere").fault == Fault("missing", "nowhere.py")
    with pytest.raises(ZeroDivisionError):
        run("bad")


def test_the_portable_path_needs_nothing_that_windows_lacks():
    script = """if True:
        import os, select, signal, subprocess, sys
        sys.path[:0] = sys.argv[1:]
        from tests.support.sandbox_support import call, sandbox, solver
        sys.modules.update(dict.fromkeys(["resource", "fcntl", "pwd", "socket", "ctypes"]))
        for module, name in [(os, "fork"), (os, "killpg"), (select, "poll"), (signal, "alarm")]:
            vars(module).pop(name, None)
        with sandbox(solver("return 7"), portable=True) as opened:
            print(call(opened).value, [name for name in sys.modules if "confinement" in name])
    """
    folders = [str(Path(__file__).parents[2])]
    result = subprocess.run([sys.executable, "-c", script, *folders], capture_output=True)
    assert result.stdout.strip() == b"7 []", result.stderr
