"""Rewriting a student's functions so that they tell a tracer what they do as they do it.

    def double(n):              def double(n):
        if n > 0:                   with __tracer__(0, n) as __call__:
            return 2 * n                if __call__.test(__call__.line(1), __call__.saw(1, ...)):
                                            __call__.line(2)
                                            return __call__.gives(2 * __call__.saw(2, n))

Each hook hands back the value that it is given. So every expression is still evaluated once, in
its turn, and a value in a trace is one that the code really had. Line numbers do not change.
"""

import ast
from dataclasses import dataclass, field
from typing import Any, Literal

TRACER, CALL = "__tracer__", "__call__"
_LONGEST_SOURCE = 80

Role = Literal[
    "read",  # A variable, `a.b` or `a[b]`.
    "call",
    "compare",  # With ==, < and the like.
    "test",  # With `is` or `in`.
    "operand",  # Any other side of a comparison.
    "xor",
    "part",  # The `a` of `a.b`, or anything in a comprehension. It is kept only at a crash.
]

_KINDS = {ast.If: "if", ast.While: "while", ast.For: "for", ast.Return: "return"}
_KINDS |= {ast.Assign: "assign", ast.AugAssign: "assign", ast.AnnAssign: "assign", ast.Expr: "do"}
_REPEATED = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda
_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


@dataclass
class Site:
    """A statement, or the head of one that has a block."""

    file: str
    function: str
    kind: str
    line: int
    last_line: int  # Of its head.
    block_end: int
    reads: list[str] = field(default_factory=list)  # Names of variables.
    binds: list[str] = field(default_factory=list)  # The variables that it gives a new value.
    stores: list[ast.expr] = field(default_factory=list)  # Such targets as `a[b]` and `a.b`.


@dataclass
class Spot:
    """An expression whose value is reported."""

    site: int
    role: Role
    node: ast.expr
    operands: list["int | ast.expr"] = field(default_factory=list)  # A spot, or a constant.

    @property
    def callee(self) -> str:
        function = getattr(self.node, "func", None)
        return getattr(function, "attr", "") or getattr(function, "id", "")

    @property
    def signs(self) -> list[str]:
        return [_SIGNS[type(sign)] for sign in getattr(self.node, "ops", [])]


