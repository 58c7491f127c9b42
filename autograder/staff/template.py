"""`searchlab template`: the students' files, made from the reference.

    # BEGIN SOLUTION(II, III): What to do here,
    #   on as many lines as it takes.
    the reference's code
    # END SOLUTION

becomes a TODO. The first numeral is that of the part that it belongs to, and the others are those
of parts that need it. If none of them is switched on, the whole function or class is left out.
Otherwise the first that is on, brought or provided decides: a provided part's code is left in.
A part need not be listed in a function that its `needs` names, nor in those that this one calls.

Outside a function, a region with no instructions holds helpers of the reference. It leaves no TODO.
"""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from symtable import SymbolTable, symtable
from typing import Literal, NamedTuple

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.part import Part, discover_parts

Role = Literal["on", "brought", "provided"]

_BEGIN = re.compile(r"(\s*)# BEGIN SOLUTION\(([\w, ]+)\)(?:: (.*)|\s*)")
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
    files = {
        name: _reworded(assignment, without_solutions(solution / name, roles, assignment.parts))
        for name in assignment.student_files
    }
    for part in assignment.parts:
        problem = part.own_problem
        if problem and f"): {problem.state_class}." not in files["state.py"]:
            raise KitError(
                f"{solution / 'state.py'}: {problem.state_class} leaves students nothing to "
                f"write. Put `# BEGIN SOLUTION({part.numeral}): instructions` and `{_END}` round "
                "each answer."
            )
    return files


def _reworded(assignment: Assignment, template: str) -> str:
    """A course's own parts have their own orders of moves."""
    own = [f"TODO({part.numeral})" for part in assignment.parts if not part.is_built_in]
    return "".join(
        assignment.rules.reword(definition, moves=not any(todo in definition for todo in own))
        for definition in re.split("(?m)^(?=class |def )", template)
    )


def without_solutions(path: Path, roles: Mapping[str, Role], parts: Sequence[Part] = ()) -> str:
    """`roles` is by numeral. What the `parts` need is kept, though no region lists them."""
    try:
        source = path.read_text(encoding="utf-8-sig")
        tree = ast.parse(source)
    except (OSError, UnicodeDecodeError, SyntaxError) as error:
        raise KitError(f"{path}: cannot be read: {error}") from error
    lines = dict(enumerate(source.split("\n"), 1))
    needed = {part.numeral: _with_callees(tree, part.needs) for part in parts}
    for region in _regions(path, list(lines.values())):
        owners, place = _owners(tree, region), f"{path}, line {region.first}"
        if any(isinstance(owner, ast.FunctionDef) for owner in owners) != bool(region.instructions):
            raise KitError(
                f"{place}: a region within a function needs instructions after a colon. "
                "One outside a function holds helpers that students never see, and has none."
            )
        users = [numeral for numeral, names in needed.items() if owners and owners[0].name in names]
        numerals = [numeral for numeral in [*region.numerals, *users] if numeral in roles]
        is_needed = any(roles[numeral] == "on" for numeral in numerals)
        left_out = [*range(region.first, region.last + 1)]
        if is_needed and roles[numerals[0]] == "provided":
            left_out = [*left_out[: len(region.instructions) or 1], region.last]
        elif is_needed and region.instructions:
            if roles[numerals[0]] == "brought":
                region.instructions.append("#   You wrote this earlier. Copy your own code here.")
            name = ".".join(owner.name for owner in owners)
            lines[left_out.pop(0)] = _todo(region, numerals[0], name)
        elif region.instructions:
            first = min(node.lineno for node in [owners[0], *owners[0].decorator_list])
            left_out += range(first, (owners[0].end_lineno or 0) + 1)
        for number in left_out:
            lines.pop(number, None)
    text = re.sub("\n{4,}", "\n\n\n", "\n".join(lines.values())).rstrip() + "\n"
    _refuse_if_broken(path, source, text)
    return text


def _with_callees(tree: ast.Module, names: Sequence[str]) -> set[str]:
    """Those of these functions and classes that the module defines, and all that they use."""
    defined = {node.name: node for node in tree.body if isinstance(node, _DEFINITIONS)}
    reached = [name for name in names if name in defined]
    for name in reached:
        used = {node.id for node in ast.walk(defined[name]) if isinstance(node, ast.Name)}
        reached += used.intersection(defined).difference(reached)
    return set(reached)


def names_left_out(assignment: Assignment) -> set[str]:
    """The functions and classes that the reference defines, and the template does not."""
    names: set[str] = set()
    for name, template in template_files(assignment).items():
        reference = (assignment.root / "solution" / name).read_text(encoding="utf-8-sig")
        whole, given = (_defined(symtable(text, name, "exec")) for text in (reference, template))
        names |= whole - given
    return names


def solution_lines(path: Path, source: str, numeral: str) -> set[int]:
    """The numbers of the lines that students write for this part."""
    regions = (each for each in _regions(path, source.split("\n")) if each.numerals[0] == numeral)
    return {number for each in regions for number in range(each.first, each.last)}


def _refuse_if_broken(path: Path, reference: str, template: str) -> None:
    """What students are given must not need anything that was left out."""
    try:
        whole, given = (symtable(text, path.name, "exec") for text in (reference, template))
    except SyntaxError as error:
        raise KitError(f"{path}: is not Python without its solutions: {error.msg}.") from error
    if lost := sorted((_defined(whole) - _defined(given)).intersection(_globals_used(given))):
        raise KitError(
            f"{path}: the template would use {lost[0]}, but not have it. Add the numerals of the "
            "parts that need it to its region, or move the code that uses it into a region."
        )


def _defined(module: SymbolTable) -> set[str]:
    return {at.get_name() for at in module.get_symbols() if at.is_assigned() or at.is_imported()}


def _globals_used(scope: SymbolTable) -> Iterator[str]:
    yield from (
        at.get_name() for at in scope.get_symbols() if at.is_global() and at.is_referenced()
    )
    for inner in scope.get_children():
        yield from _globals_used(inner)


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
        more = takewhile(lambda line: line.startswith("#   "), map(str.strip, lines[first:]))
        instructions = [] if begin[3] is None else [begin[3], *more]
        regions.append(_Region(first, last, begin[1], re.findall(r"\w+", begin[2]), instructions))
    return regions
