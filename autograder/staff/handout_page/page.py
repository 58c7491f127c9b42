"""Making the handout's Markdown into one HTML file, which asks the network for nothing."""

import base64
import html
import mimetypes
import posixpath
import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import jinja2
from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt

from autograder.staff.folders import Files
from autograder.staff.handout_page.runs import Run
from autograder.student.replay.page import page_text

SIGNATURE = '<meta name="generator" content="searchlab handout">'
TEST_COLUMNS = ["Test", "What it checks", "Points"]
_RUN = "@RUN@"  # In the player's page, where page.js puts a run's data.


def as_figure(run: Run) -> str:
    """Markdown for a run. Where scripts do not run, the reader still has its steps."""
    return (
        f'<figure class="run" data-function="{html.escape(run.function)}" '
        f'data-run="{html.escape(run.data)}">\n'
        "<details open><summary>The whole run as a table</summary>\n\n"
        f"{run.text}\n\n</details>\n</figure>"
    )


def web_page(title: str, markdown: str, files: Files, *, is_alone: bool) -> str:
    """`files` is the download. A page that `is_alone` cannot link to those, so it holds them."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    body = BeautifulSoup(parser.render(markdown), "html.parser")
    for table in body.select("table"):  # A wide one scrolls by itself on a phone.
        box = table.wrap(body.new_tag("div", attrs={"class": "table"}))
        if [cell.get_text() for cell in table.select("th")] == TEST_COLUMNS:
            # It repeats what its section has asked for, so the reader may pass over it.
            fold = box.wrap(body.new_tag("details", attrs={"class": "tests", "open": ""}))
            summary = body.new_tag("summary")
            summary.string = "The tests of this part, and their points"
            fold.insert(0, summary)
    for tag in body.select("[src]"):
        if (name := _local_name(tag, "src")) in files:
            tag["src"] = _data_address(name, files[name])
    for link in body.select("a[href]") if is_alone else []:
        if (name := _local_name(link, "href")) in files:
            link["href"] = _data_address(name, files[name])
            link["download"] = posixpath.basename(name)
        elif name:  # A folder of the download.
            link.unwrap()

    contents = _contents(body)
    # A course's frame may lack a heading to which one of the kit's sections links.
    places = {"", *(tag.get("id") or tag["name"] for tag in body.select("[id], a[name]"))}
    for link in body.select("a[href^='#']"):
        if unquote(str(link["href"])[1:]) not in places:
            link.unwrap()
    heading = body.h1.extract() if body.h1 and body.h1 is body.find() else ""
    player = page_text("A small run", "", _RUN, _read("example.css"), _read("example.js"))
    template = jinja2.Environment(autoescape=True).from_string(_read("page.html.j2"))
    return template.render(
        title=title,
        signature=SIGNATURE,
        heading=str(heading),
        contents=contents,
        body=str(body),
        player=player.split(_RUN) if body.select("figure.run") else [],
        style=_read("page.css"),
        script=_read("page.js"),
    )


def _contents(body: BeautifulSoup) -> list[tuple[str, str, str]]:
    """Give each heading the id that it has on GitHub. Returns (tag, id, text) of the main ones."""
    times: Counter[str] = Counter()
    entries = []
    for heading in body.select("h1, h2, h3, h4, h5, h6"):
        text = heading.get_text().strip()
        slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
        heading["id"] = heading.get("id") or (f"{slug}-{times[slug]}" if times[slug] else slug)
        times[slug] += 1
        if heading.name in ("h2", "h3"):
            entries.append((heading.name, str(heading["id"]), text))
    return entries


def _local_name(tag: Tag, attribute: str) -> str:
    """The file that it leads to; empty for another site, or for a place on this page."""
    address = urlsplit(str(tag[attribute]))
    if address.scheme or address.netloc or not address.path:
        return ""
    return posixpath.normpath(unquote(address.path))


def _data_address(name: str, content: bytes) -> str:
    # A table of its own leaves out this machine's, so that the page is the same on any machine.
    kind = mimetypes.MimeTypes().guess_type(name)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
