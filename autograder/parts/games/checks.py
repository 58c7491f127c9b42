"""Judging a search by its value, its move and the leaves that it read, and the evaluation function.

The hand-made cases come first, and then the battery. A cause is named only if the code behaves on
the battery as a known mistake does.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.api import (
    Battery,
    Case,
    Effort,
    Expected,
    Failure,
    Fault,
    Focus,
    Golden,
    GradedRun,
    Job,
    Mistake,
    Run,
    Student,
    Subject,
    digest,
    shared_mistakes,
    show_list,
    show_number,
)
from autograder.parts.games import problems, tiny_games
from autograder.parts.games.lines import chooser_for
from autograder.parts.games.problems import Board, describe, game_of, question
from autograder.parts.games.tiny_games import (
    FAMILIES,
    PLAIN,
    REPEATS,
    TIED,
    Aspect,
    ExpectedPlay,
    Play,
    is_wrong,
)

_PROBES = "autograder.parts.games.probes"
_CALLS_PER_STATE = 4  # is_over, is_max_turn, moves and result.
_STOP_MARGIN = 100_000
# For each way in which a test can fail: where to look for its cause, in order. Wrong values come
# first, since they explain the rest.
_STAGES: dict[Aspect, list[tuple[str, Aspect]]] = {
    "value": [(family, "value") for family in FAMILIES],
    "move": [(family, seen) for family in FAMILIES for seen in ("value", "move")],
    "reads": [(PLAIN, "value"), (PLAIN, "reads"), (TIED, "reads")],
}

# These show without a fingerprint. The other mistakes are in staff/mistakes.py.
REPEAT_MISJUDGED = Mistake(
    "repeated_position_misjudged",
    "what is kept from the first visit to a position is used where it is not valid. A value "
    "found with alpha and beta may be only a bound, and one found with a depth is for that depth.",
)
START_UNCHECKED = Mistake(
    "start_not_tested", "the tests for where to stop are made after a move, but not at the start."
)
OWN_EVALUATION = Mistake(
    "evaluate_not_used",
    "the search scores a state by its lines, not with the evaluate it is given.",
)
# By the error with which a provided game refuses the call.
_MISUSES = {
    problems.UnfinishedGame.__name__: Mistake(
        "utility_of_unfinished_game",
        "utility is read where game.is_over(state) is false, or is_over is written without its "
        "brackets.",
    ),
    problems.ArgumentsSwapped.__name__: Mistake(
        "move_before_state", "game.result takes the state, and then the move."
    ),
}


@dataclass(frozen=True)
class GameSearch(Subject["GameRun"]):
    """One of the student's three searches, with the golden cases of one test."""

    golden: Golden = field(default_factory=dict)

    folder = Path(__file__).with_name("batteries")

    def run(self, case: Case) -> "GameRun":
        return GameRun(self.student, case, self)

    def job(self, runs: Sequence["GameRun"]) -> Job:
        """The margin is large, so the runs share one."""
        factor = self.student.assignment.settings.limits.stop_factor
        stop_after = int(factor * sum(run.usual_steps for run in runs)) + _STOP_MARGIN
        return replace(super().job(runs), stop_after=stop_after)

    def fingerprints(self, runs: Sequence[Run[Play]]) -> list[str]:
        symptoms = (_symptom(aspect, runs) for aspect in _STAGES)
        return list(dict.fromkeys(" ".join(symptom) for symptom in symptoms if symptom))

    def expect_best(self, group: str) -> None:
        """The right value, and any move that leads to it."""
        Battery(self).expect(expect_best_play, self.golden[group])

    def expect_pruned(self, group: str) -> None:
        """The same, without reading leaves that cannot matter."""
        Battery(self).expect(_expect_fair_play, self.golden[group])

    def expect_on_battery(self, *, pruned: bool = False, ends: bool | None = None) -> None:
        """`ends` picks the games that always finish within their depth, or those that never do."""
        cases = tiny_games.cases_of(*self.golden[f"{self.function}_battery"])
        chosen = [case for case in cases if ends in (None, case.expect.get("ends"))]
        Battery(self).expect(_expect_pruned_play if pruned else expect_best_play, chosen)

    def diagnose(self, aspect: Aspect) -> tuple[str, Mistake | None]:
        """Where it first goes wrong on the battery, and the mistake that does just the same."""
        battery = Battery(self)
        if not (runs := battery.observe()):
            return aspect, None
        if not any(run.work for run in runs):
            return aspect, shared_mistakes.EMPTY_STUB
        if not (symptom := _symptom(aspect, runs)):
            return "", None
        family, seen, _ = symptom
        if family == REPEATS:  # It is right wherever no position is met twice.
            return f"{family} {seen}", REPEAT_MISJUDGED
        return f"{family} {seen}", battery.diagnose([" ".join(symptom)])


