"""The first wrong step of a trace."""

import pytest

from autograder.judging.search.battery import steps_on
from autograder.judging.search.trace import TraceJudge
from autograder.problems import Graph, SingleGoalMaze

GRAPH = Graph(["S -1-> A -1-> B -9-> G", "S -5-> B", "S -20-> X"], "S", ["G"], {})
RIGHT = [("S", 0), ("A", 1), ("B", 2)]


@pytest.mark.parametrize(
    ("expanded", "returned", "wrong"),
    [
        (RIGHT, "S A B G", None),
        ([*RIGHT, ("B", 5), ("G", 11)], "S A B G", None),  # A stale copy, and the goal itself.
        (RIGHT[:2], None, None),  # It was interrupted.
        ([("S", 0), ("B", 5)], None, (2, "order")),
        ([("S", 0), ("A", 1), ("B", 5)], None, (3, "cheaper")),
        ([*RIGHT, ("B", 5), ("B", 5)], None, (5, "repeat")),
        ([*RIGHT, ("X", 20)], None, (4, "past_goal")),
        (RIGHT, "S B G", (4, "parents")),
        (RIGHT[:1], "", (2, "gave_up")),
        (RIGHT[:1], "S B G", (2, "early_goal")),
    ],
)
def test_a_star(expanded, returned, wrong):
    path = None if returned is None else returned.split()
    found = TraceJudge(GRAPH, by_steps=False).judge(steps_on(GRAPH, expanded), path)
    assert (found and (found.number, found.rule)) == wrong


@pytest.mark.parametrize(
    ("start_h", "neighbors", "wrong"),
    [
        (2, [("(1, 0)", 1, 3), ("(0, 1)", 1, 1)], None),
        (1, [("(1, 0)", 1, 3), ("(0, 1)", 1, 1)], (0, "h")),
        (2, [("(0, 1)", 1, 1)], (1, "move")),
        (2, [("(1, 1)", 1, 2)], (1, "move")),
        (2, [("(1, 0)", 2, 3)], (1, "cost")),
        (2, [("(1, 0)", 1, "None")], (1, "h")),
    ],
)
def test_the_states_of_any_maze(start_h, neighbors, wrong):
    judge = TraceJudge(SingleGoalMaze(["P .", "   "]), by_steps=False)
    found = judge.judge([(("(0, 0)", 0, start_h), neighbors)])
    assert (found and (found.number, found.rule)) == wrong


def test_a_start_of_another_form_may_be_expanded_twice_if_all_else_is_right():
    def wrong_step(columns, path, is_of_other_form=True):
        steps = [
            (
                (f"(0, {at})", g, 0, 0, "", is_of_other_form and g > 0),
                [(f"(0, {to})", g + 1, 0) for to in (at - 1, at + 1) if to >= 0],
            )
            for at, g in columns
        ]
        found = TraceJudge(SingleGoalMaze(["P  ."]), False, use_heuristic=False).judge(steps, path)
        return found and found.number

    twice, path = [(0, 0), (1, 1), (0, 2), (2, 2)], [f"(0, {at})" for at in range(4)]
    assert wrong_step(twice, path) is None
    assert wrong_step(twice, None) == wrong_step(twice, []) == 3
    assert wrong_step([*twice, (1, 3)], path) == 3
    assert wrong_step(twice, path, is_of_other_form=False) == 3


def test_the_table_ends_at_the_wrong_step():
    steps = steps_on(GRAPH, [("S", 0), ("B", 5), ("A", 1)])
    assert TraceJudge(GRAPH, by_steps=False).table(steps).splitlines()[1:] == [
        "1     S 0     A 1, B 5, X 20",
        "2     B 5     <- the first wrong step",
    ]
