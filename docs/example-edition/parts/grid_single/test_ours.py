from autograder.api import QUICK, SingleGoalMaze, Student, graded, state_of


@graded("V.9", 1, QUICK)
def test_dead_end(student: Student) -> None:
    """A state in a dead end has one neighbour, and its h ignores the wall."""
    state = state_of(student, SingleGoalMaze(["P%.", "   "]), cost=4)
    assert state.neighbors() == {"(1, 0)": 5}, "From (0, 0) at cost 4, only (1, 0) at cost 5."
    assert state.h() == 2, "From (0, 0) to the goal at (0, 2), h is 2."
    assert not state.is_goal(), "(0, 0) is not the goal, which is (0, 2)."
