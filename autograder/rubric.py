"""The tests of an assignment and what each is worth.

A test labels itself with gradescope-utils' decorators, or with `graded`, which is short for three
of them. Its docstring is its title. This module reads those labels; it runs nothing.
"""

import inspect
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, get_args

from gradescope_utils.autograder_utils import decorators

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.given import METHODS
from autograder.part import Part, discover_parts
from autograder.pieces import Piece
from autograder.results import total
from autograder.rubric_lines import Check, RubricLine
from autograder.settings import Visibility

Test = TypeVar("Test", bound=Callable[..., None])

HIDDEN = "hidden"  # Tag of a test that gets the hidden golden file.
QUICK = "quick"  # Tag of a test that runs no search. These go first, before time can run out.
# The kit's titles state its rules. These take their place where a course overrides that method.
_PLAIN_TITLES = {
    "test_neighbors": ("moves", "get_neighbors gives a new state for each legal move"),
    "test_move_order": ("moves", "Neighbours are created in the handout's order"),
    "test_goal_test": ("is_goal", "is_goal is true where the problem is solved, and nowhere else"),
    "test_heuristic": ("estimate", "h is the handout's"),
}


def graded(
    number: str,
    weight: float,
    *tags: str,
    covers: str | Sequence[Piece] = (),
    builds_on: Sequence[str] = (),
) -> Callable[[Test], Test]:
    """Label a test.

    `covers` has the pieces that it tests on their own, or their names with commas between: see
    `judging.scoring`. If one of the tests in `builds_on` fails too, its report says so.
    """
    if isinstance(covers, str):
        covers = [Piece(name.strip()) for name in covers.split(",") if name.strip()]

    def label(test: Test) -> Test:
        test = decorators.number(number)(decorators.weight(weight)(test))
        test.__dict__["__builds_on__"] = tuple(builds_on)
        test.__dict__["__covers__"] = tuple(covers)
        return decorators.tags(*tags)(test) if tags else test

    return label


@dataclass(frozen=True)
class RubricItem:
    """One test, with all its parametrized cases."""

    id: str
    part: Part
    file: Path
    name: str  # Within its file: "test_path", or "TestMazes.test_path".
    title: str
    weight: float
    points: float = 0
    tags: tuple[str, ...] = ()
    visibility: Visibility | None = None  # Its own, which beats grading.hidden_visibility.
    error_text: str | None = None  # Shown in place of any failure.
    leaderboard: tuple[str, str] | None = None  # The column's name, and "asc" or "desc".
    covers: tuple[Piece, ...] = ()
    builds_on: tuple[str, ...] = ()
    extra_credit: bool = False
    has_code: bool = True  # False for a `RubricLine`, which only names the kit's checks.
    is_given: bool = False  # It asks only about methods that the template gives away.

    @property
    def hidden(self) -> bool:
        return HIDDEN in self.tags or self.visibility not in (None, "visible")

    @property
    def quick(self) -> bool:
        return QUICK in self.tags


def read_rubric(assignment: Assignment) -> list[RubricItem]:
    """Every test that counts, in order. A voided test is left out."""
    _check_test_ids(assignment)
    chosen, rubric = assignment.settings.weights, []
    for part in assignment.parts:
        tests = [test for test in tests_of(assignment, part) if chosen.get(test.id) != 0]
        tests = [_unmarked(t) if t.is_given and t.id not in chosen else t for t in tests]
        weights = [chosen.get(test.id, test.weight) for test in tests]
        if part.id in assignment.brought:
            rubric += [test for test in tests if _is_needed(test, assignment)]
            continue
        if tests and not any(weights) and all(test.is_given for test in tests):
            raise KitError(
                f"{assignment.root / 'solution'}: Part {part.numeral} leaves students nothing to "
                f"write. Put `# BEGIN SOLUTION({part.numeral}): instructions` and `# END SOLUTION` "
                f"round each answer, or set parts.{part.id}.enabled = false."
            )
        if not any(weights):
            raise KitError(
                f"{assignment.settings_file}: weights: every test of {part.id} is voided or has "
                f"no weight. To leave the part out, set parts.{part.id}.enabled = false."
            )
        # A change under [weights] may come when grades are out, so it is followed exactly.
        is_reweighted = any(id.startswith(f"{part.numeral}.") for id in chosen)
        shares = (share_out if is_reweighted else round_shares)(assignment.points[part.id], weights)
        is_extra = part.id in assignment.extra_credit
        rubric += [
            replace(test, points=share, extra_credit=is_extra)
            for test, share in zip(tests, shares, strict=True)
        ]
    owners: dict[str, RubricItem] = {}
    for test in rubric:
        if (owner := owners.setdefault(test.id, test)) is not test:
            raise KitError(
                f"{test.file}: {test.name} needs an id of its own. "
                f"{test.id} is already the id of {owner.name} in {owner.file.name}."
            )
    return rubric


