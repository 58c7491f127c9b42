"""What the sandbox's tests share."""

import sys
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from autograder.sandbox.clock import clock
from autograder.sandbox.job import Job
from autograder.sandbox.session import Sandbox
from autograder.settings import Limits

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
on_both_paths = pytest.mark.parametrize(
    "portable", [pytest.param(False, id="fork", marks=linux_only), pytest.param(True, id="spawn")]
)


@contextmanager
def sandbox(search=None, state=None, *, portable=False, limits=None, **options):
    files = {"search.py": search, "state.py": state}
    sources = {
        name: text if isinstance(text, bytes) else textwrap.dedent(text).encode()
        for name, text in files.items()
        if text is not None
    }
    defaults = {"provided": {}, "preload": ["tests.support.sandbox_probes"], "packages": ["numpy"]}
    options = defaults | options | {"sources": sources, "limits": limits or Limits()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEARCHLAB_PORTABLE", "1" if portable else "")
        with Sandbox(student_files=list(files), **options) as opened:
            yield opened


def call(
    opened,
    function="solve",
    *,
    module="search",
    stop_after=None,
    seconds=120,
    same_test=False,
    **arguments,
):
    arguments = {"module": module, "function": function, **arguments}
    job = Job("tests.support.sandbox_probes:call", (module,), function, arguments, stop_after)
    return opened.run(job, clock() + seconds, same_test)


def solver(body):
    """A search.py whose `solve` has this body, and a `fine` that works."""
    indented = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"import os, sys, time\ndef solve(meter):\n{indented}\ndef fine(meter): return 'fine'\n"


def is_gone_soon(pid):
    give_up = time.monotonic() + 20
    while time.monotonic() < give_up:
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except (FileNotFoundError, ProcessLookupError):
            return True
        time.sleep(0.01)
    return False
