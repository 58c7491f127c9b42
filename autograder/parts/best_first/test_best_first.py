"""Part III: A*, on the grader's own graphs and on word ladders."""

from autograder.api import (
    HIDDEN,
    QUICK,
    Check,
    Golden,
    Student,
    best_first_search,
    expect_battery,
    expect_check,
    expect_fresh_start,
    expect_large_graphs,
    expect_long_path,
    expect_optimal_path,
    expect_optimal_path_and_effort,
    expect_states_told_apart,
    expect_ties_in_order,
    graded,
)

STEPS, PATH = best_first_search.piece, best_first_search.piece.path


@graded("III.1", 3, covers=[PATH])
def test_path(student: Student, golden: Golden) -> None:
    """Returns the states from the start to the goal."""
    for case in golden["path"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
    expect_battery(student, best_first_search, "shape")
    expect_long_path(student, best_first_search)


@graded("III.2", 2, covers=[STEPS])
def test_lowest_f_first(student: Student, golden: Golden) -> None:
    """Expands the state with the lowest g + h first, and breaks ties by __lt__."""
    for case in golden["lowest_f"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
    expect_battery(student, best_first_search, "order")
    expect_ties_in_order(student, best_first_search)


@graded("III.3", 2, covers=[STEPS])
def test_goal_test(student: Student, golden: Golden) -> None:
    """Does not stop at the first goal that it generates."""
    for case in golden["goal_test"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
    expect_battery(student, best_first_search, "goal_test")


@graded("III.4", 3, covers=[STEPS])
def test_cheaper_route(student: Student, golden: Golden) -> None:
    """Takes a cheaper route to a state that it has already seen."""
    for case in golden["cheaper_route"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
    expect_battery(student, best_first_search, "cheaper_route")


@graded("III.5", 2, covers=[STEPS])
def test_no_repeats(student: Student, golden: Golden) -> None:
    """Ignores a route that is no cheaper, and compares states only with ==."""
    for case in golden["repeats"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
    expect_battery(student, best_first_search, "repeats")
    expect_states_told_apart(student, best_first_search)


@graded("III.6", 2, covers=[STEPS])
def test_edge_cases(student: Student, golden: Golden) -> None:
    """Handles a start that is the goal, no route at all, and very large graphs."""
    for case in golden["edge_cases"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
    expect_battery(student, best_first_search, "edge_cases")
    expect_large_graphs(student, best_first_search)


@graded("III.7", 1, covers=[STEPS])
def test_second_call(student: Student, golden: Golden) -> None:
    """Keeps nothing from the first call when it is called a second time."""
    first, second = golden["two_calls"]
    expect_fresh_start(best_first_search(student, second, after=first), expect_optimal_path)


@graded("III.8", 2, QUICK, covers="WordLadderState")
def test_ladder_state(student: Student, golden: Golden) -> None:
    """WordLadderState: __lt__ is right, and the provided methods still are."""
    for check in Check.ORDER, Check.EQUALITY, Check.STATES, Check.GOAL_TEST:
        expect_check(student, golden, check)


@graded("III.9", 1)
def test_ladder_paths(student: Student, golden: Golden) -> None:
    """Finds shortest word ladders."""
    expect_check(student, golden, Check.PATHS)


@graded("III.10", 1)
def test_ladder_effort(student: Student, golden: Golden) -> None:
    """Solves word ladders within the limit on expansions."""
    expect_check(student, golden, Check.EFFORT)


@graded("III.11", 4, HIDDEN, covers=[STEPS, PATH])
def test_hidden_graphs(student: Student, golden: Golden) -> None:
    """Does the same on hidden graphs."""
    for case in golden["graphs"]:
        expect_optimal_path_and_effort(best_first_search(student, case))
    expect_battery(student, best_first_search, "shape")
    expect_states_told_apart(student, best_first_search)
    expect_large_graphs(student, best_first_search)


@graded("III.12", 2, HIDDEN)
def test_hidden_ladders(student: Student, golden: Golden) -> None:
    """Does the same on hidden word ladders."""
    expect_check(student, golden, Check.EFFORT)
