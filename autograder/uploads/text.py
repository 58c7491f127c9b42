"""Source code as editors save it, made into plain UTF-8 with the same line numbers."""

import hashlib
import json
import re

_CODING_LINE = re.compile(rb"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)([-\w.]+)")


def clean_source(saved: bytes) -> bytes:
    """The same text as UTF-8, with LF line ends and no byte-order mark."""
    # A byte that is not of the encoding becomes an escape such as \xe9, which Python takes in a
    # comment or a string.
    text = saved.decode(_encoding_of(saved), "backslashreplace")
    text = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff").rstrip("\x1a\0")
    # Python obeys a coding line, so it has to name what the bytes now are.
    return _CODING_LINE.sub(rb"\1utf-8", text.encode("utf-8", "replace"))


def fingerprint(source: bytes) -> str:
    """A digest that is the same for the same text, however it was saved."""
    lines = clean_source(source).rstrip().split(b"\n")
    return hashlib.sha256(b"\n".join(line.rstrip() for line in lines)).hexdigest()


def _encoding_of(saved: bytes) -> str:
    """What the file itself says, in a coding line or in its first bytes."""
    line = _CODING_LINE.match(saved)
    if line and _is_source_encoding(name := line[2].decode()):
        return name
    return json.detect_encoding(saved)  # The standard library's way to tell UTF-8, -16 and -32.


def _is_source_encoding(name: str) -> bool:
    """A comment such as `# coding: part 1` looks like a coding line too."""
    try:
        return b"#".decode(name, "backslashreplace") == "#"
    except (LookupError, ValueError):
        return False
