"""The course's own files, as its rules read them: in its folder, in either zip, or in a child."""

import importlib
import importlib.util
from functools import cache
from pathlib import Path, PurePosixPath
from types import ModuleType

from autograder.errors import KitError

# Where the grader's utils.py is: in a handout, in a Gradescope zip, and in the staff's folder.
_PROVIDED_FOLDERS = "autograder", "provided", "template"
_folder: Path | None = None  # None in a child process, which can simply import them.


def use_data_of(root: Path) -> None:
    """From now on, rules read the files of this course."""
    global _folder
    folders = (root / name for name in _PROVIDED_FOLDERS)
    _folder = next((folder for folder in folders if (folder / "utils.py").is_file()), None)


def provided(name: str) -> ModuleType:
    """The provided `utils` or `maze`."""
    if _folder is None or not _folder.is_dir():
        return importlib.import_module(name)
    return import_file(_folder / f"{name}.py")


def english_words() -> frozenset[str]:
    """The words of data/word_ladder/dictionary.txt, as the students' `utils` reads them."""
    words: frozenset[str] = provided("utils").english_words()
    return words


def read_data(name: str) -> str:
    """The text of a file such as "data/prices.txt". The rules must name it in their `data`."""
    utils = provided("utils")
    if PurePosixPath(name).parts[:1] != ("data",):
        raise KitError(f'read_data takes a path that begins with "data/", not {name!r}.')
    if not (path := utils.DATA.parent / name).is_file():
        raise KitError(f"{path}: is missing. Rules must name each file that they read in `data`.")
    return _text_of(utils, path)


@cache
def _text_of(utils: ModuleType, path: Path) -> str:
    return "".join(f"{line}\n" for line in utils._read_text(path).splitlines())


@cache
def import_file(path: Path) -> ModuleType:
    """Import it outside `sys.modules`, where the student's own copy may be under the same name."""
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise KitError(f"{path}: is missing.")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
