"""The rubric of a search part, as plain data. `judging.rubric_lines` runs its checks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from autograder.given import METHODS
from autograder.pieces import Piece
from autograder.problems import SearchProblem


class Check(Enum):
    """What the kit can check in a search part. The last three are for its own problems."""

    NEIGHBORS = auto()  # get_neighbors makes the legal moves, at the right costs.
    MOVE_ORDER = auto()  # It makes them in the handout's order.
    GOAL_TEST = auto()
    HEURISTIC = auto()  # In a new state, and in those that get_neighbors makes.
    CONSISTENT_H = auto()  # In place of that, where students design it. It earns tiers.
    INADMISSIBLE_H = auto()  # So does a second h, which may give a dearer path.
    ORDER = auto()  # __lt__
    EQUALITY = auto()  # __eq__ and __hash__
    STATES = auto()  # The neighbours and h together, for a hidden test.
    PATHS = auto()  # A* finds cheapest paths.
    EFFORT = auto()  # It does so within the limit on expansions.
    TIE_ORDER = auto()  # It expands states in the one order that the rules leave.
    MANHATTAN = auto()
    GOALS_LEFT = auto()  # A neighbour in a maze with many goals has the right ones left.
    MST_CACHE = auto()


_SEARCHES = Check.PATHS, Check.EFFORT, Check.TIE_ORDER
_SLOW = *_SEARCHES, Check.CONSISTENT_H, Check.INADMISSIBLE_H
# The piece that a check tests on its own. The state class goes in the braces.
_COVERS = {
    Check.NEIGHBORS: "{}.get_neighbors",
    Check.MOVE_ORDER: "{}.get_neighbors",
    Check.GOALS_LEFT: "{}.get_neighbors",
    Check.GOAL_TEST: "{}.is_goal",
    Check.HEURISTIC: "{}.compute_heuristic",
    Check.ORDER: "{}.__lt__",
    Check.EQUALITY: "{}.__eq__",
    Check.MANHATTAN: "manhattan",
}

# All the methods that a check asks about, where `_COVERS` does not have them all.
_ASKS = {
    Check.EQUALITY: ("{}.__eq__", "{}.__hash__"),
    Check.STATES: ("{}.get_neighbors", "{}.compute_heuristic"),
    Check.MST_CACHE: ("{}.get_neighbors", "{}.compute_heuristic"),
    **dict.fromkeys(_SEARCHES, tuple(f"{{}}.{method}" for method in METHODS)),
}


@dataclass(frozen=True)
class RubricLine:
    """One test of a search part."""

    id: str
    weight: float
    name: str  # As pytest shows it.
    title: str
    checks: Sequence[Check]  # If several fail, each failure is told.
    hidden: bool = False

    @property
    def is_quick(self) -> bool:
        return not any(check in _SLOW for check in self.checks)

    def covers(self, problem: type[SearchProblem]) -> list[Piece]:
        covered = _COVERS | {
            check: f"{{}}.{method}" for check, method in _designed(problem).items()
        }
        names = (covered[check] for check in self.checks if check in covered)
        return [Piece(name.format(problem.state_class)) for name in names]

    @property
    def runs_search(self) -> bool:
        return any(check in _SEARCHES for check in self.checks)

    def asks_about(self, problem: type[SearchProblem]) -> set[str]:
        """The code of state.py that decides this test, such as "GridState.is_goal"."""
        designed, names = _designed(problem), set()
        for check in self.checks:
            if check in designed:
                names.add(f"{{}}.{designed[check]}")
                continue
            asked = set(_ASKS.get(check) or [_COVERS[check]])
            # The other tests run with the rules' own h in place of one that students design.
            names |= asked - {"{}.compute_heuristic"} if problem.consistent_h else asked
        return {name.format(problem.state_class) for name in names}

    def misfit(self, problem: type[SearchProblem]) -> str:
        """Why this line's test of h does not suit the problem; empty if it does."""
        for check in Check.CONSISTENT_H, Check.INADMISSIBLE_H:
            if check in self.checks and check not in _designed(problem):
                return f"{check} needs {check.name.lower()} in the rules"
        if Check.HEURISTIC in self.checks and problem.consistent_h:
            return f"the rules have consistent_h, so use {Check.CONSISTENT_H} to test h"
        return ""


