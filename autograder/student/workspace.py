"""Where the student's files and the provided ones are, and how they are imported."""

import importlib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.sandbox.importing import StudentImporter, raise_if_skipped, skipped_note


@dataclass(frozen=True)
class Workspace:
    root: Path  # Holds main.py and data/.
    template: Path  # Holds the provided files. In the handout, this is `root`.
    code: Path  # Holds the student's files.

    @classmethod
    def find(cls, root: Path, code: Path | None) -> "Workspace":
        template = root / "template" if (root / "template" / "utils.py").is_file() else root
        if not (template / "utils.py").is_file():
            raise KitError(f"{root}: has no utils.py; put back the one from the download")
        if code is None:
            code = root if (root / "search.py").is_file() else template
        if not code.is_dir():
            raise KitError(f"--code {code}: not a folder; name the one that holds search.py")
        return cls(root, template, code.resolve())

    def make_importable(self) -> None:
        self._forget_earlier_run()
        sys.path.insert(0, str(self.template))
        # Imported first so that, as on Gradescope, a copy among the student's files is not used.
        self.provided("utils")
        self.provided("maze")
        sys.path.insert(0, str(self.code))
        StudentImporter.for_folder(self.code, _say_skipped).install()

    def _forget_earlier_run(self) -> None:
        """A notebook runs main.py many times in one process, and the files change in between."""
        earlier = [finder for finder in sys.meta_path if isinstance(finder, StudentImporter)]
        folders = {path.parent for finder in earlier for path in finder.paths.values()}
        folders |= {self.code, self.template}
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder not in earlier]
        sys.path[:] = [entry for entry in sys.path if Path(entry) not in folders - {self.root}]
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if name != "__main__" and isinstance(file, str) and Path(file).parent in folders:
                del sys.modules[name]
        importlib.invalidate_caches()

    def require(self, *files: str) -> None:
        """Without this, Python would quietly import the template's file of the same name."""
        modules = StudentImporter.for_folder(self.code, _say_skipped).paths
        for file in files:
            if file.removesuffix(".py") not in modules:
                raise KitError(f"{self.code}: has no {file}")

    def provided(self, module: str) -> Any:
        return importlib.import_module(module)

    def student(self, module: str, name: str) -> Any:
        """A function or class of the student's."""
        found = getattr(importlib.import_module(module), name, None)
        if found is None:
            raise_if_skipped(sys.modules[module], name)
            raise KitError(f"{self.code / module}.py: does not define {name}")
        return found


def _say_skipped(file: str, line: int, name: str) -> None:
    print(skipped_note(file, line, name), file=sys.stderr)
