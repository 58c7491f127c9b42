"""What a part of the assignment declares, and how parts are found.

A part is a folder in `autograder/parts/`, or in `parts/` beside a course's assignment.toml,
whose `__init__.py` sets `PART`. docs/adding-a-part.md lists the other files in it.
A folder with rules.py in place of that is a search problem, and the kit supplies all the rest.
"""

import importlib
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import autograder.parts
from autograder.errors import KitError

BUILT_IN_PARTS = Path(autograder.parts.__file__).resolve().parent
RULES_FILE = "rules.py"


@dataclass(frozen=True)
class Part:
    id: str  # The name of its folder.
    numeral: str  # Names its TODOs and begins the ids of its tests.
    title: str
    order: int  # Its place among the parts.
    files: tuple[str, ...]  # What the student submits for it.
    data: tuple[str, ...] = ()  # Its public folders, such as "data/mazes/grid_single".
    probes: tuple[str, ...] = ()  # Modules that its jobs call in the child process.
    warm_up: tuple[str, ...] = ()  # "module:function", called once before children are forked.
    inputs: tuple[str, ...] = ()  # Files, besides its problems, that its golden values rest on.
    command: str | None = None  # A module that adds problem types to main.py.
    needs: tuple[str, ...] = ()  # Pieces of other parts that it uses, such as "manhattan".
    offers: tuple[str, ...] = ()  # Its own pieces that other parts may need.
    points_go_to: str | None = None  # The part that gets its points when it is switched off.
    options: type | None = None  # A dataclass of its own settings: [parts.<id>.options].

    def __post_init__(self) -> None:
        for name in "files", "data", "probes", "warm_up", "inputs", "needs", "offers":
            if isinstance(value := getattr(self, name), str):  # ("coins.py") lacks its comma.
                object.__setattr__(self, name, (value,))

    @property
    def heading(self) -> str:
        return f"Part {self.numeral}: {self.title}"

    @property
    def folder(self) -> Path:
        return Path(self.module().__path__[0])

    @property
    def follows_rules(self) -> bool:
        """Do its golden values depend on the course's [rules]? They do if it involves A*."""
        return "best_first_search" in (*self.needs, *self.offers)

    @property
    def is_built_in(self) -> bool:
        return self.folder.resolve().parent == BUILT_IN_PARTS

    def module(self, name: str = "") -> ModuleType:
        """Import the part's package, or a module in it such as "staff.cases"."""
        module = f"autograder.parts.{self.id}.{name}".rstrip(".")
        try:
            return importlib.import_module(module)
        except ModuleNotFoundError as error:
            if not name or not f"{module}.".startswith(f"{error.name}."):
                raise
            raise KitError(f"{self.folder}: has no {name.replace('.', '/')}.py.") from error

    def test_files(self, root: Path) -> list[Path]:
        """test_<id>.py and any others in its folder; then those that the course adds."""
        first = self.folder / f"test_{self.id}.py"
        if not first.is_file():
            raise KitError(f"{self.folder}: has no {first.name}.")
        files = [first, *sorted(self.folder.glob("test_*.py"))]
        files += [file for file in self.additions(root) if file.name.startswith("test_")]
        return list(dict.fromkeys(file.resolve() for file in files))

    def additions(self, root: Path) -> list[Path]:
        """The modules in a course's parts/<id>/, when this part is the kit's."""
        folder = root / "parts" / self.id
        if not self.is_built_in:
            return []
        added = sorted(folder.glob("[!.]*.py"))
        for file in added:
            if (self.folder / file.name).exists():
                raise KitError(f"{file}: the kit's part has a file of this name. Choose another.")
        return added

    def import_file(self, file: Path) -> ModuleType:
        if str(file.parent) not in (folders := self.module().__path__):
            folders.append(str(file.parent))
        return self.module(file.stem)


