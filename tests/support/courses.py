"""Small courses to try the staff's commands on, and ways to run those commands."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import tomlkit

from autograder.staff.handout_text import handout_text
from tests.support import ROOT

REFERENCE = {name: (ROOT / "solution" / name).read_text() for name in ("search.py", "state.py")}

# A course's own part, small enough that drawing and auditing it take a moment.
DOUBLING = {
    "solution/doubling.py": """\
def double(number):
    # BEGIN SOLUTION(XX): Return twice the number.
    return number + number
    # END SOLUTION
""",
    "parts/doubling/__init__.py": """\
from autograder.api import Part

PART = Part("doubling", "XX", "Doubling", 20, ("doubling.py",),
            probes=("autograder.parts.doubling.probe",))
""",
    "parts/doubling/probe.py": """\
from autograder.api import load_student_object

def ask(meter, number):
    return load_student_object("doubling", "double")(number)
""",
    "parts/doubling/test_doubling.py": '''\
from autograder.api import HIDDEN, Failure, Job, graded

def check(student, case):
    job = Job("autograder.parts.doubling.probe:ask", ("doubling",), "double", case.problem)
    if student.answer(job, int) != case.expect["twice"]:
        raise Failure("That is not twice the number.")

@graded("XX.1", 3)
def test_public(student, golden):
    """Doubles a number."""
    check(student, golden["numbers"][0])

@graded("XX.2", 1, HIDDEN)
def test_hidden(student, golden):
    """Doubles a hidden number."""
    check(student, golden["numbers"][0])
''',
    "parts/doubling/staff/__init__.py": "",
    "parts/doubling/staff/handout.md": "Write `double`.\n",
    "parts/doubling/staff/cases.py": """\
from autograder.api import Case

def public(builder):
    number = builder.random.randrange(10**11, 10**12)
    return {"numbers": [Case("a number", {"number": number}, {"twice": 2 * number})]}

hidden = public
""",
    "parts/doubling/staff/catalogue.py": """\
from autograder.api import swap, wrong

ENTRIES = [wrong("squares", "", (4, 4), "XX", swap("doubling.py", "number + ", "number * "))]
""",
}


def searchlab(folder, *arguments, status=0, **variables):
    """Runs the command in `folder`, and returns all that it printed."""
    command = [sys.executable, "-m", "autograder.staff", *map(str, arguments)]
    return run(command, folder, status, env={**os.environ, **variables})


def run(command, folder, status=0, **options):
    """Returns all that it printed."""
    done = subprocess.run(
        command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    )
    assert done.returncode == status, done.stdout
    return done.stdout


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
        self.text = searchlab(cwd, "grade", path, "--json", self.file, *flags, **environment)
        self.results = json.loads(self.file.read_text())
        self.score = self.results["score"]
        self.tests = {test["number"]: test for test in self.results["tests"]}
        self.failed = [number for number, test in self.tests.items() if test["status"] != "passed"]
        self.parts_failed = {self.tests[number]["tags"][0] for number in self.failed}

    def visible_text(self):
        shown = [test for test in self.tests.values() if test["visibility"] == "visible"]
        return json.dumps([self.results["output"], shown])


def results_of(course, submission="solution"):
    with tempfile.TemporaryDirectory() as scratch:
        searchlab(course, "grade", submission, "--json", Path(scratch, "results.json"))
        return json.loads(Path(scratch, "results.json").read_text())


def copy_course(folder, *parts, **changes):
    """The kit's course, or one that knows only `parts`, with the changes of `edit_settings`."""
    for name in "solution", "template", "data":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "main.py", "assignment.toml":
        shutil.copy(ROOT / name, folder)
    if parts:
        edit_settings(folder, parts={part: settings_of(folder)["parts"][part] for part in parts})
    edit_settings(folder, **changes)
    return folder


def as_private(folder):
    """Relabels the kit's hidden problems as another seed's, which is quicker than drawing any."""
    seeds = settings_of(folder)["seed"], "a seed of our own"
    old, new = (hashlib.sha256(seed.encode()).hexdigest()[:16] for seed in seeds)
    for path in folder.glob("data/golden/hidden/*.json"):
        replace_in(path, old, new)
    edit_settings(folder, seed=seeds[1])
    return folder


def doubling_course(folder):
    """A course whose one part is its own."""
    copy_course(folder, "bfs")
    write_files(folder, DOUBLING)
    # With a part left out, `golden` does not spend time on main.py's extras.
    edit_settings(folder, parts__doubling={"points": 8}, parts__bfs__enabled=False)
    searchlab(folder, "golden", "--parts", "doubling")
    edit_settings(folder, parts={"doubling": {"points": 8}})
    return folder


def settings_of(folder):
    return tomlkit.parse((folder / "assignment.toml").read_text(encoding="utf-8-sig")).unwrap()


def edit_settings(folder, **changes):
    """`parts__bfs__points=5` sets parts.bfs.points."""
    path = folder / "assignment.toml"
    settings = tomlkit.parse(path.read_text())
    for key, value in changes.items():
        *tables, last = key.split("__")
        table = settings
        for name in tables:
            table = table[name]
        table[last] = value
    path.write_text(settings.as_string())


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def snapshot(folder):
    """Every file's bytes, and None for every folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
        if "__pycache__" not in path.parts
    }


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def handout_readme(assignment):
    return handout_text(assignment, {}).files()["README.md"].decode()
