"""An invented class, written out in each form that `searchlab batch` reads."""

import ast
import csv
import io
import itertools
import random
import re
import shutil
import sysconfig
import textwrap
import zipfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.support import ROOT

SEARCHLAB = [shutil.which("searchlab", path=sysconfig.get_path("scripts"))]
FILES = ("search.py", "state.py")

# Each kind of work is the reference with one edit: (file, old text, new text).
EDITS = {
    "right": None,
    "reversed": ("search.py", "return path[::-1]", "return path"),
    "no_second_push": ("search.py", " or neighbor.dist_from_start < known[1]", ""),
    "syntax_error": ("state.py", "class AbstractState(ABC):", "class AbstractState(ABC)"),
    "blank_counted": ("state.py", "if tile != 0:", "if True:"),
    "stray_import": ("search.py", "import heapq", "import heapq, cv2"),
}
HANGING = ("search.py", "    while frontier:", "    while True:\n        pass\n    while frontier:")

FIRST_NAMES = ["Ada", "Zo\u00eb", "Bj\u00f6rn", "\u660e", "Mary Jo", "Omar", "Ines"]
LAST_NAMES = ["Example", "O'Sample", "Fict\u00edcio", "Made-Up", "Nobody"]


@dataclass(frozen=True)
class Pupil:
    first: str
    last: str
    number: int
    kind: str
    files: dict[str, bytes]  # As handed in, by path.

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def sid(self):
        return f"{self.number:07}"

    @property
    def email(self):
        return f"student{self.number}@example.edu"

    @property
    def canvas_id(self):
        return str(50_000 + self.number)


def sources(kind, variant=0):
    """The two files of one kind of work. Variants grade alike, but differ as text."""
    texts = {name: (ROOT / "solution" / name).read_text(encoding="utf-8") for name in FILES}
    if edit := HANGING if kind == "hanging" else EDITS[kind]:
        name, old, new = edit
        assert old in texts[name], f"{kind}: the reference no longer holds {old!r}"
        texts[name] = texts[name].replace(old, new)
    return {name: f"{text}# Variant {variant}\n".encode() for name, text in texts.items()}


STYLES = sorted(path.stem for path in (ROOT / "tests/staff/batch/styles").glob("*.txt"))
_TODOS = (  # In the order of the reference.
    "bfs best_first backtrack lt manhattan puzzle_neighbors puzzle_h lt single_neighbors "
    "single_goal single_h lt grid_neighbors grid_goal grid_h lt hash eq"
)
_SOLUTION = re.compile(r"^( +)# BEGIN SOLUTION.*?# END SOLUTION\n", re.DOTALL | re.MULTILINE)


def bodies_of(style):
    text = (ROOT / f"tests/staff/batch/styles/{style}.txt").read_text(encoding="utf-8")
    return dict(section.split("\n", 1) for section in text.split("## ")[1:])


def written_with(bodies):
    """The two files, with these bodies for the TODOs."""
    todos = iter(_TODOS.split())

    def fill(block):
        return textwrap.indent(bodies[next(todos)], block[1])

    files = sources("right").items()
    return {name: _SOLUTION.sub(fill, text.decode()).encode() for name, text in files}


def varied(number, styles=STYLES):
    """Right work like nobody else's: a mix of the styles, with some lines of its own."""
    chance = random.Random(number)

    def own_line():
        terms = chance.choices(["len([])", "1", "2", "abs(-1)", "(0,)[0]", "min(1, 2)", "7"], k=5)
        return "_ = " + "".join(term + chance.choice("+-*") for term in terms) + "0\n"

    todos = sorted(set(_TODOS.split()))
    bodies = {todo: bodies_of(chance.choice(styles))[todo] for todo in todos}
    return written_with(
        bodies | {todo: own_line() + bodies[todo] for todo in chance.sample(todos, 6)}
    )


def disguised(files, *, renamed=False, reordered=False, recommented=False):
    """A copy that still works. Its layout always changes."""
    copy = {}
    for name, source in files.items():
        tree = ast.parse(source)
        for scope in ast.walk(tree):
            if renamed and isinstance(scope, ast.FunctionDef):
                _rename_locals(scope)
            if reordered and isinstance(scope, ast.Module | ast.ClassDef):
                places = [at for at, node in enumerate(scope.body) if _is_movable(node)]
                for at, node in zip(places, [scope.body[at] for at in places[::-1]], strict=True):
                    scope.body[at] = node
            if recommented and isinstance(scope, ast.FunctionDef | ast.For | ast.While):
                scope.body.insert(1, ast.Expr(ast.Constant("Here is the next step.")))
        lines = ast.unparse(tree).split("\n")
        ending = "  # My own idea.\n" if recommented else "\n"
        copy[name] = "".join(line + (ending if ":" in line else "\n") for line in lines).encode()
    return copy


