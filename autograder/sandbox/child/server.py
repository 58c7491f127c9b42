"""The warm process, on Linux: forks the children, and sees that none is left behind.

It runs no student code and never sees a job. The grader writes each one straight to its child,
so no child can find an earlier problem in the memory that it inherits.
"""

import json
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from autograder.sandbox.child import kernel
from autograder.sandbox.child.confinement import Confinement
from autograder.sandbox.child.console import Console
from autograder.sandbox.child.guard import Guard
from autograder.sandbox.child.setup import END_SOON, GRACE_SECONDS, Setup
from autograder.sandbox.child.warming import seal, warm
from autograder.sandbox.child.worker import Worker

_SPARES = 2  # They confine themselves while a job runs. Short jobs would catch up with just one.


class _Child(NamedTuple):
    pid: int
    pipes: tuple[int, int, int]  # The grader's ends: requests, replies and printed text.


def main() -> NoReturn:
    grader = socket.socket(fileno=os.dup(0))
    console = Console()
    setup: Setup = json.loads(sys.argv.pop())
    confinement = Confinement(setup, warm(setup))
    guard = seal(setup, confinement.package_paths)
    fork = partial(_fork, confinement, guard, console, setup)
    with suppress(OSError):  # Some imitations of Linux lack it.
        kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)  # Orphans become our children.
    try:
        with suppress(ConnectionError):
            _serve(grader, fork, confinement.not_enforced())
    finally:
        _end_children(spared=set())
    # The grader is gone, perhaps killed before it could tidy up.
    _remove_folder(Path(setup["scratch"]))
    os._exit(0)


def _serve(grader: socket.socket, fork: Callable[[], _Child], not_enforced: str | None) -> None:
    spares, status = [fork() for _ in range(_SPARES)], None
    while True:
        child = spares.pop(0)
        offer = json.dumps([child.pid, status, not_enforced]).encode()
        socket.send_fds(grader, [offer], child.pipes)
        for pipe in child.pipes:
            os.close(pipe)
        spares.append(fork())
        if not (order := grader.recv(1)):
            return
        status = _exit_status(child.pid) if order == END_SOON else None
        _end_children(spared={spare.pid for spare in spares}, known=child.pid)


def _fork(confinement: Confinement, guard: Guard | None, console: Console, setup: Setup) -> _Child:
    requests, replies, printed = os.pipe(), os.pipe(), os.pipe()
    if (pid := os.fork()) == 0:
        try:
            os.dup2(printed[1], 1)
            os.dup2(printed[1], 2)
            confinement.enter(keep=[requests[0], replies[1], console.null])
            # A copy made by os.fork() must not answer, nor hold the line open.
            os.register_at_fork(after_in_child=lambda: os.dup2(console.null, replies[1]))
            Worker(replies[1], console, setup).serve(requests[0], guard)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)
    for pipe in (requests[0], replies[1], printed[1]):
        os.close(pipe)
    return _Child(pid, (requests[1], replies[0], printed[0]))


def _exit_status(pid: int) -> int | None:
    """As `Popen.returncode`, after giving the child a moment to end by itself."""
    give_up = time.monotonic() + GRACE_SECONDS
    while time.monotonic() < give_up:
        if ended := os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            return ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status
        time.sleep(0.001)
    return None


def _end_children(spared: set[int], known: int | None = None) -> None:
    """Kill and reap each child. Its own children then become ours, and go the same way."""
    doomed = {known} if known else _children() - spared
    while doomed:
        for pid in doomed:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            os.kill(pid, signal.SIGKILL)
        for pid in doomed:
            os.waitpid(pid, 0)
        doomed = _children() - spared


def _children() -> set[int]:
    me = os.getpid()
    with suppress(FileNotFoundError):
        listing = os.open(f"/proc/{me}/task/{me}/children", os.O_RDONLY)
        pids = os.read(listing, 1 << 16).split()
        os.close(listing)
        return set(map(int, pids))
    children = set()  # Not every kernel keeps that list.
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((process / "stat").read_bytes().rpartition(b")")[2].split()[1]) == me:
                children.add(int(process.name))
    return children


def _remove_folder(folder: Path) -> None:
    with suppress(OSError):  # Not shutil.rmtree, which is slow to import.
        for entry in folder.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                _remove_folder(entry)
            else:
                entry.unlink()
        folder.rmdir()
