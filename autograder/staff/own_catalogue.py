"""The audit's entries for any search problem of a course's own.

Each wraps a method at the end of state.py, so it fits a reference in any style.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cache

from autograder.assignment import packaged_root
from autograder.part import Part
from autograder.problems import SearchProblem
from autograder.problems.designed import DesignedHeuristic
from autograder.staff.catalogue import Edit, Entry, Sources, append, right, wrong

_ANY_AMOUNT = (1, math.inf)
_WITH_COST = """
    def _costing(states, cost):
        states = list(states)
        for state in states:
            state.dist_from_start = cost(state)
        return states
"""


def catalogue_of(part: Part, given: Collection[str] = ()) -> list[Entry]:
    """All of a part's entries. A course's own problem need not write any.

    `given` has the methods that the template gives away.
    """
    if part.changed_problem:
        return _for_changed(part, part.changed_problem, given)
    if part.own_problem is None:
        return list(part.module("staff.catalogue").ENTRIES)
    written = part.module("staff.catalogue").ENTRIES if part.has_module("staff.catalogue") else []
    return [*_entries_for(part.own_problem, part.numeral), *written]


@cache
def kit_sources() -> Sources:
    """The kit's own reference for the searches and the states."""
    solution = packaged_root() / "solution"
    return {name: (solution / name).read_text("utf-8") for name in ("search.py", "state.py")}


def _for_changed(part: Part, rules: type[SearchProblem], given: Collection[str]) -> list[Entry]:
    """The kit's entries that leave state.py alone, and general ones in place of the others."""
    kits = part.module("staff.catalogue").ENTRIES
    searches = [
        e for e in kits if e.sources(kit_sources())["state.py"] == kit_sources()["state.py"]
    ]
    # On other problems a wrong search may fail more tests, or fewer.
    entries = [e if e.is_right else replace(e, loses=(1, math.inf)) for e in searches]
    if not part.follows_rules:  # BFS leaves the states to Part III.
        return entries
    return entries + _entries_for(rules, part.numeral, given)


def _entries_for(
    rules: type[SearchProblem], numeral: str, given: Collection[str] = ()
) -> list[Entry]:
    name = rules.state_class

    def instead(method: str, answer: str) -> Edit:
        """In `answer`, `own` is the reference's method."""
        arguments = "self, other" if method in ("__lt__", "__eq__") else "self"
        code = f"{name}.{method} = (lambda own: lambda {arguments}: {answer})({name}.{method})"
        return append("state.py", code)

    def mistake(title: str, cause: str, method: str, answer: str, *more: Edit) -> Entry | None:
        is_allowed = cause == "repeated_neighbor" and rules.may_repeat_neighbors
        if f"{name}.{method}" in given or is_allowed:
            return None
        return wrong(title, cause, _ANY_AMOUNT, numeral, instead(method, answer), *more)

    neighbors, h = "get_neighbors", (rules.consistent_h or DesignedHeuristic()).method
    with_g = "own(self) + self.dist_from_start"
    # A second h may be built on the first, and then goes wrong with it.
    also = "h_below_top_tier h_path_too_costly h_changes" if rules.inadmissible_h else ""
    if rules.consistent_h:
        of_h = [
            mistake("h is 0", f"h_below_top_tier {also}", h, "0"),
            mistake("h is far too high", f"h_inconsistent {also}", h, "1000 * own(self)"),
            mistake("h is 1 at a goal", f"h_not_zero_at_goal {also}", h, "own(self) + 1"),
            mistake("h includes g", f"h_includes_g {also}", h, with_g),
        ]
    else:
        of_h = [
            mistake("h is 0", f"h_is_zero {also}", h, "0"),
            mistake("h is doubled", f"h_too_high {also}", h, "2 * own(self)"),
            mistake("h includes g", f"h_includes_g {also}", h, with_g),
        ]
    if second := rules.inadmissible_h:
        of_h += [
            mistake("the inadmissible h is 0", "h_below_top_tier", second.method, "0"),
            mistake("the inadmissible h includes g", "h_includes_g", second.method, with_g),
        ]
    entries = [
        right("neighbours returned in reverse", instead(neighbors, "list(own(self))[::-1]")),
        right("an h that is a float", instead(h, "float(own(self))")),
        right("a weaker hash", instead("__hash__", "own(self) % 101")),
        right("__lt__ gives None for false", instead("__lt__", "own(self, other) or None")),
        mistake("an empty get_neighbors", "returns_nothing", neighbors, "None"),
        mistake("only the first move", "only_first_neighbor", neighbors, "list(own(self))[:1]"),
        mistake("each move twice", "repeated_neighbor", neighbors, "[*own(self), *own(self)]"),
        mistake(
            "a cost that starts again",
            "cost_not_accumulated",
            neighbors,
            "_costing(own(self), lambda new: new.dist_from_start - self.dist_from_start)",
            append("state.py", _WITH_COST),
        ),
        mistake("is_goal is never true", "goal_not_recognised", "is_goal", "False"),
        mistake("is_goal is inverted", "goal_test_inverted", "is_goal", "not own(self)"),
        *of_h,
        mistake("__lt__ by h alone", "lt_ignores_g", "__lt__", "self.h < other.h"),
        mistake("__lt__ is reversed", "lt_reversed", "__lt__", "own(other, self)"),
        mistake("no two states are equal", "eq_too_strict", "__eq__", "self is other"),
        mistake(
            "__hash__ includes the cost",
            "hash_differs_for_equal_states",
            "__hash__",
            "hash((own(self), self.dist_from_start))",
        ),
    ]
    return [entry for entry in entries if entry]
