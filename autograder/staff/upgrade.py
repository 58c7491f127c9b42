"""`searchlab upgrade`: bring a course's provided files, own parts and golden files up to date.

A course records the kit's files as it received them, so that its own edits can be told from the
kit's. Courses of the first release have no such record, so the kit carries theirs.
"""

import gzip
import sys
from pathlib import Path

import msgspec
import tomlkit
from merge3 import Merge3

from autograder import __version__
from autograder.assignment import SETTINGS_FILE, Assignment, load_assignment, packaged_root
from autograder.errors import KitError
from autograder.golden import GoldenFile
from autograder.grading import find_upload, grade
from autograder.settings import FORMAT, read_table
from autograder.staff import course
from autograder.staff.folders import Changes, Files, read_file, stale_files, write_all
from autograder.staff.golden import demand_full_marks, golden_files, golden_text, hint_files
from autograder.staff.old_names import with_new_names
from autograder.staff.template import template_files

_FIRST_RELEASE = Path(__file__).parent / "releases" / "1.0.0.json.gz"


def upgrade(root: Path, check: bool) -> int:
    """Everything is made in a scratch copy first. Returns the exit status."""
    if root == packaged_root():
        raise KitError(f"{root}: is the kit itself. Run this in a course's folder.")
    if not (root / "solution").is_dir():
        raise KitError(f"{root}: has no solution/. Run this in a course's folder.")
    stored_format = read_table(root / SETTINGS_FILE).get("format")
    old = course.course_files(root)
    new, notes = _merged(old, _received(root), course.kit_files())
    new[course.RECEIVED_FILE] = course.kit_record()
    notes[course.RECEIVED_FILE] = ["the kit's own files, by which an upgrade tells your edits"]
    new |= course.missing_gitignore(root)
    if stored_format == 1:
        settings = tomlkit.parse(old[SETTINGS_FILE].decode("utf-8-sig"))
        settings["format"] = FORMAT
        new[SETTINGS_FILE] = settings.as_string().encode()
        notes[SETTINGS_FILE] = [f"format = {FORMAT}, which brings stricter tests"]
    for name in old:
        is_own_code = name.startswith("parts/") and name.endswith(".py")
        if is_own_code and (renamed := with_new_names(old[name])) != old[name]:
            new[name], notes[name] = renamed, ["it uses today's names, from autograder.api"]

    print("Making the golden files again, from the same seed...", flush=True)
    with course.draft_of(root, new) as draft:
        upgraded = load_assignment(draft)
        for name, text in remade_golden(draft, old).items():
            new[name], notes[name] = text.encode(), problem_changes(old.get(name), text)
        templates = {draft / "template" / n: text for n, text in template_files(upgraded).items()}
        for path, text in stale_files(templates).items():
            if path.exists():  # No release changes how it is made, so this is the course's doing.
                print(
                    f"Keep: template/{path.name}\n    It is not what solution/ gives, and the zips "
                    "are made from solution/. Make your edits there, then run `searchlab template`."
                )
            else:
                new[f"template/{path.name}"] = text.encode()
        write_all(draft, new)
        version = upgraded.version

    changes: Changes = {name: new.get(name) for name in {**old, **new} if _differs(name, old, new)}
    for name, content in changes.items():
        print(f"{'Remove' if content is None else 'Change' if name in old else 'Add'}: {name}")
        print("".join(f"    {note}\n" for note in notes.get(name, ())), end="")
    if not changes:
        print(f"This course is up to date with searchlab {__version__}.")
    elif check:
        print("Nothing was changed. Run `searchlab upgrade` to make these changes.")
    else:
        course.refuse_if_edited(root, old)
        write_all(root, changes)
        print(f"Upgraded to version {version}. Build both zips again.")
        if not upgraded.settings.grading.carry_forward:
            print("To charge each mistake only once, set carry_forward = true under [grading].")
    return 1 if check and changes else 0


def remade_golden(draft: Path, old: Files) -> dict[str, str]:
    """Write a draft's golden files again, keeping the hidden problems that are in `old`.

    A part that is off is included if it has hidden problems, since it may be switched on again.
    """
    assignment = load_assignment(draft)
    made = _with_old_problems(assignment, old) | hint_files(assignment)
    for part_id in assignment.settings.parts:
        if part_id in assignment.points or f"{course.HIDDEN_GOLDEN}{part_id}.json" not in old:
            continue
        try:
            made |= _with_old_problems(load_assignment(draft, part_id), old)
        except Exception as error:  # A part that is off never blocks a course.
            cause = str(error).partition("\n")[0]
            print(
                f"Warning: {part_id} is off, and its golden files cannot be made, so it cannot "
                f"be switched on as it is: {cause}",
                file=sys.stderr,
            )
    return {path.relative_to(draft).as_posix(): text for path, text in made.items()}


