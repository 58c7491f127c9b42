"""Linux: each child is a fork of the warm process, `sandbox.child.server`."""

import json
import os
import select
import socket
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.child.setup import END_NOW, END_SOON, Setup
from autograder.sandbox.clock import clock
from autograder.sandbox.job import SandboxError
from autograder.sandbox.launch import command, environment
from autograder.sandbox.replies import Printed

_CHUNK = 1 << 16
_LARGEST_PIPE = 1 << 20
_ANSWER_SECONDS = 120
_TICK_SECONDS = 0.2


class ForkedChild:
    def __init__(self, pid: int, pipes: list[int], kill: Callable[[bool], int | None]) -> None:
        self.printed = Printed()
        self._pid, self._kill = pid, kill
        self._requests, self._replies, self._output = pipes
        self._unsent = b""
        os.set_blocking(self._requests, False)
        os.set_blocking(self._output, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)

    def send(self, data: bytes) -> None:
        self._unsent += data
        self._poll.register(self._requests, select.POLLOUT)
        self._write_more()

    def receive(self, timeout: float) -> bytes | None:
        ready = dict(self._poll.poll(timeout * 1000))
        if self._requests in ready:
            self._write_more()
        if self._output in ready and not self._read_output(_CHUNK):
            self._poll.unregister(self._output)
        return os.read(self._replies, _CHUNK) if self._replies in ready else None

    def seconds_waited(self) -> float:
        try:
            return int(Path(f"/proc/{self._pid}/schedstat").read_bytes().split()[1]) / 1e9
        except (OSError, IndexError):
            return 0.0

    def end(self, *, hung_up: bool) -> int | None:
        try:
            return self._kill(hung_up)
        finally:
            self._read_output(_LARGEST_PIPE)
            self.close()

    def close(self) -> None:
        for pipe in (self._requests, self._replies, self._output):
            os.close(pipe)

    def _write_more(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = b""
        if not self._unsent:
            self._poll.unregister(self._requests)

    def _read_output(self, size: int) -> bool:
        """Whether more may come."""
        try:
            chunk = os.read(self._output, size)
        except BlockingIOError:
            return True
        self.printed.add(chunk)
        return bool(chunk)


class ForkLauncher:
    """The warm process offers one child at a time, and the next once that one is gone."""

    def __init__(self, setup: Setup) -> None:
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._socket.settimeout(_TICK_SECONDS)
        with theirs:
            self._server = subprocess.Popen(
                command("server", setup),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=setup["scratch"],
                env=environment(setup),
                start_new_session=True,  # It must outlive a killed grader, to end the children.
            )
        self._offered: ForkedChild | None = None
        self._last_status: int | None = None
        self._not_enforced: str | None = None

    def next_child(self) -> ForkedChild:
        child, self._offered = self._await_offer(), None
        return child

    def not_enforced(self) -> str | None:
        self._await_offer()
        return self._not_enforced

    def close(self) -> None:
        if self._offered:
            self._offered.close()
            self._offered = None
        self._stop_server()

    def _await_offer(self) -> ForkedChild:
        if self._offered is None:
            try:
                offer, pipes = self._receive_offer()
                pid, self._last_status, self._not_enforced = json.loads(offer)
            except (OSError, ValueError) as error:
                raise SandboxError(f"The warm process failed. {self._stop_server()}") from error
            self._offered = ForkedChild(pid, pipes, self._kill_child)
        return self._offered

    def _receive_offer(self) -> tuple[bytes, list[int]]:
        give_up = clock() + _ANSWER_SECONDS
        while clock() < give_up:
            with suppress(TimeoutError):
                return socket.recv_fds(self._socket, _CHUNK, 3)[:2]
        raise TimeoutError

    def _kill_child(self, hung_up: bool) -> int | None:
        with suppress(OSError):  # Waiting for the next offer will report it.
            self._socket.send(END_SOON if hung_up else END_NOW)
        if not hung_up:
            return None
        self._await_offer()
        return self._last_status

    def _stop_server(self) -> str:
        """Returns what it wrote to stderr."""
        self._socket.close()
        if self._server.returncode is not None:
            return ""
        try:
            _, complaint = self._server.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            self._server.kill()
            _, complaint = self._server.communicate()
        return complaint.decode(errors="replace")[-2000:]
