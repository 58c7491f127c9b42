"""Reading what a child sends and prints. Student code can write there, so nothing is trusted."""

import gc
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec

from autograder.sandbox.child.channel import (
    MAX_FRAMES,
    MAX_MESSAGE,
    MAX_MESSAGE_BYTES,
    MAX_NOTE_BYTES,
)
from autograder.sandbox.job import Fault, Frame

MAX_DEPTH = 40
MAX_SKIPPED_IMPORTS = 10  # That a report names.
MAX_INTEGER = 10**30
_LONG_DIGITS = re.compile(rb"\d{30}")
_LONGEST_CODE = 20_000_000  # Compiled code is a few times as long as its source.
_LONGEST_NAME = 100
_LONGEST_SOURCE_LINE = 200

_Natural = Annotated[int, msgspec.Meta(ge=0, le=2**53)]

_KEPT_BYTES = 16_384  # At each end.
_SHOWN_CHARACTERS = 1000  # At each end.
_SHOWN_LINES = 12  # At each end.
_LONGEST_LINE = 200
# Control characters, and the marks that reverse the direction of the text that follows.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class _Message(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    steps: _Natural


class _Ready(_Message, tag="ready"):
    """The process is confined, and is about to import the student's code."""


class _Importing(_Message, tag="importing"):
    file: str


class _Compiled(_Message, tag="compiled"):
    file: str
    code: str  # Only ever handed on to later children.
    has_more: bool = False  # The rest of it follows in another message.


class _SkippedImport(_Message, tag="skipped"):
    """An import failed, and the file does not use it."""

    file: str
    line: _Natural
    name: str


class _Started(_Message, tag="started"):
    """The probe is about to be called."""


class _Beat(_Message, tag="beat"):
    """The job is making progress."""


class _Note(_Message, tag="note"):
    event: Any


class _Answer(_Message, tag="answer"):
    value: Any
    seconds: Annotated[float, msgspec.Meta(ge=0)]
    is_tidy: bool = False  # It has printed nothing and left no thread running.


class _Failure(_Message, tag="fault"):
    kind: Literal[
        "syntax", "import", "missing", "exception", "input", "exit", "memory", "stalled",
        "stopped", "malformed",
    ]  # fmt: skip
    name: str
    message: str
    places: list[tuple[str, _Natural, str]]


_decode = msgspec.json.Decoder(
    _Ready | _Importing | _Compiled | _SkippedImport | _Started | _Beat | _Note | _Answer | _Failure
).decode


