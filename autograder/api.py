"""All that the author of a part may import. docs/adding-a-part.md shows each name in use.

These names stay from one release to the next. Each is loaded when it is first asked for, because
a probe runs beside student code, and `main.py` runs with the standard library alone.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.golden import Case, Golden
    from autograder.judging.failure import Failure, Mistake, show_list, show_number
    from autograder.judging.search.find_path import find_path
    from autograder.judging.search.trace import TraceJudge
    from autograder.judging.student import Student
    from autograder.part import Part, search_part
    from autograder.probes.plain import read_number
    from autograder.probes.recorder import Recorder
    from autograder.probes.tree_walk import TreeWalk
    from autograder.problems import (
        Graph,
        Ladder,
        MultiGoalMaze,
        Puzzle,
        SearchProblem,
        SingleGoalMaze,
    )
    from autograder.problems.base import whole_number
    from autograder.problems.grid import cell_of, with_numbers
    from autograder.rubric import HIDDEN, graded
    from autograder.rubric_lines import Check, RubricLine
    from autograder.sandbox.job import Job
    from autograder.sandbox.meter import Meter, load_student_object
    from autograder.staff.cases.builder import Builder
    from autograder.staff.catalogue import append, body, define, right, swap, wrong
    from autograder.student.replay.expansions import Expansions
    from autograder.student.replay.live import ReplayedTask
    from autograder.student.replay.page import Blame, Picture, Replay
    from autograder.student.replay.tree import picture_of_tree

_NAMES = {
    # In __init__.py
    "part": "Part search_part",
    "rubric_lines": "Check RubricLine",
    # In rules.py
    "problems.search_problem": "SearchProblem",
    "problems.base": "whole_number",
    "problems.grid": "cell_of with_numbers",
    # In tests and checks
    "golden": "Case Golden",
    "judging.failure": "Failure Mistake show_list show_number",
    "judging.student": "Student",
    "judging.search.find_path": "find_path",
    "problems": "Graph Ladder MultiGoalMaze Puzzle SingleGoalMaze",
    "rubric": "HIDDEN graded",
    "sandbox.job": "Job",
    # In probes
    "probes.plain": "read_number",
    "sandbox.meter": "Meter load_student_object",
    # In replay.py
    "judging.search.trace": "TraceJudge",
    "probes.recorder": "Recorder",
    "probes.tree_walk": "TreeWalk",
    "student.replay.expansions": "Expansions",
    "student.replay.live": "ReplayedTask",
    "student.replay.page": "Blame Picture Replay",
    "student.replay.tree": "picture_of_tree",
    # In staff/ only, since neither zip holds these
    "staff.cases.builder": "Builder",
    "staff.catalogue": "append body define right swap wrong",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"autograder.api has no {name!r}. It has: {', '.join(_HOMES)}.")
    return getattr(importlib.import_module(f"autograder.{_HOMES[name]}"), name)
