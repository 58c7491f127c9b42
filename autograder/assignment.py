"""An assignment: its folder, its settings and the parts that are switched on."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from autograder.errors import KitError
from autograder.given import given_methods, is_given_function
from autograder.part import Part, discover_parts
from autograder.problems.course_data import import_file
from autograder.results import total
from autograder.rules import Rules
from autograder.settings import Settings, read_options, read_settings
from autograder.todos import Todo, todos_in

SETTINGS_FILE = "assignment.toml"
# A zip keeps the grader's copies of the provided files in one of these folders, with its version:
# a handout lacks the hidden files that the version sums up. A handout's settings are there too.
GRADESCOPE_FOLDER, HANDOUT_FOLDER = "provided", "autograder"
VERSION_FILE = "VERSION"
GIVEN_FILE = "GIVEN"  # Beside it: `Assignment.given`, which a zip has no reference to work out.
TODOS_FILE = "TODOS"  # And `Assignment.todos`, for the same reason.
# Every handout says here whether it has the hidden tests. So an ordinary one that is unzipped over
# one that had them, and takes their code away again, also switches them off.
REVEALED_FILE = f"{HANDOUT_FOLDER}/REVEALED"
KIT = Path(__file__).resolve().parent
GRADER_FOLDERS = ("judging", "probes", "problems", "report", "sandbox", "uploads")
_CODE = (".py", ".html", ".css", ".js", ".json", ".jsonl")


@dataclass(frozen=True)
class Assignment:
    root: Path
    settings: Settings
    parts: tuple[Part, ...]
    points: dict[str, float]  # By part id.
    # Parts that are off, but hold code that the others need. Students bring their own earlier
    # work for it, so they are among `parts`, for no points.
    brought: frozenset[str] = frozenset()
    moved_points: tuple[
        str, ...
    ] = ()  # A sentence for each part whose points have gone to another.

    @property
    def settings_file(self) -> Path:
        return settings_path(self.root)

    @property
    def rules(self) -> Rules:
        return Rules(self.settings.rules.move_order, self.settings.rules.tie_break)

    @property
    def extra_credit(self) -> frozenset[str]:
        """The ids of the parts whose points are outside the total."""
        return frozenset(id for id in self.points if self.settings.parts[id].extra_credit)

    @property
    def total_points(self) -> float:
        return total(points for id, points in self.points.items() if id not in self.extra_credit)

    @property
    def extra_points(self) -> float:
        return total(self.points[id] for id in self.extra_credit)

    def options(self, part: Part) -> Any:
        """The part's own settings, as an instance of `part.options`."""
        table, key = self.settings.parts[part.id].options, f"parts.{part.id}.options"
        return read_options(table, part.options, self.settings_file, key)

    @property
    def student_files(self) -> list[str]:
        return list(dict.fromkeys(name for part in self.parts for name in part.files))

    @property
    def is_packed(self) -> bool:
        """Is this an unpacked handout or Gradescope zip, rather than the staff's own folder?"""
        return (self.provided_folder / VERSION_FILE).is_file()

    @property
    def is_handout(self) -> bool:
        return self.provided_folder == self.root / HANDOUT_FOLDER

    @cached_property
    def is_revealed(self) -> bool:
        """Is this a handout to which `searchlab reveal` has added the hidden tests?"""
        path = self.root / REVEALED_FILE
        return path.is_file() and path.read_bytes().strip() == b"yes"

    @cached_property
    def provided_folder(self) -> Path:
        """Where the grader's own utils.py and maze.py are."""
        packed = (self.root / name for name in (HANDOUT_FOLDER, GRADESCOPE_FOLDER))
        return next((at for at in packed if (at / VERSION_FILE).is_file()), self.root / "template")

    def provided(self, name: str) -> ModuleType:
        """The grader's own `utils` or `maze`."""
        return import_file(self.provided_folder / f"{name}.py")

    @cached_property
    def given(self) -> frozenset[str]:
        """What the template gives away, such as "WordLadderState.is_goal" or "manhattan"."""
        if self.is_packed:
            listed = self.provided_folder / GIVEN_FILE
            return frozenset(listed.read_text("utf-8").split() if listed.is_file() else ())
        files = (self.root / "solution" / name for name in ("state.py", "search.py"))
        state, search = (f.read_text("utf-8-sig", "replace") if f.is_file() else "" for f in files)
        off = [id for id, part in self.settings.parts.items() if part.provided]
        numerals = [discover_parts(self.root)[id].numeral for id in off]
        given = set()
        for problem in {part.problem for part in self.parts if part.problem}:
            designed = [each.method for each in problem.designed_heuristics()]
            methods = given_methods(state, problem.state_class, numerals, designed)
            given |= {f"{problem.state_class}.{method}" for method in methods}
        functions = ("manhattan", state), ("best_first_search", search)
        given |= {name for name, source in functions if is_given_function(source, name, numerals)}
        return frozenset(given)

    @cached_property
    def has_free_search(self) -> bool:
        """Do the search parts get a right A*, whatever the student has written?"""
        if "best_first_search" in self.given:
            return True
        return self.settings.grading.carry_forward and any(
            table.enabled and table.points
            for id, part in discover_parts(self.root).items()
            if "best_first_search" in part.offers and (table := self.settings.parts.get(id))
        )

    @cached_property
    def todos(self) -> tuple[Todo, ...]:
        """The functions and methods that students write."""
        if self.is_packed:
            listed = self.provided_folder / TODOS_FILE
            lines = listed.read_text("utf-8").splitlines() if listed.is_file() else []
            return tuple(Todo(*line.split()) for line in lines if line)
        numerals = [part.numeral for part in self.parts]
        files = (self.root / "solution" / name for name in self.student_files)
        sources = (file.read_text("utf-8-sig", "replace") for file in files if file.is_file())
        return tuple(dict.fromkeys(todo for text in sources for todo in todos_in(text, numerals)))

    def golden_file(self, part: Part, hidden: bool) -> Path:
        return (
            self.root / "data" / "golden" / ("hidden" if hidden else "public") / f"{part.id}.json"
        )

    @cached_property
    def version(self) -> str:
        """The `version` setting, and a digest of everything that decides a score."""
        if self.is_packed:
            return (self.provided_folder / VERSION_FILE).read_text("utf-8").strip()
        settings = self.settings
        parts = {part.id: settings.parts[part.id] for part in self.parts}
        rules = msgspec.structs.replace(settings, title="", version="", seed=None, parts=parts)
        decisive = [rules, self.points, self.given]
        digest = hashlib.sha256(msgspec.json.encode(decisive, order="sorted"))
        files = [self.golden_file(part, hidden) for part in self.parts for hidden in (False, True)]
        files += [self.provided_folder / "utils.py", self.provided_folder / "maze.py"]
        files += grader_code(KIT, "*") + grader_code(KIT / "gradescope")
        for folder in GRADER_FOLDERS:
            files += grader_code(KIT / folder)
        for part in self.parts:
            files += [*grader_code(part.folder), *part.additions(self.root)]
            files += [self.root / name for name in part.inputs]
        for path in files:
            digest.update(file_digest(path).encode() if path.is_file() else b"")
        return f"{settings.version}+{digest.hexdigest()[:7]}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank_assignment, (self.root,), self.__dict__


