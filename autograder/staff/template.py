"""`searchlab template`: the students' files, made from the reference.

    # BEGIN SOLUTION(II, III): What to do here,
    #   on as many lines as it takes.
    the reference's code
    # END SOLUTION

becomes a TODO. The first numeral is that of the part that it belongs to, and the others are those
of parts that need it. If none of them is switched on, the whole function or class is left out.
Otherwise the first that is on, brought or provided decides: a provided part's code is left in.
"""

import ast
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.part import discover_parts

Role = Literal["on", "brought", "provided"]

_BEGIN = re.compile(r"( *)# BEGIN SOLUTION\(([\w, ]+)\): (.*)")
_END = "# END SOLUTION"
_DEFINITIONS = ast.FunctionDef | ast.ClassDef


class _Region(NamedTuple):
    first: int  # Line numbers count from 1.
    last: int
    indent: str
    numerals: list[str]
    instructions: list[str]


def template_files(assignment: Assignment) -> dict[str, str]:
    known = discover_parts(assignment.root)
    roles: dict[str, Role] = {
        known[id].numeral: "provided"
        for id, part in assignment.settings.parts.items()
        if part.provided
    }
    roles |= {
        p.numeral: "brought" if p.id in assignment.brought else "on" for p in assignment.parts
    }
    solution = assignment.root / "solution"
    return {
        name: assignment.rules.reword(without_solutions(solution / name, roles))
        for name in assignment.student_files
    }


def without_solutions(path: Path, roles: Mapping[str, Role]) -> str:
    """`roles` is by numeral."""
    try:
        source = path.read_text(encoding="utf-8-sig")
        tree = ast.parse(source)
    except (OSError, UnicodeDecodeError, SyntaxError) as error:
        raise KitError(f"{path}: cannot be read: {error}") from error
    lines = dict(enumerate(source.splitlines(), 1))
    regions = _regions(path, list(lines.values()))
    for region in regions:
        owners = _owners(tree, region)
        if not owners:
            raise KitError(f"{path}, line {region.first}: a solution must lie within a function.")
        numerals = [numeral for numeral in region.numerals if numeral in roles]
        is_needed = any(roles[numeral] == "on" for numeral in numerals)
        if is_needed and roles[numerals[0]] == "provided":
            for number in [
                *range(region.first, region.first + len(region.instructions)),
                region.last,
            ]:
                lines.pop(number, None)
            continue
        for number in range(region.first, region.last + 1):
            lines.pop(number, None)
        if is_needed:
            if roles[numerals[0]] == "brought":
                region.instructions.append("#   You wrote this earlier. Copy your own code here.")
            name = ".".join(owner.name for owner in owners)
            lines[region.first] = _todo(region, numerals[0], name)
        else:
            for number in range(owners[0].lineno, (owners[0].end_lineno or 0) + 1):
                lines.pop(number, None)
    text = "\n".join(lines[number] for number in sorted(lines))
    return re.sub("\n{4,}", "\n\n\n", text).rstrip() + "\n"


def _todo(region: _Region, numeral: str, name: str) -> str:
    first, *rest = region.instructions
    stub = f'raise NotImplementedError("TODO({numeral}): {name}")'
    return "\n".join(region.indent + line for line in [f"# TODO({numeral}): {first}", *rest, stub])


def _owners(scope: ast.AST, region: _Region) -> list[ast.FunctionDef | ast.ClassDef]:
    """The class and function around a region, outermost first."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, _DEFINITIONS) and node.lineno < region.first < (node.end_lineno or 0):
            return [node, *_owners(node, region)]
    return []


def _regions(path: Path, lines: list[str]) -> list[_Region]:
    """A marker that is mistyped or unmatched is an error: it could let a solution through."""
    markers = [
        number
        for number, line in enumerate(lines, 1)
        if re.search(r"(?i)#\s*(begin|end)\W*solution", line)
    ]
    if not markers:
        raise KitError(f"{path}: has no solution region, so students would get the answers.")
    regions = []
    for first, last in zip(markers[::2], [*markers[1::2], 0], strict=False):
        begin = _BEGIN.fullmatch(lines[first - 1])
        if not begin or not last or lines[last - 1].strip() != _END:
            raise KitError(
                f"{path}, line {first}: a region runs from "
                f"`# BEGIN SOLUTION(numeral): instructions` to `{_END}`."
            )
        instructions = [begin[3]]
        while (line := lines[first + len(instructions) - 1].strip()).startswith("#   "):
            instructions.append(line)
        regions.append(_Region(first, last, begin[1], re.findall(r"\w+", begin[2]), instructions))
    return regions
