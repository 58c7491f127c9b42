"""Everything that can be done once for a submission, before any of its code runs."""

import gc
import importlib
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.sandbox.child.guard import Guard
from autograder.sandbox.child.imports import PackageFinder, refuse_other_imports
from autograder.sandbox.child.setup import Setup
from autograder.sandbox.meter import load_function

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_ACTS_WHEN_IMPORTED = {"antigravity", "this"}
# A search keeps nearly all that it makes, so looking for garbage every 700 objects is a waste.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def warm(setup: Setup) -> list[str]:
    """Import all that is trusted. Returns the paths of the packages that the student may need."""
    standard_path = sys.path[:]
    sys.path += [folder for folder in setup["grader_path"] if folder not in standard_path]
    if setup["extra_parts_dir"]:
        importlib.import_module("autograder.parts").__path__.insert(0, setup["extra_parts_dir"])
    package_paths = _package_paths(setup)
    _import_ahead(setup["imported"], {*sys.stdlib_module_names, *_homes(package_paths)})

    sys.path.insert(0, setup["scratch"])
    for module in setup["preload"]:
        importlib.import_module(module)
    sys.dont_write_bytecode = True
    for module in setup["provided_modules"]:
        importlib.import_module(module)
    for reference, *words in map(str.split, setup["warm_up"]):
        load_function(reference)(*words)
    sys.path[:] = [setup["scratch"], *standard_path]
    return package_paths


def seal(setup: Setup, package_paths: list[str]) -> Guard | None:
    """End the warming up: from here on, only what the assignment offers can be imported.

    Returns the guard for each child to install.
    """
    guard = Guard(setup["scratch"], package_paths) if "guard" in setup["layers"] else None
    homes = _homes(package_paths)
    sys.meta_path.append(PackageFinder(homes))
    refuse_other_imports(_student_modules(setup), [*setup["provided_modules"], *homes])
    gc.freeze()  # Or each child's collector would go through, and so copy, all that is loaded.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    return guard


def _student_modules(setup: Setup) -> list[str]:
    return [file.removesuffix(".py") for file in setup["student_files"]]


def _package_paths(setup: Setup) -> list[str]:
    ordinary = {*sys.stdlib_module_names, *_student_modules(setup), *setup["provided_modules"]}
    ordinary.remove("importlib")  # With it, any name may be imported.
    if all(name.partition(".")[0] in ordinary for name in setup["imported"]):
        return []
    return [str(path) for path in _installed_paths(setup["packages"])]


def _homes(package_paths: list[str]) -> dict[str, str]:
    """The folder in which each importable name is found."""
    return {
        entry.partition(".")[0]: home
        for home, entry in map(os.path.split, package_paths)
        if entry.isidentifier() or entry.endswith((".py", ".so", ".pyd"))
    }


def _import_ahead(imported: list[str], trusted: set[str]) -> None:
    """Import now what every job would otherwise import for itself."""
    for name in imported:
        # Deeper or private modules, such as a package's __main__, may be scripts.
        top, _, inner = name.partition(".")
        inner = inner.partition(".")[0]
        if top in trusted and top not in _ACTS_WHEN_IMPORTED:
            is_plain = inner and not inner.startswith("_") and top not in sys.stdlib_module_names
            with suppress(Exception, SystemExit):  # The student's own import will report it.
                importlib.import_module(f"{top}.{inner}" if is_plain else top)


def _installed_paths(packages: Sequence[str]) -> list[Path]:
    """What these packages, and those that they need, have put at the top of site-packages."""
    from importlib import metadata  # Slow, and seldom needed.

    paths: set[Path] = set()
    waiting, seen = list(packages), set()
    while waiting:
        name = re.findall(r"[\w.-]+", waiting.pop())[0].lower()
        if name in seen:
            continue
        seen.add(name)
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue  # Needed only on another platform, or else reported when it is imported.
        waiting += [need for need in distribution.requires or () if "extra" not in _marker(need)]
        paths.update(Path(str(distribution.locate_file(top))) for top in _tops(distribution, name))
    return sorted(path for path in paths if path.exists())


def _marker(requirement: str) -> str:
    return requirement.partition(";")[2]


def _tops(distribution: "Distribution", name: str) -> set[str]:
    if record := distribution.read_text("RECORD"):
        tops = {re.split("[/,]", line, maxsplit=1)[0] for line in record.splitlines()}
    else:  # Debian's packages have no RECORD.
        modules = (distribution.read_text("top_level.txt") or name).split()
        tops = {module + suffix for module in modules for suffix in ("", ".py")}
    return tops - {"", ".", "..", "__pycache__", "autograder"}
