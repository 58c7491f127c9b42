"""All that a part may import from the kit. docs/adding-a-part.md says what each name is for.

These names stay from one release to the next. The kit's own parts use no others.

The imports below never run. They are the list that `__getattr__` goes by, which loads a name when
it is first asked for: `main.py` has the standard library alone, and neither zip holds `staff`.
"""

import ast
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # isort: off
    # Declaring a part
    from autograder.part import Part, search_part
    from autograder.pieces import Piece
    from autograder.rubric_lines import Check, RubricLine

    # Problems and their rules
    from autograder.problems import (
        Graph,
        Ladder,
        MultiGoalMaze,
        Puzzle,
        SearchProblem,
        SingleGoalMaze,
    )
    from autograder.problems.base import Cell, PathRules, spanning_cost, whole_number
    from autograder.problems.course_data import english_words, read_data
    from autograder.problems.designed import DesignedHeuristic
    from autograder.problems.grid import cell_of, with_numbers
    from autograder.problems.islands import Islands
    from autograder.problems.search_problem import MovesSeen

    # Tests
    from autograder.assignment import Assignment
    from autograder.golden import Case, Expected, Golden
    from autograder.judging.student import NoStandIn, Student, events_of
    from autograder.rubric import HIDDEN, QUICK, graded
    from autograder.sandbox.job import Fault, Job, Reply
    from autograder.settings import GradingSettings

    # Failures
    from autograder import shared_mistakes
    from autograder.judging.failure import Failure, show_list, show_number
    from autograder.mistake import Mistake

    # Runs whose work is limited, and their paths
    from autograder.judging.paths import NO_GOAL, PathChecker, Repair
    from autograder.judging.runs import Effort, Exact, Finding, GradedRun, expect_fresh_start

    # Batteries
    from autograder.judging.battery import Battery, Run, Subject, digest, with_reply

    # Tests of the students' BFS and A*
    from autograder.judging.rubric_lines import expect_check
    from autograder.judging.search.checks import (
        expect_battery,
        expect_optimal_path,
        expect_optimal_path_and_effort,
    )
    from autograder.judging.search.demands import (
        expect_large_graphs,
        expect_long_path,
        expect_states_told_apart,
        expect_ties_in_order,
    )
    from autograder.judging.search.diagnosis import best_first_search, breadth_first_search
    from autograder.judging.search.find_path import find_path
    from autograder.judging.states.asking import state_of

    # Tests of an h that students design, outside a state class
    from autograder.judging.designed import (
        BelowTopTier,
        HeuristicJudge,
        expect_top_tier,
        must_expand,
    )

    # Probes
    from autograder.probes.designed import ask_twice
    from autograder.probes.plain import LONGEST_PATH, kind_of, read_number, read_position
    from autograder.problems.base import plain_text
    from autograder.sandbox.meter import Meter, load_student_object

    # A command of main.py
    from autograder.errors import KitError
    from autograder.problems.typed_graph import TypedGraph
    from autograder.student import graph_run, gui, runner
    from autograder.student.searches import ladders, maze_path

    # Which of a student's lines a failure shows
    from autograder.judging.lines import choosing
    from autograder.judging.lines.choosing import (
        Chooser,
        Focus,
        Passage,
        nth_call,
        recursive_call,
        the_rest,
    )
    from autograder.judging.lines.execution import Execution

    # The replay page
    from autograder.judging.search.trace import TraceJudge
    from autograder.probes.recorder import Recorder
    from autograder.probes.tree_walk import TreeWalk
    from autograder.student.replay.expansions import Expansions
    from autograder.student.replay.live import ReplayedTask
    from autograder.student.replay.page import Blame, Example, Picture, Replay
    from autograder.student.replay.tree import picture_of_tree

    # The practice page
    from autograder.student.practice.exercise import EXERCISES_PER_TOPIC, Exercise, Topic, Turn

    # Only in staff/: the quiz
    from autograder.staff.quiz.question import QuizAnswer, QuizQuestion

    # Only in staff/: cases
    from autograder.assignment import load_assignment, packaged_root
    from autograder.staff.cases import graphs
    from autograder.staff.cases.builder import Builder
    from autograder.staff.cases.ladders import drawn_ladders, listed_ladders
    from autograder.staff.cases.mazes import drawn_maze, listed_mazes
    from autograder.staff.cases.puzzles import (
        drawn_puzzle,
        listed_puzzles,
        puzzle_tie_cases,
        scrambled_puzzle,
    )
    from autograder.staff.cases.samples import Samples, at, manhattan_case
    from autograder.staff.cases.searches import search_cases, smallest_first

    # Only in staff/: the audit
    from autograder.staff.catalogue import Edit, Entry, append, body, define, right, swap, wrong

    # Only in staff/: known mistakes
    from autograder.staff import search_mistakes
    from autograder.staff.mistakes import (
        Change,
        Function,
        KnownMistake,
        Style,
        Way,
        audit_entries,
        edits_of,
        fingerprints_on,
        in_each,
        public_cases,
    )
    # isort: on

_HOMES = {
    alias.name: node.module
    for node in ast.walk(ast.parse(Path(__file__).read_bytes()))
    if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("autograder")
    for alias in node.names
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:  # Or a type checker would accept any misspelt name.

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"autograder.api has no {name!r}. It has: {', '.join(_HOMES)}.")
        return getattr(__import__(_HOMES[name], fromlist=[name]), name)
