"""all_solutions with each known mistake in it, run on the battery to see how that behaves."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product, repeat
from typing import Any

import msgspec

from autograder.golden import Case
from autograder.parts.backtracking import mistakes
from autograder.parts.backtracking.checks import SPARE_SOLUTIONS, Behaviour, Yielded, symptoms
from autograder.parts.backtracking.probes import solutions_of
from autograder.parts.backtracking.problems import puzzle_from_json

# Commas part the ways of making one mistake.
_QUIRKS = {
    mistakes.STUB: "stub, stub or_none",
    mistakes.NOT_UNDONE: "never_undone, undone_if_viable, undone_after_loop, undone_if_not_viable",
    mistakes.NOT_COPIED: "shared collected",
    mistakes.FIRST_ONLY: "one_solution",
    mistakes.BARE_CHOICES: "bare, bare or_none",
    mistakes.LEAVES_ONLY: "leaves_only",
    mistakes.NEVER_TESTED: "untested",
    mistakes.LAST_UNTESTED: "tests_parent, complete_untested",
    mistakes.VIABILITY_INVERTED: "inverted",
    mistakes.DROPPED: "not_run, not_run first_viable, dropped, yields_call, nested",
    mistakes.INCOMPLETE: "every_viable, every_viable not_the_empty, also_on_entry",
    mistakes.PAST_COMPLETE: "goes_on",
    mistakes.ALWAYS_COMPLETE: "always_complete",
    mistakes.FIRST_CHOICE_ONLY: "first_choice, first_viable",
    mistakes.LAST_CHOICE_ONLY: "last_choice",
    mistakes.GIVES_UP: "gives_up",
    mistakes.SAME_CHOICES: "same_choices",
    mistakes.REPEATED: "twice, for_ever",
    mistakes.PLACEHOLDER: "or_none, or_empty, or_yields_none",
    mistakes.EMPTY_MISSED: "empty_missed",
}
_STYLES = "", "backwards"  # A stack takes the choices from last to first.


class _Counter:
    steps = 0

    def step(self) -> None:
        self.steps += 1

    def pulse(self) -> None:
        """Nothing is timed here."""

    def note(self, event: Any) -> None:
        """Only the count matters."""


def causes(cases: Sequence[Case]) -> dict[str, str]:
    """The id of each mistake, by the keys that `symptoms` gives for it and for no other."""
    ids: dict[str, set[str]] = {}
    for style, (mistake, ways) in product(_STYLES, _QUIRKS.items()):
        if style and mistake in (mistakes.FIRST_CHOICE_ONLY, mistakes.LAST_CHOICE_ONLY):
            continue  # Each would turn into the other.
        for quirks in ways.split(","):
            search = partial(_search, set(f"{quirks} {style}".split()).__contains__)
            for key in symptoms([_behaviour(search, case) for case in cases])[:-1]:
                ids.setdefault(key, set()).add(mistake.id)
    return {key: found.pop() for key, found in ids.items() if len(found) == 1}


def _behaviour(search: Any, case: Case) -> Behaviour:
    counter, most = _Counter(), len(case.expect["solutions"]) + SPARE_SOLUTIONS
    answer = solutions_of(counter, search, puzzle_from_json(case.problem), most)
    return Behaviour(case, msgspec.convert(answer, Yielded), counter.steps)


def _search(has: Callable[[str], bool], problem: Any) -> Any:
    found = iter(()) if has("stub") else _extend(has, problem, [])
    if has("bare"):
        return next(found, None if has("or_none") else [])
    if has("one_solution"):
        return [first for first in [next(found, None)] if first is not None]
    empty: dict[str, Any] = {
        "collected": [],
        "or_none": None,
        "or_empty": [[]],
        "or_yields_none": [None],
    }
    return next((list(found) or empty[quirk] for quirk in empty if has(quirk)), found)


def _extend(has: Callable[[str], bool], problem: Any, chosen: list[Any]) -> Iterator[Any]:
    complete = has("always_complete") or problem.is_complete(chosen)
    if has("empty_missed") and not chosen:
        complete = False
    if complete or (has("every_viable") and (chosen or not has("not_the_empty"))):
        solution = chosen if has("shared") else list(chosen)
        yield from repeat(solution) if has("for_ever") else [solution] * (1 + has("twice"))
    if complete and not has("goes_on"):
        return
    choices = problem.choices([] if has("same_choices") else chosen)[
        :: -1 if has("backwards") else 1
    ]
    for choice in choices[:1] if has("first_choice") else choices[-has("last_choice") :]:
        chosen.append(choice)
        if viable := _is_viable(has, problem, chosen):
            yield from _pass_on(has, _extend(has, problem, chosen), chosen)
        is_kept = has("undone_if_not_viable" if viable else "undone_if_viable")
        if not (is_kept or has("never_undone") or has("undone_after_loop")):
            chosen.pop()
        if has("first_viable" if viable else "gives_up"):
            break
    if has("undone_after_loop"):
        del chosen[-1:]


def _is_viable(has: Callable[[str], bool], problem: Any, chosen: list[Any]) -> bool:
    complete = problem.is_complete(chosen)
    if has("untested") or has("complete_untested" if complete else "leaves_only"):
        return True
    return bool(
        problem.is_viable(chosen[:-1] if has("tests_parent") else chosen) != has("inverted")
    )


def _pass_on(has: Callable[[str], bool], below: Iterator[Any], chosen: list[Any]) -> Iterator[Any]:
    if has("also_on_entry"):
        yield list(chosen)
    if has("yields_call") or has("nested"):
        yield below if has("yields_call") else list(below)
    elif not has("not_run"):
        yield from (solution for solution in below if not has("dropped"))