class Transcript:
    """What a child has said so far about one job."""

    def __init__(self, sources: Mapping[str, bytes]) -> None:
        self.phase: Literal["starting", "importing", "probing"] = "starting"
        self.importing: str | None = None
        self.compiled: dict[str, str] = {}
        self.skipped_imports: list[tuple[str, int, str]] = []
        self.heartbeats = 0
        self.steps = 0
        self.events: list[Any] = []
        self.finished = False
        self.value: Any = None
        self.seconds = 0.0
        self.is_tidy = False
        self.fault: Fault | None = None
        self._sources = sources
        self._unread = b""
        self._code_so_far = ""
        self._note_bytes = 0

    def feed(self, chunk: bytes) -> None:
        """Take the next bytes from the pipe. Whatever they are, this does not raise."""
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        for line in lines:
            if not self.finished:
                self._read(line)
        if len(self._unread) > MAX_MESSAGE_BYTES:
            self._read(self._unread)
            self._unread = b""

    def _read(self, line: bytes) -> None:
        if len(line) > MAX_MESSAGE_BYTES:
            return self._refuse("the answer is too large")
        try:
            message = _decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return self._refuse("the answer could not be read")
        if not _within_limits(message, line):
            return self._refuse("the answer is nested too deeply or holds too large a number")
        self.steps = max(self.steps, message.steps)
        return self._apply(message, len(line))

    def _apply(self, message: _Message, size: int) -> None:
        match message:
            case _Ready() if self.phase == "starting":
                self.phase = "importing"
            case _Importing(file=file) if self.phase == "importing":
                self.importing = file if file in self._sources else None
            case _Compiled(file=file, code=code) if file in self._sources:
                self._code_so_far = (self._code_so_far + code)[:_LONGEST_CODE]
                if not message.has_more:
                    if len(self._code_so_far) < _LONGEST_CODE:
                        self.compiled[file] = self._code_so_far
                    self._code_so_far = ""
            case _SkippedImport(file=file, line=line, name=name) if file in self._sources:
                if len(self.skipped_imports) < MAX_SKIPPED_IMPORTS:
                    self.skipped_imports.append((file, line, safe_text(name, _LONGEST_NAME)))
            case _Started():
                self.phase, self.importing = "probing", None
            case _Beat():
                self.heartbeats += 1
            case _Note(event=event):
                self.heartbeats += 1
                self._note_bytes += size
                if self._note_bytes <= MAX_NOTE_BYTES:
                    self.events.append(event)
            case _Answer():
                self.value, self.seconds, self.finished = message.value, message.seconds, True
                self.is_tidy = message.is_tidy
            case _Failure():
                self.fault, self.finished = self._fault_from(message), True

    def _refuse(self, reason: str) -> None:
        if not self.finished:
            self.fault = Fault("malformed", message=reason, importing=self.importing)
            self.finished = True

    def _fault_from(self, failure: _Failure) -> Fault:
        frames = tuple(
            Frame(file, line, safe_text(function, _LONGEST_NAME), self._source_line(file, line))
            for file, line, function in failure.places[-MAX_FRAMES:]
            if file in self._sources
        )
        name = safe_text(failure.name, _LONGEST_NAME)
        message = safe_text(failure.message, MAX_MESSAGE)
        return Fault(failure.kind, name, message, frames, self.importing)

    def _source_line(self, file: str, number: int) -> str:
        line = b"".join(self._sources[file].splitlines()[number - 1 : number])
        return safe_text(line.decode("utf-8-sig", "replace").strip(), _LONGEST_SOURCE_LINE)


def _within_limits(message: _Message, line: bytes) -> bool:
    """Whether the code that judges it can walk it and do sums with it."""
    if not isinstance(message, _Note | _Answer):
        return True
    has_digits = _LONG_DIGITS.search(line)
    level = [message.event if isinstance(message, _Note) else message.value]
    for _depth in range(MAX_DEPTH):
        if has_digits and any(isinstance(n, int) and abs(n) >= MAX_INTEGER for n in level):
            return False
        if not (level := gc.get_referents(*level)):  # All that these lists and dictionaries hold.
            return True
    return False


def safe_text(text: str, longest: int) -> str:
    clipped = text if len(text) <= longest else text[: longest - 3] + "..."
    return _UNSAFE.sub("?", clipped)


class Printed:
    def __init__(self) -> None:
        self._head = self._tail = b""
        self._size = 0

    def add(self, chunk: bytes) -> None:
        self._size += len(chunk)
        room = _KEPT_BYTES - len(self._head)
        self._head += chunk[:room]
        self._tail = (self._tail + chunk[room:][-_KEPT_BYTES:])[-_KEPT_BYTES:]

    def text(self) -> str:
        if self._size <= 2 * _KEPT_BYTES:
            lines = _lines(self._head + self._tail)
            first = _as_many_as_fit(lines)
            last = _as_many_as_fit(lines[len(first) :][::-1])
            if len(first) + len(last) == len(lines):
                return "\n".join(lines)
        else:
            first = _as_many_as_fit(_lines(self._head))
            last = _as_many_as_fit(_lines(self._tail)[::-1])
        return "\n".join([*first, f"[... {self._size:,} bytes printed in all ...]", *last[::-1]])


def _lines(data: bytes) -> list[str]:
    return [safe_text(line.decode(errors="replace"), _LONGEST_LINE) for line in data.splitlines()]


def _as_many_as_fit(lines: list[str]) -> list[str]:
    shown = lines[:_SHOWN_LINES]
    while sum(map(len, shown)) > _SHOWN_CHARACTERS:
        shown.pop()
    return shown
