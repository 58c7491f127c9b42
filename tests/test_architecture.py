"""Imports run one way, as docs/architecture.md lays them out."""

import ast
import re
import subprocess
import sys
from functools import cache

import networkx as nx
import pytest

from autograder import api
from tests.support import ROOT

LAYERS = [
    {"errors", "files", "rules", "terminal", "results", "settings", "mistake", "pieces"},
    {"shared_mistakes", "given", "todos"},
    {"problems", "rubric_lines"},
    {"part"},
    {"assignment", "golden", "rubric"},
    {"uploads", "sandbox", "report"},
    {"probes"},
    {"judging", "graph"},
    {"plugin", "pytest_command", "grading"},
    {"student", "gradescope"},
    {"staff"},
    {"api"},
    {"parts"},
]
LAYER_OF = {name: number for number, names in enumerate(LAYERS) for name in names}
MODULES = sorted(path.relative_to(ROOT) for path in (ROOT / "autograder").rglob("*.py"))
NAMES = {".".join(path.with_suffix("").parts).removesuffix(".__init__"): path for path in MODULES}
PARTS = sorted(path.parent.name for path in ROOT.glob("autograder/parts/*/__init__.py"))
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


@cache
def nodes(path):
    return list(ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))))


def imports(path):
    """Each dotted name that the file imports, split at the dots.

    That is anywhere in it, also within a function, and also by a string such as a probe's name.
    """
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which this test cannot follow"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            named = re.match(r"autograder(\.\w+)+(?=$|:)", node.value)
            # The strings of old_names.py are text that it writes into a course's files.
            if named and path.name != "old_names.py":
                yield named[0].split(".")


def kit_imports(path):
    """The kit's modules among them. The two outermost packages hold no code."""
    for name in imports(path):
        module = ".".join(name) if ".".join(name) in NAMES else ".".join(name[:-1])
        if name[0] == "autograder" and module not in ("", "autograder", "autograder.parts"):
            assert module in NAMES, f"{path} names {module}, which is no module"
            yield module


def package_of(module):
    return module.split(".")[1]


def test_nothing_shipped_to_students_imports_staff_code():
    shipped = [path for path in MODULES if "staff" not in path.parts and path.stem != "api"]
    shipped += [
        ROOT / "main.py",
        *(ROOT / "template").glob("*.py"),
        *(ROOT / "solution").glob("*.py"),
    ]
    assert len(shipped) > 50
    for_staff = {name[-1] for name in imports(NAMES["autograder.api"]) if "staff" in name}
    assert "Builder" in for_staff
    for path in shipped:
        for name in imports(path):
            assert "staff" not in name, path
            assert name[0] not in STAFF_LIBRARIES, path
            assert name[1:2] != ["api"] or name[-1] not in for_staff, path


@pytest.mark.parametrize("package", sorted(LAYER_OF))
def test_imports_run_one_way(package):
    own = [path for path in MODULES if path.with_suffix("").parts[1] == package]
    assert own
    for path in own:
        for module in kit_imports(path):
            assert LAYER_OF[package_of(module)] <= LAYER_OF[package], f"{path} imports {module}"


def test_no_imports_go_in_a_circle():
    edges = [(name, module) for name, path in NAMES.items() for module in kit_imports(path)]
    assert ("autograder.grading", "autograder.plugin") in edges  # It is within a function.
    assert ("autograder.judging.search.run", "autograder.probes.search") in edges  # By a string.
    graph = nx.DiGraph(edge for edge in edges if edge[0] != edge[1])
    assert [group for group in nx.strongly_connected_components(graph) if len(group) > 1] == []


def test_no_module_of_the_kit_is_imported_by_a_name_that_is_pieced_together():
    """The tests above could not follow it."""
    for path in MODULES:
        for node in nodes(path):
            if isinstance(node, ast.JoinedStr | ast.BinOp):
                assert not re.match(r"f?'autograder\.({|' \+)", ast.unparse(node)), path


def test_every_module_has_a_layer():
    assert {path.with_suffix("").parts[1] for path in MODULES} == {*LAYER_OF, "__init__"}


def test_only_a_part_imports_its_own_folder():
    for path in MODULES:
        for name in imports(path):
            if name[:2] == ["autograder", "parts"] and len(name) > 2:
                assert path.parts[1:3] == ("parts", name[2]), f"{path} imports {'.'.join(name)}"


@pytest.mark.parametrize("part", PARTS)
def test_a_part_imports_the_kit_through_the_api_alone(part):
    paths = [path for path in MODULES if path.parts[1:3] == ("parts", part)]
    used = {module for path in paths for module in kit_imports(path)}
    inner = {module for module in used if package_of(module) not in ("parts", "api")}
    assert "autograder.api" in used
    assert not inner, "Import these names from autograder.api, and add any that it lacks."


def test_the_api_has_no_name_that_its_page_leaves_out():
    page = (ROOT / "docs/adding-a-part.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\w+)`", page.partition("## What a part may import")[2])
    assert set(api.__all__) - set(listed) == set()


def test_finding_the_parts_takes_the_standard_library_alone():
    """main.py does that, and the commands of the parts, for --help. -S hides all packages."""
    command = [sys.executable, "-S", "main.py", "--help"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "Tour" in done.stdout, done.stderr