def _blank_assignment(root: Path) -> Assignment:
    """A worker process must find a course's own classes before it unpickles the parts."""
    discover_parts(root)
    return Assignment.__new__(Assignment)


def grader_code(folder: Path, pattern: str = "**/*") -> list[Path]:
    """The files that a zip holds of a folder of code. Staff's are left out."""
    found = sorted(path for path in folder.glob(pattern) if path.suffix in _CODE)
    names = ((path, path.relative_to(folder).parts) for path in found)
    return [path for path, name in names if not any(n == "staff" or n[0] == "." for n in name)]


def settings_path(root: Path) -> Path:
    tucked_away = root / HANDOUT_FOLDER / SETTINGS_FILE
    return tucked_away if tucked_away.is_file() else root / SETTINGS_FILE


def course_around(path: Path) -> Path | None:
    """The nearest course, clone or handout that holds `path`, as git finds its repository."""
    start = path.resolve()
    return next((folder for folder in (start, *start.parents) if _is_course(folder)), None)


def _is_course(folder: Path) -> bool:
    """Other projects have an assignment.toml too. The folders tell, since ours may hold a typo."""
    signs = "data/golden/public", "template/maze.py"
    return settings_path(folder).is_file() and any((folder / sign).exists() for sign in signs)


def packaged_root() -> Path:
    return KIT / "packaged" if (KIT / "packaged").is_dir() else KIT.parent


