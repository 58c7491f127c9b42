"""Running `searchlab` as staff do, on edited copies of the reference and of the course."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT

REFERENCE = {name: (ROOT / "solution" / name).read_text() for name in ("search.py", "state.py")}
_MAIN = "import sys; from autograder.staff.cli import main; sys.exit(main())"


def searchlab(*arguments, cwd=ROOT, python=sys.executable, **environment):
    return subprocess.run(
        [python, "-c", _MAIN, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        capture_output=True,
        text=True,
        check=False,
    )


def submission(folder, *edits):
    """The reference with these edits of `autograder.staff.catalogue`, written to `folder`."""
    sources = dict(REFERENCE)
    for edit in edits:
        edit(sources)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in sources.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


class Graded:
    """The results.json of `searchlab grade`, with its tests by id."""

    def __init__(self, path, *flags, cwd=ROOT, **environment):
        self.file = Path(path).parent / f"{Path(path).name}.json"
        finished = searchlab("grade", path, "--json", self.file, *flags, cwd=cwd, **environment)
        assert finished.returncode == 0, finished.stderr
        self.text = finished.stdout
        self.results = json.loads(self.file.read_text())
        self.score = self.results["score"]
        self.tests = {test["number"]: test for test in self.results["tests"]}
        self.failed = [number for number, test in self.tests.items() if test["status"] != "passed"]
        self.parts_failed = {self.tests[number]["tags"][0] for number in self.failed}

    def visible_text(self):
        shown = [test for test in self.tests.values() if test["visibility"] == "visible"]
        return json.dumps([self.results["output"], shown])


def course(folder, *parts, **settings):
    """A copy of the course that knows only `parts`, with some `key = value` lines replaced."""
    for name in "data", "solution", "template":
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "main.py", folder)
    head, *tables = re.split(r"(?m)^(?=\[parts\.)", (ROOT / "assignment.toml").read_text())
    kept = [table for table in tables if not parts or table[7:].partition("]")[0] in parts]
    text = head + "".join(kept)
    for key, value in settings.items():
        text, count = re.subn(rf"(?m)^{key} = .*", f"{key} = {value}", text, count=1)
        assert count == 1
    (folder / "assignment.toml").write_text(text)
    return folder


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