def _unmarked(test: RubricItem) -> RubricItem:
    """It still runs, to tell a student who has broken the provided code."""
    return replace(test, weight=0, title=f"{test.title} (provided, so no points)")


def _is_needed(test: RubricItem, assignment: Assignment) -> bool:
    """Does this test, of a part that is off, check something that the other parts use?"""
    needs = tuple(piece for part in assignment.parts for piece in part.needs)
    return not test.hidden and any(piece.name in needs for piece in test.covers)


def default_weights(assignment: Assignment) -> dict[str, float]:
    """The weight that each test's own label gives it, by id."""
    return {
        test.id: test.weight for part in assignment.parts for test in tests_of(assignment, part)
    }


def share_out(points: float, weights: Sequence[float], per_point: int = 100) -> list[float]:
    """Split points by weight into whole hundredths, or other fractions, that add up exactly."""
    fractions = round(points * per_point)
    exact = [fractions * weight / sum(weights) for weight in weights]
    shares = [math.floor(share) for share in exact]
    most_short_first = sorted(range(len(exact)), key=lambda index: shares[index] - exact[index])
    for index in most_short_first[: fractions - sum(shares)]:
        shares[index] += 1
    return [share / per_point for share in shares]


def round_shares(points: float, weights: Sequence[float]) -> list[float]:
    """Like `share_out`, with 2.7 in place of 2.73, unless that moves a share by over 10%."""
    exact, tenths = share_out(points, weights), share_out(points, weights, per_point=10)
    is_round = all(round(share * 100) % 5 == 0 for share in exact)
    is_near = all(abs(new - old) <= old / 10 for old, new in zip(exact, tenths, strict=True))
    return tenths if is_near and not is_round and total(tenths) == total(exact) else exact


def tests_of(assignment: Assignment, part: Part) -> list[RubricItem]:
    """A test without a number takes the first that is free in its part."""
    tests = [_read_line(assignment, part, line) for line in part.tests]
    tests += [
        _read_labels(part, file, name, owners)
        for file in part.test_files(assignment.root)
        for name, owners in _find_tests(part.import_file(file))
    ]
    taken = {test.id for test in tests}
    free = (id for number in count(1) if (id := f"{part.numeral}.{number}") not in taken)
    if part.follows_rules:
        reword = assignment.rules.reword
        tests = [replace(test, title=reword(test.title, part.is_built_in)) for test in tests]
    if part.changed_problem:
        tests = [_as_changed(test) for test in tests]
    tests = [_with_class_covered(test, assignment.given) for test in tests]
    return [test if test.id else replace(test, id=next(free)) for test in tests]


def _as_changed(test: RubricItem) -> RubricItem:
    """The kit's test, as it reads for a problem that the course has changed."""
    part, problem = test.part, test.part.changed_problem
    assert problem is not None
    title = part.renamed(test.title)
    if part.follows_rules and not problem.has_unit_costs:
        title = title.replace("shortest", "cheapest").replace(
            "in the fewest moves", "at the lowest cost"
        )
    covers = [replace(piece, name=part.renamed(piece.name)) for piece in test.covers]
    is_designed = test.name == "test_heuristic" and problem.consistent_h  # It has its own title.
    if test.name in _PLAIN_TITLES and not is_designed:
        method, plain_title = _PLAIN_TITLES[test.name]
        title = plain_title if problem.changes(method) else title
    return replace(test, title=title, covers=tuple(covers))


def _with_class_covered(test: RubricItem, given: Collection[str]) -> RubricItem:
    """A test that `covers` a whole state class covers each method that students write in it."""
    name = test.part.problem.state_class if test.part.problem else ""
    if Piece(name) not in test.covers:
        return test
    methods = (Piece(f"{name}.{method}") for method in METHODS if method != "__hash__")
    others = (piece for piece in test.covers if piece.name != name)
    covers = (*others, *(piece for piece in methods if piece.name not in given))
    return replace(test, covers=covers, is_given=not covers and f"{name}.__hash__" in given)


