"""`state_of`, with which a course's own test builds one of the student's states and asks it."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.judging.own_tests import check_test_problem
from autograder.judging.states.moves import as_created
from autograder.judging.states.samples import AskedSample, ExpectedStates, Sample, Sampler
from autograder.judging.student import Student
from autograder.problems import SearchProblem


@dataclass(frozen=True)
class StudentState:
    """One state of the student's class. A crash, or an answer of the wrong type, fails the test."""

    _sampler: Sampler
    _sample: Sample

    def neighbors(self) -> dict[str, float]:
        """Each neighbour's position with its dist_from_start, in the order of their creation."""
        trial = self._ask("get_neighbors", heuristic=False)
        if trial.seen.instead:
            raise self._wrong("get_neighbors", f"returned {trial.seen.instead}.")
        costs = {view.position: view.cost for view in trial.seen.neighbors}
        if len(costs) < len(trial.seen.neighbors) and not trial.facts.rules.may_repeat_neighbors:
            raise self._wrong("get_neighbors", "gave the same neighbour twice.")
        return {
            position: self._number("get_neighbors", "a dist_from_start", costs[position])
            for position in as_created(trial)
        }

    def h(self) -> float:
        seen = self._ask("compute_heuristic", heuristic=True).seen
        return self._number("compute_heuristic", "an h", seen.before.h)

    def is_goal(self) -> bool:
        return bool(self._ask("is_goal", heuristic=False).seen.is_goal)

    def _ask(self, method: str, heuristic: bool) -> AskedSample:
        [trial] = trials = self._sampler.describe(method, [self._sample], heuristic)
        if not trial.seen.is_whole:
            raise self._sampler.unanswered(trials, trial)
        return trial

    def _number(self, method: str, what: str, value: float | str) -> float:
        if isinstance(value, str):
            raise self._wrong(method, f"gave {what} that is not a number, but {value}.")
        return value

    def _wrong(self, method: str, did: str) -> Exception:
        return self._sampler.failure(method, did, self._sample)


def state_of(
    student: Student,
    problem: SearchProblem,
    position: object = None,
    *,
    cost: float = 0,
    goals_left: Sequence[object] | None = None,
) -> StudentState:
    """The state at `position`, or at the start. `goals_left` is for a maze with many goals."""
    where = problem.start if position is None else str(position)
    goals = problem.goals_left(problem.start_identity) if goals_left is None else goals_left
    sample = Sample(where, cost, list(map(str, goals)))
    check_test_problem(student.assignment, problem, where, sample.goals)
    case = ExpectedStates(samples=[sample]).case("this test's state", problem.to_json())
    return StudentState(Sampler(student, case), sample)
