"""Judging a search by its value, its move and the leaves that it read, and the evaluation function.

A cause is recognised from clues, which are a few small trees. The golden file has a fingerprint of
the values, moves and leaves that each known mistake gives on them; only a full match is named.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal

import msgspec

from autograder.golden import Case, Expected, Golden
from autograder.judging.failure import Failure, Mistake, show_list, show_number
from autograder.judging.runs import STATE_KEPT, Effort, Finding, GradedRun
from autograder.judging.student import Student
from autograder.parts.games import mistakes, problems
from autograder.parts.games.problems import Board, Question, describe, game_of
from autograder.sandbox.job import Fault, Job

Aspect = Literal["value", "move", "reads"]
RIGHT = "right"  # Stands in the clues where a mistake's id would.
_CALLS_PER_STATE = 4  # is_over, is_max_turn, moves and result.


class ExpectedPlay(Expected):
    value: int
    moves: list[int | str]  # Each best move.
    worth: list[tuple[int | str, int]]  # Each move, with its value.
    states: int  # The size of the tree, unpruned.
    # For a search that prunes: the leaves that the reference reads, and that a right one may.
    reference: int | None = None
    most: int | None = None
    # On a tree: cutting on equality reads `needed`, and cutting only beyond it reads `allowed`.
    needed: list[str] = msgspec.field(default_factory=list)
    allowed: list[str] = msgspec.field(default_factory=list)
    cuts: list[tuple[str, int, int]] | None = None  # A state, its value so far, and its bound.


class ExpectedScore(Expected):
    score: int
    mistaken: dict[str, int]  # What each known mistake gives, by id.


class Play(msgspec.Struct, frozen=True):
    """What a search made of one question."""

    value: float | str = "nothing"
    move: float | str | None = None
    leaves: int = 0
    reads: list[str] = []
    instead: str | None = None  # What was returned, if not a pair.


@dataclass(frozen=True)
class GameRun(GradedRun[ExpectedPlay, list[Play]]):
    """Its work is the leaves that it read. Its steps are the questions that it put to the game."""

    function: str
    golden: Golden  # For the clues.
    together: Sequence[Case] = ()  # The cases that share its job, of which it is number `turn`.
    turn: int = 0

    expects = ExpectedPlay
    returns = list[Play]
    stop_margin = 100_000
    work_done = "leaves read"
    too_much_work = "read too many leaves"

    def call(self) -> Job:
        return self._job([case.problem for case in self.together or [self.case]])

    @property
    def effort(self) -> Effort:
        return Effort(self.expect.reference or 0, self.expect.most)

    def draw(self) -> str:
        return describe(self.case.problem)

    @property
    def drawn(self) -> str:
        struck_elsewhere = self.together and self.reply.fault  # Perhaps; it is not known where.
        return "" if struck_elsewhere else f"Case: {self.case.name}. {self.draw()}"

    @property
    def limit(self) -> int | None:
        """On a tree, the handout says just which leaves may be read."""
        return self.expect.most if self.expect.allowed else super().limit

    @property
    def usual_steps(self) -> int:
        cases = self.together or [self.case]
        return _CALLS_PER_STATE * sum(ExpectedPlay.of(case).states for case in cases)

    @property
    def work(self) -> int:
        return len(set(self.play.reads)) if self.expect.allowed else self.play.leaves

    @cached_property
    def play(self) -> Play:
        if len(self.answer) != len(self.job.arguments["questions"]):
            raise self.failure("gave an answer that the grader cannot read.")
        return self.answer[self.turn]

    def explain_effort(self) -> Finding:
        return Finding(mistake=self.likely("reads"))

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        if fault.name == problems.UnfinishedGame.__name__:
            failure.mistake = mistakes.EARLY_UTILITY
        elif fault.name == problems.GameWithoutLines.__name__ and "depth" in self.case.problem:
            failure.mistake = mistakes.OWN_EVALUATION

    def likely(self, aspect: Aspect) -> Mistake | None:
        """Wrong values come first, since they would explain wrong moves and leaves too."""
        clues = {clue.name: clue for clue in self.golden.get(f"{self.function}_clues", [])}
        if not clues:
            return None
        found = self._recognise(clues["value"])
        if found == RIGHT and aspect != "value":
            found = self._recognise(clues[aspect])
        if found == RIGHT and aspect != "reads" and not self.expect.moves:
            return mistakes.START_UNCHECKED
        return mistakes.BY_ID.get(found)

    def _recognise(self, clue: Case) -> str:
        job = replace(self._job(clue.problem["questions"]), stop_after=self.stop_margin)
        try:
            plays = self.student.read(job, self.student.investigate(job), list[Play])
        except Failure:
            return ""
        return str(clue.expect.get(fingerprint(getattr(play, clue.name) for play in plays), ""))

    def _job(self, questions: list[Question]) -> Job:
        arguments = {"function": self.function, "questions": questions}
        return Job(
            "autograder.parts.games.probes:answer_questions", ("games",), self.function, arguments
        )


def fingerprint(observations: Iterable[Any]) -> str:
    texts = (show_number(seen) if isinstance(seen, int | float) else seen for seen in observations)
    # A negamax gives -0.0 for a draw.
    text = ascii(["0" if seen == "-0" else seen for seen in texts])
    return f"{zlib.crc32(text.encode()):08x}"


def _expect_of_each(
    check: Callable[[GameRun], None], student: Student, golden: Golden, function: str, group: str
) -> None:
    cases = golden[group]
    runs = [
        GameRun(student, case, function, golden, cases, turn) for turn, case in enumerate(cases)
    ]
    try:
        for run in runs:
            check(run)
    except Failure as together:
        if together.stands_alone:
            raise
        # Asking one at a time finds the case behind a crash, and shows what earlier calls left.
        for case in cases:
            check(GameRun(student, case, function, golden))
        student.ask(runs[0].job)  # It is the one that --debug should run again.
        if _values_are_right(runs):
            raise  # A choice made at random could explain it as well.
        raise Failure(
            f"{function} is right on each case alone, but not after earlier calls.",
            f"After earlier calls: {together.reason}",
            *together.details,
            mistake=STATE_KEPT,
        ) from together


def _values_are_right(runs: Sequence[GameRun]) -> bool:
    try:
        return all(run.play.value == run.expect.value for run in runs)
    except Failure:
        return False


def expect_best_play(run: GameRun) -> None:
    play, value = run.play, run.expect.value
    moves: list[int | str | None] = [*run.expect.moves] or [None]
    if play.instead is not None:
        did = f"returned {play.instead}; it should return (value, move)."
        raise run.failure(did, mistake=mistakes.BARE_VALUE if play.value == value else None)
    if play.value != value:
        did = f"gave the value {show_number(play.value)}, but it is {value}."
        if isinstance(play.value, str) and "inf" not in play.value:
            did = f"put {play.value} first in its pair, where the value, {value}, belongs."
        swapped = play.move == value and isinstance(play.value, str)
        mistake = mistakes.PAIR_SWAPPED if swapped else run.likely("value")
        raise run.failure(did, _comparison(run), mistake=mistake)
    if play.move not in moves:
        right = " or ".join(map(_show_move, moves))
        did = f"gave the right value, but the move {_show_move(play.move)}, not {right}."
        raise run.failure(did, _comparison(run), mistake=run.likely("move"))


def _expect_pruned_play(run: GameRun) -> None:
    expect_best_play(run)
    reads, needed, allowed = run.play.reads, run.expect.needed, run.expect.allowed
    lists = f"Yours read: {show_list(reads)}\nEnough:     {show_list(needed)}"
    if allowed and (extra := [leaf for leaf in reads if leaf not in allowed]):
        did = f"read {extra[0]}, which cannot matter if the moves are tried in order."
        if any(leaf.startswith(extra[0].rstrip("/") + "/") for leaf in needed):
            did = f"called evaluate on {extra[0]}, where the depth has not run out."
        raise run.failure(did, lists, _why_cut(run, extra[0]), mistake=run.likely("reads"))
    if skipped := [leaf for leaf in needed if leaf not in reads]:
        did = f"never read {skipped[0]}, which could have changed the answer."
        raise run.failure(did, lists, mistake=run.likely("reads"))
    run.expect_fair_effort()


expect_best = partial(_expect_of_each, expect_best_play)  # The value, and any move that gives it.
expect_pruned = partial(_expect_of_each, _expect_pruned_play)  # The same, from no needless leaf.


def _show_move(move: float | str | None) -> str:
    return show_number(move) if isinstance(move, int | float) else repr(move)


def _comparison(run: GameRun) -> str:
    play, expect = run.play, run.expect
    worth = ", ".join(f"{_show_move(move)} gives {value}" for move, value in expect.worth)
    lines = [
        f"Yours: ({show_number(play.value)}, {_show_move(play.move)})",
        f"Right: ({expect.value}, {_show_move(next(iter(expect.moves), None))})",
        f"With best play, {worth}." if worth else "",
        f"Yours read: {show_list(play.reads)}" if play.reads else "",
    ]
    return "\n".join(filter(None, lines))


def _why_cut(run: GameRun, leaf: str) -> str:
    above = [cut for cut in run.expect.cuts or [] if leaf.startswith(f"{cut[0]}/")]
    if not above:
        return ""
    state, value, bound = max(above)
    if game_of(run.case.problem).is_max_turn(state):
        return f"By then {state} is worth {value} or more, and MIN is sure of {bound} higher up."
    return f"By then {state} is worth {value} or less, and MAX is sure of {bound} higher up."


def expect_scores(student: Student, cases: list[Case]) -> None:
    scores = [_score(student, case) for case in cases]
    expected = [ExpectedScore.of(case) for case in cases]
    for case, expect, score in zip(cases, expected, scores, strict=True):
        if score != expect.score:
            alike = (
                key for key in expect.mistaken if scores == [e.mistaken[key] for e in expected]
            )
            reason = f"score_lines returned {show_number(score)}; the score is {expect.score}."
            mistake = mistakes.BY_ID.get(next(alike, ""))
            raise Failure(reason, describe(case.problem), _lines_in_use(case), mistake=mistake)


def _score(student: Student, case: Case) -> float | str:
    probe = "autograder.parts.games.probes:score_board"
    job = Job(probe, ("games",), "score_lines", {"asked": case.problem}, GameRun.stop_margin)
    return student.answer(job, tuple[float | str], describe(case.problem))[0]


def _lines_in_use(case: Case) -> str:
    board = game_of(case.problem)
    assert isinstance(board, Board)
    lines = Counter(line for line in board.lines(board.start) if line.strip("."))
    listed = (line if count == 1 else f"{line} ({count}x)" for line, count in lines.items())
    return f"Its lines that are not empty: {'  '.join(listed) or '(none)'}"