def load_assignment(root: Path, parts: str | None = None, whole: bool = False) -> Assignment:
    """`parts` is "all" or ids with commas between, and replaces the `enabled` settings.

    They are a selection from the assignment, unless they are said to be the `whole` of it.
    """
    root = root.resolve()
    path = settings_path(root)
    settings, known = read_settings(path), discover_parts(root)
    for part_id in settings.parts:
        if part_id not in known:
            raise KitError(f"{path}: parts.{part_id}: no such part. There are: {', '.join(known)}.")

        options = settings.parts[part_id].options
        read_options(options, known[part_id].options, path, f"parts.{part_id}.options")
        if settings.parts[part_id].provided and settings.parts[part_id].enabled:
            raise KitError(f"{path}: parts.{part_id}: provided = true needs enabled = false.")
    enabled = {part_id for part_id, part in settings.parts.items() if part.enabled}
    chosen = enabled if parts is None else _choose(parts, settings, path)
    if not chosen:
        raise KitError(f"{path}: parts: no part is switched on.")
    points = {part_id: settings.parts[part_id].points for part_id in known if part_id in chosen}
    moved = []
    for part_id in sorted(settings.parts.keys() - chosen):
        # Grading only a few of the parts switches nothing off, so their points stay as they are.
        switched_off = part_id not in enabled or enabled - {part_id} <= chosen
        is_in_total = not settings.parts[part_id].extra_credit
        if switched_off and is_in_total and (receiver := known[part_id].points_go_to) in points:
            points[receiver] += (amount := settings.parts[part_id].points)
            moved.append(
                f"Part {known[part_id].numeral} is off, so its {amount:g} points go to Part "
                f"{known[receiver].numeral}, which is now worth {points[receiver]:g}."
            )
    needed = {piece for id in chosen for piece in known[id].needs if parts is None or whole}
    brought = frozenset(
        id
        for id, part in settings.parts.items()
        if id not in chosen and not part.provided and not needed.isdisjoint(known[id].offers)
    )
    points = {id: points.get(id, 0) for id in known if id in points or id in brought}
    for one, other in combinations(points, 2):
        if known[one].numeral == known[other].numeral:
            raise KitError(
                f"{path}: parts: {one} and {other} are both Part {known[one].numeral}. "
                "Switch one off, or give your own another numeral."
            )
    return Assignment(
        root, settings, tuple(map(known.__getitem__, points)), points, brought, tuple(moved)
    )


def file_digest(path: Path) -> str:
    """The same whichever line ends git or an editor has given the file."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]


def _choose(parts: str, settings: Settings, path: Path) -> set[str]:
    if parts == "all":
        return set(settings.parts)
    chosen = {name.strip() for name in parts.split(",")}
    if unknown := sorted(chosen - settings.parts.keys()):
        known = ", ".join(settings.parts)
        raise KitError(
            f"--parts: {path} has no part {unknown[0]!r}, only {known}. "
            "A new part needs a table there, with its points."
        )
    return chosen
