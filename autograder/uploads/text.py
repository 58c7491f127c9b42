"""Source code as editors save it, made into plain UTF-8 with the same line numbers."""

import codecs
import hashlib
import re

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CODING_LINE = re.compile(r"([ \t\f]*#.*?coding[:=][ \t]*)([-\w.]+)", re.ASCII)
_LINE_END = re.compile(r"\r\n?|\n")


def clean_source(saved: bytes) -> bytes:
    """The same text as UTF-8, with LF line ends and no byte-order mark."""
    lines = _LINE_END.split(decode(saved).rstrip("\x1a\0"))
    # Python obeys a coding line, so it has to name what the bytes now are.
    for index, line in enumerate(lines[:2]):
        if declared := _CODING_LINE.match(line):
            lines[index] = f"{declared[1]}utf-8{line[declared.end() :]}"
    return "\n".join(lines).encode("utf-8", "replace")


def fingerprint(source: bytes) -> str:
    """A digest that is the same for the same text, however it was saved."""
    lines = clean_source(source).rstrip().split(b"\n")
    return hashlib.sha256(b"\n".join(line.rstrip() for line in lines)).hexdigest()


def decode(saved: bytes) -> str:
    """The text of a file, in whichever encoding an editor or a spreadsheet saved it."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if saved.startswith(mark):
            return saved.decode(encoding, "replace").lstrip("\ufeff")
    # UTF-16 without its mark: code is mostly ASCII, so every other byte is zero.
    for high_bytes, encoding in ((saved[1::2], "utf-16-le"), (saved[::2], "utf-16-be")):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return saved.decode(encoding, "replace")
    # UTF-8 goes before the coding line: other text is hardly ever valid UTF-8 by chance.
    for encoding in ("utf-8", *_declared_encodings(saved)):
        try:
            return saved.decode(encoding)
        except (LookupError, ValueError):
            continue
    return saved.decode("cp1252", "replace")


def _declared_encodings(saved: bytes) -> list[str]:
    first_lines = _LINE_END.split(saved.decode("latin-1"), maxsplit=2)[:2]
    return [declared[2] for line in first_lines if (declared := _CODING_LINE.match(line))]
