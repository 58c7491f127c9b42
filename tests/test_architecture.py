"""Imports run one way, as docs/architecture.md lays them out."""

import ast

import pytest

from tests.support import ROOT

LAYERS = [
    {"errors", "files", "rules", "terminal", "results", "settings", "mistake", "pieces"},
    {"problems", "rubric_lines"},
    {"part"},
    {"assignment", "golden", "rubric"},
    {"uploads", "sandbox", "report"},
    {"probes"},
    {"judging"},
    {"plugin", "pytest_command", "grading"},
    {"student", "gradescope"},
    {"staff"},
    {"api"},
    {"parts"},
]
LAYER_OF = {name: number for number, names in enumerate(LAYERS) for name in names}
MODULES = sorted(path.relative_to(ROOT) for path in (ROOT / "autograder").rglob("*.py"))
STAFF_LIBRARIES = {
    "networkx",
    "jinja2",
    "rich",
    "yaml",
    "tomlkit",
    "copydetect",
    "filelock",
    "bs4",
}


def imports(path):
    """Each dotted name that the file imports, split at the dots."""
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which this test cannot follow"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_nothing_shipped_to_students_imports_staff_code():
    shipped = [path for path in MODULES if "staff" not in path.parts and path.stem != "api"]
    shipped += [
        ROOT / "main.py",
        *(ROOT / "template").glob("*.py"),
        *(ROOT / "solution").glob("*.py"),
    ]
    assert len(shipped) > 50
    for path in shipped:
        for name in imports(path):
            assert "staff" not in name, path
            assert name[0] not in STAFF_LIBRARIES, path


@pytest.mark.parametrize("package", sorted(LAYER_OF))
def test_imports_run_one_way(package):
    own = [path for path in MODULES if path.with_suffix("").parts[1] == package]
    assert own
    for path in own:
        layer = LAYER_OF[package]
        for name in imports(path):
            # Discovery needs the folder of parts itself, which holds no code.
            if name[0] == "autograder" and name[1:] not in ([], ["__version__"], ["parts"]):
                assert LAYER_OF[name[1]] <= layer, f"{path} imports {'.'.join(name)}"


def test_every_module_has_a_layer():
    assert {path.with_suffix("").parts[1] for path in MODULES} == {*LAYER_OF, "__init__"}


def test_only_a_part_imports_its_own_folder():
    for path in MODULES:
        for name in imports(path):
            if name[:2] == ["autograder", "parts"] and len(name) > 2:
                assert path.parts[1:3] == ("parts", name[2]), f"{path} imports {'.'.join(name)}"
