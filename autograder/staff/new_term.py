"""`searchlab new-term`: archive the course as it is, and give it new hidden problems."""

import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import msgspec

import autograder
from autograder.assignment import Assignment, load_assignment
from autograder.errors import KitError
from autograder.golden import read_golden
from autograder.settings import Grading
from autograder.staff import audit
from autograder.staff.course import course_files, fresh_seed, redrawn
from autograder.staff.folders import Files, read_files, write_all

FORMAT = 1


def new_term(assignment: Assignment, seed: str | None) -> int:
    """Everything is made and audited in a scratch copy first. Returns the exit status."""
    root = assignment.root
    if seed is not None and (not seed.strip() or seed == assignment.settings.seed):
        raise KitError("--seed: must be neither empty nor this term's. Leave it out for a new one.")
    for part in assignment.parts:  # Stale files would make an archive that cannot regrade.
        for hidden in False, True:
            read_golden(assignment, part, hidden)
    old = course_files(root)

    print("Drawing new hidden problems...", flush=True)
    with redrawn(root, seed or fresh_seed()) as draft:
        print("Auditing them...", flush=True)
        drawn = load_assignment(draft, ",".join(assignment.points))
        # This judges the seed, not the course's choice of tolerance or packages.
        usual = msgspec.structs.replace(drawn.settings, grading=Grading())
        verdicts = audit.audit(replace(drawn, settings=usual))
        new = course_files(draft)
    misgrades = [f"MISGRADE: {misgrade}" for misgrade in audit.misgrades(verdicts)]
    print(*misgrades, audit.tally(verdicts), sep="\n")
    if misgrades:
        print("Nothing was changed. If `searchlab audit` passes as things are, try another seed.")
        return 1
    if course_files(root) != old:
        raise KitError(f"{root}: was edited meanwhile, so nothing was changed. Run this again.")

    folder = _next_archive(root)
    archive = {**old, **_kit(), "term.json": _record(load_assignment(root))}
    changed = {name: content for name, content in new.items() if content != old.get(name)}
    write_all(root, {f"{folder}/{name}": content for name, content in archive.items()} | changed)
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