def _designed(problem: type[SearchProblem]) -> dict[Check, str]:
    """The method of each h that students design."""
    both = {Check.CONSISTENT_H: problem.consistent_h, Check.INADMISSIBLE_H: problem.inadmissible_h}
    return {check: designed.method for check, designed in both.items() if designed}


def with_designed_heuristics(
    lines: Sequence[RubricLine], numeral: str, problem: type[SearchProblem]
) -> list[RubricLine]:
    """A rubric for the handout's h, changed to test each h that the rules leave to students."""
    lines, checks = list(lines), {check for line in lines for check in line.checks}

    def add(weight: float, name: str, title: str, check: Check, hidden: bool = False) -> None:
        lines.append(
            RubricLine(f"{numeral}.{len(lines) + 1}", weight, name, title, [check], hidden)
        )

    if problem.consistent_h and Check.HEURISTIC in checks:
        for at, line in enumerate(lines):
            if Check.HEURISTIC in line.checks:
                title = "h is consistent, is 0 at a goal, and leaves A* little to expand"
                lines[at] = replace(line, title=title, checks=[Check.CONSISTENT_H])
            elif Check.STATES in line.checks:
                lines[at] = replace(line, title=line.title.replace(" and h", ""))
        title = "h is consistent, and as strong, in hidden problems"
        add(2, "test_hidden_heuristic", title, Check.CONSISTENT_H, hidden=True)
    if problem.inadmissible_h and Check.INADMISSIBLE_H not in checks:
        title = "The inadmissible h saves expansions, within the bound on the path's cost"
        add(2, "test_inadmissible", title, Check.INADMISSIBLE_H)
        title = "The inadmissible h does the same in hidden problems"
        add(1, "test_hidden_inadmissible", title, Check.INADMISSIBLE_H, hidden=True)
    return lines


def usual_rubric(numeral: str) -> list[RubricLine]:
    """What a part gets unless it lists its own tests."""
    # fmt: off
    return [
        RubricLine(f"{numeral}.1", 3, "test_neighbors",
                   "get_neighbors gives a new state, with its cost, for each legal move",
                   [Check.NEIGHBORS]),
        RubricLine(f"{numeral}.2", 1, "test_move_order",
                   "Neighbours are created in the handout's order",
                   [Check.MOVE_ORDER]),
        RubricLine(f"{numeral}.3", 1, "test_goal_test",
                   "is_goal is true where the problem is solved, and nowhere else",
                   [Check.GOAL_TEST]),
        RubricLine(f"{numeral}.4", 3, "test_heuristic",
                   "h is the handout's",
                   [Check.HEURISTIC]),
        RubricLine(f"{numeral}.5", 2, "test_order",
                   "__lt__, == and hash follow the handout's rules",
                   [Check.ORDER, Check.EQUALITY]),
        RubricLine(f"{numeral}.6", 2, "test_paths",
                   "Finds cheapest paths",
                   [Check.PATHS]),
        RubricLine(f"{numeral}.7", 2, "test_effort",
                   "Solves problems within the limit on expansions",
                   [Check.EFFORT]),
        RubricLine(f"{numeral}.8", 1, "test_tie_order",
                   "Breaks ties as the handout says, and so expands states in one exact order",
                   [Check.TIE_ORDER]),
        RubricLine(f"{numeral}.9", 1, "test_hidden_states",
                   "Gives the right neighbours and h for hidden states",
                   [Check.STATES], hidden=True),
        RubricLine(f"{numeral}.10", 3, "test_hidden_problems",
                   "Finds cheapest paths in hidden problems, within the limit",
                   [Check.EFFORT], hidden=True),
        RubricLine(f"{numeral}.11", 1, "test_hidden_tie_order",
                   "Breaks ties as the handout says in hidden problems",
                   [Check.TIE_ORDER], hidden=True),
    ]
    # fmt: on
