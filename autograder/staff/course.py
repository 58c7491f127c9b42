"""A course's own copy of the assignment: `searchlab init` and `searchlab new-term`."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path

import msgspec
import tomlkit

import autograder
from autograder.assignment import SETTINGS_FILE, Assignment, load_assignment, packaged_root
from autograder.errors import KitError
from autograder.files import scratch_folder
from autograder.golden import read_golden
from autograder.part import Part, discover_parts
from autograder.settings import GradingSettings
from autograder.staff import audit
from autograder.staff.folders import Files, read_files, roll_back, write_all
from autograder.staff.golden import golden_files

PUBLIC_SEED = "searchlab-public-seed"
# The settings come last: a folder is not a course until it has them.
_CONTENTS = ("main.py", "solution", "template", "handout", "parts", "data", SETTINGS_FILE)
RECEIVED_FILE = "template/received.json"
HIDDEN_GOLDEN = "data/golden/hidden/"
_KITS_OWN = ("main.py", "template/utils.py", "template/maze.py", "template/README.md")
_IGNORED = (
    "__pycache__/\n.venv/\n.pytest_cache/\n.searchlab-undo.json\n*.zip\n*-trials/\ndist/\n"
    "grades/\nregrade/\n*.orig\n"
)

FORMAT = 1  # Of an archive's term.json, and of RECEIVED_FILE.


class Received(msgspec.Struct):
    """The kit's own files as a course received them, for `searchlab upgrade`."""

    format: int
    version: str
    files: dict[str, str]


def kit_files() -> Files:
    return read_files(packaged_root(), _KITS_OWN)


def kit_attachments() -> Files:
    """The pictures of the handout's frame."""
    return read_files(packaged_root(), packaged_root().glob("template/*.png"))


def kit_record() -> bytes:
    files = {name: content.decode() for name, content in kit_files().items()}
    return msgspec.json.encode(Received(FORMAT, autograder.__version__, files)) + b"\n"


def missing_gitignore(root: Path) -> Files:
    return {} if (root / ".gitignore").exists() else {".gitignore": _IGNORED.encode()}


def init(folder: Path) -> None:
    make_course(folder, {})
    print(
        f"Made {folder}. It holds the reference and the seed: keep it private.\n"
        "Next, in that folder: edit assignment.toml, then run\n"
        "  searchlab handout --out handout.zip\n"
        "  searchlab gradescope --out gradescope.zip"
    )


def make_course(folder: Path, added: Files, all_units: bool = False) -> None:
    """`folder` may hold other things, such as a git repository, but none of a course's."""
    for sentence in roll_back(folder):
        print(sentence)
    _refuse_to_overwrite(folder)
    print("Drawing hidden problems from a new secret seed...", flush=True)
    with redrawn(packaged_root(), fresh_seed()) as draft:
        _refuse_to_overwrite(folder)
        added = {**added, **missing_gitignore(folder), RECEIVED_FILE: kit_record()}
        if not os.path.lexists(folder / "README.md"):
            added["README.md"] = _readme()
        write_all(
            folder, added | (course_files(draft) if all_units else _without_idle_units(draft))
        )


def _readme() -> bytes:
    text = (Path(__file__).parent / "course_readme.md").read_text("utf-8")
    return text.replace("VERSION", autograder.__version__).encode()


def _files_of(part: Part) -> list[str]:
    """The names of a part's files and folders in a course."""
    reference = (f"solution/{name}" for name in part.files)
    return [*reference, *part.data, f"data/golden/public/{part.id}.json"]


def _without_idle_units(root: Path) -> Files:
    """The course's files, less those that only a unit that is off needs."""
    parts = load_assignment(root).parts
    needed = read_files(root, [name for part in parts for name in _files_of(part)])
    units = [part for part in discover_parts(root).values() if part.is_unit]
    idle = read_files(root, [name for unit in units for name in _files_of(unit)]).keys() - needed
    return {name: file for name, file in course_files(root).items() if name not in idle}


def add_missing_units(assignment: Assignment) -> list[str]:
    """Copy in the kit's files for each unit that is newly used. Returns what to say."""
    root, said = assignment.root, []
    for unit in assignment.parts:
        if unit.is_unit and not any((root / "solution" / name).exists() for name in unit.files):
            files = read_files(packaged_root(), _files_of(unit))
            write_all(root, {n: file for n, file in files.items() if not os.path.lexists(root / n)})
            said.append(f"copied the reference and the data of {unit.id} from the kit")
    return said


def fresh_seed() -> str:
    return secrets.token_hex(16)


def course_files(root: Path) -> Files:
    return read_files(root, _CONTENTS)


