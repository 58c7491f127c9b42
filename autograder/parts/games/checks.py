"""Judging a search: its value, its move, and the leaves that it read."""

from contextlib import suppress
from dataclasses import dataclass

from autograder.golden import Case, Golden
from autograder.judging.failure import Failure, Mistake, show_list, show_number
from autograder.judging.runs import STATE_KEPT
from autograder.judging.student import Student
from autograder.parts.games import mistakes
from autograder.parts.games.answers import Answer, Aspect, likely_mistake, read_answers, search_job
from autograder.parts.games.questions import describe, game_of
from autograder.parts.games.rules import GameWithoutLines, UnfinishedGame
from autograder.sandbox.job import Job


@dataclass(frozen=True)
class Search:
    """One of the student's three searches, on trial."""

    student: Student
    golden: Golden
    function: str

    def expect_best(self, group: str) -> None:
        """The right value, and any move that leads to it."""
        self._expect(self.golden[group], pruning=False)

    def expect_best_and_pruned(self, group: str) -> None:
        self._expect(self.golden[group], pruning=True)

    def _expect(self, cases: list[Case], pruning: bool) -> None:
        try:
            answers = read_answers(self.student, self._job(cases))
            for case, answer in zip(cases, answers, strict=True):
                self._judge(case, answer, pruning)
        except Failure as together:
            if together.stands_alone:
                raise
            # Asking one at a time finds the case behind a crash, and shows what earlier calls left.
            for case in cases:
                self._judge(case, self._answer_alone(case), pruning)
            raise self._only_together(cases, together) from together
        if pruning:
            self.student.remarks += map(self._remark, cases, answers)

    def _job(self, cases: list[Case]) -> Job:
        states = sum(case.expect["states"] for case in cases)
        return search_job(self.student, self.function, [case.problem for case in cases], states)

    def _answer_alone(self, case: Case) -> Answer:
        job = self._job([case])
        try:
            return read_answers(self.student, job, _drawn(case))[0]
        except Failure as failure:
            fault = self.student.ask(job).fault
            if fault and fault.name == UnfinishedGame.__name__:
                failure.mistake = mistakes.EARLY_UTILITY
            elif fault and fault.name == GameWithoutLines.__name__ and "depth" in case.problem:
                failure.mistake = mistakes.OWN_EVALUATION
            raise

    def _only_together(self, cases: list[Case], together: Failure) -> Failure:
        with suppress(Failure):
            answers = read_answers(self.student, self._job(cases))
            if [answer.value for answer in answers] == [case.expect["value"] for case in cases]:
                return together  # A choice made at random could explain it as well.
        return Failure(
            f"{self.function} is right on each case alone, but not after earlier calls.",
            f"After earlier calls: {together.reason}",
            *together.details,
            mistake=STATE_KEPT,
        )

    def _judge(self, case: Case, answer: Answer, pruning: bool) -> None:
        value, moves = case.expect["value"], case.expect["moves"]
        if answer.instead is not None:
            raise Failure(
                f"{self.function} returned {answer.instead}; it should return (value, move).",
                _drawn(case),
                mistake=mistakes.BARE_VALUE if answer.value == value else None,
            )
        if answer.value != value:
            swapped = answer.move == value and isinstance(answer.value, str)
            did = f"gave the value {show_number(answer.value)}, but it is {value}."
            if isinstance(answer.value, str) and "inf" not in answer.value:
                did = f"put {answer.value} first in its pair, where the value, {value}, belongs."
            known = mistakes.PAIR_SWAPPED if swapped else None
            raise self._failure(case, "value", did, _comparison(case, answer), known)
        if answer.move not in (moves or [None]):
            right = " or ".join(map(_show_move, moves or [None]))
            did = f"gave the right value, but the move {_show_move(answer.move)}, not {right}."
            raise self._failure(case, "move", did, _comparison(case, answer))
        if pruning and "allowed" in case.expect:
            self._judge_reads(case, answer)
        elif pruning and answer.leaves > self._limit(case):
            raise self._failure(
                case, "reads", f"read too many leaves: {self._counts(case, answer)}."
            )

    def _judge_reads(self, case: Case, answer: Answer) -> None:
        """Cutting on equality reads `needed`, and cutting only beyond it reads `allowed`."""
        needed, allowed = case.expect["needed"], case.expect["allowed"]
        lists = [f"Yours read: {show_list(answer.reads)}", f"Enough:     {show_list(needed)}"]
        if extra := [leaf for leaf in answer.reads if leaf not in allowed]:
            did = f"read {extra[0]}, which cannot matter if the moves are tried in order."
            if any(leaf.startswith(extra[0].rstrip("/") + "/") for leaf in needed):
                did = f"called evaluate on {extra[0]}, where the depth has not run out."
            raise self._failure(case, "reads", did, "\n".join(lists + _why_cut(case, extra[0])))
        if skipped := [leaf for leaf in needed if leaf not in answer.reads]:
            did = f"never read {skipped[0]}, which could have changed the answer."
            raise self._failure(case, "reads", did, "\n".join(lists))

    def _limit(self, case: Case) -> int:
        grading, most = self.student.assignment.settings.grading, int(case.expect["most"])
        if grading.effort_factor == "exact" or "allowed" in case.expect:
            return most
        return grading.ceiling(most)

    def _counts(self, case: Case, answer: Answer) -> str:
        leaves = len(set(answer.reads)) if "allowed" in case.expect else answer.leaves
        return f"{leaves:,} (reference {case.expect['reference']:,}, limit {self._limit(case):,})"

    def _remark(self, case: Case, answer: Answer) -> str:
        return f"{case.name}: leaves read {self._counts(case, answer)}"

    def _failure(
        self, case: Case, aspect: Aspect, did: str, evidence: str = "", known: Mistake | None = None
    ) -> Failure:
        mistake = known or likely_mistake(self.student, self.golden, self.function, aspect, case)
        return Failure(f"{self.function} {did}", _drawn(case), evidence, mistake=mistake)


def _drawn(case: Case) -> str:
    return f"Case: {case.name}. {describe(case.problem)}"


def _show_move(move: float | str | None) -> str:
    return show_number(move) if isinstance(move, int | float) else repr(move)


def _comparison(case: Case, answer: Answer) -> str:
    worth = ", ".join(f"{_show_move(move)} gives {value}" for move, value in case.expect["worth"])
    lines = [
        f"Yours: ({show_number(answer.value)}, {_show_move(answer.move)})",
        f"Right: ({case.expect['value']}, {_show_move(next(iter(case.expect['moves']), None))})",
        f"With best play, {worth}." if worth else "",
        f"Yours read: {show_list(answer.reads)}" if answer.reads else "",
    ]
    return "\n".join(filter(None, lines))


def _why_cut(case: Case, leaf: str) -> list[str]:
    tree = game_of(case.problem)
    above = [cut for cut in case.expect["cuts"] if leaf.startswith(f"{cut[0]}/")]
    if not above:
        return []
    state, value, bound = max(above)
    if tree.is_max_turn(state):
        return [f"By then {state} is worth {value} or more, and MIN is sure of {bound} higher up."]
    return [f"By then {state} is worth {value} or less, and MAX is sure of {bound} higher up."]
