"""Writing the practice page, and opening it."""

import json
import os
import sys
import webbrowser
from dataclasses import asdict
from pathlib import Path
from random import Random
from string import Template

from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.part import discover_parts
from autograder.rules import Rules
from autograder.student.practice.exercise import Topic
from autograder.student.practice.searches import a_star_topic, bfs_topic
from autograder.student.practice.syllabus import Syllabus

_HERE = Path(__file__).parent


def practise(root: Path, name: str) -> int:
    """Write the page to the file `name`. With no name, write it beside main.py and open it."""
    file = Path(name) if name else root / "practice.html"
    if file.suffix.lower() not in (".html", ".htm"):
        raise KitError(f"--practice {file}: the name must end in .html")
    # No seed of the course's is used, so the page tells nothing of a quiz or a hidden problem.
    write_page(file, topics_of(root, Random()))
    print(f"Wrote {file}. Run this again for new questions.", flush=True)
    if name or not _open_in_browser(file):
        print("Open it in a browser.")
    return 0


def topics_of(root: Path, random: Random) -> list[Topic]:
    syllabus, topics = Syllabus.read(root), []
    if syllabus.has_bfs:
        topics.append(bfs_topic(random))
    if syllabus.has_a_star:
        topics.append(a_star_topic(random, Rules(tie_break=syllabus.tie_break)))
    for part in discover_parts(root).values():
        if part.id in syllabus.parts and part.has_module("practice"):
            topics += part.module("practice").practice_topics(random)
    if not topics:
        raise KitError("--practice: no part of this assignment has practice questions.")
    return topics


def write_page(file: Path, topics: list[Topic]) -> None:
    def read(name: str) -> str:
        return (_HERE / name).read_text(encoding="utf-8")

    page = Template(read("page.html")).substitute(
        style=read("../replay/style.css") + read("practice.css"),
        script=read("practice.js"),
        # With no "<" left in it, nothing in the data can close the <script> that holds it.
        data=json.dumps([asdict(topic) for topic in topics]).replace("<", "\\u003c"),
    )
    write_atomically(file, page)


def _open_in_browser(file: Path) -> bool:
    # With no display, Python would start a text browser, in which the page cannot work.
    signs = "DISPLAY", "WAYLAND_DISPLAY", "BROWSER"
    if sys.platform == "linux" and not any(map(os.environ.get, signs)):
        return False
    return webbrowser.open(file.resolve().as_uri())
