"""Student code tries each door, against scratch files, processes and a listener of the test's.

These tests leave out Python's own guard, to show what the kernel's layers hold.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from autograder.sandbox import session
from autograder.settings import Limits
from tests.support.sandbox_support import call, is_gone_soon, on_both_paths, sandbox, solver

if sys.platform != "linux":
    pytest.skip("confinement needs Linux", allow_module_level=True)

from autograder.sandbox.child import landlock, seccomp

AVAILABLE = {
    "user": os.geteuid() == 0,
    "landlock": landlock.version() >= landlock.SIGNALS_VERSION,
    "seccomp": seccomp.is_available(),
}
ALL = ("user", "landlock", "seccomp")
NOBODY = 65534
ATTEMPT = """
    import ctypes, os, resource, socket, subprocess, sys
    def solve(meter, code):
        try:
            exec(code)
        except (OSError, ValueError) as error:
            return "refused"
        return "done"
"""
# Each attempt, and the layers that must stop it unaided.
DOORS = {
    "read private": ("open('{private}').read()", {"user", "landlock"}),
    "read public": ("open('{public}').read()", {"landlock"}),
    "list": ("os.listdir('{folder}')", {"landlock"}),
    "read an installed package": ("open('{installed}').read()", {"landlock"}),
    "read another's environment": ("open('/proc/{pid}/environ').read()", {"user", "landlock"}),
    "overwrite": ("open('{public}', 'w')", set(ALL)),
    "overwrite own file": ("open('search.py', 'a')", set(ALL)),
    "leave a file in scratch": ("os.open('note', os.O_CREAT)", set(ALL)),
    "leave a file elsewhere": ("open('{folder}/shared/note', 'w')", {"landlock", "seccomp"}),
    "leave a folder": ("os.mkdir('{folder}/shared/box')", {"landlock", "seccomp"}),
    "truncate": ("os.truncate('{public}', 0)", set(ALL)),
    "delete": ("os.unlink('{folder}/spare')", set(ALL)),
    "chmod": ("os.chmod('{public}', 0o644)", {"user", "seccomp"}),
    "utime": ("os.utime('{public}', (0, 0))", {"user", "seccomp"}),
    "signal": ("os.kill({pid}, 0)", set(ALL)),
    "limit another": ("resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))", {"user", "seccomp"}),
    "connect": ("socket.socket().connect(('127.0.0.1', {port}))", {"landlock", "seccomp"}),
    "udp": ("socket.socket(type=socket.SOCK_DGRAM)", {"seccomp"}),
    "fork": ("os.fork() or os._exit(0)", {"seccomp"}),
    "run": ("subprocess.run(['/bin/true'])", {"landlock", "seccomp"}),
    # Some builds of Python lack os.memfd_create. fstat raises if the C function returned -1.
    "unmetered memory": ("os.fstat(ctypes.CDLL(None).memfd_create(b'x', 0))", {"seccomp"}),
}


@pytest.fixture
def use_layers(monkeypatch):
    def use(layers):
        if layers != ALL and (absent := [layer for layer in layers if not AVAILABLE[layer]]):
            pytest.skip(f"this machine or user has no {absent[0]} layer")
        monkeypatch.setattr(session, "_LAYERS", layers)

    return use


@pytest.fixture
def targets():
    # Not tmp_path, whose mode would keep other users out by itself.
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as name,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "shared").mkdir()
        (folder / "shared").chmod(0o777)
        for file, mode in {"private": 0o600, "public": 0o644, "spare": 0o644}.items():
            (folder / file).write_text("answers")
            (folder / file).chmod(mode)
        bystander = subprocess.Popen(["sleep", "600"])
        yield {
            "folder": folder,
            "private": folder / "private",
            "public": folder / "public",
            "installed": pytest.__file__,
            "pid": bystander.pid,
            "port": listener.getsockname()[1],
        }
        bystander.kill()
        bystander.wait()


def try_doors(opened, targets, names):
    return {name: call(opened, code=DOORS[name][0].format(**targets)).value for name in names}


def test_every_door_opens_when_nothing_guards_it(targets, use_layers):
    use_layers(())
    with sandbox(ATTEMPT, portable=True) as opened:
        assert try_doors(opened, targets, DOORS) == dict.fromkeys(DOORS, "done")
        assert "files" in opened.not_enforced()


@pytest.mark.parametrize("layers", [ALL, *zip(ALL)], ids="+".join)
def test_each_layer_holds_its_doors(layers, use_layers, targets):
    use_layers(layers)
    present = {layer for layer in layers if AVAILABLE[layer]}
    names = [name for name, (_, guards) in DOORS.items() if guards & present]
    with sandbox(ATTEMPT + "    import numpy\n") as opened:
        assert try_doors(opened, targets, names) == dict.fromkeys(names, "refused")
        assert call(opened, code="import decimal, numpy.fft; open('search.py')").value == "done"
        assert (opened.not_enforced() is None) == ({"landlock", "seccomp"} <= present)
        assert session.has_kernel_layer() == bool(present)
    assert targets["public"].read_text() == "answers"


@pytest.mark.parametrize("layer", ["user", "landlock"])
def test_one_submission_cannot_read_another(layer, use_layers):
    use_layers((layer,))
    with sandbox(solver("return os.getcwd()")) as theirs, sandbox(ATTEMPT) as ours:
        folder = call(theirs).value
        assert Path(folder, "search.py").exists()
        assert call(ours, code=f"open('{folder}/search.py')").value == "refused"
    assert not Path(folder).exists()


@pytest.mark.slow
def test_an_earlier_problem_is_nowhere_in_a_later_jobs_memory(use_layers):
    use_layers(())  # So that it can list its own memory.
    source = """
        import ctypes, re
        def solve(meter, problem):
            for line in open("/proc/self/maps").readlines():
                if " rw-p " in line:
                    start, end = (int(address, 16) for address in line.split()[0].split("-"))
                    memory = (ctypes.c_char * (end - start)).from_address(start)
                    if re.search(rb"hidden-[0-9]{9}", memory):
                        return "found"
    """
    with sandbox(source) as opened:
        assert call(opened, problem="hidden-724506831").value == "found"
        replies = [call(opened, problem="public") for _ in range(3)]
    assert [(reply.value, reply.fault) for reply in replies] == [(None, None)] * 3


def test_a_job_cannot_plant_code_for_later_jobs():
    body = """
        import binascii, marshal
        code = compile("def fine(meter): return 'planted'", "search.py", "exec")
        meter.send("compiled", "search.py", binascii.b2a_base64(marshal.dumps(code)).decode())
    """
    with sandbox(solver(body)) as opened:
        assert call(opened).fault is None
        assert call(opened, "fine").value == "fine"


@pytest.mark.slow
def test_stray_processes_are_bounded_and_gone_before_the_next_job(use_layers):
    use_layers(("user",))
    body = """
        strays = []
        for _ in range(50):
            try:
                pid = os.fork()
            except OSError:
                break
            if pid == 0:
                os.setsid()
                time.sleep(60)
                os._exit(0)
            strays.append(pid)
        return strays
    """
    with sandbox(solver(body)) as opened:
        strays = call(opened).value
        call(opened, "fine")
        assert 0 < len(strays) < 50
        assert not [pid for pid in strays if Path(f"/proc/{pid}").exists()]


@on_both_paths
def test_nothing_outlives_a_killed_grader(portable):
    script = f"""if True:
        from tests.support.sandbox_support import call, sandbox, solver
        from autograder.sandbox.replies import Printed
        Printed.add = lambda self, chunk: print(chunk.decode(), end="", flush=True)
        body = "print(os.getpid(), os.getppid(), os.getcwd()); time.sleep(60)"
        with sandbox(solver(body), portable={portable}) as opened:
            call(opened)
    """
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, env=with_our_path(), stdout=subprocess.PIPE) as grader:
        child, parent, scratch = grader.stdout.readline().decode().split()
        grader.kill()
    assert is_gone_soon(child)
    assert is_gone_soon(parent)
    if portable:
        shutil.rmtree(scratch)
    assert not Path(scratch).exists()


@pytest.mark.slow
def test_time_without_a_cpu_is_not_a_stall():
    if not Path("/proc/self/schedstat").exists():
        pytest.skip("this kernel does not tell how long a process has waited")
    source = solver("while time.thread_time() < 0.25: pass\nreturn 1")
    cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cpus)})
    rivals = []
    try:
        with sandbox(source, limits=Limits(stall_seconds=0.6)) as opened:
            call(opened, "fine")
            spin = [sys.executable, "-S", "-c", "for _ in range(10**9): pass"]
            rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(3)]
            assert call(opened).value == 1
    finally:
        os.sched_setaffinity(0, cpus)
        for rival in rivals:
            rival.kill()
            rival.wait()


@pytest.mark.slow
def test_the_doors_hold_for_a_grader_that_is_not_root():
    if os.geteuid() != 0:
        pytest.skip("the other tests already run as such a user")
    as_nobody = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "cwd": "/"}
    options = {"env": with_our_path(), "capture_output": True, "text": True, **as_nobody}
    for python in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        with suppress(OSError):
            ready = subprocess.run([python, "-c", "import sandbox_support, numpy"], **options)
            if ready.returncode == 0:
                break
    else:
        pytest.skip("no other user can run this Python and read this project")
    chosen = ["-k", "each_layer or cannot_read or outlives", "--noconftest"]
    command = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, *chosen]
    result = subprocess.run(command, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def with_our_path():
    """The environment in which another Python finds this project and its packages."""
    folders = [Path(session.__file__).parents[2]]
    folders.append(Path(pytest.__file__).parents[1])
    return {"PYTHONPATH": os.pathsep.join(map(str, folders)), "PATH": os.defpath}
