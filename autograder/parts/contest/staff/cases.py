"""The cases of Part C: small mazes for the heuristic, and large ones for the tour."""

from collections.abc import Sequence
from functools import partial

from autograder.api import (
    Builder,
    Case,
    Cell,
    Golden,
    KitError,
    MultiGoalMaze,
    cell_of,
    listed_mazes,
    must_expand,
    spanning_cost,
)
from autograder.parts.contest.checks import ExpectedCosts, ExpectedTour, tour_length
from autograder.parts.contest.staff import models

_MOST_GOALS = 8  # With more, a maze is for the tour.
_MOST_STATES = 30_000
SMALL, LARGE = ((4, 6), 7, 0.15), ((9, 12), 80, 0.4)  # Rooms, goals and loops.


def public(builder: Builder) -> Golden:
    golden = _cases(builder, listed_mazes(builder, MultiGoalMaze))
    if not all(golden.values()):
        raise KitError(
            f"{builder.assignment.settings_file}: parts.contest.problems: name a maze with at most "
            f"{_MOST_GOALS} goals for the heuristic, and one with more for the tour."
        )
    return golden


def hidden(builder: Builder) -> Golden:
    small, large = (partial(models.random_maze, builder.random, *size) for size in (SMALL, LARGE))
    drawn = [builder.draw(small, rewards_thought) for _ in range(3)] + [large(), large()]
    named = [(f"hidden maze {number}", maze) for number, maze in enumerate(drawn, 1)]
    return _cases(builder, named + listed_mazes(builder, MultiGoalMaze))


def rewards_thought(maze: MultiGoalMaze) -> bool:
    """Do true distances leave A* far less to do, but still something?"""
    apart = models.distances_from(maze, maze.goals)

    def distance(goal: Cell, cell: Cell) -> int:
        return apart[goal][cell]

    def estimate(state: str) -> float:
        position, left = maze.split(state)
        nearest = min((distance(goal, cell_of(position)) for goal in left), default=0)
        return nearest + spanning_cost(left, distance)

    costs = models.state_costs(maze)
    expect = _expected_states(maze, costs)
    left = must_expand(costs, {state: estimate(state) for state in costs}, expect.cost)
    return expect.baseline >= 200 and 0 < left <= 0.2 * expect.baseline


def _cases(builder: Builder, mazes: Sequence[tuple[str, MultiGoalMaze]]) -> Golden:
    golden: Golden = {"small": [], "large": []}
    for name, maze in mazes:
        start, problem = maze.cells[maze.start], {"rows": maze.rows}
        if cut_off := set(maze.goals) - models.distances_from(maze, [start])[start].keys():
            raise KitError(f"{name}: no path leads to the goal at {min(cut_off)}.")
        if len(maze.goals) > _MOST_GOALS:
            with builder.checking(name):
                length = tour_length(builder.reference, Case(name, problem, {}))
            expect = ExpectedTour(length, models.lower_bound(maze, length))
            golden["large"].append(expect.case(name, problem))
        elif len(maze.cells) << len(maze.goals) > _MOST_STATES:
            raise KitError(f"{name}: may have over {_MOST_STATES:,} states. Make it smaller.")
        else:
            states = _expected_states(maze, models.state_costs(maze))
            golden["small"].append(states.case(name, problem))
    return golden


def _expected_states(maze: MultiGoalMaze, costs: dict[str, int]) -> ExpectedCosts:
    cheapest = min(cost for state, cost in costs.items() if maze.is_goal(state))
    baseline = must_expand(costs, {state: maze.estimate(state) for state in costs}, cheapest)
    lefts = sorted({state.split()[-1] for state in costs}, key=lambda left: (left.count("1"), left))
    table = {left: [costs.get(f"{cell} {left}", -1) for cell in maze.cells] for left in lefts}
    return ExpectedCosts(cheapest, baseline, table)
