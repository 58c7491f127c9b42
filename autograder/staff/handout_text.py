"""The handout's text: template/README.md, with a section for each part that is switched on.

Points, tests and limits are filled in from the assignment, so they cannot drift from the grader.
A course replaces a part's section with handout/<id>.md. README.md and README.html both come from
this text, and differ only in how they show a run.
"""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import jinja2
from markdown_it import MarkdownIt

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.part import CHANGES_FILE, Part, discover_parts
from autograder.report.text import listed
from autograder.results import total
from autograder.rubric import RubricItem, read_rubric
from autograder.staff.folders import Files, files_in, read_file
from autograder.staff.handout_page.page import TEST_COLUMNS, as_figure, web_page
from autograder.staff.handout_page.runs import Run, Runs

SECTIONS = "handout"  # In the course's folder.
ATTACHMENTS = "data/handout"  # In the download.
_BRING = (
    "The other parts need some code that you wrote earlier. Copy it into its TODOs. These tests "
    "earn no points, but if they fail, the other parts may fail too. The rules follow.\n\n"
)
# The members of a problem's rules that its section states.
_STATED = "arguments", "move_cost", "moves", "is_goal", "estimate", "consistent_h", "inadmissible_h"
_OPEN_THE_PAGE = (
    "> Open `README.html` in a browser. It has this text, with examples that you can step through."
    "\n\n"
)
_RUN_MARK = re.compile(r"\s*\0run (\d+)\0\s*")
_HTML_LINK = re.compile(r"""\b(?:src|href)=["']([^"']+)""")


@dataclass(frozen=True)
class HandoutText:
    title: str
    text: str  # Markdown, with a mark in the place of each run.
    runs: list[Run]
    attachments: Files
    others: Files  # The rest of the download.

    def files(self) -> Files:
        """What it adds to the download."""
        markdown = _OPEN_THE_PAGE + self._with_runs(lambda run: run.text)
        pages = {"README.md": markdown, "README.html": self.web_page(is_alone=False)}
        return self.attachments | {name: text.encode() for name, text in pages.items()}

    def web_page(self, *, is_alone: bool) -> str:
        files = self.others | self.attachments
        return web_page(self.title, self._with_runs(as_figure), files, is_alone=is_alone)

    def _with_runs(self, show: Callable[[Run], str]) -> str:
        return _RUN_MARK.sub(lambda mark: f"\n\n{show(self.runs[int(mark[1])])}\n\n", self.text)


def handout_text(assignment: Assignment, others: Files) -> HandoutText:
    """`others` is the rest of the download."""
    with Runs(assignment) as recorder:
        return _handout_text(assignment, others, recorder)


def _handout_text(assignment: Assignment, others: Files, recorder: Runs) -> HandoutText:
    tests = read_rubric(assignment)
    points = {id: f"{n:g}" for id, n in assignment.points.items() if id not in assignment.brought}
    hidden = [test.points for test in tests if test.hidden and not test.extra_credit]
    facts = {
        "settings": assignment.settings,
        "rules": assignment.rules,
        "version": assignment.version,
        "parts": [part for part in assignment.parts if part.id in points],
        "brought": assignment.brought,
        "points": {id: amount + _extra(assignment, id) for id, amount in points.items()},
        "total": f"{assignment.total_points:g}",
        "hidden_total": f"{total(hidden):g}",
        "file_names": assignment.student_files,
        "files": listed([f"`{name}`" for name in assignment.student_files]),
    }
    own = assignment.root / SECTIONS
    sources = {section_file(assignment, part).name for part in assignment.parts}
    _refuse_misnamed_sections(assignment)
    files = {
        f"{ATTACHMENTS}/{path.relative_to(own).as_posix()}": read_file(path)
        for path in files_in(own)
        if path.name not in sources and path.stem not in assignment.settings.parts
    }

    runs: list[Run] = []

    def run(path: Path, part: Part | None, function: str, **problem: Any) -> str:
        try:
            runs.append(recorder.record(part, function, **problem))
        except (AttributeError, TypeError, ValueError) as error:
            raise KitError(f"{path}: the run of {function} cannot be shown: {error}") from error
        return f"\0run {len(runs) - 1}\0"

    def page(path: Path, part: Part | None = None, **more: Any) -> str:
        text = _render(path, {**facts, **more, "run": partial(run, path, part)})
        is_kits = part is None or part.is_built_in
        for line in text.splitlines():
            if (right := assignment.rules.reword(line, moves=is_kits)) != line:
                raise KitError(
                    f"{path}: contradicts [rules] in {assignment.settings_file}.\n"
                    f"It says:        {line}\nThe rules mean: {right}"
                )
        return _with_attachments(text, path, assignment, files, others)

    def section(part: Part) -> str:
        file = section_file(assignment, part)
        _refuse_if_outdated(assignment, part, file)
        worth = f"{points.get(part.id, 'no')} points{_extra(assignment, part.id)}"
        return (
            f"## {_literal(part.heading)} ({worth})"
            f"\n\n{'' if part.id in points else _BRING}"
            f"{part.renamed(page(file, part, options=assignment.options(part)))}\n"
            f"{_table([test for test in tests if test.part == part])}"
        )

    sections = list(map(section, assignment.parts))
    # The sections go in last, since their links are relative to their own files.
    marks = [f"\0{number}\0" for number in range(len(sections))]
    readme = page(assignment.provided_folder / "README.md", sections=marks)
    for mark, text in zip(marks, sections, strict=True):
        readme = readme.replace(mark, text)
    return HandoutText(assignment.settings.title, readme, runs, files, others)


