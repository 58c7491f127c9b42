"""What a replay page is made of, and writing it."""

import html
import json
import sys
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from autograder.files import write_atomically
from autograder.student.replay.code import code_of

Notes = Sequence[Any]  # As a `Recorder` made them. From the sandbox, they may be anything.

_SCRIPTS = "history.js stages.js graph.js frontier.js tree.js code.js player.js"


class Blame(NamedTuple):
    """The first wrong step of a run."""

    number: int
    why: str
    method: str = ""  # That of the state which is at fault, if it is not the search.
    passed_over: str = ""  # The state whose turn it was.


@dataclass
class Picture:
    """What a page shows of a run, apart from the code."""

    data: dict[str, Any]  # For the page's script. Its "view" says which part of that draws it.
    effort: str  # Such as "12 states expanded".
    wrong: Blame | None = None


class Replay(NamedTuple):
    """How to replay a job. A part's `replay.py` gives one from its `replay_of(job, utils)`."""

    probe: str  # Like the job's own, but its meter is a `Recorder`.
    arguments: dict[str, Any]
    picture: Callable[[Notes, Any], Picture]  # From the notes, and what the probe returned.


class Example(NamedTuple):
    """A small run for the handout. A part's `replay.py` gives one from its `example_of`."""

    module: str  # Of the reference, such as "games".
    replay: Replay
    problem: str  # As text, for a reader who cannot use the player.
    has_frontier: bool = True  # False for a search that remembers only the path that it is on.


class Ending(NamedTuple):
    """What the page says of the run as a whole."""

    title: str
    subtitle: str
    status: str  # As a `Result`'s.
    message: str
    report: str = ""  # All that the grader says of the test.
    lines: Sequence[str] = ()  # Those that the report shows, such as "search.py:44".


def write_page(
    file: Path, picture: Picture, ending: Ending, notes: Notes, sources: Mapping[str, bytes]
) -> None:
    page = page_text(ending.title, ending.subtitle, run_data(picture, ending, notes, sources))
    write_atomically(file, page.encode("utf-8", errors="replace"))
    wrong = picture.wrong
    found = f" Step {wrong.number:,} is the first wrong step." if wrong else ""
    sys.stdout.flush()
    print(f"Wrote {file}. Open it in a browser.{found}", file=sys.stderr)


def run_data(picture: Picture, ending: Ending, notes: Notes, sources: Mapping[str, bytes]) -> str:
    """What the page's script reads, as JSON."""
    run = {
        **picture.data,
        **ending._asdict(),
        "code": code_of(notes, sources),
        "isCut": ["cut"] in notes,
        "wrong": picture.wrong and picture.wrong._asdict(),
    }
    # With no "<" left in it, nothing in the data can close the <script> that holds it.
    return json.dumps(run, separators=(",", ":")).replace("<", "\\u003c")


def page_text(title: str, subtitle: str, data: str, style: str = "", script: str = "") -> str:
    """`style` is added to the page's own, and `script` runs just before the player starts."""
    *views, player = map(_read, _SCRIPTS.split())
    return Template(_read("page.html")).substitute(
        title=html.escape(title),
        subtitle=html.escape(subtitle),
        style=_read("style.css") + style,
        script="\n".join([*views, script, player]),
        data=data,
        digest=zlib.crc32(data.encode()),
    )


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