def _symptom(aspect: Aspect, runs: Sequence[Run[Play]]) -> tuple[str, Aspect, str] | None:
    """The first family of games that goes wrong, what is wrong there, and a digest of that."""
    for family, seen in _STAGES[aspect]:
        group = [run for run in runs if run.case.expect["family"] == family]
        if any(is_wrong(seen, run.answer, ExpectedPlay.of(run.case)) for run in group):
            return family, seen, digest([_seen(seen, run.answer) for run in group])
    return None


def _seen(aspect: Aspect, play: Play) -> Any:
    if aspect != "value":
        return play.move if aspect == "move" else play.reads
    if isinstance(play.value, str):  # The pair may be the wrong way round.
        return play.instead, play.value, play.move
    return play.instead, play.value + 0.0, None  # That makes 0.0 of the -0.0 of a negamax.


@dataclass(frozen=True)
class GameRun(GradedRun[ExpectedPlay, Play]):
    """Its work is the leaves that it read. Its steps are the questions that it put to the game."""

    search: GameSearch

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
            failure.mistake = OWN_EVALUATION

    def explained(self, aspect: Aspect, failure: Failure) -> Failure:
        stage, mistake = self.search.diagnose(aspect)
        if not stage and aspect != "reads" and not self.expect.moves:
            mistake = START_UNCHECKED  # It is right wherever there is a move to make.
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
    if is_wrong("move", play, run.expect):
        right = " or ".join(map(_show_move, run.expect.moves)) or "None"
        did = f"gave the right value, but the move {_show_move(play.move)}, not {right}."
        raise run.explained("move", run.failure(did, _comparison(run)))


def _expect_pruned_play(run: GameRun) -> None:
    expect_best_play(run)
    reads, needed, allowed = run.answer.reads, run.expect.needed, run.expect.allowed
    if not is_wrong("reads", run.answer, run.expect):
        return
    lists = f"Yours read: {show_list(reads)}\nEnough:     {show_list(needed)}"
    if extra := [leaf for leaf in reads if leaf not in allowed]:
        did = f"read {extra[0]}, which cannot matter if the moves are tried in order."
        if any(leaf.startswith(extra[0].rstrip("/") + "/") for leaf in needed):
            did = f"called evaluate on {extra[0]}, before the depth limit is reached."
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
    """What score_lines should give for one board."""

    score: int


class ExpectedScores(Expected):
    """Of a battery, whose problem has the moves that lead to each board, a digit each."""

    scores: list[int]


class ScoreRun(GradedRun[ExpectedScore, tuple[float | str]]):
    """One call of score_lines. No work is counted."""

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


class ScoreLines(Subject[ScoreRun]):
    """The student's evaluation function."""

    folder = GameSearch.folder

    def run(self, case: Case) -> ScoreRun:
        return ScoreRun(self.student, case)

    def fingerprints(self, runs: Sequence[Run[tuple[float | str]]]) -> list[str]:
        scores = [run.answer[0] for run in runs]
        # Adding 0.0 makes 0.0 of -0.0.
        return [digest([[score if isinstance(score, str) else score + 0.0] for score in scores])]

    def check(self, run: ScoreRun) -> None:
        if run.answer[0] == run.expect.score:
            return
        battery = Battery(self)
        runs = battery.observe()
        is_stub = runs and not any(other.work for other in runs)
        did = f"returned {show_number(run.answer[0])}; the score is {run.expect.score}."
        mistake = shared_mistakes.EMPTY_STUB if is_stub else battery.diagnose()
        failure = run.failure(did, _lines_in_use(run.case), mistake=mistake)
        failure.signature = self.function
        raise failure


def expect_scores(student: Student, golden: Golden) -> None:
    subject = ScoreLines(student, "score_lines")
    for case in golden["scores"]:
        subject.check(subject.run(case))
    Battery(subject).expect(subject.check, board_cases(*golden["scores_battery"]))


def board_cases(battery: Case) -> list[Case]:
    boards = zip(battery.problem["boards"], ExpectedScores.of(battery).scores, strict=True)
    return [
        ExpectedScore(score).case(game, question(game, played=list(map(int, played))))
        for (game, played), score in boards
    ]


def _lines_in_use(case: Case) -> str:
    board = game_of(case.problem)
    assert isinstance(board, Board)
    lines = Counter(line for line in board.lines(board.start) if line.strip("."))
    listed = (line if count == 1 else f"{line} ({count}x)" for line, count in lines.items())
    return f"Its lines that are not empty: {'  '.join(listed) or '(none)'}"
