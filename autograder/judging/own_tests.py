"""Faults in what a course's own test asks for.

In the child they would look like a crash of the student's code. Raised here, they are the grader's.
"""

import ast
from collections.abc import Sequence
from typing import Any

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.problems import Problem, SearchProblem, problem_from_json
from autograder.problems.search_problem import OWN


def check_test_problem(
    assignment: Assignment, problem: Problem, position: str = "", goals: Sequence[str] = ()
) -> None:
    """Raise unless the child can make this problem too, and the rules know the position."""
    if not isinstance(problem, Problem):
        raise KitError(f"The test must give a problem, such as a Ladder, not {problem!r}.")
    rules = type(problem)
    is_loaded = problem.kind != OWN or rules in [part.problem for part in assignment.parts]
    if not is_loaded or type(problem_from_json(problem.to_json())) is not rules:
        raise KitError(
            f"The test uses {rules.__name__}, which is not in the rules.py of a part that is on, "
            "nor in parts/rules.py."
        )
    if isinstance(problem, SearchProblem):
        located, identity = problem.locate(position or problem.start, goals)
        located.moves(identity)
        located.estimate(identity)
        state, _goal, *_more = located.arguments(located.position_of(identity))
        if (read := located.position(state)) != located.position_of(identity):
            raise KitError(f"The test names the position {position!r}, which is written {read!r}.")


def check_test_call(assignment: Assignment, module: str, arguments: Sequence[Any]) -> None:
    """Raise unless students submit this module, and the arguments can be sent to it as text."""
    if f"{module}.py" not in assignment.student_files:
        files = ", ".join(assignment.student_files)
        raise KitError(f"The test calls the module {module!r}, but students submit only {files}.")
    try:
        ast.literal_eval(repr(arguments))
    except (ValueError, SyntaxError):
        raise KitError(f"The test's arguments must be plain data, not {arguments!r}.") from None
