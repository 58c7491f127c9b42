"""Judging the evaluation function."""

from collections import Counter

from autograder.golden import Case
from autograder.judging.failure import Failure, show_number
from autograder.judging.student import Student
from autograder.parts.games import mistakes
from autograder.parts.games.answers import STOP_MARGIN
from autograder.parts.games.questions import describe, game_of
from autograder.parts.games.rules import Board
from autograder.sandbox.job import Job


def expect_scores(student: Student, cases: list[Case]) -> None:
    scores = [_score(student, case) for case in cases]
    for case, score in zip(cases, scores, strict=True):
        if score != case.expect["score"]:
            matching = (
                mistakes.BY_ID[mistake]
                for mistake in case.expect["mistaken"]
                if scores == [other.expect["mistaken"][mistake] for other in cases]
            )
            raise Failure(
                f"score_lines returned {show_number(score)}; the score is {case.expect['score']}.",
                describe(case.problem),
                _lines_in_use(case),
                mistake=next(matching, None),
            )


def _score(student: Student, case: Case) -> float | str:
    probe = "autograder.parts.games.probes:score_board"
    job = Job(probe, ("games",), "score_lines", {"asked": case.problem}, STOP_MARGIN)
    return student.answer(job, tuple[float | str], describe(case.problem))[0]


def _lines_in_use(case: Case) -> str:
    board = game_of(case.problem)
    assert isinstance(board, Board)
    lines = Counter(line for line in board.lines(board.start) if line.strip("."))
    listed = "  ".join(
        line if count == 1 else f"{line} ({count}x)" for line, count in lines.items()
    )
    return f"Its lines that are not empty: {listed or '(none)'}"
