"""`find_path`, with which a course's own test runs the student's search on its own problem."""

from autograder.judging.failure import Failure
from autograder.judging.paths import PathChecker
from autograder.judging.search.diagnosis import best_first_search, breadth_first_search
from autograder.judging.search.run import ExpectedSearch, ReturnedPath, Search
from autograder.judging.search.stand_in import with_state_stand_ins
from autograder.judging.search.trace import TraceJudge
from autograder.judging.student import NoStandIn, Student
from autograder.pieces import Piece
from autograder.problems import Problem
from autograder.sandbox.job import Job

_MOST_STEPS = 200_000
_MOST_STEPS_OF_A_STAND_IN = 20_000
_SEARCHES = {search.function: search for search in (best_first_search, breadth_first_search)}


def find_path(student: Student, problem: Problem, function: str = "best_first_search") -> list[str]:
    """The positions on the search's path. An illegal path fails the test."""
    problem.use_utils(student.assignment.provided("utils"))
    pieces = [Piece(function), Piece(function).path] if function in _SEARCHES else []
    if list(filter(student.has_stand_in, pieces)):
        answer = _answer_with_stand_in(student, problem, _SEARCHES[function])
    else:
        answer = _own_answer(student, problem, function)
    if answer.path is None:
        raise Failure(f"{function} returned {answer.instead}; it should return a list of states.")
    if answer.path and (why := problem.path_fault(answer.path)):
        raise Failure(f"{function} returned an illegal path: {why}.", problem.draw(answer.path))
    return answer.path


def _own_answer(student: Student, problem: Problem, function: str) -> ReturnedPath:
    arguments = {"function": function, "problem": problem.to_json(), "use_heuristic": True}
    arguments |= {"traced": False, "after": None}
    modules = ("search", "state") if problem.state_class else ("search",)
    probe, scope = "autograder.probes.search:run_search", problem.state_class or ""
    job = Job(probe, modules, function, arguments, _MOST_STEPS, scope=scope, constructs=scope)
    return student.answer(with_state_stand_ins(student, job, problem), ReturnedPath, problem.draw())


def _answer_with_stand_in(student: Student, problem: Problem, search: Search) -> ReturnedPath:
    """No golden file knows this problem, so the judge of traces works out a right path."""
    best = TraceJudge(problem, search.counts_steps).right_ending(_MOST_STEPS_OF_A_STAND_IN)
    if best is None:
        raise NoStandIn
    if problem.state_class is None and student.has_stand_in(search.piece):
        return ReturnedPath(best)  # Nothing of the student's is left to run.
    paths = PathChecker(problem, best, "steps" if search.counts_steps else "cost")
    usual = _MOST_STEPS_OF_A_STAND_IN
    expect = ExpectedSearch(paths.cost(best) if best else None, usual, 0, usual, best)
    return search(student, expect.case("this test's problem", problem.to_json())).answer
