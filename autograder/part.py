"""What a part of the assignment declares, and how parts are found.

A part is a folder in `autograder/parts/`, or in `parts/` beside a course's assignment.toml,
whose `__init__.py` sets `PART`. docs/adding-a-part.md lists the other files in it.
A folder with rules.py in place of that is a search problem, which is handed to `search_part`.
"""

import importlib
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

import autograder.parts
import autograder.problems
from autograder.errors import KitError
from autograder.problems.designed import DesignedHeuristic
from autograder.problems.search_problem import OWN, SearchProblem
from autograder.rubric_lines import RubricLine, usual_rubric, with_designed_heuristics

BUILT_IN_PARTS = Path(autograder.parts.__file__).resolve().parent
RULES_FILE = "rules.py"


@dataclass(frozen=True)
class Part:
    """One section of the assignment: what students submit, and what it needs to be graded."""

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
    # Set by `search_part`.
    problem: type[SearchProblem] | None = None
    tests: tuple[RubricLine, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        for name in "files", "data", "probes", "warm_up", "inputs", "needs", "offers":
            object.__setattr__(self, name, _as_tuple(getattr(self, name)))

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

    @property
    def own_problem(self) -> type[SearchProblem] | None:
        """Its problem, if that is a course's. The kit then draws its cases and audits it."""
        return self.problem if self.problem and self.problem.kind == OWN else None

    @property
    def main_file(self) -> Path:
        """Where pytest lists its tests first."""
        return (self.folder / (RULES_FILE if self.own_problem else f"test_{self.id}.py")).resolve()

    def has_module(self, name: str) -> bool:
        return (self.folder / f"{name.replace('.', '/')}.py").is_file()

    def module(self, name: str = "") -> ModuleType:
        """Import the part's package, or a module in it such as "staff.cases"."""
        try:
            return _import_from_part(self.id, name)
        except ModuleNotFoundError as error:
            if not name or self.has_module(name):  # What is missing is something that it imports.
                raise
            raise KitError(f"{self.folder}: has no {name.replace('.', '/')}.py.") from error

    def test_files(self, root: Path) -> list[Path]:
        """The files of test functions in its folder; then those that the course adds."""
        if not self.main_file.is_file():
            raise KitError(f"{self.folder}: has no {self.main_file.name}.")
        files = [] if self.own_problem else [self.main_file]
        files += sorted(self.folder.glob("test_*.py"))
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
        return _import_from_part(self.id, file.stem)


def search_part(
    id: str,
    numeral: str,
    title: str,
    problem: type[SearchProblem],
    *,
    tests: Sequence[RubricLine] = (),
    order: int = 100,
    data: Sequence[str] = (),
    needs: Sequence[str] = (),
    offers: Sequence[str] = (),
) -> Part:
    """A part in which students write the state class of a problem, for their own A* to solve."""
    is_own = problem.kind == OWN
    if not is_own and not problem.__module__.startswith(autograder.problems.__name__):
        # Its cases would be read back as the kit's problem, without its own rules.
        raise KitError(
            f"parts/{id}: {problem.__name__} must build on SearchProblem itself, "
            "not on one of the kit's problems."
        )
    if is_own and problem.__module__.split(".")[-2:] != [id, "rules"]:
        raise KitError(f"parts/{id}: {problem.__name__} must be defined in its {RULES_FILE}.")
    return Part(
        id,
        numeral,
        title,
        order,
        files=("search.py", "state.py"),
        data=_as_tuple(data),
        probes=(problem.__module__,) if is_own else (),
        inputs=(f"parts/{id}/{RULES_FILE}",) if is_own else (),
        needs=("best_first_search", *_as_tuple(needs)),
        offers=_as_tuple(offers),
        problem=problem,
        tests=tuple(tests or with_designed_heuristics(usual_rubric(numeral), numeral, problem)),
    )


def _as_tuple(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)  # ("coins.py") lacks its comma.


def load_part(folder: Path) -> Part:
    """From the folder's __init__.py, or else from its rules.py."""
    name, marker = folder.name, folder / "__init__.py"
    is_rules_alone = not marker.is_file()
    if is_rules_alone and not name.isidentifier():
        raise KitError(f"{folder}: name the folder with letters, digits and _ only.")
    with naming_the_line_in(folder / RULES_FILE):
        module = _import_from_part(name, "rules" if is_rules_alone else "")
    if is_rules_alone:
        problem = _problem_in(module)
        _check_members(folder, problem, "numeral", "title")
        return search_part(name, problem.numeral, problem.title, problem)
    part = getattr(module, "PART", None)
    if not isinstance(part, Part) or part.id != name:
        raise KitError(f'{marker}: must set PART = Part(id="{name}", ...).')
    if part.own_problem:
        _check_members(folder, part.own_problem)
    return part


def _import_from_part(*names: str) -> ModuleType:
    """The one place where the kit imports a part, and it knows none of them by name."""
    return importlib.import_module(".".join([autograder.parts.__name__, *filter(None, names)]))


def _problem_in(rules: ModuleType) -> type[SearchProblem]:
    classes = (member for member in vars(rules).values() if isinstance(member, type))
    defined = [each for each in classes if each.__module__ == rules.__name__]
    found = [each for each in defined if issubclass(each, SearchProblem)]
    if len(found) != 1:
        raise KitError(f"{rules.__file__}: must define one subclass of SearchProblem.")
    return found[0]


def _check_members(folder: Path, problem: type[SearchProblem], *texts: str) -> None:
    """Raise if a course's class lacks a method, or one of these `texts`."""
    texts = *texts, "state_class"
    lacking = [name for name in texts if not isinstance(getattr(problem, name, None), str)]
    lacking += sorted(problem.__abstractmethods__)
    if problem.random is SearchProblem.random and not (folder / "staff/cases.py").is_file():
        lacking.append("random")
    if lacking:
        raise KitError(f"{folder / RULES_FILE}: {problem.__name__} needs {', '.join(lacking)}.")
    if not all(isinstance(each, DesignedHeuristic) for each in problem.designed_heuristics()):
        raise KitError(
            f"{folder / RULES_FILE}: consistent_h and inadmissible_h are each a DesignedHeuristic."
        )
    first, second = problem.consistent_h or DesignedHeuristic(), problem.inadmissible_h
    if second and (second.method == first.method or not second.keywords):
        raise KitError(
            f"{folder / RULES_FILE}: inadmissible_h needs a method of its own, "
            "and the keywords with which the constructor chooses it."
        )


@contextmanager
def naming_the_line_in(file: Path) -> Iterator[None]:
    """Tell an exception in a course's file as a KitError, without the kit's own frames."""
    try:
        yield
    except KitError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if _is_in(frame.filename, file)]
        # A file that does not compile has no frame, and the error's text has the line.
        if not own and not (isinstance(error, SyntaxError) and _is_in(error.filename, file)):
            raise
        place = str(file)
        if own:
            place += f", line {own[-1].lineno}"
            place += "" if own[-1].name == "<module>" else f", in {own[-1].name}"
        raise KitError(f"{place}: {type(error).__name__}: {error}") from error


def _is_in(filename: str | None, file: Path) -> bool:
    return Path(filename or "").resolve() == file.resolve()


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
        part = load_part(marker.parent)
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
