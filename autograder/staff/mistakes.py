"""Known mistakes and right styles, each written once, as edits of the reference.

`make fingerprints` runs each way of making a mistake in each style of its function, and
`searchlab audit` grades the same entries. docs/architecture.md shows how to add one.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from autograder.assignment import load_assignment, packaged_root
from autograder.golden import Case, Golden, read_golden
from autograder.judging.battery import Subject
from autograder.judging.failure import Mistake
from autograder.judging.student import Student
from autograder.rules import Rules
from autograder.staff.catalogue import Edit, Entry, Sources, body, right, swap_each, wrong

# A new body for the function, new text for each old text in it, or any other edit.
Change = str | Mapping[str, str] | Edit


@dataclass(frozen=True)
class Style:
    """A right way to write a function. Edits of the reference apply to it if it has their text."""

    name: str
    edits: Sequence[Edit] = ()
    rules: Rules = field(default_factory=Rules)  # A wrong search may have ties to break.


REFERENCE = Style("the reference")


def fingerprints_on(subject: Subject[Any], cases: Sequence[Case]) -> list[str]:
    """Those that the grader would find. There are none if the function crashes or is stopped."""
    runs = subject.observe(cases)
    return subject.fingerprints(runs) if runs else []


@dataclass(frozen=True, eq=False)
class Function:
    """A function of the reference that has a battery. Call it to write a way to get it wrong."""

    target: str  # Its file and its name, as in "games.py minimax".
    subject: Callable[[Student, str], Subject[Any]]
    cases: Callable[[], list[Case]]  # Makes the cases of its battery.
    within: str  # The tests in which a mistake may lose points, as in `wrong`.
    loses: tuple[float, float]
    styles: Sequence[Style] = ()  # Besides the reference.
    # For a subject that has a matcher of its own, and so needs more on record.
    record: Callable[[Subject[Any], Sequence[Case]], list[str]] = fingerprints_on

    @property
    def file(self) -> str:
        return self.target.split()[0]

    @property
    def name(self) -> str:
        return self.target.split()[1]

    def __call__(
        self,
        *changes: Change,
        name: str = "",
        style: Style = REFERENCE,
        loses: tuple[float, float] | None = None,
        within: str = "",
        also: str = "",
        calls: str = "",
    ) -> "Way":
        edits, loses = edits_of(self.target, changes), loses or self.loses
        return Way(self, edits, name, style, loses, within or self.within, also, calls)


@cache
def reference(file: str) -> Sources:
    """The kit's own, whatever a course has made of its copy."""
    return {file: (packaged_root() / "solution" / file).read_text(encoding="utf-8")}


def public_cases(part: str) -> Golden:
    """The kit's own public golden cases, for a battery that is drawn with them."""
    kit = load_assignment(packaged_root(), part)
    return read_golden(kit, kit.parts[0], hidden=False)


def edits_of(target: str, changes: Iterable[Change]) -> list[Edit]:
    edits = []
    for change in changes:
        if isinstance(change, str):
            edits.append(body(target, change))
        elif isinstance(change, Mapping):
            edits.append(swap_each(target, change))
        else:
            edits.append(change)
    return edits


@dataclass(frozen=True, eq=False)
class Way:
    """One way to make a mistake in one function."""

    function: Function
    edits: Sequence[Edit]
    name: str  # The audit grades a mistake's first way, and every other way that has a name.
    style: Style  # A way for the reference is tried in every style. Any other, in its own alone.
    loses: tuple[float, float]
    within: str
    also: str  # The ids of other causes that are true of it, with spaces between.
    calls: str  # See `Entry`.

    def entry(self, id: str) -> Entry:
        edits = *self.style.edits, *self.edits
        name = f"{self.function.name}: {self.name or id}"
        entry = wrong(name, f"{id} {self.also}", self.loses, self.within, *edits)
        return replace(entry, calls=self.calls)

    def source(self, id: str = "") -> str:
        """Its function's file, with the mistake. Raises KitError if it does not fit its style."""
        file = self.function.file
        return self.entry(id).sources(reference(file))[file]

    @cached_property
    def compiled(self) -> Any:
        """The faulty function itself, for drawing cases that expose it."""
        names: dict[str, Any] = {}
        exec(self.source(), names)
        return names[self.function.name]


def in_each(functions: Sequence[Function], *changes: Change, **given: Any) -> list[Way]:
    """The same way in several functions. A name is given to that of the first alone."""
    first, *others = (function(*changes, **given) for function in functions)
    return [first, *(replace(way, name="") for way in others)]


@dataclass(frozen=True)
class KnownMistake:
    """A mistake that the grader knows by how it behaves on a battery."""

    id: str  # Stable: it is `extra_data.diagnosis` in results.json.
    sentence: str  # Follows "Likely cause: ". It never gives the code.
    ways: Sequence[Way]
    is_common: bool = False  # It is also recorded together with each other common mistake.
    # Its sentence is true of whatever behaves as it does, so it is told without alternatives.
    is_general: bool = False
    broader: Mistake | None = None  # Told in place of several mistakes that have it and act alike.

    @classmethod
    def of(cls, mistake: Mistake, ways: Sequence[Way], **given: Any) -> "KnownMistake":
        """For a mistake that a check or another part names too, and so has its sentence there."""
        return cls(mistake.id, mistake.cause, ways, **given)

    def ways_in(self, function: Function) -> list[Way]:
        return [way for way in self.ways if way.function is function]


def functions_of(mistakes: Iterable[KnownMistake]) -> list[Function]:
    return list(dict.fromkeys(way.function for mistake in mistakes for way in mistake.ways))


def audit_entries(mistakes: Sequence[KnownMistake], *only: Function) -> list[Entry]:
    """The styles and the mistakes, for a part's catalogue: all, or those of these functions."""
    functions = only or functions_of(mistakes)
    # The audit runs under the course's own rules.
    styles = [style for one in functions for style in one.styles if style.rules == Rules()]
    entries = {style.name: right(style.name, *style.edits) for style in styles}
    return [
        *entries.values(),
        *(
            way.entry(mistake.id)
            for mistake in mistakes
            for way in mistake.ways
            if way.function in functions and (way.name or way is mistake.ways[0])
        ),
    ]
