"""Importing the student's files, and refusing what the assignment does not offer."""

import builtins
import gc
import importlib
import marshal
import sys
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from autograder.sandbox.child.channel import MAX_MESSAGE_BYTES
from autograder.sandbox.importing import StudentImporter, compile_source

_PIECE = MAX_MESSAGE_BYTES // 2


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
    hidden = {name for name in hidden if not name.startswith("_sysconfigdata")}  # Python's own.
    for name, module in sys.modules.items():
        if name.partition(".")[0] in hidden and hasattr(module, "__path__"):
            module.__path__ = []
    trusted = {*hidden, *offered}

    def guarded(real_import: Callable[..., ModuleType]) -> Callable[..., ModuleType]:
        def checked_import(*args: Any, **kwargs: Any) -> ModuleType:
            module = real_import(*args, **kwargs)  # What is hidden is loaded, so this runs nothing.
            top = str(getattr(module, "__name__", "")).partition(".")[0]
            if top in hidden and _package_asking(sys._getframe(1)) not in trusted:
                raise ModuleNotFoundError(f"No module named {top!r}", name=top)
            return module

        return checked_import

    builtins.__import__ = guarded(builtins.__import__)
    importlib.__import__ = guarded(importlib.__import__)
    importlib.import_module = guarded(importlib.import_module)


def _package_asking(frame: FrameType | None) -> str:
    """Whose import it is. The standard library, as in pkgutil, imports only for its caller."""
    while frame is not None:
        top = str(frame.f_globals.get("__name__")).partition(".")[0]
        if top not in sys.stdlib_module_names:
            return top
        frame = frame.f_back
    return ""


class ChildImporter(StudentImporter):
    """Keeps the grader informed, and uses the code that an earlier job compiled if there is any."""

    def __init__(
        self, files: Sequence[str], aliases: Mapping[str, str], send: Callable[..., None]
    ) -> None:
        paths = {file[:-3]: path for file in files if (path := Path(file).absolute()).exists()}
        super().__init__(paths, aliases, self._skip)
        self._compiled: dict[str, str] = {}  # As it came from the grader, and not yet loaded.
        self._code: dict[str, CodeType] = {}
        self._send = send
        self._importing = ""

    def start_afresh(self, compiled: Mapping[str, str]) -> None:
        """Forget the modules of the last job, and free whatever they held."""
        self._compiled.update(compiled)
        if self.forget(*self.paths):
            gc.collect()

    def run(self, module: ModuleType) -> None:
        outer = self._importing
        self._announce(f"{module.__name__}.py")
        super().run(module)
        self._announce(outer)

    def code_of(self, path: Path) -> CodeType:
        file = path.name
        if file in self._compiled:
            self._code[file] = marshal.loads(a2b_base64(self._compiled.pop(file)))
        elif file not in self._code:
            self._code[file] = compile_source(path.read_bytes(), file)
            self._hand_on(file)
        return self._code[file]

    def _hand_on(self, file: str) -> None:
        """A large file takes seconds to compile, so it is sent even if it needs many messages."""
        text = b2a_base64(marshal.dumps(self._code[file])).decode()
        for start in range(0, len(text), _PIECE):
            self._send("compiled", file, text[start : start + _PIECE], start + _PIECE < len(text))

    def _announce(self, file: str) -> None:
        self._importing = file
        self._send("importing", file)

    def _skip(self, file: str, line: int, name: str) -> None:
        self._send("skipped", file, line, name)
        self._announce(file)  # What failed may have been another of the student's files.