def _is_movable(node):
    return isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name != "AbstractState"


def _rename_locals(function):
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    assigned -= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    for node in names:
        if node.id in assigned:
            node.id = f"my_{node.id[::-1]}"


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def _from_windows(files):
    return {name.title(): b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") for name, text in files}


MESSES = [
    dict,
    lambda files: {f"hw1/code/{name}": text for name, text in files},
    lambda files: {name.replace(".py", " (1).py"): text for name, text in files},
    _from_windows,
    lambda files: {"hw1.zip": zipped({**dict(files), "__MACOSX/._search.py": b"\0\5"})},
]


def make_class(size, *, distinct=None, hanging=0, kinds=tuple(EDITS)):
    """`size` pupils who share `distinct` pieces of work (by default none is shared).

    The last `hanging` of them hang. Names repeat in a large class, as real ones do.
    """
    names = itertools.cycle(itertools.product(LAST_NAMES, FIRST_NAMES))
    pupils = []
    for number, (last, first) in zip(range(size), names, strict=False):
        variant = number % (distinct or size)
        kind = "hanging" if number >= size - hanging else kinds[variant % len(kinds)]
        files = MESSES[number % len(MESSES)](sources(kind, variant).items())
        pupils.append(Pupil(first, last, number + 1, kind, files))
    return pupils


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_folders(pupils, folder):
    """A folder for each pupil, named by their id."""
    for pupil in pupils:
        write_files(folder / pupil.sid, pupil.files)
    return folder


def write_export(pupils, folder, results=None):
    """A Gradescope export. `results` gives the results.json that a pupil had, by their id."""
    export = write_files(folder / "assignment_7_export", {})
    with (export / "submission_metadata.yml").open("w", encoding="utf-8") as metadata:
        for pupil in pupils:
            label = f"submission_{1000 + pupil.number}"
            write_files(export / label, pupil.files)
            earlier = (results or {}).get(pupil.sid)
            record = {
                ":submitters": [{":name": pupil.name, ":sid": pupil.sid, ":email": pupil.email}],
                ":created_at": "2030-03-04 17:15:00.123456000 Z",
                ":score": earlier and earlier["score"],
                ":status": "processed",
                ":results": earlier,
                ":history": [],
            }
            yaml.safe_dump({label: record}, metadata, allow_unicode=True, sort_keys=False)
    return folder


def write_canvas(pupils, folder):
    """A Canvas download. Canvas takes no folders, so those who have one hand in a zip."""
    file_ids = itertools.count(900_000)
    for pupil in pupils:
        is_flat = not any("/" in name for name in pupil.files)
        owner = "".join(filter(str.isalnum, f"{pupil.last}{pupil.first}".lower()))
        late = "_LATE" if pupil.number % 7 == 0 else ""
        for name, content in (pupil.files if is_flat else {"hw.zip": zipped(pupil.files)}).items():
            canvas_name = f"{owner}{late}_{pupil.canvas_id}_{next(file_ids)}_{name}"
            write_files(folder, {canvas_name: content})
    return folder


def write_gradebook(pupils, path, scores=None, points=25):
    """Canvas's export, with one assignment, "Search". `scores` fills its column, by id."""
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        writer.writerow([*identity, "Search (123)", "Final Score"])
        writer.writerow(["", "", "", "", "", "Manual Posting", ""])
        writer.writerow(["    Points Possible", "", "", "", "", f"{points:.2f}", "(read only)"])
        for pupil in pupils:
            who = [f"{pupil.last}, {pupil.first}", pupil.canvas_id, pupil.sid, pupil.email, "A"]
            writer.writerow([*who, (scores or {}).get(pupil.sid, ""), "N/A"])
        writer.writerow(["Student, Test", "99999", "", "a1b2c3", "A", "", ""])
    return path


def zip_folder(folder):
    return Path(shutil.make_archive(str(folder), "zip", folder))


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))
