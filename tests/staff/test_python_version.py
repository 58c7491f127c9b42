"""Code that needs a newer Python than Gradescope's never gets another grade unawares."""

import ast
import sys
from pathlib import Path
from types import SimpleNamespace

import mypy
import pytest

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.staff import python_version
from autograder.staff.catalogue import append
from autograder.staff.packaging.gradescope import build_gradescope
from autograder.student.newer_python import what_gradescope_lacks
from tests.support.courses import Graded, copy_course, searchlab, submission, write_files

newer_only = pytest.mark.skipif(sys.version_info < (3, 11), reason="This is Gradescope's Python.")
NEEDS_3_11 = "import operator; operator.call(abs, 1)"
LACKS = "Gradescope's Python 3.10 does not have operator.call, which came in 3.11."
EVERYDAY = "builtins _bisect _heapq _operator collections/__init__ copy dataclasses functools heapq"
EVERYDAY += " itertools math/__init__ operator random"
SELDOM_CALLED = ("bytearray", "Field", "function", "memoryview", "UserDict")


@newer_only
def test_grade_says_why_gradescope_may_give_another_score(tmp_path):
    work = submission(tmp_path / "work", append("search.py", NEEDS_3_11))
    write_files(work, {"vermin.py": "1 / 0"})  # The working directory is not imported from.
    graded = Graded(work, "--parts", "bfs")
    assert graded.score == 10 and "Graded with Python 3." in graded.text
    for text in graded.text, graded.results["output"]:
        assert "Gradescope may give another score: search.py, line" in text and LACKS in text


@newer_only
@pytest.mark.slow
def test_a_batch_lists_only_those_whose_score_may_differ(tmp_path):
    submission(tmp_path / "class/ada", append("search.py", NEEDS_3_11))
    submission(tmp_path / "class/bob")
    said = searchlab(tmp_path, "batch", "class", "--out", "out", "--parts", "bfs")
    assert "Warning: Graded with Python 3." in said and "to check by hand: 1." in said
    assert "operator.call" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_no_zip_is_built_from_a_reference_that_gradescope_cannot_run(tmp_path):
    course = copy_course(tmp_path, "bfs")
    submission(course / "solution", append("search.py", NEEDS_3_11))
    with pytest.raises(KitError, match=f"search.py, line .*{LACKS}"):
        build_gradescope(load_assignment(course), tmp_path / "grader.zip")


def test_a_check_that_does_not_finish_says_so(monkeypatch):
    monkeypatch.setattr(python_version, "_SECONDS", 0)
    assert "could not be checked" in python_version._findings({"search.py": b""})[0]


def calls(statements, version, owner):
    """Each public function or method of a stub file, alone and with each of its keywords."""
    facts = {"sys": SimpleNamespace(version_info=version, platform="linux")}
    for node in statements:
        if isinstance(node, ast.If):
            chosen = node.body if eval(ast.unparse(node.test), facts) else node.orelse
            yield from calls(chosen, version, owner)
        elif isinstance(node, ast.ClassDef) and node.name not in SELDOM_CALLED:
            yield from calls(node.body, version, f"{owner}.{node.name}")
        elif isinstance(node, ast.FunctionDef):
            name = owner if node.name in ("__new__", "__init__") else f"{owner}.{node.name}"
            keywords = {each.arg for each in node.args.args + node.args.kwonlyargs} - {
                "self",
                "cls",
            }
            if "._" not in name:
                yield from (f"{name}(a, b, {word}=1)" for word in keywords)
                yield f"{name}(a, b)"


@pytest.mark.slow
@pytest.mark.parametrize("stub", EVERYDAY.split())
def test_every_newer_call_in_the_everyday_modules_is_found(stub):
    """mypy's stubs say what each Python has. A failure here is a gap in vermin, to be filled."""
    module = stub.partition("/")[0].lstrip("_")
    file = Path(mypy.__file__).parent / f"typeshed/stdlib/{stub}.pyi"
    statements = ast.parse(file.read_text(encoding="utf-8")).body
    old, new = (set(calls(statements, version, module)) for version in [(3, 10), (3, 15)])
    # The methods of a class that is itself new need no warning of their own.
    known = {module} | {call.partition("(")[0].rpartition(".")[0] for call in old}
    new = {call for call in new if call.partition("(")[0].rpartition(".")[0] in known}
    sources = (f"import {module}\n{call.removeprefix('builtins.')}" for call in sorted(new - old))
    missed = [source for source in sources if not what_gradescope_lacks({"": source.encode()})]
    assert old and missed == []
