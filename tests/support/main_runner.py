"""Running the real main.py in a child process, on the reference or on a variation of it."""

import json
import os
import subprocess
import sys

from tests.support import ROOT

SOLUTION = ROOT / "solution"


def run_main(*arguments, code=SOLUTION, main=ROOT / "main.py", python=(), cwd=None, **variables):
    """`python` holds options for the interpreter. A variable set to None is removed."""
    command = [sys.executable, *python, main, *(["--code", code] if code else []), *arguments]
    merged = {**os.environ, **variables}
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        timeout=180,
        cwd=cwd,
        env={name: str(value) for name, value in merged.items() if value is not None},
    )


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def variation(folder, search="", state=""):
    """A copy of the reference in `folder`, with code added to the end of each file."""
    folder.mkdir(exist_ok=True)
    for name, extra in ("search.py", search), ("state.py", state):
        text = (SOLUTION / name).read_text(encoding="utf-8")
        (folder / name).write_text(f"{text}\n{extra}\n", encoding="utf-8")
    return folder


def best_first(*lines):
    """Source that replaces best_first_search. Its lines may use `start` and `reference`."""
    body = "".join(f"    {line}\n" for line in lines)
    return f"reference = best_first_search\ndef best_first_search(start):\n{body}"
