"""Running a search on hundreds of tiny graphs in one job."""

from collections.abc import Callable
from typing import Any

from autograder.probes.graph_state import graph_state_class
from autograder.probes.plain import read_number, read_path
from autograder.problems import Graph
from autograder.sandbox.meter import Meter, load_student_object

_MOST_EXPANSIONS = 30
_MOST_LOOKUPS = 2000  # A wrong search can loop without expanding anything, as in backtrack.


class _Stop(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def run_battery(
    meter: Meter, function: str, graphs: list[list[Any]], until_goal: bool
) -> list[dict[str, Any]]:
    search = load_student_object("search", function)
    return observe(search, [Graph(*graph) for graph in graphs], meter, until_goal)


def observe(
    search: Callable[[Any], Any],
    graphs: list[Graph],
    meter: Meter | None = None,
    until_goal: bool = False,
) -> list[dict[str, Any]]:
    """For each graph: the states that were expanded, how it ended, and how much it looked at.

    With `until_goal`, the search is ended when it tests a goal, and so never builds its path.
    """
    seen: dict[str, Any] = {}

    def count(what: str, most: int) -> None:
        seen[what] += 1
        if seen[what] > most:
            raise _Stop

    def note_goal_test(state: Any) -> None:
        count("tests", _MOST_LOOKUPS)
        is_goal = state.state in state.graph.goals
        seen["goal_cost"] = read_number(state.dist_from_start) if is_goal else None
        if is_goal and until_goal:
            raise _Stop

    state_class: Any = graph_state_class(graphs[0], note_goal_test)
    expand, hashed = state_class.get_neighbors, state_class.__hash__

    def get_neighbors(state: Any) -> Any:
        if len(seen["expanded"]) == _MOST_EXPANSIONS:
            raise _Stop
        seen["expanded"].append((state.state, read_number(state.dist_from_start)))
        if meter:
            meter.pulse()
        return expand(state)

    def counted_hash(state: Any) -> Any:
        count("lookups", _MOST_LOOKUPS)
        return hashed(state)

    state_class.get_neighbors, state_class.__hash__ = get_neighbors, counted_hash
    observations = []
    for graph in graphs:
        if meter:
            meter.step()
        state_class.graph, seen = graph, {"expanded": [], "tests": 0, "lookups": 0}
        try:
            seen["returned"] = read_path(graph, search(graph.start_state(state_class)), 100)
        except _Stop:
            seen["error"] = "endless"
        except (Exception, SystemExit) as error:
            seen["error"] = type(error).__name__
        observations.append(seen)
    return observations