class RulesPart(Part):
    """A search problem of a course's own. Its rules stand in for each module that it lacks.

    Those modules lie in later layers of the package, so they are loaded by name when asked for.
    """

    @classmethod
    def of(cls, file: Path) -> "RulesPart":
        name = file.parent.name
        if not name.isidentifier():
            raise KitError(f"{file.parent}: name the folder with letters, digits and _ only.")
        try:
            rules = _load("problems.own").rules_of(name)
        except KitError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {at.lineno}" for at in frames if at.filename.endswith(RULES_FILE)]
            place = f"{file}{''.join(lines[-1:])}"
            raise KitError(f"{place}: {type(error).__name__}: {error}") from error
        return cls(
            name,
            rules.numeral,
            rules.title,
            order=100,
            files=("search.py", "state.py"),
            probes=("autograder.probes.search", "autograder.probes.states", rules.__module__),
            needs=("best_first_search",),
            inputs=(f"parts/{name}/{RULES_FILE}",),
        )

    @property
    def rules(self) -> Any:
        return _load("problems.own").rules_of(self.id)

    def module(self, name: str = "") -> Any:
        if name == "rules":  # As the file that holds the part's tests.
            return _load("judging.own_problem").tests_for(self.rules)
        if name == "staff.cases":
            return _load("staff.cases.own_problem")
        if name == "staff.catalogue":
            entries = _load("staff.own_catalogue").entries_for(self.rules)
            if (self.folder / "staff/catalogue.py").exists():
                entries += super().module(name).ENTRIES
            return SimpleNamespace(ENTRIES=entries)
        return super().module(name)

    def test_files(self, root: Path) -> list[Path]:
        files = self.folder / RULES_FILE, *sorted(self.folder.glob("test_*.py"))
        return [file.resolve() for file in files]


def _load(module: str) -> ModuleType:
    return importlib.import_module(f"autograder.{module}")


def offer_own_parts(root: Path) -> None:
    """Let a course's own parts be imported as `autograder.parts.<id>`."""
    own = root / "parts"
    if own.is_dir() and str(own) not in autograder.parts.__path__:
        autograder.parts.__path__.insert(0, str(own))


def _is_replaced(name: str, root: Path) -> bool:
    """A course keeps a whole part of its own when a later release brings a unit of that name."""
    return all(
        (root / "parts" / name / file).is_file() for file in ("__init__.py", f"test_{name}.py")
    )


def discover_parts(root: Path) -> dict[str, Part]:
    """Every part on offer to the assignment in `root`, switched on or not, by id and in order."""
    offer_own_parts(root)
    parts: list[Part] = []
    folders = BUILT_IN_PARTS, root / "parts"
    markers = [file for folder in folders for file in sorted(folder.glob("*/__init__.py"))]
    rules = [file for folder in folders for file in sorted(folder.glob(f"*/{RULES_FILE}"))]
    markers += [file for file in rules if file.with_name("__init__.py") not in markers]
    for marker in markers:
        name = marker.parent.name
        if marker.is_relative_to(BUILT_IN_PARTS) and _is_replaced(name, root):
            continue
        if marker.name == RULES_FILE:
            part: object = RulesPart.of(marker)
        else:
            part = getattr(_load(f"parts.{name}"), "PART", None)
        if not isinstance(part, Part) or part.id != name:
            raise KitError(f'{marker}: must set PART = Part(id="{name}", ...).')
        for other in parts:
            if name == other.id or part.numeral == other.numeral:
                raise KitError(
                    f"{marker}: a part needs a name and a numeral of its own, "
                    f"but Part {other.numeral} is already {other.id}. "
                    "To add tests to that part, delete this file and keep only the tests."
                )
        parts.append(part)
    for file in sorted(root.glob("parts/*/test_*.py")):
        if file.parent.name not in (names := [part.id for part in parts]):
            raise KitError(
                f"{file}: is in the folder of no part. There are: {', '.join(names)}. "
                "A new part needs an __init__.py or a rules.py."
            )
    return {part.id: part for part in sorted(parts, key=lambda part: (part.order, part.id))}