def _with_old_problems(assignment: Assignment, old: Files) -> dict[Path, str]:
    drawn = golden_files(assignment)
    files = dict(drawn)
    for path, text in drawn.items():
        name = path.relative_to(assignment.root).as_posix()
        if name.startswith(course.HIDDEN_GOLDEN) and name in old:
            files[path] = _with_same_problems(old[name], text)
    write_all(assignment.root, {str(path): text.encode() for path, text in files.items()})
    if files != drawn:  # Only what was drawn has been proved on the reference.
        report = grade(assignment, find_upload(assignment, assignment.root / "solution"))
        demand_full_marks(assignment, report, "on the hidden problems that were kept")
    return files


def _received(root: Path) -> Files:
    path = root / course.RECEIVED_FILE
    data = read_file(path) if path.exists() else gzip.decompress(read_file(_FIRST_RELEASE))
    try:
        record = msgspec.json.decode(data, type=course.Received)
    except msgspec.DecodeError as error:
        raise KitError(f"{path}: is damaged: {error}. Restore it from a backup.") from error
    if record.format != course.FORMAT:
        raise KitError(
            f"{path}: was written by searchlab {record.version}. Install that, or later."
        )
    return {name: text.encode() for name, text in record.files.items()}


def _merged(own: Files, received: Files, kit: Files) -> tuple[Files, dict[str, list[str]]]:
    """The course's files with the kit's changes, and what there is to say about each."""
    files, notes = dict(own), {}
    for name in {**received, **kit}:
        base, ours, theirs = (_lines(side.get(name)) for side in (received, own, kit))
        if base == theirs or ours == theirs:
            continue
        if name not in kit:
            if ours == base:
                del files[name]
                notes[name] = ["the kit no longer uses it, and you have not edited it"]
            continue
        merge = Merge3(base, ours, theirs)
        if name not in own or ours == base:
            files[name], notes[name] = kit[name], ["the kit's new one; you have not edited it"]
        elif any(region[0] == "conflict" for region in merge.merge_regions()):
            files[f"{name}.new"] = kit[name]
            notes[f"{name}.new"] = [
                f"You and the kit changed the same lines, so your {name} is kept as it is.",
                "Copy what you want from this file, then delete it.",
            ]
        else:
            files[name], notes[name] = b"".join(merge.merge_lines()), ["your own edits are kept"]
    for name in course.kit_attachments().keys() - own.keys():
        files[name] = course.kit_attachments()[name]
    return files, notes


def _with_same_problems(old_file: bytes, new_text: str) -> str:
    """Where today's kit would draw other hidden problems from the seed, this term's are kept."""
    try:
        old, new = (msgspec.json.decode(data, type=GoldenFile) for data in (old_file, new_text))
    except msgspec.DecodeError:
        return new_text
    if old.inputs != new.inputs:
        return new_text  # It was stale, so it held no term's problems.
    for group, cases in old.groups.items():
        drawn = [case.problem for case in new.groups.get(group, ())]
        if any(case.problem not in drawn for case in cases):
            new.groups[group] = cases
    return golden_text(new)


def problem_changes(old_file: bytes | None, new_text: str) -> list[str]:
    try:
        old, new = (
            {
                (group, msgspec.json.encode(case.problem, order="sorted"))
                for group, cases in msgspec.json.decode(data, type=GoldenFile).groups.items()
                for case in cases
            }
            for data in (old_file or b"", new_text)
        )
    except msgspec.DecodeError:
        return []  # It is new, or holds main.py's hints.
    return [f"problems: {len(old & new)} kept, {len(new - old)} added, {len(old - new)} removed"]


def _differs(name: str, old: Files, new: Files) -> bool:
    return (name in old) != (name in new) or _lines(old[name]) != _lines(new[name])


def _lines(content: bytes | None) -> list[bytes]:
    """Whichever line ends git or an editor has given it."""
    plain = (content or b"").removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return plain.splitlines(keepends=True)