def _extra(assignment: Assignment, part_id: str) -> str:
    return " of extra credit, outside the total" if part_id in assignment.extra_credit else ""


def section_file(assignment: Assignment, part: Part) -> Path:
    own = assignment.root / SECTIONS / f"{part.id}.md"
    for file in own, part.folder / "staff" / "handout.md":
        if file.is_file():
            return file
    raise KitError(f"{own}: is missing. Write the handout's section for Part {part.numeral} there.")


def _refuse_if_outdated(assignment: Assignment, part: Part, file: Path) -> None:
    """The kit's section states the kit's rules. Only another name for the class can be put in."""
    problem, own = part.changed_problem, assignment.root / SECTIONS / f"{part.id}.md"
    if problem and file != own and part.id not in assignment.brought and problem.changes(*_STATED):
        raise KitError(
            f"{own}: is missing. {CHANGES_FILE} changes the rules that the kit's section states. "
            f"Run `searchlab section {part.id}`, and describe your rules in the copy."
        )


def copy_section(assignment: Assignment, part_id: str) -> Path:
    parts, copy = discover_parts(assignment.root), assignment.root / SECTIONS / f"{part_id}.md"
    if part_id not in parts:
        raise KitError(f"There is no part {part_id!r}, only {', '.join(parts)}.")
    if copy.exists():
        raise KitError(f"{copy}: exists already, so it was left alone.")
    write_atomically(copy, read_file(section_file(assignment, parts[part_id])))
    return copy


def _refuse_misnamed_sections(assignment: Assignment) -> None:
    """A slip in the name would hand out the kit's section, and the course's as an attachment."""
    for path in (assignment.root / SECTIONS).glob("*.md"):
        plain = re.sub(r"\W", "_", path.stem.lower())
        if plain != path.stem and plain in assignment.settings.parts:
            raise KitError(f"{path}: to replace that part's section, name it {plain}.md.")


def _with_attachments(
    text: str, source: Path, assignment: Assignment, files: Files, others: Files
) -> str:
    """Add what the text links to to `files`, and make the links lead there."""
    root = assignment.root
    for link in _links(text):
        address = urlsplit(link)
        name = posixpath.normpath(unquote(address.path))
        is_handed_out = any(f"{other}/".startswith(f"{name}/") for other in others)
        if address.scheme or address.netloc or not address.path or is_handed_out:
            continue
        target = (source.parent / name).resolve()
        is_private = target.suffix == ".py" and source.parent.name == "staff"
        if not target.is_file():
            raise KitError(f"{source}: the link {link} is broken: there is no file {target}.")
        if is_private or not target.is_relative_to(source.parent.resolve()):
            raise KitError(
                f"{source}: the link {link} leads to a file that may be private. "
                f"To hand it out, copy it to {root / SECTIONS} and link to it from there."
            )
        folder = "" if source.parent == root / SECTIONS else f"{source.parent.name}/"
        folder = f"{source.parents[1].name}/" if folder == "staff/" else folder
        files[f"{ATTACHMENTS}/{folder}{name}"] = read_file(target)
        moved = quote(f"{ATTACHMENTS}/{folder}{name}")
        for spelling in {address.path, unquote(address.path)}:
            after_opening = (
                rf"""((?:\]\(|\]:)\s*<?|(?:src|href)=["']){re.escape(spelling)}(?![\w./])"""
            )
            text = re.sub(after_opening, rf"\g<1>{moved}", text)
    return text


def _links(text: str) -> list[str]:
    tokens = [inner for token in MarkdownIt().parse(text) for inner in token.children or [token]]
    links = [
        str(token.attrs[key]) for token in tokens for key in ("href", "src") if key in token.attrs
    ]
    html = (token.content for token in tokens if token.type.startswith("html"))
    return list(dict.fromkeys([*links, *_HTML_LINK.findall("".join(html))]))


def _table(tests: list[RubricItem]) -> str:
    rows = [
        f"| {test.id}{' (hidden)' if test.hidden else ''} "
        f"| {_literal(test.title)} | {test.points:g} |"
        for test in tests
    ]
    return "\n".join([f"| {' | '.join(TEST_COLUMNS)} |", "|---|---|---|", *rows, ""])


def _literal(title: str) -> str:
    """Markdown that shows the title as it is. What stands in backticks is code already."""
    pieces = re.split("(`[^`]*`)", title)
    pieces[::2] = [re.sub(r"<(?=\S)", r"\\<", text).replace("__", r"\_\_") for text in pieces[::2]]
    return "".join(pieces).replace("|", r"\|")


def _render(path: Path, facts: dict[str, Any]) -> str:
    # The result is Markdown, so HTML escaping would only garble it.
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["literal"] = _literal
    try:
        return environment.from_string(path.read_text(encoding="utf-8-sig")).render(facts)
    except (OSError, UnicodeDecodeError, TypeError, jinja2.TemplateError) as error:
        raise KitError(f"{path}: cannot be made into the handout: {error}") from error
