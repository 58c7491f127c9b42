"""The tests that every search problem of a course's own gets."""

from types import SimpleNamespace

from autograder.golden import Golden
from autograder.judging.search.checks import expect_optimal_path_and_effort, expect_optimal_paths
from autograder.judging.search.diagnosis import best_first_search
from autograder.judging.search.tie_order import expect_tie_order
from autograder.judging.states.comparing import expect_equality, expect_order
from autograder.judging.states.goal import expect_goal_test
from autograder.judging.states.heuristic import expect_heuristic, expect_heuristic_passed_on
from autograder.judging.states.moves import expect_move_order, expect_neighbors
from autograder.judging.states.samples import expect_all
from autograder.judging.student import Student
from autograder.problems import SearchProblem
from autograder.rubric import HIDDEN, QUICK, graded


def tests_for(rules: type[SearchProblem]) -> SimpleNamespace:
    """What would otherwise be the part's test module."""
    part, name = rules.numeral, rules.state_class

    @graded(f"{part}.1", 3, QUICK, covers=f"{name}.get_neighbors")
    def test_neighbors(student: Student, golden: Golden) -> None:
        """get_neighbors gives a new state, with its cost, for each legal move."""
        for case in golden["states"]:
            expect_neighbors(student, case)

    @graded(f"{part}.2", 1, QUICK, covers=f"{name}.get_neighbors")
    def test_move_order(student: Student, golden: Golden) -> None:
        """Neighbours are created in the handout's order."""
        for case in golden["states"]:
            expect_move_order(student, case)

    @graded(f"{part}.3", 1, QUICK, covers=f"{name}.is_goal")
    def test_goal_test(student: Student, golden: Golden) -> None:
        """is_goal holds where the problem is solved, and nowhere else."""
        for case in golden["states"]:
            expect_goal_test(student, case)

    @graded(f"{part}.4", 3, QUICK, covers=f"{name}.compute_heuristic")
    def test_heuristic(student: Student, golden: Golden) -> None:
        """h is the handout's."""
        for case in golden["states"]:
            expect_heuristic(student, case)
            expect_heuristic_passed_on(student, case)

    @graded(f"{part}.5", 2, QUICK, covers=f"{name}.__lt__, {name}.__eq__")
    def test_order(student: Student, golden: Golden) -> None:
        """__lt__, == and hash follow the handout's rules."""
        expect_all(student, (expect_order, golden["order"]), (expect_equality, golden["equality"]))

    @graded(f"{part}.6", 2)
    def test_paths(student: Student, golden: Golden) -> None:
        """Finds cheapest paths."""
        expect_optimal_paths([best_first_search(student, case) for case in golden["problems"]])

    @graded(f"{part}.7", 2)
    def test_effort(student: Student, golden: Golden) -> None:
        """Solves problems within the limit on expansions."""
        for case in golden["problems"]:
            expect_optimal_path_and_effort(best_first_search(student, case))

    @graded(f"{part}.8", 1)
    def test_tie_order(student: Student, golden: Golden) -> None:
        """Breaks ties as the handout says, and so expands states in one exact order."""
        for case in golden["tie_order"]:
            expect_tie_order(best_first_search(student, case))

    @graded(f"{part}.9", 1, HIDDEN, QUICK)
    def test_hidden_states(student: Student, golden: Golden) -> None:
        """Gives the right neighbours and h for hidden states."""
        for case in golden["states"]:
            expect_neighbors(student, case)
            expect_heuristic(student, case)

    @graded(f"{part}.10", 3, HIDDEN)
    def test_hidden_problems(student: Student, golden: Golden) -> None:
        """Finds cheapest paths in hidden problems, within the limit."""
        test_effort(student, golden)

    @graded(f"{part}.11", 1, HIDDEN)
    def test_hidden_tie_order(student: Student, golden: Golden) -> None:
        """Breaks ties as the handout says in hidden problems."""
        test_tie_order(student, golden)

    tests = [test_neighbors, test_move_order, test_goal_test, test_heuristic, test_order]
    tests += [test_paths, test_effort, test_tie_order]
    tests += [test_hidden_states, test_hidden_problems, test_hidden_tie_order]
    return SimpleNamespace(**{test.__name__: test for test in tests})
