"""Any platform: each child is a new Python. No layer of the kernel confines it."""

import queue
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from autograder.sandbox.child.setup import GRACE_SECONDS, Setup
from autograder.sandbox.job import SandboxError
from autograder.sandbox.launch import command, environment
from autograder.sandbox.replies import Printed

_CHUNK = 1 << 16


class SpawnedChild:
    def __init__(self, setup: Setup) -> None:
        self.printed = Printed()
        try:
            self._process = subprocess.Popen(
                command("worker", setup),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=setup["scratch"],
                env=environment(setup),
            )
        except OSError as error:
            raise SandboxError(f"Python could not be started: {error}") from error
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._ended = False
        # Threads, because Windows cannot wait for a pipe with a time limit.
        writing = (self._process.stdin, self._requests)
        threading.Thread(target=_write_until_empty_request, args=writing, daemon=True).start()
        self._reply_reader = _start_reading(self._process.stdout, self._queue_reply)
        self._output_reader = _start_reading(self._process.stderr, self.printed.add)

    def send(self, data: bytes) -> None:
        self._requests.put(data)

    def receive(self, timeout: float) -> bytes | None:
        try:
            return self._replies.get(timeout=timeout)
        except queue.Empty:
            # A process that it started may be holding the pipe open.
            return b"" if self._process.poll() is not None and self._is_drained() else None

    def seconds_waited(self) -> float:
        return 0.0

    def end(self, *, hung_up: bool) -> int | None:
        status = None
        if hung_up:
            with suppress(subprocess.TimeoutExpired):
                status = self._process.wait(GRACE_SECONDS)
        self._ended = True
        self._process.kill()
        self._process.wait()
        self._requests.put(b"")
        self._output_reader.join(GRACE_SECONDS)
        return status

    def _is_drained(self) -> bool:
        self._reply_reader.join(1)
        return self._replies.empty()

    def _queue_reply(self, chunk: bytes) -> None:
        while not self._ended:
            with suppress(queue.Full):
                self._replies.put(chunk, timeout=GRACE_SECONDS)
                return


def _write_until_empty_request(pipe: IO[bytes], requests: queue.SimpleQueue[bytes]) -> None:
    with suppress(OSError), pipe:
        while data := requests.get():
            while data:
                data = data[pipe.write(data) :]


def _start_reading(pipe: IO[bytes], take: Callable[[bytes], None]) -> threading.Thread:
    def read() -> None:
        with pipe, suppress(OSError):
            while chunk := pipe.read(_CHUNK):
                take(chunk)
        take(b"")

    thread = threading.Thread(target=read, daemon=True)
    thread.start()
    return thread


class SpawnLauncher:
    """Keeps one process starting up while another does its job."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._spare = SpawnedChild(setup)

    def next_child(self) -> SpawnedChild:
        child, self._spare = self._spare, SpawnedChild(self._setup)
        return child

    def not_enforced(self) -> str:
        return (
            "On this machine only Python's own guard keeps code from files, the network and other "
            "processes."
        )

    def close(self) -> None:
        self._spare.end(hung_up=False)
