"""Mutants of a course's own state class: its reference, with one small slip each."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from autograder.problems import SearchProblem
from autograder.staff.template import solution_lines

ON_ONE_STATE = "get_neighbors", "is_goal", "compute_heuristic"
ON_A_PAIR = "__lt__", "__eq__", "__hash__"

_OTHER_NAMES = {
    "any": "all",
    "all": "any",
    "min": "max",
    "max": "min",
    "sum": "max",
    "abs": "float",
}
_OTHER_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}


@dataclass(frozen=True)
class Mutant:
    """The source, with `new` in place of its characters from `start` to `end`."""

    start: int
    end: int
    new: str
    methods: tuple[str, ...]  # Those in which the change can show.
    description: str


def mutants_of(file: Path, numeral: str, rules: type[SearchProblem]) -> tuple[str, list[Mutant]]:
    """The file's text, and the mutants of what students write for this part."""
    source = file.read_text(encoding="utf-8-sig")
    lines, written = source.split("\n"), solution_lines(file, source, numeral)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(line: int, byte: int) -> int:
        return starts[line - 1] + len(lines[line - 1].encode()[:byte].decode())

    mutants = {}
    functions = list(_functions(ast.parse(source), rules.state_class))
    designed = _only_for(functions, {each.method for each in rules.designed_heuristics()})
    for function in functions:
        is_tested = function.name in (*ON_ONE_STATE, *ON_A_PAIR)
        methods = (function.name,) if is_tested else ON_ONE_STATE
        for node in ast.walk(function) if function.name not in designed else ():
            if isinstance(node, ast.expr | ast.stmt) and node.lineno in written:
                start = offset(node.lineno, node.col_offset)
                end = offset(node.end_lineno or 0, node.end_col_offset or 0)
                for new in _slips(node):
                    text = new if isinstance(node, ast.stmt) else f"({new})"
                    before = source[starts[node.lineno - 1] : start].lstrip()
                    after = source[end:].partition("\n")[0]
                    what = f"{function.name}, line {node.lineno}: `{before}{text}{after}`"
                    mutants[start, end, new] = Mutant(start, end, text, methods, what)
    return source, [mutants[key] for key in sorted(mutants)]


def _only_for(functions: list[ast.FunctionDef], designed: set[str]) -> set[str]:
    """The designed heuristics, and the helpers that nothing else uses. Any h may be right."""
    users: dict[str, set[str]] = {function.name: set() for function in functions}
    for function in functions:
        for node in ast.walk(function):
            name = getattr(node, "attr", None) or getattr(node, "id", None)
            if name in users and name not in (function.name, *ON_ONE_STATE, *ON_A_PAIR):
                users[name].add(function.name)
    found = set(designed)
    while more := {name for name, by in users.items() if by and by <= found} - found:
        found |= more
    return found


def _functions(tree: ast.Module, class_name: str) -> Iterator[ast.FunctionDef]:
    """The class's methods, and the functions that may be its helpers."""
    for node in tree.body:
        members = (
            node.body if isinstance(node, ast.ClassDef) and node.name == class_name else [node]
        )
        yield from (member for member in members if isinstance(member, ast.FunctionDef))


def _slips(node: ast.expr | ast.stmt) -> Iterator[str]:
    """What a novice might write in place of this node."""

    def changed(**fields: object) -> str:
        other = copy.copy(node)
        vars(other).update(fields)
        return ast.unparse(other)

    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (changed(op=other()) for other in _OTHER_OPERATORS.get(type(node.op), []))
    match node:
        case ast.BoolOp(values=values):  # One condition is forgotten.
            for gone in values:
                yield changed(values=[value for value in values if value is not gone])
        case ast.BinOp(left=left, right=right):  # So is a term, or a factor.
            yield from map(ast.unparse, (left, right))
        case ast.Compare(ops=ops):
            yield from ("True", "False")
            for at, op in enumerate(ops):
                for other in _OTHER_OPERATORS.get(type(op), []):
                    yield changed(ops=[*ops[:at], other(), *ops[at + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield ast.unparse(operand)
        case ast.IfExp(body=body, orelse=orelse):
            yield from map(ast.unparse, (body, orelse))
        case ast.Constant(value=bool(value)):
            yield str(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (str(value + 1), str(value - 1))
        case ast.Call(func=ast.Name(id=name)) if name in _OTHER_NAMES:
            yield changed(func=ast.Name(_OTHER_NAMES[name]))
        case ast.Call(func=ast.Name(id="sorted"), args=[items]):
            yield f"list({ast.unparse(items)})"
        case ast.AugAssign(target=target, value=value):
            yield f"{ast.unparse(target)} = {ast.unparse(value)}"
        case ast.Continue():
            yield from ("pass", "break")
        case ast.Break() | ast.Expr(value=ast.Call()):
            yield "pass"
