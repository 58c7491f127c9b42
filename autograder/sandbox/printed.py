"""Keeping the two ends of whatever a job prints, in a form that is safe to show."""

import re

_KEPT_BYTES = 16_384  # At each end.
_SHOWN_CHARACTERS = 1000  # At each end.
_SHOWN_LINES = 12  # At each end.
_LONGEST_LINE = 200
# Control characters, and the marks that reverse the direction of the text that follows.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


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
