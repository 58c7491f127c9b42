"""Importing the student's files, and refusing what the assignment does not offer."""

import builtins
import gc
import marshal
import os
import sys
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import CodeType, ModuleType
from typing import Any

from autograder.sandbox.child.channel import MAX_MESSAGE_BYTES


class PackageFinder:
    """Finds the listed packages, though the folders that hold them are not on sys.path."""

    def __init__(self, homes: Mapping[str, str]) -> None:
        # Looked up in advance, since a confined process cannot list those folders.
        self._specs = {name: PathFinder.find_spec(name, [home]) for name, home in homes.items()}

    def find_spec(self, name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        return self._specs.get(name)


def refuse_other_imports(student_modules: Sequence[str], offered: Sequence[str]) -> None:
    """Hide what the grader has imported for itself. All else is simply not on sys.path."""
    allowed = {*sys.stdlib_module_names, *student_modules, *offered, "__main__"}
    hidden = {name.partition(".")[0] for name in sys.modules} - allowed
    for name, module in sys.modules.items():
        if name.partition(".")[0] in hidden and hasattr(module, "__path__"):
            module.__path__ = []
    real_import = builtins.__import__

    def guarded_import(name: str, globals: Any = None, *args: Any, **kwargs: Any) -> ModuleType:
        top = name.partition(".")[0]
        if top in hidden and (not globals or globals.get("__name__") in student_modules):
            raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        return real_import(name, globals, *args, **kwargs)

    builtins.__import__ = guarded_import


class StudentImporter:
    """Loads the student's modules, from the code that an earlier job compiled if there is any."""

    def __init__(self, files: Sequence[str], send: Callable[..., None]) -> None:
        self._paths = {file: os.path.abspath(file) for file in files}  # noqa: PTH100
        self._compiled: dict[str, str] = {}
        self._send = send
        self._importing = ""

    def start_afresh(self, compiled: Mapping[str, str]) -> None:
        """Forget the modules of the last job, and free whatever they held."""
        self._compiled.update(compiled)
        if [sys.modules.pop(file[:-3]) for file in self._paths if file[:-3] in sys.modules]:
            gc.collect()

    def find_spec(self, name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        path = self._paths.get(f"{name}.py")
        if path is None or not os.path.exists(path):  # noqa: PTH110
            return None
        spec = ModuleSpec(name, self, origin=path)  # type: ignore[arg-type]
        spec.has_location = True
        return spec

    def create_module(self, _spec: ModuleSpec) -> None:
        """Python's default will do."""

    def exec_module(self, module: ModuleType) -> None:
        outer, file = self._importing, f"{module.__name__}.py"
        self._announce(file)
        exec(self._code_of(file), vars(module))
        self._announce(outer)

    def _announce(self, file: str) -> None:
        self._importing = file
        self._send("importing", file)

    def _code_of(self, file: str) -> CodeType:
        if file in self._compiled:
            code: CodeType = marshal.loads(a2b_base64(self._compiled[file]))
            return code
        with open(self._paths[file], "rb") as stream:  # noqa: PTH123
            source = stream.read()
        if b"\0" in source:  # Python reports this without a file or line, or as a ValueError.
            line = source.count(b"\n", 0, source.index(b"\0")) + 1
            raise SyntaxError("source code cannot contain null bytes", (file, line, 1, ""))
        code = compile(source, file, "exec", dont_inherit=True)
        text = b2a_base64(marshal.dumps(code)).decode()
        if len(text) < MAX_MESSAGE_BYTES // 2:
            self._send("compiled", file, text)
        return code
