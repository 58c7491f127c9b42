"""Which questions a copy of the quiz has, and the random numbers that they are drawn with."""

import zlib
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.staff.quiz import by_hand
from autograder.staff.quiz.heuristic import judge_h
from autograder.staff.quiz.question import QuizAnswer, QuizQuestion
from autograder.staff.quiz.searches import first_wrong_step, order_and_path
from autograder.student.practice.searches import BFS_RULE, NEIGHBOURS_RULE, a_star_rule
from autograder.student.practice.syllabus import Syllabus


@dataclass(frozen=True)
class Copy:
    number: int
    rules: list[str]  # All that a student must know for each answer to be the only one.
    questions: list[QuizQuestion]

    @property
    def code(self) -> str:
        """On both the sheet and the key, so that the key of another quiz is noticed."""
        printed = [(question.figure, question.table) for question in self.questions]
        return f"{zlib.crc32(repr([self.rules, printed]).encode()) % 10000:04}"

    @property
    def answers(self) -> dict[str, QuizAnswer]:
        """By their labels, such as "1a" and "2"."""
        answers = {}
        for number, question in enumerate(self.questions, 1):
            letters = ascii_lowercase if len(question.answers) > 1 else [""]
            for letter, answer in zip(letters, question.answers, strict=False):
                answers[f"{number}{letter}"] = answer
        return answers


def draw_copy(assignment: Assignment, number: int) -> Copy:
    """It is the same however many copies are made, so more can be printed later."""

    def random_for(question: str) -> Random:
        return Random(f"{assignment.settings.seed} quiz {number} {question}")

    syllabus = Syllabus.of(assignment)
    algorithms, rules, questions = [], [], []
    if syllabus.has_bfs:
        algorithms.append(by_hand.bfs())
        rules.append(BFS_RULE)
    if syllabus.has_a_star:
        algorithms.append(by_hand.a_star(assignment.rules))
        rules.append(a_star_rule(assignment.rules))
    if algorithms:
        rules.insert(0, f"The number on an arrow is its cost. {NEIGHBOURS_RULE}")
        questions.append(order_and_path(random_for("order"), algorithms))
        questions.append(first_wrong_step(random_for("trace"), algorithms[-1]))
    if syllabus.has_a_star:
        questions.append(judge_h(random_for("h")))
    for part in assignment.parts:
        if part.has_module("staff.quiz"):
            questions.append(part.module("staff.quiz").quiz_question(random_for(part.id)))
    if not questions:
        raise KitError(
            f"{assignment.settings_file}: parts: no part that is on has a quiz question. "
            "Switch on bfs, best_first or games, or name them with --parts."
        )
    return Copy(number, rules, questions)
