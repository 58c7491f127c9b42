"""Part II: breadth-first search."""

from autograder.api import (
    HIDDEN,
    Golden,
    Student,
    breadth_first_search,
    expect_battery,
    expect_fresh_start,
    expect_large_graphs,
    expect_long_path,
    expect_optimal_path,
    expect_optimal_path_and_effort,
    expect_states_told_apart,
    graded,
)

STEPS, PATH = breadth_first_search.piece, breadth_first_search.piece.path


@graded("II.1", 1, covers=[PATH])
def test_path(student: Student, golden: Golden) -> None:
    """Returns the states from the start to the goal."""
    for case in golden["path"]:
        expect_optimal_path_and_effort(breadth_first_search(student, case))
    expect_battery(student, breadth_first_search, "shape")
    expect_long_path(student, breadth_first_search)


@graded("II.2", 2, covers=[STEPS])
def test_fewest_steps(student: Student, golden: Golden) -> None:
    """Takes the fewest steps, whatever they cost."""
    for case in golden["fewest_steps"]:
        expect_optimal_path_and_effort(breadth_first_search(student, case))
    expect_battery(student, breadth_first_search, "order", "goal_test", "cheaper_route")


@graded("II.3", 1, covers=[STEPS])
def test_no_repeats(student: Student, golden: Golden) -> None:
    """Does not expand a state again and again, and compares states only with ==."""
    for case in golden["repeats"]:
        expect_optimal_path_and_effort(breadth_first_search(student, case))
    expect_battery(student, breadth_first_search, "repeats")
    expect_states_told_apart(student, breadth_first_search)


@graded("II.4", 1, covers=[STEPS])
def test_edge_cases(student: Student, golden: Golden) -> None:
    """Handles a start that is the goal, no route at all, and very large graphs."""
    for case in golden["edge_cases"]:
        expect_optimal_path_and_effort(breadth_first_search(student, case))
    expect_battery(student, breadth_first_search, "edge_cases")
    expect_large_graphs(student, breadth_first_search)


@graded("II.5", 1, covers=[STEPS])
def test_second_call(student: Student, golden: Golden) -> None:
    """Keeps nothing from the first call when it is called a second time."""
    first, second = golden["two_calls"]
    expect_fresh_start(breadth_first_search(student, second, after=first), expect_optimal_path)


@graded("II.6", 1)
def test_ladders(student: Student, golden: Golden) -> None:
    """Finds shortest word ladders, within the limit on expansions."""
    for case in golden["problems"]:
        expect_optimal_path_and_effort(breadth_first_search(student, case))


@graded("II.7", 2, HIDDEN, covers=[STEPS, PATH])
def test_hidden_graphs(student: Student, golden: Golden) -> None:
    """Does the same on hidden graphs."""
    for case in golden["graphs"]:
        expect_optimal_path_and_effort(breadth_first_search(student, case))
    expect_battery(student, breadth_first_search, "shape")
    expect_states_told_apart(student, breadth_first_search)
    expect_large_graphs(student, breadth_first_search)


@graded("II.8", 1, HIDDEN)
def test_hidden_ladders(student: Student, golden: Golden) -> None:
    """Does the same on hidden word ladders."""
    for case in golden["problems"]:
        expect_optimal_path_and_effort(breadth_first_search(student, case))
