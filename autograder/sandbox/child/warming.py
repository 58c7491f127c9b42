"""Everything that can be done once for a submission, before any of its code runs."""

import gc
import importlib
import os
import sys
from contextlib import suppress

from autograder.sandbox.child.imports import PackageFinder, refuse_other_imports
from autograder.sandbox.child.setup import Setup
from autograder.sandbox.meter import load_function

_ACTS_WHEN_IMPORTED = {"antigravity", "this"}
# A search keeps nearly all that it makes, so looking for garbage every 700 objects is a waste.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def warm(setup: Setup) -> list[str]:
    """Import all that is trusted. Returns the paths of the packages that the student may need."""
    standard_path = sys.path[:]
    sys.path += [folder for folder in setup["grader_path"] if folder not in standard_path]
    if setup["extra_parts_dir"]:
        importlib.import_module("autograder.parts").__path__.append(setup["extra_parts_dir"])
    package_paths = _package_paths(setup)
    _import_ahead(setup["imported"], {*sys.stdlib_module_names, *_homes(package_paths)})

    sys.path.insert(0, setup["scratch"])
    for module in setup["preload"]:
        importlib.import_module(module)
    sys.dont_write_bytecode = True
    for module in setup["provided_modules"]:
        importlib.import_module(module)
    for reference in setup["warm_up"]:
        load_function(reference)()
    sys.path[:] = [setup["scratch"], *standard_path]
    return package_paths


def seal(setup: Setup, package_paths: list[str]) -> None:
    """End the warming up: from here on, only what the assignment offers can be imported."""
    homes = _homes(package_paths)
    sys.meta_path.append(PackageFinder(homes))
    refuse_other_imports(_student_modules(setup), [*setup["provided_modules"], *homes])
    gc.freeze()  # Or each child's collector would go through, and so copy, all that is loaded.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()


def _student_modules(setup: Setup) -> list[str]:
    return [file.removesuffix(".py") for file in setup["student_files"]]


def _package_paths(setup: Setup) -> list[str]:
    ordinary = {*sys.stdlib_module_names, *_student_modules(setup), *setup["provided_modules"]}
    ordinary.remove("importlib")  # With it, any name may be imported.
    if all(name.partition(".")[0] in ordinary for name in setup["imported"]):
        return []
    from autograder.sandbox.child.packages import installed_paths  # Slow, and seldom needed.

    return [str(path) for path in installed_paths(setup["packages"])]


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
