"""Judging a search by its value, its move and the leaves that it read, and the evaluation function.

The hand-made cases come first, and then the battery. A cause is named only if the code behaves on
the battery as a known mistake does.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from autograder.golden import Case, Expected, Golden
from autograder.judging.failure import Failure, Mistake, show_list, show_number
from autograder.judging.lines.choosing import Focus
from autograder.judging.runs import Effort, GradedRun
from autograder.judging.series import expect_each, fingerprint, observe
from autograder.judging.student import Student
from autograder.parts.games import battery, mistakes, problems
from autograder.parts.games.battery import Aspect, ExpectedBattery, ExpectedPlay, Play, Trial
from autograder.parts.games.lines import chooser_for
from autograder.parts.games.problems import Board, describe, game_of, question
from autograder.sandbox.job import Fault, Job

_PROBES = "autograder.parts.games.probes"
_CALLS_PER_STATE = 4  # is_over, is_max_turn, moves and result.
_STOP_MARGIN = 100_000
# The errors with which the provided games refuse a call.
_MISUSES = {
    problems.UnfinishedGame.__name__: mistakes.EARLY_UTILITY,
    problems.ArgumentsSwapped.__name__: mistakes.ARGUMENTS_SWAPPED,
}


@dataclass
class Search:
    """One of the student's three searches, with the golden cases of one test."""

    student: Student
    golden: Golden
    function: str
    _diagnoses: dict[Aspect, tuple[str, Mistake | None]] = field(default_factory=dict)

    def expect_best(self, group: str) -> None:
        """The right value, and any move that leads to it."""
        self._expect(expect_best_play, self.golden[group])

    def expect_pruned(self, group: str) -> None:
        """The same, without reading leaves that cannot matter."""
        self._expect(_expect_fair_play, self.golden[group])

    def expect_on_battery(self, *, pruned: bool = False, ends: bool | None = None) -> None:
        """`ends` picks the games that always finish within their depth, or those that never do."""
        chosen = [trial.case for trial in self._trials if ends in (None, trial.row.ends)]
        self._expect(_expect_pruned_play if pruned else expect_best_play, chosen)

    def diagnose(self, aspect: Aspect) -> tuple[str, Mistake | None]:
        """Where it first goes wrong on the battery, and the mistake that does just the same."""
        if aspect not in self._diagnoses:
            self._diagnoses[aspect] = self._diagnose(aspect)
        return self._diagnoses[aspect]

    def _diagnose(self, aspect: Aspect) -> tuple[str, Mistake | None]:
        runs = self._runs([trial.case for trial in self._trials])
        try:
            runs = observe(runs, self._stop_after(runs))
            plays = [run.answer for run in runs]
        except Failure:
            plays = []
        if not plays:
            return aspect, None
        if not any(run.reply.steps for run in runs):
            return aspect, mistakes.STUB
        stage, mark = battery.symptom(aspect, self._trials, plays.__getitem__)
        if stage.startswith(battery.REPEATS):  # It is right wherever no position is met twice.
            return stage, mistakes.REPEATS
        causes = ExpectedBattery.of(self.golden[f"{self.function}_battery"][0]).causes
        return stage, mistakes.BY_ID.get(causes.get(f"{stage} {mark}", ""))

    @cached_property
    def _trials(self) -> list[Trial]:
        """Empty while the cases are being made."""
        stored = self.golden.get(f"{self.function}_battery", [])
        return [trial for case in stored for trial in battery.trials_of(case)]

    def _expect(self, check: Callable[["GameRun"], None], cases: Sequence[Case]) -> None:
        runs = self._runs(cases)
        expect_each(runs, check, stop_after=self._stop_after(runs))

    def _runs(self, cases: Sequence[Case]) -> list["GameRun"]:
        return [GameRun(self.student, case, self) for case in cases]

    def _stop_after(self, runs: Sequence["GameRun"]) -> int:
        factor = self.student.assignment.settings.limits.stop_factor
        return int(factor * sum(run.usual_steps for run in runs)) + _STOP_MARGIN


@dataclass(frozen=True)
class GameRun(GradedRun[ExpectedPlay, Play]):
    """Its work is the leaves that it read. Its steps are the questions that it put to the game."""

    search: Search

    expects = ExpectedPlay
    returns = Play
    stop_margin = _STOP_MARGIN
    work_done = "leaves read"
    too_much_work = "read too many leaves"

    def call(self) -> Job:
        arguments = {"function": self.search.function, "asked": self.case.problem}
        return Job(f"{_PROBES}:answer_question", ("games",), self.search.function, arguments)

    @property
    def effort(self) -> Effort:
        return Effort(self.expect.reference or 0, self.expect.most)

    def draw(self) -> str:
        return describe(self.case.problem)

    @property
    def drawn(self) -> str:
        return f"Case: {self.case.name}. {self.draw()}"

    @property
    def limit(self) -> int | None:
        """On a tree, the handout says just which leaves may be read."""
        return self.expect.most if self.expect.allowed else super().limit

    @property
    def usual_steps(self) -> int:
        return _CALLS_PER_STATE * self.expect.states

    @property
    def work(self) -> int:
        return len(set(self.answer.reads)) if self.expect.allowed else self.answer.leaves

    def focus(self, sent: Job) -> Focus:
        return Focus(sent, chooser_for(self), answer=self.reply.value)

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        failure.mistake = _MISUSES.get(fault.name, failure.mistake)
        if fault.name == problems.GameWithoutLines.__name__ and "depth" in self.case.problem:
            failure.mistake = mistakes.OWN_EVALUATION

    def explained(self, aspect: Aspect, failure: Failure) -> Failure:
        stage, mistake = self.search.diagnose(aspect)
        if not stage and aspect != "reads" and not self.expect.moves:
            mistake = mistakes.START_UNCHECKED  # It is right wherever there is a move to make.
        failure.mistake = mistake
        failure.signature = f"{self.search.function} {mistake.id if mistake else stage or aspect}"
        return failure