@contextmanager
def draft_of(root: Path, files: Files) -> Iterator[Path]:
    """A scratch folder with these files, in place of the course in `root`."""
    with scratch_folder() as draft:
        write_all(draft, files)
        try:
            yield draft
        except KitError as error:  # Its reader can mend only the original.
            raise KitError(str(error).replace(str(draft), str(root))) from error


@contextmanager
def redrawn(root: Path, seed: str, parts: str | None = None) -> Iterator[Path]:
    """A scratch copy of the course with this seed, and golden files for the parts that are on.

    A part that is off is left with no hidden problems, so it can never use another seed's.
    """
    files = {n: file for n, file in course_files(root).items() if not n.startswith(HIDDEN_GOLDEN)}
    files[SETTINGS_FILE] = with_seed(files[SETTINGS_FILE], seed)
    with draft_of(root, files) as draft:
        golden = golden_files(load_assignment(draft, parts, whole=True))
        write_all(draft, {str(path): text.encode() for path, text in golden.items()})
        yield draft


def with_seed(settings_file: bytes, seed: str) -> bytes:
    settings = tomlkit.parse(settings_file.decode("utf-8-sig"))
    settings["seed"] = seed
    return settings.as_string().encode()


def refuse_if_edited(root: Path, files: Files) -> None:
    if course_files(root) != files:
        raise KitError(f"{root}: was edited meanwhile, so nothing was changed. Run this again.")


def _refuse_to_overwrite(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise KitError(f"{folder}: is not a folder.")
    if taken := [name for name in _CONTENTS if os.path.lexists(folder / name)]:
        raise KitError(
            f"{folder}: already has {', '.join(taken)}, and init never overwrites. "
            "Name a new folder."
        )


def new_term(assignment: Assignment, seed: str | None) -> int:
    """Archive the course as it is, and give it new hidden problems. Returns the exit status.

    Everything is made and audited in a scratch copy first.
    """
    root = assignment.root
    if seed is not None and seed.strip() in ("", PUBLIC_SEED, assignment.settings.seed):
        raise KitError("--seed: must be new and secret. Leave it out for a random one.")
    for part in assignment.parts:  # Stale files would make an archive that cannot regrade.
        for hidden in False, True:
            read_golden(assignment, part, hidden)
    old = course_files(root)

    print("Drawing new hidden problems...", flush=True)
    on = assignment.points.keys() - assignment.brought
    enabled = {id for id, part in assignment.settings.parts.items() if part.enabled}
    with redrawn(root, seed or fresh_seed(), ",".join(on | enabled)) as draft:
        print("Auditing them...", flush=True)
        drawn = load_assignment(draft, ",".join(on))
        # This judges the seed, not the course's choice of tolerance or packages.
        usual = msgspec.structs.replace(drawn.settings, grading=GradingSettings())
        # Pairs of mistakes try the rules of scoring, which new problems do not change.
        verdicts = audit.audit(replace(drawn, settings=usual), pairs=0)
        new = course_files(draft)
    misgrades = [f"MISGRADE: {misgrade}" for misgrade in audit.misgrades(verdicts)]
    print(*misgrades, audit.tally(verdicts), sep="\n")
    if misgrades:
        print("Nothing was changed. If `searchlab audit` passes as things are, try another seed.")
        return 1
    refuse_if_edited(root, old)

    if awarded := assignment.settings.grading.award:  # Or the new class would get those points too.
        settings = tomlkit.parse(new[SETTINGS_FILE].decode())
        settings["grading"]["award"] = []
        new[SETTINGS_FILE] = settings.as_string().encode()
        print(f"No longer awarded to everyone: {', '.join(awarded)}.")
    folder = _next_archive(root)
    archive = {**old, **_kit(), "term.json": _record(load_assignment(root))}
    changed = {name: new.get(name) for name in {**old, **new} if new.get(name) != old.get(name)}
    write_all(root, {**{f"{folder}/{name}": file for name, file in archive.items()}, **changed})
    print(
        f"The old term is in {folder}. The new one is version {load_assignment(root).version}.\n"
        "Build both zips again: searchlab handout, searchlab gradescope."
    )
    return 0


def _next_archive(root: Path) -> str:
    numbers = [path.name.removeprefix("term-") for path in root.glob("archive/term-*")]
    last = max((int(number) for number in numbers if number.isdecimal()), default=0)
    return f"archive/term-{last + 1}"


def _kit() -> Files:
    """The grader itself, since a later kit may judge differently."""
    files = read_files(Path(autograder.__file__).parents[1], ["autograder"])
    return {name: file for name, file in files.items() if "/packaged/" not in name}


def _record(assignment: Assignment) -> bytes:
    record = {
        "format": FORMAT,
        "archived": date.today().isoformat(),
        "assignment_version": assignment.version,
        "kit_version": autograder.__version__,
    }
    return (json.dumps(record, indent=1) + "\n").encode()