class Instrumenter:
    """Numbers the statements and expressions of all the files that it rewrites."""

    def __init__(self) -> None:
        self.sites: list[Site] = []
        self.spots: list[Spot] = []
        self._lines: dict[str, list[bytes]] = {}
        self._file = self._function = ""

    def rewrite(self, tree: ast.Module, file: str, source: str) -> None:
        self._file, self._lines[file] = file, source.encode().splitlines()
        self._find_functions(tree.body, "")

    def source_of(self, node: ast.expr, file: str) -> str:
        """As the student wrote it, on one line."""
        lines = self._lines[file][node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        text = " ".join(b" ".join(lines).decode(errors="replace").split())
        return text if len(text) <= _LONGEST_SOURCE else text[: _LONGEST_SOURCE - 3] + "..."

    def _find_functions(self, block: list[ast.stmt], owner: str) -> None:
        for node in block:
            if isinstance(node, ast.FunctionDef):
                self._rewrite_function(node, owner + node.name)
            elif isinstance(node, ast.ClassDef):
                self._find_functions(node.body, f"{node.name}.")
            elif not isinstance(node, ast.AsyncFunctionDef):
                for holder, name in _blocks_of(node):
                    self._find_functions(getattr(holder, name), owner)

    def _rewrite_function(self, node: ast.FunctionDef, name: str) -> None:
        outer, self._function = self._function, name
        given = node.args
        parameters = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        site = self._add_site(node, "def", [given_one for given_one in parameters if given_one])
        self.sites[site].binds = [parameter.arg for parameter in parameters if parameter]
        at = _place(node)
        arguments = [ast.Constant(site, **at), *self._bound(site, node)]
        enter = ast.Call(ast.Name(TRACER, ast.Load(), **at), arguments, [], **at)
        item = ast.withitem(enter, ast.Name(CALL, ast.Store(), **at))
        docstring = node.body[:1] if ast.get_docstring(node, clean=False) is not None else []
        body = self._block(node.body[len(docstring) :]) or [ast.Pass(**at)]
        node.body = [*docstring, ast.With([item], body, **at)]
        self._function = outer

    def _block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [new for node in block for new in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AsyncFunctionDef):
            self._find_functions([node], "")
            return [node]
        before: list[ast.stmt] = []
        after: list[ast.stmt] = []
        turn: list[ast.stmt] = []
        if isinstance(node, ast.If | ast.While):
            site = self._add_site(node, _KINDS[type(node)], [node.test])
            test = self._expression(node.test, site)
            node.test = _hook("test", node.test, _hook("line", node, site), test)
        elif isinstance(node, ast.For):
            site = self._add_site(node, "for", [node.target, node.iter])
            node.iter = self._expression(node.iter, site)
            before = [_do("line", node, site)]
            turn = [_do("turn", node, site, *self._bound(site, node))]
        elif not _blocks_of(node) and not _does_nothing(node):
            site = self._add_site(node, _KINDS.get(type(node), "other"), [node])
            self._simple_statement(node, site)
            before = [_do("line", node, site)]
            after = [_do("done", node, *self._bound(site, node))]
        for holder, name in _blocks_of(node):
            setattr(holder, name, self._block(getattr(holder, name)))
        if isinstance(node, ast.For):
            node.body[:0] = turn
        return [*before, node, *after]

    def _simple_statement(self, node: Any, site: int) -> None:
        for target in getattr(node, "targets", None) or [getattr(node, "target", None)]:
            if isinstance(target, ast.Subscript | ast.Attribute | ast.Tuple):
                self._children(target, site, is_repeated=False)
            if isinstance(target, ast.Subscript | ast.Attribute) and isinstance(node, ast.Assign):
                self.sites[site].stores.append(target)
        if isinstance(node, ast.Assert):
            node.test = self._expression(node.test, site)
        value = getattr(node, "value", None)
        if isinstance(node, ast.Return):
            value = value or ast.Constant(None, **_place(node))
            node.value = _hook("gives", node, self._expression(value, site))
        elif type(node) in _KINDS and value is not None:
            node.value = self._expression(value, site)
            if isinstance(node, ast.Assign):
                node.value = _hook("assigns", value, node.value)
            elif isinstance(value, ast.Yield | ast.YieldFrom):
                self.sites[site].kind = "yield" if isinstance(value, ast.Yield) else "yield from"

    def _add_site(self, node: ast.stmt, kind: str, head: list[Any]) -> int:
        last_line = max([node.lineno, *(part.end_lineno for part in head)])
        site = Site(self._file, self._function, kind, node.lineno, last_line, node.end_lineno or 0)
        names = [name for part in head for name in ast.walk(part) if isinstance(name, ast.Name)]
        site.reads = [name.id for name in names if isinstance(name.ctx, ast.Load)]
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            site.reads.append(node.target.id)
        if kind in ("assign", "for"):
            targets: Any = getattr(node, "targets", None) or [getattr(node, "target", None)]
            site.binds = [name for target in targets for name in _names_bound(target)]
        self.sites.append(site)
        return len(self.sites) - 1

    def _bound(self, site: int, node: ast.stmt) -> list[ast.expr]:
        return [ast.Name(name, ast.Load(), **_place(node)) for name in self.sites[site].binds]

    def _expression(
        self, node: ast.expr, site: int, role: Role | None = None, is_repeated: bool = False
    ) -> ast.expr:
        """The expression, with a hook around it and around each of its parts that is worth one."""
        if isinstance(node, ast.Constant | ast.JoinedStr):
            return node
        operands = self._children(node, site, is_repeated or isinstance(node, _REPEATED))
        if isinstance(node, ast.Yield) and node.value:
            node.value = _hook("gives", node, node.value)
        own_role = _role_of(node)
        role = role if role == "part" and own_role == "read" else own_role or role
        if role is None or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return node
        is_kept = role == "xor" or not is_repeated
        self.spots.append(Spot(site, role if is_kept else "part", node, operands))
        return _hook("saw", node, len(self.spots) - 1, node)

    def _children(self, node: Any, site: int, is_repeated: bool) -> list[int | ast.expr]:
        """Rewrite what the node holds. For a comparison, return its operands."""
        operands: list[int | ast.expr] = []

        def rewritten(child: Any, name: str) -> Any:
            if isinstance(child, ast.keyword | ast.comprehension):
                self._children(child, site, is_repeated)
            if not isinstance(child, ast.expr):
                return child
            if name == "func":  # What is called is no value of interest, but its object is.
                if isinstance(child, ast.Attribute):
                    child.value = self._expression(child.value, site, None, is_repeated)
                return child
            role: Role | None = "operand" if isinstance(node, ast.Compare) else None
            if name == "value" and isinstance(node, ast.Attribute | ast.Subscript):
                role = "part"
            new = self._expression(child, site, role, is_repeated)
            if role == "operand":
                operands.append(child if new is child else len(self.spots) - 1)
            return new

        for name, held in ast.iter_fields(node):
            if isinstance(held, list):
                held[:] = [rewritten(child, name) for child in held]
            else:
                setattr(node, name, rewritten(held, name))
        return operands


def _role_of(node: ast.expr) -> Role | None:
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        return "read"
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
        return "xor"
    if isinstance(node, ast.Call):
        return "call"
    if isinstance(node, ast.Compare):
        return "compare" if all(type(sign) in _SIGNS for sign in node.ops) else "test"
    return None


def _names_bound(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for member in target.elts for name in _names_bound(member)]
    if isinstance(target, ast.Starred):
        return _names_bound(target.value)
    return [target.id] if isinstance(target, ast.Name) else []


def _blocks_of(node: ast.stmt) -> list[tuple[ast.AST, str]]:
    """Each list of statements directly inside this one, as its holder and its name there."""
    holders = [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]
    names = "body", "orelse", "finalbody"
    return [(holder, name) for holder in holders for name in names if getattr(holder, name, None)]


def _does_nothing(node: ast.stmt) -> bool:
    is_comment = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_declaration = isinstance(node, ast.AnnAssign) and node.value is None
    return is_comment or is_declaration or isinstance(node, ast.Global | ast.Nonlocal)


def _place(node: Any) -> dict[str, Any]:
    """The start of the node, as the place of a new one."""
    line, column = node.lineno, node.col_offset
    return {"lineno": line, "end_lineno": line, "col_offset": column, "end_col_offset": column}


def _hook(method: str, near: ast.AST, *arguments: ast.expr | int) -> ast.expr:
    at = _place(near)
    function = ast.Attribute(ast.Name(CALL, ast.Load(), **at), method, ast.Load(), **at)
    given = [ast.Constant(each, **at) if isinstance(each, int) else each for each in arguments]
    return ast.Call(function, given, [], **at)


def _do(method: str, near: ast.AST, *arguments: ast.expr | int) -> ast.stmt:
    return ast.Expr(_hook(method, near, *arguments), **_place(near))
