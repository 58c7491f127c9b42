"""Telling students that the tests skip their `breakpoint()`: no keyboard reaches the sandbox."""

import re
from collections.abc import Mapping

# The judge never parses a student's file. This passes over comments and strings, to a call.
_TOKENS = re.compile(
    rb'''\#.*|"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)|"[^"\n]*"?|'[^'\n]*'?'''
    rb"|(?<![\w.])(?<!def )(?P<call>breakpoint[ \t]*\()"
)


def breakpoints(sources: Mapping[str, bytes]) -> list[str]:
    """The place of the first one in each file, such as "search.py, line 30"."""
    places = []
    for file, source in sources.items():
        tokens = _TOKENS.finditer(source) if b"breakpoint" in source else iter(())
        if call := next((token for token in tokens if token["call"]), None):
            places.append(f"{file}, line {len(source[: call.end()].splitlines())}")
    return places


def breakpoint_note(sources: Mapping[str, bytes]) -> str:
    """Empty if there is no breakpoint."""
    if not (places := breakpoints(sources)):
        return ""
    return (
        f"Note: the tests do not stop at your breakpoint() in {' or '.join(places)}. To stop "
        "there, run `python main.py --check TEST --debug`, with the number of a test for TEST."
    )