def expect_best_play(run: GameRun) -> None:
    play, value = run.answer, run.expect.value
    if play.instead is not None:
        did = f"returned {play.instead}; it should return (value, move)."
        raise run.explained("value", run.failure(did))
    if play.value != value:
        did = f"gave the value {show_number(play.value)}, but it is {value}."
        if isinstance(play.value, str) and "inf" not in play.value:
            did = f"put {play.value} first in its pair, where the value, {value}, belongs."
        raise run.explained("value", run.failure(did, _comparison(run)))
    if battery.is_wrong("move", play, run.expect):
        right = " or ".join(map(_show_move, run.expect.moves)) or "None"
        did = f"gave the right value, but the move {_show_move(play.move)}, not {right}."
        raise run.explained("move", run.failure(did, _comparison(run)))


def _expect_pruned_play(run: GameRun) -> None:
    expect_best_play(run)
    reads, needed, allowed = run.answer.reads, run.expect.needed, run.expect.allowed
    if not battery.is_wrong("reads", run.answer, run.expect):
        return
    lists = f"Yours read: {show_list(reads)}\nEnough:     {show_list(needed)}"
    if extra := [leaf for leaf in reads if leaf not in allowed]:
        did = f"read {extra[0]}, which cannot matter if the moves are tried in order."
        if any(leaf.startswith(extra[0].rstrip("/") + "/") for leaf in needed):
            did = f"called evaluate on {extra[0]}, where the depth has not run out."
        raise run.explained("reads", run.failure(did, lists, _why_cut(run, extra[0])))
    skipped = next(leaf for leaf in needed if leaf not in reads)
    did = f"never read {skipped}, which could have changed the answer."
    raise run.explained("reads", run.failure(did, lists))


def _expect_fair_play(run: GameRun) -> None:
    _expect_pruned_play(run)
    try:
        run.expect_fair_effort()
    except Failure as failure:
        raise run.explained("reads", failure) from None


def _show_move(move: float | str | None) -> str:
    return show_number(move) if isinstance(move, int | float) else repr(move)


def _comparison(run: GameRun) -> str:
    play, expect = run.answer, run.expect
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


class ExpectedScore(Expected):
    score: int


class ExpectedScores(Expected):
    """Of a battery, whose problem has the moves that lead to each board, a digit each."""

    scores: list[int]
    causes: dict[str, str]  # The id of a mistake, by the fingerprint of its scores.


class ScoreRun(GradedRun[ExpectedScore, tuple[float | str]]):
    expects = ExpectedScore
    returns = tuple[float | str]
    stop_margin = _STOP_MARGIN

    def call(self) -> Job:
        return Job(
            f"{_PROBES}:score_board", ("games",), "score_lines", {"asked": self.case.problem}
        )

    @property
    def effort(self) -> Effort:
        return Effort(0, None)

    def draw(self) -> str:
        return describe(self.case.problem)

    @property
    def drawn(self) -> str:
        return self.draw()


def expect_scores(student: Student, golden: Golden) -> None:
    many, causes = list[ScoreRun](), dict[str, str]()
    for case in golden["scores_battery"]:
        expect = ExpectedScores.of(case)
        causes = expect.causes
        for (game, played), score in zip(case.problem["boards"], expect.scores, strict=True):
            asked = question(game, played=list(map(int, played)))
            many.append(ScoreRun(student, ExpectedScore(score).case(game, asked)))

    def check(run: ScoreRun) -> None:
        if run.answer[0] != run.expect.score:
            seen = observe(many)
            mistake = mistakes.BY_ID.get(causes.get(fingerprint(r.reply.value for r in seen), ""))
            if seen and not any(other.reply.steps for other in seen):
                mistake = mistakes.STUB
            did = f"returned {show_number(run.answer[0])}; the score is {run.expect.score}."
            failure = run.failure(did, _lines_in_use(run.case), mistake=mistake)
            failure.signature = "score_lines"
            raise failure

    for case in golden["scores"]:
        check(ScoreRun(student, case))
    expect_each(many, check)


def _lines_in_use(case: Case) -> str:
    board = game_of(case.problem)
    assert isinstance(board, Board)
    lines = Counter(line for line in board.lines(board.start) if line.strip("."))
    listed = (line if count == 1 else f"{line} ({count}x)" for line, count in lines.items())
    return f"Its lines that are not empty: {'  '.join(listed) or '(none)'}"
