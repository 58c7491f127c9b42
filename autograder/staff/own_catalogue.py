"""The audit's entries for any search problem of a course's own.

Each wraps a method at the end of state.py, so it fits a reference in any style.
"""

from autograder.part import Part
from autograder.problems import SearchProblem
from autograder.problems.designed import DesignedHeuristic
from autograder.staff.catalogue import Edit, Entry, append, right, wrong

_ANY_AMOUNT = (1, 20)
_WITH_COST = """
    def _costing(states, cost):
        states = list(states)
        for state in states:
            state.dist_from_start = cost(state)
        return states
"""


def catalogue_of(part: Part) -> list[Entry]:
    """All of a part's entries. A course's own problem need not write any."""
    if part.own_problem is None:
        return list(part.module("staff.catalogue").ENTRIES)
    written = part.module("staff.catalogue").ENTRIES if part.has_module("staff.catalogue") else []
    return [*_entries_for(part.own_problem), *written]


def _entries_for(rules: type[SearchProblem]) -> list[Entry]:
    name = rules.state_class

    def instead(method: str, answer: str) -> Edit:
        """In `answer`, `own` is the reference's method."""
        arguments = "self, other" if method in ("__lt__", "__eq__") else "self"
        code = f"{name}.{method} = (lambda own: lambda {arguments}: {answer})({name}.{method})"
        return append("state.py", code)

    def mistake(title: str, cause: str, method: str, answer: str, *more: Edit) -> Entry:
        return wrong(title, cause, _ANY_AMOUNT, rules.numeral, instead(method, answer), *more)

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
    return [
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
