"""Importing a student's file, in the same way for the grader, for --debug and for main.py.

It differs from Python's own import in two ways, so that harmless things cost nothing:
annotations are never evaluated, and an import that fails is skipped if the file does not use it.

This parses the student's source, so the grader calls it only in a child process.
"""

import __future__

import ast
import builtins
import dis
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

OnSkip = Callable[[str, int, str], None]  # Is told the file, the line and the name.

_SKIPPED = "__skipped_imports__"
_GUARD = f"""
if {{0}} not in {_SKIPPED}:
    try:
        pass
    except:
        {_SKIPPED}.add(*{{0}})
"""
_CATCH_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_READS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS", "DELETE_GLOBAL", "DELETE_NAME")
_WRITES = ("STORE_GLOBAL", "STORE_NAME")
_ANNOTATIONS = ("annotation", "returns")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def skipped_note(file: str, line: int, name: str) -> str:
    unused = "needs nothing from it" if name == "*" else f"does not use {name}"
    return f"Note: {file}, line {line}: an import fails here. The file {unused}, so it was skipped."


class StudentImporter:
    """A finder and loader for `sys.meta_path`."""

    def __init__(
        self, paths: Mapping[str, Path], aliases: Mapping[str, str], on_skip: OnSkip
    ) -> None:
        """`paths` is by module. `aliases` gives "state" for "State", if the file is spelt so."""
        self.paths, self.aliases, self._on_skip = paths, aliases, on_skip

    @staticmethod
    def for_folder(folder: Path, on_skip: OnSkip) -> "StudentImporter":
        paths = {path.stem: path for path in sorted(folder.glob("*.py")) if path.is_file()}
        taken = {*paths, *sys.stdlib_module_names}
        aliases = {name: name.lower() for name in paths if name.lower() not in taken}
        return StudentImporter({aliases.get(n, n): p for n, p in paths.items()}, aliases, on_skip)

    def install(self) -> None:
        """Its files then rank as if their folder came first on sys.path."""
        installed = (isinstance(finder, StudentImporter) for finder in sys.meta_path)
        first = next((at for at, is_ours in enumerate(installed) if is_ours), None)
        sys.meta_path.insert(sys.meta_path.index(PathFinder) if first is None else first, self)

    def forget(self, *modules: str) -> bool:
        """Have these imported afresh. Returns whether any had been imported."""
        names = [*modules, *(alias for alias, name in self.aliases.items() if name in modules)]
        return any([sys.modules.pop(name, None) for name in names])  # noqa: C419

    def find_spec(self, name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        if (path := self.paths.get(self.aliases.get(name, name))) is None:
            return None
        spec = ModuleSpec(name, self, origin=str(path))  # type: ignore[arg-type]
        spec.has_location = True
        return spec

    def create_module(self, _spec: ModuleSpec) -> None:
        """Python's default will do."""

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name in self.aliases:  # One module under both names, or its classes would exist twice.
            del sys.modules[name]
            sys.modules[name] = importlib.import_module(self.aliases[name])
        else:
            self.run(module)

    def run(self, module: ModuleType) -> None:
        code = self.code_of(self.paths[module.__name__])
        skipped = _Skipped(self.paths[module.__name__].name, self._on_skip)
        setattr(module, _SKIPPED, skipped)
        # Whether a failed `import *` was needed shows only once the other imports have run.
        try:
            exec(code, vars(module))
        except NameError:
            skipped.raise_for("*")
            raise
        if skipped.error_for("*") and _undefined_names(code, module):
            skipped.raise_for("*")

    def code_of(self, path: Path) -> CodeType:
        return compile_source(path.read_bytes(), str(path))


def raise_if_skipped(module: ModuleType, name: str) -> None:
    """For a name that the grader needs and `module` lacks: its import was not harmless."""
    if skipped := vars(module).get(_SKIPPED):
        skipped.raise_for(name)
        skipped.raise_for("*")


class _Skipped(dict[tuple[int, str], BaseException]):
    """The errors of a module's skipped imports, by line and name."""

    def __init__(self, file: str, on_skip: OnSkip) -> None:
        self._file, self._on_skip = file, on_skip

    def add(self, line: int, name: str) -> None:
        error = sys.exc_info()[1]
        if isinstance(error, MemoryError) or not isinstance(error, Exception):
            raise
        self[line, name] = error
        self._on_skip(self._file, line, name)

    def error_for(self, name: str) -> BaseException | None:
        return next((error for (_, skipped), error in self.items() if skipped == name), None)

    def raise_for(self, name: str) -> None:
        if error := self.error_for(name):
            raise error from None


def compile_source(
    source: bytes, file: str, rewrite: Callable[[ast.Module], None] | None = None
) -> CodeType:
    """`rewrite` may change the syntax tree before it is compiled."""
    if b"\0" in source:  # Python reports this without a file or line, or as a ValueError.
        line = source.count(b"\n", 0, source.index(b"\0")) + 1
        raise SyntaxError("source code cannot contain null bytes", (file, line, 1, ""))
    plain = _compile(source, file)
    try:
        tree = ast.parse(source, file)
        is_changed = _rewrite_unused_imports(tree, plain, _guarded)
        if rewrite:
            rewrite(tree)
        return _compile(tree, file) if is_changed or rewrite else plain
    except RecursionError:  # Python compiles deeper nesting from text than from a tree.
        return plain


def drop_harmless(tree: ast.Module) -> None:
    """Take out the annotations, and the names that would be skipped if their import failed."""
    _rewrite_unused_imports(tree, _compile(tree, "<student>"), _without)
    for node in ast.walk(tree):
        for field in _ANNOTATIONS:
            if hasattr(node, field):
                setattr(node, field, None)


def _compile(source: bytes | ast.Module, file: str) -> CodeType:
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(source, file, "exec", flags, dont_inherit=True)
    return code


_Import = ast.Import | ast.ImportFrom


def _rewrite_unused_imports(
    tree: ast.Module,
    code: CodeType,
    rewrite: Callable[[_Import, list[ast.alias]], Iterator[ast.stmt]],
) -> bool:
    """Put what `rewrite` makes of each in its place. Returns whether there was any."""
    found = list(_unused_imports(tree, code))
    rewritten = {statement: list(rewrite(statement, names)) for _, statement, names in found}
    for block in {id(block): block for block, _, _ in found}.values():
        block[:] = [new for old in block for new in rewritten.get(old, [old])]
    return bool(found)


def _unused_imports(
    tree: ast.Module, code: CodeType
) -> Iterator[tuple[list[Any], _Import, list[ast.alias]]]:
    """Each import that has unused names, after the list of statements that holds it."""
    # The bytecode knows that a local variable of the same name, or an annotation, is no use.
    imports = list(_unhandled_imports(tree, tree))
    imported = {name for _, statement, _ in imports for name in _defined_by(statement)}
    read = _names_in(code, _READS, imported)
    last_defined = {name: node.lineno for node in tree.body for name in _defined_by(node)}
    used_in = cache(_names_used_in)

    def is_used(name: str, line: int, scope: ast.AST) -> bool:
        if scope is tree:
            return name in read and last_defined.get(name, 0) <= line
        # In a class it becomes an attribute, which any line of the file may use.
        return name in used_in(tree if isinstance(scope, ast.ClassDef) else scope)

    for block, statement, scope in imports:
        if unused := [
            alias
            for alias in statement.names
            if not is_used(_bound_name(alias), statement.lineno, scope)
        ]:
            yield block, statement, unused


def _names_used_in(scope: ast.AST) -> set[str | None]:
    """For a function, the variables that it uses. For the whole file, every name and attribute."""
    if isinstance(scope, ast.Module):
        return {getattr(node, field, None) for node in ast.walk(scope) for field in ("id", "attr")}
    names: set[str | None] = set()
    for node in _evaluated(scope):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            names.update(node.names)
    return names


def _evaluated(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but without the annotations."""
    yield node
    annotations = [getattr(node, field, None) for field in _ANNOTATIONS]
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from _evaluated(child)


def _unhandled_imports(
    node: ast.AST, scope: ast.AST
) -> Iterator[tuple[list[Any], _Import, ast.AST]]:
    """Where the student's own code catches a failed import, it has to see the failure."""
    for field in "body", "handlers", "cases", "orelse", "finalbody":
        if field == "body" and _catches_import_errors(node):
            continue
        for child in (block := getattr(node, field, [])):
            if not isinstance(child, _Import):
                yield from _unhandled_imports(child, child if isinstance(child, _SCOPES) else scope)
            # A lazy import (Python 3.15) does nothing until it is used, and no `try` may hold it.
            elif getattr(child, "module", "") != "__future__" and not getattr(child, "is_lazy", 0):
                yield block, child, scope


def _catches_import_errors(node: ast.AST) -> bool:
    caught = [handler.type for handler in getattr(node, "handlers", [])]
    caught += [item.context_expr for item in getattr(node, "items", [])]  # As in suppress().
    return None in caught or any(
        getattr(part, "id", None) in _CATCH_IMPORT_ERRORS
        for expression in caught
        for part in ast.walk(expression)
    )


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, _Import):
        return [_bound_name(alias) for alias in statement.names]
    if isinstance(statement, ast.Assign):
        needed = {node.id for node in ast.walk(statement.value) if isinstance(node, ast.Name)}
        names = (target.id for target in statement.targets if isinstance(target, ast.Name))
        return [name for name in names if name not in needed]
    return [statement.name] if isinstance(statement, _SCOPES) else []


def _bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _guarded(statement: _Import, unused: list[ast.alias]) -> Iterator[ast.stmt]:
    """One statement for each name, since only some of a line's names may fail."""
    for alias in statement.names:
        single = type(statement)(**{**vars(statement), "names": [alias]})
        if alias not in unused:
            yield single
            continue
        guard: Any = ast.parse(_GUARD.format((statement.lineno, _bound_name(alias)))).body[0]
        for node in ast.walk(guard):
            ast.copy_location(node, statement)
        guard.body[0].body = [single]
        yield guard


def _without(statement: _Import, unused: list[ast.alias]) -> Iterator[ast.stmt]:
    statement.names = [name for name in statement.names if name not in unused or name.name == "*"]
    if statement.names:
        yield statement


def _undefined_names(code: CodeType, module: ModuleType) -> list[str]:
    defined = {*vars(module), *vars(builtins), *_names_in(code, _WRITES)}
    return [name for name in _names_in(code, _READS) - defined if not name.startswith("__")]


def _names_in(
    code: CodeType, operations: tuple[str, ...], among: set[str] | None = None
) -> set[str]:
    """The names on which these operations act. Code that has none of `among` is passed over."""
    steps = (
        () if among is not None and among.isdisjoint(code.co_names) else dis.get_instructions(code)
    )
    names = {step.argval for step in steps if step.opname in operations}
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names.union(*(_names_in(each, operations, among) for each in inner))