def _read_line(assignment: Assignment, part: Part, line: RubricLine) -> RubricItem:
    """A line is read as the labels of a function, so that the same rules hold for both."""

    def test() -> None: ...

    checks = line.checks if isinstance(line.checks, list | tuple) else ()
    if not checks or not all(isinstance(check, Check) for check in checks):
        raise KitError(f"{part.folder}: {line.id} needs a list of checks, such as [Check.PATHS].")
    assert part.problem is not None
    if why := line.misfit(part.problem):
        raise KitError(f"{part.folder}: {line.id}: {why}.")
    test.__doc__ = line.title
    tags = [tag for tag, applies in ((HIDDEN, line.hidden), (QUICK, line.is_quick)) if applies]
    label = graded(line.id, line.weight, *tags, covers=line.covers(part.problem))
    item = _read_labels(part, part.main_file, line.name, [label(test)])
    is_given = line.asks_about(part.problem) <= assignment.given
    if is_given and line.runs_search:
        is_given = assignment.has_free_search
    return replace(item, has_code=False, is_given=is_given)


def _find_tests(scope: ModuleType | type, *classes: type) -> Iterator[tuple[str, list[Any]]]:
    """What pytest would collect: each test's name, with its function and the classes around it."""
    bases = scope.__mro__[::-1] if isinstance(scope, type) else [scope]
    for name in dict.fromkeys(name for base in bases for name in vars(base)):
        member = getattr(scope, name, None)
        if not isinstance(member, type):
            is_fixture = type(member).__module__.startswith("_pytest")
            if name.startswith("test") and callable(member) and not is_fixture:
                yield name, [member, *classes]
        elif name.startswith("Test") or hasattr(member, "failureException"):
            for inner, owners in _find_tests(member, member, *classes):
                yield f"{name}.{inner}", owners


def _read_labels(part: Part, file: Path, name: str, owners: Sequence[Any]) -> RubricItem:
    def label(key: str, default: Any = None) -> Any:
        """On a class, a label counts for each test in it."""
        found = (getattr(owner, f"__{key}__", None) for owner in owners)
        return next((value for value in found if value is not None), default)

    def refuse(cause: str) -> KitError:
        return KitError(f"{file}: {name}: {cause}.")

    if not inspect.isroutine(owners[0]):
        raise refuse("a decorator lacks its brackets. Write @weight(2), not @weight")
    weight, visibility = label("weight", 0), label("visibility")
    if not isinstance(weight, int | float) or not 0 <= weight < math.inf:
        raise refuse(f"its weight must be a number that is 0 or more, not {weight!r}")
    if visibility not in (None, *get_args(Visibility)):
        known = ", ".join(get_args(Visibility))
        raise refuse(f"its visibility must be one of {known}, not {visibility!r}")
    column, order = label("leaderboard_column"), label("leaderboard_sort_order", "desc")
    if order not in ("asc", "desc"):
        raise refuse(f"its leaderboard's order must be asc or desc, not {order!r}")
    return RubricItem(
        id=label("number", ""),
        part=part,
        file=file,
        name=name,
        title=((owners[0].__doc__ or "").strip() or name).splitlines()[0].rstrip("."),
        weight=weight,
        tags=tuple(map(str, label("tags", ()))),
        visibility=visibility,
        error_text=label("hide_errors"),
        leaderboard=(str(column), order) if column else None,
        covers=label("covers", ()),
        builds_on=label("builds_on", ()),
    )


def _check_test_ids(assignment: Assignment) -> None:
    """Those that the settings name."""
    weights, award = assignment.settings.weights, assignment.settings.grading.award
    if not weights and not award:
        return
    parts = discover_parts(assignment.root).values()
    known = {test.id for part in parts for test in tests_of(assignment, part)}
    named = {f'weights."{id}"': id for id in sorted(weights)}
    named |= {f'grading.award: "{id}"': id for id in award}
    for key, id in named.items():
        if id not in known:
            raise KitError(
                f"{assignment.settings_file}: {key}: no test has this id. "
                'An id looks like "III.4"; `searchlab grade solution` lists them all.'
            )
    if both := [id for id in award if weights.get(id) == 0]:
        raise KitError(
            f'{assignment.settings_file}: grading.award: "{both[0]}" is also voided under '
            "[weights], so it has no points to award. Keep one of the two."
        )
