"""The rubric of a search part, as plain data. `judging.rubric_lines` runs its checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Check(Enum):
    """What the kit can check on any `SearchProblem`."""

    NEIGHBORS = auto()  # get_neighbors makes the legal moves, at the right costs.
    MOVE_ORDER = auto()  # It makes them in the handout's order.
    GOAL_TEST = auto()
    HEURISTIC = auto()  # In a new state, and in those that get_neighbors makes.
    ORDER = auto()  # __lt__
    EQUALITY = auto()  # __eq__ and __hash__
    STATES = auto()  # The neighbours and h together, for a hidden test.
    PATHS = auto()  # A* finds cheapest paths.
    EFFORT = auto()  # It does so within the limit on expansions.
    TIE_ORDER = auto()  # It expands states in the one order that the rules leave.


_RUNS_A_SEARCH = Check.PATHS, Check.EFFORT, Check.TIE_ORDER
_TESTS_ALONE = {
    Check.NEIGHBORS: "get_neighbors",
    Check.MOVE_ORDER: "get_neighbors",
    Check.GOAL_TEST: "is_goal",
    Check.HEURISTIC: "compute_heuristic",
    Check.ORDER: "__lt__",
    Check.EQUALITY: "__eq__",
}


@dataclass(frozen=True)
class RubricLine:
    """One test. Without `checks`, it is the function of this `name` in the part's test file."""

    id: str
    weight: float
    name: str  # As pytest shows it.
    title: str
    checks: Sequence[Check] = ()  # If several fail, each failure is told.
    hidden: bool = False
    covers: str = ""  # As in `graded`. The kit knows what its own checks cover.

    @property
    def is_quick(self) -> bool:
        return not any(check in _RUNS_A_SEARCH for check in self.checks)

    def covered(self, state_class: str) -> str:
        """The pieces that it tests on their own, with commas between."""
        methods = [_TESTS_ALONE[check] for check in self.checks if check in _TESTS_ALONE]
        return self.covers or ", ".join(f"{state_class}.{method}" for method in methods)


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
                   "is_goal holds where the problem is solved, and nowhere else",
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
